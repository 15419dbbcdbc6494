//! Shows a script in the window, at the pace of the world's clock.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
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
    /// What is left of a `hold`, in seconds. What a frame has passed beyond it counts for the next one.
    hold: f64,
    /// Whether the script's `camera` lines move the view. They stop when the player moves it.
    pub(crate) follows_camera: bool,
}

impl Playback {
    pub fn new(lines: Vec<Line>) -> Self {
        let ticks_in_all = lines.iter().map(|line| u64::from(ticks_of(line))).sum();
        Self { ticks_in_all, ticks_played: 0, hold: 0.0, lines: lines.into(), follows_camera: true }
    }

    pub fn is_over(&self) -> bool {
        self.lines.is_empty() && self.hold <= 0.0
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
        let speed = game.engine.direction.speed;
        let for_world = game.time_for_world(elapsed, if self.hold > 0.0 { 0.0 } else { speed });
        let mut ticks = game.clock.advance(for_world);
        let film = if self.hold > 0.0 {
            f64::from(game.clock.world_seconds(elapsed))
        } else {
            f64::from(game.clock.world_seconds(for_world)) / speed
        };
        self.hold = if self.hold > 0.0 { self.hold - film } else { 0.0 };
        game.engine.direction.pass(film);
        let options = game.engine.options();
        let (host, deadline) =
            (options.host.clone(), options.tick_budget.map(|budget| options.host.now() + budget));
        for _ in 0..if game.clock.paused || game.engine.is_behind() { 0 } else { MOST_LINES_PER_FRAME } {
            let line = match self.lines.front_mut() {
                None => break,
                _ if self.hold > 0.0 => break,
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
            // Where the sim shares this thread, one edit can take all of a frame.
            if ticks_of(&line) == 0 && deadline.is_some_and(|deadline| host.now() > deadline) {
                break;
            }
        }
        if let Some(camera) = game.engine.direction.camera().filter(|_| self.follows_camera) {
            game.player.place(camera);
        }
        Ok(())
    }

    /// Each edit counts as a press, so that it can be undone by itself.
    fn show(&mut self, game: &mut Game, line: &Line) -> Result<Option<Printout>> {
        match line {
            Line::Command(command) => return game.engine.send(line, command.is_edit()).map(|()| None),
            Line::Stamp(_) | Line::Spawn { .. } => return game.engine.send(line, true).map(|()| None),
            // It starts from the window's view, and not from that of pictures.
            Line::Glide { .. } if game.engine.direction.camera().is_none() => game.record_view()?,
            Line::Hold(seconds) => self.hold += *seconds,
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
