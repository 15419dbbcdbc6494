//! `.ejecta`: the whole state of a world, to go on from exactly where it was. The undo history is not part of it.
//!
//! A file is a frame of tagged, compressed sections under one checksum. The sections hold plain types that are
//! private to this module, so the engine's own types can change without changing the format.

mod container;
mod layout;
mod list;
pub(crate) mod rigging;
pub(crate) mod sections;
pub(crate) mod tree;

use std::io::{self, Write};

use ejecta_sim::State;

use self::container::{Sections, Tag, Writer, invalid};
use self::layout::SavedLayout;
use self::list::List;
use self::rigging::SavedRigging;
use self::sections::{SavedBody, SavedClock, SavedFracture, SavedLoad, SavedModel, SavedSettings};
use crate::UnknownFormat;

/// The version that is written, and the only one so far.
const VERSION: u32 = 1;

/// The most that a save's sections may unpack to, in bytes.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;

/// The most bodies that a save may hold.
pub const MAX_BODIES: usize = 100_000;

/// The most joints and charges that a save may hold.
pub const MAX_ATTACHMENTS: usize = 1_000_000;

/// The most 32³ meshes that a save's world and bodies may need. Each takes up to a few kilobytes, even for one voxel.
pub const MAX_MESHES: u64 = 2_000_000;

const WORLD: Tag = *b"WRLD";
const SETTINGS: Tag = *b"SETT";
const CLOCK: Tag = *b"CLCK";
const BODIES: Tag = *b"BODY";
const BOMBS: Tag = *b"BOMB";
const LOAD: Tag = *b"LOAD";
const FRACTURE: Tag = *b"FRAC";
const RIGGING: Tag = *b"RIGS";
const GAME: Tag = *b"game";
const SCORCHES: Tag = *b"burn";
const SOOT: Tag = *b"soot";
const LAYOUT: Tag = *b"vpal";
const PLAYER: Tag = *b"play";
const SCENERY: Tag = *b"scen";
const KNOWN: &[Tag] = &[
    WORLD, SETTINGS, CLOCK, BODIES, BOMBS, LOAD, FRACTURE, RIGGING, SCORCHES, SOOT, LAYOUT, PLAYER, SCENERY,
    GAME,
];

/// What a save holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Save {
    /// The world. [`World::from_state`](ejecta_sim::World::from_state) checks its numbers.
    pub state: State,
    /// Who was looking at it.
    pub player: Option<Player>,
    /// What came with its scene.
    pub scenery: Scenery,
    /// A game's own state, in any form. Ejecta keeps these bytes and does not look at them.
    #[doc(alias = "user_data")]
    pub game_data: Vec<u8>,
    /// The palette of the `.vox` file that it came from.
    pub layout: Option<crate::vox::Layout>,
}

impl Save {
    /// A save of a world alone, with no player and no scenery.
    pub fn new(state: State) -> Self {
        Self { state, player: None, scenery: Scenery::default(), game_data: Vec::new(), layout: None }
    }
}

/// Where the player was. All in voxels and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// The camera's place.
    pub eye: [f64; 3],
    /// A point that it looks at.
    pub target: [f64; 3],
    /// How fast the player moves.
    pub velocity: [f64; 3],
    /// Walking, or else flying.
    pub walking: bool,
}

impl Player {
    /// One who is flying, and not moving.
    pub fn new(eye: [f64; 3], target: [f64; 3]) -> Self {
        Self { eye, target, velocity: [0.0; 3], walking: false }
    }
}

/// Facts of a scene that are not voxels.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scenery {
    /// The height at which water is drawn, in voxels. What bodies float in is the
    /// [`water_level`](ejecta_sim::Settings::water_level) of the settings.
    pub water_level: Option<f32>,
    /// For a cave, its code.
    pub cave_code: Option<String>,
    /// For a `.vox` file, its [`origin`](crate::vox::Scene::origin).
    pub origin: Option<[i64; 3]>,
}

/// Why a save was not read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// It is another kind of file.
    #[error(transparent)]
    NotASave(#[from] UnknownFormat),
    /// It is shorter than its header says.
    #[error("the save is cut short; copy or download it again, or open an earlier save")]
    CutShort,
    /// Its checksum is wrong.
    #[error(
        "the save is damaged: its checksum does not match; copy or download it again, or open an earlier save"
    )]
    Damaged,
    /// It has a version, or an essential section, that this crate does not know.
    #[error("the save has {0}, which this version of Ejecta does not know; open it with a newer one")]
    TooNew(String),
    /// It would unpack to more than [`MAX_UNPACKED_BYTES`].
    #[error("the save unpacks to more than the limit of 1 GiB; open an earlier save")]
    TooLarge,
    /// It would need more than [`MAX_MESHES`].
    #[error("the save passes the limit of {MAX_MESHES} meshes of 32 x 32 x 32 voxels; open an earlier save")]
    TooManyMeshes,
    /// Its checksum is right, but this part of it makes no sense.
    #[error("the save was not written correctly: the fault is {0}; open an earlier save")]
    Invalid(String),
}

