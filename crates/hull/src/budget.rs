//! How much the calling thread may build, and how long it may wait, in one call to the hull.

use std::mem;
use std::time::{Duration, Instant};

use crate::mesher::Mesher;
use crate::pool::{JobResult, Queue};

/// The limit on one call's work. Only `Until` reads the clock, which panics on `wasm32-unknown-unknown`.
pub(crate) enum Budget {
    /// The caller builds and waits until it has every result.
    Unlimited,
    /// The caller builds and waits until this deadline.
    Until(Instant),
    /// The caller builds this many more jobs, and never waits.
    Jobs(usize),
}

impl Budget {
    /// A budget that ends `patience` from now.
    pub(crate) fn lasting(patience: Duration) -> Self {
        Instant::now().checked_add(patience).map_or(Self::Unlimited, Self::Until)
    }

    /// Takes results from `queue` until `results` holds `wanted` or the budget is spent. The caller runs queued jobs
    /// itself rather than wait for a worker.
    pub(crate) fn collect(
        &mut self,
        queue: &Queue,
        has_workers: bool,
        mesher: &mut Mesher,
        wanted: usize,
        results: &mut Vec<JobResult>,
    ) {
        // A deadline may pass before the first job starts. Without workers that job runs anyway, or a slow machine
        // would never make progress.
        let mut must_work = !has_workers;
        while results.len() < wanted {
            let may_work = match *self {
                Self::Unlimited => true,
                Self::Until(deadline) => mem::take(&mut must_work) || Instant::now() < deadline,
                Self::Jobs(left) => left > 0,
            };
            let job = may_work.then(|| queue.jobs.try_recv().ok()).flatten();
            let built = match (job, &mut *self) {
                (Some(job), budget) => {
                    if let Self::Jobs(left) = budget {
                        *left -= 1;
                    }
                    Some(job.run(mesher))
                }
                (None, Self::Unlimited) => queue.results.recv().ok(),
                (None, Self::Until(deadline)) if may_work => queue.results.recv_deadline(*deadline).ok(),
                (None, Self::Until(_) | Self::Jobs(_)) => queue.results.try_recv().ok(),
            };
            let Some(built) = built else { return };
            results.push(built);
        }
    }
}
