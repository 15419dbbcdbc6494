//! Turns keys and the wheel into the controls. A key has a position and a meaning, both by the names that the W3C gives
//! them, as browsers and winit do: `KeyW` and `z` on a French keyboard, or `Escape` and `Escape`.

mod bindings;
mod help;

use self::bindings::Binding;
pub use self::help::HELP;
use crate::controls::{Action, Controls, Hold};

/// How far a trackpad scrolls, in logical pixels, for what a wheel does in one notch.
pub const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Debug, Default)]
pub struct Keyboard {
    /// Keys are held by position, because what a key types can change while it is down.
    held: Vec<(String, Hold)>,
    /// Whether Ctrl is down, or Cmd on macOS.
    pub command: bool,
    pub shift: bool,
    pub alt: bool,
    /// Whether letters go to a text field.
    pub typing: bool,
    /// Scrolling that is still short of a whole notch.
    scrolled: f64,
}

impl Keyboard {
    pub fn lose_focus(&mut self, controls: &mut Controls) {
        *self = Self::default();
        controls.lose_focus();
    }

    /// Returns whether the key means anything.
    pub fn key_down(&mut self, controls: &mut Controls, position: &str, key: &str, repeat: bool) -> bool {
        match bindings::look_up(position, key, self.command, self.shift) {
            None => return false,
            Some(binding) if self.typing && key != "Escape" && binding != Binding::Once(Action::Quit) => {}
            Some(Binding::Hold(hold)) if !repeat => {
                self.held.push((position.to_owned(), hold));
                controls.hold(self.held.iter().map(|&(_, hold)| hold));
            }
            // Alt+Tab and its kind belong to the desktop.
            Some(Binding::Once(Action::Overhead)) if self.alt => return false,
            Some(Binding::Once(action)) if !repeat || action.repeats() => controls.act(action),
            _ => {}
        }
        true
    }

    pub fn key_up(&mut self, controls: &mut Controls, position: &str) {
        self.held.retain(|(key, _)| key != position);
        controls.hold(self.held.iter().map(|&(_, hold)| hold));
    }

    /// A trackpad and a fine wheel give parts of a notch.
    pub fn scroll(&mut self, controls: &mut Controls, notches: f64) {
        self.scrolled += notches;
        let whole = self.scrolled.trunc();
        if whole != 0.0 {
            self.scrolled -= whole;
            controls.act(Action::Resize(whole as i32));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::game::Intent;
    use glam::{Vec2, Vec3};

    use super::*;

    #[derive(Default)]
    struct Input {
        keyboard: Keyboard,
        controls: Controls,
    }

    fn press(input: &mut Input, position: &str, typed: &str, repeat: bool) {
        input.keyboard.key_down(&mut input.controls, position, typed, repeat);
    }

    fn playing() -> Input {
        let mut input = Input::default();
        input.controls.take_mouse();
        input
    }

    fn notches(input: &mut Input) -> i32 {
        let size = |action| if let Action::Resize(notches) = action { notches } else { 0 };
        input.controls.take_actions().into_iter().map(size).sum()
    }

    #[test]
    fn the_click_that_takes_the_mouse_does_not_fire_however_long_it_is_held() {
        let mut input = Input::default();
        input.controls.button_down();
        assert!(input.controls.has_mouse());
        assert_eq!(input.controls.take_actions(), [Action::Play]);
        assert_eq!(input.controls.take_intent(), Intent::default());

        input.controls.button_up();
        input.controls.button_down();
        let intent = input.controls.take_intent();
        assert_eq!((input.controls.take_actions(), intent.button_down), (vec![Action::Fire], true));
    }

    #[test]
    fn clicks_that_begin_and_end_between_two_frames_all_count() {
        let mut input = playing();
        for _ in 0..2 {
            input.controls.button_down();
            input.controls.button_up();
        }
        let intent = input.controls.take_intent();
        assert_eq!((input.controls.take_actions(), intent.button_down), (vec![Action::Fire; 2], false));
    }

    #[test]
    fn a_click_right_after_esc_does_not_fire() {
        let mut input = playing();
        input.keyboard.key_down(&mut input.controls, "Escape", "Escape", false);
        input.controls.button_down();
        assert_eq!(input.controls.take_actions(), [Action::Menu, Action::Play]);
    }

    #[test]
    fn losing_focus_frees_the_mouse_and_no_key_or_button_sticks() {
        let mut input = playing();
        press(&mut input, "KeyW", "w", false);
        press(&mut input, "KeyR", "r", false);
        input.controls.button_down();
        input.keyboard.command = true;
        let before = input.controls.take_intent();
        assert!(before.movement == Vec3::Z && before.rewinding && before.button_down);

        input.keyboard.lose_focus(&mut input.controls);
        assert!(!input.controls.has_mouse());
        assert_eq!(input.controls.take_intent(), Intent::default());
        press(&mut input, "KeyS", "s", false);
        assert_eq!(input.controls.take_intent().movement, Vec3::NEG_Z, "S walks, and does not save");
    }

    #[test]
    fn a_free_mouse_does_not_turn_the_camera() {
        let mut input = Input::default();
        input.controls.mouse_moved((30.0, 4.0));
        input.controls.take_mouse();
        input.controls.mouse_moved((1.0, 2.0));
        input.controls.mouse_moved((3.0, -5.0));
        assert_eq!(input.controls.take_intent().look, Vec2::new(4.0, -3.0));
    }

    #[test]
    fn two_keys_for_one_direction_move_until_both_are_up() {
        let mut input = playing();
        press(&mut input, "KeyW", "w", false);
        press(&mut input, "ArrowUp", "", false);
        input.keyboard.key_up(&mut input.controls, "KeyW");
        assert_eq!(input.controls.take_intent().movement, Vec3::Z);
        input.keyboard.key_up(&mut input.controls, "ArrowUp");
        assert_eq!(input.controls.take_intent().movement, Vec3::ZERO);
    }

    #[test]
    fn a_held_key_keeps_resizing_but_pauses_only_once() {
        let mut input = playing();
        for repeat in [false, true] {
            press(&mut input, "KeyP", "p", repeat);
            press(&mut input, "BracketRight", "]", repeat);
        }
        assert_eq!(input.controls.take_actions(), [Action::Pause, Action::Resize(1), Action::Resize(1)]);
    }

    #[test]
    fn parts_of_a_notch_add_up() {
        let mut input = playing();
        (0..7).for_each(|_| input.keyboard.scroll(&mut input.controls, 0.125));
        assert_eq!(notches(&mut input), 0);
        (0..10).for_each(|_| input.keyboard.scroll(&mut input.controls, 0.125));
        assert_eq!(notches(&mut input), 2);
    }
}
