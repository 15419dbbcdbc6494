//! Going from one scene to the next.

use std::sync::Arc;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_hull::Mode;
use ejecta_sim::Command;

use super::App;
use crate::engine::{self, Loaded, Options, SceneKind};
use crate::host::{Job, Progress};

/// A scene on its way in.
pub(super) struct Opening {
    scene: String,
    kind: OpeningKind,
    progress: Arc<Progress>,
    job: Job<Loaded>,
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OpeningKind {
    /// The scene of the command line. Nothing is played before it, and without it the program ends.
    First,
    Another,
    Reset,
    /// The same model with other choices. The camera stays unless its size or its axes change.
    Remake {
        stays: bool,
    },
}

impl App {
    /// Loads a scene in the background. The open one stays until it is ready, or if it is refused.
    pub fn open(&mut self, scene: String) {
        self.start_opening(scene, if self.has_scene() { OpeningKind::Another } else { OpeningKind::First });
    }

    /// Reads the open model again, in another way.
    pub fn remake(&mut self, import: ejecta_import::Options) {
        let old = &self.game.engine.options().import;
        let stays = (old.height, old.up, old.block) == (import.height, import.up, import.block);
        self.load(self.game.engine.scene().name.clone(), OpeningKind::Remake { stays }, import);
    }

    /// What was chosen for a model lasts through a reset, and another scene has what the sandbox was started with.
    pub(super) fn start_opening(&mut self, scene: String, kind: OpeningKind) {
        let import =
            if kind == OpeningKind::Reset { &self.game.engine.options().import } else { &self.first_import };
        self.load(scene, kind, import.clone());
    }

    fn load(&mut self, scene: String, kind: OpeningKind, import: ejecta_import::Options) {
        let (name, options) = (scene.clone(), Options { import, ..self.game.engine.options().clone() });
        let progress = Arc::<Progress>::default();
        let job = engine::start_loading(name, options, progress.clone());
        self.opening = Some(Opening { scene, kind, progress, job });
    }

    /// The share of the loading that is done. It stays 0 for a scene that cannot tell.
    pub fn opening_progress(&self) -> f32 {
        self.opening.as_ref().map_or(0.0, |opening| opening.progress.share())
    }

    /// Stays in the scene that is open, which before the first is an empty one.
    pub fn cancel_opening(&mut self) {
        if let Some(opening) = self.opening.take() {
            self.playback.take_if(|_| opening.kind == OpeningKind::First);
            self.notices.status(format!("{} was not opened", crate::storage::title(&opening.scene)));
        }
    }

    /// The scene that is being loaded.
    pub fn opening(&self) -> Option<&str> {
        self.opening.as_ref().map(|opening| opening.scene.as_str())
    }

    /// Whether the first scene has arrived.
    pub fn has_scene(&self) -> bool {
        self.opening.as_ref().is_none_or(|opening| opening.kind != OpeningKind::First)
    }

    /// Moves to the scene that is being loaded, if it is ready.
    pub fn poll_opening(&mut self) -> Result<()> {
        self.arrive(self.opening.as_ref().and_then(|opening| opening.job.poll()))
    }

    /// Waits for the scene that is being loaded, and moves to it.
    pub fn finish_opening(&mut self) -> Result<()> {
        self.arrive(self.opening.as_ref().map(|opening| opening.job.wait()))
    }

    fn arrive(&mut self, loaded: Option<Result<Loaded>>) -> Result<()> {
        let Some(loaded) = loaded else { return Ok(()) };
        let kind = self.opening.take().map_or(OpeningKind::First, |opening| opening.kind);
        let entered = loaded.and_then(|loaded| self.enter(loaded, kind));
        if kind == OpeningKind::First {
            return entered;
        }
        self.report(entered);
        Ok(())
    }

    fn enter(&mut self, loaded: Loaded, kind: OpeningKind) -> Result<()> {
        if kind != OpeningKind::First {
            self.game.engine.catch_up()?;
            self.storage.leave_scene(&self.game, &mut self.notices)?;
            self.playback = None;
        }
        if kind == OpeningKind::Another && self.game.engine.options().mode == Mode::Naive {
            // The next scene may be far too large for it.
            self.game.engine.set_mode(Mode::Greedy)?;
        }
        self.game.open(loaded, matches!(kind, OpeningKind::Reset | OpeningKind::Remake { stays: true }))?;
        if self.game.engine.scene().is_model() && matches!(kind, OpeningKind::First | OpeningKind::Another) {
            self.notices.status("O sets this model's size and materials");
        }
        // A script means the same everywhere, and a save has switches of its own.
        let scene = self.game.engine.scene();
        if self.playback.is_some() || scene.kind == SceneKind::Save {
            return Ok(());
        }
        self.game.hang_doors()?;
        let now = self.game.engine.world().settings();
        let switched_off = [
            (now.physics && !self.settings.physics, Command::SetPhysics(false), "Falling"),
            (now.collapse && !self.settings.collapse, Command::SetCollapse(false), "Collapse under load"),
        ];
        for (_, command, name) in switched_off.into_iter().filter(|(wanted, ..)| *wanted) {
            self.game.engine.apply(&Line::Command(command))?;
            self.notices.status(format!("{name} is switched off in the menu"));
        }
        Ok(())
    }
}
