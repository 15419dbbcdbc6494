//! Connectivity on the bits of a brick. Voxels touch by a face, an edge or a corner.
//!
//! A word is one layer of y, seen from above:
//! ```text
//!          x = 0 ... 7
//! z = 0    bit 0 ... 7     moving along x shifts by 1
//!  ...                     moving along z shifts by 8
//! z = 7       56 ... 63
//! ```

use ejecta_octree::layout::LOW_X;
use ejecta_octree::{Direction, Mask, NodeKey, Region, simd};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use fearless_simd_macros::simd;

pub(crate) const BRICK_LEVEL: u8 = NodeKey::BRICK_LEVEL;
/// The edge of a brick.
pub(crate) const BRICK: i32 = 8;

const HIGH_X: u64 = LOW_X << 7;

#[inline]
fn widen_x(layer: u64) -> u64 {
    layer | (layer & !HIGH_X) << 1 | (layer & !LOW_X) >> 1
}

#[inline]
fn widen_z(layer: u64) -> u64 {
    layer | layer << 8 | layer >> 8
}

/// A layer's voxels and the eight around each.
#[inline]
pub(crate) fn widen(layer: u64) -> u64 {
    widen_z(widen_x(layer))
}

#[inline]
fn widen_y(layers: [u64; 8]) -> [u64; 8] {
    std::array::from_fn(|y| layers[y.saturating_sub(1)] | layers[y] | layers[(y + 1).min(7)])
}

/// The voxels of `mask` and all that touch them, within the brick.
#[inline]
pub(crate) fn dilate(mask: &Mask) -> Mask {
    Mask(widen_y(mask.0.map(widen)))
}

/// The voxels of `within` that a chain of its voxels joins to `seed`.
pub(crate) fn flood(seed: Mask, within: &Mask) -> Mask {
    dispatch!(simd::level(), simd => flood_by_vectors(simd, seed, within))
}

/// [`dilate`] again and again, with a layer in each lane.
#[simd]
fn flood_by_vectors<S: Simd>(simd: S, seed: Mask, within: &Mask) -> Mask {
    let within = u64x8::load_array(simd, within.0);
    let mut reached = u64x8::load_array(simd, seed.0) & within;
    loop {
        let wider = reached | ((reached & !HIGH_X) << 1) | ((reached & !LOW_X) >> 1);
        let wider = wider | (wider << 8) | (wider >> 8);
        let wider = (wider | wider.shift_elements_left::<1>(0) | wider.shift_elements_right::<1>(0)) & within;
        if wider.simd_eq(reached).all_true() || wider.simd_eq(within).all_true() {
            return Mask(wider.to_array());
        }
        reached = wider;
    }
}

/// The connected components of `mask`.
pub(crate) fn components(mut rest: Mask) -> impl Iterator<Item = Mask> {
    std::iter::from_fn(move || {
        let component = if rest.is_full() { rest } else { flood(lowest_voxel(&rest), &rest) };
        rest ^= component;
        (!component.is_empty()).then_some(component)
    })
}

/// The lowest corners of the bricks that reach into a region.
pub(crate) fn bricks_of(region: Region) -> impl Iterator<Item = [i32; 3]> {
    let bricks =
        Region::new(region.min.map(|c| c >> BRICK_LEVEL), region.max.map(|c| (c + 7) >> BRICK_LEVEL));
    bricks.points().map(|brick| brick.map(|c| c * BRICK))
}

/// The voxels of the brick on one side that meet those of `mask` by a face.
#[inline]
pub(crate) fn across(mask: &Mask, side: Direction) -> Mask {
    match side {
        Direction::PosY => layer(0, mask.0[7]),
        Direction::NegY => layer(7, mask.0[0]),
        _ => mask.shifted(side.step([0; 3], 1 - BRICK)),
    }
}

/// The voxels of one plane of a brick, across an axis.
#[inline]
pub(crate) fn plane(axis: usize, index: i32) -> Mask {
    match axis {
        0 => Mask([LOW_X << index; 8]),
        1 => layer(index as usize, u64::MAX),
        _ => Mask([0xff << (8 * index); 8]),
    }
}

