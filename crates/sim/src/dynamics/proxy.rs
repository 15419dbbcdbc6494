//! A body's counterpart in rapier.

use std::sync::Arc;

use glam::{IVec3, Quat, Vec3};
use rapier3d::prelude::{
    ActiveHooks, ColliderHandle, MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use rustc_hash::FxHashMap;

use super::inertia::principal_axes;
use super::motors::way_to;
use crate::body::{MAX_TRAVEL, Solid};
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::shard::{Collider, LOAD_SECONDS};
use crate::{Body, Joint, JointKind, Pose, Settings};

/// Angular damping, per second, times the radius of gyration in voxels. It stands for rolling resistance: a lump is
/// rough with voxels that its hull does not have, and those matter less the larger it is.
const ROLLING_RESISTANCE: f64 = 8.0;
/// A piece with a smaller radius, in voxels, is damped no more, or it would not be seen to tumble.
const SMALLEST_ROLLER: f64 = 5.0;
/// A body whose contacts bear less than this share of its weight is in flight.
const TOUCHING_WEIGHTS: f32 = 0.25;
/// The most times its own weight that a body is left to bear. See [`mass_scale`].
const BEARABLE_WEIGHTS: f32 = 40.0;
/// The most times its own weight that a link of a chain is left to pass on. See [`link_scale`].
const LINK_WEIGHTS: f32 = 2.0;
/// A shard that spin moves by less than this many voxels in a step cannot pass through anything.
const HARMLESS_SWING: f32 = 0.7;
/// The linear and the angular damping, per second, of a body on a rope or a ball joint. They stand for the losses in
/// the rope, without which it would swing and twirl for good.
const HANGING_DAMPING: [f32; 2] = [0.15, 0.5];

/// A force on a body's centre of mass and a torque, in rapier's units.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Wrench {
    pub force: Vec3,
    pub torque: Vec3,
}

impl Wrench {
    /// Adds a force that acts at `arm` from the centre.
    pub(crate) fn add(&mut self, force: Vec3, arm: Vec3) {
        self.force += force;
        self.torque += arm.cross(force);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A sleeper is as fixed as the standing world.
    Fixed,
    Dynamic,
    Kinematic,
}

impl Role {
    pub(super) fn of(body: &Body) -> Self {
        match body.is_awake() {
            false => Self::Fixed,
            true if body.is_kinematic() => Self::Kinematic,
            true => Self::Dynamic,
        }
    }
}

pub(super) struct Proxy {
    pub handle: RigidBodyHandle,
    pub role: Role,
    /// The collider of each shard, in the order of the shards.
    pub colliders: Vec<ColliderHandle>,
    /// All of the standing world within this box is in rapier.
    pub surroundings: Option<Aabb>,
    /// What `colliders` are those of.
    solid: Option<Arc<Solid>>,
    /// What rapier's mass is a multiple of the true one by, or zero if it is out of date.
    mass_scale: f32,
    link_scale: f32,
    /// Whether any of its colliders has a hook.
    has_hooks: bool,
    has_wrench: bool,
}

impl Proxy {
    pub(super) fn new(engine: &mut PhysicsWorld, body: &Body) -> Self {
        let role = Role::of(body);
        let rigid = match role {
            Role::Fixed => RigidBodyBuilder::fixed(),
            Role::Dynamic => RigidBodyBuilder::dynamic(),
            Role::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        };
        let rigid = rigid.pose(rigid_pose(body.pose())).can_sleep(false).soft_ccd_prediction(MAX_TRAVEL);
        let (handle, colliders) = (engine.insert_body(rigid), Vec::new());
        Self {
            handle,
            role,
            colliders,
            surroundings: None,
            solid: None,
            mass_scale: 0.0,
            link_scale: 1.0,
            has_hooks: false,
            has_wrench: false,
        }
    }

