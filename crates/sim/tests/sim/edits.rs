//! Balls, boxes, stamps, and what is refused.

use std::sync::Arc;

use ejecta_octree::{Entry, Id, Material, Model, Orientation, Region};
use ejecta_sim::{BodyId, Command, Error, Tool, Warning, World, stamp_anchor};
use rand::RngExt;

use crate::reference::{Voxels, voxels_of};
use crate::yard::{Act, empty_world, entry, place, seeded, settings};

#[test]
fn balls_and_boxes_set_exactly_their_voxels() {
    let (mut world, mut expected, mut random) = (empty_world(), Voxels::default(), seeded(1));
    world.run(Command::SetPhysics(false));
    for _ in 0..80 {
        let (centre, other, radius) = (place(&mut random), place(&mut random), random.random_range(0..14));
        let fill = random
            .random_bool(0.6)
            .then(|| entry(Material::ALL[random.random_range(0..Material::ALL.len())]));
        let (command, voxels): (_, Vec<_>) = if random.random_bool(0.5) {
            let is_within =
                |p: &[i32; 3]| (0..3).map(|a| (p[a] - centre[a]).pow(2)).sum::<i32>() <= radius * radius;
            let cube = Region::between(centre, centre).grown(radius).points();
            (Command::Ball { centre, radius: radius as u32, fill }, cube.filter(is_within).collect())
        } else {
            (
                Command::Box { corners: [centre, other], fill },
                Region::between(centre, other).points().collect(),
            )
        };
        let mut removed = [0; Material::ALL.len()];
        for voxel in voxels.into_iter().filter(|voxel| voxel[1] >= 0) {
            match fill {
                Some(entry) => drop(expected.insert(voxel, entry)),
                None => {
                    expected.remove(&voxel).into_iter().for_each(|old| removed[old.material.index()] += 1)
                }
            }
        }
        let tally = world.run(command).removed;
        assert_eq!(std::array::from_fn(|index| tally.get(Material::ALL[index])), removed);
    }
    assert!(voxels_of(world.model()) == expected);
}

#[test]
fn filling_and_clearing_a_region_brings_back_the_hash_and_the_nodes() {
    let mut world = empty_world();
    world.build([0, 0, 0], [20, 9, 20], Material::Stone);
    let before = (world.content_hash(), world.model().tree.node_count());
    world.build([30, 0, -70], [500, 300, 401], Material::Wood);
    assert_ne!(world.content_hash(), before.0);
    assert_eq!(world.clear([30, 0, -70], [500, 300, 401]).removed.total(), 471 * 301 * 472);
    assert_eq!((world.content_hash(), world.model().tree.node_count()), before);
}

#[test]
fn the_hash_does_not_depend_on_the_order_of_building() {
    let (mut first, mut second) = (empty_world(), empty_world());
    first.build([0; 3], [5; 3], Material::Wood);
    first.build([6, 0, 0], [9; 3], Material::Glass);
    second.build([0; 3], [5; 3], Material::Metal);
    second.build([6, 0, 0], [9; 3], Material::Glass);
    assert_ne!(first.content_hash(), second.content_hash());
    second.build([0; 3], [5; 3], Material::Wood);
    assert_eq!(first.content_hash(), second.content_hash());
}

#[test]
fn shapes_are_cut_off_at_the_edge_of_the_world() {
    let mut world = empty_world();
    world.build([32_760, -5, -32_790], [32_800, 3, -32_761], Material::Brick);
    world.build([-1_000_000_000; 3], [-1_000_000_000; 3], Material::Wood);
    assert_eq!(world.model().tree.voxel_count(), 8 * 4 * 8);
    world.clear([32_700, 0, -32_800], [32_800, 0, -32_700]);
    assert_eq!(world.only_body().voxel_count(), 8 * 3 * 8);
    world.run(Command::Blast { centre: [1_000_000_000; 3], radius: 1024 });
    world.settle(3);
}

