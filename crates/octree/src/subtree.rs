//! The lower tier: a 32³ subtree as 64 bricks in an arena of its own.

mod cell;
mod change;

use std::hint::select_unpredictable;
use std::sync::OnceLock;

pub use cell::Cell;

use crate::brick::union_of;
use crate::mask::set_bits;
use crate::prefetch::prefetch;
use crate::{Brick, Id, IdSet, Mask, Node, NodeKey};

#[inline]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// The index, within its cell, of the brick that holds `voxel`.
#[inline]
pub fn brick_index([x, y, z]: [i32; 3]) -> usize {
    ((x >> 3 & 3) | (z >> 3 & 3) << 2 | (y >> 3 & 3) << 4) as usize
}

/// The lowest voxel of brick `index` in the cell that starts at `cell_min`.
#[inline]
pub fn brick_offset([x, y, z]: [i32; 3], index: usize) -> [i32; 3] {
    let index = index as i32;
    [x + 8 * (index & 3), y + 8 * (index >> 4), z + 8 * (index >> 2 & 3)]
}

/// The sixteen bricks of a cell that are number `slab` along `axis`.
#[inline]
pub const fn slab_bricks(axis: usize, slab: usize) -> u64 {
    [0x1111_1111_1111_1111, 0xFFFF, 0x000F_000F_000F_000F][axis] << ([1, 16, 4][axis] * slab)
}

/// The first brick of each 16³ node of a cell.
pub const OCTANTS: [usize; 8] = [0, 2, 8, 10, 32, 34, 40, 42];

/// The eight bricks of the 16³ node that holds brick `index`.
#[inline]
pub fn octant_bricks(index: usize) -> u64 {
    0x0033_0033 << (index & 0b10_10_10)
}

/// The storage of a [`Cell`] whose voxels differ. It is copied when a tree changes one that is shared.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Subtree {
    /// A leaf's ID, or `HAS_CHILDREN` for a brick that is in `stored`.
    ids: [Id; 64],
    slots: [u8; 64],
    pub(crate) occupied: u64,
    pub(crate) solid: u64,
    /// The bricks that are in `stored`.
    split: u64,
    stored: Vec<Stored>,
    planes: Vec<Mask>,
    /// How many of `planes` belong to no brick.
    dead_planes: usize,
    /// Every ID in use, and perhaps some that were.
    used: IdSet,
    /// Found when first asked for after a change.
    voxel_count: OnceLock<u32>,
    /// These too are found when first asked for. Few subtrees are ever asked for their IDs.
    held_ids: OnceLock<Box<IdSet>>,
    pub(crate) checksum: OnceLock<u64>,
}

#[derive(Clone, Debug)]
struct Stored {
    occupancy: Mask,
    flips: [u8; 8],
    first_plane: u32,
    plane_count: u8,
    base: Id,
    index: u8,
}

impl Subtree {
    pub(crate) fn uniform(id: Id) -> Self {
        Self {
            ids: [id; 64],
            slots: [0; 64],
            occupied: all_if(id.is_solid()),
            solid: all_if(id.is_solid()),
            split: 0,
            stored: Vec::new(),
            planes: Vec::new(),
            dead_planes: 0,
            used: [id].into_iter().collect(),
            voxel_count: OnceLock::new(),
            held_ids: OnceLock::new(),
            checksum: OnceLock::new(),
        }
    }

    #[inline]
    pub(crate) fn brick_id(&self, index: usize) -> Id {
        self.ids[index]
    }

