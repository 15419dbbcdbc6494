//! A world as plain data, for saving, and the checks on data that comes back.

use ejecta_octree::{Block, Id, IdSet, Model, NodeKey};
use glam::{DVec3, Quat};

use crate::body::{Motion, Solid};
use crate::command::MAX_COORDINATE;
use crate::error::check_range;
use crate::history::Ledger;
use crate::load::{LoadState, Record};
use crate::tick::MAX_DISTANCE;
use crate::{Body, BodyId, Bomb, Error, MAX_RADIUS, MAX_SCORCHES, Pose, Rest, Scorch, Settings, World};

/// No world gets this far, and counting on from it cannot overflow.
const MAX_COUNT: u64 = 1 << 62;
/// In voxels or radians a second: far more than a body reaches, far less than overflows.
const MAX_SAVED_SPEED: f64 = 1e5;

/// All of a world but its history. A world made from it has the same hash, and bodies in free fall
/// go on bit for bit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// What is standing.
    pub model: Model,
    /// With the switches as they were.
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
    /// At most [`MAX_SCORCHES`], the newest last.
    pub scorches: Vec<Scorch>,
    /// What the ratings of bonds come from, and any collapse under way.
    #[doc(hidden)]
    pub load: LoadState,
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
    /// Of its centre of mass, in voxels a second.
    pub velocity: [f32; 3],
    /// About the world's axes, in radians a second.
    pub angular_velocity: [f32; 3],
    /// How near it is to sleep.
    #[doc(hidden)]
    pub rest: Rest,
    /// How many impacts lie between it and the edit that began its fall.
    #[doc(hidden)]
    pub generation: u8,
}

impl State {
    /// The state of a new world.
    pub fn new(model: Model, settings: Settings) -> Self {
        let (bodies, bombs, scorches, load) = Default::default();
        Self { model, settings, tick: 0, removed_voxels: 0, next_body: 1, bodies, bombs, scorches, load }
    }

    fn validate(&self) -> Result<(), Error> {
        self.settings.validate()?;
        check_palette(&self.model, "the standing model")?;
        if self.tick.max(self.removed_voxels).max(self.next_body) > MAX_COUNT || self.next_body == 0 {
            return Err(Error::Damaged("a counter has an impossible value".into()));
        }
        for bomb in &self.bombs {
            check_range("a bomb's position", &bomb.position, -2.0 * MAX_COORDINATE, 2.0 * MAX_COORDINATE)?;
            check_range("a bomb's velocity", &bomb.velocity, -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        if self.scorches.len() > MAX_SCORCHES {
            return Err(Error::Damaged(format!("it has more than {MAX_SCORCHES} scorch marks")));
        }
        for scorch in &self.scorches {
            check_range("a scorch mark's centre", &scorch.centre, -MAX_DISTANCE, MAX_DISTANCE)?;
            check_range("a scorch mark's radius", &[scorch.radius], 0.0, MAX_RADIUS.into())?;
        }
        Ok(())
    }
}

impl BodyState {
    /// A body that is awake and not yet moving.
    pub fn new(id: BodyId, model: Model, pose: Pose) -> Self {
        let (velocity, angular_velocity, generation) = Default::default();
        Self { id, model, pose, velocity, angular_velocity, rest: Rest::awake(pose), generation }
    }

    fn into_body(self, settings: &Settings) -> Result<Body, Error> {
        let Self { id, model, pose, velocity, angular_velocity, rest, generation } = self;
        check_palette(&model, "a body")?;
        check_pose(&pose)?;
        check_pose(&rest.anchor)?;
        check_range("a body's velocity", &velocity, -MAX_SAVED_SPEED, MAX_SAVED_SPEED)?;
        check_range("a body's angular velocity", &angular_velocity, -MAX_SAVED_SPEED, MAX_SAVED_SPEED)?;
        let solid =
            Solid::weigh(model, settings).ok_or_else(|| Error::Damaged(format!("body {} is empty", id.0)))?;
        let (velocity, spin) = (velocity.into(), angular_velocity.into());
        let motion = Motion { pose, previous_pose: pose, centre: DVec3::ZERO, velocity, spin };
        let mut body = Body { id, aabb: solid.bounds.into(), solid, motion, rest, generation };
        body.place(pose);
        Ok(body)
    }
}

fn check_pose(pose: &Pose) -> Result<(), Error> {
    check_range("a body's pivot", &pose.pivot, -32_768.0, 32_768.0)?;
    check_range("a body's position", &pose.position, -4.0 * MAX_DISTANCE, 4.0 * MAX_DISTANCE)?;
    check_range("the length of a body's rotation", &[Quat::from_array(pose.rotation).length()], 0.999, 1.001)
}

/// Refuses a model that has voxels whose IDs stand for nothing.
pub(crate) fn check_palette(model: &Model, name: &str) -> Result<(), Error> {
    let unnamed: IdSet =
        (0..=255).map(Id::new).filter(|&id| id.is_solid() && model.palette.get(id).is_none()).collect();
    let mut unknown = None;
    model.tree.walk(|node| {
        let is_cell = node.key.level() == NodeKey::CELL_LEVEL;
        if unnamed.contains(node.id) || is_cell && model.tree.cell(node.key.cell()).may_hold(&unnamed) {
            let mut check = |id| unknown = unknown.or(unnamed.contains(id).then_some(id));
            model.tree.blocks(node.key.region(), |block| match block {
                Block::Leaf(_, id) => check(id),
                Block::Brick(_, brick) => brick.for_each_id(|id, _| check(id)),
            });
        }
        !is_cell
    });
    match unknown {
        Some(id) => Err(Error::Damaged(format!("{name} uses ID {}, which its palette lacks", id.get()))),
        None => Ok(()),
    }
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
            generation: body.generation,
        };
        State {
            model: self.model.clone(),
            settings: self.settings.clone(),
            tick: self.ledger.tick,
            removed_voxels: self.ledger.removed_voxels,
            next_body: self.ledger.next_body,
            bodies: self.bodies.iter().map(state_of).collect(),
            bombs: self.ledger.bombs.clone(),
            scorches: self.ledger.scorches.to_vec(),
            load: self.ledger.load.to_state(),
        }
    }

    /// A world that goes on from a state, with no history. The state may come from anywhere: one
    /// that makes no sense is refused.
    pub fn from_state(state: State) -> Result<Self, Error> {
        state.validate()?;
        let State { model, settings, tick, removed_voxels, next_body, bodies, bombs, scorches, load } = state;
        let load = Record::from_state(load, tick)?.into();
        let mut world = Self {
            model: with_room_to_build(model),
            settings,
            ledger: Ledger {
                tick,
                edits: 0,
                pace: Default::default(),
                last_upset: tick,
                removed_voxels,
                next_body,
                bombs,
                scorches: scorches.into(),
                load,
            },
            bodies: Default::default(),
            history: Default::default(),
            physics: None,
            study: None,
            pending: Default::default(),
            events: Vec::new(),
            outcome: Default::default(),
        };
        for body in bodies {
            let id = body.id;
            if !(1..next_body).contains(&id.0) || world.bodies.get(id).is_some() {
                return Err(Error::Damaged(format!("body ID {} is out of range, or used twice", id.0)));
            }
            world.bodies.set(id, Some(body.into_body(&world.settings)?));
            world.pending.body_added(id);
        }
        world.bodies.take_journal();
        Ok(world)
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
