//! The eight ways to stand something upright on the grid.

use crate::{Mask, Region};

/// A mirroring, and then quarter turns about the Y axis. Voxel `[0, y, 0]` stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    /// How many times `(x, z)` becomes `(z, −x)`. From 0 to 3; higher numbers act as their remainder by 4.
    pub turns: u8,
    /// Whether `x` first becomes `−x`.
    pub mirror: bool,
}

impl Orientation {
    /// Where a voxel goes.
    pub fn apply(self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        let mirrored = if self.mirror { [x.saturating_neg(), y, z] } else { [x, y, z] };
        (0..self.turns % 4).fold(mirrored, |[x, y, z], _| [z, y, x.saturating_neg()])
    }

    /// Where the voxels of a box go. It must not be empty.
    pub fn apply_to_region(self, region: Region) -> Region {
        Region::between(self.apply(region.min), self.apply(region.max.map(|c| c - 1)))
    }

    /// The same for a brick, which stays in its box.
    pub(crate) fn apply_to_mask(self, mask: &Mask) -> Mask {
        let flip_z = |mask: Mask| Mask(mask.0.map(u64::swap_bytes));
        let mirrored = if self.mirror { flip_z(Mask(mask.0.map(u64::reverse_bits))) } else { *mask };
        (0..self.turns % 4).fold(mirrored, |mask, _| flip_z(mask.transposed()))
    }
}
