//! Everything that can be done to a world.

use std::sync::Arc;

use ejecta_octree::{Entry, Model, Orientation};

use crate::BodyId;
use crate::error::{Error, check_range};
use crate::limits::{MAX_BOX_SIDE, MAX_COORDINATE, MAX_IMPULSE, MAX_RADIUS, MAX_REWIND, MAX_THROW_SPEED};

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
}

impl Command {
    /// Whether [`Undo`](Self::Undo) stops before this command, even if it changed nothing.
    pub fn is_edit(&self) -> bool {
        use Command::*;
        !matches!(self, Step(_) | Rewind(_) | SetPhysics(_) | SetCollapse(_) | Undo | Redo | Resync)
    }

    /// Checks all that can be checked without a world.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Ball { centre, radius, .. } | Self::Blast { centre, radius } => {
                check_place(centre)?;
                check_radius(*radius)
            }
            Self::Box { corners: [a, b], .. } => {
                check_place(a)?;
                check_place(b)?;
                let longest = (0..3).map(|axis| u64::from(a[axis].abs_diff(b[axis])) + 1).max();
                match longest {
                    Some(side) if side > u64::from(MAX_BOX_SIDE) => Err(Error::BoxSide(side)),
                    _ => Ok(()),
                }
            }
            Self::Shoot { origin, direction, radius, .. } => {
                check_place(origin)?;
                check_range("the direction", direction, f64::MIN, f64::MAX)?;
                if *direction == [0.0; 3] {
                    return Err(Error::ZeroDirection);
                }
                check_radius(*radius)
            }
            Self::Stamp { at, .. } => check_place(at),
            Self::Throw { origin, velocity } => {
                check_place(origin)?;
                check_range("the velocity", velocity, -MAX_THROW_SPEED, MAX_THROW_SPEED)
            }
            Self::Push { point, impulse, .. } => {
                check_place(point)?;
                check_range("the impulse", impulse, -MAX_IMPULSE, MAX_IMPULSE)
            }
            Self::Rewind(ticks) if *ticks > MAX_REWIND => Err(Error::Rewind(*ticks)),
            _ => Ok(()),
        }
    }
}

fn check_place<T: Copy + Into<f64>>(place: &[T; 3]) -> Result<(), Error> {
    check_range("a coordinate", place, -MAX_COORDINATE, MAX_COORDINATE)
}

fn check_radius(radius: u32) -> Result<(), Error> {
    if radius > MAX_RADIUS { Err(Error::Radius(radius)) } else { Ok(()) }
}
