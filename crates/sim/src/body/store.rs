//! The bodies of a world, with a journal of what each was before the current edit or tick.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::parry::bounding_volume;
use rapier3d::parry::partitioning::Bvh;

use crate::geometry::Aabb;
use crate::{Body, BodyId};

/// What some bodies were, in the order of their IDs: `None` for one that did not exist.
pub(crate) type Journal = Vec<(BodyId, Option<Body>)>;

#[derive(Clone, Default)]
pub(crate) struct Bodies {
    all: BTreeMap<BodyId, Body>,
    awake: BTreeSet<BodyId>,
    sleepers: Sleepers,
    journal: BTreeMap<BodyId, Option<Body>>,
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

    /// The bodies whose boxes overlap this one, in the order of their IDs.
    pub(crate) fn near(&self, aabb: Aabb) -> impl Iterator<Item = &Body> {
        self.meeting(move |other| other.overlaps(&aabb))
    }

    /// The bodies whose boxes pass a test, in the order of their IDs. A box that holds one that passes must pass too.
    pub(crate) fn meeting(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &Body> {
        let mut found: Vec<_> = self.awake().filter(|body| test(&body.aabb)).collect();
        self.sleepers_meeting(test, |body| found.push(body));
        found.sort_unstable_by_key(|body| body.id);
        found.into_iter()
    }

    /// Visits the sleeping bodies whose boxes overlap this one. The order depends on the history.
    pub(crate) fn sleepers_near<'a>(&'a self, aabb: Aabb, visit: impl FnMut(&'a Body)) {
        self.sleepers_meeting(|other| other.overlaps(&aabb), visit);
    }

    fn sleepers_meeting<'a>(&'a self, test: impl Fn(&Aabb) -> bool, visit: impl FnMut(&'a Body)) {
        let leaves = self
            .sleepers
            .tree
            .leaves(|node| test(&Aabb { min: node.mins().into(), max: node.maxs().into() }));
        let bodies = leaves.map(|leaf| &self.all[&self.sleepers.ids[leaf as usize]]);
        bodies.filter(|body| test(&body.aabb)).for_each(visit);
    }

    /// Changes a body, if it exists. One that stays asleep must stay where it is.
    pub(crate) fn update(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        let Some(body) = self.all.get_mut(&id) else { return };
        self.journal.entry(id).or_insert_with(|| Some(body.clone()));
        let was_awake = body.is_awake();
        change(body);
        if was_awake != body.is_awake() {
            self.file(id);
        }
    }

    /// Adds, replaces or removes a body, and returns what was there.
    pub(crate) fn set(&mut self, id: BodyId, body: Option<Body>) -> Option<Body> {
        let old = match body {
            Some(body) => self.all.insert(id, body),
            None => self.all.remove(&id),
        };
        self.file(id);
        self.journal.entry(id).or_insert_with(|| old.clone());
        old
    }

    /// Lists a body among the awake or among the sleepers, as it now is.
    fn file(&mut self, id: BodyId) {
        self.awake.remove(&id);
        self.sleepers.remove(id);
        match self.all.get(&id) {
            Some(body) if body.is_awake() => _ = self.awake.insert(id),
            Some(body) => self.sleepers.insert(id, body.aabb),
            None => {}
        }
    }

    /// What each body changed since the last call was before.
    pub(crate) fn take_journal(&mut self) -> Journal {
        std::mem::take(&mut self.journal).into_iter().collect()
    }
}

/// A bounding volume hierarchy of the sleeping bodies, so that a heap costs nothing until something comes near.
#[derive(Clone, Default)]
struct Sleepers {
    tree: Bvh,
    /// The body at each leaf of the tree.
    ids: Vec<BodyId>,
    leaves: BTreeMap<BodyId, u32>,
    free_leaves: Vec<u32>,
}

impl Sleepers {
    fn insert(&mut self, id: BodyId, aabb: Aabb) {
        let leaf = self.free_leaves.pop().unwrap_or_else(|| {
            self.ids.push(id);
            self.ids.len() as u32 - 1
        });
        self.ids[leaf as usize] = id;
        self.leaves.insert(id, leaf);
        self.tree.insert(single_precision(aabb), leaf);
    }

    fn remove(&mut self, id: BodyId) {
        if let Some(leaf) = self.leaves.remove(&id) {
            self.tree.remove(leaf);
            self.free_leaves.push(leaf);
        }
    }
}

/// It is rounded outward, so it holds the exact box.
fn single_precision(aabb: Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(aabb.min.as_vec3().map(f32::next_down), aabb.max.as_vec3().map(f32::next_up))
}
