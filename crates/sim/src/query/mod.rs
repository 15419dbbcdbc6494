//! Questions about where the voxels are. They change nothing, and read the voxels themselves, not their colliders.

mod ray;
mod sweep;

pub use ray::Hit;
pub(crate) use ray::cast_ray;
pub use sweep::Sweep;
pub(crate) use sweep::{is_blocked, sweep};
