//! How bodies fall, break, sleep and wake.

use std::collections::BTreeMap;

use ejecta_octree::{Material, Model, Region};
use ejecta_sim::{BodyId, Command, Event, World};

use crate::reference::{assert_above_ground, lowest_point, voxels_of};
use crate::yard::{Act, damage, empty_world, jumble, seeded, settings};

/// A tower with a notch in its foot, which is then cut free, so that it falls toward +X.
fn felled_tower(material: Material) -> World {
    let mut world = empty_world();
    world.build([0, 0, 0], [11, 119, 11], material);
    world.clear([3, 0, 0], [11, 14, 11]);
    world.clear([0, 0, 0], [2, 0, 11]);
    world
}

#[test]
fn a_body_falls_as_gravity_says() {
    let mut world = empty_world();
    world.drop_box([0, 500, 0], [9, 509, 9], Material::Stone);
    assert!((world.only_body().mass() - 2600.0).abs() < 0.01);
    world.run(Command::Step(60));
    let body = world.only_body();
    assert!((body.velocity()[1] + 98.1).abs() < 0.01, "{:?}", body.velocity());
    assert!((505.0 - body.centre_of_mass()[1] - 49.05).abs() < 0.5, "{:?}", body.centre_of_mass());
    let between = body.previous_pose().interpolate(&body.pose(), 0.5);
    assert!((between.position[1] - body.pose().position[1] - 98.1 / 120.0).abs() < 0.02);
}

#[test]
fn voxel_size_and_gravity_come_from_the_settings() {
    let mut moon = settings();
    (moon.voxel_size, moon.gravity) = (1.0, 1.62);
    let mut world = World::new(Model::default(), moon).unwrap();
    world.drop_box([0, 50, 0], [1, 51, 1], Material::Wood);
    world.run(Command::Step(60));
    assert!((world.only_body().mass() - 4800.0).abs() < 0.01);
    assert!((world.only_body().velocity()[1] + 1.62).abs() < 0.001);
}

#[test]
fn a_push_off_centre_moves_and_spins_a_body_by_its_mass_and_inertia() {
    let mut world = empty_world();
    world.drop_box([0, 500, 0], [19, 501, 1], Material::Wood);
    let (body, mass) = (world.only_body().id(), world.only_body().mass());
    world.run(Command::Push { body, point: [20.0, 501.0, 1.0], impulse: [0.0, 0.0, 10.0 * mass] });
    world.run(Command::Step(1));
    assert!((world.only_body().velocity()[2] - 10.0).abs() < 0.01);
    assert!((world.only_body().angular_velocity()[1] + 100.0 * 12.0 / 404.0).abs() < 0.02);
}

#[test]
fn a_landing_is_announced_with_the_energy_of_the_fall() {
    let mut world = empty_world();
    world.drop_box([0, 20, 0], [9, 23, 9], Material::Metal);
    let potential = world.only_body().mass() as f32 * 9.81 * 2.0;
    world.settle(3);
    let energies = world.take_events().into_iter().map(|event| match event {
        Event::Impact { other: None, point, energy, .. } if point[1].abs() < 1.0 => energy,
        _ => 0.0,
    });
    let energy: f32 = energies.sum();
    assert!((0.7..1.1).contains(&(energy / potential)), "{energy} J of {potential} J");
}

#[test]
fn a_felled_stone_tower_topples_and_its_top_shatters() {
    let mut world = felled_tower(Material::Stone);
    let (total, whole) = (world.all_voxels(), world.only_body().voxel_count());
    world.settle(15);
    let largest = world.bodies().map(|body| body.voxel_count()).max().unwrap();
    assert!(
        world.bodies().len() >= 8 && largest < whole * 9 / 10,
        "{:?}, the largest {largest}",
        world.counters()
    );
    assert!(world.counters().body_voxels > whole / 2, "{:?}", world.counters());
    assert!(world.bodies().any(|body| body.centre_of_mass()[0] > 90.0));
    assert!(world.bodies().all(|body| body.centre_of_mass()[1] < 25.0));
    assert_eq!(world.all_voxels(), total);
    assert_above_ground(&world);
}

#[test]
fn a_felled_metal_tower_stays_whole_and_breaks_what_it_lands_on() {
    let mut world = felled_tower(Material::Metal);
    let whole = world.only_body().voxel_count();
    world.build([80, 0, -20], [83, 19, 30], Material::Brick);
    let (wall, removed) = (world.standing(), world.run(Command::Step(400)).removed);
    world.settle(10);
    assert!(world.standing() < wall - 500 && removed.get(Material::Metal) == 0, "{removed:?}");
    assert_eq!(world.body(BodyId(1)).unwrap().voxel_count(), whole);
}

