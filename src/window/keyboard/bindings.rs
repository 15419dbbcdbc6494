//! Which key does what.
//!
//! Movement and the number row go by a key's position, so that they sit under the same fingers on every
//! layout. Shortcuts go by the letter that is printed on the key.

use ejecta_session::controls::{Action, Hold};
use ejecta_session::game::tools::Tool;
use winit::keyboard::{Key, KeyCode, NamedKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Hold(Hold),
    Once(Action),
}

/// What a key does, given where it is, what it types, and whether the command key and Shift are down.
pub(crate) fn look_up(position: Option<KeyCode>, key: &Key, command: bool, shift: bool) -> Option<Binding> {
    let letter = letter(position, key);
    if command {
        return shortcut(letter?, shift).map(Binding::Once);
    }
    if let Some(hold) = position.and_then(movement) {
        return Some(Binding::Hold(hold));
    }
    if let Some(hold) = time_travel(letter, position, key) {
        return Some(Binding::Hold(hold));
    }
    // Letters come before the number row: QWERTZ types its brackets with AltGr and 8 or 9.
    letter
        .and_then(plain_letter)
        .or_else(|| named(key))
        .or_else(|| position.and_then(by_position))
        .map(Binding::Once)
}

/// The character on a key. Layouts of other alphabets print the Latin letter of that position beside theirs.
fn letter(position: Option<KeyCode>, key: &Key) -> Option<char> {
    let typed = key.to_text()?.chars().next()?;
    if typed.is_ascii() {
        return Some(typed.to_ascii_lowercase());
    }
    let name = format!("{:?}", position?);
    name.strip_prefix("Key")?.chars().next().map(|latin| latin.to_ascii_lowercase())
}

fn movement(position: KeyCode) -> Option<Hold> {
    Some(match position {
        KeyCode::KeyW | KeyCode::ArrowUp => Hold::Forward,
        KeyCode::KeyS | KeyCode::ArrowDown => Hold::Back,
        KeyCode::KeyA | KeyCode::ArrowLeft => Hold::Left,
        KeyCode::KeyD | KeyCode::ArrowRight => Hold::Right,
        KeyCode::Space => Hold::Up,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Hold::Down,
        _ => return None,
    })
}

fn time_travel(letter: Option<char>, position: Option<KeyCode>, key: &Key) -> Option<Hold> {
    // The two keys beside M have letters on some layouts, which then keep their meaning.
    let sign = position.filter(|_| !letter.is_some_and(|letter| letter.is_ascii_alphabetic()));
    match (letter, sign) {
        _ if *key == Key::Named(NamedKey::Backspace) => Some(Hold::Rewind),
        (Some('r'), _) => Some(Hold::Rewind),
        (_, Some(KeyCode::Comma)) => Some(Hold::Earlier),
        (_, Some(KeyCode::Period)) => Some(Hold::Later),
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
        'k' | '?' => Action::Help,
        'l' => Action::FullScreen,
        'm' => Action::NextMode,
        'o' => Action::Model,
        'p' => Action::Pause,
        't' => Action::Turn,
        'v' => Action::NextView,
        'x' => Action::Mirror,
        _ => return None,
    })
}

fn named(key: &Key) -> Option<Action> {
    let Key::Named(named) = key else { return None };
    Some(match named {
        NamedKey::Escape => Action::Menu,
        NamedKey::Enter => Action::Detonate,
        NamedKey::Tab => Action::Overhead,
        NamedKey::Home => Action::Home,
        NamedKey::F1 => Action::Help,
        NamedKey::F3 => Action::Statistics,
        NamedKey::F11 => Action::FullScreen,
        NamedKey::F12 => Action::Screenshot,
        _ => return None,
    })
}

fn by_position(position: KeyCode) -> Option<Action> {
    use KeyCode::{Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9};
    const NUMBER_ROW: [KeyCode; Tool::ALL.len()] =
        [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0];
    match position {
        KeyCode::BracketLeft => Some(Action::Resize(-1)),
        KeyCode::BracketRight => Some(Action::Resize(1)),
        _ => {
            NUMBER_ROW.iter().position(|&digit| digit == position).map(|slot| Action::Select(Tool::ALL[slot]))
        }
    }
}

#[cfg(test)]
mod tests {
    use ejecta_hud::HELP;

    use super::*;

    fn plain(position: KeyCode, typed: &str) -> Option<Binding> {
        look_up(Some(position), &Key::Character(typed.into()), false, false)
    }

    fn with_command(position: KeyCode, typed: &str) -> Option<Binding> {
        look_up(Some(position), &Key::Character(typed.into()), true, false)
    }

    #[test]
    fn on_azerty_movement_goes_by_position_and_shortcuts_by_letter() {
        assert_eq!(plain(KeyCode::KeyW, "z"), Some(Binding::Hold(Hold::Forward)));
        assert_eq!(plain(KeyCode::KeyA, "q"), Some(Binding::Hold(Hold::Left)));
        assert_eq!(plain(KeyCode::KeyZ, "w"), None);
        assert_eq!(with_command(KeyCode::KeyW, "z"), Some(Binding::Once(Action::Undo)));
        assert_eq!(with_command(KeyCode::KeyA, "q"), Some(Binding::Once(Action::Quit)));
        assert_eq!(plain(KeyCode::Semicolon, "m"), Some(Binding::Once(Action::NextMode)));
    }

    #[test]
    fn on_azerty_the_number_row_picks_tools_without_shift() {
        assert_eq!(plain(KeyCode::Digit1, "&"), Some(Binding::Once(Action::Select(Tool::Drill))));
        assert_eq!(plain(KeyCode::Digit2, "é"), Some(Binding::Once(Action::Select(Tool::Rifle))));
    }

    #[test]
    fn on_qwertz_undo_and_redo_follow_the_swapped_letters() {
        assert_eq!(with_command(KeyCode::KeyY, "z"), Some(Binding::Once(Action::Undo)));
        assert_eq!(with_command(KeyCode::KeyZ, "y"), Some(Binding::Once(Action::Redo)));
    }

    #[test]
    fn on_qwertz_both_the_typed_brackets_and_their_positions_resize() {
        assert_eq!(plain(KeyCode::Digit8, "["), Some(Binding::Once(Action::Resize(-1))));
        assert_eq!(plain(KeyCode::BracketRight, "+"), Some(Binding::Once(Action::Resize(1))));
    }

    #[test]
    fn on_a_cyrillic_layout_shortcuts_go_by_position() {
        assert_eq!(with_command(KeyCode::KeyZ, "я"), Some(Binding::Once(Action::Undo)));
        assert_eq!(plain(KeyCode::KeyP, "з"), Some(Binding::Once(Action::Pause)));
    }

    #[test]
    fn capitals_work_like_small_letters() {
        assert_eq!(plain(KeyCode::KeyF, "F"), Some(Binding::Once(Action::Walk)));
    }

    #[test]
    fn saving_does_not_walk_backward() {
        assert_eq!(with_command(KeyCode::KeyS, "s"), Some(Binding::Once(Action::Save)));
    }

    #[test]
    fn each_function_key_has_a_plain_twin() {
        for (function, position, twin) in [
            (NamedKey::F1, KeyCode::KeyK, "k"),
            (NamedKey::F3, KeyCode::KeyI, "i"),
            (NamedKey::F11, KeyCode::KeyL, "l"),
            (NamedKey::F12, KeyCode::KeyC, "c"),
        ] {
            let binding = look_up(None, &Key::Named(function), false, false);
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
