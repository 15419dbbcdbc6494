//! Boxes of voxels.

use std::array::from_fn;

use crate::Direction;

/// A box of voxels, from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// The lowest voxel.
    pub min: [i32; 3],
    /// One past the highest voxel.
    pub max: [i32; 3],
}

impl Region {
    /// Every place that a voxel can have.
    pub const WORLD: Self = Self { min: [-32_768, 0, -32_768], max: [32_768; 3] };

    /// The voxels from `min` up to but not including `max`.
    #[inline]
    pub const fn new(min: [i32; 3], max: [i32; 3]) -> Self {
        Self { min, max }
    }

    /// The box with these two voxels, in any order, at opposite corners.
    #[inline]
    pub fn between(a: [i32; 3], b: [i32; 3]) -> Self {
        Self { min: from_fn(|i| a[i].min(b[i])), max: from_fn(|i| a[i].max(b[i]).saturating_add(1)) }
    }

    /// Its length along each axis, never negative.
    #[inline]
    pub fn size(self) -> [i32; 3] {
        from_fn(|i| self.max[i].saturating_sub(self.min[i]).max(0))
    }

    /// How many voxels it holds.
    pub fn volume(self) -> u64 {
        self.size().iter().fold(1, |volume, &side| volume.saturating_mul(side as u64))
    }

    /// Whether it holds no voxel.
    #[inline]
    pub fn is_empty(self) -> bool {
        (self.min[0] >= self.max[0]) | (self.min[1] >= self.max[1]) | (self.min[2] >= self.max[2])
    }

    /// Whether it holds this voxel.
    #[inline]
    pub fn contains(self, voxel: [i32; 3]) -> bool {
        (0..3).all(|i| self.min[i] <= voxel[i] && voxel[i] < self.max[i])
    }

    /// Whether all of `other` lies within it.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        (0..3).all(|i| self.min[i] <= other.min[i] && other.max[i] <= self.max[i])
    }

    /// Whether the two have a voxel in common.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The voxels in both, which may be none.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: from_fn(|i| self.min[i].max(other.min[i])),
            max: from_fn(|i| self.max[i].min(other.max[i])),
        }
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                min: from_fn(|i| self.min[i].min(other.min[i])),
                max: from_fn(|i| self.max[i].max(other.max[i])),
            },
        }
    }

    /// The box with `margin` more voxels on every side.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        Self {
            min: self.min.map(|c| c.saturating_sub(margin)),
            max: self.max.map(|c| c.saturating_add(margin)),
        }
    }

    /// Its outermost layer of voxels in a direction.
    pub fn side(mut self, direction: Direction) -> Self {
        let axis = direction.axis();
        if direction.is_positive() {
            self.min[axis] = self.max[axis] - 1;
        } else {
            self.max[axis] = self.min[axis] + 1;
        }
        self
    }

    /// The box moved by `offset`.
    #[inline]
    pub fn translated(self, offset: [i32; 3]) -> Self {
        Self {
            min: from_fn(|i| self.min[i].saturating_add(offset[i])),
            max: from_fn(|i| self.max[i].saturating_add(offset[i])),
        }
    }

    /// Its voxels: x fastest, then z, then y.
    pub fn points(self) -> impl Iterator<Item = [i32; 3]> {
        let Self { min, max } = self;
        (min[1]..max[1])
            .flat_map(move |y| (min[2]..max[2]).flat_map(move |z| (min[0]..max[0]).map(move |x| [x, y, z])))
    }
}
