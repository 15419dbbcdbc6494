//! Bit planes: one bit for each voxel of a cell, laid out so that a step along any axis is cheap.
//!
//! A word is a row of 32 voxels along x. Words follow one another along z, and lines of words along y. So the voxel
//! beside another is one bit, one word or one line away, and a vector holds eight rows of one height.
//!
//! A tile is the 8 × 8 rows of four bricks side by side, and is named by the index of its first brick. A ring of tiles
//! around the cell is for its neighbours:
//! ```text
//!         z = -8   0    8   16   24   32
//! y = -8         .    .    .    .
//!      0    .    0    4    8   12    .
//!      8    .   16   20   24   28    .
//!     16    .   32   36   40   44    .
//!     24    .   48   52   56   60    .
//!     32         .    .    .    .
//! ```

use bytemuck::{Zeroable, cast};
use ejecta_octree::Mask;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

/// Eight rows of one height.
pub(super) type Rows<S> = u32x8<S>;

/// How many words apart two voxels are that are neighbours along y.
pub(super) const LINE: usize = 48;
/// The same for each axis.
pub(super) const STEP: [usize; 3] = [0, LINE, 1];
/// The word of y = 0 and z = 0. It starts a cache line.
pub(super) const ORIGIN: usize = 8 * LINE + 16;

/// It is longer than it need be, so that the compiler can see that no face's number leads past its end.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct BitPlane([u32; ORIGIN + 2048 + 4 * LINE + 16]);

pub(super) static ZEROS: BitPlane = BitPlane([0; _]);
pub(super) static ONES: BitPlane = BitPlane([u32::MAX; _]);

/// The first word of the tile that holds a brick.
#[inline(always)]
pub(super) fn tile_start(brick: usize) -> usize {
    ORIGIN + (brick >> 4 & 3) * 8 * LINE + (brick >> 2 & 3) * 8
}

/// The first word of each of the eight vectors of a tile, from the lowest up.
#[inline(always)]
pub(super) fn lines(start: usize) -> impl Iterator<Item = usize> {
    (0..8).map(move |y| start + y * LINE)
}

impl BitPlane {
    #[inline(always)]
    pub(super) fn word(&self, at: usize) -> u32 {
        self.0[at]
    }

    #[inline(always)]
    pub(super) fn words(&self, first: usize, count: usize) -> &[u32] {
        &self.0[first..first + count]
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S, at: usize) -> Rows<S> {
        Rows::from_slice(simd, self.words(at, 8))
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, at: usize, rows: Rows<S>) {
        rows.store_slice(&mut self.0[at..at + 8]);
    }

    /// Gives every row of the tile at `start` the same bits.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, start: usize, row: u32) {
        for at in lines(start) {
            self.store(at, Rows::splat(simd, row));
        }
    }

    /// Writes four bricks to the tile at `start`, and inverts the bits that are set in `inverted` in every row.
    ///
    /// A byte of a brick is eight voxels along x, so interleaving the bytes of the four makes rows:
    /// ```text
    /// bricks   a0 a1 a2 ..   b0 b1 b2 ..   c0 c1 c2 ..   d0 d1 d2 ..
    /// rows     a0 b0 c0 d0 | a1 b1 c1 d1 | a2 b2 c2 d2 | ..
    /// ```
    #[inline(always)]
    pub(super) fn lay_out<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        [a, b, c, d]: [&Mask; 4],
        inverted: u32,
    ) {
        for half in 0..2 {
            let (ac_low, ac_high) = half_of(simd, a, half).interleave(half_of(simd, c, half));
            let (bd_low, bd_high) = half_of(simd, b, half).interleave(half_of(simd, d, half));
            let ((first, second), (third, fourth)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
            for (y, rows) in [first, second, third, fourth].into_iter().enumerate() {
                self.store(start + (4 * half + y) * LINE, rows.bitcast::<Rows<S>>() ^ inverted);
            }
        }
    }
}

/// The lower or the upper four layers of a brick.
#[inline(always)]
fn half_of<S: Simd>(simd: S, brick: &Mask, half: usize) -> u8x32<S> {
    u8x32::load_array(simd, cast(brick.0.as_chunks::<4>().0[half]))
}

#[cfg(target_endian = "big")]
compile_error!("rows are laid out for little-endian processors");
