//! The velocities that take a driven or a held body to its target. The solver gives it those as far as the force allows.

use glam::{DVec3, IVec3, Vec3};

use crate::matter::Matter;
use crate::{Body, Drive, Hand, Pose, Settings};

/// The hand's most force along each axis, as the weight of so many voxels of water: three tonnes by default.
pub(crate) const ARM_STRENGTH: f32 = 3000.0;
/// The hand resists turning with its force at this many voxels.
const WRIST_LEVER: f32 = 4.0;
/// What is carried moves no faster than this many voxels a second.
const CARRYING_SPEED: f32 = 120.0;
/// The time constant with which the last of the way is closed, in seconds.
const RESPONSE: f32 = 0.05;
/// A gain at which rapier's velocity motors give all the force that they may.
pub(super) const RIGID_MOTOR: f32 = 1e6;

/// In the world's axes and rapier's units.
pub(super) struct Motors {
    /// Where they act, from the body's pivot and in its model.
    pub point: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub force: Vec3,
    pub torque: Vec3,
}

pub(super) fn of_drive(body: &Body, drive: &Drive, settings: &Settings) -> Motors {
    let (mass, unit) = (&body.solid.mass, settings.water_voxel_mass());
    let force = Vec3::from(drive.force) / (unit as f32 * settings.voxel_size);
    let torque = Vec3::from(drive.torque) / (unit as f32 * settings.voxel_size * settings.voxel_size);
    let [shift, turn] = way_to(body, &drive.target);
    // No moment of inertia is greater than the mass times the square of its radius of gyration.
    let (mass, gyration) = ((mass.total / unit) as f32, mass.radius_of_gyration() as f32);
    Motors {
        point: from_pivot(body, body.solid.mass.centre),
        velocity: approach(shift, force / mass),
        spin: approach(turn, torque / (mass * gyration * gyration)),
        force,
        torque,
    }
}

pub(super) fn of_hand(body: &Body, hand: &Hand, matter: &Matter) -> Motors {
    let force = Vec3::splat(ARM_STRENGTH * matter.settings.reference_gravity());
    let shift = (DVec3::from(hand.target) - matter.locate(&hand.anchor)).as_vec3();
    let mass = (body.mass() / matter.settings.water_voxel_mass()) as f32;
    // What can be lifted is borne at its centre, and so stays level. A door, or a beam that is raised by one end, turns.
    let is_lifted = mass < ARM_STRENGTH && matter.attachments().joints_of(body.id).next().is_none();
    Motors {
        point: from_pivot(body, if is_lifted { body.solid.mass.centre } else { hand.anchor.point.into() }),
        velocity: approach(shift, force / mass).clamp_length_max(CARRYING_SPEED),
        spin: Vec3::ZERO,
        force,
        torque: if is_lifted { force * WRIST_LEVER } else { Vec3::ZERO },
    }
}

/// The shift of a body's centre and its turn, as a rotation vector, that take it to a pose.
pub(super) fn way_to(body: &Body, target: &Pose) -> [Vec3; 2] {
    let turn = target.turn() * body.pose().turn().inverse();
    // Twice the sine of half the angle falls short of the angle, which the next steps make up for.
    let turn = 2.0 * turn.xyz() * turn.w.signum();
    [target.to_world(body.solid.mass.centre) - body.motion.centre, turn].map(|way| way.as_vec3())
}

/// The velocity toward something `way` off, from which half of `acceleration` can still stop in time.
fn approach(way: Vec3, acceleration: Vec3) -> Vec3 {
    let braking = (acceleration * way.abs()).map(f32::sqrt);
    (way / RESPONSE).clamp(-braking, braking)
}

fn from_pivot(body: &Body, point: DVec3) -> Vec3 {
    (point - IVec3::from(body.pose().pivot).as_dvec3()).as_vec3()
}
