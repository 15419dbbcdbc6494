//! Which vector instructions Ejecta uses.
//!
//! Vector code is written once, with `fearless_simd`, and compiled for SSE2 up to AVX-512, for NEON and for WebAssembly.

use std::sync::OnceLock;

use fearless_simd::Level;

static LEVEL: OnceLock<Level> = OnceLock::new();

/// The best instructions that this processor has.
#[inline]
pub fn level() -> Level {
    *LEVEL.get_or_init(Level::new)
}

/// Holds Ejecta to the instructions that the program was compiled for, which are all that a benchmark's peers can use.
///
/// # Panics
/// If vector code has run already.
pub fn keep_to_baseline() {
    assert!(LEVEL.set(Level::baseline()).is_ok(), "the instructions have been chosen already");
}
