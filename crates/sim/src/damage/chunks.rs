//! The lumps that fly out of a crater in the standing world, instead of turning to dust.

use ejecta_octree::{Material, Model, Region, Shape};
use glam::DVec3;
use rand::RngExt;

use super::MIN_BODY_VOXELS;
use crate::BodyId;
use crate::geometry::Cut;
use crate::geometry::bits::{flood, lowest_voxel};
use crate::matter::Matter;

/// A smaller crater leaves only chips.
const MIN_RADIUS: u32 = 8;
const MAX_CHUNKS: usize = 10;
/// Glass and dirt leave no lumps, and metal tears instead.
const MATERIALS: [Material; 4] = [Material::Wood, Material::Brick, Material::Stone, Material::Concrete];
/// The fastest that a chunk spins about each axis, in radians a second.
const MAX_SPIN: f64 = 8.0;
/// Chunks are only for show, so there are none while this many bodies are awake.
const CROWD: usize = 500;

/// How many more bodies may be made for show.
pub(super) fn room(matter: &Matter) -> usize {
    CROWD.saturating_sub(matter.bodies().awake().len())
}

/// Each lump comes from a brick of its own, so no two overlap.
pub(super) fn choose(matter: &Matter, cut: &Cut, radius: u32) -> Vec<Cut> {
    if !matter.settings.physics || radius < MIN_RADIUS {
        return Vec::new();
    }
    let (Model { tree, palette }, mut random) = (matter.standing(), matter.random());
    let lumpy = MATERIALS.iter().flat_map(|&material| palette.ids_of(material).iter()).collect();
    let mut blocks: Vec<_> = cut.blocks().iter().collect();
    let tries = blocks.len().min(4 * MAX_CHUNKS);
    let lumps = (0..tries).filter_map(|_| {
        let (key, mask) = blocks.swap_remove(random.random_range(0..blocks.len()));
        let available = *mask & tree.brick(key.origin()).select(&lumpy);
        let middle = available.points().nth(random.random_range(0..available.count().max(1)) as usize)?;
        let [below, above] = [1..3, 1..4].map(|range| [0; 3].map(|_| random.random_range(range.clone())));
        let lump = Region::new(below.map(|c: i32| -c), above).translated(middle).mask([0; 3]) & available;
        let lump = flood(lowest_voxel(&lump), &lump);
        (u64::from(lump.count()) >= MIN_BODY_VOXELS).then(|| Cut::from_bricks(tree, [(key.origin(), lump)]))
    });
    lumps.take((radius as usize / 2).min(MAX_CHUNKS).min(room(matter))).collect()
}

/// Sets bodies spinning, with velocities that stray from `velocity` by up to `scatter` on each axis.
pub(super) fn throw(matter: &mut Matter, bodies: &[BodyId], velocity: DVec3, scatter: f64) {
    let mut random = matter.random();
    let mut stray = || DVec3::from([0; 3].map(|_| random.random_range(-1.0..1.0)));
    for &id in bodies {
        let (velocity, spin) = (velocity + stray() * scatter, stray() * MAX_SPIN);
        matter.update_body(id, |body, settings| body.launch(velocity, spin, settings));
    }
}
