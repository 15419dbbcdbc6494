//! The geometry of one triangle, made ready for many questions about distance.

use glam::{Mat3A, Vec3, Vec3A};

/// A point this near to an edge, in voxels, is on both sides of it. So rounding leaves no crack between two triangles.
const SEAM: f32 = 0.005;

pub(super) struct Triangle {
    pub corners: [Vec3A; 3],
    /// Of unit length.
    pub normal: Vec3A,
    /// The rest has an edge in each lane, so that all three are worked out at once. These are the x, y and z of its
    /// start, of the way to its end, and of the unit vector in the plane that points away from the triangle.
    starts: Mat3A,
    edges: Mat3A,
    outward: Mat3A,
    lengths: Vec3A,
    inverse_squares: Vec3A,
}

/// The dot product in each lane.
#[inline]
fn dot(a: &Mat3A, b: &Mat3A) -> Vec3A {
    a.x_axis * b.x_axis + a.y_axis * b.y_axis + a.z_axis * b.z_axis
}

/// Where a point lies from a triangle.
pub(super) struct Bearing {
    /// How far it is behind the plane. It is negative in front.
    pub depth: f32,
    /// From the nearest point of the triangle to it.
    pub offset: Vec3A,
    /// Whether it lies straight behind or before the triangle.
    pub is_over: bool,
}

impl Triangle {
    pub(super) fn new(corners: [Vec3; 3], origin: Vec3) -> Option<Self> {
        let [a, b, c] = corners;
        let corners @ [a, b, c] = [(a - origin).into(), (b - origin).into(), Vec3A::from(c - origin)];
        let normal = (b - a).as_dvec3().cross((c - b).as_dvec3()).try_normalize()?.as_vec3a();
        let lanes = |a, b, c| Mat3A::from_cols(a, b, c).transpose();
        let (starts, edges) = (lanes(a, b, c), lanes(b - a, c - b, a - c));
        let squares = dot(&edges, &edges);
        let lengths = squares.map(f32::sqrt);
        let outward = lanes(
            (b - a).cross(normal) / lengths.x,
            (c - b).cross(normal) / lengths.y,
            (a - c).cross(normal) / lengths.z,
        );
        Some(Self { corners, normal, starts, edges, outward, lengths, inverse_squares: squares.recip() })
    }

    /// From each edge's start to a point.
    #[inline]
    fn offsets(&self, point: Vec3A) -> Mat3A {
        Mat3A::from_cols(Vec3A::splat(point.x), Vec3A::splat(point.y), Vec3A::splat(point.z)) - self.starts
    }

    #[inline]
    pub(super) fn depth(&self, point: Vec3A) -> f32 {
        self.normal.dot(self.corners[0] - point)
    }

    /// Whether a point lies straight behind or before the triangle, whatever the rounding.
    #[inline]
    pub(super) fn is_well_over(&self, point: Vec3A) -> bool {
        dot(&self.offsets(point), &self.outward).max_element() < -SEAM
    }

    /// The bearing of such a point.
    #[inline]
    pub(super) fn over(&self, point: Vec3A) -> Bearing {
        let depth = self.depth(point);
        Bearing { depth, offset: -self.normal * depth, is_over: true }
    }

    /// `None` if the point is farther away than `reach`.
    #[inline(always)]
    pub(super) fn bearing(&self, point: Vec3A, reach: f32) -> Option<Bearing> {
        let depth = self.depth(point);
        if depth.abs() > reach {
            return None;
        }
        let offsets = self.offsets(point);
        let farthest = dot(&offsets, &self.outward).max_element();
        let is_within_box = || {
            let [a, b, c] = self.corners;
            let foot = point + self.normal * depth;
            (a.min(b).min(c) - foot).max(foot - a.max(b).max(c)).max_element() <= 2.0 * SEAM
        };
        // Along a sliver, the seams of its two long edges would reach far beyond its tip.
        if farthest <= 0.0 || farthest <= SEAM && is_within_box() {
            return Some(self.over(point));
        }
        if farthest * farthest + depth * depth > reach * reach {
            return None;
        }
        let along = (dot(&offsets, &self.edges) * self.inverse_squares).clamp(Vec3A::ZERO, Vec3A::ONE);
        let Mat3A { x_axis, y_axis, z_axis } = self.edges;
        let from_edges = offsets - Mat3A::from_cols(x_axis * along, y_axis * along, z_axis * along);
        let squares = dot(&from_edges, &from_edges);
        let nearest = squares.min_element();
        let edge = squares.cmpeq(Vec3A::splat(nearest)).bitmask().trailing_zeros() as usize;
        (nearest <= reach * reach && edge < 3).then(|| Bearing {
            depth,
            offset: from_edges.row(edge),
            is_over: false,
        })
    }

    /// The barycentric weights of the corners at a point of the triangle.
    pub(super) fn weights(&self, point: Vec3A) -> Vec3 {
        let areas = (-dot(&self.offsets(point), &self.outward)).max(Vec3A::ZERO) * self.lengths;
        let sum = areas.element_sum();
        if sum > 0.0 { Vec3::new(areas.y, areas.z, areas.x) / sum } else { Vec3::splat(1.0 / 3.0) }
    }

    /// The axis that the normal is nearest to.
    pub(super) fn main_axis(&self) -> usize {
        self.normal.abs().max_position()
    }

    /// The span along one axis in which the triangle comes within `reach` of the plane in which another is `at`.
    pub(super) fn span(&self, [along, across]: [usize; 2], at: f32, reach: f32) -> [f32; 2] {
        let (start, way) = (at - self.starts.col(across), self.edges.col(across));
        let (near, far) = ((start - reach) / way, (start + reach) / way);
        let (first, last) = (near.min(far).max(Vec3A::ZERO), near.max(far).min(Vec3A::ONE));
        let place = |share: Vec3A| self.starts.col(along) + self.edges.col(along) * share;
        let (is_near, a, b) = (first.cmple(last), place(first), place(last));
        let low = Vec3A::select(is_near, a.min(b), Vec3A::MAX).min_element();
        [low - reach, Vec3A::select(is_near, a.max(b), Vec3A::MIN).max_element() + reach]
    }
}
