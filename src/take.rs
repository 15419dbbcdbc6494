//! What is made of a script's time as it passes: frames, sound and progress.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ejecta_formats::script::Line;
use ejecta_session::engine::Engine;
use ejecta_session::host::Progress;
use ejecta_sim::{Command, TICKS_PER_SECOND};
use indicatif::ProgressBar;

use crate::film::Film;
use crate::soundtrack::Soundtrack;

/// A progress bar counts microseconds of film.
pub(crate) fn progress_of(seconds: f64) -> u64 {
    (seconds * 1e6) as u64
}

#[derive(Default)]
pub(crate) struct Take {
    film: Option<Film>,
    soundtrack: Option<Soundtrack>,
    /// Where the sound goes by itself.
    sound_path: Option<PathBuf>,
    /// The seconds of the script that are taken, and those that have passed.
    span: Range<f64>,
    seconds: f64,
    pub(crate) progress: Option<Arc<Progress>>,
}

impl Take {
    pub(crate) fn new(
        engine: &mut Engine,
        mut film: Option<Film>,
        sound_path: Option<PathBuf>,
        span: Range<f64>,
    ) -> Result<Self> {
        let is_heard = sound_path.is_some() || film.as_ref().is_some_and(Film::has_sound);
        let soundtrack = is_heard.then(|| Soundtrack::start(engine, &span)).transpose()?;
        film.iter_mut().for_each(|film| film.pass(-span.start));
        Ok(Self { film, soundtrack, sound_path, span, ..Self::default() })
    }

    /// Goes tick by tick while there is something to see, so that particles and the film keep pace with the world.
    pub(crate) fn step(&mut self, engine: &mut Engine, mut ticks: u32, bar: &ProgressBar) -> Result<()> {
        while ticks > 0 {
            let stride = if self.film.is_none() && engine.is_still() { ticks } else { 1 };
            engine.apply(&Line::Command(Command::Step(stride)))?;
            self.pass(engine, engine.direction.seconds_of(stride), stride, bar)?;
            ticks -= stride;
        }
        Ok(())
    }

    /// Lets the seconds of film pass that show the ticks just run, or none, and takes their sound and their frames.
    pub(crate) fn pass(
        &mut self,
        engine: &mut Engine,
        seconds: f64,
        ticks: u32,
        bar: &ProgressBar,
    ) -> Result<()> {
        let speed = if ticks == 0 { 0.0 } else { engine.direction.speed };
        self.soundtrack.iter_mut().try_for_each(|soundtrack| soundtrack.record(engine, seconds, speed))?;
        let mut left = seconds;
        while left > 0.0 {
            let frame = self.film.as_ref().and_then(|film| film.next_frame_within(left));
            let part = frame.unwrap_or(left);
            (left, self.seconds) = (left - part, self.seconds + part);
            engine.direction.pass(part);
            engine.animate((part / seconds * f64::from(ticks) / f64::from(TICKS_PER_SECOND)) as f32);
            bar.inc(progress_of(part));
            if let Some(progress) = &self.progress {
                let share = (self.seconds - self.span.start).max(0.0) / (self.span.end - self.span.start);
                ensure!(progress.advance(share as f32), "the film was stopped");
            }
            if let Some(film) = &mut self.film {
                film.pass(part);
                if frame.is_some() {
                    film.shoot(engine, if ticks == 0 { 1.0 } else { (1.0 - left / seconds) as f32 })?;
                }
            }
        }
        Ok(())
    }

    /// Writes the sound and the film, and returns the number of frames.
    pub(crate) fn finish(self) -> Result<u64> {
        let sound =
            self.soundtrack.map(|soundtrack| soundtrack.finish(self.sound_path.as_deref())).transpose()?;
        self.film.map_or(Ok(0), |film| film.finish(sound))
    }
}
