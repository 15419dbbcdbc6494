//! Joints, drives and the hand, as rapier's impulse joints.

use std::collections::BTreeMap;

use glam::{IVec3, Quat, Vec3};
use rapier3d::math::Pose as Frame;
use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle, RopeJoint, SpringCoefficients,
};

use super::hooks::{Knuckle, Knuckles};
use super::motors::{self, Motors, RIGID_MOTOR};
use super::proxy::Proxy;
use super::step::Link;
use crate::matter::Matter;
use crate::{Anchor, BodyId, Joint, JointId, JointKind};

/// Joints are critically damped springs of these frequencies, in Hz at one step a tick. Two rigid hinges on one door
/// would fight over the last bit, and a rigid rope would take up any jerk in no time, with any force.
const PIVOT_FREQUENCY: f32 = 60.0;
const ROPE_FREQUENCY: f32 = 12.0;
/// A hinge resists turning with the weight of its lighter side at this many voxels from the axis.
const HINGE_FRICTION: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Joint(JointId),
    Drive(BodyId),
    Hand,
}

/// The constraints on the awake bodies.
#[derive(Default)]
pub(super) struct Constraints {
    handles: BTreeMap<Key, ImpulseJointHandle>,
    /// What stands for the standing world.
    ground: Option<RigidBodyHandle>,
}

impl Constraints {
    /// Brings them up to date. Every body that is joined to an awake one must be awake, and have its proxy.
    pub(super) fn mirror(
        &mut self,
        engine: &mut PhysicsWorld,
        proxies: &BTreeMap<BodyId, Proxy>,
        matter: &Matter,
    ) -> Knuckles {
        let (mut wanted, mut knuckles) = (BTreeMap::new(), Knuckles::default());
        let handle = |body: Option<BodyId>| Some(proxies[&body?].handle);
        for body in matter.bodies().awake() {
            let own = handle(Some(body.id));
            for joint in matter.attachments().joints_of(body.id) {
                wanted.entry(Key::Joint(joint.id)).or_insert_with(|| {
                    let [a, b] = joint.bodies().map(handle);
                    for sides in [[a, b], [b, a]] {
                        knuckles.entry(sides).or_default().extend(knuckle(joint, matter));
                    }
                    ([a, b], of_joint(joint, matter))
                });
            }
            if let Some(drive) = body.drive.as_deref().filter(|drive| !drive.is_kinematic) {
                let motors = motors::of_drive(body, drive, &matter.settings);
                wanted.insert(Key::Drive(body.id), ([None, own], of_motors(&motors)));
            }
            if let Some(hand) = matter.attachments().hand().filter(|hand| hand.anchor.body == Some(body.id)) {
                wanted.insert(Key::Hand, ([None, own], of_motors(&motors::of_hand(body, hand, matter))));
            }
        }
        for (_, unwanted) in self.handles.extract_if(.., |key, _| !wanted.contains_key(key)) {
            engine.remove_impulse_joint(unwanted);
        }
        for (key, (sides, data)) in wanted {
            let mut ground =
                || *self.ground.get_or_insert_with(|| engine.insert_body(RigidBodyBuilder::fixed()));
            let sides = sides.map(|side| side.unwrap_or_else(&mut ground));
            self.set(engine, key, sides, data);
        }
        knuckles
    }

    /// Rapier drops a joint with either of its bodies, and an anchor may have passed to another.
    fn set(&mut self, engine: &mut PhysicsWorld, key: Key, sides: [RigidBodyHandle; 2], data: GenericJoint) {
        let known = self.handles.get(&key).copied();
        let old = known.and_then(|handle| engine.impulse_joints.get_mut(handle, false));
        if let Some(old) = old.filter(|old| [old.body1(), old.body2()] == sides) {
            old.data = data;
        } else {
            known.into_iter().for_each(|stale| _ = engine.remove_impulse_joint(stale));
            self.handles.insert(key, engine.insert_impulse_joint(sides[0], sides[1], data));
        }
    }

