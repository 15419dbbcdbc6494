//! The scene of a `.glb` or `.gltf` file, in its rest pose.

use std::borrow::Cow;

use base64::Engine;
use ejecta_formats::text::quoted;
use glam::{DAffine3, DMat4, DVec2, DVec3, Quat, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh, Node, Root};

use super::accessor::{Document, get, valid};
use super::files::Files;
use super::{Face, Triangles, gltf_materials};
use crate::{Error, Limit, Options, Up};

/// Each required extension is one of these, or begins with it. They change nothing that voxels could show, or are read.
const UNDERSTOOD: [&str; 6] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];
const COMPRESSIONS: [(&str, &str); 2] = [("draco", "Draco"), ("meshopt", "meshopt")];

pub(super) fn read(bytes: &[u8], options: &Options, files: &mut Files<'_>) -> Result<Triangles, Error> {
    let (json, mut binary) = split(bytes)?;
    let root = Root::from_str(&encoding_rs::UTF_8.decode(&json).0).map_err(|error| match error.is_eof() {
        true => Error::CutShort("its JSON".into()),
        false => Error::Damaged(format!("its JSON is not that of glTF 2.0 ({error})")),
    })?;
    check_extensions(&root)?;
    let mut document = Document { root, buffers: Vec::new() };
    let stated =
        document.root.buffers.iter().fold(0_u64, |sum, buffer| sum.saturating_add(buffer.byte_length.0));
    Limit::BufferBytes.check(stated)?;
    for (index, buffer) in document.root.buffers.iter().enumerate() {
        let bytes = match &buffer.uri {
            Some(uri) => Cow::Owned(fetch(uri, files)?.ok_or_else(|| Error::MissingFile(uri.clone()))?),
            // The fallback of a compression that is not required may have no data.
            None => binary.take().unwrap_or_default(),
        };
        if (1..buffer.byte_length.0).contains(&(bytes.len() as u64)) {
            return Err(Error::CutShort(format!("buffer {index}")));
        }
        let is_longer = bytes.len() as u64 > buffer.byte_length.0 + 3;
        document.buffers.push(if is_longer {
            bytes[..buffer.byte_length.0 as usize].to_vec().into()
        } else {
            bytes
        });
    }
    let instances = instances(&document)?;
    let own_export = document.root.asset.generator.as_ref().and_then(|name| name.strip_prefix("Ejecta "));
    let stated = |text: &str| {
        text.strip_suffix(" m")?
            .rsplit(' ')
            .next()?
            .parse()
            .ok()
            .filter(|size: &f32| size.is_normal() && *size > 0.0)
    };
    let own_voxel = own_export.map(|text| stated(text).unwrap_or(super::USUAL_VOXEL));
    let mut triangles = Triangles { own_voxel, ..Triangles::default() };
    check_copies(&document, &instances, &triangles, options)?;
    let uv_sets;
    (triangles.surfaces, uv_sets) =
        gltf_materials::read(&document, files)?.into_iter().unzip::<_, _, _, Vec<_>>();
    for (mesh, transform) in instances {
        crate::proceed(files.host, 0.0)?;
        let first = triangles.faces.len();
        mesh.primitives
            .iter()
            .try_for_each(|primitive| add(&mut triangles, &document, primitive, transform, &uv_sets))?;
        let is_covered = mesh.name.as_ref().is_some_and(|name| name.ends_with("behind glass"));
        triangles.faces[first..].iter_mut().for_each(|face| face.is_covered = is_covered);
    }
    Ok(triangles)
}

/// The JSON, and the binary chunk of a `.glb`.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>, Error> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let Some([_, version, length]) =
        bytes.as_chunks().0.first_chunk().map(|words| words.map(u32::from_le_bytes))
    else {
        return Err(Error::CutShort("its header".into()));
    };
    match bytes.get(..length as usize) {
        _ if version != 2 => Err(Error::Unsupported(format!("it is glTF {version}; export it as glTF 2.0"))),
        None => Err(Error::CutShort(format!("the {length} bytes that its header promises"))),
        Some(whole) => gltf::Glb::from_slice(whole)
            .map(|glb| (glb.json, glb.bin))
            .map_err(|error| Error::Damaged(error.to_string())),
    }
}

fn check_extensions(root: &Root) -> Result<(), Error> {
    let is_understood = |name: &&String| UNDERSTOOD.iter().any(|start| name.starts_with(start));
    let Some(name) = root.extensions_required.iter().find(|name| !is_understood(name)) else { return Ok(()) };
    Err(Error::Unsupported(match COMPRESSIONS.iter().find(|(word, _)| name.contains(word)) {
        Some((_, compression)) => format!(
            "its meshes have {compression} compression ({}), which Ejecta cannot decode; export it again without \
             compression, or unpack it with `gltf-transform copy IN OUT.glb`",
            quoted(name)
        ),
        None => format!(
            "it requires the extension {}, which Ejecta lacks; export it again without that",
            quoted(name)
        ),
    }))
}

