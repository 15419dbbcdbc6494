//! Turns triangle meshes (`.glb`, `.gltf`, `.obj`) and Minecraft builds (`.schem`, `.schematic`, `.litematic`, `.nbt`)
//! into voxels.
//!
//! ```text
//! glTF, OBJ -> triangles -> a palette from their surfaces -> walls, tile by tile -> the filling, if solid -> a model
//! NBT       -> blocks    -> a look for each state         -> a palette           -> n³ voxels a block     -> a model
//! ```
//!
//! A model has +Y up, and its bounding box starts at (0, 0, 0). It is the same on every platform and with any number of
//! threads. Bad data gives an error and never a panic, and each [`Limit`] is checked before the memory is spent. Nothing
//! here opens a file or a connection: what a model refers to is asked of the caller's [`Host`].
//!
//! ```
//! use ejecta_import::{Format, Options};
//!
//! let wall = b"v 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nf 1 2 3 4";
//! let format = Format::detect(wall, "wall.obj".as_ref()).unwrap();
//! let imported = ejecta_import::read(wall, format, &Options::default(), &())?;
//! assert_eq!(imported.model.tree.bounding_box().unwrap().size(), [40, 30, 2]);
//! # Ok::<(), ejecta_import::Error>(())
//! ```

mod error;
mod format;
mod mesh;
mod minecraft;
mod palette;

use std::array::from_fn;

pub use ejecta_formats::MaterialSource;
pub use ejecta_formats::vox::MaterialRule;
use ejecta_octree::{Entry, Id, Model, Octree, Orientation, Region};

pub use error::{Error, Limit, Warning};
pub use format::Format;
#[doc(hidden)]
pub use mesh::{Scan, Triangles};

/// How a file becomes voxels. Start from the default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// What one voxel measures, in metres. `None` is 0.1 for a mesh, or what it was for one that Ejecta exported, and for a build makes a block one metre.
    pub voxel_size: Option<f32>,
    /// How high a mesh is to be, in metres. With `None` its units are metres, unless that makes it a toy or a mountain.
    pub height: Option<f32>,
    /// A mesh's upward axis.
    pub up: Up,
    /// Whether a mesh's closed volumes are filled.
    pub solid: bool,
    /// The voxels along a Minecraft block, from 1 to 16. `None` is 8, or fewer for a large build.
    pub block: Option<u8>,
    /// Materials by colour, or by the name of a mesh's material or of a block. Of several, the last counts, and one
    /// by colour comes after all by name.
    pub rules: Vec<MaterialRule>,
    /// How many threads voxelise a mesh, the caller's among them.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            voxel_size: None,
            height: None,
            up: Up::Y,
            solid: false,
            block: None,
            rules: Vec::new(),
            threads: 1,
        }
    }
}

/// The axis of a mesh that points to the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As glTF demands, and as Blender exports.
    Y,
    /// As in most CAD programs.
    Z,
}

/// What reading needs of its caller. `()` has no files, and never cancels.
pub trait Host: Sync {
    /// A file that the model refers to, by a relative path with `/` between its parts, from the model's folder.
    fn file(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    /// Is told what share of the work is done, from any thread, and returns `false` to cancel it.
    fn progress(&self, _share: f32) -> bool {
        true
    }
}

impl Host for () {}

/// What a file has become.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The voxels.
    pub model: Model,
    /// What one of them measures, in metres.
    pub voxel_size: f32,
    /// The voxels along a block, if it is a build.
    pub block: Option<u8>,
    /// Why each entry of the palette has its material.
    pub sources: Vec<(Entry, MaterialSource)>,
    /// The mesh's material, or the block, that each entry mostly belongs to. A rule can use that name.
    pub names: Vec<(Entry, String)>,
    /// The closed doors of a build. They are part of `model`.
    pub doors: Vec<Door>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// A door that could be loosened and hinged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// The voxels that swing.
    pub leaf: Region,
    /// Two hinges about the vertical, each as a voxel of the frame and one of the leaf.
    pub hinges: [[[i32; 3]; 2]; 2],
}

/// Reads a whole file.
///
/// # Errors
/// If the file is damaged, empty or past a limit, if an option is out of range, or if `host` cancels.
pub fn read(bytes: &[u8], format: Format, options: &Options, host: &dyn Host) -> Result<Imported, Error> {
    let is_length = |metres: Option<f32>| metres.is_none_or(|metres| metres > 0.0 && metres.is_finite());
    if !is_length(options.voxel_size)
        || !is_length(options.height)
        || !matches!(options.block, None | Some(1..=16))
    {
        return Err(Error::BadOption);
    }
    match format {
        Format::Gltf | Format::Obj => mesh::read(bytes, format, options, host),
        Format::Minecraft => minecraft::read(bytes, options, host),
    }
}

fn proceed(host: &dyn Host, share: f32) -> Result<(), Error> {
    host.progress(share).then_some(()).ok_or(Error::Cancelled)
}

/// The same voxels with their bounding box at the origin, and how far they were moved.
fn at_origin(tree: Octree) -> Result<(Octree, [i32; 3]), Error> {
    let offset =
        tree.bounding_box().ok_or(Error::Empty("nothing in it can be seen at this size"))?.min.map(|c| -c);
    if offset == [0; 3] {
        return Ok((tree, offset));
    }
    let mut moved = Octree::world();
    moved.edit().paste(&tree, offset, Orientation::default(), &from_fn(|id| Id::new(id as u8)));
    Ok((moved, offset))
}
