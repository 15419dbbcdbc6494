//! One bit for each voxel of a brick.

use std::array::from_fn;
use std::iter;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use arrayvec::ArrayVec;

use crate::Region;

/// The voxels with x = 0 in one word of a mask.
pub const LOW_X: u64 = 0x0101_0101_0101_0101;

/// One bit for each voxel of an 8³ brick: voxel `[x, y, z]` is bit `8z + x` of word `y`.
///
/// Methods that take a voxel use its three low bits, so world coordinates will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mask(pub [u64; 8]);

impl Mask {
    /// No voxel.
    pub const EMPTY: Self = Self([0; 8]);
    /// All 512 voxels.
    pub const FULL: Self = Self([u64::MAX; 8]);

    /// Whether this voxel's bit is set.
    #[inline]
    pub fn get(&self, [x, y, z]: [i32; 3]) -> bool {
        self.0[(y & 7) as usize] >> (8 * (z & 7) + (x & 7)) & 1 != 0
    }

    /// Sets this voxel's bit.
    #[inline]
    pub fn set(&mut self, [x, y, z]: [i32; 3]) {
        self.0[(y & 7) as usize] |= 1 << (8 * (z & 7) + (x & 7));
    }

    /// How many bits are set.
    #[inline]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.footprint() == 0
    }

    /// Whether every bit is set.
    #[inline]
    pub fn is_full(&self) -> bool {
        (!*self).is_empty()
    }

    /// The set voxels, within the brick: x fastest, then z, then y.
    pub fn points(&self) -> impl Iterator<Item = [i32; 3]> + use<> {
        (0..)
            .zip(self.0)
            .flat_map(|(y, word)| set_bits(word).map(move |bit| [bit as i32 % 8, y, bit as i32 / 8]))
    }

    /// The smallest box around the set voxels, within the brick.
    pub fn bounding_box(&self) -> Option<Region> {
        let low = self.0.iter().position(|&word| word != 0)? as i32;
        let high = self.0.iter().rposition(|&word| word != 0)? as i32;
        let footprint = self.footprint();
        let columns = footprint.to_le_bytes().iter().fold(0, |all, row| all | row);
        Some(Region::new(
            [columns.trailing_zeros() as i32, low, footprint.trailing_zeros() as i32 / 8],
            [8 - columns.leading_zeros() as i32, high + 1, 8 - footprint.leading_zeros() as i32 / 8],
        ))
    }

    /// Every voxel moved by `offset`. Those that leave the brick are dropped.
    #[inline]
    pub fn shifted(&self, [dx, dy, dz]: [i32; 3]) -> Self {
        if [dx, dy, dz].iter().any(|d| d.unsigned_abs() >= 8) {
            return Self::EMPTY;
        }
        let shift = |word: u64, by: i32| if by >= 0 { word << by } else { word >> -by };
        let kept = LOW_X * (shift(0xFF, dx) & 0xFF);
        Self(from_fn(|y| {
            let word = self.0.get((y as i32 - dy) as usize).copied().unwrap_or(0);
            shift(shift(word, dx) & kept, 8 * dz)
        }))
    }

    /// The mask with x and z exchanged.
    ///
    /// Each word is an 8 × 8 matrix of bits. Transposing it exchanges the off-diagonal quarters of every 2 × 2 block,
    /// then of every 4 × 4 block, then of the whole:
    /// ```text
    /// a b      a c
    /// c d  ->  b d
    /// ```
    #[doc(hidden)]
    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let mut words = self.0;
        for (shift, quarter) in
            [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0_u64)]
        {
            for word in &mut words {
                let differ = (*word ^ (*word >> shift)) & quarter;
                *word ^= differ ^ (differ << shift);
            }
        }
        Self(words)
    }

    /// The union of the eight layers: the mask seen from above.
    #[inline]
    pub(crate) fn footprint(&self) -> u64 {
        self.0.iter().fold(0, |all, word| all | word)
    }

    /// One bit for each node of `level` (1 or 2) that holds a set voxel, at the node's lowest corner.
    pub(crate) fn nodes_touched(&self, level: u8) -> Self {
        let mut any = *self;
        for step in (0..level).map(|level| 1 << level) {
            any |= any.shifted([-step, 0, 0]);
            any |= any.shifted([0, -step, 0]);
            any |= any.shifted([0, 0, -step]);
        }
        let corners = if level == 1 { 0x0055_0055_0055_0055 } else { 0x0000_0011_0000_0011 };
        Self(from_fn(|y| if y % (1 << level) == 0 { any.0[y] & corners } else { 0 }))
    }
}

/// The masks of some bricks of a cell. Unlike an array of 64, it costs nothing to set up.
#[derive(Default)]
pub struct BrickMasks {
    bricks: u64,
    /// By rising index.
    masks: ArrayVec<Mask, 64>,
}

impl BrickMasks {
    /// Adds the mask of a brick, whose index must be higher than any so far.
    #[inline(always)]
    pub(crate) fn push(&mut self, index: usize, mask: Mask) {
        debug_assert_eq!(self.bricks >> index, 0);
        self.bricks |= 1 << index;
        self.masks.push(mask);
    }

    #[inline(always)]
    pub(crate) fn bricks(&self) -> u64 {
        self.bricks
    }

    /// The mask of one of its bricks.
    #[inline(always)]
    pub(crate) fn of(&self, index: usize) -> &Mask {
        &self.masks[(self.bricks & !(u64::MAX << index)).count_ones() as usize]
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.bricks = 0;
        self.masks.clear();
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = bits.into();
    iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

macro_rules! word_by_word {
    ($Operator:ident, $operator:ident, $Assign:ident, $assign:ident) => {
        impl $Assign for Mask {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for y in 0..8 {
                    self.0[y].$assign(other.0[y]);
                }
            }
        }

        impl $Operator for Mask {
            type Output = Self;

            #[inline(always)]
            fn $operator(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}

word_by_word!(BitAnd, bitand, BitAndAssign, bitand_assign);
word_by_word!(BitOr, bitor, BitOrAssign, bitor_assign);
word_by_word!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::FULL
    }
}
