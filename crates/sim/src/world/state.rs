//! A world as plain data, for saving, and the checks on data that comes back.

use ejecta_octree::{Id, Model};
use glam::DVec3;

use super::{Caches, World, attachments};
use crate::body::{Bodies, Moments, Motion, Solid};
use crate::error::{check_palette, check_pose, check_range};
use crate::geometry::Cut;
use crate::history::{Globals, History, Present};
use crate::limits::{MAX_COORDINATE, MAX_DISTANCE};
use crate::load::LoadState;
use crate::matter::{Counts, Matter};
use crate::shard::{Cracks, Pattern};
use crate::{
    Attachment, Body, BodyId, Bomb, Burden, Drive, Error, Flood, MAX_RADIUS, MAX_SCORCHES, Pose, Protection,
    Rest, Scorch, Settings, ShardLoad, damage,
};

/// No world gets this far, and counting on from it cannot overflow.
const MAX_COUNT: u64 = 1 << 62;
/// In voxels or radians a second: far more than a body reaches, far less than overflows.
const MAX_SAVED_SPEED: f64 = 1e5;
/// A force or an impulse, in N or N·s, that no body reaches and that does not overflow.
const MAX_SAVED_FORCE: f64 = 1e30;

/// The coordinates of a 32³ cell, a bit for each of its bricks that is cracked, and one for each that is crushed.
#[doc(hidden)]
pub type CellCracks = ([i32; 3], [u64; 2]);

/// All of a world but its history. A world made from it has the same hash, and goes on bit for bit as the
/// original does after [`Command::Resync`](crate::Command::Resync).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// What is standing.
    pub model: Model,
    /// The settings, with the switches as they were.
    pub settings: Settings,
    /// The ticks run so far.
    pub tick: u64,
    /// The voxels destroyed so far.
    pub removed_voxels: u64,
    /// The ID that the next body will get. It is above all in use.
    pub next_body: u64,
    /// The loose pieces.
    pub bodies: Vec<BodyState>,
    /// The bombs in flight.
    pub bombs: Vec<Bomb>,
    /// The scorch marks, at most [`MAX_SCORCHES`], with the newest last.
    pub scorches: Vec<Scorch>,
    /// What the ratings of bonds come from, and any collapse under way.
    #[doc(hidden)]
    pub load: LoadState,
    /// Where the standing world has been weakened.
    #[doc(hidden)]
    pub cracks: Vec<CellCracks>,
    /// The loads on shards that may break.
    #[doc(hidden)]
    pub shard_loads: Vec<ShardLoad>,
    /// The joints, the charges and the hand, each with its key.
    #[doc(hidden)]
    pub attachments: Vec<(u64, Attachment)>,
    /// The key that the next of those will get.
    #[doc(hidden)]
    pub next_attachment: u64,
}

/// A body as plain data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Its name.
    pub id: BodyId,
    /// Its voxels, of which there is at least one.
    pub model: Model,
    /// Where it is.
    pub pose: Pose,
    /// The velocity of its centre of mass, in voxels a second.
    pub velocity: [f32; 3],
    /// Its spin about the world's axes, in radians a second.
    pub angular_velocity: [f32; 3],
    /// How near it is to sleep.
    #[doc(hidden)]
    pub rest: Rest,
    /// The spacing of the pattern that it breaks along, in voxels. With `None`, one is chosen for its size.
    #[doc(hidden)]
    pub spacing: Option<u16>,
    /// Where it has been weakened.
    #[doc(hidden)]
    pub cracks: Vec<CellCracks>,
    /// The decaying sum of the impulses on it, in N·s.
    #[doc(hidden)]
    pub load: f32,
    /// What it weighs on the standing world with, while it sleeps.
    #[doc(hidden)]
    pub burdens: Vec<Burden>,
    /// The water in its compartments, once it has touched any.
    #[doc(hidden)]
    pub floods: Option<Vec<Flood>>,
    /// What pulls it toward a pose.
    pub drive: Option<Drive>,
    /// What it is safe from.
    pub protection: Protection,
    /// Its scorch marks, at most [`MAX_SCORCHES`], with the newest last.
    pub scorches: Vec<Scorch>,
}

impl State {
    /// The state of a new world.
    pub fn new(model: Model, settings: Settings) -> Self {
        let (tick, removed_voxels, bodies, bombs, scorches, load, cracks, shard_loads) = Default::default();
        Self {
            model,
            settings,
            tick,
            removed_voxels,
            next_body: 1,
            bodies,
            bombs,
            scorches,
            load,
            cracks,
            shard_loads,
            attachments: Vec::new(),
            next_attachment: 1,
        }
    }

