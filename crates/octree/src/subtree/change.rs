//! Changing the bricks of a subtree.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Stored, Subtree};
use crate::brick::Voxels;
use crate::changes::Touched;
use crate::mask::{BrickMasks, set_bits};
use crate::{Brick, Id, Mask, simd};

/// The arenas grow by this many elements at a time. Doubling would waste a quarter of a large world's memory, and
/// smaller steps would make most shots move an arena.
const BRICK_GROWTH: usize = 16;
const PLANE_GROWTH: usize = 4;

#[inline]
fn make_room<T>(arena: &mut Vec<T>, more: usize, growth: usize) {
    if arena.capacity() - arena.len() < more {
        arena.reserve_exact((arena.len() + more).next_multiple_of(growth) - arena.len());
    }
}

impl Subtree {
    /// Sets the bricks `inside` to `id`, and the voxels in `masks`.
    #[inline]
    pub(crate) fn fill(&mut self, inside: u64, masks: &BrickMasks, id: Id) -> Touched {
        if id.is_solid() {
            let mut touched = Touched::default();
            for index in set_bits(inside | masks.bricks()) {
                if self.ids[index] == id {
                    continue;
                }
                if inside >> index & 1 != 0 {
                    touched.add(index, &Mask::FULL);
                    self.set_leaf(index, id);
                } else {
                    touched.add(index, &self.fill_mask(index, masks.of(index), id));
                }
            }
            return touched;
        }
        dispatch!(simd::level(), simd => self.carve_bricks(simd, inside, masks))
    }

    /// This is sorted into loops that each do one thing, as a branch for each brick would be guessed wrong.
    #[simd]
    fn carve_bricks<S: Simd>(&mut self, _: S, inside: u64, masks: &BrickMasks) -> Touched {
        let (crossing, mut touched) = (masks.bricks(), Touched::default());
        let (leaves, mut emptied) = (crossing & self.occupied & !self.split, inside & self.occupied);
        touched.add_whole(emptied);
        for index in set_bits(crossing & self.split) {
            let occupancy = &mut self.stored[usize::from(self.slots[index])].occupancy;
            let (removed, left) = (*occupancy & *masks.of(index), *occupancy & !*masks.of(index));
            *occupancy = left;
            emptied |= u64::from(left.is_empty()) << index;
            touched.add(index, &removed);
        }
        // Clearing first frees slots, which often spares the arena from growing.
        self.clear(emptied);
        make_room(&mut self.stored, leaves.count_ones() as usize, BRICK_GROWTH);
        for index in set_bits(leaves) {
            let left = !*masks.of(index);
            touched.add(index, masks.of(index));
            if left.is_empty() {
                self.clear(1 << index);
            } else if !left.is_full() {
                self.store(index, Brick { occupancy: &left, ..Brick::uniform(self.ids[index]) });
            }
        }
        self.solid &= !touched.bricks();
        touched
    }

    #[inline]
    pub(crate) fn clear(&mut self, bricks: u64) {
        set_bits(bricks & self.split).for_each(|index| self.release(index));
        set_bits(bricks).for_each(|index| self.ids[index] = Id::EMPTY);
        self.occupied &= !bricks;
        self.solid &= !bricks;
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

    #[inline(always)]
    fn store(&mut self, index: usize, brick: Brick<'_>) {
        self.ids[index] = Id::HAS_CHILDREN;
        self.split |= 1 << index;
        self.slots[index] = self.stored.len() as u8;
        make_room(&mut self.stored, 1, BRICK_GROWTH);
        self.stored.push(Stored {
            occupancy: *brick.occupancy,
            flips: brick.flips,
            first_plane: self.planes.len() as u32,
            plane_count: brick.planes.len() as u8,
            base: brick.base,
            index: index as u8,
        });
        if !brick.planes.is_empty() {
            make_room(&mut self.planes, brick.planes.len(), PLANE_GROWTH);
            self.planes.extend_from_slice(brick.planes);
        }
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
            (self.ids[index], self.slots[index]) = (Id::DETACHED, 0);
            self.split &= !(1 << index);
        }
    }

    /// Ends a change. It gives memory back once a good part of an arena is unused.
    #[inline]
    pub(crate) fn tidy(&mut self) {
        self.voxel_count.take();
        self.held_ids.take();
        self.checksum.take();
        if self.dead_planes >= 8 * PLANE_GROWTH && 2 * self.dead_planes > self.planes.len() {
            let mut live = Vec::with_capacity(self.planes.len() - self.dead_planes);
            for brick in &mut self.stored {
                let planes = &self.planes[brick.first_plane as usize..][..usize::from(brick.plane_count)];
                brick.first_plane = live.len() as u32;
                live.extend_from_slice(planes);
            }
            (self.planes, self.dead_planes) = (live, 0);
        }
        if self.stored.capacity() >= self.stored.len() + 3 * BRICK_GROWTH {
            self.stored.shrink_to(self.stored.len().next_multiple_of(BRICK_GROWTH));
        }
    }
}
