//! Listing the faces at which quads end.

use bytemuck::cast;

use super::rows::EightRows;

/// The most quads that a sheet can have: one for each of its voxels.
const MOST: usize = 32 * 32 * 8;

/// The last face of each quad of a sheet.
pub(super) struct Corners {
    /// The faces as a bit set, two lanes to a word.
    words: [u64; 128],
    /// The indices of the words that are not zero. There is room to write past the last.
    listed: [u8; 256 + 8],
    len: u8,
    /// The faces as indices, also with room to write past the last.
    faces: [u16; MOST + 4],
    count: usize,
}

impl Corners {
    pub(super) fn new() -> Self {
        Self { words: [0; 128], listed: [0; 256 + 8], len: 0, faces: [0; MOST + 4], count: 0 }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the corners of a band, without a branch. Bands must come in order.
    #[inline(always)]
    pub(super) fn push(&mut self, corners: EightRows, band: usize) {
        let (words, mut len): ([u64; 32], _) = (cast(corners), self.len);
        self.words[32 * band..][..32].copy_from_slice(&words);
        for (half, &sixteen) in words.as_chunks().0.iter().enumerate() {
            for (eighth, bits) in not_zero(sixteen).to_le_bytes().into_iter().enumerate() {
                let first = u64::from_le_bytes([(32 * band + 16 * half + 8 * eighth) as u8; 8]);
                let indices = u64::from_le_bytes(POSITIONS[usize::from(bits)]) + first;
                self.listed[usize::from(len)..][..8].copy_from_slice(&indices.to_le_bytes());
                len += bits.count_ones() as u8;
            }
        }
        self.len = len;
    }

    /// Turns the bits of all bands into numbers.
    #[inline(always)]
    pub(super) fn list_faces(&mut self) {
        let mut count = 0;
        for &index in &self.listed[..usize::from(self.len)] {
            let (mut left, mut at) = (self.words[usize::from(index) % 128], count);
            count += left.count_ones() as usize;
            // Few words hold more than four corners, so always writing four avoids a branch misprediction.
            loop {
                for face in &mut self.faces[at % MOST..][..4] {
                    *face = 64 * u16::from(index) + left.trailing_zeros() as u16;
                    left &= left.wrapping_sub(1);
                }
                at += 4;
                if left == 0 {
                    break;
                }
            }
        }
        self.count = count;
    }

    /// The listed faces, each as `256·row + 32·lane + u`, in rising order.
    #[inline(always)]
    pub(super) fn faces(&self) -> &[u16] {
        &self.faces[..self.count]
    }

    /// The listed faces in groups of eight, for SIMD. The last group is padded with arbitrary values.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn batches(&self) -> &[[u16; 8]] {
        &self.faces.as_chunks().0[..self.count.div_ceil(8)]
    }
}

/// For each byte, the positions of its set bits, lowest first.
pub(super) static POSITIONS: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut left, mut count) = (byte, 0);
        while left != 0 {
            table[byte][count] = left.trailing_zeros() as u8;
            (left, count) = (left & (left - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// A bit for each word that is not zero.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn not_zero(words: [u64; 16]) -> u16 {
    use std::arch::x86_64::*;
    let [a, b, c, d, e, f, g, h] = cast(words);
    // SAFETY: every x86-64 processor has SSE2. The compiler does not find these instructions by itself.
    unsafe {
        // Packing halves each number, and saturates, so it makes none zero that was not.
        let low = _mm_packs_epi16(_mm_packs_epi16(a, b), _mm_packs_epi16(c, d));
        let high = _mm_packs_epi16(_mm_packs_epi16(e, f), _mm_packs_epi16(g, h));
        !_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(low, high), _mm_setzero_si128())) as u16
    }
}

#[cfg(not(target_arch = "x86_64"))]
use not_zero_portably as not_zero;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn not_zero_portably(words: [u64; 16]) -> u16 {
    (0..16).fold(0, |bits, i| bits | u16::from(words[i] != 0) << i)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn finding_zeros_agrees_with_its_portable_twin(shifts in prop::array::uniform16(0..128_u32), bits: u64) {
            for words in [1, bits].map(|word| shifts.map(|shift| word.unbounded_shl(shift))) {
                prop_assert_eq!(super::not_zero(words), super::not_zero_portably(words));
            }
        }
    }
}
