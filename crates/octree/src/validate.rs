//! Checking a tree's invariants.

use crate::arena::Slot;
use crate::{Id, NodeKey, Octree};

/// A broken invariant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {}³ node at {:?} is invalid: {fault}", key.size(), key.origin())]
pub struct InvalidTree {
    key: NodeKey,
    fault: &'static str,
}

impl InvalidTree {
    /// The node where it was found.
    pub fn key(&self) -> NodeKey {
        self.key
    }
}

impl Octree {
    /// Checks that the tree is fully merged, that no detached node can be reached, that every slot is either in use
    /// or marked free, that the "wholly solid" flags are true, and that no voxel lies outside the bounds.
    ///
    /// # Errors
    /// The first fault found. Within an edit, that can be a node that it holds split.
    pub fn validate(&self) -> Result<(), InvalidTree> {
        if let Some(&key) = self.held.first() {
            return Err(InvalidTree { key, fault: "an edit holds it split" });
        }
        let mut reached = (0, 0);
        self.validate_from(Slot::ROOT, self.root, &mut reached)?;
        let fault = if reached != self.arena.live() {
            "a slot below it is neither reachable nor free"
        } else if !self.arena.freed_slots_are_detached() {
            "a free slot below it is not marked as detached"
        } else if self.bounding_box().is_some_and(|voxels| !self.bounds.encloses(voxels)) {
            "it holds voxels outside the tree's bounds"
        } else {
            return Ok(());
        };
        Err(InvalidTree { key: self.root, fault })
    }

    fn validate_from(
        &self,
        slot: Slot,
        key: NodeKey,
        reached: &mut (usize, usize),
    ) -> Result<(), InvalidTree> {
        let invalid = |fault| Err(InvalidTree { key, fault });
        let (merged, solid) = match self.arena.id(slot) {
            Id::DETACHED => return invalid("it is detached, but can be reached"),
            Id::HAS_CHILDREN if key.level() == NodeKey::CELL_LEVEL => {
                reached.1 += 1;
                let subtree = self.arena.subtree(slot);
                subtree.fault().map_or(Ok(()), invalid)?;
                (subtree.merged(), subtree.solid == u64::MAX)
            }
            Id::HAS_CHILDREN => {
                reached.0 += 1;
                (0..8)
                    .try_for_each(|i| self.validate_from(self.arena.child(slot, i), key.child(i), reached))?;
                let (ids, solid) = self.arena.children(slot);
                (Id::merged(ids), solid)
            }
            id => (None, id.is_solid()),
        };
        if merged.is_some() {
            return invalid("its children are equal leaves, and not merged");
        }
        if solid != self.arena.is_solid(slot) {
            return invalid("its flag for being wholly solid is wrong");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Region};

    fn fault_after(corrupt: impl FnOnce(&mut Octree)) -> &'static str {
        let mut tree = Octree::new(Region::new([0; 3], [64, 64, 40]));
        corrupt(&mut tree);
        tree.validate().unwrap_err().fault
    }

    #[test]
    fn each_kind_of_corruption_is_found() {
        let put_child = |tree: &mut Octree, index, id| {
            tree.arena.split(Slot::ROOT);
            tree.arena.put(tree.arena.child(Slot::ROOT, index), Cell::Leaf(id));
        };
        assert!(fault_after(|tree| tree.arena.split(Slot::ROOT)).contains("not merged"));
        assert!(fault_after(|tree| put_child(tree, 0, Id::DETACHED)).contains("can be reached"));
        assert!(fault_after(|tree| tree.arena.set_solid(Slot::ROOT, true)).contains("wholly solid"));
        assert!(fault_after(|tree| put_child(tree, 2, Id::new(3))).contains("outside"));
    }
}
