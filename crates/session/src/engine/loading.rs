//! From the name of a scene to a world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use ejecta_formats::save::Save;
use ejecta_formats::{Format, Opened};
use ejecta_octree::{Material, Model, Region};
use ejecta_scenes::{SceneError, SceneName};
use ejecta_sim::{Settings, State, World};

use super::meshes::check_meshable;
use super::{Options, Recording, SceneInfo, SceneKind, parcel};
use crate::BadUsage;
use crate::host::{Host, Job, Progress};

/// A Minecraft block of wood stands for framing and boards, which give way at their joints under this share of what a
/// metre of solid timber bears. At full strength, a wooden house survives the fall of a storey whole.
const JOINERY: f32 = 0.4;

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
    /// How it was read, as its blueprints are to be.
    pub(super) import: ejecta_import::Options,
}

impl Loaded {
    pub(crate) fn new(scene: SceneInfo, world: World, options: &Options) -> Self {
        Self {
            recording: Recording::new(&scene, options),
            scene,
            world,
            warnings: Vec::new(),
            import: options.import.clone(),
        }
    }
}

/// A hash of a file, by which to tell whether another program has changed it.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// A scene as plain data, and the warnings of reading it.
pub(super) type Prepared = (SceneInfo, State, Vec<String>);

/// Reads or generates a scene.
pub fn load(name: &str, options: &Options) -> Result<Loaded> {
    into_world(prepare(name, options, &Progress::default())?, options)
}

/// The voxels of a built-in scene or the standing ones of a file, and the warnings of reading it.
pub fn load_blueprint(name: &str, options: &Options) -> Result<(Arc<Model>, Vec<String>)> {
    let (model, warnings) = match Source::of(name, &*options.host)? {
        Source::BuiltIn(built_in) => (built_in.build_on(options.cores)?.model, Vec::new()),
        Source::File(_) => {
            read(name, options, &Progress::default()).map(|(_, state, warnings)| (state.model, warnings))?
        }
    };
    check_meshable(&model, options.mode)?;
    Ok((Arc::new(model), warnings))
}

/// As [`load`], in the background.
pub(crate) fn start_loading(name: String, options: Options, progress: Arc<Progress>) -> Job<Loaded> {
    let (host, copy) = (options.host.clone(), options.clone());
    let (job, finish) = Job::pending();
    let done = move |bytes: Result<Vec<u8>>| {
        finish(bytes.and_then(|bytes| into_world(parcel::unpack(&bytes)?, &copy)))
    };
    match host.load_elsewhere(&parcel::request(&name, &options.import), progress.clone(), Box::new(done)) {
        Ok(()) => job,
        Err(_) => {
            Job::start(&*host, "scene", move || into_world(prepare(&name, &options, &progress)?, &options))
        }
    }
}

pub(super) fn prepare(name: &str, options: &Options, progress: &Progress) -> Result<Prepared> {
    let Source::BuiltIn(built_in) = Source::of(name, &*options.host)? else {
        return read(name, options, progress);
    };
    let built = built_in.build_on(options.cores)?;
    let scene = SceneInfo {
        name: name.to_owned(),
        viewpoint: built.viewpoint,
        cave: built.cave,
        ..SceneInfo::default()
    };
    Ok((scene, built.state(Settings::default())?, Vec::new()))
}

fn into_world((scene, mut state, warnings): Prepared, options: &Options) -> Result<Loaded> {
    check_meshable(&state.model, options.mode)?;
    state.settings.voxel_size = options.import.voxel_size.unwrap_or(state.settings.voxel_size);
    state.settings.physics &= options.physics;
    state.settings.collapse &= options.collapse;
    let world = World::from_state(state).with_context(|| format!("cannot open {}", scene.name))?;
    Ok(Loaded { warnings, ..Loaded::new(scene, world, options) })
}

/// A model's own folder, and the progress of reading it.
struct Surroundings<'a> {
    host: &'a dyn Host,
    model: &'a Path,
    progress: &'a Progress,
}

impl ejecta_import::Host for Surroundings<'_> {
    fn file(&self, path: &str) -> Option<Vec<u8>> {
        let path = self.model.parent()?.join(path);
        // A device or a pipe would never end.
        self.host.is_file(&path).then(|| self.host.read(&path).ok())?
    }

    fn progress(&self, share: f32) -> bool {
        self.progress.advance(share)
    }
}

fn read(name: &str, options: &Options, progress: &Progress) -> Result<Prepared> {
    let scene = SceneInfo { name: name.to_owned(), ..SceneInfo::default() };
    let bytes = options.host.read(Path::new(name))?;
    let scene = SceneInfo { path: Some(name.into()), fingerprint: Some(fingerprint(&bytes)), ..scene };
    let is_native = matches!(Format::detect(&bytes), Ok(Format::Vox | Format::Ejecta));
    if let Some(format) = ejecta_import::Format::detect(&bytes, Path::new(name)).filter(|_| !is_native) {
        let (mut import, host) =
            (options.import.clone(), Surroundings { host: &*options.host, model: Path::new(name), progress });
        import.threads = options.cores;
        let imported = ejecta_import::read(&bytes, format, &import, &host)
            .with_context(|| format!("cannot read {name}"))?;
        let (kind, sources) =
            (imported.block.map_or(SceneKind::Mesh, SceneKind::Build), imported.sources.into());
        let doors = imported
            .doors
            .iter()
            .map(|door| ([door.leaf.min, door.leaf.max.map(|c| c - 1)], door.hinges))
            .collect();
        let mut state = State::new(imported.model, Settings::default());
        state.settings.voxel_size = imported.voxel_size;
        if imported.block.is_some() {
            state.settings.materials[Material::Wood].compressive_strength *= JOINERY;
        }
        let warnings = imported.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
        return Ok((
            SceneInfo { kind, sources, names: imported.names.into(), doors, ..scene },
            state,
            warnings,
        ));
    }
    Ok(match ejecta_formats::open_bytes(&bytes, Path::new(name), &options.import.rules)? {
        Opened::Vox(vox) => {
            let warnings = vox.warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
            let scene = SceneInfo {
                kind: SceneKind::Vox,
                origin: Some(vox.origin),
                sources: vox.sources.into(),
                layout: Some(vox.layout.into()),
                ..scene
            };
            (scene, State::new(vox.model, Settings::default()), warnings)
        }
        Opened::Save(save) => from_save(*save, SceneInfo { kind: SceneKind::Save, ..scene })?,
        _ => bail!("cannot open {name}: it is neither a .vox file nor a save"),
    })
}

pub(super) fn from_save(save: Save, scene: SceneInfo) -> Result<Prepared> {
    let Save { mut state, player, scenery, game_data, layout, .. } = save;
    // Water that was only drawn becomes water that things float in.
    let drawn = scenery.water_level.map(|level| level.clamp(0.0, Region::WORLD.max[1] as f32));
    state.settings.water_level = state.settings.water_level.or(drawn);
    let cave = scenery.cave_code.map(|code| code.parse()).transpose();
    let cave = cave.with_context(|| format!("cannot open {}", scene.name))?;
    let (game_data, layout) = (game_data.into(), layout.map(Arc::new));
    Ok((SceneInfo { origin: scenery.origin, cave, player, game_data, layout, ..scene }, state, Vec::new()))
}
