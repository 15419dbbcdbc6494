//! A world taken apart into plain data, and put together again.

use ejecta_octree::{Material, Model, Palette};
use ejecta_sim::{BodyId, Command, State, World};

use crate::yard::{Act, empty_world};

/// A carved body tumbling high up, one asleep, a bomb in flight and a scorch mark.
fn in_mid_fall() -> World {
    let mut world = empty_world();
    world.build([-40, 0, 0], [-30, 9, 9], Material::Dirt);
    world.run(Command::Blast { centre: [-35, 9, 5], radius: 4 });
    world.drop_box([50, 1, 0], [53, 4, 3], Material::Metal);
    world.settle(2);
    world.drop_box([0, 2000, 0], [40, 2008, 5], Material::Wood);
    world.run(Command::Blast { centre: [38, 1998, 7], radius: 7 });
    world.run(Command::Throw { origin: [500.0, 900.0, 0.0], velocity: [3.0, 0.0, 1.0] });
    world.run(Command::Step(37));
    world
}

#[test]
fn a_free_fall_goes_on_bit_for_bit_from_a_state() {
    let mut world = in_mid_fall();
    assert!(world.body(BodyId(2)).unwrap().angular_velocity() != [0.0; 3]);
    let mut copy = World::from_state(world.state()).unwrap();
    assert_eq!((copy.content_hash(), copy.counters()), (world.content_hash(), world.counters()));
    assert_eq!(copy.take_changes().added, [BodyId(1), BodyId(2)]);
    assert!(!copy.can_undo());

    world.run(Command::Step(90));
    copy.run(Command::Step(90));
    assert!(copy.state() == world.state());
}

#[test]
fn a_body_from_a_state_lands_on_a_sleeper_from_it() {
    let mut world = empty_world();
    world.drop_box([0, 1, 0], [19, 10, 19], Material::Metal);
    world.settle(2);
    world.drop_box([8, 20, 8], [11, 21, 11], Material::Metal);
    let mut copy = World::from_state(world.state()).unwrap();
    copy.settle(3);
    assert!((copy.body(BodyId(2)).unwrap().centre_of_mass()[1] - 11.0).abs() < 0.2);
}

#[test]
fn a_state_that_makes_no_sense_is_refused_with_the_cause() {
    type Spoil = fn(&mut State);
    let cases: [(Spoil, &str); 14] = [
        (|s| s.settings.gravity = f32::NAN, "gravity"),
        (|s| s.settings.materials[Material::Brick].density = -1.0, "density"),
        (|s| s.model.palette = Palette::new(), "palette lacks"),
        (|s| s.tick = u64::MAX, "counter"),
        (|s| s.next_body = 2, "body ID 2"),
        (|s| s.bodies[1].id = BodyId(1), "used twice"),
        (|s| s.bodies[0].model = Model::default(), "body 1 is empty"),
        (|s| s.bodies[0].model.palette = Palette::new(), "palette lacks"),
        (|s| s.bodies[0].pose.rotation = [0.0; 4], "rotation"),
        (|s| s.bodies[0].pose.position[1] = f32::INFINITY, "position"),
        (|s| s.bodies[0].rest.anchor.pivot[0] = i32::MAX, "pivot"),
        (|s| s.bodies[1].angular_velocity[2] = f32::NAN, "angular velocity"),
        (|s| s.bombs[0].position[0] = f64::NAN, "bomb"),
        (|s| s.scorches[0].radius = -1.0, "scorch"),
    ];
    let good = in_mid_fall().state();
    for (spoil, cause) in cases {
        let mut state = good.clone();
        spoil(&mut state);
        let message = World::from_state(state).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_state_at_the_limits_runs_without_losing_a_voxel() {
    let mut state = in_mid_fall().state();
    (state.bodies[0].rest.asleep, state.bodies[0].velocity) = (false, [1e5, -1e5, 1e5]);
    state.bodies[0].angular_velocity = [1e5; 3];
    state.bodies[1].pose.position = [5e5, -5e5, 0.0];
    (state.bodies[1].rest.still_windows, state.bodies[1].load) = (u16::MAX, 1e29);
    state.bombs[0].age = u32::MAX;
    let mut world = World::from_state(state).unwrap();
    let total = world.all_voxels();
    world.run(Command::Step(20));
    assert_eq!(world.all_voxels(), total);
    World::from_state(world.state()).unwrap();
}

#[test]
fn a_world_and_its_state_can_go_to_another_thread() {
    let world = in_mid_fall();
    let (state, hash) = (world.state(), world.content_hash());
    let hashes =
        std::thread::spawn(move || [world.content_hash(), World::from_state(state).unwrap().content_hash()]);
    assert_eq!(hashes.join().unwrap(), [hash; 2]);
}
