//! What the keys and the menu's buttons do.

use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_hull::Mode;
use ejecta_render::{Quality, View};
use ejecta_sim::Command;

use super::opening::OpeningKind;
use super::{App, Panel, Platform, Request};
use crate::controls::Action;

/// Six faces for each of more voxels than this would take gigabytes.
const MOST_NAIVE_VOXELS: u64 = 10_000_000;

impl App {
    pub fn perform(&mut self, action: Action) {
        match action {
            Action::Help => self.shows_help ^= true,
            Action::Statistics => self.settings.statistics ^= true,
            Action::FullScreen => self.requests.push(Request::FullScreen),
            Action::Quit if self.platform != Platform::Desktop => {}
            Action::Quit => self.ask_to_quit(),
            Action::Menu => self.escape(),
            Action::Play => {
                self.shows_help = false;
                self.show(None);
            }
            // The page of keys covers the crosshair.
            Action::Fire if self.shows_help => self.shows_help = false,
            _ if self.has_scene() => {
                let result = self.perform_in_scene(action);
                self.report(result);
            }
            _ => {}
        }
    }

    fn perform_in_scene(&mut self, action: Action) -> Result<()> {
        let Self { game, notices, .. } = self;
        match action {
            Action::Fire if self.playback.take().is_some() => {
                notices.status("The script is stopped, and the scene is yours")
            }
            Action::Grab | Action::Detonate | Action::Undo | Action::Redo if self.playback.is_some() => {
                notices.status("Click to stop the script first")
            }
            Action::Detonate if self.panel.is_some() => {}
            Action::Grab if !game.grab()? => notices.status("Only loose things can be picked up"),
            Action::Detonate if !game.detonate()? => {
                notices.status("No charge is waiting. 0 picks the charges")
            }
            Action::Fire => {
                let throws = game.is_holding();
                game.press()?;
                game.blocked_reason().filter(|_| !throws).into_iter().for_each(|words| notices.status(words));
            }
            Action::Select(tool) => game.select(tool),
            Action::Resize(notches) => game.turn_wheel(notches)?,
            Action::Turn => game.blueprints.turn(1),
            Action::Mirror => game.blueprints.mirror(),
            Action::Walk => {
                game.player.set_walking(!game.player.is_walking());
                notices.status(if game.player.is_walking() {
                    "Walking: Space jumps, Shift runs"
                } else {
                    "Flying"
                });
            }
            Action::Overhead if self.panel.is_none() => game.player.overhead ^= true,
            Action::Home => game.go_home(),
            Action::Pause => game.clock.paused ^= true,
            Action::SlowMotion => game.clock.slow ^= true,
            Action::Undo => notices.status(if game.undo()? { "Undone" } else { "Nothing to undo" }),
            Action::Redo => notices.status(if game.redo()? { "Redone" } else { "Nothing to redo" }),
            Action::Save => self.storage.save(game),
            Action::Reset => {
                let scene = self.storage.origin(&game.engine.scene().name);
                self.start_opening(scene, OpeningKind::Reset)
            }
            Action::NextView => {
                let next = View::ALL.iter().position(|&view| view == self.view).map_or(0, |index| index + 1);
                self.view = View::ALL[next % View::ALL.len()];
                notices.clear_status();
                if self.view == View::Normals {
                    notices.status("The normals view has no interface. V goes on to the next");
                }
            }
            Action::NextMode => self.next_mode()?,
            Action::Picker => self.show((self.panel != Some(Panel::Picker)).then_some(Panel::Picker)),
            Action::Model if !game.engine.scene().is_model() => {
                notices.status("Open a .vox file, a mesh or a Minecraft build first")
            }
            Action::Model => self.show((self.panel != Some(Panel::Model)).then_some(Panel::Model)),
            Action::Hud => {
                self.shows_hud ^= true;
                notices.clear_status();
                if !self.shows_hud {
                    notices.status("H brings the interface back");
                }
            }
            Action::Screenshot if self.platform != Platform::Desktop => {
                self.requests.push(Request::Screenshot)
            }
            Action::Screenshot => self.screenshot()?,
            _ => {}
        }
        Ok(())
    }

    fn escape(&mut self) {
        let closes_help = std::mem::take(&mut self.shows_help);
        match self.panel {
            _ if closes_help => {}
            None if self.opening().is_some() => self.cancel_opening(),
            None => self.show(Some(Panel::Menu)),
            Some(_) => self.show(None),
        }
    }

    /// Opens a panel and frees the mouse, or with `None` goes back to playing.
    pub fn show(&mut self, panel: Option<Panel>) {
        self.panel = panel;
        if panel.is_some() { self.controls.free_mouse() } else { self.controls.take_mouse() }
    }

    fn next_mode(&mut self) -> Result<()> {
        let engine = &mut self.game.engine;
        self.shows_counts = true;
        match engine.options().mode {
            Mode::Greedy => engine.set_mode(Mode::Culled),
            Mode::Culled if engine.stats().voxels <= MOST_NAIVE_VOXELS => engine.set_mode(Mode::Naive),
            Mode::Culled => self.give_up_naive_mode(),
            _ => engine.set_mode(Mode::Greedy),
        }
    }

    /// A scene that the key made naive can outgrow that, by building or by a reset.
    pub(super) fn check_mode(&mut self) -> Result<()> {
        let engine = &self.game.engine;
        let is_naive = self.shows_counts && engine.options().mode == Mode::Naive;
        if is_naive && engine.stats().voxels > MOST_NAIVE_VOXELS { self.give_up_naive_mode() } else { Ok(()) }
    }

    fn give_up_naive_mode(&mut self) -> Result<()> {
        self.notices.status("This scene is too large for naive meshing");
        self.game.engine.set_mode(Mode::Greedy)
    }

    fn screenshot(&mut self) -> Result<()> {
        let path = self.storage.new_file(&self.game.engine.scene().name, "png");
        let frame = self.frame(Duration::ZERO);
        self.game.engine.screenshot(&path, &frame)?;
        self.notices.info(format!("Saved {}", path.display()));
        Ok(())
    }

    /// The quality that was chosen. `None` lets it follow the frame rate.
    pub fn quality(&self) -> Option<Quality> {
        self.game.engine.options().quality
    }

    pub fn set_quality(&mut self, quality: Option<Quality>) {
        self.settings.set_quality(quality);
        self.game.engine.set_quality(quality);
    }

    /// Throws the world's two switches, and remembers those that moved.
    pub fn set_switches(&mut self, physics: bool, collapse: bool) -> Result<()> {
        let now = self.game.engine.world().settings();
        let (moves_physics, moves_collapse) = (now.physics != physics, now.collapse != collapse);
        if moves_physics {
            self.settings.physics = physics;
            self.game.engine.send(&Line::Command(Command::SetPhysics(physics)), false)?;
        }
        if moves_collapse {
            self.settings.collapse = collapse;
            self.game.engine.send(&Line::Command(Command::SetCollapse(collapse)), false)?;
        }
        Ok(())
    }
}
