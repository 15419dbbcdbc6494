//! Damaged structures under their own weight.

use ejecta_octree::{Material, Model, Region};
use ejecta_scenes::CaveCode;
use ejecta_sim::{Command, Crack, Event, LoadState, Settings, State, Tool, World};
use rand::RngExt;

use crate::real_files::{aim, open};
use crate::yard::{Act, damage, jumble, seeded, world_of};

/// On the grid of bricks, and off it in two ways.
const OFFSETS: [i32; 3] = [0, 3, -11];
const PILLARS: [[i32; 2]; 4] = [[0, 0], [36, 0], [0, 36], [36, 36]];

/// The share of what is standing that comes down within a minute, by when all must be still.
#[track_caller]
fn share_that_falls(world: &mut World) -> f64 {
    let (before, total) = (world.standing(), world.all_voxels());
    world.settle(60);
    assert_eq!(world.all_voxels(), total);
    1.0 - world.standing() as f64 / before as f64
}

fn build_block(world: &mut World, offset: i32) {
    world.build([offset, 20, offset], [offset + 39, 59, offset + 39], Material::Stone);
    for [x, z] in PILLARS.map(|pillar| pillar.map(|c| c + offset)) {
        world.build([x, 0, z], [x + 3, 19, z + 3], Material::Stone);
    }
}

fn cut_pillars(world: &mut World, offset: i32, count: usize) {
    for [x, z] in PILLARS.map(|pillar| pillar.map(|c| c + offset)).into_iter().take(count) {
        world.clear([x, 8, z], [x + 3, 11, z + 3]);
    }
}

fn block_with_cut_pillars(offset: i32, count: usize) -> World {
    let mut world = world_of(Model::default());
    build_block(&mut world, offset);
    cut_pillars(&mut world, offset, count);
    world
}

/// A span of 120 from x = `offset`, of which only the first `kept` is left.
fn cut_bridge(material: Material, offset: i32, kept: i32) -> World {
    let (mut world, top) = (world_of(Model::default()), 43 + offset);
    for pier in [offset - 8, offset + 120] {
        world.build([pier, 0, offset], [pier + 7, top, offset + 7], material);
    }
    world.build([offset, top - 3, offset], [offset + 119, top, offset + 7], material);
    world.clear([offset + kept, 0, offset], [offset + 119, top, offset + 7]);
    world
}

#[test]
fn a_block_stands_on_three_pillars_and_falls_from_one() {
    for offset in OFFSETS {
        assert_eq!(share_that_falls(&mut block_with_cut_pillars(offset, 1)), 0.0);
        assert!(share_that_falls(&mut block_with_cut_pillars(offset, 3)) > 0.98);
    }
}

#[test]
fn pillars_that_were_cut_one_by_one_just_above_the_land_bear_nothing() {
    for (land, cut, offset) in [(8, 16, 0), (16, 18, 3), (20, 34, -11), (8, 8, 3)] {
        let mut world = world_of(Model::default());
        world.build([-60, 0, -60], [99, land - 1, 99], Material::Stone);
        world.build([offset, land + 20, offset], [offset + 39, land + 59, offset + 39], Material::Stone);
        let pillars = PILLARS.map(|pillar| pillar.map(|c| c + offset));
        pillars
            .iter()
            .for_each(|&[x, z]| world.build([x, land, z], [x + 3, land + 19, z + 3], Material::Stone));
        for (index, [x, z]) in pillars.into_iter().take(3).enumerate() {
            assert!(index != 1 || world.bodies().len() == 0);
            world.clear([x, cut, z], [x + 3, cut + 3, z + 3]);
            world.settle(20);
        }
        assert!(world.voxel([offset + 20, land + 50, offset + 20]).is_none(), "cut at {cut} above {land}");
    }
}

