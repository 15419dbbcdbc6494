//! The tree, and the way down to a node.

use std::collections::BTreeSet;
use std::fmt;

use crate::arena::{Arena, Slot};
use crate::node::{child_index, common_level, on_grid};
use crate::subtree::brick_index;
use crate::{Brick, Cell, Id, Node, NodeKey, Region};

/// A sparse octree of voxels. Change it through [`edit`](Self::edit).
#[derive(Clone)]
pub struct Octree {
    pub(crate) bounds: Region,
    pub(crate) root: NodeKey,
    pub(crate) arena: Arena,
    /// The nodes that an edit in progress keeps from merging.
    pub(crate) held: BTreeSet<NodeKey>,
}

/// The slots on the way from the root to a node, so that a search can go back up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trail {
    /// By level. Those below `level` mean nothing.
    pub(crate) slots: [Slot; NodeKey::MAX_LEVEL as usize + 1],
    pub(crate) level: u8,
}

impl Trail {
    #[inline]
    pub(crate) fn slot(&self) -> Slot {
        self.slots[usize::from(self.level)]
    }

    /// Goes to the child that holds the grid point.
    #[inline]
    pub(crate) fn step_down(&mut self, arena: &Arena, grid: [i32; 3]) {
        let parent = self.slot();
        self.level -= 1;
        self.slots[usize::from(self.level)] = arena.child(parent, child_index(grid, self.level));
    }

    /// Goes toward the grid point, until `level` (a cell's or above) or a leaf.
    #[inline]
    pub(crate) fn descend(&mut self, arena: &Arena, grid: [i32; 3], level: u8) {
        let (mut slot, mut at) = (self.slot(), self.level);
        while at > level && arena.id(slot) == Id::HAS_CHILDREN {
            at -= 1;
            slot = arena.child(slot, child_index(grid, at));
            self.slots[usize::from(at)] = slot;
        }
        self.level = at;
    }
}

impl Octree {
    /// An empty tree that can hold a voxel anywhere in [`Region::WORLD`].
    pub fn world() -> Self {
        Self::new(Region::WORLD)
    }

    /// An empty tree that cuts every edit off at `bounds`. Its root is the smallest node, of 32³ or more, around them.
    ///
    /// # Panics
    /// If `bounds` are empty, or reach outside [`Region::WORLD`].
    pub fn new(bounds: Region) -> Self {
        assert!(
            !bounds.is_empty() && Region::WORLD.encloses(bounds),
            "{bounds:?} is not a part of the world"
        );
        Self {
            bounds,
            root: NodeKey::enclosing(bounds, NodeKey::CELL_LEVEL),
            arena: Arena::new(),
            held: BTreeSet::new(),
        }
    }

    /// Where it can hold voxels.
    #[inline]
    pub fn bounds(&self) -> Region {
        self.bounds
    }

    /// Its topmost node.
    pub fn root(&self) -> Node {
        self.stored_node(Slot::ROOT, self.root)
    }

    /// Whether it holds no solid voxel.
    pub fn is_empty(&self) -> bool {
        self.arena.id(Slot::ROOT) == Id::EMPTY
    }

    /// The ID of a voxel. Outside the bounds it is empty.
    #[inline]
    pub fn get(&self, voxel: [i32; 3]) -> Id {
        self.brick(voxel).get(voxel)
    }

