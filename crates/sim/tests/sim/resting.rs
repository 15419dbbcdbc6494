//! Where things end up: not in the air, not inside each other, and not beyond a floor.

use ejecta_octree::{Material, Model, Orientation};
use ejecta_sim::{Command, Settings, World};
use rand::RngExt;

use crate::reference::{share_swallowed, voxels_of};
use crate::yard::{Act, empty_world, seeded, world_of};

#[test]
fn a_post_that_is_slow_to_tip_off_a_ledge_is_not_held_in_the_air_even_after_a_pause() {
    for (top, pause) in [(90, 0), (120, 0), (128, 0), (120, 500)] {
        let mut world = World::new(Model::default(), Settings::default()).unwrap();
        world.build([0, 0, 0], [19, 9, 19], Material::Stone);
        world.build([18, 10, 4], [18, 10, 5], Material::Stone);
        world.build([18, 11, 2], [23, top, 7], Material::Wood);
        world.clear([0, 10, 0], [30, 10, 19]);
        for command in [Command::SetPhysics(false), Command::Step(pause), Command::SetPhysics(true)] {
            world.run(command);
        }
        world.settle(12);
        assert!(world.bodies().all(|body| body.centre_of_mass()[1] < 14.0), "a post up to {top}");
    }
}

#[test]
fn a_post_whose_foot_is_shot_away_ends_on_the_ground() {
    for (side, height) in [(6, 100), (4, 60), (8, 140), (5, 120)] {
        let mut world = world_of(Model::default());
        world.build([0; 3], [side - 1, height - 1, side - 1], Material::Wood);
        world.play("shoot rocket 0.5 6 30 0 0 -1");
        world.settle(30);
        let top = world.bodies().map(|body| body.bounds()[1][1]).fold(0.0, f64::max);
        assert!((1.0..f64::from(4 * side)).contains(&top), "{side} by {height} reaches {top}");
    }
}

#[test]
fn a_heavy_block_crushes_a_light_one_or_rests_on_it_but_does_not_swallow_it() {
    for (small, large) in [(3, 25), (1, 25), (2, 12), (6, 40)] {
        let mut world = world_of(Model::default());
        world.drop_box([-small, 1, -small], [small, 2 * small + 1, small], Material::Wood);
        world.settle(5);
        let (wood, bottom) = (world.only_body().id(), 2 * small + 3);
        world.drop_box(
            [-large, bottom, -large],
            [large - 1, bottom + 2 * large - 1, large - 1],
            Material::Metal,
        );
        world.settle(20);
        let metal = world.bodies().max_by_key(|body| body.voxel_count()).unwrap();
        let is_inside =
            |point| metal.model().tree.get(metal.pose().unapply(point).map(|c| c.floor() as i32)).is_solid();
        assert!(metal.id() != wood && metal.centre_of_mass()[1] > f64::from(large) - 0.5);
        assert!(
            world.bodies().all(|body| body.id() == metal.id() || !is_inside(body.centre_of_mass())),
            "{small}"
        );
    }
}

#[test]
fn no_spinning_plank_passes_through_a_floor_one_voxel_thick() {
    assert_planks_stay_above(200.0, 100.0);
}

/// At this speed a splinter may stick in the floor.
#[test]
fn no_plank_at_top_speed_passes_through_a_floor_one_voxel_thick() {
    assert_planks_stay_above(600.0, 99.0);
}

fn assert_planks_stay_above(top_speed: f64, lowest: f64) {
    let mut random = seeded(5);
    for _ in 0..332 {
        let (mut world, length) = (empty_world(), random.random_range(12..60));
        world.build([-300, 100, -300], [300, 100, 300], Material::Bedrock);
        let (bottom, material) =
            (random.random_range(103..112), [Material::Wood, Material::Metal][length as usize % 2]);
        world.drop_box([0, bottom, 0], [length, bottom, 1], material);
        let plank = world.only_body();
        let impulse = [0.0, -random.random_range(20.0..top_speed) * plank.mass(), 0.0];
        let point = [random.random_range(0.0..4.0), f64::from(bottom), random.random_range(0.0..2.0)];
        world.run(Command::Push { body: plank.id(), point, impulse });
        world.run(Command::Step(240));
        let is_over_the_floor = |point: [f64; 3]| point[0].abs().max(point[2].abs()) < 240.0;
        for body in world.bodies().filter(|body| is_over_the_floor(body.centre_of_mass())) {
            assert!(
                body.centre_of_mass()[1] > 101.0 && body.bounds()[0][1] > lowest,
                "{length} of {material:?} reaches down to {:?}",
                body.bounds()
            );
        }
    }
}

#[test]
fn building_over_a_ruin_clears_the_debris_in_its_way() {
    let model = std::sync::Arc::new(ejecta_scenes::house().model);
    let stamp = Command::Stamp { model, at: [0; 3], orientation: Orientation::default() };
    let mut world = world_of(Model::default());
    world.run(stamp.clone());
    world.play("box -400 0 -400 400 24 400 air");
    world.settle(30);
    let before = world.counters();
    world.run(stamp);
    let after = world.counters();
    assert!(after.body_voxels < before.body_voxels - 1000);
    assert_eq!(after.body_voxels + after.removed_voxels, before.body_voxels + before.removed_voxels);
    for body in world.bodies() {
        let centres = voxels_of(body.model()).into_keys().map(|voxel| voxel.map(|c| f64::from(c) + 0.5));
        let mut places = centres.map(|centre| body.pose().apply(centre).map(|c| c.floor() as i32));
        assert!(places.all(|place| world.voxel(place).is_none()), "{:?} is built over", body.id());
    }
    world.settle(20);
    assert!(share_swallowed(&world) < 0.02);
}

#[test]
fn a_house_that_is_built_over_its_own_loose_self_goes_on_standing() {
    let model = std::sync::Arc::new(ejecta_scenes::house().model);
    let stamp = Command::Stamp { model, at: [0; 3], orientation: Orientation::default() };
    let mut world = world_of(Model::default());
    world.run(stamp.clone());
    let whole = world.standing();
    world.play("box -400 0 -400 400 3 400 air\nstep 500");
    world.run(stamp);
    world.settle(20);
    assert!(world.standing() > whole * 3 / 4, "{} of {whole}", world.standing());
}
