//! Comparing 64 numbers at once, for one bit each.
//!
//! The compiler does not find the instructions that gather a vector's signs, so x86-64 has versions of its own.

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use portable::{below, negative};
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{below, below_with_avx2, negative};

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    use crate::Mask;

    /// One word for each limit, with a bit for each number that is below it.
    pub(crate) fn below(numbers: &[[i16; 8]; 8], limits: [i16; 8]) -> Mask {
        let numbers = numbers.as_flattened().iter().enumerate();
        Mask(
            limits.map(|limit| {
                numbers.clone().fold(0, |bits, (i, &number)| bits | u64::from(number < limit) << i)
            }),
        )
    }

    /// A bit for each number that is negative.
    pub(crate) fn negative(numbers: &[[i32; 4]; 16]) -> u64 {
        numbers
            .as_flattened()
            .iter()
            .enumerate()
            .fold(0, |bits, (i, &number)| bits | u64::from(number < 0) << i)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use crate::Mask;

    /// One word for each limit, with a bit for each number that is below it.
    #[inline(always)]
    pub(crate) fn below(numbers: &[[i16; 8]; 8], limits: [i16; 8]) -> Mask {
        let mut mask = Mask::EMPTY;
        for (word, limit) in mask.0.iter_mut().zip(limits) {
            for i in 0..4 {
                let (a, b) = (cast(numbers[2 * i]), cast(numbers[2 * i + 1]));
                // SAFETY: every x86-64 processor has SSE2.
                let sixteen = unsafe {
                    let limit = _mm_set1_epi16(limit);
                    _mm_movemask_epi8(_mm_packs_epi16(_mm_cmplt_epi16(a, limit), _mm_cmplt_epi16(b, limit)))
                };
                *word |= (sixteen as u64) << (16 * i);
            }
        }
        mask
    }

    /// The same, 32 at a time.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn below_with_avx2(numbers: &[[i16; 8]; 8], limits: [i16; 8]) -> Mask {
        // Packing works within each half of a register, so rows go in as (0, 2) and (1, 3) to come out in order.
        let rows = |low: usize| _mm256_set_m128i(cast(numbers[low + 2]), cast(numbers[low]));
        let (a, b, c, d) = (rows(0), rows(1), rows(4), rows(5));
        let mut mask = Mask::EMPTY;
        for (word, limit) in mask.0.iter_mut().zip(limits) {
            let limit = _mm256_set1_epi16(limit);
            let bits = |a, b| {
                _mm256_movemask_epi8(_mm256_packs_epi16(
                    _mm256_cmpgt_epi16(limit, a),
                    _mm256_cmpgt_epi16(limit, b),
                )) as u32
            };
            *word = u64::from(bits(a, b)) | u64::from(bits(c, d)) << 32;
        }
        mask
    }

    /// A bit for each number that is negative.
    #[inline(always)]
    pub(crate) fn negative(numbers: &[[i32; 4]; 16]) -> u64 {
        let mut bits = 0;
        for (i, &[a, b, c, d]) in numbers.as_chunks().0.iter().enumerate() {
            // SAFETY: every x86-64 processor has SSE2.
            let sixteen = unsafe {
                _mm_movemask_epi8(_mm_packs_epi16(
                    _mm_packs_epi32(cast(a), cast(b)),
                    _mm_packs_epi32(cast(c), cast(d)),
                ))
            };
            bits |= (sixteen as u64) << (16 * i);
        }
        bits
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn comparisons_agree_with_their_portable_twins(short: [[i16; 8]; 8], limits: [i16; 8], long: [[i32; 4]; 16]) {
            prop_assert_eq!(below(&short, limits), portable::below(&short, limits));
            prop_assert_eq!(negative(&long), portable::negative(&long));
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the processor has the feature that the function is compiled for.
                prop_assert_eq!(unsafe { below_with_avx2(&short, limits) }, portable::below(&short, limits));
            }
        }
    }
}
