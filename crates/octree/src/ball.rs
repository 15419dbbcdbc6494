//! The ball, which is what shots carve.

#[cfg(target_arch = "x86_64")]
mod chords;

use std::array::from_fn;

use crate::compare::{self, negative};
use crate::mask::set_bits;
use crate::{Mask, Overlap, Region, Shape};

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

    /// The same for each of a cell's four bricks along an axis.
    #[inline(always)]
    fn brick_offsets(&self, axis: usize, cell_min: [i32; 3]) -> [i32; 4] {
        let first = self.offset(axis, cell_min[axis]);
        [first, first + 8, first + 16, first + 24]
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
        if self.radius > Self::FAST_RADIUS {
            return self.mask_voxel_by_voxel(brick_min);
        }
        let squares = |axis: usize| Squares::from(self.offset(axis, brick_min[axis]));
        voxels_within(&squares(0), &squares(1), &squares(2), self.radius.pow(2) as i32, compare::below)
    }

    fn classify_bricks(&self, cell_min: [i32; 3]) -> (u64, u64) {
        if self.radius > Self::FAST_RADIUS {
            return (0, u64::MAX);
        }
        // These squares and their sums are exact in floats, for which more processors have vector instructions.
        let (mut nearest, mut farthest) = ([[0.0; 4]; 3], [[0.0; 4]; 3]);
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        for axis in 0..3 {
            let offset = self.offset(axis, cell_min[axis]) as f32;
            for (i, step) in [0.0, 8.0, 16.0, 24.0].into_iter().enumerate() {
                let first = offset + step;
                let (near, far) = (larger(larger(first, -7.0 - first), 0.0), larger(first + 7.0, -first));
                (nearest[axis][i], farthest[axis][i]) = (near * near, far * far);
            }
        }
        let limit = self.radius.pow(2) as f32;
        let inside = bricks_within(&farthest, limit);
        (inside, bricks_within(&nearest, limit) & !inside)
    }

    fn brick_masks(&self, cell_min: [i32; 3], bricks: u64, masks: &mut [Mask; 64]) {
        if self.radius > Self::FAST_RADIUS {
            let brick_min = |index: usize| crate::subtree::brick_offset(cell_min, index);
            return set_bits(bricks)
                .for_each(|index| masks[index] = self.mask_voxel_by_voxel(brick_min(index)));
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has the feature that the function is compiled for.
            return unsafe { self.fast_masks_with_avx2(cell_min, bricks, masks) };
        }
        self.fast_masks(cell_min, bricks, masks, compare::below);
    }
}

impl Ball {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn fast_masks_with_avx2(&self, cell_min: [i32; 3], bricks: u64, masks: &mut [Mask; 64]) {
        if self.radius <= chords::MAX_RADIUS {
            let offset = [0, 1, 2].map(|axis| self.offset(axis, cell_min[axis]));
            return chords::brick_masks(self.radius, offset, bricks, masks);
        }
        self.fast_masks(cell_min, bricks, masks, |numbers, limits| compare::below_with_avx2(numbers, limits));
    }

    #[inline(always)]
    fn fast_masks(&self, cell_min: [i32; 3], bricks: u64, masks: &mut [Mask; 64], below: impl Below) {
        let mut squares = [[Squares::default(); 4]; 3];
        for (axis, squares) in squares.iter_mut().enumerate() {
            for (squares, first) in squares.iter_mut().zip(self.brick_offsets(axis, cell_min)) {
                *squares = Squares::from(first);
            }
        }
        let ([xs, ys, zs], limit) = (&squares, self.radius.pow(2) as i32);
        for index in set_bits(bricks) {
            masks[index] =
                voxels_within(&xs[index & 3], &ys[index >> 4 & 3], &zs[index >> 2 & 3], limit, &below);
        }
    }
}

/// The distance from 0 to the nearest of the eight numbers from `first` on.
#[inline(always)]
fn nearest_of_eight(first: i32) -> i32 {
    first.max(-first - 7).max(0)
}

/// The squares of eight successive offsets: the least of them, and how much more each is.
#[derive(Clone, Copy, Default)]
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

/// One of the ways to do [`compare::below`].
trait Below: Fn(&[[i16; 8]; 8], [i16; 8]) -> Mask {}

impl<F: Fn(&[[i16; 8]; 8], [i16; 8]) -> Mask> Below for F {}

/// The voxels of a brick whose three squares add up to `limit` or less.
#[inline(always)]
fn voxels_within(xs: &Squares, ys: &Squares, zs: &Squares, limit: i32, below: impl Below) -> Mask {
    let mut layer = [[0; 8]; 8];
    for (row, z) in layer.iter_mut().zip(zs.more) {
        for (sum, x) in row.iter_mut().zip(xs.more) {
            *sum = x.wrapping_add(z);
        }
    }
    // Three terms of a brick within reach add up to less than 2¹⁵, so clamping the slack changes no answer.
    let slack = (limit + 1 - xs.least - ys.least - zs.least).clamp(0, i16::MAX.into()) as i16;
    let mut limits = ys.more;
    for limit in &mut limits {
        *limit = slack.wrapping_sub(*limit);
    }
    below(&layer, limits)
}

/// The bricks of a cell whose three squares add up to `limit` or less.
#[inline(always)]
fn bricks_within([xs, ys, zs]: &[[f32; 4]; 3], limit: f32) -> u64 {
    let mut excess = [[0.0; 4]; 16];
    for (i, row) in excess.iter_mut().enumerate() {
        for (excess, x) in row.iter_mut().zip(xs) {
            *excess = x + zs[i % 4] + (ys[i / 4] - limit - 0.5);
        }
    }
    // A float has its sign where a whole number does.
    negative(&bytemuck::cast(excess))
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
                let (ball, mut masks) = (Ball::new(centre, radius as u32), [Mask::FULL; 64]);
                ball.brick_masks([0; 3], u64::MAX, &mut masks);
                let (inside, crossing) = ball.classify_bricks([0; 3]);
                for (index, mask) in masks.into_iter().enumerate() {
                    prop_assert_eq!(mask, ball.mask(crate::subtree::brick_offset([0; 3], index)));
                    prop_assert_eq!(inside >> index & 1 != 0, mask.is_full());
                    prop_assert_eq!(crossing >> index & 1 != 0, !mask.is_full() && !mask.is_empty());
                }
            }
        }
    }
}
