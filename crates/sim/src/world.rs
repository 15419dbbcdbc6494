//! The world, and the door that every command goes through.
//!
//! This module and [`tick`] only put the passes in order. A pass is a function of the data that it reads. It changes
//! voxels through [`Matter`], and [`Caches::dispatch_notices`] takes the news to all that depends on them.

mod attachments;
mod caches;
mod changes;
mod colliders;
mod hashes;
mod inspection;
mod queries;
mod snapshot;
mod state;
mod tick;
mod walker;

use std::sync::Arc;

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
use crate::matter::Matter;
use crate::{Bomb, Command, Error, Event, Outcome, Settings, Warning, damage, handling, joints, water};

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
    /// If it fails [`Command::validate`], names a body or a joint that does not exist, or brings a model that uses an ID
    /// which its palette lacks, or is too large to spawn. Nothing has changed then.
    pub fn apply(&mut self, command: &Command) -> Result<Outcome, Error> {
        self.apply_observed(command, &mut |_| {})
    }

    /// The same, but it calls `finished` after each pass of each tick. A world has no clock, so this is how a caller
    /// that has one finds out where the time goes.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply).
    pub fn apply_observed(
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
                self.edit(|now| damage::blast(&mut now.matter, voxel_centre(centre), radius));
            }
            Command::Shoot { tool, origin, direction, radius } => {
                self.edit(|now| damage::shoot(&mut now.matter, tool, [origin, direction], radius));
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
            Command::Carve(ref brush) => self.edit(|now| damage::carve(&mut now.matter, brush)),
            Command::Loosen { corners: [a, b] } => {
                self.edit(|now| damage::loosen(&mut now.matter, Region::between(a, b)))
            }
            Command::Spawn { ref model, at, orientation, velocity } => {
                check_palette(model, "the blueprint")?;
                let voxels = damage::spawned_voxels(model, at, orientation)?;
                self.edit(|now| damage::spawn(&mut now.matter, &voxels, velocity.into()));
            }
            Command::Remove(body) => {
                self.body(body).ok_or(Error::NoSuchBody(body))?;
                self.edit(|now| now.matter.discard_body(body));
            }
            Command::Join { voxels, kind, strength } => {
                self.edit(|now| joints::join(&mut now.matter, voxels, kind, strength))
            }
            Command::Unjoin(joint) => {
                self.joint(joint).ok_or(Error::NoSuchJoint(joint))?;
                self.edit(|now| joints::unjoin(&mut now.matter, joint));
            }
            Command::Charge { at, radius, delay } => {
                self.edit(|now| damage::place_charge(&mut now.matter, at, radius, delay))
            }
            Command::Detonate => {
                self.edit(|now| damage::detonate(&mut now.matter, now.globals.tick));
            }
            Command::SetDelay { at, delay } => self.control(|matter| damage::set_delay(matter, at, delay)),
            Command::Grab { origin, direction } => {
                self.control(|matter| handling::grab(matter, origin, direction))
            }
            Command::Carry(target) => self.control(|matter| handling::carry(matter, target)),
            Command::Release(velocity) => self.control(|matter| handling::release(matter, velocity)),
            Command::Shove { point, velocity } => {
                let mut shoved = None;
                self.control(|matter| shoved = handling::shove(matter, point.into(), velocity.into()));
                self.caches.shoved.extend(shoved);
            }
            Command::Drive { body, drive } => {
                if self.body(body).ok_or(Error::NoSuchBody(body))?.drive() != drive {
                    self.control(|matter| {
                        matter.update_body(body, |it, _| it.set_drive(drive.map(Arc::new)))
                    });
                }
            }
            Command::Protect { body, protection } => {
                self.body(body).ok_or(Error::NoSuchBody(body))?;
                self.control(|matter| matter.update_body(body, |it, _| it.protection = protection));
            }
            Command::Step(ticks) => self.run_ticks(ticks, finished),
            Command::SetPhysics(on) => self.present.matter.settings.physics = on,
            Command::SetCollapse(on) => self.present.matter.settings.collapse = on,
            Command::SetWater(level) => self.present.matter.settings.water_level = level,
            Command::Rewind(ticks) => self.rewind(ticks),
            Command::Seek(ticks @ ..0) => self.rewind(ticks.unsigned_abs()),
            Command::Seek(ticks) => {
                let gets_anywhere = ticks > 0 && self.replayable_ticks() > 0;
                self.travel(gets_anywhere, |history, now| history.fast_forward(ticks.unsigned_abs(), now))
            }
            Command::SetTimeline(ticks) => self.history.timeline = ticks,
            Command::Resync => self.resync()?,
            Command::Undo => self.travel(self.can_undo(), History::undo),
            Command::Redo => self.travel(self.can_redo(), History::redo),
        }
        // The history leaves the level as it is, so going back can bring sleepers that knew another.
        if self.present.globals.water_level != self.settings().water_level {
            self.history.record(Kind::Control, &mut self.present, |now| {
                water::follow_level(&mut now.matter, &mut now.globals.water_level);
            });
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

    /// Makes a change that touches no voxel, and that an undo does not stop at.
    fn control(&mut self, change: impl FnOnce(&mut Matter)) {
        self.history.record(Kind::Control, &mut self.present, |now| change(&mut now.matter));
    }

    fn rewind(&mut self, ticks: u32) {
        self.travel(ticks.min(self.rewindable_ticks()) > 0, |history, now| history.rewind(ticks, now));
    }

    /// Undoes, redoes or seeks. If that gets anywhere, nothing that was derived from the state holds any longer.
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
