//! Building a whole hull.

use std::array::from_fn;

use anyhow::{Result, ensure};
use ejecta_hull::{Options, build};
use ejecta_octree::Model;

use crate::child::Task;
use crate::peers::greedy::Chunks;
use crate::row::{Row, Target, Unit};
use crate::surface::Surface;
use crate::timing::{percentile, race, timed};
use crate::workload::Workload;
use crate::{Bench, HAS_WIDE_VECTORS};

pub(crate) fn time_build(model: &Model, threads: usize) -> Result<f64> {
    Ok(timed(|| build(model, Options::default(), threads)).0)
}

pub(crate) fn whole(bench: &Bench) -> Result<Vec<Row>> {
    let terrain = Workload::scene("terrain:256")?;
    let built_in = [
        Workload::scene("sphere:256")?,
        terrain.clone(),
        terrain.cratered(2000),
        Workload::scene("random:128")?,
    ];
    let (mut rows, mut quad_rows, mut times) = (Vec::new(), Vec::new(), Vec::new());
    for workload @ Workload { name, model } in built_in.iter().chain(&bench.files) {
        let (mut small, mut large) = (Chunks::<32>::new(workload), Chunks::<62>::new(workload));
        let meshes = build(model, Options::default(), 1);
        let surface = Surface::of(meshes.iter().map(|(cell, mesh)| (*cell, mesh)));
        ensure!(surface == small.surface() && surface == large.surface(), "the surfaces of {name} differ");
        let quads: usize = meshes.into_iter().map(|(_, mesh)| mesh.quad_count()).sum();

        let [ours, on_small, on_large] = race(
            bench.rounds,
            [&mut || time_build(model, 1), &mut || Ok(timed(|| small.mesh_all()).0), &mut || {
                Ok(timed(|| large.mesh_all()).0)
            }],
        )?;
        let (peer, theirs) =
            if on_small < on_large { (small.name(), on_small) } else { (large.name(), on_large) };
        let row = Row::new(format!("whole hull: {name}"), Unit::Seconds, ours).beside(peer, theirs);
        rows.push(if HAS_WIDE_VECTORS { row.target(Target::TimesBetter(3.0)) } else { row });
        let quad_row = Row::new(format!("quads: {name}"), Unit::Count, quads as f64);
        quad_rows
            .push(quad_row.beside(large.name(), large.mesh_all() as f64).target(Target::AtMostTimes(1.25)));
        times.push([ours, theirs]);
    }
    times.truncate(built_in.len() + 1);
    let [ours, theirs] =
        from_fn(|side| (times.iter().map(|pair| pair[side].ln()).sum::<f64>() / times.len() as f64).exp());
    let mean =
        Row::new(format!("whole hull: geometric mean of the first {}", times.len()), Unit::Seconds, ours);
    rows.push(
        mean.beside("binary-greedy-meshing", theirs).target(Target::TimesBetter(if HAS_WIDE_VECTORS {
            4.0
        } else {
            3.0
        })),
    );
    rows.append(&mut quad_rows);
    Ok(rows)
}

/// A scene whose hull takes 17 MB.
const NOISE: &str = "random:128";

/// What `ejecta mesh` times: the first build of a process, page faults and all. The middle round counts, and the
/// peer's best.
pub(crate) fn first(bench: &Bench) -> Result<Vec<Row>> {
    let (workload, cores) = (Workload::scene(NOISE)?, std::thread::available_parallelism()?.get());
    let (mut small, mut large) = (Chunks::<32>::new(&workload), Chunks::<62>::new(&workload));
    let (mut theirs, mut ours) = (f64::INFINITY, [Vec::new(), Vec::new()]);
    let faces = build_once(1)?.1;
    for _ in 0..bench.rounds {
        theirs = theirs.min(timed(|| small.mesh_all()).0).min(timed(|| large.mesh_all()).0);
        for (times, threads) in ours.iter_mut().zip([cores, 1]) {
            let (seconds, same) = Task::FirstHull.spawn(threads)?;
            ensure!(same == faces, "the hulls of two processes differ");
            times.push(seconds);
        }
    }
    let row = |times: &[f64], threads: &str| {
        Row::new(format!("first hull of a process, {threads}: {NOISE}"), Unit::Seconds, percentile(times, 50))
            .beside("binary-greedy-meshing", theirs)
            .target(Target::TimesBetter(3.0))
    };
    Ok(vec![row(&ours[0], "all cores"), row(&ours[1], "one thread")])
}

/// The seconds of one build, and its faces.
pub(crate) fn build_once(threads: usize) -> Result<(f64, u64)> {
    let model = Workload::scene(NOISE)?.model;
    let (seconds, meshes) = timed(|| build(&model, Options::default(), threads));
    Ok((seconds, meshes.iter().map(|(_, mesh)| mesh.face_count()).sum()))
}
