//! A tree with its palette.

use crate::{Octree, Palette};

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
}
