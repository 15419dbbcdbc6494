//! Keeps the hull in step with the world, and the GPU in step with the hull.
//!
//! The hull is given changes only while it has no others to build, and the bodies are drawn as they were at the moment
//! of those changes. So the meshes and the poses on the screen are always of one moment: no body lacks its mesh, and
//! none outlives it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use ejecta_hull::{Batch, Hull, Mode, Update, VolumeId};
use ejecta_octree::Model;
use ejecta_sim::{Anchor, Charge, JointKind, Pose, World};

use super::simulation::Simulation;
use super::{Graphics, Options};
use crate::host::Host;
use crate::table::count;

/// How long a frame helps with the meshes of its edits before it goes on without them.
const PATIENCE: Duration = Duration::from_millis(4);

/// With no workers, a frame looks at the clock after this many meshes.
const JOBS_BETWEEN_LOOKS: usize = 8;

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

/// What drawing needs of the world at one moment, besides its meshes.
#[derive(Default)]
pub(super) struct Moment {
    pub tick: u64,
    /// How many edits the engine had made.
    pub edits: u64,
    /// Each body, with its pose a tick before and its pose then.
    pub poses: Vec<(VolumeId, [Pose; 2])>,
    /// The ends and the length of each rope.
    pub ropes: Vec<([Anchor; 2], f64)>,
    pub charges: Vec<Charge>,
}

impl Moment {
    fn of(world: &World, edits: u64) -> Self {
        let poses = world.bodies().map(|body| (body.id().into(), [body.previous_pose(), body.pose()]));
        let ropes = world.joints().filter_map(|joint| match joint.kind {
            JointKind::Rope { length } => Some((joint.anchors, length?)),
            _ => None,
        });
        let charges = world.charges().copied().collect();
        Self { tick: world.tick(), edits, poses: poses.collect(), ropes: ropes.collect(), charges }
    }

    /// Where an anchor is drawn, between the tick before (0) and this one (1).
    pub(super) fn locate(&self, anchor: &Anchor, tick_fraction: f32) -> [f64; 3] {
        let found =
            anchor.body.and_then(|body| self.poses.binary_search_by_key(&body.into(), |&(id, _)| id).ok());
        found.map_or(anchor.point, |index| {
            let (_, [previous, pose]) = &self.poses[index];
            previous.interpolate(pose, tick_fraction).apply(anchor.point)
        })
    }
}

pub(super) struct Meshes {
    pub hull: Hull,
    host: Arc<dyn Host>,
    /// The volumes that the hull has delivered.
    volumes: BTreeSet<VolumeId>,
    /// The moment whose meshes the hull has delivered.
    pub shown: Moment,
    /// The poses that the renderer was last given.
    pub placed: Vec<(VolumeId, [Pose; 2])>,
    /// The moment whose meshes it is building.
    building: Option<Moment>,
    /// Meshes that the background has delivered since it last had nothing to do.
    pub streamed: u64,
    /// Meshes that the last batch of edits rebuilt.
    pub last_edit_meshes: u64,
    /// Bytes that it sent to the GPU.
    pub last_edit_bytes: u64,
}

impl Meshes {
    pub(super) fn new(options: &Options) -> Self {
        let mut hull = Hull::new(0, options.mode);
        for number in 0..options.workers {
            let worker = hull.add_worker();
            options.host.spawn(&format!("hull {number}"), Box::new(move || worker.run()));
        }
        Self {
            hull,
            host: options.host.clone(),
            volumes: BTreeSet::new(),
            shown: Moment::default(),
            placed: Vec::new(),
            building: None,
            streamed: 0,
            last_edit_meshes: 0,
            last_edit_bytes: 0,
        }
    }

    pub(super) fn volumes(&self) -> impl Iterator<Item = VolumeId> {
        self.volumes.iter().copied()
    }

    /// Starts meshing the whole of a world in the background.
    pub(super) fn stream(&mut self, simulation: &mut Simulation, edits: u64, near: [f32; 3]) {
        simulation.take_changes(None);
        let world = simulation.world();
        self.hull.stream_volume(VolumeId::WORLD, world.model(), near);
        for body in world.bodies() {
            self.hull.stream_volume(body.id().into(), body.model(), near);
        }
        self.building = Some(Moment::of(world, edits));
    }

    fn submit(&mut self, simulation: &mut Simulation, edits: u64) {
        simulation.take_changes(Some(&mut self.hull));
        self.building = Some(Moment::of(simulation.world(), edits));
    }

    /// Takes what the hull has finished, and gives it the newest changes if it is free.
    pub(super) fn pump(
        &mut self,
        simulation: &mut Simulation,
        edits: u64,
        mut graphics: Option<&mut Graphics>,
    ) -> Result<()> {
        let deadline = self.host.now() + PATIENCE;
        if self.building.is_some() {
            self.poll(deadline, graphics.as_deref_mut())?;
        }
        if self.building.is_none() {
            self.submit(simulation, edits);
            self.poll(deadline, graphics)?;
        }
        Ok(())
    }

    fn poll(&mut self, deadline: Duration, graphics: Option<&mut Graphics>) -> Result<()> {
        let (waiting, mut batches) = (self.hull.backlog(), Vec::new());
        if self.hull.has_workers() {
            batches = self.hull.poll(deadline.saturating_sub(self.host.now()))?;
        } else {
            batches.extend(self.hull.poll_jobs(JOBS_BETWEEN_LOOKS)?);
            while !self.hull.is_idle() && self.host.now() < deadline {
                batches.extend(self.hull.poll_jobs(JOBS_BETWEEN_LOOKS)?);
            }
        }
        self.streamed += waiting.saturating_sub(self.hull.backlog()) as u64;
        self.deliver(&batches, graphics)
    }

    /// Waits until every mesh is up to date.
    pub(super) fn finish(
        &mut self,
        simulation: &mut Simulation,
        edits: u64,
        graphics: Option<&mut Graphics>,
    ) -> Result<()> {
        self.submit(simulation, edits);
        let batches = self.hull.finish()?;
        self.deliver(&batches, graphics)
    }

    fn deliver(&mut self, batches: &[Batch], mut graphics: Option<&mut Graphics>) -> Result<()> {
        if let Some(built) = self.building.take_if(|_| !self.hull.has_pending_edits()) {
            self.shown = built;
        }
        if self.hull.backlog() == 0 {
            self.streamed = 0;
        }
        for batch in batches {
            let mut meshes = 0;
            for update in &batch.updates {
                match update {
                    Update::Volume(volume, _) => _ = self.volumes.insert(*volume),
                    Update::RemoveVolume(volume) => {
                        self.volumes.remove(volume);
                        // An undo may bring it back, and the renderer has forgotten its pose.
                        self.placed.clear();
                    }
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
