//! Where a volume stands.

use ejecta_octree::Orientation;
use glam::{DMat3, DQuat, DVec3, IVec3, Quat};

use crate::bounds::Bounds;

/// Maps a volume's voxel coordinates to the world's. It may mirror, but never scales.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub(crate) axes: DMat3,
    pub(crate) translation: DVec3,
}

impl Transform {
    /// Leaves a volume where its coordinates say.
    pub const IDENTITY: Transform = Transform { axes: DMat3::IDENTITY, translation: DVec3::ZERO };

    /// Rotates about the origin of the volume's coordinates by a quaternion (x, y, z, w), then translates.
    pub fn rigid(rotation: [f32; 4], translation: [f64; 3]) -> Self {
        // The origin may be 30,000 voxels from the body. Normalising here would move the body away from where the
        // caller, who derived the translation from these very numbers, has put it.
        let rotation: DQuat = Quat::from_array(rotation).as_dquat();
        let [x, y, z] = DVec3::AXES.map(|axis| rotation * axis);
        Transform { axes: DMat3::from_cols(x, y, z), translation: translation.into() }
    }

    /// Puts each voxel where pasting it with this orientation and offset would.
    pub fn oriented(orientation: Orientation, offset: [i32; 3]) -> Self {
        let [x, y, z] = IVec3::AXES.map(|axis| IVec3::from(orientation.apply(axis.into())).as_dvec3());
        let axes = DMat3::from_cols(x, y, z);
        // Voxels turn about the middle of voxel 0, not about its corner.
        let middle = DVec3::splat(0.5);
        Transform { axes, translation: IVec3::from(offset).as_dvec3() + middle - axes * middle }
    }

    pub(crate) fn apply(&self, point: DVec3) -> DVec3 {
        self.axes * point + self.translation
    }

    pub(crate) fn apply_to_bounds(&self, bounds: &Bounds) -> Bounds {
        if bounds.is_empty() {
            return *bounds;
        }
        bounds.placed(&self.axes.as_mat3(), self.translation.as_vec3())
    }
}

impl Default for Transform {
    fn default() -> Self {
        Transform::IDENTITY
    }
}
