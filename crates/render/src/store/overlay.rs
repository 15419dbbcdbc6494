//! Second copies of the world's meshes for the `nodes` and `load` views, cut along nodes and coloured by them.

use ejecta_hull::{Layer, Quad};
use ejecta_octree::layout::brick_index;
use ejecta_octree::{Cell, Id, NodeKey, Octree, Region};
use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::packed_mesh::PackedMesh;
use super::packed_quad::{PackedMaterial, PackedQuad, PackedRect};
use super::{Pool, ResidentMesh, Store, world_key};
use crate::{Frame, Transform, View};

const BRICK_LEVEL: u8 = ejecta_octree::NodeKey::BRICK_LEVEL;
const MESH_LEVEL: u8 = 5;

/// The colour of a leaf by its level, from single voxels up. Larger leaves take the last.
const LEAF_COLOURS: [[u8; 3]; 8] = [
    [232, 205, 190],
    [245, 160, 70],
    [240, 220, 90],
    [120, 205, 110],
    [80, 200, 205],
    [95, 145, 240],
    [165, 120, 235],
    [235, 130, 205],
];
/// The colour ramp for loads. Its stops are evenly spaced on a logarithmic scale, from `LEAST_LOAD` to the full rating.
const LOAD_COLOURS: [[u8; 3]; 5] =
    [[70, 115, 225], [60, 200, 160], [240, 225, 70], [250, 140, 40], [240, 35, 35]];
const LEAST_LOAD: f32 = 0.003;

#[derive(Default)]
pub(crate) struct Overlay {
    meshes: FxHashMap<IVec3, (CacheKey, Option<PackedMesh>)>,
    /// Each brick's position on the colour ramp, from 0 to 255, by cell and then by brick.
    loads: FxHashMap<IVec3, [u8; 64]>,
}

/// What a copy was made from: its mesh's serial number, and the data that coloured it.
#[derive(PartialEq)]
enum CacheKey {
    /// The cell's voxels, and the level of its node: leaves can split and merge with no face changing.
    Nodes(u64, Cell, Option<u8>),
    Loads(u64, [u8; 64]),
}

impl Overlay {
    pub(crate) fn set_loads(&mut self, loads: impl Iterator<Item = ([i32; 3], f32)>) {
        self.loads.clear();
        for (voxel, ratio) in loads {
            let bricks = self.loads.entry(IVec3::from(voxel) >> MESH_LEVEL).or_insert([0; 64]);
            let brick = &mut bricks[brick_index(voxel)];
            *brick = (*brick).max(((1.0 - ratio.log(LEAST_LOAD)) * 255.0) as u8);
        }
    }

    pub(crate) fn get(&self, cell: IVec3) -> Option<&PackedMesh> {
        self.meshes.get(&cell)?.1.as_ref()
    }

    /// Brings the copies of `cells` up to date. In a view that has no use for them, all are dropped.
    pub(crate) fn update(
        &mut self,
        pool: &mut Pool,
        frame: &Frame,
        store: &Store,
        cells: impl Iterator<Item = IVec3>,
    ) {
        let tree = frame.world.filter(|_| frame.view == View::Nodes);
        if tree.is_none() && frame.view != View::Load {
            return self
                .meshes
                .drain()
                .filter_map(|(_, (_, mesh))| mesh)
                .for_each(|mesh| pool.free(mesh.slot));
        }
        let world = store.world_meshes();
        for (_, (_, gone)) in self.meshes.extract_if(|cell, _| world(0, *cell).is_none()) {
            gone.into_iter().for_each(|mesh| pool.free(mesh.slot));
        }
        for cell in cells {
            let Some(mesh) = world(0, cell) else { continue };
            let root = NodeKey::containing((cell << MESH_LEVEL).into(), MESH_LEVEL);
            let loads = self.loads.get(&cell).copied().unwrap_or([0; 64]);
            let cache_key = tree.map_or(CacheKey::Loads(mesh.serial, loads), |tree| {
                CacheKey::Nodes(
                    mesh.serial,
                    tree.cell(cell.into()),
                    tree.node(root).map(|node| node.key.level()),
                )
            });
            if self.meshes.get(&cell).is_some_and(|(old, _)| *old == cache_key) {
                continue;
            }
            if let Some((_, Some(old))) = self.meshes.remove(&cell) {
                pool.free(old.slot);
            }
            let packed = match tree {
                Some(tree) => Self::recolour(pool, mesh, root, &|key| leaf_colour(tree, key)),
                None => Self::recolour(pool, mesh, root, &|key| load_colour(&loads, key)),
            };
            self.meshes.insert(cell, (cache_key, packed));
        }
    }

