//! Per-triangle occlusion culling: finds the triangles of a mesh that fall on the centre of a pixel that is still open,
//! meaning not yet set in the coverage buffer.

use ejecta_octree::Direction;
use glam::{Mat3A, Vec2, Vec3, Vec3A};
use wide::f32x4;

use super::coverage::{CoverageBuffer, PendingCoverage, Rectangle, Strip};
use super::raster::{BOTH_TRIANGLES, ROUNDING, Rasteriser, centres_before, shuffle};
use super::sweep::SweptQuad;
use super::{Candidate, GROWTH_LIMIT, GROWTH_PIXELS};
use crate::bounds::Bounds;
use crate::projection::Projection;

/// Quads are projected this many at a time before any is tested. Projection is a long dependency chain and the test an
/// unpredictable branch; interleaved, each misprediction would stall on the chain.
const BATCH: usize = 64;
/// A point that is not this many voxels before the eye is not divided by its depth.
const LEAST_DEPTH: f32 = 0.01;

pub(super) struct Viewport {
    pixels_from_relative: Mat3A,
    /// The column and row at the middle of the picture.
    middle: Vec2,
    /// The clamp for a rectangle's (x, y, x, y): half a pixel past the last column and row.
    limits: f32x4,
    focal: f32,
    forward: Vec3,
    /// A quad whose plane is nearer than this may be cut by the near plane, or be rounded too coarsely to trust.
    clearance: f32,
}

impl Viewport {
    pub(super) fn new(projection: &Projection, near: f32) -> Self {
        let limits = projection.half_size() * 2.0 - 0.5;
        Viewport {
            pixels_from_relative: projection.pixels_from_relative().into(),
            middle: projection.half_size() - 0.5,
            limits: corners(limits, limits),
            focal: projection.focal(),
            forward: projection.forward,
            clearance: (near * projection.slant()).max(0.25),
        }
    }

    /// The pixels whose centres a box may cover.
    pub(super) fn pixels_under(&self, bounds: &Bounds) -> Rectangle {
        self.pixels_around(bounds.corners().map(|corner| self.pixels_from_relative * Vec3A::from(corner)))
    }

    /// The pixels whose centres the convex hull of homogeneous points may cover.
    fn pixels_around<const N: usize>(&self, points: [Vec3A; N]) -> Rectangle {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in points.into_iter().filter(|point| point.z >= LEAST_DEPTH) {
            let pixel = point.truncate() / point.z + self.middle;
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        // A line that leaves by the plane of the eye runs off the picture toward where it crosses that plane.
        for behind in points.into_iter().filter(|point| point.z < LEAST_DEPTH) {
            for ahead in points.into_iter().filter(|point| point.z >= LEAST_DEPTH) {
                let crossing = behind.lerp(ahead, (LEAST_DEPTH - behind.z) / (ahead.z - behind.z));
                let pixel = crossing.truncate() / LEAST_DEPTH + self.middle;
                (low, high) = (low.min(pixel), high.max(pixel));
            }
        }
        self.centres_within(corners(low - ROUNDING, high + ROUNDING))
    }

    /// `ends` holds the least x and y, and then the greatest.
    #[inline(always)]
    fn centres_within(&self, ends: f32x4) -> Rectangle {
        let [left, bottom, right, top] = centres_before(ends, self.limits);
        Rectangle { columns: left..right.max(left), rows: bottom..top.max(bottom) }
    }
}

pub(super) struct TriangleCuller<'a> {
    pub(super) viewport: &'a Viewport,
    pub(super) coverage: &'a mut CoverageBuffer,
    /// The pending coverage of each step of the sweep. All are empty between meshes.
    pub(super) pending: &'a mut [PendingCoverage],
    /// Receives the pixels on quads' edges, as [`Rasteriser::edges`] does.
    pub(super) edges: &'a mut Vec<Strip>,
}

