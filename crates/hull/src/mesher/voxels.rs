//! Laying a cell's voxels out as bit planes. Only the tiles that a face can depend on are brought up to date.

use std::array::from_fn;

use bytemuck::Zeroable;
use ejecta_octree::layout::set_bits;
use ejecta_octree::{Cell, Direction, IdSet, Mask, Neighbourhood};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::bricks::{facing, row_of, side, step, tiles};
use super::plane::{BitPlane, LINE, ONES, Rows, STEP, ZEROS, lines, tile_start};
use super::{MeshSettings, Mode, Slabs};

/// For each direction, the bricks that may have a face.
type Candidates = [u64; 6];

#[derive(Zeroable)]
pub(super) struct Voxels {
    pub(super) solid: VoxelSet,
    /// These two are up to date only if `has_glass`.
    pub(super) glass: VoxelSet,
    not_glass: BitPlane,
    has_glass: bool,
    pub(super) ids: IdPlanes,
    /// For each axis, the voxels whose ID differs from that of the voxel before.
    borders: [BitPlane; 3],
}

/// Some of the voxels in and next to a cell.
#[derive(Zeroable)]
pub(super) struct VoxelSet {
    pub(super) rows: BitPlane,
    /// A row has no room for the voxels beyond its ends. Here bit 0 is the one at x = 32, and bit 31 that at x = −1.
    pub(super) beyond: BitPlane,
}

/// The IDs of the bricks that may have a face, as one plane for each bit in which they differ.
#[derive(Zeroable)]
pub(super) struct IdPlanes {
    planes: [BitPlane; 8],
    /// How many of the planes are in use, and the bit that each stands for.
    count: usize,
    bits: [u32; 8],
    /// The bits that are set in all of the IDs.
    pub(super) common: u8,
}

impl Voxels {
    /// Lays out what the faces of `slabs` depend on, and returns the candidates of each layer.
    #[simd]
    pub(super) fn lay_out<S: Simd>(
        &mut self,
        simd: S,
        around: &Neighbourhood,
        settings: &MeshSettings,
        slabs: Slabs,
    ) -> [Candidates; 3] {
        let Neighbourhood { centre, beside } = around;
        let (mut wanted, mut opaque) = ([0; 6], [0; 6]);
        for (i, direction) in Direction::ALL.into_iter().enumerate() {
            let open = facing([!centre.solid_bricks(), !beside[i].solid_bricks()], direction);
            wanted[i] = centre.occupied_bricks() & slabs.bricks(direction.axis());
            opaque[i] = if settings.mode == Mode::Naive { wanted[i] } else { wanted[i] & open };
        }

        let (mut glass, mut behind_glass) = ([0; 6], [0; 6]);
        self.has_glass = !settings.glass.is_empty()
            && (centre.may_hold(&settings.glass) || beside.iter().any(|cell| cell.may_hold(&settings.glass)));
        if self.has_glass {
            let (here, next) = self.glass.lay_out(simd, around, wanted, Among(&settings.glass));
            for (i, direction) in Direction::ALL.into_iter().enumerate() {
                glass[i] = opaque[i] & here;
                if settings.mode != Mode::Naive {
                    behind_glass[i] = wanted[i] & facing([here, next[i]], direction);
                }
            }
        }

        let all: Candidates = from_fn(|i| opaque[i] | behind_glass[i]);
        self.solid.lay_out(simd, around, all, Solid);
        let bricks = all.into_iter().fold(0, |a, b| a | b);
        for tile in set_bits(if self.has_glass { tiles(bricks) } else { 0 }) {
            for at in lines(tile_start(tile)) {
                self.not_glass.store(at, self.solid.rows.load(simd, at) & !self.glass.rows.load(simd, at));
            }
        }
        self.ids.lay_out(simd, centre, if settings.mode == Mode::Textured { 0 } else { bricks });
        if settings.mode == Mode::Greedy && self.ids.count != 0 {
            self.ids.find_borders(simd, tiles(bricks), &mut self.borders);
        }
        [opaque, glass, behind_glass]
    }