    /// Brings it up to date. Writing to a body makes rapier look at it again, so only what differs is written.
    pub(super) fn mirror(
        &mut self,
        engine: &mut PhysicsWorld,
        body: &Body,
        matter: &Matter,
        is_handled: bool,
    ) {
        let settings = &matter.settings;
        if !self.solid.as_ref().is_some_and(|known| Arc::ptr_eq(known, &body.solid)) {
            self.mirror_shards(engine, body, settings);
        }
        if self.role == Role::Fixed {
            return;
        }
        // A force that hovers at a power of two must not switch the scale back and forth, or the chain would tremble.
        self.link_scale =
            link_scale(body, matter).map_or(1.0, |wanted| self.link_scale.clamp(wanted, 2.0 * wanted));
        let squeezed = mass_scale(body, settings);
        let scale = squeezed.max(self.link_scale);
        if engine.bodies[self.handle].gravity_scale() != squeezed / scale {
            engine.bodies[self.handle].set_gravity_scale(squeezed / scale, true);
        }
        if std::mem::replace(&mut self.mass_scale, scale) != scale {
            engine.bodies[self.handle]
                .set_additional_mass_properties(mass_properties(body, scale, settings), true);
        }
        let (mut hangs, mut has_knuckles) = (false, false);
        for joint in matter.attachments().joints_of(body.id) {
            hangs |= !matches!(joint.kind, JointKind::Hinge { .. });
            has_knuckles |= !matches!(joint.kind, JointKind::Rope { .. });
        }
        let [linear, angular] = if hangs { HANGING_DAMPING } else { [0.0; 2] };
        let (rigid, angular) = (&engine.bodies[self.handle], angular.max(rolling_resistance(body, settings)));
        if (rigid.linear_damping(), rigid.angular_damping()) != (linear, angular) {
            engine.bodies[self.handle].set_linear_damping(linear);
            engine.bodies[self.handle].set_angular_damping(angular);
        }
        let (rigid, motion) = (&engine.bodies[self.handle], &body.motion);
        if (rigid.linvel(), rigid.angvel()) != (motion.velocity, motion.spin) {
            engine.bodies[self.handle].set_linvel(motion.velocity, true);
            engine.bodies[self.handle].set_angvel(motion.spin, true);
        }
        let is_hooked = has_knuckles || is_handled;
        self.set_hooks(engine, body, is_hooked, settings);
    }

    /// Gives an awake body the water's push. A kinematic one gets the velocities that reach its target in `seconds`.
    pub(super) fn steer(
        &mut self,
        engine: &mut PhysicsWorld,
        body: &Body,
        wrench: Option<Wrench>,
        seconds: f32,
    ) {
        if std::mem::replace(&mut self.has_wrench, wrench.is_some()) || wrench.is_some() {
            let (rigid, Wrench { force, torque }) =
                (&mut engine.bodies[self.handle], wrench.unwrap_or_default());
            rigid.reset_forces(true);
            rigid.reset_torques(true);
            rigid.add_force(force, true);
            rigid.add_torque(torque, true);
        }
        if let Some(drive) = body.drive.as_ref().filter(|drive| drive.is_kinematic) {
            let [velocity, spin] = way_to(body, &drive.target).map(|way| way / seconds);
            let fastest = MAX_TRAVEL / engine.integration_parameters.dt;
            engine.bodies[self.handle].set_linvel(velocity.clamp_length_max(fastest), true);
            engine.bodies[self.handle].set_angvel(spin, true);
        }
    }

