//! The section of joints, charges, the hand, drives, water, friction and bounce.
//!
//! As in [`sections`](super::sections), these types are the format.

use ejecta_octree::Material;
use ejecta_sim::{
    Anchor, Attachment, BodyId, BodyState, Charge, Drive, Flood, Hand, Joint, JointId, JointKind, Protection,
    State,
};
use serde::{Deserialize, Serialize};

use super::list::List;
use super::sections::{SavedPose, restore_pose, save_pose};
use super::{MAX_ATTACHMENTS, MAX_BODIES};

/// Far more compartments than a body has.
const MAX_FLOODS: usize = 256;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRigging<'a> {
    water_level: Option<f32>,
    /// A material's name, its friction and its bounce.
    #[serde(borrow)]
    surfaces: List<(&'a str, f32, f32), { Material::ALL.len() }>,
    next_attachment: u64,
    attachments: List<(u64, SavedAttachment), MAX_ATTACHMENTS>,
    /// In the order of the bodies' own section.
    bodies: List<SavedBodyRigging, MAX_BODIES>,
}

/// The water in each compartment, the drive, and the protection from the budget and from damage.
type SavedBodyRigging = (Option<List<([i32; 3], f32), MAX_FLOODS>>, Option<SavedDrive>, [bool; 2]);

impl SavedRigging<'_> {
    pub(super) fn new(state: &State) -> Self {
        let materials = &state.settings.materials;
        let body = |body: &BodyState| {
            let floods =
                body.floods.as_ref().map(|floods| floods.iter().map(|it| (it.voxel, it.volume)).collect());
            (floods, body.drive.map(Into::into), save_protection(body.protection))
        };
        Self {
            water_level: state.settings.water_level,
            surfaces: Material::ALL
                .iter()
                .map(|&it| (it.name(), materials[it].friction, materials[it].bounce))
                .collect(),
            next_attachment: state.next_attachment,
            attachments: state
                .attachments
                .iter()
                .map(|&(key, attachment)| (key, attachment.into()))
                .collect(),
            bodies: state.bodies.iter().map(body).collect(),
        }
    }

    /// `None` unless it has a record for each body of `state`, and knows each material.
    pub(super) fn restore(self, state: &mut State) -> Option<()> {
        (state.settings.water_level, state.next_attachment) = (self.water_level, self.next_attachment);
        for (name, friction, bounce) in self.surfaces.0 {
            let material = &mut state.settings.materials[Material::from_name(name)?];
            (material.friction, material.bounce) = (friction, bounce);
        }
        state.attachments =
            self.attachments.0.into_iter().map(|(key, saved)| (key, saved.restore(key))).collect();
        (self.bodies.0.len() == state.bodies.len()).then(|| {
            for (body, (floods, drive, protection)) in state.bodies.iter_mut().zip(self.bodies.0) {
                body.floods = floods
                    .map(|it| it.0.into_iter().map(|(voxel, volume)| Flood { voxel, volume }).collect());
                (body.drive, body.protection) = (drive.map(Into::into), restore_protection(protection));
            }
        })
    }
}

/// A body, a voxel of it, and a point in its model.
type SavedAnchor = (Option<u64>, [i32; 3], [f64; 3]);

#[derive(Serialize, Deserialize)]
enum SavedAttachment {
    Joint {
        kind: SavedJointKind,
        anchors: [SavedAnchor; 2],
        strength: f32,
        force: f32,
        frames: [[f32; 4]; 2],
    },
    Charge {
        anchor: SavedAnchor,
        radius: u32,
        delay: u32,
        due: Option<u64>,
        is_stuck: bool,
    },
    Hand {
        anchor: SavedAnchor,
        target: [f64; 3],
    },
}

impl From<Attachment> for SavedAttachment {
    fn from(attachment: Attachment) -> Self {
        let save = |anchor: Anchor| (anchor.body.map(|id| id.0), anchor.voxel, anchor.point);
        match attachment {
            Attachment::Joint(Joint { kind, anchors, strength, force, frames, .. }) => {
                Self::Joint { kind: kind.into(), anchors: anchors.map(save), strength, force, frames }
            }
            Attachment::Charge(Charge { anchor, radius, delay, due, is_stuck, .. }) => {
                Self::Charge { anchor: save(anchor), radius, delay, due, is_stuck }
            }
            Attachment::Hand(Hand { anchor, target, .. }) => Self::Hand { anchor: save(anchor), target },
        }
    }
}

impl SavedAttachment {
    fn restore(self, key: u64) -> Attachment {
        let restore = |(body, voxel, point): SavedAnchor| Anchor::new(body.map(BodyId), voxel, point);
        match self {
            Self::Joint { kind, anchors, strength, force, frames } => {
                let mut joint = Joint::new(JointId(key), kind.into(), anchors.map(restore), strength, frames);
                joint.force = force;
                Attachment::Joint(joint)
            }
            Self::Charge { anchor, radius, delay, due, is_stuck } => {
                let mut charge = Charge::new(restore(anchor), radius, delay);
                (charge.due, charge.is_stuck) = (due, is_stuck);
                Attachment::Charge(charge)
            }
            Self::Hand { anchor, target } => Attachment::Hand(Hand::new(restore(anchor), target)),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedJointKind {
    Hinge([f64; 3], Option<[f32; 2]>),
    Ball,
    Rope(Option<f64>),
}

impl From<JointKind> for SavedJointKind {
    fn from(kind: JointKind) -> Self {
        match kind {
            JointKind::Hinge { axis, limits } => Self::Hinge(axis, limits),
            JointKind::Ball => Self::Ball,
            JointKind::Rope { length } => Self::Rope(length),
            _ => unreachable!("this crate is tied to one version of the sim, and knows all its joints"),
        }
    }
}

impl From<SavedJointKind> for JointKind {
    fn from(saved: SavedJointKind) -> Self {
        match saved {
            SavedJointKind::Hinge(axis, limits) => Self::Hinge { axis, limits },
            SavedJointKind::Ball => Self::Ball,
            SavedJointKind::Rope(length) => Self::Rope { length },
        }
    }
}

/// A target, a force, a torque, and whether it is kinematic.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedDrive(SavedPose, [f32; 3], [f32; 3], bool);

impl From<Drive> for SavedDrive {
    fn from(drive: Drive) -> Self {
        Self(save_pose(drive.target), drive.force, drive.torque, drive.is_kinematic)
    }
}

impl From<SavedDrive> for Drive {
    fn from(SavedDrive(target, force, torque, is_kinematic): SavedDrive) -> Self {
        let mut drive = Self::bounded(restore_pose(target), force, torque);
        drive.is_kinematic = is_kinematic;
        drive
    }
}

pub(crate) fn save_protection(protection: Protection) -> [bool; 2] {
    [protection.from_budget, protection.from_damage]
}

pub(crate) fn restore_protection(saved: [bool; 2]) -> Protection {
    let mut protection = Protection::default();
    [protection.from_budget, protection.from_damage] = saved;
    protection
}
