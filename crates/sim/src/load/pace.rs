//! How much of a study a tick does.
//!
//! While shots keep coming, a study is out of date before it ends, and hurrying it would only make light ticks
//! heavy. It then gets about what the ticks cost anyway, and most of that in the gaps between shots.

/// The most units of work in a tick.
const BUDGET: usize = 11_500;
/// The ticks after an edit in which more are expected.
const FIRING_TICKS: u32 = 20;
/// The ticks after an edit in which the player is taken to be watching where it struck.
const WATCHING_TICKS: u32 = 60;
/// Under fire, the units for a tick with no edit, for each edit in a tick with some, and for each awake body.
const GAP_UNITS: usize = 2_000;
const EDIT_UNITS: usize = 400;
const BODY_UNITS: usize = 40;

/// The edits of the latest ticks that removed something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    /// Since the last tick.
    edits: usize,
    watching_ticks_left: u32,
}

impl Pace {
    pub(crate) fn note_edit(&mut self) {
        *self = Self { edits: self.edits + 1, watching_ticks_left: WATCHING_TICKS };
    }

    pub(super) fn is_player_waiting(&self) -> bool {
        self.watching_ticks_left > 0
    }

    /// Begins a tick, and gives its units of work.
    pub(super) fn next_budget(&mut self, awake_bodies: usize) -> usize {
        let is_under_fire = self.watching_ticks_left > WATCHING_TICKS - FIRING_TICKS;
        let units = if self.edits > 0 { EDIT_UNITS * self.edits } else { GAP_UNITS };
        *self = Self { edits: 0, watching_ticks_left: self.watching_ticks_left.saturating_sub(1) };
        if is_under_fire { BUDGET.min(units + BODY_UNITS * awake_bodies) } else { BUDGET }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budgets(edits: &[usize], awake_bodies: usize) -> Vec<usize> {
        let mut pace = Pace::default();
        let tick = |&edits| {
            (0..edits).for_each(|_| pace.note_edit());
            pace.next_budget(awake_bodies)
        };
        edits.iter().map(tick).collect()
    }

    #[test]
    fn light_fire_slows_a_study_until_a_third_of_a_second_after_the_last_shot() {
        let budgets = budgets(&[[1, 0, 0, 0].repeat(5), vec![0; 20]].concat(), 0);
        assert!(budgets[..36].iter().all(|units| (1..=BUDGET / 5).contains(units)));
        assert_eq!(budgets[36..], [BUDGET; 4]);
    }

    #[test]
    fn heavy_fire_and_much_debris_give_the_whole_budget_and_no_more() {
        assert_eq!(budgets(&[50; 3], 0), [BUDGET; 3]);
        assert_eq!(budgets(&[1, 0], 500), [BUDGET; 2]);
    }
}
