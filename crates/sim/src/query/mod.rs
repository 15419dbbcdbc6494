//! Questions about where the voxels are. They change nothing, and read the voxels themselves, not their colliders.

mod anchor;
mod ray;
mod rope;
mod sweep;

pub(crate) use anchor::{anchor_at, anchor_near};
pub use ray::Hit;
pub(crate) use ray::cast_ray;
pub(crate) use rope::rope_path;
pub use sweep::{Obstacle, Sweep};
pub(crate) use sweep::{obstacle, sweep};
