//! A model, with what a player needs to know to start in it.

use ejecta_octree::Model;

use crate::CaveCode;
use crate::rigging::Rigging;

/// A model and how to present it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The voxels, with all that is loose or hangs fixed in its place.
    pub model: Model,
    /// Whether things fall. They do not in the meshing test bodies.
    pub physics: bool,
    /// Where to open, looking at something solid. Without one, frame the model's bounding box.
    pub viewpoint: Option<Viewpoint>,
    /// The height of the water's surface, in voxels. Water holds no voxels.
    pub water_level: Option<f32>,
    /// The code of a cave. Its viewpoint is that of a player who stands on a chamber's floor.
    pub cave: Option<CaveCode>,
    #[cfg_attr(not(feature = "sim"), expect(dead_code))]
    pub(crate) rigging: Rigging,
}

/// A camera's place, in voxels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Where the camera is.
    pub eye: [f32; 3],
    /// What it looks at.
    pub target: [f32; 3],
}

impl Viewpoint {
    /// From `eye`, looking at `target`.
    pub fn new(eye: [f32; 3], target: [f32; 3]) -> Self {
        Self { eye, target }
    }
}

impl Scene {
    /// A scene of just this model, in which things fall.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            physics: true,
            viewpoint: None,
            water_level: None,
            cave: None,
            rigging: Rigging::default(),
        }
    }

    pub(crate) fn seen_from(self, eye: [f32; 3], target: [f32; 3]) -> Self {
        Self { viewpoint: Some(Viewpoint::new(eye, target)), ..self }
    }
}

impl From<Model> for Scene {
    fn from(model: Model) -> Self {
        Self::new(model)
    }
}

/// Nothing but the ground.
pub fn empty() -> Scene {
    Scene::new(Model::default())
}
