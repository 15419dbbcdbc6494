//! Playing with a tracked head and hands, without a runtime.

use ejecta_render::Offscreen;
use ejecta_session::vr::{PANEL_SIZE, Pose, Tracking, Vr};
use glam::{DQuat, DVec2, DVec3, Vec2};

use super::*;

/// A player of 1.6 m who stands at the origin, with their right hand half a metre to the right of their head.
struct Wearer {
    rig: Rig,
    vr: Vr,
    body: Tracking,
}

impl Wearer {
    fn new(script: &str) -> Self {
        let mut rig = Rig::new("empty");
        lines(script.as_bytes()).iter().for_each(|line| _ = rig.app.game.engine.apply(line).unwrap());
        rig.app.game.player.place(ejecta_render::Camera::new([0.0, 99.0, 0.0], [0.0, 0.0, -50.0]));
        let mut body = Tracking {
            head: Pose { position: DVec3::new(3.0, 1.6, 2.0), ..Pose::default() },
            ..Tracking::default()
        };
        body.right.pose = Some(Pose { position: DVec3::new(3.5, 1.0, 2.0), ..Pose::default() });
        let mut wearer = Self { rig, vr: Vr::default(), body };
        wearer.frames(1);
        wearer
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.vr.steer(&mut self.rig.app, Some(self.body));
            self.rig.frames(1);
            self.rig.app.game.engine.finish().unwrap();
        }
    }

    /// Holds something down for two frames, and lets go.
    fn tap(&mut self, press: impl FnOnce(&mut Tracking)) {
        let before = self.body;
        press(&mut self.body);
        self.frames(2);
        self.body = before;
        self.frames(1);
    }

    fn point(&mut self, way: [f64; 3]) {
        self.body.right.pose.as_mut().unwrap().rotation =
            DQuat::from_rotation_arc(DVec3::NEG_Z, DVec3::from(way).normalize());
    }

    #[track_caller]
    fn assert_eye(&self, expected: [f64; 3]) {
        let eye = self.rig.app.game.player.eye();
        assert!(eye.distance(expected.into()) < 0.01, "{eye}");
    }
}

#[test]
fn the_hand_aims_and_feels_the_shot_and_the_recording_replays() {
    let mut wearer = Wearer::new("box -40 0 -60 40 30 -51 stone");
    wearer.assert_eye([0.0, 16.0, 0.0]);
    wearer.point([-0.5, 0.2, -1.0]);
    wearer.tap(|body| body.right.trigger = true);
    let is_solid = |at| wearer.rig.world().model().tree.get(at) != ejecta_octree::Id::EMPTY;
    assert!(!is_solid([-20, 20, -51]) && is_solid([0, 16, -51]));
    let [left, right] = wearer.vr.take_pulses(&mut wearer.rig.app.game);
    assert!(left == 0.0 && right > 0.0 && wearer.vr.take_pulses(&mut wearer.rig.app.game) == [0.0; 2]);
    assert_eq!(
        replay("empty", &wearer.rig.recording()).content_hash(),
        wearer.rig.app.game.engine.content_hash()
    );
}

#[test]
fn the_grip_carries_a_crate_where_the_hand_points_and_the_trigger_throws_it() {
    let mut wearer = Wearer::new("box 1 0 -40 8 12 -33 wood\nloosen 1 0 -40 8 12 -33\nstep 60");
    let centre = |wearer: &Wearer| wearer.rig.world().bodies().next().unwrap().centre_of_mass();
    wearer.body.right.grip = true;
    wearer.frames(2);
    wearer.point([0.0, 1.0, -1.0]);
    wearer.frames(60);
    assert!(centre(&wearer)[1] > 20.0);
    wearer.tap(|body| body.right.trigger = true);
    wearer.frames(40);
    assert!(centre(&wearer)[2] < -45.0, "{:?}", centre(&wearer));
}

