//! A kind of block with its properties, such as `oak_stairs[facing=east,half=top]`.

use std::collections::BTreeMap;

use glam::IVec3;

/// Clockwise from above, each with its step.
pub(super) const COMPASS: [(&str, IVec3); 4] =
    [("north", IVec3::NEG_Z), ("east", IVec3::X), ("south", IVec3::Z), ("west", IVec3::NEG_X)];

/// No block whose shape is known comes near these, so what passes them need not be kept.
const MOST_PROPERTIES: usize = 12;
const LONGEST_PROPERTY: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// As it is since Minecraft 1.13, without `minecraft:`.
    pub name: String,
    pub properties: BTreeMap<String, String>,
    /// What an older file calls it: a name, or a number.
    pub old_name: Option<String>,
}

impl State {
    pub(super) fn new(name: &str, properties: BTreeMap<String, String>) -> Self {
        Self { name: name.strip_prefix("minecraft:").unwrap_or(name).to_owned(), properties, old_name: None }
    }

    pub(super) fn parse(text: &str) -> Self {
        let (name, properties) = text.trim_end_matches(']').split_once('[').unwrap_or((text, ""));
        let pairs = properties.split(',').filter(|pair| pair.len() <= LONGEST_PROPERTY);
        let pairs = pairs.filter_map(|pair| pair.split_once('=')).take(MOST_PROPERTIES);
        Self::new(name, pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    /// All that a user may call it.
    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        [&self.name]
            .into_iter()
            .chain(&self.old_name)
            .flat_map(|name| [name.clone(), format!("minecraft:{name}")])
    }

    /// A property that it lacks is empty.
    pub(super) fn get(&self, key: &str) -> &str {
        self.properties.get(key).map_or("", String::as_str)
    }

    pub(super) fn set(&mut self, key: &str, value: impl ToString) {
        self.properties.insert(key.to_owned(), value.to_string());
    }

    /// Where it faces, as an index of [`COMPASS`]. Up and down count as north.
    pub(super) fn facing(&self) -> usize {
        COMPASS.iter().position(|(name, _)| *name == self.get("facing")).unwrap_or(0)
    }

    /// Air and liquids make no voxels.
    pub(super) fn is_empty(&self) -> bool {
        const EMPTY: [&str; 9] = [
            "air",
            "cave_air",
            "void_air",
            "structure_void",
            "water",
            "lava",
            "flowing_water",
            "flowing_lava",
            "bubble_column",
        ];
        EMPTY.contains(&self.name.as_str())
    }
}
