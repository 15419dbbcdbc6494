//! Going from one scene to the next.

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_hull::Mode;
use ejecta_sim::Command;

use super::App;
use crate::engine::{self, Loaded};
use crate::host::Job;

/// A scene on its way in.
pub(super) struct Opening {
    scene: String,
    kind: OpeningKind,
    job: Job<Loaded>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OpeningKind {
    /// The scene of the command line. Nothing is played before it, and without it the program ends.
    First,
    Another,
    Reset,
}

impl App {
    /// Loads a scene in the background. The open one stays until it is ready, or if it is refused.
    pub fn open(&mut self, scene: String) {
        self.start_opening(scene, if self.has_scene() { OpeningKind::Another } else { OpeningKind::First });
    }

    pub(super) fn start_opening(&mut self, scene: String, kind: OpeningKind) {
        let (name, options) = (scene.clone(), self.game.engine.options().clone());
        let job =
            Job::start(&*self.game.engine.options().host, "scene", move || engine::load(&name, &options));
        self.opening = Some(Opening { scene, kind, job });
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
        self.game.open(loaded, kind == OpeningKind::Reset)?;
        // A script means the same everywhere, and a save has switches of its own.
        let scene = self.game.engine.scene();
        if self.playback.is_some() || (scene.path.is_some() && !scene.is_vox) {
            return Ok(());
        }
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
