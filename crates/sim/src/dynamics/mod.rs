//! Rigid bodies on rapier, in voxel units.
//!
//! [`Dynamics`] is a cache: it can be dropped at any moment and is rebuilt from the bodies. It holds the awake bodies,
//! and only as much of the standing world and of the sleeping bodies as lies near them.

mod ccd;
mod constraints;
mod hooks;
mod inertia;
mod motors;
mod proxy;
pub(crate) mod sleep;
mod standing;
mod step;

use std::collections::{BTreeMap, BTreeSet};

use ejecta_octree::{Material, Region};
use glam::Vec3;
use rapier3d::geometry::NEW_CONTACT_BIT;
use rapier3d::prelude::{ColliderHandle, ContactManifold, PhysicsWorld, SharedShape};

use self::constraints::Constraints;
use self::hooks::Hooks;
pub(crate) use self::motors::ARM_STRENGTH;
pub(crate) use self::proxy::Wrench;
use self::proxy::{Proxy, Role};
use self::standing::StandingColliders;
pub(crate) use self::step::{Contact, Side, Step, Stepped};
use crate::body::{MAX_TRAVEL, Motion};
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::shard::with_surface;
use crate::{Body, BodyId, Pose, Settings, parallel};

/// What the ground at y = 0 is taken to be.
const GROUND: Material = Material::Dirt;
/// Rapier's tolerances are made for things a metre across. They are scaled to ten voxels.
const LENGTH_UNIT: f32 = 10.0;
/// Rapier's substeps. More make a heap no better.
const SOLVER_ITERATIONS: usize = 2;
/// Overlapping things move apart no faster than they would after falling this many voxels.
const SEPARATING_FALL: f32 = 0.5;
/// A manifold is used again until its shapes have moved this many voxels against each other. Stale contact points
/// feed energy into a body that rocks, and at rapier's default of half a voxel a hanging ring never stops.
const RECYCLING_DISTANCE: f32 = 0.2;
/// Surroundings are built this many voxels beyond a body's path, so that they last some ticks.
const LOOK_AHEAD: f64 = 6.0;
/// How often colliders of the standing world that no awake body is near are dropped, in steps.
const SWEEP_PERIOD: u32 = 512;

pub(crate) struct Dynamics {
    engine: PhysicsWorld,
    proxies: BTreeMap<BodyId, Proxy>,
    standing: StandingColliders,
    constraints: Constraints,
    /// The bodies that have been shoved, held or driven since they woke. Only those are spared the seams of a floor.
    pub handled: BTreeSet<BodyId>,
    steps: u32,
}

