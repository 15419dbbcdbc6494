//! Which key does what.
//!
//! Movement and the number row go by a key's position, so that they sit under the same fingers on every
//! layout. Shortcuts go by the letter that is printed on the key. Each that a browser may keep for itself has a
//! plain letter as its twin.

use crate::controls::{Action, Hold};
use crate::game::tools::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Hold(Hold),
    Once(Action),
}

/// What a key does, given where it is, what it types, and whether the command key and Shift are down.
pub(super) fn look_up(position: &str, key: &str, command: bool, shift: bool) -> Option<Binding> {
    let letter = letter(position, key);
    if command {
        return shortcut(letter?, shift).map(Binding::Once);
    }
    if let Some(hold) = movement(position).or_else(|| time_travel(letter, position, key)) {
        return Some(Binding::Hold(hold));
    }
    // Letters come before the number row: QWERTZ types its brackets with AltGr and 8 or 9.
    letter.and_then(plain_letter).or_else(|| named(key)).or_else(|| by_position(position)).map(Binding::Once)
}

/// The character on a key. Layouts of other alphabets print the Latin letter of that position beside theirs.
fn letter(position: &str, key: &str) -> Option<char> {
    let typed = key.parse::<char>().ok()?;
    let latin = if typed.is_ascii() { typed } else { position.strip_prefix("Key")?.parse().ok()? };
    Some(latin.to_ascii_lowercase())
}

fn movement(position: &str) -> Option<Hold> {
    Some(match position {
        "KeyW" | "ArrowUp" => Hold::Forward,
        "KeyS" | "ArrowDown" => Hold::Back,
        "KeyA" | "ArrowLeft" => Hold::Left,
        "KeyD" | "ArrowRight" => Hold::Right,
        "Numpad4" => Hold::Turn([-1, 0]),
        "Numpad6" => Hold::Turn([1, 0]),
        "Numpad8" => Hold::Turn([0, 1]),
        "Numpad2" => Hold::Turn([0, -1]),
        "Space" => Hold::Up,
        "ShiftLeft" | "ShiftRight" => Hold::Down,
        _ => return None,
    })
}

fn time_travel(letter: Option<char>, position: &str, key: &str) -> Option<Hold> {
    match (letter, position, key) {
        (Some('r'), ..) | (.., "Backspace") => Some(Hold::Rewind),
        // The two keys beside M have letters on some layouts, which then keep their meaning.
        (Some('a'..='z'), ..) => None,
        (_, "Comma", _) => Some(Hold::Earlier),
        (_, "Period", _) => Some(Hold::Later),
        _ => None,
    }
}

fn shortcut(letter: char, shift: bool) -> Option<Action> {
    Some(match letter {
        'z' if shift => Action::Redo,
        'z' => Action::Undo,
        'y' => Action::Redo,
        's' => Action::Save,
        'r' => Action::Reset,
        'q' => Action::Quit,
        _ => return None,
    })
}

fn plain_letter(letter: char) -> Option<Action> {
    Some(match letter {
        '[' => Action::Resize(-1),
        ']' => Action::Resize(1),
        'b' => Action::Picker,
        'c' => Action::Screenshot,
        'e' => Action::Detonate,
        'f' => Action::Walk,
        'g' => Action::SlowMotion,
        'h' => Action::Hud,
        'i' => Action::Statistics,
        'j' => Action::Save,
        'k' | '?' => Action::Help,
        'l' => Action::FullScreen,
        'm' => Action::NextMode,
        'n' => Action::Reset,
        'o' => Action::Model,
        'p' => Action::Pause,
        'q' => Action::Menu,
        't' => Action::Turn,
        'u' => Action::Undo,
        'v' => Action::NextView,
        'x' => Action::Mirror,
        'y' => Action::Redo,
        _ => return None,
    })
}

fn named(key: &str) -> Option<Action> {
    Some(match key {
        "Escape" => Action::Menu,
        "Enter" => Action::Detonate,
        "Tab" => Action::Overhead,
        "Home" => Action::Home,
        "F1" => Action::Help,
        "F3" => Action::Statistics,
        "F11" => Action::FullScreen,
        "F12" => Action::Screenshot,
        _ => return None,
    })
}

