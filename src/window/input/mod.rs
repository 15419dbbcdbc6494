//! Gathers keys, buttons and mouse motion between two frames into what the player means to do.

pub(crate) mod bindings;

use glam::{Vec2, Vec3};
use winit::event::MouseScrollDelta;
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

use self::bindings::{Action, Binding, Hold};

/// How far a trackpad scrolls, in logical pixels, for what a wheel does in one notch.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// What the player asks of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Intent {
    /// Mouse motion in the device's counts: right and down are positive.
    pub(crate) look: Vec2,
    /// Right, up and forward, each from -1 to 1.
    pub(crate) movement: Vec3,
    pub(crate) rewinding: bool,
    pub(crate) button_down: bool,
    /// In their order. A slow frame can hold a click, a change of tool and another click.
    pub(crate) actions: Vec<Action>,
}

/// The state of the keyboard and the mouse.
#[derive(Debug, Default)]
pub(crate) struct Input {
    /// By position, because what a key types can change while it is down.
    held: Vec<(PhysicalKey, Hold)>,
    modifiers: ModifiersState,
    has_mouse: bool,
    /// Whether letters go to a text field.
    typing: bool,
    /// Scrolling that is still short of a whole notch.
    scrolled: f64,
    intent: Intent,
}

impl Input {
    /// Whether the mouse steers the camera, rather than a pointer.
    pub(crate) fn has_mouse(&self) -> bool {
        self.has_mouse
    }

    pub(crate) fn take_mouse(&mut self) {
        self.has_mouse = true;
    }

    pub(crate) fn free_mouse(&mut self) {
        self.has_mouse = false;
        self.intent.button_down = false;
    }

    /// Lets go of everything: the releases will be sent to another window.
    pub(crate) fn lose_focus(&mut self) {
        self.free_mouse();
        self.held.clear();
        self.modifiers = ModifiersState::empty();
        self.intent.actions.retain(|&action| action != Action::Play);
    }

    pub(crate) fn set_modifiers(&mut self, modifiers: ModifiersState) {
        let had_command = self.command();
        self.modifiers = modifiers;
        // macOS sends no release for a key that comes up while Cmd is down.
        if cfg!(target_os = "macos") && had_command && !self.command() {
            self.held.clear();
        }
    }

    pub(crate) fn set_typing(&mut self, typing: bool) {
        self.typing = typing;
    }

    fn command(&self) -> bool {
        if cfg!(target_os = "macos") { self.modifiers.super_key() } else { self.modifiers.control_key() }
    }

    pub(crate) fn key_down(&mut self, position: PhysicalKey, key: &Key, repeat: bool) {
        let code = match position {
            PhysicalKey::Code(code) => Some(code),
            PhysicalKey::Unidentified(_) => None,
        };
        match bindings::look_up(code, key, self.command(), self.modifiers.shift_key()) {
            Some(binding)
                if self.typing && !matches!(binding, Binding::Once(Action::Menu | Action::Quit)) => {}
            Some(Binding::Hold(hold)) if !repeat => self.held.push((position, hold)),
            // Alt+Tab and its kind belong to the desktop.
            Some(Binding::Once(Action::Overhead)) if self.modifiers.alt_key() => {}
            Some(Binding::Once(action)) if !repeat || action.repeats() => {
                // At once, or a click before the next frame would still fire.
                if matches!(action, Action::Menu | Action::Picker) {
                    self.free_mouse();
                }
                self.intent.actions.push(action);
            }
            _ => {}
        }
    }

    pub(crate) fn key_up(&mut self, position: PhysicalKey) {
        self.held.retain(|&(key, _)| key != position);
    }

    /// A press on the scene. While the mouse is free, it takes the mouse and does no more.
    pub(crate) fn button_down(&mut self) {
        self.intent.actions.push(if self.has_mouse { Action::Fire } else { Action::Play });
        self.intent.button_down = self.has_mouse;
        self.has_mouse = true;
    }

    pub(crate) fn button_up(&mut self) {
        self.intent.button_down = false;
    }

    pub(crate) fn mouse_moved(&mut self, (x, y): (f64, f64)) {
        if self.has_mouse {
            self.intent.look += Vec2::new(x as f32, y as f32);
        }
    }

    pub(crate) fn scroll(&mut self, delta: MouseScrollDelta, scale_factor: f64) {
        self.scrolled += match delta {
            MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / scale_factor / PIXELS_PER_NOTCH,
        };
        let notches = self.scrolled.trunc();
        if notches != 0.0 {
            self.scrolled -= notches;
            self.intent.actions.push(Action::Resize(notches as i32));
        }
    }

