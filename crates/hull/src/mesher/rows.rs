//! Rearranging bricks into rows.
//!
//! A row is the same line of 32 voxels in each of a slab's eight planes: one `u32` lane for each plane. Four bricks
//! side by side make eight rows. Each is first turned so that a word is a row, a byte a plane and a bit a place in
//! the row; then the bytes of the four are interleaved:
//! ```text
//! bricks   a0 a1 a2 ..   b0 b1 b2 ..   c0 c1 c2 ..   d0 d1 d2 ..
//! lanes    a0 b0 c0 d0 | a1 b1 c1 d1 | a2 b2 c2 d2 | ..
//! ```

use std::hint::black_box;

use bytemuck::cast;
use ejecta_octree::Mask;

/// Lane `l` of row `r` is at index `8r + l`.
pub(super) type EightRows = [u32; 64];

type Vector = [u8; 16];

/// Lays four bricks, which follow one another along the rows of `AXIS`, out as eight rows. The bits that are set
/// in `inverted` are inverted in every lane.
#[inline(always)]
pub(super) fn lay_out<const AXIS: usize>(bricks: [&Mask; 4], inverted: u32, rows: &mut EightRows) {
    let transposed;
    let bricks = if AXIS == 0 {
        // Hiding each brick from the optimiser keeps it from mixing the four, which costs more than it saves.
        let turn = |i: usize| black_box(bricks[i]).transposed();
        transposed = [turn(0), turn(1), turn(2), turn(3)];
        black_box(&transposed).each_ref()
    } else {
        bricks
    };
    let (a, b) = (turned::<AXIS>(bricks[0]), turned::<AXIS>(bricks[1]));
    let (c, d) = (turned::<AXIS>(bricks[2]), turned::<AXIS>(bricks[3]));
    let (two_rows, _) = rows.as_chunks_mut::<16>();
    for i in 0..4 {
        let ([ac_low, ac_high], [bd_low, bd_high]) = (zip(a[i], c[i]), zip(b[i], d[i]));
        let lanes: [u32; 16] = cast([zip(ac_low, bd_low), zip(ac_high, bd_high)]);
        for (out, lane) in two_rows[i].iter_mut().zip(lanes) {
            *out = lane ^ inverted;
        }
    }
}

#[inline(always)]
fn turned<const AXIS: usize>(brick: &Mask) -> [Vector; 4] {
    match AXIS {
        // Each shuffle rotates the six bits of a byte's index by one, so three exchange its y and its z.
        1 => shuffled(shuffled(shuffled(cast(brick.0)))),
        _ => cast(brick.0),
    }
}

/// A perfect shuffle of 64 bytes.
#[inline(always)]
fn shuffled([a, b, c, d]: [Vector; 4]) -> [Vector; 4] {
    cast([zip(a, c), zip(b, d)])
}

/// The bytes of `a` and `b` in turn.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn zip(a: Vector, b: Vector) -> [Vector; 2] {
    use std::arch::x86_64::{_mm_unpackhi_epi8, _mm_unpacklo_epi8};
    // SAFETY: every x86-64 processor has SSE2. The compiler does not find these instructions by itself.
    cast(unsafe { [_mm_unpacklo_epi8(cast(a), cast(b)), _mm_unpackhi_epi8(cast(a), cast(b))] })
}

#[cfg(not(target_arch = "x86_64"))]
use zip_portably as zip;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn zip_portably(a: Vector, b: Vector) -> [Vector; 2] {
    cast(std::array::from_fn::<[u8; 2], 16, _>(|i| [a[i], b[i]]))
}

#[cfg(target_endian = "big")]
compile_error!("rows are laid out for little-endian processors");

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn zipping_agrees_with_its_portable_twin(a: [u8; 16], b: [u8; 16]) {
            prop_assert_eq!(super::zip(a, b), super::zip_portably(a, b));
        }
    }
}
