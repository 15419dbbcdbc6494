//! What it costs to find the pieces that damage leaves loose.

use std::hint::black_box;

use anyhow::{Result, ensure};
use ejecta_octree::{Entry, Material, Model, Octree, Region};
use ejecta_sim::{Command, Settings, World};

use crate::Bench;
use crate::game::drill_from_above;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::{CRATER_RADIUS, Workload};

const SHOTS: usize = 2000;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = vec![idle_shot(bench, "terrain:256")?, idle_shot(bench, "terrain:2048")?];
    rows.extend(felled_tower(bench)?);
    Ok(rows)
}

fn world(model: &Model, physics: bool) -> Result<World> {
    let mut settings = Settings::default();
    settings.physics = physics;
    Ok(World::new(model.clone(), settings)?)
}

/// Drill shots from above, less those that free anything, however small.
fn shots_that_free_nothing(terrain: &Workload) -> Result<Vec<Command>> {
    let (mut with, mut without) = (world(&terrain.model, true)?, world(&terrain.model, false)?);
    let (sky, mut shots) = (terrain.size()[1], Vec::new());
    for ball in terrain.shots(SHOTS, CRATER_RADIUS, 3) {
        let shot = drill_from_above(&ball, sky);
        if with.apply(&shot)? == without.apply(&shot)? && with.bodies().len() == 0 {
            shots.push(shot);
        } else {
            with.apply(&Command::Undo)?;
            without.apply(&Command::Undo)?;
        }
    }
    Ok(shots)
}

/// The command alone: meshing would add the same time to both sides, and flatter the ratio.
fn idle_shot(bench: &Bench, scene: &str) -> Result<Row> {
    let terrain = Workload::scene(scene)?;
    let shots = shots_that_free_nothing(&terrain)?;
    let fire = |physics| {
        let mut world = world(&terrain.model, physics)?;
        let (seconds, result) = timed(|| -> Result<()> {
            for shot in &shots {
                black_box((world.apply(shot)?, world.take_changes(), world.take_events()));
            }
            Ok(())
        });
        result.map(|()| seconds / shots.len() as f64)
    };
    let [with, without] = race(bench.rounds, [&mut || fire(true), &mut || fire(false)])?;
    let row = Row::new(format!("shot that frees nothing: {scene}"), Unit::Seconds, with);
    Ok(row.beside("no physics", without).target(Target::AtMostTimes(2.0)))
}

/// The search from above the cut, and then the whole edit, which also makes the body.
fn felled_tower(bench: &Bench) -> Result<[Row; 2]> {
    let (tower, slice) = (Region::new([3, 0, 5], [53, 410, 55]), Region::new([3, 8, 5], [53, 10, 55]));
    let fill = |region: Region, fill| Command::Box { corners: [region.min, region.max.map(|c| c - 1)], fill };
    let mut site = world(&Model::default(), false)?;
    site.apply(&fill(tower, Some(Entry::new([150; 3], Material::Stone))))?;
    let standing = site.model().clone();
    site.apply(&fill(slice, None))?;
    let grid = Grid::new(&site.model().tree, tower);

    let [search, edit, flood] = race(
        bench.rounds,
        [
            &mut || {
                let (seconds, loose) = timed(|| site.unsupported_voxels(slice.grown(1)));
                ensure!(loose == 1_000_000, "the search found {loose} loose voxels");
                Ok(seconds)
            },
            &mut || {
                let mut world = world(&standing, true)?;
                let (seconds, outcome) = timed(|| world.apply(&fill(slice, None)));
                outcome?;
                ensure!(world.counters().body_voxels == 1_000_000, "the tower did not come loose");
                Ok(seconds)
            },
            &mut || {
                let mut grid = grid.clone();
                let (seconds, loose) = timed(|| grid.loose_voxels([3, 10, 5]));
                ensure!(loose == 1_000_000, "the flood fill found {loose} loose voxels");
                Ok(seconds)
            },
        ],
    )?;
    Ok([
        Row::new("support check: a tower of a million voxels is cut", Unit::Seconds, search)
            .beside("voxel flood fill", flood)
            .target(Target::TimesBetter(20.0)),
        Row::new("the whole edit, with making the body", Unit::Seconds, edit),
    ])
}

/// A flag for each voxel, with an empty border so that a neighbour needs no test of its bounds.
#[derive(Clone)]
struct Grid {
    bounds: Region,
    unvisited: Vec<bool>,
}

impl Grid {
    fn new(tree: &Octree, region: Region) -> Self {
        let bounds = region.grown(1);
        let mut grid = Self { bounds, unvisited: vec![false; bounds.volume() as usize] };
        for voxel in region.points() {
            let index = grid.index(voxel) as usize;
            grid.unvisited[index] = tree.get(voxel).is_solid();
        }
        grid
    }

    fn index(&self, voxel: [i32; 3]) -> i32 {
        let ([x, y, z], [width, _, depth]) =
            (std::array::from_fn(|axis| voxel[axis] - self.bounds.min[axis]), self.bounds.size());
        (y * depth + z) * width + x
    }

    /// The size of the piece around `seed`, or zero if it reaches the ground.
    fn loose_voxels(&mut self, seed: [i32; 3]) -> usize {
        let (first, above_ground) =
            (self.index(seed), self.index([self.bounds.min[0], 1, self.bounds.min[2]]));
        let around = Region::between(seed, seed).grown(1).points().filter(|&voxel| voxel != seed);
        let steps: Vec<i32> = around.map(|voxel| self.index(voxel) - first).collect();
        let (mut stack, mut count) = (vec![first], 0);
        self.unvisited[first as usize] = false;
        while let Some(index) = stack.pop() {
            if index < above_ground {
                return 0;
            }
            count += 1;
            for step in &steps {
                let next = &mut self.unvisited[(index + step) as usize];
                if *next {
                    *next = false;
                    stack.push(index + step);
                }
            }
        }
        count
    }
}
