//! Where a body lies.

use ejecta_octree::Region;
use glam::{DMat3, DMat4, DQuat, DVec3, IVec3, Quat, Vec3};

/// Maps a body's voxels into the world: `world = rotation · (p − pivot) + position`.
///
/// A body's voxels keep the coordinates that they had while they stood. The pivot lies among them,
/// so that single precision is enough far from the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// A voxel corner, in the body's model.
    pub pivot: [i32; 3],
    /// Where the pivot is, in the world.
    pub position: [f32; 3],
    /// A unit quaternion, as x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// The pose of the standing world.
    pub const IDENTITY: Self = Self { pivot: [0; 3], position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    /// Takes a point of the model into the world.
    pub fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        self.to_world(point.into()).into()
    }

    /// Takes a point of the world into the model.
    pub fn unapply(&self, point: [f64; 3]) -> [f64; 3] {
        self.to_model(point.into()).into()
    }

    /// The `t` of `world = rotation · p + t`.
    pub fn translation(&self) -> [f64; 3] {
        self.apply([0.0; 3])
    }

    /// The same map as a matrix, by columns.
    pub fn matrix(&self) -> [[f64; 4]; 4] {
        DMat4::from_rotation_translation(self.turn(), self.translation().into()).to_cols_array_2d()
    }

    /// The pose at `t`, from 0 (this one) to 1 (`later`).
    pub fn interpolate(&self, later: &Self, t: f32) -> Self {
        let from = self.about(later.pivot);
        Self {
            pivot: later.pivot,
            position: Vec3::from(from.position).lerp(later.position.into(), t).into(),
            rotation: Quat::from_array(from.rotation).slerp(Quat::from_array(later.rotation), t).into(),
        }
    }

    pub(crate) fn turn(&self) -> DQuat {
        Quat::from_array(self.rotation).as_dquat().normalize()
    }

    pub(crate) fn to_world(self, point: DVec3) -> DVec3 {
        self.turn() * (point - IVec3::from(self.pivot).as_dvec3()) + Vec3::from(self.position).as_dvec3()
    }

    pub(crate) fn to_model(self, point: DVec3) -> DVec3 {
        let offset = point - Vec3::from(self.position).as_dvec3();
        self.turn().inverse() * offset + IVec3::from(self.pivot).as_dvec3()
    }

    /// The same map, written about another pivot.
    pub(crate) fn about(&self, pivot: [i32; 3]) -> Self {
        let position = self.to_world(IVec3::from(pivot).as_dvec3()).as_vec3().into();
        Self { pivot, position, rotation: self.rotation }
    }

    /// The box around a region of the model, in the world.
    pub(crate) fn enclose(&self, region: Region) -> Aabb {
        let local = Aabb::from(region);
        let half = DMat3::from_quat(self.turn()).abs() * local.half_size();
        let centre = self.to_world(local.centre());
        Aabb { min: centre - half, max: centre + half }
    }
}

/// A box along the axes, with corners anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub(crate) fn around(centre: DVec3, half_size: f64) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// With opposite corners in any order.
    pub(crate) fn between(corners: [[f64; 3]; 2]) -> Self {
        let [a, b] = corners.map(DVec3::from);
        Self { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub(crate) fn half_size(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box that this one passes through as it moves.
    pub(crate) fn swept(&self, motion: DVec3) -> Self {
        Self { min: self.min + motion.min(DVec3::ZERO), max: self.max + motion.max(DVec3::ZERO) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub(crate) fn nearest(&self, point: DVec3) -> DVec3 {
        point.clamp(self.min, self.max)
    }

    /// How far its farthest corner is from a point.
    pub(crate) fn farthest_from(&self, point: DVec3) -> f64 {
        (point - self.min).max(self.max - point).length()
    }

    /// The voxels that it reaches into.
    pub(crate) fn voxels(&self) -> Region {
        Region::new(self.min.floor().as_ivec3().into(), self.max.ceil().as_ivec3().into())
    }
}

impl From<Region> for Aabb {
    fn from(region: Region) -> Self {
        Self { min: IVec3::from(region.min).as_dvec3(), max: IVec3::from(region.max).as_dvec3() }
    }
}

/// The middle of a voxel.
pub(crate) fn voxel_centre(voxel: [i32; 3]) -> DVec3 {
    IVec3::from(voxel).as_dvec3() + 0.5
}
