//! The faces that close the world where a cut-away slices through it.

use ejecta_hull::Layer;
use ejecta_octree::{Block, Direction, Entry, Material, Octree, Region};
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::packed_mesh::PackedMesh;
use super::packed_quad::{PackedMaterial, PackedQuad, PackedRect};
use super::{Pool, Store, world_key};
use crate::Transform;
use crate::bounds::Bounds;

/// Cut rock is dark and plain, as in an architect's section, so that the rooms stand out.
const COLOUR: [u8; 3] = [62, 64, 76];

pub(crate) struct Caps {
    height: Option<i32>,
    /// The caps, by the cell that holds the voxels just under the cut. Each has the serials of the meshes on either
    /// side of the cut.
    meshes: FxHashMap<IVec3, ([Option<u64>; 2], Option<PackedMesh>)>,
    /// The world's bounds when the caps were made.
    bounds: Bounds,
}

impl Caps {
    pub(crate) fn new() -> Self {
        Caps { height: None, meshes: FxHashMap::default(), bounds: Bounds::EMPTY }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &PackedMesh> {
        self.meshes.values().filter_map(|(_, mesh)| mesh.as_ref())
    }

    /// Makes caps at `cut`'s height where its tree is solid, keeping those whose meshes have not changed.
    pub(crate) fn update(&mut self, pool: &mut Pool, cut: Option<(i32, &Octree)>, store: &Store) {
        let (height, bounds) = (cut.map(|(height, _)| height), store.world().cells);
        if (height, bounds) != (self.height, self.bounds) {
            (self.height, self.bounds) = (height, bounds);
            self.meshes.drain().filter_map(|(_, (_, mesh))| mesh).for_each(|mesh| pool.free(mesh.slot));
        }
        let within = |&(height, _): &(i32, _)| bounds.min.y < height as f32 && (height as f32) < bounds.max.y;
        let Some((height, tree)) = cut.filter(within) else { return };

        // Rock deep inside the world has no mesh, so the tree says where to look.
        let slice = Region::new(
            [Region::WORLD.min[0], height - 1, Region::WORLD.min[2]],
            [Region::WORLD.max[0], height, Region::WORLD.max[2]],
        );
        let mut stale = std::mem::take(&mut self.meshes);
        tree.walk(|node| {
            let part = node.key.region().intersection(slice);
            if part.is_empty() || node.id == ejecta_octree::Id::EMPTY {
                return false;
            }
            if node.key.level() > 5 && !node.id.is_solid() {
                return true;
            }
            let cells = Region::between(part.min.map(|side| side >> 5), part.max.map(|side| (side - 1) >> 5));
            for cell in cells.points().map(IVec3::from) {
                let serial = |y: i32| store.world_meshes()(0, cell.with_y(y >> 5)).map(|mesh| mesh.serial);
                let serials = [serial(height - 1), serial(height)];
                let current = stale.get(&cell).is_some_and(|(old, _)| *old == serials);
                let kept = if current { stale.remove(&cell) } else { None };
                let cap = kept.unwrap_or_else(|| (serials, Self::build(pool, tree, cell, height)));
                self.meshes.insert(cell, cap);
            }
            false
        });
        stale.into_values().filter_map(|(_, mesh)| mesh).for_each(|mesh| pool.free(mesh.slot));
    }

    /// Where the voxel above the cut is empty, the hull already has a face.
    fn build(pool: &mut Pool, tree: &Octree, cell: IVec3, height: i32) -> Option<PackedMesh> {
        let [below, above] = [height - 1, height].map(|y| solid_rows(tree, (cell * 32).with_y(y)));
        let mut rows: [u32; 32] = std::array::from_fn(|z| below[z] & above[z]);
        let material = PackedMaterial::of(Entry::new(COLOUR, Material::Bedrock));
        let y = ((height - 1) & 31) as u8;
        let packed =
            PackedMesh::upload(pool, world_key(cell), &Transform::IDENTITY, |layer, direction, packed| {
                if (layer, direction) != (Layer::Opaque, Direction::PosY) {
                    return;
                }
                for z in 0..32 {
                    while rows[z] != 0 {
                        let x = rows[z].trailing_zeros();
                        let width = (rows[z] >> x).trailing_ones();
                        let run = u32::MAX >> (32 - width) << x;
                        let depth = rows[z..]
                            .iter_mut()
                            .take_while(|row| **row & run == run)
                            .map(|row| *row &= !run)
                            .count();
                        let rect =
                            PackedRect::new(direction, [x as u8, y, z as u8], [width as u8, 1, depth as u8]);
                        packed.push(PackedQuad { rect, material });
                    }
                }
            });
        packed.ok().flatten()
    }
}

/// Bit x of row z says whether the voxel at `corner` + (x, 0, z) is solid.
fn solid_rows(tree: &Octree, corner: IVec3) -> [u32; 32] {
    let square = Region::new(corner.into(), (corner + IVec3::new(32, 1, 32)).into());
    let mut rows = [0; 32];
    tree.blocks(square, |block| {
        let (key, layer) = match block {
            Block::Leaf(key, _) => (key, u64::MAX),
            Block::Brick(key, brick) => (key, brick.occupancy().0[(corner.y & 7) as usize]),
        };
        let part = key.region().intersection(square);
        for z in part.min[2] - corner.z..part.max[2] - corner.z {
            for x in (part.min[0] - corner.x..part.max[0] - corner.x).step_by(8) {
                rows[z as usize] |= u32::from((layer >> (8 * (z & 7))) as u8) << x;
            }
        }
    });
    rows
}
