//! The masks of a small ball, from a table of its chords and one byte shuffle for each half of a brick.

use std::arch::x86_64::*;
use std::sync::OnceLock;

use bytemuck::cast;

use super::nearest_of_eight;
use crate::Mask;
use crate::mask::set_bits;

/// The largest radius that gets a table, of 21 kB. Each is made when first needed, and all together take 0.8 MB.
pub(super) const MAX_RADIUS: u32 = 64;

/// How many empty rows surround a table, so that a brick beside the ball can be looked up too.
const MARGIN: i32 = 8;

/// The length of a table's lines. With one for all radii, a brick's eight lines need one check of bounds.
const PITCH: usize = 2 * (MAX_RADIUS as usize + MARGIN as usize) + 1;

/// For each row along x of a ball's box, by y and then z: how many of its voxels lie at or past the centre's x.
fn chords(radius: i32) -> Box<[u8]> {
    let chord = |y: i32, z: i32| (radius * radius - y * y - z * z).checked_isqrt().map_or(0, |x| x as u8 + 1);
    let first = -radius - MARGIN;
    (first..=-first).flat_map(|y| (first..).take(PITCH).map(move |z| chord(y, z))).collect()
}

/// `SPANS[x][n]` is the voxels of a brick's row that are less than `n` from voxel `x`:
/// ```text
/// SPANS[2][0]   . . . . . . . .
/// SPANS[2][1]   . . x . . . . .
/// SPANS[2][4]   x x x x x x . .
/// ```
static SPANS: [[u8; 16]; 8] = {
    let (mut spans, mut i) = ([[0; 16]; 8], 0);
    while i < 8 * 16 {
        let (x, n) = (i / 16, i % 16);
        spans[x][n] = (((1_u32 << (x + n)) - 1) & (u32::MAX << (x + 1).saturating_sub(n))) as u8;
        i += 1;
    }
    spans
};

/// Writes the masks of these `bricks` of a cell, whose lowest voxel is `offset` from the centre of a ball.
#[target_feature(enable = "avx2")]
pub(super) fn brick_masks(radius: u32, offset: [i32; 3], bricks: u64, masks: &mut [Mask; 64]) {
    static TABLES: [OnceLock<Box<[u8]>>; MAX_RADIUS as usize + 1] = [const { OnceLock::new() }; _];
    let (table, radius) = (&TABLES[radius as usize], radius as i32);
    let table = table.get_or_init(|| chords(radius));
    let [mut rows, mut columns] = [[0; 4]; 2];
    let (mut nearest, mut spans) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
    for i in 0..4 {
        let [x, y, z] = offset.map(|first| first + 8 * i as i32);
        let place = |first: i32| (first + radius + MARGIN).max(0).min(2 * radius + MARGIN + 1) as usize;
        (rows[i], columns[i]) = (PITCH * place(y), place(z));
        nearest[i] = _mm256_set1_epi8(nearest_of_eight(x).min(127) as i8);
        spans[i] = cast([SPANS[(-x).clamp(0, 7) as usize]; 2]);
    }
    for index in set_bits(bricks) {
        let (x, first) = (index & 3, rows[index >> 4 & 3] + columns[index >> 2 & 3]);
        let block = &table[first..][..7 * PITCH + 8];
        let layer = |y: usize| bytemuck::pod_read_unaligned::<i64>(&block[y * PITCH..][..8]);
        for (y, half) in [0, 4].into_iter().zip(masks[index].0.as_chunks_mut::<4>().0) {
            let chords = _mm256_setr_epi64x(layer(y), layer(y + 1), layer(y + 2), layer(y + 3));
            let reach = _mm256_min_epu8(_mm256_subs_epu8(chords, nearest[x]), _mm256_set1_epi8(8));
            *half = cast(_mm256_shuffle_epi8(spans[x], reach));
        }
    }
}
