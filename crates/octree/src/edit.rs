//! The scope in which a tree is changed, and the bookkeeping that every change goes through.

mod fill;
mod hold;
mod intern;
mod merge;
mod paste;
mod patch;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

pub use intern::Interned;
use patch::Journal;
pub use patch::Patch;

use crate::arena::Slot;
use crate::changes::{Marks, Touched};
use crate::{Cell, Changes, Counts, Id, NodeKey, Octree, Shape, Subtree};

/// A series of changes to a tree, reported together. The tree can be read through it, and is fully merged when it ends.
///
/// Its methods panic if given an ID that no leaf can have.
#[must_use = "call `finish` for the changed meshes"]
pub struct Edit<'a> {
    tree: &'a mut Octree,
    marks: Marks,
    journal: Option<Journal>,
}

impl Octree {
    /// Starts an edit.
    #[inline]
    pub fn edit(&mut self) -> Edit<'_> {
        Edit { tree: self, marks: Marks::new(), journal: None }
    }

    /// Starts an edit that also [counts](Changes::counts) its splits and merges, which costs more than making them.
    pub fn counted_edit(&mut self) -> Edit<'_> {
        let mut edit = self.edit();
        edit.marks.changes.counts = Some(Counts::default());
        edit
    }

    /// Starts an edit that keeps what it replaces, for [`Edit::finish_with_patch`].
    pub fn recorded_edit(&mut self) -> Edit<'_> {
        let mut edit = self.edit();
        edit.journal = Some(Journal::default());
        edit
    }

    /// Sets one voxel, in a counted edit of its own. For many, use [`edit`](Self::edit) or a [`Builder`](crate::Builder).
    ///
    /// # Panics
    /// If `id` is neither empty nor solid.
    pub fn set(&mut self, voxel: [i32; 3], id: Id) -> Changes {
        let mut edit = self.counted_edit();
        edit.set(voxel, id);
        edit.finish()
    }

    /// Sets the voxels of a shape, in a counted edit of its own.
    ///
    /// # Panics
    /// If `id` is neither empty nor solid.
    pub fn fill(&mut self, shape: &dyn Shape, id: Id) -> Changes {
        let mut edit = self.counted_edit();
        edit.fill(shape, id);
        edit.finish()
    }
}

impl Edit<'_> {
    /// Ends the edit and says what it did.
    #[inline]
    pub fn finish(mut self) -> Changes {
        self.close();
        self.marks.take()
    }

    /// Ends a [recorded](Octree::recorded_edit) edit, and also returns what undoes it.
    ///
    /// # Panics
    /// If the edit was not recorded.
    pub fn finish_with_patch(mut self) -> (Changes, Patch) {
        let journal = self.journal.take().expect("only an edit from `recorded_edit` has a patch");
        (self.finish(), journal.into_patch())
    }

    #[inline]
    fn close(&mut self) {
        while !self.tree.held.is_empty() {
            self.merge_step();
        }
        self.tree.arena.trim(self.tree.root.level());
    }

    /// Changes some voxels of the cell `key`, splitting it first and merging it after, as needed.
    #[inline]
    fn change_cell(&mut self, slot: Slot, key: NodeKey, change: impl FnOnce(&mut Subtree) -> Touched) {
        let wanted = self.marks.changes.counts.is_some()
            || self.journal.as_ref().is_some_and(|journal| journal.lacks(key));
        let arena = &mut self.tree.arena;
        let before = wanted.then(|| arena.cell(slot));
        if arena.id(slot).is_leaf() {
            arena.put(slot, Cell::Split(Arc::new(Subtree::uniform(arena.id(slot)))));
        }
        let subtree = arena.subtree_mut(slot);
        let touched = change(subtree);
        subtree.tidy();
        self.settle_cell(slot, key);
        if touched.bricks() != 0 {
            self.marks.mark_cell(key.cell(), &touched, self.tree.bounds);
            if let Some(before) = before {
                self.account(slot, key, before);
            }
        }
    }

    /// Replaces the cell `key`, or a node of any size with a leaf.
    fn replace(&mut self, slot: Slot, key: NodeKey, with: &Cell) {
        let id = self.tree.arena.id(slot);
        if matches!(with, Cell::Leaf(same) if *same == id) {
            return;
        }
        if id == Id::HAS_CHILDREN && key.level() > NodeKey::CELL_LEVEL {
            for index in 0..8 {
                self.replace(self.tree.arena.child(slot, index), key.child(index), with);
            }
            self.settle(slot, key);
            return;
        }
        let before = self.tree.arena.cell(slot);
        self.tree.arena.put(slot, with.clone());
        if key.level() == NodeKey::CELL_LEVEL {
            self.settle_cell(slot, key);
        }
        self.marks.mark_node(key, self.tree.bounds);
        self.account(slot, key, before);
    }

    /// Counts and records the change of a cell or leaf from `before` to what is now in `slot`.
    fn account(&mut self, slot: Slot, key: NodeKey, before: Cell) {
        if self.marks.changes.counts.is_some() {
            self.count_within(key, &before, &self.tree.arena.cell(slot));
        }
        if let Some(journal) = &mut self.journal {
            journal.record(key, before);
        }
    }
}

impl Deref for Edit<'_> {
    type Target = Octree;

    fn deref(&self) -> &Octree {
        self.tree
    }
}

impl fmt::Debug for Edit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit").field("tree", &self.tree).field("changes", &self.marks.changes).finish()
    }
}

impl Drop for Edit<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
