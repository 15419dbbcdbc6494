//! Things that hold on to a voxel, as plain data: joints, charges and the hand.
//!
//! A piece keeps the coordinates that its voxels had, so an [`Anchor`] follows its voxel into a new body by changing
//! only the name of its holder. [`Matter`](crate::matter::Matter) does that as pieces are made.

mod joint;
mod store;

use glam::DVec3;

pub use self::joint::{Joint, JointId, JointKind};
pub(crate) use self::store::{AttachmentJournal, Attachments};
use crate::BodyId;

/// The key of the hand among the attachments. The others count up from 1.
pub(crate) const HAND: u64 = 0;

/// A point that moves with a voxel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// What has the voxel. `None` is the standing world, or the ground.
    pub body: Option<BodyId>,
    /// The voxel, in that model.
    pub voxel: [i32; 3],
    /// The point, in that model. [`World::locate`](crate::World::locate) gives it in the world.
    pub point: [f64; 3],
}

impl Anchor {
    #[doc(hidden)]
    pub fn new(body: Option<BodyId>, voxel: [i32; 3], point: [f64; 3]) -> Self {
        Self { body, voxel, point }
    }

    /// A point of the world itself.
    pub(crate) fn fixed(point: DVec3) -> Self {
        Self::new(None, point.floor().as_ivec3().into(), point.into())
    }
}

/// An explosive that has been placed, and has not yet gone off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Charge {
    /// The middle of its blast.
    pub anchor: Anchor,
    /// The radius of its blast.
    pub radius: u32,
    /// The ticks from [`Command::Detonate`](crate::Command::Detonate) to its blast.
    pub delay: u32,
    /// The tick in which it goes off, once it has been set off.
    pub due: Option<u64>,
    /// Whether its anchor's voxel was there to stick to. If not, it stays where it is.
    #[doc(hidden)]
    pub is_stuck: bool,
}

impl Charge {
    #[doc(hidden)]
    pub fn new(anchor: Anchor, radius: u32, delay: u32) -> Self {
        Self { anchor, radius, delay, due: None, is_stuck: true }
    }
}

/// What [`Command::Grab`](crate::Command::Grab) has taken hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hand {
    /// The point that is held.
    pub anchor: Anchor,
    /// Where that is pulled to, in the world.
    pub target: [f64; 3],
}

impl Hand {
    #[doc(hidden)]
    pub fn new(anchor: Anchor, target: [f64; 3]) -> Self {
        Self { anchor, target }
    }
}

/// Anything that has anchors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub enum Attachment {
    /// Its key is its ID.
    Joint(Joint),
    /// Charges that are due together go off in the order of their keys.
    Charge(Charge),
    /// Its key is 0.
    Hand(Hand),
}

impl Attachment {
    pub(crate) fn anchors(&self) -> &[Anchor] {
        match self {
            Self::Joint(joint) => &joint.anchors,
            Self::Charge(Charge { anchor, .. }) | Self::Hand(Hand { anchor, .. }) => {
                std::slice::from_ref(anchor)
            }
        }
    }

    pub(crate) fn anchors_mut(&mut self) -> &mut [Anchor] {
        match self {
            Self::Joint(joint) => &mut joint.anchors,
            Self::Charge(Charge { anchor, .. }) | Self::Hand(Hand { anchor, .. }) => {
                std::slice::from_mut(anchor)
            }
        }
    }

    pub(crate) fn as_joint(&self) -> Option<&Joint> {
        if let Self::Joint(joint) = self { Some(joint) } else { None }
    }

    pub(crate) fn as_charge(&self) -> Option<&Charge> {
        if let Self::Charge(charge) = self { Some(charge) } else { None }
    }
}
