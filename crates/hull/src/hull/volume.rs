//! The meshes of one volume, as last handed over.

use std::sync::Arc;

use ejecta_octree::layout::prefetch;
use ejecta_octree::{Changes, Palette};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Totals, Update};
use crate::{MAX_COARSE_LEVEL, Mesh, MeshKey};

/// An edit prefetches at most this many meshes, as more would be evicted from the cache before their turn.
const PREFETCHED: usize = 32;

pub(super) struct Volume {
    /// The generation tells this volume's background results from those of an earlier volume with the same ID.
    pub(super) generation: u64,
    pub(super) palette: Palette,
    pub(super) meshes: FxHashMap<[i32; 3], Arc<Mesh>>,
    pub(super) totals: Totals,
    /// The cells whose first mesh is being built in the background. An edit takes a cell out, as its mesh is newer.
    pub(super) loading: FxHashSet<[i32; 3]>,
    /// The coarse meshes that have been asked for, by level and cell.
    pub(super) coarse: FxHashMap<(u8, [i32; 3]), CoarseState>,
}

#[derive(Clone, Copy)]
pub(super) struct CoarseState {
    /// Whether the coarse mesh's voxels have changed since its last job was made.
    pub(super) stale: bool,
    /// Whether a job for the mesh is in flight. There is only one at a time, so results cannot arrive out of order.
    pub(super) building: bool,
}

impl Volume {
    pub(super) fn new(generation: u64, palette: Palette) -> Self {
        Self {
            generation,
            palette,
            meshes: FxHashMap::default(),
            totals: Totals::default(),
            loading: FxHashSet::default(),
            coarse: FxHashMap::default(),
        }
    }

    /// Takes in a full-detail mesh, and says what a renderer must do about it.
    pub(super) fn set_mesh(&mut self, key: MeshKey, mesh: Arc<Mesh>) -> Option<Update> {
        let (new, is_empty) = (Totals::of(&mesh), mesh.is_empty());
        let old = if is_empty {
            self.meshes.remove(&key.cell)
        } else {
            self.meshes.insert(key.cell, Arc::clone(&mesh))
        };
        let gone = old.as_deref().map(Totals::of).unwrap_or_default();
        self.totals.faces = self.totals.faces + new.faces - gone.faces;
        self.totals.quads = self.totals.quads + new.quads - gone.quads;
        self.totals.meshes = self.totals.meshes + new.meshes - gone.meshes;
        if is_empty { old.map(|_| Update::RemoveMesh(key)) } else { Some(Update::Mesh(key, mesh)) }
    }

    /// Starts loading the meshes that an edit will replace, but not their quads.
    pub(super) fn prefetch(&self, changes: &Changes) {
        for mesh in
            changes.meshes().iter().take(PREFETCHED).filter_map(|changed| self.meshes.get(&changed.cell))
        {
            prefetch::<Mesh>(mesh, size_of::<Mesh>());
        }
    }

    pub(super) fn mark_coarse_stale(&mut self, changes: &Changes) {
        if self.coarse.is_empty() {
            return;
        }
        for changed in changes.meshes() {
            for level in 1..=MAX_COARSE_LEVEL {
                self.coarse
                    .entry((level, changed.cell.map(|c| c >> level)))
                    .and_modify(|coarse| coarse.stale = true);
            }
        }
    }
}
