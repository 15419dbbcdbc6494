//! What is measured of a heap.

use ejecta_octree::{Block, Model, Region};
use ejecta_sim::{Body, Pose, World};
use glam::{DMat4, DVec3, IVec3};

use crate::timing::percentile;

/// Every so many of a body's voxels are tested for lying within something else.
const SAMPLE_STRIDE: usize = 7;

#[derive(Default)]
pub(super) struct Figures {
    /// Of the subject's 95th-percentile voxel, over what it was.
    pub height: f64,
    /// How far its centre has moved along the ground, over that height. What topples gets far, and what sinks does not.
    pub throw: f64,
    /// Shares of the subject's voxels.
    pub standing: f64,
    pub largest: f64,
    pub destroyed: f64,
    /// The largest body, over the largest that there ever was.
    pub whole: f64,
    /// The bodies that have most of their voxels within the ground, the standing world or another body.
    pub swallowed: usize,
    pub peak_awake: usize,
    /// In seconds, from the last edit.
    pub rest: f64,
    /// The seconds that each tick took, but for idle ones.
    pub ticks: Vec<f64>,
    pub slowest_edit: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub key: &'static str,
    pub heading: &'static str,
    pub digits: usize,
    pub value: fn(&Figures) -> f64,
}

const fn column(
    key: &'static str,
    heading: &'static str,
    digits: usize,
    value: fn(&Figures) -> f64,
) -> Column {
    Column { key, heading, digits, value }
}

pub(super) const COLUMNS: [Column; 12] = [
    column("height", "height", 2, |it| it.height),
    column("throw", "throw", 2, |it| it.throw),
    column("standing_percent", "standing, %", 0, |it| 100.0 * it.standing),
    column("largest_percent", "largest, %", 0, |it| 100.0 * it.largest),
    column("destroyed_percent", "destroyed, %", 0, |it| 100.0 * it.destroyed),
    column("whole_percent", "whole, %", 0, |it| 100.0 * it.whole),
    column("swallowed_bodies", "swallowed", 0, |it| it.swallowed as f64),
    column("peak_awake_bodies", "peak awake", 0, |it| it.peak_awake as f64),
    column("rest_seconds", "at rest, s", 1, |it| it.rest),
    column("p99_tick_ms", "p99 tick, ms", 1, |it| 1e3 * percentile(&it.ticks, 99)),
    column("slowest_tick_ms", "worst tick, ms", 0, |it| 1e3 * percentile(&it.ticks, 100)),
    column("slowest_edit_ms", "worst edit, ms", 0, |it| 1e3 * it.slowest_edit),
];

/// The voxels that stood within a region. They keep their coordinates when they come loose, so they can be followed.
pub(super) struct Subject {
    region: Region,
    voxels: f64,
    height: f64,
    centre: DVec3,
}

impl Default for Subject {
    fn default() -> Self {
        Self { region: Region::WORLD, voxels: 1.0, height: 1.0, centre: DVec3::ZERO }
    }
}

impl Subject {
    pub(super) fn new(world: &World, region: Region) -> Self {
        Self::of(&centres(world.model(), Pose::IDENTITY, region), region)
    }

    fn of(centres: &[DVec3], region: Region) -> Self {
        let (heights, voxels): (Vec<_>, _) =
            (centres.iter().map(|centre| centre.y).collect(), centres.len() as f64);
        Self {
            region,
            voxels,
            height: percentile(&heights, 95),
            centre: centres.iter().sum::<DVec3>() / voxels,
        }
    }

    /// Those that describe the heap. The rest are left at zero.
    pub(super) fn figures(&self, world: &World, destroyed: u64) -> Figures {
        let standing = centres(world.model(), Pose::IDENTITY, self.region);
        let loose: Vec<_> =
            world.bodies().map(|body| centres(body.model(), body.pose(), self.region)).collect();
        let boxes: Vec<_> = world.bodies().map(|body| (body, body.bounds())).collect();
        let now = Self::of(&[standing.as_slice(), &loose.concat()].concat(), self.region);
        Figures {
            height: now.height / self.height,
            throw: (now.centre - self.centre).with_y(0.0).length() / self.height,
            standing: standing.len() as f64 / self.voxels,
            largest: loose.iter().map(Vec::len).max().unwrap_or(0) as f64 / self.voxels,
            destroyed: destroyed as f64 / self.voxels,
            swallowed: boxes
                .iter()
                .filter(|(body, bounds)| is_swallowed(body, *bounds, &boxes, world))
                .count(),
            ..Figures::default()
        }
    }
}

/// Where the centres of a model's voxels within `region` are, in the world.
fn centres(model: &Model, pose: Pose, region: Region) -> Vec<DVec3> {
    let (matrix, mut centres) = (DMat4::from_cols_array_2d(&pose.matrix()), Vec::new());
    model.tree.blocks(region, |(Block::Leaf(key, _) | Block::Brick(key, _))| {
        let solid = model.tree.brick(key.origin()).occupancy();
        let voxels = key.region().intersection(region).points().filter(|&voxel| solid.get(voxel));
        centres.extend(voxels.map(|voxel| matrix.transform_point3(IVec3::from(voxel).as_dvec3() + 0.5)));
    });
    centres
}

fn is_swallowed(
    body: &Body,
    [min, max]: [[f64; 3]; 2],
    all: &[(&Body, [[f64; 3]; 2])],
    world: &World,
) -> bool {
    let overlaps =
        |[low, high]: &[[f64; 3]; 2]| (0..3).all(|axis| low[axis] < max[axis] && min[axis] < high[axis]);
    let others: Vec<_> =
        all.iter().filter(|(other, bounds)| other.id() != body.id() && overlaps(bounds)).collect();
    let holds = |model: &Model, point: [f64; 3]| model.tree.get(point.map(|c| c.floor() as i32)).is_solid();
    let is_within = |point: &&DVec3| {
        point[1] < 0.0
            || holds(world.model(), point.to_array())
            || others.iter().any(|(other, _)| holds(other.model(), other.pose().unapply(point.to_array())))
    };
    let centres = centres(body.model(), body.pose(), Region::WORLD);
    let samples = centres.iter().step_by(SAMPLE_STRIDE);
    2 * samples.clone().filter(is_within).count() > samples.len()
}
