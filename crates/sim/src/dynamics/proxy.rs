//! A body's counterpart in rapier.

use std::sync::Arc;

use glam::{IVec3, Quat};
use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, ContactModificationContext, MassProperties, PhysicsHooks, PhysicsWorld,
    RigidBodyBuilder, RigidBodyHandle,
};
use rustc_hash::FxHashMap;

use super::inertia::principal_axes;
use super::mass_unit;
use crate::body::{MAX_TRAVEL, Solid};
use crate::geometry::Aabb;
use crate::shard::{Collider, LOAD_SECONDS};
use crate::{Body, Pose, Settings};

/// Angular damping, per second, times the radius of gyration in voxels. It stands for rolling resistance: a lump is
/// rough with voxels that its hull does not have, and those matter less the larger it is.
const ROLLING_RESISTANCE: f64 = 8.0;
/// A piece with a smaller radius, in voxels, is damped no more, or it would not be seen to tumble.
const SMALLEST_ROLLER: f64 = 5.0;
/// A body whose contacts bear less than this share of its weight is in flight.
const TOUCHING_WEIGHTS: f32 = 0.25;
/// The most times its own weight that a body is left to bear. See [`mass_scale`].
const BEARABLE_WEIGHTS: f32 = 40.0;
/// A shard that spin moves by less than this many voxels in a step cannot pass through anything.
const HARMLESS_SWING: f32 = 0.7;

pub(super) struct Proxy {
    pub handle: RigidBodyHandle,
    pub is_awake: bool,
    /// The collider of each shard, in the order of the shards.
    pub colliders: Vec<ColliderHandle>,
    /// All of the standing world within this box is in rapier.
    pub surroundings: Option<Aabb>,
    /// What `colliders` are those of.
    solid: Option<Arc<Solid>>,
    /// What rapier's mass is a multiple of the true one by, or zero if it is out of date.
    mass_scale: f32,
    has_margins: bool,
}

impl Proxy {
    /// A sleeper is as fixed as the standing world.
    pub(super) fn new(engine: &mut PhysicsWorld, body: &Body) -> Self {
        let is_awake = body.is_awake();
        let rigid = if is_awake { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() }
            .pose(rigid_pose(body.pose()))
            .can_sleep(false)
            .soft_ccd_prediction(MAX_TRAVEL);
        let (handle, colliders) = (engine.insert_body(rigid), Vec::new());
        Self {
            handle,
            is_awake,
            colliders,
            surroundings: None,
            solid: None,
            mass_scale: 0.0,
            has_margins: false,
        }
    }

    /// Brings it up to date. Writing to a body makes rapier look at it again, so only what differs is written.
    pub(super) fn mirror(&mut self, engine: &mut PhysicsWorld, body: &Body, settings: &Settings) {
        if !self.solid.as_ref().is_some_and(|known| Arc::ptr_eq(known, &body.solid)) {
            self.mirror_shards(engine, body, settings);
        }
        if !self.is_awake {
            return;
        }
        let scale = mass_scale(body, settings);
        if std::mem::replace(&mut self.mass_scale, scale) != scale {
            engine.bodies[self.handle]
                .set_additional_mass_properties(mass_properties(body, scale, settings), true);
        }
        let damping = rolling_resistance(body, settings);
        if engine.bodies[self.handle].angular_damping() != damping {
            engine.bodies[self.handle].set_angular_damping(damping);
        }
        let (rigid, motion) = (&engine.bodies[self.handle], &body.motion);
        if (rigid.linvel(), rigid.angvel()) != (motion.velocity, motion.spin) {
            engine.bodies[self.handle].set_linvel(motion.velocity, true);
            engine.bodies[self.handle].set_angvel(motion.spin, true);
        }
        self.widen_for_spin(engine, body, settings);
    }

