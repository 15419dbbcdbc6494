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
    (Material::Glass, "glazing pane ice crystal"),
    (Material::Dirt, "grass soil earth mud sand turf lawn gravel snow"),
    (
        Material::Wood,
        "plastic wooden timber lumber plank log bark trunk plywood osb stud siding parquet oak pine fir birch spruce cedar walnut teak maple bamboo",
    ),
    (Material::Brick, "plaster masonry hardmasonry brickwork stucco drywall mortar terracotta adobe"),
    (Material::Stone, "rock granite marble limestone sandstone cobble cobblestone slate basalt"),
    (Material::Concrete, "cement asphalt tarmac"),
    (
        Material::Metal,
        "heavymetal hardmetal weakmetal metallic steel iron aluminium aluminum copper brass bronze chrome zinc tin",
    ),
    (Material::Foliage, "leaf leaves hedge bush shrub ivy vegetation thatch straw hay"),
];

/// The material that a label or a name speaks of, as in "Heavy metal", "bricks_2" or "OakFloor". Whole words only:
/// "rocket" names none. A material's own name counts before another word for one, and else the first.
pub fn material_named_in(text: &str) -> Option<Material> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(text.chars()).zip(text.chars()) {
        spaced.extend(
            (before.is_lowercase() && letter.is_uppercase())
                .then_some(' ')
                .into_iter()
                .chain(letter.to_lowercase()),
        );
    }
    let words = || {
        spaced
            .split(|c: char| !c.is_alphabetic())
            .flat_map(|word| [word, word.strip_suffix('s').unwrap_or(word)])
    };
    let synonym = |word: &str| SYNONYMS.iter().find(|(_, words)| words.split(' ').any(|known| known == word));
    words().find_map(Material::from_name).or_else(|| words().find_map(synonym).map(|&(material, _)| material))
}
