//! Greedy merging of faces into quads.
//!
//! Faces of one ID that follow one another along one axis make a run. A run continues the quad beside it if that has a
//! run with the same ends and ID. All of this is found for whole vectors at once; only then are quads visited.

use bytemuck::Zeroable;
use ejecta_octree::layout::set_bits;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::corners::Corners;
use super::faces::Faces;
use super::plane::{BitPlane, LINE, Rows, STEP, lines, tile_start};

/// For the faces along each axis: the axis that their runs go along, and the one along which runs lie side by side.
pub(super) const ALONG: [usize; 3] = [1, 0, 0];
pub(super) const ACROSS: [usize; 3] = [2, 2, 1];

/// The faces of one layer and direction, and how they merge.
#[derive(Zeroable)]
pub(super) struct Sheet {
    pub(super) faces: Faces,
    /// The first and the last face of each run.
    pub(super) starts: BitPlane,
    ends: BitPlane,
    /// The ends of the runs that continue a quad.
    pub(super) continued: BitPlane,
    /// In all other tiles, `starts` and `continued` are zero.
    tiles: u64,
}

impl Sheet {
    /// Marks the end of the first run of each quad in `corners`. The faces lie in `tiles`.
    #[simd]
    pub(super) fn merge<S: Simd, const NORMAL: usize>(
        &mut self,
        simd: S,
        tiles: u64,
        borders: [&BitPlane; 3],
        corners: &mut Corners,
    ) {
        for tile in set_bits(std::mem::replace(&mut self.tiles, tiles) & !tiles) {
            self.starts.fill(simd, tile_start(tile), 0);
            self.continued.fill(simd, tile_start(tile), 0);
        }
        for tile in set_bits(tiles) {
            for at in lines(tile_start(tile)) {
                self.find_runs::<S, NORMAL>(simd, at, borders[ALONG[NORMAL]]);
            }
        }
        corners.clear();
        // A run along y may go on into the tile above, so each column of tiles has a carry of its own.
        let mut carries = [Rows::splat(simd, 0); 4];
        for tile in set_bits(tiles) {
            let (mut carry, mut found) = (carries[tile / 4 % 4], [Rows::splat(simd, 0); 8]);
            for (at, found) in lines(tile_start(tile)).zip(&mut found) {
                let beside = at - STEP[ACROSS[NORMAL]];
                let shared_starts = self.starts.load(simd, at)
                    & self.starts.load(simd, beside)
                    & !borders[ACROSS[NORMAL]].load(simd, at);
                let ends = [self.ends.load(simd, at), self.ends.load(simd, beside)];
                let continued = match ALONG[NORMAL] {
                    0 => equal_runs_along_x(shared_starts, ends),
                    _ => equal_runs_along_y(shared_starts, ends, &mut carry),
                };
                self.continued.store(at, continued);
                *found = ends[0] ^ continued;
            }
            carries[tile / 4 % 4] = carry;
            corners.mark(simd, tile, found);
        }
    }

    #[inline(always)]
    fn find_runs<S: Simd, const NORMAL: usize>(&mut self, simd: S, at: usize, borders: &BitPlane) {
        let (faces, here) = (&self.faces.plane, self.faces.plane.load(simd, at));
        let (joins_previous, joins_next);
        if ALONG[NORMAL] == 0 {
            joins_previous = here & (here << 1) & !borders.load(simd, at);
            joins_next = joins_previous >> 1;
        } else {
            joins_previous = faces.load(simd, at - LINE) & !borders.load(simd, at);
            joins_next = faces.load(simd, at + LINE) & !borders.load(simd, at + LINE);
        }
        self.starts.store(at, here & !joins_previous);
        self.ends.store(at, here & !joins_next);
    }
}

/// The ends of the runs that begin at `shared_starts` and end at the same place in two rows.
///
/// Adding a start to a stretch of ones carries it to the first zero after it, which is the nearer of the two ends:
/// ```text
/// ends             . . . x . . . . x .     (low bits first)
/// ends beside      . . . x . . x . . .
/// neither          1 1 1 0 1 1 0 1 0 1
/// shared starts    . x . . x . . . . .
/// carried to       . . . x . . x . . .
/// result           . . . x . . . . . .
/// ```
#[inline(always)]
fn equal_runs_along_x<S: Simd>(shared_starts: Rows<S>, [ends, ends_beside]: [Rows<S>; 2]) -> Rows<S> {
    (!(ends | ends_beside) + shared_starts) & ends & ends_beside
}

/// The same for runs that go from vector to vector, where no addition carries: `carry` does, for one step at a time.
#[inline(always)]
fn equal_runs_along_y<S: Simd>(
    shared_starts: Rows<S>,
    [ends, ends_beside]: [Rows<S>; 2],
    carry: &mut Rows<S>,
) -> Rows<S> {
    let running = *carry | shared_starts;
    *carry = running & !(ends | ends_beside);
    running & ends & ends_beside
}
