//! Builds the visible hull of an Ejecta octree, on a pool of workers. It needs no GPU.
//!
//! One [`Mesh`] covers one 32³ cell, and one job builds one mesh. The hull is exact: every face between a solid and
//! an empty voxel is covered by one [`Quad`], and no other face is. A mesh's quads depend only on its voxels and
//! their neighbours, never on the order of edits or on the number of workers. Merging is greedy, not minimal, and
//! merged quads meet in T-junctions.
//!
//! [`build`] makes a whole hull at once. A [`Hull`] keeps one up to date: it rebuilds only the slabs that an edit
//! touched, and hands over all of an edit's meshes in one [`Batch`].
//!
//! ```
//! use ejecta_hull::{Hull, Mode, Update, VolumeId};
//! use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};
//!
//! let mut model = Model::default();
//! let stone = model.palette.add(Entry::new([140, 140, 140], Material::Stone)).unwrap();
//! model.tree.fill(&Region::new([0, 0, 0], [96, 32, 96]), stone);
//!
//! let mut hull = Hull::new(2, Mode::Greedy);
//! hull.add_volume(VolumeId::WORLD, &model);
//! hull.finish()?;
//! assert_eq!(hull.totals(VolumeId::WORLD).meshes, 9);
//!
//! let changes = model.tree.fill(&Ball::new([48, 31, 48], 4), Id::EMPTY);
//! hull.submit(VolumeId::WORLD, &model, &changes);
//! let batches = hull.finish()?;
//! assert!(matches!(&batches[0].updates[..], [Update::Mesh(key, _)] if key.cell == [1, 0, 1]));
//! # Ok::<(), ejecta_hull::HullError>(())
//! ```

mod budget;
mod cells;
mod coarse;
mod hull;
mod key;
mod mesh;
mod mesher;
mod occlusion;
mod pool;
mod quad;
mod vertices;
mod whole;

pub use ejecta_octree::VolumeId;
pub use hull::{Batch, Hull, Totals, Update};
pub use key::{MAX_COARSE_LEVEL, MeshKey};
pub use mesh::{Layer, Mesh};
pub use mesher::Mode;
pub use occlusion::occluded_vertices;
pub use pool::{HullError, Worker};
pub use quad::Quad;
pub use vertices::{Vertex, vertices};
pub use whole::{Options, build};
