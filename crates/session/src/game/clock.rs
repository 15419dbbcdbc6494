//! Turns the real time between frames into whole ticks of the simulation.

use std::ops::RangeInclusive;
use std::time::Duration;

const TICKS_PER_SECOND: f64 = ejecta_sim::TICKS_PER_SECOND as f64;

/// A slow frame lets the world fall behind real time, because catching up would make the next one slower still.
const MOST_TICKS_PER_FRAME: f64 = 4.0;

/// The world's speed in slow motion, as a share of real time.
const SLOW_SPEED: f64 = 0.15;

/// Seconds in which a change of speed gets 63% of the way.
const EASING: f64 = 0.15;

/// The world's clock, which can be paused, slowed and run backward.
#[derive(Debug)]
pub struct Clock {
    pub paused: bool,
    pub slow: bool,
    speed: f64,
    /// How much of the next tick has fallen due, from 0 to 1.
    phase: f64,
    /// The tick that is drawn. It may lag behind those that have fallen due.
    tick_shown: u64,
    /// How far the picture is from the poses before that tick toward those after it. It may run past 1 in a frame.
    fraction: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { paused: false, slow: false, speed: 1.0, phase: 0.0, tick_shown: 0, fraction: 0.0 }
    }
}

impl Clock {
    /// Lets `elapsed` pass, and returns the ticks to step.
    pub(crate) fn advance(&mut self, elapsed: Duration) -> u32 {
        let ticks = self.ticks_in(elapsed);
        if self.paused { 0 } else { self.shift(ticks) }
    }

    /// Lets `elapsed` pass backward or forward, even while paused, and returns the ticks to seek, within `reach`.
    pub(crate) fn scrub(&mut self, elapsed: Duration, way: i32, reach: RangeInclusive<i32>) -> i32 {
        let [back, ahead] = [reach.start(), reach.end()].map(|&end| f64::from(end) - self.phase);
        let ticks = (self.ticks_in(elapsed) * f64::from(way)).clamp(back, ahead.max(0.0));
        self.shift(ticks) as i32 * way
    }

    /// Keeps the picture within the tick that can be drawn. Ticks may arrive late or early, so the picture has a time
    /// of its own, which slips until they no longer disturb it.
    pub(crate) fn follow(&mut self, tick: u64) {
        let arrived = std::mem::replace(&mut self.tick_shown, tick).abs_diff(tick);
        self.fraction = (self.fraction - arrived as f64).clamp(0.0, 1.0);
    }

    /// As a share of real time, while it is not paused.
    pub(crate) fn speed(&self) -> f64 {
        self.speed
    }

    /// What it is easing toward.
    pub(crate) fn wanted_speed(&self) -> f64 {
        if self.slow { SLOW_SPEED } else { 1.0 }
    }

    /// Where between their last two poses to draw the bodies.
    pub(crate) fn fraction(&self) -> f32 {
        self.fraction.min(1.0) as f32
    }

    /// The world's time that passes in a frame of `elapsed`, for what moves without ticks.
    pub(crate) fn world_seconds(&self, elapsed: Duration) -> f32 {
        let speed = if self.paused { 0.0 } else { self.speed };
        (elapsed.as_secs_f64() * speed).min(MOST_TICKS_PER_FRAME / TICKS_PER_SECOND) as f32
    }

    /// Integrates the easing speed exactly, so that the frame rate makes no difference.
    fn ticks_in(&mut self, elapsed: Duration) -> f64 {
        let seconds = elapsed.as_secs_f64();
        let target = self.wanted_speed();
        let gap = self.speed - target;
        let remaining = (-seconds / EASING).exp();
        self.speed = target + gap * remaining;
        ((target * seconds + gap * EASING * (1.0 - remaining)) * TICKS_PER_SECOND).min(MOST_TICKS_PER_FRAME)
    }

    fn shift(&mut self, ticks: f64) -> u32 {
        let position = self.phase + ticks;
        self.fraction += ticks.abs();
        self.phase = position - position.floor();
        position.floor().abs() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(rate: u32) -> Duration {
        Duration::from_secs(1) / rate
    }

    /// The world's time after `frames`, in ticks.
    fn run(clock: &mut Clock, rate: u32, frames: u32) -> f32 {
        (0..frames).map(|_| clock.advance(frame(rate))).sum::<u32>() as f32 + clock.phase as f32
    }

    #[test]
    fn a_second_is_sixty_ticks_at_any_frame_rate() {
        for rate in [30, 60, 144] {
            assert!((run(&mut Clock::default(), rate, 10 * rate) - 600.0).abs() < 0.01, "{rate}");
        }
    }

    #[test]
    fn slow_motion_eases_in_alike_at_any_frame_rate() {
        let [slow, usual, fast] =
            [30, 60, 144].map(|rate| run(&mut Clock { slow: true, ..Clock::default() }, rate, 2 * rate));
        assert!((slow - usual).abs() < 0.01 && (fast - usual).abs() < 0.01);
        assert!((18.0..30.0).contains(&usual), "{usual}");
    }

    #[test]
    fn every_frame_of_slow_motion_draws_a_later_moment() {
        let mut clock = Clock { slow: true, ..Clock::default() };
        let (mut ticks, mut shown) = (0, 0.0);
        for _ in 0..300 {
            ticks += clock.advance(frame(144));
            clock.follow(ticks.into());
            let moment = ticks as f32 + clock.fraction();
            assert!(moment > shown && moment - shown < 0.5);
            shown = moment;
        }
    }

    #[test]
    fn ticks_that_arrive_frames_late_are_soon_drawn_at_an_even_pace() {
        let (mut clock, mut due, mut moments) = (Clock::default(), vec![0; 3], Vec::new());
        for index in 0..200 {
            due.push(due[index + 2] + u64::from(clock.advance(frame(144))));
            clock.follow(due[index]);
            moments.push(due[index] as f32 + clock.fraction());
        }
        assert!(
            moments[50..].windows(2).all(|pair| (pair[1] - pair[0] - 60.0 / 144.0).abs() < 0.01),
            "{moments:?}"
        );
    }

    #[test]
    fn a_stalled_frame_steps_four_ticks_and_owes_no_more() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::from_secs(30)), 4);
        assert_eq!(clock.advance(frame(144)), 0);
    }

    #[test]
    fn a_paused_clock_holds_the_picture_between_two_ticks() {
        let mut clock = Clock::default();
        let before = run(&mut clock, 144, 1);
        clock.paused = true;
        assert_eq!(run(&mut clock, 60, 100), before);
    }

    #[test]
    fn rewinding_runs_at_the_same_speed_and_stops_at_the_oldest_tick() {
        let mut clock = Clock::default();
        let mut available = 100;
        (0..144).for_each(|_| available += clock.scrub(frame(144), -1, -available..=0));
        assert_eq!(available, 40);
        (0..144).for_each(|_| available += clock.scrub(frame(144), -1, -available..=0));
        assert_eq!((available, clock.phase), (0, 0.0));
    }
}
