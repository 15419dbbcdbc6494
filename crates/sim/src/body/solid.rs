//! A body's voxels, and what follows from them.

use std::sync::{Arc, OnceLock};

use ejecta_octree::{Block, Mask, Material, Model, Region};
use glam::{DMat3, DVec3};

use super::{Displacement, Mass, Moments};
use crate::geometry::bits::{BRICK_LEVEL, add};
use crate::geometry::{Aabb, Cut, voxel_centre};
use crate::shard::{Cracks, Pattern, Shards};
use crate::{Pose, Settings, Tally};

/// It never changes: carving a body gives it another, and the history keeps this one.
pub(crate) struct Solid {
    pub model: Model,
    pub moments: Moments,
    pub mass: Mass,
    pub bounds: Region,
    /// How it breaks. Its pieces inherit this.
    pub pattern: Pattern,
    pub cracks: Cracks,
    /// Made when first needed, unless they come with it.
    shards: OnceLock<Shards>,
    displacement: OnceLock<Box<Displacement>>,
    material: OnceLock<Option<Material>>,
    hash: OnceLock<u64>,
    checksum: OnceLock<u64>,
}

// Rapier's shapes are trait objects that do not say so, but nothing changes one once it is made.
impl std::panic::RefUnwindSafe for Solid {}

impl Solid {
    /// It takes those of `cracks` that lie within it. `None` if the model is empty.
    pub(crate) fn new(
        model: Model,
        moments: Moments,
        pattern: Pattern,
        cracks: &Cracks,
        shards: Option<Shards>,
        settings: &Settings,
    ) -> Option<Arc<Self>> {
        let bounds = shards.as_ref().map_or_else(|| model.tree.bounding_box(), Shards::bounds)?;
        let (mass, cracks) = (moments.mass(settings), cracks.within(bounds));
        let shards = shards.map(OnceLock::from).unwrap_or_default();
        let (displacement, material, hash, checksum) = Default::default();
        Some(Arc::new(Self {
            model,
            moments,
            mass,
            bounds,
            pattern,
            cracks,
            shards,
            displacement,
            material,
            hash,
            checksum,
        }))
    }

    /// The same for the voxels of a cut, which `source` must still hold.
    pub(crate) fn of_cut(
        cut: &Cut,
        source: &Model,
        pattern: Pattern,
        cracks: &Cracks,
        shards: Option<Shards>,
        settings: &Settings,
    ) -> Option<Arc<Self>> {
        Self::new(
            cut.extract(source),
            Moments::of_cut(cut, source, settings),
            pattern,
            cracks,
            shards,
            settings,
        )
    }

    /// A piece that is no larger than a region of its pattern is a single shard, wherever the borders run.
    pub(crate) fn shards(&self) -> &Shards {
        self.shards.get_or_init(|| match self.pattern.is_wider_than(self.bounds) {
            true => Shards::single(&self.model),
            false => Shards::of(&self.model, self.bounds, self.pattern),
        })
    }

    pub(crate) fn displacement(&self) -> &Displacement {
        self.displacement.get_or_init(|| Box::new(Displacement::of(&self.model.tree, self.bounds)))
    }

    /// What it is mostly made of, by its shards.
    pub(crate) fn main_material(&self) -> Option<Material> {
        *self.material.get_or_init(|| {
            let mut tally = Tally::default();
            self.shards()
                .all()
                .iter()
                .for_each(|shard| tally.add(shard.material, shard.voxels.voxel_count()));
            tally.commonest()
        })
    }

    pub(crate) fn content_hash(&self) -> u64 {
        *self.hash.get_or_init(|| self.model.content_hash())
    }

    pub(crate) fn checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| self.model.checksum())
    }

    /// The corners of the smallest box in the world around the voxels at this pose.
    pub(super) fn extent(&self, pose: &Pose) -> [DVec3; 2] {
        let (turn, shift) = (DMat3::from_quat(pose.turn()), pose.to_world(DVec3::ZERO));
        let cube = |centre: DVec3, edge: i32| {
            let (centre, half) = (turn * centre + shift, turn.abs() * DVec3::splat(f64::from(edge) / 2.0));
            Aabb { min: centre - half, max: centre + half }
        };
        let mut all = Aabb { min: DVec3::MAX, max: DVec3::MIN };
        self.model.tree.blocks(self.bounds, |block| {
            let (key, voxels) = match block {
                Block::Leaf(key, _) => (key, Mask::FULL),
                Block::Brick(key, brick) => (key, brick.occupancy()),
            };
            let whole = cube(Aabb::from(key.region()).centre(), key.size());
            if key.level() > BRICK_LEVEL || voxels.is_full() {
                all = all.union(&whole);
            } else if !all.contains(&whole) {
                let cubes = voxels.points().map(|voxel| cube(voxel_centre(add(key.origin(), voxel)), 1));
                all = cubes.fold(all, |all, cube| all.union(&cube));
            }
        });
        [all.min, all.max]
    }
}

impl std::fmt::Debug for Solid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solid").field("model", &self.model).field("mass", &self.mass).finish_non_exhaustive()
    }
}
