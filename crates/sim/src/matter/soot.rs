//! Scorch marks, which go with the voxels that they blacken.

use std::sync::Arc;

use ejecta_octree::Region;
use glam::{DVec3, Vec3};

use super::Matter;
use crate::BodyId;
use crate::geometry::Aabb;

/// How many scorch marks the standing world keeps, and each body. The oldest go first.
pub const MAX_SCORCHES: usize = 64;
/// No soot lies farther from its blast than this many radii.
const REACH: f64 = 2.0;
/// What the history holds for each mark.
const SCORCH_BYTES: usize = 16;

/// Where a blast has blackened the standing world or a body. It changes no voxel: a renderer draws it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scorch {
    /// The middle of the blast, in the coordinates of the model that it marks.
    pub centre: [f32; 3],
    /// The blast's radius.
    pub radius: f32,
}

impl Scorch {
    /// The mark of a blast with this middle and radius.
    pub fn new(centre: [f32; 3], radius: f32) -> Self {
        Self { centre, radius }
    }

    fn reaches(&self, bounds: Region) -> bool {
        let centre = Vec3::from(self.centre).as_dvec3();
        Aabb::from(bounds).nearest(centre).distance(centre) <= REACH * f64::from(self.radius.max(1.0))
    }
}

/// The newest last.
pub(crate) type Scorches = Arc<[Scorch]>;

impl Matter {
    /// The marks on a body, or with `None` on the standing world.
    pub(crate) fn scorches(&self, body: Option<BodyId>) -> &[Scorch] {
        match body {
            Some(id) => self.bodies.get(id).map_or(&[], |body| &body.scorches),
            None => &self.scorches,
        }
    }

    /// Marks a body, or with `None` the standing world, with a blast at a point of the world.
    pub(crate) fn scorch(&mut self, body: Option<BodyId>, centre: DVec3, radius: u32) {
        let mark = Scorch::new(self.pose_of(body).to_model(centre).as_vec3().into(), radius as f32);
        let old = self.scorches(body);
        let marks: Scorches =
            old[old.len().saturating_sub(MAX_SCORCHES - 1)..].iter().copied().chain([mark]).collect();
        self.retain_bytes(marks.len() * SCORCH_BYTES);
        match body {
            Some(id) => self.bodies.update(id, |body| body.scorches = marks),
            None => self.scorches = marks,
        }
    }

    /// The marks that a piece within `bounds` takes with it as it leaves a body, or the standing world.
    pub(super) fn scorches_within(&self, parent: Option<BodyId>, bounds: Region) -> Scorches {
        let marks: Vec<_> =
            self.scorches(parent).iter().filter(|mark| mark.reaches(bounds)).copied().collect();
        // The default is shared, and most pieces are clean.
        if marks.is_empty() { Scorches::default() } else { marks.into() }
    }
}
