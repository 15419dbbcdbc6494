//! Building a whole hull.

use std::array::from_fn;

use anyhow::{Result, ensure};
use ejecta_hull::{Options, build};
use ejecta_octree::Model;

use crate::Bench;
use crate::peers::greedy::Chunks;
use crate::row::{Row, Target, Unit};
use crate::surface::Surface;
use crate::timing::{race, timed};
use crate::workload::Workload;

fn time_build(model: &Model, threads: usize) -> Result<f64> {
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
        rows.push(
            Row::new(format!("whole hull: {name}"), Unit::Seconds, ours)
                .beside(peer, theirs)
                .target(Target::TimesBetter(2.0)),
        );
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
    rows.push(mean.beside("binary-greedy-meshing", theirs).target(Target::TimesBetter(3.0)));
    rows.append(&mut quad_rows);
    Ok(rows)
}

pub(crate) fn threads(bench: &Bench) -> Result<Vec<Row>> {
    let Workload { name, model } = Workload::scene("terrain:1024")?;
    let [two, one] = race(bench.rounds, [&mut || time_build(&model, 2), &mut || time_build(&model, 1)])?;
    let row = Row::new(format!("whole hull on 2 threads: {name}"), Unit::Seconds, two);
    Ok(vec![row.beside("1 thread", one).target(Target::TimesBetter(1.7))])
}
