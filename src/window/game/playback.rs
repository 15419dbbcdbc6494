//! Shows a script in the window, at the pace of the world's clock.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_render::Camera;
use ejecta_sim::Command;

use super::Game;
use crate::output;

/// Lines take no time in a script. Thousands in a row are spread over frames, so that the window stays alive.
const MOST_LINES_PER_FRAME: usize = 64;

/// The lines that are still to come.
pub(crate) struct Playback {
    lines: VecDeque<Line>,
    ticks_in_all: u64,
    ticks_played: u64,
    json: bool,
    /// Whether the script's `camera` lines move the view. They stop when the player moves it.
    pub(crate) follows_camera: bool,
}

impl Playback {
    /// The script's reports are printed as JSON if `json` is set.
    pub(crate) fn new(lines: Vec<Line>, json: bool) -> Self {
        let ticks_in_all = lines.iter().map(|line| u64::from(ticks_of(line))).sum();
        Self { ticks_in_all, ticks_played: 0, lines: lines.into(), json, follows_camera: true }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.lines.is_empty()
    }

    /// The share of the script's time that has been played.
    pub(crate) fn progress(&self) -> f32 {
        self.ticks_played as f32 / self.ticks_in_all.max(1) as f32
    }

    pub(crate) fn advance(&mut self, game: &mut Game, elapsed: Duration) -> Result<()> {
        let mut ticks = game.clock.advance(elapsed);
        for _ in 0..if game.clock.paused { 0 } else { MOST_LINES_PER_FRAME } {
            let line = match self.lines.front_mut() {
                None => break,
                Some(Line::Command(Command::Step(_) | Command::Rewind(_))) if ticks == 0 => break,
                Some(Line::Command(Command::Step(left))) if *left > ticks => {
                    *left -= ticks;
                    Line::Command(Command::Step(ticks))
                }
                Some(_) => self.lines.pop_front().expect("there is a first line"),
            };
            ticks = ticks.saturating_sub(ticks_of(&line));
            self.ticks_played += u64::from(ticks_of(&line));
            self.show(game, &line)?;
        }
        Ok(())
    }

    fn show(&self, game: &mut Game, line: &Line) -> Result<()> {
        let edit_count = game.engine.world().edit_count();
        let applied = game.engine.apply(line)?;
        match line {
            Line::Camera { eye, target } if self.follows_camera => {
                game.player.place(Camera::new(*eye, *target))
            }
            Line::Command(command) if command.is_edit() => game.note_scripted_edit(edit_count),
            Line::Stamp(_) => game.note_scripted_edit(edit_count),
            _ => {}
        }
        applied.printout.map_or(Ok(()), |printout| output::print_report(&printout, self.json))
    }
}

fn ticks_of(line: &Line) -> u32 {
    match line {
        Line::Command(Command::Step(ticks) | Command::Rewind(ticks)) => *ticks,
        _ => 0,
    }
}