    /// The shards that it still has keep their colliders, and so their contacts.
    fn mirror_shards(&mut self, engine: &mut PhysicsWorld, body: &Body, settings: &Settings) {
        Collider::prepare(body.solid.shards().all(), settings);
        let old_solid = self.solid.replace(body.solid.clone());
        let old_shards = old_solid.iter().flat_map(|solid| solid.shards().all()).map(Arc::as_ptr);
        let mut old: FxHashMap<_, _> = old_shards.clone().zip(self.colliders.drain(..)).collect();
        for shard in body.solid.shards().all() {
            self.colliders.push(old.remove(&Arc::as_ptr(shard)).unwrap_or_else(|| {
                let collider = Collider::of_shard(shard, settings).builder(body.pose().pivot);
                engine.insert_collider(collider, Some(self.handle))
            }));
        }
        old_shards.filter_map(|shard| old.get(&shard)).for_each(|&lost| _ = engine.remove_collider(lost));
        self.mass_scale = 0.0;
    }

    /// Rapier's speculative contacts look ahead along the velocity of the centre alone, so the end of a spinning plank
    /// would pass through a floor. Such a shard gets a skin as thick as its swing, for [`Unskin`] to take off again.
    fn widen_for_spin(&mut self, engine: &mut PhysicsWorld, body: &Body, settings: &Settings) {
        let turn = body.motion.spin.length() * settings.step();
        let needs_margins = turn * body.reach() > HARMLESS_SWING;
        if !(std::mem::replace(&mut self.has_margins, needs_margins) || needs_margins) {
            return;
        }
        for (shard, &handle) in body.solid.shards().all().iter().zip(&self.colliders) {
            let swing = turn * Aabb::from(shard.bounds).farthest_from(body.solid.mass.centre) as f32;
            let margin = if swing > HARMLESS_SWING { swing.ceil() } else { 0.0 };
            if engine.colliders[handle].contact_skin() != margin {
                let hooks =
                    if margin > 0.0 { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() };
                engine.colliders[handle].set_contact_skin(margin);
                engine.colliders[handle].set_active_hooks(hooks);
            }
        }
    }
}

pub(super) fn rigid_pose(pose: Pose) -> rapier3d::math::Pose {
    rapier3d::math::Pose::from_parts(pose.position.into(), Quat::from_array(pose.rotation))
}

/// Gives the solver the true distances of the contacts that skins have found.
pub(super) struct Unskin;

impl PhysicsHooks for Unskin {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let skins: f32 =
            [context.collider1, context.collider2].map(|c| context.colliders[c].contact_skin()).iter().sum();
        if let Some(manifold) = context.rigid_mut() {
            manifold.solver_contacts.iter_mut().for_each(|contact| contact.dist += skins);
        }
    }
}

/// Mass scaling. Rapier's contacts are only as stiff as the lighter body is heavy, so a block would sink through a
/// chip, or fire it out. A body that is squeezed by far more than its weight is made heavier while that lasts. The
/// scale is a power of two, so that it seldom changes.
fn mass_scale(body: &Body, settings: &Settings) -> f32 {
    let scale = weights_borne(body, settings.reference_gravity() * settings.voxel_size) / BEARABLE_WEIGHTS;
    (scale.ceil().clamp(1.0, 1e6) as u32).next_power_of_two() as f32
}

/// The recent force of a body's contacts, over its weight under a gravity in m/s².
fn weights_borne(body: &Body, gravity: f32) -> f32 {
    body.load / LOAD_SECONDS / (body.mass() as f32 * gravity)
}

/// A body's rolling resistance, as angular damping. There is none in flight.
fn rolling_resistance(body: &Body, settings: &Settings) -> f32 {
    let is_in_contact = weights_borne(body, settings.gravity) > TOUCHING_WEIGHTS;
    let damping = ROLLING_RESISTANCE / body.solid.mass.radius_of_gyration().max(SMALLEST_ROLLER);
    if is_in_contact && settings.gravity > 0.0 { damping as f32 } else { 0.0 }
}

fn mass_properties(body: &Body, scale: f32, settings: &Settings) -> MassProperties {
    let (mass, factor) = (&body.solid.mass, f64::from(scale) / mass_unit(settings));
    let centre = (mass.centre - IVec3::from(body.pose().pivot).as_dvec3()).as_vec3();
    let (moments, axes) = principal_axes(mass.inertia * factor);
    MassProperties::with_principal_inertia_frame(
        centre,
        (mass.total * factor) as f32,
        moments.as_vec3(),
        axes.as_quat(),
    )
}
