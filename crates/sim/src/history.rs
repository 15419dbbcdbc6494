//! Undo, redo and rewind.
//!
//! Every edit and every tick leaves a [`Delta`]: what it replaced. Reverting a delta yields the
//! delta that reverts that, which is all that redo needs.

use std::collections::VecDeque;
use std::sync::Arc;

use ejecta_octree::{Edit, Palette, Patch};

use crate::bodies::Journal;
use crate::load::{Pace, Record};
use crate::{Body, Bomb, MAX_REWIND, Scorch, Warning, World};

/// The small state of a world, which every delta keeps whole.
#[derive(Clone)]
pub(crate) struct Ledger {
    pub tick: u64,
    pub edits: u64,
    pub pace: Pace,
    /// The tick of the last edit, blast or collapse under load.
    pub last_upset: u64,
    pub removed_voxels: u64,
    pub next_body: u64,
    pub bombs: Vec<Bomb>,
    pub scorches: Arc<[Scorch]>,
    pub load: Arc<Record>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Edit,
    Tick,
    /// Changes nothing, and marks the moment that an undo went back to, where its redo starts.
    Undone,
}

/// What one edit or tick replaced.
struct Delta {
    kind: Kind,
    /// Whether later ticks, too old to be rewound one by one, were folded into it.
    is_folded: bool,
    ledger: Ledger,
    palette: Palette,
    /// Oldest first.
    patches: Vec<Patch>,
    bodies: Journal,
    /// The memory that the patches and the bodies' old voxels hold.
    voxel_bytes: usize,
}

impl Delta {
    fn bytes(&self) -> u64 {
        // The nodes of a B-tree are about half full when its keys come in order.
        let bodies = 2 * self.bodies.len() * size_of::<Body>();
        (size_of::<Self>() + bodies + size_of_val(&*self.ledger.bombs) + self.voxel_bytes) as u64
    }

    fn fold(&mut self, later: Self) {
        self.is_folded = true;
        self.patches.extend(later.patches);
        self.voxel_bytes += later.voxel_bytes;
        for (id, body) in later.bodies {
            self.bodies.entry(id).or_insert(body);
        }
    }
}

#[derive(Default)]
pub(crate) struct History {
    /// Oldest first. No tick in it stands alone: each is folded into the edit before it.
    past: VecDeque<Delta>,
    /// Oldest first, and all later than `past`. It has at most `MAX_REWIND` ticks.
    recent: VecDeque<Delta>,
    recent_ticks: u32,
    edits: usize,
    /// For each undo, the deltas that bring back what it reverted, the earliest last.
    redos: Vec<Vec<Delta>>,
    bytes: u64,
    /// Of the edit or tick under way.
    patches: Vec<Patch>,
    voxel_bytes: usize,
}

impl History {
    /// Counts memory that only the history will hold once the edit or tick under way ends.
    pub(crate) fn retain_bytes(&mut self, bytes: usize) {
        self.voxel_bytes += bytes;
    }

    fn push(&mut self, delta: Delta) {
        self.bytes += delta.bytes();
        self.edits += usize::from(delta.kind == Kind::Edit);
        self.recent_ticks += u32::from(delta.kind == Kind::Tick);
        if delta.is_folded { &mut self.past } else { &mut self.recent }.push_back(delta);
        while self.recent_ticks > MAX_REWIND {
            self.age();
        }
    }

    fn pop(&mut self) -> Option<Delta> {
        let delta = self.recent.pop_back().or_else(|| self.past.pop_back())?;
        self.discount(&delta);
        Some(delta)
    }

    fn discount(&mut self, delta: &Delta) {
        self.bytes -= delta.bytes();
        self.edits -= usize::from(delta.kind == Kind::Edit);
        self.recent_ticks -= u32::from(delta.kind == Kind::Tick);
    }

    /// Moves the oldest recent delta into the past.
    fn age(&mut self) {
        let Some(mut delta) = self.recent.pop_front() else { return };
        if delta.kind != Kind::Tick {
            // A redo must put it back among the past even if no tick follows it.
            delta.is_folded = true;
            return self.past.push_back(delta);
        }
        self.discount(&delta);
        if let Some(earlier) = self.past.back_mut() {
            self.bytes -= earlier.bytes();
            earlier.fold(delta);
            self.bytes += earlier.bytes();
        }
    }

    fn drop_redos(&mut self) {
        self.bytes -= self.redos.drain(..).flatten().map(|delta| delta.bytes()).sum::<u64>();
    }

    /// Forgets the oldest moments until the rest fit. The last edit is kept whatever its size.
    fn trim(&mut self, budget: u64) {
        while self.bytes > budget {
            match self.past.front().map(|oldest| oldest.kind) {
                Some(Kind::Edit) if self.edits == 1 => {}
                // Only the last mark can be one that a redo still needs.
                Some(Kind::Undone) if !self.redos.is_empty() && self.undo_marks() == 1 => {
                    self.drop_redos();
                    continue;
                }
                Some(_) => {
                    if let Some(oldest) = self.past.pop_front() {
                        self.discount(&oldest);
                    }
                    continue;
                }
                None => {}
            }
            if self.recent.is_empty() {
                return;
            }
            self.age();
        }
    }

    fn undo_marks(&self) -> usize {
        self.past.iter().chain(&self.recent).filter(|delta| delta.kind == Kind::Undone).count()
    }
}

