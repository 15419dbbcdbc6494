//! The sandbox without its front end: takes input and time, and answers keys and the menu.

mod actions;
mod hints;
mod opening;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_render::View;
use ejecta_scenes::SceneName;
use glam::{DVec2, Vec3};

use self::hints::{Hints, Situation};
use self::opening::{Opening, OpeningKind};
use crate::controls::Controls;
use crate::engine::{self, Engine, FrameParams, Options, Printout};
use crate::game::blueprints::Blueprints;
use crate::game::playback::Playback;
use crate::game::{Game, Intent};
use crate::notices::Notices;
use crate::settings::Settings;
use crate::storage::{self, Storage};

/// The frame graph's length.
pub const FRAMES_KEPT: usize = 120;

/// Of a stalled frame, no more than this counts as time in which words could be read.
const LONGEST_READ: Duration = Duration::from_millis(500);

/// Radians a second, by the keys.
const TURNING_SPEED: f64 = 1.5;

/// Quitting again within this time of a refusal gives up the work. The refusal is on the screen for about as long.
const INSISTENCE: Duration = Duration::from_secs(8);

/// A part of the interface that takes the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Menu,
    Picker,
    Model,
}

/// What only the front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    FullScreen,
    /// The rest are made only of a browser.
    PickFile,
    Screenshot,
    Share,
}

/// What the sandbox runs on, as far as its interface differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Desktop,
    Browser,
    /// A browser that is worked by touch.
    Touch,
}

/// What a front end starts the sandbox with.
pub struct Start {
    pub scene: String,
    pub options: Options,
    /// A script to show, already checked.
    pub script: Option<Vec<Line>>,
    /// Files for the picker to offer.
    pub blueprints: Vec<String>,
}

pub struct App {
    pub game: Game,
    pub controls: Controls,
    pub storage: Box<dyn Storage>,
    pub notices: Notices,
    pub hints: Hints,
    pub settings: Settings,
    pub playback: Option<Playback>,
    pub view: View,
    pub panel: Option<Panel>,
    pub shows_help: bool,
    pub shows_hud: bool,
    /// Whether the meshing mode and its counts are on the screen, as they are once its key has been used.
    pub shows_counts: bool,
    pub frame_times: VecDeque<Duration>,
    /// The size of the picture, in pixels.
    pub size: [u32; 2],
    pub platform: Platform,
    /// The front end acts on these and on the next.
    pub requests: Vec<Request>,
    pub wants_to_quit: bool,
    /// What the script has printed, for the front end to take.
    pub printouts: Vec<Printout>,
    /// Whether [`quit`](Self::quit) has written all that it should.
    has_quit: bool,
    /// After a refusal to quit: the game's revision then, and how much longer the player may insist.
    refusal: Option<(u64, Duration)>,
    remembered: Settings,
    /// How files are read until the model panel says otherwise.
    first_import: ejecta_import::Options,
    opening: Option<Opening>,
}

impl App {
    /// Starts on an empty stage, while the scene loads.
    pub fn new(
        Start { scene, mut options, script, blueprints }: Start,
        mut storage: Box<dyn Storage>,
    ) -> Result<Self> {
        let mut notices = Notices::default();
        let settings = storage.read_settings().unwrap_or_else(|error| {
            notices.error(&error);
            Settings::default()
        });
        options.quality = options.quality.or(settings.quality());
        let (view, size, first_import) = (options.view, options.size, options.import.clone());
        let engine = Engine::new(engine::load(&SceneName::Empty.to_string(), &options)?, options);
        let mut app = Self {
            game: Game::new(engine, Blueprints::new(blueprints)),
            controls: Controls::default(),
            storage,
            notices,
            hints: Hints::default(),
            remembered: settings.clone(),
            settings,
            playback: script.map(Playback::new),
            view,
            panel: None,
            shows_help: false,
            shows_hud: true,
            shows_counts: false,
            frame_times: VecDeque::new(),
            size,
            platform: Platform::Desktop,
            requests: Vec::new(),
            wants_to_quit: false,
            printouts: Vec::new(),
            has_quit: false,
            refusal: None,
            first_import,
            opening: None,
        };
        app.start_opening(scene, OpeningKind::First);
        Ok(app)
    }

