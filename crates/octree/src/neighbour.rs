//! Finding the node beside a node.

use crate::node::{common_level, on_grid};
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
pub struct Neighbourhood {
    /// The cell itself.
    pub centre: Cell,
    /// Its neighbours, by [`Direction::index`]. Past the edge they are empty.
    pub beside: [Cell; 6],
}

impl Octree {
    /// What lies beside the node `key`, in `direction`.
    pub fn neighbour(&self, key: NodeKey, direction: Direction) -> Neighbour {
        let Some(trail) = self.trail_to(key.origin(), key.level().max(NodeKey::CELL_LEVEL)) else {
            return Neighbour::Edge;
        };
        let Some((trail, beside)) = self.cross(&trail, key, direction) else { return Neighbour::Edge };
        let node = self.node_from(&trail, beside);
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
    pub fn neighbourhood(&self, cell: [i32; 3]) -> Neighbourhood {
        let key = NodeKey::of_cell(cell);
        let trail = self.trail_to(key.origin(), NodeKey::CELL_LEVEL);
        let cell_at = |trail: Option<&Trail>| {
            trail.map_or(Cell::Leaf(Id::EMPTY), |trail| self.arena.cell(trail.slot()))
        };
        let beside = Direction::ALL.map(|direction| {
            let crossed = trail.as_ref().and_then(|trail| self.cross(trail, key, direction));
            cell_at(crossed.as_ref().map(|(trail, _)| trail))
        });
        Neighbourhood { centre: cell_at(trail.as_ref()), beside }
    }

    /// Goes up `trail`, which leads to `key`, to the first ancestor that also holds the neighbour, and down again.
    ///
    /// A step along an axis inverts that coordinate's bits from the node's level up to the ancestor's, and those
    /// bits are the path. So the way down is the way up, mirrored:
    /// ```text
    /// x = 7 = 0111    left, right, right, right
    /// x = 8 = 1000    right, left, left, left
    /// ```
    #[inline]
    fn cross(&self, trail: &Trail, key: NodeKey, direction: Direction) -> Option<(Trail, NodeKey)> {
        let beside = NodeKey::containing(direction.step(key.origin(), key.size()), key.level());
        if key.level() >= self.root.level() || !self.bounds.intersects(beside.region()) {
            return None;
        }
        let mut crossed =
            Trail { level: common_level(key.origin(), beside.origin()).max(trail.level), ..*trail };
        crossed.descend(&self.arena, on_grid(beside.origin()), key.level().max(NodeKey::CELL_LEVEL));
        Some((crossed, beside))
    }
}
