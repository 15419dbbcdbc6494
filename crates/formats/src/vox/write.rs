//! From a world to a file's bytes.

use std::collections::BTreeSet;
use std::io::Write;

use ejecta_octree::{Block, Entry, Id, Mask, Material, Model, Octree, Region, Shape};

use super::chunk::HEADER_BYTES;
use super::flatten::flatten;
use super::layout::{Arrangement, Layout};
use super::model::RawModel;
use super::palette::{FilePalette, MATERIAL_KEY, ROWS};
use super::transform::Bounds;
use super::{Limit, WriteError};
use crate::{Format, MaterialSource, Placement, Warning};

/// Every reader knows version 150, and nothing written here needs 200.
const VERSION: i32 = 150;

/// A voxel's coordinates are bytes.
const MODEL_SIDE: i32 = 256;

/// MagicaVoxel's world runs this far from the origin in each direction.
const EDITOR_REACH: i32 = 1000;

/// A model's `SIZE` chunk, and its `XYZI` chunk up to the voxels.
const MODEL_BYTES: u64 = 2 * HEADER_BYTES as u64 + 12 + 4;

/// The magic number, the version and the header of `MAIN`.
const FILE_HEADER_BYTES: u64 = 8 + HEADER_BYTES as u64;

/// Writes the standing world, and each body where it lies, to the nearest voxel.
///
/// The scene is cut into models of at most 256³, centred, and stood on the editor's ground if its height allows.
/// [`read`](super::read) gives back the same voxels, colours, materials and glow. A scene that would pass
/// a [`Limit`] of reading is refused before any byte is written.
pub fn write(
    out: &mut dyn Write,
    world: &Model,
    bodies: &[(&Model, Placement)],
) -> Result<Vec<Warning>, WriteError> {
    write_like(out, world, bodies, None)
}

/// As [`write`](fn@write), with the indices, labels, order and render materials of the file that the world was read
/// from, wherever they still apply.
pub fn write_like(
    out: &mut dyn Write,
    world: &Model,
    bodies: &[(&Model, Placement)],
    original: Option<&Layout>,
) -> Result<Vec<Warning>, WriteError> {
    let (model, lost) = flatten(world, bodies);
    let bounds = model.tree.bounding_box().unwrap_or(Region::new([0; 3], [0; 3]));
    let side = bounds.size().into_iter().fold(0, i32::max);
    let voxel_bytes = 4 * model.tree.voxel_count();
    check(Limit::Side, side as u64)?;
    check(Limit::Bytes, voxel_bytes)?;

    let tiles = tiles(&model.tree, bounds);
    check(Limit::Instances, tiles.len() as u64)?;
    let layout = Arrangement::of(&model, original);
    check_blocks(&model.tree, &tiles, bounds, &layout)?;
    let mut tail = Encoder::default();
    tail.graph(&tiles, bounds);
    tail.palette(&layout.palette, &layout.slots);
    let main_bytes = voxel_bytes + MODEL_BYTES * tiles.len() as u64 + tail.0.len() as u64;
    check(Limit::Bytes, FILE_HEADER_BYTES + main_bytes)?;

    let mut head = Encoder(Format::Vox.magic().to_vec());
    head.ints(&[VERSION, i32::from_le_bytes(*b"MAIN"), 0, main_bytes as i32]);
    out.write_all(&head.0)?;
    let mut encoder = Encoder::default();
    for &tile in &tiles {
        encoder.0.clear();
        encoder.model(&model.tree, tile, &layout);
        out.write_all(&encoder.0)?;
    }
    out.write_all(&tail.0)?;

    let too_large = (side > 2 * EDITOR_REACH).then_some(Warning::TooLargeToEdit(side as u32));
    Ok(lost.into_iter().chain(too_large).collect())
}

/// A file with no model, which holds the palette of a layout. [`read_palette`](super::read::read_palette) reads it.
#[cfg(feature = "sim")]
pub(crate) fn write_palette(layout: &Layout) -> Vec<u8> {
    let mut file = Encoder(Format::Vox.magic().to_vec());
    file.ints(&[VERSION, i32::from_le_bytes(*b"MAIN"), 0, 0]);
    file.palette(&layout.palette, &[None; 256]);
    file.0
}

fn check(limit: Limit, count: u64) -> Result<(), WriteError> {
    limit.check(count).map_err(|_| WriteError::TooLarge(limit))
}

