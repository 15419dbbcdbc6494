//! The sweep of a box, and the walker built on it.

use ejecta_octree::Material;
use ejecta_sim::{Command, Walker, World};

use crate::yard::{Act, empty_world, played};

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
fn a_walker_who_is_built_into_a_wall_leaves_it_by_the_shortest_way() {
    for (reach, expected) in [(10, [-12.5, 0.0, 0.0]), (200, [0.0, 30.0, 0.0])] {
        let mut world = empty_world();
        world.build([-reach, 0, -reach], [reach, 29, reach], Material::Brick);
        let mut walker = Walker::new([0.0; 3]);
        walk(&mut walker, &world, [0.0; 2], 2.0);
        assert_near(walker.position, expected, 0.02);
    }
}

/// Walks for so many ticks of the world, pushing what is in the way.
fn walk_and_push(walker: &mut Walker, world: &mut World, run: [f64; 2], ticks: u32) {
    for _ in 0..ticks {
        walker.advance(world, run, false, 1.0 / 60.0);
        walker.shove().into_iter().chain([Command::Step(1)]).for_each(|command| _ = world.run(command));
    }
}

#[test]
fn a_walker_pushes_a_light_thing_and_not_a_heavy_one() {
    for (material, moves) in [("wood", true), ("metal", false)] {
        let mut world = played(&format!("box 10 0 -5 19 7 4 {material}\nloosen 10 0 -5 19 7 4\nstep 90"));
        walk_and_push(&mut Walker::new([0.0; 3]), &mut world, [38.0, 0.0], 120);
        assert_eq!(
            world.only_body().centre_of_mass()[0] > 25.0,
            moves,
            "{:?}",
            world.only_body().centre_of_mass()
        );
    }
}

#[test]
fn a_blast_throws_a_walker_who_is_near_it() {
    let world = played("");
    let [near, far] = [10.0, 60.0].map(|x| {
        let mut walker = Walker::new([x, 0.0, 0.0]);
        walker.feel_blast(&world, [0.0, 2.0, 0.0], 20.0);
        (0..4).for_each(|_| walker.advance(&world, [0.0; 2], false, 1.0));
        assert!(walker.on_ground && walker.velocity[0].abs() < 0.01);
        walker.position[0] - x
    });
    assert!(near > 30.0 && far == 0.0, "{near} {far}");
}

#[test]
fn building_at_a_walkers_feet_under_a_roof_moves_them_aside() {
    let world = played("box -60 22 -60 60 26 60 stone\nbox -12 0 -12 12 7 12 brick");
    let mut walker = Walker::new([1.0, 0.0, 0.0]);
    walker.advance(&world, [0.0; 2], false, 1.0);
    assert!(walker.on_ground && walker.position[1] < 0.1 && walker.position[0] > 15.0, "{walker:?}");
}

#[test]
fn a_walker_who_falls_into_deep_water_floats_and_can_climb_out() {
    let (mut world, mut walker) =
        (played("set water 60\nbox 30 0 -20 200 70 20 stone"), Walker::new([0.0, 200.0, 0.0]));
    walk_and_push(&mut walker, &mut world, [0.0; 2], 300);
    assert!((62.0..68.0).contains(&walker.eye()[1]), "{walker:?}");
    walk_and_push(&mut walker, &mut world, [38.0, 0.0], 90);
    assert!(walker.on_ground && walker.position[1] > 70.0, "{walker:?}");
}

#[test]
fn grabbing_a_slab_that_is_too_heavy_to_lift_does_not_drop_the_walker_through_it() {
    let mut world = crate::yard::world_of(Default::default());
    world.play("box -20 0 -20 20 9 20 stone\nloosen -20 0 -20 20 9 20\nstep 60\ngrab 0 27 0 0 -1 0");
    let mut walker = Walker::new([0.0, 10.5, 0.0]);
    walker.advance(&world, [0.0; 2], false, 1.0);
    assert!(world.hand().is_some() && (walker.position[1] - 10.0).abs() < 0.3, "{walker:?}");
}
