//! Boxes, poses, sets of voxels and bit tricks that every pass uses.

pub(crate) mod bits;
mod cut;
pub(crate) mod lattices;
mod pose;
mod sets;
pub(crate) mod sites;

pub(crate) use cut::Cut;
use ejecta_octree::{Octree, Region};
use glam::DVec3;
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

/// `None` for a vector that is zero or not finite. Scaling first keeps a huge or tiny length from overflowing.
pub(crate) fn unit_vector(vector: [f64; 3]) -> Option<DVec3> {
    (DVec3::from(vector) / DVec3::from(vector).abs().max_element()).try_normalize()
}

/// The solid voxel nearest to a point on the surface, if one is within about a voxel of it.
pub(crate) fn solid_voxel_near(tree: &Octree, point: DVec3) -> Option<[i32; 3]> {
    let own = point.floor().as_ivec3().into();
    if tree.get(own).is_solid() {
        return Some(own);
    }
    let solid = Region::between(own, own).grown(1).points().filter(|&voxel| tree.get(voxel).is_solid());
    solid.min_by(|&a, &b| voxel_centre(a).distance(point).total_cmp(&voxel_centre(b).distance(point)))
}
