//! One quad on its way to four vertices.

use ejecta_hull::Quad;
use ejecta_octree::NodeKey;
use glam::{DAffine3, IVec3, Vec3};

/// Four vertices, each a position and a normal.
pub(super) const PLAIN_BYTES: usize = 4 * 2 * size_of::<[f32; 3]>();

/// The two triangles of a quad whose corners run counter-clockwise.
pub(super) const TRIANGLES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub(super) struct Face {
    /// The lowest voxel of its mesh's cell.
    origin: IVec3,
    quad: Quad,
    /// Where its colours are, if they are in an atlas.
    pub(super) patch: Patch,
}

/// A face's place in an atlas: a texel for each voxel, or one for all if they are alike.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub(super) corner: [u16; 2],
    pub(super) is_one_texel: bool,
}

impl Face {
    pub(super) fn new(cell: [i32; 3], quad: Quad) -> Self {
        Self { origin: NodeKey::of_cell(cell).origin().into(), quad, patch: Patch::default() }
    }

    /// The axes along which a patch's columns and rows run.
    fn axes(&self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.quad.direction().axis()]
    }

    /// Its columns and rows.
    pub(super) fn size(&self) -> [usize; 2] {
        self.axes().map(|axis| usize::from(self.quad.size()[axis]))
    }

    /// The voxel behind one of its unit faces.
    pub(super) fn voxel(&self, column: usize, row: usize) -> [i32; 3] {
        let [across, down] = self.axes();
        let mut voxel = self.origin + IVec3::from_array(self.quad.min().map(i32::from));
        voxel[across] += column as i32;
        voxel[down] += row as i32;
        voxel.to_array()
    }

    pub(super) fn positions(&self, to_metres: &DAffine3) -> [Vec3; 4] {
        self.quad.corners().map(|corner| {
            let corner = self.origin + IVec3::from_array(corner.map(i32::from));
            to_metres.transform_point3(corner.as_dvec3()).as_vec3()
        })
    }

    pub(super) fn normal(&self, to_metres: &DAffine3) -> Vec3 {
        to_metres
            .transform_vector3(IVec3::from_array(self.quad.direction().offset()).as_dvec3())
            .normalize()
            .as_vec3()
    }

    /// Texture coordinates of its corners, in a picture of this size.
    pub(super) fn coordinates(&self, picture: [u32; 2]) -> [[f32; 2]; 4] {
        let (axes, min) = (self.axes(), self.quad.min());
        self.quad.corners().map(|corner| {
            [0, 1].map(|i| {
                let along = corner[axes[i]] - min[axes[i]];
                let along = if self.patch.is_one_texel { along.min(1) } else { along };
                (f32::from(self.patch.corner[i]) + f32::from(along)) / picture[i] as f32
            })
        })
    }
}
