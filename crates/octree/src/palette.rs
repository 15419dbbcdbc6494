//! What the solid IDs stand for.

mod colour_space;

use std::fmt;
use std::sync::{Arc, OnceLock};

use colour_space::ColourSpace;

use crate::{Id, IdSet};

/// What a voxel is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Material {
    /// The one that can be seen through.
    Glass,
    /// Soil and turf.
    Dirt,
    /// Timber and plastic.
    Wood,
    /// Masonry and plaster.
    Brick,
    /// Rock.
    Stone,
    /// Poured stone.
    Concrete,
    /// Steel.
    Metal,
    /// No weapon harms it, and it holds up what it touches.
    Bedrock,
    /// Leaves: light, and weaker than all else.
    Foliage,
}

impl Material {
    /// All of them, in the order of [`index`](Self::index).
    pub const ALL: &[Self] = &[
        Self::Glass,
        Self::Dirt,
        Self::Wood,
        Self::Brick,
        Self::Stone,
        Self::Concrete,
        Self::Metal,
        Self::Bedrock,
        Self::Foliage,
    ];

    /// Its place in [`ALL`](Self::ALL).
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its name in scripts, reports and saves.
    pub const fn name(self) -> &'static str {
        ["glass", "dirt", "wood", "brick", "stone", "concrete", "metal", "bedrock", "foliage"][self.index()]
    }

    /// The material with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|material| material.name().eq_ignore_ascii_case(name))
    }

    /// The sRGB colour that it has when none is given.
    pub const fn default_colour(self) -> [u8; 3] {
        match self {
            Self::Glass => [0xA8, 0xD8, 0xE8],
            Self::Dirt => [0x7A, 0x55, 0x38],
            Self::Wood => [0xA8, 0x7A, 0x48],
            Self::Brick => [0xA8, 0x50, 0x3C],
            Self::Stone => [0x8E, 0x8C, 0x88],
            Self::Concrete => [0xB8, 0xB6, 0xAE],
            Self::Metal => [0x6E, 0x7A, 0x88],
            Self::Bedrock => [0x3C, 0x3A, 0x40],
            Self::Foliage => [0x4F, 0x8A, 0x3C],
        }
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What one solid ID stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Entry {
    /// Red, green and blue, in sRGB.
    pub colour: [u8; 3],
    /// What it is made of.
    pub material: Material,
    /// How much light it gives off, from 0 (none) to 255.
    pub glow: u8,
}

impl Entry {
    /// An entry that does not glow.
    pub const fn new(colour: [u8; 3], material: Material) -> Self {
        Self { colour, material, glow: 0 }
    }

    /// The same entry with this glow.
    pub const fn with_glow(self, glow: u8) -> Self {
        Self { glow, ..self }
    }
}

/// Up to 253 entries, by ID. Clones share their memory until one changes.
#[derive(Clone, PartialEq, Eq)]
pub struct Palette(Arc<Table>);

#[derive(Clone)]
struct Table {
    entries: [Option<Entry>; 256],
    by_material: [IdSet; Material::ALL.len()],
    /// Found when a full palette is first asked to make room.
    colours: OnceLock<Arc<ColourSpace>>,
}

// This lets an `Arc` find that it equals itself without looking.
impl Eq for Table {}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl Palette {
    /// How many entries a palette can hold.
    pub const CAPACITY: usize = 253;

    /// A palette with no entries.
    pub fn new() -> Self {
        Self(Arc::new(Table {
            entries: [None; 256],
            by_material: [IdSet::new(); Material::ALL.len()],
            colours: OnceLock::new(),
        }))
    }

    /// The palette with these entries. IDs that are not solid, and IDs given before, are passed over.
    pub fn from_entries(entries: impl IntoIterator<Item = (Id, Entry)>) -> Self {
        let mut palette = Self::new();
        for (id, entry) in entries {
            if id.is_solid() && palette.get(id).is_none() {
                palette.put(id, entry);
            }
        }
        palette
    }

    /// The ID of an equal entry, or else the lowest free one, which is given to it. `None` if there is neither:
    /// [`Edit::intern`](crate::Edit::intern) makes room.
    pub fn add(&mut self, entry: Entry) -> Option<Id> {
        if let Some(number) = self.0.entries.iter().position(|&known| known == Some(entry)) {
            return Some(Id::new(number as u8));
        }
        let id = IdSet::SOLID.without(&self.ids()).iter().next()?;
        self.put(id, entry);
        Some(id)
    }

    fn put(&mut self, id: Id, entry: Entry) {
        let table = self.table_mut();
        table.entries[id.index()] = Some(entry);
        table.by_material[entry.material.index()].insert(id);
    }

    pub(crate) fn remove(&mut self, id: Id) {
        let table = self.table_mut();
        if let Some(entry) = table.entries[id.index()].take() {
            table.by_material[entry.material.index()].remove(id);
        }
    }

    fn table_mut(&mut self) -> &mut Table {
        let table = Arc::make_mut(&mut self.0);
        table.colours.take();
        table
    }

    /// The IDs that have an entry.
    pub(crate) fn ids(&self) -> IdSet {
        self.0.by_material.iter().fold(IdSet::new(), |all, ids| all.union(ids))
    }

    /// The two nearest entries of one material, among those of a full palette and `new`, which is given as `None`.
    pub(crate) fn nearest_pair(&self, new: Entry) -> (Id, Option<Id>) {
        self.0.colours.get_or_init(|| Arc::new(ColourSpace::of(self))).nearest_pair(new)
    }

    /// What an ID stands for.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Entry> {
        self.0.entries[id.index()]
    }

    /// Its entries, by rising ID.
    pub fn iter(&self) -> impl Iterator<Item = (Id, Entry)> {
        (0..=u8::MAX).map(Id::new).filter_map(|id| Some((id, self.get(id)?)))
    }

    /// The IDs of all entries of one material.
    #[inline]
    pub fn ids_of(&self, material: Material) -> IdSet {
        self.0.by_material[material.index()]
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Palette {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
