//! Everything that can be done to a world.

use std::sync::Arc;

use ejecta_octree::{Entry, Model, Orientation};

use crate::error::{Error, check_range};
use crate::limits::{
    MAX_BOX_SIDE, MAX_COORDINATE, MAX_DELAY, MAX_FORCE, MAX_IMPULSE, MAX_RADIUS, MAX_REWIND, MAX_THROW_SPEED,
    MAX_TIMELINE,
};
use crate::settings::check_water_level;
use crate::{BodyId, Brush, Drive, JointId, JointKind, Protection};

/// A weapon that strikes along a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tool {
    /// Leaves a clean ball of air in anything but bedrock.
    Drill,
    /// A small blast.
    Rifle,
    /// A large blast.
    Rocket,
}

impl Tool {
    /// Every tool.
    pub const ALL: &[Self] = &[Self::Drill, Self::Rifle, Self::Rocket];

    /// Its name in scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drill => "drill",
            Self::Rifle => "rifle",
            Self::Rocket => "rocket",
        }
    }

    /// The tool with this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name().eq_ignore_ascii_case(name))
    }

    /// The radius to use when the player has chosen none.
    pub fn default_radius(self) -> u32 {
        match self {
            Self::Drill => 4,
            Self::Rifle => 3,
            Self::Rocket => 16,
        }
    }
}

