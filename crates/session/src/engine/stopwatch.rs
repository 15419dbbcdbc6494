//! How long the world takes over its ticks and edits. Meshing and drawing are not counted.

use std::fmt;
use std::time::Duration;

use ejecta_sim::{Command, Error, Outcome, Pass, World};
use serde::Serialize;

use crate::host::Host;
use crate::percentiles::{Percentiles, millis};
use crate::table::{Table, count};

/// The weight of the newest tick in the running means. They span about a quarter of a second, so they can be read.
const SMOOTHING: f64 = 1.0 / 16.0;

type ByPass<T> = [T; Pass::ALL.len()];

#[derive(Default)]
pub struct Stopwatch {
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
pub struct Timing {
    ticks: usize,
    pub tick_ms: Percentiles,
    edit_ms: Percentiles,
    peak_bodies: usize,
    pub peak_awake_bodies: usize,
}

/// How long one command took, in milliseconds.
#[derive(Default)]
pub(crate) struct Laps {
    /// Whether anything was moving or under analysis when it began.
    pub was_busy: bool,
    ticks: Vec<ByPass<f64>>,
    whole: f64,
}

impl Laps {
    pub(super) fn last_tick(&self) -> Option<Duration> {
        self.ticks.last().map(|passes| Duration::from_secs_f64(passes.iter().sum::<f64>() / 1e3))
    }

    /// Applies a command, and times it by the host's clock.
    pub(super) fn of(
        world: &mut World,
        command: &Command,
        host: &dyn Host,
    ) -> (Result<Outcome, Error>, Self) {
        let (was_busy, start) = (!world.is_settled(), host.now());
        let (mut ticks, mut passes, mut last) = (Vec::new(), ByPass::<Duration>::default(), start);
        let outcome = world.apply_observed(command, &mut |pass| {
            let now = host.now();
            passes[pass as usize] += now - std::mem::replace(&mut last, now);
            if pass == Pass::History {
                ticks.push(std::mem::take(&mut passes).map(millis));
            }
        });
        (outcome, Self { was_busy, ticks, whole: millis(host.now() - start) })
    }
}

impl Stopwatch {
    /// Counts a command, which has left the world as it is given.
    pub(super) fn add(&mut self, command: &Command, laps: &Laps, world: &World) {
        for passes in &laps.ticks {
            self.mean_ms.iter_mut().zip(passes).for_each(|(mean, ms)| *mean += (ms - *mean) * SMOOTHING);
        }
        if let Some(log) = &mut self.log {
            log.ticks_ms
                .extend(laps.ticks.iter().filter(|_| laps.was_busy).map(|passes| passes.iter().sum::<f64>()));
            log.edits_ms.extend(command.is_edit().then_some(laps.whole));
            log.peak_bodies = log.peak_bodies.max(world.bodies().len());
            if !world.is_settled() || !world.settings().physics {
                log.peak_awake_bodies = log.peak_awake_bodies.max(world.counters().awake_bodies);
            }
        }
    }

    /// The milliseconds that each pass has taken in recent ticks.
    pub fn passes(&self) -> impl Iterator<Item = (Pass, f64)> {
        Pass::ALL.iter().map(|&pass| (pass, self.mean_ms[pass as usize]))
    }

    pub fn start_log(&mut self) {
        self.log = Some(Log::default());
    }

    /// Sums up all since [`Self::start_log`].
    pub fn end_log(&mut self) -> Timing {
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
