//! Cutting ropes.

use glam::DVec3;

use super::Brush;
use crate::geometry::unit_vector;
use crate::limits::MAX_ROPE;
use crate::matter::Matter;
use crate::query::rope_path;
use crate::{Hit, JointId, joints};

/// A rope is searched in strides of at least this many voxels.
const LEAST_STRIDE: f64 = 0.25;
/// A shot cuts the ropes that it passes within this many voxels, and flies on.
const SHOT_RADIUS: f64 = 1.25;

/// Cuts the ropes that pass through a shape.
pub(super) fn cut_ropes(matter: &mut Matter, shape: &Brush) {
    for (joint, point) in ropes_within(matter, *shape).collect::<Vec<_>>() {
        joints::sever(matter, joint, point);
    }
}

/// The shape in which a shot cuts ropes on its way to what it hits.
pub(crate) fn path_of_shot([origin, direction]: [[f64; 3]; 2], hit: Option<Hit>) -> Brush {
    let way = unit_vector(direction).unwrap_or_default() * hit.map_or(MAX_ROPE, |hit| hit.distance);
    Brush::capsule([origin, (DVec3::from(origin) + way).into()], SHOT_RADIUS)
}

/// The ropes that pass through a shape as they hang, each with a point where it does.
pub(crate) fn ropes_within(matter: &Matter, shape: Brush) -> impl Iterator<Item = (JointId, DVec3)> {
    matter.attachments().joints().filter_map(move |joint| {
        let (length, ends) = (joint.rope_length()?, joint.anchors.map(|anchor| matter.locate(&anchor)));
        let is_in_reach = shape.distance(ends[0]) <= length.max(ends[0].distance(ends[1]));
        let path = is_in_reach.then(|| rope_path(ends, length, &matter.standing().tree))?;
        Some((joint.id, path.windows(2).find_map(|ends| first_within(&shape, ends[0], ends[1]))?))
    })
}

/// By sphere tracing: each stride is as long as the shape is far.
fn first_within(shape: &Brush, mut point: DVec3, end: DVec3) -> Option<DVec3> {
    loop {
        match shape.distance(point) {
            ..=0.0 => return Some(point),
            _ if point == end => return None,
            distance => point = point.move_towards(end, distance.max(LEAST_STRIDE)),
        }
    }
}
