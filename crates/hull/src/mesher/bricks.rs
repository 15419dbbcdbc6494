//! Sets of a cell's bricks, as one bit for each: brick `[x, y, z]` is bit `16y + 4z + x`.

use ejecta_octree::Direction;
use ejecta_octree::layout::slab_bricks;

/// How far apart the bits of two bricks are that are neighbours along each axis.
const STRIDE: [usize; 3] = [1, 16, 4];

/// The slab of bricks at one side of a cell.
#[inline(always)]
pub(super) fn side(direction: Direction) -> u64 {
    slab_bricks(direction.axis(), if direction.is_positive() { 3 } else { 0 })
}

/// The bricks that are one step in `direction` from those of a set: in the same cell, and in the next one.
#[inline(always)]
pub(super) fn step(bricks: u64, direction: Direction) -> [u64; 2] {
    let (stride, inner, outer) =
        (STRIDE[direction.axis()], bricks & !side(direction), bricks & side(direction));
    match direction.is_positive() {
        true => [inner << stride, outer >> (3 * stride)],
        false => [inner >> stride, outer << (3 * stride)],
    }
}

/// The bricks in which a voxel's neighbour in `direction` may lie in a set, given that set in this cell and the next.
#[inline(always)]
pub(super) fn facing([here, next]: [u64; 2], direction: Direction) -> u64 {
    here | step(here, direction.opposite())[0] | step(next, direction.opposite())[1]
}

/// The first brick of each tile that holds one of `bricks`.
#[inline(always)]
pub(super) fn tiles(bricks: u64) -> u64 {
    let pairs = bricks | bricks >> 1;
    (pairs | pairs >> 2) & slab_bricks(0, 0)
}

/// The bits of a row of `tile` that lie in one of `bricks`.
#[inline(always)]
pub(super) fn row_of(bricks: u64, tile: usize) -> u32 {
    // The first product moves each of the four bits to the bottom of a byte, and the second fills that byte.
    (((bricks >> tile & 0xF) as u32 * 0x0020_4081) & 0x0101_0101) * 0xFF
}
