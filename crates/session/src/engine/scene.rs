//! What is known of a scene besides its world.

use std::path::PathBuf;
use std::sync::Arc;

use ejecta_formats::MaterialSource;
use ejecta_formats::save::Player;
use ejecta_formats::vox::Layout;
use ejecta_octree::Entry;
use ejecta_scenes::{CaveCode, Viewpoint};

#[derive(Clone, Default)]
pub struct SceneInfo {
    /// The name or path as the user gave it.
    pub name: String,
    pub path: Option<PathBuf>,
    /// The [`fingerprint`](super::fingerprint) of that file as it was read.
    pub fingerprint: Option<u64>,
    pub kind: SceneKind,
    pub viewpoint: Option<Viewpoint>,
    pub cave: Option<CaveCode>,
    /// How far a `.vox` scene was moved from its file's own coordinates.
    pub origin: Option<[i64; 3]>,
    /// Where the player of a save was.
    pub player: Option<Player>,
    /// What a game kept in a save, which goes into the next one as it is.
    pub game_data: Arc<[u8]>,
    /// Why each entry of a model's palette has its material.
    pub sources: Arc<[(Entry, MaterialSource)]>,
    /// The mesh's material, or the block, that each entry mostly belongs to.
    pub names: Arc<[(Entry, String)]>,
    /// The palette of the `.vox` file that it came from, for one that is written.
    pub layout: Option<Arc<Layout>>,
    /// Those of a build, which are yet to be hinged.
    pub doors: Arc<[Door]>,
}

/// The two corner voxels of a door's leaf, and the two voxels that each of its hinges joins.
pub(super) type Door = ([[i32; 3]; 2], [[[i32; 3]; 2]; 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum SceneKind {
    #[default]
    BuiltIn,
    Save,
    Vox,
    Mesh,
    /// From Minecraft, with so many voxels along a block.
    Build(u8),
}

impl SceneInfo {
    /// Whether it is a user's file that takes rules for its materials.
    pub fn is_model(&self) -> bool {
        !matches!(self.kind, SceneKind::BuiltIn | SceneKind::Save)
    }

    pub fn source_of(&self, entry: Entry) -> Option<MaterialSource> {
        self.sources.iter().find(|(other, _)| *other == entry).map(|&(_, source)| source)
    }
}