/// A change to a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Sets the standing voxels within `radius` of `centre`, whatever was there.
    Ball {
        /// The middle voxel.
        centre: [i32; 3],
        /// The radius is at most [`MAX_RADIUS`].
        radius: u32,
        /// `None` is air.
        fill: Option<Entry>,
    },
    /// Sets the standing voxels of a box, whatever was there.
    Box {
        /// Opposite corners, both included, in any order.
        corners: [[i32; 3]; 2],
        /// `None` is air.
        fill: Option<Entry>,
    },
    /// An explosion, which takes more of soft materials than of hard ones and throws debris.
    Blast {
        /// The middle voxel.
        centre: [i32; 3],
        /// Nothing farther is taken. At most [`MAX_RADIUS`].
        radius: u32,
    },
    /// Strikes the first voxel along a ray, of the world or of a body. A miss does nothing.
    Shoot {
        /// What happens there.
        tool: Tool,
        /// Where the ray starts.
        origin: [f64; 3],
        /// Which way the ray goes. It may have any length but zero.
        direction: [f64; 3],
        /// The radius of the hole or the blast, at most [`MAX_RADIUS`].
        radius: u32,
    },
    /// Copies a model's solid voxels into the world.
    Stamp {
        /// The blueprint.
        model: Arc<Model>,
        /// Where its [anchor](crate::stamp_anchor) lands.
        at: [i32; 3],
        /// Applied to offsets from the anchor.
        orientation: Orientation,
    },
    /// Throws a bomb, which explodes on the first thing that it meets.
    Throw {
        /// Where it starts.
        origin: [f64; 3],
        /// Its velocity, in voxels a second.
        velocity: [f64; 3],
    },
    /// Gives a body an impulse, and wakes it.
    Push {
        /// The body.
        body: BodyId,
        /// Where it is pushed, in the world.
        point: [f64; 3],
        /// In kg · voxels a second: the body's mass times its change of velocity.
        impulse: [f64; 3],
    },
    /// Runs this many ticks.
    Step(u32),
    /// Goes back this many ticks, and takes back the edits made among them. At most [`MAX_REWIND`].
    Rewind(u32),
    /// Sets [`Settings::physics`](crate::Settings::physics).
    SetPhysics(bool),
    /// Sets [`Settings::collapse`](crate::Settings::collapse).
    SetCollapse(bool),
    /// Goes back to the moment before the last edit.
    Undo,
    /// Goes forward to the moment of the last undo.
    Redo,
    /// Drops all that a [`State`](crate::State) does not hold: contacts, shards and any analysis of loads. From here
    /// the world goes on bit for bit as one that is opened from its state, so another player can join. It keeps the
    /// history, and the next tick is slower.
    Resync,
    /// Takes the voxels within a shape out of the standing world and out of bodies, but for bedrock. It cuts ropes too.
    Carve(Brush),
    /// Makes a body of each connected piece of the standing voxels in a box, but for bedrock.
    Loosen {
        /// Opposite corners, both included, in any order.
        corners: [[i32; 3]; 2],
    },
    /// As [`Stamp`](Self::Stamp), but the model arrives as one body, whose own model has the coordinates that it
    /// arrived at.
    Spawn {
        /// The blueprint.
        model: Arc<Model>,
        /// Where its [anchor](crate::stamp_anchor) lands.
        at: [i32; 3],
        /// Applied to offsets from the anchor.
        orientation: Orientation,
        /// In voxels a second.
        velocity: [f64; 3],
    },
    /// Takes a body away with no chips. Its voxels count as removed.
    Remove(BodyId),
    /// Joins what is in one cell of the world to what is in another: bodies, the standing world, or the ground at
    /// y = −1. The joint follows the pieces that hold those voxels, and is gone when one of them is.
    Join {
        /// The two cells.
        voxels: [[i32; 3]; 2],
        /// What the joint allows.
        kind: JointKind,
        /// The force at which it breaks, in newtons. `None` goes by the weaker of the two materials.
        strength: Option<f32>,
    },
    /// Takes a joint away.
    Unjoin(JointId),
    /// Places a charge, which sticks to the nearest voxel within about one, of a body or of the standing world.
    Charge {
        /// The middle voxel of its blast.
        at: [i32; 3],
        /// The radius of its blast, at most [`MAX_RADIUS`].
        radius: u32,
        /// The ticks from [`Detonate`](Self::Detonate) to its blast, at most [`MAX_DELAY`].
        delay: u32,
    },
    /// Gives another delay to the nearest charge within two voxels. It is no edit.
    SetDelay {
        /// Where the charge is.
        at: [i32; 3],
        /// In ticks, at most [`MAX_DELAY`].
        delay: u32,
    },
    /// Sets off every charge. Each blasts once its delay is over, and those with none at once.
    Detonate,
    /// Sets [`Settings::water_level`](crate::Settings::water_level).
    SetWater(Option<f32>),
    /// Takes hold of the body that a ray strikes, at that point, and lets go of any other. It is no edit.
    Grab {
        /// Where the ray starts.
        origin: [f64; 3],
        /// Which way the ray goes. It may have any length but zero.
        direction: [f64; 3],
    },
    /// From now on the held point is pulled toward this one, with at most the weight of 3,000 voxels of water along each
    /// axis. It is no edit.
    Carry([f64; 3]),
    /// Lets go, and throws the body toward a velocity as far as 0.4 s of that force can. It is no edit.
    Release(Option<[f64; 3]>),
    /// Leans for one tick on the body that is at a point, as a [`Walker`](crate::Walker) does. It is no edit.
    Shove {
        /// Where it is pushed, in the world.
        point: [f64; 3],
        /// The push ends once that point is this fast, in voxels a second.
        velocity: [f64; 3],
    },
    /// From now on a body is pulled toward a pose, or with `None` is free again. It is no edit.
    Drive {
        /// The body. If it breaks, its largest piece is driven on.
        body: BodyId,
        /// Where to, and how hard.
        drive: Option<Drive>,
    },
    /// Sets what a body is safe from. It is no edit.
    Protect {
        /// The body.
        body: BodyId,
        /// What it is safe from.
        protection: Protection,
    },
    /// Goes back this many ticks if it is negative, and else forward through ticks that have been rewound, with the
    /// edits among them. Those are kept until the next tick, edit, undo or redo.
    #[doc(alias = "scrub")]
    Seek(i32),
    /// Sets how many ticks the history keeps, as far as its budget allows: from [`MAX_REWIND`], which is the default, to
    /// [`MAX_TIMELINE`](crate::MAX_TIMELINE). Like the history, it is no part of a [`State`](crate::State).
    SetTimeline(u32),
}

