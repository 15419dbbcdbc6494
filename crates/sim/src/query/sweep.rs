//! Moving a box through the world, against the voxels themselves: unlike colliders, they have no
//! seams to snag on.

use ejecta_octree::{Block, Entry, Octree, Region, Shape};
use glam::{DMat3, DVec3};

use crate::geometry::bits::add;
use crate::geometry::{Aabb, voxel_centre};
use crate::limits::MAX_COORDINATE;
use crate::matter::Matter;
use crate::{Body, BodyId};

/// A box may touch a surface: only a deeper overlap than this counts.
const SKIN: f64 = 1e-4;
/// Halvings that find the point of contact to well within the skin of any one move.
const REFINEMENTS: u32 = 44;

/// How far a box got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// The part of the motion that was free.
    pub motion: [f64; 3],
    /// For each axis, whether something stopped the box along it.
    pub blocked: [bool; 3],
    /// For each axis, what stopped it.
    pub obstacles: [Option<Obstacle>; 3],
}

/// What a box has run into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The ground, at y = 0.
    Ground,
    /// One of the voxels that it touches.
    #[non_exhaustive]
    Voxel {
        /// The body that it belongs to. `None` is the standing world.
        body: Option<BodyId>,
        /// Where it is, in that body's model or in the world.
        voxel: [i32; 3],
        /// Its colour, material and glow.
        entry: Entry,
    },
}

/// Moves a box along y, then x, then z, each as far as is free. It passes through the body `ignored`.
pub(crate) fn sweep(
    matter: &Matter,
    [min, max]: [[f64; 3]; 2],
    motion: [f64; 3],
    ignored: Option<BodyId>,
) -> Sweep {
    let mut sweep = Sweep { motion: [0.0; 3], blocked: [true; 3], obstacles: [None; 3] };
    if !min.iter().chain(&max).chain(&motion).all(|c| c.abs() <= MAX_COORDINATE) {
        return sweep;
    }
    let mut aabb = Aabb::between([min, max]);
    for axis in [1, 0, 2] {
        let along = |distance: f64| DVec3::AXES[axis] * distance;
        let (mut free, mut barred) = (0.0, motion[axis]);
        let in_the_way = |distance: f64| obstacle(matter, aabb.swept(along(distance)), ignored);
        sweep.obstacles[axis] = (barred != 0.0).then(|| in_the_way(barred)).flatten();
        sweep.blocked[axis] = sweep.obstacles[axis].is_some();
        if !sweep.blocked[axis] {
            free = barred;
        }
        for _ in 0..REFINEMENTS {
            if (barred - free).abs() < SKIN / 2.0 {
                break;
            }
            let middle = free.midpoint(barred);
            match in_the_way(middle) {
                None => free = middle,
                nearer => (barred, sweep.obstacles[axis]) = (middle, nearer),
            }
        }
        if sweep.blocked[axis] {
            // Stopping short of the skin leaves the box free to slide along the surface.
            free -= free.clamp(-SKIN, SKIN);
        }
        sweep.motion[axis] = free;
        aabb = Aabb { min: aabb.min + along(free), max: aabb.max + along(free) };
    }
    sweep
}

/// Something that a box overlaps.
pub(crate) fn obstacle(matter: &Matter, aabb: Aabb, ignored: Option<BodyId>) -> Option<Obstacle> {
    let inner = aabb.grown(-SKIN);
    if inner.min.y < 0.0 {
        return Some(Obstacle::Ground);
    }
    let standing = any_voxel(&matter.standing().tree, inner.voxels(), |_| true, |_| true);
    let (body, voxel) = standing.map(|voxel| (None, voxel)).or_else(|| {
        let mut near = matter.bodies().near(inner).filter(|body| Some(body.id) != ignored);
        near.find_map(|body| Some((Some(body.id), voxel_within(body, inner)?)))
    })?;
    Some(Obstacle::Voxel { body, voxel, entry: matter.entry(body, voxel)? })
}

/// A body's voxels count as if each were upright, which is out by a third of a voxel at most.
fn voxel_within(body: &Body, aabb: Aabb) -> Option<[i32; 3]> {
    let (pose, centres) = (body.pose(), aabb.grown(0.5));
    let half = DMat3::from_quat(pose.turn().inverse()).abs() * centres.half_size();
    let middle = pose.to_model(centres.centre());
    let (turn, shift) = (DMat3::from_quat(pose.turn()), pose.to_world(DVec3::ZERO));
    any_voxel(
        &body.model().tree,
        Aabb { min: middle - half, max: middle + half }.voxels(),
        |part| pose.enclose(part).overlaps(&centres),
        |voxel| centres.overlaps(&Aabb::around(turn * voxel_centre(voxel) + shift, 0.0)),
    )
}

/// A solid voxel of `region` that passes `test`. Parts that fail `may_pass` are skipped.
fn any_voxel(
    tree: &Octree,
    region: Region,
    may_pass: impl Fn(Region) -> bool,
    test: impl Fn([i32; 3]) -> bool,
) -> Option<[i32; 3]> {
    let mut found = None;
    if !region.is_empty() {
        tree.blocks(region, |block| {
            let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
            let part = key.region().intersection(region);
            if found.is_none() && may_pass(part) {
                found = match block {
                    Block::Leaf(..) => part.points().find(|&voxel| test(voxel)),
                    Block::Brick(_, brick) => (brick.occupancy() & region.mask(key.origin()))
                        .points()
                        .map(|voxel| add(key.origin(), voxel))
                        .find(|&voxel| test(voxel)),
                };
            }
        });
    }
    found
}
