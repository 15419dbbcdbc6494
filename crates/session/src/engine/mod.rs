//! The one path from a script line to the screen, which every front end shares.
//!
//! ```text
//! line -> simulation -> changes -> hull workers -> batches -> renderer -> draw(frame)
//! ```
//!
//! [`Engine::apply`] returns once a line has been carried out. [`Engine::send`] does not wait for a sim that has a
//! thread of its own. Changes gather until [`Engine::pump`] or [`Engine::finish`] hands them to the hull, so that many
//! edits between two frames cost one remesh. Nothing but drawing needs a GPU.

mod blueprints;
mod direction;
mod drawing;
mod effects;
mod export;
mod faults;
mod governor;
mod graphics;
mod loading;
mod loads;
mod meshes;
mod options;
mod orders;
mod outlines;
mod parcel;
mod pieces;
mod recording;
mod report;
mod rigging;
mod scene;
mod simulation;
mod stopwatch;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use ejecta_formats::script::{Blueprint, Line};
use ejecta_hull::Mode;
use ejecta_octree::{Model, Region};
use ejecta_render::Quality;
use ejecta_sim::{Outcome, World};
use ejecta_sound::{Listener, Soundscape};
use serde::Serialize;

use self::blueprints::Blueprints;
pub use self::direction::Direction;
pub use self::drawing::{Eyes, FrameParams};
pub use self::export::{Export, format_of};
pub use self::faults::graphics_fault;
pub use self::graphics::Graphics;
pub(crate) use self::loading::start_loading;
pub use self::loading::{Loaded, Source, fingerprint, load, load_blueprint};
use self::loads::LoadView;
use self::meshes::{Meshes, check_meshable};
pub use self::options::Options;
pub use self::parcel::serve;
pub use self::pieces::Pieces;
pub use self::recording::Recording;
pub use self::report::{Report, Stats, entries_in_use};
pub use self::scene::{SceneInfo, SceneKind};
use self::simulation::Simulation;
pub use self::stopwatch::{Stopwatch, Timing};

pub struct Engine {
    options: Options,
    scene: SceneInfo,
    simulation: Simulation,
    /// How many edits the world has been through, undone ones too.
    edits: u64,
    meshes: Meshes,
    graphics: Option<Graphics>,
    pub sound: Option<Soundscape>,
    blueprints: Blueprints,
    loads: LoadView,
    pub direction: Direction,
    /// All that pictures with no `camera` line have had to show. It never shrinks, so that they can be compared.
    framed: Option<Region>,
    recording: Recording,
    warnings: Vec<String>,
    /// The middle and the radius of the latest blasts that no player has felt yet.
    blasts: Vec<([f32; 3], f32)>,
    /// Whether the user has been told that the palette is full.
    has_merged_colours: bool,
    pub stopwatch: Stopwatch,
    /// How long the last tick took.
    tick_cost: Duration,
}

/// What a line gave back.
#[derive(Default)]
pub struct Applied {
    /// Only a line that changes the world has an outcome.
    pub outcome: Option<Outcome>,
    pub printout: Option<Printout>,
}

