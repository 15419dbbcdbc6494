//! A Wavefront `.obj` file, with its `.mtl` libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use glam::{Affine2, DVec2, DVec3, Vec2, Vec3, Vec4};
use tobj::LoadError;

use super::files::Files;
use super::surface::{Alpha, Surface};
use super::texture::{Texture, Wrap, to_linear};
use super::{Face, Triangles};
use crate::{Error, Limit};

/// The keywords that are followed by a name, which may hold a `#`.
const NAMING: [&str; 5] = ["usemtl", "newmtl", "mtllib", "map_Kd", "map_d"];
/// The name that stands for no material.
const NO_MATERIAL: &str = "(null)";
/// Each channel of a vertex without a colour, in a file where others have one.
const NO_COLOUR: &str = "-1";

/// The statements of a file, each on the line where it starts, in the plain form that `tobj` reads: without comments,
/// continuations and the forms that it refuses.
fn tidy(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
    let (mut tidy, mut lines) = (String::with_capacity(text.len()), text.split(['\n', '\r']));
    let has_colours = lines.clone().any(|line| {
        line.starts_with("v ")
            && line.split_whitespace().take_while(|word| !word.starts_with('#')).count() >= 7
    });
    let mut words = Vec::new();
    while let Some(mut line) = lines.next() {
        let mut length = 1;
        while let Some((start, next)) = line
            .strip_suffix('\\')
            .filter(|_| !line.starts_with('#'))
            .and_then(|start| Some((start, lines.next()?)))
        {
            words.extend(start.split_whitespace());
            (line, length) = (next, length + 1);
        }
        words.extend(line.split_whitespace());
        let has_name =
            words.first().is_some_and(|word| NAMING.iter().any(|it| it.eq_ignore_ascii_case(word)));
        words.truncate(
            words
                .iter()
                .position(|word| word.starts_with('#') && (!has_name || word.len() == 1))
                .unwrap_or(words.len()),
        );
        match words[..] {
            ["v", _, _, _, _, _, _, _] => words.truncate(7),
            ["v", _, _, _] | ["v", _, _, _, _] if has_colours => _ = words.splice(4.., [NO_COLOUR; 3]),
            ["vt", _] => words.push("0"),
            ["usemtl"] => words.push(NO_MATERIAL),
            ["vn", ..] => words = vec!["vn 0 0 0"],
            [word] if word != "f" && word != "v" => words.clear(),
            _ => {}
        }
        words.drain(..).for_each(|word| tidy.extend([word, " "]));
        tidy.extend(std::iter::repeat_n('\n', length));
    }
    tidy
}

/// Those statements of a library that are used, and of those only the ones that can be read.
fn tidy_library(bytes: &[u8]) -> String {
    let statement = |line: &str| {
        let (keyword, rest) = line.split_once(' ')?;
        let keyword = NAMING
            .iter()
            .chain(&["Kd", "Ke", "d", "Tr", "Pm"])
            .find(|it| it.eq_ignore_ascii_case(keyword))?;
        let numbers: Vec<f64> =
            rest.split(' ').filter_map(|word| word.replace(',', ".").parse().ok()).collect();
        Some(match (*keyword, &numbers[..]) {
            ("newmtl" | "map_Kd" | "map_d", _) => format!("{keyword} {rest}\n"),
            ("Kd" | "Ke", [red, green, blue, ..]) => format!("{keyword} {red} {green} {blue}\n"),
            ("Kd" | "Ke", [grey]) => format!("{keyword} {grey} {grey} {grey}\n"),
            ("d" | "Tr" | "Pm", [value, ..]) => format!("{keyword} {value}\n"),
            _ => return None,
        })
    };
    tidy(bytes).lines().filter_map(statement).collect()
}

/// What follows a keyword, on each line that has it.
fn arguments<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| Some(line.strip_prefix(keyword)?.strip_prefix(' ')?.trim()))
}

