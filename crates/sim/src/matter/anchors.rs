//! Keeping attachments on their voxels.

use std::sync::Arc;

use glam::DVec3;

use super::{Change, Matter, Notice};
use crate::attachment::Attachments;
use crate::body::Solid;
use crate::{Anchor, Attachment, BodyId, Pose};

impl Matter {
    pub(crate) fn attachments(&self) -> &Attachments {
        &self.attachments
    }

    pub(crate) fn new_attachment_key(&mut self) -> u64 {
        self.counts.next_attachment += 1;
        self.counts.next_attachment - 1
    }

    /// Adds, replaces or removes an attachment, and returns what was there.
    pub(crate) fn set_attachment(&mut self, key: u64, attachment: Option<Attachment>) -> Option<Attachment> {
        let old = Arc::make_mut(&mut self.attachments).set(key, attachment);
        self.replaced.attachments.entry(key).or_insert(old);
        old
    }

    /// The pose of a body, or with `None` of the standing world.
    pub(crate) fn pose_of(&self, holder: Option<BodyId>) -> Pose {
        self.volume(holder).map_or(Pose::IDENTITY, |(_, motion)| motion.pose)
    }

    /// Where an anchor is in the world.
    pub(crate) fn locate(&self, anchor: &Anchor) -> DVec3 {
        self.pose_of(anchor.body).to_world(anchor.point.into())
    }

    /// Whether an anchor's voxel is there. The ground always is.
    pub(crate) fn holds(&self, anchor: &Anchor) -> bool {
        anchor.body.is_none() && anchor.voxel[1] < 0
            || self.volume(anchor.body).is_some_and(|(model, _)| model.tree.get(anchor.voxel).is_solid())
    }

    /// Hands a new piece the anchors that its voxels had in `parent`.
    pub(super) fn pass_anchors_on(&mut self, parent: Option<BodyId>, piece: BodyId, solid: &Solid) {
        let goes = |anchor: &Anchor| {
            anchor.body == parent
                && solid.bounds.contains(anchor.voxel)
                && solid.model.tree.get(anchor.voxel).is_solid()
        };
        let going =
            self.attachments.of(parent).filter(|(_, attachment)| attachment.anchors().iter().any(goes));
        for (key, mut attachment) in going.map(|(key, &attachment)| (key, attachment)).collect::<Vec<_>>() {
            for anchor in attachment.anchors_mut().iter_mut().filter(|anchor| goes(anchor)) {
                anchor.body = Some(piece);
            }
            self.set_attachment(key, Some(attachment));
        }
    }

    /// The attachments that have lost a voxel in a change, each with the place where that anchor last was.
    pub(crate) fn orphans(&self, notice: &Notice) -> Vec<(u64, Attachment, DVec3)> {
        let is_lost = |anchor: &&Anchor| {
            anchor.body == notice.body
                && (anchor.body.is_some() || notice.bounds.voxels().contains(anchor.voxel))
                && !self.holds(anchor)
        };
        let orphan = |(key, attachment): (u64, &Attachment)| {
            let anchor = attachment.anchors().iter().find(is_lost)?;
            // A body that a later notice removes is dealt with then, as only that notice knows where it was.
            let pose = match notice.change {
                Change::Gone { pose } => pose,
                _ => self.volume(anchor.body)?.1.pose,
            };
            Some((key, *attachment, pose.to_world(anchor.point.into())))
        };
        self.attachments.of(notice.body).filter_map(orphan).collect()
    }
}
