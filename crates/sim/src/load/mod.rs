//! Breaks what damage, or the weight of debris, has left overloaded.
//!
//! The standing world is taken as a rigid-body-spring model (Kawai): rigid nodes, joined by beds of springs. Its
//! static equilibrium is solved by sparse LDLᵀ factorisation, and gives the stress in each bond.
//!
//! ```text
//! damage -> queue -> analysis: graph -> coarsening -> springs -> LDLᵀ -> seams -> dust, then cracks -> damage
//! ```
//! An edit only queues where it struck. Ticks then advance one [`analysis`] of all the places that are waiting, by a
//! fixed amount of work each. The analysis is a cache: the queue keeps its sites until it ends, so that after an undo
//! or a save it simply starts again.

mod analysis;
mod block;
mod bond;
mod budget;
mod burdens;
mod coarsening;
mod cracks;
mod graph;
mod ldlt;
mod necks;
mod queue;
mod springs;
mod state;
mod survey;
#[cfg(test)]
mod textbook;

use std::pin::Pin;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use ejecta_octree::Region;

use self::analysis::{Finding, LoadCase};
use self::budget::Budget;
pub(crate) use self::burdens::record_resting_loads;
pub use self::queue::Crack;
pub(crate) use self::queue::Queue;
pub use self::state::LoadState;
pub use self::survey::LoadSurvey;
use crate::Settings;
use crate::matter::{Change, Matter};

/// The units of work in a tick. They take about 2 ms.
const UNITS_PER_TICK: usize = 16_000;
/// Building this many voxels from a site may be a repair or a prop.
const REPAIR_REACH: i32 = 32;

/// An analysis under way. The lock is never taken: it makes a world `Sync`, which the future within is not.
pub(crate) struct Analysis(Mutex<Task>);

struct Task {
    work: Pin<Box<dyn Future<Output = Vec<Region>> + Send>>,
    budget: Budget,
    findings: Receiver<Finding>,
}

/// Standing voxels within `changed` have been taken or added.
pub(crate) fn on_change(
    matter: &mut Matter,
    queue: &mut Arc<Queue>,
    analysis: &mut Option<Analysis>,
    change: Change,
    changed: Region,
) {
    match change {
        Change::Damaged => matter.retain_bytes(Arc::make_mut(queue).push(changed)),
        Change::Built { .. } if queue.is_judging(changed.grown(REPAIR_REACH)) => {
            *analysis = None;
            Arc::make_mut(queue).restart();
        }
        _ => {}
    }
}

/// Whether ticks have sites to analyse or cracks to open.
pub(crate) fn has_work(queue: &Queue, settings: &Settings) -> bool {
    settings.physics && settings.collapse && !queue.is_empty()
}

/// A tick's share of the work.
pub(crate) fn bear_loads(
    matter: &mut Matter,
    queue: &mut Arc<Queue>,
    analysis: &mut Option<Analysis>,
    tick: u64,
) {
    if !has_work(queue, &matter.settings) {
        return;
    }
    // An analysis that began before the last cracks had opened would only find them again.
    if analysis.is_none() && queue.cracks.is_empty() {
        matter.update_as_built();
        let ((sender, findings), budget) = (mpsc::channel(), Budget::default());
        let work =
            LoadCase::of(matter).analyse(Arc::make_mut(queue).begin_analysis(), sender, budget.clone());
        *analysis = Some(Analysis(Mutex::new(Task { work: Box::pin(work), budget, findings })));
    }
    cracks::open_due(matter, queue, tick);
    if let Some(Analysis(task)) = analysis {
        let running = task.get_mut().expect("the lock is never taken");
        let progress = running.budget.advance(running.work.as_mut(), UNITS_PER_TICK);
        running.findings.try_iter().for_each(|finding| cracks::announce(matter, queue, finding, tick));
        if let Poll::Ready(cracked) = progress {
            *analysis = None;
            Arc::make_mut(queue).end_analysis(cracked);
        }
    }
}
