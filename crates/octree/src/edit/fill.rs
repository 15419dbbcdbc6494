//! Setting the voxels of a shape or of a brick.

use arrayvec::ArrayVec;

use super::Edit;
use crate::arena::Slot;
use crate::brick::Voxels;
use crate::changes::Touched;
use crate::mask::{BrickMasks, set_bits};
use crate::shape::Clipped;
use crate::subtree::brick_index;
use crate::{Cell, Id, Mask, NodeKey, Overlap, Region, Shape, Subtree};

/// A fill on its way down the tree.
struct Fill<'a> {
    shape: &'a dyn Shape,
    id: Id,
    /// The part of the shape's bounds that is in the tree's.
    reach: Region,
    /// Room for the shape's voxels in one cell.
    masks: &'a mut BrickMasks,
    /// The cells that it crosses and has yet to change. They wait so that their memory can be fetched together.
    cells: ArrayVec<(Slot, NodeKey), CELLS_AT_ONCE>,
    /// The nodes above them that it went into, children first.
    above: ArrayVec<(Slot, NodeKey), 32>,
}

/// How many crossed cells wait at most.
const CELLS_AT_ONCE: usize = 16;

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
        let mut fill = Fill {
            shape,
            id,
            reach,
            masks: &mut BrickMasks::default(),
            cells: ArrayVec::new(),
            above: ArrayVec::new(),
        };
        self.at(key, Some(id), |edit, slot| {
            edit.fill_node(slot, key, &mut fill);
            edit.fill_cells(&mut fill);
        });
    }

    fn fill_node(&mut self, slot: Slot, key: NodeKey, fill: &mut Fill<'_>) {
        let is_cell = key.level() == NodeKey::CELL_LEVEL;
        // Going into a node that has children changes nothing yet, so only one that may be inside is asked about.
        let must_ask = fill.reach.encloses(key.region()) || (!is_cell && self.tree.arena.id(slot).is_leaf());
        match if must_ask { fill.shape.overlap(key.region()) } else { Overlap::Crossing } {
            Overlap::Outside => {}
            Overlap::Inside => self.replace(slot, key, &Cell::Leaf(fill.id)),
            Overlap::Crossing if is_cell => {
                self.tree.arena.prefetch(slot);
                fill.cells.push((slot, key));
                if fill.cells.is_full() {
                    self.fill_cells(fill);
                }
            }
            Overlap::Crossing => {
                self.split(slot);
                for index in set_bits(key.children_within(fill.reach)) {
                    let child = self.tree.arena.child(slot, index);
                    if self.tree.arena.id(child) != fill.id {
                        self.fill_node(child, key.child(index), fill);
                    }
                }
                fill.above.push((slot, key));
                if fill.above.is_full() {
                    self.fill_cells(fill);
                }
            }
        }
    }

    /// Changes the cells that are waiting, and merges the nodes that the descent has finished with.
    fn fill_cells(&mut self, fill: &mut Fill<'_>) {
        let mut bricks = [(0, 0); CELLS_AT_ONCE];
        for (&(_, key), bricks) in fill.cells.iter().zip(&mut bricks) {
            *bricks = fill.shape.classify_bricks(key.origin());
        }
        for (&(slot, _), (inside, crossing)) in fill.cells.iter().zip(&mut bricks) {
            if self.tree.arena.id(slot) == Id::HAS_CHILDREN {
                let subtree = self.tree.arena.subtree(slot);
                subtree.prefetch_bricks(*inside | *crossing);
                if fill.id == Id::EMPTY {
                    (*inside, *crossing) = (*inside & subtree.occupied, *crossing & subtree.occupied);
                }
            }
        }
        for ((slot, key), (inside, crossing)) in fill.cells.drain(..).zip(bricks) {
            if inside | crossing != 0 {
                fill.masks.clear();
                fill.shape.brick_masks(key.origin(), crossing, fill.masks);
                self.change_cell(slot, key, |subtree| subtree.fill(inside, fill.masks, fill.id));
            }
        }
        for (slot, key) in fill.above.drain(..) {
            self.settle(slot, key);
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

    /// Does what [`fill_mask`](Self::fill_mask) with [`Id::EMPTY`] does for each brick. Bricks of one cell that come
    /// by rising index share the way down the tree.
    #[doc(hidden)]
    pub fn carve_bricks<'m>(&mut self, bricks: impl IntoIterator<Item = ([i32; 3], &'m Mask)>) {
        let (mut bricks, masks) = (bricks.into_iter().peekable(), &mut BrickMasks::default());
        while let Some(&(first, _)) = bricks.peek() {
            let cell = NodeKey::containing(first, NodeKey::CELL_LEVEL);
            let follows =
                |brick, earlier: u64| cell.region().contains(brick) && earlier >> brick_index(brick) == 0;
            masks.clear();
            while let Some((brick, mask)) = bricks.next_if(|&(brick, _)| follows(brick, masks.bricks())) {
                masks.push(brick_index(brick), *mask);
            }
            self.at(cell, Some(Id::EMPTY), |edit, slot| {
                edit.change_cell(slot, cell, |subtree| subtree.fill(0, masks, Id::EMPTY));
            });
        }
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
