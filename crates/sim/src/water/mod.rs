//! Still water: buoyancy, drag, flooding and splashes.
//!
//! A body is a few hundred [patches](crate::body::Displacement) of solid and of air. The part of each that is under
//! the surface is pushed up by the weight of as much water, and held back by drag. Water that has [come
//! in](mod@flooding) lies level in its compartment and weighs on it there. The newest lies by the hole, so a
//! hull lists that way.

mod flooding;

use glam::{DVec3, Mat3, Vec3};

use crate::body::Patch;
use crate::dynamics::{Wrench, sleep};
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::{Body, BodyId, Event, Flood, Settings, parallel};

/// Drag in proportion to speed, per second, on the mass that is displaced. Bobbing makes waves, so it is damped most.
const LINEAR_DRAG: Vec3 = Vec3::new(0.7, 2.5, 0.7);
/// A body that moves this many times its own size has given its speed to as much water as it displaces.
const DRAG_LENGTHS: f32 = 2.0;
/// What enters the water more slowly than this, in m/s, makes no splash.
const SPLASH_SPEED: f32 = 1.5;
/// How fast a blast at the surface throws water up, in radii a second.
const PLUME_SPEED: f32 = 6.0;

/// Heights in the world, of places in a body's [`Displacement`](crate::body::Displacement).
#[derive(Clone, Copy)]
struct Attitude {
    /// The world's +Y, in the model.
    up: Vec3,
    /// The height of the origin.
    base: f32,
}

impl Attitude {
    /// The heights of a patch's lowest and highest corner.
    fn span(self, patch: &Patch) -> [f32; 2] {
        let middle = self.base + self.up.dot(patch.min.midpoint(patch.max));
        let half = self.up.abs().dot(patch.max - patch.min) / 2.0;
        [middle - half, middle + half]
    }

    /// How much of a patch is below a level.
    fn below(self, patch: &Patch, level: f32) -> f32 {
        let [low, high] = self.span(patch);
        patch.amount * ((level - low) / (high - low).max(f32::EPSILON)).clamp(0.0, 1.0)
    }
}

/// What a step in the water does to one body.
struct Immersion {
    wrench: Wrench,
    floods: Vec<Flood>,
    is_flooding: bool,
    splash: Option<Event>,
}

/// Before a step: lets water in and out of the awake bodies, and returns its push on each, in the order of their IDs.
/// The second list has the boxes of those that are filling.
pub(crate) fn immerse(matter: &mut Matter) -> (Vec<(BodyId, Wrench)>, Vec<Aabb>) {
    let level = matter.settings.water_level.unwrap_or(f32::MIN);
    let is_wet = |body: &&Body| {
        body.aabb.min.y < level.into() || body.floods.as_ref().is_some_and(|floods| !floods.is_empty())
    };
    let wet: Vec<_> = matter.bodies().awake().filter(is_wet).collect();
    let immersions =
        parallel::map(&wet, 8, |body| (body.id, body.aabb, Immersion::of(body, level, &matter.settings)));
    let (mut wrenches, mut filling) = (Vec::with_capacity(immersions.len()), Vec::new());
    for (id, aabb, Immersion { wrench, floods, is_flooding, splash }) in immersions {
        matter.update_body(id, |body, _| body.floods = Some(floods.into()));
        filling.extend(is_flooding.then_some(aabb));
        splash.into_iter().for_each(|splash| matter.outbox.emit(splash));
        wrenches.extend((wrench != Wrench::default()).then_some((id, wrench)));
    }
    (wrenches, filling)
}

