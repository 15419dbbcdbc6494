//! What is known of a scene besides its world.

use std::path::PathBuf;
use std::sync::Arc;

use ejecta_formats::save::Player;
use ejecta_scenes::{CaveCode, Viewpoint};

#[derive(Clone, Default)]
pub struct SceneInfo {
    /// The name or path as the user gave it.
    pub name: String,
    pub path: Option<PathBuf>,
    /// The [`fingerprint`](super::fingerprint) of that file as it was read.
    pub fingerprint: Option<u64>,
    pub is_vox: bool,
    pub viewpoint: Option<Viewpoint>,
    pub cave: Option<CaveCode>,
    /// How far a `.vox` scene was moved from its file's own coordinates.
    pub origin: Option<[i64; 3]>,
    /// Where the player of a save was.
    pub player: Option<Player>,
    /// What a game kept in a save, which goes into the next one as it is.
    pub game_data: Arc<[u8]>,
}
