//! One shot, from the carve to finished meshes.

use std::hint::black_box;

use anyhow::{Result, ensure};
use ejecta_hull::{Hull, HullError, Mode, VolumeId};
use ejecta_octree::{Ball, Id};

use crate::Bench;
use crate::game::{Game, drill_from_above};
use crate::peers::greedy::Chunks;
use crate::row::{Row, Target, Unit};
use crate::surface::Surface;
use crate::timing::{race, timed};
use crate::workload::{CRATER_RADIUS, Workload};

/// Few enough that fresh terrain stays nearly fresh.
const SHOTS: usize = 100;

/// The mean time of a shot on one thread, and the hull after the last.
fn shoot(workload: &Workload, shots: &[Ball]) -> Result<(f64, Hull)> {
    let (mut model, mut hull) = (workload.unshared(), Hull::new(0, Mode::Greedy));
    hull.add_volume(VolumeId::WORLD, &model);
    hull.finish()?;
    let (seconds, result) = timed(|| -> Result<(), HullError> {
        for ball in shots {
            let mut edit = model.tree.edit();
            edit.fill(ball, Id::EMPTY);
            let changes = edit.finish();
            hull.submit(VolumeId::WORLD, &model, &changes);
            black_box(hull.finish()?);
        }
        Ok(())
    });
    result?;
    Ok((seconds / shots.len() as f64, hull))
}

/// The same with all that a game pays for: the ray, the history, the search for what has come loose, and the events.
fn shoot_in_a_world(workload: &Workload, shots: &[Ball]) -> Result<f64> {
    let (mut game, sky) = (Game::new(workload.unshared())?, workload.size()[1]);
    let seconds = shots.iter().map(|ball| game.time(&drill_from_above(ball, sky))).sum::<Result<f64>>()?;
    // It also takes what the holes cut loose, and a later ray may go deeper for that.
    let (mut bare, whole) = (workload.unshared().tree, workload.model.tree.voxel_count());
    shots.iter().for_each(|ball| _ = bare.fill(ball, Id::EMPTY));
    let [carved, taken] = [&bare, &game.world.model().tree].map(|tree| whole - tree.voxel_count());
    ensure!(10 * taken >= 9 * carved, "whole shots took {taken} voxels, and bare ones {carved}");
    Ok(seconds / shots.len() as f64)
}

fn shoot_peer<const SIDE: usize>(chunks: &Chunks<SIDE>, shots: &[Ball], expected: &Surface) -> Result<f64> {
    let mut chunks = chunks.clone();
    // Like the hull, it has just built its meshes when the shots begin.
    chunks.mesh_all();
    let (seconds, ()) = timed(|| shots.iter().for_each(|ball| chunks.shoot(ball)));
    ensure!(chunks.surface() == *expected, "the surfaces differ after the shots");
    Ok(seconds / shots.len() as f64)
}

pub(crate) fn beside_the_peer(bench: &Bench) -> Result<Vec<Row>> {
    let terrain = Workload::scene("terrain:256")?;
    let mut rows = Vec::new();
    for workload in [&terrain, &terrain.cratered(2000)].into_iter().chain(bench.files.first()) {
        let shots = workload.shots(SHOTS, CRATER_RADIUS, 2);
        let surface = Surface::of(
            shoot(workload, &shots)?.1.meshes(VolumeId::WORLD).map(|(cell, mesh)| (cell, &**mesh)),
        );
        let (small, large) = (Chunks::<16>::new(workload), Chunks::<32>::new(workload));
        let [ours, whole, on_small, on_large] = race(
            bench.rounds,
            [
                &mut || Ok(shoot(workload, &shots)?.0),
                &mut || shoot_in_a_world(workload, &shots),
                &mut || shoot_peer(&small, &shots, &surface),
                &mut || shoot_peer(&large, &shots, &surface),
            ],
        )?;
        let (peer, theirs) =
            if on_small < on_large { (small.name(), on_small) } else { (large.name(), on_large) };
        for (work, seconds, target) in [("shot of radius 8", ours, 5.0), ("whole shot", whole, 2.0)] {
            let row =
                Row::new(format!("{work}: {}", workload.name), Unit::Seconds, seconds).beside(&peer, theirs);
            rows.push(row.target(Target::TimesBetter(target)));
        }
    }
    Ok(rows)
}

pub(crate) fn in_a_large_world(bench: &Bench) -> Result<Vec<Row>> {
    let (large, small) = (Workload::scene("terrain:2048")?, Workload::scene("terrain:256")?);
    let [in_large, in_small] = [&large, &small].map(|workload| workload.shots(SHOTS, CRATER_RADIUS, 2));
    let [ours, baseline] = race(
        bench.rounds,
        [&mut || Ok(shoot(&large, &in_large)?.0), &mut || Ok(shoot(&small, &in_small)?.0)],
    )?;
    let row = Row::new(format!("shot of radius 8: {}", large.name), Unit::Seconds, ours);
    Ok(vec![row.beside(small.name, baseline).target(Target::AtMostTimes(1.3))])
}