    #[inline]
    pub(crate) fn brick(&self, index: usize) -> Brick<'_> {
        if self.ids[index] != Id::HAS_CHILDREN {
            return Brick::uniform(self.ids[index]);
        }
        self.stored_brick(index)
    }

    #[inline]
    fn stored_at(&self, index: usize) -> &Stored {
        &self.stored[usize::from(self.slots[index])]
    }

    #[inline]
    fn stored_brick(&self, index: usize) -> Brick<'_> {
        let brick = self.stored_at(index);
        let planes = &self.planes[brick.first_plane as usize..][..usize::from(brick.plane_count)];
        Brick { occupancy: &brick.occupancy, planes, flips: brick.flips, base: brick.base }
    }

    /// The solid voxels of a brick that has some.
    #[inline]
    pub(crate) fn occupancy(&self, index: usize) -> &Mask {
        let stored =
            self.stored.get(usize::from(self.slots[index])).map_or(&Mask::FULL, |brick| &brick.occupancy);
        select_unpredictable(self.solid >> index & 1 != 0, &Mask::FULL, stored)
    }

    #[inline(always)]
    fn bricks_that_may_hold(&self, ids: &IdSet) -> u64 {
        let mut bricks = 0;
        for id in ids.intersection(&self.used).iter() {
            for index in set_bits(self.occupied & !self.split) {
                bricks |= u64::from(self.ids[index] == id) << index;
            }
            for brick in &self.stored {
                let is_in_reach = (id.get() ^ brick.base.get()) & !union_of(brick.flips) == 0;
                bricks |= u64::from(is_in_reach) << brick.index;
            }
        }
        bricks
    }

    /// Starts loading what changing these bricks will read and write.
    #[inline]
    pub(crate) fn prefetch_bricks(&self, bricks: u64) {
        for index in set_bits(bricks & self.split) {
            prefetch(self.stored_at(index), size_of::<Stored>());
        }
        self.stored.last().inspect(|last| prefetch(*last, 3 * size_of::<Stored>()));
    }

    /// The leaf that these bricks merge into, if they are equal leaves.
    #[inline]
    fn merged_bricks(&self, bricks: u64) -> Option<Id> {
        if self.occupied & bricks == 0 {
            return Some(Id::EMPTY);
        }
        let first = self.ids[bricks.trailing_zeros() as usize];
        let equal = self.solid & bricks == bricks && set_bits(bricks).all(|index| self.ids[index] == first);
        (equal && first.is_leaf()).then_some(first)
    }

    /// The leaf that the whole subtree merges into, if there is one.
    #[inline]
    pub(crate) fn merged(&self) -> Option<Id> {
        self.merged_bricks(u64::MAX)
    }

    /// The node `key` of this subtree, as its voxels make it.
    pub(crate) fn node(&self, key: NodeKey) -> Node {
        let index = brick_index(key.origin());
        let bricks = match key.level() {
            5 => u64::MAX,
            4 => octant_bricks(index),
            3 => 1 << index,
            _ => return self.brick(index).node(key),
        };
        self.merged_bricks(bricks)
            .map_or(Node::inner(key, self.solid & bricks == bricks), |id| Node::leaf(key, id))
    }

    /// How many of its nodes have children, itself included.
    pub(crate) fn inner_node_count(&self) -> u64 {
        let octants = OCTANTS.into_iter().filter(|&i| self.merged_bricks(octant_bricks(i)).is_none());
        let bricks =
            self.stored.iter().map(|brick| 1 + u64::from(self.brick(brick.index.into()).inner_node_count()));
        1 + octants.count() as u64 + bricks.sum::<u64>()
    }

    pub(crate) fn voxel_count(&self) -> u32 {
        *self
            .voxel_count
            .get_or_init(|| set_bits(self.occupied).map(|index| self.brick(index).occupancy.count()).sum())
    }

    /// Exactly the IDs of its solid voxels.
    pub(crate) fn held_ids(&self) -> &IdSet {
        self.held_ids.get_or_init(|| {
            let mut ids = Box::new(IdSet::new());
            set_bits(self.occupied).for_each(|index| self.brick(index).for_each_id(|id, _| ids.insert(id)));
            ids
        })
    }

    /// The same, if they have been found since the last change.
    pub(crate) fn known_ids(&self) -> Option<&IdSet> {
        self.held_ids.get().map(Box::as_ref)
    }

    /// False if no voxel has one of these IDs, judged without looking at any.
    pub(crate) fn may_hold(&self, ids: &IdSet) -> bool {
        self.known_ids().unwrap_or(&self.used).intersects(ids)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let counts_of_the_arc = 2 * size_of::<usize>();
        counts_of_the_arc
            + size_of::<Self>()
            + self.stored.capacity() * size_of::<Stored>()
            + self.planes.capacity() * size_of::<Mask>()
    }

    /// About [`heap_bytes`](Self::heap_bytes), from the numbers of its bricks and planes alone.
    pub(crate) fn nominal_bytes(&self) -> u64 {
        const HEADER: u64 = 300;
        const BRICK: u64 = 96;
        const PLANE: u64 = 80;
        HEADER + BRICK * self.stored.len() as u64 + PLANE * self.planes.len() as u64
    }

    /// The first thing wrong with its bookkeeping.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let owned =
            |(slot, brick): (usize, &Stored)| usize::from(self.slots[usize::from(brick.index)]) == slot;
        let split =
            (0..64).fold(0, |split, index| split | u64::from(self.ids[index] == Id::HAS_CHILDREN) << index);
        if split != self.split
            || split.count_ones() as usize != self.stored.len()
            || !self.stored.iter().enumerate().all(owned)
        {
            return Some("its bricks and their slots disagree");
        }
        let live_planes: usize = self.stored.iter().map(|brick| usize::from(brick.plane_count)).sum();
        if live_planes + self.dead_planes != self.planes.len() {
            return Some("it has lost count of its planes");
        }
        (0..64).find_map(|index| {
            let brick = self.brick(index);
            let mut ids_listed = true;
            brick.for_each_id(|id, _| ids_listed &= id.is_solid() && self.used.contains(id));
            let node = brick.node(NodeKey::containing([0; 3], NodeKey::BRICK_LEVEL));
            if node.id != self.ids[index] || node.id == Id::DETACHED {
                Some("a brick is detached or not merged")
            } else if (self.occupied >> index & 1 == 0) != (node.id == Id::EMPTY)
                || (self.solid >> index & 1 != 0) != node.solid
            {
                Some("a brick's flags disagree with its voxels")
            } else {
                (!ids_listed).then_some("a brick holds an ID that is not listed")
            }
        })
    }
}

// This lets an `Arc` find that it equals itself without looking.
impl Eq for Subtree {}

impl PartialEq for Subtree {
    fn eq(&self, other: &Self) -> bool {
        self.ids == other.ids && set_bits(self.occupied).all(|index| self.brick(index) == other.brick(index))
    }
}
