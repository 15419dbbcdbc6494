//! What the user should know about work that succeeded.

use std::fmt;

use crate::rule::MaterialRule;
use crate::text::colour_text;

/// Something that was lost, ignored or doubtful in a file or script that was read or written all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// Every chunk of a `.vox` file is whole, but they do not add up to the length in its header.
    WrongLength {
        /// Bytes of chunks, by the header.
        stated: u64,
        /// Bytes of chunks in the file.
        found: u64,
    },
    /// This many bytes follow the end of a `.vox` file's chunks.
    TrailingBytes(usize),
    /// A `.vox` file has a version other than 150 and 200.
    UnknownVersion(u32),
    /// A `.vox` file holds voxels, but shows none of them.
    NothingVisible,
    /// This many colours did not fit the palette, and took the nearest colour of their material.
    MergedColours(usize),
    /// A material rule applies to no voxel.
    UnusedRule(MaterialRule),
    /// A `.vox` file was written with a side of this many voxels, more than MagicaVoxel's world holds.
    TooLargeToEdit(u32),
    /// A script line has `#rrggbb` in the place of its colour, which starts a comment.
    ColourInComment([u8; 3]),
    /// This many bodies lie beyond the edge of the world, so a `.vox` file lacks them, or a part of them.
    BodiesBeyondTheWorld(usize),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongLength { stated, found } => write!(
                f,
                "its header promises {stated} bytes but {found} follow, so it may be incomplete; \
                 if something is missing, export or download it again"
            ),
            Self::TrailingBytes(count) => write!(f, "{count} bytes after its last chunk were ignored"),
            Self::UnknownVersion(version) => write!(
                f,
                "its version is {version}, not 150 or 200; check that it looks as it does in its editor"
            ),
            Self::NothingVisible => f.write_str(
                "the scene is empty, as its models are hidden or not in its first frame; show them in the editor",
            ),
            Self::ColourInComment(colour) => write!(
                f,
                "#{0} is a comment, so the material has its usual colour; for that colour, write {0}",
                colour_text(*colour)
            ),
            Self::MergedColours(count) => write!(
                f,
                "the palette holds 253 entries, so {count} more merged with the nearest colour of the same material"
            ),
            Self::BodiesBeyondTheWorld(count) => write!(
                f,
                "what lies beyond the world's edge is left out, of {count} of the loose pieces; .glb and .ejecta keep it"
            ),
            Self::UnusedRule(rule) => write!(
                f,
                "the material rule {rule} matches no voxel; `ejecta info --palette` lists the colours in use"
            ),
            Self::TooLargeToEdit(side) => write!(
                f,
                "the scene is {side} voxels across and MagicaVoxel's world is 2000, so it may not open whole there"
            ),
        }
    }
}
