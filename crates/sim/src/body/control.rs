//! What a game can set on a body.

use crate::Pose;
use crate::error::{Error, check_pose, check_range};
use crate::limits::MAX_FORCE;

/// Pulls a body toward a pose, for a vehicle, a character or a lift. See [`Command::Drive`](crate::Command::Drive).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// Where the body should be.
    pub target: Pose,
    /// The most force along each of the world's axes, in newtons. With none along y, gravity and the ground decide its
    /// height.
    pub force: [f32; 3],
    /// The most torque about each of the world's axes, in N·m.
    pub torque: [f32; 3],
    /// Whether it goes there in the next tick whatever is in its way, at up to 10 voxels a step. It pushes other
    /// bodies, and passes through the standing world.
    pub is_kinematic: bool,
}

impl Drive {
    /// With at most this force and torque on each axis. What the body meets pushes back.
    pub fn bounded(target: Pose, force: [f32; 3], torque: [f32; 3]) -> Self {
        Self { target, force, torque, is_kinematic: false }
    }

    /// With no bound.
    pub fn kinematic(target: Pose) -> Self {
        Self { is_kinematic: true, ..Self::bounded(target, [0.0; 3], [0.0; 3]) }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_pose(&self.target)?;
        check_range("a drive's force", &self.force, 0.0, MAX_FORCE)?;
        check_range("a drive's torque", &self.torque, 0.0, MAX_FORCE)
    }
}

/// What a body is safe from. Pieces that break off it are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Protection {
    /// It is never retired to keep the [budget](crate::Settings::body_budget).
    pub from_budget: bool,
    /// No weapon, impact or building takes its voxels. Blasts still push it.
    pub from_damage: bool,
}

impl Protection {
    /// From the budget alone.
    pub const BUDGET: Self = Self { from_budget: true, from_damage: false };
    /// From damage alone.
    pub const DAMAGE: Self = Self { from_budget: false, from_damage: true };
    /// From both.
    pub const ALL: Self = Self { from_budget: true, from_damage: true };
}