    /// The brick that holds `voxel`, also where it is part of a larger leaf.
    #[inline]
    pub fn brick(&self, voxel: [i32; 3]) -> Brick<'_> {
        let Some(slot) = self.slot_holding(voxel) else { return Brick::uniform(Id::EMPTY) };
        match self.arena.id(slot) {
            Id::HAS_CHILDREN => self.arena.subtree(slot).brick(brick_index(voxel)),
            id => Brick::uniform(id),
        }
    }

    /// The voxels of the 32³ cell with these coordinates. Later edits do not change what is returned.
    #[doc(hidden)]
    pub fn cell(&self, cell: [i32; 3]) -> Cell {
        let slot = self.slot_holding(NodeKey::of_cell(cell).origin());
        slot.map_or(Cell::Leaf(Id::EMPTY), |slot| self.arena.cell(slot))
    }

    /// The node `key`, or the larger leaf that holds it. `None` if it is not within the root.
    pub fn node(&self, key: NodeKey) -> Option<Node> {
        let trail = self.trail_to(key.origin(), key.level().max(NodeKey::CELL_LEVEL))?;
        (key.level() <= self.root.level()).then(|| self.node_from(trail.slot(), trail.level, key))
    }

    /// A trail that stands at the root.
    #[inline]
    pub(crate) fn trail(&self) -> Trail {
        Trail { slots: [Slot::ROOT; NodeKey::MAX_LEVEL as usize + 1], level: self.root.level() }
    }

    /// The cell or larger leaf that holds `voxel`. `None` outside the core, where all is empty.
    #[inline]
    fn slot_holding(&self, voxel: [i32; 3]) -> Option<Slot> {
        let (trail, core) = self.core();
        let (mut slot, mut level, grid) = (trail.slot(), core.level(), on_grid(voxel));
        if common_level(core.origin(), voxel) > level {
            return None;
        }
        while level > NodeKey::CELL_LEVEL && self.arena.id(slot) == Id::HAS_CHILDREN {
            level -= 1;
            slot = self.arena.child(slot, child_index(grid, level));
        }
        Some(slot)
    }

    /// The core is the smallest node, of a cell's size or more, that holds all solid voxels. Starting there skips the
    /// levels at which all but one child are empty. This returns the way to it, and the node.
    #[inline]
    pub(crate) fn core(&self) -> &(Trail, NodeKey) {
        self.arena.core.get_or_init(|| {
            let (mut trail, mut key) = (self.trail(), self.root);
            while key.level() > NodeKey::CELL_LEVEL && self.arena.id(trail.slot()) == Id::HAS_CHILDREN {
                let (ids, _) = self.arena.children(trail.slot());
                let mut occupied = (0..8).filter(|&index| ids[index] != Id::EMPTY);
                let (Some(only), None) = (occupied.next(), occupied.next()) else { break };
                key = key.child(only);
                trail.step_down(&self.arena, on_grid(key.origin()));
            }
            (trail, key)
        })
    }

    /// The way toward `voxel`, down to `level` or a leaf. `None` outside the root.
    #[inline(always)]
    pub(crate) fn trail_to(&self, voxel: [i32; 3], level: u8) -> Option<Trail> {
        let &(mut trail, core) = self.core();
        trail.level = common_level(core.origin(), voxel).max(core.level()).max(level);
        if trail.level > self.root.level() {
            return self.root.region().contains(voxel).then(|| self.trail());
        }
        trail.descend(&self.arena, on_grid(voxel), level);
        Some(trail)
    }

    /// Finishes a search for `key` that has gone as far as the upper tier allows: to `slot`, of `level`.
    pub(crate) fn node_from(&self, slot: Slot, level: u8, key: NodeKey) -> Node {
        let mut node = self.stored_node(slot, NodeKey::containing(key.origin(), level));
        while node.id == Id::HAS_CHILDREN && node.key.level() > key.level() {
            node = self.derived_node(slot, NodeKey::containing(key.origin(), node.key.level() - 1));
        }
        node
    }

    #[inline]
    pub(crate) fn stored_node(&self, slot: Slot, key: NodeKey) -> Node {
        Node { key, id: self.arena.id(slot), solid: self.arena.is_solid(slot) }
    }

    /// A node within the subtree of `cell`.
    pub(crate) fn derived_node(&self, cell: Slot, key: NodeKey) -> Node {
        let node = self.arena.subtree(cell).node(key);
        if self.held.contains(&key) { Node::inner(key, node.solid) } else { node }
    }

    fn same_below(&self, slot: Slot, other: &Self, other_slot: Slot, level: u8) -> bool {
        let (ours, theirs) = (&self.arena, &other.arena);
        if ours.id(slot) != Id::HAS_CHILDREN || theirs.id(other_slot) != Id::HAS_CHILDREN {
            ours.id(slot) == theirs.id(other_slot)
        } else if level == NodeKey::CELL_LEVEL {
            ours.subtree(slot) == theirs.subtree(other_slot)
        } else {
            (0..8)
                .all(|i| self.same_below(ours.child(slot, i), other, theirs.child(other_slot, i), level - 1))
        }
    }
}

impl Default for Octree {
    fn default() -> Self {
        Self::world()
    }
}

/// Trees are equal if their bounds and all their voxels' IDs are.
impl PartialEq for Octree {
    fn eq(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.same_below(Slot::ROOT, other, Slot::ROOT, self.root.level())
    }
}

impl Eq for Octree {}

impl fmt::Debug for Octree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Octree")
            .field("voxels", &self.voxel_count())
            .field("within", &self.bounding_box())
            .finish()
    }
}