/// The rasteriser's set-up that the quads of one mesh and direction share. Points are homogeneous, as
/// [`Rasteriser::general_quad`] takes them.
struct QuadSetup {
    /// Where a quad of voxel (0, 0, 0) begins, and how far each axis moves it.
    origin: Vec3A,
    axes: Mat3A,
    /// The mesh's axes along a quad's width and height.
    sides: [usize; 2],
    winding: f32,
    /// How many voxels the eye is in front of a quad: for voxel (0, 0, 0), and more for each axis.
    ahead: f32,
    ahead_by_axis: Vec3A,
    /// Divided by the eye's distance from a quad's plane, this bounds how much the vertex shader grows the quad, in the
    /// mesh's units.
    growth: f32,
    /// The most pixels that one of the mesh's units spans.
    magnification: f32,
    clearance: f32,
}

impl QuadSetup {
    fn new(viewport: &Viewport, mesh: &Candidate, origin: Vec3, direction: Direction) -> Self {
        let (axis, unit) = (direction.axis(), mesh.packed.place.axes.x_axis.length());
        let (sign, plane) = if direction.is_positive() { (1.0, 1.0) } else { (-1.0, 0.0) };
        let origin = origin + mesh.packed.place.axes.col(axis) * plane;
        let axes = viewport.pixels_from_relative * Mat3A::from(mesh.packed.place.axes);
        let farthest = mesh.bounds.min.abs().max(mesh.bounds.max.abs()).length();
        let least_depth =
            mesh.bounds.centre().dot(viewport.forward) - mesh.bounds.reach_along(viewport.forward);
        QuadSetup {
            origin: viewport.pixels_from_relative * Vec3A::from(origin),
            axes,
            sides: [(axis + 1) % 3, (axis + 2) % 3],
            winding: -sign * axes.determinant().signum(),
            ahead: -sign * origin.dot(mesh.packed.place.axes.col(axis)) / unit,
            ahead_by_axis: Vec3A::AXES[axis] * (-sign * unit),
            growth: GROWTH_PIXELS * farthest * farthest / (viewport.focal * unit),
            magnification: viewport.focal * unit * farthest / least_depth.max(LEAST_DEPTH).powi(2),
            clearance: viewport.clearance.max(farthest * 1e-4),
        }
    }
}

/// A quad as [`Rasteriser::small_quad`] takes it.
#[derive(Clone, Default)]
struct Projected {
    x: f32x4,
    y: f32x4,
    reach: f32,
    area: Rectangle,
    /// Whether the quad qualifies for that fast path. If not, the other fields are meaningless.
    is_small: bool,
}

impl QuadSetup {
    /// Returns a quad's corner, width and height as homogeneous vectors, and how far the eye is in front of it.
    #[inline(always)]
    fn place(&self, face: &SweptQuad) -> ([Vec3A; 3], f32) {
        let ([x, y, z], size, [width, height]) = (face.min, face.size, self.sides);
        let voxel = Vec3A::new(x.into(), y.into(), z.into());
        let width = self.axes.col(width) * f32::from(size[width]);
        let height = self.axes.col(height) * f32::from(size[height]);
        ([self.origin + self.axes * voxel, width, height], self.ahead + self.ahead_by_axis.dot(voxel))
    }

    #[inline(always)]
    fn project(&self, viewport: &Viewport, face: &SweptQuad) -> Projected {
        let ([corner, width, height], ahead) = self.place(face);
        let (early, late) =
            (f32x4::from_array([0.0, 1.0, 1.0, 0.0]), f32x4::from_array([0.0, 0.0, 1.0, 1.0]));
        let (wide, high) = if self.winding > 0.0 { (early, late) } else { (late, early) };
        let depth = wide * width.z + high * height.z + corner.z;
        let x = (wide * width.x + high * height.x + corner.x) / depth + viewport.middle.x;
        let y = (wide * width.y + high * height.y + corner.y) / depth + viewport.middle.y;

        let growth = self.growth / ahead;
        let reach = 2.0 * growth * self.magnification + ROUNDING;
        let (low, high) = (pairs(x, y, f32x4::fast_min) - reach, pairs(x, y, f32x4::fast_max) + reach);
        let fits = (high - low).simd_lt(f32x4::splat(Strip::WIDTH as f32 - 1.0)) & depth.simd_gt(f32x4::ONE);
        let is_small = fits.all() & (ahead > self.clearance) & (growth < GROWTH_LIMIT);
        let ([left, bottom, ..], [.., right, top]) = (low.to_array(), high.to_array());
        let area = viewport.centres_within(f32x4::from_array([left, bottom, right, top]));
        Projected {
            x: x - area.columns.start as i32 as f32,
            y: y - area.rows.start as i32 as f32,
            reach,
            area,
            is_small,
        }
    }

