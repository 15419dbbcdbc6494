//! The file: a JSON description, then one buffer of indices, vertices and pictures.

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::Vec3;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Stride, Target, View};
use gltf_json::mesh::Semantic;
use gltf_json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Image, Index, Mesh, Node, Root, Scene, Texture, image, mesh};

use super::atlas::Picture;
use super::face::{PLAIN_BYTES, TRIANGLES};
use super::look::{Look, PageTextures};
use super::{Error, Primitive};
use crate::Format;

/// A description, and what goes into the buffer that it describes.
pub(super) struct Document<'a> {
    root: Root,
    /// In the buffer's order, each padded to four bytes.
    contents: Vec<Content<'a>>,
    buffer_bytes: u64,
    quads: u64,
}

enum Content<'a> {
    /// The triangles of this many quads. Every primitive uses the start of this one list.
    Indices(usize),
    /// With texture coordinates, if there is a picture.
    Vertices(&'a Primitive, Option<&'a Picture>),
    Png(&'a [u8]),
}

impl<'a> Document<'a> {
    pub(super) fn new(
        names: Vec<String>,
        primitives: &'a [Primitive],
        pictures: &'a [Picture],
        voxel_size: f64,
    ) -> Self {
        let counts = || primitives.iter().map(|primitive| primitive.faces.len());
        let quads = counts().sum::<usize>() as u64;
        let mut document = Self { root: Root::default(), contents: Vec::new(), buffer_bytes: 0, quads };
        // The importer takes its voxel from this.
        let generator =
            format!("Ejecta {}, with voxels of {} m", env!("CARGO_PKG_VERSION"), voxel_size as f32);
        document.root.asset.generator = Some(generator);
        let pages: Vec<_> = pictures.iter().map(|picture| document.page(picture)).collect();

        let mut by_node = vec![Vec::new(); names.len()];
        // glTF allows nothing to be empty, so a scene without faces has no buffer at all.
        if let Some(longest) = counts().max() {
            let indices = document.view(Content::Indices(longest));
            let mut materials = BTreeMap::new();
            for primitive in primitives {
                let look = primitive.look;
                let material =
                    *materials.entry(look).or_insert_with(|| document.root.push(look.material(&pages)));
                let picture =
                    if let Look::Textured { page, .. } = look { Some(&pictures[page]) } else { None };
                by_node[primitive.node].push(document.primitive(primitive, picture, indices, material));
            }
            let byte_length = document.buffer_bytes.into();
            document.root.push(Buffer {
                byte_length,
                name: None,
                uri: None,
                extensions: None,
                extras: none(),
            });
        }

        let root = &mut document.root;
        let mut nodes = Vec::new();
        for (name, primitives) in names.into_iter().zip(by_node) {
            let name = Some(name);
            let mesh =
                Mesh { name: name.clone(), primitives, weights: None, extensions: None, extras: none() };
            let mesh = (!mesh.primitives.is_empty()).then(|| root.push(mesh));
            nodes.push(root.push(Node { name, mesh, ..Node::default() }));
        }
        if !nodes.is_empty() {
            root.scene = Some(root.push(Scene { nodes, name: None, extensions: None, extras: none() }));
        }
        document
    }

    fn view(&mut self, content: Content<'a>) -> Index<View> {
        let (target, stride, bytes) = match content {
            Content::Indices(quads) => {
                (Some(Target::ElementArrayBuffer), None, quads * size_of_val(&TRIANGLES))
            }
            Content::Vertices(primitive, picture) => {
                let stride = PLAIN_BYTES / 4 + picture.map_or(0, |_| size_of::<[f32; 2]>());
                (Some(Target::ArrayBuffer), Some(Stride(stride)), 4 * stride * primitive.faces.len())
            }
            Content::Png(bytes) => (None, None, bytes.len()),
        };
        let offset = self.buffer_bytes;
        self.buffer_bytes += bytes.next_multiple_of(4) as u64;
        self.contents.push(content);
        self.root.push(View {
            buffer: Index::new(0),
            byte_length: bytes.into(),
            byte_offset: Some(offset.into()),
            byte_stride: stride,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: none(),
        })
    }

