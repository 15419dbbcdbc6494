//! Finds which triangles of a mesh fall on the centre of a pixel that is still open.
//!
//! Points are homogeneous: (x, y, 1) in pixels, times the depth. A quad's edge is then the cross product of a corner
//! and a side, and needs no clipping even where the quad passes behind the eye.

use std::ops::Range;

use ejecta_hull::{Layer, Mesh};
use ejecta_octree::Direction;
use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::coverage::{Coverage, Strip};
use super::{Candidate, GROWTH_LIMIT, GROWTH_PIXELS, Lens};
use crate::bounds::Bounds;
use crate::store::Shape;

/// The GPU snaps vertices to 1/256 of a pixel, and neither it nor this module computes exactly.
const ROUNDING: f32 = 0.008;
/// In pixels: the GPU may draw a centre this far outside a quad, and none of its neighbours one this far inside.
const DOUBT: f32 = GROWTH_PIXELS + ROUNDING;
/// In pixels: the GPU is sure to draw a centre this far outside a quad.
const SURE: f32 = GROWTH_PIXELS - ROUNDING;
/// A quad that is at most this many pixels wide is tested pixel by pixel; a wider one, by the ends of each row.
const NARROW: u32 = 6;

/// The two triangles of a quad, as bits, and their corners. The first holds corner 0.
const BOTH_TRIANGLES: u32 = 0b11;
const TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [2, 1, 3]];

pub(super) struct Screen {
    pixels_from_relative: Mat3A,
    /// The column and row at the middle of the picture.
    middle: Vec2,
    size: Vec2,
    focal: f32,
    /// A quad whose plane is nearer than this may be cut by the near plane, or be rounded too coarsely to trust.
    clearance: f32,
}

impl Screen {
    pub(super) fn new(lens: &Lens, near: f32) -> Self {
        Screen {
            pixels_from_relative: lens.pixels_from_relative().into(),
            middle: lens.half_size() - 0.5,
            size: lens.half_size() * 2.0,
            focal: lens.focal(),
            clearance: (near * lens.slant()).max(0.25),
        }
    }

    /// Columns and rows of the pixels whose centres a box may cover.
    pub(super) fn pixels_under(&self, bounds: &Bounds) -> (Range<u32>, Range<u32>) {
        let corners = bounds.corners().map(|corner| self.pixels_from_relative * Vec3A::from(corner));
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for corner in corners {
            if corner.z < 0.01 {
                return self.centres_within(Vec2::NEG_INFINITY, Vec2::INFINITY);
            }
            let pixel = corner.truncate() / corner.z;
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        self.centres_within(low, high)
    }

    #[inline(always)]
    fn centres_within(&self, low: Vec2, high: Vec2) -> (Range<u32>, Range<u32>) {
        // Adding one and truncating gives the first centre past a point.
        let middle = Vec4::new(self.middle.x, self.middle.y, self.middle.x, self.middle.y);
        let margin = Vec4::new(1.0 - ROUNDING, 1.0 - ROUNDING, 1.0 + ROUNDING, 1.0 + ROUNDING);
        let size = Vec4::new(self.size.x, self.size.y, self.size.x, self.size.y);
        let ends =
            (Vec4::new(low.x, low.y, high.x, high.y) + middle + margin).max(Vec4::ZERO).min(size).as_uvec4();
        (ends.x..ends.z, ends.y..ends.w)
    }
}

/// The four edges of a quad: `a * x + b * y + c` is positive inside, and `length` times the distance in pixels. The
/// lanes are the edges where the width begins, where it ends, where the height begins and where it ends.
struct Edges {
    a: Vec4,
    b: Vec4,
    c: Vec4,
    length: Vec4,
}

impl Edges {
    /// `outward` is 1 or −1, whichever makes the inside positive.
    #[inline(always)]
    fn new(corner: Vec3A, width: Vec3A, height: Vec3A, outward: f32) -> Self {
        let (left, bottom, whole) = (height.cross(corner), corner.cross(width), width.cross(height));
        let lines = [left, whole - left, bottom, whole - bottom].map(|line| (line * outward).extend(0.0));
        let lanes = glam::Mat4::from_cols(lines[0], lines[1], lines[2], lines[3]).transpose();
        let (a, b, c) = (lanes.x_axis, lanes.y_axis, lanes.z_axis);
        Edges { a, b, c, length: (a * a + b * b).sqrt() }
    }