    /// The joints after a step. `index_of` finds a body in that step.
    pub(super) fn links(
        &self,
        engine: &PhysicsWorld,
        matter: &Matter,
        index_of: impl Fn(BodyId) -> usize,
    ) -> Vec<Link> {
        let (settings, parameters) = (&matter.settings, &engine.integration_parameters);
        // Rapier keeps the impulses of the last substep.
        let newtons = settings.water_voxel_mass() as f32
            * settings.voxel_size
            * parameters.num_solver_iterations as f32
            / parameters.dt;
        let link = |(key, &handle): (&Key, &ImpulseJointHandle)| {
            let &Key::Joint(id) = key else { return None };
            let (joint, solved) =
                (matter.attachments().get(id.0)?.as_joint()?, engine.impulse_joints.get(handle)?);
            let impulse = match joint.kind {
                JointKind::Rope { .. } => solved.data.limits[JointAxis::LinX as usize].impulse.abs(),
                _ => Vec3::new(solved.impulses[0], solved.impulses[1], solved.impulses[2]).length(),
            };
            Some(Link {
                joint: id,
                sides: joint.bodies().map(|body| body.map(&index_of)),
                force: impulse * newtons,
            })
        };
        self.handles.iter().filter_map(link).collect()
    }
}

fn knuckle(joint: &Joint, matter: &Matter) -> Option<Knuckle> {
    let frame = matter.pose_of(joint.anchors[0].body).turn().as_quat() * Quat::from_array(joint.frames[0]);
    let axis = match joint.kind {
        JointKind::Hinge { .. } => frame * Vec3::X,
        JointKind::Ball => Vec3::ZERO,
        JointKind::Rope { .. } => return None,
    };
    Some(Knuckle { pivot: matter.locate(&joint.anchors[0]).as_vec3(), axis })
}

fn of_joint(joint: &Joint, matter: &Matter) -> GenericJoint {
    let settings = &matter.settings;
    let (mut data, frequency) = match joint.kind {
        JointKind::Hinge { .. } => (GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES), PIVOT_FREQUENCY),
        JointKind::Ball => (GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES), PIVOT_FREQUENCY),
        JointKind::Rope { length } => {
            (RopeJoint::new(length.unwrap_or_default() as f32).data, ROPE_FREQUENCY)
        }
    };
    if let JointKind::Hinge { limits, .. } = joint.kind {
        let masses = joint.bodies().into_iter().filter_map(|body| Some(matter.bodies().get(body?)?.mass()));
        let weight = (masses.fold(f64::MAX, f64::min) / settings.water_voxel_mass()) as f32
            * settings.reference_gravity();
        data.set_motor_velocity(JointAxis::AngX, 0.0, RIGID_MOTOR);
        data.set_motor_max_force(JointAxis::AngX, HINGE_FRICTION * weight);
        if let Some(limits) = limits {
            data.set_limits(JointAxis::AngX, limits.map(f32::to_radians));
        }
    }
    let frame = |anchor: &Anchor, rotation: [f32; 4]| {
        let pivot = IVec3::from(matter.pose_of(anchor.body).pivot).as_dvec3();
        Frame::from_parts((glam::DVec3::from(anchor.point) - pivot).as_vec3(), Quat::from_array(rotation))
    };
    [data.local_frame1, data.local_frame2] =
        [0, 1].map(|side| frame(&joint.anchors[side], joint.frames[side]));
    data.softness = SpringCoefficients {
        natural_frequency: frequency * settings.steps_per_tick() as f32,
        damping_ratio: 1.0,
    };
    data
}

/// The first side is the ground, so the motors work along the world's axes.
fn of_motors(motors: &Motors) -> GenericJoint {
    use JointAxis::{AngX, AngY, AngZ, LinX, LinY, LinZ};
    let mut data = GenericJoint::new(JointAxesMask::empty());
    data.set_local_anchor2(motors.point);
    let sets = [
        ([LinX, LinY, LinZ], motors.velocity, motors.force),
        ([AngX, AngY, AngZ], motors.spin, motors.torque),
    ];
    for (axes, speeds, bounds) in sets {
        for (index, axis) in axes.into_iter().enumerate().filter(|&(index, _)| bounds[index] > 0.0) {
            data.set_motor_velocity(axis, speeds[index], RIGID_MOTOR)
                .set_motor_max_force(axis, bounds[index]);
        }
    }
    data
}
