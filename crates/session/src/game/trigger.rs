//! The rate of fire of a held button.

use std::time::Duration;

/// A held button starts to repeat only after this, so that an ordinary click is one shot.
const FIRST_REPEAT: Duration = Duration::from_millis(200);

/// A stalled frame does not owe a burst of shots.
const MOST_REPEATS_PER_FRAME: u32 = 4;

/// Counts the shots that a button which stays down adds to the one of its press.
#[derive(Debug, Default)]
pub(crate) struct Trigger {
    /// The time to the next shot and the time between shots, while the button is down.
    timing: Option<(Duration, Duration)>,
}

impl Trigger {
    /// Starts a press, for a tool that fires once in every `interval`, or only once.
    pub(crate) fn press(&mut self, interval: Option<Duration>) {
        self.timing = interval.map(|interval| (interval.max(FIRST_REPEAT), interval));
    }

    pub(crate) fn release(&mut self) {
        self.timing = None;
    }

    /// Lets `elapsed` pass, and returns the shots that fell due.
    pub(crate) fn hold(&mut self, elapsed: Duration) -> u32 {
        let Some((wait, interval)) = &mut self.timing else { return 0 };
        let mut shots = 0;
        while *wait <= elapsed && shots < MOST_REPEATS_PER_FRAME {
            *wait += *interval;
            shots += 1;
        }
        *wait = wait.checked_sub(elapsed).unwrap_or(*interval);
        shots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTERVAL: Duration = Duration::from_millis(70);

    fn pressed() -> Trigger {
        let mut trigger = Trigger::default();
        trigger.press(Some(INTERVAL));
        trigger
    }

    #[test]
    fn the_rate_of_fire_is_the_same_at_any_frame_rate() {
        for rate in [30, 60, 144] {
            let mut trigger = pressed();
            let shots: u32 = (0..2 * rate).map(|_| trigger.hold(Duration::from_secs(1) / rate)).sum();
            assert_eq!(shots, 26, "{rate}");
        }
    }

    #[test]
    fn an_ordinary_click_does_not_repeat() {
        let mut trigger = pressed();
        assert_eq!(trigger.hold(Duration::from_millis(150)), 0);
        trigger.release();
        assert_eq!(trigger.hold(Duration::from_secs(1)), 0);
    }

    #[test]
    fn a_stalled_frame_owes_no_burst() {
        let mut trigger = pressed();
        assert_eq!(trigger.hold(Duration::from_secs(20)), MOST_REPEATS_PER_FRAME);
        assert_eq!(trigger.hold(Duration::from_millis(10)), 0);
    }
}
