//! The volumes, and their meshes on the GPU.

mod caps;
mod cell_tree;
mod clusters;
mod emitters;
mod overlay;
mod packed_mesh;
mod packed_quad;
mod pool;

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_hull::{Batch, Mesh, MeshKey, Update, VolumeId};
use ejecta_octree::{Direction, IdSet, Palette};
use glam::IVec3;
use rustc_hash::FxHashMap;

pub(crate) use caps::Caps;
pub(crate) use cell_tree::CellTree;
pub(crate) use clusters::Cluster;
pub(crate) use emitters::Emitter;
pub(crate) use overlay::Overlay;
use packed_mesh::LAYERS;
pub(crate) use packed_mesh::PackedMesh;
use packed_quad::{PackedMaterial, PackedQuad, PackedRect};
pub(crate) use pool::{Pool, Usage};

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

pub(crate) struct Store {
    pool: Pool,
    volumes: BTreeMap<u64, Volume>,
    /// The hierarchy of the world's cells. Other volumes have none.
    cells: CellTree,
    /// Boxes in the world within which something that casts a shadow has come, gone or moved.
    dirty_bounds: Vec<Bounds>,
    /// The serial number of the newest mesh. Caches compare serials to detect a rebuilt mesh.
    serial: u64,
    /// The full-detail meshes that edits have brought since the last frame.
    fresh: Vec<(u64, IVec3)>,
}

pub(crate) struct Volume {
    palette: Palette,
    pub(crate) transform: Transform,
    pub(crate) style: Style,
    /// The volume's meshes, by level of detail and cell.
    pub(crate) meshes: FxHashMap<(u8, IVec3), ResidentMesh>,
    /// The light emitters of each full-detail mesh that has any, by cell.
    pub(crate) emitters: FxHashMap<IVec3, Vec<Emitter>>,
    /// The bounding box of the cells of the full-detail meshes, in the volume's coordinates.
    pub(crate) cells: Bounds,
    /// Whether `cells` may be larger than it need be.
    loose: bool,
    /// A preview's clusters. They are dropped when a mesh changes, and rebuilt by the next frame.
    pub(crate) clusters: Option<Vec<Cluster>>,
}

pub(crate) struct ResidentMesh {
    /// The CPU copy of the mesh, shared with the hull, which holds it anyway.
    pub(crate) source: Arc<Mesh>,
    /// The GPU copy of the mesh. A coarse mesh with no quads has none.
    pub(crate) packed: Option<PackedMesh>,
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

impl Volume {
    /// Transforms `bounds` from the volume's coordinates to the world's, if the volume casts shadows.
    fn casting(&self, bounds: &Bounds) -> Option<Bounds> {
        (self.style == Style::Solid && !bounds.is_empty()).then(|| self.transform.apply_to_bounds(bounds))
    }

    fn tighten(&mut self) {
        if std::mem::take(&mut self.loose) {
            let cells = self.meshes.keys().filter(|(level, _)| *level == 0);
            self.cells = cells.fold(Bounds::EMPTY, |all, &(_, cell)| all.union(&Bounds::of_cell(cell, 0)));
        }
    }
}

impl Store {
    pub(crate) fn new(pool: Pool) -> Self {
        Store {
            pool,
            volumes: BTreeMap::from([(VolumeId::WORLD.0, Volume::default())]),
            cells: CellTree::default(),
            dirty_bounds: Vec::new(),
            serial: 0,
            fresh: Vec::new(),
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.pool.usage()
    }

    pub(crate) fn world(&self) -> &Volume {
        &self.volumes[&VolumeId::WORLD.0]
    }

    pub(crate) fn world_cells(&self) -> &CellTree {
        &self.cells
    }

    /// Every volume but the world.
    pub(crate) fn others(&self) -> impl Iterator<Item = (VolumeId, &Volume)> {
        self.volumes
            .iter()
            .map(|(&id, volume)| (VolumeId(id), volume))
            .filter(|(id, _)| *id != VolumeId::WORLD)
    }

    /// The bounding box of all shadow casters.
    pub(crate) fn solid_bounds(&self) -> Bounds {
        let casting = self.volumes.values().filter_map(|volume| volume.casting(&volume.cells));
        casting.fold(Bounds::EMPTY, |all, bounds| all.union(&bounds))
    }

    pub(crate) fn take_dirty_bounds(&mut self) -> Vec<Bounds> {
        std::mem::take(&mut self.dirty_bounds)
    }

    /// Notes that the meshes of the latest edits are first seen at `time`.
    pub(crate) fn date_fresh_meshes(&mut self, time: f64) {
        for (volume, cell) in self.fresh.drain(..) {
            if let Some(mesh) =
                self.volumes.get_mut(&volume).and_then(|volume| volume.meshes.get_mut(&(0, cell)))
            {
                mesh.rebuilt_at = Some(time);
            }
        }
    }

    /// Lists the quads of each preview that is new or has changed. One whose lists do not fit in memory has none.
    pub(crate) fn cluster_previews(&mut self) {
        for volume in self.volumes.values_mut() {
            if volume.style != Style::Preview {
                volume.clusters = None;
            } else if volume.clusters.is_none() {
                volume.clusters = Some(Cluster::all_of(volume, &self.pool).unwrap_or_default());
            }
        }
    }

    pub(crate) fn volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.values()
    }

