//! Moving a box through the world, against the voxels themselves: unlike colliders, they have no
//! seams to snag on.

use ejecta_octree::{Block, Octree, Region, Shape};
use glam::{DMat3, DVec3};

use crate::Body;
use crate::geometry::bits::add;
use crate::geometry::{Aabb, voxel_centre};
use crate::limits::MAX_COORDINATE;
use crate::matter::Matter;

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
}

/// Moves a box along y, then x, then z, each as far as is free.
pub(crate) fn sweep(matter: &Matter, min: [f64; 3], max: [f64; 3], motion: [f64; 3]) -> Sweep {
    let mut sweep = Sweep { motion: [0.0; 3], blocked: [true; 3] };
    if !min.iter().chain(&max).chain(&motion).all(|c| c.abs() <= MAX_COORDINATE) {
        return sweep;
    }
    let mut aabb = Aabb { min: DVec3::from(min).min(max.into()), max: DVec3::from(max).max(min.into()) };
    for axis in [1, 0, 2] {
        let along = |distance: f64| DVec3::AXES[axis] * distance;
        let (mut free, mut barred) = (0.0, motion[axis]);
        sweep.blocked[axis] = barred != 0.0 && is_blocked(matter, aabb.swept(along(barred)));
        if !sweep.blocked[axis] {
            free = barred;
        }
        for _ in 0..REFINEMENTS {
            if (barred - free).abs() < SKIN / 2.0 {
                break;
            }
            let middle = free.midpoint(barred);
            *if is_blocked(matter, aabb.swept(along(middle))) { &mut barred } else { &mut free } = middle;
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

pub(crate) fn is_blocked(matter: &Matter, aabb: Aabb) -> bool {
    let inner = aabb.grown(-SKIN);
    inner.min.y < 0.0
        || any_voxel(&matter.standing().tree, inner.voxels(), |_| true, |_| true)
        || matter.bodies().near(inner).any(|body| body_blocks(body, inner))
}

/// A body's voxels count as if each were upright, which is out by a third of a voxel at most.
fn body_blocks(body: &Body, aabb: Aabb) -> bool {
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

/// Whether a solid voxel of `region` passes `test`. Parts that fail `may_pass` are skipped.
fn any_voxel(
    tree: &Octree,
    region: Region,
    may_pass: impl Fn(Region) -> bool,
    test: impl Fn([i32; 3]) -> bool,
) -> bool {
    let mut any = false;
    if !region.is_empty() {
        tree.blocks(region, |block| {
            let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
            let part = key.region().intersection(region);
            any = any
                || may_pass(part)
                    && match block {
                        Block::Leaf(..) => part.points().any(&test),
                        Block::Brick(_, brick) => (brick.occupancy() & region.mask(key.origin()))
                            .points()
                            .any(|voxel| test(add(key.origin(), voxel))),
                    };
        });
    }
    any
}
