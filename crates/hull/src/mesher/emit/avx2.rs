//! Making quads of eight corners at a time, one in each lane of a register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{List, Lists, rows_continued};
use crate::Quad;
use crate::mesher::corners::POSITIONS;
use crate::mesher::merge::{BitPlane, Slab};
use crate::mesher::set_bits;

/// Eight quads.
#[derive(Clone, Copy)]
struct Eight {
    low_halves: __m256i,
    high_halves: __m256i,
    areas: __m256i,
}

/// Does what [`super::emit`] does.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(in crate::mesher) fn emit(slab: &Slab, out: &mut Lists<'_>) {
    let (mut areas, mut glass_areas) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    let high = _mm256_set1_epi32(out.template.high_half() as i32 | i32::from(slab.common_id));
    let mut left = slab.corners.faces().len();
    for faces in slab.corners.batches() {
        let real = _mm256_cmpgt_epi32(_mm256_set1_epi32(left as i32), cast([0, 1, 2, 3, 4, 5, 6, 7]));
        let quads = measure(slab, faces, real, high);
        areas = _mm256_add_epi32(areas, quads.areas);
        if let Some((ids, glass)) = &mut out.glass {
            let is_glass = _mm256_and_si256(holds(cast(ids.words()), quads.high_halves), real);
            glass_areas = _mm256_add_epi32(glass_areas, _mm256_and_si256(quads.areas, is_glass));
            push_some(glass, quads, signs(is_glass));
            push_some(&mut out.main, quads, signs(real) ^ signs(is_glass));
        } else {
            push(&mut out.main, quads.low_halves, quads.high_halves, left.min(8));
        }
        left = left.wrapping_sub(8);
    }
    out.main.area += sum(_mm256_sub_epi32(areas, glass_areas));
    if let Some((_, glass)) = &mut out.glass {
        glass.area += sum(glass_areas);
    }
}

/// The quads that end at these faces. Those that are not `real` have no area. `high` is what their high halves share.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn measure(slab: &Slab, faces: &[u16; 8], real: __m256i, mut high: __m256i) -> Eight {
    let indices = faces.map(|face| (face / 32) as u8);
    let places = _mm256_cvtepu16_epi32(cast(*faces));
    // Each word is shifted so that the corner's bit is its sign.
    let to_sign = _mm256_andnot_si256(places, _mm256_set1_epi32(31));
    let read = |bits: &BitPlane, rows: usize| _mm256_sllv_epi32(gather(bits, indices, rows), to_sign);

    for (plane, &bit) in slab.ids[..slab.plane_count].iter().zip(&slab.id_bits) {
        let is_set = _mm256_srli_epi32::<31>(read(plane, 0));
        high = _mm256_or_si256(high, _mm256_sllv_epi32(is_set, _mm256_set1_epi32(bit as i32)));
    }
    let widths = leading_zeros(read(&slab.starts, 0));
    let (mut going, mut heights) = (real, _mm256_setzero_si256());
    for rows in 0..3 {
        going = _mm256_and_si256(going, read(&slab.continued, rows));
        heights = _mm256_add_epi32(heights, _mm256_srli_epi32::<31>(going));
    }
    for tall in set_bits(signs(going)) {
        let face = faces[tall % 8];
        let more = rows_continued(slab, (face / 32) as u8 - 3 * 8, 1 << (face % 32));
        let lane = _mm256_cmpeq_epi32(_mm256_set1_epi32(tall as i32), cast([0, 1, 2, 3, 4, 5, 6, 7]));
        heights = _mm256_add_epi32(heights, _mm256_and_si256(lane, _mm256_set1_epi32(more as i32)));
    }

    let sizes = _mm256_or_si256(
        _mm256_slli_epi32::<{ Quad::WIDTH_SHIFT }>(widths),
        _mm256_slli_epi32::<{ Quad::HEIGHT_SHIFT }>(heights),
    );
    // A real lane is −1, so subtracting it adds one.
    let areas = _mm256_mullo_epi32(_mm256_sub_epi32(widths, real), _mm256_sub_epi32(heights, real));
    Eight { low_halves: _mm256_or_si256(places, sizes), high_halves: high, areas }
}

/// One load for each lane, since microcode has made the gather instruction very slow on many processors.
#[inline]
#[target_feature(enable = "avx2")]
fn gather(bits: &BitPlane, indices: [u8; 8], rows: usize) -> __m256i {
    let word = |lane: usize| bits.word(indices[lane], rows) as i32;
    _mm256_setr_epi32(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7))
}

/// Of numbers that are not zero, from the exponents of their floats.
#[inline]
#[target_feature(enable = "avx2")]
fn leading_zeros(numbers: __m256i) -> __m256i {
    // With the bit after the first one cleared, the conversion cannot round up to the next power of two.
    let sparse = _mm256_andnot_si256(_mm256_srli_epi32::<1>(numbers), numbers);
    let exponents = _mm256_srli_epi32::<23>(cast(_mm256_cvtepi32_ps(sparse)));
    // The sign of a negative float makes the difference negative, and saturation makes that 0.
    _mm256_subs_epu16(_mm256_set1_epi32(127 + 31), exponents)
}

/// The lanes whose low byte is in a set of 256 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn holds(set: __m256i, numbers: __m256i) -> __m256i {
    let words = _mm256_permutevar8x32_epi32(set, _mm256_srli_epi32::<5>(numbers));
    _mm256_srai_epi32::<31>(_mm256_sllv_epi32(words, _mm256_andnot_si256(numbers, _mm256_set1_epi32(31))))
}

/// Adds the quads of these `lanes` to a list.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn push_some(list: &mut List<'_>, quads: Eight, lanes: u8) {
    let order = _mm256_cvtepu8_epi32(cast([POSITIONS[usize::from(lanes)], [0; 8]]));
    let to_front = |halves| _mm256_permutevar8x32_epi32(halves, order);
    push(list, to_front(quads.low_halves), to_front(quads.high_halves), lanes.count_ones() as usize);
}

/// Adds the first `count` quads to a list.
#[inline]
#[target_feature(enable = "avx2")]
fn push(list: &mut List<'_>, low_halves: __m256i, high_halves: __m256i, count: usize) {
    let (a, b) =
        (_mm256_unpacklo_epi32(low_halves, high_halves), _mm256_unpackhi_epi32(low_halves, high_halves));
    let quads: [u64; 8] =
        cast([_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b)]);
    list.room[list.count..][..8].copy_from_slice(&quads.map(Quad::from_bits));
    list.count += count;
}

#[inline]
#[target_feature(enable = "avx2")]
fn signs(lanes: __m256i) -> u8 {
    _mm256_movemask_ps(cast(lanes)) as u8
}

#[inline(always)]
fn sum(lanes: __m256i) -> u32 {
    cast::<_, [u32; 8]>(lanes).into_iter().sum()
}
