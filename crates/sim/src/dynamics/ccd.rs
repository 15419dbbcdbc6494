//! Continuous collision detection by motion clamping, as a net under the speculative contacts.
//!
//! A manifold between things that are still apart may be a single point. A fast splinter then pivots about that
//! point within one step, and the rest of it goes through a thin floor. So the middle of each fast shard is cast as a
//! ray through the standing voxels, and the body goes only as far as the first hit.

use ejecta_octree::Octree;
use glam::{Quat, Vec3};

use crate::shard::Collider;
use crate::{Body, Pose, Settings};

/// A shard whose middle moves by less than this many voxels in a step cannot get it past the middle of a floor.
const HARMLESS_TRAVEL: f64 = 0.5;
/// The middle stops this many voxels short of what it hits.
const CLEARANCE: f64 = 0.5;

/// Where a body must stop on its way to `goal`, if it cannot get there. It keeps its velocity for the next step.
pub(super) fn clamp_motion(body: &Body, goal: Pose, standing: &Octree, settings: &Settings) -> Option<Pose> {
    let start = body.pose();
    let (shift, [from, to]) = (
        Vec3::from(goal.position) - Vec3::from(start.position),
        [start, goal].map(|it| Quat::from_array(it.rotation)),
    );
    // The pivot is within twice the reach of every voxel, and a quaternion turns by half the angle.
    if f64::from(shift.length() + 4.0 * (to - from).length() * body.reach()) < HARMLESS_TRAVEL {
        return None;
    }
    let times_of_impact = body.solid.shards().all().iter().filter_map(|shard| {
        let middle = Collider::of_shard(shard, settings).middle();
        let origin = start.to_world(middle);
        let path = goal.to_world(middle) - origin;
        let length = Some(path.length()).filter(|&length| length > HARMLESS_TRAVEL)?;
        let hit = standing.cast_ray(origin.into(), path.into(), length).filter(|hit| hit.face.is_some())?;
        Some(((hit.distance - CLEARANCE).max(0.0) / length) as f32)
    });
    let time = times_of_impact.reduce(f32::min)?;
    // Not `Pose::interpolate`, whose trigonometry differs between platforms.
    let position = (Vec3::from(start.position) + shift * time).into();
    Some(Pose { position, rotation: from.lerp(to, time).into(), ..start })
}
