//! The live hull: edits go in, and batches of meshes come out.

mod batch;
mod dirty;
#[cfg(test)]
mod tests;
mod volume;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

use ejecta_octree::{Changes, Model, VolumeChange};
use rustc_hash::FxHashMap;

pub use batch::{Batch, Totals, Update};
use dirty::{DirtyVolume, VolumeAction};
use volume::{CoarseState, Volume};

use crate::budget::Budget;
use crate::coarse::CoarseSource;
use crate::mesher::{MeshSettings, Mesher};
use crate::occlusion::cells_in_reach;
use crate::pool::{Job, JobResult, Pool, Work, Worker};
use crate::{HullError, MAX_COARSE_LEVEL, Mesh, MeshKey, Mode, VolumeId};

/// How many background meshes one poll hands over, so that loading never makes one frame long.
const BACKGROUND_PER_POLL: usize = 1024;

/// The meshes of any number of volumes, and the workers that keep them up to date.
///
/// One batch of edits is built at a time, and handed over whole. All that is submitted meanwhile gathers, and is the
/// next batch: a piece that is taken from the world and added as a volume between two polls moves in one frame.
/// Edits go ahead of background work.
#[doc(alias("mesher", "mesh cache"))]
pub struct Hull {
    pool: Pool,
    /// The calling thread builds its share of the jobs with this mesher.
    mesher: Mesher,
    mode: Mode,
    volumes: FxHashMap<VolumeId, Volume>,
    dirty: BTreeMap<VolumeId, DirtyVolume>,
    pending: Option<PendingBatch>,
    /// The number of background jobs whose results have not been taken.
    backlog: usize,
    generations: u64,
    failure: Option<HullError>,
    resends_neighbours: bool,
}

/// A batch of edits whose jobs have been dispatched. It is committed once every result is in.
struct PendingBatch {
    actions: Vec<(VolumeId, VolumeAction)>,
    jobs: usize,
    results: Vec<JobResult>,
    /// The meshes to hand over even if they stay as they are.
    resent: BTreeSet<MeshKey>,
}

impl Hull {
    /// A hull with no volumes, which starts `workers` threads. While it has no workers, all meshes are built within
    /// [`poll`](Self::poll), [`poll_jobs`](Self::poll_jobs) and [`finish`](Self::finish), on the caller's thread.
    pub fn new(workers: usize, mode: Mode) -> Self {
        Self {
            pool: Pool::new(workers),
            mesher: Mesher::new(),
            mode,
            volumes: FxHashMap::default(),
            dirty: BTreeMap::new(),
            pending: None,
            backlog: 0,
            generations: 0,
            failure: None,
            resends_neighbours: false,
        }
    }

    /// Adds a worker for you to [`run`](Worker::run) on a thread of your own. Dropping the hull makes `run` return,
    /// but does not wait for that thread.
    ///
    /// ```
    /// use ejecta_hull::{Hull, Mode};
    ///
    /// let mut hull = Hull::new(0, Mode::Greedy);
    /// let worker = hull.add_worker();
    /// let thread = std::thread::spawn(|| worker.run());
    /// assert!(hull.has_workers());
    /// drop(hull);
    /// thread.join().unwrap();
    /// ```
    pub fn add_worker(&mut self) -> Worker {
        self.pool.add_worker()
    }

    /// Whether the hull has a thread of its own, or a [`Worker`] that is running or has yet to be run.
    pub fn has_workers(&self) -> bool {
        self.pool.has_workers()
    }

    /// With `true`, the batch of an edit also has the unchanged meshes of the cells that the edit touches by a face, an
    /// edge or a corner. That keeps [`occluded_vertices`](crate::occluded_vertices) right.
    pub fn set_resend_neighbours(&mut self, resends: bool) {
        self.resends_neighbours = resends;
    }

    /// Adds or replaces a volume, whose meshes all come with the next batch.
    pub fn add_volume(&mut self, volume: VolumeId, model: &Model) {
        self.dirty.insert(volume, DirtyVolume::whole(model, self.mode));
    }

    /// Adds or replaces a volume, whose meshes come in the background, those nearest to `near` first.
    pub fn stream_volume(&mut self, volume: VolumeId, model: &Model, near: [f32; 3]) {
        self.dirty.insert(volume, DirtyVolume::streamed(model, self.mode, near));
    }

