//! Keeping what an edit replaces, and putting it back.

use rustc_hash::FxHashSet;

use super::Edit;
use crate::{Cell, NodeKey};

/// The cells and leaves that a recorded edit replaced. Its size follows the change, not the tree.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    /// Oldest first. Later entries may overlap earlier ones.
    replaced: Vec<(NodeKey, Cell)>,
}

impl Patch {
    /// Whether the edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty()
    }

    /// The heap memory that it holds, with all that it shares.
    pub fn heap_bytes(&self) -> usize {
        let subtrees = self.replaced.iter().map(|(_, cell)| match cell {
            Cell::Leaf(_) => 0,
            Cell::Split(subtree) => subtree.heap_bytes(),
        });
        self.replaced.capacity() * size_of::<(NodeKey, Cell)>() + subtrees.sum::<usize>()
    }

    /// About [`heap_bytes`](Self::heap_bytes), but the same on every platform.
    #[doc(hidden)]
    pub fn nominal_bytes(&self) -> u64 {
        const ENTRY: u64 = 32;
        let of = |cell: &Cell| if let Cell::Split(subtree) = cell { subtree.nominal_bytes() } else { 0 };
        self.replaced.iter().map(|(_, cell)| ENTRY + of(cell)).sum()
    }
}

/// A patch in the making.
#[derive(Default)]
pub(super) struct Journal {
    patch: Patch,
    recorded: FxHashSet<NodeKey>,
}

impl Journal {
    /// Whether the node's first state is still to be kept.
    pub(super) fn lacks(&self, key: NodeKey) -> bool {
        !self.recorded.contains(&key)
    }

    pub(super) fn record(&mut self, key: NodeKey, before: Cell) {
        if self.recorded.insert(key) {
            self.patch.replaced.push((key, before));
        }
    }

    pub(super) fn into_patch(self) -> Patch {
        self.patch
    }
}

impl Edit<'_> {
    /// Undoes the edit that made `patch`, on the tree as that edit left it. To be able to redo, record this edit too.
    pub fn restore(&mut self, patch: &Patch) {
        for (key, cell) in patch.replaced.iter().rev() {
            self.at(*key, None, |edit, slot| edit.replace(slot, *key, cell));
        }
    }
}
