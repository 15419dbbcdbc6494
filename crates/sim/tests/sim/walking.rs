//! The sweep of a box, and the walker built on it.

use ejecta_octree::Material;
use ejecta_sim::{Walker, World};

use crate::yard::{Act, empty_world};

fn walk(walker: &mut Walker, world: &World, run: [f64; 2], seconds: f64) {
    (0..(seconds * 60.0) as u32).for_each(|_| walker.advance(world, run, false, 1.0 / 60.0));
}

#[track_caller]
fn assert_near(found: [f64; 3], expected: [f64; 3], tolerance: f64) {
    assert!(
        (0..3).all(|axis| (found[axis] - expected[axis]).abs() < tolerance),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn a_swept_box_stops_at_the_thinnest_wall_and_slides_along_it() {
    let mut world = empty_world();
    world.build([10, 0, -50], [10, 20, 50], Material::Glass);
    let sweep = world.sweep([0.0, 3.0, 0.0], [2.0, 5.0, 2.0], [1e6, -40.0, 7.0]);
    assert_eq!(sweep.blocked, [true, true, false]);
    assert_near(sweep.motion, [8.0, -3.0, 7.0], 1e-3);
    assert_eq!(world.sweep([0.0; 3], [1.0; 3], [f64::NAN, 0.0, 1.0]).motion, [0.0; 3]);
}

#[test]
fn a_walker_climbs_steps_but_not_walls_and_follows_steps_down() {
    let mut world = empty_world();
    for step in 0..5 {
        world.build([10 + 4 * step, 0, -20], [60, 3 * step + 2, 20], Material::Stone);
    }
    world.build([50, 0, -20], [60, 21, 20], Material::Stone);
    let mut walker = Walker::new([0.0, 5.0, 0.0]);
    walk(&mut walker, &world, [40.0, 0.0], 3.0);
    assert_near(walker.position, [47.5, 15.0, 0.0], 1e-2);
    for _ in 0..90 {
        walker.advance(&world, [-40.0, 0.0], false, 1.0 / 60.0);
        assert!(walker.on_ground);
    }
    assert_near(walker.position, [-12.5, 0.0, 0.0], 1e-2);
}

#[test]
fn a_jump_is_the_same_at_any_frame_rate() {
    let world = empty_world();
    for rate in [30, 60, 144] {
        let mut walker = Walker::new([0.0; 3]);
        walker.advance(&world, [0.0; 2], false, 0.01);
        (0..rate / 2)
            .for_each(|frame| walker.advance(&world, [20.0, 0.0], frame == 0, 1.0 / f64::from(rate)));
        assert_near(walker.position, [10.0, 10.97, 0.0], 0.02);
        walk(&mut walker, &world, [0.0; 2], 1.0);
        assert!(walker.on_ground && walker.eye()[1] - Walker::EYE_HEIGHT < 0.02);
    }
}

#[test]
fn a_walker_stands_on_a_body() {
    let mut world = empty_world();
    world.drop_box([-10, 3, -10], [10, 10, 10], Material::Metal);
    world.settle(2);
    let mut walker = Walker::new([0.0, 30.0, 0.0]);
    walk(&mut walker, &world, [0.0; 2], 2.0);
    assert_near(walker.position, [0.0, 8.0, 0.0], 0.1);
}

#[test]
fn a_walker_who_is_built_into_a_wall_rises_out_of_it() {
    let mut world = empty_world();
    world.build([-10, 0, -10], [10, 29, 10], Material::Brick);
    let mut walker = Walker::new([0.0; 3]);
    walk(&mut walker, &world, [0.0; 2], 2.0);
    assert_near(walker.position, [0.0, 30.0, 0.0], 0.02);
}
