//! Damage to other people's models.

use std::path::Path;

use ejecta_sim::{Command, Settings, Tool, World};
use rand::RngExt;

use crate::reference::{assert_above_ground, check_support};
use crate::yard::{Act, Random, seeded, settings};

pub(crate) fn open(name: &str, settings: Settings) -> World {
    let folder =
        std::env::var_os("EJECTA_VOX_DIR").expect("EJECTA_VOX_DIR should name the sample files' folder");
    let bytes = std::fs::read(Path::new(&folder).join(name)).unwrap();
    World::new(ejecta_formats::vox::read(&bytes, &[]).unwrap().model, settings).unwrap()
}

/// A shot from outside a box of this size, at the origin, that hits something.
pub(crate) fn aim(world: &World, size: [i32; 3], tool: Tool, radius: u32, random: &mut Random) -> Command {
    loop {
        let target = size.map(|length| random.random_range(0.0..f64::from(length)));
        let direction =
            [random.random_range(-1.0..1.0), random.random_range(-0.5..0.0), random.random_range(-1.0..1.0)];
        let origin = std::array::from_fn(|axis| target[axis] - 1000.0 * direction[axis]);
        if world.cast_ray(origin, direction, f64::INFINITY).is_some() {
            return Command::Shoot { tool, origin, direction, radius };
        }
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn what_comes_loose_from_real_models_is_what_a_flood_fill_finds() {
    let (mut random, mut loose) = (seeded(1), 0);
    let files = [
        ("teardown.vox", 12),
        ("nested_groups.vox", 12),
        ("house.vox", 6),
        ("monu10.vox", 5),
        ("mansion.vox", 3),
    ];
    for (name, shots) in files {
        let mut world = open(name, settings());
        let size = world.model().tree.bounding_box().unwrap().size();
        for shot in 0..shots {
            let command = aim(&world, size, Tool::ALL[shot % 3], 9, &mut random);
            loose += check_support(&mut world, &command);
        }
    }
    assert!(loose > 10, "only {loose} pieces came loose");
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_mansion_cut_through_falls_breaks_and_is_asleep_within_30_seconds() {
    for (bottom, top) in [(40, 55), (57, 80)] {
        let mut world = open("mansion.vox", Settings::default());
        let total = world.all_voxels();
        world.clear([0, bottom, 0], [300, top, 300]);
        let whole = world.largest();
        assert!(whole > 100_000);
        world.settle(30);
        assert!(world.largest() < whole / 2, "{} of {whole} is still in one piece", world.largest());
        assert_eq!(world.all_voxels(), total);
        assert_above_ground(&world);
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_mansion_is_asleep_within_30_seconds_of_200_rockets() {
    let (mut world, mut random) = (open("mansion.vox", Settings::default()), seeded(2));
    let (total, size) = (world.all_voxels(), world.model().tree.bounding_box().unwrap().size());
    for _ in 0..200 {
        world.run(aim(&world, size, Tool::Rocket, Tool::Rocket.default_radius(), &mut random));
        world.run(Command::Step(2));
    }
    world.settle(30);
    assert!(world.bodies().len() > 200);
    assert_eq!(world.all_voxels(), total);
    assert_above_ground(&world);
}
