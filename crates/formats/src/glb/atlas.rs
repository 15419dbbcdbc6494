//! Baking the colours of faces that were merged across colours.
//!
//! Each distinct patch is stored once, inside a border that repeats its edge. With nearest sampling and no mipmaps,
//! a sample that strays past a face's edge then still gets that face's colour.

use ejecta_octree::{Entry, Material, Model};
use etagere::{AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use super::face::{Face, Patch};
use super::look::{Look, emission, to_srgb};

/// The size that every WebGL 2 and OpenGL ES 3 device supports.
const PAGE_SIDE: i32 = 2048;
const BORDER: usize = 1;

#[derive(Default)]
pub(super) struct Atlas {
    places: FxHashMap<Texels, Place>,
    /// Of the last page.
    allocator: Option<AtlasAllocator>,
    /// How much of each page is used, across and down.
    extents: Vec<[u32; 2]>,
}

/// A patch's entries, row by row.
#[derive(PartialEq, Eq, Hash)]
struct Texels {
    width: usize,
    entries: Vec<Entry>,
}

/// Where a patch starts, inside its border.
#[derive(Clone, Copy)]
struct Place {
    page: usize,
    corner: [u16; 2],
}

/// One page, as PNG files.
pub(super) struct Picture {
    pub(super) size: [u32; 2],
    pub(super) colour: Vec<u8>,
    /// Only if something on the page glows.
    pub(super) glow: Option<Vec<u8>>,
}

impl Atlas {
    /// Finds or makes the patch for a face of `model`.
    pub(super) fn paint(&mut self, face: &mut Face, model: &Model) -> Look {
        let [width, height] = face.size();
        let entry = |i| model.palette.get(model.tree.get(face.voxel(i % width, i / width)));
        let entries = (0..width * height).map(|i| entry(i).expect("a mesh covers voxels of its model"));
        let mut texels = Texels { width, entries: entries.collect() };
        let first = texels.entries[0];
        let is_one_texel = texels.entries.iter().all(|&entry| entry == first);
        if is_one_texel {
            texels = Texels { width: 1, entries: vec![first] };
        }
        let place = self.places.get(&texels).copied().unwrap_or_else(|| {
            let place = self.allocate(texels.size());
            self.places.insert(texels, place);
            place
        });
        face.patch = Patch { corner: place.corner, is_one_texel };
        Look::Textured { page: place.page, is_glass: first.material == Material::Glass }
    }

    fn allocate(&mut self, size: [usize; 2]) -> Place {
        let [width, height] = size.map(|side| (side + 2 * BORDER) as i32);
        loop {
            if let Some(found) = self.allocator.as_mut().and_then(|page| page.allocate(size2(width, height)))
            {
                let (page, min) = (self.extents.len() - 1, found.rectangle.min);
                let [across, down] = &mut self.extents[page];
                (*across, *down) =
                    ((*across).max((min.x + width) as u32), (*down).max((min.y + height) as u32));
                return Place { page, corner: [min.x, min.y].map(|c| c as u16 + BORDER as u16) };
            }
            self.allocator = Some(AtlasAllocator::new(size2(PAGE_SIDE, PAGE_SIDE)));
            self.extents.push([0; 2]);
        }
    }

    pub(super) fn into_pictures(self) -> Result<Vec<Picture>, png::EncodingError> {
        let mut pages = vec![Vec::new(); self.extents.len()];
        self.places.iter().for_each(|(texels, place)| pages[place.page].push((texels, place.corner)));
        let picture = |(patches, extent): (&Vec<(&Texels, [u16; 2])>, &[u32; 2])| {
            // Powers of two make every texel's edge an exact `f32`.
            let size = extent.map(u32::next_power_of_two);
            let glows = patches.iter().flat_map(|(texels, _)| &texels.entries).any(|entry| entry.glow > 0);
            let glow = |entry: Entry| if entry.glow == 0 { [0; 3] } else { emission(entry).map(to_srgb) };
            Ok(Picture {
                size,
                colour: draw(size, patches, |entry| entry.colour)?,
                glow: glows.then(|| draw(size, patches, glow)).transpose()?,
            })
        };
        pages.iter().zip(&self.extents).map(picture).collect()
    }
}

impl Texels {
    fn size(&self) -> [usize; 2] {
        [self.width, self.entries.len() / self.width]
    }
}

fn draw(
    size: [u32; 2],
    patches: &[(&Texels, [u16; 2])],
    colour: impl Fn(Entry) -> [u8; 3],
) -> Result<Vec<u8>, png::EncodingError> {
    let stride = size[0] as usize;
    let mut pixels = vec![[0; 3]; stride * size[1] as usize];
    for &(texels, corner) in patches {
        let [width, height] = texels.size();
        let [left, top] = corner.map(|c| usize::from(c) - BORDER);
        for y in 0..height + 2 * BORDER {
            let row = &texels.entries[y.saturating_sub(BORDER).min(height - 1) * width..];
            for x in 0..width + 2 * BORDER {
                pixels[(top + y) * stride + left + x] = colour(row[x.saturating_sub(BORDER).min(width - 1)]);
            }
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
