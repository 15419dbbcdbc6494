//! All that needs a display: the event loop, the surface, the pointer and the overlay.

#[cfg(windows)]
mod console;
mod cursor;
pub(crate) mod display;
mod input;
mod mirror;
mod overlay;
pub(crate) mod presenter;
mod screen;
pub(crate) mod shell;
