//! Carries out orders on the world that it owns.

use std::sync::Arc;

use ejecta_formats::script::Line;
use ejecta_sim::{Command, Error, Event, Outcome, World};

use super::presses::Presses;
use crate::engine::stopwatch::Laps;
use crate::host::Host;

pub(crate) enum Order {
    Apply {
        /// What the recording gets.
        line: Line,
        command: Command,
        /// Whether it is the first edit of a press of the button.
        starts_press: bool,
    },
    /// Does nothing but come back in its turn, so that a line keeps its place in the recording.
    Record(Line),
    /// Takes back all that the last press did.
    UndoPress,
    /// Brings back the press that was undone last.
    RedoPress,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Step,
    /// What comes with every frame or tick, and takes no time.
    Light,
    Other,
}

impl Order {
    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Apply { command: Command::Step(_), .. } => Kind::Step,
            Self::Record(_) | Self::Apply { command: Command::Carry(_) | Command::Shove { .. }, .. } => {
                Kind::Light
            }
            _ => Kind::Other,
        }
    }
}

/// A command that the world has been given, and what came of it.
pub(crate) struct Done {
    pub line: Line,
    pub command: Command,
    pub outcome: Result<Outcome, Error>,
    pub events: Vec<Event>,
    /// By how many ticks it moved the world, forward or back.
    pub ticks: i64,
    pub laps: Laps,
}

pub(crate) struct Runner {
    pub(super) world: World,
    presses: Presses,
    host: Arc<dyn Host>,
}

impl Runner {
    pub(super) fn new(world: World, host: Arc<dyn Host>) -> Self {
        Self { world, presses: Presses::default(), host }
    }

    pub(super) fn carry_out(&mut self, order: Order, done: &mut Vec<Done>) {
        let edits = self.world.edit_count();
        match order {
            Order::Apply { line, command, starts_press } => {
                if starts_press {
                    self.presses.begin(edits);
                }
                done.push(self.apply(line, command));
            }
            Order::Record(line) => {
                let (outcome, events, laps) = Default::default();
                done.push(Done {
                    line,
                    command: Command::Step(0),
                    outcome: Ok(outcome),
                    events,
                    ticks: 0,
                    laps,
                });
            }
            Order::UndoPress => {
                while self.world.edit_count() > self.presses.undo_goal(edits) && self.world.can_undo() {
                    done.push(self.apply(Line::Command(Command::Undo), Command::Undo));
                }
            }
            Order::RedoPress => {
                while self.world.edit_count() < self.presses.redo_goal(edits) && self.world.can_redo() {
                    done.push(self.apply(Line::Command(Command::Redo), Command::Redo));
                }
            }
        }
    }

    fn apply(&mut self, line: Line, command: Command) -> Done {
        let before = self.world.tick();
        let (outcome, laps) = Laps::of(&mut self.world, &command, &*self.host);
        let ticks = self.world.tick() as i64 - before as i64;
        Done { line, command, outcome, events: self.world.take_events(), ticks, laps }
    }
}
