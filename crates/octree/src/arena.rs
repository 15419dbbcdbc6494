//! The upper tier: the nodes above the cells, in flat arenas whose freed slots are used again.

use std::sync::{Arc, OnceLock};

use crate::prefetch::prefetch;
use crate::tree::Trail;
use crate::{Cell, Id, IdSet, NodeKey, Subtree};

/// Where a node is kept: which branch, and which of its eight children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(u32);

impl Slot {
    /// Branch 0 holds only the root.
    pub(crate) const ROOT: Self = Self(0);

    #[inline]
    fn branch(self) -> usize {
        (self.0 / 8) as usize
    }

    #[inline]
    fn child(self) -> usize {
        (self.0 % 8) as usize
    }
}

/// Eight siblings.
#[derive(Clone, Debug)]
struct Branch {
    ids: [Id; 8],
    /// Where a child with children keeps them: a subtree if it is a cell, else a branch.
    links: [u32; 8],
    /// One bit for each child that is wholly solid.
    solid: u8,
}

impl Branch {
    fn uniform(id: Id) -> Self {
        Self { ids: [id; 8], links: [0; 8], solid: if id.is_solid() { u8::MAX } else { 0 } }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Arena {
    branches: Vec<Branch>,
    free_branches: Vec<u32>,
    subtrees: Vec<Option<Arc<Subtree>>>,
    free_subtrees: Vec<u32>,
    /// The way to the tree's core, and that node. It is forgotten whenever a node here changes its ID.
    pub(crate) core: OnceLock<(Trail, NodeKey)>,
}

fn allocate<T>(arena: &mut Vec<T>, free: &mut Vec<u32>, item: T) -> u32 {
    if let Some(index) = free.pop() {
        arena[index as usize] = item;
        return index;
    }
    arena.push(item);
    arena.len() as u32 - 1
}

impl Arena {
    pub(crate) fn new() -> Self {
        let branches = vec![Branch::uniform(Id::EMPTY)];
        let (free_branches, subtrees, free_subtrees, core) = Default::default();
        Self { branches, free_branches, subtrees, free_subtrees, core }
    }

    #[inline]
    pub(crate) fn id(&self, slot: Slot) -> Id {
        self.branches[slot.branch()].ids[slot.child()]
    }

    #[inline]
    pub(crate) fn is_solid(&self, slot: Slot) -> bool {
        self.branches[slot.branch()].solid >> slot.child() & 1 != 0
    }

    #[inline]
    fn link(&self, slot: Slot) -> u32 {
        self.branches[slot.branch()].links[slot.child()]
    }

    /// A child of a node above the cells that has children.
    #[inline]
    pub(crate) fn child(&self, slot: Slot, index: usize) -> Slot {
        Slot(8 * self.link(slot) + index as u32)
    }

    /// The IDs of such a node's children, and whether all of them are wholly solid.
    #[inline]
    pub(crate) fn children(&self, slot: Slot) -> ([Id; 8], bool) {
        let branch = &self.branches[self.link(slot) as usize];
        (branch.ids, branch.solid == u8::MAX)
    }

    /// The subtree of a cell that has children.
    #[inline]
    pub(crate) fn subtree(&self, slot: Slot) -> &Arc<Subtree> {
        self.subtrees[self.link(slot) as usize].as_ref().expect("a cell with children has a subtree")
    }

    /// Starts loading a cell's subtree, if it has one, but not its bricks.
    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        if self.id(slot) == Id::HAS_CHILDREN {
            prefetch(self.subtree(slot).as_ref(), size_of::<Subtree>());
        }
    }

    /// The subtree of a cell that has children, copied first if it is shared.
    #[inline]
    pub(crate) fn subtree_mut(&mut self, slot: Slot) -> &mut Subtree {
        let link = self.link(slot) as usize;
        Arc::make_mut(self.subtrees[link].as_mut().expect("a cell with children has a subtree"))
    }

    /// The voxels of a cell, or of a leaf of any size.
    #[inline]
    pub(crate) fn cell(&self, slot: Slot) -> Cell {
        match self.id(slot) {
            Id::HAS_CHILDREN => Cell::Split(Arc::clone(self.subtree(slot))),
            id => Cell::Leaf(id),
        }
    }

    #[inline]
    pub(crate) fn set_solid(&mut self, slot: Slot, solid: bool) {
        let bits = &mut self.branches[slot.branch()].solid;
        *bits = *bits & !(1 << slot.child()) | u8::from(solid) << slot.child();
    }

    #[inline]
    fn write(&mut self, slot: Slot, id: Id, link: u32) {
        self.core.take();
        let branch = &mut self.branches[slot.branch()];
        (branch.ids[slot.child()], branch.links[slot.child()]) = (id, link);
    }

    /// Replaces a cell, or a leaf of any size with another leaf.
    pub(crate) fn put(&mut self, slot: Slot, cell: Cell) {
        if self.id(slot) == Id::HAS_CHILDREN {
            let link = self.link(slot);
            self.subtrees[link as usize] = None;
            self.free_subtrees.push(link);
        }
        self.set_solid(slot, cell.solid_bricks() == u64::MAX);
        match cell {
            Cell::Leaf(id) => self.write(slot, id, 0),
            Cell::Split(subtree) => {
                let link = allocate(&mut self.subtrees, &mut self.free_subtrees, Some(subtree));
                self.write(slot, Id::HAS_CHILDREN, link);
            }
        }
    }

    /// Gives a leaf above the cells eight children like itself.
    pub(crate) fn split(&mut self, slot: Slot) {
        let children = Branch::uniform(self.id(slot));
        let link = allocate(&mut self.branches, &mut self.free_branches, children);
        self.write(slot, Id::HAS_CHILDREN, link);
    }

    /// Turns a node above the cells into the leaf that its eight children are, and detaches them.
    pub(crate) fn merge(&mut self, slot: Slot, id: Id) {
        let link = self.link(slot);
        self.branches[link as usize] = Branch::uniform(Id::DETACHED);
        self.free_branches.push(link);
        self.write(slot, id, 0);
    }

    /// Gives memory back once most of an arena is free. The frees that it takes pay for the copy.
    #[inline]
    pub(crate) fn trim(&mut self, root_level: u8) {
        if 2 * self.free_branches.len() > self.branches.len()
            || 2 * self.free_subtrees.len() > self.subtrees.len()
        {
            let (branches, subtrees) = self.live();
            let mut packed = Self::new();
            packed.branches.reserve_exact(branches);
            packed.subtrees.reserve_exact(subtrees);
            self.copy_into(&mut packed, Slot::ROOT, Slot::ROOT, root_level);
            *self = packed;
        }
    }

    fn copy_into(&self, other: &mut Self, from: Slot, to: Slot, level: u8) {
        if self.id(from) != Id::HAS_CHILDREN || level == NodeKey::CELL_LEVEL {
            return other.put(to, self.cell(from));
        }
        other.split(to);
        other.set_solid(to, self.is_solid(from));
        for index in 0..8 {
            self.copy_into(other, self.child(from, index), other.child(to, index), level - 1);
        }
    }

    /// How many inner nodes above the cells, and how many subtrees, are in use.
    pub(crate) fn live(&self) -> (usize, usize) {
        (self.branches.len() - 1 - self.free_branches.len(), self.subtrees.len() - self.free_subtrees.len())
    }

    pub(crate) fn subtrees(&self) -> impl Iterator<Item = &Subtree> {
        self.subtrees.iter().flatten().map(Arc::as_ref)
    }

    /// The IDs of the leaves that are cells or larger, and some that are not solid.
    pub(crate) fn leaf_ids(&self) -> IdSet {
        self.branches.iter().flat_map(|branch| branch.ids).collect()
    }

    /// Whether every freed slot is marked so.
    pub(crate) fn freed_slots_are_detached(&self) -> bool {
        self.free_branches.iter().all(|&link| self.branches[link as usize].ids == [Id::DETACHED; 8])
            && self.free_subtrees.iter().all(|&link| self.subtrees[link as usize].is_none())
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.branches.capacity() * size_of::<Branch>()
            + self.subtrees.capacity() * size_of::<Option<Arc<Subtree>>>()
            + (self.free_branches.capacity() + self.free_subtrees.capacity()) * size_of::<u32>()
            + self.subtrees().map(Subtree::heap_bytes).sum::<usize>()
    }
}
