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

/// Rapier blocks its caller on a task that it has left to the pool. If a game steps a world on each of the pool's own
/// threads, none is free to run those tasks. So such a world gets a pool of one, in which rapier leaves nothing.
#[cfg(feature = "parallel")]
pub(crate) fn avoid_deadlock(engine: &mut rapier3d::prelude::PhysicsWorld) {
    if rapier3d::rayon::current_thread_index().is_some() && engine.physics_pipeline.thread_pool().is_none() {
        // With no thread to be had there is only the shared pool, which serves unless it is full.
        _ = engine.configure_thread_pool(1);
    }
}

/// Runs a step on a thread of the pool, since from outside it each of rapier's forks would wake a thread and wait.
/// Only one world at a time does so, which leaves the other threads free: see `avoid_deadlock`.
pub(crate) fn enter<T: Send>(step: impl FnOnce() -> T + Send) -> T {
    #[cfg(feature = "parallel")]
    {
        static ENTERED: std::sync::Mutex<()> = std::sync::Mutex::new(());
        if let Ok(_entered) = ENTERED.try_lock() {
            return rapier3d::rayon::scope(|_| step());
        }
    }
    step()
}

/// Does two things, at once if there are threads.
pub(crate) fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rapier3d::rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    (a(), b())
}
