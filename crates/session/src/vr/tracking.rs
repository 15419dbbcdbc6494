//! What a headset says about the player. Places are in metres, in their room, whose floor is at y = 0.

use glam::{DQuat, DVec3, Vec2};

/// Unturned, a head looks and a hand points along −Z.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// Where something is that has the pose `part` relative to this one.
    pub fn carrying(&self, part: Pose) -> Pose {
        Pose {
            position: self.position + self.rotation * part.position,
            rotation: self.rotation * part.rotation,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    /// `None` while it is not tracked.
    pub pose: Option<Pose>,
    pub trigger: bool,
    pub grip: bool,
    /// The button under the thumb: A, X, or the press of a pad.
    pub button: bool,
    /// Right and forward, each from −1 to 1.
    pub stick: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tracking {
    pub head: Pose,
    pub left: Hand,
    pub right: Hand,
}
