//! What a game can ask of a world.

use ejecta_octree::{Material, Region};
use ejecta_sim::{BodyId, Command, Event, Obstacle};
use rand::RngExt;

use crate::yard::{Act, jumble, place, played, seeded, settings};

#[test]
fn a_filtered_ray_hits_what_a_plain_one_does_in_a_world_without_the_rest() {
    for seed in 0..6 {
        let mut random = seeded(seed);
        let (world, mut settings) = (jumble(&mut random, settings()), settings());
        settings.physics = false;
        let mut sparse = ejecta_sim::World::new(world.model().clone(), settings).unwrap();
        let is_kept = |material: Material| material.index().is_multiple_of(2);
        for voxel in world.model().tree.bounding_box().unwrap().points() {
            if world.voxel(voxel).is_some_and(|entry| !is_kept(entry.material)) {
                sparse.clear(voxel, voxel);
            }
        }
        for _ in 0..300 {
            let origin = place(&mut random).map(|c| f64::from(c) + random.random_range(0.0..1.0));
            let direction =
                [0; 3].map(|_| if random.random_bool(0.2) { 0.0 } else { random.random_range(-1.0..1.0) });
            let found = world.cast_ray_filtered(origin, direction, 30.0, |hit| is_kept(hit.entry.material));
            let [found, expected] = [found, sparse.cast_ray(origin, direction, 30.0)]
                .map(|hit| hit.map(|hit| (hit.voxel, hit.face, (hit.distance * 1e3).round())));
            assert_eq!(found, expected, "{seed}: {origin:?} {direction:?}");
        }
    }
}

#[test]
fn rays_boxes_and_sweeps_tell_bodies_apart() {
    let world =
        played("box 0 0 0 9 9 9 wood\nbox 20 0 0 29 9 9 stone\nloosen 0 0 0 29 9 9\nbox 40 0 0 49 9 9 metal");
    let past_the_first =
        world.cast_ray_filtered([-5.0, 5.0, 5.0], [1.0, 0.0, 0.0], 99.0, |hit| hit.body != Some(BodyId(1)));
    assert_eq!(past_the_first.map(|hit| (hit.body, hit.distance)), Some((Some(BodyId(2)), 25.0)));
    let within = |max_x: f64| world.bodies_in([5.0; 3], [max_x, 6.0, 6.0]).count();
    assert_eq!([within(19.0), within(21.0)], [1, 2]);
    for (motion, expected) in [(-30.0, (Some(BodyId(2)), Material::Stone)), (30.0, (None, Material::Metal))] {
        let sweep = world.sweep([33.0, 2.0, 2.0], [36.0, 5.0, 5.0], [motion, -9.0, 0.0]);
        let [Some(Obstacle::Voxel { body, entry, .. }), Some(Obstacle::Ground), None] = sweep.obstacles
        else {
            panic!("{sweep:?}")
        };
        assert_eq!((body, entry.material), expected);
    }
}

#[test]
fn an_impulse_gives_the_velocities_that_the_inertia_says() {
    let mut world = played("box 0 50 0 19 51 3 wood\nloosen 0 50 0 19 51 3");
    world.run(Command::Push { body: BodyId(1), point: [20.0, 51.0, 2.0], impulse: [0.0, 96.0, 0.0] });
    let plank = world.only_body();
    assert!((plank.inertia()[2][2] / (96.0 * 404.0 / 12.0) - 1.0).abs() < 1e-6);
    let expected = 1.0 + 96.0 * 100.0 / plank.inertia()[2][2];
    assert!((f64::from(plank.velocity_at([20.0, 51.0, 2.0])[1]) - expected).abs() < 1e-4);
}

#[test]
fn an_impact_names_both_materials_and_the_way_that_the_body_was_pushed() {
    for (floor, expected) in [("box -9 0 -9 19 3 19 metal", Material::Metal), ("", Material::Dirt)] {
        let mut world = played(&format!(
            "{floor}\nbox 0 12 0 5 17 5 stone\nbox 0 12 0 5 12 5 wood\nloosen 0 12 0 5 17 5\nstep 60"
        ));
        let impact = world.take_events().into_iter().find(|event| matches!(event, Event::Impact { .. }));
        let Some(Event::Impact { materials, normal, .. }) = impact else { panic!("no impact") };
        assert!(materials == [Material::Wood, expected] && normal[1] > 0.99, "{impact:?}");
    }
}

#[test]
fn the_standing_colliders_fill_each_voxel_of_a_region_once() {
    let mut world = jumble(&mut seeded(5), settings());
    world.build([0; 3], [63; 3], Material::Stone);
    let region = Region::new([-21, 3, -9], [40, 70, 33]);
    let mut filled: Vec<_> = world.standing_colliders(region).into_iter().flat_map(Region::points).collect();
    let mut solid: Vec<_> = region.points().filter(|&voxel| world.voxel(voxel).is_some()).collect();
    filled.sort_unstable();
    solid.sort_unstable();
    assert!(filled == solid);
}

#[test]
fn a_bodys_colliders_span_its_voxels() {
    let world = played("box 100 50 0 129 53 9 wood\nloosen 100 50 0 129 53 9");
    let points = world.body_colliders(BodyId(1)).concat();
    let span = |axis: usize| {
        points.iter().fold([f32::MAX, f32::MIN], |[a, b], point| [a.min(point[axis]), b.max(point[axis])])
    };
    assert_eq!([0, 1, 2].map(|axis| span(axis).map(f32::round)), [[100.0, 130.0], [50.0, 54.0], [0.0, 10.0]]);
}
