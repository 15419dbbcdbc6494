//! From a file's colours, render materials and row labels to palette entries.

use ejecta_octree::{Entry, Material};

use super::chunk::Chunk;
use super::{MaterialRule, ReadError};
use crate::MaterialSource;
use crate::text::material_named_in;

/// The editor shows its palette in rows of eight, and numbers their labels from the last row.
pub(super) const ROWS: usize = 32;

/// Our own key in `MATL`, for a material that no label can give because its row is mixed.
pub(super) const MATERIAL_KEY: &str = "_ejecta_material";

/// A blend of render materials is glass or metal if it has this much of one, and more than of the other.
const LEAST_BLEND: f32 = 0.25;

/// All that a file says about its palette. Arrays of 256 are by the index that voxels hold.
#[derive(Clone, Debug)]
pub(super) struct FilePalette {
    pub colours: [[u8; 3]; 256],
    materials: [Option<Material>; 256],
    glows: [u8; 256],
    /// The name and the content of the chunk of each render material, to be written again as it is.
    pub render_materials: Vec<Option<([u8; 4], Vec<u8>)>>,
    /// The index at each position in the editor.
    pub order: [u8; 256],
    pub labels: [Vec<u8>; ROWS],
}

impl Default for FilePalette {
    fn default() -> Self {
        Self {
            colours: std::array::from_fn(default_colour),
            materials: [None; 256],
            glows: [0; 256],
            order: std::array::from_fn(|position| (position + 1) as u8),
            render_materials: vec![None; 256],
            labels: Default::default(),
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
    fn read_colours(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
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
    fn read_order(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        self.order.copy_from_slice(chunk.bytes(256)?);
        Ok(())
    }

    /// Reads a `NOTE` chunk.
    fn read_labels(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        for note in 0..chunk.count(4)? {
            let text = chunk.string()?;
            if let Some(row) = (ROWS - 1).checked_sub(note) {
                self.labels[row] = text.to_vec();
            }
        }
        Ok(())
    }

    /// Reads a `MATL` chunk.
    fn read_material(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let index = self.keep(chunk)?;
        let [kind, emit, weight, flux, metal, trans, alpha, ours] = chunk.dictionary([
            "_type",
            "_emit",
            "_weight",
            "_flux",
            "_metal",
            "_trans",
            "_alpha",
            MATERIAL_KEY,
        ])?;
        // An exporter that formats numbers by its user's locale writes a decimal comma.
        let number = |text: Option<&str>| text.and_then(|text| text.replace(',', ".").parse::<f32>().ok());
        let (material, emission) = match kind {
            Some("_glass") => (Some(Material::Glass), None),
            Some("_metal") => (Some(Material::Metal), None),
            // Older versions of MagicaVoxel keep the strength of every type in `_weight`.
            Some("_emit") => (None, number(emit.or(weight))),
            Some("_blend") => {
                let [glass, metal] = [trans.or(alpha), metal].map(|share| number(share).unwrap_or(0.0));
                let material = if glass >= metal { Material::Glass } else { Material::Metal };
                ((glass.max(metal) >= LEAST_BLEND).then_some(material), number(emit))
            }
            _ => (None, None),
        };
        let emission = emission.unwrap_or(0.0) * (1.0 + number(flux).unwrap_or(0.0).max(0.0));
        self.set_material(index, ours.and_then(Material::from_name).or(material), emission);
        Ok(())
    }

    /// Reads a `MATT` chunk, which `MATL` replaced.
    fn read_old_material(&mut self, chunk: &mut Chunk<'_>) -> Result<(), ReadError> {
        let (index, kind, weight, properties) = (self.keep(chunk)?, chunk.int()?, chunk.int()?, chunk.int()?);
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

    /// Reads the index that the chunk of a render material starts with, and keeps all of the chunk.
    fn keep(&mut self, chunk: &mut Chunk<'_>) -> Result<i32, ReadError> {
        let (content, index) = (chunk.unread, chunk.int()?);
        if let Ok(index) = u8::try_from(index) {
            self.render_materials[usize::from(index)] = Some((chunk.name, content.to_vec()));
        }
        Ok(index)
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
        let by_label = || rule.material_for_name(&String::from_utf8_lossy(&self.labels[self.row(index)?]));
        rule.material_for(self.colours[usize::from(index)], shown).or_else(by_label)
    }

    pub(super) fn entry(&self, index: u8, rules: &[MaterialRule]) -> (Entry, MaterialSource) {
        let reasons = [
            (rules.iter().rev().find_map(|rule| self.ruled(index, rule)), MaterialSource::Rule),
            (self.row(index).and_then(|row| self.label(row)), MaterialSource::Label),
            (self.materials[usize::from(index)], MaterialSource::RenderMaterial),
        ];
        let reason = reasons.into_iter().find_map(|(material, source)| Some((material?, source)));
        let (material, source) = reason.unwrap_or((Material::Brick, MaterialSource::Default));
        (
            Entry::new(self.colours[usize::from(index)], material).with_glow(self.glows[usize::from(index)]),
            source,
        )
    }

    /// The material that a row's label names.
    pub(super) fn label(&self, row: usize) -> Option<Material> {
        material_named_in(&String::from_utf8_lossy(&self.labels[row]))
    }

    pub(super) fn row(&self, index: u8) -> Option<usize> {
        self.position(index).map(|position| position / 8)
    }

    fn position(&self, index: u8) -> Option<usize> {
        self.order.iter().position(|&at| at == index)
    }

    /// Reads a chunk if it is one of the palette's, and returns whether it is.
    pub(super) fn read_chunk(&mut self, chunk: &mut Chunk<'_>) -> Result<bool, ReadError> {
        match &chunk.name {
            b"RGBA" => self.read_colours(chunk)?,
            b"IMAP" => self.read_order(chunk)?,
            b"NOTE" => self.read_labels(chunk)?,
            b"MATL" => self.read_material(chunk)?,
            b"MATT" => self.read_old_material(chunk)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