impl World {
    /// Runs an edit or a tick, and keeps what it replaces.
    pub(crate) fn record(&mut self, kind: Kind, change: impl FnOnce(&mut Self)) {
        if kind == Kind::Edit {
            self.history.drop_redos();
        }
        let delta = self.delta_of(kind, change);
        self.history.push(delta);
        self.history.trim(self.settings.history_budget);
    }

    fn delta_of(&mut self, kind: Kind, change: impl FnOnce(&mut Self)) -> Delta {
        let (ledger, palette) = (self.ledger.clone(), self.model.palette.clone());
        change(self);
        Delta {
            kind,
            is_folded: false,
            ledger,
            palette,
            patches: std::mem::take(&mut self.history.patches),
            bodies: self.bodies.take_journal(),
            voxel_bytes: std::mem::take(&mut self.history.voxel_bytes),
        }
    }

    /// The one way to change the standing tree, so that history and meshes hear of every change.
    pub(crate) fn edit_tree(&mut self, change: impl FnOnce(&mut Edit<'_>, &mut Palette)) {
        let mut edit = self.model.tree.recorded_edit();
        change(&mut edit, &mut self.model.palette);
        let (changes, patch) = edit.finish_with_patch();
        self.pending.world.merge(changes);
        if !patch.is_empty() {
            self.history.retain_bytes(patch.heap_bytes());
            self.history.patches.push(patch);
        }
    }

    /// Puts back what a delta holds, and returns its opposite.
    fn revert(&mut self, delta: Delta) -> Delta {
        self.forget_caches();
        let opposite = self.delta_of(delta.kind, |world| {
            if !delta.patches.is_empty() {
                world.edit_tree(|edit, _| delta.patches.iter().rev().for_each(|patch| edit.restore(patch)));
            }
            world.pending.palette_changed |= world.model.palette != delta.palette;
            world.model.palette = delta.palette;
            world.ledger = delta.ledger;
            for (id, body) in delta.bodies {
                let solid = body.as_ref().map(|body| body.solid.clone());
                let old = world.bodies.set(id, body).map(|old| old.solid);
                if old.as_ref().map(Arc::as_ptr) == solid.as_ref().map(Arc::as_ptr) {
                    continue;
                }
                if let Some(old) = old {
                    world.history.retain_bytes(old.model.tree.heap_bytes());
                    world.pending.body_removed(id);
                }
                if solid.is_some() {
                    world.pending.body_added(id);
                }
            }
        });
        Delta { is_folded: delta.is_folded, ..opposite }
    }

    /// Reverts deltas up to and including the last of one kind.
    fn revert_through(&mut self, kind: Kind) -> Vec<Delta> {
        let mut opposites = Vec::new();
        while let Some(delta) = self.history.pop() {
            let is_last = delta.kind == kind;
            opposites.push(self.revert(delta));
            if is_last {
                break;
            }
        }
        opposites
    }

    pub(crate) fn undo(&mut self) -> Option<Warning> {
        if !self.can_undo() {
            return Some(Warning::NothingToUndo);
        }
        let opposites = self.revert_through(Kind::Edit);
        self.history.bytes += opposites.iter().map(Delta::bytes).sum::<u64>();
        self.history.redos.push(opposites);
        let mark = self.delta_of(Kind::Undone, |_| {});
        self.history.push(mark);
        None
    }

    pub(crate) fn redo(&mut self) -> Option<Warning> {
        let Some(opposites) = self.history.redos.pop() else { return Some(Warning::NothingToRedo) };
        self.revert_through(Kind::Undone);
        for opposite in opposites.into_iter().rev() {
            self.history.bytes -= opposite.bytes();
            let delta = self.revert(opposite);
            self.history.push(delta);
        }
        None
    }

    pub(crate) fn rewind(&mut self, asked: u32) -> Option<Warning> {
        let done = asked.min(self.rewindable_ticks());
        for _ in 0..done {
            let later: Vec<_> = self.bodies.awake().map(|body| (body.id, body.pose())).collect();
            if self.revert_through(Kind::Tick).iter().any(|delta| delta.kind == Kind::Undone) {
                self.history.drop_redos();
            }
            // Time runs backward, so the pose to draw from is the one just left.
            for (id, pose) in later {
                self.bodies.update(id, |body| body.motion.previous_pose = pose);
            }
            self.bodies.take_journal();
        }
        (done < asked).then_some(Warning::ShortRewind { asked, done })
    }

    /// How many edits are in effect. Undo, redo and rewind restore it, so a caller can note it and
    /// later undo everything since.
    pub fn edit_count(&self) -> u64 {
        self.ledger.edits
    }

    /// Whether [`Command::Undo`](crate::Command::Undo) would do anything.
    pub fn can_undo(&self) -> bool {
        self.history.edits > 0
    }

    /// Whether [`Command::Redo`](crate::Command::Redo) would do anything.
    pub fn can_redo(&self) -> bool {
        !self.history.redos.is_empty()
    }

    /// How far [`Command::Rewind`](crate::Command::Rewind) can go.
    pub fn rewindable_ticks(&self) -> u32 {
        self.history.recent_ticks
    }

    /// An estimate of the memory that undo, redo and rewind hold.
    pub fn history_bytes(&self) -> u64 {
        self.history.bytes
    }
}
