//! Hashes that are the same on every platform: XXH3, over words of fixed width and byte order.

use xxhash_rust::xxh3::xxh3_64;

use crate::arena::Slot;
use crate::mask::set_bits;
use crate::{Block, Entry, Id, Mask, Model, NodeKey, Octree, Subtree};

/// The hash of some words.
#[inline]
pub fn hash_words<const N: usize>(words: [u64; N]) -> u64 {
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}

fn key_word(key: NodeKey) -> u64 {
    key.origin().into_iter().fold(key.level().into(), |word, c| word << 16 | u64::from(c as u16))
}

fn entry_word(Entry { colour: [red, green, blue], material, glow }: Entry) -> u64 {
    u64::from_le_bytes([red, green, blue, material.index() as u8, glow, 1, 0, 0])
}

fn hash_voxels(place: u64, content: u64, Mask([a, b, c, d, e, f, g, h]): Mask) -> u64 {
    hash_words([place, content, a, b, c, d, e, f, g, h])
}

impl Model {
    /// A hash of each voxel's place, colour, material and glow. It does not depend on IDs, on history or on the
    /// platform, but may differ between versions of this crate. It visits every brick.
    pub fn content_hash(&self) -> u64 {
        // Equal voxels merge into equal blocks. Adding their hashes makes the order of IDs irrelevant.
        let mut sum = 0_u64;
        let mut add = |key: NodeKey, id: Id, voxels: Mask| {
            let entry = self.palette.get(id).map_or(0, entry_word);
            sum = sum.wrapping_add(hash_voxels(key_word(key), entry, voxels));
        };
        self.tree.blocks(self.tree.bounds(), |block| match block {
            Block::Leaf(key, id) => add(key, id, Mask::FULL),
            Block::Brick(key, brick) => brick.for_each_id(|id, voxels| add(key, id, voxels)),
        });
        sum
    }

    /// A hash of the palette and of each voxel's ID. It visits only the bricks of cells that changed since it was last
    /// taken of this model or of a clone.
    #[doc(hidden)]
    pub fn checksum(&self) -> u64 {
        let entries = self.palette.iter().map(|(id, entry)| hash_words([id.get().into(), entry_word(entry)]));
        entries.fold(self.tree.checksum_below(Slot::ROOT, self.tree.root), u64::wrapping_add)
    }
}

impl Octree {
    fn checksum_below(&self, slot: Slot, key: NodeKey) -> u64 {
        match self.arena.id(slot) {
            Id::EMPTY => 0,
            Id::HAS_CHILDREN if key.level() > NodeKey::CELL_LEVEL => (0..8)
                .filter(|&index| self.arena.children(slot).0[index] != Id::EMPTY)
                .map(|index| self.checksum_below(self.arena.child(slot, index), key.child(index)))
                .fold(0, u64::wrapping_add),
            Id::HAS_CHILDREN => hash_words([key_word(key), self.arena.subtree(slot).checksum()]),
            id => hash_words([key_word(key), id.get().into()]),
        }
    }
}

impl Subtree {
    fn checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| {
            let mut sum = 0_u64;
            for index in set_bits(self.occupied) {
                self.brick(index).for_each_id(|id, voxels| {
                    sum = sum.wrapping_add(hash_voxels(index as u64, id.get().into(), voxels));
                });
            }
            sum
        })
    }
}