    /// The columns of a row that are no more than `margin` pixels outside. `row` is `b * y + c`.
    #[inline(always)]
    fn span(&self, row: Vec4, margin: f32, screen: &Screen) -> Range<u32> {
        // An edge along the row crosses it infinitely far away, on the side that keeps all of it or none.
        let a = Vec4::select(self.a.cmpeq(Vec4::ZERO), Vec4::splat(1e-20), self.a);
        let crossings = -(row + self.length * margin) / a;
        let rising = a.cmpgt(Vec4::ZERO);
        let first = Vec4::select(rising, crossings, Vec4::NEG_INFINITY).max_element();
        let last = Vec4::select(rising, Vec4::INFINITY, crossings).min_element();
        let column = |x: f32| (x + screen.middle.x + 1.0).min(screen.size.x) as u32;
        column(first)..column(last)
    }
}

pub(super) struct Sieve<'a> {
    pub(super) screen: &'a Screen,
    pub(super) coverage: &'a Coverage,
    /// Receives the open pixels that a quad covers and that no neighbour of it can reach.
    pub(super) inside: &'a mut Vec<Strip>,
    /// Receives the rest of the open pixels that a quad is sure to cover.
    pub(super) edges: &'a mut Vec<Strip>,
    /// Receives the vertices of the triangles to draw, counted from the mesh's first.
    pub(super) indices: &'a mut Vec<u32>,
}

