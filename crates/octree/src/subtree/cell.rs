//! A cell's voxels, as others read and hold them.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::{Subtree, all_if};
use crate::brick::union_of;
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

    /// The bits that may be set in the ID of a solid voxel of `bricks`, and those that may be clear.
    #[doc(hidden)]
    #[inline(always)]
    pub fn id_bits(&self, bricks: u64) -> (u8, u8) {
        let (mut set, mut clear) = (0, 0);
        let mut add =
            |(base, varying): (u8, u8)| (set, clear) = (set | base | varying, clear | !base | varying);
        match self {
            Self::Leaf(id) if bricks != 0 => add((id.get(), 0)),
            Self::Leaf(_) => {}
            Self::Split(subtree) => {
                set_bits(bricks & !subtree.split).for_each(|index| add((subtree.ids[index].get(), 0)));
                for brick in set_bits(bricks & subtree.split).map(|index| subtree.stored_at(index)) {
                    add((brick.base.get(), union_of(brick.flips)));
                }
            }
        }
        (set, clear)
    }

    /// The solid voxels of a brick. It has no branch to mispredict.
    #[doc(hidden)]
    #[inline(always)]
    pub fn occupancy(&self, index: usize) -> &Mask {
        let solid = match self {
            Self::Leaf(_) => &Mask::FULL,
            Self::Split(subtree) => subtree.occupancy(index),
        };
        select_unpredictable(self.occupied_bricks() >> index & 1 != 0, solid, &Mask::EMPTY)
    }

    /// The same cell with only these bricks, and the rest empty.
    #[doc(hidden)]
    pub fn keeping(&self, bricks: u64) -> Self {
        let mut subtree = match self {
            Self::Leaf(id) => Subtree::uniform(*id),
            Self::Split(subtree) => Subtree::clone(subtree),
        };
        subtree.clear(!bricks);
        subtree.tidy();
        subtree.merged().map_or_else(|| Self::Split(Arc::new(subtree)), Self::Leaf)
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

    /// One bit for each brick that may have a voxel with one of these IDs, judged without looking at its voxels.
    #[doc(hidden)]
    #[inline]
    pub fn bricks_that_may_hold(&self, ids: &IdSet) -> u64 {
        match self {
            Self::Split(subtree) if self.may_hold(ids) => subtree.bricks_that_may_hold(ids),
            _ => all_if(self.may_hold(ids)),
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
