//! The ragged hole of a blast, which is wider in soft materials.

use ejecta_octree::{Mask, Material, Model, Overlap, Region, Shape};
use glam::{DVec3, Vec3};

use crate::geometry::bits::mask_where;
use crate::geometry::{Aabb, Cut, unit_noise, voxel_centre};

/// How far the wall of a crater may fall short of its radius, as a share of that and in voxels.
const RAGGED_SHARE: f64 = 0.25;
const MAX_RAGGED_DEPTH: f64 = 5.0;

/// The voxels that a crater takes from a model. `radius_in` gives its radius in each material, or
/// `None` for no harm. Bedrock is never harmed.
pub(crate) fn crater(
    model: &Model,
    centre: DVec3,
    seed: u32,
    radius_in: impl Fn(Material) -> Option<f64>,
) -> Cut {
    let shapes: [_; Material::ALL.len()] = std::array::from_fn(|index| {
        let material = Material::ALL[index];
        let radius = radius_in(material).filter(|_| material != Material::Bedrock)?;
        Some(RaggedBall { centre, radius, depth: (radius * RAGGED_SHARE).min(MAX_RAGGED_DEPTH), seed })
    });
    let Some(widest) = shapes.iter().flatten().max_by(|a, b| a.radius.total_cmp(&b.radius)) else {
        return Cut::default();
    };
    Cut::of_shapes(&model.tree, widest, |id| shapes[model.palette.get(id)?.material.index()].as_ref())
}

/// A ball whose radius varies with the direction. Every voxel of it can see the centre, so it
/// leaves few specks hanging in the hole.
struct RaggedBall {
    centre: DVec3,
    radius: f64,
    /// The radius is between `radius − depth` and `radius`.
    depth: f64,
    seed: u32,
}

impl RaggedBall {
    /// From 0 to 1, and the same across each patch of a cube around the centre.
    fn roughness(&self, offset: Vec3) -> f32 {
        let patch = (offset * (2.9 / offset.abs().max_element()) + 3.0).as_uvec3();
        unit_noise(self.seed, patch.x + 8 * patch.y + 64 * patch.z)
    }
}

impl Shape for RaggedBall {
    fn bounds(&self) -> Region {
        Aabb::around(self.centre, self.radius + 0.5).voxels()
    }

    fn overlap(&self, node: Region) -> Overlap {
        let centres = Aabb::from(node).grown(-0.5);
        let farthest = (self.centre - centres.min).abs().max((self.centre - centres.max).abs());
        if centres.nearest(self.centre).distance(self.centre) > self.radius {
            Overlap::Outside
        } else if farthest.length() <= self.radius - self.depth {
            Overlap::Inside
        } else {
            Overlap::Crossing
        }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        match self.overlap(Region::new([0; 3], [8; 3]).translated(brick_min)) {
            Overlap::Outside => return Mask::EMPTY,
            Overlap::Inside => return Mask::FULL,
            Overlap::Crossing => {}
        }
        let first = (voxel_centre(brick_min) - self.centre).as_vec3();
        let (radius, depth) = (self.radius as f32, self.depth as f32);
        mask_where([0; 3], |voxel| {
            let offset = first + Vec3::from(voxel.map(|c| c as f32));
            let within = |radius: f32| offset.length_squared() <= radius * radius;
            within(radius) && (within(radius - depth) || within(radius - depth * self.roughness(offset)))
        })
    }
}