    /// The solid voxels of the cell that are not glass.
    #[inline(always)]
    pub(super) fn opaque(&self) -> &BitPlane {
        if self.has_glass { &self.not_glass } else { &self.solid.rows }
    }

    /// For each axis, the voxels whose faces may not merge with those of the voxel before.
    #[inline(always)]
    pub(super) fn borders(&self, mode: Mode) -> [&BitPlane; 3] {
        match mode {
            Mode::Naive | Mode::Culled => [&ONES; 3],
            _ if self.ids.count == 0 => [&ZEROS; 3],
            _ => self.borders.each_ref(),
        }
    }
}

/// Which voxels a [`VoxelSet`] holds.
trait Filter: Copy {
    /// The bricks that may hold such a voxel, and those known to hold nothing else.
    fn bricks(self, cell: &Cell) -> [u64; 2];

    /// Those voxels of one brick. If they are not stored in the cell, they go in `scratch`.
    fn voxels<'a>(self, cell: &'a Cell, brick: usize, scratch: &'a mut Mask) -> &'a Mask;
}

#[derive(Clone, Copy)]
struct Solid;

impl Filter for Solid {
    #[inline(always)]
    fn bricks(self, cell: &Cell) -> [u64; 2] {
        [cell.occupied_bricks(), cell.solid_bricks()]
    }

    #[inline(always)]
    fn voxels<'a>(self, cell: &'a Cell, brick: usize, _: &'a mut Mask) -> &'a Mask {
        cell.occupancy(brick)
    }
}

#[derive(Clone, Copy)]
struct Among<'a>(&'a IdSet);

impl Filter for Among<'_> {
    #[inline(always)]
    fn bricks(self, cell: &Cell) -> [u64; 2] {
        [cell.bricks_that_may_hold(self.0), 0]
    }

    #[inline(always)]
    fn voxels<'a>(self, cell: &'a Cell, brick: usize, scratch: &'a mut Mask) -> &'a Mask {
        *scratch = cell.brick(brick).select(self.0);
        scratch
    }
}

impl VoxelSet {
    /// Lays out the `wanted` bricks of each direction, and those next to them that way. Returns the bricks that may
    /// hold a voxel of the set: in the cell, and in each neighbour.
    #[simd]
    fn lay_out<S: Simd>(
        &mut self,
        simd: S,
        Neighbourhood { centre, beside }: &Neighbourhood,
        wanted: Candidates,
        filter: impl Filter,
    ) -> (u64, [u64; 6]) {
        let (mut within, mut next) = (0, [0; 6]);
        for (i, direction) in Direction::ALL.into_iter().enumerate() {
            let [inner, outer] = step(wanted[i], direction);
            (within, next[i]) = (within | wanted[i] | inner, outer);
        }
        let here = self.lay_out_tiles(simd, centre, within, filter, 0);
        for i in 2..6 {
            let cell = 32 * STEP[i / 2] as isize;
            next[i] =
                self.lay_out_tiles(simd, &beside[i], next[i], filter, if i % 2 == 0 { cell } else { -cell });
        }

        let ends = wanted[0] & side(Direction::PosX) | wanted[1] & side(Direction::NegX);
        let ([after, after_full], [before, before_full]) =
            (filter.bricks(&beside[0]), filter.bricks(&beside[1]));
        let mixed = tiles(after & !after_full & next[0] | before & !before_full & next[1]);
        for tile in set_bits(tiles(ends) & !mixed) {
            let row = (after_full >> tile & 1 | before_full >> (tile + 3) << 31) as u32;
            self.beyond.fill(simd, tile_start(tile), row);
        }
        for tile in set_bits(mixed) {
            let [a, d] = &mut [Mask::EMPTY; 2];
            let (a, d) = (filter.voxels(&beside[0], tile, a), filter.voxels(&beside[1], tile + 3, d));
            self.beyond.lay_out(simd, tile_start(tile), [a, &Mask::EMPTY, &Mask::EMPTY, d], 0);
        }
        (next[0], next[1]) = (next[0] & after, next[1] & before);
        (here, next)
    }

