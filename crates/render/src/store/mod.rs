//! The volumes, and their meshes on the GPU.

mod caps;
mod cell_tree;
mod clusters;
mod emitters;
mod overlay;
mod packed_mesh;
mod packed_quad;
mod pool;
mod table;
mod uploads;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ejecta_hull::{Batch, Mesh, MeshKey, Update, VolumeId};
use ejecta_octree::{Direction, IdSet, Palette};
use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

pub(crate) use caps::Caps;
pub(crate) use cell_tree::{CellTree, Node};
pub(crate) use clusters::Cluster;
pub(crate) use emitters::Emitter;
pub(crate) use overlay::Overlay;
use packed_mesh::LAYERS;
pub(crate) use packed_mesh::{BATCH_QUADS, PackedMesh};
use packed_quad::{PackedMaterial, PackedQuad, PackedRect};
pub(crate) use pool::Pool;
#[cfg(test)]
pub(crate) use table::Row;
pub(crate) use table::split;

use crate::bounds::Bounds;
use crate::{RenderError, Transform};

/// Past this many dirty boxes, they are merged in pairs.
const MAX_DIRTY_BOUNDS: usize = 1024;

/// How a volume is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// The volume is drawn with its own materials.
    #[default]
    Solid,
    /// The volume is translucent, and casts no shadow.
    #[doc(alias = "ghost")]
    Preview,
    /// The volume is not drawn, though its meshes stay on the GPU.
    Hidden,
}

impl Style {
    /// Whether it is drawn mesh by mesh, in a view that draws previews so or not.
    pub(crate) fn is_solid(self, solid_previews: bool) -> bool {
        self == Style::Solid || (self == Style::Preview && solid_previews)
    }
}

/// Which of a store's two lists holds the meshes of a volume.
fn list_of(volume: u64) -> usize {
    usize::from(volume != VolumeId::WORLD.0)
}

pub(crate) struct Store {
    volumes: BTreeMap<u64, Volume>,
    /// The meshes of the world, and those of all other volumes. A frame reads the second from end to end, which is
    /// several times faster than visiting each volume.
    meshes: [Slab<ResidentMesh>; 2],
    /// The volumes that are previews, and those that have had emitters.
    previews: BTreeSet<u64>,
    glowing: BTreeSet<u64>,
    /// The hierarchy of the world's cells. Other volumes have none.
    cells: CellTree,
    /// Boxes in the world within which something that casts a shadow has come, gone or moved.
    dirty_bounds: Vec<Bounds>,
    /// The serial number of the newest mesh. Caches compare serials to detect a rebuilt mesh.
    serial: u64,
    /// The full-detail meshes that edits have brought since the last frame.
    fresh: Vec<(u64, IVec3)>,
    /// The volumes that have moved since their meshes were placed.
    moved: FxHashSet<u64>,
}

pub(crate) struct Volume {
    palette: Palette,
    pub(crate) transform: Transform,
    pub(crate) style: Style,
    /// Where the volume's meshes are in the store, by level of detail and cell.
    meshes: FxHashMap<(u8, IVec3), usize>,
    /// The light emitters of each full-detail mesh that has any, by cell.
    pub(crate) emitters: FxHashMap<IVec3, Vec<Emitter>>,
    /// The bounding box of the cells of the full-detail meshes, in the volume's coordinates.
    pub(crate) cells: Bounds,
    /// Whether `cells` may be larger than it need be.
    loose: bool,
    /// A preview's clusters. They are dropped when a mesh changes, and rebuilt by the next frame.
    pub(crate) clusters: Option<Vec<Cluster>>,
}

/// What a frame reads of every mesh comes first, here and in [`PackedMesh`], and so lies in few cache lines.
#[repr(C)]
pub(crate) struct ResidentMesh {
    /// That of its volume.
    pub(crate) style: Style,
    /// The GPU copy of the mesh. A coarse mesh with no quads has none.
    pub(crate) packed: Option<PackedMesh>,
    /// The CPU copy of the mesh, shared with the hull, which holds it anyway.
    pub(crate) source: Arc<Mesh>,
    pub(crate) serial: u64,
    /// The time of the first frame after an edit rebuilt it.
    pub(crate) rebuilt_at: Option<f64>,
}

impl Default for Volume {
    fn default() -> Self {
        Volume {
            palette: Palette::new(),
            transform: Transform::IDENTITY,
            style: Style::Solid,
            meshes: FxHashMap::default(),
            emitters: FxHashMap::default(),
            cells: Bounds::EMPTY,
            loose: false,
            clusters: None,
        }
    }
}