/// Counts the occupied blocks of both sizes as the reader will, unless the models' boxes alone have too few.
fn check_blocks(
    tree: &Octree,
    tiles: &[Region],
    bounds: Region,
    layout: &Arrangement<'_>,
) -> Result<(), WriteError> {
    let bricks_in = |tile: &Region| tile.size().map(|side| (side as u64).div_ceil(8)).iter().product::<u64>();
    let meshes_in = |tile: &Region| {
        let placed = |voxel: [i32; 3]| [0, 1, 2].map(|axis| i64::from(voxel[axis] - bounds.min[axis]));
        Bounds { min: placed(tile.min), max: placed(tile.max.map(|c| c - 1)) }.meshes()
    };
    if tiles.iter().map(bricks_in).sum::<u64>() <= Limit::Bricks.value()
        && tiles.iter().map(meshes_in).sum::<u64>() <= Limit::Meshes.value()
    {
        return Ok(());
    }
    let (mut encoder, mut bricks, mut meshes) = (Encoder::default(), 0, 0);
    for tile in tiles {
        encoder.0.clear();
        encoder.model(tree, *tile, layout);
        let model =
            RawModel::of_voxels(to_file_axes(*tile).1, encoder.0[MODEL_BYTES as usize..].as_chunks().0);
        let survey = model.survey().expect("only a compressed model can be damaged");
        bricks += survey.bricks;
        meshes += meshes_in(tile).min(survey.voxels);
    }
    check(Limit::Bricks, bricks)?;
    check(Limit::Meshes, meshes)
}

/// The tight box of each model: the occupied cells of a grid that starts at the corner of `bounds`.
fn tiles(tree: &Octree, bounds: Region) -> Vec<Region> {
    let cell_of = |voxel: [i32; 3]| [0, 1, 2].map(|axis| (voxel[axis] - bounds.min[axis]) / MODEL_SIDE);
    let mut cells = BTreeSet::new();
    tree.walk(|node| {
        let is_large = node.id == Id::HAS_CHILDREN && node.key.region().size()[0] > MODEL_SIDE;
        if !is_large && node.id != Id::EMPTY {
            let region = node.key.region().intersection(bounds);
            cells.extend(Region::between(cell_of(region.min), cell_of(region.max.map(|c| c - 1))).points());
        }
        is_large
    });
    let tight = |cell: [i32; 3]| {
        let min = [0, 1, 2].map(|axis| bounds.min[axis] + cell[axis] * MODEL_SIDE);
        let tile = Region::new(min, min.map(|c| c + MODEL_SIDE));
        let mut tight: Option<Region> = None;
        tree.blocks(tile, |block| {
            let part = match block {
                Block::Leaf(key, _) => Some(key.region().intersection(tile)),
                Block::Brick(key, brick) => {
                    mask_bounds(key.origin(), brick.occupancy() & tile.mask(key.origin()))
                }
            };
            tight = tight.into_iter().chain(part).reduce(Region::union);
        });
        tight
    };
    // An empty scene still gets a model, as some readers demand one.
    let tiles: Vec<_> = cells.into_iter().filter_map(tight).collect();
    if tiles.is_empty() { vec![Region::new([0; 3], [1; 3])] } else { tiles }
}

fn mask_bounds(brick_min: [i32; 3], mask: Mask) -> Option<Region> {
    let moved = |local: [i32; 3]| [0, 1, 2].map(|axis| brick_min[axis] + local[axis]);
    mask.bounding_box().map(|local| Region::new(moved(local.min), moved(local.max)))
}

/// A region's lowest corner and size in the file's axes, where (x, y, z) of ours is (x, −z, y).
fn to_file_axes(region: Region) -> ([i32; 3], [i32; 3]) {
    let [width, height, depth] = region.size();
    ([region.min[0], -region.max[2], region.min[1]], [width, depth, height])
}

#[derive(Default)]
struct Encoder(Vec<u8>);

impl Encoder {
    fn ints(&mut self, ints: &[i32]) {
        self.0.extend(ints.iter().flat_map(|int| int.to_le_bytes()));
    }

    fn string(&mut self, text: impl AsRef<[u8]>) {
        self.ints(&[text.as_ref().len() as i32]);
        self.0.extend(text.as_ref());
    }

    fn dictionary(&mut self, pairs: &[(&str, &str)]) {
        self.ints(&[pairs.len() as i32]);
        pairs.iter().flat_map(|&(key, value)| [key, value]).for_each(|text| self.string(text));
    }

    fn chunk(&mut self, name: &[u8; 4], content: impl FnOnce(&mut Self)) {
        let start = self.0.len();
        self.ints(&[i32::from_le_bytes(*name), 0, 0]);
        content(self);
        self.patch(start + 4, self.0.len() - start - HEADER_BYTES);
    }

    /// Fills in a count that was not known when its place was written.
    fn patch(&mut self, offset: usize, count: usize) {
        self.0[offset..][..4].copy_from_slice(&(count as u32).to_le_bytes());
    }