    /// Lays out the tiles of a cell that hold `bricks`, `offset` words from their usual place. Returns those of
    /// `bricks` that may hold a voxel of the set.
    #[inline(always)]
    fn lay_out_tiles<S: Simd>(
        &mut self,
        simd: S,
        cell: &Cell,
        bricks: u64,
        filter: impl Filter,
        offset: isize,
    ) -> u64 {
        if bricks == 0 {
            return 0;
        }
        let [some, full] = filter.bricks(cell);
        let mixed = tiles(some & !full & bricks);
        for tile in set_bits(tiles(bricks) & !mixed) {
            self.rows.fill(simd, tile_start(tile).wrapping_add_signed(offset), row_of(full, tile));
        }
        for tile in set_bits(mixed) {
            let [a, b, c, d] = &mut [Mask::EMPTY; 4];
            let (a, b) = (filter.voxels(cell, tile, a), filter.voxels(cell, tile + 1, b));
            let (c, d) = (filter.voxels(cell, tile + 2, c), filter.voxels(cell, tile + 3, d));
            self.rows.lay_out(simd, tile_start(tile).wrapping_add_signed(offset), [a, b, c, d], 0);
        }
        some & bricks
    }
}

impl IdPlanes {
    /// Each plane, with the bit that it stands for.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (&BitPlane, u32)> {
        self.planes[..self.count].iter().zip(self.bits.iter().copied())
    }

    #[simd]
    fn lay_out<S: Simd>(&mut self, simd: S, cell: &Cell, wanted: u64) {
        let (set, clear) = cell.id_bits(wanted);
        (self.common, self.count) = (set & !clear, 0);
        for bit in set_bits(set & clear) {
            self.bits[self.count] = 1 << bit;
            self.count += 1;
        }
        for tile in set_bits(if self.count == 0 { 0 } else { tiles(wanted) }) {
            let [a, b, c, d] =
                [cell.brick(tile), cell.brick(tile + 1), cell.brick(tile + 2), cell.brick(tile + 3)];
            let bases = u32::from_le_bytes([a.id_bits().0, b.id_bits().0, c.id_bits().0, d.id_bits().0]);
            for (plane, bit) in self.planes[..self.count].iter_mut().zip(&self.bits) {
                // Each brick has one byte of a row, which is inverted if its base has the bit.
                let bit = bit.trailing_zeros();
                let set_in_base = (bases >> bit & 0x0101_0101) * 0xFF;
                let flipped = [a.flipped(bit), b.flipped(bit), c.flipped(bit), d.flipped(bit)];
                plane.lay_out(simd, tile_start(tile), flipped, set_in_base);
            }
        }
    }

    /// Beside a tile that is not laid out the borders are arbitrary, but there is no face there to merge with.
    #[simd]
    fn find_borders<S: Simd>(&self, simd: S, tiles: u64, borders: &mut [BitPlane; 3]) {
        let planes = &self.planes[..self.count];
        for tile in set_bits(tiles) {
            // Four lines at a time are as many as there are registers for.
            for start in [tile_start(tile), tile_start(tile) + 4 * LINE] {
                let mut found = [[Rows::splat(simd, 0); 3]; 4];
                for plane in planes {
                    for (at, [x, y, z]) in lines(start).zip(&mut found) {
                        let here = plane.load(simd, at);
                        *x |= here ^ (here << 1);
                        *y |= here ^ plane.load(simd, at - LINE);
                        *z |= here ^ plane.load(simd, at - 1);
                    }
                }
                for (at, [x, y, z]) in lines(start).zip(found) {
                    borders[0].store(at, x);
                    borders[1].store(at, y);
                    borders[2].store(at, z);
                }
            }
        }
    }
}