#[test]
fn with_collapse_off_a_block_stands_on_one_pillar_until_it_is_switched_on() {
    let mut world = block_with_cut_pillars(0, 3);
    world.run(Command::SetCollapse(false));
    assert!(world.is_settled());
    world.run(Command::Step(600));
    assert_eq!(world.bodies().len(), 0);
    world.run(Command::SetCollapse(true));
    assert!(share_that_falls(&mut world) > 0.98);
}

#[test]
fn a_stone_bridge_cut_at_one_end_breaks_near_the_other() {
    for offset in OFFSETS {
        let mut world = cut_bridge(Material::Stone, offset, 118);
        world.settle(20);
        let stub = (offset..).take_while(|&x| world.voxel([x, 41 + offset, offset + 3]).is_some()).count();
        assert!(stub < 20, "a stub of {stub} is left");
        assert!(world.voxel([offset - 4, 41 + offset, offset + 3]).is_some(), "the pier fell");
    }
}

#[test]
fn a_bridge_between_two_cliffs_that_is_cut_at_one_end_breaks_near_the_other() {
    for offset in OFFSETS {
        let mut world = world_of(Model::default());
        for cliff in [offset - 64, offset + 120] {
            world.build([cliff, 0, -32], [cliff + 63, 79, 31], Material::Stone);
        }
        world.build([offset, 70, offset], [offset + 119, 73, offset + 7], Material::Stone);
        world.clear([offset + 118, 70, offset], [offset + 119, 73, offset + 7]);
        world.settle(20);
        let stub = (offset..).take_while(|&x| world.voxel([x, 71, offset + 3]).is_some()).count();
        assert!(stub < 20, "a stub of {stub} is left");
    }
}

#[test]
fn a_block_on_the_land_and_beside_a_cliff_falls_from_one_pillar() {
    for offset in OFFSETS {
        let mut world = world_of(Model::default());
        world.build([-64, 0, -64], [95, 31, 95], Material::Stone);
        world.build([offset + 44, 32, -64], [95, 127, 95], Material::Stone);
        world.build([offset, 52, offset], [offset + 39, 91, offset + 39], Material::Stone);
        for [x, z] in PILLARS.map(|pillar| pillar.map(|c| c + offset)) {
            world.build([x, 32, z], [x + 3, 51, z + 3], Material::Stone);
        }
        for [x, z] in PILLARS.map(|pillar| pillar.map(|c| c + offset)).into_iter().take(3) {
            world.clear([x, 40, z], [x + 3, 43, z + 3]);
        }
        world.settle(60);
        assert!(world.voxel([offset + 20, 80, offset + 20]).is_none(), "at {offset} the block stands");
    }
}

#[test]
fn a_metal_bridge_cut_at_one_end_stands_and_so_does_a_stone_stub() {
    for offset in OFFSETS {
        assert_eq!(share_that_falls(&mut cut_bridge(Material::Metal, offset, 118)), 0.0);
        assert_eq!(share_that_falls(&mut cut_bridge(Material::Stone, offset, 12)), 0.0);
    }
}

#[test]
fn a_metal_span_cut_at_one_end_needs_a_pier_that_can_bear_it() {
    let piers = [(Material::Bedrock, 8, true), (Material::Stone, 16, true), (Material::Stone, 8, false)];
    for (pier, side, stands) in piers {
        for offset in OFFSETS {
            let (mut world, z) = (world_of(Model::default()), offset + 4 - side / 2);
            for x in [offset - side, offset + 120] {
                world.build([x, 0, z], [x + side - 1, 33, z + side - 1], pier);
            }
            world.build([offset, 30, offset], [offset + 119, 33, offset + 7], Material::Metal);
            world.clear([offset + 118, 30, offset], [offset + 119, 33, offset + 7]);
            assert_eq!(share_that_falls(&mut world) == 0.0, stands, "{side} of {pier:?} at {offset}");
        }
    }
}

