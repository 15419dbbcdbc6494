//! The shapes that an edit can fill.

use std::array::from_fn;

use crate::mask::{BrickMasks, LOW_X, set_bits};
use crate::subtree::{brick_offset, slab_bricks};
use crate::{Mask, Region};

/// How a node lies to a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// None of its voxels is in the shape.
    Outside,
    /// Some may be. This answer is always safe, only slower.
    Crossing,
    /// All of its voxels are in the shape.
    Inside,
}

/// A set of voxels that can classify whole nodes, so that filling it costs what its surface does.
pub trait Shape {
    /// A box around all of the shape.
    fn bounds(&self) -> Region;

    /// How the cube of a node lies to the shape.
    fn overlap(&self, node: Region) -> Overlap;

    /// The shape's voxels in the brick whose lowest voxel is `brick_min`.
    fn mask(&self, brick_min: [i32; 3]) -> Mask;

    /// Which bricks of a 32³ cell are inside the shape, and which cross it. Brick `[x, y, z]` is bit `16y + 4z + x`.
    ///
    /// Override this only to be faster than asking [`overlap`](Self::overlap) for each.
    #[doc(hidden)]
    fn classify_bricks(&self, cell_min: [i32; 3]) -> (u64, u64) {
        let bounds = self.bounds();
        let (mut inside, mut crossing) = (0, 0);
        for index in 0..64 {
            let brick = Region::new([0; 3], [8; 3]).translated(brick_offset(cell_min, index));
            match if brick.intersects(bounds) { self.overlap(brick) } else { Overlap::Outside } {
                Overlap::Inside => inside |= 1 << index,
                Overlap::Crossing => crossing |= 1 << index,
                Overlap::Outside => {}
            }
        }
        (inside, crossing)
    }

    /// Adds the [`mask`](Self::mask) of each of these bricks of a cell to `masks`.
    ///
    /// Override this only to be faster than asking for each.
    #[doc(hidden)]
    fn brick_masks(&self, cell_min: [i32; 3], bricks: u64, masks: &mut BrickMasks) {
        set_bits(bricks).for_each(|index| masks.push(index, self.mask(brick_offset(cell_min, index))));
    }
}

impl Shape for Region {
    #[inline]
    fn bounds(&self) -> Region {
        *self
    }

    #[inline]
    fn overlap(&self, node: Region) -> Overlap {
        if self.encloses(node) {
            Overlap::Inside
        } else if self.intersects(node) {
            Overlap::Crossing
        } else {
            Overlap::Outside
        }
    }

    #[inline]
    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        let local = |corner: [i32; 3]| -> [u32; 3] {
            from_fn(|i| corner[i].saturating_sub(brick_min[i]).clamp(0, 8) as u32)
        };
        let (min, max) = (local(self.min), local(self.max));
        let below = |bit: u32| !u64::MAX.unbounded_shl(bit);
        let row = below(max[0]) & !below(min[0]);
        let layer = (LOW_X * row) & below(8 * max[2]) & !below(8 * min[2]);
        Mask(from_fn(|y| if (min[1]..max[1]).contains(&(y as u32)) { layer } else { 0 }))
    }

    fn classify_bricks(&self, cell_min: [i32; 3]) -> (u64, u64) {
        let (mut inside, mut touched) = (u64::MAX, u64::MAX);
        for (axis, first) in cell_min.into_iter().enumerate() {
            let [min, max] =
                [self.min[axis], self.max[axis]].map(|c| c.saturating_sub(first).clamp(0, 32) as usize);
            inside &= SLABS_BEFORE[axis][max / 8] & !SLABS_BEFORE[axis][min.div_ceil(8)];
            touched &= SLABS_BEFORE[axis][max.div_ceil(8)] & !SLABS_BEFORE[axis][min / 8];
        }
        (inside, touched & !inside)
    }
}

/// For each axis, the bricks of a cell in its first 0 to 4 slabs.
const SLABS_BEFORE: [[u64; 5]; 3] = {
    let (mut table, mut i) = ([[0; 5]; 3], 0);
    while i < 12 {
        table[i / 4][i % 4 + 1] = table[i / 4][i % 4] | slab_bricks(i / 4, i % 4);
        i += 1;
    }
    table
};

/// The part of a shape that lies within a tree's bounds.
pub(crate) struct Clipped<'a> {
    pub(crate) shape: &'a dyn Shape,
    pub(crate) to: Region,
}

impl Shape for Clipped<'_> {
    fn bounds(&self) -> Region {
        self.shape.bounds().intersection(self.to)
    }

    fn overlap(&self, node: Region) -> Overlap {
        match (self.to.overlap(node), self.shape.overlap(node)) {
            (Overlap::Outside, _) | (_, Overlap::Outside) => Overlap::Outside,
            (Overlap::Inside, Overlap::Inside) => Overlap::Inside,
            _ => Overlap::Crossing,
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        self.shape.mask(brick_min) & self.to.mask(brick_min)
    }
}
