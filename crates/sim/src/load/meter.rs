//! Spreads a long calculation over ticks.
//!
//! The calculation is an `async` function, so that it reads as plain loops and the compiler keeps its place.
//! There is no executor, thread or clock: each poll is one tick's work, counted in units.

use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The units of work in a tick. A unit is about one product of two 6 × 6 matrices.
const BUDGET: usize = 12_000;

/// Counts the work that a calculation has done in this tick.
#[derive(Default)]
pub(super) struct Meter {
    spent: usize,
}

impl Meter {
    /// Pauses until the next tick each time that a tick's budget is used up.
    pub(super) fn spend(&mut self, units: usize) -> impl Future<Output = ()> {
        self.spent += units;
        std::future::poll_fn(|_| match self.spent.checked_sub(BUDGET) {
            Some(debt) => {
                self.spent = debt;
                Poll::Pending
            }
            None => Poll::Ready(()),
        })
    }
}

/// Does one tick's work on a calculation.
pub(super) fn advance<T>(calculation: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    calculation.poll(&mut Context::from_waker(Waker::noop()))
}

/// Does all of a calculation now.
pub(super) fn finish<T>(calculation: impl Future<Output = T>) -> T {
    let mut calculation = pin!(calculation);
    loop {
        if let Poll::Ready(result) = advance(calculation.as_mut()) {
            return result;
        }
    }
}
