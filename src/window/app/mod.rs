//! The sandbox without its window: takes input and time, and answers keys and the menu.

mod actions;
mod hints;
pub(crate) mod notices;
mod opening;
pub(crate) mod settings;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use ejecta_render::View;
use ejecta_scenes::SceneName;
use glam::{Vec2, Vec3};

use self::hints::{Hints, Situation};
use self::notices::Notices;
use self::opening::{Opening, OpeningKind};
use self::settings::Settings;
use crate::engine::{self, Engine, Frame};
use crate::output;
use crate::window::Launch;
use crate::window::files::folders::{self, Folders};
use crate::window::files::keeper::Keeper;
use crate::window::game::Game;
use crate::window::game::blueprints::Blueprints;
use crate::window::game::playback::Playback;
use crate::window::input::{Input, Intent};

/// The frame graph's length.
pub(crate) const FRAMES_KEPT: usize = 120;

/// Of a stalled frame, no more than this counts as time in which words could be read.
const LONGEST_READ: Duration = Duration::from_millis(500);

/// A part of the interface that takes the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Menu,
    Picker,
}

pub(crate) struct App {
    pub(crate) game: Game,
    pub(crate) input: Input,
    pub(crate) keeper: Keeper,
    pub(crate) notices: Notices,
    pub(crate) hints: Hints,
    pub(crate) settings: Settings,
    pub(crate) playback: Option<Playback>,
    pub(crate) view: View,
    pub(crate) panel: Option<Panel>,
    pub(crate) shows_help: bool,
    pub(crate) shows_hud: bool,
    /// Whether the meshing mode and its counts are on the screen, as they are once its key has been used.
    pub(crate) shows_counts: bool,
    pub(crate) frame_times: VecDeque<Duration>,
    /// The size of the picture, in pixels.
    pub(crate) size: [u32; 2],
    /// For the shell to act on.
    pub(crate) wants_full_screen_toggled: bool,
    pub(crate) wants_to_quit: bool,
    json: bool,
    remembered: Settings,
    opening: Option<Opening>,
}

impl App {
    /// Starts on an empty stage, while the scene loads.
    pub(crate) fn new(launch: Launch, folders: Folders) -> Result<Self> {
        let Launch { scene, mut options, json, record, play, blueprints, .. } = launch;
        let mut notices = Notices::default();
        let settings = Settings::read(&folders.settings()).unwrap_or_else(|error| {
            notices.error(&error);
            Settings::default()
        });
        options.quality = options.quality.or(settings.quality());
        let (view, size) = (options.view, options.size);
        let engine = Engine::new(engine::load(&SceneName::Empty.to_string(), &options)?, options);
        let mut app = Self {
            game: Game::new(engine, Blueprints::new(blueprints.as_deref())?),
            input: Input::default(),
            keeper: Keeper::new(folders, record),
            notices,
            hints: Hints::default(),
            remembered: settings.clone(),
            settings,
            playback: play.map(|lines| Playback::new(lines, json)),
            view,
            panel: None,
            shows_help: false,
            shows_hud: true,
            shows_counts: false,
            frame_times: VecDeque::new(),
            size,
            wants_full_screen_toggled: false,
            wants_to_quit: false,
            json,
            opening: None,
        };
        app.start_opening(scene, OpeningKind::First);
        Ok(app)
    }

    /// Lets `elapsed` pass. What goes wrong in play is shown on the screen: an error here ends the program.
    pub(crate) fn update(&mut self, elapsed: Duration) -> Result<()> {
        self.finish_opening(Duration::ZERO)?;
        let intent = self.input.take_intent();
        // The time came before the keys and clicks, which ended it.
        if self.has_scene() {
            let played = self.play(&intent, elapsed);
            self.report(played);
        }
        intent.actions.iter().for_each(|&action| self.perform(action));
        self.check_mode()?;
        let looked = self.game.look(&mut self.notices);
        self.report(looked);
        self.game.engine.take_warnings().into_iter().for_each(|warning| self.notices.warning(warning));
        self.keeper.poll(&self.game, &mut self.notices, Duration::ZERO);
        if self.panel.is_none() {
            self.remember_settings();
        }
        self.notices.advance(elapsed.min(LONGEST_READ));
        self.frame_times.push_front(elapsed);
        self.frame_times.truncate(FRAMES_KEPT);
        Ok(())
    }

    fn play(&mut self, intent: &Intent, elapsed: Duration) -> Result<()> {
        if self.playback.take_if(|playback| playback.is_over()).is_some() {
            self.notices.status("The script is over, and the scene is yours");
        }
        let turn = self.settings.turn(intent.look);
        if let Some(playback) = &mut self.playback {
            playback.follows_camera &= intent.look == Vec2::ZERO && intent.movement == Vec3::ZERO;
            if !playback.follows_camera {
                self.game.move_player(intent, turn, elapsed);
            }
            return playback.advance(&mut self.game, elapsed).inspect_err(|_| self.playback = None);
        }
        self.game.move_player(intent, turn, elapsed);
        self.game.play(intent, elapsed)?;
        if self.input.has_mouse() {
            let world = self.game.engine.world();
            let situation = Situation {
                tool: self.game.toolbox.tool,
                edits: world.edit_count(),
                something_falls: world.counters().awake_bodies > 0,
                in_cave: self.game.in_cave(),
            };
            self.hints.advance(elapsed.min(LONGEST_READ), situation);
        }
        Ok(())
    }

    /// Shows an error on the screen.
    pub(crate) fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.notices.error(&error);
        }
    }

    fn remember_settings(&mut self) {
        if self.settings != self.remembered {
            self.remembered = self.settings.clone();
            self.report(self.settings.write(&self.keeper.folders.settings()));
        }
    }

    /// What to draw, `elapsed` after the frame before.
    pub(crate) fn frame(&self, elapsed: Duration) -> Frame {
        Frame {
            shake: self.settings.camera_shake && !self.game.clock.paused,
            ..self.game.frame(self.size, self.view, elapsed)
        }
    }

    pub(crate) fn title(&self) -> String {
        match self.opening() {
            Some(scene) => format!("Loading {} - Ejecta", folders::title(scene)),
            None => {
                let unsaved = if self.keeper.has_unsaved_work(&self.game) { "*" } else { "" };
                format!("{}{unsaved} - Ejecta", folders::title(&self.game.engine.scene().name))
            }
        }
    }

    /// Writes all that must outlive the window, and prints the report if one was asked for.
    pub(crate) fn quit(&mut self) -> Result<()> {
        if !self.has_scene() && (self.json || self.keeper.records()) {
            self.finish_opening(Duration::MAX)?;
        }
        self.remember_settings();
        let kept = self.keeper.quit(&self.game, &mut self.notices);
        if self.json {
            output::print_report(&self.game.engine.report()?, true)?;
        }
        kept
    }
}
