//! Ray casts that cross each empty node in one step.

use std::array::from_fn;

use crate::node::on_grid;
use crate::subtree::{brick_index, octant_bricks};
use crate::{Brick, Direction, Id, NodeKey, Octree, Region, Subtree};

/// The first solid voxel on a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Where it is.
    pub voxel: [i32; 3],
    /// Its ID.
    pub id: Id,
    /// The face through which the ray entered it, or `None` if the ray began inside.
    pub face: Option<Direction>,
    /// From the ray's origin, in voxels.
    pub distance: f64,
}

/// A ray on its way through the grid. All coordinates are from the grid's corner, and so never negative.
struct Walker {
    origin: [f64; 3],
    direction: [f64; 3],
    /// The distance along the ray for one voxel along each axis, with its sign.
    inverse: [f64; 3],
    /// 1 where the ray leaves a cube through its high side, else 0.
    rising: [i32; 3],
    voxel: [i32; 3],
    distance: f64,
    /// The axis of the last step, or 3 before the first.
    axis: usize,
}

impl Octree {
    /// The first solid voxel on the ray from `origin` along `direction`, no farther than `max_distance` voxels.
    ///
    /// `direction` may have any length. One that is zero, or a number that is not finite, hits nothing.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Option<Hit> {
        let bounds = Region::new(on_grid(self.bounds.min), on_grid(self.bounds.max));
        let mut walker = Walker::enter(origin, direction, bounds)?;
        let mut trail = self.trail();
        let id = loop {
            if walker.distance > max_distance || !bounds.contains(walker.voxel) {
                return None;
            }
            let from = walker.voxel;
            trail.descend(&self.arena, from, NodeKey::CELL_LEVEL);
            match self.arena.id(trail.slot()) {
                Id::EMPTY => walker.leave(trail.level),
                Id::HAS_CHILDREN => {
                    if let Some(id) = walker.cross_subtree(self.arena.subtree(trail.slot())) {
                        break id;
                    }
                }
                id => break id,
            }
            trail.level = 32 - walker.moved_from(from).leading_zeros() as u8;
        };
        let face = (walker.axis < 3).then(|| Direction::along(walker.axis, walker.rising[walker.axis] == 0));
        let voxel = from_fn(|i| walker.voxel[i] + Region::WORLD.min[i]);
        (walker.distance <= max_distance).then_some(Hit { voxel, id, face, distance: walker.distance })
    }
}

impl Walker {
    /// Starts at the ray's first voxel within `bounds`.
    #[inline]
    fn enter(origin: [f64; 3], direction: [f64; 3], bounds: Region) -> Option<Self> {
        let longest = direction.iter().fold(0.0, |longest: f64, d| longest.max(d.abs()));
        if longest == 0.0 || !origin.iter().chain(&direction).all(|c| c.is_finite()) {
            return None;
        }
        let scaled = direction.map(|d| d / longest);
        let length = scaled.iter().map(|d| d * d).sum::<f64>().sqrt();
        // A part too small to invert becomes +0, whose inverse puts the high side of every cube infinitely far ahead.
        let direction = scaled.map(|d| if d.abs() < 1e-200 { 0.0 } else { d / length });
        let origin: [f64; 3] = from_fn(|i| origin[i] - f64::from(Region::WORLD.min[i]));
        let rising = direction.map(|d| i32::from(d >= 0.0));
        let mut walker = Self {
            origin,
            direction,
            inverse: direction.map(f64::recip),
            rising,
            voxel: [0; 3],
            distance: 0.0,
            axis: 3,
        };
        let mut exit = f64::INFINITY;
        for axis in 0..3 {
            let sides = [bounds.min[axis], bounds.max[axis]];
            let outside = !(f64::from(sides[0])..f64::from(sides[1])).contains(&origin[axis]);
            if outside && direction[axis] == 0.0 {
                return None;
            }
            let entry = walker.distance_to(axis, sides[1 - rising[axis] as usize]);
            if outside && entry >= walker.distance {
                (walker.distance, walker.axis) = (entry, axis);
            }
            let leaves = walker.distance_to(axis, sides[rising[axis] as usize]);
            if outside && leaves <= 0.0 {
                return None;
            }
            exit = exit.min(leaves);
        }
        walker.voxel = from_fn(|i| walker.coordinate(i).clamp(bounds.min[i], bounds.max[i] - 1));
        (walker.distance <= exit).then_some(walker)
    }

    #[inline]
    fn distance_to(&self, axis: usize, plane: i32) -> f64 {
        (f64::from(plane) - self.origin[axis]) * self.inverse[axis]
    }

    #[inline]
    fn coordinate(&self, axis: usize) -> i32 {
        (self.origin[axis] + self.distance * self.direction[axis]) as i32
    }

    /// The bits in which the voxel differs from an earlier one. The highest gives their common ancestor.
    #[inline]
    fn moved_from(&self, from: [i32; 3]) -> i32 {
        (self.voxel[0] ^ from[0]) | (self.voxel[1] ^ from[1]) | (self.voxel[2] ^ from[2])
    }

    /// Steps to the first voxel past the node of `level` that holds the current one.
    #[inline]
    fn leave(&mut self, level: u8) {
        let sides: [i32; 3] = from_fn(|i| ((self.voxel[i] >> level) + self.rising[i]) << level);
        let axis;
        (self.distance, axis) = nearest(from_fn(|i| self.distance_to(i, sides[i])));
        self.axis = axis;
        self.voxel = from_fn(|i| {
            // Rounding must neither take the ray back nor out through another side.
            let (here, last) = (self.voxel[i], sides[i] - self.rising[i]);
            let within = self.coordinate(i).max(here.min(last)).min(here.max(last));
            if i == axis { sides[i] + self.rising[i] - 1 } else { within }
        });
    }

    /// Goes on to the first solid voxel of a cell, or to the first voxel past it.
    #[inline]
    fn cross_subtree(&mut self, subtree: &Subtree) -> Option<Id> {
        let entered = self.voxel;
        while self.moved_from(entered) >> NodeKey::CELL_LEVEL == 0 {
            let index = brick_index(self.voxel);
            if subtree.occupied >> index & 1 == 0 {
                self.leave(NodeKey::BRICK_LEVEL + u8::from(subtree.occupied & octant_bricks(index) == 0));
            } else if let Some(id) = self.cross_brick(subtree.brick(index)) {
                return Some(id);
            }
        }
        None
    }

    /// The same for a brick, voxel by voxel.
    #[inline]
    fn cross_brick(&mut self, brick: Brick<'_>) -> Option<Id> {
        let entered = self.voxel;
        let mut next: [f64; 3] = from_fn(|i| self.distance_to(i, self.voxel[i] + self.rising[i]));
        while !brick.occupancy.get(self.voxel) {
            (self.distance, self.axis) = nearest(next);
            self.voxel[self.axis] += 2 * self.rising[self.axis] - 1;
            next[self.axis] += self.inverse[self.axis].abs();
            if self.moved_from(entered) >> NodeKey::BRICK_LEVEL != 0 {
                return None;
            }
        }
        Some(brick.get(self.voxel))
    }
}

/// The least of three distances, and its axis.
#[inline]
fn nearest([x, y, z]: [f64; 3]) -> (f64, usize) {
    let (least, axis) = if y < x { (y, 1) } else { (x, 0) };
    if z < least { (z, 2) } else { (least, axis) }
}
