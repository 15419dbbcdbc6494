//! Boxes, poses, sets of voxels and bit tricks that every pass uses.

pub(crate) mod bits;
mod cut;
pub(crate) mod lattices;
mod pose;
mod sets;
pub(crate) mod sites;

pub(crate) use cut::Cut;
pub use pose::Pose;
pub(crate) use pose::{Aabb, voxel_centre};
pub(crate) use sets::DisjointSets;

/// A number whose bits look random and depend only on the arguments: the finaliser of MurmurHash3.
pub(crate) fn scramble(seed: u32, index: u32) -> u32 {
    let mut bits = seed ^ index.wrapping_mul(0x9e37_79b9);
    bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}

/// [`scramble`] as a number from 0 to 1.
pub(crate) fn unit_noise(seed: u32, index: u32) -> f32 {
    (scramble(seed, index) >> 8) as f32 / (1 << 24) as f32
}
