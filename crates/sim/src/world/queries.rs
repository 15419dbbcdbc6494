//! All that can be asked of a world.

use ejecta_octree::{Entry, Model, Region};

use super::World;
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::{Body, BodyId, Bomb, Hit, LoadSurvey, Scorch, Settings, Sweep, query, support};

/// The counts that a world keeps. The standing voxels are counted by its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Loose pieces.
    pub bodies: usize,
    /// The loose pieces that are not asleep.
    pub awake_bodies: usize,
    /// The voxels of all bodies.
    pub body_voxels: u64,
    /// The voxels destroyed so far.
    pub removed_voxels: u64,
}

impl World {
    pub(crate) fn matter(&self) -> &Matter {
        &self.present.matter
    }

    /// What is standing.
    pub fn model(&self) -> &Model {
        self.matter().standing()
    }

    /// The settings, with the switches as they are now.
    pub fn settings(&self) -> &Settings {
        &self.matter().settings
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u64 {
        self.present.globals.tick
    }

    /// The standing voxel at a place.
    pub fn voxel(&self, place: [i32; 3]) -> Option<Entry> {
        self.matter().standing().palette.get(self.matter().standing().tree.get(place))
    }

    /// All bodies, in the order of their IDs.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = &Body> {
        self.matter().bodies().iter()
    }

    /// The bodies whose [bounds](Body::bounds) reach into the box from `min` to `max`, in the order of their IDs.
    pub fn bodies_in(&self, min: [f64; 3], max: [f64; 3]) -> impl Iterator<Item = &Body> {
        let wanted = Aabb::between([min, max]);
        let is_within =
            move |body: &&Body| wanted.contains(&body.aabb) || wanted.overlaps(&Aabb::between(body.bounds()));
        self.matter().bodies().near(wanted).filter(is_within)
    }

    /// One body, if it still exists.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.matter().bodies().get(id)
    }

    /// The bombs in flight.
    pub fn bombs(&self) -> &[Bomb] {
        &self.present.globals.bombs
    }

    /// The marks of the latest blasts on the standing world, the newest last.
    pub fn scorches(&self) -> &[Scorch] {
        self.matter().scorches(None)
    }

    /// The counts of bodies and voxels.
    pub fn counters(&self) -> Counters {
        Counters {
            bodies: self.matter().bodies().iter().len(),
            awake_bodies: self.matter().bodies().awake().len(),
            body_voxels: self.matter().bodies().iter().map(Body::voxel_count).sum(),
            removed_voxels: self.matter().counts().removed_voxels,
        }
    }

    /// The first voxel along a ray, no farther than `max_distance`. The ground is not a voxel.
    ///
    /// `direction` may have any length. One that is zero or not finite hits nothing.
    pub fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3], max_distance: f64) -> Option<Hit> {
        self.cast_ray_filtered(origin, direction, max_distance, |_| true)
    }

    /// The same, but the ray passes through each voxel that `accepts` turns down: glass, say, or the shooter's own body.
    /// That costs a cast for each such voxel. Bodies are asked about in no particular order.
    pub fn cast_ray_filtered(
        &self,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
        mut accepts: impl FnMut(&Hit) -> bool,
    ) -> Option<Hit> {
        query::cast_ray(self.matter(), origin, direction, max_distance, &mut accepts)
    }

    /// Moves the box from `min` to `max` along y, then x, then z, each as far as the standing
    /// world, the bodies and the ground allow, so that it slides along what it meets.
    ///
    /// A box that starts inside something, or a number that is not finite, goes nowhere.
    pub fn sweep(&self, min: [f64; 3], max: [f64; 3], motion: [f64; 3]) -> Sweep {
        query::sweep(self.matter(), [min, max], motion, None)
    }

    /// The voxels of all standing pieces that reach into `region` and have no support: floating
    /// parts of the model, and what was cut off while physics was off. They fall when next hit.
    pub fn unsupported_voxels(&self, region: Region) -> u64 {
        support::unsupported_voxels(self.model(), region)
    }

    /// The standing world as it is now, with the debris that rests on it. It shares the trees, so it is quick.
    pub fn load_survey(&self) -> LoadSurvey {
        LoadSurvey::of(self.matter())
    }

    /// How many edits are in effect. Undo, redo and rewind restore it, so a caller can note it and
    /// later undo everything since.
    pub fn edit_count(&self) -> u64 {
        self.present.globals.edits
    }

    /// Whether [`Command::Undo`](crate::Command::Undo) would do anything.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether [`Command::Redo`](crate::Command::Redo) would do anything.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// How far [`Command::Rewind`](crate::Command::Rewind) can go.
    pub fn rewindable_ticks(&self) -> u32 {
        self.history.rewindable_ticks()
    }

    /// How far [`Command::Seek`](crate::Command::Seek) can go forward.
    pub fn replayable_ticks(&self) -> u32 {
        self.history.replayable_ticks()
    }

    /// An estimate of the memory that undo, redo and rewind hold.
    pub fn history_bytes(&self) -> u64 {
        self.history.bytes()
    }
}
