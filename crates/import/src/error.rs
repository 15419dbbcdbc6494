//! What can go wrong, and what the user should know of work that succeeded.

use std::fmt;

use ejecta_formats::text::quoted;
use ejecta_formats::vox::MaterialRule;

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It ends within this.
    #[error("it is cut short, within {0}; export or download it again")]
    CutShort(String),
    /// This part of it makes no sense.
    #[error("it is damaged: {0}; export or download it again")]
    Damaged(String),
    /// It is valid, but needs what this crate lacks. The text says what to do.
    #[error("{0}")]
    Unsupported(String),
    /// The file with its geometry is not beside it.
    #[error("its geometry is in {}, which is missing; put that file beside it, or export a .glb", quoted(.0))]
    MissingFile(String),
    /// There is nothing to make voxels of, for this reason.
    #[error("it is empty: {0}")]
    Empty(&'static str),
    /// It passes a limit.
    #[error("it passes the limit of {} {}; {}", .0.value(), .0.words().0, .0.words().1)]
    TooLarge(Limit),
    /// One of the [`Options`](crate::Options) is out of range.
    #[error("a height and a voxel size must be above 0, and a block from 1 to 16 voxels")]
    BadOption,
    /// The [`Host`](crate::Host) stopped the work.
    #[error("it was cancelled")]
    Cancelled,
}

/// What a file may have at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Triangles, with each instance counted.
    Triangles,
    /// Vertices, in the same way.
    Vertices,
    /// Nodes of a scene, in the same way.
    Nodes,
    /// The bytes of all buffers.
    BufferBytes,
    /// The pixels of all textures.
    Pixels,
    /// The area of all triangles, and the length of their edges, in voxels.
    Surface,
    /// The voxels in the box of a solid mesh, or in the blocks of a build.
    Volume,
    /// The voxels along a side.
    Side,
    /// The bytes that a build unpacks to.
    UnpackedBytes,
    /// How deeply its tags are nested.
    Depth,
    /// Its strings and the entries of its palettes.
    Names,
    /// The different states of its blocks.
    States,
    /// The cells of its boxes, air included.
    Cells,
    /// The groups of 8³ cells that hold a block.
    Chunks,
}

impl Limit {
    /// The most that is read.
    pub fn value(self) -> u64 {
        match self {
            Self::Triangles => 30_000_000,
            Self::Vertices => 60_000_000,
            Self::Nodes | Self::Names => 2_000_000,
            Self::BufferBytes => 1 << 30,
            Self::Pixels => 1 << 31,
            Self::Surface => 500_000_000,
            Self::Volume => 4_000_000_000,
            Self::Side => 30_000,
            Self::UnpackedBytes => 128 << 20,
            Self::Depth => 256,
            Self::States => 60_000,
            Self::Cells => 200_000_000,
            Self::Chunks => 200_000,
        }
    }

    fn words(self) -> (&'static str, &'static str) {
        const SIMPLIFY: &str = "decimate it, or export a part of it";
        const SHRINK: &str =
            "make it smaller with --height or --block, or the voxels larger with --voxel-size";
        const SPLIT: &str = "export a part of it";
        match self {
            Self::Triangles => ("triangles", SIMPLIFY),
            Self::Vertices => ("vertices", SIMPLIFY),
            Self::Nodes => ("nodes", "join its objects"),
            Self::BufferBytes => ("bytes of buffers", SIMPLIFY),
            Self::Pixels => ("pixels of texture", "export it with smaller textures"),
            Self::Surface => ("voxels of surface", SHRINK),
            Self::Volume => ("voxels", SHRINK),
            Self::Side => ("voxels along a side", SHRINK),
            Self::UnpackedBytes => ("bytes once unpacked", SPLIT),
            Self::Depth => ("tags within tags", "export it again"),
            Self::Names => ("names", SPLIT),
            Self::States => ("states of blocks", SPLIT),
            Self::Cells => ("cells", SPLIT),
            Self::Chunks => ("groups of 8 x 8 x 8 cells with blocks in them", SPLIT),
        }
    }

    pub(crate) fn check(self, count: u64) -> Result<(), Error> {
        if count > self.value() { Err(Error::TooLarge(self)) } else { Ok(()) }
    }
}

/// Something that was guessed, missed or left out of a file that was read all the same.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Taken as metres, a mesh's units gave it no playable size.
    #[non_exhaustive]
    Rescaled {
        /// Its longest side, in its own units.
        units: f32,
        /// The height that it was given, in metres.
        height: f32,
    },
    /// These textures or material libraries are not beside the model.
    MissingFiles(Vec<String>),
    /// These textures are damaged, of an unknown kind, or have a side of over 16,384 pixels.
    UnreadTextures(Vec<String>),
    /// An OBJ file uses these materials, and none of its libraries has them.
    UndefinedMaterials(Vec<String>),
    /// These blocks are not in the table, so their looks are a guess from their names.
    UnknownBlocks(Vec<String>),
    /// A material rule applies to nothing.
    UnusedRule(MaterialRule),
}

/// The first few of some names.
fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 4;
    let list = names.iter().take(SHOWN).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{list} and {} more", names.len() - SHOWN) } else { list }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rescaled { units, height } => write!(
                f,
                "its longest side is {units:.2} units, so those are hardly metres; it was made {height:.1} m high, and \
                 --height gives it another size"
            ),
            Self::MissingFiles(names) => {
                write!(f, "some colours are missing, because the model's folder lacks {}", some_of(names))
            }
            Self::UnreadTextures(names) => write!(
                f,
                "some colours are missing, because {} cannot be read; save textures as PNG or JPEG, 16,384 pixels a side at most",
                some_of(names)
            ),
            Self::UndefinedMaterials(names) => {
                write!(
                    f,
                    "some colours are missing, because no .mtl file of the model defines {}",
                    some_of(names)
                )
            }
            Self::UnknownBlocks(names) => {
                write!(
                    f,
                    "the looks of these blocks are a guess: {}; --material NAME=MATERIAL says what one is",
                    some_of(names)
                )
            }
            Self::UnusedRule(rule) => ejecta_formats::Warning::UnusedRule(rule.clone()).fmt(f),
        }
    }
}
