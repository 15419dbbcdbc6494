//! Asking for memory ahead of its use.
//!
//! A shot reads a few dozen cache lines that are spread over the heap. Asking for all of them first makes their
//! delays overlap.

/// Starts loading the `bytes` at `start` into the cache. Where the processor has no known way, it does nothing.
#[inline(always)]
pub fn prefetch<T>(start: &T, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..=bytes.div_ceil(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let offset = (64 * line).min(bytes - 1);
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(start).cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, bytes);
}
