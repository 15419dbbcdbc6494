//! From a file's bytes to a placed scene.

use std::collections::BTreeMap;

use ejecta_octree::{Builder, Entry, Id, Model, Octree, Palette};

use super::chunk::Chunks;
use super::graph::{Graph, Instances};
use super::layout::{Layout, twin_id};
use super::model::{RawModel, Voxels, read_size};
use super::palette::FilePalette;
use super::transform::Transform;
use super::{Limit, MaterialRule, ReadError};
use crate::{MaterialSource, Warning};

/// What a `.vox` file shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The voxels, Y up, with their bounding box starting at (0, 0, 0).
    pub model: Model,
    /// What was added to the file's own coordinates, once turned Y up, to put the bounding box there.
    pub origin: [i64; 3],
    /// What the user should know.
    pub warnings: Vec<Warning>,
    /// Why each entry has its material.
    pub sources: Vec<(Entry, MaterialSource)>,
    /// How the file arranges its palette.
    pub layout: Layout,
}

/// Reads a whole `.vox` file and places its visible models.
///
/// A colour's material comes from the last of `rules` that applies; else from the label of its palette row; else
/// from a render material that is mostly glass or metal; else it is brick.
pub fn read(bytes: &[u8], rules: &[MaterialRule]) -> Result<Scene, ReadError> {
    let Contents { version, models, graph, palette, mut warnings } = Contents::parse(bytes)?;
    let Some(instances) = graph.resolve(&models)? else {
        if models.iter().any(|model| model.survey().is_ok_and(|survey| survey.voxels > 0)) {
            warnings.push(Warning::NothingVisible);
        }
        return Ok(Scene {
            model: Model::default(),
            origin: [0; 3],
            warnings,
            sources: Vec::new(),
            layout: bare_layout(palette),
        });
    };

    let placer = Placer::new(&instances, &models, version)?;

    let used = placer.used_indices();
    let is_unused = |rule: &&MaterialRule| used.iter().all(|&index| palette.ruled(index, rule).is_none());
    warnings.extend(rules.iter().filter(is_unused).cloned().map(Warning::UnusedRule));

    let mut entries: Vec<_> = used.iter().map(|&index| (index, palette.entry(index, rules).0)).collect();
    let mut placed = placer.place(&entries);
    if placed.merged > 0 {
        // Colours that overlaps hid altogether make room, so that others need not merge.
        let (census, count) = (placed.model.tree.census(), entries.len());
        entries.retain(|&(index, _)| census[placed.ids[usize::from(index)].index()] > 0);
        if entries.len() < count {
            placed = placer.place(&entries);
        }
    }
    warnings.extend((placed.merged > 0).then_some(Warning::MergedColours(placed.merged)));
    let sources = used.iter().map(|&index| palette.entry(index, rules)).collect();
    let layout = placer.layout(&placed, palette);
    Ok(Scene { model: placed.model, origin: instances.origin, warnings, sources, layout })
}

fn bare_layout(palette: FilePalette) -> Layout {
    Layout { palette, entries: Vec::new(), twin_voxels: Octree::world(), twins: Vec::new() }
}

/// The layout of a file's palette, with none of it in use.
#[cfg(feature = "sim")]
pub(crate) fn read_palette(bytes: &[u8]) -> Option<Layout> {
    Contents::parse(bytes).ok().map(|contents| bare_layout(contents.palette))
}

/// What an artist has given a name to, such as a door or a spawn point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Its name, which others may have too. It is empty for all that has none.
    pub name: String,
    /// Its voxels, where [`read`] puts them.
    pub model: Model,
}

/// Reads the same voxels as [`read`], as the named objects that they belong to, in the file's order. Within a named
/// group, a named part is an object of its own. What has no name comes first, as one object, if there is any.
pub fn read_objects(bytes: &[u8], rules: &[MaterialRule]) -> Result<Vec<Object>, ReadError> {
    let Contents { version, models, graph, palette, .. } = Contents::parse(bytes)?;
    let Some(instances) = graph.resolve(&models)? else { return Ok(Vec::new()) };
    let placer = Placer::new(&instances, &models, version)?;
    let entries: Vec<_> =
        placer.used_indices().into_iter().map(|index| (index, palette.entry(index, rules).0)).collect();
    let (palette, ids, _) = intern(&entries);
    let mut objects = BTreeMap::<_, Vec<_>>::new();
    instances.for_each_by_object(false, |object, model, transform| {
        objects.entry(object).or_default().push((model, *transform))
    });
    let build = |((_, name), mut parts): ((usize, &str), Vec<(usize, Transform)>)| {
        if placer.earlier_wins {
            parts.reverse();
        }
        let mut builder = Builder::new();
        parts.iter().for_each(|(model, transform)| placer.draw(&mut builder, *model, transform, &ids));
        Object { name: name.to_owned(), model: Model::new(builder.finish(), palette.clone()) }
    };
    Ok(objects.into_iter().map(build).collect())
}

