//! Setting the voxels of a shape or of a brick.

use super::Edit;
use crate::arena::Slot;
use crate::brick::Voxels;
use crate::changes::Touched;
use crate::shape::Clipped;
use crate::subtree::brick_index;
use crate::{Cell, Id, Mask, NodeKey, Overlap, Shape, Subtree};

impl Edit<'_> {
    /// Sets the voxels of a shape to `id`, whatever was there. [`Id::EMPTY`] carves.
    pub fn fill(&mut self, shape: &dyn Shape, id: Id) {
        assert!(id.is_leaf(), "a voxel cannot be `{id:?}`");
        let bounds = shape.bounds();
        let reach = bounds.intersection(self.tree.bounds);
        if reach.is_empty() {
            return;
        }
        let clipped = Clipped { shape, to: self.tree.bounds };
        let shape = if id.is_solid() && reach != bounds { &clipped } else { shape };
        let key = NodeKey::enclosing(reach, NodeKey::CELL_LEVEL);
        self.at(key, Some(id), |edit, slot| edit.fill_node(slot, key, shape, id));
    }

    fn fill_node(&mut self, slot: Slot, key: NodeKey, shape: &dyn Shape, id: Id) {
        match shape.overlap(key.region()) {
            Overlap::Outside => {}
            Overlap::Inside => self.replace(slot, key, &Cell::Leaf(id)),
            Overlap::Crossing if key.level() == NodeKey::CELL_LEVEL => self.fill_cell(slot, key, shape, id),
            Overlap::Crossing => {
                self.split(slot);
                let (ids, _) = self.tree.arena.children(slot);
                let bounds = shape.bounds();
                for index in
                    (0..8).filter(|&index| ids[index] != id && bounds.intersects(key.child(index).region()))
                {
                    self.fill_node(self.tree.arena.child(slot, index), key.child(index), shape, id);
                }
                self.settle(slot, key);
            }
        }
    }

    fn fill_cell(&mut self, slot: Slot, key: NodeKey, shape: &dyn Shape, id: Id) {
        let arena = &self.tree.arena;
        let carves_subtree = id == Id::EMPTY && arena.id(slot) == Id::HAS_CHILDREN;
        let can_change = if carves_subtree { arena.subtree(slot).occupied } else { u64::MAX };
        let (inside, crossing) = shape.classify_bricks(key.origin());
        let bricks = (inside & can_change, crossing & can_change);
        if bricks != (0, 0) {
            self.change_cell(slot, key, |subtree| subtree.fill(key.origin(), shape, bricks, id));
        }
    }

    /// Sets one voxel. Outside the tree's bounds this does nothing.
    pub fn set(&mut self, voxel: [i32; 3], id: Id) {
        let mut mask = Mask::EMPTY;
        mask.set(voxel);
        self.fill_mask(voxel, &mask, id);
    }

    /// Sets the voxels `mask` of the brick that holds the voxel `brick` to `id`. [`Id::EMPTY`] carves.
    pub fn fill_mask(&mut self, brick: [i32; 3], mask: &Mask, id: Id) {
        assert!(id.is_leaf(), "a voxel cannot be `{id:?}`");
        self.change_brick(brick, *mask, Some(id), |subtree, index, mask| subtree.fill_mask(index, &mask, id));
    }

    /// Copies the solid IDs of `ids`, at index `64y + 8z + x`, into the brick that holds the voxel `brick`. Where
    /// `ids` is empty, the brick keeps what it has.
    pub fn overlay_brick(&mut self, brick: [i32; 3], ids: &[Id; 512]) {
        self.overlay(brick, Voxels::from_ids(ids));
    }

    /// Sets every voxel of the brick that holds the voxel `brick`, from `ids` at index `64y + 8z + x`.
    pub fn set_brick(&mut self, brick: [i32; 3], ids: &[Id; 512]) {
        let mut voxels = Voxels::from_ids(ids);
        self.change_brick(brick, Mask::FULL, None, |subtree, index, in_bounds| {
            voxels.occupancy &= in_bounds;
            subtree.replace(index, &voxels)
        });
    }

    pub(super) fn overlay(&mut self, brick: [i32; 3], mut top: Voxels) {
        self.change_brick(brick, top.occupancy, None, |subtree, index, in_bounds| {
            top.occupancy = in_bounds;
            subtree.overlay(index, &top)
        });
    }

    /// Calls `change` with the brick's index and the part of `voxels` that is in bounds. It returns what it changed.
    #[inline]
    fn change_brick(
        &mut self,
        brick: [i32; 3],
        mut voxels: Mask,
        unless: Option<Id>,
        change: impl FnOnce(&mut Subtree, usize, Mask) -> Mask,
    ) {
        let brick = NodeKey::containing(brick, NodeKey::BRICK_LEVEL);
        if !self.tree.bounds.encloses(brick.region()) {
            voxels &= self.tree.bounds.mask(brick.origin());
        }
        if voxels.is_empty() {
            return;
        }
        let (cell, index) =
            (NodeKey::containing(brick.origin(), NodeKey::CELL_LEVEL), brick_index(brick.origin()));
        self.at(cell, unless, |edit, slot| {
            edit.change_cell(slot, cell, |subtree| Touched::of(index, &change(subtree, index, voxels)));
        });
    }
}