/// What a line prints.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Printout {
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
    pub fn new(loaded: Loaded, options: Options) -> Self {
        let Loaded { scene, world, warnings, recording, import } = loaded;
        let options = Options { import, ..options };
        let mut engine = Self {
            simulation: Simulation::new(world, &options.host, options.sim_thread),
            edits: 0,
            meshes: Meshes::new(&options),
            recording,
            graphics: None,
            sound: None,
            blueprints: Blueprints::default(),
            loads: LoadView::default(),
            stopwatch: Stopwatch::default(),
            tick_cost: Duration::ZERO,
            direction: Direction::default(),
            framed: None,
            options,
            scene,
            warnings,
            blasts: Vec::new(),
            has_merged_colours: false,
        };
        engine.stream_world();
        engine
    }

    /// Replaces the scene, and starts a new recording.
    pub fn open(&mut self, loaded: Loaded) -> Result<()> {
        self.unload_meshes()?;
        let mut graphics = self.graphics.take();
        graphics.iter_mut().for_each(|graphics| graphics.effects.clear());
        let mut sound = self.sound.take();
        sound.iter_mut().for_each(Soundscape::silence);
        *self = Self { graphics, sound, ..Self::new(loaded, self.options.clone()) };
        Ok(())
    }

    /// Gives the engine a GPU to draw with. Meshes that were finished before this have to be built again.
    pub fn attach(&mut self, graphics: Graphics) -> Result<()> {
        if self.meshes.volumes().next().is_some() {
            self.rebuild_meshes()?;
        }
        self.graphics = Some(graphics);
        Ok(())
    }

    /// Carries out any line of a script. Unless it only says how the world is shown, it waits for the sim.
    /// Letting the time of a `step` or a `hold` [pass](Direction::pass) for the camera is up to the caller.
    pub fn apply(&mut self, line: &Line) -> Result<Applied> {
        use Line::{Camera, Fov, Glide, Hold, Preview, Speed, Sun};
        if !matches!(line, Camera { .. } | Glide { .. } | Fov(_) | Sun(_) | Speed(_) | Hold(_) | Preview(_)) {
            self.catch_up()?;
        }
        let mut applied = Applied::default();
        match line {
            Line::Command(_) | Line::Stamp(_) | Line::Spawn { .. } => {
                return Ok(Applied { outcome: self.change_world(line)?, printout: None });
            }
            Line::Preview(None) => self.blueprints.hide(),
            Line::Preview(Some(Blueprint { scene, at, orientation })) => {
                self.use_blueprint(scene)?;
                self.blueprints.show_latest(*at, *orientation, &mut self.meshes);
            }
            Line::Camera { eye, target } => self.direction.cut_to([*eye, *target]),
            Line::Glide { eye, target, seconds } => {
                if self.direction.camera().is_none() {
                    let start = self.still_frame().camera;
                    self.direction.cut_to([start.eye, start.target]);
                }
                self.direction.glide_to([*eye, *target], *seconds);
            }
            Line::Fov(degrees) => self.direction.fov = Some(*degrees),
            Line::Sun(hour) => self.direction.hour = Some(*hour),
            Line::Speed(speed) => self.direction.speed = *speed,
            Line::Hold(_) => {}
            Line::Screenshot(path) => {
                let frame = self.still_frame();
                self.screenshot(path, &frame)?;
            }
            Line::Save(path) => self.save(path)?,
            Line::Report => applied.printout = Some(Printout::Report(Box::new(self.report()?))),
            Line::Pieces => applied.printout = Some(Printout::Pieces(Pieces::of(self.world()))),
            _ => bail!("this program cannot carry out `{line}`"),
        }
        self.record(line)?;
        Ok(applied)
    }

    /// The model of a blueprint, which becomes the most recently used one.
    fn use_blueprint(&mut self, name: &str) -> Result<Arc<Model>> {
        let source = Source::of(name, &*self.options.host)?;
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
        if let Ok(source) = Source::of(name, &*self.options.host)
            && self.blueprints.touch(&source).is_none_or(|known| known != model)
        {
            self.blueprints.insert(source, model, &mut self.meshes);
        }
    }

    /// Takes what the sim and the hull have finished, and hands the changes on. It helps with the meshes of edits for
    /// a few milliseconds at most.
    pub fn pump(&mut self) -> Result<()> {
        self.receive()?;
        check_meshable(self.world().model(), self.options.mode)?;
        self.meshes.pump(&mut self.simulation, self.edits, self.graphics.as_mut())
    }

    /// Waits until the sim has carried out every line, and every mesh is up to date.
    pub fn finish(&mut self) -> Result<()> {
        self.catch_up()?;
        check_meshable(self.world().model(), self.options.mode)?;
        self.meshes.finish(&mut self.simulation, self.edits, self.graphics.as_mut())
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) -> Result<()> {
        check_meshable(self.world().model(), mode)?;
        self.options.mode = mode;
        self.rebuild_meshes()
    }

    /// `None` lets it follow the frame rate.
    pub fn set_quality(&mut self, quality: Option<Quality>) {
        self.options.quality = quality;
        if let Some(graphics) = &mut self.graphics {
            graphics.chosen = quality;
        }
    }

    fn stream_world(&mut self) {
        let near = self.camera().eye.map(|coordinate| coordinate as f32);
        self.meshes.stream(&mut self.simulation, self.edits, near);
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

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn scene(&self) -> &SceneInfo {
        &self.scene
    }

    /// The world after the last line that the sim has carried out.
    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    pub fn graphics(&self) -> Option<&Graphics> {
        self.graphics.as_ref()
    }

    /// Every line that has changed the world or moved the camera since the scene was opened.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Lets `play` add to the sound, if there is any, as the camera hears it.
    pub(crate) fn listen(&mut self, play: impl FnOnce(&mut Soundscape, Listener, &World)) {
        if let Some((camera, sound)) = self.sound.is_some().then(|| self.camera()).zip(self.sound.as_mut()) {
            play(sound, Listener { eye: camera.eye, target: camera.target }, self.simulation.world());
        }
    }

    pub(crate) fn take_blasts(&mut self) -> Vec<([f32; 3], f32)> {
        std::mem::take(&mut self.blasts)
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }
}
