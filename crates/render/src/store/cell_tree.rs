//! Which coarse cells hold meshes, so that a large world is culled from the top down.

use ejecta_hull::MAX_COARSE_LEVEL;
use glam::IVec3;
use rustc_hash::FxHashMap;

/// For each cell of levels 1 and up, a bit for each of its eight children that is, or holds, a full-detail mesh.
#[derive(Default)]
pub(crate) struct CellTree {
    levels: [FxHashMap<IVec3, u8>; MAX_COARSE_LEVEL as usize],
}

impl CellTree {
    pub(crate) fn insert(&mut self, mut cell: IVec3) {
        for level in &mut self.levels {
            *level.entry(cell >> 1).or_default() |= child_bit(cell);
            cell >>= 1;
        }
    }

    pub(crate) fn remove(&mut self, mut cell: IVec3) {
        for level in &mut self.levels {
            let Some(children) = level.get_mut(&(cell >> 1)) else { return };
            *children &= !child_bit(cell);
            if *children != 0 {
                return;
            }
            cell >>= 1;
            level.remove(&cell);
        }
    }

    /// The cells of the coarsest level.
    pub(crate) fn roots(&self) -> impl Iterator<Item = IVec3> {
        self.levels[MAX_COARSE_LEVEL as usize - 1].keys().copied()
    }

    /// The cells one level below `cell`, which is of `level`.
    pub(crate) fn children(&self, cell: IVec3, level: u8) -> impl Iterator<Item = IVec3> {
        let children = self.levels[usize::from(level) - 1].get(&cell).copied().unwrap_or(0);
        (0..8)
            .filter(move |i| children >> i & 1 != 0)
            .map(move |i| cell * 2 + IVec3::new(i & 1, i >> 1 & 1, i >> 2))
    }
}

fn child_bit(cell: IVec3) -> u8 {
    1 << ((cell.x & 1) | (cell.y & 1) << 1 | (cell.z & 1) << 2)
}
