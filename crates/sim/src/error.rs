//! Why a command, settings or a saved state was refused.

use ejecta_octree::{Block, Id, IdSet, Model, NodeKey};
use glam::Quat;

use crate::limits::MAX_DISTANCE;
use crate::support::MAX_FALLING_BLOCKS;
use crate::{BodyId, JointId, MAX_BOX_SIDE, MAX_RADIUS, MAX_REWIND, Pose};

/// Input that the simulation refuses. Whatever was refused has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A radius above [`MAX_RADIUS`].
    #[error("the radius {0} is too large: use 0 to {MAX_RADIUS}")]
    Radius(u32),
    /// A box with a side above [`MAX_BOX_SIDE`].
    #[error("a side of the box is {0} voxels long: use at most {MAX_BOX_SIDE}, or several boxes")]
    BoxSide(u64),
    /// A rewind above [`MAX_REWIND`].
    #[error("cannot rewind {0} ticks: use at most {MAX_REWIND}")]
    Rewind(u32),
    /// A shot along (0, 0, 0).
    #[error("the direction is zero: give at least one of its three numbers another value")]
    ZeroDirection,
    /// A number that is not finite, or outside its range.
    #[error("{name} is {value:?}: use a number from {min:?} to {max:?}")]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
        /// The least that it may be.
        min: f64,
        /// The most that it may be.
        max: f64,
    },
    /// A body that does not exist, or no longer does.
    #[error("there is no body {}: it may have been destroyed or retired", .0.0)]
    NoSuchBody(BodyId),
    /// A model or a saved state that contradicts itself.
    #[error("the world's data is damaged: {0}")]
    Damaged(String),
    /// A hinge about (0, 0, 0).
    #[error(
        "the hinge's axis is zero: give at least one of its three numbers another value, such as 0 1 0 for a door"
    )]
    ZeroAxis,
    /// A joint that does not exist, or no longer does.
    #[error("there is no joint {}: it may have broken", .0.0)]
    NoSuchJoint(JointId),
    /// A model that is too large to be one body.
    #[error(
        "the model is too large to be one body: it has more than {MAX_FALLING_BLOCKS} bricks of 8 x 8 x 8 voxels"
    )]
    TooLargeToSpawn,
}

/// Refuses any of `values` that is outside `min..=max`, which includes NaN.
pub(crate) fn check_range<T: Copy + Into<f64>>(
    name: &'static str,
    values: &[T],
    min: f64,
    max: f64,
) -> Result<(), Error> {
    match values.iter().map(|&value| value.into()).find(|value| !(min..=max).contains(value)) {
        Some(value) => Err(Error::OutOfRange { name, value, min, max }),
        None => Ok(()),
    }
}

pub(crate) fn check_pose(pose: &Pose) -> Result<(), Error> {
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
