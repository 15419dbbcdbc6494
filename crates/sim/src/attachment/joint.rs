//! Hinges, ball joints and ropes.

use super::Anchor;
use crate::BodyId;
use crate::error::{Error, check_range};
use crate::limits::MAX_ROPE;

/// Names a joint. Only undo and rewind free one for use again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub u64);

/// What a joint allows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// Turning about one axis, through the point between the two voxels.
    #[doc(alias = "revolute")]
    Hinge {
        /// Its direction in the world when the joint is made, of any length but zero.
        axis: [f64; 3],
        /// How far the second side may turn against the first, anticlockwise about the axis and from where it is when
        /// the joint is made: from −180 to 0 degrees, and from 0 to 180.
        limits: Option<[f32; 2]>,
    },
    /// Any turning about the point between the two voxels.
    #[doc(alias = "spherical")]
    Ball,
    /// Anything that leaves the middles of the two voxels within its length. It pulls and never pushes, weighs nothing,
    /// and passes through things.
    Rope {
        /// `None` asks for the distance between them. A joint that has been made always has a length.
        length: Option<f64>,
    },
}

impl JointKind {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        match *self {
            Self::Hinge { axis, limits } => {
                check_range("the axis", &axis, f64::MIN, f64::MAX)?;
                let [least, most] = limits.unwrap_or_default();
                check_range("the hinge's lower limit", &[least], -180.0, 0.0)?;
                check_range("the hinge's upper limit", &[most], 0.0, 180.0)?;
                if axis == [0.0; 3] { Err(Error::ZeroAxis) } else { Ok(()) }
            }
            Self::Ball => Ok(()),
            Self::Rope { length } => check_range("the rope's length", length.as_slice(), 0.0, MAX_ROPE),
        }
    }
}

/// A joint that holds. While both its voxels are in one piece it does nothing, and waits for them to part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its name.
    pub id: JointId,
    /// What it allows.
    pub kind: JointKind,
    /// Its two sides.
    pub anchors: [Anchor; 2],
    /// The force at which it breaks, in newtons.
    pub strength: f32,
    /// The force on it in newtons, averaged over about a quarter of a second.
    pub force: f32,
    /// For a hinge, the rotation that takes +X to its axis in each side's model. At an angle of zero, the two agree in
    /// the world.
    #[doc(hidden)]
    pub frames: [[f32; 4]; 2],
}

impl Joint {
    #[doc(hidden)]
    pub fn new(
        id: JointId,
        kind: JointKind,
        anchors: [Anchor; 2],
        strength: f32,
        frames: [[f32; 4]; 2],
    ) -> Self {
        Self { id, kind, anchors, strength, force: 0.0, frames }
    }

    pub(crate) fn bodies(&self) -> [Option<BodyId>; 2] {
        self.anchors.map(|anchor| anchor.body)
    }

    pub(crate) fn rope_length(&self) -> Option<f64> {
        if let JointKind::Rope { length } = self.kind { length } else { None }
    }
}
