//! Whether shots get dearer as they add up, and whether the load solver keeps up with them.

use anyhow::{Result, ensure};
use ejecta_sim::{Command, TICKS_PER_SECOND};

use crate::Bench;
use crate::game::{Game, drill_from_above};
use crate::row::{Row, Target, Unit};
use crate::workload::{CRATER_RADIUS, Workload};

const SHOTS: usize = 20_000;
/// The first and the last shots are each this many.
const COMPARED: usize = SHOTS / 5;
const PATIENCE_SECONDS: u32 = 600;

/// One shot a tick. It runs once, as each figure is already a mean of thousands.
pub(crate) fn run(_: &Bench) -> Result<Vec<Row>> {
    let terrain = Workload::scene("terrain:1024")?;
    let sky = terrain.size()[1];
    let shots: Vec<_> =
        terrain.shots(SHOTS, CRATER_RADIUS, 5).iter().map(|ball| drill_from_above(ball, sky)).collect();
    let fire =
        |game: &mut Game, shot| Ok::<_, anyhow::Error>([game.time(shot)?, game.time(&Command::Step(1))?]);
    let (mut besieged, mut fresh) = (Game::new(terrain.unshared())?, Game::new(terrain.unshared())?);
    let (early, late) = shots.split_at(SHOTS - COMPARED);
    early.iter().try_for_each(|shot| fire(&mut besieged, shot).map(drop))?;

    // The first shots are fired again in a second world, in turns with the last, so that both meet the same noise.
    let [mut first, mut last] = [[0.0; 2]; 2];
    for (early, late) in early.chunks(100).zip(late.chunks(100)) {
        for (game, shots, means) in [(&mut fresh, early, &mut first), (&mut besieged, late, &mut last)] {
            for shot in shots {
                let seconds = fire(game, shot)?;
                (0..2).for_each(|part| means[part] += seconds[part] / COMPARED as f64);
            }
        }
    }

    let (mut ticks, mut cleared) = (0, None);
    while !besieged.world.is_settled() {
        ensure!(
            ticks < PATIENCE_SECONDS * TICKS_PER_SECOND,
            "nothing rests after {PATIENCE_SECONDS} seconds"
        );
        besieged.time(&Command::Step(1))?;
        ticks += 1;
        cleared = cleared.or_else(|| besieged.world.state().load.unchecked.is_empty().then_some(ticks));
    }
    let row = |what: &str, part: usize| {
        Row::new(format!("{what}, last fifth of {SHOTS}: {}", terrain.name), Unit::Seconds, last[part])
            .beside("first fifth", first[part])
    };
    let game_time = |what: &str, ticks: u32| {
        Row::new(what, Unit::Seconds, f64::from(ticks) / f64::from(TICKS_PER_SECOND))
    };
    Ok(vec![
        row("whole shot", 0).target(Target::AtMostTimes(1.3)),
        row("tick between shots", 1),
        game_time("game time until the load solver has no backlog", cleared.unwrap_or(ticks))
            .target(Target::Under(5.0)),
        game_time("game time until all rests", ticks),
    ])
}
