//! What a second thread gains.

use anyhow::{Result, ensure};
use ejecta_sim::{Command, Settings, TICKS_PER_SECOND, World};

use crate::Bench;
use crate::child::Task;
use crate::hull::time_build;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;

/// The castle falls, lands and spreads within these.
const TICKS: u32 = 6 * TICKS_PER_SECOND;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let Workload { name, model } = Workload::scene("terrain:1024")?;
    let [two, one] = race(bench.rounds, [&mut || time_build(&model, 2), &mut || time_build(&model, 1)])?;
    let hull =
        Row::new(format!("whole hull on 2 threads: {name}"), Unit::Seconds, two).beside("1 thread", one);

    let (_, hash) = Task::Demolition.spawn(1)?;
    let tick_on = |threads| {
        let (seconds, same) = Task::Demolition.spawn(threads)?;
        ensure!(same == hash, "the demolition ends differently on {threads} threads");
        Ok(seconds)
    };
    let [two, one] = race(bench.rounds.min(5), [&mut || tick_on(2), &mut || tick_on(1)])?;
    let tick =
        Row::new("mean tick on 2 threads: the castle falls", Unit::Seconds, two).beside("1 thread", one);
    Ok(vec![hull.target(Target::TimesBetter(1.7)), tick.target(Target::TimesBetter(1.4))])
}

/// The mean tick after y = 6 to 36 is cleared under the castle, and the checksum at the end.
pub(crate) fn demolish() -> Result<(f64, u64)> {
    let castle = Workload::scene("castle")?;
    let [width, _, depth] = castle.size();
    let mut world = World::new(castle.model, Settings::default())?;
    world.apply(&Command::Box { corners: [[0, 6, 0], [width - 1, 36, depth - 1]], fill: None })?;
    let (seconds, outcome) = timed(|| world.apply(&Command::Step(TICKS)));
    outcome?;
    Ok((seconds / f64::from(TICKS), world.checksum()))
}
