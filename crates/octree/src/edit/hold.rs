//! Nodes that an edit keeps split against the merge rule: forced neighbours, and merging step by step.

use super::Edit;
use crate::{Direction, Id, Neighbour, NodeKey};

impl Edit<'_> {
    /// Like [`Octree::neighbour`](crate::Octree::neighbour), but a larger leaf is split until the neighbour exists at
    /// the size of `key`. No voxel changes, and what is still equal when the edit ends merges again.
    pub fn force_neighbour(&mut self, key: NodeKey, direction: Direction) -> Neighbour {
        if let Neighbour::LargerLeaf(_) = self.neighbour(key, direction) {
            self.hold_ancestors(key.beside(direction));
        }
        self.neighbour(key, direction)
    }

    /// Makes the node `key` a leaf, and leaves the merging above it to [`merge_step`](Self::merge_step) or to the
    /// end of the edit.
    pub fn set_node(&mut self, key: NodeKey, id: Id) {
        if self.tree.node(key).is_some() {
            self.hold_ancestors(key);
            self.fill(&key.region(), id);
        }
    }

    /// Makes the lowest merge that the edit has put off, and returns the node that became a leaf. `None` when the
    /// tree is fully merged.
    pub fn merge_step(&mut self) -> Option<NodeKey> {
        while let Some(key) = self.tree.held.pop_first() {
            if key.level() >= NodeKey::CELL_LEVEL {
                let slot = self.tree.trail_to(key.origin(), key.level())?.slot();
                if key.level() == NodeKey::CELL_LEVEL {
                    self.settle_cell(slot, key);
                } else {
                    self.settle(slot, key);
                }
            }
            if self.tree.node(key)?.id.is_leaf() {
                self.count(0, u64::from(key.level() <= NodeKey::CELL_LEVEL));
                return Some(key);
            }
        }
        None
    }

    /// Splits every leaf above `key`, and keeps all its ancestors from merging.
    fn hold_ancestors(&mut self, key: NodeKey) {
        for level in (key.level() + 1..=self.tree.root.level()).rev() {
            let ancestor = NodeKey::containing(key.origin(), level);
            let was_leaf = self.tree.node(ancestor).is_some_and(|node| node.id.is_leaf());
            self.tree.held.insert(ancestor);
            if level > NodeKey::CELL_LEVEL {
                self.at(ancestor, None, Self::split);
                continue;
            }
            if level == NodeKey::CELL_LEVEL {
                self.at(ancestor, None, |edit, slot| edit.settle_cell(slot, ancestor));
            }
            self.count(u64::from(was_leaf), 0);
        }
    }
}
