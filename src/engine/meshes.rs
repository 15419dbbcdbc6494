//! Keeps the hull in step with the world, and the GPU in step with the hull.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail};
use ejecta_hull::{Batch, Hull, Mode, Update, VolumeId};
use ejecta_octree::Model;
use ejecta_sim::World;

use super::{Graphics, Options};
use crate::table::count;

/// How long a frame helps with the meshes of its edits before it goes on without them.
const PATIENCE: Duration = Duration::from_millis(4);

/// Six quads of eight bytes for each of these is 4.8 GB.
const MAX_NAIVE_VOXELS: u64 = 100_000_000;

/// Refuses a model whose hull would exhaust the memory. Only the naive hull grows with the volume.
pub(super) fn check_meshable(model: &Model, mode: Mode) -> Result<()> {
    if mode == Mode::Naive && model.tree.voxel_count() > MAX_NAIVE_VOXELS {
        let [voxels, limit] = [model.tree.voxel_count(), MAX_NAIVE_VOXELS].map(count);
        bail!(
            "{voxels} voxels are too many for the naive mode, which takes at most {limit}; use culled or greedy"
        );
    }
    Ok(())
}

/// How far the edits have come, each figure counting them from the first.
#[derive(Clone, Copy, Default)]
pub(super) struct EditProgress {
    pub given: u64,
    /// Those in the batch that the hull is known to be working on, if there is one.
    in_flight: Option<u64>,
    pub shown: u64,
}

impl EditProgress {
    /// Follows one poll of the hull, which works on one batch at a time and gathers later edits in the next.
    fn polled(&mut self, delivered_a_batch: bool, more_pending: bool) {
        let first_batch = self.in_flight.unwrap_or(self.given);
        (self.shown, self.in_flight) = match (more_pending, delivered_a_batch) {
            (false, _) => (self.given, None),
            (true, true) => (first_batch, Some(self.given)),
            (true, false) => (self.shown, Some(first_batch)),
        };
    }
}

pub(super) struct Meshes {
    pub hull: Hull,
    /// The volumes that the hull has delivered.
    volumes: BTreeSet<VolumeId>,
    pub edits: EditProgress,
    /// Meshes that the background has delivered since it last had nothing to do.
    pub streamed: u64,
    /// Meshes that the last batch of edits rebuilt.
    pub last_edit_meshes: u64,
    /// Bytes that it sent to the GPU.
    pub last_edit_bytes: u64,
}

impl Meshes {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            hull: Hull::new(options.workers, options.mode),
            volumes: BTreeSet::new(),
            edits: EditProgress::default(),
            streamed: 0,
            last_edit_meshes: 0,
            last_edit_bytes: 0,
        }
    }

    pub(super) fn volumes(&self) -> impl Iterator<Item = VolumeId> {
        self.volumes.iter().copied()
    }

    /// Starts meshing the whole of a world in the background.
    pub(super) fn stream(&mut self, world: &mut World, near: [f32; 3]) {
        world.take_changes();
        self.hull.stream_volume(VolumeId::WORLD, world.model(), near);
        for body in world.bodies() {
            self.hull.stream_volume(body.id().into(), body.model(), near);
        }
    }

    pub(super) fn submit(&mut self, world: &mut World) {
        self.hull.submit_all(world.take_changes().volumes(world));
    }

    pub(super) fn poll(&mut self, graphics: Option<&mut Graphics>) -> Result<()> {
        let waiting = self.hull.backlog();
        let batches =
            self.hull.poll(if self.hull.has_pending_edits() { PATIENCE } else { Duration::ZERO })?;
        self.streamed += waiting.saturating_sub(self.hull.backlog()) as u64;
        self.deliver(&batches, graphics)
    }

    pub(super) fn finish(&mut self, graphics: Option<&mut Graphics>) -> Result<()> {
        let batches = self.hull.finish()?;
        self.deliver(&batches, graphics)
    }

    fn deliver(&mut self, batches: &[Batch], mut graphics: Option<&mut Graphics>) -> Result<()> {
        self.edits.polled(batches.iter().any(|batch| batch.is_edit), self.hull.has_pending_edits());
        if self.hull.backlog() == 0 {
            self.streamed = 0;
        }
        for batch in batches {
            let mut meshes = 0;
            for update in &batch.updates {
                match update {
                    Update::Volume(volume, _) => _ = self.volumes.insert(*volume),
                    Update::RemoveVolume(volume) => _ = self.volumes.remove(volume),
                    Update::Mesh(..) | Update::RemoveMesh(_) => meshes += 1,
                    _ => {}
                }
            }
            let bytes = graphics.as_mut().map_or(Ok(0), |graphics| graphics.upload(batch))?;
            if batch.is_edit && meshes > 0 {
                (self.last_edit_meshes, self.last_edit_bytes) = (meshes, bytes);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_waits_behind_a_slow_batch_is_not_counted_as_shown_with_it() {
        let mut edits = EditProgress::default();
        let mut poll = |given, delivered, pending| {
            edits.given = given;
            edits.polled(delivered, pending);
            edits.shown
        };
        assert_eq!(poll(1, true, false), 1);
        assert_eq!(poll(3, false, true), 1);
        assert_eq!(poll(4, false, true), 1);
        assert_eq!(poll(5, true, true), 3);
        assert_eq!(poll(6, true, true), 5);
        assert_eq!(poll(6, true, false), 6);
    }
}
