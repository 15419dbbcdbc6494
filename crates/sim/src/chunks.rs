//! The lumps that fly out of a crater in the standing world, instead of turning to dust.

use std::sync::Arc;

use ejecta_octree::{Material, Model, Region, Shape};
use glam::Vec3;
use rand::RngExt;

use crate::bits::{flood, lowest_voxel};
use crate::body::{Motion, Solid};
use crate::cut::Cut;
use crate::damage::{Cause, MIN_BODY_VOXELS};
use crate::{Event, World};

/// A smaller crater leaves only chips.
const MIN_RADIUS: u32 = 8;
const MAX_CHUNKS: usize = 10;
/// Glass and dirt leave no lumps, and metal tears instead.
const MATERIALS: [Material; 4] = [Material::Wood, Material::Brick, Material::Stone, Material::Concrete];
/// About each axis, in radians a second.
const MAX_SPIN: f32 = 8.0;

/// Voxels that have left the standing world, and must now be thrown.
#[must_use]
pub(crate) struct Chunks {
    solids: Vec<Arc<Solid>>,
    cause: Cause,
}

impl World {
    /// Takes a crater out of the standing world, and destroys all of it but some chunks.
    pub(crate) fn shatter_world(&mut self, cut: &Cut, radius: u32, cause: Cause) -> Chunks {
        let lumps = self.choose_lumps(cut, radius);
        let solids =
            lumps.iter().filter_map(|lump| Solid::of_cut(lump, &self.model, &self.settings)).collect();
        if let Some(bounds) = cut.bounds() {
            let mut census = cut.census().to_vec();
            for (id, count) in &mut census {
                let saved = lumps.iter().flat_map(Cut::census).filter(|(saved, _)| saved == id);
                *count -= saved.map(|(_, count)| count).sum::<u64>();
            }
            self.count_destroyed(&census, bounds, &self.model.palette.clone(), &Motion::STILL);
            self.take_from_world(cut, cause);
        }
        Chunks { solids, cause }
    }

    /// Makes the chunks bodies. Their velocities stray from `velocity` by up to `scatter` on each axis.
    pub(crate) fn throw_chunks(&mut self, chunks: Chunks, velocity: Vec3, scatter: f32) {
        let mut random = self.random();
        let mut stray = || Vec3::from([0; 3].map(|_| random.random_range(-1.0..1.0)));
        for solid in chunks.solids {
            let (velocity, spin) = (velocity + stray() * scatter, stray() * MAX_SPIN);
            let flight = Motion { centre: solid.mass.centre, velocity, spin, ..Motion::STILL };
            let body = self.add_body(solid, &flight, chunks.cause.generation());
            self.emit(Event::BodyMade { body });
        }
    }

    /// Each lump comes from a brick of its own, so no two overlap.
    fn choose_lumps(&self, cut: &Cut, radius: u32) -> Vec<Cut> {
        if !self.settings.physics || radius < MIN_RADIUS {
            return Vec::new();
        }
        let (Model { tree, palette }, mut random) = (&self.model, self.random());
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
            (u64::from(lump.count()) >= MIN_BODY_VOXELS)
                .then(|| Cut::from_bricks(tree, [(key.origin(), lump)]))
        });
        lumps.take((radius as usize / 2).min(MAX_CHUNKS)).collect()
    }
}
