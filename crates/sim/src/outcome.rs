//! What a command returns.

use std::fmt;

use ejecta_octree::Material;

use crate::support::MAX_FALLING_BLOCKS;
use crate::{BodyId, Hit, JointId};

/// What a command did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What a shot or a grab struck. `None` for a miss, and for other commands.
    pub hit: Option<Hit>,
    /// The voxels destroyed, in the world and in bodies. Those that only came loose are not here.
    pub removed: Tally,
    /// Set if the command did less than it was asked.
    pub warning: Option<Warning>,
    /// The bodies that were spawned or loosened. Those that fell as a result are not here.
    pub bodies: Vec<BodyId>,
    /// The joint that was made.
    pub joint: Option<JointId>,
}

/// Voxels counted by material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally([u64; Material::ALL.len()]);

impl Tally {
    /// The count of one material.
    pub fn get(&self, material: Material) -> u64 {
        self.0[material.index()]
    }

    /// The count of all materials.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The materials whose count is not zero.
    pub fn iter(&self) -> impl Iterator<Item = (Material, u64)> + use<> {
        Material::ALL.iter().copied().zip(self.0).filter(|&(_, count)| count > 0)
    }

    pub(crate) fn commonest(&self) -> Option<Material> {
        self.iter().max_by_key(|&(_, voxels)| voxels).map(|(material, _)| material)
    }

    pub(crate) fn add(&mut self, material: Material, count: u64) {
        self.0[material.index()] += count;
    }
}

/// Something that the player should be told, though the command was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// No edit is left in the history.
    NothingToUndo,
    /// Nothing has been undone since the last edit.
    NothingToRedo,
    /// The history ended before the rewind did.
    ShortRewind {
        /// The ticks asked for.
        asked: u32,
        /// The ticks gone back.
        done: u32,
    },
    /// The palette was full, so this many colours were merged with their nearest.
    MergedColours(usize),
    /// The search for support gave up, so something very large stays where it is, held or not.
    TooLargeToFall,
    /// No joint was made, because nothing is in this cell of the world.
    NothingToJoin([i32; 3]),
    /// The ray of a grab struck no body.
    NothingToGrab,
    /// The box had no standing voxels, or only bedrock.
    NothingToLoosen,
    /// The model was empty, or would lie wholly outside the world.
    NothingToSpawn,
    /// There was no charge to set off, or none where a delay was to be changed.
    NoCharge,
    /// The ticks that had been rewound ended before the seek did.
    ShortSeek {
        /// The ticks asked for.
        asked: u32,
        /// The ticks gone forward.
        done: u32,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingToUndo => write!(f, "there is nothing to undo"),
            Self::NothingToRedo => write!(f, "there is nothing to redo"),
            Self::ShortRewind { asked, done } => {
                write!(f, "rewound {done} of {asked} ticks: the history goes no further back")
            }
            Self::ShortSeek { asked, done } => {
                write!(
                    f,
                    "went forward {done} of {asked} ticks: no more have been rewound since the last step or edit"
                )
            }
            Self::TooLargeToFall => write!(
                f,
                "a piece of more than {MAX_FALLING_BLOCKS} bricks of 8 x 8 x 8 voxels is too large to fall, and stays \
                 where it is; cut it into smaller ones"
            ),
            Self::NothingToJoin([x, y, z]) => {
                write!(f, "no joint was made: there is no voxel at ({x}, {y}, {z})")
            }
            Self::NothingToGrab => {
                write!(f, "there is nothing loose to grab along that ray; `loosen` makes a body")
            }
            Self::NothingToLoosen => {
                write!(f, "nothing was loosened: the box has no standing voxels but bedrock")
            }
            Self::NothingToSpawn => {
                write!(f, "nothing was spawned: the scene is empty, or lies outside the world")
            }
            Self::NoCharge => write!(f, "no charge is waiting"),
            Self::MergedColours(1) => write!(f, "the palette is full: a colour was merged with its nearest"),
            Self::MergedColours(count) => {
                write!(f, "the palette is full: {count} colours were merged with their nearest")
            }
        }
    }
}