#[test]
fn a_chip_that_knocks_against_a_tower_does_not_slow_its_fall() {
    let mut world = empty_world();
    world.drop_box([-3, 400, 4], [-2, 401, 5], Material::Metal);
    let chip = world.only_body();
    world.run(Command::Push {
        body: chip.id(),
        point: chip.centre_of_mass(),
        impulse: [20.0 * chip.mass(), 0.0, 0.0],
    });
    world.drop_box([0, 300, 0], [9, 499, 9], Material::Metal);
    world.run(Command::Step(8));
    let [chip, tower] = [1, 2].map(|id| world.body(BodyId(id)).unwrap().velocity());
    assert!(chip[0] < 5.0 && (tower[1] + 98.1 * 8.0 / 60.0).abs() < 0.1, "{chip:?} {tower:?}");
}

#[test]
fn a_body_that_is_built_over_and_then_woken_goes_back_to_sleep() {
    let mut world = empty_world();
    world.drop_box([0, 4, 0], [9, 30, 9], Material::Stone);
    world.settle(5);
    world.build([-20, 0, -20], [30, 40, 30], Material::Brick);
    world.run(Command::Blast { centre: [5; 3], radius: 8 });
    world.settle(10);
    assert_above_ground(&world);
}

#[test]
fn a_gentle_landing_breaks_nothing() {
    let mut world = empty_world();
    world.build([-10, 0, -10], [20, 3, 20], Material::Brick);
    world.drop_box([0, 6, 0], [7, 13, 7], Material::Brick);
    world.settle(2);
    assert_eq!((world.only_body().voxel_count(), world.counters().removed_voxels), (512, 1));
    assert!((lowest_point(world.only_body()) - 4.0).abs() < 0.1);
}

#[test]
fn a_stack_sleeps_and_then_wakes_and_falls_when_its_floor_is_shot_away() {
    let mut world = empty_world();
    world.build([-10, 0, -10], [15, 29, 15], Material::Metal);
    for level in 0..4 {
        world.drop_box([0, 32 + 6 * level, 0], [7, 35 + 6 * level, 7], Material::Metal);
        world.settle(3);
    }
    let hash = world.content_hash();
    world.run(Command::Step(100));
    assert!(
        world.content_hash() == hash && (lowest_point(world.body(BodyId(4)).unwrap()) - 42.0).abs() < 0.3
    );

    world.clear([-10, 0, -10], [15, 29, 15]);
    world.settle(6);
    assert!(world.bodies().all(|body| body.centre_of_mass()[1] < 16.0));
    assert_above_ground(&world);
}

#[test]
fn a_ring_that_swings_from_a_bar_comes_to_rest() {
    let mut world = empty_world();
    world.build([-4, 20, 0], [4, 64, 1], Material::Metal);
    world.run(Command::SetPhysics(false));
    world.clear([-2, 30, 0], [2, 62, 1]);
    world.run(Command::SetPhysics(true));
    world.build([0, 61, -20], [0, 61, 20], Material::Bedrock);
    world.clear([-4, 20, 0], [4, 20, 1]);
    world.run(Command::Step(20));
    let ring = world.only_body();
    let impulse = [20.0 * ring.mass(), 0.0, 0.0];
    world.run(Command::Push { body: ring.id(), point: ring.centre_of_mass(), impulse });
    world.settle(60);
    let [x, y, _] = world.only_body().centre_of_mass();
    assert!(x.abs() < 4.0 && y > 30.0, "it hangs at {x}, {y}");
}

#[test]
fn a_sleeper_is_knocked_aside_by_a_heavier_body() {
    let mut world = empty_world();
    world.drop_box([40, 1, 2], [43, 4, 5], Material::Metal);
    world.drop_box([0, 1, 0], [15, 6, 7], Material::Metal);
    world.settle(2);
    let ram = world.body(BodyId(2)).unwrap();
    world.run(Command::Push {
        body: ram.id(),
        point: ram.centre_of_mass(),
        impulse: [100.0 * ram.mass(), 0.0, 0.0],
    });
    world.settle(6);
    assert!(world.bodies().all(|body| body.centre_of_mass()[0] > 55.0));
}

#[test]
fn no_piece_of_500_is_blasted_through_a_thin_wall_or_the_ground() {
    let mut world = empty_world();
    world.build([-1, 0, -1], [60, 40, 60], Material::Bedrock);
    world.clear([0, 0, 0], [59, 39, 59]);
    for layer in 0..5 {
        for [x, _, z] in Region::new([0; 3], [10, 1, 10]).points() {
            let corner = [5 * x + 6, 3 * layer + 2, 5 * z + 6];
            world.drop_box(corner, [corner[0] + 2, corner[1] + 1, corner[2] + 2], Material::Metal);
        }
        world.settle(5);
    }
    assert_eq!(world.bodies().len(), 500);

    world.run(Command::Blast { centre: [30, -14, 30], radius: 55 });
    assert_eq!(world.counters().awake_bodies, 500);
    assert!(world.bodies().filter(|body| body.velocity()[1] > 30.0).count() > 250);
    world.settle(15);
    let room = Region::new([0; 3], [60, 40, 60]);
    let escaped =
        world.bodies().filter(|body| !room.contains(body.centre_of_mass().map(|c| c.floor() as i32)));
    assert_eq!((escaped.count(), world.bodies().len()), (0, 500));
    assert_above_ground(&world);
}

