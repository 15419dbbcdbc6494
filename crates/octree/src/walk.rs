//! Visiting a tree's nodes and voxels.

use std::fmt::Write;

use crate::arena::Slot;
use crate::mask::set_bits;
use crate::subtree::brick_offset;
use crate::{Brick, Id, IdSet, Mask, Node, NodeKey, Octree, Region, Shape};

/// A part of a tree that holds solid voxels.
#[derive(Clone, Copy, Debug)]
pub enum Block<'a> {
    /// A cube of one solid ID, of a brick's size or more.
    Leaf(NodeKey, Id),
    /// A brick whose voxels differ.
    Brick(NodeKey, Brick<'a>),
}

impl Octree {
    /// Visits nodes depth first, each before its children, down to single voxels.
    ///
    /// The children of a node are visited only if `visit` returns true for it.
    pub fn walk(&self, mut visit: impl FnMut(Node) -> bool) {
        self.walk_from(Slot::ROOT, self.root(), &mut visit);
    }

    fn walk_from(&self, slot: Slot, node: Node, visit: &mut dyn FnMut(Node) -> bool) {
        if !visit(node) || node.id != Id::HAS_CHILDREN {
            return;
        }
        for (index, key) in node.key.children().into_iter().enumerate() {
            if key.level() >= NodeKey::CELL_LEVEL {
                let child = self.arena.child(slot, index);
                self.walk_from(child, self.stored_node(child, key), visit);
            } else {
                self.walk_from(slot, self.derived_node(slot, key), visit);
            }
        }
    }

    /// Visits the blocks that reach into `region`, whole, in an order that depends only on the voxels.
    ///
    /// This is the fast way to read many voxels.
    pub fn blocks<'a>(&'a self, region: Region, mut visit: impl FnMut(Block<'a>)) {
        let (trail, core) = self.core();
        self.blocks_from(trail.slot(), *core, region, &mut visit);
    }

    /// Visits the voxels that have one of `ids`, by block and ID. A leaf has no mask. It looks into no other cells.
    pub(crate) fn voxels_with(&self, ids: &IdSet, mut visit: impl FnMut(NodeKey, Option<Mask>, Id)) {
        let (trail, core) = self.core();
        self.blocks_around_ids_from(trail.slot(), *core, ids, &mut |block| match block {
            Block::Leaf(key, id) if ids.contains(id) => visit(key, None, id),
            Block::Leaf(..) => {}
            Block::Brick(key, brick) => {
                brick.for_each_id_among(ids, |id, voxels| visit(key, Some(voxels), id))
            }
        });
    }

    fn blocks_around_ids_from<'a>(
        &'a self,
        slot: Slot,
        key: NodeKey,
        ids: &IdSet,
        visit: &mut dyn FnMut(Block<'a>),
    ) {
        match self.arena.id(slot) {
            Id::HAS_CHILDREN if key.level() > NodeKey::CELL_LEVEL => {
                for index in 0..8 {
                    self.blocks_around_ids_from(self.arena.child(slot, index), key.child(index), ids, visit);
                }
            }
            Id::HAS_CHILDREN if !self.arena.subtree(slot).may_hold(ids) => {}
            id if id.is_leaf() && !ids.contains(id) => {}
            _ => self.blocks_from(slot, key, key.region(), visit),
        }
    }

    fn blocks_from<'a>(&'a self, slot: Slot, key: NodeKey, region: Region, visit: &mut dyn FnMut(Block<'a>)) {
        let id = self.arena.id(slot);
        if id == Id::EMPTY || !key.region().intersects(region) {
            return;
        }
        if id.is_solid() {
            return visit(Block::Leaf(key, id));
        }
        if key.level() > NodeKey::CELL_LEVEL {
            let (ids, _) = self.arena.children(slot);
            for index in set_bits(key.children_within(region)).filter(|&index| ids[index] != Id::EMPTY) {
                self.blocks_from(self.arena.child(slot, index), key.child(index), region, visit);
            }
            return;
        }
        let subtree = self.arena.subtree(slot);
        let (inside, crossing) = region.classify_bricks(key.origin());
        for index in set_bits((inside | crossing) & subtree.occupied) {
            let key = NodeKey::containing(brick_offset(key.origin(), index), NodeKey::BRICK_LEVEL);
            visit(match subtree.brick_id(index) {
                Id::HAS_CHILDREN => Block::Brick(key, subtree.brick(index)),
                id => Block::Leaf(key, id),
            });
        }
    }

    /// The tree as text: one line for each node, indented by its depth.
    ///
    /// ```
    /// # use ejecta_octree::{Id, Octree, Region};
    /// let mut tree = Octree::new(Region::new([0; 3], [32; 3]));
    /// tree.fill(&Region::new([0; 3], [16; 3]), Id::new(7));
    /// let dump = tree.dump();
    /// let lines: Vec<&str> = dump.lines().take(3).collect();
    /// assert_eq!(lines, ["32³ at [0, 0, 0]: has children", "  16³ at [0, 0, 0]: solid 7", "  16³ at [16, 0, 0]: empty"]);
    /// ```
    pub fn dump(&self) -> String {
        let mut text = String::new();
        self.walk(|Node { key, id, .. }| {
            let indent = 2 * usize::from(self.root.level() - key.level());
            writeln!(text, "{:indent$}{}³ at {:?}: {id:?}", "", key.size(), key.origin()).is_ok()
        });
        text
    }
}
