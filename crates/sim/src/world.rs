//! The world, and the door that every command goes through.

use std::hash::{DefaultHasher, Hash, Hasher};

use ejecta_octree::{Ball, Entry, Model, Region};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::bodies::Bodies;
use crate::changes::Pending;
use crate::history::{History, Kind, Ledger};
use crate::load::Study;
use crate::physics::Physics;
use crate::{Body, BodyId, Bomb, Command, Error, Event, Outcome, Scorch, Settings, State};

/// A standing model, the bodies that have come loose from it, and their history.
pub struct World {
    pub(crate) model: Model,
    pub(crate) settings: Settings,
    pub(crate) ledger: Ledger,
    pub(crate) bodies: Bodies,
    pub(crate) history: History,
    /// A cache, made by the first tick that has something awake.
    pub(crate) physics: Option<Box<Physics>>,
    /// A cache, made by the first tick after damage.
    pub(crate) study: Option<Study>,
    pub(crate) pending: Pending,
    pub(crate) events: Vec<Event>,
    /// Of the command under way.
    pub(crate) outcome: Outcome,
}

/// The counts that a world keeps. The standing voxels are counted by its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Loose pieces.
    pub bodies: usize,
    /// Those of them that are not asleep.
    pub awake_bodies: usize,
    /// The voxels of all bodies.
    pub body_voxels: u64,
    /// The voxels destroyed so far.
    pub removed_voxels: u64,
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
        command.validate()?;
        match *command {
            Command::Ball { centre, radius, fill } => self.edit(|w| w.fill(&Ball::new(centre, radius), fill)),
            Command::Box { corners: [a, b], fill } => self.edit(|w| w.fill(&Region::between(a, b), fill)),
            Command::Blast { centre, radius } => self.edit(|w| w.blast_at_voxel(centre, radius)),
            Command::Shoot { tool, origin, direction, radius } => {
                self.edit(|w| w.shoot(tool, origin, direction, radius));
            }
            Command::Stamp { ref model, at, orientation } => {
                crate::state::check_palette(model, "the blueprint")?;
                self.edit(|w| w.stamp(model, at, orientation));
            }
            Command::Throw { origin, velocity } => {
                self.edit(|w| w.ledger.bombs.push(Bomb::new(origin, velocity)));
            }
            Command::Push { body, point, impulse } => {
                self.bodies.get(body).ok_or(Error::NoSuchBody(body))?;
                self.edit(|w| w.push(body, point.into(), impulse.into()));
            }
            Command::Step(ticks) => self.run_ticks(ticks),
            Command::Rewind(ticks) => self.outcome.warning = self.rewind(ticks),
            Command::SetPhysics(on) => self.settings.physics = on,
            Command::SetCollapse(on) => self.settings.collapse = on,
            Command::Undo => self.outcome.warning = self.undo(),
            Command::Redo => self.outcome.warning = self.redo(),
        }
        Ok(std::mem::take(&mut self.outcome))
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        self.record(Kind::Edit, |world| {
            world.ledger.edits += 1;
            world.note_upset();
            change(world);
            if world.outcome.removed.total() > 0 {
                world.note_shot();
            }
            world.keep_body_budget();
        });
    }

    /// Drops all that is derived from the state, because undo, redo or rewind is replacing that.
    pub(crate) fn forget_caches(&mut self) {
        self.physics = None;
        self.study = None;
    }

    /// Random numbers that follow from the state alone, so that no generator has to be saved.
    pub(crate) fn random(&self) -> Xoshiro256PlusPlus {
        let Ledger { tick, removed_voxels, next_body, .. } = self.ledger;
        Xoshiro256PlusPlus::seed_from_u64(tick.rotate_left(40) ^ next_body.rotate_left(20) ^ removed_voxels)
    }

    /// What is standing.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The settings, with the switches as they are now.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u64 {
        self.ledger.tick
    }

    /// The standing voxel at a place.
    pub fn voxel(&self, place: [i32; 3]) -> Option<Entry> {
        self.model.palette.get(self.model.tree.get(place))
    }

    /// All bodies, in the order of their IDs.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = &Body> {
        self.bodies.iter()
    }

    /// One body, if it still exists.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id)
    }

    /// The bombs in flight.
    pub fn bombs(&self) -> &[Bomb] {
        &self.ledger.bombs
    }

    /// The marks of the latest blasts on the standing world, the newest last.
    pub fn scorches(&self) -> &[Scorch] {
        &self.ledger.scorches
    }

    /// The counts of bodies and voxels.
    pub fn counters(&self) -> Counters {
        Counters {
            bodies: self.bodies.iter().len(),
            awake_bodies: self.bodies.awake().len(),
            body_voxels: self.bodies.iter().map(Body::voxel_count).sum(),
            removed_voxels: self.ledger.removed_voxels,
        }
    }

    /// A hash of every standing voxel, and of each body's voxels and pose. It does not depend on
    /// IDs or history, and may differ between builds. It visits the whole world.
    pub fn content_hash(&self) -> u64 {
        self.bodies.iter().fold(self.model.content_hash(), |sum, body| {
            let (pose, mut hasher) = (body.pose(), DefaultHasher::new());
            let place = (pose.pivot, pose.position.map(f32::to_bits), pose.rotation.map(f32::to_bits));
            (body.solid.content_hash(), place).hash(&mut hasher);
            sum.wrapping_add(hasher.finish())
        })
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("World").field("tick", &self.tick()).field("counters", &self.counters()).finish()
    }
}
