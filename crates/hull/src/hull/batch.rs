//! What a hull hands to a renderer.

use std::sync::Arc;

use ejecta_octree::Palette;

use crate::{Mesh, MeshKey, VolumeId};

/// Updates that belong in one frame. Apply batches whole, and in order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// True if the batch answers edits, additions and removals; false for meshes that were built in the background.
    pub is_edit: bool,
    /// What to do, in order.
    pub updates: Vec<Update>,
}

impl Batch {
    /// A batch of your own updates, which is not marked as an edit.
    pub fn new(updates: Vec<Update>) -> Self {
        Self { is_edit: false, updates }
    }
}

/// One change to what is drawn. A kind that you do not know can be ignored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update {
    /// A volume is new, or has a new palette.
    Volume(VolumeId, Palette),
    /// A mesh is new, or replaces the one with its key. Only a coarse one can be empty.
    Mesh(MeshKey, Arc<Mesh>),
    /// A full-detail mesh has no quads left.
    RemoveMesh(MeshKey),
    /// A volume and all its meshes are gone.
    RemoveVolume(VolumeId),
    /// A volume has been replaced: its meshes of every level are gone, and new ones follow.
    Cleared(VolumeId),
}

/// The size of a volume's full-detail surface.
#[doc(alias = "MeshStats")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The surface's area, in unit faces.
    pub faces: u64,
    /// The number of quads that cover the surface.
    pub quads: u64,
    /// The number of meshes that hold a surface quad.
    pub meshes: u64,
}

impl Totals {
    pub(super) fn of(mesh: &Mesh) -> Self {
        Self {
            faces: mesh.face_count(),
            quads: mesh.quad_count() as u64,
            meshes: u64::from(mesh.quad_count() > 0),
        }
    }
}
