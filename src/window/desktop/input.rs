//! Puts winit's keys, wheel and mouse into the session's terms.

use ejecta_session::controls::Controls;
use ejecta_session::keyboard::{Keyboard, PIXELS_PER_NOTCH};
use glam::DVec2;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

const IS_MACOS: bool = cfg!(target_os = "macos");

pub(super) fn set_modifiers(keyboard: &mut Keyboard, modifiers: ModifiersState) {
    keyboard.command = if IS_MACOS { modifiers.super_key() } else { modifiers.control_key() };
    (keyboard.shift, keyboard.alt) = (modifiers.shift_key(), modifiers.alt_key());
}

/// The variants of winit's keys are named as the W3C names them.
pub(super) fn key(keyboard: &mut Keyboard, controls: &mut Controls, event: &KeyEvent) {
    let position = match event.physical_key {
        PhysicalKey::Code(code) => format!("{code:?}"),
        PhysicalKey::Unidentified(code) => format!("{code:?}"),
    };
    let key = match &event.logical_key {
        Key::Named(name) => format!("{name:?}"),
        other => other.to_text().unwrap_or_default().to_owned(),
    };
    match event.state {
        ElementState::Pressed => _ = keyboard.key_down(controls, &position, &key, event.repeat),
        ElementState::Released => keyboard.key_up(controls, &position),
    }
}

pub(super) fn notches(delta: MouseScrollDelta, scale_factor: f64) -> f64 {
    notches_on(IS_MACOS, delta, scale_factor)
}

/// macOS reports a notch as anything from a tenth of a line, by how fast the wheel turns, and Shift turns it sideways.
fn notches_on(is_macos: bool, delta: MouseScrollDelta, scale_factor: f64) -> f64 {
    match delta {
        MouseScrollDelta::LineDelta(x, y) if is_macos && x + y != 0.0 => (x + y).signum().into(),
        MouseScrollDelta::LineDelta(_, lines) => lines.into(),
        MouseScrollDelta::PixelDelta(pixels) => pixels.y / scale_factor / PIXELS_PER_NOTCH,
    }
}

/// Remote desktops, virtual machines and pens report where the pointer is, as if that were how far it had moved. This
/// tells such reports by their staying large and alike, and turns them into motion.
#[derive(Default)]
pub(super) struct Motion {
    last: DVec2,
    /// How many reports in a row have looked like positions.
    run: u32,
}

impl Motion {
    /// A position is no less than this from the corner, where a mouse reports a few counts at a time.
    const LEAST_POSITION: f64 = 400.0;
    /// No flick of a mouse stays so fast and so even, down and to the right, for this many reports.
    const PROOF: u32 = 12;

    pub(super) fn of(&mut self, report: (f64, f64)) -> (f64, f64) {
        let report = DVec2::from(report);
        let step = report - std::mem::replace(&mut self.last, report);
        let is_near = step.length() < report.length() / 4.0;
        let is_large = report.min_element() >= 0.0 && report.length() > Self::LEAST_POSITION;
        self.run = if report.min_element() < 0.0 || !is_large && self.run < Self::PROOF {
            0
        } else {
            self.run.saturating_add(1)
        };
        match self.run {
            0 => report,
            // A pen that is lifted comes down elsewhere, and the scale of positions may be 65,536 to a screen.
            Self::PROOF.. if is_near => {
                step.clamp_length_max(Self::LEAST_POSITION)
                    * if report.max_element() > 8192.0 { 1.0 / 16.0 } else { 1.0 }
            }
            _ => DVec2::ZERO,
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use winit::dpi::PhysicalPosition;

    use super::*;

    #[test]
    fn a_notch_is_one_step_on_every_desktop_and_a_trackpad_alike_at_any_display_scale() {
        let lines = |is_macos, x, y| notches_on(is_macos, MouseScrollDelta::LineDelta(x, y), 2.0);
        assert_eq!([lines(true, 0.0, 0.1), lines(true, -0.1, 0.0), lines(true, 0.0, 6.0)], [1.0, -1.0, 1.0]);
        assert_eq!([lines(false, 0.0, -3.0), lines(false, 0.0, 0.25)], [-3.0, 0.25]);
        let swipe = |scale: f64| {
            notches(MouseScrollDelta::PixelDelta(PhysicalPosition::new(0.0, 20.0 * scale)), scale)
        };
        assert_eq!([swipe(1.0), swipe(2.0)], [0.5; 2]);
    }

    #[test]
    fn positions_that_come_as_motion_turn_the_camera_by_their_differences() {
        let mut motion = Motion::default();
        assert_eq!([(3.0, 4.0), (-900.0, 2.0)].map(|report| motion.of(report)), [(3.0, 4.0), (-900.0, 2.0)]);
        let turns: Vec<_> = (0..30).map(|step| motion.of((960.0 - 2.0 * f64::from(step), 540.0))).collect();
        assert_eq!((turns[0], turns[29]), ((0.0, 0.0), (-2.0, 0.0)));
        assert_eq!([(-1.0, 0.0), (5.0, 5.0)].map(|report| motion.of(report)), [(-1.0, 0.0), (5.0, 5.0)]);
    }
}
