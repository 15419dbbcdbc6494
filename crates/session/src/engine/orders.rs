//! Sending lines to the simulation, and taking in what it has done.

use anyhow::{Result, bail};
use ejecta_formats::script::{Blueprint, Line};
use ejecta_sim::{Command, Event, Outcome, Warning};

use super::simulation::{Backlog, Done, Order};
use super::{Engine, effects};

/// The sim is behind once this much waits for it. One step at work and one in hand keep it busy, and any more would
/// only stand between the player's shot and its effect.
const FULL_BACKLOG: Backlog = Backlog { steps: 2, others: 4 };
/// A script has no player to take them.
const MOST_UNFELT_BLASTS: usize = 64;

impl Engine {
    /// Starts on a line that changes the world, and does not wait for a sim that has a thread of its own. If the
    /// world refuses the line, that comes as a warning.
    pub fn send(&mut self, line: &Line, starts_press: bool) -> Result<()> {
        let order = self.order_for(line, starts_press)?;
        self.give(order)
    }

    /// As [`send`](Self::send), to take back all the edits of the last press.
    pub(crate) fn undo_press(&mut self) -> Result<()> {
        self.give(Order::UndoPress)
    }

    /// As [`send`](Self::send), to bring back the press that was undone last.
    pub(crate) fn redo_press(&mut self) -> Result<()> {
        self.give(Order::RedoPress)
    }

    /// Records a line that does not go to the world, after those that are still on their way there.
    pub(super) fn record(&mut self, line: &Line) -> Result<()> {
        if self.simulation.is_idle() {
            self.recording.add(line);
            return Ok(());
        }
        self.simulation.give(Order::Record(line.clone()))
    }

    fn give(&mut self, order: Order) -> Result<()> {
        self.simulation.give(order)?;
        self.receive()
    }

    /// Has the sim, which must have caught up, carry out a line, and waits for that.
    pub(super) fn change_world(&mut self, line: &Line) -> Result<Option<Outcome>> {
        let order = self.order_for(line, false)?;
        self.simulation.give(order)?;
        Ok(self.simulation.take_done(true)?.pop().map(|done| self.absorb(done)).transpose()?)
    }

    fn order_for(&mut self, line: &Line, starts_press: bool) -> Result<Order> {
        let command = match line {
            Line::Command(command) => command.clone(),
            Line::Stamp(Blueprint { scene, at, orientation }) => {
                Command::Stamp { model: self.use_blueprint(scene)?, at: *at, orientation: *orientation }
            }
            Line::Spawn { scene, at, velocity } => {
                let (model, orientation) = (self.use_blueprint(scene)?, Default::default());
                Command::Spawn { model, at: *at, orientation, velocity: *velocity }
            }
            _ => bail!("`{line}` does not change the world"),
        };
        command.validate()?;
        Ok(Order::Apply { line: line.clone(), command, starts_press })
    }

    /// Takes in what the sim has done by now.
    pub(crate) fn receive(&mut self) -> Result<()> {
        self.take_in(false)
    }

    /// Waits until the sim has carried out all that was sent.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.take_in(true)
    }

    fn take_in(&mut self, waits: bool) -> Result<()> {
        for done in self.simulation.take_done(waits)? {
            let refusal = self.absorb(done).err();
            self.warnings.extend(refusal.map(|error| error.to_string()));
        }
        Ok(())
    }

    fn absorb(
        &mut self,
        Done { line, command, outcome, events, ticks, laps }: Done,
    ) -> Result<Outcome, ejecta_sim::Error> {
        let outcome = outcome?;
        self.tick_cost = laps.last_tick().unwrap_or(self.tick_cost);
        self.recording.add(&line);
        self.stopwatch.add(&command, &laps, self.simulation.world());
        match outcome.warning {
            Some(Warning::MergedColours(_)) if std::mem::replace(&mut self.has_merged_colours, true) => {}
            Some(first @ Warning::MergedColours(_)) => {
                self.warnings.push(format!("{first}, as later ones will be"))
            }
            other => self.warnings.extend(other.map(|warning| warning.to_string())),
        }
        if let Some(graphics) = &mut self.graphics {
            effects::show(
                &mut graphics.effects,
                &self.simulation.world().model().tree,
                (&command, ticks),
                &outcome,
                &events,
            );
        }
        self.listen(|sound, listener, world| sound.hear(listener, world, &command, &events));
        self.blasts.extend(events.iter().filter_map(|event| match *event {
            Event::Explosion { centre, radius, .. } => Some((centre, radius)),
            _ => None,
        }));
        self.blasts.drain(..self.blasts.len().saturating_sub(MOST_UNFELT_BLASTS));
        if laps.was_busy || !matches!(command, Command::Step(_)) {
            self.loads.world_changed();
        }
        self.edits += u64::from(command.is_edit());
        Ok(outcome)
    }

    /// Whether the sim has carried out all that was sent.
    pub(crate) fn has_caught_up(&self) -> bool {
        self.simulation.backlog() == Backlog::default()
    }

    /// Whether the sim has so much to do that the world's time should wait for it.
    pub(crate) fn is_behind(&self) -> bool {
        let Backlog { steps, others } = self.simulation.backlog();
        steps >= FULL_BACKLOG.steps || others >= FULL_BACKLOG.others
    }

    /// The seconds of the world that a frame can afford.
    pub(crate) fn affordable_seconds(&self) -> f64 {
        let ticks =
            self.options.tick_budget.map_or(f64::INFINITY, |budget| budget.div_duration_f64(self.tick_cost));
        ticks.max(1.0) / f64::from(ejecta_sim::TICKS_PER_SECOND)
    }

    /// How many orders other than steps the world does not show yet.
    pub(crate) fn unanswered(&self) -> usize {
        self.simulation.backlog().others
    }
}