/// A palette of the file's colours, the ID of each of its indices, and how many colours were merged.
fn intern(entries: &[(u8, Entry)]) -> (Palette, [Id; 256], usize) {
    let (indices, entries): (Vec<u8>, Vec<Entry>) = entries.iter().copied().unzip();
    let mut palette = Palette::new();
    let interned = Octree::world().edit().intern(&mut palette, &entries);
    let mut ids = [Id::EMPTY; 256];
    indices.into_iter().zip(interned.ids).for_each(|(index, id)| ids[usize::from(index)] = id);
    (palette, ids, interned.merged)
}

/// A file's chunks, sorted by kind.
#[derive(Default)]
struct Contents<'a> {
    version: u32,
    models: Vec<RawModel<'a>>,
    graph: Graph,
    palette: FilePalette,
    warnings: Vec<Warning>,
}

impl<'a> Contents<'a> {
    fn parse(bytes: &'a [u8]) -> Result<Self, ReadError> {
        Limit::Bytes.check(bytes.len() as u64)?;
        let mut chunks = Chunks::open(bytes)?;
        let mut contents = Self { version: chunks.version, ..Self::default() };
        let mut size = None;
        let mut compressed_cells = 0;
        while let Some(mut chunk) = chunks.next()? {
            match &{ chunk.name } {
                b"SIZE" if size.is_some() => {
                    return Err(chunk.fault("the model before it has no voxel chunk"));
                }
                b"SIZE" => size = Some(read_size(&mut chunk)?),
                b"XYZI" | b"TDCZ" => {
                    let size = size.take().ok_or_else(|| chunk.fault("no SIZE chunk comes before it"))?;
                    let read = if &chunk.name == b"XYZI" { RawModel::from_list } else { RawModel::from_grid };
                    let model = read(size, &mut chunk)?;
                    compressed_cells += model.compressed_cells();
                    Limit::CompressedCells.check(compressed_cells)?;
                    contents.models.push(model);
                    Limit::Models.check(contents.models.len() as u64)?;
                }
                b"PACK" => _ = chunk.int()?,
                b"nTRN" | b"nGRP" | b"nSHP" => contents.graph.read_node(&mut chunk)?,
                b"LAYR" => contents.graph.read_layer(&mut chunk)?,
                _ if contents.palette.read_chunk(&mut chunk)? => {}
                _ => continue,
            }
            chunk.finish()?;
        }
        if size.is_some() {
            return Err(ReadError::CutShort("a model, between its size and its voxels".into()));
        }
        contents.warnings.extend(chunks.finish());
        if !matches!(contents.version, 150 | 200) {
            contents.warnings.push(Warning::UnknownVersion(contents.version));
        }
        Ok(contents)
    }
}

/// The instances, with the voxels of the models that they show.
struct Placer<'a> {
    instances: &'a Instances,
    models: Vec<Option<Voxels<'a>>>,
    earlier_wins: bool,
}

struct Placed {
    model: Model,
    /// By the file's index.
    ids: [Id; 256],
    merged: usize,
}

impl<'a> Placer<'a> {
    fn new(instances: &'a Instances, models: &[RawModel<'a>], version: u32) -> Result<Self, ReadError> {
        let mut shown = vec![false; models.len()];
        instances.for_each(false, |model, _| shown[model] = true);
        let models = models.iter().zip(shown).map(|(model, shown)| shown.then(|| model.unpack()).transpose());
        Ok(Self { instances, models: models.collect::<Result<_, _>>()?, earlier_wins: version >= 200 })
    }

    fn used_indices(&self) -> Vec<u8> {
        let mut used = [false; 256];
        for model in self.models.iter().flatten() {
            model.for_each(|_, index| used[usize::from(index)] = true);
        }
        (1..=255).filter(|&index| used[usize::from(index)]).collect()
    }

    fn place(&self, entries: &[(u8, Entry)]) -> Placed {
        let (palette, ids, merged) = intern(entries);
        Placed { model: Model::new(self.draw_all(&ids), palette), ids, merged }
    }

    fn layout(&self, placed: &Placed, palette: FilePalette) -> Layout {
        let (mut layout, mut ids) = (bare_layout(palette), [Id::EMPTY; 256]);
        for index in 1..=255 {
            let Some(entry) = placed.model.palette.get(placed.ids[usize::from(index)]) else { continue };
            if layout.entries.iter().any(|&(_, earlier)| earlier == entry)
                && layout.twins.len() < Palette::CAPACITY
            {
                ids[usize::from(index)] = twin_id(layout.twins.len());
                layout.twins.push(index);
            }
            layout.entries.push((index, entry));
            layout.palette.colours[usize::from(index)] = entry.colour;
        }
        if !layout.twins.is_empty() {
            layout.twin_voxels = self.draw_all(&ids);
        }
        layout
    }

    fn draw_all(&self, ids: &[Id; 256]) -> Octree {
        let mut builder = Builder::new();
        self.instances
            .for_each(self.earlier_wins, |model, transform| self.draw(&mut builder, model, transform, ids));
        builder.finish()
    }

    fn draw(&self, builder: &mut Builder, model: usize, transform: &Transform, ids: &[Id; 256]) {
        let Some(model) = &self.models[model] else { return };
        model.for_each(|voxel, index| {
            let [x, y, z] = transform.cell(voxel);
            builder.set([x as i32, y as i32, z as i32], ids[usize::from(index)]);
        });
    }
}
