//! The shapes that stand for voxels in rapier.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use ejecta_octree::Region;
use glam::{DVec3, IVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, ConvexPolyhedron, MassProperties, SharedShape,
};
use rustc_hash::FxHashMap;

use super::cuboids::{self, MAX_EDGE};
use super::polytope::Polytope;
use super::{Shard, is_ductile};
use crate::geometry::Aabb;
use crate::{Properties, Settings, parallel};

/// A ductile shard that takes more cuboids than this gets a hull all the same.
const MOST_CUBOIDS: usize = 16;
/// Shards with a side this long are cubes of the octree, and large enough for debris to lie in.
const ROOM_EDGES: RangeInclusive<i32> = 64..=128;
const MOST_ROOM_CUBOIDS: usize = 96;
/// Rough ground is mostly cuboids with edges up to this long, and allocating each is a large part of its cost.
const SHARED_EDGE: i32 = 8;

pub(crate) struct Collider {
    pub(crate) shape: SharedShape,
    /// Where the shape's origin is, in the model.
    pub(crate) origin: DVec3,
    /// Made when the debugging view first asks.
    edges: OnceLock<Box<[[[f32; 3]; 2]]>>,
}

impl Collider {
    /// A shard's convex hull. Cuboids would lock into each other's steps, and hold a broken wall up.
    ///
    /// A ductile shard never breaks out of an overlap, and may be a hook or a ring, so it keeps its exact shape.
    /// So does a huge, hollow one, which has no steps, and whose hull would fill the corner of a room.
    pub(crate) fn of_shard<'a>(shard: &'a Shard, settings: &Settings) -> &'a Self {
        shard.collider.get_or_init(|| {
            let longest = shard.bounds.size().into_iter().fold(0, i32::max);
            let is_room =
                ROOM_EDGES.contains(&longest) && 2 * shard.voxels.voxel_count() < shard.bounds.volume();
            if is_room || longest <= MAX_EDGE && is_ductile(shard.material, settings) {
                let boxes = cuboids::of_cut(&shard.voxels, shard.bounds);
                if boxes.len() <= if is_room { MOST_ROOM_CUBOIDS } else { MOST_CUBOIDS } {
                    return Self::of_boxes(&boxes);
                }
            }
            let origin = (IVec3::from(shard.bounds.min) + IVec3::from(shard.bounds.max)) / 2;
            Self::new(SharedShape::new(Polytope::of(shard, origin)), origin.as_dvec3())
        })
    }

    /// Makes the colliders that these shards lack, on all threads if that is a building's worth.
    pub(crate) fn prepare(shards: &[Arc<Shard>], settings: &Settings) {
        let missing: Vec<_> = shards.iter().filter(|shard| shard.collider.get().is_none()).collect();
        parallel::map(&missing, 16, |shard| _ = Self::of_shard(shard, settings));
    }

    /// There must be at least one box.
    pub(crate) fn of_boxes(boxes: &[Region]) -> Self {
        let origin = Aabb::from(boxes[0]).centre();
        let part = |&region: &Region| {
            (Pose::from_translation((Aabb::from(region).centre() - origin).as_vec3()), cuboid(region.size()))
        };
        let shape = match boxes {
            [only] => part(only).1,
            _ => SharedShape::compound(boxes.iter().map(part).collect()),
        };
        Self::new(shape, origin)
    }

    fn new(shape: SharedShape, origin: DVec3) -> Self {
        Self { shape, origin, edges: OnceLock::new() }
    }

    /// A point well within it, in the model.
    pub(crate) fn middle(&self) -> DVec3 {
        let mean = |hull: &Polytope| hull.points().iter().sum::<Vec3>() / hull.points().len() as f32;
        // That of cuboids is their origin, which is the middle of the first.
        self.origin + self.shape.as_shape().map_or(Vec3::ZERO, mean).as_dvec3()
    }

    /// The corners of each of its convex parts, in the model.
    pub(crate) fn convex_parts(&self) -> Vec<Vec<Vec3>> {
        let mut parts = match (self.shape.as_shape::<Polytope>(), self.shape.as_compound()) {
            (Some(hull), _) => vec![hull.points().to_vec()],
            (_, Some(boxes)) => boxes.aabbs().iter().map(|part| part.vertices().to_vec()).collect(),
            _ => vec![self.shape.compute_local_aabb().vertices().to_vec()],
        };
        parts.iter_mut().flatten().for_each(|point| *point += self.origin.as_vec3());
        parts
    }

    /// The edges of its convex parts, in the model.
    pub(crate) fn edges(&self) -> &[[[f32; 3]; 2]] {
        self.edges.get_or_init(|| {
            let (mut parts, origin) = (self.convex_parts(), self.origin.as_vec3());
            parts.iter_mut().flatten().for_each(|point| *point -= origin);
            let mut edges = Vec::new();
            for hull in parts.iter().filter_map(|points| ConvexPolyhedron::from_convex_hull(points)) {
                // The diagonals of flat faces are edges too, but of no face.
                let borders = BTreeSet::from_iter(hull.edges_adj_to_face()).into_iter();
                let corner = |index: u32| (hull.points()[index as usize] + origin).to_array();
                edges.extend(borders.map(|&edge| hull.edges()[edge as usize].vertices.map(corner)));
            }
            edges.into()
        })
    }

    /// For a rigid body whose origin is at the point `pivot` of the model.
    pub(crate) fn builder(&self, pivot: [i32; 3], surface: &Properties) -> ColliderBuilder {
        let translation = (self.origin - IVec3::from(pivot).as_dvec3()).as_vec3();
        // Rapier skips only a mass that is zero and centred on the body's origin. It would add any other to the
        // body's, and find the principal axes again with the platform's own trigonometry.
        let nothing = MassProperties::new(-translation, 0.0, Vec3::ZERO);
        with_surface(self.shape.clone(), surface).translation(translation).mass_properties(nothing)
    }
}

/// A collider with a material's friction and bounce.
pub(crate) fn with_surface(shape: SharedShape, surface: &Properties) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .friction(surface.friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution(surface.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

fn cuboid(size: [i32; 3]) -> SharedShape {
    fn new(size: [i32; 3]) -> SharedShape {
        let [x, y, z] = size.map(|edge| edge as f32 / 2.0);
        SharedShape::cuboid(x, y, z)
    }
    static SHARED: LazyLock<FxHashMap<[i32; 3], SharedShape>> = LazyLock::new(|| {
        Region::between([1; 3], [SHARED_EDGE; 3]).points().map(|size| (size, new(size))).collect()
    });
    SHARED.get(&size).cloned().unwrap_or_else(|| new(size))
}
