//! Many lookups close together, for searches that care only about what is solid.

use crate::node::on_grid;
use crate::subtree::{brick_index, octant_bricks};
use crate::tree::Trail;
use crate::{Id, Mask, NodeKey, Octree};

/// What lies around a voxel, whatever its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Place {
    /// Its brick is empty, or outside the tree.
    Empty,
    /// The largest wholly solid node that holds it, a brick or larger.
    Solid(NodeKey),
    /// The solid voxels of its brick, which is neither empty nor full.
    Mixed(Mask),
}

/// Reads a tree, and remembers its last path: a lookup goes up only as far as it must.
#[doc(hidden)]
pub struct Cursor<'a> {
    tree: &'a Octree,
    trail: Trail,
    /// The grid point that the trail leads to.
    last: [i32; 3],
}

impl Octree {
    /// A cursor at the root.
    #[inline]
    #[doc(hidden)]
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { tree: self, trail: self.trail(), last: on_grid(self.root.origin()) }
    }
}

impl Cursor<'_> {
    /// What lies around `voxel`.
    #[inline]
    pub fn locate(&mut self, voxel: [i32; 3]) -> Place {
        let (arena, trail) = (&self.tree.arena, &mut self.trail);
        let grid = on_grid(voxel);
        let moved = (0..3).fold(0, |bits, axis| bits | grid[axis] ^ self.last[axis]);
        let common_level = 32 - moved.leading_zeros() as u8;
        if common_level > self.tree.root.level() {
            return Place::Empty;
        }
        (trail.level, self.last) = (trail.level.max(common_level), grid);
        loop {
            if arena.is_solid(trail.slot()) {
                return Place::Solid(NodeKey::containing(voxel, trail.level));
            } else if arena.id(trail.slot()) == Id::EMPTY {
                return Place::Empty;
            } else if trail.level == NodeKey::CELL_LEVEL {
                break;
            }
            trail.step_down(arena, grid);
        }
        let (subtree, index) = (arena.subtree(trail.slot()), brick_index(voxel));
        if subtree.solid >> index & 1 != 0 {
            let is_octant_solid = !subtree.solid & octant_bricks(index) == 0;
            Place::Solid(NodeKey::containing(voxel, NodeKey::BRICK_LEVEL + u8::from(is_octant_solid)))
        } else if subtree.occupied >> index & 1 != 0 {
            Place::Mixed(subtree.brick(index).occupancy())
        } else {
            Place::Empty
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Ball, Region};

    #[test]
    fn a_cursor_finds_what_a_lookup_from_the_root_finds() {
        let mut tree = Octree::new(Region::new([0; 3], [256; 3]));
        tree.fill(&Ball::new([100, 60, 100], 110), Id::new(3));
        tree.fill(&Ball::new([80, 70, 90], 20), Id::new(4));
        let mut cursor = tree.cursor();
        for brick in Region::new([-2; 3], [34; 3]).points() {
            let voxel = brick.map(|c| 8 * c + 3);
            let mut keys = (3..=8).rev().map(|level| NodeKey::containing(voxel, level));
            let expected = match keys.find(|&key| tree.node(key).is_some_and(|node| node.solid)) {
                Some(key) => Place::Solid(key),
                None if tree.brick(voxel).occupancy().is_empty() => Place::Empty,
                None => Place::Mixed(tree.brick(voxel).occupancy()),
            };
            assert_eq!(cursor.locate(voxel), expected, "at {voxel:?}");
        }
    }
}
