//! Occlusion culling on the CPU with a coverage buffer, exact and within the frame. It serves software drivers, which
//! take several times longer to draw a triangle than this takes to test it.
//!
//! Cells of the world are visited in order of their distance from the eye's cell along the axes. No ray ever comes
//! back to a lesser distance, so whatever has been visited is in front, and one bit a pixel does the work of a depth
//! buffer. The bits stand for the very pixel centres that the GPU samples, so a wall of many quads has no seams.
//! Within a cell, a [`Sweep`] keeps that order.

use std::collections::VecDeque;
use std::ops::Range;
use std::thread;

use ejecta_hull::{Layer, VolumeId};

use super::coverage::{CoverageBuffer, PendingCoverage, Strip};
use super::sweep::{STEPS, Sweep};
use super::triangle_culling::{TriangleCuller, Viewport};
use super::{Aspect, Candidate, GROWTH_LIMIT, Viewer};
use crate::projection::Projection;

/// Cells that touch are at most this many ranks apart.
const NEIGHBOURING_RANKS: i32 = 3;
/// With fewer quads in view than this, facing any way, starting a thread takes longer than it saves.
const QUADS_WORTH_A_THREAD: u32 = 14_000;
/// Once a tile has rasterised this many quads, it tests only bounding boxes. This bounds the index buffer.
const MOST_QUADS: usize = 2_000_000;

pub(crate) struct Occlusion {
    /// The left and right halves of the picture, one for each thread. With one thread, the first tile is the whole
    /// picture.
    tiles: [Tile; 2],
    /// Whether a second core may take half of the picture.
    has_helper: bool,
}

/// The input that both tiles share.
struct Task<'a> {
    candidates: &'a [Candidate<'a>],
    aspects: &'a [Aspect],
    projection: &'a Projection,
    viewport: Viewport,
    opaque: &'a [Layer],
}

#[derive(Default)]
struct Tile {
    coverage: CoverageBuffer,
    sweep: Sweep,
    /// The pending coverage of each step of the sweep.
    pending: Vec<PendingCoverage>,
    /// The pixels on the very edge of a quad, by rank. They stay open while a neighbouring cell's grown quads may still
    /// win the depth test there.
    edges: VecDeque<(i32, Vec<Strip>)>,
    /// The visibility of each candidate within this tile.
    results: Vec<Visibility>,
    triangles: Vec<u8>,
}

#[derive(Clone)]
enum Visibility {
    Hidden,
    Whole,
    /// The mesh was culled triangle by triangle, and this is its range of [`Tile::triangles`].
    PerTriangle(Range<usize>),
}

impl Occlusion {
    pub(crate) fn new() -> Self {
        let has_helper = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        Occlusion { tiles: Default::default(), has_helper }
    }

    /// Drops the candidates that are hidden, and lists in `indices` the visible triangles of those that are culled
    /// triangle by triangle. `opaque` are the layers that occlude. `near` is the distance to the near plane.
    pub(crate) fn cull(
        &mut self,
        candidates: &mut Vec<Candidate>,
        viewer: &Viewer,
        projection: &Projection,
        near: f32,
        opaque: &[Layer],
        indices: &mut Vec<u32>,
    ) {
        // Only the world's meshes are occluders.
        if candidates.iter().all(|mesh| mesh.packed.key.volume != VolumeId::WORLD) {
            return;
        }
        let aspects: Vec<_> = candidates.iter().map(|mesh| viewer.aspect(mesh.packed)).collect();
        let task = Task {
            candidates,
            aspects: &aspects,
            projection,
            viewport: Viewport::new(projection, near),
            opaque,
        };
        let quads =
            candidates.iter().fold(0_u32, |sum, mesh| sum.saturating_add(mesh.packed.size(opaque)[0]));
        let ([left, right], width) = (&mut self.tiles, projection.size[0]);
        right.results.clear();
        thread::scope(|scope| {
            let helped = self.has_helper
                && quads >= QUADS_WORTH_A_THREAD
                && thread::Builder::new().spawn_scoped(scope, || right.cull(&task, width / 2..width)).is_ok();
            left.cull(&task, 0..if helped { width / 2 } else { width });
        });

        let [left, right] = &mut self.tiles;
        right.results.resize(candidates.len(), Visibility::Hidden);
        let mut results = left.results.iter().cloned().zip(right.results.iter().cloned()).zip(&aspects);
        candidates.retain_mut(|mesh| {
            let (results, aspect) = results.next().expect("each candidate has a result");
            let triangles = match results {
                (Visibility::Hidden, Visibility::Hidden) => return false,
                (Visibility::Whole, _) | (_, Visibility::Whole) => return true,
                (Visibility::PerTriangle(part), Visibility::Hidden) => &left.triangles[part],
                (Visibility::Hidden, Visibility::PerTriangle(part)) => &right.triangles[part],
                (Visibility::PerTriangle(part), Visibility::PerTriangle(other)) => {
                    let both = &mut left.triangles[part];
                    both.iter_mut().zip(&right.triangles[other]).for_each(|(both, other)| *both |= other);
                    both
                }
            };
            let quads = mesh.packed.lists(opaque, aspect.facing).flat_map(|(.., list)| list);
            mesh.listed = Some(list_triangles(quads, triangles, indices));
            true
        });
    }
}