impl Immersion {
    /// Masses are in voxels of water here, and vectors are in the world.
    fn of(body: &Body, level: f32, settings: &Settings) -> Self {
        let (displacement, motion, step) = (body.solid.displacement(), &body.motion, settings.step());
        let turn = Mat3::from_quat(motion.pose.turn().as_quat());
        let attitude = Attitude { up: turn.row(1), base: motion.pose.to_world(displacement.origin).y as f32 };
        let centre = (body.solid.mass.centre - displacement.origin).as_vec3();
        let arm_of = |patch: &Patch| turn * (patch.centroid - centre);
        let flooding::Flooding { inner_levels, floods, is_flowing, heaped } =
            flooding::flow(body, attitude, level, settings);

        let (weight, mut lift) = (Vec3::Y * settings.gravity_in_voxels(), Wrench::default());
        for (compartment, inner) in displacement.compartments.iter().zip(inner_levels) {
            compartment
                .air
                .iter()
                .for_each(|air| lift.add(-weight * attitude.below(air, inner), arm_of(air)));
        }
        lift.torque += (turn * heaped).cross(-weight);
        let patches = || displacement.compartments.iter().flat_map(|it| &it.air).chain(&displacement.solid);
        let drag_length = DRAG_LENGTHS * libm::cbrtf(patches().map(|patch| patch.amount).sum());
        let (mut drag, mut splash) = (Drag::default(), Splash::default());
        for patch in patches() {
            let displaced = attitude.below(patch, level);
            if displaced > 0.0 {
                let arm = arm_of(patch);
                let velocity = motion.velocity + motion.spin.cross(arm);
                lift.add(weight * displaced, arm);
                drag.add(displaced * (LINEAR_DRAG + velocity.length() / drag_length), velocity, arm);
                if -velocity.y * settings.voxel_size > SPLASH_SPEED {
                    splash.add(
                        displaced - attitude.below(patch, level + velocity.y * step),
                        -velocity.y,
                        arm,
                    );
                }
            }
        }
        let drag = drag.over_a_step(body, turn, settings);
        let wrench = Wrench { force: lift.force + drag.force, torque: lift.torque + drag.torque };
        Self { wrench, floods, is_flooding: is_flowing, splash: splash.event(motion.centre, level) }
    }
}

/// Drag at the present velocities, and how it grows with them.
struct Drag {
    wrench: Wrench,
    by_velocity: f32,
    by_spin: Mat3,
}

impl Default for Drag {
    fn default() -> Self {
        Self { wrench: Wrench::default(), by_velocity: 0.0, by_spin: Mat3::ZERO }
    }
}

impl Drag {
    fn add(&mut self, damping: Vec3, velocity: Vec3, arm: Vec3) {
        self.wrench.add(-damping * velocity, arm);
        let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        self.by_velocity += damping.max_element();
        self.by_spin += (Mat3::IDENTITY * arm.length_squared() - outer) * damping.max_element();
    }

    /// By backward Euler, since a step of plain drag would turn a leaf round and throw it out again.
    fn over_a_step(self, body: &Body, turn: Mat3, settings: &Settings) -> Wrench {
        let (unit, step, turn) = (settings.water_voxel_mass(), f64::from(settings.step()), turn.as_dmat3());
        let mass = body.mass() / unit;
        let inertia = turn * body.solid.mass.inertia * turn.transpose() / unit;
        let spin_rate = (inertia + self.by_spin.as_dmat3() * step).inverse() * self.wrench.torque.as_dvec3();
        Wrench {
            force: self.wrench.force * (mass / (mass + f64::from(self.by_velocity) * step)) as f32,
            torque: (inertia * spin_rate).as_vec3(),
        }
    }
}

/// Sums over the volume that went under in the last step.
#[derive(Default)]
struct Splash {
    volume: f32,
    speed: f32,
    arm: Vec3,
}

impl Splash {
    fn add(&mut self, volume: f32, speed: f32, arm: Vec3) {
        self.volume += volume;
        self.speed += volume * speed;
        self.arm += volume * arm;
    }

    fn event(self, centre: DVec3, level: f32) -> Option<Event> {
        (self.volume >= 1.0).then(|| Event::Splash {
            point: (centre.as_vec3() + self.arm / self.volume).with_y(level).into(),
            radius: libm::cbrtf(self.volume),
            speed: self.speed / self.volume,
        })
    }
}

/// Announces the plume of a blast that reaches open water. Call it before the blast has dug its crater.
pub(crate) fn raise_plume(matter: &mut Matter, centre: DVec3, radius: f32) {
    let Some(level) = matter.settings.water_level else { return };
    let (point, reach) = (centre.with_y(level.into()), radius - (centre.y as f32 - level).abs());
    let around = Aabb::around(point, 1.0).voxels();
    if reach > 0.0 && around.points().any(|voxel| !matter.standing().tree.get(voxel).is_solid()) {
        let point = point.as_vec3().into();
        matter.outbox.emit(Event::Splash { point, radius: reach / 2.0, speed: PLUME_SPEED * reach });
    }
}

/// Wakes all that the water reaches now, or did when the sleepers last heard of its level.
pub(crate) fn follow_level(matter: &mut Matter, known: &mut Option<f32>) {
    let level = matter.settings.water_level;
    if let Some(highest) = std::mem::replace(known, level).into_iter().chain(level).reduce(f32::max) {
        sleep::wake_near(matter, Aabb { min: DVec3::MIN, max: DVec3::MAX.with_y(highest.into()) });
    }
}
