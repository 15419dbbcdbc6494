//! The lower tier: a 32³ subtree as 64 bricks in an arena of its own.

use std::sync::{Arc, OnceLock};

use crate::brick::Voxels;
use crate::changes::Touched;
use crate::mask::set_bits;
use crate::{Brick, Id, IdSet, Mask, Node, NodeKey, Shape};

/// The voxels of one 32³ cell, as they were when it was taken. Cloning shares them.
#[derive(Clone, Debug, PartialEq, Eq)]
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

#[inline]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

/// The index, within its cell, of the brick that holds `voxel`.
#[inline]
pub(crate) fn brick_index([x, y, z]: [i32; 3]) -> usize {
    ((x >> 3 & 3) | (z >> 3 & 3) << 2 | (y >> 3 & 3) << 4) as usize
}

/// The lowest voxel of brick `index` in the cell that starts at `cell_min`.
#[inline]
pub(crate) fn brick_offset([x, y, z]: [i32; 3], index: usize) -> [i32; 3] {
    let index = index as i32;
    [x + 8 * (index & 3), y + 8 * (index >> 4), z + 8 * (index >> 2 & 3)]
}

/// The eight bricks of the 16³ node that holds brick `index`.
#[inline]
pub(crate) fn octant_bricks(index: usize) -> u64 {
    0x0033_0033 << (index & 0b10_10_10)
}

