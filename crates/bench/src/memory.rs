//! The memory of trees and meshes.

use anyhow::Result;
use ejecta_hull::{Hull, Mode, VolumeId};

use crate::Bench;
use crate::peers::shared_tree;
use crate::row::{Row, Target, Unit};
use crate::workload::Workload;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let (terrain, sphere) = (Workload::scene("terrain:512")?, Workload::scene("sphere:256")?);
    let mut rows = Vec::new();
    for (number, workload) in
        [&terrain, &terrain.cratered(8000), &sphere].into_iter().chain(bench.files.first()).enumerate()
    {
        let row = Row::new(
            format!("tree: {}", workload.name),
            Unit::Bytes,
            workload.model.tree.heap_bytes() as f64,
        );
        let row = row.beside("voxelis", shared_tree::bytes(workload)? as f64);
        rows.push(if number < 2 { row.target(Target::AtMostTimes(1.25)) } else { row });
    }
    let mut hull = Hull::new(0, Mode::Greedy);
    hull.add_volume(VolumeId::WORLD, &sphere.model);
    hull.finish()?;
    let bytes = sphere.model.tree.heap_bytes() + hull.heap_bytes();
    rows.push(
        Row::new(format!("tree and meshes: {}", sphere.name), Unit::Bytes, bytes as f64)
            .target(Target::Under(3.7e6)),
    );
    Ok(rows)
}