impl Command {
    /// Whether [`Undo`](Self::Undo) stops before this command, even if it changed nothing.
    pub fn is_edit(&self) -> bool {
        use Command::*;
        let is_time = matches!(self, Step(_) | Rewind(_) | Seek(_) | SetTimeline(_) | Undo | Redo | Resync);
        let is_switch =
            matches!(self, SetPhysics(_) | SetCollapse(_) | SetWater(_) | SetDelay { .. } | Protect { .. });
        let is_driving = matches!(self, Grab { .. } | Carry(_) | Release(_) | Shove { .. } | Drive { .. });
        !(is_time || is_switch || is_driving)
    }

    /// Checks all that can be checked without a world.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Ball { centre, radius, .. } | Self::Blast { centre, radius } => {
                check_place(centre)?;
                check_radius(*radius)
            }
            Self::Box { corners: [a, b], .. } | Self::Loosen { corners: [a, b] } => {
                check_place(a)?;
                check_place(b)?;
                let longest = (0..3).map(|axis| u64::from(a[axis].abs_diff(b[axis])) + 1).max();
                match longest {
                    Some(side) if side > u64::from(MAX_BOX_SIDE) => Err(Error::BoxSide(side)),
                    _ => Ok(()),
                }
            }
            Self::Shoot { origin, direction, radius, .. } => {
                check_ray(origin, direction)?;
                check_radius(*radius)
            }
            Self::Stamp { at, .. } => check_place(at),
            Self::Throw { origin: point, velocity } | Self::Shove { point, velocity } => {
                check_place(point).and(check_velocity(velocity))
            }
            Self::Push { point, impulse, .. } => {
                check_place(point)?;
                check_range("the impulse", impulse, -MAX_IMPULSE, MAX_IMPULSE)
            }
            Self::Rewind(ticks) if *ticks > MAX_REWIND => Err(Error::Rewind(*ticks)),
            Self::SetTimeline(ticks) => {
                check_range("the timeline", &[*ticks], MAX_REWIND.into(), MAX_TIMELINE.into())
            }
            Self::Carve(brush) => brush.validate(),
            Self::Spawn { at, velocity, .. } => check_place(at).and(check_velocity(velocity)),
            Self::Join { voxels, kind, strength } => {
                voxels.iter().try_for_each(check_place)?;
                kind.validate().and(check_range("the joint's strength", strength.as_slice(), 0.0, MAX_FORCE))
            }
            Self::Charge { at, radius, delay } => {
                check_place(at).and(check_radius(*radius)).and(check_delay(*delay))
            }
            Self::SetDelay { at, delay } => check_place(at).and(check_delay(*delay)),
            Self::SetWater(level) => check_water_level(*level),
            Self::Grab { origin, direction } => check_ray(origin, direction),
            Self::Carry(target) => check_place(target),
            Self::Release(Some(velocity)) => check_velocity(velocity),
            Self::Drive { drive: Some(drive), .. } => drive.validate(),
            _ => Ok(()),
        }
    }
}

fn check_ray(origin: &[f64; 3], direction: &[f64; 3]) -> Result<(), Error> {
    check_place(origin)?;
    check_range("the direction", direction, f64::MIN, f64::MAX)?;
    if *direction == [0.0; 3] { Err(Error::ZeroDirection) } else { Ok(()) }
}

fn check_velocity(velocity: &[f64; 3]) -> Result<(), Error> {
    check_range("the velocity", velocity, -MAX_THROW_SPEED, MAX_THROW_SPEED)
}

pub(crate) fn check_delay(delay: u32) -> Result<(), Error> {
    check_range("the delay", &[delay], 0.0, MAX_DELAY.into())
}

pub(crate) fn check_place<T: Copy + Into<f64>>(place: &[T; 3]) -> Result<(), Error> {
    check_range("a coordinate", place, -MAX_COORDINATE, MAX_COORDINATE)
}

pub(crate) fn check_radius(radius: u32) -> Result<(), Error> {
    if radius > MAX_RADIUS { Err(Error::Radius(radius)) } else { Ok(()) }
}
