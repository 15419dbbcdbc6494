//! Why a `.vox` file is not read or written, and the limits that it must keep to.

use crate::UnknownFormat;

const EXPORT_AGAIN: &str = "export or download it again";

/// Why a `.vox` file was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is another kind of file.
    #[error(transparent)]
    NotVox(#[from] UnknownFormat),
    /// It ends in the middle of a chunk.
    #[error("it is cut short, or a length in it is wrong: it ends within {0}; {EXPORT_AGAIN}")]
    CutShort(String),
    /// A chunk does not hold what its name and length promise.
    #[error("its {name} chunk at byte {offset} is damaged: {fault}; {EXPORT_AGAIN}")]
    BadChunk {
        /// The chunk's four letters.
        name: String,
        /// Where the chunk starts in the file.
        offset: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// The scene graph needs a node that is not there.
    #[error("node {0} of its scene graph is missing; {EXPORT_AGAIN}")]
    MissingNode(i32),
    /// Two nodes have one ID.
    #[error("its scene graph has node {0} twice; {EXPORT_AGAIN}")]
    RepeatedNode(i32),
    /// A shape shows a model that is not there.
    #[error("model {0} is missing, though its scene graph shows it; {EXPORT_AGAIN}")]
    MissingModel(i32),
    /// A node is its own descendant.
    #[error("its scene graph has a cycle: node {0} contains itself; {EXPORT_AGAIN}")]
    Cycle(i32),
    /// The scene is too large.
    #[error("it passes the limit of {} {}; split the scene into smaller files", .0.value(), .0.unit())]
    TooLarge(Limit),
}

/// Why a `.vox` file was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The file would pass a limit of reading. Nothing has been written.
    #[error("a .vox file of it would pass the limit of {} {}; save it as .ejecta", .0.value(), .0.unit())]
    TooLarge(Limit),
    /// The bytes could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A bound on what a `.vox` file may ask for. All are checked before any voxel is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The file's size.
    Bytes,
    /// Nodes of the scene graph, visible or not.
    Nodes,
    /// Models, shown or not.
    Models,
    /// Groups within groups.
    Nesting,
    /// Copies of models within any one group.
    Instances,
    /// Voxels of all instances, overlapping ones too.
    Voxels,
    /// The 8³ blocks that those voxels lie in. Memory follows this count and the next, not the voxels'.
    Bricks,
    /// The 32³ cells of the world that the instances may reach into. No scene within MagicaVoxel's world passes it.
    Meshes,
    /// Cells, empty ones too, that compressed models unpack to.
    CompressedCells,
    /// Each side of the scene's bounding box, in voxels.
    Side,
}

impl Limit {
    /// The most that is allowed.
    pub const fn value(self) -> u64 {
        match self {
            Self::Bytes => crate::file::MAX_BYTES,
            Self::Nesting => 256,
            Self::Nodes => 3_000_000,
            Self::Models | Self::Instances | Self::Meshes => 1_000_000,
            Self::Voxels | Self::CompressedCells => 1_000_000_000,
            Self::Bricks => 8_000_000,
            Self::Side => 32_768,
        }
    }

    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Nesting => "levels of nesting",
            Self::Nodes => "nodes",
            Self::Models => "models",
            Self::Instances => "instances",
            Self::Voxels => "placed voxels",
            Self::Bricks => "occupied blocks of 8 x 8 x 8 voxels",
            Self::Meshes => "occupied blocks of 32 x 32 x 32 voxels",
            Self::CompressedCells => "cells in compressed models",
            Self::Side => "voxels a side, the bounds of the world",
        }
    }

    pub(super) fn check(self, count: u64) -> Result<(), ReadError> {
        if count <= self.value() { Ok(()) } else { Err(ReadError::TooLarge(self)) }
    }
}
