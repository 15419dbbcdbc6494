//! The blueprints on offer, the one in hand, and its preview.

use std::sync::Arc;

use anyhow::Result;
use ejecta_formats::script::{Blueprint, Line};
use ejecta_octree::{Model, Orientation};
use ejecta_scenes::SceneName;
use glam::IVec3;

use crate::engine::{self, Engine};
use crate::host::Job;

pub struct Blueprints {
    /// Scene names and paths.
    offered: Vec<String>,
    chosen: usize,
    orientation: Orientation,
    state: State,
    previewed: Option<Blueprint>,
}

/// How far the chosen blueprint is on its way into the engine.
enum State {
    Untouched,
    Loading(Job<(Arc<Model>, Vec<String>)>),
    Ready,
    Failed,
}

impl Blueprints {
    /// Offers the built-in ones, and then these files.
    pub fn new(files: Vec<String>) -> Self {
        let built_in = SceneName::BLUEPRINTS.iter().chain([&SceneName::Castle]).map(SceneName::to_string);
        Self {
            offered: built_in.chain(files).collect(),
            chosen: 0,
            orientation: Orientation::default(),
            state: State::Untouched,
            previewed: None,
        }
    }

    pub fn offered(&self) -> &[String] {
        &self.offered
    }

    pub fn chosen(&self) -> &str {
        &self.offered[self.chosen]
    }

    pub fn is_loading(&self) -> bool {
        matches!(self.state, State::Loading(_))
    }

    /// Why the chosen blueprint cannot be placed.
    pub(crate) fn blocked_reason(&self) -> Option<&'static str> {
        match self.state {
            State::Untouched | State::Loading(_) => Some("The blueprint is still loading"),
            State::Failed => Some("This blueprint could not be read. B picks another"),
            State::Ready => None,
        }
    }

    /// Takes any scene in hand. One that was not on offer is from now on.
    pub fn choose(&mut self, scene: &str) {
        self.chosen = self.offered.iter().position(|offered| offered == scene).unwrap_or_else(|| {
            self.offered.push(scene.to_owned());
            self.offered.len() - 1
        });
        self.state = State::Untouched;
    }

    /// Turns the blueprint by quarter turns.
    pub fn turn(&mut self, turns: i32) {
        self.orientation.turns = ((i32::from(self.orientation.turns) + turns % 4).rem_euclid(4)) as u8;
    }

    pub fn mirror(&mut self) {
        self.orientation.mirror ^= true;
    }

    /// The chosen blueprint with its anchor on `at`, once it is loaded.
    pub(crate) fn placed_at(&self, at: IVec3) -> Option<Blueprint> {
        matches!(self.state, State::Ready).then(|| Blueprint {
            scene: self.chosen().to_owned(),
            at: at.into(),
            orientation: self.orientation,
        })
    }

    /// For when the engine has dropped its blueprints with its scene.
    pub fn forget(&mut self) {
        (self.state, self.previewed) = (State::Untouched, None);
    }

    /// Takes the chosen blueprint a step on its way into the engine, without waiting. Returns its file's warnings.
    pub fn load(&mut self, engine: &mut Engine) -> Result<Vec<String>> {
        match &self.state {
            State::Untouched => {
                let (scene, options) = (self.chosen().to_owned(), engine.options().clone());
                let load = move || engine::load_blueprint(&scene, &options);
                self.state = State::Loading(Job::start(&*engine.options().host, "blueprint", load));
            }
            State::Loading(job) => {
                if let Some(loaded) = job.poll() {
                    self.state = if loaded.is_ok() { State::Ready } else { State::Failed };
                    let (model, warnings) = loaded?;
                    engine.preload_blueprint(self.chosen(), model);
                    return Ok(warnings);
                }
            }
            State::Ready | State::Failed => {}
        }
        Ok(Vec::new())
    }

    /// Shows the chosen blueprint with its anchor on `at`, or hides it.
    pub fn preview(&mut self, engine: &mut Engine, at: Option<IVec3>) -> Result<()> {
        let wanted = at.and_then(|at| self.placed_at(at));
        if wanted != self.previewed {
            self.previewed.clone_from(&wanted);
            engine.apply(&Line::Preview(wanted)).inspect_err(|_| self.state = State::Failed)?;
        }
        Ok(())
    }
}
