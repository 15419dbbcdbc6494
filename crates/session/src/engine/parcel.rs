//! A request for a scene as text, and that scene as bytes, for a host that loads in another copy of the program.
//!
//! Both ends are one build, so nothing here is a stored format. A parcel is a line of JSON and then a save.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ejecta_formats::MaterialSource;
use ejecta_formats::save::{self, Save};
use ejecta_import::Up;
use ejecta_octree::{Entry, Material};
use ejecta_scenes::Viewpoint;
use serde::{Deserialize, Serialize};

use super::loading::{self, Prepared};
use super::scene::Door;
use super::{Options, SceneInfo, SceneKind};
use crate::host::Progress;

#[derive(Serialize, Deserialize)]
struct Request {
    name: String,
    voxel_size: Option<f32>,
    height: Option<f32>,
    is_z_up: bool,
    solid: bool,
    block: Option<u8>,
    rules: Vec<String>,
}

/// What a save lacks.
#[derive(Serialize, Deserialize)]
struct Label {
    name: String,
    path: Option<PathBuf>,
    kind: SceneKind,
    viewpoint: Option<[[f32; 3]; 2]>,
    /// Each with the index of its source.
    sources: Vec<(PackedEntry, usize)>,
    names: Vec<(PackedEntry, String)>,
    doors: Vec<Door>,
    warnings: Vec<String>,
}

/// A colour, a glow, and the index of a material.
type PackedEntry = ([u8; 3], u8, usize);

fn pack_entry(entry: Entry) -> PackedEntry {
    (entry.colour, entry.glow, entry.material.index())
}

fn unpack_entry((colour, glow, material): PackedEntry) -> Entry {
    Entry::new(colour, Material::ALL[material]).with_glow(glow)
}

pub(super) fn request(name: &str, import: &ejecta_import::Options) -> String {
    let ejecta_import::Options { voxel_size, height, solid, block, .. } = *import;
    let (is_z_up, rules) = (import.up == Up::Z, import.rules.iter().map(ToString::to_string).collect());
    serde_json::json!(Request { name: name.to_owned(), voxel_size, height, is_z_up, solid, block, rules })
        .to_string()
}

/// Loads the scene that a request asks for, and packs it.
pub fn serve(request: &str, mut options: Options, progress: &Progress) -> Result<Vec<u8>> {
    let (Request { name, voxel_size, height, is_z_up, solid, block, rules }, import) =
        (serde_json::from_str(request)?, &mut options.import);
    (import.voxel_size, import.height, import.solid, import.block) = (voxel_size, height, solid, block);
    (import.up, import.rules) = (
        if is_z_up { Up::Z } else { Up::Y },
        rules.iter().map(|rule| rule.parse()).collect::<Result<_, _>>()?,
    );
    let (scene, state, warnings) = loading::prepare(&name, &options, progress)?;

    let sources = scene.sources.iter().map(|&(it, source)| (pack_entry(it), source as usize)).collect();
    let viewpoint = scene.viewpoint.map(|view| [view.eye, view.target]);
    let label = Label {
        name,
        path: scene.path,
        kind: scene.kind,
        viewpoint,
        sources,
        names: scene.names.iter().map(|(it, name)| (pack_entry(*it), name.clone())).collect(),
        doors: scene.doors.to_vec(),
        warnings,
    };
    let (mut bytes, mut save) = (serde_json::to_vec(&label)?, Save::new(state));
    (save.player, save.game_data, save.layout) =
        (scene.player, scene.game_data.to_vec(), scene.layout.as_deref().cloned());
    (save.scenery.origin, save.scenery.cave_code) = (scene.origin, scene.cave.map(|code| code.to_string()));
    bytes.push(b'\n');
    save::write(&mut bytes, &save)?;
    Ok(bytes)
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Prepared> {
    let (label, save) =
        bytes.split_at(1 + bytes.iter().position(|&byte| byte == b'\n').context("the scene did not arrive")?);
    let Label { name, path, kind, viewpoint, sources, names, doors, warnings } =
        serde_json::from_slice(label)?;
    let source = |(entry, source): (_, usize)| (unpack_entry(entry), MaterialSource::ALL[source]);
    let names = names.into_iter().map(|(entry, name)| (unpack_entry(entry), name)).collect();
    let (viewpoint, sources) = (
        viewpoint.map(|[eye, target]| Viewpoint::new(eye, target)),
        sources.into_iter().map(source).collect(),
    );
    let scene = SceneInfo {
        name,
        path,
        kind,
        viewpoint,
        sources,
        names,
        doors: doors.into(),
        ..SceneInfo::default()
    };
    loading::from_save(save::read(save)?, scene).map(|(scene, state, _)| (scene, state, warnings))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::options;

    #[test]
    fn a_scene_arrives_as_it_would_have_been_loaded_here() {
        for name in ["harbour", "cave:3"] {
            let (progress, options) = (Progress::default(), options());
            let (here, state, _) = loading::prepare(name, &options, &progress).unwrap();
            let (there, arrived, _) =
                unpack(&serve(&request(name, &options.import), options, &progress).unwrap()).unwrap();
            assert!(
                state == arrived
                    && (here.viewpoint, here.cave, here.kind) == (there.viewpoint, there.cave, there.kind)
            );
        }
    }
}
