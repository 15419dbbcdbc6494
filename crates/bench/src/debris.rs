//! What a tick costs while things fall, and once they lie still.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use ejecta_octree::{Entry, Material, Model, Region};
use ejecta_sim::{Command, Settings, TICKS_PER_SECOND, World};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::{percentile, timed, typical};
use crate::workload::Workload;

const REAL_TIME: Target = Target::Under(1.0 / TICKS_PER_SECOND as f64);
const SETTLING_TICKS: usize = 30 * TICKS_PER_SECOND as usize;
const PIECES: usize = 500;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let building = bench.files.first().cloned().map_or_else(|| Workload::scene("castle"), Ok)?;
    let mut rows = collapse(bench, &building)?;
    rows.extend(pile(bench)?);
    Ok(rows)
}

fn tick(world: &mut World) -> Result<f64> {
    let (seconds, outcome) = timed(|| world.apply(&Command::Step(1)));
    black_box((outcome?, world.take_changes(), world.take_events()));
    Ok(seconds)
}

/// The time of each tick until all is at rest.
fn settle(world: &mut World) -> Result<Vec<f64>> {
    let mut times = Vec::new();
    while !world.is_settled() {
        ensure!(times.len() < SETTLING_TICKS, "the debris is still moving after 30 seconds");
        times.push(tick(world)?);
    }
    Ok(times)
}

/// The times of one typical round. All rounds run the very same ticks.
fn typical_ticks(rounds: usize, mut play: impl FnMut() -> Result<Vec<f64>>) -> Result<Vec<f64>> {
    let runs = (0..rounds).map(|_| play()).collect::<Result<Vec<_>>>()?;
    ensure!(runs.iter().all(|run| run.len() == runs[0].len()), "two runs of the same commands differ");
    Ok(typical(runs, |run| run))
}

/// Takes a slice out of a building, a sixth of the way up, and lets all above it fall.
fn collapse(bench: &Bench, building: &Workload) -> Result<Vec<Row>> {
    let [width, height, depth] = building.size();
    let cut =
        Command::Box { corners: [[0, height / 6, 0], [width - 1, height / 6 + 11, depth - 1]], fill: None };
    let mut fallen = 0;
    let times = typical_ticks(bench.rounds, || {
        let mut world = World::new(building.model.clone(), Settings::default())?;
        world.apply(&cut).with_context(|| format!("cannot cut through {}", building.name))?;
        fallen = world.counters().body_voxels;
        settle(&mut world)
    })?;
    let row = |which, percent| {
        let work = format!("fall of {fallen} voxels, {which} tick: {}", building.name);
        Row::new(work, Unit::Seconds, percentile(&times, percent))
    };
    Ok(vec![row("p99", 99).target(REAL_TIME), row("worst", 100)])
}

/// Builds a metal box in the air, and frees it by taking away a voxel under its corner.
fn drop_piece(world: &mut World, [x, y, z]: [i32; 3]) -> Result<()> {
    let (fill, peg) = (Some(Entry::new([150; 3], Material::Metal)), [[x, y - 1, z]; 2]);
    for (corners, fill) in [([[x, y, z], [x + 2, y + 1, z + 2]], fill), (peg, fill), (peg, None)] {
        world.apply(&Command::Box { corners, fill })?;
    }
    Ok(())
}

/// Sleeping pieces, five deep, in a closed room of bedrock.
fn sleeping_pile() -> Result<World> {
    let mut world = World::new(Model::default(), Settings::default())?;
    let walls = Some(Entry::new([60; 3], Material::Bedrock));
    world.apply(&Command::Box { corners: [[-1, 0, -1], [60, 40, 60]], fill: walls })?;
    world.apply(&Command::Box { corners: [[0; 3], [59, 39, 59]], fill: None })?;
    for layer in 0..5 {
        for [x, _, z] in Region::new([0; 3], [10, 1, 10]).points() {
            drop_piece(&mut world, [5 * x + 6, 3 * layer + 2, 5 * z + 6])?;
        }
        settle(&mut world)?;
    }
    Ok(world)
}

/// The pile asleep, beside the same pile in the second after a blast under it.
fn pile(bench: &Bench) -> Result<Vec<Row>> {
    let second = TICKS_PER_SECOND as usize;
    let times = typical_ticks(bench.rounds, || {
        let mut world = sleeping_pile()?;
        // With nothing at all awake, a tick would not even look at the bodies.
        drop_piece(&mut world, [200, 60, 0])?;
        let mut times = (0..second).map(|_| tick(&mut world)).collect::<Result<Vec<_>>>()?;
        ensure!(world.counters().awake_bodies == 1, "the pile did not stay asleep");
        world.apply(&Command::Blast { centre: [30, -14, 30], radius: 55 })?;
        ensure!(world.counters().awake_bodies > PIECES, "the blast did not wake the pile");
        times.extend(settle(&mut world)?);
        Ok(times)
    })?;
    let (asleep, blasted) = times.split_at(second);
    let awake = percentile(&blasted[..second.min(blasted.len())], 50);
    Ok(vec![
        Row::new(
            format!("tick of {PIECES} sleeping pieces and a falling one"),
            Unit::Seconds,
            percentile(asleep, 50),
        )
        .beside("all awake", awake)
        .target(Target::TimesBetter(20.0)),
        Row::new(format!("blast under {PIECES} pieces, worst tick"), Unit::Seconds, percentile(blasted, 100))
            .target(REAL_TIME),
    ])
}
