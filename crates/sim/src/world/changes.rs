//! What has to be meshed again.

use std::collections::BTreeMap;

use ejecta_octree::{Changes, VolumeChange, VolumeId};

use crate::matter::{Change, Notice};
use crate::{Body, BodyId, World};

/// The net change to a world's voxels over some commands. A body is in at most one list.
///
/// Show all of it in one frame: a piece leaves `world` and comes in `added` at the same moment.
/// Poses are not here, since they change every tick: read them from [`World::bodies`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldChanges {
    /// Where the standing world changed.
    pub world: Changes,
    /// Whether the standing world's palette changed.
    pub palette_changed: bool,
    /// Bodies to mesh whole: new ones, and those whose voxels an undo, redo or rewind replaced.
    pub added: Vec<BodyId>,
    /// Bodies that were carved.
    pub changed: Vec<(BodyId, Changes)>,
    /// Bodies that are gone.
    pub removed: Vec<BodyId>,
}

impl WorldChanges {
    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        let same_bodies = self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty();
        self.world.is_empty() && !self.palette_changed && same_bodies
    }

    /// The same by volume, for `Hull::submit_all` of `ejecta-hull`. Call it before `world` changes again.
    pub fn volumes<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (VolumeId, VolumeChange<'a>)> {
        let standing = (!self.world.is_empty() || self.palette_changed)
            .then(|| (VolumeId::WORLD, VolumeChange::Edited(world.model(), &self.world)));
        let model = |id| world.body(id).map(Body::model);
        let added = self.added.iter().filter_map(move |&id| Some((id, VolumeChange::Added(model(id)?))));
        let carved = self
            .changed
            .iter()
            .filter_map(move |(id, changes)| Some((*id, VolumeChange::Edited(model(*id)?, changes))));
        let removed = self.removed.iter().map(|&id| (id, VolumeChange::Removed));
        standing.into_iter().chain(removed.chain(added).chain(carved).map(|(id, change)| (id.into(), change)))
    }
}

enum BodyChange {
    /// The caller has never heard of it.
    New,
    Replaced,
    Carved(Changes),
    Removed,
}

/// Gathers notices into [`WorldChanges`], until those are taken.
#[derive(Default)]
pub(crate) struct StaleMeshes {
    world: Changes,
    palette_changed: bool,
    bodies: BTreeMap<BodyId, BodyChange>,
}

impl StaleMeshes {
    pub(crate) fn add(&mut self, Notice { body, change, meshes, .. }: Notice) {
        let Some(id) = body else {
            self.palette_changed |= matches!(change, Change::Built { palette_changed: true });
            return self.world.merge(meshes);
        };
        match change {
            Change::Built { .. } => {
                self.bodies
                    .entry(id)
                    .and_modify(|old| *old = BodyChange::Replaced)
                    .or_insert(BodyChange::New);
            }
            Change::Damaged | Change::Loosened => {
                let change = self.bodies.entry(id).or_insert(BodyChange::Carved(Changes::default()));
                if let BodyChange::Carved(all) = change {
                    all.merge(meshes);
                }
            }
            Change::Gone { .. } => {
                if let Some(BodyChange::New) = self.bodies.insert(id, BodyChange::Removed) {
                    self.bodies.remove(&id);
                }
            }
        }
    }

    pub(crate) fn take(&mut self) -> WorldChanges {
        let Self { world, palette_changed, bodies } = std::mem::take(self);
        let mut changes = WorldChanges { world, palette_changed, ..WorldChanges::default() };
        for (id, change) in bodies {
            match change {
                BodyChange::New | BodyChange::Replaced => changes.added.push(id),
                BodyChange::Carved(carved) => changes.changed.push((id, carved)),
                BodyChange::Removed => changes.removed.push(id),
            }
        }
        changes
    }
}
