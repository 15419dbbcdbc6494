//! Grabbing, pushing and charges.

use ejecta_render::Camera;

use super::*;

/// A crate on the ground, a pillar beside it, and a player who looks at the crate.
fn yard() -> Rig {
    let mut rig = Rig::new("empty");
    for line in
        lines(b"box -5 0 -45 4 9 -36 wood\nloosen -5 0 -45 4 9 -36\nbox 40 0 -45 45 40 -40 stone\nstep 90")
    {
        rig.app.game.engine.apply(&line).unwrap();
    }
    rig.look_at([0.0, 5.0, -36.0]);
    rig
}

impl Rig {
    fn look_at(&mut self, target: [f64; 3]) {
        self.app.game.player.place(Camera::new([0.0, 16.0, 0.0], target));
        self.frames(1);
    }

    /// Plays so many frames, each of which waits for the sim.
    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frames(1);
            self.app.game.engine.finish().unwrap();
        }
    }

    fn crate_centre(&self) -> [f64; 3] {
        self.world().bodies().next().unwrap().centre_of_mass()
    }

    fn assert_replays(&mut self) {
        self.app.game.engine.finish().unwrap();
        assert_eq!(replay("empty", &self.recording()).content_hash(), self.app.game.engine.content_hash());
    }
}

#[test]
fn the_keypad_turns_the_view_where_a_mouse_cannot() {
    let mut rig = yard();
    rig.hold("Numpad6", "ArrowRight", 63);
    assert!(rig.app.game.player.direction().x > 0.9 && rig.app.game.player.eye().x == 0.0);
}

#[test]
fn the_right_button_carries_and_the_left_then_throws() {
    let mut rig = yard();
    let (edits, voxels) = (rig.world().edit_count(), rig.world().counters().body_voxels);
    rig.app.controls.set_grabbing(true);
    rig.play(2);
    rig.look_at([0.0, 40.0, -36.0]);
    rig.play(60);
    assert!(rig.crate_centre()[1] > 30.0 && rig.app.hints.current().unwrap().0.contains("throw"));
    rig.fire(Tool::Drill, 0);
    rig.play(40);
    assert!(rig.crate_centre()[2] < -100.0 && rig.world().hand().is_none());
    assert_eq!((rig.world().edit_count(), rig.world().counters().body_voxels), (edits, voxels));
    rig.assert_replays();
}

#[test]
fn letting_go_drops_it_even_after_a_rewind_into_the_time_that_it_was_held() {
    let mut rig = yard();
    rig.app.controls.set_grabbing(true);
    rig.play(2);
    rig.look_at([0.0, 40.0, -36.0]);
    rig.play(60);
    rig.app.controls.set_grabbing(false);
    rig.play(5);
    rig.app.game.engine.apply(&"rewind 20".parse().unwrap()).unwrap();
    assert!(rig.world().hand().is_some());
    rig.play(90);
    assert!(rig.world().hand().is_none() && rig.crate_centre()[1] < 8.0);
    rig.look_at([42.0, 20.0, -40.0]);
    rig.perform(Action::Grab);
    assert!(rig.notices().contains("Only loose things"));
}

#[test]
fn a_walker_pushes_a_crate_and_that_replays() {
    let mut rig = yard();
    rig.perform(Action::Walk);
    rig.app.controls.hold([ejecta_session::controls::Hold::Forward]);
    rig.play(150);
    assert!(rig.crate_centre()[2] < -50.0, "{:?}", rig.crate_centre());
    rig.assert_replays();
}

#[test]
fn the_wheel_times_the_charge_under_the_crosshair_and_one_undo_takes_back_the_detonation() {
    let mut rig = yard();
    let standing = rig.voxels();
    rig.perform(Action::Detonate);
    assert!(rig.notices().contains("No charge"));
    rig.look_at([42.0, 20.0, -39.0]);
    rig.fire(Tool::Charge, 0);
    rig.play(2);
    rig.perform(Action::Resize(5));
    rig.play(1);
    assert_eq!(
        rig.world().charges().map(|charge| (charge.radius, charge.delay)).collect::<Vec<_>>(),
        [(16, 30)]
    );
    rig.hold("KeyE", "e", 1);
    rig.play(25);
    assert_eq!(rig.voxels(), standing);
    rig.play(10);
    assert!(rig.voxels() < standing && rig.world().charges().count() == 0);
    rig.assert_replays();
    rig.perform(Action::Undo);
    rig.play(40);
    assert_eq!((rig.voxels(), rig.world().charges().count()), (standing, 1));
}
