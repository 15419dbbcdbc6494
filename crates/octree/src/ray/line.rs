//! A ray in floats, and where it enters a box.

use crate::Region;

/// The points `origin + along · direction`. All coordinates are from the grid's corner.
#[derive(Default)]
pub(super) struct Line {
    origin: [f64; 3],
    /// Its longest part is 1 or −1.
    direction: [f64; 3],
    pub(super) inverse: [f64; 3],
    /// Of `direction`, in voxels.
    pub(super) length: f64,
}

/// The first voxel of a ray within a box.
pub(super) struct Start {
    pub(super) voxel: [i32; 3],
    pub(super) along: f64,
    /// The axis of the side that it came through, unless it began inside.
    pub(super) axis: Option<usize>,
}

impl Line {
    /// `None` if the direction is zero, or a number is not finite.
    #[inline]
    pub(super) fn new(origin: [f64; 3], direction: [f64; 3]) -> Option<Self> {
        let longest = direction.iter().fold(0.0, |longest: f64, d| longest.max(d.abs()));
        if longest == 0.0 || !origin.iter().chain(&direction).all(|c| c.is_finite()) {
            return None;
        }
        let mut line = Self::default();
        for i in 0..3 {
            // A part too small to invert becomes +0, whose inverse puts the high side of every cube infinitely far ahead.
            let (part, inverse) = (direction[i] / longest, longest / direction[i]);
            (line.direction[i], line.inverse[i]) =
                if part.abs() < 1e-200 { (0.0, f64::INFINITY) } else { (part, inverse) };
            line.origin[i] = origin[i] - f64::from(Region::WORLD.min[i]);
        }
        line.length = line.direction.iter().map(|d| d * d).sum::<f64>().sqrt();
        Some(line)
    }

    /// Whether it leaves a cube through the high side.
    #[inline]
    pub(super) fn is_rising(&self, axis: usize) -> bool {
        self.direction[axis] >= 0.0
    }

    #[inline]
    fn along_to(&self, axis: usize, plane: i32) -> f64 {
        (f64::from(plane) - self.origin[axis]) * self.inverse[axis]
    }

    /// How far along it the near side of a voxel ahead is. It is never −0.
    #[inline]
    pub(super) fn entry_to(&self, voxel: [i32; 3], axis: usize) -> f64 {
        self.along_to(axis, voxel[axis] + i32::from(!self.is_rising(axis))).abs()
    }

    /// The same for the far side.
    #[inline]
    pub(super) fn exit_from(&self, voxel: [i32; 3], axis: usize) -> f64 {
        self.along_to(axis, voxel[axis] + i32::from(self.is_rising(axis)))
    }

    /// `None` if it misses `bounds`.
    #[inline]
    pub(super) fn enter(&self, bounds: Region) -> Option<Start> {
        let is_outside =
            |i: usize| !(f64::from(bounds.min[i])..f64::from(bounds.max[i])).contains(&self.origin[i]);
        let (mut start, mut exit) = (Start { voxel: [0; 3], along: 0.0, axis: None }, f64::INFINITY);
        for axis in 0..3 {
            let (sides, far) = ([bounds.min[axis], bounds.max[axis]], usize::from(self.is_rising(axis)));
            let leaves = self.along_to(axis, sides[far]);
            if is_outside(axis) {
                if self.direction[axis] == 0.0 || leaves <= 0.0 {
                    return None;
                }
                let enters = self.along_to(axis, sides[1 - far]);
                if enters >= start.along {
                    (start.along, start.axis) = (enters, Some(axis));
                }
            }
            exit = exit.min(leaves);
        }
        for i in 0..3 {
            let coordinate = self.origin[i] + start.along * self.direction[i];
            start.voxel[i] = (coordinate as i32).max(bounds.min[i]).min(bounds.max[i] - 1);
        }
        (start.along <= exit).then_some(start)
    }
}
