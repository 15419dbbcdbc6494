//! The vocabulary of the composed scenes. Each part draws itself at the canvas's origin, on y = 0.
//!
//! A part of a wall follows [`Canvas::each_wall`](crate::canvas::Canvas::each_wall): the wall runs along x,
//! with its outer face at z = 0 and the inside toward +z. A person is 17 voxels tall.

pub(crate) mod bridge;
pub(crate) mod crane;
pub(crate) mod house;
pub(crate) mod masonry;
pub(crate) mod openings;
pub(crate) mod props;
pub(crate) mod roofs;
pub(crate) mod tower;
