//! Keeps the pointer in the window while the mouse steers the camera.

use winit::dpi::PhysicalPosition;
use winit::window::CursorGrabMode;

use super::screen::Screen;

/// Takes or frees the pointer.
pub(crate) fn hold(screen: &Screen, held: bool) {
    let window = &screen.window;
    window.set_cursor_visible(!held);
    // Windows and macOS lock the pointer where it is, which may be over another program, and a confined one has drifted to
    // some edge. Wayland moves it only while it is locked, so this comes before it is freed. After a switch to another
    // program the pointer is no longer ours to move.
    if let Some([width, height]) = screen.size().filter(|_| window.has_focus()) {
        let _ = window.set_cursor_position(PhysicalPosition::new(width / 2, height / 2));
    }
    if held {
        // Without a grab the camera still turns, as long as the pointer is over the window.
        grab(|mode| window.set_cursor_grab(mode).is_ok());
    } else {
        let _ = window.set_cursor_grab(CursorGrabMode::None);
    }
}

/// macOS can only lock the pointer, and X11 can only confine it.
fn grab(mut attempt: impl FnMut(CursorGrabMode) -> bool) -> Option<CursorGrabMode> {
    [CursorGrabMode::Locked, CursorGrabMode::Confined].into_iter().find(|&mode| attempt(mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pointer_is_locked_where_it_can_be_and_confined_elsewhere() {
        assert_eq!(grab(|_| true), Some(CursorGrabMode::Locked));
        assert_eq!(grab(|mode| mode == CursorGrabMode::Locked), Some(CursorGrabMode::Locked));
        assert_eq!(grab(|mode| mode == CursorGrabMode::Confined), Some(CursorGrabMode::Confined));
        assert_eq!(grab(|_| false), None);
    }
}
