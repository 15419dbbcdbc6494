//! Ray casts that cross each empty node in one step.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::node::on_grid;
use crate::{Direction, Id, Mask, NodeKey, Octree, Region, Subtree};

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
#[derive(Default)]
struct Walker {
    origin: [f64; 3],
    direction: [f64; 3],
    /// The distance along the ray for one voxel along each axis, with its sign.
    inverse: [f64; 3],
    /// The same without its sign, in fixed point.
    stride: [i64; 3],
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
        let (mut trail, core) = self.trail_from_core();
        let bounds = Region::new([0; 3], [core.size(); 3]).translated(on_grid(core.origin()));
        let mut walker = Walker::enter(origin, direction, bounds)?;
        let entered = walker.voxel;
        let id = loop {
            if walker.distance > max_distance || walker.moved_from(entered) >> core.level() != 0 {
                return None;
            }
            let from = walker.voxel;
            trail.descend(&self.arena, from, NodeKey::CELL_LEVEL);
            match self.arena.id(trail.slot()) {
                Id::EMPTY => (walker.voxel, walker.distance, walker.axis) = walker.past(trail.level),
                Id::HAS_CHILDREN => {
                    // The way out does not depend on the search, so the processor can find it meanwhile.
                    self.arena.prefetch(trail.slot());
                    let past = walker.past(NodeKey::CELL_LEVEL);
                    if let Some(id) = walker.search_cell(self.arena.subtree(trail.slot())) {
                        break id;
                    }
                    (walker.voxel, walker.distance, walker.axis) = past;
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
        let scaled = [direction[0] / longest, direction[1] / longest, direction[2] / longest];
        let length = scaled.iter().map(|d| d * d).sum::<f64>().sqrt();
        let mut walker = Self { axis: 3, ..Self::default() };
        for i in 0..3 {
            // A part too small to invert becomes +0, whose inverse puts the high side of every cube infinitely far ahead.
            walker.direction[i] = if scaled[i].abs() < 1e-200 { 0.0 } else { scaled[i] / length };
            walker.origin[i] = origin[i] - f64::from(Region::WORLD.min[i]);
            walker.inverse[i] = walker.direction[i].recip();
            walker.stride[i] = fixed(walker.inverse[i].abs());
            walker.rising[i] = i32::from(walker.direction[i] >= 0.0);
        }
        if (0..3).all(|i| (f64::from(bounds.min[i])..f64::from(bounds.max[i])).contains(&walker.origin[i])) {
            walker.voxel = [walker.origin[0] as i32, walker.origin[1] as i32, walker.origin[2] as i32];
            return Some(walker);
        }
        let Self { origin, direction, rising, .. } = walker;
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
        walker.voxel =
            from_fn(|i| walker.coordinate(i, walker.distance).clamp(bounds.min[i], bounds.max[i] - 1));
        (walker.distance <= exit).then_some(walker)
    }

    #[inline]
    fn distance_to(&self, axis: usize, plane: i32) -> f64 {
        (f64::from(plane) - self.origin[axis]) * self.inverse[axis]
    }

    /// The voxel coordinate at a distance along the ray, which must be within the grid or near it.
    #[inline(always)]
    fn coordinate(&self, axis: usize, distance: f64) -> i32 {
        // Between 2²⁰ and 2²¹, the upper half of a float's bits ends in its whole part. A cast would also saturate.
        const BIAS: f64 = (3 << 19) as f64;
        let biased = (self.origin[axis] + BIAS) + distance * self.direction[axis];
        ((biased.to_bits() >> 32) as i32).wrapping_sub((BIAS.to_bits() >> 32) as i32)
    }

    /// The bits in which the voxel differs from an earlier one. The highest gives their common ancestor.
    #[inline]
    fn moved_from(&self, from: [i32; 3]) -> i32 {
        (self.voxel[0] ^ from[0]) | (self.voxel[1] ^ from[1]) | (self.voxel[2] ^ from[2])
    }

    /// The first voxel past the node of `level` that holds the current one, the distance to it, and the axis crossed.
    #[inline(always)]
    fn past(&self, level: u8) -> ([i32; 3], f64, usize) {
        let side = |i: usize| ((self.voxel[i] >> level) + self.rising[i]) << level;
        let sides = [side(0), side(1), side(2)];
        let (distance, axis) = nearest([
            self.distance_to(0, sides[0]),
            self.distance_to(1, sides[1]),
            self.distance_to(2, sides[2]),
        ]);
        let mut voxel = self.voxel;
        for (i, side) in sides.into_iter().enumerate() {
            // Rounding must neither take the ray back nor out through another side.
            let (here, last) = (voxel[i], side - self.rising[i]);
            let within = self.coordinate(i, distance).max(here.min(last)).min(here.max(last));
            voxel[i] = select_unpredictable(i == axis, side + self.rising[i] - 1, within);
        }
        (voxel, distance, axis)
    }

    /// The first solid voxel of the cell that the ray has just entered. If there is none, the ray has not moved.
    #[inline(always)]
    fn search_cell(&mut self, subtree: &Subtree) -> Option<Id> {
        let (entered, mut bricks) =
            (self.voxel, March::<4>::new(self, self.voxel, self.distance, NodeKey::BRICK_LEVEL));
        let mut distance = self.distance;
        loop {
            let [x, y, z] = bricks.place();
            let index = (16 * y + 4 * z + x) as usize;
            if subtree.occupied >> index & 1 != 0 {
                let within = |i: usize, place: i32| {
                    let low = (entered[i] & !31) + 8 * place;
                    self.coordinate(i, distance).max(low).min(low + 7)
                };
                let first = [within(0, x), within(1, y), within(2, z)];
                if let Some((voxels, distance)) = self.search_brick(subtree.occupancy(index), first, distance)
                {
                    let last = if voxels.has_moved() { voxels.last_axis() } else { bricks.last_axis() };
                    self.axis = if voxels.has_moved() || bricks.has_moved() { last } else { self.axis };
                    self.distance = distance;
                    self.voxel = from_fn(|i| (first[i] & !7) + voxels.place()[i]);
                    return Some(subtree.brick(index).get(self.voxel));
                }
            }
            distance = self.distance + bricks.step()? as f64 * FIXED_UNIT;
        }
    }

    /// The same for a brick, which the ray enters at the voxel `first`.
    #[inline(always)]
    fn search_brick(&self, solid: &Mask, first: [i32; 3], distance: f64) -> Option<(March<8>, f64)> {
        let (mut voxels, mut walked) = (March::<8>::new(self, first, distance, 0), 0);
        while !solid.get(voxels.place()) {
            walked = voxels.step()?;
        }
        Some((voxels, distance + walked as f64 * FIXED_UNIT))
    }
}

/// A walk through a grid of `SIDE`³ cubes, one at a time (Amanatides and Woo, 1987). Which side comes next cannot be
/// guessed, so a step has no branch but the one that ends the walk.
struct March<const SIDE: i32> {
    /// The distances at which the ray leaves the current cube, and from one such crossing to the next.
    /// They are in fixed point, from where the walk began: integers are compared and selected fastest.
    next: [i64; 3],
    stride: [i64; 3],
    /// One byte for each coordinate, plus `SIDE`: that bit is set exactly while it is within the grid.
    place: i32,
    steps: [i32; 3],
    last_step: i32,
}

impl<const SIDE: i32> March<SIDE> {
    const WITHIN: i32 = SIDE * 0x01_01_01;

    /// Starts at the cube of `level` that holds `voxel`, `distance` along the ray.
    #[inline(always)]
    fn new(ray: &Walker, voxel: [i32; 3], distance: f64, level: u8) -> Self {
        let mut march =
            Self { next: [0; 3], stride: [0; 3], place: Self::WITHIN, steps: [0; 3], last_step: 0 };
        for (i, coordinate) in voxel.into_iter().enumerate() {
            march.next[i] =
                fixed(ray.distance_to(i, ((coordinate >> level) + ray.rising[i]) << level) - distance);
            march.stride[i] = ray.stride[i] << level;
            march.place |= (coordinate >> level & (SIDE - 1)) << (8 * i);
            march.steps[i] = (2 * ray.rising[i] - 1) << (8 * i);
        }
        march
    }

    #[inline(always)]
    fn place(&self) -> [i32; 3] {
        [self.place & (SIDE - 1), self.place >> 8 & (SIDE - 1), self.place >> 16 & (SIDE - 1)]
    }

    /// Goes to the next cube and returns how far the walk has come, unless that leaves the grid.
    #[inline(always)]
    fn step(&mut self) -> Option<i64> {
        let [x, y, z] = self.next;
        let (in_plane, step) = select_unpredictable(y < x, (y, self.steps[1]), (x, self.steps[0]));
        let along_z = z < in_plane;
        self.last_step = select_unpredictable(along_z, self.steps[2], step);
        self.next = [
            select_unpredictable(x <= y.min(z), x + self.stride[0], x),
            select_unpredictable(y < x.min(z + 1), y + self.stride[1], y),
            select_unpredictable(along_z, z + self.stride[2], z),
        ];
        self.place += self.last_step;
        (self.place & Self::WITHIN == Self::WITHIN).then_some(in_plane.min(z))
    }

    #[inline]
    fn has_moved(&self) -> bool {
        self.last_step != 0
    }

    #[inline]
    fn last_axis(&self) -> usize {
        self.last_step.trailing_zeros() as usize / 8
    }
}

/// The unit of fixed-point distances, in voxels.
const FIXED_UNIT: f64 = 1.0 / (1_u64 << 44) as f64;

/// A distance in fixed point. Whatever is farther than a cell is wide comes out as 128 voxels, so sums cannot overflow.
#[inline(always)]
fn fixed(distance: f64) -> i64 {
    // Between 256 and 512, the low bits of a float count in this unit.
    ((if distance < 128.0 { distance } else { 128.0 }) + 256.0).to_bits() as i64 - 256_f64.to_bits() as i64
}

/// The least of three distances, and its axis.
#[inline(always)]
fn nearest([x, y, z]: [f64; 3]) -> (f64, usize) {
    let least = if y < x { y } else { x };
    (if z < least { z } else { least }, select_unpredictable(z < least, 2, usize::from(y < x)))
}
