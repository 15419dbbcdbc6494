//! `voxelis`, an octree that shares equal subtrees.

use anyhow::{Result, ensure};
use ejecta_octree::Region;
use voxelis::spatial::{VoxOpsRead, VoxOpsWrite, VoxTree};
use voxelis::{MaxDepth, VoxInterner};

use super::{Grid, for_each_voxel};
use crate::workload::Workload;

/// Its deepest tree is 64³.
const DEPTH: u8 = 6;
const SIDE: i32 = 1 << DEPTH;

/// The bytes of the live nodes that hold a workload. Its table of patterns and its spare room are not counted.
pub(crate) fn bytes(workload: &Workload) -> Result<usize> {
    let mut interner = VoxInterner::<u8>::with_memory_budget(256 << 20);
    let mut differs = false;
    Grid::new(workload.size(), SIDE, |place| {
        let region = Region::new([0; 3], [SIDE; 3]).translated(place.map(|c| c * SIDE));
        let mut tree = VoxTree::new(MaxDepth::new(DEPTH));
        let local = |voxel: [i32; 3]| voxel.map(|c| c % SIDE).into();
        for_each_voxel(&workload.model.tree, region, |voxel, id| {
            _ = tree.set(&mut interner, local(voxel), id)
        });
        for_each_voxel(&workload.model.tree, region, |voxel, id| {
            differs |= tree.get(&interner, local(voxel)) != Some(id)
        });
        Some(tree)
    });
    ensure!(!differs, "voxelis holds other voxels than {}", workload.name);
    let stats = interner.stats();
    Ok(stats.alive_nodes * stats.node_size)
}
