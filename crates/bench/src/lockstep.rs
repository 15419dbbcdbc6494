//! What it costs to take a checksum and a snapshot of the harbour after every tick.

use anyhow::Result;
use ejecta_sim::{Command, Settings, Tool, World};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;

const TICKS: u32 = 300;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let harbour = Workload::scene("harbour")?;
    let drill = |tick: u32| {
        let origin = [f64::from(20 + tick), 300.0, 220.0];
        Some(Command::Shoot { tool: Tool::Drill, origin, direction: [0.0, -1.0, 0.0], radius: 4 })
    };
    let fall =
        |tick| (tick == 0).then_some(Command::Box { corners: [[624, 30, 264], [776, 60, 360]], fill: None });
    let plays: [(_, &dyn Fn(u32) -> Option<Command>); 3] =
        [("at rest", &|_| None), ("a drill every tick", &drill), ("the warehouse falls", &fall)];
    let mut rows = Vec::new();
    for (name, edit) in plays {
        let mut world = World::new(harbour.model.clone(), Settings::default())?;
        let (mut checksums, mut snapshots, _) = (0.0, 0.0, world.checksum());
        for tick in 0..TICKS {
            edit(tick)
                .iter()
                .chain([&Command::Step(1)])
                .try_for_each(|command| world.apply(command).map(drop))?;
            checksums += timed(|| world.checksum()).0 / f64::from(TICKS);
            snapshots += timed(|| drop(world.snapshot())).0 / f64::from(TICKS);
        }
        let [hash] = race(bench.rounds, [&mut || Ok(timed(|| world.content_hash()).0)])?;
        let checksum = Row::new(format!("checksum: harbour, {name}"), Unit::Seconds, checksums);
        rows.push(checksum.beside("the whole hash", hash).target(Target::TimesBetter(100.0)));
        rows.push(Row::new(format!("snapshot: harbour, {name}"), Unit::Seconds, snapshots));
    }
    Ok(rows)
}