#[test]
fn a_chimney_that_is_drilled_through_falls_while_shots_keep_coming_all_over_the_town() {
    let (mut world, mut random) = (world_of(ejecta_scenes::harbour().model), seeded(2));
    let mut drill_the_town = |world: &mut World, shots| {
        for _ in 0..shots {
            let above = [random.random_range(20.0..400.0), 300.0, random.random_range(20.0..180.0)];
            world.shoot(Tool::Drill, above, [0.0, -1.0, 0.0], 4);
            world.run(Command::Step(4));
        }
    };
    drill_the_town(&mut world, 150);
    for x in [0.0, -4.0, 4.0, -8.0, 8.0, -9.0, 9.0, -6.0, 6.0] {
        world.shoot(Tool::Drill, [556.0 + x, 90.0, 150.0], [0.0, 0.0, -1.0], 4);
        world.run(Command::Step(4));
    }
    drill_the_town(&mut world, 105);
    assert!(
        world.model().tree.bounding_box().unwrap().max[1] < 324,
        "the chimney stands after seven seconds"
    );
}

#[test]
fn dust_shows_where_a_crack_will_open_a_fifth_of_a_second_later() {
    let mut world = cut_bridge(Material::Stone, 0, 118);
    let before = world.standing();
    let centre = (0..60).find_map(|_| {
        world.run(Command::Step(1));
        let strain = |event| if let Event::Strain { centre, .. } = event { Some(centre) } else { None };
        world.take_events().into_iter().find_map(strain)
    });
    let place = centre.unwrap().map(|c| c as i32);
    world.run(Command::Step(11));
    assert!(world.standing() == before && world.voxel(place).is_some());
    world.run(Command::Step(1));
    assert!(world.voxel(place).is_none());
}

/// A brick arm 120 long, which bears twenty times what brick can.
fn build_impossible_arm(world: &mut World, z: i32) {
    world.build([-8, 0, z], [-1, 43, z + 7], Material::Brick);
    world.build([0, 40, z], [119, 43, z + 7], Material::Brick);
}

#[test]
fn what_could_never_be_engineered_bears_light_damage_but_not_three_times_its_load() {
    let mut world = world_of(Model::default());
    build_impossible_arm(&mut world, 0);
    world.clear([12, 40, 0], [19, 43, 1]);
    assert_eq!(share_that_falls(&mut world), 0.0);
    world.clear([12, 40, 0], [19, 43, 5]);
    assert!(share_that_falls(&mut world) > 0.4);
}

#[test]
fn what_is_built_after_damage_is_rated_as_built_even_where_something_else_stood() {
    let mut world = world_of(Model::default());
    world.build([-8, 0, 0], [119, 43, 7], Material::Stone);
    world.clear([-8, 0, 0], [119, 43, 7]);
    world.run(Command::Step(1));
    world.build([-8, 0, 0], [119, 43, 7], Material::Stone);
    world.run(Command::SetPhysics(false));
    world.clear([0, 0, 0], [119, 39, 7]);
    world.run(Command::SetPhysics(true));
    world.build([-8, 0, 40], [119, 43, 47], Material::Stone);
    world.clear([-8, 0, 40], [119, 43, 47]);
    build_impossible_arm(&mut world, 40);
    for z in [0, 40] {
        world.clear([60, 43, z], [60, 43, z]);
    }
    assert_eq!(share_that_falls(&mut world), 0.0);
}

#[test]
fn building_elsewhere_does_not_mend_damage() {
    let mut world = block_with_cut_pillars(0, 3);
    world.build([200, 0, 0], [210, 10, 10], Material::Wood);
    assert!(share_that_falls(&mut world) > 0.9);
}

#[test]
fn damage_in_many_places_is_all_studied() {
    let mut world = world_of(Model::default());
    world.build([100, 0, 0], [3000, 1, 1], Material::Stone);
    build_block(&mut world, 0);
    (0..100).for_each(|i| _ = world.clear([100 + 25 * i, 1, 0], [100 + 25 * i, 1, 0]));
    cut_pillars(&mut world, 0, 3);
    assert!(share_that_falls(&mut world) > 0.8);
}

