//! The one path from a script line to the screen, which the window, `run` and `stress` share.
//!
//! ```text
//! apply(line) -> world -> changes -> hull workers -> batches -> renderer -> draw(frame)
//! ```
//!
//! [`Engine::apply`] changes the world at once. The changes gather until [`Engine::pump`] or
//! [`Engine::finish`] hands them to the hull, so that many edits between two frames cost one remesh.
//! Nothing but drawing needs a GPU.

mod blueprints;
mod drawing;
mod effects;
mod graphics;
mod loading;
mod loads;
mod meshes;
mod options;
mod outlines;
mod pieces;
mod recording;
mod report;
mod snapshot;
mod stopwatch;

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail};
use ejecta_formats::script::{Blueprint, Line};
use ejecta_hull::Mode;
use ejecta_octree::{Model, Region};
use ejecta_render::{Camera, Quality};
use ejecta_sim::{Command, Outcome, World};
use serde::Serialize;

use self::blueprints::Blueprints;
pub(crate) use self::drawing::Frame;
pub(crate) use self::graphics::Graphics;
pub(crate) use self::loading::{Loaded, SceneInfo, Source, load, load_blueprint};
use self::loads::LoadView;
use self::meshes::{Meshes, check_meshable};
pub(crate) use self::options::{Options, cores};
use self::pieces::Pieces;
pub(crate) use self::recording::Recording;
pub(crate) use self::report::{Report, Stats, entries_in_use};
pub(crate) use self::snapshot::{Snapshot, format_of};
use self::stopwatch::Stopwatch;

pub(crate) struct Engine {
    options: Options,
    scene: SceneInfo,
    world: World,
    meshes: Meshes,
    graphics: Option<Graphics>,
    blueprints: Blueprints,
    loads: LoadView,
    /// The last `camera` line.
    camera: Option<Camera>,
    /// All that pictures with no `camera` line have had to show. It never shrinks, so that they can be compared.
    framed: Option<Region>,
    recording: Recording,
    warnings: Vec<String>,
    pub stopwatch: Stopwatch,
}

/// What a line gave back.
#[derive(Default)]
pub(crate) struct Applied {
    /// Of a line that goes to the world.
    pub outcome: Option<Outcome>,
    pub printout: Option<Printout>,
}

/// What a line prints.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Printout {
    Report(Box<Report>),
    Pieces(Pieces),
}

impl fmt::Display for Printout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Report(report) => report.fmt(f),
            Self::Pieces(pieces) => pieces.fmt(f),
        }
    }
}

impl Engine {
    /// Returns at once, while the workers mesh the scene, starting where it is first seen from.
    pub(crate) fn new(loaded: Loaded, options: Options) -> Self {
        let Loaded { scene, world, warnings, recording } = loaded;
        let mut engine = Self {
            meshes: Meshes::new(&options),
            recording,
            graphics: None,
            blueprints: Blueprints::default(),
            loads: LoadView::default(),
            stopwatch: Stopwatch::default(),
            camera: None,
            framed: None,
            options,
            scene,
            world,
            warnings,
        };
        engine.stream_world();
        engine
    }

    /// Replaces the scene, and starts a new recording.
    pub(crate) fn open(&mut self, loaded: Loaded) -> Result<()> {
        self.unload_meshes()?;
        let mut graphics = self.graphics.take();
        graphics.iter_mut().for_each(|graphics| graphics.effects.clear());
        *self = Self { graphics, ..Self::new(loaded, self.options.clone()) };
        Ok(())
    }

    /// Gives the engine a GPU to draw with. Meshes that were finished before this have to be built again.
    pub(crate) fn attach(&mut self, graphics: Graphics) -> Result<()> {
        if self.meshes.volumes().next().is_some() {
            self.rebuild_meshes()?;
        }
        self.graphics = Some(graphics);
        Ok(())
    }

