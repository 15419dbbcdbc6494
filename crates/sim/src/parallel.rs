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
