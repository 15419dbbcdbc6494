//! MagicaVoxel's `.vox` format, versions 150 and 200, with Teardown's compressed models.
//!
//! Reading refuses a damaged file rather than guess, and checks every [`Limit`] before it places a voxel. Below the
//! limits, time and memory follow the voxels placed, not the space between them.

mod chunk;
mod error;
mod flatten;
mod graph;
mod layout;
mod model;
mod palette;
mod read;
mod transform;
mod write;

pub use crate::rule::{MaterialRule, RuleError};
pub use error::{Limit, ReadError, WriteError};
pub use layout::Layout;
pub use read::{Object, Scene, read, read_objects};
pub use write::{write, write_like};
#[cfg(feature = "sim")]
pub(crate) use {read::read_palette, write::write_palette};
