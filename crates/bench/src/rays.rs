//! Ray casts.

use std::array::from_fn;

use anyhow::{Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Bench;
use crate::peers::dense::DenseChunks;
use crate::peers::parry::Voxels;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;

const RAYS: usize = 20_000;

/// Rays from anywhere level with the top of the scene, toward any point of its box.
fn rays_into(workload: &Workload) -> Vec<([f64; 3], [f64; 3])> {
    let (size, mut rng) = (workload.size().map(f64::from), Xoshiro256PlusPlus::seed_from_u64(4));
    let ray = |_| {
        let [mut origin, target]: [[f64; 3]; 2] = from_fn(|_| size.map(|side| rng.random_range(0.0..side)));
        origin[1] = size[1] + 0.5;
        (origin, from_fn(|i| target[i] - origin[i]))
    };
    (0..RAYS).map(ray).collect()
}

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let terrain = Workload::scene("terrain:256")?;
    let mut rows = Vec::new();
    for workload in [&terrain, &terrain.cratered(2000), &Workload::scene("terrain:512")?]
        .into_iter()
        .chain(bench.files.first())
    {
        let (tree, dense, rays) = (&workload.model.tree, DenseChunks::new(workload), rays_into(workload));
        let in_tree = || -> Vec<_> {
            rays.iter()
                .map(|&(from, along)| tree.cast_ray(from, along, f64::INFINITY).map(|hit| hit.voxel))
                .collect()
        };
        let in_grid =
            || -> Vec<_> { rays.iter().map(|&(from, along)| dense.cast_ray(from, along)).collect() };
        ensure!(in_tree() == in_grid(), "the rays strike different voxels in {}", workload.name);
        let voxels = Voxels::new(workload);
        let in_parry =
            || -> Vec<_> { rays.iter().map(|&(from, along)| voxels.cast_ray(from, along)).collect() };
        // Parry works in single precision, so a ray that grazes an edge may pass it on the other side.
        let differ = in_tree().into_iter().zip(in_parry()).filter(|(ours, theirs)| ours != theirs).count();
        ensure!(differ < RAYS / 100, "parry's rays strike {differ} other voxels in {}", workload.name);
        let [ours, on_grid, on_parry] = race(
            bench.rounds,
            [&mut || Ok(timed(in_tree).0), &mut || Ok(timed(in_grid).0), &mut || Ok(timed(in_parry).0)],
        )?
        .map(|seconds| seconds / RAYS as f64);
        for (peer, theirs) in [("grid walk on dense chunks", on_grid), ("parry's Voxels", on_parry)] {
            let row = Row::new(format!("ray: {}", workload.name), Unit::Seconds, ours).beside(peer, theirs);
            rows.push(if theirs == on_grid.min(on_parry) {
                row.target(Target::TimesBetter(1.5))
            } else {
                row
            });
        }
    }
    Ok(rows)
}
