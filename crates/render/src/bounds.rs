//! Axis-aligned boxes.

use glam::{BVec3, IVec3, Mat3, Vec3};

/// A box, in voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
}

impl Bounds {
    /// Holds nothing, and changes nothing in a union.
    pub(crate) const EMPTY: Bounds = Bounds { min: Vec3::splat(1e30), max: Vec3::splat(-1e30) };

    pub(crate) fn of_cell(cell: IVec3, level: u8) -> Self {
        let side = (32 << level) as f32;
        Bounds { min: cell.as_vec3() * side, max: (cell + 1).as_vec3() * side }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub(crate) fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    pub(crate) fn half_size(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    pub(crate) fn union(&self, other: &Bounds) -> Self {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn intersection(&self, other: &Bounds) -> Self {
        Bounds { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(crate) fn grown(&self, margin: f32) -> Self {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn moved(&self, offset: Vec3) -> Self {
        Bounds { min: self.min + offset, max: self.max + offset }
    }

    /// The box around this one once it has been mapped by `axes` and moved.
    pub(crate) fn placed(&self, axes: &Mat3, offset: Vec3) -> Self {
        let centre = *axes * self.centre() + offset;
        let half_size = axes.abs() * self.half_size();
        Bounds { min: centre - half_size, max: centre + half_size }
    }

    /// Half of the box's extent along a unit vector.
    pub(crate) fn reach_along(&self, direction: Vec3) -> f32 {
        self.half_size().dot(direction.abs())
    }

    pub(crate) fn nearest_to(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        self.nearest_to(point).distance(point)
    }

    pub(crate) fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }
}
