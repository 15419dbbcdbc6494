//! Counts and extents of a whole tree. Their cost follows its size.

use crate::{Block, IdSet, NodeKey, Octree, Region, Subtree};

impl Octree {
    /// How many voxels have each solid ID.
    pub fn census(&self) -> [u64; 256] {
        let mut counts = [0; 256];
        self.blocks(self.bounds, |block| match block {
            Block::Leaf(key, id) => counts[id.index()] += key.region().volume(),
            Block::Brick(_, brick) => {
                brick.for_each_id(|id, voxels| counts[id.index()] += u64::from(voxels.count()))
            }
        });
        counts
    }

    /// The same for only these IDs.
    pub(crate) fn census_of(&self, ids: &IdSet) -> [u64; 256] {
        let mut counts = [0; 256];
        self.voxels_with(ids, |key, mask, id| {
            counts[id.index()] += mask.map_or(key.region().volume(), |voxels| voxels.count().into());
        });
        counts
    }

    /// Those of `ids` that no voxel has. It looks into a cell that has changed only if no other settles the matter.
    pub(crate) fn lacks(&self, ids: IdSet) -> IdSet {
        let known = self.arena.subtrees().filter_map(Subtree::known_ids);
        let mut missing =
            known.fold(ids.without(&self.arena.leaf_ids()), |missing, held| missing.without(held));
        for subtree in self.arena.subtrees() {
            if subtree.may_hold(&missing) {
                missing = missing.without(subtree.held_ids());
            }
        }
        missing
    }

    /// How many voxels are solid. Only the cells that changed since the last call are counted again.
    pub fn voxel_count(&self) -> u64 {
        let mut count = self.arena.subtrees().map(|subtree| u64::from(subtree.voxel_count())).sum();
        self.walk(|node| {
            count += if node.id.is_solid() { node.key.region().volume() } else { 0 };
            node.key.level() > NodeKey::CELL_LEVEL
        });
        count
    }

    /// The smallest box around the solid voxels, if there are any.
    pub fn bounding_box(&self) -> Option<Region> {
        let mut all: Option<Region> = None;
        self.blocks(self.bounds, |block| {
            let part = match block {
                Block::Leaf(key, _) | Block::Brick(key, _)
                    if all.is_some_and(|all| all.encloses(key.region())) =>
                {
                    None
                }
                Block::Leaf(key, _) => Some(key.region()),
                Block::Brick(key, brick) => {
                    brick.occupancy.bounding_box().map(|bounds| bounds.translated(key.origin()))
                }
            };
            all = all.into_iter().chain(part).reduce(Region::union);
        });
        all
    }

    /// How many nodes the tree has, down to single voxels, with its empty leaves.
    pub fn node_count(&self) -> u64 {
        let (above_cells, _) = self.arena.live();
        1 + 8 * (above_cells as u64 + self.arena.subtrees().map(Subtree::inner_node_count).sum::<u64>())
    }

    /// The heap memory that the tree holds, with all that it shares with its clones.
    pub fn heap_bytes(&self) -> usize {
        self.arena.heap_bytes()
    }

    /// About [`heap_bytes`](Self::heap_bytes), but the same on every platform.
    #[doc(hidden)]
    pub fn nominal_bytes(&self) -> u64 {
        const BRANCH: u64 = 44;
        let (branches, _) = self.arena.live();
        BRANCH * (1 + branches as u64) + self.arena.subtrees().map(Subtree::nominal_bytes).sum::<u64>()
    }
}
