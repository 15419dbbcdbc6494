//! Ejecta's files: [`vox`] models in and out, [`glb`] meshes out, [`save`]s, [`script`] text, and [`command`]s.
//!
//! Readers take a whole file's bytes and writers take a `Write`; [`file`](mod@file) puts them on the disk. Nothing
//! here prints: a warning is a returned value. Bad data gives an error and never a panic, and each reader states its
//! limits and checks them before it spends memory. Coordinates are the world's: in voxels, with +Y up.
//!
//! Without the default feature `sim` there are no saves, scripts or commands, and no physics engine is built.
//!
//! ```
//! use ejecta_formats::{Opened, file, vox};
//! use ejecta_octree::{Ball, Entry, Material, Model};
//!
//! let mut model = Model::default();
//! let wood = model.palette.add(Entry::new([139, 90, 43], Material::Wood)).unwrap();
//! model.tree.fill(&Ball::new([0, 10, 0], 5), wood);
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("ball.vox");
//! file::write(&path, |out| vox::write(out, &model, &[]))?;
//!
//! let Opened::Vox(scene) = ejecta_formats::open(&path, &[])? else { unreachable!() };
//! assert_eq!(scene.model.tree.voxel_count(), model.tree.voxel_count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "sim")]
pub mod command;
pub mod file;
mod format;
pub mod glb;
mod open;
mod placement;
mod rule;
#[cfg(feature = "sim")]
pub mod save;
#[cfg(feature = "sim")]
pub mod script;
mod source;
#[doc(hidden)]
pub mod text;
pub mod vox;
mod warning;

pub use format::{Format, UnknownFormat};
pub use open::{Opened, open, open_bytes};
pub use placement::Placement;
pub use source::MaterialSource;
pub use warning::Warning;