    /// The shards that it still has keep their colliders, and so their contacts.
    fn mirror_shards(&mut self, engine: &mut PhysicsWorld, body: &Body, settings: &Settings) {
        Collider::prepare(body.solid.shards().all(), settings);
        let old_solid = self.solid.replace(body.solid.clone());
        let old_shards = old_solid.iter().flat_map(|solid| solid.shards().all()).map(Arc::as_ptr);
        let mut old: FxHashMap<_, _> = old_shards.clone().zip(self.colliders.drain(..)).collect();
        for shard in body.solid.shards().all() {
            self.colliders.push(old.remove(&Arc::as_ptr(shard)).unwrap_or_else(|| {
                let collider = Collider::of_shard(shard, settings)
                    .builder(body.pose().pivot, &settings.materials[shard.material]);
                engine.insert_collider(collider, Some(self.handle))
            }));
        }
        old_shards.filter_map(|shard| old.get(&shard)).for_each(|&lost| _ = engine.remove_collider(lost));
        self.mass_scale = 0.0;
    }

    /// Rapier's speculative contacts look ahead along the velocity of the centre alone, so the end of a spinning plank
    /// would pass through a floor. Such a shard gets a skin as thick as its swing, for the hook to take off again.
    /// With `is_hooked`, every shard has the hook.
    fn set_hooks(&mut self, engine: &mut PhysicsWorld, body: &Body, is_hooked: bool, settings: &Settings) {
        let turn = body.motion.spin.length() * settings.step();
        let needs_hooks = is_hooked || turn * body.reach() > HARMLESS_SWING;
        if !(std::mem::replace(&mut self.has_hooks, needs_hooks) || needs_hooks) {
            return;
        }
        for (shard, &handle) in body.solid.shards().all().iter().zip(&self.colliders) {
            let swing = turn * Aabb::from(shard.bounds).farthest_from(body.solid.mass.centre) as f32;
            let margin = if swing > HARMLESS_SWING { swing.ceil() } else { 0.0 };
            let hooks = if is_hooked || margin > 0.0 {
                ActiveHooks::MODIFY_SOLVER_CONTACTS
            } else {
                ActiveHooks::empty()
            };
            if (engine.colliders[handle].contact_skin(), engine.colliders[handle].active_hooks())
                != (margin, hooks)
            {
                engine.colliders[handle].set_contact_skin(margin);
                engine.colliders[handle].set_active_hooks(hooks);
            }
        }
    }
}

pub(super) fn rigid_pose(pose: Pose) -> rapier3d::math::Pose {
    rapier3d::math::Pose::from_parts(pose.position.into(), Quat::from_array(pose.rotation))
}

/// Mass scaling. Rapier's contacts are only as stiff as the lighter body is heavy, so a block would sink through a
/// chip, or fire it out. A body that is squeezed by far more than its weight is made heavier while that lasts. The
/// scale is a power of two, so that it seldom changes.
fn mass_scale(body: &Body, settings: &Settings) -> f32 {
    let scale = weights_borne(body, settings.reference_gravity() * settings.voxel_size) / BEARABLE_WEIGHTS;
    power_of_two_above(scale)
}

/// The same for a link of a chain, which would otherwise be drawn out without end by what hangs from it. Only its
/// inertia grows, and not its weight. `None` for any other body.
fn link_scale(body: &Body, matter: &Matter) -> Option<f32> {
    let joints = || matter.attachments().joints_of(body.id);
    let strongest = joints().max_by(|a, b| a.force.total_cmp(&b.force))?;
    let partner = |joint: &Joint| joint.bodies().into_iter().find(|&side| side != Some(body.id));
    let is_link = joints().any(|joint| partner(joint) != partner(strongest));
    let weight = body.mass() as f32 * matter.settings.reference_gravity() * matter.settings.voxel_size;
    is_link.then(|| power_of_two_above(strongest.force / weight / LINK_WEIGHTS))
}

fn power_of_two_above(scale: f32) -> f32 {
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
    let (mass, factor) = (&body.solid.mass, f64::from(scale) / settings.water_voxel_mass());
    let centre = (mass.centre - IVec3::from(body.pose().pivot).as_dvec3()).as_vec3();
    let (moments, axes) = principal_axes(mass.inertia * factor);
    MassProperties::with_principal_inertia_frame(
        centre,
        (mass.total * factor) as f32,
        moments.as_vec3(),
        axes.as_quat(),
    )
}
