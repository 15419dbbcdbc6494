//! Dirty tracking: the changes that have been submitted for a volume, and wait to become the next batch.

use ejecta_octree::{Changes, Model, Neighbourhood, Palette};
use rustc_hash::FxHashMap;

use crate::Mode;
use crate::cells::cells_to_mesh;
use crate::mesher::{MeshSettings, Slabs};

/// What happens to a volume when a batch is committed.
pub(super) enum VolumeAction {
    /// Some of the volume's meshes change.
    Edited(Palette),
    /// The volume loses all its meshes. The cells given here are then built in the background, in this order.
    Replaced(Palette, Vec<([i32; 3], Neighbourhood)>),
    Removed,
}

pub(super) struct DirtyVolume {
    pub(super) action: VolumeAction,
    /// The dirty set. Each cell comes with its voxels as the last edit that touched it left them.
    pub(super) cells: FxHashMap<[i32; 3], (Neighbourhood, Slabs)>,
}

impl DirtyVolume {
    pub(super) fn new(action: VolumeAction) -> Self {
        Self { action, cells: FxHashMap::default() }
    }

    /// Marks all of a model dirty, so that it appears in one batch.
    pub(super) fn whole(model: &Model, mode: Mode) -> Self {
        let cells = exposed_cells(model, mode).map(|(cell, around)| (cell, (around, Slabs::ALL))).collect();
        Self { action: VolumeAction::Replaced(model.palette.clone(), Vec::new()), cells }
    }

    /// Lists all of a model for streaming in the background, from `near` outward.
    pub(super) fn streamed(model: &Model, mode: Mode, near: [f32; 3]) -> Self {
        let mut cells: Vec<_> = exposed_cells(model, mode).collect();
        let distance =
            |cell: [i32; 3]| (0..3).map(|i| (32.0 * cell[i] as f32 + 16.0 - near[i]).powi(2)).sum::<f32>();
        cells.sort_by_cached_key(|&(cell, _)| distance(cell) as u64);
        Self::new(VolumeAction::Replaced(model.palette.clone(), cells))
    }

    pub(super) fn add(&mut self, model: &Model, changes: &Changes) {
        let (VolumeAction::Edited(palette) | VolumeAction::Replaced(palette, _)) = &mut self.action else {
            return;
        };
        palette.clone_from(&model.palette);
        self.cells.reserve(changes.meshes().len());
        for changed in changes.meshes() {
            let slabs = Slabs::of(changed);
            let slabs = self.cells.get(&changed.cell).map_or(slabs, |(_, earlier)| earlier.union(slabs));
            self.cells.insert(changed.cell, (model.tree.neighbourhood(changed.cell), slabs));
        }
    }
}

fn exposed_cells(model: &Model, mode: Mode) -> impl Iterator<Item = ([i32; 3], Neighbourhood)> {
    let settings = MeshSettings::new(mode, &model.palette);
    let cells = cells_to_mesh(&model.tree, &settings.glass, mode == Mode::Naive).into_iter();
    cells
        .map(|cell| (cell, model.tree.neighbourhood(cell)))
        .filter(move |(_, around)| settings.may_find_faces(around))
}
