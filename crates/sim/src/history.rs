//! Undo, redo, and travel along the timeline.
//!
//! Every edit and every tick leaves a [`Delta`]: what it replaced. Reverting a delta yields the
//! delta that reverts that, which is all that redo and seeking forward need.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::fracture::Loads;
use crate::load::Queue;
use crate::matter::{Matter, Undo};
use crate::{Bomb, MAX_REWIND, Warning};

/// About what a delta takes by itself, and for each bomb and load. These are fixed numbers, so that every platform
/// forgets the same moments.
const DELTA_BYTES: usize = 300;
const BOMB_BYTES: usize = 56;
const LOAD_BYTES: usize = 40;

/// The small state of a world, which every delta keeps whole.
#[derive(Clone)]
pub(crate) struct Globals {
    pub tick: u64,
    pub edits: u64,
    pub bombs: Vec<Bomb>,
    pub shard_loads: Loads,
    pub load_queue: Arc<Queue>,
    /// The level of the water that the sleepers came to rest in.
    pub water_level: Option<f32>,
}

/// All that the history can put back.
pub(crate) struct Present {
    pub matter: Matter,
    pub globals: Globals,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Edit,
    Tick,
    /// Steering, which is taken back with the tick or the edit before it.
    Control,
    /// Changes nothing, and marks the moment that an undo went back to, where its redo starts.
    Undone,
}

/// What one edit or tick replaced.
struct Delta {
    kind: Kind,
    /// Whether later ticks, too old to be rewound one by one, were folded into it.
    is_folded: bool,
    globals: Globals,
    matter: Undo,
}

impl Delta {
    /// Runs an edit or a tick, and keeps what it replaces.
    fn of(kind: Kind, present: &mut Present, change: impl FnOnce(&mut Present)) -> Self {
        let (globals, checkpoint) = (present.globals.clone(), present.matter.checkpoint());
        change(present);
        Self { kind, is_folded: false, globals, matter: present.matter.take_undo(checkpoint) }
    }

    /// Puts back what it holds, and returns its opposite.
    fn revert(self, present: &mut Present) -> Self {
        let opposite = Self::of(self.kind, present, |present| {
            present.matter.restore(self.matter);
            present.globals = self.globals;
        });
        Self { is_folded: self.is_folded, ..opposite }
    }

    fn bytes(&self) -> u64 {
        let globals = self.globals.bombs.len() * BOMB_BYTES + self.globals.shard_loads.len() * LOAD_BYTES;
        (DELTA_BYTES + globals + self.matter.bytes()) as u64
    }

    fn fold(&mut self, later: Self) {
        self.is_folded = true;
        self.matter.fold(later.matter);
    }
}

pub(crate) struct History {
    /// Oldest first. No tick in it stands alone: each is folded into the edit before it.
    past: VecDeque<Delta>,
    /// Oldest first, and all later than `past`. It has at most `timeline` ticks.
    recent: VecDeque<Delta>,
    recent_ticks: u32,
    edits: usize,
    /// For each undo, the deltas that bring back what it reverted, the earliest last.
    redos: Vec<Vec<Delta>>,
    /// For each tick that has been rewound, the deltas that bring it back. In both lists the earliest is last.
    future: Vec<Vec<Delta>>,
    /// How many deltas of steering have been recorded since the last rewind. A step into the future takes them back.
    detours: usize,
    /// How many ticks are kept one by one.
    pub timeline: u32,
    bytes: u64,
}

impl Default for History {
    fn default() -> Self {
        let (past, recent, recent_ticks, edits, redos, future, detours, bytes) = Default::default();
        Self { past, recent, recent_ticks, edits, redos, future, detours, timeline: MAX_REWIND, bytes }
    }
}

impl History {
    /// Runs an edit or a tick, and keeps what it replaces.
    pub(crate) fn record(&mut self, kind: Kind, present: &mut Present, change: impl FnOnce(&mut Present)) {
        if kind == Kind::Edit {
            self.drop_redos();
        }
        if kind == Kind::Control && !self.future.is_empty() {
            self.detours += 1;
        } else {
            self.drop_future();
        }
        self.push(Delta::of(kind, present, change));
        self.trim(present.matter.settings.history_budget);
    }

    pub(crate) fn undo(&mut self, present: &mut Present) -> Option<Warning> {
        if !self.can_undo() {
            return Some(Warning::NothingToUndo);
        }
        self.drop_future();
        let opposites = self.revert_through(Kind::Edit, present);
        self.bytes += opposites.iter().map(Delta::bytes).sum::<u64>();
        self.redos.push(opposites);
        self.push(Delta::of(Kind::Undone, present, |_| {}));
        None
    }

