//! A loose piece.

mod control;
mod displacement;
mod mass;
mod rest;
mod solid;
mod store;

use std::sync::Arc;

use ejecta_octree::{Model, VolumeId};
use glam::{DMat3, DVec3, Vec3};

pub use self::control::{Drive, Protection};
pub use self::displacement::Flood;
pub(crate) use self::displacement::{Compartment, Displacement, Patch};
pub(crate) use self::mass::{Mass, Moments};
pub use self::rest::{Burden, Rest};
pub(crate) use self::solid::Solid;
pub(crate) use self::store::{Bodies, Journal};
use crate::geometry::Aabb;
use crate::matter::Scorches;
use crate::{Pose, Scorch, Settings};

/// The most voxels that a body moves in one step, and the most radians that it turns. A faster one could pass
/// through a wall.
pub(crate) const MAX_TRAVEL: f32 = 10.0;
const MAX_TURN: f32 = 1.0 / 3.0;

/// Names a body. IDs count up from 1, and only undo and rewind free one for use again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// The volume that holds a body's meshes.
impl From<BodyId> for VolumeId {
    fn from(body: BodyId) -> Self {
        Self(body.0)
    }
}

/// How something rigid lies and moves. The standing world has [`Motion::STILL`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub pose: Pose,
    /// A tick ago.
    pub previous_pose: Pose,
    /// The point that has `velocity`, in the world.
    pub centre: DVec3,
    pub velocity: Vec3,
    pub spin: Vec3,
}

impl Motion {
    pub(crate) const STILL: Self = Self {
        pose: Pose::IDENTITY,
        previous_pose: Pose::IDENTITY,
        centre: DVec3::ZERO,
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
    };

    pub(crate) fn velocity_at(&self, point: DVec3) -> Vec3 {
        self.velocity + self.spin.cross((point - self.centre).as_vec3())
    }
}

/// A loose piece: a model of its own that moves as a rigid body.
#[derive(Clone, Debug)]
pub struct Body {
    pub(crate) id: BodyId,
    pub(crate) solid: Arc<Solid>,
    /// The velocities are those of the centre of mass.
    pub(crate) motion: Motion,
    /// The box around the voxels, in the world.
    pub(crate) aabb: Aabb,
    pub(crate) rest: Rest,
    /// The normal impulses of all its contacts, in N·s, summed as a shard's [load](crate::fracture) is.
    pub(crate) load: f32,
    /// What it weighs on the standing world with, while it sleeps.
    pub(crate) burdens: Option<Arc<[Burden]>>,
    /// The water in its compartments. `None` until it first touches the water.
    pub(crate) floods: Option<Arc<[Flood]>>,
    pub(crate) drive: Option<Arc<Drive>>,
    pub(crate) protection: Protection,
    pub(crate) scorches: Scorches,
}

impl Body {
    /// A body that goes on as it moved while it was part of `parent`.
    pub(crate) fn new(id: BodyId, solid: Arc<Solid>, parent: &Motion) -> Self {
        let pivot = solid.mass.centre.floor().as_ivec3().into();
        let pose = parent.pose.about(pivot);
        let motion = Motion { pose, previous_pose: parent.previous_pose.about(pivot), ..*parent };
        let aabb = pose.enclose(solid.bounds);
        let rest = Rest::awake(pose);
        let (load, burdens, floods, drive, protection, scorches) = Default::default();
        let mut body = Self {
            id,
            solid: solid.clone(),
            motion,
            aabb,
            rest,
            load,
            burdens,
            floods,
            drive,
            protection,
            scorches,
        };
        body.reshape(solid);
        body
    }

    /// Swaps the voxels for others in the same coordinates, which keep the velocities they had.
    pub(crate) fn reshape(&mut self, solid: Arc<Solid>) {
        self.motion.velocity = self.motion.velocity_at(self.motion.pose.to_world(solid.mass.centre));
        self.solid = solid;
        self.place(self.motion.pose);
    }

    pub(crate) fn place(&mut self, pose: Pose) {
        self.motion.pose = pose;
        self.motion.centre = pose.to_world(self.solid.mass.centre);
        self.aabb = pose.enclose(self.solid.bounds);
    }

    /// Wakes it, and applies an impulse at a point of the world.
    pub(crate) fn push(&mut self, point: DVec3, impulse: DVec3, settings: &Settings) {
        let (mass, motion) = (&self.solid.mass, &mut self.motion);
        let turn = motion.pose.turn();
        let twist = turn.inverse() * (point - motion.centre).cross(impulse);
        let spin = motion.spin.as_dvec3() + turn * (mass.inertia.inverse() * twist);
        let velocity = motion.velocity.as_dvec3() + impulse / mass.total;
        self.launch(velocity, spin, settings);
    }

