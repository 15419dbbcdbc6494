//! How a simulation tells a mesher about its models, so that neither depends on the other.

use crate::{Changes, Model};

/// Names a model whose meshes are drawn with one transform: the world, a body or a preview.
///
/// Bodies count up from 1, so count volumes of your own down from `u64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VolumeId(pub u64);

impl VolumeId {
    /// The standing world.
    pub const WORLD: Self = Self(0);
}

/// What has become of a volume.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum VolumeChange<'a> {
    /// It is new, or all of it has been replaced.
    Added(&'a Model),
    /// The changes have left it as this model.
    Edited(&'a Model, &'a Changes),
    /// It is gone.
    Removed,
}