impl Tile {
    fn cull(&mut self, task: &Task, columns: Range<u32>) {
        self.coverage.reset(task.projection.size, columns);
        self.pending.resize_with(STEPS, PendingCoverage::default);
        self.edges.clear();
        self.results.clear();
        self.triangles.clear();
        for (candidate, aspect) in task.candidates.iter().zip(task.aspects) {
            let out_of_reach =
                |(rank, _): &mut (i32, _)| rank.saturating_add(NEIGHBOURING_RANKS) < candidate.rank;
            while let Some((_, strips)) = self.edges.pop_front_if(out_of_reach) {
                strips.into_iter().for_each(|strip| self.coverage.cover(strip));
            }
            let result = self.test_mesh(task, candidate, aspect);
            self.results.push(result);
        }
    }

    fn test_mesh(&mut self, task: &Task, candidate: &Candidate, aspect: &Aspect) -> Visibility {
        let area = task
            .viewport
            .pixels_under(&candidate.bounds.grown(GROWTH_LIMIT * (1 << candidate.packed.key.level) as f32));
        if !self.coverage.any_open(&area) {
            return Visibility::Hidden;
        }
        let Some(mesh) = candidate.resident else {
            return Visibility::Whole;
        };
        let (hides, start) = (candidate.world_mesh().is_some(), self.triangles.len());
        if start >= MOST_QUADS {
            return Visibility::Whole;
        }

        if self.edges.back().is_none_or(|(rank, _)| *rank != candidate.rank) {
            self.edges.push_back((candidate.rank, Vec::new()));
        }
        let edges = &mut self.edges.back_mut().expect("one was just added").1;
        let edges_before = edges.len();
        let faces = self.sweep.order(candidate, aspect, &mesh.source, task.opaque);
        TriangleCuller {
            viewport: &task.viewport,
            coverage: &mut self.coverage,
            pending: &mut self.pending,
            edges,
        }
        .cull_mesh(candidate, aspect.origin, faces, &mut self.triangles);
        if !hides {
            edges.truncate(edges_before);
        }
        Visibility::PerTriangle(start..self.triangles.len())
    }
}

/// Appends the vertices of the `triangles` that were picked from `quads`, and says where they went.
fn list_triangles(quads: impl Iterator<Item = u32>, triangles: &[u8], indices: &mut Vec<u32>) -> Range<u32> {
    let (start, mut end) = (indices.len(), indices.len());
    indices.resize(start + 6 * triangles.len(), 0);
    for (quad, &picked) in quads.zip(triangles) {
        // Corners 0, 1, 2 make the first triangle, and 2, 1, 3 the second. Both are written, and one that was culled is
        // overwritten, which is cheaper than a mispredicted branch.
        let (first, skip) = (4 * quad, u32::from(picked == 0b10));
        indices[end..end + 6].copy_from_slice(&[
            first + 2 * skip,
            first + 1,
            first + 2 + skip,
            first + 2,
            first + 1,
            first + 3,
        ]);
        end += 3 * usize::from((picked & 1) + (picked >> 1));
    }
    indices.truncate(end);
    start as u32..end as u32
}
