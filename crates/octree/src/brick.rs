//! The last three levels of the tree: 8³ voxels as bit planes.

use std::array::from_fn;

use crate::mask::{LOW_X, set_bits};
use crate::{Id, IdSet, Mask, Node, NodeKey, Shape};

/// A view of 8³ voxels.
///
/// A brick is a mask of the solid voxels, a base ID, and one more mask (a plane) for each group of ID bits that
/// varies within it. One colour needs no plane, two need one, and carving only clears bits of the first mask.
#[derive(Clone, Copy, Debug)]
pub struct Brick<'a> {
    pub(crate) occupancy: &'a Mask,
    /// Bits under empty voxels mean nothing.
    pub(crate) planes: &'a [Mask],
    /// For each plane, the bits of `base` that are inverted where it is set. No two share a bit.
    pub(crate) flips: [u8; 8],
    pub(crate) base: Id,
}

impl Brick<'_> {
    /// The brick that is all `id`.
    #[inline]
    pub(crate) fn uniform(id: Id) -> Brick<'static> {
        Brick {
            occupancy: if id.is_solid() { &Mask::FULL } else { &Mask::EMPTY },
            planes: &[],
            flips: [0; 8],
            base: id,
        }
    }

    /// Its solid voxels.
    #[inline]
    pub fn occupancy(&self) -> Mask {
        *self.occupancy
    }

    /// The ID of a voxel, of whose coordinates the three low bits count.
    #[inline]
    pub fn get(&self, voxel: [i32; 3]) -> Id {
        if !self.occupancy.get(voxel) {
            return Id::EMPTY;
        }
        let (mut id, mut flips) = (self.base.get(), u64::from_le_bytes(self.flips));
        for plane in self.planes {
            id ^= flips as u8 * u8::from(plane.get(voxel));
            flips >>= 8;
        }
        Id::new(id)
    }

    /// Calls `visit` once for each solid ID in the brick, with its voxels.
    pub fn for_each_id(&self, mut visit: impl FnMut(Id, Mask)) {
        self.partition(0, self.base.get(), *self.occupancy, &mut visit);
    }

    fn partition(&self, plane: usize, id: u8, voxels: Mask, visit: &mut impl FnMut(Id, Mask)) {
        if voxels.is_empty() {
            return;
        }
        let Some(&set) = self.planes.get(plane) else { return visit(Id::new(id), voxels) };
        self.partition(plane + 1, id, voxels & !set, visit);
        self.partition(plane + 1, id ^ self.flips[plane], voxels & set, visit);
    }

    /// The solid voxels whose ID is in `ids`.
    #[inline(always)]
    pub fn select(&self, ids: &IdSet) -> Mask {
        if self.planes.is_empty() {
            return if ids.contains(self.base) { *self.occupancy } else { Mask::EMPTY };
        }
        let mut selected = Mask::EMPTY;
        self.for_each_id_among(ids, |_, voxels| selected |= voxels);
        selected
    }

    /// As [`for_each_id`](Self::for_each_id), for only these IDs.
    #[inline(always)]
    pub(crate) fn for_each_id_among(&self, ids: &IdSet, mut visit: impl FnMut(Id, Mask)) {
        if ids.len() > 1 << self.planes.len() {
            return self.for_each_id(|id, voxels| {
                if ids.contains(id) {
                    visit(id, voxels);
                }
            });
        }
        for id in ids.iter() {
            let voxels = self.voxels_of(id);
            if !voxels.is_empty() {
                visit(id, voxels);
            }
        }
    }

    #[inline(always)]
    fn voxels_of(&self, id: Id) -> Mask {
        let (mut voxels, wanted, mut reached) = (*self.occupancy, id.get() ^ self.base.get(), 0);
        for (&plane, flips) in self.planes.iter().zip(self.flips) {
            let set = wanted & flips != 0;
            reached |= flips * u8::from(set);
            voxels &= plane ^ Mask([u64::from(!set).wrapping_neg(); 8]);
        }
        voxels & Mask([u64::from(reached == wanted).wrapping_neg(); 8])
    }

    /// Every voxel's ID, at index `64y + 8z + x`.
    pub fn ids(&self) -> [Id; 512] {
        let mut ids = [Id::EMPTY; 512];
        self.for_each_id(|id, voxels| {
            for (layer, word) in ids.chunks_exact_mut(64).zip(voxels.0) {
                set_bits(word).for_each(|bit| layer[bit] = id);
            }
        });
        ids
    }

    /// What the solid voxels' IDs have in common: a number, and the bits in which an ID may differ from it.
    #[doc(hidden)]
    #[inline]
    pub fn id_bits(&self) -> (u8, u8) {
        (self.base.get(), union_of(self.flips))
    }

    /// The voxels in which this bit (0 to 7) of the ID is not as in that number. It says nothing about empty voxels.
    #[doc(hidden)]
    #[inline(always)]
    pub fn flipped(&self, bit: u32) -> &Mask {
        let owner = (u64::from_le_bytes(self.flips) >> bit & LOW_X).trailing_zeros() / 8;
        self.planes.get(owner as usize).unwrap_or(&Mask::EMPTY)
    }

    /// The voxels whose ID has this bit set. It says nothing about empty voxels.
    #[doc(hidden)]
    #[inline(always)]
    pub fn id_plane(&self, bit: u32) -> Mask {
        Mask([u64::from(self.base.get() >> bit & 1).wrapping_neg(); 8]) ^ *self.flipped(bit)
    }

    /// The node `key` of this brick, of level 3 or below, as its voxels make it.
    pub(crate) fn node(&self, key: NodeKey) -> Node {
        let within = key.region().mask(key.origin().map(|c| c & !7));
        let occupied = *self.occupancy & within;
        let splits = |plane: &Mask| !(*plane & within).is_empty() && *plane & within != within;
        if occupied.is_empty() {
            Node::leaf(key, Id::EMPTY)
        } else if occupied != within || self.planes.iter().any(splits) {
            Node::inner(key, occupied == within)
        } else {
            Node::leaf(key, self.get(key.origin()))
        }
    }

    /// How many of its nodes of levels 1 and 2 have children.
    pub(crate) fn inner_node_count(&self) -> u32 {
        let inner_at = |level: u8| {
            let split_by = |mask: &Mask| mask.nodes_touched(level) & (!*mask).nodes_touched(level);
            let mixed =
                self.planes.iter().fold(split_by(self.occupancy), |mixed, plane| mixed | split_by(plane));
            (mixed & self.occupancy.nodes_touched(level)).count()
        };
        inner_at(1) + inner_at(2)
    }
}