/// What a URI holds or names. `None` if that is missing.
pub(super) fn fetch(uri: &str, files: &mut Files<'_>) -> Result<Option<Vec<u8>>, Error> {
    let Some(data) = uri.strip_prefix("data:") else {
        return Ok(files.read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()));
    };
    let decoded = data.split_once(";base64,").and_then(|(_, text)| {
        base64::prelude::BASE64_STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok()
    });
    decoded.map(Some).ok_or_else(|| Error::Damaged("the data in one of its URIs is not base64".into()))
}

/// Each mesh of the scene, where it stands. What they add up to is checked before any is read.
fn instances<'a>(document: &'a Document<'_>) -> Result<Vec<(&'a Mesh, DAffine3)>, Error> {
    let root = &document.root;
    let scene = root.scene.map(|scene| get(root, scene, "scene")).transpose()?.or(root.scenes.first());
    let mut waiting: Vec<(Index<Node>, _)> = scene
        .map_or_else(|| parentless(root), |scene| scene.nodes.clone())
        .into_iter()
        .map(|node| (node, DAffine3::IDENTITY))
        .collect();
    let (mut found, mut nodes, mut vertices, mut triangles) =
        (Vec::new(), waiting.len() as u64, 0_u64, 0_u64);
    let mut has_parent = vec![false; root.nodes.len()];
    while let Some((index, parent)) = waiting.pop() {
        let node = get(root, index, "node")?;
        if std::mem::replace(&mut has_parent[index.value()], true) && node.children.is_some() {
            return Err(Error::Damaged(format!("node {index} is within itself, or has two parents")));
        }
        let transform = parent * local_transform(node);
        nodes += node.children.as_ref().map_or(0, Vec::len) as u64;
        Limit::Nodes.check(nodes)?;
        waiting.extend(node.children.iter().flatten().map(|&child| (child, transform)));
        let Some(mesh) = node.mesh.map(|mesh| get(root, mesh, "mesh")).transpose()? else { continue };
        for copy in copies(document, node)? {
            nodes += mesh.primitives.len().max(1) as u64;
            for primitive in &mesh.primitives {
                let count = |accessor: Index<Accessor>| {
                    get(root, accessor, "accessor").map(|accessor| accessor.count.0)
                };
                let own =
                    primitive.attributes.get(&Valid(Semantic::Positions)).copied().map_or(Ok(0), count)?;
                let corners = primitive.indices.map_or(Ok(own), count)?;
                vertices = vertices.saturating_add(own.min(corners));
                triangles = triangles.saturating_add(if primitive.mode == Valid(Mode::Triangles) {
                    corners / 3
                } else {
                    corners
                });
            }
            Limit::Nodes
                .check(nodes)
                .and(Limit::Triangles.check(triangles))
                .and(Limit::Vertices.check(vertices))?;
            found.push((mesh, transform * copy));
        }
    }
    Ok(found)
}

/// Refuses a small file whose copies of a shape would pass the limit of the surface, before any copy is made. The estimate
/// errs on the low side.
fn check_copies(
    document: &Document<'_>,
    instances: &[(&Mesh, DAffine3)],
    scene: &Triangles,
    options: &Options,
) -> Result<(), Error> {
    let mut shapes = std::collections::BTreeMap::<_, Vec<_>>::new();
    for (mesh, transform) in instances {
        for primitive in &mesh.primitives {
            let accessors =
                [primitive.attributes.get(&Valid(Semantic::Positions)).copied(), primitive.indices];
            shapes
                .entry(accessors.map(|index| index.map(|it| it.value())))
                .or_default()
                .push((primitive, transform));
        }
    }
    if shapes.values().all(|copies| copies.len() == 1) {
        return Ok(());
    }
    let (mut min, mut max, mut surface) = (DVec3::MAX, DVec3::MIN, DVec2::ZERO);
    let uv_sets = vec![0; document.root.materials.len() + 1];
    for copies in shapes.into_values() {
        let mut shape = Triangles::default();
        add(&mut shape, document, copies[0].0, DAffine3::IDENTITY, &uv_sets)?;
        let Some(origin) = shape.origin.filter(|_| !shape.faces.is_empty()) else { continue };
        let ((low, high), own) = (shape.bounds(), shape.surface());
        for (_, transform) in copies {
            let axes = transform.matrix3;
            let middle = transform.transform_point3(origin + low.midpoint(high).as_dvec3());
            let reach = axes.abs() * (high - low).as_dvec3() / 2.0;
            let least = axes.x_axis.length().min(axes.y_axis.length()).min(axes.z_axis.length());
            (min, max) = (min.min(middle - reach), max.max(middle + reach));
            surface += own * DVec2::new(least * least, least);
        }
    }
    let size = (max - min).as_vec3();
    // Any other fault is found, and better described, once the scene is whole.
    let scale =
        scene.scale(if options.up == Up::Z { Vec3::new(size.x, size.z, size.y) } else { size }, options);
    let scale = f64::from(scale.map_or(0.0, |(scale, _)| scale));
    Limit::Surface.check(surface.dot(DVec2::new(scale * scale, scale)) as u64)
}

