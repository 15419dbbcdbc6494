//! A loose piece.

use std::sync::{Arc, OnceLock};

use ejecta_octree::{Model, Region, VolumeId};
use glam::{DVec3, Vec3};

use crate::cut::Cut;
use crate::mass::{Mass, Moments};
use crate::pose::Aabb;
use crate::{Pose, Rest, Settings};

/// In voxels a second. Faster pieces could pass through a wall between two ticks.
pub(crate) const MAX_SPEED: f32 = 600.0;
/// In radians a second.
pub(crate) const MAX_SPIN: f32 = 20.0;

/// Names a body. IDs count up from 1, and only undo and rewind free one for use again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

/// The volume that holds a body's meshes.
impl From<BodyId> for VolumeId {
    fn from(body: BodyId) -> Self {
        Self(body.0)
    }
}

/// A body's voxels, and what follows from them. It is shared with the history until it is carved.
#[derive(Debug)]
pub(crate) struct Solid {
    pub model: Model,
    pub moments: Moments,
    pub mass: Mass,
    pub bounds: Region,
    hash: OnceLock<u64>,
}

impl Solid {
    /// `None` if the model is empty.
    pub(crate) fn new(model: Model, moments: Moments, settings: &Settings) -> Option<Arc<Self>> {
        let bounds = model.tree.bounding_box()?;
        Some(Arc::new(Self { model, moments, mass: moments.mass(settings), bounds, hash: OnceLock::new() }))
    }

    /// The voxels of a cut, which `source` must still hold. `None` if there are none.
    pub(crate) fn of_cut(cut: &Cut, source: &Model, settings: &Settings) -> Option<Arc<Self>> {
        Self::new(cut.extract(source), Moments::of_cut(cut, source, settings), settings)
    }

    /// `None` if the model is empty.
    pub(crate) fn weigh(model: Model, settings: &Settings) -> Option<Arc<Self>> {
        let moments = Moments::of(&model, settings);
        Self::new(model, moments, settings)
    }

    pub(crate) fn content_hash(&self) -> u64 {
        *self.hash.get_or_init(|| self.model.content_hash())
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
    /// About the centre of mass.
    pub(crate) motion: Motion,
    /// Around the voxels, in the world.
    pub(crate) aabb: Aabb,
    pub(crate) rest: Rest,
    /// How many impacts lie between this body and the edit that began its fall.
    pub(crate) generation: u8,
}

impl Body {
    /// A body that goes on as it moved while it was part of `parent`.
    pub(crate) fn new(id: BodyId, solid: Arc<Solid>, parent: &Motion, generation: u8) -> Self {
        let pivot = solid.mass.centre.floor().as_ivec3().into();
        let pose = parent.pose.about(pivot);
        let motion = Motion { pose, previous_pose: parent.previous_pose.about(pivot), ..*parent };
        let aabb = pose.enclose(solid.bounds);
        let mut body = Self { id, solid: solid.clone(), motion, aabb, rest: Rest::awake(pose), generation };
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

    /// Applies an impulse at a point of the world.
    pub(crate) fn push(&mut self, point: DVec3, impulse: DVec3) {
        let (mass, motion) = (&self.solid.mass, &mut self.motion);
        let turn = motion.pose.turn();
        let twist = turn.inverse() * (point - motion.centre).cross(impulse);
        let spin = motion.spin.as_dvec3() + turn * (mass.inertia.inverse() * twist);
        let velocity = motion.velocity.as_dvec3() + impulse / mass.total;
        motion.spin = spin.clamp_length_max(MAX_SPIN.into()).as_vec3();
        motion.velocity = velocity.clamp_length_max(MAX_SPEED.into()).as_vec3();
    }

    /// No voxel is farther than this from the centre of mass.
    pub(crate) fn reach(&self) -> f32 {
        let (bounds, centre) = (Aabb::from(self.solid.bounds), self.solid.mass.centre);
        (centre - bounds.min).max(bounds.max - centre).length() as f32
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

    /// Of its centre of mass, in voxels a second.
    pub fn velocity(&self) -> [f32; 3] {
        self.motion.velocity.into()
    }

    /// About the world's axes, in radians a second.
    pub fn angular_velocity(&self) -> [f32; 3] {
        self.motion.spin.into()
    }

    /// A body that is not awake lies still, and costs nothing, until something disturbs it.
    pub fn is_awake(&self) -> bool {
        !self.rest.asleep
    }

    /// How many voxels it has.
    pub fn voxel_count(&self) -> u64 {
        self.solid.moments.voxel_count()
    }

    /// In kilograms.
    pub fn mass(&self) -> f64 {
        self.solid.mass.total
    }

    /// In the world.
    pub fn centre_of_mass(&self) -> [f64; 3] {
        self.motion.centre.into()
    }
}