/// The key of the world's full-detail mesh of a cell.
fn world_key(cell: IVec3) -> MeshKey {
    MeshKey { volume: VolumeId::WORLD, level: 0, cell: cell.into() }
}

/// Transforms `bounds` from a volume's coordinates to the world's, if a volume of that style casts shadows.
fn casting((transform, style): (Transform, Style), bounds: &Bounds) -> Option<Bounds> {
    (style == Style::Solid && !bounds.is_empty()).then(|| transform.apply_to_bounds(bounds))
}

impl Volume {
    fn casting(&self, bounds: &Bounds) -> Option<Bounds> {
        casting((self.transform, self.style), bounds)
    }

    fn tighten(&mut self) {
        if std::mem::take(&mut self.loose) {
            let cells = self.meshes.keys().filter(|(level, _)| *level == 0);
            self.cells = cells.fold(Bounds::EMPTY, |all, &(_, cell)| all.union(&Bounds::of_cell(cell, 0)));
        }
    }
}

impl Store {
    pub(crate) fn new() -> Self {
        Store {
            volumes: BTreeMap::from([(VolumeId::WORLD.0, Volume::default())]),
            meshes: Default::default(),
            previews: BTreeSet::new(),
            glowing: BTreeSet::new(),
            cells: CellTree::default(),
            dirty_bounds: Vec::new(),
            serial: 0,
            fresh: Vec::new(),
            moved: FxHashSet::default(),
        }
    }

    pub(crate) fn world(&self) -> &Volume {
        &self.volumes[&VolumeId::WORLD.0]
    }

    pub(crate) fn world_cells(&self) -> &CellTree {
        &self.cells
    }

