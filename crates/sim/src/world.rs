//! The world, and the door that every command goes through.
//!
//! This module and [`tick`] only put the passes in order. A pass is a function of the data that it reads. It changes
//! voxels through [`Matter`](crate::matter::Matter), and [`Caches::dispatch_notices`] takes the news to all that depends on them.

mod caches;
mod changes;
mod hashes;
mod inspection;
mod queries;
mod snapshot;
mod state;
mod tick;
mod walker;

use ejecta_octree::{Ball, Model, Region};

use self::caches::Caches;
pub use self::changes::WorldChanges;
pub use self::inspection::ShardOutline;
pub use self::queries::Counters;
pub use self::snapshot::Snapshot;
pub use self::state::{BodyState, CellCracks, State};
pub use self::tick::Pass;
pub use self::walker::Walker;
use crate::error::check_palette;
use crate::geometry::voxel_centre;
use crate::history::{History, Kind, Present};
use crate::{Bomb, Command, Error, Event, Outcome, Settings, Warning, damage};

/// A standing model, the bodies that have come loose from it, and their history. It is `Send + Sync`.
pub struct World {
    present: Present,
    history: History,
    caches: Caches,
}

impl World {
    /// A world in which `model` stands as it is, floating parts included.
    ///
    /// # Errors
    /// If a setting is out of range, or the model uses an ID that its palette lacks.
    pub fn new(model: Model, settings: Settings) -> Result<Self, Error> {
        Self::from_state(State::new(model, settings))
    }

    /// Carries out a command.
    ///
    /// # Errors
    /// If it fails [`Command::validate`], names a body that does not exist, or stamps a model that uses an ID which its
    /// palette lacks. Nothing has changed then.
    pub fn apply(&mut self, command: &Command) -> Result<Outcome, Error> {
        self.apply_with_progress(command, &mut |_| {})
    }

    /// The same, but it calls `finished` after each pass of each tick. A world has no clock, so this is how a caller
    /// that has one finds out where the time goes.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn apply_with_progress(
        &mut self,
        command: &Command,
        finished: &mut dyn FnMut(Pass),
    ) -> Result<Outcome, Error> {
        command.validate()?;
        match *command {
            Command::Ball { centre, radius, fill } => {
                self.edit(|now| damage::fill(&mut now.matter, &Ball::new(centre, radius), fill));
            }
            Command::Box { corners: [a, b], fill } => {
                self.edit(|now| damage::fill(&mut now.matter, &Region::between(a, b), fill));
            }
            Command::Blast { centre, radius } => {
                self.edit(|now| {
                    damage::blast(&mut now.matter, &mut now.globals.scorches, voxel_centre(centre), radius)
                });
            }
            Command::Shoot { tool, origin, direction, radius } => {
                self.edit(|now| {
                    damage::shoot(
                        &mut now.matter,
                        &mut now.globals.scorches,
                        tool,
                        [origin, direction],
                        radius,
                    )
                });
            }
            Command::Stamp { ref model, at, orientation } => {
                check_palette(model, "the blueprint")?;
                self.edit(|now| damage::stamp(&mut now.matter, model, at, orientation));
            }
            Command::Throw { origin, velocity } => {
                self.edit(|now| now.globals.bombs.push(Bomb::new(origin, velocity)))
            }
            Command::Push { body, point, impulse } => {
                self.body(body).ok_or(Error::NoSuchBody(body))?;
                self.edit(|now| {
                    now.matter
                        .update_body(body, |it, settings| it.push(point.into(), impulse.into(), settings))
                });
            }
            Command::Step(ticks) => self.run_ticks(ticks, finished),
            Command::SetPhysics(on) => self.present.matter.settings.physics = on,
            Command::SetCollapse(on) => self.present.matter.settings.collapse = on,
            Command::Rewind(ticks) => {
                self.travel(ticks.min(self.rewindable_ticks()) > 0, |history, now| history.rewind(ticks, now))
            }
            Command::Resync => self.resync()?,
            Command::Undo => self.travel(self.can_undo(), History::undo),
            Command::Redo => self.travel(self.can_redo(), History::redo),
        }
        Ok(std::mem::take(&mut self.present.matter.outbox.outcome))
    }

    fn edit(&mut self, change: impl FnOnce(&mut Present)) {
        self.history.record(Kind::Edit, &mut self.present, |now| {
            now.globals.edits += 1;
            change(now);
            now.matter.keep_body_budget();
            self.caches.dispatch_notices(now);
        });
    }

    /// Undoes, redoes or rewinds. If that gets anywhere, nothing that was derived from the state holds any longer.
    fn travel(
        &mut self,
        gets_anywhere: bool,
        go: impl FnOnce(&mut History, &mut Present) -> Option<Warning>,
    ) {
        self.present.matter.outbox.outcome.warning = go(&mut self.history, &mut self.present);
        if gets_anywhere {
            self.caches.start_over(&mut self.present.matter);
        }
    }

    /// Goes on as a world that is opened from this one's state would, by becoming that world. The voxels are the same,
    /// so the history still applies and no mesh is stale.
    fn resync(&mut self) -> Result<(), Error> {
        let Self { mut present, caches, .. } = Self::from_state(self.state())?;
        present.globals.edits = self.present.globals.edits;
        present.matter.outbox = std::mem::take(&mut self.present.matter.outbox);
        self.caches = Caches { stale_meshes: std::mem::take(&mut self.caches.stale_meshes), ..caches };
        self.present = present;
        Ok(())
    }

    /// What changed since the last call, or since the world was made. The first call lists the
    /// bodies of a [`State`] as added, but not the standing model.
    pub fn take_changes(&mut self) -> WorldChanges {
        self.caches.stale_meshes.take()
    }

    /// The events since the last call, oldest first. If more than 65,536 gather, the oldest go.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.present.matter.outbox.take_events()
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("tick", &self.tick()).field("counters", &self.counters()).finish()
    }
}
