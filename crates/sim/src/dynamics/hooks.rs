//! Corrections to rapier's contacts, before they are solved.

use glam::Vec3;
use rapier3d::prelude::{ContactModificationContext, PhysicsHooks, RigidBody, RigidBodyHandle};
use rustc_hash::FxHashMap;

use crate::geometry::solid_voxel_near;
use crate::matter::Matter;

/// The two sides of a joint do not collide within this many voxels of its axis. Voxels have no knuckles, and the edge
/// of a door would jam in its frame.
const KNUCKLE_RADIUS: f32 = 3.0;
/// Elsewhere they may overlap by this many voxels. A door fills its opening exactly, and with no clearance would wedge.
const CLEARANCE: f32 = 0.25;
/// A body lies flat if the cosine between one of its axes and the vertical is above this: 2.5°.
const FLAT: f32 = 0.999;
/// A slower body only creeps or rocks, in voxels a second.
const SLIDING_SPEED: f32 = 1.0;

/// Where the two sides of a joint may overlap.
pub(super) struct Knuckle {
    pub pivot: Vec3,
    /// A unit vector, or zero for a ball joint.
    pub axis: Vec3,
}

/// By the two sides, in either order. `None` is the standing world.
pub(super) type Knuckles = FxHashMap<[Option<RigidBodyHandle>; 2], Vec<Knuckle>>;

pub(super) struct Hooks<'a> {
    pub matter: &'a Matter,
    pub knuckles: Knuckles,
    /// See [`Dynamics::handled`](super::Dynamics::handled).
    pub handled: Vec<RigidBodyHandle>,
}

impl PhysicsHooks for Hooks<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let colliders = [context.collider1, context.collider2].map(|handle| &context.colliders[handle]);
        let (sides, bodies) = ([context.rigid_body1, context.rigid_body2], context.bodies);
        let Some(manifold) = context.rigid_mut() else { return };

        // The skins of spinning shards only serve to find contacts.
        let skins = colliders[0].contact_skin() + colliders[1].contact_skin();
        let knuckles = self.knuckles.get(&sides).map_or(&[][..], Vec::as_slice);
        let gap = if knuckles.is_empty() { skins } else { skins + CLEARANCE };
        manifold.solver_contacts.iter_mut().for_each(|contact| contact.dist += gap);

        for Knuckle { pivot, axis } in knuckles {
            let is_clear = |offset: Vec3| (offset - *axis * offset.dot(*axis)).length() > KNUCKLE_RADIUS;
            manifold
                .solver_contacts
                .retain(|contact| is_clear(contact.anchor1.midpoint(contact.anchor2) - *pivot));
        }

        let Some(side) = sides.iter().position(Option::is_none) else { return };
        // The cuboids of a floor have sides where they meet, on which a sliding body would trip. Rubble may.
        let outward = if side == 0 { *manifold.normal } else { -*manifold.normal };
        let has_surface_hook = !colliders[side].active_hooks().is_empty();
        let is_spared = |body| has_surface_hook || !knuckles.is_empty() || self.handled.contains(&body);
        if outward.y.abs() < 0.5
            && sides[1 - side].is_some_and(|body| is_spared(body) && slides(&bodies[body]))
        {
            manifold.solver_contacts.retain(|contact| {
                let before_the_face =
                    [contact.anchor1, contact.anchor2][side] + outward / 4.0 - Vec3::Y / 8.0;
                !self.matter.standing().tree.get(before_the_face.floor().as_ivec3().into()).is_solid()
            });
        }

        // A standing collider has a hook of its own if materials differ in friction or bounce.
        if let Some(contact) = manifold.solver_contacts.first().filter(|_| has_surface_hook) {
            let within =
                [contact.anchor1 - *manifold.normal / 2.0, contact.anchor2 + *manifold.normal / 2.0][side];
            let voxel = solid_voxel_near(&self.matter.standing().tree, within.as_dvec3());
            if let Some(entry) = voxel.and_then(|voxel| self.matter.entry(None, voxel)) {
                let (surface, other) = (&self.matter.settings.materials[entry.material], colliders[1 - side]);
                *manifold.friction = surface.friction.min(other.friction());
                *manifold.restitution = surface.bounce.max(other.restitution());
            }
        }
    }
}

/// Whether a body lies flat and moves along.
fn slides(body: &RigidBody) -> bool {
    let (up, velocity) = (body.rotation().inverse() * Vec3::Y, body.linvel());
    up.abs().max_element() > FLAT && velocity.with_y(0.0).length() > SLIDING_SPEED.max(velocity.y.abs())
}
