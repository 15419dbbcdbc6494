//! Rays against the standing world and the bodies.

use ejecta_octree::{Direction, Entry, Model};
use glam::DVec3;

use crate::BodyId;
use crate::geometry::Aabb;
use crate::matter::Matter;

/// The first solid voxel on a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that it belongs to. `None` is the standing world.
    pub body: Option<BodyId>,
    /// Where it is, in that body's model or in the world.
    pub voxel: [i32; 3],
    /// Its colour, material and glow.
    pub entry: Entry,
    /// The face through which the ray entered, in the same model. `None` if it began inside.
    pub face: Option<Direction>,
    /// How far it is from the ray's origin, in voxels.
    pub distance: f64,
    /// Where the ray met it, in the world.
    pub point: [f64; 3],
}

/// The first voxel along a ray, of the standing world or of a body.
pub(crate) fn cast_ray(
    matter: &Matter,
    origin: [f64; 3],
    direction: [f64; 3],
    max_distance: f64,
) -> Option<Hit> {
    // Scaling first keeps the length of a huge or tiny direction from overflowing.
    let unit = (DVec3::from(direction) / DVec3::from(direction).abs().max_element()).try_normalize()?;
    let start = DVec3::from(origin);
    let cast = |model: &Model, body, origin, direction, reach| {
        let hit = model.tree.cast_ray(origin, direction, reach)?;
        let (entry, point) = (model.palette.get(hit.id)?, (start + unit * hit.distance).into());
        Some(Hit { body, voxel: hit.voxel, entry, face: hit.face, distance: hit.distance, point })
    };
    let mut nearest = cast(matter.standing(), None, origin, direction, max_distance);
    let (inverse, farthest) = (unit.recip(), nearest.map_or(max_distance, |hit| hit.distance));
    for body in matter.bodies().meeting(|aabb| may_cross(aabb, start, inverse, farthest)) {
        let reach = nearest.map_or(max_distance, |hit| hit.distance);
        if may_cross(&body.aabb, start, inverse, reach) {
            let (pose, id) = (body.pose(), Some(body.id));
            let direction = (pose.turn().inverse() * unit).into();
            nearest = cast(body.model(), id, pose.unapply(origin), direction, reach).or(nearest);
        }
    }
    nearest
}

/// The slab test. The margin keeps a ray that runs along a face from making 0 × ∞.
fn may_cross(aabb: &Aabb, origin: DVec3, inverse_direction: DVec3, reach: f64) -> bool {
    let aabb = aabb.grown(1e-3);
    let (a, b) = ((aabb.min - origin) * inverse_direction, (aabb.max - origin) * inverse_direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach)
}
