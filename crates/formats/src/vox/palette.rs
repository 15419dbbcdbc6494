//! From a file's colours, render materials and row labels to palette entries.

use ejecta_octree::{Entry, Material};

use super::chunk::Chunk;
use super::{MaterialRule, ReadError};

/// The editor shows its palette in rows of eight, and numbers their labels from the last row.
pub(super) const ROWS: usize = 32;

/// Our own key in `MATL`, for a material that no label can give because its row is mixed.
pub(super) const MATERIAL_KEY: &str = "_ejecta_material";

/// What Teardown's palette, which many artists start from, calls some materials.
const SYNONYMS: [(&str, Material); 7] = [
    ("rock", Material::Stone),
    ("grass", Material::Dirt),
    ("plaster", Material::Brick),
    ("masonry", Material::Brick),
    ("plastic", Material::Wood),
    ("leaf", Material::Foliage),
    ("leaves", Material::Foliage),
];

/// All that a file says about its palette. Arrays of 256 are by the index that voxels hold.
pub(super) struct FilePalette {
    colours: [[u8; 3]; 256],
    materials: [Option<Material>; 256],
    glows: [u8; 256],
    /// The index at each position in the editor.
    order: [u8; 256],
    labels: [Option<Material>; ROWS],
}

impl Default for FilePalette {
    fn default() -> Self {
        Self {
            colours: std::array::from_fn(default_colour),
            materials: [None; 256],
            glows: [0; 256],
            order: std::array::from_fn(|position| (position + 1) as u8),
            labels: [None; ROWS],
        }
    }
}

/// MagicaVoxel's default palette: a colour cube from white down, less black, then four ramps.
fn default_colour(index: usize) -> [u8; 3] {
    const RAMP: [u8; 10] = [238, 221, 187, 170, 136, 119, 85, 68, 34, 17];
    const TINTS: [[u8; 3]; 4] = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]];
    match index {
        0 => [0; 3],
        1..216 => [36, 6, 1].map(|stride| (255 - 51 * ((index - 1) / stride % 6)) as u8),
        _ => TINTS[(index - 216) / 10].map(|on| on * RAMP[(index - 216) % 10]),
    }
}

impl FilePalette {
    /// Reads an `RGBA` chunk.
    pub(super) fn read_colours(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let bytes = chunk.rest();
        let (colours, odd) = bytes.as_chunks::<4>();
        if colours.len() > 256 || !odd.is_empty() {
            return Err(chunk.fault(format!("{} bytes are not a palette of up to 256 colours", bytes.len())));
        }
        for (slot, &[r, g, b, _]) in self.colours[1..].iter_mut().zip(colours) {
            *slot = [r, g, b];
        }
        Ok(())
    }

    /// Reads an `IMAP` chunk.
    pub(super) fn read_order(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        self.order.copy_from_slice(chunk.bytes(256)?);
        Ok(())
    }

    /// Reads a `NOTE` chunk.
    pub(super) fn read_labels(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        for note in 0..chunk.count(4)? {
            let text = chunk.string()?;
            if let Some(row) = (ROWS - 1).checked_sub(note) {
                self.labels[row] = named_material(&String::from_utf8_lossy(text));
            }
        }
        Ok(())
    }

    /// Reads a `MATL` chunk.
    pub(super) fn read_material(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let index = chunk.int()?;
        let [kind, emit, weight, flux, ours] =
            chunk.dictionary(["_type", "_emit", "_weight", "_flux", MATERIAL_KEY])?;
        // An exporter that formats numbers by its user's locale writes a decimal comma.
        let number = |text: Option<&str>| text.and_then(|text| text.replace(',', ".").parse::<f32>().ok());
        let (material, emission) = match kind {
            Some("_glass") => (Some(Material::Glass), None),
            Some("_metal") => (Some(Material::Metal), None),
            // Older versions of MagicaVoxel keep the strength of every type in `_weight`.
            Some("_emit") => (None, number(emit.or(weight))),
            Some("_blend") => (None, number(emit)),
            _ => (None, None),
        };
        let emission = emission.unwrap_or(0.0) * (1.0 + number(flux).unwrap_or(0.0).max(0.0));
        self.set_material(index, ours.and_then(Material::from_name).or(material), emission);
        Ok(())
    }

    /// Reads a `MATT` chunk, which `MATL` replaced.
    pub(super) fn read_old_material(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let (index, kind, weight, properties) = (chunk.int()?, chunk.int()?, chunk.int()?, chunk.int()?);
        // A number follows for each property's bit, but writers disagree on whether the eighth has one.
        if chunk.rest().len() > 4 * properties.count_ones() as usize {
            return Err(chunk.fault("its length is more than what it holds"));
        }
        match kind {
            1 => self.set_material(index, Some(Material::Metal), 0.0),
            2 => self.set_material(index, Some(Material::Glass), 0.0),
            3 => self.set_material(index, None, f32::from_bits(weight.cast_unsigned())),
            _ => {}
        }
        Ok(())
    }

    fn set_material(&mut self, index: i32, material: Option<Material>, emission: f32) {
        // MagicaVoxel also writes a material 256, which no voxel can have.
        if let Ok(index) = u8::try_from(index) {
            self.materials[usize::from(index)] = material;
            self.glows[usize::from(index)] =
                if emission > 0.0 { ((emission * 255.0).round() as u8).max(1) } else { 0 };
        }
    }

    /// The material that `rule` gives to an index, if any.
    pub(super) fn ruled(&self, index: u8, rule: &MaterialRule) -> Option<Material> {
        let shown = self.position(index).and_then(|position| u8::try_from(position + 1).ok());
        rule.material_for(self.colours[usize::from(index)], shown)
    }

    pub(super) fn entry(&self, index: u8, rules: &[MaterialRule]) -> Entry {
        let material = (rules.iter().rev().find_map(|rule| self.ruled(index, rule)))
            .or_else(|| self.labels[self.position(index)? / 8])
            .or(self.materials[usize::from(index)])
            .unwrap_or(Material::Brick);
        Entry::new(self.colours[usize::from(index)], material).with_glow(self.glows[usize::from(index)])
    }

    fn position(&self, index: u8) -> Option<usize> {
        self.order.iter().position(|&at| at == index)
    }
}

/// The first material that a label names, as in "Heavy metal" or "bricks_2". Whole words only: "rocket" names none.
fn named_material(label: &str) -> Option<Material> {
    let by_word = |word: &str| {
        let synonym = || SYNONYMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        Material::from_name(word).or_else(|| synonym().map(|&(_, material)| material))
    };
    label
        .split(|c: char| !c.is_alphabetic())
        .find_map(|word| by_word(word).or_else(|| by_word(word.strip_suffix(['s', 'S'])?)))
}
