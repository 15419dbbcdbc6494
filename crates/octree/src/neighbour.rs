//! Finding the node beside a node.

use crate::arena::Slot;
use crate::node::{child_index, common_level, on_grid};
use crate::tree::Trail;
use crate::{Cell, Direction, Id, Node, NodeKey, Octree};

/// What lies beside a node, in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbour {
    /// Case 1: a leaf with the same parent.
    Sibling(Node),
    /// Case 2: a leaf of the same size under another parent.
    Cousin(Node),
    /// Case 3: a larger leaf. [`Edit::force_neighbour`](crate::Edit::force_neighbour) splits it down to size.
    LargerLeaf(Node),
    /// Case 4: a node of the same size that has children, under any parent. Part of the shared face may be open and
    /// part covered, so it can be taken neither as solid nor as empty.
    Subdivided(Node),
    /// The tree's bounds end here.
    Edge,
}

impl Neighbour {
    /// The node that was found.
    pub fn node(self) -> Option<Node> {
        match self {
            Self::Sibling(node) | Self::Cousin(node) | Self::LargerLeaf(node) | Self::Subdivided(node) => {
                Some(node)
            }
            Self::Edge => None,
        }
    }
}

/// A cell and the six beside it: all that its mesh depends on. It can go to another thread while the tree is edited.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Neighbourhood {
    /// The cell itself.
    pub centre: Cell,
    /// Its neighbours, by [`Direction::index`]. Past the edge they are empty.
    pub beside: [Cell; 6],
}

impl Octree {
    /// What lies beside the node `key`, in `direction`.
    ///
    /// `key` may name a part of a larger leaf. If its neighbour is part of the same leaf, that leaf is the answer.
    pub fn neighbour(&self, key: NodeKey, direction: Direction) -> Neighbour {
        let Some(trail) = self.trail_to(key.origin(), key.level().max(NodeKey::CELL_LEVEL)) else {
            return Neighbour::Edge;
        };
        let Some((slot, level, beside)) = self.cross(&trail, key, direction) else { return Neighbour::Edge };
        let node = self.node_from(slot, level, beside);
        if node.id == Id::HAS_CHILDREN {
            Neighbour::Subdivided(node)
        } else if node.key.level() > key.level() {
            Neighbour::LargerLeaf(node)
        } else if beside.parent() == key.parent() {
            Neighbour::Sibling(node)
        } else {
            Neighbour::Cousin(node)
        }
    }

    /// The cell with these coordinates and its six neighbours.
    #[doc(hidden)]
    pub fn neighbourhood(&self, cell: [i32; 3]) -> Neighbourhood {
        let key = NodeKey::of_cell(cell);
        let mut around =
            Neighbourhood { centre: Cell::Leaf(Id::EMPTY), beside: [const { Cell::Leaf(Id::EMPTY) }; 6] };
        let Some(trail) = self.trail_to(key.origin(), NodeKey::CELL_LEVEL) else { return around };
        // Sharing a subtree writes to it, so all seven are asked for before the first is waited for.
        let mut slots = [None; 6];
        for (slot, direction) in slots.iter_mut().zip(Direction::ALL) {
            *slot = self.cross(&trail, key, direction).map(|(slot, ..)| slot);
            slot.inspect(|&slot| self.arena.prefetch(slot));
        }
        around.centre = self.arena.cell(trail.slot());
        for (cell, slot) in around.beside.iter_mut().zip(slots) {
            if let Some(slot) = slot {
                *cell = self.arena.cell(slot);
            }
        }
        around
    }

    /// Goes up `trail`, which leads to `key`, to the first ancestor that also holds the neighbour, and down again.
    ///
    /// A step along an axis inverts that coordinate's bits from the node's level up to the ancestor's, and those
    /// bits are the path. So the way down is the way up, mirrored:
    /// ```text
    /// x = 7 = 0111    left, right, right, right
    /// x = 8 = 1000    right, left, left, left
    /// ```
    ///
    /// It returns the slot and level at which the upper tier ends, and the neighbour's key.
    #[inline(always)]
    fn cross(&self, trail: &Trail, key: NodeKey, direction: Direction) -> Option<(Slot, u8, NodeKey)> {
        let beside = key.beside(direction);
        if key.level() >= self.root.level() || !self.bounds.intersects(beside.region()) {
            return None;
        }
        let mut level = common_level(key.origin(), beside.origin()).max(trail.level);
        let (mut slot, path) = (trail.slots[usize::from(level)], on_grid(beside.origin()));
        while level > key.level().max(NodeKey::CELL_LEVEL) && self.arena.id(slot) == Id::HAS_CHILDREN {
            level -= 1;
            slot = self.arena.child(slot, child_index(path, level));
        }
        Some((slot, level, beside))
    }
}
