//! Ejecta's files: [`vox`] models in and out.

pub mod file;
mod format;
pub mod glb;
mod placement;
mod text;
pub mod vox;
mod warning;

pub use format::{Format, UnknownFormat};
pub use placement::Placement;
pub use warning::Warning;
