//! What a body remembers about lying still.

use crate::Pose;

/// How near a body is to sleep.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Rest {
    /// Whether it is asleep.
    pub asleep: bool,
    /// For how many windows in a row it has been still.
    pub still_windows: u16,
    /// Where it was when the present window began, or when it was woken.
    pub anchor: Pose,
    /// How its centre moved in the window before.
    pub last_shift: [f32; 3],
}

impl Rest {
    /// The state of a body that has just begun to move from `anchor`.
    pub fn awake(anchor: Pose) -> Self {
        Self { asleep: false, still_windows: 0, anchor, last_shift: [0.0; 3] }
    }
}

/// A force with which a sleeping body rests on the standing world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Burden {
    /// The standing voxel that bears it.
    pub voxel: [i32; 3],
    /// The force, in newtons.
    pub force: [f32; 3],
}
