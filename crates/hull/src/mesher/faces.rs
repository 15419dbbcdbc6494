//! Finding the faces of one layer that point one way.

use ejecta_octree::Direction;
use ejecta_octree::layout::set_bits;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Mode;
use super::bricks::{row_of, tiles};
use super::plane::{BitPlane, Rows, STEP, ZEROS, lines, tile_start};
use super::voxels::Voxels;
use crate::Layer;

/// A face is where a voxel that is in `sources` has an open neighbour.
pub(super) struct FaceRule<'a> {
    sources: &'a BitPlane,
    /// The rows of a set of voxels, and what is beyond their ends.
    neighbours: [&'a BitPlane; 2],
    /// Zero if the voxels of that set are the closed ones, and all ones if they are the open ones.
    inverted: u32,
}

/// The faces of a sheet. All tiles but `tiles` are zero.
#[derive(bytemuck::Zeroable)]
pub(super) struct Faces {
    pub(super) plane: BitPlane,
    tiles: u64,
}

impl<'a> FaceRule<'a> {
    #[inline(always)]
    pub(super) fn of(voxels: &'a Voxels, mode: Mode, layer: Layer) -> Self {
        let Voxels { solid, glass, .. } = voxels;
        let neighbours = if mode == Mode::Naive { [&ZEROS; 2] } else { [&solid.rows, &solid.beyond] };
        match layer {
            Layer::Opaque => Self { sources: voxels.opaque(), neighbours, inverted: 0 },
            Layer::Glass => Self { sources: &glass.rows, neighbours, inverted: 0 },
            Layer::BehindGlass => Self {
                sources: voxels.opaque(),
                neighbours: [&glass.rows, &glass.beyond],
                inverted: u32::MAX,
            },
        }
    }

    /// Writes the faces of `bricks` to `faces`, and returns the tiles that have any.
    #[simd]
    pub(super) fn find_faces<S: Simd, const NORMAL: usize>(
        &self,
        simd: S,
        direction: Direction,
        bricks: u64,
        faces: &mut Faces,
    ) -> u64 {
        for tile in set_bits(faces.tiles & !tiles(bricks)) {
            faces.plane.fill(simd, tile_start(tile), 0);
        }
        let mut found = 0;
        for tile in set_bits(tiles(bricks)) {
            // The bricks of a tile are in one slab, unless the slabs are along x.
            let (wanted, mut any) =
                (if NORMAL == 0 { row_of(bricks, tile) } else { u32::MAX }, Rows::splat(simd, 0));
            for at in lines(tile_start(tile)) {
                let closed = self.neighbours::<S, NORMAL>(simd, direction, at) ^ self.inverted;
                let here = self.sources.load(simd, at) & wanted & !closed;
                faces.plane.store(at, here);
                any |= here;
            }
            found |= u64::from(any.simd_eq(0).any_false()) << tile;
        }
        faces.tiles = found;
        found
    }

    /// For each voxel of eight rows, the bit of its neighbour.
    #[inline(always)]
    fn neighbours<S: Simd, const NORMAL: usize>(&self, simd: S, direction: Direction, at: usize) -> Rows<S> {
        let [rows, beyond] = self.neighbours;
        match (NORMAL, direction.is_positive()) {
            (0, true) => (rows.load(simd, at) >> 1) | (beyond.load(simd, at) << 31),
            (0, false) => (rows.load(simd, at) << 1) | (beyond.load(simd, at) >> 31),
            (_, true) => rows.load(simd, at + STEP[NORMAL]),
            (_, false) => rows.load(simd, at - STEP[NORMAL]),
        }
    }
}
