//! Words that scripts, material rules and messages have in common.

use ejecta_octree::Material;

const MAX_CHARS: usize = 60;

/// `text` in quotes: cut if it is long, and with what a terminal would hide or obey spelled out.
pub fn quoted(text: &str) -> String {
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
pub fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let is_hex = text.len() == 6 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, colour @ ..] = u32::from_str_radix(text, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(colour)
}

/// The inverse of [`parse_colour`].
pub fn colour_text([r, g, b]: [u8; 3]) -> String {
    format!("{r:02x}{g:02x}{b:02x}")
}

/// Every material's name, for a message.
pub(crate) fn material_names() -> String {
    Material::ALL.iter().map(|material| material.name()).collect::<Vec<_>>().join(", ")
}

/// What artists, Teardown's palette and CAD programs call each material, besides its own name.
const SYNONYMS: [(Material, &str); 8] = [
    (Material::Glass, "window glazing pane ice crystal"),
    (Material::Dirt, "grass soil earth mud sand turf lawn gravel snow"),
    (
        Material::Wood,
        "plastic wooden timber lumber plank log bark trunk plywood osb stud siding parquet oak pine fir birch spruce cedar walnut teak maple bamboo mahogany beech cherry hardwood woodfloor tree",
    ),
    (Material::Brick, "plaster masonry hardmasonry brickwork stucco drywall mortar terracotta adobe"),
    (Material::Stone, "rock granite marble limestone sandstone cobble cobblestone slate basalt"),
    (Material::Concrete, "cement asphalt tarmac"),
    (
        Material::Metal,
        "heavymetal hardmetal weakmetal metallic stainless steel iron aluminium aluminum copper brass bronze chrome zinc tin",
    ),
    (Material::Foliage, "leaf leaves hedge bush shrub ivy vegetation thatch straw hay"),
];

/// The material that a label or a name speaks of, as in "Heavy metal", "bricks_2" or "OakFloor". Whole words only:
/// "rocket" names none. A material's own name counts before another word for one, and else the first.
pub fn material_named_in(text: &str) -> Option<Material> {
    let mut spaced = String::new();
    let letters: Vec<char> = format!(" {text} ").chars().collect();
    for &[before, letter, after] in letters.array_windows() {
        let starts_word = letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase());
        spaced.extend(starts_word.then_some(' ').into_iter().chain(letter.to_lowercase()));
    }
    let words = || {
        spaced
            .split(|c: char| !c.is_alphabetic())
            .flat_map(|word| [word, word.strip_suffix('s').unwrap_or(word)])
    };
    // A window's frame is no glass, and paint that is called snow or sand is no soil.
    let is_finish = words().any(|word| ["frame", "sill", "trim", "shutter", "paint"].contains(&word));
    let candidates =
        || SYNONYMS.iter().filter(|(it, _)| !(is_finish && matches!(it, Material::Glass | Material::Dirt)));
    let synonym = |word: &str| candidates().find(|(_, words)| words.split(' ').any(|known| known == word));
    words().find_map(Material::from_name).or_else(|| words().find_map(synonym).map(|&(material, _)| material))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_as_artists_write_them_give_their_material() {
        use Material::{Glass, Metal, Wood};
        let names =
            ["Windows_01", "WindowFrame", "Window frame oak", "PVCWood", "STAINLESS", "Snow_White_Paint"];
        assert_eq!(
            names.map(material_named_in),
            [Some(Glass), None, Some(Wood), Some(Wood), Some(Metal), None]
        );
    }
}
