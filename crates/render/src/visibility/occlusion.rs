//! Software occlusion culling with a coverage buffer, exact and within the frame.
//!
//! Cells of the world are visited in order of their distance from the eye's cell along the axes. No ray ever comes
//! back to a lesser distance, so whatever has been visited is in front, and one bit a pixel does the work of a depth
//! buffer. The bits stand for the very pixel centres that the GPU samples, so a wall of many quads has no seams.
//! Within a cell, a [`Sweep`] keeps that order.

use std::collections::VecDeque;
use std::ops::Range;
use std::thread;

use ejecta_hull::{Layer, VolumeId};
use glam::Vec3;

use super::coverage::{CoverageBuffer, PendingCoverage, Strip};
use super::sweep::{STEPS, Sweep};
use super::triangle_culling::{TriangleCuller, Viewport};
use super::{Candidate, GROWTH_LIMIT};
use crate::DrawPath;
use crate::projection::Projection;

/// Cells that touch are at most this many ranks apart.
const NEIGHBOURING_RANKS: i32 = 3;
/// With fewer quads in view than this, starting a thread takes longer than it saves.
const QUADS_WORTH_A_THREAD: u32 = 8000;

pub(crate) struct Occlusion {
    /// The left and right halves of the picture, one for each thread. With one thread, the first tile is the whole
    /// picture.
    tiles: [Tile; 2],
    budget: Budget,
}

#[derive(Clone, Copy)]
struct Budget {
    /// A mesh is culled triangle by triangle if its mean quad spans this many pixels, face-on.
    least_pixels: f32,
    /// Once a tile has rasterised this many quads, it tests only bounding boxes. This also bounds the index buffer.
    quads: u32,
    /// Whether a second core may take half of the picture.
    shared: bool,
}