impl Dynamics {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut engine = PhysicsWorld::new();
        engine.gravity = Vec3::NEG_Y * settings.gravity_in_voxels();
        let parameters = &mut engine.integration_parameters;
        parameters.dt = settings.step();
        parameters.length_unit = LENGTH_UNIT;
        parameters.num_solver_iterations = SOLVER_ITERATIONS;
        parameters.normalized_max_linear_velocity = MAX_TRAVEL / settings.step() / LENGTH_UNIT;
        parameters.normalized_contact_recycle_distance = RECYCLING_DISTANCE / LENGTH_UNIT;
        let separating_speed = (2.0 * settings.reference_gravity() * SEPARATING_FALL).sqrt();
        parameters.normalized_max_corrective_velocity = separating_speed / LENGTH_UNIT;
        for spring in [&mut parameters.contact_softness, &mut parameters.static_contact_softness] {
            spring.natural_frequency *= settings.steps_per_tick() as f32;
        }
        // A hull touches few cuboids at once, so merging their manifolds costs more than it saves.
        parameters.contact_clustering = false;
        // Sweeping every shard of a house costs more than all else. Speculative contacts and `ccd` do the job.
        parameters.max_ccd_substeps = 0;
        engine.insert_collider(
            with_surface(SharedShape::halfspace(Vec3::Y), &settings.materials[GROUND]),
            None,
        );
        let (proxies, standing, constraints, handled) = Default::default();
        Self { engine, proxies, standing, constraints, handled, steps: 0 }
    }

    /// The standing voxels within `changed` are no longer as they were.
    pub(crate) fn forget(&mut self, changed: Region) {
        let stale = self.standing.remove(&mut self.engine, changed);
        for proxy in self.proxies.values_mut() {
            proxy.surroundings.take_if(|near| near.overlaps(&stale.into()));
        }
    }

    /// Runs one step of the awake bodies. It changes none of them: see [`Step::commit`]. `buoyancy` is in the order of
    /// the IDs, and `steps_left` of the tick counts this one.
    pub(crate) fn step(&mut self, matter: &Matter, buoyancy: &[(BodyId, Wrench)], steps_left: u32) -> Step {
        #[cfg(feature = "parallel")]
        parallel::avoid_deadlock(&mut self.engine);
        parallel::enter(|| self.solve(matter, buoyancy, steps_left))
    }

    fn solve(&mut self, matter: &Matter, buoyancy: &[(BodyId, Wrench)], steps_left: u32) -> Step {
        let bodies = self.mirror(matter);
        let buoyancy_of =
            |id| buoyancy.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| buoyancy[index].1);
        for (body, proxy) in bodies.iter().zip(self.proxies.values_mut()).filter(|(body, _)| body.is_awake())
        {
            proxy.steer(
                &mut self.engine,
                body,
                buoyancy_of(body.id),
                matter.settings.step() * steps_left as f32,
            );
        }
        let hooks = Hooks {
            matter,
            handled: self.handled.iter().map(|id| self.proxies[id].handle).collect(),
            knuckles: self.constraints.mirror(&mut self.engine, &self.proxies, matter),
        };
        self.steps = (self.steps + 1) % SWEEP_PERIOD;
        if self.steps == 0 {
            let needed: Vec<_> = self.proxies.values().filter_map(|proxy| proxy.surroundings).collect();
            self.standing
                .retain(&mut self.engine, |node| needed.iter().any(|near| near.overlaps(&node.into())));
        }
        self.engine.step_with_events(&hooks, &());

        let stepped = bodies.iter().zip(self.proxies.values()).map(|(body, proxy)| {
            let rigid = &self.engine.bodies[proxy.handle];
            let (position, rotation) = (rigid.translation().into(), (*rigid.rotation()).into());
            Stepped {
                id: body.id,
                solid: body.solid.clone(),
                is_awake: body.is_awake(),
                is_protected: body.protection.from_damage,
                is_suspended: buoyancy_of(body.id).is_some() || is_steered(body, matter),
                before: body.motion,
                pose: Pose { position, rotation, ..body.pose() },
                velocity: rigid.linvel(),
                spin: rigid.angvel(),
                load: body.load,
            }
        });
        let stepped: Vec<_> = stepped.collect();
        let links =
            self.constraints.links(&self.engine, matter, |id| stepped.partition_point(|body| body.id < id));
        let mut step = Step { contacts: self.contacts(&stepped, &matter.settings), links, bodies: stepped };
        let moves: Vec<_> = bodies.iter().zip(step.bodies.iter().map(|body| body.pose)).collect();
        let standing = &matter.standing().tree;
        let stops = parallel::map(&moves, 32, |&(body, goal)| {
            ccd::clamp_motion(body, goal, standing, &matter.settings).filter(|_| !body.is_kinematic())
        });
        for ((stop, stepped), proxy) in stops.into_iter().zip(&mut step.bodies).zip(self.proxies.values()) {
            if let Some(pose) = stop {
                stepped.pose = pose;
                self.engine.bodies[proxy.handle].set_position(proxy::rigid_pose(pose), true);
            }
        }
        step
    }

    /// Gives a proxy to the awake bodies and to the sleepers that they could touch, and returns all those in order.
    fn mirror<'a>(&mut self, matter: &'a Matter) -> Vec<&'a Body> {
        let path_of = |body: &Body| body.path(2.0 * matter.settings.step()).grown(1.0);
        let mut bodies: Vec<_> = matter.bodies().awake().collect();
        for body in matter.bodies().awake() {
            matter.bodies().sleepers_near(path_of(body), |sleeper| bodies.push(sleeper));
        }
        bodies.sort_by_key(|body| body.id);
        bodies.dedup_by_key(|body| body.id);

        self.proxies.retain(|id, proxy| {
            let found = bodies.binary_search_by_key(id, |body| body.id);
            let is_kept = found.is_ok_and(|index| Role::of(bodies[index]) == proxy.role);
            if !is_kept {
                self.engine.remove_body(proxy.handle);
            }
            is_kept
        });
        self.handled.retain(|&id| matter.bodies().get(id).is_some_and(Body::is_awake));
        self.handled.extend(matter.bodies().awake().filter(|body| is_steered(body, matter)).map(Body::id));
        for body in &bodies {
            let proxy = self.proxies.entry(body.id).or_insert_with(|| Proxy::new(&mut self.engine, body));
            proxy.mirror(&mut self.engine, body, matter, self.handled.contains(&body.id));
            let path: Aabb = path_of(body);
            if body.is_awake() && !proxy.surroundings.is_some_and(|known| known.contains(&path)) {
                let near = proxy.surroundings.insert(path.grown(LOOK_AHEAD));
                self.standing.cover(&mut self.engine, matter, near.voxels());
            }
        }
        bodies
    }

    fn contacts(&self, bodies: &[Stepped], settings: &Settings) -> Vec<Contact> {
        let slot = |handle: ColliderHandle| handle.into_raw_parts().0 as usize;
        let mut owners = Vec::new();
        for (body, proxy) in self.proxies.values().enumerate() {
            for (shard, &handle) in proxy.colliders.iter().enumerate() {
                owners.resize(owners.len().max(slot(handle) + 1), None);
                owners[slot(handle)] = Some(Side { body, shard });
            }
        }
        let pairs: Vec<_> = self.engine.narrow_phase.contact_pairs().collect();
        let runs = parallel::map(&pairs.chunks(256).collect::<Vec<_>>(), 1, |pairs| {
            let mut contacts = Vec::new();
            for pair in *pairs {
                let sides = [pair.collider1, pair.collider2].map(|handle| *owners.get(slot(handle))?);
                let manifolds = pair.solver_manifolds().iter();
                contacts
                    .extend(manifolds.filter_map(|manifold| self.contact(manifold, sides, bodies, settings)));
            }
            contacts
        });
        runs.concat()
    }

    /// `None` if the manifold did not push.
    fn contact(
        &self,
        manifold: &ContactManifold,
        sides: [Option<Side>; 2],
        bodies: &[Stepped],
        settings: &Settings,
    ) -> Option<Contact> {
        let solved = manifold.data.solver_contacts.iter().map(|solved| {
            (solved, manifold.points[(solved.contact_id[0] & !NEW_CONTACT_BIT) as usize].data.impulse)
        });
        let impulse =
            Some(solved.clone().map(|(_, impulse)| impulse).sum::<f32>()).filter(|&sum| sum > 0.0)?;
        let (hardest, _) = solved.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (a, b) = manifold.data.solver_contact_world_points(hardest, &self.engine.bodies);
        let (point, normal) = (a.midpoint(b).as_dvec3(), manifold.data.normal);
        let [first, second] = sides
            .map(|side| side.map_or(&Motion::STILL, |side| &bodies[side.body].before).velocity_at(point));
        Some(Contact {
            sides,
            point,
            normal,
            gap: (b - a).dot(normal),
            velocities: [first, second].map(|velocity| velocity * settings.voxel_size),
            impulse: (f64::from(impulse * settings.voxel_size) * settings.water_voxel_mass()) as f32,
        })
    }
}

/// Whether a drive or the hand moves a body.
fn is_steered(body: &Body, matter: &Matter) -> bool {
    body.drive.is_some() || matter.attachments().hand().is_some_and(|hand| hand.anchor.body == Some(body.id))
}
