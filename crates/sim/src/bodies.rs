//! The bodies of a world, with a journal of what each was before the current edit or tick.

use std::collections::{BTreeMap, BTreeSet};

use crate::pose::Aabb;
use crate::{Body, BodyId};

/// What some bodies were: `None` for one that did not exist.
pub(crate) type Journal = BTreeMap<BodyId, Option<Body>>;

#[derive(Default)]
pub(crate) struct Bodies {
    all: BTreeMap<BodyId, Body>,
    awake: BTreeSet<BodyId>,
    journal: Journal,
}

impl Bodies {
    pub(crate) fn get(&self, id: BodyId) -> Option<&Body> {
        self.all.get(&id)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Body> {
        self.all.values()
    }

    pub(crate) fn awake(&self) -> impl ExactSizeIterator<Item = &Body> {
        self.awake.iter().map(|id| &self.all[id])
    }

    pub(crate) fn awake_ids(&self) -> Vec<BodyId> {
        self.awake.iter().copied().collect()
    }

    /// The bodies whose boxes overlap this one.
    pub(crate) fn near(&self, aabb: Aabb) -> impl Iterator<Item = &Body> {
        self.iter().filter(move |body| body.aabb.overlaps(&aabb))
    }

    /// Changes a body, if it exists.
    pub(crate) fn update(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        let Some(body) = self.all.get_mut(&id) else { return };
        self.journal.entry(id).or_insert_with(|| Some(body.clone()));
        let was_awake = body.is_awake();
        change(body);
        match (was_awake, body.is_awake()) {
            (false, true) => self.awake.insert(id),
            (true, false) => self.awake.remove(&id),
            _ => false,
        };
    }

    /// Adds, replaces or removes a body, and returns what was there.
    pub(crate) fn set(&mut self, id: BodyId, body: Option<Body>) -> Option<Body> {
        match &body {
            Some(body) if body.is_awake() => self.awake.insert(id),
            _ => self.awake.remove(&id),
        };
        let old = match body {
            Some(body) => self.all.insert(id, body),
            None => self.all.remove(&id),
        };
        self.journal.entry(id).or_insert_with(|| old.clone());
        old
    }

    /// What each body changed since the last call was before.
    pub(crate) fn take_journal(&mut self) -> Journal {
        std::mem::take(&mut self.journal)
    }
}