impl Sieve<'_> {
    pub(super) fn mesh(&mut self, candidate: &Candidate, mesh: &Mesh, layers: &[Layer]) {
        for &layer in layers {
            for direction in Direction::ALL.into_iter().filter(|way| candidate.facing >> way.index() & 1 != 0)
            {
                let first = candidate.packed.list(layer, direction.index()).start;
                self.list(candidate, direction, first, mesh.quads(layer, direction).iter().map(Shape::of));
            }
        }
    }

    fn list(
        &mut self,
        mesh: &Candidate,
        direction: Direction,
        first: u32,
        shapes: impl Iterator<Item = Shape>,
    ) {
        let screen = self.screen;
        let axis = direction.axis();
        let unit = mesh.axes.x_axis.length();
        let origin = screen.pixels_from_relative * Vec3A::from(mesh.origin);
        let axes = screen.pixels_from_relative * Mat3A::from(mesh.axes);
        let [along_width, along_height] = [1, 2].map(|turn| axes.col((axis + turn) % 3));

        // The eye is `ahead_of_origin + ahead_per_unit * plane` voxels in front of a quad.
        let sign = if direction.is_positive() { 1.0 } else { -1.0 };
        let ahead_of_origin = -sign * mesh.origin.dot(mesh.axes.col(axis)) / unit;
        let ahead_per_unit = Vec3A::from(Vec3::AXES[axis]) * (-sign * unit);
        let outward = -sign * axes.determinant().signum();
        // The shader grows a quad by no more than this over the eye's distance from its plane, in the mesh's units.
        let farthest = mesh.bounds.min.abs().max(mesh.bounds.max.abs()).length();
        let growth = GROWTH_PIXELS * farthest * farthest / (screen.focal * unit);
        let clearance = screen.clearance.max(farthest * 1e-4);

        for (number, shape) in (first..).zip(shapes) {
            let local = Vec3A::from(shape.corner().as_ivec3().as_vec3());
            let ahead = ahead_of_origin + ahead_per_unit.dot(local);
            let triangles = if ahead > clearance {
                let [width, height] = shape.size().map(|side| side as i32 as f32);
                let quad = [origin + axes * local, along_width * width, along_height * height];
                let spare = (growth / ahead).min(GROWTH_LIMIT);
                let (columns, rows) = self.pixels_under(quad, along_width * spare, along_height * spare);
                if columns.is_empty() || !self.coverage.any_open(columns.clone(), rows.clone()) {
                    continue;
                }
                let edges = Edges::new(quad[0], quad[1], quad[2], outward);
                // Where the limit holds growth back, nothing outside the quad is sure to be drawn.
                let sure = if spare < GROWTH_LIMIT { SURE } else { -ROUNDING };
                if columns.end - columns.start <= NARROW {
                    self.narrow(&edges, sure, columns, rows)
                } else {
                    self.wide(&edges, sure, rows)
                }
            } else if ahead > -clearance {
                BOTH_TRIANGLES
            } else {
                continue;
            };
            for (bit, corners) in TRIANGLES.iter().enumerate() {
                if triangles >> bit & 1 != 0 {
                    self.indices.extend_from_slice(&corners.map(|corner| 4 * number + corner));
                }
            }
        }
    }

    #[inline(always)]
    fn pixels_under(
        &self,
        [corner, width, height]: [Vec3A; 3],
        wider: Vec3A,
        higher: Vec3A,
    ) -> (Range<u32>, Range<u32>) {
        let (corner, width, height) = (corner - wider - higher, width + 2.0 * wider, height + 2.0 * higher);
        let corners = [corner, corner + width, corner + height, corner + width + height];
        let nearest = corners[0].min(corners[1]).min(corners[2].min(corners[3])).z;
        if nearest < 0.01 {
            let behind = corners.iter().all(|corner| corner.z <= 0.0);
            let reach = if behind { Vec2::NEG_INFINITY } else { Vec2::INFINITY };
            return self.screen.centres_within(-reach, reach);
        }
        let [a, b, c, d] = corners.map(|corner| corner / corner.z);
        self.screen.centres_within(a.min(b).min(c.min(d)).truncate(), a.max(b).max(c.max(d)).truncate())
    }

    #[inline(always)]
    fn narrow(&mut self, edges: &Edges, sure: f32, columns: Range<u32>, rows: Range<u32>) -> u32 {
        let (doubt, sure) = (edges.length * DOUBT, edges.length * -sure);
        let diagonal_doubt = doubt.element_sum();
        let left = edges.a * (columns.start as i32 as f32 - self.screen.middle.x) + edges.c;
        let mut triangles = 0;
        for y in rows {
            let strip = Strip { x: columns.start, y, pixels: (1 << (columns.end - columns.start)) - 1 };
            let row = left + edges.b * (y as i32 as f32 - self.screen.middle.y);
            let (mut open, mut inside, mut covered) = (self.coverage.open(strip), 0, 0);
            while open != 0 {
                let column = open.trailing_zeros();
                open &= open - 1;
                let depth = row + edges.a * column as i32 as f32;
                let past_diagonal = depth.z - depth.y;
                let sides = u32::from(past_diagonal < diagonal_doubt)
                    | u32::from(past_diagonal > -diagonal_doubt) << 1;
                triangles |= sides * u32::from(depth.cmpgt(-doubt).all());
                covered |= u64::from(depth.cmpgt(sure).all()) << column;
                inside |= u64::from(depth.cmpgt(doubt).all()) << column;
            }
            if inside != 0 {
                self.inside.push(Strip { pixels: inside, ..strip });
            }
            if covered != inside {
                self.edges.push(Strip { pixels: covered & !inside, ..strip });
            }
        }
        triangles
    }

    fn wide(&mut self, edges: &Edges, sure: f32, rows: Range<u32>) -> u32 {
        let mut triangles = 0;
        for y in rows {
            let row = edges.b * (y as i32 as f32 - self.screen.middle.y) + edges.c;
            let drawn = edges.span(row, DOUBT, self.screen);
            if !self.coverage.any_open(drawn.clone(), y..y + 1) {
                continue;
            }
            triangles = BOTH_TRIANGLES;
            let inside = edges.span(row, -DOUBT, self.screen);
            if inside != drawn {
                self.edges.extend(Strip::across(edges.span(row, sure, self.screen), y));
            }
            self.inside.extend(Strip::across(inside, y));
        }
        triangles
    }
}