pub(super) fn read(bytes: &[u8], files: &mut Files<'_>) -> Result<Triangles, Error> {
    let text = tidy(bytes);
    let faces = arguments(&text, "f").map(|corners| corners.split(' ').count().saturating_sub(2) as u64);
    Limit::Triangles.check(faces.sum()).and(Limit::Vertices.check(arguments(&text, "v").count() as u64))?;
    // A material that no library has still has its name, which may say what it is.
    let names: Vec<_> = arguments(&text, "usemtl").collect::<BTreeSet<_>>().into_iter().collect();
    let last = text.lines().next_back().filter(|_| !bytes.ends_with(b"\n"));
    if last.is_some_and(|line| line.starts_with("f ") && line.split_whitespace().count() < 4) {
        return Err(Error::CutShort("its last face".into()));
    }

    let mut reader = std::io::Read::chain(&b"mtllib all\n"[..], Cursor::new(&text));
    let listed = |path: &std::path::Path| {
        let indices = names.iter().zip(0..).map(|(&name, index)| (name.to_owned(), index));
        Ok((Vec::new(), indices.take(if path.as_os_str() == "all" { usize::MAX } else { 0 }).collect()))
    };
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut reader, &options, listed).map_err(|error| {
        let line = text[..reader.get_ref().1.position() as usize].lines().count();
        Error::Damaged(match error {
            LoadError::FaceVertexOutOfBounds => "a face has the index of a vertex that is not there".into(),
            LoadError::FaceTexCoordOutOfBounds | LoadError::FaceNormalOutOfBounds => {
                "a face has the index of a texture coordinate or a normal that is not there".into()
            }
            _ => format!("line {line} has a number that is missing or cannot be read"),
        })
    })?;
    let mut triangles = Triangles { surfaces: surfaces(&text, &names, files)?, ..Triangles::default() };
    for tobj::Model { mesh, .. } in models {
        crate::proceed(files.host, 0.0)?;
        add(&mut triangles, &mesh, mesh.material_id.unwrap_or(names.len()) as u32)?;
    }
    Ok(triangles)
}

fn add(triangles: &mut Triangles, mesh: &tobj::Mesh, surface: u32) -> Result<(), Error> {
    let position = |corner: usize| DVec3::from_slice(&mesh.positions[3 * mesh.indices[corner] as usize..]);
    // Scanners write colours from 0 to 255.
    let full = if mesh.vertex_color.iter().any(|&channel| channel > 2.0) { 255.0 } else { 1.0 };
    let first = triangles.vertices.len();
    for corner in 0..mesh.indices.len() {
        let uv = mesh
            .texcoord_indices
            .get(corner)
            .map_or(DVec2::ZERO, |&index| DVec2::from_slice(&mesh.texcoords[2 * index as usize..]));
        let colour =
            mesh.vertex_color.get(3 * mesh.indices[corner] as usize..).and_then(<[f64]>::first_chunk);
        let colour = colour.filter(|colour| colour[0] >= 0.0).map_or(Vec3::ONE, |colour: &[f64; 3]| {
            colour.map(|channel| to_linear((channel / full) as f32)).into()
        });
        triangles.add_vertex(position(corner), uv.as_vec2(), colour.extend(1.0))?;
    }
    let (mut start, mut cutter, mut cut) = (0, earcut::Earcut::new(), Vec::<usize>::new());
    for sides in mesh.face_arities.iter().map(|&sides| sides as usize).chain(std::iter::repeat(3)) {
        if start >= mesh.indices.len() {
            break;
        }
        let corners = || (start..start + sides).map(|corner| position(corner) - position(start));
        if sides == 3 {
            cut = vec![0, 1, 2];
        } else {
            // A polygon may be concave. Its ears come out anticlockwise in this plane, as it is itself.
            let normal: DVec3 = corners().zip(corners().skip(1)).map(|(a, b)| a.cross(b)).sum();
            let (u, v) = normal.normalize_or(DVec3::Y).any_orthonormal_pair();
            cutter.earcut(corners().map(|corner| [corner.dot(u), corner.dot(v)]), &[], &mut cut);
        }
        let faces = cut
            .as_chunks()
            .0
            .iter()
            .map(|corners: &[usize; 3]| corners.map(|corner| (first + start + corner) as u32));
        triangles.faces.extend(faces.map(|corners| Face { corners, surface, is_covered: false }));
        start += sides;
    }
    Ok(())
}