#[test]
fn a_bad_command_is_refused_and_leaves_no_trace() {
    let shot = |origin, direction| Command::Shoot { tool: Tool::Drill, origin, direction, radius: 4 };
    let mut nameless = Model::default();
    nameless.tree.set([0; 3], Id::new(9));
    let cases = [
        (Command::Ball { centre: [0; 3], radius: 1025, fill: None }, "radius 1025"),
        (Command::Box { corners: [[0; 3], [4096, 0, 0]], fill: None }, "4097 voxels"),
        (Command::Blast { centre: [i32::MIN, 0, 0], radius: 1 }, "a coordinate is -2147483648"),
        (shot([0.0; 3], [0.0, -0.0, 0.0]), "direction is zero"),
        (shot([f64::NAN, 0.0, 0.0], [1.0; 3]), "a coordinate is NaN"),
        (shot([0.0; 3], [f64::INFINITY, 0.0, 0.0]), "direction is inf"),
        (Command::Throw { origin: [0.0; 3], velocity: [1e300; 3] }, "velocity is 1e300"),
        (Command::Push { body: BodyId(7), point: [0.0; 3], impulse: [1.0; 3] }, "no body 7"),
        (Command::Rewind(601), "at most 600"),
        (
            Command::Stamp { model: Arc::new(nameless), at: [0; 3], orientation: Orientation::default() },
            "ID 9",
        ),
    ];
    let mut world = empty_world();
    let before = world.state();
    for (command, cause) in cases {
        let message = world.apply(&command).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(world.state() == before && !world.can_undo() && world.take_changes().is_empty());
}

#[test]
fn bad_settings_are_refused() {
    let mut bad = settings();
    bad.voxel_size = 0.0;
    assert!(matches!(
        World::new(Model::default(), bad),
        Err(Error::OutOfRange { name: "the voxel size", .. })
    ));
}

#[test]
fn a_stamp_mirrors_and_then_turns_about_its_anchor() {
    let mut random = seeded(2);
    for size in [[4, 3, 6], [5, 2, 7], [12, 9, 11]] {
        let mut workshop = empty_world();
        for voxel in Region::new([0; 3], size).translated([-3, 17, 30]).points() {
            workshop.build(voxel, voxel, Material::ALL[random.random_range(0..Material::ALL.len())]);
        }
        let model = Arc::new(workshop.model().clone());
        let anchor = [-3 + size[0] / 2, 17, 30 + size[2] / 2];
        assert_eq!(stamp_anchor(&model), anchor);

        for (turns, mirror) in (0..4).flat_map(|turns| [(turns, false), (turns, true)]) {
            let mut world = empty_world();
            world.build([100, 0, 100], [100, 0, 100], Material::Bedrock);
            let mut expected = voxels_of(world.model());
            expected.extend(voxels_of(&model).into_iter().map(|(p, entry)| {
                let (mut x, mut z) = ((p[0] - anchor[0]) * if mirror { -1 } else { 1 }, p[2] - anchor[2]);
                (0..turns).for_each(|_| (x, z) = (z, -x));
                ([x + 7, p[1] - anchor[1] + 2, z - 9], entry)
            }));
            world.run(Command::Stamp {
                model: model.clone(),
                at: [7, 2, -9],
                orientation: Orientation { turns, mirror },
            });
            assert!(voxels_of(world.model()) == expected, "{size:?}, {turns} turns, mirror {mirror}");
            assert_eq!(world.bodies().len(), 0);
        }
    }
}

#[test]
fn a_full_palette_merges_colours_with_a_warning_and_undo_parts_them_again() {
    let mut world = empty_world();
    let paint = |x: i32| Command::Box {
        corners: [[x, 0, 0]; 2],
        fill: Some(Entry::new(
            [x as u8, if x < 253 { 0 } else { 200 }, 0],
            if x % 2 == 0 { Material::Wood } else { Material::Stone },
        )),
    };
    (0..253).for_each(|x| assert_eq!(world.run(paint(x)).warning, None));
    let full = world.content_hash();
    world.take_changes();

    assert_eq!(world.run(paint(253)).warning, Some(Warning::MergedColours(1)));
    assert!(world.take_changes().palette_changed);
    assert!((0..254).all(|x| (world.voxel([x, 0, 0]).unwrap().material == Material::Wood) == (x % 2 == 0)));

    world.run(Command::Undo);
    assert!(world.take_changes().palette_changed);
    assert_eq!(world.content_hash(), full);
}

#[test]
fn a_body_can_start_a_world_of_its_own() {
    let mut world = empty_world();
    world.drop_box([0, 5, 0], [3, 8, 3], Material::Wood);
    let mut second = World::new(world.only_body().model().clone(), settings()).unwrap();
    second.build([900, 0, 0], [900, 0, 0], Material::Wood);
    assert_eq!(second.model().tree.voxel_count(), 65);
}