    /// Removes a volume with the next batch.
    pub fn remove_volume(&mut self, volume: VolumeId) {
        self.dirty.insert(volume, DirtyVolume::new(VolumeAction::Removed));
    }

    /// Takes note of an edit. `model` is the volume as the edit left it.
    ///
    /// A volume that was never added is taken to have been empty before the edit.
    #[doc(alias("remesh", "mark_dirty"))]
    pub fn submit(&mut self, volume: VolumeId, model: &Model, changes: &Changes) {
        let settled = self.pending.is_none() && !self.dirty.contains_key(&volume);
        if let Some(shown) = self.volumes.get_mut(&volume) {
            shown.mark_coarse_stale(changes);
            shown.prefetch(changes);
            if settled && changes.is_empty() && shown.palette == model.palette {
                return;
            }
        }
        let dirty = self
            .dirty
            .entry(volume)
            .or_insert_with(|| DirtyVolume::new(VolumeAction::Edited(model.palette.clone())));
        dirty.add(model, changes);
    }

    /// Adds, edits and removes volumes, as `WorldChanges::volumes` of `ejecta-sim` lists them.
    pub fn submit_all<'a>(&mut self, changes: impl IntoIterator<Item = (VolumeId, VolumeChange<'a>)>) {
        for (volume, change) in changes {
            match change {
                VolumeChange::Added(model) => self.add_volume(volume, model),
                VolumeChange::Edited(model, changes) => self.submit(volume, model, changes),
                VolumeChange::Removed => self.remove_volume(volume),
                _ => {}
            }
        }
    }

    /// Has those of `keys` built in the background that are coarse, and are missing or out of date. Ask every frame
    /// for the ones in view. `model` is their volume, with all its edits submitted.
    #[doc(alias = "request_lod")]
    pub fn request_coarse(&mut self, model: &Model, keys: &[MeshKey]) {
        for &key in keys.iter().filter(|key| (1..=MAX_COARSE_LEVEL).contains(&key.level)) {
            let Some(volume) = self.volumes.get_mut(&key.volume) else { continue };
            let coarse = volume
                .coarse
                .entry((key.level, key.cell))
                .or_insert(CoarseState { stale: true, building: false });
            if coarse.stale && !coarse.building {
                *coarse = CoarseState { stale: false, building: true };
                let work = Work::Coarse(Box::new(CoarseSource::gather(&model.tree, key)));
                self.pool.background.push(Job {
                    key,
                    generation: volume.generation,
                    settings: MeshSettings::new(self.mode, &model.palette),
                    work,
                });
                self.backlog += 1;
            }
        }
    }

    /// Starts on what was submitted, and returns the batches that are ready.
    ///
    /// While edits are unfinished it takes jobs itself, for about `patience` at most: waking a worker takes longer
    /// than a small shot's meshes do. It never waits for background work.
    ///
    /// # Errors
    /// If a job has panicked, now or earlier.
    pub fn poll(&mut self, patience: Duration) -> Result<Vec<Batch>, HullError> {
        self.poll_within(Budget::lasting(patience))
    }

    /// As [`poll`](Self::poll), but the calling thread builds at most `jobs` meshes: those of edits first, then
    /// background ones if there are no workers. With 0 it builds none, and only hands over what workers have built.
    ///
    /// It never waits and never reads a clock, so it suits `wasm32-unknown-unknown`, where `poll` panics.
    ///
    /// # Errors
    /// If a job has panicked, now or earlier.
    pub fn poll_jobs(&mut self, jobs: usize) -> Result<Vec<Batch>, HullError> {
        self.poll_within(Budget::Jobs(jobs))
    }

    /// Builds all that was submitted or asked for, and returns it.
    ///
    /// # Errors
    /// If a job has panicked, now or earlier.
    #[doc(alias = "flush")]
    pub fn finish(&mut self) -> Result<Vec<Batch>, HullError> {
        let (mut batches, mut results) = (Vec::new(), Vec::new());
        self.build_edits(&mut Budget::Unlimited, &mut batches)?;
        self.build_background(&mut Budget::Unlimited, &mut results);
        self.commit_background(results, &mut batches)?;
        Ok(batches)
    }

    /// Whether an edit, addition or removal has yet to be handed over.
    pub fn has_pending_edits(&self) -> bool {
        self.pending.is_some() || !self.dirty.is_empty()
    }

    /// How many meshes are still to come from the background.
    pub fn backlog(&self) -> usize {
        let actions = self.dirty.values().map(|dirty| &dirty.action);
        let actions = actions
            .chain(self.pending.iter().flat_map(|pending| pending.actions.iter().map(|(_, action)| action)));
        self.backlog
            + actions
                .map(|action| if let VolumeAction::Replaced(_, cells) = action { cells.len() } else { 0 })
                .sum::<usize>()
    }

    /// Whether everything has been handed over.
    pub fn is_idle(&self) -> bool {
        !self.has_pending_edits() && self.backlog == 0
    }

    /// The full-detail meshes of a volume as handed over so far, sorted by cell.
    pub fn meshes(&self, volume: VolumeId) -> impl Iterator<Item = ([i32; 3], &Arc<Mesh>)> {
        let all = self.volumes.get(&volume).into_iter().flat_map(|volume| &volume.meshes);
        let mut meshes: Vec<_> = all.map(|(&cell, mesh)| (cell, mesh)).collect();
        meshes.sort_unstable_by_key(|&(cell, _)| cell);
        meshes.into_iter()
    }

    /// The size of a volume's full-detail meshes, as handed over so far.
    pub fn totals(&self, volume: VolumeId) -> Totals {
        self.volumes.get(&volume).map(|volume| volume.totals).unwrap_or_default()
    }

    /// The heap memory of the full-detail meshes of all volumes, and of the tables that find them.
    pub fn heap_bytes(&self) -> usize {
        let of = |volume: &Volume| {
            let table = volume.meshes.capacity() * size_of::<([i32; 3], Arc<Mesh>)>();
            table + volume.meshes.values().map(|mesh| mesh.heap_bytes()).sum::<usize>()
        };
        self.volumes.values().map(of).sum()
    }

    fn poll_within(&mut self, mut budget: Budget) -> Result<Vec<Batch>, HullError> {
        let mut batches = Vec::new();
        self.build_edits(&mut budget, &mut batches)?;
        let mut results: Vec<JobResult> =
            self.pool.background.results.try_iter().take(BACKGROUND_PER_POLL).collect();
        if !self.has_workers() && self.pending.is_none() {
            self.build_background(&mut budget, &mut results);
        }
        self.commit_background(results, &mut batches)?;
        Ok(batches)
    }

    fn build_background(&mut self, budget: &mut Budget, results: &mut Vec<JobResult>) {
        budget.collect(&self.pool.background, self.has_workers(), &mut self.mesher, self.backlog, results);
    }

    fn build_edits(&mut self, budget: &mut Budget, batches: &mut Vec<Batch>) -> Result<(), HullError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        while let Some(mut pending) = self.pending.take().or_else(|| self.dispatch()) {
            budget.collect(
                &self.pool.edits,
                self.has_workers(),
                &mut self.mesher,
                pending.jobs,
                &mut pending.results,
            );
            if pending.results.len() < pending.jobs {
                self.pending = Some(pending);
                break;
            }
            batches.push(self.commit(pending)?);
        }
        Ok(())
    }

    /// Turns the dirty set into jobs, and queues them.
    fn dispatch(&mut self) -> Option<PendingBatch> {
        if self.dirty.is_empty() {
            return None;
        }
        let (mut actions, mut jobs, mut resent) = (Vec::with_capacity(self.dirty.len()), 0, BTreeSet::new());
        for (id, DirtyVolume { mut action, cells }) in mem::take(&mut self.dirty) {
            let (settings, mut shown) = match &mut action {
                VolumeAction::Edited(palette) => {
                    (MeshSettings::new(self.mode, palette), self.volumes.get_mut(&id))
                }
                VolumeAction::Replaced(palette, streamed) => {
                    streamed.retain(|(cell, _)| !cells.contains_key(cell));
                    (MeshSettings::new(self.mode, palette), None)
                }
                VolumeAction::Removed => {
                    actions.push((id, action));
                    continue;
                }
            };
            if self.resends_neighbours && shown.is_some() {
                let reached =
                    cells.keys().flat_map(|&cell| cells_in_reach(|cell| cells.contains_key(&cell), cell));
                resent.extend(reached.map(|cell| MeshKey { volume: id, level: 0, cell }));
            }
            for (cell, (around, slabs)) in cells {
                let old = shown.as_mut().and_then(|volume| {
                    volume.loading.remove(&cell);
                    volume.meshes.get(&cell)
                });
                around.centre.prefetch();
                let work = match (old, settings.may_find_faces(&around)) {
                    (Some(old), true) => Work::Slabs(around, Arc::clone(old), slabs),
                    (None, true) => Work::Whole(around),
                    (Some(_), false) => Work::Detached,
                    (None, false) => continue,
                };
                self.pool.edits.push(Job {
                    key: MeshKey { volume: id, level: 0, cell },
                    generation: 0,
                    settings,
                    work,
                });
                jobs += 1;
            }
            actions.push((id, action));
        }
        Some(PendingBatch { actions, jobs, results: Vec::with_capacity(jobs), resent })
    }

    /// Makes a finished batch the current state.
    fn commit(&mut self, mut pending: PendingBatch) -> Result<Batch, HullError> {
        let mut updates = Vec::with_capacity(pending.jobs);
        for (id, action) in pending.actions {
            self.apply_action(id, action, &mut updates);
        }
        pending.results.sort_unstable_by_key(|built| built.key);
        for JobResult { key, mesh, .. } in pending.results {
            if let (Some(mesh), Some(volume)) = (self.check(mesh)?, self.volumes.get_mut(&key.volume)) {
                updates.extend(volume.set_mesh(key, mesh));
                pending.resent.remove(&key);
            }
        }
        let unchanged = |key: MeshKey| {
            Some(Update::Mesh(key, self.volumes.get(&key.volume)?.meshes.get(&key.cell)?.clone()))
        };
        updates.extend(pending.resent.into_iter().filter_map(unchanged));
        Ok(Batch { is_edit: true, updates })
    }

    /// Adds, replaces or removes a volume, or updates its palette.
    fn apply_action(&mut self, id: VolumeId, action: VolumeAction, updates: &mut Vec<Update>) {
        let (palette, streamed) = match (action, self.volumes.get_mut(&id)) {
            (VolumeAction::Removed, _) => {
                self.volumes.remove(&id);
                return updates.push(Update::RemoveVolume(id));
            }
            (VolumeAction::Edited(palette), Some(volume)) => {
                if volume.palette != palette {
                    volume.palette = palette.clone();
                    updates.push(Update::Volume(id, palette));
                }
                return;
            }
            (VolumeAction::Edited(palette), None) => (palette, Vec::new()),
            (VolumeAction::Replaced(palette, streamed), old) => {
                updates.extend(old.map(|_| Update::Cleared(id)));
                (palette, streamed)
            }
        };
        self.generations += 1;
        let (mut volume, settings) =
            (Volume::new(self.generations, palette.clone()), MeshSettings::new(self.mode, &palette));
        self.backlog += streamed.len();
        for (cell, around) in streamed {
            volume.loading.insert(cell);
            let key = MeshKey { volume: id, level: 0, cell };
            self.pool.background.push(Job {
                key,
                generation: volume.generation,
                settings,
                work: Work::Whole(around),
            });
        }
        self.volumes.insert(id, volume);
        updates.push(Update::Volume(id, palette));
    }

    fn commit_background(
        &mut self,
        results: Vec<JobResult>,
        batches: &mut Vec<Batch>,
    ) -> Result<(), HullError> {
        self.backlog -= results.len();
        let mut updates = Vec::new();
        for JobResult { key, generation, mesh } in results {
            let mesh = self.check(mesh)?;
            let volume = self.volumes.get_mut(&key.volume).filter(|volume| volume.generation == generation);
            let (Some(mesh), Some(volume)) = (mesh, volume) else { continue };
            if key.level > 0 {
                volume.coarse.entry((key.level, key.cell)).and_modify(|coarse| coarse.building = false);
                updates.push(Update::Mesh(key, mesh));
            } else if volume.loading.remove(&key.cell) {
                updates.extend(volume.set_mesh(key, mesh));
            }
        }
        if !updates.is_empty() {
            batches.push(Batch { is_edit: false, updates });
        }
        Ok(())
    }

    fn check<T>(&mut self, result: Result<T, HullError>) -> Result<T, HullError> {
        result.inspect_err(|error| self.failure = Some(error.clone()))
    }
}

impl fmt::Debug for Hull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hull")
            .field("mode", &self.mode)
            .field("volumes", &self.volumes.len())
            .finish_non_exhaustive()
    }
}
