//! All that needs a display: the event loop, the surface, the pointer and the overlay.

mod cursor;
mod display;
mod input;
mod mirror;
mod overlay;
pub(crate) mod presenter;
mod screen;
pub(crate) mod shell;
