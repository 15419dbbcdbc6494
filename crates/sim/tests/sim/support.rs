//! What comes loose, and what does not.

use ejecta_octree::{Material, Region};
use ejecta_sim::{Command, Tool};
use rand::RngExt;

use crate::reference::{check_support, lowest_point, take_piece, voxels_of};
use crate::yard::{Act, damage, empty_world, entry, jumble, seeded, settings};

#[test]
fn a_metal_bridge_falls_only_after_the_second_cut_and_comes_to_rest_whole() {
    let mut world = empty_world();
    world.build([0, 0, 0], [7, 29, 7], Material::Metal);
    world.build([100, 0, 0], [107, 29, 7], Material::Metal);
    world.build([0, 30, 0], [107, 33, 7], Material::Metal);

    world.clear([8, 30, 0], [10, 33, 7]);
    world.run(Command::Step(60));
    assert_eq!(world.bodies().len(), 0);

    world.clear([97, 30, 0], [99, 33, 7]);
    let span =
        Region::between([11, 30, 0], [96, 33, 7]).points().map(|p| (p, entry(Material::Metal))).collect();
    assert!(voxels_of(world.only_body().model()) == span);

    world.settle(5);
    let body = world.only_body();
    assert!(voxels_of(body.model()) == span);
    assert!(lowest_point(body).abs() < 0.1, "it lies at {}", lowest_point(body));
    assert!((body.centre_of_mass()[1] - 2.0).abs() < 0.1, "its centre is at {:?}", body.centre_of_mass());
}

#[test]
fn exactly_the_pieces_that_a_flood_fill_finds_come_loose() {
    let mut loose = 0;
    for seed in 0..24 {
        let mut random = seeded(seed);
        let mut world = jumble(&mut random, settings());
        loose += (0..20).map(|_| check_support(&mut world, &damage(&mut random))).sum::<usize>();
    }
    assert!(loose > 100, "only {loose} pieces came loose");
}

#[test]
fn craters_in_solid_ground_free_what_a_flood_fill_finds() {
    let (mut world, mut random) = (empty_world(), seeded(3));
    world.build([-16, 0, 0], [15, 31, 31], Material::Stone);
    world.build([-16, 20, 0], [15, 43, 31], Material::Dirt);
    let mut loose = 0;
    for _ in 0..130 {
        let centre = [random.random_range(-16..16), random.random_range(4..44), random.random_range(0..32)];
        loose += check_support(&mut world, &Command::Ball { centre, radius: 7, fill: None });
    }
    assert!(loose > 5, "only {loose} pieces came loose");
}

#[test]
fn every_body_stays_one_piece_however_it_is_shot() {
    let mut splits = 0;
    for seed in 20..26 {
        let mut random = seeded(seed);
        let mut world = jumble(&mut random, settings());
        world.clear([-50, 0, -50], [50, 4, 50]);
        let (total, first) = (world.all_voxels(), world.bodies().len());
        for _ in 0..40 {
            world.run(damage(&mut random));
            world.run(Command::Step(1));
            assert_eq!(world.all_voxels(), total);
        }
        for body in world.bodies() {
            let mut voxels = voxels_of(body.model());
            let seed = *voxels.keys().next().unwrap();
            assert_eq!(take_piece(&mut voxels, seed).len() as u64, body.voxel_count());
            assert!(voxels.is_empty() && body.voxel_count() >= 8);
        }
        splits += world.bodies().len().saturating_sub(first);
    }
    assert!(splits > 20, "only {splits} new bodies");
}

#[test]
fn a_corner_is_enough_to_hold_a_piece() {
    let mut world = empty_world();
    world.build([0, 0, 0], [7, 7, 7], Material::Wood);
    world.build([8, 8, 8], [15, 15, 15], Material::Wood);
    world.clear([15; 3], [15; 3]);
    assert_eq!(world.bodies().len(), 0);
    world.clear([7; 3], [7; 3]);
    assert_eq!(world.only_body().voxel_count(), 511);
}

#[test]
fn a_floating_part_hangs_until_it_is_hit() {
    let mut world = empty_world();
    world.build([0, 0, 0], [9, 19, 9], Material::Brick);
    world.build([0, 21, 0], [9, 25, 9], Material::Wood);
    world.clear([0, 15, 0], [9, 20, 9]);
    world.run(Command::Step(60));
    assert_eq!(world.bodies().len(), 0);
    assert_eq!(world.unsupported_voxels(Region::WORLD), 500);
    assert_eq!(world.unsupported_voxels(Region::new([0; 3], [21; 3])), 0);
    world.shoot(Tool::Drill, [5.5, 99.0, 5.5], [0.0, -1.0, 0.0], 0);
    assert_eq!(world.only_body().voxel_count(), 499);
}

#[test]
fn bedrock_holds_what_hangs_from_it() {
    let mut world = empty_world();
    world.build([0, 64, 0], [63, 127, 63], Material::Stone);
    world.build([40, 100, 40], [40, 100, 40], Material::Bedrock);
    world.clear([0, 64, 0], [0, 64, 0]);
    assert_eq!(world.bodies().len(), 0);
    world.clear([40, 100, 40], [40, 100, 40]);
    assert_eq!(world.only_body().voxel_count(), 64 * 64 * 64 - 2);
}

#[test]
fn a_piece_of_any_size_comes_loose_in_the_same_edit() {
    let mut world = empty_world();
    world.build([0, 0, 0], [1023, 1023, 1023], Material::Concrete);
    world.clear([0, 0, 0], [1023, 63, 1023]);
    assert!(world.model().tree.is_empty());
    assert_eq!(world.only_body().voxel_count(), 1024 * 1024 * 960);
}

#[test]
fn a_piece_of_under_eight_voxels_counts_as_removed() {
    let mut world = empty_world();
    world.build([0, 0, 0], [0, 7, 0], Material::Wood);
    assert_eq!(world.clear([0; 3], [0; 3]).removed.get(Material::Wood), 8);
    assert_eq!((world.bodies().len(), world.counters().removed_voxels), (0, 8));
}

#[test]
fn with_physics_off_nothing_comes_loose_and_bodies_hang() {
    let mut world = empty_world();
    world.drop_box([20, 30, 0], [24, 34, 4], Material::Wood);
    world.run(Command::Step(5));
    world.run(Command::SetPhysics(false));
    world.build([0, 0, 0], [4, 30, 4], Material::Wood);
    world.clear([0, 5, 0], [4, 6, 4]);
    let hash = world.content_hash();
    world.run(Command::Step(30));
    assert!(world.content_hash() == hash && world.is_settled());
    assert_eq!(world.only_body().previous_pose(), world.only_body().pose());
}

#[test]
fn a_lamp_that_touches_nothing_does_not_hold_up_the_roof_that_falls_on_it() {
    let mut world = crate::yard::played(
        "box 0 0 0 1 49 1 metal\nbox 0 50 0 39 53 39 metal\nbox 16 44 16 23 47 23 metal\nstep 60\nbox 0 0 0 1 49 1 air",
    );
    assert_eq!(world.model().tree.voxel_count(), 256);
    world.apply(&ejecta_sim::Command::Step(90)).unwrap();
    assert!(world.model().tree.is_empty() && world.bodies().all(|body| body.centre_of_mass()[1] < 15.0));
}
