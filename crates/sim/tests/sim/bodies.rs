//! Making, removing, protecting and carving bodies by command.

use std::sync::Arc;

use ejecta_octree::{Material, Model, Orientation, Region};
use ejecta_sim::{BodyId, Brush, Command, Error, Event, Protection, Settings, Warning, World};
use rand::RngExt;

use crate::yard::{Act, jumble, place, played, seeded, settings};

#[test]
fn loosening_loses_only_crumbs_and_leaves_only_bedrock_in_the_box() {
    for seed in 0..12 {
        let mut random = seeded(seed);
        let mut world = jumble(&mut random, settings());
        let (corners, all) = ([place(&mut random), place(&mut random)], world.all_voxels());
        let outcome = world.run(Command::Loosen { corners });
        let mut left =
            Region::between(corners[0], corners[1]).points().filter_map(|voxel| world.voxel(voxel));
        assert!(left.all(|entry| entry.material == Material::Bedrock) && world.all_voxels() == all);
        assert!(outcome.bodies.iter().all(|&id| world.body(id).unwrap().voxel_count() >= 8));
        assert!(outcome.removed.total() < 60, "{seed}: {:?}", outcome.removed);
    }
}

#[test]
fn each_connected_piece_is_a_body_and_what_they_held_falls() {
    let mut world = played("box 0 0 0 3 19 3 wood\nbox 20 0 0 23 19 3 wood\nbox 0 20 0 23 21 3 stone");
    let outcome = world.run(Command::Loosen { corners: [[-5, 0, -5], [30, 19, 9]] });
    assert_eq!((outcome.bodies.len(), world.bodies().len(), world.standing()), (2, 3, 0));
    assert_eq!(
        world.run(Command::Loosen { corners: [[0; 3], [30; 3]] }).warning,
        Some(Warning::NothingToLoosen)
    );
}

#[test]
fn a_spawned_body_has_the_voxels_of_a_stamp_and_its_velocity() {
    let (model, orientation) =
        (Arc::new(ejecta_scenes::house().model), Orientation { turns: 1, mirror: true });
    let [mut spawned, mut stamped] = [(); 2].map(|()| played(""));
    let outcome = spawned.run(Command::Spawn {
        model: model.clone(),
        at: [7, 90, -9],
        orientation,
        velocity: [30.0, 0.0, 0.0],
    });
    stamped.run(Command::Stamp { model: model.clone(), at: [7, 90, -9], orientation });
    let body = spawned.only_body();
    assert_eq!((&outcome.bodies[..], body.velocity()), (&[body.id()][..], [30.0, 0.0, 0.0]));
    assert_eq!((body.model().content_hash(), spawned.standing()), (stamped.model().content_hash(), 0));
    let buried = Command::Spawn { model, at: [0, -900, 0], orientation, velocity: [0.0; 3] };
    assert_eq!(spawned.run(buried).warning, Some(Warning::NothingToSpawn));
}

#[test]
fn a_removed_body_takes_its_joints_along_and_drops_what_lay_on_it() {
    let mut world = played(
        "box 0 0 0 9 9 9 wood\nloosen 0 0 0 9 9 9\nbox 0 10 0 9 19 9 wood\nloosen 0 10 0 9 19 9\nrope 0 0 0 0 -1 0\nstep 200",
    );
    world.take_events();
    world.run(Command::Remove(BodyId(1)));
    assert!(!world.take_events().iter().any(|event| matches!(event, Event::Chips { .. })));
    assert_eq!(world.apply(&Command::Remove(BodyId(1))), Err(Error::NoSuchBody(BodyId(1))));
    world.settle(5);
    assert!(
        world.joints().count() == 0
            && world.all_voxels() == 2000
            && world.only_body().centre_of_mass()[1] < 6.0
    );
}

