//! Joints, charges and the hand: asking about them, and checking those of a saved state.

use glam::{DVec3, Quat};

use super::World;
use crate::attachment::{Attachments, HAND};
use crate::body::Bodies;
use crate::command::{check_delay, check_place, check_radius};
use crate::error::check_range;
use crate::geometry::unit_vector;
use crate::limits::MAX_FORCE;
use crate::{Anchor, Attachment, Charge, Error, Hand, Joint, JointId, JointKind, damage, query};

impl World {
    /// The joints that hold, in the order of their IDs.
    pub fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.matter().attachments().joints()
    }

    /// One joint, if it still holds.
    pub fn joint(&self, id: JointId) -> Option<&Joint> {
        self.matter().attachments().get(id.0)?.as_joint()
    }

    /// The charges that have not yet gone off, the oldest first.
    pub fn charges(&self) -> impl Iterator<Item = &Charge> {
        self.matter().attachments().charges().map(|(_, charge)| charge)
    }

    /// What is being held.
    pub fn hand(&self) -> Option<&Hand> {
        self.matter().attachments().hand()
    }

    /// Where an anchor of this world is now.
    pub fn locate(&self, anchor: &Anchor) -> [f64; 3] {
        self.matter().locate(anchor).into()
    }

    /// A rope that a shot along this ray would cut.
    pub fn rope_on_ray(&self, origin: [f64; 3], direction: [f64; 3]) -> Option<JointId> {
        let is_valid = check_place(&origin).is_ok() && unit_vector(direction).is_some();
        let hit = is_valid.then(|| self.cast_ray(origin, direction, f64::INFINITY))?;
        damage::ropes_within(self.matter(), damage::path_of_shot([origin, direction], hit))
            .next()
            .map(|(rope, _)| rope)
    }

    /// Points along a rope of this length as it hangs between two points, for drawing. Shots cut it along the same line.
    pub fn rope_path(&self, ends: [[f64; 3]; 2], length: f64) -> Vec<[f64; 3]> {
        query::rope_path(ends.map(DVec3::from), length, &self.model().tree)
            .into_iter()
            .map(Into::into)
            .collect()
    }
}

/// Refuses attachments that make no sense, or that are in bodies which do not exist.
pub(super) fn check(
    saved: Vec<(u64, Attachment)>,
    next_key: u64,
    bodies: &Bodies,
) -> Result<Attachments, Error> {
    let mut attachments = Attachments::default();
    for (key, attachment) in saved {
        let has_its_key = match attachment {
            Attachment::Joint(joint) => check_joint(&joint).map(|()| joint.id.0 == key && key != HAND)?,
            Attachment::Charge(Charge { radius, delay, .. }) => {
                check_radius(radius).and(check_delay(delay)).map(|()| key != HAND)?
            }
            Attachment::Hand(hand) => check_place(&hand.target).map(|()| key == HAND)?,
        };
        for anchor in attachment.anchors() {
            check_place(&anchor.voxel).and(check_place(&anchor.point))?;
            if let Some(id) = anchor.body.filter(|&id| bodies.get(id).is_none()) {
                return Err(Error::Damaged(format!(
                    "something is fastened to body {}, which does not exist",
                    id.0
                )));
            }
        }
        if !has_its_key || key >= next_key || attachments.set(key, Some(attachment)).is_some() {
            return Err(Error::Damaged(format!(
                "the ID {key} of a joint or a charge is out of range, or used twice"
            )));
        }
    }
    Ok(attachments)
}

fn check_joint(joint: &Joint) -> Result<(), Error> {
    joint.kind.validate()?;
    check_range("a joint's force", &[joint.strength, joint.force], 0.0, MAX_FORCE)?;
    let lengths = joint.frames.map(|frame| Quat::from_array(frame).length());
    check_range("the length of a joint's rotation", &lengths, 0.999, 1.001)?;
    match joint.kind {
        JointKind::Rope { length: None } => Err(Error::Damaged(format!("rope {} has no length", joint.id.0))),
        _ => Ok(()),
    }
}