    pub(crate) fn redo(&mut self, present: &mut Present) -> Option<Warning> {
        let Some(opposites) = self.redos.pop() else { return Some(Warning::NothingToRedo) };
        self.drop_future();
        self.revert_through(Kind::Undone, present);
        self.bring_back(opposites, present);
        None
    }

    fn bring_back(&mut self, opposites: Vec<Delta>, present: &mut Present) {
        for opposite in opposites.into_iter().rev() {
            self.bytes -= opposite.bytes();
            self.push(opposite.revert(present));
        }
    }

    /// Goes forward through ticks that were rewound, and the edits among them.
    pub(crate) fn fast_forward(&mut self, asked: u32, present: &mut Present) -> Option<Warning> {
        let done = asked.min(self.replayable_ticks());
        for opposites in self.future.split_off(self.future.len() - done as usize).into_iter().rev() {
            self.take_back_detours(present);
            self.bring_back(opposites, present);
        }
        (done < asked).then_some(Warning::ShortSeek { asked, done })
    }

    fn take_back_detours(&mut self, present: &mut Present) {
        for _ in 0..std::mem::take(&mut self.detours) {
            self.pop().map(|detour| detour.revert(present));
        }
    }

    pub(crate) fn rewind(&mut self, asked: u32, present: &mut Present) -> Option<Warning> {
        let done = asked.min(self.recent_ticks);
        for _ in 0..done {
            let later: Vec<_> = present.matter.bodies().awake().map(|body| (body.id, body.pose())).collect();
            self.take_back_detours(present);
            let opposites = self.revert_through(Kind::Tick, present);
            if opposites.iter().any(|delta| delta.kind == Kind::Undone) {
                self.drop_redos();
            }
            self.bytes += opposites.iter().map(Delta::bytes).sum::<u64>();
            self.future.push(opposites);
            // Time runs backward, so the pose to draw from is the one just left. That is nothing to undo.
            Delta::of(Kind::Tick, present, |present| {
                for (id, pose) in later {
                    present.matter.update_body(id, |body, _| body.motion.previous_pose = pose);
                }
            });
        }
        (done < asked).then_some(Warning::ShortRewind { asked, done })
    }

    /// One that answers every question as this does, but holds no delta, and so must not be travelled through.
    pub(crate) fn summary(&self) -> Self {
        let redos = self.redos.first().map(|_| Vec::new()).into_iter().collect();
        Self {
            recent_ticks: self.recent_ticks,
            edits: self.edits,
            redos,
            future: self.future.iter().map(|_| Vec::new()).collect(),
            timeline: self.timeline,
            bytes: self.bytes,
            ..Self::default()
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.edits > 0
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub(crate) fn rewindable_ticks(&self) -> u32 {
        self.recent_ticks
    }

    pub(crate) fn replayable_ticks(&self) -> u32 {
        self.future.len() as u32
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reverts deltas up to and including the last of one kind.
    fn revert_through(&mut self, kind: Kind, present: &mut Present) -> Vec<Delta> {
        let mut opposites = Vec::new();
        while let Some(delta) = self.pop() {
            let is_last = delta.kind == kind;
            opposites.push(delta.revert(present));
            if is_last {
                break;
            }
        }
        opposites
    }

    fn push(&mut self, delta: Delta) {
        self.bytes += delta.bytes();
        self.edits += usize::from(delta.kind == Kind::Edit);
        self.recent_ticks += u32::from(delta.kind == Kind::Tick);
        if delta.is_folded { &mut self.past } else { &mut self.recent }.push_back(delta);
        while self.recent_ticks > self.timeline {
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
        if !matches!(delta.kind, Kind::Tick | Kind::Control) {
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

    fn drop_future(&mut self) {
        self.bytes -= self.future.drain(..).flatten().map(|delta| delta.bytes()).sum::<u64>();
        self.detours = 0;
    }

    /// Forgets the oldest moments until the rest fit. The last edit is kept whatever its size.
    fn trim(&mut self, budget: u64) {
        if self.bytes > budget.saturating_add(budget / 8) {
            self.drop_future();
        }
        // While there is a future, nothing is folded into the past: a detour could not be taken back from there.
        while self.bytes > budget && self.future.is_empty() {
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