    /// Carries out any line of a script.
    pub(crate) fn apply(&mut self, line: &Line) -> Result<Applied> {
        let mut applied = Applied::default();
        match line {
            Line::Command(command) => applied.outcome = Some(self.command(command)?),
            Line::Stamp(Blueprint { scene, at, orientation }) => {
                let model = self.use_blueprint(scene)?;
                applied.outcome =
                    Some(self.command(&Command::Stamp { model, at: *at, orientation: *orientation })?);
            }
            Line::Preview(None) => self.blueprints.hide(),
            Line::Preview(Some(Blueprint { scene, at, orientation })) => {
                self.use_blueprint(scene)?;
                self.blueprints.show_latest(*at, *orientation, &mut self.meshes);
            }
            Line::Camera { eye, target } => self.camera = Some(Camera::new(*eye, *target)),
            Line::Screenshot(path) => {
                let frame = self.still_frame();
                self.screenshot(path, &frame)?;
            }
            Line::Save(path) => self.save(path)?,
            Line::Report => applied.printout = Some(Printout::Report(Box::new(self.report()?))),
            Line::Pieces => applied.printout = Some(Printout::Pieces(Pieces::of(&self.world))),
            _ => bail!("this program cannot carry out `{line}`"),
        }
        self.recording.add(line);
        Ok(applied)
    }

    fn command(&mut self, command: &Command) -> Result<Outcome> {
        let was_settled = self.world.is_settled();
        let outcome = self.stopwatch.apply(&mut self.world, command)?;
        self.warnings.extend(outcome.warning.iter().map(ToString::to_string));
        let events = self.world.take_events();
        if let Some(graphics) = &mut self.graphics {
            effects::show(&mut graphics.effects, command, &outcome, &events);
        }
        if !(was_settled && matches!(command, Command::Step(_))) {
            self.loads.world_changed();
        }
        self.meshes.edits.given += u64::from(command.is_edit());
        Ok(outcome)
    }

    /// The model of a blueprint, which becomes the most recently used one.
    fn use_blueprint(&mut self, name: &str) -> Result<Arc<Model>> {
        let source = Source::of(name)?;
        if let Some(model) = self.blueprints.touch(&source) {
            return Ok(model);
        }
        let (model, warnings) = load_blueprint(name, &self.options)?;
        self.warnings.extend(warnings);
        self.blueprints.insert(source, Arc::clone(&model), &mut self.meshes);
        Ok(model)
    }

    /// Supplies a blueprint that was loaded elsewhere, so that its first `preview` or `stamp` need not wait.
    pub(crate) fn preload_blueprint(&mut self, name: &str, model: Arc<Model>) {
        if let Ok(source) = Source::of(name)
            && self.blueprints.touch(&source).is_none_or(|known| known != model)
        {
            self.blueprints.insert(source, model, &mut self.meshes);
        }
    }

    /// Hands the changes to the hull and takes what it has finished. Waits only briefly, and only for edits.
    pub(crate) fn pump(&mut self) -> Result<()> {
        self.submit()?;
        self.meshes.poll(self.graphics.as_mut())
    }

    /// Waits until every mesh is up to date.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.meshes.finish(self.graphics.as_mut())
    }

    fn submit(&mut self) -> Result<()> {
        check_meshable(self.world.model(), self.options.mode)?;
        self.meshes.submit(&mut self.world);
        Ok(())
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) -> Result<()> {
        check_meshable(self.world.model(), mode)?;
        self.options.mode = mode;
        self.rebuild_meshes()
    }

    /// `None` leaves it to the kind of adapter.
    pub(crate) fn set_quality(&mut self, quality: Option<Quality>) {
        self.options.quality = quality;
        if let Some(graphics) = &mut self.graphics {
            graphics.quality = quality.unwrap_or_else(|| graphics.automatic_quality());
        }
    }

    fn stream_world(&mut self) {
        let near = self.camera().eye.map(|coordinate| coordinate as f32);
        self.meshes.stream(&mut self.world, near);
    }

    fn unload_meshes(&mut self) -> Result<()> {
        self.graphics.as_mut().map_or(Ok(()), |graphics| graphics.remove(self.meshes.volumes()))
    }

    fn rebuild_meshes(&mut self) -> Result<()> {
        self.unload_meshes()?;
        self.meshes = Meshes::new(&self.options);
        self.stream_world();
        self.blueprints.remesh(&mut self.meshes);
        Ok(())
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn scene(&self) -> &SceneInfo {
        &self.scene
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn graphics(&self) -> Option<&Graphics> {
        self.graphics.as_ref()
    }

    /// Every line that has changed the world or moved the camera since the scene was opened.
    pub(crate) fn recording(&self) -> &Recording {
        &self.recording
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
