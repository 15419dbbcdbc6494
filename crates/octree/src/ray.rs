//! Ray casts that cross each empty node in one step.
//!
//! Floats serve only to enter the tree and to measure the hit. The walk between is in whole numbers, so it meets the
//! same voxels whatever the sizes of the nodes that it crosses.

mod clock;
mod line;

use std::array::from_fn;

use clock::{Clock, March, earliest};
use line::Line;

use crate::arena::Slot;
use crate::node::{child_index, on_grid};
use crate::{Direction, Id, NodeKey, Octree, Region, Subtree};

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

impl Octree {
    /// The first solid voxel on the ray from `origin` along `direction`, no farther than `max_distance` voxels.
    ///
    /// `direction` may have any length. One that is zero, or a number that is not finite, hits nothing.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Option<Hit> {
        let (trail, core) = self.core();
        let line = Line::new(origin, direction)?;
        let start = line.enter(Region::new([0; 3], [core.size(); 3]).translated(on_grid(core.origin())))?;
        let clock = Clock::new(&line, &start, core.level());
        let deadline = clock.time_of(max_distance / line.length - start.along);
        let mut walk = Walk { clock: &clock, voxel: start.voxel, exits: [0; 3], time: Clock::START };
        // The way back up is in memory, and the node itself in registers.
        let (mut above, mut slot, mut level) = ([Slot::ROOT; 32], trail.slot(), trail.level);
        walk.find_exits(level);
        let id = loop {
            let id = self.arena.id(slot);
            if id == Id::HAS_CHILDREN && level > NodeKey::CELL_LEVEL {
                above[usize::from(level) % 32] = slot;
                level -= 1;
                walk.enter_child(level);
            } else {
                if id == Id::HAS_CHILDREN {
                    if let Some(id) = walk.search_cell(self.arena.subtree(slot)) {
                        break id;
                    }
                } else if id != Id::EMPTY {
                    (0..level).rev().for_each(|level| walk.enter_child(level));
                    break id;
                }
                level = walk.leave(level);
                if level >= core.level() || walk.time > deadline {
                    return None;
                }
                walk.find_exits(level);
                slot = above[usize::from(level + 1) % 32];
            }
            slot = self.arena.child(slot, child_index(walk.voxel, level));
        };
        let crossed = Clock::axis_of(walk.time);
        let distance = line.length * crossed.map_or(start.along, |axis| line.entry_to(walk.voxel, axis));
        let face = crossed.or(start.axis).map(|axis| Direction::along(axis, !line.is_rising(axis)));
        let voxel = from_fn(|i| walk.voxel[i] + Region::WORLD.min[i]);
        (distance <= max_distance).then_some(Hit { voxel, id, face, distance })
    }
}

/// A ray within a node.
struct Walk<'a> {
    clock: &'a Clock,
    /// A voxel of the node, from the grid's corner.
    voxel: [i32; 3],
    /// When the ray reaches each of the node's three far sides.
    exits: [i64; 3],
    /// When it entered.
    time: i64,
}

impl Walk<'_> {
    #[inline(always)]
    fn find_exits(&mut self, level: u8) {
        for axis in 0..3 {
            self.exits[axis] = self.clock.exit(axis, self.voxel[axis], level);
        }
    }

    /// Goes down to the child, of `level`, in which the ray is.
    #[inline(always)]
    fn enter_child(&mut self, level: u8) {
        for axis in 0..3 {
            let half = self.clock.narrow(axis, &mut self.exits[axis], self.time, level + 1, level);
            self.voxel[axis] = self.voxel[axis] & !(1 << level) | half << level;
        }
    }

    /// Leaves the node, of `level`. Returns the level of the largest node that the ray enters there.
    #[inline(always)]
    fn leave(&mut self, level: u8) -> u8 {
        self.time = earliest(self.exits);
        let mut moved = 0;
        for axis in 0..3 {
            let step = i32::from(self.exits[axis] == self.time) * (self.clock.signs[axis] << level);
            moved |= self.voxel[axis] ^ (self.voxel[axis] + step);
            self.voxel[axis] += step;
        }
        31 - moved.leading_zeros() as u8
    }

    /// Goes to the first solid voxel of the node, a cell. If there is none, the walk stays as it is.
    #[inline(always)]
    fn search_cell(&mut self, subtree: &Subtree) -> Option<Id> {
        let mut bricks = March::<2, 3>::new(self.clock, self.exits, self.time);
        loop {
            if subtree.occupied >> bricks.index() & 1 != 0 {
                let solid = subtree.occupancy(bricks.index());
                let mut voxels = March::<3, 0>::new(self.clock, bricks.exits, bricks.time);
                loop {
                    if solid.0[voxels.index() / 64] >> (voxels.index() % 64) & 1 != 0 {
                        let (brick, within) = (bricks.place(), voxels.place());
                        self.voxel = from_fn(|i| self.voxel[i] & !31 | brick[i] << 3 | within[i]);
                        self.time = voxels.time;
                        return Some(subtree.brick(bricks.index()).get(self.voxel));
                    }
                    if !voxels.step() {
                        break;
                    }
                }
            }
            if !bricks.step() {
                return None;
            }
        }
    }
}
