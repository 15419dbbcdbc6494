//! The masks of a small ball, from a table of its chords and one byte shuffle for each half of a brick.

use std::sync::OnceLock;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};
use fearless_simd_macros::simd;

use super::nearest_of_eight;
use crate::Mask;
use crate::mask::{BrickMasks, set_bits};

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

/// The mask of the brick whose lowest voxel is `offset` from the centre of a ball.
#[simd]
pub(super) fn brick_mask<S: Simd>(simd: S, radius: u32, [x, y, z]: [i32; 3]) -> Mask {
    let chords = Chords::of(radius);
    chords.mask(PITCH * chords.place(y) + chords.place(z), &Column::at(simd, x))
}

/// Adds the masks of these `bricks` of a cell, whose lowest voxel is `offset` from the centre of a ball.
#[simd]
pub(super) fn brick_masks<S: Simd>(
    simd: S,
    radius: u32,
    [x, y, z]: [i32; 3],
    bricks: u64,
    masks: &mut BrickMasks,
) {
    let chords = Chords::of(radius);
    let [ys, zs] = [y, z].map(|first| [0, 8, 16, 24].map(|step| chords.place(first + step)));
    let columns =
        [Column::at(simd, x), Column::at(simd, x + 8), Column::at(simd, x + 16), Column::at(simd, x + 24)];
    for index in set_bits(bricks) {
        masks.push(index, chords.mask(PITCH * ys[index >> 4 & 3] + zs[index >> 2 & 3], &columns[index & 3]));
    }
}

/// The table of one radius.
struct Chords {
    radius: i32,
    table: &'static [u8],
}

/// What the bricks at one x share: how far their nearest voxel is from the centre's x, and their line of [`SPANS`].
struct Column<S: Simd> {
    nearest: u8x32<S>,
    spans: u8x32<S>,
}

impl<S: Simd> Column<S> {
    #[inline(always)]
    fn at(simd: S, x: i32) -> Self {
        let spans = u8x32::load_array(simd, cast([SPANS[(-x).clamp(0, 7) as usize]; 2]));
        Self { nearest: u8x32::splat(simd, nearest_of_eight(x).min(127) as u8), spans }
    }
}

impl Chords {
    #[inline(always)]
    fn of(radius: u32) -> Self {
        static TABLES: [OnceLock<Box<[u8]>>; MAX_RADIUS as usize + 1] = [const { OnceLock::new() }; _];
        Self { radius: radius as i32, table: TABLES[radius as usize].get_or_init(|| chords(radius as i32)) }
    }

    /// Where the eight rows from `first` on are, along y or z.
    #[inline(always)]
    fn place(&self, first: i32) -> usize {
        (first + self.radius + MARGIN).max(0).min(2 * self.radius + MARGIN + 1) as usize
    }

    /// The mask of the brick whose first row is at `first`.
    #[inline(always)]
    fn mask<S: Simd>(&self, first: usize, Column { nearest, spans }: &Column<S>) -> Mask {
        let (block, mut mask) = (&self.table[first..][..7 * PITCH + 8], Mask::EMPTY);
        let layer = |y: usize| bytemuck::pod_read_unaligned::<u64>(&block[y * PITCH..][..8]);
        for (y, half) in [0, 4].into_iter().zip(mask.0.as_chunks_mut::<4>().0) {
            let layers = u64x4::load_array(spans.simd, [layer(y), layer(y + 1), layer(y + 2), layer(y + 3)]);
            let reach = layers.bitcast::<u8x32<S>>().saturating_sub(*nearest).min(8);
            *half = cast(spans.swizzle_dyn_within_blocks(reach).to_array());
        }
        mask
    }
}
