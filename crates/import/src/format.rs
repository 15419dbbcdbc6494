//! Telling the kinds of file apart.

use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;

pub(crate) const GZIP: &[u8] = b"\x1f\x8b";
/// An NBT file is one compound tag, with a short name.
const NBT: &[u8] = b"\x0a\x00";
/// How far into a text its kind is looked for, in bytes.
const LOOK_AHEAD: usize = 1 << 16;

/// A kind of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0, as JSON or binary.
    Gltf,
    /// Wavefront OBJ.
    Obj,
    /// A Sponge schematic of version 1 to 3, an MCEdit schematic, a Litematica file, or a structure.
    Minecraft,
}

impl Format {
    /// The extensions of all of them.
    pub const EXTENSIONS: &[&str] = &["glb", "gltf", "obj", "schem", "schematic", "litematic", "nbt"];

    /// The format of a whole file. Its name matters only where its first bytes leave a doubt.
    pub fn detect(bytes: &[u8], name: &Path) -> Option<Self> {
        let is_named = |names: &[&str]| {
            name.extension().is_some_and(|it| names.iter().any(|name| it.eq_ignore_ascii_case(name)))
        };
        if bytes.starts_with(GZIP) {
            let mut start = [0; 2];
            let is_whole = GzDecoder::new(bytes).read_exact(&mut start).is_ok();
            return (start == NBT || !is_whole && is_named(&Self::EXTENSIONS[3..]))
                .then_some(Self::Minecraft);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(LOOK_AHEAD)]);
        let has_line = |starts: &[&str]| {
            let mut first_words = text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
            !text.contains('\0') && first_words.any(|word| starts.contains(&word))
        };
        if bytes.starts_with(b"glTF")
            || text.trim_start().starts_with('{')
                && (is_named(&["gltf", "glb"]) || text.contains("\"asset\""))
        {
            Some(Self::Gltf)
        } else if bytes.starts_with(NBT) {
            Some(Self::Minecraft)
        } else {
            (has_line(&["v", "mtllib"]) || is_named(&["obj"]) && has_line(&["#", "o", "g", "f"]))
                .then_some(Self::Obj)
        }
    }
}