    /// Finds the meshes of the world, by level of detail and cell.
    pub(crate) fn world_meshes<'a>(&'a self) -> impl Fn(u8, IVec3) -> Option<&'a ResidentMesh> {
        let world = self.world();
        move |level, cell| Some(&self.meshes[0][*world.meshes.get(&(level, cell))?])
    }

    /// The mesh of a [`Node`].
    pub(crate) fn world_mesh_at(&self, index: u32) -> &ResidentMesh {
        &self.meshes[0][index as usize]
    }

    /// The meshes of every volume but the world.
    pub(crate) fn other_meshes(&self) -> impl Iterator<Item = &ResidentMesh> {
        self.meshes[1].iter().map(|(_, mesh)| mesh)
    }

    /// The bounding box of all shadow casters.
    pub(crate) fn solid_bounds(&self) -> Bounds {
        let casting = self.volumes.values().filter_map(|volume| volume.casting(&volume.cells));
        casting.fold(Bounds::EMPTY, |all, bounds| all.union(&bounds))
    }

    /// The greatest height of a shadow caster in its own coordinates. A body keeps those in which it stood, so this stays
    /// the same as a tower comes loose and falls.
    pub(crate) fn height_as_built(&self) -> f32 {
        let casting = self.volumes.values().filter(|volume| volume.style == Style::Solid);
        casting.map(|volume| volume.cells.max.y).fold(0.0, f32::max)
    }

    pub(crate) fn take_dirty_bounds(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.dirty_bounds)
    }

    /// Notes that the meshes of the latest edits are first seen at `time`.
    pub(crate) fn date_fresh_meshes(&mut self, time: f64) {
        for (volume, cell) in self.fresh.drain(..) {
            if let Some(&index) = self.volumes.get(&volume).and_then(|volume| volume.meshes.get(&(0, cell))) {
                self.meshes[list_of(volume)][index].rebuilt_at = Some(time);
            }
        }
    }

    /// Lists the quads of each preview that is new or has changed. One whose lists do not fit in memory has none.
    pub(crate) fn cluster_previews(&mut self, pool: &Pool) {
        for id in &self.previews {
            if let Some(volume) = self.volumes.get_mut(id).filter(|volume| volume.clusters.is_none()) {
                let meshes = volume
                    .meshes
                    .values()
                    .filter_map(|&index| self.meshes[list_of(*id)][index].packed.as_ref());
                volume.clusters = Some(Cluster::all_of(meshes, pool).unwrap_or_default());
            }
        }
    }

    pub(crate) fn previews(&self) -> impl Iterator<Item = &Volume> {
        self.previews.iter().map(|id| &self.volumes[id])
    }

    /// The volumes that may have emitters.
    pub(crate) fn glowing(&self) -> impl Iterator<Item = &Volume> {
        self.glowing.iter().map(|id| &self.volumes[id])
    }

    /// Changes a volume's transform or style.
    pub(crate) fn pose(&mut self, id: VolumeId, change: impl FnOnce(&mut Volume)) {
        let volume = self.volumes.entry(id.0).or_default();
        let before = (volume.transform, volume.style);
        change(volume);
        if before.1 != volume.style {
            volume.meshes.values().for_each(|&index| self.meshes[list_of(id.0)][index].style = volume.style);
            volume.clusters = None;
            _ = if volume.style == Style::Preview {
                self.previews.insert(id.0)
            } else {
                self.previews.remove(&id.0)
            };
        }
        if before != (volume.transform, volume.style) {
            for shadow in [casting(before, &volume.cells), volume.casting(&volume.cells)] {
                self.mark_dirty(shadow);
            }
            self.moved.insert(id.0);
        }
    }

    /// Places the meshes of the volumes that have moved. That can wait for those that are not drawn mesh
    /// by mesh, so moving a preview costs nothing for each.
    pub(crate) fn place_moved_volumes(&mut self, pool: &mut Pool, solid_previews: bool) {
        self.moved.retain(|id| {
            let Some(volume) = self.volumes.get(id).filter(|volume| volume.style.is_solid(solid_previews))
            else {
                return true;
            };
            for &index in volume.meshes.values() {
                if let Some(packed) = &mut self.meshes[list_of(*id)][index].packed {
                    packed.move_to(pool, &volume.transform);
                }
            }
            false
        });
    }

    /// After an error the rest of the batch is still applied, less the meshes that do not fit.
    pub(crate) fn apply(&mut self, pool: &mut Pool, batch: &Batch) -> Result<(), RenderError> {
        let mut result = Ok(());
        let mut materials: Option<(VolumeId, [PackedMaterial; 256])> = None;
        for update in &batch.updates {
            match update {
                Update::Volume(id, palette) => {
                    materials = None;
                    result = result.and(self.set_palette(pool, *id, palette));
                }
                Update::Mesh(key, mesh) => {
                    materials.take_if(|(id, _)| *id != key.volume);
                    let palette = &self.volumes.entry(key.volume.0).or_default().palette;
                    let (_, materials) =
                        materials.get_or_insert_with(|| (key.volume, PackedMaterial::table(palette)));
                    result = result.and(self.set_mesh(pool, *key, mesh, materials));
                    if batch.is_edit && key.level == 0 {
                        self.note_fresh(*key);
                    }
                }
                Update::RemoveMesh(key) => self.remove_mesh(pool, *key),
                Update::Cleared(id) => self.clear(pool, *id),
                Update::RemoveVolume(id) => {
                    self.clear(pool, *id);
                    self.volumes.remove(&id.0);
                    self.moved.remove(&id.0);
                    self.previews.remove(&id.0);
                    self.glowing.remove(&id.0);
                    self.volumes.entry(VolumeId::WORLD.0).or_default();
                }
                _ => {}
            }
        }
        self.volumes.values_mut().for_each(Volume::tighten);
        result
    }

    fn note_fresh(&mut self, key: MeshKey) {
        // A caller may apply edits for ever and never draw.
        if self.fresh.len() == self.fresh.capacity() {
            self.fresh.sort_unstable_by_key(|(volume, cell)| (*volume, cell.to_array()));
            self.fresh.dedup();
            self.fresh.retain(|(volume, _)| self.volumes.contains_key(volume));
            self.fresh.reserve(self.fresh.len());
        }
        self.fresh.push((key.volume.0, key.cell.into()));
    }

    fn set_mesh(
        &mut self,
        pool: &mut Pool,
        key: MeshKey,
        source: &Arc<Mesh>,
        materials: &[PackedMaterial; 256],
    ) -> Result<(), RenderError> {
        self.take_mesh(pool, key);
        let mut glows = false;
        let transform = self.volumes.entry(key.volume.0).or_default().transform;
        let packed = PackedMesh::upload(pool, key, &transform, |layer, direction, packed| {
            let (quads, start) = (source.quads(layer, direction).iter(), packed.len());
            packed.extend(quads.map(|quad| PackedQuad {
                rect: PackedRect::of(quad),
                material: materials[quad.id().index()],
            }));
            glows |= packed[start..].iter().fold(false, |any, quad| any | quad.material.glows());
        });
        let packed = packed.inspect_err(|_| self.remove_mesh(pool, key))?;
        let (volume, cell) = (self.volumes.entry(key.volume.0).or_default(), IVec3::from(key.cell));
        self.serial += 1;
        let resident = ResidentMesh {
            source: Arc::clone(source),
            packed,
            style: volume.style,
            serial: self.serial,
            rebuilt_at: None,
        };
        let index = self.meshes[list_of(key.volume.0)].insert(resident);
        volume.meshes.insert((key.level, cell), index);
        if key.volume == VolumeId::WORLD {
            self.cells.set(key, Some(index));
        }
        if key.level == 0 {
            volume.cells = volume.cells.union(&Bounds::of_cell(cell, 0));
            if glows {
                self.glowing.insert(key.volume.0);
                volume.emitters.insert(cell, Emitter::all_of(source, materials));
            }
        }
        Ok(())
    }

    /// Frees a mesh's quads, if there is one. The shadow maps are marked dirty either way.
    fn take_mesh(&mut self, pool: &mut Pool, key: MeshKey) {
        let Some(volume) = self.volumes.get_mut(&key.volume.0) else { return };
        let old = volume.meshes.remove(&(key.level, key.cell.into()));
        let old = old.map(|index| self.meshes[list_of(key.volume.0)].remove(index));
        volume.clusters = None;
        if key.level == 0 {
            volume.emitters.remove(&IVec3::from(key.cell));
        }
        let shadow = volume.casting(&Bounds::of_cell(key.cell.into(), key.level));
        self.mark_dirty(shadow);
        if let Some(packed) = old.and_then(|old| old.packed) {
            pool.free(packed.slot);
        }
    }

    fn remove_mesh(&mut self, pool: &mut Pool, key: MeshKey) {
        self.take_mesh(pool, key);
        if key.volume == VolumeId::WORLD {
            self.cells.set(key, None);
        }
        let Some(volume) = self.volumes.get_mut(&key.volume.0).filter(|_| key.level == 0) else { return };
        let cell = Bounds::of_cell(key.cell.into(), 0);
        volume.loose |= (cell.min.cmpeq(volume.cells.min) | cell.max.cmpeq(volume.cells.max)).any();
    }

    fn clear(&mut self, pool: &mut Pool, id: VolumeId) {
        let Some(volume) = self.volumes.get_mut(&id.0) else { return };
        let shadow = volume.casting(&volume.cells);
        (volume.cells, volume.clusters) = (Bounds::EMPTY, None);
        volume.emitters.clear();
        let meshes = &mut self.meshes[list_of(id.0)];
        for packed in
            std::mem::take(&mut volume.meshes).into_values().filter_map(|index| meshes.remove(index).packed)
        {
            pool.free(packed.slot);
        }
        if id == VolumeId::WORLD {
            self.cells = CellTree::default();
        }
        self.mark_dirty(shadow);
    }

    /// Quads carry their colours, so those of an entry that has changed are packed again.
    fn set_palette(&mut self, pool: &mut Pool, id: VolumeId, palette: &Palette) -> Result<(), RenderError> {
        let volume = self.volumes.entry(id.0).or_default();
        let old = std::mem::replace(&mut volume.palette, palette.clone());
        let changed: IdSet = old
            .iter()
            .filter(|&(id, entry)| palette.get(id).is_some_and(|new| new != entry))
            .map(|(id, _)| id)
            .collect();
        if changed.is_empty() {
            return Ok(());
        }
        let is_affected = |mesh: &Mesh| {
            let mut lists =
                LAYERS.iter().flat_map(|&layer| Direction::ALL.map(|direction| mesh.quads(layer, direction)));
            lists.any(|quads| quads.iter().any(|quad| changed.contains(quad.id())))
        };
        let affected: Vec<_> = (volume.meshes.iter())
            .map(|(place, &index)| (place, &self.meshes[list_of(id.0)][index]))
            .filter(|(_, mesh)| is_affected(&mesh.source))
            .map(|(&(level, cell), mesh)| {
                (MeshKey { volume: id, level, cell: cell.into() }, Arc::clone(&mesh.source))
            })
            .collect();
        let materials = PackedMaterial::table(palette);
        affected.iter().try_for_each(|(key, mesh)| self.set_mesh(pool, *key, mesh, &materials))
    }

    fn mark_dirty(&mut self, bounds: Option<Bounds>) {
        if self.dirty_bounds.len() >= MAX_DIRTY_BOUNDS {
            self.dirty_bounds =
                self.dirty_bounds.chunks(2).map(|pair| pair[0].union(&pair[pair.len() - 1])).collect();
        }
        self.dirty_bounds.extend(bounds);
    }
}