    /// A mesh that does not fit in memory has no copy, and is drawn grey.
    fn recolour(
        pool: &mut Pool,
        mesh: &ResidentMesh,
        root: NodeKey,
        paint: &Paint<'_>,
    ) -> Option<PackedMesh> {
        let packed = PackedMesh::upload(
            pool,
            world_key(root.cell().into()),
            &Transform::IDENTITY,
            |layer, direction, packed| {
                if layer != Layer::BehindGlass {
                    mesh.source
                        .quads(layer, direction)
                        .iter()
                        .for_each(|quad| cut(quad, root, paint, packed));
                }
            },
        );
        packed.ok().flatten()
    }
}

/// Gives the box to outline and its colour, or `None` for a node that is to be divided.
type Paint<'a> = dyn Fn(NodeKey) -> Option<(Region, [u8; 3])> + 'a;

fn leaf_colour(tree: &Octree, key: NodeKey) -> Option<(Region, [u8; 3])> {
    let leaf = match tree.node(key) {
        Some(node) if node.id == Id::HAS_CHILDREN => return None,
        Some(node) => node.key,
        None => key,
    };
    Some((leaf.region(), LEAF_COLOURS[usize::from(leaf.level()).min(LEAF_COLOURS.len() - 1)]))
}

fn load_colour(loads: &[u8; 64], key: NodeKey) -> Option<(Region, [u8; 3])> {
    if key.level() > BRICK_LEVEL {
        return None;
    }
    let along = f32::from(loads[brick_index(key.origin())]) / 255.0 * 4.0;
    let step = (along as usize).min(3);
    let [from, to] = [step, step + 1].map(|step| Vec3::from(LOAD_COLOURS[step].map(f32::from)));
    let colour = from.lerp(to, along - step as f32).to_array().map(|channel| channel as u8);
    Some((key.region(), colour))
}

/// Appends the pieces into which the nodes below `root` cut `quad`.
fn cut(quad: &Quad, root: NodeKey, paint: &Paint<'_>, pieces: &mut Vec<PackedQuad>) {
    let origin = IVec3::from(root.origin());
    let min = origin + IVec3::from(quad.min().map(i32::from));
    let voxels = Region::new(min.into(), (min + IVec3::from(quad.size().map(i32::from))).into());
    visit(root, &mut |key| {
        let piece = key.region().intersection(voxels);
        if piece.is_empty() {
            return false;
        }
        let Some((outline, colour)) = paint(key) else { return true };
        let edges = [1, 2].map(|turn| (quad.direction().axis() + turn) % 3).map(|axis| {
            u8::from(piece.min[axis] == outline.min[axis])
                | u8::from(piece.max[axis] == outline.max[axis]) << 2
        });
        let local = (IVec3::from(piece.min) - origin).as_u8vec3().into();
        let rect = PackedRect::new(quad.direction(), local, piece.size().map(|side| side as u8));
        pieces
            .push(PackedQuad { rect, material: PackedMaterial::outlined(colour, edges[0] | edges[1] << 1) });
        false
    });
}

fn visit(key: NodeKey, descend: &mut impl FnMut(NodeKey) -> bool) {
    if descend(key) {
        key.children().into_iter().for_each(|child| visit(child, descend));
    }
}
