//! The limits on commands.

/// The largest radius of a ball, a blast or a shot.
pub const MAX_RADIUS: u32 = 1024;
/// The longest side of a box.
pub const MAX_BOX_SIDE: u32 = 4096;
/// How many ticks one rewind goes back at most, and how many a world keeps unless it is told otherwise.
pub const MAX_REWIND: u32 = 600;
/// The most ticks that a world can be told to keep: ten minutes.
pub const MAX_TIMELINE: u32 = 36_000;
/// The longest delay of a charge, in ticks: an hour.
pub const MAX_DELAY: u32 = 216_000;

/// Far beyond the world, and small enough that adding a shape's size cannot overflow an `i32`.
pub(crate) const MAX_COORDINATE: f64 = 1e9;
/// The fastest throw, in voxels a second.
pub(crate) const MAX_THROW_SPEED: f64 = 1e6;
pub(crate) const MAX_IMPULSE: f64 = 1e18;
/// Of a drive or a joint, in newtons or N·m.
pub(crate) const MAX_FORCE: f64 = 1e18;
/// A body that strays this far from the origin along an axis is destroyed.
pub(crate) const MAX_DISTANCE: f64 = 131_072.0;
/// Longer than any two bodies can be apart.
pub(crate) const MAX_ROPE: f64 = 4.0 * MAX_DISTANCE;