/// A stone block on a brick pillar of this side, both moved by `offset`. Returns the pillar's far corner at y = 0.
fn build_block_on_a_pillar(world: &mut World, side: i32, offset: i32) -> [i32; 2] {
    world.build([offset, 0, offset], [offset + side - 1, 39, offset + side - 1], Material::Brick);
    world.build(
        [offset - 28, 40, offset - 28],
        [offset + side + 27, 103, offset + side + 27],
        Material::Stone,
    );
    [offset + side - 1; 2]
}

#[test]
fn a_pillar_that_is_restored_before_it_cracks_goes_on_standing() {
    for (offset, ticks) in [(0, 5), (3, 1), (-11, 10)] {
        let fallen = [true, false].map(|is_restored| {
            let mut world = world_of(Model::default());
            let [x, z] = build_block_on_a_pillar(&mut world, 8, offset);
            let notch = [[offset, 14, offset], [x - 2, 17, z]];
            world.clear(notch[0], notch[1]);
            world.run(Command::Step(ticks));
            if is_restored {
                world.build(notch[0], notch[1], Material::Brick);
            }
            share_that_falls(&mut world)
        });
        assert!(fallen[0] == 0.0 && fallen[1] > 0.9, "{fallen:?} at {offset}");
    }
}

#[test]
fn a_neck_of_one_voxel_breaks_wherever_it_lies_in_its_brick() {
    for (side, offset, [bottom, top]) in
        [(8, 0, [10, 13]), (8, 3, [9, 9]), (6, 1, [17, 22]), (12, -11, [14, 18])]
    {
        let mut world = world_of(Model::default());
        let [x, z] = build_block_on_a_pillar(&mut world, side, offset);
        world.clear([offset, bottom, offset], [x, top, z - 1]);
        world.clear([offset, bottom, z], [x - 1, top, z]);
        assert!(share_that_falls(&mut world) > 0.9, "{side} at {offset}");
    }
}

#[test]
fn debris_that_is_laid_gently_on_an_arm_breaks_it_if_it_is_heavy() {
    let fallen = [3, 16].map(|side| {
        let mut world = world_of(Model::default());
        world.build([-30, 0, -10], [-1, 43, 25], Material::Stone);
        world.build([0, 40, 0], [39, 43, 15], Material::Stone);
        world.play(&format!("box 24 46 0 {0} {1} {2} metal", 23 + side, 45 + side, side - 1));
        world.play("box 24 45 0 24 45 0 wood\nbox 24 45 0 24 45 0 air");
        world.settle(20);
        world.voxel([20, 41, 8]).is_none()
    });
    assert_eq!(fallen, [false, true]);
}

#[test]
fn a_load_passes_through_contacts_by_edges() {
    let mut world = world_of(Model::default());
    world.build([0, 0, 0], [7, 15, 7], Material::Stone);
    world.build([8, 16, 0], [47, 23, 7], Material::Stone);
    world.build([40, 0, 0], [47, 15, 7], Material::Stone);
    world.clear([40, 8, 0], [47, 9, 7]);
    assert_eq!(world.bodies().len(), 0);
    assert!(share_that_falls(&mut world) > 0.5);
}

#[test]
fn the_load_view_shows_the_pillars_that_matter() {
    let loads = |cut| block_with_cut_pillars(0, cut).load_survey().loads([0.0; 3]);
    let at = |loads: &[([i32; 3], f32)], brick| loads.iter().find(|(at, _)| *at == brick).unwrap().1;
    let (intact, on_three, on_one) = (loads(0), loads(1), loads(3));
    assert!(intact.iter().all(|&(_, load)| load <= 0.334));
    assert!(at(&intact, [32, 8, 0]) > 3.0 * at(&intact, [16, 48, 16]));
    assert!(at(&on_three, [32, 8, 0]) > 1.5 * at(&intact, [32, 8, 0]));
    assert!(at(&on_one, [32, 8, 32]) > 1.0);
}