#[test]
fn a_chip_at_top_speed_does_not_pass_through_a_wall_one_voxel_thick() {
    for (distance, speed) in (30..40).flat_map(|distance| [(distance, 150.0), (distance, 600.0)]) {
        let mut world = empty_world();
        world.build([distance, 0, -90], [distance, 200, 90], Material::Metal);
        world.drop_box([0, 50, 0], [1, 51, 1], Material::Metal);
        let body = world.only_body();
        let (point, impulse) = (body.centre_of_mass().map(|c| c + 0.02), [speed * body.mass(), 0.0, 0.0]);
        world.run(Command::Push { body: body.id(), point, impulse });
        world.run(Command::Step(30));
        assert!(world.only_body().centre_of_mass()[0] < f64::from(distance), "{distance} away at {speed}");
    }
}

#[test]
fn past_the_budget_the_smallest_sleeping_bodies_are_retired_first() {
    let mut tight = settings();
    tight.body_budget = 3;
    let mut world = World::new(Model::default(), tight).unwrap();
    for (x, edge) in [(0, 5), (20, 3), (40, 4)] {
        world.drop_box([x, 1, 0], [x + edge - 1, edge, edge - 1], Material::Metal);
    }
    world.settle(2);
    world.drop_box([60, 9, 0], [61, 10, 1], Material::Metal);
    assert_eq!(world.bodies().map(|body| body.voxel_count()).collect::<Vec<_>>(), [125, 64, 8]);
    assert_eq!(world.counters().removed_voxels, 4 + 27);
    assert!(
        world.take_events().iter().any(|event| matches!(event, Event::BodyRetired { body: BodyId(2), .. }))
    );
}

#[test]
fn the_same_commands_give_the_same_world_and_it_comes_to_rest() {
    let play = || {
        let mut random = seeded(7);
        let mut world = jumble(&mut random, settings());
        let total = world.all_voxels();
        for _ in 0..60 {
            world.run(damage(&mut random));
            world.run(Command::Step(4));
        }
        world.settle(20);
        assert!(world.all_voxels() == total && world.bodies().len() > 10);
        assert_above_ground(&world);
        world.content_hash()
    };
    assert_eq!(play(), play());
}

/// A mirror that copies only what the changes name, as a mesher would, must stay equal to the world.
#[test]
fn the_changes_name_every_voxel_that_moves_and_none_is_lost_or_doubled() {
    let mut random = seeded(8);
    let mut world = jumble(&mut random, settings());
    let mut standing = world.model().clone();
    let mut bodies: BTreeMap<BodyId, Model> = BTreeMap::new();
    let check = |old: &Model, new: &Model, changes: &ejecta_octree::Changes| {
        let is_named =
            |voxel: &[i32; 3]| changes.meshes().iter().any(|mesh| mesh.cell == voxel.map(|c| c >> 5));
        let (old, new) = (voxels_of(old), voxels_of(new));
        assert!(
            old.keys().chain(new.keys()).all(|voxel| old.get(voxel) == new.get(voxel) || is_named(voxel))
        );
    };
    for round in 0..40 {
        let extra = [Command::Step(6), Command::Undo, Command::Step(9), Command::Rewind(4), Command::Redo];
        for command in [damage(&mut random), extra[round % 5].clone(), extra[round % 3].clone()] {
            world.run(command);
        }
        let changes = world.take_changes();
        check(&standing, world.model(), &changes.world);
        standing = world.model().clone();
        changes.removed.iter().for_each(|id| assert!(bodies.remove(id).is_some()));
        for (id, carved) in &changes.changed {
            check(&bodies[id], world.body(*id).unwrap().model(), carved);
        }
        for &id in changes.added.iter().chain(changes.changed.iter().map(|(id, _)| id)) {
            bodies.insert(id, world.body(id).unwrap().model().clone());
        }
        assert!(bodies.values().eq(world.bodies().map(|body| body.model())));
    }
    let mut seen = voxels_of(&standing);
    assert!(
        !bodies.is_empty()
            && bodies.values().flat_map(voxels_of).all(|(p, entry)| seen.insert(p, entry).is_none())
    );
}
