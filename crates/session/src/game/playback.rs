//! Shows a script in the window, at the pace of the world's clock.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_render::Camera;
use ejecta_sim::Command;

use super::Game;
use crate::engine::Printout;

/// Lines take no time in a script. Thousands in a row are spread over frames, so that the window stays alive.
const MOST_LINES_PER_FRAME: usize = 64;

/// The lines that are still to come.
pub struct Playback {
    lines: VecDeque<Line>,
    ticks_in_all: u64,
    ticks_played: u64,
    /// Whether the script's `camera` lines move the view. They stop when the player moves it.
    pub(crate) follows_camera: bool,
}

impl Playback {
    pub(crate) fn new(lines: Vec<Line>) -> Self {
        let ticks_in_all = lines.iter().map(|line| u64::from(ticks_of(line))).sum();
        Self { ticks_in_all, ticks_played: 0, lines: lines.into(), follows_camera: true }
    }

    pub fn is_over(&self) -> bool {
        self.lines.is_empty()
    }

    /// The share of the script's time that has been played.
    pub fn progress(&self) -> f32 {
        self.ticks_played as f32 / self.ticks_in_all.max(1) as f32
    }

    /// Adds what the script prints to `printouts`.
    pub(crate) fn advance(
        &mut self,
        game: &mut Game,
        elapsed: Duration,
        printouts: &mut Vec<Printout>,
    ) -> Result<()> {
        let elapsed = game.time_for_world(elapsed);
        let mut ticks = game.clock.advance(elapsed);
        for _ in 0..if game.clock.paused || game.is_held_back { 0 } else { MOST_LINES_PER_FRAME } {
            let line = match self.lines.front_mut() {
                None => break,
                Some(Line::Command(Command::Step(_) | Command::Rewind(_))) if ticks == 0 => break,
                Some(Line::Command(Command::Step(left))) if *left > ticks => {
                    *left -= ticks;
                    Line::Command(Command::Step(ticks))
                }
                // These read the world, and would have the frame wait for it.
                Some(Line::Screenshot(_) | Line::Save(_) | Line::Report | Line::Pieces)
                    if !game.engine.has_caught_up() =>
                {
                    break;
                }
                Some(_) => self.lines.pop_front().expect("there is a first line"),
            };
            ticks = ticks.saturating_sub(ticks_of(&line));
            self.ticks_played += u64::from(ticks_of(&line));
            printouts.extend(self.show(game, &line)?);
        }
        Ok(())
    }

    /// Each edit counts as a press, so that it can be undone by itself.
    fn show(&self, game: &mut Game, line: &Line) -> Result<Option<Printout>> {
        match line {
            Line::Command(command) => return game.engine.send(line, command.is_edit()).map(|()| None),
            Line::Stamp(_) | Line::Spawn { .. } => return game.engine.send(line, true).map(|()| None),
            Line::Camera { eye, target } if self.follows_camera => {
                game.player.place(Camera::new(*eye, *target))
            }
            _ => {}
        }
        Ok(game.engine.apply(line)?.printout)
    }
}

fn ticks_of(line: &Line) -> u32 {
    match line {
        Line::Command(Command::Step(ticks) | Command::Rewind(ticks)) => *ticks,
        _ => 0,
    }
}