#[test]
fn a_collapse_replays_exactly_and_goes_on_after_undo_rewind_and_a_save_at_any_moment() {
    let mut whole = block_with_cut_pillars(3, 3);
    whole.run(Command::Step(90));
    for ticks in [0, 1, 5, 15, 22, 30] {
        let mut world = block_with_cut_pillars(3, 3);
        let cut = world.content_hash();
        world.run(Command::Step(ticks));
        let (state, then) = (world.state(), world.content_hash());
        world.run(Command::Step(90 - ticks));
        assert_eq!(world.content_hash(), whole.content_hash());

        world.run(Command::Rewind(90 - ticks));
        assert_eq!(world.state(), state);
        world.run(Command::Undo);
        assert_ne!(world.content_hash(), cut);
        world.run(Command::Redo);
        for mut world in [world, World::from_state(state).unwrap()] {
            assert_eq!(world.content_hash(), then);
            world.run(Command::Step(90));
            assert!(world.standing() < 1000, "it hangs after {ticks} ticks");
        }
    }
}

#[test]
fn undoing_the_cut_that_began_a_collapse_leaves_nothing_of_it() {
    for ticks in [2, 15, 60] {
        let mut world = block_with_cut_pillars(3, 1);
        world.clear([3, 8, 39], [42, 11, 42]);
        world.run(Command::Step(ticks));
        world.run(Command::Undo);
        assert_eq!(share_that_falls(&mut world), 0.0);
    }
}

#[test]
fn a_save_keeps_the_ratings() {
    let mut world = world_of(Model::default());
    build_impossible_arm(&mut world, 0);
    world.clear([12, 40, 0], [19, 43, 3]);
    assert_eq!(share_that_falls(&mut world), 0.0);
    let save = ejecta_formats::save::Save::new(world.state());
    let mut bytes = Vec::new();
    ejecta_formats::save::write(&mut bytes, &save).unwrap();
    let mut world = World::from_state(ejecta_formats::save::read(&bytes).unwrap().state).unwrap();
    world.clear([12, 40, 4], [19, 43, 5]);
    assert!(share_that_falls(&mut world) > 0.4);
}

#[test]
fn a_state_with_impossible_damage_is_refused() {
    let good = block_with_cut_pillars(0, 3).state();
    let (huge, small) = (Region::new([i32::MIN; 3], [i32::MAX; 3]), Region::new([0; 3], [4; 3]));
    let faults: [&dyn Fn(&mut LoadState); 6] = [
        &|load| load.as_built = None,
        &|load| load.as_built.as_mut().unwrap().palette = Default::default(),
        &|load| load.unchecked.push(huge),
        &|load| load.rebuilt = vec![small; 1000],
        &|load| load.cracks.push(Crack { seam: Region::WORLD, due: 0 }),
        &|load| load.cracks.push(Crack { seam: small, due: u64::MAX }),
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        let mut state: State = good.clone();
        fault(&mut state.load);
        assert!(World::from_state(state).is_err(), "fault {index}");
    }
    assert!(World::from_state(good).is_ok());
}

#[test]
fn random_structures_settle_with_every_voxel_accounted_for_and_all_their_bedrock() {
    let mut cracked = 0;
    for seed in 0..6 {
        let mut random = seeded(seed);
        let mut world = jumble(&mut random, Settings::default());
        for _ in 0..12 {
            world.run(damage(&mut random));
        }
        let (total, bedrock) = (world.all_voxels(), world.model().palette.ids_of(Material::Bedrock));
        let bedrock_in =
            |world: &World| bedrock.iter().map(|id| world.model().tree.census()[id.index()]).sum::<u64>();
        let before = bedrock_in(&world);
        world.settle(30);
        cracked += world.take_events().iter().filter(|event| matches!(event, Event::Strain { .. })).count();
        assert_eq!((world.all_voxels(), bedrock_in(&world)), (total, before));
    }
    assert!(cracked > 0);
}

