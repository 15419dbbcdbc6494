//! Splitting on the way down to a node, and merging on the way back up.

use std::sync::Arc;

use super::Edit;
use crate::arena::Slot;
use crate::node::on_grid;
use crate::subtree::brick_index;
use crate::tree::Trail;
use crate::{Cell, Id, NodeKey, Subtree};

impl Edit<'_> {
    /// Splits down to `key` (a cell or above), lets `change` at it, and merges upward.
    ///
    /// Does nothing if `key` is or lies in a leaf of `unless`.
    #[inline]
    pub(super) fn at(&mut self, key: NodeKey, unless: Option<Id>, change: impl FnOnce(&mut Self, Slot)) {
        let Some(mut trail) = self.tree.trail_to(key.origin(), key.level()) else { return };
        if unless == Some(self.tree.arena.id(trail.slot())) {
            return;
        }
        let was_split = trail.level;
        while trail.level > key.level() {
            self.split(trail.slot());
            trail.step_down(&self.tree.arena, on_grid(key.origin()));
        }
        change(self, trail.slot());
        self.merge_upward(&trail, key, was_split);
    }

    /// Settles the ancestors of `key`. Above the level `at_least`, it stops at the first that stays as it was.
    #[inline]
    fn merge_upward(&mut self, trail: &Trail, key: NodeKey, at_least: u8) {
        for level in key.level() + 1..=self.tree.root.level() {
            let changed =
                self.settle(trail.slots[usize::from(level)], NodeKey::containing(key.origin(), level));
            if !changed && level >= at_least {
                break;
            }
        }
    }

    /// Gives a node above the cells children, if it is a leaf.
    #[inline]
    pub(super) fn split(&mut self, slot: Slot) {
        if self.tree.arena.id(slot).is_leaf() {
            self.tree.arena.split(slot);
            self.count(1, 0);
        }
    }

    /// Brings an inner node above the cells up to date with its children. Returns whether its parent must follow.
    #[inline]
    pub(super) fn settle(&mut self, slot: Slot, key: NodeKey) -> bool {
        let arena = &mut self.tree.arena;
        let (ids, solid) = arena.children(slot);
        let flag_changed = solid != arena.is_solid(slot);
        arena.set_solid(slot, solid);
        let merged = Id::merged(ids).filter(|_| !self.tree.held.contains(&key));
        if let Some(id) = merged {
            arena.merge(slot, id);
            self.count(0, 1);
        }
        flag_changed || merged.is_some()
    }

    /// Brings a cell up to date with its voxels: it has a subtree exactly if they differ or it is held.
    #[inline]
    pub(super) fn settle_cell(&mut self, slot: Slot, key: NodeKey) {
        let (arena, held) =
            (&mut self.tree.arena, !self.tree.held.is_empty() && self.tree.held.contains(&key));
        match arena.id(slot) {
            Id::HAS_CHILDREN => match arena.subtree(slot).merged() {
                Some(id) if !held => arena.put(slot, Cell::Leaf(id)),
                _ => arena.set_solid(slot, arena.subtree(slot).solid == u64::MAX),
            },
            id if held => arena.put(slot, Cell::Split(Arc::new(Subtree::uniform(id)))),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn count(&mut self, splits: u64, merges: u64) {
        if let Some(counts) = &mut self.marks.changes.counts {
            counts.splits += splits;
            counts.merges += merges;
        }
    }

    /// Counts the nodes of a cell, from `key` down, that have children in only one of two states.
    pub(super) fn count_within(&mut self, key: NodeKey, before: &Cell, after: &Cell) {
        let [had, has] = [before, after].map(|cell| cell.node(key).id == Id::HAS_CHILDREN);
        let brick = brick_index(key.origin());
        if !(had || has) || (key.level() == NodeKey::BRICK_LEVEL && before.brick(brick) == after.brick(brick))
        {
            return;
        }
        if !self.tree.held.contains(&key) {
            self.count(u64::from(!had), u64::from(!has));
        }
        if key.level() > 1 {
            key.children().into_iter().for_each(|child| self.count_within(child, before, after));
        }
    }
}