/// One voxel of `mask`, from its lowest layer.
pub(crate) fn lowest_voxel(mask: &Mask) -> Mask {
    let mut one = Mask::EMPTY;
    if let Some(y) = mask.0.iter().position(|&layer| layer != 0) {
        one.0[y] = mask.0[y] & mask.0[y].wrapping_neg();
    }
    one
}

/// A mask with one layer set.
#[inline]
pub(crate) fn layer(y: usize, bits: u64) -> Mask {
    let mut mask = Mask::EMPTY;
    mask.0[y] = bits;
    mask
}

/// Visits the voxels that touch `mask`, brick by brick: in its own, at offset zero, and in those
/// of the 26 around it that hold any. Offsets are in voxels.
#[inline]
pub(crate) fn spill(mask: &Mask, mut visit: impl FnMut([i32; 3], &Mask)) {
    spill_to_solids(mask, |offset, touching| {
        visit(offset, touching);
        false
    });
}

/// A [`spill`] in which `visit` says whether the brick is wholly solid. Bricks diagonally behind a
/// solid one are skipped, since whatever the mask touches in them touches the solid brick too.
#[inline(always)]
pub(crate) fn spill_to_solids(mask: &Mask, mut visit: impl FnMut([i32; 3], &Mask) -> bool) {
    let mut is_solid_along_z = [false; 3];
    for x in [0, -BRICK, BRICK] {
        let along_x = match x.signum() {
            0 => Mask(mask.0.map(widen_x)),
            -1 => Mask(mask.0.map(|layer| (layer & LOW_X) << 7)),
            _ => Mask(mask.0.map(|layer| (layer & HIGH_X) >> 7)),
        };
        let footprint = along_x.0.iter().fold(0, |all, layer| all | layer);
        for (z, is_behind_solid) in [0, -BRICK, BRICK].into_iter().zip(&mut is_solid_along_z) {
            let layers = match z.signum() {
                0 if footprint != 0 => along_x.0.map(widen_z),
                -1 if footprint << 56 != 0 && !*is_behind_solid => along_x.0.map(|layer| layer << 56),
                1 if footprint >> 56 != 0 && !*is_behind_solid => along_x.0.map(|layer| layer >> 56),
                _ => continue,
            };
            if visit([x, 0, z], &Mask(widen_y(layers))) {
                *is_behind_solid |= x == 0;
                if z == 0 {
                    break;
                }
                continue;
            }
            for (y, from, to) in [(-BRICK, 0, 7), (BRICK, 7, 0)] {
                if layers[from] != 0 {
                    visit([x, y, z], &layer(to, layers[from]));
                }
            }
        }
    }
}

/// The mask of the voxels for which `test` holds.
#[inline]
pub(crate) fn mask_where(brick_min: [i32; 3], mut test: impl FnMut([i32; 3]) -> bool) -> Mask {
    Mask(std::array::from_fn(|y| {
        (0..64).fold(0, |layer, bit| {
            layer | u64::from(test(add(brick_min, [bit & 7, y as i32, bit >> 3]))) << bit
        })
    }))
}

#[inline]
pub(crate) fn add(a: [i32; 3], b: [i32; 3]) -> [i32; 3] {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_flood_is_what_dilating_again_and_again_reaches() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        for density in 0..200 {
            let [seed, within] =
                [20, density].map(|odds| mask_where([0; 3], |_| random.random_range(0..512) < odds));
            let expected = (0..512).fold(seed & within, |reached, _| dilate(&reached) & within);
            assert_eq!(flood(seed, &within), expected);
        }
    }

    #[test]
    fn a_spill_is_exactly_the_voxels_that_touch_the_mask() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 1..60 {
            let mask = mask_where([0; 3], |_| random.random_range(0..512) < round);
            let around = |p: [i32; 3]| Region::between(p, p).grown(1).points();
            let expected: BTreeSet<_> = mask.points().flat_map(around).collect();
            let mut found = BTreeSet::new();
            spill(&mask, |offset, part| found.extend(part.points().map(|p| add(p, offset))));
            assert_eq!(found, expected);
        }
    }
}
