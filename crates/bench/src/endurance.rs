//! Whether shots get dearer as they add up.

use anyhow::Result;
use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_sim::{Command, Settings, World};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::support::drill_from_above;
use crate::timing::timed;
use crate::workload::{CRATER_RADIUS, Workload};

const SHOTS: usize = 20_000;

/// One shot a tick. It runs once, as each figure is already a mean of thousands.
pub(crate) fn run(_: &Bench) -> Result<Vec<Row>> {
    let terrain = Workload::scene("terrain:1024")?;
    let sky = terrain.size()[1];
    let (mut world, mut hull) =
        (World::new(terrain.model.clone(), Settings::default())?, Hull::new(0, Mode::Greedy));
    hull.add_volume(VolumeId::WORLD, world.model());
    hull.finish()?;
    let mut time = |command: &Command| {
        let (seconds, result) = timed(|| -> Result<()> {
            world.apply(command)?;
            world.take_events();
            hull.submit_all(world.take_changes().volumes(&world));
            hull.finish()?;
            Ok(())
        });
        result.map(|()| seconds)
    };
    let (mut shots, mut ticks) = (Vec::new(), Vec::new());
    for ball in terrain.shots(SHOTS, CRATER_RADIUS, 5) {
        shots.push(time(&drill_from_above(&ball, sky))?);
        ticks.push(time(&Command::Step(1))?);
    }
    let last_beside_first = |what: &str, times: &[f64]| {
        let fifth = times.len() / 5;
        let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
        let row = Row::new(
            format!("{what}, last fifth of {SHOTS}: {}", terrain.name),
            Unit::Seconds,
            mean(&times[times.len() - fifth..]),
        );
        row.beside("first fifth", mean(&times[..fifth])).target(Target::AtMostTimes(1.3))
    };
    Ok(vec![
        last_beside_first("shot with its meshes", &shots),
        last_beside_first("tick between shots", &ticks),
    ])
}
