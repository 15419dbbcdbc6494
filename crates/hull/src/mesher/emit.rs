//! Making a quad of each corner, for eight corners at a time.

use bytemuck::cast;
use ejecta_octree::Direction;
use ejecta_octree::layout::set_bits;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u16x8, u32x8};
use fearless_simd_macros::simd;

use super::merge::{ACROSS, ALONG, Sheet};
use super::plane::{BitPlane, LINE, ORIGIN, STEP};
use super::voxels::IdPlanes;
use crate::Quad;

/// Few quads are longer than this, so it is as far as all eight are followed together.
const STEPS_TOGETHER: usize = 3;

/// Eight corners, each as a word of a plane and a bit in it.
struct Batch<S: Simd> {
    simd: S,
    words: [usize; 8],
    bits: u32x8<S>,
}

/// Writes the quads at `corners` of a sheet that has just been merged.
#[simd]
pub(super) fn emit<S: Simd, const NORMAL: usize>(
    simd: S,
    corners: &[[u16; 8]],
    direction: Direction,
    sheet: &Sheet,
    ids: &IdPlanes,
    quads: &mut [[Quad; 8]],
) {
    let (along, across) = (ALONG[NORMAL], ACROSS[NORMAL]);
    for (corners, quads) in corners.iter().zip(quads) {
        let (low, high) = u16x8::load_array(simd, *corners).widen();
        let (x, word) = (low.combine(high) & 31, low.combine(high) >> 5);
        let y = divide_by_line(word);
        let corner = x | (y << 8) | ((word - y * LINE as u32) << 16);
        let mut batch = Batch { simd, words: [0; 8], bits: power_of_two(x) };
        // Taking the corners from two whole numbers keeps this work out of the vector units, which are the busy ones.
        let fours: [u64; 2] = cast(*corners);
        for (i, word) in batch.words.iter_mut().enumerate() {
            *word = ORIGIN + usize::from((fours[i / 4] >> (16 * (i % 4))) as u16 / 32);
        }

        let back = match along {
            0 => x - highest_bit(batch.gather(&sheet.starts, 0) & (batch.bits + batch.bits - 1)),
            _ => batch.count_steps::<false>(&sheet.starts, 0, -(STEP[along] as isize)),
        } << (8 * along as u32);
        let step = STEP[across] as isize;
        let onward = batch.count_steps::<true>(&sheet.continued, step, step) << (8 * across as u32);
        let mut id = u32x8::splat(simd, ids.common.into());
        for (plane, bit) in ids.iter() {
            id |= batch.is::<true>(plane, 0) & bit;
        }

        let place = (corner - back) | ((direction.index() as u32) << 24);
        let (first, second) = place.interleave((back + onward + 0x01_01_01) | (id << 24));
        let halves: [[u32; 2]; 8] = cast([first.to_array(), second.to_array()]);
        for (quad, halves) in quads.iter_mut().zip(halves) {
            *quad = Quad(halves);
        }
    }
}

impl<S: Simd> Batch<S> {
    /// The words that are `offset` from the corners'. It is one load for each, since on many processors the gather
    /// instruction is slower than that, and others have none.
    #[inline(always)]
    fn gather(&self, plane: &BitPlane, offset: isize) -> u32x8<S> {
        let mut words = [0; 8];
        for (word, at) in words.iter_mut().zip(self.words) {
            *word = plane.word(at.wrapping_add_signed(offset));
        }
        u32x8::load_array(self.simd, words)
    }

    /// All ones in the lanes whose bit is `SET`, `offset` words from the corner.
    #[inline(always)]
    fn is<const SET: bool>(&self, plane: &BitPlane, offset: isize) -> u32x8<S> {
        let wanted = if SET { self.bits } else { u32x8::splat(self.simd, 0) };
        (self.gather(plane, offset) & self.bits).simd_eq(wanted).to_vector().cast_unsigned()
    }

    /// For how many words in a row the corner's bit is `SET`, from `first` words on and `step` words apart.
    #[inline(always)]
    fn count_steps<const SET: bool>(&self, plane: &BitPlane, first: isize, step: isize) -> u32x8<S> {
        let (mut going, mut counts) = (u32x8::splat(self.simd, u32::MAX), u32x8::splat(self.simd, 0));
        for steps in 0..STEPS_TOGETHER as isize {
            going &= self.is::<SET>(plane, first + steps * step);
            counts -= going;
        }
        let lanes = u32x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        for lane in set_bits(going.cast_signed().simd_lt(0).to_bitmask()) {
            let from = self.words[lane % 8].wrapping_add_signed(first + STEPS_TOGETHER as isize * step);
            let more = count_more::<SET>(plane, from, step, self.bits[lane % 8]);
            counts += lanes.simd_eq(lane as u32).to_vector().cast_unsigned() & more;
        }
        counts
    }
}

/// [`Batch::count_steps`] for one corner. It takes eight steps for each branch.
#[inline(always)]
fn count_more<const SET: bool>(plane: &BitPlane, mut at: usize, step: isize, bit: u32) -> u32 {
    let (mut going, mut sum) = (bit, 0_u64);
    while going != 0 {
        let span = 7 * step.unsigned_abs();
        let words = plane.words(if step < 0 { at - span } else { at }, span + 1);
        for i in 0..8 {
            let word = words[if step < 0 { 7 - i } else { i } * step.unsigned_abs()];
            going &= if SET { word } else { !word };
            sum += u64::from(going);
        }
        at = at.wrapping_add_signed(8 * step);
    }
    (sum >> bit.trailing_zeros()) as u32
}

/// Exact for every word of a plane.
#[inline(always)]
fn divide_by_line<S: Simd>(words: u32x8<S>) -> u32x8<S> {
    (words * (1_u32 << 16).div_ceil(LINE as u32)) >> 16
}

/// It goes by way of a float's exponent, as not every processor can shift each lane by a count of its own. The float is
/// negative because 2³¹ is no `i32`.
#[inline(always)]
fn power_of_two<S: Simd>(exponents: u32x8<S>) -> u32x8<S> {
    let negative = f32x8::from_bits((exponents << 23) + (-1.0_f32).to_bits());
    (-negative.to_int::<i32x8<S>>()).cast_unsigned()
}

/// The position of the highest set bit of numbers that are not zero, also by way of a float's exponent.
#[inline(always)]
fn highest_bit<S: Simd>(numbers: u32x8<S>) -> u32x8<S> {
    // With the bit after the highest one cleared, the conversion cannot round up to the next power of two. Halving
    // keeps clear of the sign, and adding a half brings back the 1 that halving loses.
    let halves = (numbers & !(numbers >> 1)) >> 1;
    ((halves.cast_signed().to_float::<f32x8<S>>() + 0.5).to_bits() >> 23) - 126
}