#[test]
fn a_protected_body_outlasts_the_budget_and_any_damage() {
    let mut settings = Settings::default();
    settings.body_budget = 1;
    let mut world = World::new(Model::default(), settings).unwrap();
    world.play("box 0 200 0 19 219 1 glass\nloosen 0 200 0 19 219 1");
    world.run(Command::Protect { body: BodyId(1), protection: Protection::ALL });
    world.play(
        "box 90 0 0 120 30 30 stone\nloosen 90 0 0 120 30 30\nblast 9 209 0 9\nshoot drill 9 209 -9 0 0 1 9",
    );
    world.run(Command::Carve(Brush::ball([9.0, 209.0, 0.0], 30.0)));
    world.settle(20);
    assert_eq!((world.only_body().id(), world.only_body().voxel_count()), (BodyId(1), 800));
}

#[test]
fn a_brush_takes_exactly_what_is_within_it_but_for_bedrock() {
    for seed in 0..8 {
        let (mut random, mut settings) = (seeded(seed), settings());
        settings.physics = false;
        let mut world = jumble(&mut random, settings);
        let (before, radius) = (world.snapshot(), random.random_range(1.0..9.0));
        let [from, to] = [(); 2].map(|()| place(&mut random).map(|c| f64::from(c) + 0.3));
        world.run(Command::Carve(Brush::capsule([from, to], radius)));
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        for voxel in before.model().tree.bounding_box().unwrap().points() {
            let [offset, way] =
                [voxel.map(|c| f64::from(c) + 0.5), to].map(|point| [0, 1, 2].map(|i| point[i] - from[i]));
            let along = (dot(offset, way) / dot(way, way)).clamp(0.0, 1.0);
            let aside = [0, 1, 2].map(|i| offset[i] - along * way[i]);
            let kept = before
                .voxel(voxel)
                .filter(|it| dot(aside, aside) > radius * radius || it.material == Material::Bedrock);
            assert_eq!(world.voxel(voxel), kept, "{seed}: {voxel:?}");
        }
    }
}

#[test]
fn a_brush_saws_a_turned_body_in_two() {
    let mut world = played("box 0 0 0 3 39 3 wood\nloosen 0 0 0 3 39 3");
    world.run(Command::Push { body: BodyId(1), point: [2.0, 39.0, 2.0], impulse: [5000.0, 0.0, 0.0] });
    world.settle(20);
    world.run(Command::Carve(Brush::cuboid(
        world.only_body().centre_of_mass(),
        [1.0, 9.0, 9.0],
        [0.0, 0.0, 0.0, 1.0],
    )));
    assert!(world.bodies().len() == 2 && world.bodies().all(|half| half.voxel_count().abs_diff(304) < 10));
}

#[test]
fn friction_and_bounce_go_by_the_material_of_a_body_and_of_what_stands() {
    for (block, floor) in [("metal", "stone"), ("stone", "metal")] {
        let [plain, slippery, bouncy] = [(0.7, 0.0), (0.05, 0.0), (0.7, 0.8)].map(|(friction, bounce)| {
            let mut settings = Settings::default();
            (settings.materials[Material::Metal].friction, settings.materials[Material::Metal].bounce) =
                (friction, bounce);
            let mut world = World::new(Model::default(), settings).unwrap();
            world.play(&format!(
                "box -9 0 -20 299 7 29 {floor}\nbox 0 14 0 7 17 7 {block}\nloosen 0 14 0 7 17 7"
            ));
            let mass = world.only_body().mass();
            world.run(Command::Push {
                body: BodyId(1),
                point: [4.0, 16.0, 4.0],
                impulse: [30.0 * mass, 0.0, 0.0],
            });
            let rebounds = (0..120).map(|_| {
                world.run(Command::Step(1));
                world.only_body().velocity()[1]
            });
            (rebounds.fold(0.0, f32::max), world.only_body().centre_of_mass()[0])
        });
        assert!(
            slippery.1 > plain.1 + 25.0 && plain.0 < 8.0 && bouncy.0 > 18.0,
            "{block}: {plain:?} {slippery:?} {bouncy:?}"
        );
    }
}

#[test]
fn a_body_can_be_read_within_catch_unwind() {
    let mut world = ejecta_sim::World::new(ejecta_scenes::house().model, Default::default()).unwrap();
    world.apply(&ejecta_sim::Command::Loosen { corners: [[0; 3], [200; 3]] }).unwrap();
    let body = world.bodies().next().unwrap();
    assert_eq!(std::panic::catch_unwind(|| body.id()).unwrap(), body.id());
}