    /// The slow path, which tests a quad that is large, very near, nearly edge-on or facing away.
    #[inline(never)]
    fn cull_general_quad(&self, viewport: &Viewport, mut raster: Rasteriser, face: &SweptQuad) -> u8 {
        let (quad, ahead) = self.place(face);
        if ahead <= self.clearance {
            return if ahead > -self.clearance { BOTH_TRIANGLES } else { 0 };
        }
        let growth = self.growth / ahead;
        let [wider, higher] = self.sides.map(|side| self.axes.col(side) * growth.min(GROWTH_LIMIT));
        let (corner, width, height) =
            (quad[0] - wider - higher, quad[1] + 2.0 * wider, quad[2] + 2.0 * higher);
        let area = viewport.pixels_around([corner, corner + width, corner + height, corner + width + height]);
        if !raster.coverage.any_open(&area) {
            return 0;
        }
        raster.general_quad(quad, self.winding, growth < GROWTH_LIMIT, viewport.middle, &area)
    }
}

impl TriangleCuller<'_> {
    /// Appends to `triangles`, for each quad of the lists that face the eye, a bit for each of its two triangles that
    /// is to be drawn. What a full-detail mesh of the world covers stays covered.
    pub(super) fn cull_mesh(
        &mut self,
        candidate: &Candidate,
        origin: Vec3,
        faces: &[SweptQuad],
        triangles: &mut Vec<u8>,
    ) {
        let start = triangles.len();
        triangles.resize(start + faces.len(), 0);
        let planes =
            Direction::ALL.map(|direction| QuadSetup::new(self.viewport, candidate, origin, direction));
        let (mut batch, mut committed) = (Vec::with_capacity(BATCH), 0);
        for faces in faces.chunks(BATCH) {
            batch.clear();
            for face in faces {
                batch.push(planes[usize::from(face.direction)].project(self.viewport, face));
            }
            for (Projected { x, y, reach, area, is_small }, face) in batch.iter().zip(faces) {
                while committed < usize::from(face.reached) {
                    committed += 1;
                    self.coverage.commit(&mut self.pending[committed]);
                }
                let pending = &mut self.pending[usize::from(face.passed)];
                let mut raster = Rasteriser { coverage: self.coverage, pending, edges: self.edges };
                triangles[start + face.index as usize] = match is_small {
                    true => raster.small_quad(*x, *y, *reach, area),
                    false => {
                        planes[usize::from(face.direction)].cull_general_quad(self.viewport, raster, face)
                    }
                };
            }
        }
        for pending in &mut self.pending[committed + 1..] {
            if candidate.world_mesh().is_some() { self.coverage.commit(pending) } else { pending.clear() }
        }
    }
}

/// Folds the lanes of `x`, and those of `y`, into (x, y, x, y).
#[inline(always)]
fn pairs(x: f32x4, y: f32x4, fold: impl Fn(f32x4, f32x4) -> f32x4) -> f32x4 {
    let ([x0, x1, x2, x3], [y0, y1, y2, y3]) = (x.to_array(), y.to_array());
    let halves = fold(f32x4::from_array([x0, y0, x1, y1]), f32x4::from_array([x2, y2, x3, y3]));
    fold(halves, shuffle(halves, [2, 3, 0, 1]))
}

#[inline(always)]
fn corners(low: Vec2, high: Vec2) -> f32x4 {
    f32x4::from_array([low.x, low.y, high.x, high.y])
}
