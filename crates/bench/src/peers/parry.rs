//! Parry's `Voxels`: chunks of 8³ in a bounding volume hierarchy.

use ejecta_octree::Region;
use glam::{DVec3, IVec3, Vec3};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape;

use super::for_each_voxel;
use crate::workload::Workload;

pub(crate) struct Voxels(shape::Voxels);

impl Voxels {
    pub(crate) fn new(workload: &Workload) -> Self {
        let mut voxels = Vec::new();
        for_each_voxel(&workload.model.tree, Region::WORLD, |voxel, _| voxels.push(IVec3::from(voxel)));
        Self(shape::Voxels::new(Vec3::ONE, &voxels))
    }

    pub(crate) fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3]) -> Option<[i32; 3]> {
        let ray = Ray::new(DVec3::from(origin).as_vec3(), DVec3::from(direction).as_vec3());
        let hit = self.0.cast_local_ray_and_get_normal(&ray, f32::MAX, true)?;
        Some((ray.point_at(hit.time_of_impact) - 0.5 * hit.normal).floor().as_ivec3().into())
    }
}
