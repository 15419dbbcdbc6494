//! How meshes are named.

use ejecta_octree::{NodeKey, Region, VolumeId};

/// The coarsest level of detail, at which a quad's unit is 16 voxels.
pub const MAX_COARSE_LEVEL: u8 = 4;

/// Names a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshKey {
    /// Whose mesh it is.
    pub volume: VolumeId,
    /// 0 is full detail. Each level, up to [`MAX_COARSE_LEVEL`], doubles a quad's unit and the mesh's side.
    pub level: u8,
    /// Its place, in units of its own side.
    pub cell: [i32; 3],
}

impl MeshKey {
    /// Its lowest voxel, in the volume's coordinates.
    pub fn origin(self) -> [i32; 3] {
        self.cell.map(|c| c << (NodeKey::CELL_LEVEL + self.level))
    }

    /// The voxels that it covers.
    pub fn region(self) -> Region {
        Region::new([0; 3], [32 << self.level; 3]).translated(self.origin())
    }
}
