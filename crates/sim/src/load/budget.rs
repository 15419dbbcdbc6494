//! Spreads a long calculation over ticks.
//!
//! The calculation is an `async` function, so that it reads as plain loops and the compiler keeps its place.
//! There is no executor, thread or clock: each poll is one tick's work, counted in units.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::task::{Context, Poll, Waker};

/// The units of work that a calculation may still do, shared with whoever polls it. A unit is about one product of
/// two 6 × 6 matrices. It is atomic only so that a world can go to another thread.
#[derive(Clone, Default)]
pub(super) struct Budget(Arc<AtomicIsize>);

impl Budget {
    /// Pauses until a tick has paid for the work.
    pub(super) fn spend(&mut self, units: usize) -> impl Future<Output = ()> {
        self.add(-(units as isize));
        std::future::poll_fn(|_| if self.left() < 0 { Poll::Pending } else { Poll::Ready(()) })
    }

    /// Does `units` of work on a calculation that spends from this budget.
    pub(super) fn advance<T>(
        &self,
        calculation: Pin<&mut (impl Future<Output = T> + ?Sized)>,
        units: usize,
    ) -> Poll<T> {
        self.add(units as isize);
        calculation.poll(&mut Context::from_waker(Waker::noop()))
    }

    fn left(&self) -> isize {
        self.0.load(Ordering::Relaxed)
    }

    fn add(&self, units: isize) {
        self.0.store(self.left() + units, Ordering::Relaxed);
    }
}

/// Does all of a calculation now.
pub(super) fn finish<T>(calculation: impl AsyncFnOnce(&mut Budget) -> T) -> T {
    let budget = Budget::default();
    let mut spender = budget.clone();
    match budget.advance(pin!(calculation(&mut spender)), isize::MAX as usize) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("no calculation is that long"),
    }
}