/// Writes a save. Nothing is written if it would pass [`MAX_UNPACKED_BYTES`], [`MAX_BODIES`], [`MAX_ATTACHMENTS`] or
/// [`MAX_MESHES`].
pub fn write(
    out: &mut dyn Write,
    Save { state, player, scenery, game_data, layout }: &Save,
) -> io::Result<()> {
    if state.bodies.len() > MAX_BODIES {
        return Err(io::Error::other(format!(
            "a save holds at most {MAX_BODIES} bodies; lower the body budget"
        )));
    }
    if state.attachments.len() > MAX_ATTACHMENTS {
        return Err(io::Error::other(format!("a save holds at most {MAX_ATTACHMENTS} joints and charges")));
    }
    if has_too_many_meshes(state) {
        return Err(io::Error::other(format!(
            "a save holds at most {MAX_MESHES} meshes of 32 x 32 x 32 voxels; make the world smaller"
        )));
    }
    let mut file = Writer::default();
    file.section(WORLD, &SavedModel::new(&state.model, None))?;
    file.section(SETTINGS, &SavedSettings::new(&state.settings))?;
    file.section(CLOCK, &SavedClock::new(state))?;
    file.section(BODIES, &state.bodies.iter().map(SavedBody::new).collect::<Vec<_>>())?;
    file.section(BOMBS, &state.bombs.iter().map(sections::save_bomb).collect::<Vec<_>>())?;
    if let Some(load) = SavedLoad::new(state) {
        file.section(LOAD, &load)?;
    }
    file.section(FRACTURE, &SavedFracture::new(state))?;
    file.section(RIGGING, &SavedRigging::new(state))?;
    file.section(SCORCHES, &sections::save_scorches(&state.scorches))?;
    if state.bodies.iter().any(|body| !body.scorches.is_empty()) {
        file.section(
            SOOT,
            &state.bodies.iter().map(|body| sections::save_scorches(&body.scorches)).collect::<Vec<_>>(),
        )?;
    }
    if let Some(player) = player {
        file.section(PLAYER, &sections::save_player(player))?;
    }
    file.section(SCENERY, &sections::save_scenery(scenery))?;
    if !game_data.is_empty() {
        file.section(GAME, game_data)?;
    }
    if let Some(layout) = layout {
        file.section(LAYOUT, &SavedLayout::new(layout))?;
    }
    file.finish(out)
}

/// Reads a whole save. Any changed byte is noticed.
pub fn read(bytes: &[u8]) -> Result<Save, ReadError> {
    let file = Sections::open(bytes, KNOWN)?;
    let world = file.required::<SavedModel>(WORLD)?;
    let List::<SavedBody, MAX_BODIES>(bodies) = file.required(BODIES)?;
    let load = file.optional::<SavedLoad>(LOAD)?;
    // Counted before they are built. Large leaves cost nothing to build, so their sides are counted afterwards.
    let cells = world.split_cells() + bodies.iter().map(|body| body.model.split_cells()).sum::<u64>();
    if cells.max(load.as_ref().map_or(0, |load| load.as_built.split_cells())) > MAX_MESHES {
        return Err(ReadError::TooManyMeshes);
    }

    let model = world.restore(None).ok_or_else(|| invalid(WORLD))?;
    let settings = file.required::<SavedSettings>(SETTINGS)?.restore().ok_or_else(|| invalid(SETTINGS))?;
    let mut state = State::new(model, settings);
    file.required::<SavedClock>(CLOCK)?.restore(&mut state);
    let bodies = bodies.into_iter().map(SavedBody::restore);
    state.bodies = bodies.collect::<Option<_>>().ok_or_else(|| invalid(BODIES))?;
    state.bombs = file.required::<Vec<_>>(BOMBS)?.into_iter().map(sections::restore_bomb).collect();
    if let Some(load) = load {
        state.load = load.restore(&state.model.tree).ok_or_else(|| invalid(LOAD))?;
    }
    if let Some(fracture) = file.optional::<SavedFracture>(FRACTURE)? {
        fracture.restore(&mut state).ok_or_else(|| invalid(FRACTURE))?;
    }
    if let Some(rigging) = file.optional::<SavedRigging>(RIGGING)? {
        rigging.restore(&mut state).ok_or_else(|| invalid(RIGGING))?;
    }
    if has_too_many_meshes(&state) {
        return Err(ReadError::TooManyMeshes);
    }
    state.scorches = file.optional(SCORCHES)?.map(sections::restore_scorches).unwrap_or_default();
    if let Some(List::<_, MAX_BODIES>(soot)) = file.optional(SOOT)? {
        state
            .bodies
            .iter_mut()
            .zip(soot)
            .for_each(|(body, marks)| body.scorches = sections::restore_scorches(marks));
    }

    let player =
        file.optional(PLAYER)?.map(|saved| sections::restore_player(saved).ok_or_else(|| invalid(PLAYER)));
    let scenery = sections::restore_scenery(file.optional(SCENERY)?.unwrap_or_default());
    let game_data = file.optional::<&[u8]>(GAME)?.unwrap_or_default().to_vec();
    Ok(Save {
        state,
        player: player.transpose()?,
        scenery: scenery.ok_or_else(|| invalid(SCENERY))?,
        game_data,
        layout: file
            .optional::<SavedLayout>(LAYOUT)?
            .map(|saved| saved.restore().ok_or_else(|| invalid(LAYOUT)))
            .transpose()?,
    })
}

/// The world as built has the limit to itself, as it shares most of its cells with the standing one.
fn has_too_many_meshes(state: &State) -> bool {
    let models = state.bodies.iter().map(|body| &body.model).chain([&state.model]);
    let as_built = state.load.as_built.as_ref().map_or(0, |model| tree::meshes(&model.tree));
    models.map(|model| tree::meshes(&model.tree)).sum::<u64>().max(as_built) > MAX_MESHES
}