/// A surface for each of the names, and one for none.
fn surfaces(text: &str, names: &[&str], files: &mut Files<'_>) -> Result<Vec<Surface>, Error> {
    let mut materials = BTreeMap::new();
    for line in arguments(text, "mtllib").collect::<BTreeSet<_>>() {
        // A line names several libraries, or one with spaces in its name.
        for name in line.split_inclusive(".mtl ").map(str::trim) {
            let Some(bytes) = files.read(name) else { continue };
            let library = tobj::load_mtl_buf(&mut tidy_library(&bytes).as_bytes());
            let (library, _) = library.map_err(|_| {
                Error::Damaged(format!(
                    "{} has a line that cannot be read",
                    ejecta_formats::text::quoted(name)
                ))
            })?;
            let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
            // The format does not say how colours are encoded. Blender writes them linear, and most others do not.
            materials.extend(
                library
                    .into_iter()
                    .map(|it| (it.name.clone(), (it, folder, bytes.starts_with(b"# Blender")))),
            );
        }
    }
    files.note_undefined(
        names.iter().copied().filter(|&name| name != NO_MATERIAL && !materials.contains_key(name)),
    );
    let used = names.iter().filter_map(|&name| materials.get(name));
    let used: BTreeSet<_> = used
        .flat_map(|(material, folder, _)| maps(material, folder))
        .filter_map(|map| Some(map?.0))
        .collect();
    files.decode(|files, visit| {
        used.iter().try_for_each(|name| files.read(name).map_or(Ok(()), |bytes| visit(files, name, &bytes)))
    })?;
    let surface = |name: &&str| {
        let mut surface = Surface::new(name);
        let Some((material, folder, is_linear)) = materials.get(*name) else { return surface };
        let linear = |colour: [f64; 3]| {
            Vec3::from(colour.map(|it| if *is_linear { it as f32 } else { to_linear(it as f32) }))
        };
        let number = |key: &str| material.unknown_param.get(key).and_then(|text| text.parse::<f32>().ok());
        let [texture, mask] = maps(material, folder).map(|map| {
            let (file, transform) = map?;
            Some(Texture { image: files.image(&file)?, transform, wrap: [Wrap::Repeat; 2] })
        });
        // Beside a texture, programs write black, grey or the texture's own mean, and mean none of them as a tint.
        let colour = material.diffuse.map(linear).filter(|colour| {
            texture.is_none() && (*colour != Vec3::ZERO || material.diffuse_texture.is_none())
        });
        let opacity = material
            .dissolve
            .map(|opacity| opacity as f32)
            .or(number("Tr").filter(|&it| it < 1.0).map(|it| 1.0 - it));
        surface.colour = (Vec4::from((colour.unwrap_or(Vec3::ONE), opacity.unwrap_or(1.0))), texture);
        (surface.emission.0, surface.metalness.0) =
            (material.emissive.map_or(Vec3::ZERO, linear), number("Pm").unwrap_or(0.0));
        (surface.mask, surface.alpha) = (mask, Alpha::Blend);
        surface
    };
    Ok(names.iter().chain([&""]).map(surface).collect())
}

/// The file and the transform of a material's colour map, and of its mask.
fn maps(material: &tobj::Material, folder: &str) -> [Option<(String, Affine2)>; 2] {
    let [colour, mask] =
        [&material.diffuse_texture, &material.dissolve_texture].map(|line| line.as_deref().map(parse_map));
    // Programs name the colour map again to mean its alpha, even if it has none.
    let mask = mask.filter(|(file, _)| colour.is_none_or(|(other, _)| other != *file));
    [colour, mask].map(|map| map.map(|(file, transform)| (format!("{folder}{file}"), transform)))
}

/// The file of a map's line, which options may come before, and the way into its picture. In OBJ, v runs up.
fn parse_map(mut line: &str) -> (&str, Affine2) {
    let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
    while let Some((option, rest)) = line.strip_prefix('-').and_then(|line| line.split_once(' ')) {
        line = rest;
        for index in 0.. {
            let Some((word, rest)) =
                line.split_once(' ').filter(|(word, _)| index == 0 || word.parse::<f32>().is_ok())
            else {
                break;
            };
            match (option, index, word.parse()) {
                ("s", 0..2, Ok(number)) => scale[index] = number,
                ("o", 0..2, Ok(number)) => offset[index] = number,
                _ => {}
            }
            line = rest;
        }
    }
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    (line.trim_matches('"'), flip * Affine2::from_translation(offset) * Affine2::from_scale(scale))
}
