//! Just enough of a glTF reader to see what was written.

use std::io::Cursor;

use glam::{Vec2, Vec3};
use serde_json::Value;

pub(crate) struct Glb {
    pub(crate) json: Value,
    buffer: Vec<u8>,
}

pub(crate) struct Triangle {
    pub(crate) positions: [Vec3; 3],
    pub(crate) normal: Vec3,
    pub(crate) coordinates: Option<[Vec2; 3]>,
    pub(crate) material: usize,
}

pub(crate) struct Picture {
    size: Vec2,
    pixels: Vec<u8>,
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl Glb {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let word = |offset: usize| u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap()) as usize;
        assert_eq!((&bytes[..4], word(4), word(8)), (&b"glTF"[..], 2, bytes.len()));
        let (json, rest) = bytes[20..].split_at(word(12));
        Self {
            json: serde_json::from_slice(json).unwrap(),
            buffer: rest.get(8..).unwrap_or_default().to_vec(),
        }
    }

    fn view(&self, owner: &Value) -> (&Value, &[u8]) {
        let view = &self.json["bufferViews"][number(&owner["bufferView"])];
        (view, &self.buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])])
    }

    /// An accessor's elements, each `N` words.
    fn elements<const N: usize>(&self, index: &Value) -> Vec<[u32; N]> {
        let accessor = &self.json["accessors"][number(index)];
        let (view, bytes) = self.view(accessor);
        let stride = view.get("byteStride").map_or(4 * N, number);
        let element = |i: usize| {
            let (words, _) = bytes[number(&accessor["byteOffset"]) + i * stride..].as_chunks();
            std::array::from_fn(|word| u32::from_le_bytes(words[word]))
        };
        (0..number(&accessor["count"])).map(element).collect()
    }

    fn vectors<const N: usize, V: From<[f32; N]>>(&self, index: &Value) -> Vec<V> {
        self.elements(index).into_iter().map(|words| words.map(f32::from_bits).into()).collect()
    }

    pub(crate) fn triangles(&self, node: usize) -> Vec<Triangle> {
        let mesh = &self.json["meshes"][number(&self.json["nodes"][node]["mesh"])];
        let mut triangles = Vec::new();
        for primitive in mesh["primitives"].as_array().unwrap() {
            let attributes = &primitive["attributes"];
            let [positions, normals] =
                ["POSITION", "NORMAL"].map(|name| self.vectors::<3, Vec3>(&attributes[name]));
            let coordinates = attributes.get("TEXCOORD_0").map(|index| self.vectors::<2, Vec2>(index));
            for corners in self.elements::<1>(&primitive["indices"]).as_chunks::<3>().0 {
                let corners = corners.map(|[index]| index as usize);
                triangles.push(Triangle {
                    positions: corners.map(|corner| positions[corner]),
                    normal: normals[corners[0]],
                    coordinates: coordinates.as_ref().map(|all| corners.map(|corner| all[corner])),
                    material: number(&primitive["material"]),
                });
            }
        }
        triangles
    }

    /// The picture that a material's texture slot shows.
    pub(crate) fn picture(&self, slot: &Value) -> Option<Picture> {
        let texture = &self.json["textures"][number(slot.get("index")?)];
        let (_, bytes) = self.view(&self.json["images"][number(&texture["source"])]);
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        Some(Picture { size: Vec2::new(frame.width as f32, frame.height as f32), pixels })
    }
}

impl Picture {
    /// The nearest texel.
    pub(crate) fn sample(&self, at: Vec2) -> [u8; 3] {
        let texel = (at * self.size).floor();
        assert!(texel.cmpge(Vec2::ZERO).all() && texel.cmplt(self.size).all());
        self.pixels.as_chunks().0[texel.y as usize * self.size.x as usize + texel.x as usize]
    }
}
