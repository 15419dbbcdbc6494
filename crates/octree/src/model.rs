//! A tree with its palette.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Block, Id, Mask, NodeKey, Octree, Palette};

/// A tree with its palette: a scene, a blueprint, or the voxels of a body.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    /// Where the voxels are, and their IDs.
    pub tree: Octree,
    /// What the IDs stand for.
    pub palette: Palette,
}

impl Model {
    /// The model with this tree and palette.
    pub fn new(tree: Octree, palette: Palette) -> Self {
        Self { tree, palette }
    }

    /// A hash of each voxel's place, colour, material and glow. It does not depend on IDs or on history, and may
    /// differ between builds of this crate.
    pub fn content_hash(&self) -> u64 {
        // Equal voxels merge into equal blocks. Adding their hashes makes the order of IDs irrelevant.
        let mut sum = 0_u64;
        let mut add = |key: NodeKey, id: Id, voxels: Option<Mask>| {
            let mut hasher = DefaultHasher::new();
            (key, self.palette.get(id), voxels).hash(&mut hasher);
            sum = sum.wrapping_add(hasher.finish());
        };
        self.tree.blocks(self.tree.bounds(), |block| match block {
            Block::Leaf(key, id) => add(key, id, None),
            Block::Brick(key, brick) => brick.for_each_id(|id, voxels| add(key, id, Some(voxels))),
        });
        sum
    }
}