/// The bits that any of a brick's `flips` inverts.
#[inline(always)]
pub(crate) fn union_of(flips: [u8; 8]) -> u8 {
    // No two share a bit, so their sum is their union, and the product gathers that in the top byte.
    (u64::from_le_bytes(flips).wrapping_mul(LOW_X) >> 56) as u8
}

/// The empty brick.
impl Default for Brick<'_> {
    #[inline]
    fn default() -> Self {
        Brick::uniform(Id::EMPTY)
    }
}

impl PartialEq for Brick<'_> {
    fn eq(&self, other: &Self) -> bool {
        let stored_alike =
            self.base == other.base && self.flips == other.flips && self.planes == other.planes;
        self.occupancy == other.occupancy
            && (stored_alike
                || (0..8)
                    .all(|bit| ((self.id_plane(bit) ^ other.id_plane(bit)) & *self.occupancy).is_empty()))
    }
}

/// A brick's voxels with all eight ID planes written out: the form in which colours are changed.
#[derive(Clone, Copy)]
pub(crate) struct Voxels {
    pub(crate) occupancy: Mask,
    planes: [Mask; 8],
}

/// A brick that owns its masks, on its way into a subtree.
pub(crate) struct Packed {
    occupancy: Mask,
    planes: [Mask; 8],
    plane_count: usize,
    flips: [u8; 8],
    base: Id,
}

impl Packed {
    pub(crate) fn view(&self) -> Brick<'_> {
        Brick {
            occupancy: &self.occupancy,
            planes: &self.planes[..self.plane_count],
            flips: self.flips,
            base: self.base,
        }
    }
}

impl Voxels {
    pub(crate) const EMPTY: Self = Self { occupancy: Mask::EMPTY, planes: [Mask::EMPTY; 8] };

    pub(crate) fn of(brick: Brick<'_>) -> Self {
        Self { occupancy: *brick.occupancy, planes: from_fn(|bit| brick.id_plane(bit as u32)) }
    }

    pub(crate) fn filled(voxels: Mask, id: Id) -> Self {
        Self { occupancy: voxels, ..Self::of(Brick::uniform(id)) }
    }

    /// IDs that are not solid count as empty.
    pub(crate) fn from_ids(ids: &[Id; 512]) -> Self {
        let mut planes = [Mask::EMPTY; 8];
        for y in 0..8 {
            // A row of eight IDs is a matrix of bits, and its transpose has one byte for each plane.
            let rows = Mask(from_fn(|z| u64::from_le_bytes(from_fn(|x| ids[64 * y + 8 * z + x].get()))))
                .transposed();
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane.0[y] = u64::from_le_bytes(rows.0.map(|row| (row >> (8 * bit)) as u8));
            }
        }
        let at_least_three = planes[2..].iter().fold(planes[0] & planes[1], |solid, &plane| solid | plane);
        Self { occupancy: at_least_three, planes }
    }

    /// Puts the solid voxels of `top` over these.
    pub(crate) fn overlay(&mut self, top: &Self) {
        self.occupancy |= top.occupancy;
        for (plane, &above) in self.planes.iter_mut().zip(&top.planes) {
            *plane ^= (*plane ^ above) & top.occupancy;
        }
    }

    /// The voxels in which the two differ.
    pub(crate) fn difference(&self, other: &Self) -> Mask {
        let ids = (0..8).fold(Mask::EMPTY, |differ, bit| differ | (self.planes[bit] ^ other.planes[bit]));
        (self.occupancy ^ other.occupancy) | (ids & self.occupancy)
    }

    /// Moves the voxels about, by applying `rearrange` to every mask.
    pub(crate) fn rearranged(&self, rearrange: impl Fn(&Mask) -> Mask) -> Self {
        Self { occupancy: rearrange(&self.occupancy), planes: self.planes.each_ref().map(rearrange) }
    }

    /// Drops the planes that do not vary, and stores equal ones once.
    pub(crate) fn pack(&self) -> Packed {
        let mut packed = Packed {
            occupancy: self.occupancy,
            planes: [Mask::EMPTY; 8],
            plane_count: 0,
            flips: [0; 8],
            base: Id::EMPTY,
        };
        let Some(first) = self.occupancy.points().next() else { return packed };
        let mut base = 0;
        for (bit, &plane) in self.planes.iter().enumerate() {
            base |= u8::from(plane.get(first)) << bit;
            let flipped = if plane.get(first) { !plane } else { plane } & self.occupancy;
            if !flipped.is_empty() {
                let known = packed.planes[..packed.plane_count].iter().position(|&plane| plane == flipped);
                let slot = known.unwrap_or(packed.plane_count);
                packed.plane_count = packed.plane_count.max(slot + 1);
                packed.planes[slot] = flipped;
                packed.flips[slot] |= 1 << bit;
            }
        }
        packed.base = Id::new(base);
        packed
    }
}
