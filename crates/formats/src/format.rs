//! Telling kinds of file apart.

use std::path::Path;

/// A kind of file that a scene can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// MagicaVoxel's format.
    Vox,
    /// Binary glTF 2.0. This crate writes it, and `ejecta-import` reads it.
    Glb,
    /// A save: the whole state of a world.
    Ejecta,
}

/// Bytes that are in no format that was asked for. Its text says what they seem to be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownFormat(String);

const CONVERT: &str = "export it as a MagicaVoxel .vox file, for example with vengi";
const UNPACK: &str = "unpack it first";
const CHOOSE: &str = "choose a .vox or .ejecta file, a mesh or a Minecraft build";
const EXPORT: &str = "export it as a .glb or .obj file";

/// What people mistake for a scene: its first bytes, its name, and what to do.
const STRANGERS: &[(&[u8], &str, &str)] = &[
    (b"Kvxl", "a Voxlap KV6 model", CONVERT),
    (b"GOX ", "a Goxel project", CONVERT),
    (b"QBCL", "a Qubicle project", CONVERT),
    (b"QB 2", "a Qubicle tree", CONVERT),
    (b"VXM", "a VoxEdit model", CONVERT),
    (b"VENG", "a vengi scene", CONVERT),
    (b"#binvox", "a binvox grid", CONVERT),
    (b"Kaydara FBX", "an FBX model", EXPORT),
    (b"BLENDER", "a Blender project", EXPORT),
    (b"\xff\xfe\xff\x0eS\0k\0", "a SketchUp model", EXPORT),
    (b"solid ", "an STL mesh", EXPORT),
    (b"ply\n", "a PLY mesh", EXPORT),
    (b"Creative Voice File", "a sound recording", CHOOSE),
    (b"RIFF", "a sound or video file", CHOOSE),
    (b"\x89PNG", "a PNG picture", CHOOSE),
    (b"\xff\xd8\xff", "a JPEG picture", CHOOSE),
    (b"GIF8", "a GIF picture", CHOOSE),
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"\x1f\x8b", "a gzip archive", UNPACK),
    (b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file itself with `git lfs pull`"),
    (b"<!doctype html", "a web page", "download the file itself, not the page about it"),
    (b"<html", "a web page", "download the file itself, not the page about it"),
];

impl Format {
    /// The format that a path's extension names, in any letter case.
    pub fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "vox" => Some(Self::Vox),
            "glb" => Some(Self::Glb),
            "ejecta" => Some(Self::Ejecta),
            _ => None,
        }
    }

    /// The format of a whole file's bytes, whatever the file is called.
    pub fn detect(bytes: &[u8]) -> Result<Self, UnknownFormat> {
        [Self::Vox, Self::Glb, Self::Ejecta]
            .into_iter()
            .find(|format| bytes.starts_with(format.magic()))
            .ok_or_else(|| UnknownFormat::of(bytes))
    }

    /// The bytes that every file of the format starts with.
    pub(crate) fn magic(self) -> &'static [u8] {
        match self {
            Self::Vox => b"VOX ",
            Self::Glb => b"glTF",
            // As in PNG, the first byte marks the file as binary, and the last shows a change of line endings.
            Self::Ejecta => b"\x89EJECTA\n",
        }
    }

    /// What follows the magic number, if `bytes` are of this format.
    pub(crate) fn strip_magic(self, bytes: &[u8]) -> Result<&[u8], UnknownFormat> {
        bytes.strip_prefix(self.magic()).ok_or_else(|| UnknownFormat::of(bytes))
    }
}

impl UnknownFormat {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let (what, advice) = describe(bytes);
        Self(format!("it is {what}; {advice}"))
    }
}

fn describe(bytes: &[u8]) -> (&'static str, &'static str) {
    let text = bytes.trim_ascii_start();
    let starts_with = |start: &[u8]| text.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    if bytes.is_empty() {
        ("empty", "save or download it again")
    } else if bytes.starts_with(Format::Vox.magic()) {
        ("a MagicaVoxel file", "read it as a .vox file")
    } else if bytes.starts_with(Format::Ejecta.magic()) {
        ("an Ejecta save", "read it as an .ejecta file")
    } else if bytes.starts_with(Format::Glb.magic()) {
        ("a glTF file, which holds triangles and not voxels", "read it with ejecta-import")
    } else if Format::Vox.magic().starts_with(bytes) || Format::Ejecta.magic().starts_with(bytes) {
        ("cut short", "save or download it again")
    } else if is_voxlap(bytes) {
        ("a Voxlap (SLAB6) model, which shares only its extension with MagicaVoxel's format", CONVERT)
    } else if let Some(&(_, what, advice)) = STRANGERS.iter().find(|(start, ..)| starts_with(start)) {
        (what, advice)
    } else {
        ("neither a MagicaVoxel .vox file nor an .ejecta save, or its first bytes are damaged", CHOOSE)
    }
}

/// Voxlap's format has no magic number: it is three sizes, a byte for each cell, and 256 RGB colours.
fn is_voxlap(bytes: &[u8]) -> bool {
    let (words, _) = bytes.as_chunks::<4>();
    words.first_chunk::<3>().is_some_and(|sizes| {
        let cells: u128 = sizes.iter().map(|&size| u128::from(u32::from_le_bytes(size))).product();
        cells > 0 && 12 + cells + 768 == bytes.len() as u128
    })
}