    fn model(&mut self, tree: &Octree, tile: Region, layout: &Arrangement<'_>) {
        self.chunk(b"SIZE", |chunk| chunk.ints(&to_file_axes(tile).1));
        self.chunk(b"XYZI", |chunk| {
            let start = chunk.0.len();
            chunk.ints(&[0]);
            let mut put = |[x, y, z]: [i32; 3], id: Id| {
                let local = [x - tile.min[0], tile.max[2] - 1 - z, y - tile.min[1]].map(|c| c as u8);
                chunk.0.extend_from_slice(&[local[0], local[1], local[2], layout.index(id, [x, y, z])]);
            };
            tree.blocks(tile, |block| match block {
                Block::Leaf(key, id) => {
                    key.region().intersection(tile).points().for_each(|voxel| put(voxel, id))
                }
                Block::Brick(key, brick) => {
                    let (min, within) = (key.origin(), tile.mask(key.origin()));
                    brick.for_each_id(|id, mask| {
                        for local in (mask & within).points() {
                            put([0, 1, 2].map(|axis| min[axis] + local[axis]), id);
                        }
                    });
                }
            });
            chunk.patch(start, (chunk.0.len() - start) / 4 - 1);
        });
    }

    /// The shape that MagicaVoxel itself writes: a transform, a group, and a transform and a shape for each model.
    fn graph(&mut self, tiles: &[Region], bounds: Region) {
        let (corner, [width, depth, height]) = to_file_axes(bounds);
        let sunk = (height - EDITOR_REACH).clamp(0, height / 2);
        let origin = [corner[0] + width / 2, corner[1] + depth / 2, corner[2] + sunk];
        let children: Vec<i32> = (0..tiles.len() as i32).map(|model| 2 + 2 * model).collect();
        self.transform(0, -1, &[]);
        self.chunk(b"nGRP", |chunk| {
            chunk.ints(&[1, 0, children.len() as i32]);
            chunk.ints(&children);
        });
        for (model, (&tile, &node)) in (0..).zip(tiles.iter().zip(&children)) {
            let (corner, size) = to_file_axes(tile);
            let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + size[axis] / 2 - origin[axis]);
            self.transform(node, 0, &[("_t", &format!("{x} {y} {z}"))]);
            self.chunk(b"nSHP", |chunk| chunk.ints(&[node + 1, 0, 1, model, 0]));
        }
        self.chunk(b"LAYR", |chunk| chunk.ints(&[0, 0, -1]));
    }

    /// A transform with no attributes and one keyframe, whose child is the next node.
    fn transform(&mut self, node: i32, layer: i32, keyframe: &[(&str, &str)]) {
        self.chunk(b"nTRN", |chunk| {
            chunk.ints(&[node, 0, node + 1, -1, layer, 1]);
            chunk.dictionary(keyframe);
        });
    }

    fn palette(&mut self, palette: &FilePalette, slots: &[Option<Entry>; 256]) {
        self.chunk(b"RGBA", |chunk| {
            palette.colours[1..]
                .iter()
                .chain(&palette.colours[..1])
                .for_each(|&[r, g, b]| chunk.0.extend([r, g, b, 255]));
        });
        if palette.order != FilePalette::default().order {
            self.chunk(b"IMAP", |chunk| chunk.0.extend(palette.order));
        }
        for (index, (slot, kept)) in (0..=u8::MAX).zip(slots.iter().zip(&palette.render_materials)) {
            let (read, source) = palette.entry(index, &[]);
            let is_labelled = source == MaterialSource::Label;
            let is_right = |entry: &Entry| (entry.material, entry.glow) == (read.material, read.glow);
            // Other readers know no labels, so glass and metal say what they are in any case.
            let is_plain = |entry: &Entry| {
                entry.glow == 0 && !matches!(entry.material, Material::Glass | Material::Metal)
            };
            match (slot, kept) {
                (_, Some((name, content))) if slot.as_ref().is_none_or(is_right) => {
                    self.chunk(name, |chunk| chunk.0.extend(content))
                }
                (Some(entry), None)
                    if is_plain(entry) && is_right(entry) && source == MaterialSource::Default => {}
                (Some(entry), _) => self.material(index.into(), *entry, is_labelled),
                (None, _) => {}
            }
        }
        self.chunk(b"NOTE", |chunk| {
            chunk.ints(&[ROWS as i32]);
            palette.labels.iter().rev().for_each(|label| chunk.string(label));
        });
    }

    fn material(&mut self, index: i32, entry: Entry, is_labelled: bool) {
        let emission = (f32::from(entry.glow) / 255.0).to_string();
        let mut pairs = match entry.material {
            Material::Glass => {
                vec![("_type", "_glass"), ("_alpha", "0.6"), ("_trans", "0.6"), ("_ior", "0.3")]
            }
            Material::Metal => vec![("_type", "_metal"), ("_metal", "0.8"), ("_rough", "0.4")],
            _ => vec![("_type", "_diffuse")],
        };
        if entry.glow > 0 {
            pairs[0].1 = if pairs.len() > 1 { "_blend" } else { "_emit" };
            pairs.push(("_emit", &emission));
        }
        if !is_labelled {
            pairs.push((MATERIAL_KEY, entry.material.name()));
        }
        self.chunk(b"MATL", |chunk| {
            chunk.ints(&[index]);
            chunk.dictionary(&pairs);
        });
    }
}
