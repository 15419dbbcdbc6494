//! Whole buildings, from the damage that dooms them until they lie still.

use ejecta_octree::{Id, Material, Model, Orientation, Region};
use ejecta_sim::{Command, Rest, Settings, Tool, World};
use rand::seq::IndexedRandom;

use crate::real_files::open;
use crate::reference::{assert_above_ground, heap_height, share_swallowed};
use crate::yard::{Act, seeded, world_of};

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

fn clear_storey(world: &mut World, bottom: i32, top: i32) {
    let Region { min, max } = world.model().tree.bounding_box().unwrap();
    world.clear([min[0], bottom, min[2]], [max[0], top, max[2]]);
}

/// The margins are wide, since a collapse is chaotic. `ejecta-bench ensemble` has the distributions.
#[track_caller]
fn assert_ends_as_a_heap(mut world: World, damage: impl FnOnce(&mut World)) {
    let (total, upstairs_before) = (world.all_voxels(), upstairs(&world));
    let height = f64::from(world.model().tree.bounding_box().unwrap().max[1]);
    damage(&mut world);
    let removed = world.counters().removed_voxels;
    for _ in 0..30 * 60 {
        world.run(Command::Step(1));
        let rise = world.bodies().map(|body| body.velocity()[1]).fold(0.0, f32::max);
        assert!(rise < 300.0, "a piece is fired upward at {rise} voxels a second");
    }
    assert!(world.is_settled(), "{:?}", world.counters());
    assert_eq!(world.all_voxels(), total);
    assert!(upstairs(&world) < upstairs_before / 5, "{} of {upstairs_before} stand", upstairs(&world));
    assert!(heap_height(&world) < 0.55 * height, "a heap of {} from {height}", heap_height(&world));
    assert!(world.largest() < upstairs_before / 3, "a piece of {}", world.largest());
    assert!(world.counters().removed_voxels - removed < upstairs_before / 4, "{:?}", world.counters());
    assert!(hanging(&world) * 50 <= world.bodies().len(), "{} pieces sleep in the air", hanging(&world));
    assert!(share_swallowed(&world) < 0.02, "{} of it is inside something else", share_swallowed(&world));
    assert_above_ground(&world);
}

fn small_buildings() -> [World; 2] {
    [ejecta_scenes::house(), ejecta_scenes::tower()].map(|scene| world_of(scene.model))
}

fn castle() -> World {
    world_of(ejecta_scenes::castle().model)
}

fn large_files() -> [World; 2] {
    ["mansion.vox", "skyscraper.vox"].map(|name| open(name, Settings::default()))
}

#[test]
fn a_building_without_its_ground_floor_ends_as_a_heap() {
    for world in small_buildings().into_iter().chain([castle()]) {
        assert_ends_as_a_heap(world, |world| clear_storey(world, 6, 36));
    }
}

#[test]
fn a_house_that_rockets_let_down_gently_does_not_rest_on_its_stumps() {
    for seed in 0..3 {
        let ([world, _], mut random) = (small_buildings(), seeded(seed));
        assert_ends_as_a_heap(world, |world| {
            let layer = Region::new([-200, 18, -200], [200, 19, 200]);
            while world.largest() < 10_000 {
                let walls: Vec<_> = layer.points().filter(|&voxel| world.voxel(voxel).is_some()).collect();
                let Some(&centre) = walls.choose(&mut random) else { break };
                world.run(Command::Blast { centre, radius: 16 });
                (0..27).for_each(|_| _ = world.run(Command::Step(u32::from(world.largest() < 10_000))));
            }
        });
    }
}

