//! What rapier's contacts say about each pair of things that touch.

use glam::{DVec3, Vec3};
use rapier3d::geometry::{ContactPair, NEW_CONTACT_BIT};
use rapier3d::prelude::PhysicsWorld;

use super::colliders::Colliders;
use crate::bodies::Bodies;
use crate::body::Motion;
use crate::pose::Aabb;
use crate::{Body, BodyId};

/// A surface bears what is on it if its normal rises at least this steeply.
const MIN_BEARING_SLOPE: f32 = 0.2;

/// All that passed in one tick between an awake body and one other thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub body: BodyId,
    /// `None` is the standing world or the ground.
    pub other: Option<BodyId>,
    /// Where the most energy was taken, in the world.
    pub point: DVec3,
    /// How fast the two were closing there before the tick, in voxels a second.
    pub speed: f32,
    /// The joules taken from their motion.
    pub energy: f32,
    /// All that they pushed each other with, in kg · voxels a second.
    pub impulse: f32,
    /// Whether `other` lies on `body` anywhere.
    pub bears_other: bool,
    /// Whether `body` lies on `other` anywhere.
    pub lies_on_other: bool,
    /// Round the points at which they pushed each other, if they did.
    pub patch: Option<Aabb>,
    /// The energy taken at `point`.
    peak: f32,
}

impl Contact {
    /// One in which nothing has passed yet.
    pub(crate) fn new(body: BodyId, other: Option<BodyId>, point: DVec3) -> Self {
        let (speed, energy, impulse, bears_other, lies_on_other, patch) = Default::default();
        Self { body, other, point, speed, energy, impulse, bears_other, lies_on_other, patch, peak: -1.0 }
    }
}

/// Adds the contacts of an awake body. Those between two awake bodies belong to the lower ID.
/// `bodies` must still be as they were before the tick.
pub(super) fn gather(
    engine: &PhysicsWorld,
    colliders: &Colliders,
    body: &Body,
    bodies: &Bodies,
    voxel_size: f32,
    contacts: &mut Vec<Contact>,
) {
    let first = contacts.len();
    for ours in colliders.handles() {
        for pair in engine.narrow_phase.contact_pairs_with(ours).filter(|pair| pair.has_any_active_contact())
        {
            let (theirs, sign) =
                if pair.collider1 == ours { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
            let other = engine.colliders.get(theirs).and_then(|c| bodies.get(BodyId(c.user_data as u64)));
            if other.is_some_and(|other| other.is_awake() && other.id < body.id) {
                continue;
            }
            let (other, motion) = (other.map(Body::id), other.map_or(&Motion::STILL, |other| &other.motion));
            let known = contacts[first..].iter().position(|contact| contact.other == other);
            if known.is_none() {
                contacts.push(Contact::new(body.id, other, body.motion.centre));
            }
            let index = known.map_or(contacts.len() - 1, |known| first + known);
            let contact = &mut contacts[index];
            for_each_point(engine, pair, |point, normal, impulse| {
                let normal = normal * sign;
                let speed = (body.motion.velocity_at(point) - motion.velocity_at(point)).dot(normal).max(0.0);
                let energy = impulse * speed / 2.0 * voxel_size * voxel_size;
                contact.energy += energy;
                contact.impulse += impulse;
                contact.bears_other |= normal.y > MIN_BEARING_SLOPE;
                if impulse > 0.0 {
                    contact.lies_on_other |= normal.y < -MIN_BEARING_SLOPE;
                    let here = Aabb::around(point, 0.0);
                    contact.patch = Some(contact.patch.map_or(here, |patch| patch.union(&here)));
                }
                if energy > contact.peak {
                    (contact.peak, contact.point) = (energy, point);
                    contact.speed = if impulse > 0.0 { speed } else { 0.0 };
                }
            });
        }
    }
}

/// Visits each point that was solved, with the normal from the first collider and the impulse.
fn for_each_point(engine: &PhysicsWorld, pair: &ContactPair, mut visit: impl FnMut(DVec3, Vec3, f32)) {
    for manifold in pair.solver_manifolds() {
        for solved in &manifold.data.solver_contacts {
            let (a, b) = manifold.data.solver_contact_world_points(solved, &engine.bodies);
            let point = &manifold.points[(solved.contact_id[0] & !NEW_CONTACT_BIT) as usize];
            visit(a.midpoint(b).as_dvec3(), manifold.data.normal, point.data.impulse);
        }
    }
}