    fn page(&mut self, picture: &'a Picture) -> PageTextures {
        let sampler = self.root.push(Sampler {
            mag_filter: Some(Valid(MagFilter::Nearest)),
            min_filter: Some(Valid(MinFilter::Nearest)),
            wrap_s: Valid(WrappingMode::ClampToEdge),
            wrap_t: Valid(WrappingMode::ClampToEdge),
            ..Sampler::default()
        });
        let mut texture = |png: &'a [u8]| {
            let buffer_view = Some(self.view(Content::Png(png)));
            let mime_type = Some(image::MimeType("image/png".into()));
            let image =
                Image { buffer_view, mime_type, name: None, uri: None, extensions: None, extras: none() };
            let source = self.root.push(image);
            self.root.push(Texture {
                source,
                sampler: Some(sampler),
                name: None,
                extensions: None,
                extras: none(),
            })
        };
        PageTextures { colour: texture(&picture.colour), glow: picture.glow.as_deref().map(texture) }
    }

    fn primitive(
        &mut self,
        primitive: &'a Primitive,
        picture: Option<&'a Picture>,
        indices: Index<View>,
        material: Index<gltf_json::Material>,
    ) -> mesh::Primitive {
        let vertices = self.view(Content::Vertices(primitive, picture));
        let quads = primitive.faces.len();
        let attribute = |floats_before: usize, kind| {
            accessor(vertices, floats_before * size_of::<f32>(), 4 * quads, kind, ComponentType::F32)
        };
        let corners = primitive.faces.iter().flat_map(|face| face.positions(&primitive.to_metres));
        let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), p| (min.min(p), max.max(p)));
        let [min, max] = [min, max].map(|bound| Some(bound.to_array().as_slice().into()));
        let attributes = [
            Some((Semantic::Positions, Accessor { min, max, ..attribute(0, Type::Vec3) })),
            Some((Semantic::Normals, attribute(3, Type::Vec3))),
            picture.map(|_| (Semantic::TexCoords(0), attribute(6, Type::Vec2))),
        ];
        mesh::Primitive {
            attributes: attributes
                .into_iter()
                .flatten()
                .map(|(name, a)| (Valid(name), self.root.push(a)))
                .collect(),
            indices: Some(self.root.push(accessor(indices, 0, 6 * quads, Type::Scalar, ComponentType::U32))),
            material: Some(material),
            mode: Valid(mesh::Mode::Triangles),
            targets: None,
            extensions: None,
            extras: none(),
        }
    }

    pub(super) fn write(self, out: &mut dyn Write) -> Result<(), Error> {
        let mut json = self.root.to_vec().map_err(io::Error::from)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        let has_buffer = self.buffer_bytes > 0;
        let total = 12 + 8 + json.len() as u64 + if has_buffer { 8 + self.buffer_bytes } else { 0 };
        let total = u32::try_from(total).map_err(|_| Error::TooLarge(self.quads))?;

        let [version, total, json_bytes] = [2, total, json.len() as u32].map(u32::to_le_bytes);
        out.write_all(&[Format::Glb.magic(), &version, &total, &json_bytes, b"JSON", &json].concat())?;
        if has_buffer {
            out.write_all([(self.buffer_bytes as u32).to_le_bytes(), *b"BIN\0"].as_flattened())?;
        }
        Ok(self.contents.iter().try_for_each(|content| content.write(out))?)
    }
}

impl Content<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match *self {
            Self::Indices(quads) => (0..quads as u32).try_for_each(|quad| {
                out.write_all(TRIANGLES.map(|i| (4 * quad + i).to_le_bytes()).as_flattened())
            }),
            Self::Vertices(primitive, picture) => {
                let mut bytes = Vec::new();
                primitive.faces.iter().try_for_each(|face| {
                    bytes.clear();
                    let mut put =
                        |floats: &[f32]| floats.iter().for_each(|float| bytes.extend(float.to_le_bytes()));
                    let normal = face.normal(&primitive.to_metres).to_array();
                    let coordinates = picture.map(|picture| face.coordinates(picture.size));
                    for (corner, position) in face.positions(&primitive.to_metres).into_iter().enumerate() {
                        put(&position.to_array());
                        put(&normal);
                        put(coordinates.as_ref().map_or(&[], |all| &all[corner]));
                    }
                    out.write_all(&bytes)
                })
            }
            Self::Png(png) => {
                out.write_all(png)?;
                out.write_all(&[0; 3][..png.len().next_multiple_of(4) - png.len()])
            }
        }
    }
}

fn accessor(
    view: Index<View>,
    offset: usize,
    count: usize,
    kind: Type,
    component: ComponentType,
) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: Some(offset.into()),
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: none(),
    }
}

/// The type of `extras` depends on a feature of gltf-json, which another crate of a user's build may turn on.
fn none() -> gltf_json::Extras {
    Default::default()
}