/// Sets the load solver to work on all of a world, as damage that takes nothing would.
#[track_caller]
fn assert_stands_unchanged(world: World) {
    let (mut state, before) = (world.state(), world.model().clone());
    let Some(bounds) = before.tree.bounding_box() else { return };
    (state.load.as_built, state.load.unchecked) = (Some(before.clone()), vec![bounds]);
    let mut world = World::from_state(state).unwrap();
    assert!(!world.is_settled());
    world.settle(120);
    assert!(*world.model() == before);
}

/// What the hole itself severs is not counted.
fn assert_small_holes_stay_small(mut world: World, holes: usize) {
    let (mut random, bounds) = (seeded(3), world.model().tree.bounding_box().unwrap());
    let mut drilled = 0;
    while drilled < holes {
        // From anywhere within, so that inner walls and pillars are struck too.
        let origin =
            [0, 1, 2].map(|axis| f64::from(random.random_range(bounds.min[axis]..bounds.max[axis])) + 0.5);
        let direction = [0; 3].map(|_| random.random_range(-1.0..1.0));
        if world.shoot(Tool::Drill, origin, direction, 2).hit.is_some() {
            assert!(share_that_falls(&mut world) < 0.01, "from {origin:?} along {direction:?}");
            drilled += 1;
        }
        world.run(Command::Undo);
    }
}

#[test]
fn every_built_in_scene_stands_unchanged() {
    for name in ejecta_scenes::SceneName::examples() {
        assert_stands_unchanged(world_of(name.build().unwrap().model));
    }
}

#[test]
fn a_small_hole_brings_down_little_of_the_castle() {
    assert_small_holes_stay_small(world_of(ejecta_scenes::castle().model), 25);
}

#[test]
fn craters_and_a_tunnel_in_terrain_cause_no_runaway_collapse() {
    let (mut world, mut random) = (world_of(ejecta_scenes::terrain(128).unwrap().model), seeded(4));
    world.clear([0, 40, 50], [127, 63, 73]);
    for _ in 0..150 {
        world.run(aim(&world, [128; 3], Tool::Drill, 8, &mut random));
    }
    assert!(share_that_falls(&mut world) < 0.002);
}

#[test]
fn the_solver_keeps_up_with_a_crater_in_terrain_every_tick() {
    let (mut world, mut random) = (world_of(ejecta_scenes::terrain(256).unwrap().model), seeded(5));
    let mut most_waiting = 0;
    for _ in 0..400 {
        let [x, z] = [(); 2].map(|()| random.random_range(0.0..256.0));
        world.shoot(Tool::Drill, [x, 200.0, z], [0.0, -1.0, 0.0], 8);
        world.run(Command::Step(1));
        most_waiting = most_waiting.max(world.state().load.unchecked.len());
    }
    assert!(most_waiting < 60, "{most_waiting} craters waited");
    world.settle(5);
}

#[test]
fn digging_in_a_cave_causes_no_runaway_collapse() {
    let mut world = world_of(ejecta_scenes::cave(&CaveCode::from_seed(1)).model);
    let mut dug = 0;
    for [x, _, z] in Region::new([0; 3], [10, 1, 10]).points() {
        for direction in [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]].repeat(3) {
            let centre = [64 * x + 32, 16, 64 * z + 32].map(f64::from);
            dug += world.shoot(Tool::Drill, centre, direction, 8).removed.get(Material::Dirt);
        }
    }
    let before = world.standing();
    world.settle(20);
    assert!(dug > 20_000 && before - world.standing() < dug / 20);
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn every_sample_file_stands_unchanged() {
    let files =
        std::fs::read_dir(std::env::var_os("EJECTA_VOX_DIR").expect("EJECTA_VOX_DIR is not set")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".vox")).collect();
    assert!(!names.is_empty());
    names.iter().for_each(|name| assert_stands_unchanged(open(name, Settings::default())));
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn a_small_hole_brings_down_little_of_a_real_building() {
    for (name, holes) in [("mansion.vox", 40), ("house.vox", 100), ("monu10.vox", 100)] {
        assert_small_holes_stay_small(open(name, Settings::default()), holes);
    }
}
