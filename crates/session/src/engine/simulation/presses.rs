//! Groups the world's edits by the press of the button that made them, for undo and redo.

/// The world's edit count at the start of each press, ascending.
///
/// The count goes back with an undo or a rewind, so the groups stay right whatever moved it.
#[derive(Debug, Default)]
pub(crate) struct Presses(Vec<u64>);

impl Presses {
    /// Notes that the edit about to be made, on top of `edit_count` others, is the first of a press.
    pub(crate) fn begin(&mut self, edit_count: u64) {
        self.0.truncate(self.0.partition_point(|&start| start < edit_count));
        self.0.push(edit_count);
    }

    /// The edit count that undoing one press leads to. Edits before the first press are not the player's.
    pub(crate) fn undo_goal(&self, edit_count: u64) -> u64 {
        self.0.iter().copied().rfind(|&start| start < edit_count).unwrap_or(edit_count)
    }

    /// The edit count that redoing one press leads to. The last press has no end.
    pub(crate) fn redo_goal(&self, edit_count: u64) -> u64 {
        self.0.iter().copied().find(|&start| start > edit_count).unwrap_or(u64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_after_an_undo_replaces_those_that_were_undone() {
        let mut presses = Presses::default();
        [0, 5, 6].into_iter().for_each(|start| presses.begin(start));
        assert_eq!((presses.undo_goal(9), presses.undo_goal(6), presses.redo_goal(5)), (6, 5, 6));
        presses.begin(5);
        assert_eq!((presses.undo_goal(9), presses.redo_goal(5)), (5, u64::MAX));
    }
}
