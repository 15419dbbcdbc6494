//! Carving alone.

use anyhow::{Result, ensure};

use crate::Bench;
use crate::peers::dense::DenseChunks;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::{Workload, carve_all};

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    // Each radius has as many shots as leave most of the surface untouched.
    for (side, radius, count) in [(256, 4, 500), (256, 16, 75), (256, 64, 4), (512, 16, 300), (512, 64, 16)] {
        let terrain = Workload::scene(&format!("terrain:{side}"))?;
        let dense = DenseChunks::new(&terrain);
        let balls = terrain.shots(count, radius, 3);
        let (mut model, mut chunks) = (terrain.unshared(), dense.clone());
        let [ours, theirs] = race(
            bench.rounds,
            [
                &mut || {
                    model = terrain.unshared();
                    Ok(timed(|| carve_all(&mut model.tree, &balls)).0)
                },
                &mut || {
                    chunks = dense.clone();
                    Ok(timed(|| balls.iter().for_each(|ball| chunks.carve(ball))).0)
                },
            ],
        )?
        .map(|seconds| seconds / balls.len() as f64);
        ensure!(
            chunks.holds_the_same_as(&model.tree),
            "the voxels differ after carving with radius {radius}"
        );
        let row = Row::new(format!("carve of radius {radius}: {}", terrain.name), Unit::Seconds, ours)
            .beside("dense chunks", theirs);
        rows.push(row.target(Target::TimesBetter(if radius >= 16 { 4.0 } else { 1.5 })));
    }
    Ok(rows)
}
