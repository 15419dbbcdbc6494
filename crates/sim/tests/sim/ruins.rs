//! Whole buildings, from the damage that dooms them until they lie still.

use ejecta_octree::{Id, Material, Model, Region};
use ejecta_sim::{Command, Rest, Settings, Tool, World};

use crate::real_files::open;
use crate::yard::Act;

const CORNERS: [[bool; 2]; 4] = [[false, false], [false, true], [true, false], [true, true]];
const CEILING: i32 = 30;

fn upstairs(world: &World) -> u64 {
    let mut tree = world.model().tree.clone();
    tree.fill(&Region::new([-1000, 0, -1000], [1000, CEILING, 1000]), Id::EMPTY);
    tree.voxel_count()
}

/// Takes out the ground floor, but for a tenth of the plan at one corner.
fn undermine(world: &mut World, corner: [bool; 2], ceiling: i32) {
    let Region { min, max } = world.model().tree.bounding_box().unwrap();
    for (axis, is_far) in [0, 2].into_iter().zip(corner) {
        let kept = (max[axis] - min[axis]) * 316 / 1000;
        let (mut from, mut to) = ([min[0], 1, min[2]], [max[0], ceiling - 1, max[2]]);
        if is_far {
            to[axis] -= kept + 1
        } else {
            from[axis] += kept
        }
        world.clear(from, to);
    }
}

/// How many bodies would all but fall freely if they were woken.
fn hanging(world: &World) -> usize {
    let mut state = world.state();
    state.bodies.iter_mut().for_each(|body| body.rest = Rest::awake(body.pose));
    let mut woken = World::from_state(state).unwrap();
    woken.run(Command::Step(18));
    let drop =
        |body: &ejecta_sim::Body| Some(body.centre_of_mass()[1] - woken.body(body.id())?.centre_of_mass()[1]);
    world.bodies().filter(|body| drop(body).is_some_and(|drop| drop > 4.0)).count()
}

fn assert_falls_and_is_still_within_ten_seconds(build: impl Fn() -> World) {
    let (mut stood_at_first, mut hung, mut bodies) = (0, 0, 0);
    for corner in CORNERS {
        let mut world = build();
        let (before, total) = (upstairs(&world), world.all_voxels());
        undermine(&mut world, corner, CEILING);
        stood_at_first += usize::from(upstairs(&world) > before / 2);
        for _ in 0..600 {
            world.run(Command::Step(1));
            let rise = world.bodies().map(|body| body.velocity()[1]).fold(0.0, f32::max);
            assert!(rise < 200.0, "{corner:?}: a piece is fired upward at {rise} voxels a second");
        }
        assert!(world.is_settled(), "{corner:?}: {:?}", world.counters());
        assert!(upstairs(&world) < before / 5, "{corner:?}: {} of {before} still stand", upstairs(&world));
        assert_eq!(world.all_voxels(), total);
        (hung, bodies) = (hung + hanging(&world), bodies + world.bodies().len());
    }
    assert!(stood_at_first >= 3, "it should be the load that brings it down");
    assert!(bodies > 400 && hung * 100 < bodies, "{hung} of {bodies} pieces sleep in the air");
}

#[test]
fn the_castle_falls_without_its_ground_floor() {
    let model = ejecta_scenes::castle().model;
    assert_falls_and_is_still_within_ten_seconds(|| World::new(model.clone(), Settings::default()).unwrap());
}

#[test]
fn chips_that_lie_under_the_castles_keep_do_not_jack_it_up_and_keep_it_moving() {
    for ceiling in [25, 33] {
        let mut world = World::new(ejecta_scenes::castle().model, Settings::default()).unwrap();
        undermine(&mut world, [true, false], ceiling);
        world.settle(10);
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_mansion_falls_without_its_ground_floor() {
    assert_falls_and_is_still_within_ten_seconds(|| open("mansion.vox", Settings::default()));
}

#[test]
fn a_rocket_on_each_side_topples_the_harbours_chimney_and_one_does_not() {
    let model = ejecta_scenes::harbour().model;
    for (height, sides) in
        [(80.0, &[-5.0, 5.0][..]), (100.0, &[6.0, -4.0]), (125.0, &[-6.0, 6.0]), (100.0, &[0.0])]
    {
        let mut world = World::new(model.clone(), Settings::default()).unwrap();
        for side in sides {
            world.shoot(Tool::Rocket, [556.0 + side, height, 150.0], [0.0, 0.0, -1.0], 16);
            world.run(Command::Step(30));
        }
        world.settle(12);
        let is_up = world.cast_ray([556.0, 230.0, 150.0], [0.0, 0.0, -1.0], 60.0).is_some();
        assert_eq!(is_up, sides.len() == 1, "at {height}");
    }
}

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
