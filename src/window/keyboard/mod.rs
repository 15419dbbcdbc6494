//! Turns winit's keys and wheel into the session's controls.

mod bindings;

use ejecta_session::controls::{Action, Controls, Hold};
use winit::event::MouseScrollDelta;
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

use self::bindings::Binding;

/// How far a trackpad scrolls, in logical pixels, for what a wheel does in one notch.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Debug, Default)]
pub(crate) struct Keyboard {
    /// Keys are held by position, because what a key types can change while it is down.
    held: Vec<(PhysicalKey, Hold)>,
    modifiers: ModifiersState,
    /// Whether letters go to a text field.
    typing: bool,
    /// Scrolling that is still short of a whole notch.
    scrolled: f64,
}

impl Keyboard {
    pub(crate) fn lose_focus(&mut self, controls: &mut Controls) {
        self.held.clear();
        self.modifiers = ModifiersState::empty();
        controls.lose_focus();
    }

    pub(crate) fn set_modifiers(&mut self, controls: &mut Controls, modifiers: ModifiersState) {
        let had_command = self.command();
        self.modifiers = modifiers;
        // macOS sends no release for a key that comes up while Cmd is down.
        if cfg!(target_os = "macos") && had_command && !self.command() {
            self.held.clear();
            controls.hold([]);
        }
    }

    pub(crate) fn set_typing(&mut self, typing: bool) {
        self.typing = typing;
    }

    fn command(&self) -> bool {
        if cfg!(target_os = "macos") { self.modifiers.super_key() } else { self.modifiers.control_key() }
    }

    pub(crate) fn key_down(
        &mut self,
        controls: &mut Controls,
        position: PhysicalKey,
        key: &Key,
        repeat: bool,
    ) {
        let code = match position {
            PhysicalKey::Code(code) => Some(code),
            PhysicalKey::Unidentified(_) => None,
        };
        match bindings::look_up(code, key, self.command(), self.modifiers.shift_key()) {
            Some(binding)
                if self.typing && !matches!(binding, Binding::Once(Action::Menu | Action::Quit)) => {}
            Some(Binding::Hold(hold)) if !repeat => {
                self.held.push((position, hold));
                controls.hold(self.held.iter().map(|&(_, hold)| hold));
            }
            // Alt+Tab and its kind belong to the desktop.
            Some(Binding::Once(Action::Overhead)) if self.modifiers.alt_key() => {}
            Some(Binding::Once(action)) if !repeat || action.repeats() => controls.act(action),
            _ => {}
        }
    }

    pub(crate) fn key_up(&mut self, controls: &mut Controls, position: PhysicalKey) {
        self.held.retain(|&(key, _)| key != position);
        controls.hold(self.held.iter().map(|&(_, hold)| hold));
    }

    pub(crate) fn scroll(&mut self, controls: &mut Controls, delta: MouseScrollDelta, scale_factor: f64) {
        self.scrolled += match delta {
            MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / scale_factor / PIXELS_PER_NOTCH,
        };
        let notches = self.scrolled.trunc();
        if notches != 0.0 {
            self.scrolled -= notches;
            controls.act(Action::Resize(notches as i32));
        }
    }
}

#[cfg(test)]
mod tests {
    use ejecta_session::game::Intent;
    use glam::{Vec2, Vec3};
    use winit::dpi::PhysicalPosition;
    use winit::keyboard::{KeyCode, NamedKey};

    use super::*;

    #[derive(Default)]
    struct Input {
        keyboard: Keyboard,
        controls: Controls,
    }

    fn press(input: &mut Input, position: KeyCode, typed: &str, repeat: bool) {
        input.keyboard.key_down(&mut input.controls, position.into(), &Key::Character(typed.into()), repeat);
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
        input.keyboard.key_down(
            &mut input.controls,
            KeyCode::Escape.into(),
            &Key::Named(NamedKey::Escape),
            false,
        );
        input.controls.button_down();
        assert_eq!(input.controls.take_actions(), [Action::Menu, Action::Play]);
    }

    #[test]
    fn losing_focus_frees_the_mouse_and_no_key_or_button_sticks() {
        let mut input = playing();
        press(&mut input, KeyCode::KeyW, "w", false);
        press(&mut input, KeyCode::KeyR, "r", false);
        input.controls.button_down();
        input.keyboard.set_modifiers(&mut input.controls, ModifiersState::CONTROL | ModifiersState::SUPER);
        let before = input.controls.take_intent();
        assert!(before.movement == Vec3::Z && before.rewinding && before.button_down);

        input.keyboard.lose_focus(&mut input.controls);
        assert!(!input.controls.has_mouse());
        assert_eq!(input.controls.take_intent(), Intent::default());
        press(&mut input, KeyCode::KeyS, "s", false);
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
        press(&mut input, KeyCode::KeyW, "w", false);
        press(&mut input, KeyCode::ArrowUp, "", false);
        input.keyboard.key_up(&mut input.controls, KeyCode::KeyW.into());
        assert_eq!(input.controls.take_intent().movement, Vec3::Z);
        input.keyboard.key_up(&mut input.controls, KeyCode::ArrowUp.into());
        assert_eq!(input.controls.take_intent().movement, Vec3::ZERO);
    }

    #[test]
    fn a_held_key_keeps_resizing_but_pauses_only_once() {
        let mut input = playing();
        for repeat in [false, true] {
            press(&mut input, KeyCode::KeyP, "p", repeat);
            press(&mut input, KeyCode::BracketRight, "]", repeat);
        }
        assert_eq!(input.controls.take_actions(), [Action::Pause, Action::Resize(1), Action::Resize(1)]);
    }

    #[test]
    fn the_pixels_of_a_trackpad_add_up_to_notches_at_any_display_scale() {
        for scale in [1.0, 2.0] {
            let mut input = playing();
            let swipe = MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 5.0 * scale));
            (0..7).for_each(|_| input.keyboard.scroll(&mut input.controls, swipe, scale));
            assert_eq!(notches(&mut input), 0);
            (0..10).for_each(|_| input.keyboard.scroll(&mut input.controls, swipe, scale));
            assert_eq!(notches(&mut input), 2);
        }
    }

    #[test]
    fn a_wheel_resizes_by_its_notches() {
        let mut input = playing();
        input.keyboard.scroll(&mut input.controls, MouseScrollDelta::LineDelta(0.0, -3.0), 2.0);
        assert_eq!(notches(&mut input), -3);
    }
}
