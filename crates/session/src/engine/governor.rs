//! Automatic quality: the best picture that holds the frame rate, found by measuring.

use std::time::Duration;

use ejecta_render::Quality;

use crate::percentiles::{Percentiles, millis};

/// Each quality with a render scale, from the cheapest up.
const LADDER: [(Quality, f32); 6] = [
    (Quality::Low, 0.5),
    (Quality::Low, 0.75),
    (Quality::Low, 1.0),
    (Quality::Medium, 0.75),
    (Quality::Medium, 1.0),
    (Quality::High, 1.0),
];
/// The governor's figures are for a display with this time between its frames.
pub(super) const SCREEN_PERIOD: Duration = Duration::from_nanos(16_666_667);
/// A frame that takes longer than this misses 60 a second, with a little to spare for jitter.
const BUDGET_MS: f64 = 18.0;
/// A rung is judged by the median of the frames of this long, and of at least so many.
const TRIAL: Duration = Duration::from_secs(1);
const LEAST_FRAMES: usize = 8;
/// A step up adds at least a third to the GPU's time, so it is tried only below this share of the budget.
const HEADROOM: f64 = 0.75;
/// Steps down are kept only if they bring the time below this share of what it was. If not even the lowest rung does,
/// the picture is not what is slow.
const LEAST_GAIN: f64 = 0.8;
/// After a step has failed, so many trials pass before it is tried again. This doubles with each failure in a row.
const PATIENCE: u32 = 15;

pub(super) struct Governor {
    rung: usize,
    frames: Vec<f64>,
    elapsed: Duration,
    /// If the rung is on trial: the last one that was kept, and its time.
    before: Option<(usize, f64)>,
    /// For a step down and for a step up: the trials to wait, and how many that will be after the next failure.
    waits: [(u32, u32); 2],
}

impl Governor {
    /// It starts no higher than `medium`, and earns more.
    pub(super) fn new(usual: Quality) -> Self {
        let start = (usual.min(Quality::Medium), 1.0);
        let rung = LADDER.iter().position(|&rung| rung == start).unwrap_or_default();
        Self { rung, frames: Vec::new(), elapsed: Duration::ZERO, before: None, waits: [(0, PATIENCE); 2] }
    }

    pub(super) fn choice(&self) -> (Quality, f32) {
        LADDER[self.rung]
    }

    /// Takes note of a frame that came `interval` after the last, and of its time on the GPU if that is known.
    pub(super) fn observe(&mut self, interval: Duration, gpu_time: Option<Duration>) {
        self.frames.push(millis(gpu_time.unwrap_or(interval)));
        self.elapsed += interval;
        if self.elapsed >= TRIAL && self.frames.len() >= LEAST_FRAMES {
            let time = Percentiles::of(self.frames.drain(..)).p50;
            self.elapsed = Duration::ZERO;
            // Under vsync an interval hides how much time is to spare, so the only way to learn it is to try.
            self.judge(time, time < if gpu_time.is_some() { HEADROOM * BUDGET_MS } else { BUDGET_MS });
        }
    }

    fn judge(&mut self, time: f64, has_headroom: bool) {
        self.waits.iter_mut().for_each(|(left, _)| *left = left.saturating_sub(1));
        if let Some((rung, earlier)) = self.before.take() {
            let went_up = rung < self.rung;
            let (left, next) = &mut self.waits[usize::from(went_up)];
            if time <= BUDGET_MS || !went_up && time <= LEAST_GAIN * earlier {
                *next = PATIENCE;
            } else if went_up || self.rung == 0 {
                (self.rung, *left, *next) = (rung, *next, next.saturating_mul(2));
                return;
            } else {
                (self.rung, self.before) = (self.rung - 1, Some((rung, earlier)));
                return;
            }
        }
        let next = match self.waits {
            [(0, _), _] if time > BUDGET_MS => self.rung.saturating_sub(1),
            [_, (0, _)] if has_headroom => (self.rung + 1).min(LADDER.len() - 1),
            _ => self.rung,
        };
        self.before = (next != self.rung).then_some((self.rung, time));
        self.rung = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choice that is in use for most of five minutes, and how often the choice changes.
    /// The first two seconds are twice as slow.
    fn settle(has_timestamps: bool, cpu_ms: f64, gpu_ms: [f64; 6]) -> ((Quality, f32), usize) {
        let (mut governor, mut seconds, mut changes) = (Governor::new(Quality::High), [0.0; 6], 0);
        while seconds.iter().sum::<f64>() < 300.0 {
            let (rung, duration) = (governor.rung, |ms: f64| Duration::from_secs_f64(ms / 1e3));
            let gpu_ms = gpu_ms.map(|ms| if seconds.iter().sum::<f64>() < 2.0 { 2.0 * ms } else { ms });
            let interval = duration(gpu_ms[rung].max(cpu_ms).max(1000.0 / 60.0));
            governor.observe(interval, has_timestamps.then(|| duration(gpu_ms[rung])));
            seconds[rung] += interval.as_secs_f64();
            changes += usize::from(governor.rung != rung);
        }
        (LADDER[seconds.iter().position(|&spent| spent > 250.0).expect("one choice prevails")], changes)
    }

    #[test]
    fn it_settles_on_the_best_picture_that_holds_the_frame_rate() {
        let costs = [1.0, 2.0, 3.5, 7.0, 12.0, 45.0];
        for has_timestamps in [true, false] {
            for (slowness, expected) in [
                (0.2, (Quality::High, 1.0)),
                (0.55, (Quality::Medium, 1.0)),
                (2.0, (Quality::Medium, 0.75)),
                (8.0, (Quality::Low, 0.75)),
            ] {
                let (choice, changes) = settle(has_timestamps, 0.0, costs.map(|cost| cost * slowness));
                assert!(
                    choice == expected && changes <= 14,
                    "{has_timestamps}, {slowness}: {choice:?}, {changes}"
                );
            }
        }
    }

    #[test]
    fn it_goes_past_a_step_that_gains_little_and_comes_back_after_a_slow_moment() {
        for has_timestamps in [true, false] {
            assert_eq!(settle(has_timestamps, 0.0, [3.0, 4.0, 5.0, 33.0, 40.0, 90.0]).0, (Quality::Low, 1.0));
            assert_eq!(
                settle(has_timestamps, 0.0, [1.0, 2.0, 3.0, 8.0, 12.0, 45.0]).0,
                (Quality::Medium, 1.0)
            );
        }
    }

    #[test]
    fn it_keeps_the_picture_where_something_else_is_slow() {
        assert_eq!(settle(false, 40.0, [1.0, 2.0, 3.5, 7.0, 12.0, 45.0]).0, (Quality::Medium, 1.0));
    }
}
