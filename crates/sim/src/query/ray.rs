//! Rays against the standing world and the bodies.

use ejecta_octree::{Direction, Entry, Model};
use glam::{DVec3, IVec3};

use crate::BodyId;
use crate::geometry::{Aabb, unit_vector};
use crate::matter::Matter;

/// A ray goes on this far past a voxel that its filter has turned down.
const NUDGE: f64 = 1e-7;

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

/// The first voxel along a ray, of the standing world or of a body, that `accepts` takes.
pub(crate) fn cast_ray(
    matter: &Matter,
    origin: [f64; 3],
    direction: [f64; 3],
    max_distance: f64,
    accepts: &mut impl FnMut(&Hit) -> bool,
) -> Option<Hit> {
    let (start, unit) = (DVec3::from(origin), unit_vector(direction)?);
    let mut cast = |model: &Model, body, origin: [f64; 3], direction: [f64; 3], reach: f64| {
        let (mut from, mut passed, mut way_in) = (origin, 0.0, None);
        loop {
            let hit = model.tree.cast_ray(from, direction, reach - passed)?;
            let (entry, distance) = (model.palette.get(hit.id)?, passed + hit.distance);
            let point = (start + unit * distance).into();
            let hit = Hit { body, voxel: hit.voxel, entry, face: hit.face.or(way_in), distance, point };
            if accepts(&hit) {
                return Some(hit);
            }
            let (origin, unit) = (DVec3::from(origin), unit_vector(direction)?);
            let (exit, face) = way_out(hit.voxel, origin, unit);
            (passed, way_in) = (exit.max(distance) + NUDGE, Some(face));
            from = (origin + unit * passed).into();
        }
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

/// How far along a ray it leaves a voxel, and the face through which it enters the next.
fn way_out(voxel: [i32; 3], origin: DVec3, unit: DVec3) -> (f64, Direction) {
    let far_corner = IVec3::from(voxel).as_dvec3() + unit.signum().max(DVec3::ZERO);
    let exits = DVec3::select(unit.cmpeq(DVec3::ZERO), DVec3::INFINITY, (far_corner - origin) / unit);
    let axis = exits.min_position();
    let faces_the_ray = |side: &Direction| side.axis() == axis && side.is_positive() == (unit[axis] < 0.0);
    (exits[axis], Direction::ALL.into_iter().find(faces_the_ray).expect("an axis has a side either way"))
}

/// The slab test. The margin keeps a ray that runs along a face from making 0 × ∞.
fn may_cross(aabb: &Aabb, origin: DVec3, inverse_direction: DVec3, reach: f64) -> bool {
    let aabb = aabb.grown(1e-3);
    let (a, b) = ((aabb.min - origin) * inverse_direction, (aabb.max - origin) * inverse_direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(reach)
}
