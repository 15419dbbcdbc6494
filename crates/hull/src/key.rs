//! How meshes are named.

use ejecta_octree::{NodeKey, Region, VolumeId};

/// The coarsest level of detail, at which a quad's unit is 16 voxels.
#[doc(alias = "MAX_LOD")]
pub const MAX_COARSE_LEVEL: u8 = 4;

/// Identifies a mesh by its volume, its level of detail and its cell.
#[doc(alias = "ChunkKey")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshKey {
    /// The volume that the mesh belongs to.
    pub volume: VolumeId,
    /// The level of detail, where 0 is full. Each level, up to [`MAX_COARSE_LEVEL`], doubles a quad's unit and the
    /// mesh's side.
    #[doc(alias = "lod")]
    pub level: u8,
    /// The mesh's position, in units of its own side.
    #[doc(alias = "chunk")]
    pub cell: [i32; 3],
}

impl MeshKey {
    /// The mesh's lowest voxel, in the volume's coordinates.
    pub fn origin(self) -> [i32; 3] {
        self.cell.map(|c| c << (NodeKey::CELL_LEVEL + self.level))
    }

    /// The voxels that the mesh covers.
    pub fn region(self) -> Region {
        Region::new([0; 3], [32 << self.level; 3]).translated(self.origin())
    }
}
