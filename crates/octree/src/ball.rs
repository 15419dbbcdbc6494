//! The ball, which is what shots carve.

mod chords;

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, f32x16, i16x8, i16x32};
use fearless_simd_macros::simd;

use crate::mask::{BrickMasks, set_bits};
use crate::subtree::brick_offset;
use crate::{Mask, Overlap, Region, Shape, simd};

/// The voxels whose distance from `centre` is at most `radius`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ball {
    /// The voxel in the middle.
    pub centre: [i32; 3],
    /// In voxels. A ball of radius 0 is one voxel. Past 1,024 it is tested voxel by voxel, which is far slower.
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

    #[inline(always)]
    fn reaches(&self, [x, y, z]: [u32; 3]) -> bool {
        let square = |d: u32| u64::from(d) * u64::from(d);
        square(x).saturating_add(square(y)).saturating_add(square(z)) <= square(self.radius)
    }

    /// From the centre to `coordinate`. Past the reach of any fast ball, it is only as far as 16 bits allow.
    #[inline(always)]
    fn offset(&self, axis: usize, coordinate: i32) -> i32 {
        coordinate.saturating_sub(self.centre[axis]).clamp(-1100, 1100)
    }

    #[inline(always)]
    fn offsets(&self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        [self.offset(0, x), self.offset(1, y), self.offset(2, z)]
    }

    fn mask_voxel_by_voxel(&self, brick_min: [i32; 3]) -> Mask {
        let mut mask = Mask::EMPTY;
        let brick = Region::new([0; 3], [8; 3]).translated(brick_min);
        brick.points().filter(|&voxel| self.contains(voxel)).for_each(|voxel| mask.set(voxel));
        mask
    }
}

impl Shape for Ball {
    #[inline]
    fn bounds(&self) -> Region {
        let low = |c: i32| c.saturating_sub_unsigned(self.radius);
        let high = |c: i32| c.saturating_add_unsigned(self.radius).saturating_add(1);
        let [x, y, z] = self.centre;
        Region::new([low(x), low(y), low(z)], [high(x), high(y), high(z)])
    }

    #[inline]
    fn overlap(&self, node: Region) -> Overlap {
        let (mut nearest, mut farthest) = ([0; 3], [0; 3]);
        for (i, centre) in self.centre.into_iter().enumerate() {
            let (low, high) = (node.min[i], node.max[i] - 1);
            nearest[i] = centre.max(low).min(high).abs_diff(centre);
            farthest[i] = low.abs_diff(centre).max(high.abs_diff(centre));
        }
        if !self.reaches(nearest) {
            Overlap::Outside
        } else if self.reaches(farthest) {
            Overlap::Inside
        } else {
            Overlap::Crossing
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        if self.radius <= chords::MAX_RADIUS {
            dispatch!(simd::level(), simd => chords::brick_mask(simd, self.radius, self.offsets(brick_min)))
        } else if self.radius <= Self::FAST_RADIUS {
            dispatch!(simd::level(), simd => self.fast_mask(simd, brick_min))
        } else {
            self.mask_voxel_by_voxel(brick_min)
        }
    }

    fn classify_bricks(&self, cell_min: [i32; 3]) -> (u64, u64) {
        if self.radius > Self::FAST_RADIUS {
            return (0, u64::MAX);
        }
        dispatch!(simd::level(), simd => self.fast_classes(simd, cell_min))
    }

    fn brick_masks(&self, cell_min: [i32; 3], bricks: u64, masks: &mut BrickMasks) {
        if self.radius <= chords::MAX_RADIUS {
            let offset = self.offsets(cell_min);
            return dispatch!(simd::level(), simd => chords::brick_masks(simd, self.radius, offset, bricks, masks));
        }
        set_bits(bricks).for_each(|index| masks.push(index, self.mask(brick_offset(cell_min, index))));
    }
}

impl Ball {
    #[simd]
    fn fast_mask<S: Simd>(&self, simd: S, brick_min: [i32; 3]) -> Mask {
        let [x, y, z] = self.offsets(brick_min);
        let (xs, ys, zs) = (Squares::from(x), Squares::from(y), Squares::from(z));
        let mut layer = [[0; 8]; 8];
        for (row, z) in layer.iter_mut().zip(zs.more) {
            *row = (i16x8::load_array(simd, xs.more) + z).to_array();
        }
        let (near, far) = layer.as_flattened().split_at(32);
        let (near, far) = (i16x32::from_slice(simd, near), i16x32::from_slice(simd, far));
        // Three terms of a brick within reach add up to less than 2¹⁵, so clamping the slack changes no answer.
        let slack = self.radius.pow(2) as i32 + 1 - xs.least - ys.least - zs.least;
        let (slack, mut mask) = (slack.clamp(0, i16::MAX.into()) as i16, Mask::EMPTY);
        for (word, more) in mask.0.iter_mut().zip(ys.more) {
            let limit = slack.wrapping_sub(more);
            *word = near.simd_lt(limit).to_bitmask() | far.simd_lt(limit).to_bitmask() << 32;
        }
        mask
    }

