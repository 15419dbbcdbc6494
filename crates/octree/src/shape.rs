//! The shapes that an edit can fill.

use std::array::from_fn;

use crate::mask::LOW_X;
use crate::subtree::brick_offset;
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
        const FIRST_SLAB: [(u64, u32); 3] =
            [(0x1111_1111_1111_1111, 1), (0xFFFF, 16), (0x000F_000F_000F_000F, 4)];
        let (mut inside, mut touched) = (u64::MAX, u64::MAX);
        for (axis, (first, stride)) in FIRST_SLAB.into_iter().enumerate() {
            for slab in 0..4 {
                let (low, bricks) = (cell_min[axis] + 8 * slab as i32, first << (stride * slab));
                if low < self.min[axis] || low + 8 > self.max[axis] {
                    inside &= !bricks;
                }
                if low >= self.max[axis] || low + 8 <= self.min[axis] {
                    touched &= !bricks;
                }
            }
        }
        (inside, touched & !inside)
    }
}

/// The voxels whose distance from `centre` is at most `radius`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ball {
    /// The voxel in the middle.
    pub centre: [i32; 3],
    /// In voxels. A ball of radius 0 is one voxel.
    pub radius: u32,
}

impl Ball {
    /// Up to this radius, squared distances fit 32 bits and their changes within a brick fit 16.
    const FAST_RADIUS: u32 = 1024;

    /// The ball around `centre`.
    pub const fn new(centre: [i32; 3], radius: u32) -> Self {
        Self { centre, radius }
    }

    /// Whether it holds this voxel.
    #[inline]
    pub fn contains(&self, voxel: [i32; 3]) -> bool {
        self.reaches(from_fn(|i| voxel[i].abs_diff(self.centre[i])))
    }

    #[inline]
    fn reaches(&self, offset: [u32; 3]) -> bool {
        offset.iter().fold(0_u64, |sum, &d| sum.saturating_add(u64::from(d).pow(2)))
            <= u64::from(self.radius).pow(2)
    }

    /// How far the nearest and the farthest of the voxels `low..=high` are from the centre, along one axis.
    #[inline]
    fn span(&self, axis: usize, low: i32, high: i32) -> (u32, u32) {
        let centre = self.centre[axis];
        (centre.clamp(low, high).abs_diff(centre), low.abs_diff(centre).max(high.abs_diff(centre)))
    }
}

impl Shape for Ball {
    #[inline]
    fn bounds(&self) -> Region {
        Region::new(
            self.centre.map(|c| c.saturating_sub_unsigned(self.radius)),
            self.centre.map(|c| c.saturating_add_unsigned(self.radius).saturating_add(1)),
        )
    }

    #[inline]
    fn overlap(&self, node: Region) -> Overlap {
        let spans: [(u32, u32); 3] = from_fn(|i| self.span(i, node.min[i], node.max[i] - 1));
        if !self.reaches(spans.map(|(near, _)| near)) {
            Overlap::Outside
        } else if self.reaches(spans.map(|(_, far)| far)) {
            Overlap::Inside
        } else {
            Overlap::Crossing
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        let nearest: [u32; 3] = from_fn(|i| self.span(i, brick_min[i], brick_min[i] + 7).0);
        if !self.reaches(nearest) {
            return Mask::EMPTY;
        }
        if self.radius > Self::FAST_RADIUS {
            let mut mask = Mask::EMPTY;
            let brick = Region::new([0; 3], [8; 3]).translated(brick_min);
            brick.points().filter(|&voxel| self.contains(voxel)).for_each(|voxel| mask.set(voxel));
            return mask;
        }
        // Measured from the brick's nearest voxel, squared distances fit 16 bits, so eight go through at once.
        // Wrapping is exact here, because only the small difference of the two squares is kept.
        let extra = |axis: usize| -> [i16; 8] {
            let (first, near) = ((brick_min[axis] - self.centre[axis]) as i16, nearest[axis] as i16);
            from_fn(|i| {
                (first + i as i16).wrapping_mul(first + i as i16).wrapping_sub(near.wrapping_mul(near))
            })
        };
        let slack = self.radius.pow(2) - nearest.iter().map(|d| d * d).sum::<u32>();
        sums_within(extra(0), extra(1), extra(2), slack.min(u32::from(u16::MAX)) as i32)
    }

    fn classify_bricks(&self, cell_min: [i32; 3]) -> (u64, u64) {
        if self.radius > Self::FAST_RADIUS {
            return (0, u64::MAX);
        }
        let squares = |axis: usize| -> [[i32; 4]; 2] {
            let spans: [_; 4] = from_fn(|i| {
                self.span(axis, cell_min[axis] + 8 * i as i32, cell_min[axis] + 8 * i as i32 + 7)
            });
            let square = |d: u32| d.min(2 * Self::FAST_RADIUS).pow(2) as i32;
            [spans.map(|(near, _)| square(near)), spans.map(|(_, far)| square(far))]
        };
        let (xs, ys, zs) = (squares(0), squares(1), squares(2));
        let [touched, inside] =
            from_fn(|end| bricks_within(xs[end], ys[end], zs[end], self.radius.pow(2) as i32));
        (inside, touched & !inside)
    }
}

/// The voxels with `xs[x] + ys[y] + zs[z] <= limit`. Each term is from 0 to 16,383.
#[inline]
fn sums_within(xs: [i16; 8], ys: [i16; 8], zs: [i16; 8], limit: i32) -> Mask {
    Mask(ys.map(|y| {
        let room = (limit - i32::from(y)).min(i32::from(i16::MAX)) as i16;
        let mut rows = [0_u16; 8];
        for (x, &along_x) in xs.iter().enumerate() {
            for z in 0..8 {
                rows[z] |= if zs[z] + along_x <= room { 1 << x } else { 0 };
            }
        }
        u64::from_le_bytes(rows.map(|row| row as u8))
    }))
}

/// The bricks of a cell with `xs[x] + ys[y] + zs[z] <= limit`.
#[inline]
fn bricks_within(xs: [i32; 4], ys: [i32; 4], zs: [i32; 4], limit: i32) -> u64 {
    let layer: [i32; 16] = from_fn(|i| zs[i / 4] + xs[i % 4]);
    let bits = |y: i32| (0..16).fold(0_u32, |bits, i| bits | if layer[i] <= limit - y { 1 << i } else { 0 });
    (0..4).fold(0, |all, y| all | u64::from(bits(ys[y])) << (16 * y))
}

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
