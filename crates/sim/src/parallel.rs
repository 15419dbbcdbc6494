//! The one place where the sim uses threads of its own accord. They are rapier's, and no result depends on them.

#[cfg(feature = "parallel")]
use rapier3d::rayon::prelude::*;

/// Maps the items in order. A thread is worth waking for `grain` of them.
pub(crate) fn map<T: Sync, U: Send>(
    items: &[T],
    grain: usize,
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    match items.len() / grain {
        #[cfg(feature = "parallel")]
        2.. => items.par_iter().with_min_len(grain).map(work).collect(),
        _ => items.iter().map(work).collect(),
    }
}

/// Runs work that forks often on a thread of the pool. From outside it, each fork would wake a thread and wait.
pub(crate) fn enter<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    return rapier3d::rayon::scope(|_| work());
    #[cfg(not(feature = "parallel"))]
    work()
}

/// Does two things, at once if there are threads.
pub(crate) fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rapier3d::rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    (a(), b())
}