    /// Lets `elapsed` pass. What goes wrong in play is shown on the screen: an error here ends the program.
    pub fn update(&mut self, elapsed: Duration) -> Result<()> {
        self.poll_opening()?;
        self.game.engine.receive()?;
        let intent = self.controls.take_intent();
        // The elapsed time passed before the keys and clicks that were gathered, so it is played first.
        if self.has_scene() {
            let played = self.play(&intent, elapsed);
            self.report(played);
        }
        self.controls.take_actions().into_iter().for_each(|action| self.perform(action));
        self.check_mode()?;
        let looked = self.game.look(&mut self.notices);
        self.report(looked);
        self.game.pump()?;
        self.game.set_volume(self.settings.volume, self.playback.is_some());
        self.game.engine.take_warnings().into_iter().for_each(|warning| self.notices.warning(warning));
        self.storage.update(&self.game, &mut self.notices, elapsed);
        if self.panel.is_none() {
            self.remember_settings();
        }
        self.notices.advance(elapsed.min(LONGEST_READ));
        self.refusal = self.refusal.and_then(|(revision, left)| Some((revision, left.checked_sub(elapsed)?)));
        self.frame_times.push_front(elapsed);
        self.frame_times.truncate(FRAMES_KEPT);
        Ok(())
    }

    fn play(&mut self, intent: &Intent, elapsed: Duration) -> Result<()> {
        if self.playback.take_if(|playback| playback.is_over()).is_some() {
            self.notices.info("The script is over, and the scene is yours".to_owned());
        }
        let turn = self.settings.turn(intent.look)
            + intent.turning.as_dvec2() * TURNING_SPEED * elapsed.min(LONGEST_READ).as_secs_f64();
        if let Some(playback) = &mut self.playback {
            playback.follows_camera &= turn == DVec2::ZERO && intent.movement == Vec3::ZERO;
            if !playback.follows_camera {
                self.game.move_player(intent, turn, elapsed);
            }
            return playback
                .advance(&mut self.game, elapsed, &mut self.printouts)
                .inspect_err(|_| self.playback = None);
        }
        self.game.move_player(intent, turn, elapsed);
        self.game.play(intent, elapsed)?;
        if self.controls.has_mouse() {
            let world = self.game.engine.world();
            let situation = Situation {
                tool: self.game.toolbox.tool,
                edits: world.edit_count(),
                something_falls: world.counters().awake_bodies > 0,
                in_cave: self.game.in_cave(),
                aims_at_body: self.game.aim.target.is_some_and(|target| target.is_loose),
                is_holding: self.game.is_holding(),
            };
            self.hints.advance(elapsed.min(LONGEST_READ), situation);
        }
        Ok(())
    }

    /// Shows an error on the screen.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notices.error(&error);
        }
    }

    fn remember_settings(&mut self) {
        if self.settings != self.remembered {
            self.remembered = self.settings.clone();
            self.report(self.storage.write_settings(&self.settings));
        }
    }

    /// What to draw, `elapsed` after the frame before.
    pub fn frame(&self, elapsed: Duration) -> FrameParams {
        FrameParams {
            shake: self.settings.camera_shake && !self.game.clock.paused,
            ..self.game.frame(self.size, self.view, elapsed)
        }
    }

    pub fn title(&self) -> String {
        match self.opening() {
            Some(scene) => format!("Loading {} - Ejecta", storage::title(scene)),
            None => {
                let unsaved = if self.storage.has_unsaved_work(&self.game) { "*" } else { "" };
                format!("{}{unsaved} - Ejecta", storage::title(&self.game.engine.scene().name))
            }
        }
    }

    /// The player asks to leave. If their work cannot be kept, the sandbox stays and says why, until they ask again.
    fn ask_to_quit(&mut self) {
        let earlier = self.refusal.replace((self.game.revision(), INSISTENCE));
        let was_warned = earlier.is_some_and(|(revision, _)| revision == self.game.revision());
        match self.has_scene().then(|| self.quit()) {
            Some(Err(error)) if !was_warned => {
                self.notices.error(&error);
                self.notices.warning("quit again to leave without it".to_owned());
            }
            _ => self.wants_to_quit = true,
        }
    }

    /// Writes all that must outlive the session, unless that is done.
    pub fn quit(&mut self) -> Result<()> {
        if !self.has_quit {
            // If the sim has stopped, its last snapshot is still worth keeping.
            _ = self.game.engine.catch_up();
            self.remember_settings();
            self.storage.close(&self.game, &mut self.notices)?;
            self.has_quit = true;
        }
        Ok(())
    }
}
