//! Putting `.vox` files together chunk by chunk, independently of the crate's writer.

use std::collections::BTreeMap;
use std::io::Write;

use ejecta_formats::vox::{self, ReadError, Scene};

use crate::models::voxels;

pub(crate) type Pairs<'a> = &'a [(&'a str, &'a str)];

#[derive(Clone, Default)]
pub(crate) struct VoxFile {
    pub(crate) chunks: Vec<Vec<u8>>,
    pub(crate) version: i32,
}

pub(crate) fn ints(ints: &[i32]) -> Vec<u8> {
    ints.iter().flat_map(|int| int.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&ints(&[text.len() as i32]), text.as_bytes()].concat()
}

fn dictionary(pairs: Pairs) -> Vec<u8> {
    let strings = pairs.iter().flat_map(|&(key, value)| [string(key), string(value)]).flatten();
    ints(&[pairs.len() as i32]).into_iter().chain(strings).collect()
}

/// A zlib stream with no end marker, as Teardown writes them.
pub(crate) fn unfinished_zlib(cells: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(cells).unwrap();
    encoder.flush().unwrap();
    encoder.get_ref().clone()
}

impl VoxFile {
    pub(crate) fn new() -> Self {
        Self { chunks: Vec::new(), version: 150 }
    }

    pub(crate) fn chunk(mut self, name: &str, content: &[u8]) -> Self {
        self.chunks.push([name.as_bytes(), &ints(&[content.len() as i32, 0]), content].concat());
        self
    }

    pub(crate) fn model(self, size: [i32; 3], voxels: &[[u8; 4]]) -> Self {
        let list = [&ints(&[voxels.len() as i32]), voxels.as_flattened()].concat();
        self.chunk("SIZE", &ints(&size)).chunk("XYZI", &list)
    }

    /// A model of one voxel.
    pub(crate) fn speck(self, index: u8) -> Self {
        self.model([1; 3], &[[0, 0, 0, index]])
    }

    pub(crate) fn compressed_model(self, size: [i32; 3], stream: &[u8]) -> Self {
        self.chunk("SIZE", &ints(&size)).chunk("TDCZ", &[&ints(&size), stream].concat())
    }

    pub(crate) fn full_transform(
        self,
        [id, child, layer]: [i32; 3],
        attributes: Pairs,
        frames: &[Pairs],
    ) -> Self {
        let mut content =
            [ints(&[id]), dictionary(attributes), ints(&[child, -1, layer, frames.len() as i32])].concat();
        content.extend(frames.iter().flat_map(|frame| dictionary(frame)));
        self.chunk("nTRN", &content)
    }

    pub(crate) fn transform(self, id: i32, child: i32, frame: Pairs) -> Self {
        self.full_transform([id, child, -1], &[], &[frame])
    }

    pub(crate) fn group(self, id: i32, children: &[i32]) -> Self {
        self.chunk("nGRP", &ints(&[&[id, 0, children.len() as i32], children].concat()))
    }

    pub(crate) fn keyframed_shape(self, id: i32, frames: &[(i32, Pairs)]) -> Self {
        let mut content = ints(&[id, 0, frames.len() as i32]);
        content
            .extend(frames.iter().flat_map(|&(model, pairs)| [ints(&[model]), dictionary(pairs)].concat()));
        self.chunk("nSHP", &content)
    }

    pub(crate) fn shape(self, id: i32, model: i32) -> Self {
        self.keyframed_shape(id, &[(model, &[])])
    }

    pub(crate) fn layer(self, id: i32, attributes: Pairs) -> Self {
        self.chunk("LAYR", &[ints(&[id]), dictionary(attributes), ints(&[-1])].concat())
    }

    pub(crate) fn material(self, index: i32, pairs: Pairs) -> Self {
        self.chunk("MATL", &[ints(&[index]), dictionary(pairs)].concat())
    }

    /// Labels rows, counted as indices are: row 0 shows 1 to 8.
    pub(crate) fn labels(self, labels: &[(usize, &str)]) -> Self {
        let label =
            |row| labels.iter().find(|&&(labelled, _)| labelled == row).map_or("", |&(_, label)| label);
        let notes = (0..32).flat_map(|note| string(label(31 - note)));
        self.chunk("NOTE", &ints(&[32]).into_iter().chain(notes).collect::<Vec<_>>())
    }

    /// A palette in which an index's red is the index.
    pub(crate) fn red_palette(self) -> Self {
        self.chunk("RGBA", &(1..=256).flat_map(|index| [index as u8, 0, 0, 255]).collect::<Vec<_>>())
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let chunks = self.chunks.concat();
        [b"VOX ", &ints(&[self.version])[..], b"MAIN", &ints(&[0, chunks.len() as i32]), &chunks].concat()
    }

    pub(crate) fn read(&self) -> Result<Scene, ReadError> {
        vox::read(&self.bytes(), &[])
    }

    /// Each placed voxel's index in the file.
    pub(crate) fn indices(self) -> BTreeMap<[i32; 3], u8> {
        let scene = self.red_palette().read().unwrap();
        assert_eq!(scene.warnings, []);
        voxels(&scene.model).into_iter().map(|(voxel, entry)| (voxel, entry.colour[0])).collect()
    }
}
