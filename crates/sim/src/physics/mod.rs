//! Rigid bodies on rapier, in voxel units.
//!
//! All of this is a cache: it can be dropped at any moment and is rebuilt from the bodies. It holds
//! the awake bodies, and only as much of the standing world, the ground and the sleeping bodies as
//! lies near them.

mod colliders;
mod contacts;
mod cuboids;

use std::collections::BTreeMap;

use ejecta_octree::{NodeKey, Octree, Region};
use glam::{IVec3, Quat, Vec3};
use rapier3d::prelude::{MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use crate::bodies::Bodies;
use crate::body::MAX_SPEED;
use crate::cut::Cut;
use crate::pose::Aabb;
use crate::tick::TICK;
use crate::{Body, BodyId, Pose, Settings};
use colliders::{Colliders, Owner};
pub(crate) use contacts::Contact;

/// Rapier's tolerances are made for things a metre across. They are scaled to ten voxels.
const LENGTH_UNIT: f32 = 10.0;
/// Per second. It stands for the rolling resistance of rough pieces.
const ANGULAR_DAMPING: f32 = 0.1;
/// Surroundings are built this many voxels beyond a body's path, so that they last some ticks.
const LOOK_AHEAD: f64 = 6.0;
/// How often colliders of the standing world that no awake body is near are dropped, in ticks.
const SWEEP_PERIOD: u64 = 512;
/// The ground is made of square slabs, shifted so that most scenes stand on a single one.
const SLAB_EDGE: i32 = 2048;
const SLAB_SHIFT: i32 = 512;
const SLAB_DEPTH: i32 = 128;

/// Where a tick left an awake body.
pub(crate) struct Move {
    pub body: BodyId,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// A body's counterpart in rapier.
struct Twin {
    handle: RigidBodyHandle,
    colliders: Colliders,
    /// Whether its colliders are those of its present voxels.
    is_complete: bool,
    /// Whether its mass is.
    has_mass: bool,
    /// All that it could hit within this box is in rapier.
    surroundings: Option<Aabb>,
}

pub(crate) struct Physics {
    engine: PhysicsWorld,
    twins: BTreeMap<BodyId, Twin>,
    standing: Colliders,
    /// The nodes of the standing world whose colliders were cut since the last tick.
    cut_nodes: Vec<NodeKey>,
    ground: BTreeMap<[i32; 2], Colliders>,
    voxel_size: f32,
}

impl Physics {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut engine = PhysicsWorld::new();
        engine.gravity = Vec3::NEG_Y * settings.gravity_in_voxels();
        let parameters = &mut engine.integration_parameters;
        parameters.dt = TICK;
        parameters.length_unit = LENGTH_UNIT;
        parameters.normalized_max_linear_velocity = MAX_SPEED / LENGTH_UNIT;
        // Sweeping every cuboid of a house costs more than all else. Speculative contacts do the job.
        parameters.max_ccd_substeps = 0;
        let (twins, standing, cut_nodes, ground) = Default::default();
        Self { engine, twins, standing, cut_nodes, ground, voxel_size: settings.voxel_size }
    }

    /// Voxels have left the standing world.
    pub(crate) fn world_cut(&mut self, cut: &Cut) {
        self.standing.remove_cut(&mut self.engine, cut, |key| self.cut_nodes.push(key));
    }

    /// Voxels have been added to the standing world, which can merge nodes far from them.
    pub(crate) fn world_built(&mut self) {
        self.standing.retain(&mut self.engine, |_| false);
        self.twins.values_mut().for_each(|twin| twin.surroundings = None);
    }

    /// Voxels have left a body, which is awake.
    pub(crate) fn body_cut(&mut self, id: BodyId, cut: &Cut) {
        if let Some(twin) = self.twins.get_mut(&id) {
            twin.colliders.remove_cut(&mut self.engine, cut, |_| {});
            (twin.is_complete, twin.has_mass) = (false, false);
        }
    }

    pub(crate) fn remove_body(&mut self, id: BodyId) {
        if let Some(twin) = self.twins.remove(&id) {
            self.engine.remove_body(twin.handle);
        }
    }

    /// A body has gone to sleep.
    pub(crate) fn freeze(&mut self, body: &Body) {
        if let Some(twin) = self.twins.get_mut(&body.id) {
            twin.surroundings = None;
            // Rapier would go on stepping a body whose type was merely changed to fixed.
            let fixed = self.engine.insert_body(rigid_body(RigidBodyType::Fixed, body.pose()));
            twin.colliders.hand_over(&mut self.engine, fixed);
            self.engine.remove_body(std::mem::replace(&mut twin.handle, fixed));
            twin.has_mass = false;
        }
    }

    /// Runs one tick of the awake bodies. It changes none of them: that is the caller's part.
    pub(crate) fn step(
        &mut self,
        bodies: &Bodies,
        standing: &Octree,
        tick: u64,
    ) -> (Vec<Move>, Vec<Contact>) {
        for key in std::mem::take(&mut self.cut_nodes) {
            // A node that no body is near is built again when one comes, if ever.
            let near = bodies.awake().filter_map(|body| self.twins.get(&body.id)?.surroundings);
            for near in near.filter(|near| near.overlaps(&key.region().into())) {
                self.standing.cover(&mut self.engine, standing, near.voxels().intersection(key.region()));
            }
        }
        bodies.awake().for_each(|body| self.mirror(body));
        bodies.awake().for_each(|body| self.surround(body, bodies, standing));
        if tick.is_multiple_of(SWEEP_PERIOD) {
            let needed: Vec<_> = self.twins.values().filter_map(|twin| twin.surroundings).collect();
            self.standing
                .retain(&mut self.engine, |node| needed.iter().any(|near| near.overlaps(&node.into())));
        }

        self.engine.step();

        let mut contacts = Vec::new();
        let moves = bodies.awake().map(|body| {
            let twin = &self.twins[&body.id];
            contacts::gather(&self.engine, &twin.colliders, body, bodies, self.voxel_size, &mut contacts);
            let rigid = &self.engine.bodies[twin.handle];
            let (position, rotation) = (rigid.translation().into(), (*rigid.rotation()).into());
            let pose = Pose { position, rotation, ..body.pose() };
            Move { body: body.id, pose, velocity: rigid.linvel(), spin: rigid.angvel() }
        });
        (moves.collect(), contacts)
    }

    /// Makes a body's twin, or brings it up to date.
    fn mirror(&mut self, body: &Body) {
        let (id, pose, engine) = (body.id, body.pose(), &mut self.engine);
        let kind = if body.is_awake() { RigidBodyType::Dynamic } else { RigidBodyType::Fixed };
        let twin = self.twins.entry(id).or_insert_with(|| {
            let handle = engine.insert_body(rigid_body(kind, pose));
            let colliders = Colliders::of(Owner { id, handle, pivot: pose.pivot });
            Twin { handle, colliders, is_complete: false, has_mass: false, surroundings: None }
        });
        if !std::mem::replace(&mut twin.is_complete, true) {
            twin.colliders.complete(engine, &body.model().tree, body.solid.bounds);
        }
        if body.is_awake() && !std::mem::replace(&mut twin.has_mass, true) {
            let mass = &body.solid.mass;
            let centre = (mass.centre - IVec3::from(pose.pivot).as_dvec3()).as_vec3();
            // The eigenvalues are found more exactly for a unit mass.
            let mut properties =
                MassProperties::with_inertia_matrix(centre, 1.0, (mass.inertia / mass.total).as_mat3());
            properties.set_mass(mass.total as f32, true);
            engine.bodies[twin.handle].set_additional_mass_properties(properties, true);
        }
        // Writing to a body makes rapier look at all its colliders again, so first see if it differs.
        let (rigid, motion) = (&engine.bodies[twin.handle], &body.motion);
        if (rigid.body_type(), rigid.linvel(), rigid.angvel()) != (kind, motion.velocity, motion.spin) {
            let rigid = &mut engine.bodies[twin.handle];
            rigid.set_body_type(kind, true);
            rigid.set_linvel(motion.velocity, true);
            rigid.set_angvel(motion.spin, true);
        }
    }

    /// Makes sure that all that an awake body could hit in this tick is in rapier.
    fn surround(&mut self, body: &Body, bodies: &Bodies, standing: &Octree) {
        let path = body.path(2.0 * TICK).grown(1.0);
        let near = path.grown(LOOK_AHEAD);
        match self.twins.get_mut(&body.id) {
            Some(twin) if !twin.surroundings.is_some_and(|known| known.contains(&path)) => {
                twin.surroundings = Some(near)
            }
            _ => return,
        }
        self.standing.cover(&mut self.engine, standing, near.voxels());
        if self.twins.len() < bodies.iter().len() {
            bodies.near(near).for_each(|neighbour| self.mirror(neighbour));
        }
        if near.min.y < 0.0 {
            self.lay_ground(near.voxels());
        }
    }

    fn lay_ground(&mut self, under: Region) {
        let slabs = |axis: usize| {
            let [first, last] =
                [under.min[axis], under.max[axis]].map(|c| (c + SLAB_SHIFT).div_euclid(SLAB_EDGE));
            first..=last
        };
        for slab in slabs(0).flat_map(|x| slabs(2).map(move |z| [x, z])) {
            let [x, z] = slab.map(|index| index * SLAB_EDGE - SLAB_SHIFT);
            let bounds = Region::new([x, -SLAB_DEPTH, z], [x + SLAB_EDGE, 0, z + SLAB_EDGE]);
            self.ground.entry(slab).or_default().add(&mut self.engine, NodeKey::of_cell([0; 3]), &[bounds]);
        }
    }
}

fn rigid_body(kind: RigidBodyType, pose: Pose) -> RigidBodyBuilder {
    RigidBodyBuilder::new(kind)
        .pose(rapier3d::math::Pose::from_parts(pose.position.into(), Quat::from_array(pose.rotation)))
        .can_sleep(false)
        .angular_damping(ANGULAR_DAMPING)
        .soft_ccd_prediction(MAX_SPEED * TICK)
}