    /// All that happened since the last call, and what is still held.
    pub(crate) fn take_intent(&mut self) -> Intent {
        let holds = |wanted| self.held.iter().any(|&(_, hold)| hold == wanted);
        let axis = |more, less| f32::from(i8::from(holds(more)) - i8::from(holds(less)));
        let movement = Vec3::new(
            axis(Hold::Right, Hold::Left),
            axis(Hold::Up, Hold::Down),
            axis(Hold::Forward, Hold::Back),
        );
        let intent = Intent { movement, rewinding: holds(Hold::Rewind), ..std::mem::take(&mut self.intent) };
        self.intent.button_down = intent.button_down;
        intent
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::PhysicalPosition;
    use winit::keyboard::{KeyCode, NamedKey};

    use super::*;

    fn press(input: &mut Input, position: KeyCode, typed: &str, repeat: bool) {
        input.key_down(position.into(), &Key::Character(typed.into()), repeat);
    }

    fn playing() -> Input {
        let mut input = Input::default();
        input.take_mouse();
        input
    }

    fn notches(input: &mut Input) -> i32 {
        let size = |action| if let Action::Resize(notches) = action { notches } else { 0 };
        input.take_intent().actions.into_iter().map(size).sum()
    }

    #[test]
    fn the_click_that_takes_the_mouse_does_not_fire_however_long_it_is_held() {
        let mut input = Input::default();
        input.button_down();
        assert!(input.has_mouse());
        assert_eq!(input.take_intent(), Intent { actions: vec![Action::Play], ..Intent::default() });
        assert_eq!(input.take_intent(), Intent::default());

        input.button_up();
        input.button_down();
        let intent = input.take_intent();
        assert_eq!((intent.actions, intent.button_down), (vec![Action::Fire], true));
    }

    #[test]
    fn clicks_that_begin_and_end_between_two_frames_all_count() {
        let mut input = playing();
        for _ in 0..2 {
            input.button_down();
            input.button_up();
        }
        let intent = input.take_intent();
        assert_eq!((intent.actions, intent.button_down), (vec![Action::Fire; 2], false));
    }

    #[test]
    fn a_click_right_after_esc_does_not_fire() {
        let mut input = playing();
        input.key_down(KeyCode::Escape.into(), &Key::Named(NamedKey::Escape), false);
        input.button_down();
        assert_eq!(input.take_intent().actions, [Action::Menu, Action::Play]);
    }

    #[test]
    fn losing_focus_frees_the_mouse_and_no_key_or_button_sticks() {
        let mut input = playing();
        press(&mut input, KeyCode::KeyW, "w", false);
        press(&mut input, KeyCode::KeyR, "r", false);
        input.button_down();
        input.set_modifiers(ModifiersState::CONTROL | ModifiersState::SUPER);
        let before = input.take_intent();
        assert!(before.movement == Vec3::Z && before.rewinding && before.button_down);

        input.lose_focus();
        assert!(!input.has_mouse());
        assert_eq!(input.take_intent(), Intent::default());
        press(&mut input, KeyCode::KeyS, "s", false);
        assert_eq!(input.take_intent().movement, Vec3::NEG_Z, "S walks, and does not save");
    }

    #[test]
    fn a_free_mouse_does_not_turn_the_camera() {
        let mut input = Input::default();
        input.mouse_moved((30.0, 4.0));
        input.take_mouse();
        input.mouse_moved((1.0, 2.0));
        input.mouse_moved((3.0, -5.0));
        assert_eq!(input.take_intent().look, Vec2::new(4.0, -3.0));
    }

    #[test]
    fn two_keys_for_one_direction_move_until_both_are_up() {
        let mut input = playing();
        press(&mut input, KeyCode::KeyW, "w", false);
        press(&mut input, KeyCode::ArrowUp, "", false);
        input.key_up(KeyCode::KeyW.into());
        assert_eq!(input.take_intent().movement, Vec3::Z);
        input.key_up(KeyCode::ArrowUp.into());
        assert_eq!(input.take_intent().movement, Vec3::ZERO);
    }

    #[test]
    fn a_held_key_keeps_resizing_but_pauses_only_once() {
        let mut input = playing();
        for repeat in [false, true] {
            press(&mut input, KeyCode::KeyP, "p", repeat);
            press(&mut input, KeyCode::BracketRight, "]", repeat);
        }
        assert_eq!(input.take_intent().actions, [Action::Pause, Action::Resize(1), Action::Resize(1)]);
    }

    #[test]
    fn the_pixels_of_a_trackpad_add_up_to_notches_at_any_display_scale() {
        for scale in [1.0, 2.0] {
            let mut input = playing();
            let swipe = MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 5.0 * scale));
            (0..7).for_each(|_| input.scroll(swipe, scale));
            assert_eq!(notches(&mut input), 0);
            (0..10).for_each(|_| input.scroll(swipe, scale));
            assert_eq!(notches(&mut input), 2);
        }
    }

    #[test]
    fn a_wheel_resizes_by_its_notches() {
        let mut input = playing();
        input.scroll(MouseScrollDelta::LineDelta(0.0, -3.0), 2.0);
        assert_eq!(notches(&mut input), -3);
    }
}
