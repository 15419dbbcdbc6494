//! Keeping what an edit or a tick replaces, and putting it back.

use std::sync::Arc;

use ejecta_octree::{Palette, Patch, Region};

use super::{AsBuilt, Change, Counts, Matter, Notice, Scorches};
use crate::attachment::AttachmentJournal;
use crate::body::Journal;
use crate::shard::CrackJournal;

/// About what an entry of each journal takes. These are fixed numbers, so that every platform forgets the same moments.
const BODY_BYTES: usize = 280;
const CRACK_BYTES: usize = 32;
const ATTACHMENT_BYTES: usize = 240;

/// The large things that have been replaced, oldest first.
#[derive(Default)]
pub(super) struct Replaced {
    pub patches: Vec<Patch>,
    pub cracks: CrackJournal,
    pub attachments: AttachmentJournal,
    /// The memory of the patches, and of all else that only the history holds.
    pub bytes: usize,
}

/// The small things, which are kept whole.
pub(crate) struct Checkpoint {
    palette: Palette,
    as_built: Arc<AsBuilt>,
    scorches: Scorches,
    counts: Counts,
}

/// All that it takes to go back to a checkpoint.
pub(crate) struct Undo {
    checkpoint: Checkpoint,
    replaced: Replaced,
    bodies: Journal,
}

impl Undo {
    pub(crate) fn bytes(&self) -> usize {
        let Replaced { cracks, attachments, bytes, .. } = &self.replaced;
        bytes
            + self.bodies.len() * BODY_BYTES
            + cracks.len() * CRACK_BYTES
            + attachments.len() * ATTACHMENT_BYTES
    }

    /// Makes this one undo `later` too.
    pub(crate) fn fold(&mut self, mut later: Self) {
        self.replaced.patches.extend(later.replaced.patches);
        self.replaced.cracks.extend(later.replaced.cracks);
        for (key, attachment) in later.replaced.attachments {
            self.replaced.attachments.entry(key).or_insert(attachment);
        }
        self.replaced.bytes += later.replaced.bytes;
        later.bodies.retain(|(id, _)| self.bodies.binary_search_by_key(id, |(known, _)| *known).is_err());
        if !later.bodies.is_empty() {
            self.bodies.extend(later.bodies);
            self.bodies.sort_by_key(|(id, _)| *id);
        }
    }
}

impl Matter {
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            palette: self.standing.palette.clone(),
            as_built: self.as_built.clone(),
            scorches: self.scorches.clone(),
            counts: self.counts,
        }
    }

    /// What undoes all since the last call, when `checkpoint` was taken.
    pub(crate) fn take_undo(&mut self, checkpoint: Checkpoint) -> Undo {
        Undo { checkpoint, replaced: std::mem::take(&mut self.replaced), bodies: self.bodies.take_journal() }
    }

    /// Puts everything back. That is a change like any other, so it can be undone in its turn.
    pub(crate) fn restore(&mut self, Undo { checkpoint, replaced, bodies }: Undo) {
        let palette_changed = self.standing.palette != checkpoint.palette;
        if palette_changed || !replaced.patches.is_empty() {
            let meshes = self.edit_standing(|edit, palette| {
                replaced.patches.iter().rev().for_each(|patch| edit.restore(patch));
                *palette = checkpoint.palette;
            });
            let change = Change::Built { palette_changed };
            self.outbox.notify(Notice { body: None, bounds: Region::WORLD.into(), change, meshes });
        }
        (self.as_built, self.scorches, self.counts) =
            (checkpoint.as_built, checkpoint.scorches, checkpoint.counts);
        for (cell, bricks) in replaced.cracks.into_iter().rev() {
            Arc::make_mut(&mut self.cracks).set(cell, bricks, &mut self.replaced.cracks);
        }
        for (key, attachment) in replaced.attachments {
            self.set_attachment(key, attachment);
        }
        for (id, body) in bodies {
            let old = self.bodies.set(id, body);
            let [old, new] = [old.as_ref(), self.bodies.get(id)];
            if old.map(|body| Arc::as_ptr(&body.solid)) == new.map(|body| Arc::as_ptr(&body.solid)) {
                continue;
            }
            self.replaced.bytes += old.map_or(0, |old| old.model().tree.nominal_bytes() as usize);
            old.map(Notice::gone)
                .into_iter()
                .chain(new.map(Notice::added))
                .for_each(|n| self.outbox.notify(n));
        }
    }
}
