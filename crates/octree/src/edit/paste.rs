//! Copying one tree into another, a leaf or a brick at a time.

use std::array::from_fn;

use super::Edit;
use crate::brick::Voxels;
use crate::{Block, Brick, Id, Octree, Orientation, Region};

impl Edit<'_> {
    /// Copies the solid voxels of `source`: voxel `v` with ID `i` lands on `orientation.apply(v) + offset` as `ids[i]`.
    /// Where `ids[i]` is not solid, the voxel is left out.
    pub fn paste(&mut self, source: &Octree, offset: [i32; 3], orientation: Orientation, ids: &[Id; 256]) {
        source.blocks(source.bounds(), |block| {
            let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
            let target = orientation.apply_to_region(key.region()).translated(offset);
            match block {
                _ if !target.intersects(self.tree.bounds) => {}
                Block::Leaf(_, id) if ids[id.index()].is_solid() => self.fill(&target, ids[id.index()]),
                Block::Leaf(..) => {}
                Block::Brick(_, brick) => {
                    let voxels = recoloured(brick, ids).rearranged(|mask| orientation.apply_to_mask(mask));
                    self.overlay_anywhere(target, &voxels);
                }
            }
        });
    }

    /// Puts a brick's voxels on an 8³ box, which can straddle up to eight bricks.
    fn overlay_anywhere(&mut self, target: Region, voxels: &Voxels) {
        for brick in Region::between(target.min.map(|c| c >> 3), target.max.map(|c| (c - 1) >> 3)).points() {
            let brick_min = brick.map(|c| c << 3);
            let shift: [i32; 3] = from_fn(|i| target.min[i] - brick_min[i]);
            if !voxels.occupancy.shifted(shift).is_empty() {
                self.overlay(brick_min, voxels.rearranged(|mask| mask.shifted(shift)));
            }
        }
    }
}

fn recoloured(brick: Brick<'_>, ids: &[Id; 256]) -> Voxels {
    let mut voxels = Voxels::EMPTY;
    brick.for_each_id(|id, mask| {
        if ids[id.index()].is_solid() {
            voxels.overlay(&Voxels::filled(mask, ids[id.index()]));
        }
    });
    voxels
}
