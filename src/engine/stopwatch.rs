//! How long the world takes over its ticks and edits. Meshing and drawing are not counted.

use std::fmt;
use std::time::{Duration, Instant};

use ejecta_sim::{Command, Outcome, Pass, World};
use serde::Serialize;

use crate::percentiles::{Percentiles, millis};
use crate::table::{Table, count};

/// The weight of the newest tick in the running means. They span about a quarter of a second, so they can be read.
const SMOOTHING: f64 = 1.0 / 16.0;

type ByPass<T> = [T; Pass::ALL.len()];

#[derive(Default)]
pub(crate) struct Stopwatch {
    mean_ms: ByPass<f64>,
    /// Kept only on request, since it grows.
    log: Option<Log>,
}

#[derive(Default)]
struct Log {
    ticks_ms: Vec<f64>,
    edits_ms: Vec<f64>,
    peak_bodies: usize,
    peak_awake_bodies: usize,
}

/// What `run --timing` prints. The manual gives the meaning of each key.
#[derive(Serialize)]
pub(crate) struct Timing {
    ticks: usize,
    pub tick_ms: Percentiles,
    edit_ms: Percentiles,
    peak_bodies: usize,
    pub peak_awake_bodies: usize,
}

impl Stopwatch {
    /// Applies a command, and times it.
    pub(super) fn apply(
        &mut self,
        world: &mut World,
        command: &Command,
    ) -> Result<Outcome, ejecta_sim::Error> {
        let (is_busy, start) = (!world.is_settled(), Instant::now());
        let (mut passes, mut last) = (ByPass::<Duration>::default(), start);
        let outcome = world.apply_with_progress(command, &mut |pass| {
            let now = Instant::now();
            passes[pass as usize] += now - std::mem::replace(&mut last, now);
            if pass == Pass::History {
                self.add_tick(std::mem::take(&mut passes).map(millis), is_busy);
            }
        })?;
        if let Some(log) = &mut self.log {
            log.edits_ms.extend(command.is_edit().then(|| millis(start.elapsed())));
            let counters = world.counters();
            log.peak_bodies = log.peak_bodies.max(counters.bodies);
            log.peak_awake_bodies = log.peak_awake_bodies.max(counters.awake_bodies);
        }
        Ok(outcome)
    }

    fn add_tick(&mut self, passes_ms: ByPass<f64>, is_busy: bool) {
        self.mean_ms.iter_mut().zip(passes_ms).for_each(|(mean, ms)| *mean += (ms - *mean) * SMOOTHING);
        if let Some(log) = self.log.as_mut().filter(|_| is_busy) {
            log.ticks_ms.push(passes_ms.iter().sum());
        }
    }

    /// The milliseconds that each pass has taken in recent ticks.
    pub(crate) fn passes(&self) -> impl Iterator<Item = (Pass, f64)> {
        Pass::ALL.iter().map(|&pass| (pass, self.mean_ms[pass as usize]))
    }

    pub(crate) fn start_log(&mut self) {
        self.log = Some(Log::default());
    }

    /// Sums up all since [`Self::start_log`].
    pub(crate) fn end_log(&mut self) -> Timing {
        let Log { ticks_ms, edits_ms, peak_bodies, peak_awake_bodies } = self.log.take().unwrap_or_default();
        let (ticks, [tick_ms, edit_ms]) = (ticks_ms.len(), [ticks_ms, edits_ms].map(Percentiles::of));
        Timing { ticks, tick_ms, edit_ms, peak_bodies, peak_awake_bodies }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::default();
        let [ticks, bodies, awake] =
            [self.ticks, self.peak_bodies, self.peak_awake_bodies].map(|number| count(number as u64));
        table.pair("busy ticks", ticks);
        table.pair("tick", format!("{} ms", self.tick_ms.describe(2)));
        table.pair("edit", format!("{} ms", self.edit_ms.describe(2)));
        table.pair("bodies", format!("at most {bodies}, and {awake} awake"));
        table.fmt(f)
    }
}
