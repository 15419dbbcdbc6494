//! The one line above the tool bar, which teaches each thing once, when it is of use.

use std::time::Duration;

use crate::game::tools::Tool;

/// Seconds that a hint stays, the last of them fading.
const LIFE: f32 = 7.0;

const FIRST: &str = "Hold the button to drill. W A S D move, and F1 lists all keys";
const GRAB: &str = "Hold the right button to pick up what is loose";
const CHARGES: &str = "To stage a demolition, 0 sticks timed charges and E sets them off";
const THROW: &str = "Click to throw it. The wheel brings it nearer";

/// What the player has done so far, as far as hints care.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation {
    pub tool: Tool,
    pub edits: u64,
    pub(crate) something_falls: bool,
    pub(crate) in_cave: bool,
    pub(crate) aims_at_body: bool,
    pub(crate) is_holding: bool,
}

#[derive(Debug, Default)]
pub struct Hints {
    given: Vec<&'static str>,
    seconds_left: f32,
    tool: Option<Tool>,
}

impl Hints {
    /// Call it only while the player is at the controls, so that no hint is spent unseen.
    pub(crate) fn advance(&mut self, elapsed: Duration, situation: Situation) {
        self.seconds_left -= elapsed.as_secs_f32();
        let Situation { tool, edits, something_falls, in_cave, aims_at_body, is_holding } = situation;
        if self.tool.replace(tool).is_some_and(|before| before != tool) {
            return self.give(tool.traits().hint);
        }
        if is_holding && !self.given.contains(&THROW) {
            self.given.push(GRAB);
            return self.give(THROW);
        }
        if edits > 0 && self.given == [FIRST] {
            // It has been understood, and the next is more fun.
            self.seconds_left = self.seconds_left.min(2.0);
        }
        let lessons = [
            (true, FIRST),
            (in_cave, "Dirt can be dug, rock cannot. Tab shows the cave from above"),
            (
                something_falls,
                "Hold R to rewind. G is slow motion, and P freezes the moment and shows its timeline",
            ),
            (aims_at_body, GRAB),
            (
                edits > 0 && tool == Tool::Drill,
                "The wheel widens the bit. For more, 3 is a rocket and 5 a meteor storm",
            ),
            (edits > 0 && !self.given.contains(&Tool::Charge.traits().hint), CHARGES),
            (edits > 0, "Esc opens the menu, with more scenes and your own models"),
        ];
        let next = lessons.into_iter().find(|(due, text)| *due && !self.given.contains(text));
        if let Some((_, text)) = next.filter(|_| self.seconds_left <= 0.0) {
            self.give(text);
        }
    }

    fn give(&mut self, text: &'static str) {
        self.given.retain(|given| *given != text);
        self.given.push(text);
        self.seconds_left = LIFE;
    }

    /// The text and its opacity.
    pub fn current(&self) -> Option<(&'static str, f32)> {
        self.given.last().filter(|_| self.seconds_left > 0.0).map(|&text| (text, self.seconds_left.min(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Situation = Situation {
        tool: Tool::Drill,
        edits: 0,
        something_falls: false,
        in_cave: false,
        aims_at_body: false,
        is_holding: false,
    };

    fn after(hints: &mut Hints, seconds: f32, situation: Situation) -> Option<(&'static str, f32)> {
        hints.advance(Duration::from_secs_f32(seconds), situation);
        hints.current()
    }

    #[test]
    fn a_hint_fades_and_does_not_come_back() {
        let mut hints = Hints::default();
        let (text, opacity) = after(&mut hints, 0.0, START).unwrap();
        assert!(text.contains("F1") && opacity == 1.0);
        assert_eq!(after(&mut hints, LIFE - 0.5, START), Some((text, 0.5)));
        assert_eq!(after(&mut hints, 1.0, START), None);
        assert_eq!(after(&mut hints, 100.0, START), None);
    }

    #[test]
    fn a_new_tool_explains_itself_at_once_and_rewinding_waits_its_turn() {
        let mut hints = Hints::default();
        after(&mut hints, 0.0, START);
        let rocket = Situation { tool: Tool::Rocket, something_falls: true, ..START };
        assert_eq!(after(&mut hints, 1.0, rocket).unwrap().0, Tool::Rocket.traits().hint);
        assert_eq!(after(&mut hints, 1.0, rocket).unwrap().0, Tool::Rocket.traits().hint);
        assert!(after(&mut hints, LIFE, rocket).unwrap().0.contains("rewind"));
    }
}
