//! Going back and forth through the last half minute, and recording what is seen while the world stands still.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_render::Camera;
use ejecta_sim::{Command, TICKS_PER_SECOND, World};

use super::Game;
use crate::engine::Loaded;

/// How many ticks the player can go back.
pub const TIMELINE_TICKS: u32 = 30 * TICKS_PER_SECOND;

impl Game {
    /// The ticks by which the player can move from the present one.
    pub fn timeline(&self) -> RangeInclusive<i32> {
        let world = self.engine.world();
        -(world.rewindable_ticks() as i32)..=world.replayable_ticks() as i32
    }

    /// Moves along the timeline, as far as it reaches. While the sim is busy, that is not known, and it stays.
    pub fn seek(&mut self, ticks: i32) -> Result<()> {
        match ticks.clamp(*self.timeline().start(), *self.timeline().end()) {
            ticks if ticks == 0 || !self.engine.has_caught_up() => Ok(()),
            ticks => self.travel_in_time(|engine| engine.send(&Line::Command(Command::Seek(ticks)), false)),
        }
    }

    /// Lets `elapsed` pass on the timeline: backward for a `way` of -1, and forward for 1.
    pub(super) fn scrub(&mut self, way: i32, elapsed: Duration) -> Result<()> {
        let elapsed = if self.engine.has_caught_up() { elapsed } else { Duration::ZERO };
        let ticks = self.clock.scrub(elapsed, way, self.timeline());
        self.seek(ticks)
    }

    /// A script is shown with the history that it has anywhere else, so this waits until the player takes over.
    pub(super) fn lengthen_timeline(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.has_timeline, true) {
            true => Ok(()),
            false => self.engine.send(&Line::Command(Command::SetTimeline(TIMELINE_TICKS)), false),
        }
    }

    /// Records that a frame's time passed with no tick.
    pub(super) fn record_hold(&mut self, elapsed: Duration) -> Result<()> {
        match elapsed.min(super::LONGEST_STRIDE).as_secs_f64() {
            0.0 => Ok(()),
            seconds => self.engine.apply(&Line::Hold((seconds * 1e3).round() / 1e3)).map(drop),
        }
    }

    /// In slow motion a film has several frames for each tick, so the camera glides from one tick to the next. Each
    /// glide is cut short halfway by the next, and so keeps its speed. From above, a cave would be all roof.
    pub(super) fn record_view(&mut self) -> Result<()> {
        let Camera { eye, target, .. } =
            if self.in_cave() { self.player.own_view() } else { self.player.camera() };
        if self.recorded_view.replace([eye, target]) != Some([eye, target]) {
            let glides = self.clock.slow && !self.clock.paused && !self.is_scrubbing;
            let seconds = self.engine.direction.seconds_of(2);
            self.engine.apply(&if glides {
                Line::Glide { eye, target, seconds }
            } else {
                Line::Camera { eye, target }
            })?;
        }
        Ok(())
    }

    /// The scene as it was opened, for a replay of the recording. Its file may have changed since.
    pub fn as_opened(&self) -> Result<Loaded> {
        let world = World::from_state(self.opening_state.clone())?;
        Ok(Loaded::new(self.engine.scene().clone(), world, self.engine.options()))
    }
}
