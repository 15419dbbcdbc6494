//! Where an exported model lies in the world.

use glam::{DAffine3, DQuat, DVec3};

/// A turn and then a move, from a model's own voxel coordinates to the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f64; 4],
    /// In voxels.
    pub translation: [f64; 3],
}

impl Placement {
    /// Where the standing world lies.
    pub const IDENTITY: Self = Self { rotation: [0.0, 0.0, 0.0, 1.0], translation: [0.0; 3] };

    pub(crate) fn affine(self) -> DAffine3 {
        let rotation = DQuat::from_array(self.rotation).normalize();
        DAffine3::from_rotation_translation(rotation, DVec3::from_array(self.translation))
    }
}

#[cfg(feature = "sim")]
impl From<ejecta_sim::Pose> for Placement {
    fn from(pose: ejecta_sim::Pose) -> Self {
        // The move is derived from the very rotation that it goes with. A body's coordinates run to 32,768, so the
        // rounding of an `f32` quaternion would otherwise show.
        let turned = Self { rotation: pose.rotation.map(f64::from), ..Self::IDENTITY };
        let pivot = turned.affine().transform_point3(DVec3::from_array(pose.pivot.map(f64::from)));
        Self { translation: (DVec3::from_array(pose.position.map(f64::from)) - pivot).to_array(), ..turned }
    }
}
