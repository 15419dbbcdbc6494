//! Worlds that are kept in step by commands alone, and snapshots of them.

use ejecta_formats::{command, save};
use ejecta_octree::{Material, Orientation};
use ejecta_sim::{Command, Settings, Snapshot, Tool, World};
use rand::RngExt;

use crate::yard::{Act, damage, jumble, seeded, world_of};

/// The world of a player who is sent a save.
fn join(host: &World) -> World {
    let mut bytes = Vec::new();
    save::write(&mut bytes, &save::Save::new(host.state())).unwrap();
    World::from_state(save::read(&bytes).unwrap().state).unwrap()
}

#[test]
fn a_world_that_joins_in_mid_collapse_and_mid_analysis_keeps_in_step_for_1000_ticks() {
    let (mut host, mut random) = (world_of(ejecta_scenes::tower().model), seeded(2));
    let house = std::sync::Arc::new(ejecta_scenes::house().model);
    host.run(Command::Stamp { model: house, at: [200, 0, 0], orientation: Orientation::default() });
    host.play("box 100 6 -100 300 36 100 air\nstep 60\nblast 5 20 5 20\nstep 1\nblast 45 60 25 12\nthrow 0 90 0 9 9 9");
    let state = host.state();
    assert!(
        host.counters().awake_bodies > 50
            && !state.shard_loads.is_empty()
            && !state.load.unchecked.is_empty()
    );

    let mut guest = join(&host);
    host.run(Command::Resync);
    for tick in 0..1000 {
        let origin = [random.random_range(0.0..240.0), random.random_range(2.0..40.0), 300.0];
        let shot = Command::Shoot { tool: Tool::Rocket, origin, direction: [0.0, 0.0, -1.0], radius: 14 };
        let extra = match tick % 100 {
            10 | 35 | 60 => Some(shot),
            70 => Some(Command::Undo),
            90 => Some(Command::Rewind(3)),
            _ => None,
        };
        for command in extra.into_iter().chain([Command::Step(1)]) {
            guest.run(command::read(&command::to_bytes(&command)).unwrap());
            host.run(command);
        }
        assert_eq!(host.checksum(), guest.checksum(), "at {tick}");
    }
    assert!(
        host.state() == guest.state() && host.model().tree.voxel_count() < state.model.tree.voxel_count()
    );
}

#[test]
fn a_world_can_be_joined_at_any_moment() {
    let mut random = seeded(3);
    let mut host = jumble(&mut random, Settings::default());
    for round in 0..25 {
        let mut guest = join(&host);
        assert_eq!(host.checksum(), guest.checksum());
        host.run(Command::Resync);
        for command in [damage(&mut random), Command::Step(7), damage(&mut random), Command::Step(round % 4)]
        {
            guest.run(command.clone());
            host.run(command);
        }
        assert!(host.state() == guest.state(), "in round {round}");
    }
}

#[test]
fn a_resync_is_no_edit_changes_no_mesh_and_keeps_the_history() {
    let mut world = world_of(ejecta_scenes::house().model);
    let whole = world.content_hash();
    world.play("box -400 6 -400 400 36 400 air\nstep 55");
    let earlier = world.content_hash();
    world.run(Command::Step(5));
    let (state, _) = (world.state(), world.take_changes());
    world.play("resync");
    assert!(world.take_changes().is_empty() && world.state() == state && world.edit_count() == 1);
    world.play("step 10\nrewind 15");
    assert_eq!(world.content_hash(), earlier);
    world.play("undo");
    assert_eq!(world.content_hash(), whole);
    world.play("resync\nredo");
    assert_eq!(world.content_hash(), earlier);
}

#[test]
fn the_checksum_notices_one_voxel_and_the_slightest_push() {
    let mut world = world_of(ejecta_scenes::house().model);
    world.drop_box([0, 300, 0], [9, 309, 9], Material::Stone);
    let (before, body) = (world.checksum(), world.only_body().id());
    let edits = [
        Command::Box { corners: [[3, 200, 3]; 2], fill: Some(crate::yard::entry(Material::Stone)) },
        Command::Push { body, point: [5.0, 305.0, 5.0], impulse: [1e-6, 0.0, 0.0] },
        Command::Throw { origin: [0.0; 3], velocity: [0.0; 3] },
    ];
    for edit in edits {
        world.run(edit);
        assert_ne!(world.checksum(), before);
        world.run(Command::Undo);
        assert_eq!(world.checksum(), before);
    }
}

#[test]
fn a_snapshot_keeps_its_moment_while_the_world_goes_on_and_answers_on_any_thread() {
    let mut world = world_of(ejecta_scenes::house().model);
    world.play("box -400 6 -400 400 36 400 air\nstep 55");
    let ask = |world: &World| {
        let sweep = world.sweep([30.0, 200.0, 30.0], [35.0, 217.0, 35.0], [0.0, -300.0, 0.0]);
        let ray = world.cast_ray([30.0, 200.0, 30.0], [0.0, -1.0, 0.0], 300.0);
        (ray, sweep, world.content_hash(), world.counters(), world.can_undo(), world.rewindable_ticks())
    };
    let (snapshot, then): (Snapshot, _) = (world.snapshot(), ask(&world));
    world.play("blast 30 3 30 30\nstep 30");
    std::thread::scope(|threads| {
        threads.spawn(|| assert_eq!(ask(&snapshot), then));
        threads.spawn(|| assert_ne!(ask(&world), then));
    });
}

#[cfg(feature = "parallel")]
#[test]
fn worlds_that_are_stepped_on_every_thread_of_a_pool_finish_and_agree_with_one_that_is_not() {
    use rapier3d::rayon::ThreadPoolBuilder;

    let demolish = || {
        let mut world = world_of(ejecta_scenes::house().model);
        world.play("box -400 6 -400 400 36 400 air\nstep 90");
        world.checksum()
    };
    for threads in [1, 2, 3] {
        let checksums =
            ThreadPoolBuilder::new().num_threads(threads).build().unwrap().broadcast(|_| demolish());
        assert_eq!(checksums, vec![demolish(); threads]);
    }
}