fn parentless(root: &Root) -> Vec<Index<Node>> {
    let children: rustc_hash::FxHashSet<_> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    (0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect()
}

fn compose(scale: Vec3, rotation: Vec4, translation: Vec3) -> DAffine3 {
    let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W)).as_dquat();
    DAffine3::from_scale_rotation_translation(scale.as_dvec3(), rotation.normalize(), translation.as_dvec3())
}

fn local_transform(node: &Node) -> DAffine3 {
    let parts = || {
        let (scale, rotation) =
            (node.scale.map_or(Vec3::ONE, Vec3::from), node.rotation.unwrap_or_default().0);
        compose(scale, rotation.into(), node.translation.unwrap_or_default().into())
    };
    node.matrix
        .map_or_else(parts, |matrix| DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from))))
}

/// The transforms of `EXT_mesh_gpu_instancing`, or else one that does nothing.
fn copies<'a>(
    document: &'a Document<'_>,
    node: &Node,
) -> Result<impl Iterator<Item = DAffine3> + use<'a>, Error> {
    let extension =
        node.extensions.as_ref().and_then(|extensions| extensions.others.get("EXT_mesh_gpu_instancing"));
    let numbers = |name: &str| {
        let index = extension.and_then(|it| it["attributes"][name].as_u64());
        index.map(|index| document.numbers(Index::new(index as u32))).transpose()
    };
    let parts = [numbers("SCALE")?, numbers("ROTATION")?, numbers("TRANSLATION")?];
    Ok((0..parts.iter().flatten().map(|part| part.count).min().unwrap_or(1)).map(move |copy| {
        let part =
            |index: usize, otherwise| parts[index].as_ref().map_or(otherwise, |part| part.at(copy).as_vec4());
        compose(part(0, Vec4::ONE).truncate(), part(1, Vec4::W), part(2, Vec4::ZERO).truncate())
    }))
}

/// `uv_sets` has the set of coordinates that each surface uses. The last is for primitives with no material.
fn add(
    triangles: &mut Triangles,
    document: &Document<'_>,
    primitive: &Primitive,
    transform: DAffine3,
    uv_sets: &[u32],
) -> Result<(), Error> {
    let mode = valid(&primitive.mode, "a primitive")?;
    let attribute =
        |name| primitive.attributes.get(&Valid(name)).map(|&index| document.numbers(index)).transpose();
    let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(positions)) =
        (mode, attribute(Semantic::Positions)?)
    else {
        return Ok(());
    };
    primitive.material.map(|material| get(&document.root, material, "material")).transpose()?;
    let surface = primitive.material.map_or(uv_sets.len() - 1, |material| material.value());
    let (uvs, colours) = (attribute(Semantic::TexCoords(uv_sets[surface]))?, attribute(Semantic::Colors(0))?);
    if [&uvs, &colours].into_iter().flatten().any(|numbers| numbers.count < positions.count) {
        return Err(Error::Damaged(
            "a primitive has fewer colours or texture coordinates than vertices".into(),
        ));
    }
    let indices = primitive.indices.map(|index| document.numbers(index)).transpose()?;
    let count = indices.as_ref().map_or(positions.count, |indices| indices.count);
    let vertex_at =
        |place: usize| match indices.as_ref().map_or(place, |indices| indices.at(place).x as usize) {
            index if index < positions.count => Ok(index),
            index => Err(Error::Damaged(format!(
                "a triangle has the index {index}, of {} vertices",
                positions.count
            ))),
        };
    // Many primitives may share one long list of vertices. Each then takes one for each corner, and not all of them.
    let (first, is_sparse) = (triangles.vertices.len(), count < positions.count);
    for place in 0..count.min(positions.count) {
        let vertex = if is_sparse { vertex_at(place)? } else { place };
        let uv = uvs.as_ref().map_or(Vec2::ZERO, |uvs| uvs.at(vertex).as_vec4().truncate().truncate());
        let colour = colours.as_ref().map_or(Vec4::ONE, |colours| colours.at(vertex).as_vec4());
        triangles.add_vertex(transform.transform_point3(positions.at(vertex).truncate()), uv, colour)?;
    }
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    for face in 0..if mode == Mode::Triangles { count / 3 } else { count.saturating_sub(2) } {
        let places = match mode {
            Mode::TriangleStrip => [face, face + 1 + face % 2, face + 2 - face % 2],
            Mode::TriangleFan => [face + 1, face + 2, 0],
            _ => [3 * face, 3 * face + 1, 3 * face + 2],
        };
        let [a, b, c] = if is_sparse {
            places
        } else {
            [vertex_at(places[0])?, vertex_at(places[1])?, vertex_at(places[2])?]
        };
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| (first + corner) as u32);
        triangles.faces.push(Face { corners, surface: surface as u32, is_covered: false });
    }
    Ok(())
}
