//! One run of one demolition.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use ejecta_formats::script::{self, Line};
use ejecta_octree::{Model, Orientation, Region};
use ejecta_sim::{Body, Command, Settings, TICKS_PER_SECOND, World};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::figures::{Figures, Subject};
use super::sheet::Film;
use crate::timing::timed;

/// A run that is not at rest this long after its last edit is given up.
const PATIENCE_SECONDS: u32 = 60;
/// The film has a frame this often.
const FRAME_TICKS: u64 = 10;

pub(super) struct Trial {
    pub world: World,
    pub random: Xoshiro256PlusPlus,
    subject: Subject,
    film: Option<Film>,
    /// In seconds.
    ticks: Vec<f64>,
    slowest_edit: f64,
    /// By ticks, and not by the edits themselves.
    destroyed: u64,
    peak_awake: usize,
    largest_ever: u64,
}

impl Trial {
    pub(super) fn new(seed: u64, is_filmed: bool) -> Self {
        Self {
            world: World::new(Model::default(), Settings::default()).expect("the defaults are valid"),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            subject: Subject::default(),
            film: is_filmed.then(Film::default),
            ticks: Vec::new(),
            slowest_edit: 0.0,
            destroyed: 0,
            peak_awake: 0,
            largest_ever: 1,
        }
    }

    /// Starts with a scene as it is.
    pub(super) fn open(&mut self, model: &Model) -> Result<()> {
        self.world = World::new(model.clone(), Settings::default())?;
        Ok(())
    }

    /// Starts with a building at a random place and heading, and returns its box. Shards follow the coordinates, so
    /// each placement breaks differently.
    pub(super) fn place(&mut self, model: &Model) -> Result<Region> {
        let at = [self.random.random_range(-300..300), 0, self.random.random_range(-300..300)];
        let orientation = Orientation { turns: self.random.random_range(0..4), mirror: false };
        self.world.apply(&Command::Stamp { model: Arc::new(model.clone()), at, orientation })?;
        self.open(&self.world.model().clone())?;
        Ok(self.world.model().tree.bounding_box().unwrap_or(Region::WORLD))
    }

    /// The figures are about the voxels that now stand within `region`, and the pictures show `scene`.
    pub(super) fn watch(&mut self, region: Region, scene: Region) {
        self.subject = Subject::new(&self.world, region);
        self.film.iter_mut().for_each(|film| *film = Film::of(scene, &self.world));
    }

    pub(super) fn edit(&mut self, command: &Command) -> Result<()> {
        let (seconds, outcome) = timed(|| self.world.apply(command));
        self.slowest_edit = self.slowest_edit.max(seconds);
        Ok(outcome.map(drop)?)
    }

    /// Plays lines of a script that change the world.
    pub(super) fn play(&mut self, lines: &str) -> Result<()> {
        script::parse(lines.as_bytes())?.into_iter().try_for_each(|statement| match statement.line {
            Line::Command(Command::Step(ticks)) => self.wait(ticks),
            Line::Command(command) => self.edit(&command),
            line => bail!("`{line}` does not change the world"),
        })
    }

    pub(super) fn wait(&mut self, ticks: u32) -> Result<()> {
        for _ in 0..ticks {
            self.largest_ever = self.largest_ever.max(self.largest_body());
            let is_idle = self.world.is_settled();
            let (seconds, outcome) = timed(|| self.world.apply(&Command::Step(1)));
            self.destroyed += outcome?.removed.total();
            self.ticks.extend((!is_idle).then_some(seconds));
            let awake = self.world.counters().awake_bodies;
            self.peak_awake = self.peak_awake.max(awake);
            drop((self.world.take_changes(), self.world.take_events()));
            if self.world.tick().is_multiple_of(FRAME_TICKS) {
                self.film.iter_mut().for_each(|film| film.add(&self.world));
            }
        }
        Ok(())
    }

    fn largest_body(&self) -> u64 {
        self.world.bodies().map(Body::voxel_count).max().unwrap_or(0)
    }

    /// Waits until all is at rest, and returns the seconds that it took.
    pub(super) fn settle(&mut self) -> Result<f64> {
        let mut ticks = 0;
        while !self.world.is_settled() && ticks < PATIENCE_SECONDS * TICKS_PER_SECOND {
            self.wait(1)?;
            ticks += 1;
        }
        Ok(f64::from(ticks) / f64::from(TICKS_PER_SECOND))
    }

    pub(super) fn finish(mut self) -> Result<(Figures, Option<Film>)> {
        let all_voxels = |world: &World| {
            world.model().tree.voxel_count() + world.counters().body_voxels + world.counters().removed_voxels
        };
        let before = all_voxels(&self.world);
        let rest = self.settle()?;
        ensure!(all_voxels(&self.world) == before, "voxels were lost or made");
        self.film.iter_mut().for_each(|film| film.add(&self.world));
        let figures = Figures {
            whole: self.largest_body() as f64 / self.largest_ever as f64,
            rest,
            peak_awake: self.peak_awake,
            ticks: std::mem::take(&mut self.ticks),
            slowest_edit: self.slowest_edit,
            ..self.subject.figures(&self.world, self.destroyed)
        };
        Ok((figures, self.film))
    }

    pub(super) fn into_world(self) -> World {
        self.world
    }
}
