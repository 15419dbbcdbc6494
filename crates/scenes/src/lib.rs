//! Voxel scenes made by code: composed places to destroy, terrain, caves and meshing test bodies.
//!
//! A scene depends on its name alone, never on the platform or the number of cores. Coordinates are in
//! voxels of 0.1 m, with +Y up, and every scene stands on the ground at y = 0. Terrain and caves are
//! generated on all cores, at a cost that follows their surface.
//!
//! With the feature `sim`, `Scene::state` gives a world in which crates are loose, doors swing and boats float.
//!
//! ```
//! use ejecta_scenes::SceneName;
//!
//! let scene = "sphere:16".parse::<SceneName>()?.build()?;
//! assert_eq!(scene.model.tree.voxel_count(), 2103);
//! # Ok::<(), ejecta_scenes::SceneError>(())
//! ```

mod blueprints;
mod canvas;
mod castle;
mod cave;
mod cave_code;
mod downtown;
mod error;
mod field;
mod harbour;
mod name;
mod paint;
mod parts;
mod rigging;
mod scene;
mod terrain;
mod test_bodies;
mod tiles;

pub use blueprints::{bridge, house, tower};
pub use castle::castle;
pub use cave::cave;
pub use cave_code::CaveCode;
pub use downtown::downtown;
pub use error::SceneError;
pub use harbour::harbour;
pub use name::SceneName;
pub use scene::{Scene, Viewpoint, empty};
pub use terrain::terrain;
pub use test_bodies::{random, sphere};