    /// Wakes it, and sets its velocities as far as a step can follow them.
    pub(crate) fn launch(&mut self, velocity: DVec3, spin: DVec3, settings: &Settings) {
        self.wake();
        self.motion.velocity = velocity.clamp_length_max((MAX_TRAVEL / settings.step()).into()).as_vec3();
        let turn = MAX_TURN.min(MAX_TRAVEL / 2.0 / self.reach());
        self.motion.spin = spin.clamp_length_max((turn / settings.step()).into()).as_vec3();
    }

    /// Wakes it, or starts its way to sleep again.
    pub(crate) fn wake(&mut self) {
        if self.rest.asleep {
            self.motion.previous_pose = self.motion.pose;
        }
        (self.rest, self.burdens) = (Rest::awake(self.motion.pose), None);
    }

    pub(crate) fn set_drive(&mut self, drive: Option<Arc<Drive>>) {
        self.wake();
        self.drive = drive;
    }

    pub(crate) fn is_kinematic(&self) -> bool {
        self.drive.as_ref().is_some_and(|drive| drive.is_kinematic)
    }

    /// No voxel is farther than this from the centre of mass.
    pub(crate) fn reach(&self) -> f32 {
        Aabb::from(self.solid.bounds).farthest_from(self.solid.mass.centre) as f32
    }

    /// No voxel moves faster than this.
    pub(crate) fn top_speed(&self) -> f32 {
        self.motion.velocity.length() + self.motion.spin.length() * self.reach()
    }

    /// The box that holds the body now and for `seconds`, at its present speed.
    pub(crate) fn path(&self, seconds: f32) -> Aabb {
        let swing = self.motion.spin.length() * self.reach() * seconds;
        self.aabb.swept((self.motion.velocity * seconds).as_dvec3()).grown(swing.into())
    }

    /// Its name.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The lowest and the highest corner of the smallest box around its voxels, in the world. It visits them.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        self.solid.extent(&self.motion.pose).map(Into::into)
    }

    /// Its voxels, in the coordinates that they had while they stood.
    pub fn model(&self) -> &Model {
        &self.solid.model
    }

    /// Where it is.
    pub fn pose(&self) -> Pose {
        self.motion.pose
    }

    /// Where it was a tick ago, for drawing between ticks with [`Pose::interpolate`].
    pub fn previous_pose(&self) -> Pose {
        if self.is_awake() { self.motion.previous_pose } else { self.motion.pose }
    }

    /// The velocity of its centre of mass, in voxels a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.motion.velocity.into()
    }

    /// Its spin about the world's axes, in radians a second.
    pub fn angular_velocity(&self) -> [f32; 3] {
        self.motion.spin.into()
    }

    /// The velocity of the point of it that is at this place in the world, in voxels a second.
    pub fn velocity_at(&self, point: [f64; 3]) -> [f32; 3] {
        self.motion.velocity_at(point.into()).into()
    }

    /// Its inertia tensor about its centre of mass, along the world's axes, in kg · voxels².
    pub fn inertia(&self) -> [[f64; 3]; 3] {
        let turn = DMat3::from_quat(self.pose().turn());
        (turn * self.solid.mass.inertia * turn.transpose()).to_cols_array_2d()
    }

    /// The water that has run into it, in voxels.
    pub fn water_aboard(&self) -> f32 {
        self.floods.iter().flat_map(|floods| floods.iter()).fold(0.0, |sum, flood| sum + flood.volume)
    }

    /// What [`Command::Drive`](crate::Command::Drive) last gave it.
    pub fn drive(&self) -> Option<Drive> {
        self.drive.as_deref().copied()
    }

    /// What [`Command::Protect`](crate::Command::Protect) last gave it.
    pub fn protection(&self) -> Protection {
        self.protection
    }

    /// The marks of the blasts that have blackened it, in its model's coordinates, the newest last.
    pub fn scorches(&self) -> &[Scorch] {
        &self.scorches
    }

    /// A body that is not awake lies still, and costs nothing, until something disturbs it.
    pub fn is_awake(&self) -> bool {
        !self.rest.asleep
    }

    /// How many voxels it has.
    pub fn voxel_count(&self) -> u64 {
        self.solid.moments.voxel_count()
    }

    /// Its mass, in kilograms.
    pub fn mass(&self) -> f64 {
        self.solid.mass.total
    }

    /// Where its centre of mass is in the world.
    pub fn centre_of_mass(&self) -> [f64; 3] {
        self.motion.centre.into()
    }
}