/// The storage of a [`Cell`] whose voxels differ. It is copied when a tree changes one that is shared.
#[derive(Clone, Debug)]
pub struct Subtree {
    /// A leaf's ID, or `HAS_CHILDREN` for a brick that is in `stored`.
    ids: [Id; 64],
    slots: [u8; 64],
    pub(crate) occupied: u64,
    pub(crate) solid: u64,
    stored: Vec<Stored>,
    planes: Vec<Mask>,
    /// How many of `planes` belong to no brick.
    dead_planes: usize,
    /// Every ID in use, and perhaps some that were.
    used: IdSet,
    /// Found when first asked for after a change.
    voxel_count: OnceLock<u32>,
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

/// Arenas grow by this many elements at least. Doubling would waste a quarter of a large world's memory.
const GROWTH: usize = 4;

fn make_room<T>(arena: &mut Vec<T>, more: usize) {
    if arena.capacity() - arena.len() < more {
        arena.reserve_exact(more.next_multiple_of(GROWTH));
    }
}

impl Subtree {
    pub(crate) fn uniform(id: Id) -> Self {
        Self {
            ids: [id; 64],
            slots: [0; 64],
            occupied: all_if(id.is_solid()),
            solid: all_if(id.is_solid()),
            stored: Vec::new(),
            planes: Vec::new(),
            dead_planes: 0,
            used: [id].into_iter().collect(),
            voxel_count: OnceLock::new(),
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
        let brick = &self.stored[usize::from(self.slots[index])];
        let planes = &self.planes[brick.first_plane as usize..][..usize::from(brick.plane_count)];
        Brick { occupancy: &brick.occupancy, planes, flips: brick.flips, base: brick.base }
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
        let octants = [0, 2, 8, 10, 32, 34, 40, 42]
            .into_iter()
            .filter(|&i| self.merged_bricks(octant_bricks(i)).is_none());
        let bricks =
            self.stored.iter().map(|brick| 1 + u64::from(self.brick(brick.index.into()).inner_node_count()));
        1 + octants.count() as u64 + bricks.sum::<u64>()
    }

    pub(crate) fn voxel_count(&self) -> u32 {
        *self
            .voxel_count
            .get_or_init(|| set_bits(self.occupied).map(|index| self.brick(index).occupancy.count()).sum())
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let counts_of_the_arc = 2 * size_of::<usize>();
        counts_of_the_arc
            + size_of::<Self>()
            + self.stored.capacity() * size_of::<Stored>()
            + self.planes.capacity() * size_of::<Mask>()
    }

    /// Sets the bricks `inside`, and the shape's part of the bricks `crossing`, to `id`.
    pub(crate) fn fill(
        &mut self,
        min: [i32; 3],
        shape: &dyn Shape,
        (inside, crossing): (u64, u64),
        id: Id,
    ) -> Touched {
        let mut touched = Touched::default();
        for index in set_bits(inside) {
            if self.ids[index] != id {
                touched.add(index, &self.changed_by(index, id));
                self.set_leaf(index, id);
            }
        }
        for index in set_bits(crossing) {
            if self.ids[index] != id {
                touched.add(index, &self.fill_mask(index, &shape.mask(brick_offset(min, index)), id));
            }
        }
        touched
    }

    /// The voxels that setting a whole brick to `id` may change.
    #[inline]
    fn changed_by(&self, index: usize, id: Id) -> Mask {
        if id.is_solid() { Mask::FULL } else { self.brick(index).occupancy() }
    }

    /// Sets some voxels of a brick to `id`, and returns those that changed.
    #[inline]
    pub(crate) fn fill_mask(&mut self, index: usize, voxels: &Mask, id: Id) -> Mask {
        if id.is_solid() {
            self.overlay(index, &Voxels::filled(*voxels, id))
        } else {
            self.carve(index, voxels)
        }
    }

    #[inline]
    fn carve(&mut self, index: usize, voxels: &Mask) -> Mask {
        let id = self.ids[index];
        if id == Id::EMPTY || voxels.is_empty() {
            return Mask::EMPTY;
        }
        if id.is_solid() {
            self.store(index, Brick::uniform(id));
        }
        let occupancy = &mut self.stored[usize::from(self.slots[index])].occupancy;
        let removed = *occupancy & *voxels;
        *occupancy ^= removed;
        self.solid &= !(1 << index);
        if occupancy.is_empty() {
            self.set_leaf(index, Id::EMPTY);
        }
        removed
    }

    /// Puts the solid voxels of `top` into a brick, and returns those that changed.
    pub(crate) fn overlay(&mut self, index: usize, top: &Voxels) -> Mask {
        let mut voxels = Voxels::of(self.brick(index));
        voxels.overlay(top);
        self.replace(index, &voxels)
    }

    /// Replaces a brick, and returns the voxels that changed.
    pub(crate) fn replace(&mut self, index: usize, voxels: &Voxels) -> Mask {
        let changed = Voxels::of(self.brick(index)).difference(voxels);
        if changed.is_empty() {
            return changed;
        }
        let packed = voxels.pack();
        let brick = packed.view();
        if brick.occupancy.is_empty() || (brick.planes.is_empty() && brick.occupancy.is_full()) {
            self.set_leaf(index, brick.base);
        } else {
            self.release(index);
            brick.for_each_id(|id, _| self.used.insert(id));
            self.store(index, brick);
            self.flag(index, true, brick.occupancy.is_full());
        }
        changed
    }

    #[inline]
    fn set_leaf(&mut self, index: usize, id: Id) {
        self.release(index);
        self.ids[index] = id;
        self.used.insert(id);
        self.flag(index, id.is_solid(), id.is_solid());
    }

    #[inline]
    fn flag(&mut self, index: usize, occupied: bool, solid: bool) {
        self.occupied = self.occupied & !(1 << index) | u64::from(occupied) << index;
        self.solid = self.solid & !(1 << index) | u64::from(solid) << index;
    }

    #[inline]
    fn store(&mut self, index: usize, brick: Brick<'_>) {
        self.ids[index] = Id::HAS_CHILDREN;
        self.slots[index] = self.stored.len() as u8;
        make_room(&mut self.stored, 1);
        self.stored.push(Stored {
            occupancy: *brick.occupancy,
            flips: brick.flips,
            first_plane: self.planes.len() as u32,
            plane_count: brick.planes.len() as u8,
            base: brick.base,
            index: index as u8,
        });
        make_room(&mut self.planes, brick.planes.len());
        self.planes.extend_from_slice(brick.planes);
    }

    /// Frees a brick's storage, if it has any. The last brick of the arena takes its slot.
    #[inline]
    fn release(&mut self, index: usize) {
        if self.ids[index] == Id::HAS_CHILDREN {
            let slot = self.slots[index];
            self.dead_planes += usize::from(self.stored.swap_remove(slot.into()).plane_count);
            if let Some(moved) = self.stored.get(usize::from(slot)) {
                self.slots[usize::from(moved.index)] = slot;
            }
            self.ids[index] = Id::DETACHED;
        }
    }

    /// Ends a change. It gives memory back once a good part of an arena is unused.
    #[inline]
    pub(crate) fn tidy(&mut self) {
        self.voxel_count.take();
        if self.dead_planes >= GROWTH && 4 * self.dead_planes > self.planes.len() {
            let mut live = Vec::with_capacity(self.planes.len() - self.dead_planes);
            for brick in &mut self.stored {
                let planes = &self.planes[brick.first_plane as usize..][..usize::from(brick.plane_count)];
                brick.first_plane = live.len() as u32;
                live.extend_from_slice(planes);
            }
            (self.planes, self.dead_planes) = (live, 0);
        }
        if self.stored.capacity() > self.stored.len() + self.stored.len() / 4 + 2 * GROWTH {
            self.stored.shrink_to_fit();
        }
    }

    /// The first thing wrong with its bookkeeping.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let owned =
            |(slot, brick): (usize, &Stored)| usize::from(self.slots[usize::from(brick.index)]) == slot;
        let split = self.ids.iter().filter(|&&id| id == Id::HAS_CHILDREN).count();
        if split != self.stored.len() || !self.stored.iter().enumerate().all(owned) {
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
