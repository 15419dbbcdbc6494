//! From the name of a scene to a world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use ejecta_formats::Opened;
use ejecta_octree::Model;
use ejecta_scenes::{SceneError, SceneName};
use ejecta_sim::{Settings, State, World};

use super::meshes::check_meshable;
use super::{Options, Recording, SceneInfo};
use crate::BadUsage;
use crate::host::Host;

/// Where a scene comes from.
#[derive(Clone, PartialEq)]
pub enum Source {
    BuiltIn(SceneName),
    /// The path is made canonical where possible, so that two spellings of it are equal.
    File(PathBuf),
}

impl Source {
    /// A built-in name wins over a file of that name, which `./` then reaches.
    pub fn of(name: &str, host: &dyn Host) -> Result<Self, BadUsage> {
        let path = Path::new(name);
        let looks_like_a_path = path.extension().is_some() || name.contains(std::path::is_separator);
        match name.parse() {
            Ok(scene) => Ok(Self::BuiltIn(scene)),
            Err(SceneError::Unknown(_)) if looks_like_a_path => Ok(Self::File(host.canonical(path))),
            Err(_) if host.is_file(path) => Ok(Self::File(host.canonical(path))),
            Err(error @ SceneError::Unknown(_)) => {
                Err(BadUsage::new(format!("{error}, or give the path of a file")))
            }
            Err(error) => Err(BadUsage::new(error)),
        }
    }
}

/// A scene that is ready for an engine. It may be made on another thread.
pub struct Loaded {
    pub scene: SceneInfo,
    pub world: World,
    pub warnings: Vec<String>,
    /// Empty as yet, but for the command that opens this same world.
    pub(super) recording: Recording,
}

/// A hash of a file, by which to tell whether another program has changed it.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Reads or generates a scene.
pub fn load(name: &str, options: &Options) -> Result<Loaded> {
    let (scene, mut state, warnings) = read(name, options)?;
    check_meshable(&state.model, options.mode)?;
    state.settings.physics &= options.physics;
    state.settings.collapse &= options.collapse;
    let world = World::from_state(state).with_context(|| format!("cannot open {name}"))?;
    Ok(Loaded { recording: Recording::new(&scene, options), scene, world, warnings })
}

/// The standing voxels of a scene, and the warnings of reading it.
pub fn load_blueprint(name: &str, options: &Options) -> Result<(Arc<Model>, Vec<String>)> {
    let (_, state, warnings) = read(name, options)?;
    check_meshable(&state.model, options.mode)?;
    Ok((Arc::new(state.model), warnings))
}

fn read(name: &str, options: &Options) -> Result<(SceneInfo, State, Vec<String>)> {
    let scene = SceneInfo { name: name.to_owned(), ..SceneInfo::default() };
    if let Source::BuiltIn(built_in) = Source::of(name, &*options.host)? {
        let built = built_in.build_on(options.cores)?;
        let mut state = State::new(built.model, Settings::default());
        state.settings.physics = built.physics;
        let scene = SceneInfo {
            viewpoint: built.viewpoint,
            water_level: built.water_level,
            cave: built.cave,
            ..scene
        };
        return Ok((scene, state, Vec::new()));
    }

    let bytes = options.host.read(Path::new(name))?;
    let scene = SceneInfo { path: Some(name.into()), fingerprint: Some(fingerprint(&bytes)), ..scene };
    Ok(match ejecta_formats::open_bytes(&bytes, Path::new(name), &options.materials)? {
        Opened::Vox(vox) => {
            let warnings = vox.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
            let scene = SceneInfo { is_vox: true, origin: Some(vox.origin), ..scene };
            (scene, State::new(vox.model, Settings::default()), warnings)
        }
        Opened::Save(save) => {
            let (water_level, origin) = (save.scenery.water_level, save.scenery.origin);
            let cave = save.scenery.cave_code.map(|code| code.parse()).transpose();
            let cave = cave.with_context(|| format!("cannot open {name}"))?;
            (SceneInfo { water_level, origin, cave, player: save.player, ..scene }, save.state, Vec::new())
        }
        _ => bail!("cannot open {name}: it is neither a .vox file nor a save"),
    })
}
