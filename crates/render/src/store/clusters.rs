//! Clusters batch a preview's quads across its meshes, so that a frame's draw calls do not grow with the number of
//! meshes.
//!
//! The quads stay where they are. A list has four bytes for each: its index in its page, and its cell in the cluster.
//!
//! ```text
//! quad (23 bits)  z (3)  y (3)  x (3)
//! ```

use std::collections::BTreeMap;
use std::ops::Range;

use ejecta_hull::Layer;
use glam::{IVec3, Vec3A};
use wgpu::BindGroup;

use super::{PackedMesh, Pool};
use crate::RenderError;
use crate::bounds::Bounds;

/// A cluster spans 2³ cells a side.
const LEVEL: u8 = 3;
const CELL_BITS: u32 = 3 * LEVEL as u32;
const _: () = assert!(Pool::MOST_QUADS_A_PAGE <= 1 << (u32::BITS - CELL_BITS));

/// The meshes of a volume that lie in one cube of 256 voxels and in one page.
pub(crate) struct Cluster {
    /// The cube's first voxel.
    pub(crate) corner: IVec3,
    /// The bounding box of the quads, relative to `corner`.
    pub(crate) bounds: Bounds,
    /// The bind group of the page and the quad list.
    pub(crate) group: BindGroup,
    /// Where each direction begins in the list, in the order of a mesh's own.
    starts: [u32; 6],
    /// For each direction, each mesh's rear plane, measured that way, and where its quads end. The rearmost mesh comes
    /// first, so those that may face any eye are one range of the list.
    meshes: [Vec<(f32, u32)>; 6],
}

impl Cluster {
    pub(super) fn all_of<'a>(
        meshes: impl Iterator<Item = &'a PackedMesh>,
        pool: &Pool,
    ) -> Result<Vec<Self>, RenderError> {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for mesh in meshes.filter(|mesh| mesh.key.level == 0) {
            let cell = IVec3::from(mesh.key.cell);
            let key = ((cell >> LEVEL).to_array(), mesh.slot.page());
            members.entry(key).or_default().push((cell & ((1 << LEVEL) - 1), mesh));
        }
        members.into_iter().map(|((cube, _), meshes)| Cluster::new(cube.into(), meshes, pool)).collect()
    }

    /// `members` must not be empty. Each has its cell within the cube.
    fn new(cube: IVec3, mut members: Vec<(IVec3, &PackedMesh)>, pool: &Pool) -> Result<Self, RenderError> {
        let (mut list, mut starts) = (Vec::new(), [0; 6]);
        let meshes = std::array::from_fn(|side| {
            let plane = |(cell, mesh): &(IVec3, &PackedMesh)| {
                along(side, cell.as_vec3a() * 32.0 + mesh.rear_planes[side / 3])
            };
            members.sort_unstable_by(|a, b| plane(a).total_cmp(&plane(b)));
            starts[side] = list.len() as u32;
            let ends = members.iter().map(|member @ (cell, mesh)| {
                let cell = (cell.x | cell.y << LEVEL | cell.z << (2 * LEVEL)) as u32;
                for (.., quads) in mesh.lists(&[Layer::Opaque, Layer::Glass], 1 << side) {
                    list.extend(quads.map(|quad| (mesh.slot.first() + quad) << CELL_BITS | cell));
                }
                (plane(member), list.len() as u32)
            });
            ends.collect()
        });
        let boxes = members.iter().map(|(cell, mesh)| mesh.bounds.moved(cell.as_vec3() * 32.0));
        Ok(Cluster {
            corner: cube * (32 << LEVEL),
            bounds: boxes.fold(Bounds::EMPTY, |all, bounds| all.union(&bounds)),
            group: pool.bind_list(&members[0].1.slot, &list)?,
            starts,
            meshes,
        })
    }

    /// The ranges of the list in which some quad may face an eye that is within `tolerance` of `eye`, which is relative
    /// to the corner.
    pub(crate) fn facing(&self, eye: Vec3A, tolerance: f32) -> impl Iterator<Item = Range<u32>> {
        (0..6).filter_map(move |side| {
            let meshes = &self.meshes[side];
            let count = meshes.partition_point(|(plane, _)| *plane < along(side, eye) + tolerance);
            Some(self.starts[side]..meshes[..count].last()?.1).filter(|quads| !quads.is_empty())
        })
    }
}

/// How far `point` lies toward +X, +Y, +Z, −X, −Y or −Z.
fn along(side: usize, point: Vec3A) -> f32 {
    if side < 3 { point[side] } else { -point[side - 3] }
}