#[test]
fn the_castle_left_on_one_corner_is_brought_down_by_its_load_and_ends_as_a_heap() {
    assert_ends_as_a_heap(castle(), |world| {
        let before = upstairs(world);
        undermine(world, [true, false], CEILING);
        assert!(upstairs(world) > before / 2);
    });
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn a_real_building_ends_as_a_heap_whether_it_is_cut_free_or_left_on_one_corner() {
    for world in large_files() {
        assert_ends_as_a_heap(world, |world| clear_storey(world, 6, 36));
    }
    assert_ends_as_a_heap(open("mansion.vox", Settings::default()), |world| {
        undermine(world, [false; 2], CEILING)
    });
}

fn assert_stays_whole_when_dropped_two_voxels(mut world: World) {
    clear_storey(&mut world, 6, 7);
    let whole = world.largest();
    world.settle(20);
    assert!(whole > 10_000 && world.largest() > whole * 95 / 100, "{} of {whole}", world.largest());
}

#[test]
fn a_building_that_drops_two_voxels_stays_whole() {
    small_buildings().into_iter().chain([castle()]).for_each(assert_stays_whole_when_dropped_two_voxels);
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn a_real_building_that_drops_two_voxels_stays_whole() {
    large_files().into_iter().for_each(assert_stays_whole_when_dropped_two_voxels);
}

#[test]
fn a_shot_at_the_foot_of_a_house_that_came_down_whole_only_makes_a_hole() {
    for (tool, radius, x) in
        [(Tool::Drill, 0, 10.0), (Tool::Rifle, 3, 10.0), (Tool::Rifle, 3, 40.0), (Tool::Drill, 4, 70.0)]
    {
        let [mut world, _] = small_buildings();
        clear_storey(&mut world, 0, 1);
        world.settle(5);
        let whole = world.largest();
        assert!(world.shoot(tool, [x, 2.0, 200.0], [0.0, 0.0, -1.0], radius).hit.is_some());
        world.settle(20);
        assert!(world.largest() > whole * 9 / 10, "{} of {whole} after {tool:?} at {x}", world.largest());
    }
}

#[test]
fn chips_that_lie_under_a_block_do_not_jack_it_up() {
    let mut world = world_of(Model::default());
    for [x, _, z] in Region::new([0; 3], [4, 1, 4]).points() {
        world.drop_box([10 * x + 3, 1, 10 * z + 3], [10 * x + 5, 3, 10 * z + 5], Material::Stone);
    }
    world.settle(5);
    world.drop_box([0, 5, 0], [39, 44, 39], Material::Stone);
    let block = world.bodies().last().unwrap().id();
    for _ in 0..300 {
        world.run(Command::Step(1));
        assert!(world.body(block).unwrap().centre_of_mass()[1] <= 25.0);
    }
    assert!(world.is_settled() && world.body(block).unwrap().centre_of_mass()[1] < 23.2);
}

/// The share of the house that still stands after something was dropped on its middle.
fn house_under(drop: impl FnOnce(&mut World, [i32; 3])) -> (f64, World) {
    let [mut world, _] = small_buildings();
    let (before, Region { min, max }) = (world.standing(), world.model().tree.bounding_box().unwrap());
    drop(&mut world, [min[0].midpoint(max[0]), max[1] + 30, min[2].midpoint(max[2])]);
    world.settle(30);
    (world.standing() as f64 / before as f64, world)
}

#[test]
fn a_stone_holes_the_roof_of_the_house_and_a_block_goes_through_its_floors() {
    let cube = |half: i32| {
        house_under(|world, [x, y, z]| {
            let (min, max) = ([x - half, y, z - half], [x + half - 1, y + 2 * half - 1, z + half - 1]);
            world.drop_box(min, max, Material::Stone);
        })
    };
    let ((after_stone, _), (after_block, world)) = (cube(6), cube(20));
    assert!((0.7..1.0).contains(&after_stone) && after_block < 0.6, "{after_stone}, {after_block}");
    let block = world.bodies().max_by_key(|body| body.voxel_count()).unwrap();
    assert!(block.voxel_count() > 50_000 && block.centre_of_mass()[1] < 50.0, "{:?}", block.centre_of_mass());
}

#[test]
fn a_tower_goes_through_the_roof_and_the_floors_of_the_house() {
    let (standing, world) = house_under(|world, [x, y, z]| {
        let model = ejecta_scenes::tower().model.into();
        world.run(Command::Stamp { model, at: [x, y, z], orientation: Orientation::default() });
        world.run(Command::Blast { centre: [x, y, z], radius: 24 });
    });
    assert!(standing < 0.6 && heap_height(&world) < 70.0, "{standing} under {}", heap_height(&world));
}

#[test]
fn a_block_flattens_a_tree() {
    let mut world = world_of(ejecta_scenes::harbour().model);
    let crown = |world: &World| {
        let voxels = Region::new([718, 60, 158], [784, 118, 224]).points();
        voxels.filter(|&voxel| world.voxel(voxel).is_some_and(|it| it.material == Material::Foliage)).count()
    };
    let before = crown(&world);
    world.drop_box([730, 145, 170], [769, 184, 209], Material::Stone);
    world.run(Command::Step(8 * 60));
    let block = world.bodies().max_by_key(|body| body.voxel_count()).unwrap();
    assert!(before > 5000 && crown(&world) < before / 3, "{} of {before} leaves", crown(&world));
    assert!(block.centre_of_mass()[1] < 70.0, "{:?}", block.centre_of_mass());
}

#[test]
fn the_warehouse_folds_up_without_its_pillars() {
    let mut world = world_of(ejecta_scenes::harbour().model);
    for (x, z) in [634, 677, 720, 764].into_iter().flat_map(|x| [(x, 348), (x, 274)]) {
        world.run(Command::Blast { centre: [x, 40, z], radius: 28 });
    }
    world.run(Command::Step(10 * 60));
    assert!(world.largest() < world.counters().body_voxels / 4 && world.counters().body_voxels > 100_000);
    assert!(heap_height(&world) < 75.0, "{}", heap_height(&world));
}

#[test]
fn a_demolition_replays_exactly_and_a_save_in_its_middle_holds_all_of_it() {
    let [(mut world, total), (mut twin, _)] = [0; 2].map(|_| {
        let [mut world, _] = small_buildings();
        let total = world.all_voxels();
        clear_storey(&mut world, 6, 36);
        world.run(Command::Step(70));
        (world, total)
    });
    let state = world.state();
    assert!(state.bodies.len() > 20 && !state.shard_loads.is_empty());
    let mut bytes = Vec::new();
    ejecta_formats::save::write(&mut bytes, &ejecta_formats::save::Save::new(state.clone())).unwrap();
    let mut reopened = World::from_state(ejecta_formats::save::read(&bytes).unwrap().state).unwrap();
    assert!(reopened.state() == state);

    // Shots that miss are no part of it.
    twin.shoot(Tool::Rocket, [0.0, 900.0, 0.0], [0.0, 1.0, 0.0], 16);
    for world in [&mut world, &mut twin, &mut reopened] {
        world.run(Command::Step(60));
        assert!(world.all_voxels() == total && world.bodies().len() > state.bodies.len());
    }
    assert_eq!(world.content_hash(), twin.content_hash());
    world.run(Command::Rewind(60));
    assert!(world.state() == state);
    world.run(Command::Undo);
    assert!(world.standing() == total && world.bodies().len() == 0);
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
        world.run(Command::Step(12 * 60));
        let is_up = world.cast_ray([556.0, 230.0, 150.0], [0.0, 0.0, -1.0], 60.0).is_some();
        assert_eq!(is_up, sides.len() == 1, "at {height}");
    }
}
