//! The loose things, doors, ropes and boats of the harbour and of downtown.

use ejecta_octree::Region;
use ejecta_scenes::{Scene, downtown, harbour};
use ejecta_sim::{Body, BodyId, Command, JointKind, Settings, World};

use crate::yard::Act;

fn open(scene: &Scene) -> World {
    World::from_state(scene.state(Settings::default()).unwrap()).unwrap()
}

/// The largest body that reaches into a box.
fn body_in(world: &World, min: [f64; 3], max: [f64; 3]) -> &Body {
    world.bodies_in(min, max).max_by_key(|body| body.voxel_count()).unwrap()
}

fn standing_in(world: &World, min: [i32; 3], max: [i32; 3]) -> u64 {
    world.standing_colliders(Region::new(min, max)).into_iter().map(Region::volume).sum()
}

#[test]
fn loose_things_begin_asleep_clear_of_each_other_and_where_they_would_come_to_rest() {
    for (scene, joints) in [(harbour(), 23), (downtown(), 6)] {
        let mut world = open(&scene);
        let ends: Vec<_> = world.joints().map(|joint| joint.anchors[1].voxel).collect();
        assert!(world.is_settled() && ends.len() == joints, "{ends:?}");
        let voxels = world.standing() + world.counters().body_voxels;
        assert!(
            (1..600).contains(&(scene.model.tree.voxel_count() - voxels)),
            "only the ropes' voxels are gone"
        );
        let before = world.snapshot();
        for body in before.bodies() {
            world.run(Command::Push { body: body.id(), point: body.centre_of_mass(), impulse: [0.0; 3] });
        }
        world.settle(40);
        let shifts = before.bodies().zip(world.bodies()).map(|(old, new)| {
            let [old, new] = [old, new].map(|body| body.bounds().concat());
            (old.iter().zip(&new).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max), old, new)
        });
        let moved: Vec<_> = shifts.filter(|(shift, ..)| *shift > 0.8).collect();
        assert!(moved.is_empty(), "{moved:.1?}");
        assert_eq!((world.joints().count(), world.counters()), (joints, before.counters()));
    }
}

#[test]
fn the_holed_trawler_lists_and_sinks() {
    let mut world = open(&harbour());
    let trawler = body_in(&world, [380.0, 10.0, 405.0], [390.0, 12.0, 415.0]).id();
    let afloat = world.body(trawler).unwrap().bounds()[0][1];
    world.play("shoot rocket 385 14 470 0 0 -1 32");
    let lists = (0..600).map(|_| {
        world.run(Command::Step(1));
        let [x, _, z, _] = world.body(trawler).unwrap().pose().rotation;
        (2.0 * x.hypot(z).asin()).to_degrees()
    });
    let list = lists.fold(0.0, f32::max);
    let keel = world.body(trawler).unwrap().bounds()[0][1];
    assert!(afloat > 1.5 && keel < 0.5 && list > 3.0, "from {afloat} to {keel}, with a list of {list}°");
}

#[test]
fn the_toppled_cranes_cable_goes_slack() {
    let mut world = open(&harbour());
    let cable = *world.joints().find(|joint| joint.anchors[0].voxel[1] == 199).unwrap();
    world.play("shoot rocket 500 35 311 1 0 0 32\nshoot rocket 500 35 348 1 0 0 32\nstep 700");
    let [tip, hook] = world.joint(cable.id).unwrap().anchors.map(|anchor| world.locate(&anchor));
    let span = (0..3).map(|axis| (tip[axis] - hook[axis]).powi(2)).sum::<f64>().sqrt();
    assert!(
        tip[1] < 80.0 && span < 80.0 && cable.kind == JointKind::Rope { length: Some(88.0) },
        "{tip:?} {hook:?}"
    );
}

#[test]
fn the_holed_barge_sinks() {
    let mut world = open(&downtown());
    let barge: BodyId = body_in(&world, [440.0, 26.0, 350.0], [450.0, 30.0, 360.0]).id();
    world.play("shoot rocket 430 36 410 0 0 -1\nstep 900");
    assert!(
        world.body(barge).unwrap().centre_of_mass()[1] < 18.0,
        "{:?}",
        world.body(barge).unwrap().bounds()
    );
}

#[test]
fn the_wrecking_ball_breaks_its_wall_once_its_tie_is_shot() {
    let mut world = open(&downtown());
    let wall = |world: &World| standing_in(world, [656, 48, 110], [660, 150, 190]);
    let before = wall(&world);
    world.play("shoot rifle 551 118 200 0 0 -1\nstep 300");
    assert!(wall(&world) < before - 500 && world.joints().count() == 5, "{} of {before}", wall(&world));
}

#[test]
fn every_door_opens_both_ways_when_it_is_pushed() {
    let mut jammed = Vec::new();
    for scene in [harbour(), downtown()] {
        let shut = open(&scene);
        let is_hinge = |joint: &&ejecta_sim::Joint| matches!(joint.kind, JointKind::Hinge { .. });
        let mut doors: Vec<_> =
            shut.joints().filter(is_hinge).filter_map(|joint| joint.anchors[1].body).collect();
        doors.dedup();
        assert!(!doors.is_empty());
        for (door, speed) in doors.into_iter().flat_map(|door| [(door, 38.0), (door, -38.0)]) {
            let mut world = World::from_state(shut.state()).unwrap();
            let [min, max] = world.body(door).unwrap().bounds();
            let velocity =
                if max[0] - min[0] < max[2] - min[2] { [speed, 0.0, 0.0] } else { [0.0, 0.0, speed] };
            let mut widest = 0.0_f32;
            for _ in 0..40 {
                world.run(Command::Shove { point: world.body(door).unwrap().centre_of_mass(), velocity });
                world.run(Command::Step(1));
                widest =
                    widest.max(2.0 * world.body(door).unwrap().pose().rotation[1].abs().asin().to_degrees());
            }
            jammed.extend((widest < 70.0).then_some((door, min, speed, widest)));
        }
    }
    assert!(jammed.is_empty(), "{jammed:?}");
}
