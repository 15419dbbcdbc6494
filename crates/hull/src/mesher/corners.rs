//! Listing the faces at which quads are read, slab by slab.

use bytemuck::{Zeroable, cast};
use ejecta_octree::layout::{set_bits, slab_bricks};
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8};
use fearless_simd_macros::simd;

use super::plane::{LINE, ORIGIN, Rows, tile_start};

/// The most quads that can point one way: one for each voxel.
const MOST: usize = 32 * 32 * 32;

/// One corner of each quad of a sheet.
#[derive(Zeroable)]
pub(super) struct Corners {
    /// The corners as bits, by tile. The byte of brick `x` of a tile, at `y` and `z`, is `32y + 4z + x`.
    marks: [[u8; 256]; 16],
    /// For each brick, bit `8z + y` says whether that byte has a corner.
    marked_bytes: [[u64; 4]; 16],
    marked_bricks: u64,
    /// Each is 32 times its word, counted from the origin, plus its x. There is room to write past the last.
    listed: [u16; MOST + 8],
    count: usize,
}

impl Corners {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.marked_bricks = 0;
    }

    /// Takes the corners of a tile.
    #[inline(always)]
    pub(super) fn mark<S: Simd>(&mut self, simd: S, tile: usize, corners: [Rows<S>; 8]) {
        let mut empty = u8x32::splat(simd, 0);
        for y in (0..8).rev() {
            let bytes: u8x32<S> = corners[y].bitcast();
            bytes.store_slice(&mut self.marks[tile / 4 % 16][32 * y..][..32]);
            // A comparison gives −1, so this shifts a one in.
            empty = empty + empty - bytes.simd_eq(0).to_vector().cast_unsigned();
        }
        let (low, high) = (!empty).split();
        let (even, odd) = low.deinterleave(high);
        let (first, second) = even.deinterleave(odd);
        let bricks: [u64; 4] = cast(first.combine(second).to_array());
        self.marked_bytes[tile / 4 % 16] = bricks;
        self.marked_bricks |=
            (!fearless_simd::u64x4::load_array(simd, bricks).simd_eq(0)).to_bitmask() << tile;
    }

    /// Turns the marks into numbers, and returns how many each slab along `NORMAL` has.
    #[simd]
    pub(super) fn list<S: Simd, const NORMAL: usize>(&mut self, simd: S) -> [u32; 4] {
        let (mut count, mut counts) = (0, [0; 4]);
        for (slab, in_slab) in counts.iter_mut().enumerate() {
            let before = count;
            for brick in set_bits(self.marked_bricks & slab_bricks(NORMAL, slab)) {
                let (marks, x) = (&self.marks[brick / 4 % 16], brick % 4);
                let first = u16x8::splat(simd, (32 * (tile_start(brick) - ORIGIN) + 8 * x) as u16);
                for byte in set_bits(self.marked_bytes[brick / 4 % 16][x]) {
                    let (place, offset) = &BYTES[byte % 64];
                    let bits = usize::from(marks[usize::from(*place) | x]);
                    let faces =
                        first + u16x8::load_array(simd, *offset) + u16x8::load_array(simd, POSITIONS[bits]);
                    faces.store_slice(&mut self.listed[count % MOST..][..8]);
                    count += usize::from(COUNTS[bits]);
                }
            }
            *in_slab = (count - before) as u32;
        }
        // Whoever reads the last batch must find real faces in all of it.
        let first = self.listed[0];
        self.listed[count..][..8].fill(first);
        self.count = count;
        counts
    }

    /// The listed corners, eight at a time. The last batch is filled up with copies of the first corner.
    #[inline(always)]
    pub(super) fn batches(&self) -> &[[u16; 8]] {
        &self.listed.as_chunks().0[..self.count.div_ceil(8)]
    }
}

/// For each byte of a brick: where it is among its tile's marks, and how far its first face is from the brick's.
static BYTES: [(u8, [u16; 8]); 64] = {
    let (mut table, mut byte) = ([(0, [0; 8]); 64], 0);
    while byte < 64 {
        let (y, z) = (byte % 8, byte / 8);
        table[byte] = ((32 * y + 4 * z) as u8, [32 * (LINE * y + z) as u16; 8]);
        byte += 1;
    }
    table
};

/// For each byte, the positions of its set bits, lowest first.
static POSITIONS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut left, mut count) = (byte, 0);
        while left != 0 {
            table[byte][count] = left.trailing_zeros() as u16;
            (left, count) = (left & (left - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// For each byte, how many bits are set. Not every processor has an instruction for that.
static COUNTS: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    table
};