/// The input that both tiles share.
struct Task<'a> {
    candidates: &'a [Candidate<'a>],
    projection: &'a Projection,
    viewport: Viewport,
    opaque: &'a [Layer],
    budget: Budget,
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
    /// A GPU draws a quad far faster than the CPU can test it, so there only large, near quads are worth rasterising,
    /// as occluders. A software driver takes several times longer than the test, on cores that are idle now.
    pub(crate) fn new(path: DrawPath) -> Self {
        let budget = if path == DrawPath::Software {
            let shared = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
            Budget { least_pixels: 0.0, quads: 2_000_000, shared }
        } else {
            Budget { least_pixels: 48.0, quads: 16_000, shared: false }
        };
        Occlusion { tiles: Default::default(), budget }
    }

    /// Drops the candidates that are hidden, and lists in `indices` the visible triangles of those that are culled
    /// triangle by triangle. `opaque` are the layers that occlude. `near` is the distance to the near plane.
    pub(crate) fn cull(
        &mut self,
        candidates: &mut Vec<Candidate>,
        projection: &Projection,
        near: f32,
        opaque: &[Layer],
        indices: &mut Vec<u32>,
    ) {
        // Only the world's meshes are occluders.
        if candidates.iter().all(|mesh| mesh.key.volume != VolumeId::WORLD) {
            return;
        }
        let task = Task {
            candidates,
            projection,
            viewport: Viewport::new(projection, near),
            opaque,
            budget: self.budget,
        };
        let quads = candidates
            .iter()
            .fold(0_u32, |sum, mesh| sum.saturating_add(mesh.packed.count(opaque, mesh.facing)));
        let ([left, right], width) = (&mut self.tiles, projection.size[0]);
        right.results.clear();
        thread::scope(|scope| {
            let helped = task.budget.shared
                && quads >= QUADS_WORTH_A_THREAD
                && thread::Builder::new().spawn_scoped(scope, || right.cull(&task, width / 2..width)).is_ok();
            left.cull(&task, 0..if helped { width / 2 } else { width });
        });

        let [left, right] = &mut self.tiles;
        right.results.resize(candidates.len(), Visibility::Hidden);
        let mut results = left.results.iter().cloned().zip(right.results.iter().cloned());
        candidates.retain_mut(|mesh| {
            let triangles = match results.next().expect("each candidate has a result") {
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
            let quads = mesh.packed.lists(opaque, mesh.facing).flat_map(|(.., list)| list);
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
        for candidate in task.candidates {
            let out_of_reach =
                |(rank, _): &mut (i32, _)| rank.saturating_add(NEIGHBOURING_RANKS) < candidate.rank;
            while let Some((_, strips)) = self.edges.pop_front_if(out_of_reach) {
                strips.into_iter().for_each(|strip| self.coverage.cover(strip));
            }
            let result = self.test_mesh(task, candidate);
            self.results.push(result);
        }
    }

    fn test_mesh(&mut self, task: &Task, candidate: &Candidate) -> Visibility {
        let area = task
            .viewport
            .pixels_under(&candidate.bounds.grown(GROWTH_LIMIT * (1 << candidate.key.level) as f32));
        if !self.coverage.any_open(&area) {
            return Visibility::Hidden;
        }
        let Some(mesh) = candidate.resident else {
            return Visibility::Whole;
        };
        let scale = task.projection.focal() / candidate.bounds.distance_to(Vec3::ZERO).max(1.0);
        let hides = candidate.world_mesh().is_some();
        let pixels = if hides { candidate.packed.mean_area * scale * scale } else { 0.0 };
        let start = self.triangles.len();
        if pixels < task.budget.least_pixels || start >= task.budget.quads as usize {
            return Visibility::Whole;
        }

        if self.edges.back().is_none_or(|(rank, _)| *rank != candidate.rank) {
            self.edges.push_back((candidate.rank, Vec::new()));
        }
        let edges = &mut self.edges.back_mut().expect("one was just added").1;
        let edges_before = edges.len();
        let faces = self.sweep.order(candidate, &mesh.source, task.opaque);
        TriangleCuller {
            viewport: &task.viewport,
            coverage: &mut self.coverage,
            pending: &mut self.pending,
            edges,
        }
        .cull_mesh(candidate, faces, &mut self.triangles);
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

#[cfg(test)]
mod tests {
    use ejecta_hull::{Hull, Mode};
    use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};

    use super::*;
    use crate::store::{Caps, Pool, Store};
    use crate::visibility::Viewer;
    use crate::{Camera, Frame, Gpu};

    /// The picture tests exercise the budget of the adapter that they run on. This one checks both against each other.
    #[test]
    fn with_a_gpus_budget_a_room_still_hides_the_world_and_nothing_visible_is_lost() {
        let mut model = Model::default();
        let stone = model.palette.add(Entry::new([99; 3], Material::Stone)).unwrap();
        for ball in Region::new([-6, 0, -12], [6, 3, 0]).points() {
            model.tree.fill(&Ball::new(ball.map(|along| along * 40 + 10), 9), stone);
        }
        model.tree.fill(&Region::new([-40, 0, -10], [40, 50, 60]), stone);
        model.tree.fill(&Region::new([-39, 1, -9], [39, 49, 59]), Id::EMPTY);
        model.tree.fill(&Region::new([8, 18, -10], [14, 24, -9]), Id::EMPTY);
        let gpu = Gpu::open(None).unwrap();
        let layouts = crate::draw::Context::new(&gpu.device, &gpu.queue).layouts;
        let pool = || Pool::new(&gpu.device, &gpu.queue, &layouts.quads);
        let (mut store, caps, mut hull) = (Store::new(pool()), Caps::new(pool()), Hull::new(0, Mode::Greedy));
        hull.add_volume(VolumeId::WORLD, &model);
        hull.finish().unwrap().iter().for_each(|batch| store.apply(batch).unwrap());

        let frame = Frame::new(Camera::new([3.0, 20.0, 40.0], [0.0, 20.0, 0.0]), [1280, 720]);
        let projection = Projection::new(&frame.camera, frame.size);
        let in_frustum =
            Viewer::for_camera(&projection, &frame, &store.world().cells).select(&store, &caps).len();
        let [light, thorough] = [DrawPath::Gpu, DrawPath::Software].map(|path| {
            let mut meshes =
                Viewer::for_camera(&projection, &frame, &store.world().cells).select(&store, &caps);
            Occlusion::new(path).cull(&mut meshes, &projection, 0.05, &[Layer::Opaque], &mut Vec::new());
            meshes.iter().map(|mesh| mesh.key.cell).collect::<Vec<_>>()
        });
        assert!(thorough.iter().any(|cell| cell[2] < -1), "the window shows something");
        assert!(thorough.iter().all(|cell| light.contains(cell)));
        assert!(light.len() * 5 <= in_frustum, "{} of {in_frustum}", light.len());
    }
}