    /// Adds a body that lies asleep where its voxels' coordinates say, until something disturbs it.
    pub fn add_sleeper(&mut self, model: Model) -> BodyId {
        let (id, bounds) = (BodyId(self.next_body), model.tree.bounding_box());
        let pivot =
            bounds.map_or([0; 3], |bounds| [0, 1, 2].map(|axis| bounds.min[axis].midpoint(bounds.max[axis])));
        let mut body = BodyState::new(id, model, Pose::IDENTITY.about(pivot));
        body.rest.asleep = true;
        self.bodies.push(body);
        self.next_body += 1;
        id
    }

    fn validate(&self) -> Result<(), Error> {
        self.settings.validate()?;
        check_palette(&self.model, "the standing model")?;
        let counters = [self.tick, self.removed_voxels, self.next_body, self.next_attachment];
        if counters.iter().any(|&counter| counter > MAX_COUNT) || counters[2..].contains(&0) {
            return Err(Error::Damaged("a counter has an impossible value".into()));
        }
        for bomb in &self.bombs {
            check_range("a bomb's position", &bomb.position, -2.0 * MAX_COORDINATE, 2.0 * MAX_COORDINATE)?;
            check_range("a bomb's velocity", &bomb.velocity, -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        check_scorches(&self.scorches)?;
        for shard in &self.shard_loads {
            check_range("a shard's load", &[shard.load, shard.capacity], 0.0, MAX_SAVED_FORCE)?;
        }
        if !self.shard_loads.is_sorted_by_key(|shard| (shard.body, shard.corner)) {
            return Err(Error::Damaged("the loads on its shards are out of order".into()));
        }
        Ok(())
    }
}

impl BodyState {
    /// A body that is awake and not yet moving.
    pub fn new(id: BodyId, model: Model, pose: Pose) -> Self {
        let (velocity, angular_velocity, spacing, cracks, load, burdens, floods, drive, protection) =
            Default::default();
        Self {
            id,
            model,
            pose,
            velocity,
            angular_velocity,
            rest: Rest::awake(pose),
            spacing,
            cracks,
            load,
            burdens,
            floods,
            drive,
            protection,
            scorches: Vec::new(),
        }
    }

    fn into_body(self, settings: &Settings) -> Result<Body, Error> {
        let Self {
            id, model, pose, velocity, angular_velocity, rest, spacing, cracks, load, burdens, ..
        } = self;
        let Self { floods, drive, protection, scorches, .. } = self;
        check_scorches(&scorches)?;
        drive.iter().try_for_each(Drive::validate)?;
        check_palette(&model, "a body")?;
        check_pose(&pose)?;
        check_pose(&rest.anchor)?;
        check_range("a body's velocity", &velocity, -MAX_SAVED_SPEED, MAX_SAVED_SPEED)?;
        check_range("a body's angular velocity", &angular_velocity, -MAX_SAVED_SPEED, MAX_SAVED_SPEED)?;
        check_range("a body's last shift", &rest.last_shift, -MAX_COORDINATE, MAX_COORDINATE)?;
        check_range("a body's load", &[load], 0.0, MAX_SAVED_FORCE)?;
        for Burden { voxel, force } in &burdens {
            check_range("a place on which a body rests", voxel, -32_768.0, 32_767.0)?;
            check_range("the force with which a body rests", force, -MAX_SAVED_FORCE, MAX_SAVED_FORCE)?;
        }
        for Flood { voxel, volume } in floods.iter().flatten() {
            check_range("a flooded place", voxel, -MAX_COORDINATE, MAX_COORDINATE)?;
            check_range("the water in a body", &[*volume], 0.0, MAX_SAVED_FORCE)?;
        }
        let damaged = |what: &str| Error::Damaged(format!("body {} {what}", id.0));
        let pattern = match spacing {
            Some(spacing) => {
                Pattern::with_spacing(spacing).ok_or_else(|| damaged("has an impossible size of shard"))?
            }
            None => damage::pattern_of(Cut::of_all(&model.tree).blocks()),
        };
        let moments = Moments::of(&model, settings);
        let solid = Solid::new(model, moments, pattern, &check_cracks(cracks)?, None, settings);
        let solid = solid.ok_or_else(|| damaged("is empty"))?;
        let (velocity, spin) = (velocity.into(), angular_velocity.into());
        let motion = Motion { pose, previous_pose: pose, centre: DVec3::ZERO, velocity, spin };
        let burdens = (!burdens.is_empty()).then(|| burdens.into());
        let (aabb, floods, drive) = (solid.bounds.into(), floods.map(Into::into), drive.map(Into::into));
        let mut body = Body {
            id,
            aabb,
            solid,
            motion,
            rest,
            load,
            burdens,
            floods,
            drive,
            protection,
            scorches: scorches.into(),
        };
        body.place(pose);
        Ok(body)
    }
}

fn check_scorches(scorches: &[Scorch]) -> Result<(), Error> {
    if scorches.len() > MAX_SCORCHES {
        return Err(Error::Damaged(format!("it has more than {MAX_SCORCHES} scorch marks")));
    }
    scorches.iter().try_for_each(|scorch| {
        check_range("a scorch mark's centre", &scorch.centre, -MAX_DISTANCE, MAX_DISTANCE)?;
        check_range("a scorch mark's radius", &[scorch.radius], 0.0, MAX_RADIUS.into())
    })
}

fn check_cracks(cells: Vec<CellCracks>) -> Result<Cracks, Error> {
    cells.iter().try_for_each(|(cell, _)| check_range("a cracked cell", cell, -1025.0, 1024.0))?;
    Ok(cells.into_iter().collect())
}

impl World {
    /// The present moment. It shares the trees, so it is quick, and can go to another thread.
    pub fn state(&self) -> State {
        let state_of = |body: &Body| BodyState {
            id: body.id,
            model: body.model().clone(),
            pose: body.pose(),
            velocity: body.velocity(),
            angular_velocity: body.angular_velocity(),
            rest: body.rest,
            spacing: Some(body.solid.pattern.spacing() as u16),
            cracks: body.solid.cracks.cells().collect(),
            load: body.load,
            burdens: body.burdens.as_deref().unwrap_or_default().to_vec(),
            floods: body.floods.as_deref().map(<[_]>::to_vec),
            drive: body.drive(),
            protection: body.protection,
            scorches: body.scorches.to_vec(),
        };
        let Present { matter, globals } = &self.present;
        State {
            model: matter.standing().clone(),
            settings: matter.settings.clone(),
            tick: globals.tick,
            removed_voxels: matter.counts().removed_voxels,
            next_body: matter.counts().next_body,
            bodies: self.bodies().map(state_of).collect(),
            bombs: globals.bombs.clone(),
            scorches: self.scorches().to_vec(),
            load: LoadState::of(matter.as_built(), &globals.load_queue),
            cracks: matter.cracks().cells().collect(),
            shard_loads: globals.shard_loads.to_vec(),
            attachments: matter.attachments().iter().map(|(key, &attachment)| (key, attachment)).collect(),
            next_attachment: matter.counts().next_attachment,
        }
    }

    /// A world that goes on from a state, with no history. The state may come from anywhere: one
    /// that makes no sense is refused.
    pub fn from_state(state: State) -> Result<Self, Error> {
        state.validate()?;
        let State { settings, tick, removed_voxels, next_body, next_attachment, bombs, .. } = state;
        let (as_built, queue) = state.load.check(tick)?;
        let mut bodies = Bodies::default();
        for body in state.bodies {
            let id = body.id;
            if !(1..next_body).contains(&id.0) || bodies.get(id).is_some() {
                return Err(Error::Damaged(format!("body ID {} is out of range, or used twice", id.0)));
            }
            bodies.set(id, Some(body.into_body(&settings)?));
        }
        let (model, cracks) = (with_room_to_build(state.model), check_cracks(state.cracks)?);
        let attachments = attachments::check(state.attachments, next_attachment, &bodies)?;
        let (counts, water_level) =
            (Counts { removed_voxels, next_body, next_attachment }, settings.water_level);
        let mut matter = Matter::new(
            settings,
            (model, cracks, state.scorches.into()),
            as_built,
            bodies,
            attachments,
            counts,
        );
        let mut caches = Caches::default();
        caches.start_over(&mut matter);
        let shard_loads = state.shard_loads.into();
        let globals = Globals { tick, edits: 0, bombs, shard_loads, load_queue: queue.into(), water_level };
        Ok(Self { present: Present { matter, globals }, history: History::default(), caches })
    }
}

/// The same voxels in a tree with the world's bounds, since a body's model can start a world too.
fn with_room_to_build(model: Model) -> Model {
    let mut roomy = Model { palette: model.palette.clone(), ..Model::default() };
    if model.tree.bounds() == roomy.tree.bounds() {
        return model;
    }
    let mut edit = roomy.tree.edit();
    edit.paste(&model.tree, [0; 3], Default::default(), &std::array::from_fn(|id| Id::new(id as u8)));
    edit.finish();
    roomy
}
