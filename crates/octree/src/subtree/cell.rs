//! A cell's voxels, as others read and hold them.

use std::sync::Arc;

use super::{Stored, Subtree, all_if};
use crate::mask::set_bits;
use crate::prefetch::prefetch;
use crate::{Brick, Id, IdSet, Mask, Node, NodeKey};

/// The voxels of one 32³ cell, as they were when it was taken. Cloning shares them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Cell {
    /// All voxels have this ID: the cell is a leaf, or lies in a larger one.
    Leaf(Id),
    /// They differ.
    Split(Arc<Subtree>),
}

impl Cell {
    /// Brick `[x, y, z]` of the cell, at index `16y + 4z + x`.
    #[inline]
    pub fn brick(&self, index: usize) -> Brick<'_> {
        match self {
            Self::Leaf(id) => Brick::uniform(*id),
            Self::Split(subtree) => subtree.brick(index),
        }
    }

    /// One bit for each brick that holds a solid voxel.
    #[inline]
    pub fn occupied_bricks(&self) -> u64 {
        match self {
            Self::Leaf(id) => all_if(id.is_solid()),
            Self::Split(subtree) => subtree.occupied,
        }
    }

    /// One bit for each brick that is wholly solid.
    #[inline]
    pub fn solid_bricks(&self) -> u64 {
        match self {
            Self::Leaf(id) => all_if(id.is_solid()),
            Self::Split(subtree) => subtree.solid,
        }
    }

    /// Calls `visit` with each of `bricks` and its index, in no set order. It is faster than asking for each.
    #[doc(hidden)]
    #[inline(always)]
    pub fn for_each_brick<'a>(&'a self, bricks: u64, mut visit: impl FnMut(usize, Brick<'a>)) {
        match self {
            Self::Leaf(id) => {
                for index in set_bits(bricks) {
                    visit(index, Brick::uniform(*id));
                }
            }
            Self::Split(subtree) => {
                for index in set_bits(bricks & !subtree.split) {
                    visit(index, Brick::uniform(subtree.ids[index]));
                }
                for index in set_bits(bricks & subtree.split) {
                    let brick = subtree.stored_brick(index);
                    brick.planes.first().inspect(|first| prefetch(*first, size_of::<Mask>()));
                    visit(index, brick);
                }
            }
        }
    }

    /// Calls `visit` with the index and the solid voxels of each of `bricks` that is neither empty nor wholly solid.
    /// It also starts loading them into the cache.
    #[doc(hidden)]
    #[inline]
    pub fn for_each_partial_brick<'a>(&'a self, bricks: u64, mut visit: impl FnMut(usize, &'a Mask)) {
        let Self::Split(subtree) = self else { return };
        for index in set_bits(bricks & subtree.occupied & !subtree.solid) {
            let brick = &subtree.stored[usize::from(subtree.slots[index])];
            prefetch(brick, size_of::<Stored>());
            visit(index, &brick.occupancy);
        }
    }

    /// Starts loading the cell's voxels into the cache, for a caller that will soon read most of them.
    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self) {
        let Self::Split(subtree) = self else { return };
        subtree.stored.first().inspect(|first| prefetch(*first, size_of_val(&subtree.stored[..])));
        subtree.planes.first().inspect(|first| prefetch(*first, size_of_val(&subtree.planes[..])));
    }

    /// False if no voxel has one of these IDs. It may stay true after the last such voxel is gone.
    #[inline]
    pub fn may_hold(&self, ids: &IdSet) -> bool {
        match self {
            Self::Leaf(id) => ids.contains(*id),
            Self::Split(subtree) => subtree.used.intersects(ids),
        }
    }

    /// The node `key` of this cell, as its voxels make it.
    pub(crate) fn node(&self, key: NodeKey) -> Node {
        match self {
            Self::Leaf(id) => Node::leaf(key, *id),
            Self::Split(subtree) => subtree.node(key),
        }
    }
}