    #[simd]
    fn fast_classes<S: Simd>(&self, simd: S, cell_min: [i32; 3]) -> (u64, u64) {
        // These squares and their sums are exact in floats, for which more processors have vector instructions.
        let (mut nearest, mut farthest) = ([[0.0; 4]; 3], [[0.0; 4]; 3]);
        for axis in 0..3 {
            let first =
                f32x4::load_array(simd, [0.0, 8.0, 16.0, 24.0]) + self.offset(axis, cell_min[axis]) as f32;
            let (near, far) = (first.max(-first - 7.0).max(0.0), (first + 7.0).max(-first));
            (nearest[axis], farthest[axis]) = ((near * near).to_array(), (far * far).to_array());
        }
        let limit = self.radius.pow(2) as f32;
        let inside = bricks_within(simd, &farthest, limit);
        (inside, bricks_within(simd, &nearest, limit) & !inside)
    }
}

/// The distance from 0 to the nearest of the eight numbers from `first` on.
#[inline(always)]
fn nearest_of_eight(first: i32) -> i32 {
    first.max(-first - 7).max(0)
}

/// The squares of eight successive offsets: the least of them, and how much more each is.
struct Squares {
    least: i32,
    more: [i16; 8],
}

impl From<i32> for Squares {
    #[inline(always)]
    fn from(first: i32) -> Self {
        let least = nearest_of_eight(first).pow(2);
        let mut more = [0_i16, 1, 2, 3, 4, 5, 6, 7];
        for more in &mut more {
            // The difference is small, so it comes out right although the square wraps.
            let offset = more.wrapping_add(first as i16);
            *more = offset.wrapping_mul(offset).wrapping_sub(least as i16);
        }
        Self { least, more }
    }
}

/// The bricks of a cell whose three squares add up to `limit` or less.
#[inline(always)]
fn bricks_within<S: Simd>(simd: S, [xs, ys, zs]: &[[f32; 4]; 3], limit: f32) -> u64 {
    let mut layer = [0.0; 16];
    for (i, sum) in layer.iter_mut().enumerate() {
        *sum = xs[i % 4] + zs[i / 4];
    }
    let (layer, mut bricks) = (f32x16::load_array(simd, layer), 0);
    for (y, square) in ys.iter().enumerate() {
        bricks |= layer.simd_le(limit - square).to_bitmask() << (16 * y);
    }
    bricks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_mask_holds_the_voxels_within_the_radius(centre in [-1200..1200, -600..600, -600..600], more in -15..15_i64) {
            let distance = centre.iter().map(|&c: &i32| i64::from(c).pow(2)).sum::<i64>().isqrt();
            for radius in [(distance + more).clamp(0, 1024), 5] {
                let ball = Ball::new(centre, radius as u32);
                prop_assert_eq!(ball.mask([0; 3]), ball.mask_voxel_by_voxel([0; 3]));
            }
        }

        #[test]
        fn the_bricks_of_a_cell_get_the_classes_and_masks_that_each_would_alone(
            centre in prop_oneof![[-40..70, -40..70, -40..70], [-1200..1200, -600..600, -600..600]],
            more in -40..40_i64,
        ) {
            let distance = centre.iter().map(|&c: &i32| i64::from(c - 16).pow(2)).sum::<i64>().isqrt();
            for radius in [(distance + more).clamp(0, 1024), 0, 8, 64] {
                let (ball, mut masks) = (Ball::new(centre, radius as u32), BrickMasks::default());
                ball.brick_masks([0; 3], u64::MAX, &mut masks);
                let (inside, crossing) = ball.classify_bricks([0; 3]);
                for (index, mask) in (0..64).map(|index| (index, *masks.of(index))) {
                    prop_assert_eq!(mask, ball.mask_voxel_by_voxel(brick_offset([0; 3], index)));
                    prop_assert_eq!(inside >> index & 1 != 0, mask.is_full());
                    prop_assert_eq!(crossing >> index & 1 != 0, !mask.is_full() && !mask.is_empty());
                }
            }
        }
    }
}
