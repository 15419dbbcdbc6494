//! The page's keys, mouse and fingers. Places are in CSS pixels.

use egui::{Event, Modifiers, PointerButton, Pos2};
use ejecta_session::app::Platform;
use ejecta_session::controls::Action;
use ejecta_session::keyboard::PIXELS_PER_NOTCH;
use wasm_bindgen::prelude::*;

use crate::Sandbox;

#[wasm_bindgen]
impl Sandbox {
    /// Whether the mouse steers the camera, so that the pointer should be locked.
    #[wasm_bindgen(getter, js_name = hasMouse)]
    pub fn has_mouse(&self) -> bool {
        self.app.controls.has_mouse()
    }

    #[wasm_bindgen(getter, js_name = hasPanel)]
    pub fn has_panel(&self) -> bool {
        self.app.panel.is_some()
    }

    #[wasm_bindgen(js_name = setModifiers)]
    pub fn set_modifiers(&mut self, command: bool, shift: bool, alt: bool) {
        (self.keyboard.command, self.keyboard.shift, self.keyboard.alt) = (command, shift, alt);
        self.input.events.push(Event::ModifiersChanged(Modifiers { shift, ..Modifiers::NONE }));
    }

    /// Returns whether the key was used, so that the browser should do nothing with it.
    pub fn key(&mut self, position: &str, key: &str, is_down: bool, repeat: bool) -> bool {
        self.keyboard.typing = self.app.panel.is_some() && self.context.text_edit_focused();
        if self.keyboard.typing && !self.keyboard.command {
            let (pressed, modifiers) = (is_down, Modifiers::NONE);
            self.input.events.extend(egui::Key::from_name(key).map(|key| Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat,
                modifiers,
            }));
            self.input.events.extend(
                key.parse::<char>().ok().filter(|_| is_down).map(|letter| Event::Text(letter.into())),
            );
        }
        if !is_down {
            self.keyboard.key_up(&mut self.app.controls, position);
        }
        is_down && self.keyboard.key_down(&mut self.app.controls, position, key, repeat)
    }

    pub fn look(&mut self, right: f64, down: f64) {
        self.app.controls.mouse_moved((right, down));
    }

    /// Whether a press there would land on a panel or a tool.
    #[wasm_bindgen(js_name = isInterface)]
    pub fn is_interface(&self, x: f32, y: f32) -> bool {
        self.context
            .layer_id_at(self.points(x, y))
            .is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// Moves the interface's pointer, and presses or releases it if `is_down` is given.
    pub fn point(&mut self, x: f32, y: f32, is_down: Option<bool>) {
        let (pos, button, modifiers) = (self.points(x, y), PointerButton::Primary, Modifiers::NONE);
        self.input.events.push(Event::PointerMoved(pos));
        self.input.events.extend(is_down.map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        }));
    }

    #[wasm_bindgen(js_name = hidePointer)]
    pub fn hide_pointer(&mut self) {
        self.input.events.push(Event::PointerGone);
    }

    /// The button of the tool. While the mouse is free, it takes the mouse.
    pub fn fire(&mut self, is_down: bool) {
        if is_down { self.app.controls.button_down() } else { self.app.controls.button_up() }
    }

    pub fn grab(&mut self, is_down: bool) {
        self.app.controls.set_grabbing(is_down);
    }

    /// Scrolls up by some pixels. A wheel's notch is one step, however many pixels a browser takes it for.
    pub fn scroll(&mut self, pixels: f32, is_on_interface: bool) {
        if is_on_interface {
            let (unit, delta) = (egui::MouseWheelUnit::Point, egui::vec2(0.0, pixels));
            self.input.events.push(Event::MouseWheel {
                unit,
                delta,
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: Modifiers::NONE,
            });
        } else {
            self.keyboard
                .scroll(&mut self.app.controls, (f64::from(pixels) / PIXELS_PER_NOTCH).clamp(-1.0, 1.0));
        }
    }

    /// Lets go of all keys and of the mouse. A browser keeps Esc for itself while the pointer is locked, so losing that
    /// opens the menu.
    #[wasm_bindgen(js_name = loseFocus)]
    pub fn lose_focus(&mut self, opens_menu: bool) {
        let opens_menu = opens_menu && self.has_mouse();
        self.keyboard.lose_focus(&mut self.app.controls);
        if opens_menu {
            self.app.controls.act(Action::Menu);
        }
    }

    /// Says whether the last press was a finger's.
    #[wasm_bindgen(js_name = setTouch)]
    pub fn set_touch(&mut self, is_touch: bool) {
        self.app.platform = if is_touch { Platform::Touch } else { Platform::Browser };
    }

    fn points(&self, x: f32, y: f32) -> Pos2 {
        Pos2::new(x, y) / self.context.zoom_factor()
    }
}