    /// Changes a volume's transform or style.
    pub(crate) fn pose(&mut self, id: VolumeId, change: impl FnOnce(&mut Volume)) {
        let volume = self.volumes.entry(id.0).or_default();
        let (before, shadow_before) = ((volume.transform, volume.style), volume.casting(&volume.cells));
        change(volume);
        if before != (volume.transform, volume.style) {
            let shadow = volume.casting(&volume.cells);
            self.mark_dirty(shadow_before);
            self.mark_dirty(shadow);
        }
    }

    /// After an error the rest of the batch is still applied, less the meshes that do not fit.
    pub(crate) fn apply(&mut self, batch: &Batch) -> Result<(), RenderError> {
        let mut result = Ok(());
        let mut materials: Option<(VolumeId, [PackedMaterial; 256])> = None;
        for update in &batch.updates {
            match update {
                Update::Volume(id, palette) => {
                    materials = None;
                    result = result.and(self.set_palette(*id, palette));
                }
                Update::Mesh(key, mesh) => {
                    materials.take_if(|(id, _)| *id != key.volume);
                    let palette = &self.volumes.entry(key.volume.0).or_default().palette;
                    let (_, materials) =
                        materials.get_or_insert_with(|| (key.volume, PackedMaterial::table(palette)));
                    result = result.and(self.set_mesh(*key, mesh, materials));
                    if batch.is_edit && key.level == 0 {
                        self.note_fresh(*key);
                    }
                }
                Update::RemoveMesh(key) => self.remove_mesh(*key),
                Update::Cleared(id) => self.clear(*id),
                Update::RemoveVolume(id) => {
                    self.clear(*id);
                    self.volumes.remove(&id.0);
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
        key: MeshKey,
        source: &Arc<Mesh>,
        materials: &[PackedMaterial; 256],
    ) -> Result<(), RenderError> {
        let (old, mut glows) = (self.take_mesh(key), false);
        let packed = PackedMesh::upload(&mut self.pool, |layer, direction, packed| {
            let (quads, start) = (source.quads(layer, direction).iter(), packed.len());
            packed.extend(quads.map(|quad| PackedQuad {
                rect: PackedRect::of(quad),
                material: materials[quad.id().index()],
            }));
            glows |= packed[start..].iter().fold(false, |any, quad| any | quad.material.glows());
        });
        let packed = packed.inspect_err(|_| self.remove_mesh(key))?;
        let (volume, cell) = (self.volumes.entry(key.volume.0).or_default(), IVec3::from(key.cell));
        self.serial += 1;
        let resident =
            ResidentMesh { source: Arc::clone(source), packed, serial: self.serial, rebuilt_at: None };
        volume.meshes.insert((key.level, cell), resident);
        if key.level == 0 {
            volume.cells = volume.cells.union(&Bounds::of_cell(cell, 0));
            if glows {
                volume.emitters.insert(cell, Emitter::all_of(source, materials));
            }
            if !old && key.volume == VolumeId::WORLD {
                self.cells.insert(cell);
            }
        }
        Ok(())
    }

    /// Frees a mesh's quads, and says whether there was one. The shadow maps are marked dirty either way.
    fn take_mesh(&mut self, key: MeshKey) -> bool {
        let Some(volume) = self.volumes.get_mut(&key.volume.0) else { return false };
        let old = volume.meshes.remove(&(key.level, key.cell.into()));
        volume.clusters = None;
        if key.level == 0 {
            volume.emitters.remove(&IVec3::from(key.cell));
        }
        let shadow = volume.casting(&Bounds::of_cell(key.cell.into(), 0)).filter(|_| key.level == 0);
        self.mark_dirty(shadow);
        old.map(|old| old.packed.map(|packed| self.pool.free(packed.slot))).is_some()
    }

    fn remove_mesh(&mut self, key: MeshKey) {
        self.take_mesh(key);
        let Some(volume) = self.volumes.get_mut(&key.volume.0).filter(|_| key.level == 0) else { return };
        let cell = Bounds::of_cell(key.cell.into(), 0);
        volume.loose |= (cell.min.cmpeq(volume.cells.min) | cell.max.cmpeq(volume.cells.max)).any();
        if key.volume == VolumeId::WORLD {
            self.cells.remove(key.cell.into());
        }
    }

    fn clear(&mut self, id: VolumeId) {
        let Some(volume) = self.volumes.get_mut(&id.0) else { return };
        let shadow = volume.casting(&volume.cells);
        (volume.cells, volume.clusters) = (Bounds::EMPTY, None);
        volume.emitters.clear();
        for packed in std::mem::take(&mut volume.meshes).into_values().filter_map(|mesh| mesh.packed) {
            self.pool.free(packed.slot);
        }
        if id == VolumeId::WORLD {
            self.cells = CellTree::default();
        }
        self.mark_dirty(shadow);
    }

    /// Quads carry their colours, so those of an entry that has changed are packed again.
    fn set_palette(&mut self, id: VolumeId, palette: &Palette) -> Result<(), RenderError> {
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
            .filter(|(_, mesh)| is_affected(&mesh.source))
            .map(|(&(level, cell), mesh)| {
                (MeshKey { volume: id, level, cell: cell.into() }, Arc::clone(&mesh.source))
            })
            .collect();
        let materials = PackedMaterial::table(palette);
        affected.iter().try_for_each(|(key, mesh)| self.set_mesh(*key, mesh, &materials))
    }

    fn mark_dirty(&mut self, bounds: Option<Bounds>) {
        if self.dirty_bounds.len() >= MAX_DIRTY_BOUNDS {
            self.dirty_bounds =
                self.dirty_bounds.chunks(2).map(|pair| pair[0].union(&pair[pair.len() - 1])).collect();
        }
        self.dirty_bounds.extend(bounds);
    }
}
