//! Words that scripts, material rules and messages have in common.

use ejecta_octree::Material;

const MAX_CHARS: usize = 60;

/// `text` in quotes: cut if it is long, and with what a terminal would hide or obey spelled out.
pub(crate) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars().take(MAX_CHARS) {
        if matches!(c, '\\' | '"' | '\'') { quoted.push(c) } else { quoted.extend(c.escape_debug()) }
    }
    if text.chars().nth(MAX_CHARS).is_some() {
        quoted.push('…');
    }
    quoted + "\""
}

/// Six hex digits, as in `8b5a2b`.
pub(crate) fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let is_hex = text.len() == 6 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, colour @ ..] = u32::from_str_radix(text, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(colour)
}

/// The inverse of [`parse_colour`].
pub(crate) fn colour_text([r, g, b]: [u8; 3]) -> String {
    format!("{r:02x}{g:02x}{b:02x}")
}

/// Every material's name, for a message.
pub(crate) fn material_names() -> String {
    Material::ALL.iter().map(|material| material.name()).collect::<Vec<_>>().join(", ")
}
