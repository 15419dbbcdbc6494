//! The hand, and bodies that a game drives.

use ejecta_sim::{BodyId, Command, Drive, Pose, Warning, World};

use crate::yard::{Act, played};

const CRATE: &str = "box 0 0 0 9 9 9 wood\nloosen 0 0 0 9 9 9\nstep 90\n";
const FIRST: BodyId = BodyId(1);

fn centre(world: &World, body: BodyId) -> [f64; 3] {
    world.body(body).unwrap().centre_of_mass()
}

fn moved(pose: Pose, by: [f32; 3]) -> Pose {
    Pose { position: [0, 1, 2].map(|axis| pose.position[axis] + by[axis]), ..pose }
}

#[test]
fn a_crate_is_carried_level_and_thrown_through_a_window() {
    let wall =
        "box -30 0 -62 39 59 -60 concrete\nbox -10 20 -62 19 49 -60 air\nbox -10 20 -61 19 49 -61 glass\n";
    let mut world = played(&format!("{wall}{CRATE}grab 5 5 40 0 0 -1\ncarry 5 38 -10\nstep 90"));
    let held = world.locate(&world.hand().unwrap().anchor);
    assert!((0..3).all(|axis| (held[axis] - [5.0, 38.0, -10.0][axis]).abs() < 0.2), "{held:?}");
    assert!((centre(&world, FIRST)[1] - 38.0).abs() < 1.0, "{:?}", centre(&world, FIRST));
    world.play("release 0 10 -150\nstep 120");
    assert!(
        world.hand().is_none() && centre(&world, FIRST)[2] < -70.0 && world.voxel([5, 35, -61]).is_none()
    );
}

#[test]
fn five_hundred_tonnes_are_neither_lifted_nor_thrown() {
    let mut world = played("box 0 0 0 39 39 39 metal\nloosen 0 0 0 39 39 39\nstep 90");
    let before = centre(&world, FIRST);
    world.play("grab 20 90 20 0 -1 0\ncarry 60 90 20\nstep 200\nrelease 500 500 0\nstep 60");
    assert!((0..3).all(|axis| (centre(&world, FIRST)[axis] - before[axis]).abs() < 0.1));
}

#[test]
fn a_held_body_sleeps_in_the_air_and_falls_when_it_is_let_go_or_its_voxel_is_shot() {
    for line in ["release", "shoot drill 5 30 40 0 0 -1 2"] {
        let mut world = played(&format!("{CRATE}grab 5 5 40 0 0 -1\ncarry 5 30 10"));
        world.settle(5);
        world.play(&format!("{line}\nstep 120"));
        assert!(world.hand().is_none() && centre(&world, FIRST)[1] < 8.0, "{line}");
    }
}

#[test]
fn one_undo_takes_back_a_blast_however_long_something_was_carried_since() {
    let mut world = played(&format!("box 90 0 0 120 30 30 stone\n{CRATE}"));
    let before = world.state();
    world.play("blast 100 30 15 12\ngrab 5 5 40 0 0 -1");
    for tick in 0..700 {
        world.play(&format!("carry {} 30 0\nstep 1", tick % 40));
    }
    world.play("release 0 0 9");
    let after = world.state();
    world.play("undo");
    assert!(world.state() == before);
    world.play("redo");
    assert!(world.state() == after);
}

#[test]
fn a_grab_at_what_stands_warns_and_carrying_nothing_does_nothing() {
    let mut world = played("box 0 0 0 9 9 9 wood");
    let outcome = world.run(Command::Grab { origin: [5.0, 5.0, 40.0], direction: [0.0, 0.0, -1.0] });
    world.play("carry 0 50 0\nrelease 1 2 3");
    assert!(outcome.warning == Some(Warning::NothingToGrab) && world.hand().is_none() && world.is_settled());
}

#[test]
fn a_drive_reaches_its_pose_without_overshooting_unless_it_is_too_weak() {
    for (force, arrives) in [(20_000.0, true), (1000.0, false)] {
        let mut world = played(CRATE);
        let start = world.only_body().pose();
        let target = Pose { rotation: [0.0, 0.6, 0.0, 0.8], ..moved(start, [60.0, 20.0, 0.0]) };
        world.run(Command::Drive {
            body: FIRST,
            drive: Some(Drive::bounded(target, [force; 3], [force / 10.0; 3])),
        });
        for _ in 0..300 {
            world.run(Command::Step(1));
            assert!(world.only_body().pose().position[0] < target.position[0] + 0.5);
        }
        let (pose, goal) = (world.only_body().pose(), if arrives { target } else { start });
        assert!(
            (0..3)
                .all(|axis| (pose.position[axis] - goal.position[axis]).abs()
                    < 8.0 * f32::from(!arrives) + 0.1),
            "{pose:?}"
        );
        assert!(!arrives || (pose.rotation[1] - 0.6).abs() < 0.01 && world.is_settled());
    }
}

#[test]
fn a_bounded_drive_pushes_a_light_thing_and_is_stopped_by_a_heavy_one_and_a_kinematic_one_by_neither() {
    for (material, is_kinematic, gets_there) in
        [("wood", false, true), ("metal", false, false), ("metal", true, true)]
    {
        let mut world =
            played(&format!("box 20 0 0 29 9 9 {material}\n{CRATE}loosen 20 0 0 29 9 9\nstep 90"));
        let (start, edits) = (world.body(FIRST).unwrap().pose(), world.edit_count());
        for tick in 1..=800 {
            let target = moved(start, [tick as f32 / 20.0, 0.0, 0.0]);
            let drive = if is_kinematic {
                Drive::kinematic(target)
            } else {
                Drive::bounded(target, [15_000.0, 0.0, 15_000.0], [1e5; 3])
            };
            world.run(Command::Drive { body: FIRST, drive: Some(drive) });
            world.run(Command::Step(1));
        }
        let [own, other] = [FIRST, BodyId(2)].map(|body| centre(&world, body)[0]);
        assert!((own > 44.0) == gets_there && other > own + 9.0, "{material}: {own} {other}");
        assert_eq!(world.edit_count(), edits);
    }
}

#[test]
fn a_kinematic_lift_carries_what_lies_on_it() {
    let mut world = played(
        "box -9 0 -9 19 1 19 metal\nloosen -9 0 -9 19 1 19\nbox 0 2 0 9 11 9 wood\nloosen 0 2 0 9 11 9\nstep 120",
    );
    let start = world.body(FIRST).unwrap().pose();
    for tick in 1..=120 {
        world.run(Command::Drive {
            body: FIRST,
            drive: Some(Drive::kinematic(moved(start, [0.0, tick as f32 / 4.0, 0.0]))),
        });
        world.run(Command::Step(1));
    }
    world.settle(5);
    assert!((centre(&world, BodyId(2))[1] - 36.6).abs() < 0.5, "{:?}", centre(&world, BodyId(2)));
    world.run(Command::Drive { body: FIRST, drive: None });
    world.settle(9);
    assert!(centre(&world, FIRST)[1] < 1.5);
}
