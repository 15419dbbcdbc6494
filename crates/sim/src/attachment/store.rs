//! The attachments of a world, found by key, by holder or by the tick that they are due.

use std::collections::{BTreeMap, BTreeSet};

use super::{Attachment, Charge, HAND, Hand, Joint};
use crate::BodyId;

/// What some attachments were, by key: `None` for one that did not exist.
pub(crate) type AttachmentJournal = BTreeMap<u64, Option<Attachment>>;

#[derive(Clone, Default)]
pub(crate) struct Attachments {
    all: BTreeMap<u64, Attachment>,
    by_holder: BTreeSet<(Option<BodyId>, u64)>,
    /// The tick and the key of each charge that has been set off.
    fuses: BTreeSet<(u64, u64)>,
}

impl Attachments {
    pub(crate) fn get(&self, key: u64) -> Option<&Attachment> {
        self.all.get(&key)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (u64, &Attachment)> {
        self.all.iter().map(|(&key, attachment)| (key, attachment))
    }

    /// Those with an anchor in a body, or with `None` in the standing world.
    pub(crate) fn of(&self, holder: Option<BodyId>) -> impl Iterator<Item = (u64, &Attachment)> {
        self.by_holder.range((holder, 0)..=(holder, u64::MAX)).map(|&(_, key)| (key, &self.all[&key]))
    }

    pub(crate) fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.all.values().filter_map(Attachment::as_joint)
    }

    /// The joints between a body and something else.
    pub(crate) fn joints_of(&self, body: BodyId) -> impl Iterator<Item = &Joint> {
        let joints = self.of(Some(body)).filter_map(|(_, attachment)| attachment.as_joint());
        joints.filter(|joint| joint.anchors[0].body != joint.anchors[1].body)
    }

    pub(crate) fn charges(&self) -> impl Iterator<Item = (u64, &Charge)> {
        self.iter().filter_map(|(key, attachment)| Some((key, attachment.as_charge()?)))
    }

    /// The keys of the charges that are to go off by this tick, the earliest first.
    pub(crate) fn due_by(&self, tick: u64) -> impl Iterator<Item = u64> {
        self.fuses.iter().take_while(move |&&(due, _)| due <= tick).map(|&(_, key)| key)
    }

    pub(crate) fn hand(&self) -> Option<&Hand> {
        if let Some(Attachment::Hand(hand)) = self.get(HAND) { Some(hand) } else { None }
    }

    /// Adds, replaces or removes one, and returns what was there.
    pub(crate) fn set(&mut self, key: u64, new: Option<Attachment>) -> Option<Attachment> {
        let old = match new {
            Some(new) => self.all.insert(key, new),
            None => self.all.remove(&key),
        };
        let fuse = |attachment: Attachment| Some((attachment.as_charge()?.due?, key));
        for anchor in old.iter().flat_map(Attachment::anchors) {
            self.by_holder.remove(&(anchor.body, key));
        }
        if let Some(fuse) = old.and_then(fuse) {
            self.fuses.remove(&fuse);
        }
        self.by_holder.extend(new.iter().flat_map(Attachment::anchors).map(|anchor| (anchor.body, key)));
        self.fuses.extend(new.and_then(fuse));
        old
    }
}
