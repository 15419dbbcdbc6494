//! Clean cuts of any simple shape, through the standing world and bodies alike.

use ejecta_octree::{Mask, Material, Model, Overlap, Region, Shape};
use glam::{DQuat, DVec3};

use super::{Ejecta, cut_ropes, excavate};
use crate::Pose;
use crate::error::{Error, check_range};
use crate::geometry::bits::mask_where;
use crate::geometry::{Aabb, Cut, voxel_centre};
use crate::limits::{MAX_BOX_SIDE, MAX_COORDINATE, MAX_RADIUS};
use crate::matter::Matter;
use crate::shard::Condition;

/// A shape to [carve](crate::Command::Carve): all that is within `radius` of a box. It takes the voxels whose middles
/// it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// The middle of the box.
    pub centre: [f64; 3],
    /// Half of the box's sides, which may be zero.
    pub half_size: [f64; 3],
    /// How the box is turned: a unit quaternion, as x, y, z, w.
    pub rotation: [f64; 4],
    /// At most [`MAX_RADIUS`].
    pub radius: f64,
}

impl Brush {
    /// A ball.
    pub fn ball(centre: [f64; 3], radius: f64) -> Self {
        Self { radius, ..Self::cuboid(centre, [0.0; 3], DQuat::IDENTITY.into()) }
    }

    /// All that is within `radius` of the line between two points: the path of a beam, or of a saw.
    pub fn capsule(ends: [[f64; 3]; 2], radius: f64) -> Self {
        let [from, to] = ends.map(DVec3::from);
        let rotation = DQuat::from_rotation_arc(DVec3::X, (to - from).normalize_or(DVec3::X));
        Self {
            radius,
            ..Self::cuboid(from.midpoint(to).into(), [from.distance(to) / 2.0, 0.0, 0.0], rotation.into())
        }
    }

    /// A box at any angle.
    pub fn cuboid(centre: [f64; 3], half_size: [f64; 3], rotation: [f64; 4]) -> Self {
        Self { centre, half_size, rotation, radius: 0.0 }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("a coordinate", &self.centre, -MAX_COORDINATE, MAX_COORDINATE)?;
        check_range("half of a brush's side", &self.half_size, 0.0, f64::from(MAX_BOX_SIDE) / 2.0)?;
        check_range("the length of a brush's rotation", &[self.turn().length()], 0.999, 1.001)?;
        check_range("a brush's radius", &[self.radius], 0.0, MAX_RADIUS.into())
    }

    fn turn(&self) -> DQuat {
        DQuat::from_array(self.rotation)
    }

    /// The signed distance from its surface.
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        let beyond = (self.turn().conjugate() * (point - DVec3::from(self.centre))).abs()
            - DVec3::from(self.half_size);
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }

    fn aabb(&self) -> Aabb {
        let half = glam::DMat3::from_quat(self.turn()).abs() * DVec3::from(self.half_size) + self.radius;
        Aabb { min: DVec3::from(self.centre) - half, max: DVec3::from(self.centre) + half }
    }

    /// What it takes from a model that lies at `pose`.
    fn cut(&self, model: &Model, pose: &Pose) -> Cut {
        let rotation = (pose.turn().inverse() * self.turn()).normalize().into();
        let local = Solid(Self { centre: pose.unapply(self.centre), rotation, ..*self });
        Cut::of_shape(&model.tree, &local, &model.palette.ids_of(Material::Bedrock))
    }
}

/// A brush as a set of voxels.
struct Solid(Brush);

impl Shape for Solid {
    fn bounds(&self) -> Region {
        self.0.aabb().voxels()
    }

    fn overlap(&self, node: Region) -> Overlap {
        let centres = Aabb::from(node).grown(-0.5);
        match (self.0.distance(centres.centre()), centres.half_size().length()) {
            (distance, reach) if distance > reach => Overlap::Outside,
            (distance, reach) if distance < -reach => Overlap::Inside,
            _ => Overlap::Crossing,
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        mask_where(brick_min, |voxel| self.0.distance(voxel_centre(voxel)) <= 0.0)
    }
}

pub(crate) fn carve(matter: &mut Matter, brush: &Brush) {
    cut_ropes(matter, brush);
    let near = matter.bodies().near(brush.aabb()).filter(|body| !body.protection.from_damage);
    let cuts: Vec<_> = near.map(|body| (body.id, brush.cut(body.model(), &body.pose()))).collect();
    for (id, cut) in cuts {
        excavate(matter, Some(id), &cut, Ejecta::NONE, Condition::Cracked);
    }
    excavate(matter, None, &brush.cut(matter.standing(), &Pose::IDENTITY), Ejecta::NONE, Condition::Cracked);
}