#[test]
fn a_push_of_the_stick_turns_once_on_the_spot_or_teleports_onto_what_is_pointed_at() {
    let mut wearer = Wearer::new("box -40 0 -60 40 4 -20 stone");
    wearer.point([0.0, -5.0, -30.0]);
    wearer.tap(|body| body.right.stick = Vec2::Y);
    wearer.assert_eye([5.0, 21.0, -30.0]);
    (0..3).for_each(|_| wearer.tap(|body| body.right.stick = Vec2::X));
    wearer.assert_eye([5.0, 21.0, -30.0]);
    assert!(wearer.rig.app.game.player.direction().distance(DVec3::X) < 1e-9);
}

#[test]
fn a_giant_has_the_scene_on_a_table_and_comes_back_to_the_same_spot() {
    let mut wearer = Wearer::new("box 100 0 -150 399 9 149 stone");
    wearer.tap(|body| body.left.button = true);
    // 300 voxels are a metre and a half.
    wearer.assert_eye([250.0, 160.0, 234.0]);
    assert_eq!(wearer.vr.frame(&wearer.rig.app, [9, 9], FRAME).table.unwrap().min, [76, -160, -174]);
    (0..3).for_each(|_| wearer.tap(|body| body.right.stick = Vec2::NEG_X));
    wearer.assert_eye([484.0, 160.0, 0.0]);
    wearer.tap(|body| body.left.button = true);
    wearer.assert_eye([0.0, 16.0, 0.0]);
}

#[test]
fn a_hand_out_of_sight_cannot_fire_and_recentring_leaves_the_player_where_they_are() {
    let mut wearer = Wearer::new("box -40 0 -60 40 30 -51 stone");
    let voxels = wearer.rig.voxels();
    wearer.tap(|body| (body.right.pose, body.right.trigger) = (None, true));
    assert_eq!(wearer.rig.voxels(), voxels);
    wearer.body.head = Pose { position: DVec3::Y * 1.6, rotation: DQuat::from_rotation_y(2.0) };
    wearer.vr.recentre(wearer.body.head);
    wearer.frames(1);
    wearer.assert_eye([0.0, 16.0, 0.0]);
    assert!(wearer.rig.app.game.player.direction().distance(DVec3::NEG_Z) < 1e-9);
}

#[test]
fn taking_the_headset_off_pauses_and_putting_it_on_ends_only_that_pause() {
    let mut wearer = Wearer::new("");
    for was_paused in [false, true] {
        wearer.rig.app.game.clock.paused = was_paused;
        (0..2).for_each(|_| wearer.vr.steer(&mut wearer.rig.app, None));
        assert!(wearer.rig.app.game.clock.paused);
        wearer.frames(1);
        assert_eq!(wearer.rig.app.game.clock.paused, was_paused);
    }
}

#[test]
fn a_press_on_the_wrist_picks_a_tool_and_fires_nothing() {
    let mut wearer = Wearer::new("box -400 0 -60 400 300 -51 stone");
    wearer.body.left.pose = Some(Pose { position: DVec3::new(3.3, 0.9, 1.6), ..Pose::default() });
    wearer.frames(1);
    let third_slot = Pose { position: (PANEL_SIZE * DVec2::new(0.0, 0.35)).extend(0.0), ..Pose::default() };
    wearer.point(
        (wearer.vr.panel().unwrap().carrying(third_slot).position - wearer.body.right.pose.unwrap().position)
            .into(),
    );
    let (gpu, edits) = (Gpu::open(None).unwrap(), wearer.rig.world().edit_count());
    let (mut wrist, picture) =
        (ejecta_hud::Wrist::default(), Offscreen::new(&gpu, ejecta_hud::Wrist::PIXELS).unwrap());
    let mut painter = ejecta_hud::Painter::new(&gpu.device, picture.view().texture().format());
    for trigger in [false, false, false, true, true, false] {
        wearer.body.right.trigger = trigger;
        wearer.frames(1);
        wrist.draw(&mut wearer.rig.app, &mut wearer.vr, &gpu, &mut painter, picture.view());
    }
    assert_eq!((wearer.rig.app.game.toolbox.tool, wearer.rig.world().edit_count()), (Tool::Rocket, edits));
}
