//! The most heap memory that a piece of work holds at once.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::hint::black_box;

use mimalloc::MiMalloc;

thread_local! {
    /// Bytes held now and at most, while this thread is measuring. At other times the allocator only reads this.
    static HELD: Cell<Option<(isize, isize)>> = const { Cell::new(None) };
}

/// It wraps the allocator that `ejecta` has. The peers get it too.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    if let Some((now, most)) = HELD.get() {
        HELD.set(Some((now + change, most.max(now + change))));
    }
}

// SAFETY: every call goes to the program's allocator unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps this method's contract, which is the same.
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as for `alloc`.
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as for `alloc`; the pointer came from the program's allocator.
        unsafe { MiMalloc.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as for `realloc`.
        unsafe { MiMalloc.dealloc(pointer, layout) }
    }
}

/// The peak of what `work` allocates on this thread, its result included, in bytes.
pub(crate) fn peak_bytes<T>(work: impl FnOnce() -> T) -> (f64, T) {
    HELD.set(Some((0, 0)));
    let result = black_box(work());
    (HELD.take().map_or(0, |(_, most)| most) as f64, result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_peak_counts_what_is_held_at_once() {
        let (peak, _) = peak_bytes(|| {
            drop(black_box(vec![0_u8; 700]));
            (black_box(vec![1_u8; 600]), black_box(vec![1_u8; 400]))
        });
        assert_eq!(peak, 1000.0);
    }
}