fn by_position(position: &str) -> Option<Action> {
    match position {
        "BracketLeft" => Some(Action::Resize(-1)),
        "BracketRight" => Some(Action::Resize(1)),
        // The row runs from 1 to 9, and then 0.
        _ => position
            .strip_prefix("Digit")?
            .parse::<usize>()
            .ok()
            .map(|digit| Action::Select(Tool::ALL[(digit + 9) % 10])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keyboard::HELP;

    fn plain(position: &str, typed: &str) -> Option<Binding> {
        look_up(position, typed, false, false)
    }

    fn with_command(position: &str, typed: &str) -> Option<Binding> {
        look_up(position, typed, true, false)
    }

    #[test]
    fn on_azerty_movement_goes_by_position_and_shortcuts_by_letter() {
        assert_eq!(plain("KeyW", "z"), Some(Binding::Hold(Hold::Forward)));
        assert_eq!(plain("KeyA", "q"), Some(Binding::Hold(Hold::Left)));
        assert_eq!(plain("KeyZ", "w"), None);
        assert_eq!(with_command("KeyW", "z"), Some(Binding::Once(Action::Undo)));
        assert_eq!(with_command("KeyA", "q"), Some(Binding::Once(Action::Quit)));
        assert_eq!(plain("Semicolon", "m"), Some(Binding::Once(Action::NextMode)));
    }

    #[test]
    fn on_azerty_the_number_row_picks_tools_without_shift() {
        assert_eq!(plain("Digit1", "&"), Some(Binding::Once(Action::Select(Tool::Drill))));
        assert_eq!(plain("Digit2", "é"), Some(Binding::Once(Action::Select(Tool::Rifle))));
    }

    #[test]
    fn on_qwertz_undo_and_redo_follow_the_swapped_letters() {
        assert_eq!(with_command("KeyY", "z"), Some(Binding::Once(Action::Undo)));
        assert_eq!(with_command("KeyZ", "y"), Some(Binding::Once(Action::Redo)));
    }

    #[test]
    fn on_qwertz_both_the_typed_brackets_and_their_positions_resize() {
        assert_eq!(plain("Digit8", "["), Some(Binding::Once(Action::Resize(-1))));
        assert_eq!(plain("BracketRight", "+"), Some(Binding::Once(Action::Resize(1))));
    }

    #[test]
    fn on_a_cyrillic_layout_shortcuts_go_by_position() {
        assert_eq!(with_command("KeyZ", "я"), Some(Binding::Once(Action::Undo)));
        assert_eq!(plain("KeyP", "з"), Some(Binding::Once(Action::Pause)));
    }

    #[test]
    fn capitals_work_like_small_letters() {
        assert_eq!(plain("KeyF", "F"), Some(Binding::Once(Action::Walk)));
    }

    #[test]
    fn saving_does_not_walk_backward() {
        assert_eq!(with_command("KeyS", "s"), Some(Binding::Once(Action::Save)));
    }

    #[test]
    fn each_function_key_has_a_plain_twin() {
        for (function, position, twin) in
            [("F1", "KeyK", "k"), ("F3", "KeyI", "i"), ("F11", "KeyL", "l"), ("F12", "KeyC", "c")]
        {
            let binding = look_up("", function, false, false);
            assert!(binding.is_some());
            assert_eq!(plain(position, twin), binding);
        }
    }

    #[test]
    fn the_help_names_every_letter_that_does_something() {
        let listed: Vec<&str> = HELP
            .iter()
            .flat_map(|(_, rows)| rows.iter())
            .flat_map(|(keys, _)| keys.split([' ', ',']))
            .collect();
        for letter in 'a'..='z' {
            let capital = letter.to_ascii_uppercase().to_string();
            assert!(plain_letter(letter).is_none() || listed.contains(&capital.as_str()), "{capital}");
            let chord = format!("Ctrl+{capital}");
            assert_eq!(shortcut(letter, false).is_some(), listed.contains(&chord.as_str()), "{chord}");
        }
    }
}
