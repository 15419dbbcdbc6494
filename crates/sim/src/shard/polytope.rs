//! The convex hull of a shard, as a shape for parry.
//!
//! It is only a few dozen points. GJK needs no more than the farthest of them in a direction, and the face that a
//! contact manifold is clipped against is found on the spot by gift wrapping. So making a hull builds no mesh, and
//! there are no degenerate cases to fail on.

use ejecta_octree::layout::set_bits;
use ejecta_octree::{Mask, NodeKey};
use glam::{IVec3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere, BoundingVolume};
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::details::{
    local_point_projection_on_support_map, local_ray_intersection_with_support_map_with_params,
};
use rapier3d::parry::query::gjk::VoronoiSimplex;
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SupportMap,
    TypedShape,
};
use wide::f32x4;

use super::Shard;
use crate::geometry::bits::{BRICK_LEVEL, plane};

/// The shape is its points' hull, rounded by this many voxels. Resting contacts sink less than that, so GJK finds
/// them without the far slower EPA.
const ROUNDING: f32 = 0.15;
/// How far a point lies outward of its voxel's centre on a rough side. Such a hull stays within its convex region,
/// or nearly, so a shard comes loose without overlapping its neighbours.
const ROUGH_OFFSET: f32 = 0.05;
/// The directions in which the outermost voxels are taken, in each octant. None lies in an axis plane, so the
/// outermost voxel is always at a corner of a flat face.
const DIRECTIONS: [[i32; 3]; 4] = [[1, 1, 1], [6, 1, 1], [1, 6, 1], [1, 1, 6]];
/// The outermost voxels in these directions are taken only if they stand out from the rest by [`PROTRUSION`] voxels.
const DIRECTIONS_BETWEEN: [[i32; 3]; 3] = [[6, 6, 1], [6, 1, 6], [1, 6, 6]];
const PROTRUSION: f32 = 0.5;
/// A face is a `u32`, with a bit for each point.
const MOST_POINTS: usize = 32;
/// Points nearer together than this share of the shard's least extent count as one, if they are on the same flat sides.
const WELDING: f32 = 0.1;
/// Points within this many voxels of a face's plane are part of the face.
const COPLANAR: f32 = 0.03;
const LOWEST: f32x4 = f32x4::from_array([f32::MIN; 4]);
const HIGHEST: f32x4 = f32x4::from_array([f32::MAX; 4]);

#[derive(Clone)]
pub(crate) struct Polytope {
    points: Vec<Vec3>,
    /// The x, y and z of four points at a time. The last point fills up the last group.
    groups: Vec<[f32x4; 3]>,
}

impl Polytope {
    /// The hull of a shard's voxels, about the point `origin` of its model.
    ///
    /// A side of its bounding box that many voxels reach is a wall or a floor, and the hull reaches it exactly.
    pub(crate) fn of(shard: &Shard, origin: IVec3) -> Self {
        let (low, high) = (IVec3::from(shard.bounds.min), IVec3::from(shard.bounds.max) - 1);
        let is_flat = |side: IVec3| [0, 1, 2].map(|axis| is_flat(shard, axis, side[axis]));
        let (low_is_flat, high_is_flat) = (is_flat(low), is_flat(high));
        // The outermost voxel in a direction as a point, and for each axis the flat side that it is on, or zero.
        let corner = |direction: IVec3| {
            let (voxel, signs) = (outermost_voxel(shard.voxels.blocks(), direction), direction.signum());
            let sides = IVec3::from([0, 1, 2].map(|axis| {
                let (side, is_flat) = if signs[axis] > 0 { (high, high_is_flat) } else { (low, low_is_flat) };
                if is_flat[axis] && voxel[axis] == side[axis] { signs[axis] } else { 0 }
            }));
            let offset = Vec3::select(
                sides.cmpeq(IVec3::ZERO),
                Vec3::splat(ROUGH_OFFSET),
                Vec3::splat(0.5 - ROUNDING),
            );
            ((voxel - origin).as_vec3() + 0.5 + offset * signs.as_vec3(), sides)
        };
        let (mut points, tolerance) = (Vec::new(), (high - low).min_element() as f32 * WELDING);
        for (point, sides) in in_every_octant(&DIRECTIONS).map(corner) {
            let is_like = |&(known, its_sides): &(Vec3, IVec3)| {
                known.distance(point) < if its_sides == sides { tolerance } else { ROUNDING }
            };
            if !points.iter().any(is_like) {
                points.push((point, sides));
            }
        }
        let mut points: Vec<_> = points.into_iter().map(|(point, _)| point).collect();
        for direction in in_every_octant(&DIRECTIONS_BETWEEN) {
            let (point, outward) = (corner(direction).0, direction.as_vec3().normalize());
            if points.len() < MOST_POINTS
                && points.iter().all(|known| (point - known).dot(outward) > PROTRUSION)
            {
                points.push(point);
            }
        }
        Self::new(points)
    }

    fn new(points: Vec<Vec3>) -> Self {
        let group = |four: &[Vec3]| {
            [0, 1, 2].map(|axis| f32x4::from([0, 1, 2, 3].map(|lane| four[lane.min(four.len() - 1)][axis])))
        };
        Self { groups: points.chunks(4).map(group).collect(), points }
    }

    pub(crate) fn points(&self) -> &[Vec3] {
        &self.points
    }

    #[inline(always)]
    fn heights(&self, direction: Vec3) -> impl Iterator<Item = f32x4> {
        let [x, y, z] = direction.to_array().map(f32x4::splat);
        self.groups.iter().map(move |group| group[0] * x + group[1] * y + group[2] * z)
    }

    /// The point with the greatest of these scores, and that score.
    #[inline(always)]
    fn best(&self, scores: impl Iterator<Item = f32x4>) -> (Vec3, f32) {
        let (mut best, mut best_indices, mut indices) =
            (LOWEST, f32x4::ZERO, f32x4::from_array([0.0, 1.0, 2.0, 3.0]));
        for scores in scores {
            best_indices = scores.simd_gt(best).select(indices, best_indices);
            (best, indices) = (best.fast_max(scores), indices + 4.0);
        }
        let score = greatest(best);
        let index = least(best.simd_eq(f32x4::splat(score)).select(best_indices, HIGHEST));
        (self.points[(index as u8 as usize).min(self.points.len() - 1)], score)
    }

    /// Tips the plane through `pivot` with this normal until it meets another point, and returns that point. `levers`
    /// are the squares of the points' distances from what the plane turns about.
    #[inline(always)]
    fn wrap(&self, pivot: Vec3, normal: Vec3, levers: impl Iterator<Item = f32x4>) -> Option<Vec3> {
        let slopes = self.heights(normal).zip(levers).map(|(heights, levers)| {
            let drops = heights - pivot.dot(normal);
            levers.simd_gt(f32x4::splat(COPLANAR * COPLANAR)).select(-drops * drops / levers, LOWEST)
        });
        Some(self.best(slopes)).filter(|&(_, score)| score > f32::MIN).map(|(point, _)| point)
    }

    /// The index of the point of a face with the greatest measure.
    fn extreme(&self, face: u32, measure: impl Fn(Vec3) -> f32) -> usize {
        let measured = set_bits(face).map(|index| (index, measure(self.points[index])));
        measured.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
    }

    /// Up to four points of a face, in order round it from `start`, and their number. Each is the one that adds most.
    fn quadrilateral(&self, face: u32, normal: Vec3, start: usize) -> ([usize; 4], usize) {
        let end = self.extreme(face, |point| point.distance_squared(self.points[start]));
        let (mut corners, mut count) = ([start, end, 0, 0], 2);
        while count < 4 {
            let beyond_edges = (0..count).map(|edge| {
                let [from, to] = [edge, (edge + 1) % count].map(|index| self.points[corners[index]]);
                let outward = (to - from).cross(normal);
                let corner = self.extreme(face, |point| point.dot(outward));
                let area = (self.points[corner] - from).dot(outward);
                // A point on the edge itself would make the face's plane undefined.
                (edge, corner, if area > COPLANAR * outward.length() { area } else { 0.0 })
            });
            let best = beyond_edges.max_by(|a, b| a.2.total_cmp(&b.2)).filter(|&(.., area)| area > 0.0);
            let Some((edge, corner, _)) = best else { break };
            corners.copy_within(edge + 1..count, edge + 2);
            (corners[edge + 1], count) = (corner, count + 1);
        }
        (corners, count)
    }

    /// A bit for each point of the face that is turned most nearly toward a unit direction, and that face's normal.
    fn face_toward(&self, direction: Vec3) -> (u32, Vec3) {
        let (top, mut normal, square) = (self.local_support_point(direction), direction, |v: f32x4| v * v);
        let distances =
            self.groups.iter().map(|&[x, y, z]| square(x - top.x) + square(y - top.y) + square(z - top.z));
        if let Some(second) = self.wrap(top, direction, distances) {
            let edge = (second - top).normalize();
            normal = direction.reject_from_normalized(edge).normalize_or(direction);
            let sideways = edge.cross(normal);
            let distances = self.heights(sideways).map(|heights| square(heights - top.dot(sideways)));
            if let Some(third) = self.wrap(top, normal, distances) {
                let perpendicular = edge.cross(third - top).normalize_or(normal);
                normal = perpendicular * perpendicular.dot(normal).signum();
            }
        }
        let level = f32x4::splat(top.dot(normal) - COPLANAR);
        let groups = self.heights(normal).map(|heights| heights.simd_ge(level).to_bitmask());
        let face = groups.zip(0..).fold(0, |face, (bits, group)| face | bits << (4 * group));
        (face & u32::MAX >> (32 - self.points.len()), normal)
    }
}

/// Platforms differ in which of two zeros is the greater. Adding zero makes both positive.
#[inline(always)]
fn greatest(lanes: f32x4) -> f32 {
    let ([a, b, c, d], max) = (lanes.to_array(), |a: f32, b: f32| if a > b { a } else { b });
    max(max(a, b), max(c, d)) + 0.0
}

#[inline(always)]
fn least(lanes: f32x4) -> f32 {
    0.0 - greatest(-lanes)
}

fn in_every_octant(directions: &[[i32; 3]]) -> impl Iterator<Item = IVec3> {
    let octants = (0..8).map(|octant| IVec3::new(octant & 1, octant >> 1 & 1, octant >> 2) * 2 - 1);
    octants.flat_map(|signs| directions.iter().map(move |&direction| IVec3::from(direction) * signs))
}

/// Whether the shard's layer at `place` along an axis has a third of the voxels of its mean layer.
fn is_flat(shard: &Shard, axis: usize, place: i32) -> bool {
    let count = |(key, voxels): &(NodeKey, Mask)| match place - key.origin()[axis] {
        index if !(0..key.size()).contains(&index) => 0,
        _ if key.level() > BRICK_LEVEL => 1 << (2 * key.level()),
        index => u64::from((*voxels & plane(axis, index)).count()),
    };
    3 * shard.voxels.blocks().iter().map(count).sum::<u64>() * shard.bounds.size()[axis] as u64
        >= shard.voxels.voxel_count()
}

/// Only blocks whose own outermost corner could win are searched, the best of them first.
fn outermost_voxel(blocks: &[(NodeKey, Mask)], direction: IVec3) -> IVec3 {
    let corner =
        |key: NodeKey| IVec3::from(key.origin()) + direction.signum().max(IVec3::ZERO) * (key.size() - 1);
    let search = |&(key, ref voxels): &(NodeKey, Mask)| {
        if voxels.is_full() {
            corner(key)
        } else {
            IVec3::from(key.origin()) + outermost_in_brick(voxels, direction)
        }
    };
    let first = blocks.iter().max_by_key(|(key, _)| corner(*key).dot(direction));
    blocks.iter().fold(first.map_or(IVec3::ZERO, search), |best, block| {
        let rival = (corner(block.0).dot(direction) > best.dot(direction)).then(|| search(block));
        rival.filter(|rival| rival.dot(direction) > best.dot(direction)).unwrap_or(best)
    })
}

fn outermost_in_brick(voxels: &Mask, direction: IVec3) -> IVec3 {
    // A voxel with another just beyond it along some axis cannot be the one.
    let back = -direction.signum();
    let covered =
        voxels.shifted([back.x, 0, 0]) | voxels.shifted([0, back.y, 0]) | voxels.shifted([0, 0, back.z]);
    let corners = (*voxels & !covered).points().map(IVec3::from);
    corners.max_by_key(|voxel| voxel.dot(direction)).unwrap_or_default()
}

impl SupportMap for Polytope {
    #[inline]
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.best(self.heights(direction)).0
    }
}

impl PolygonalFeatureMap for Polytope {
    /// Parry takes four corners at most. They depend on the face alone, so that contacts keep their names, unless
    /// that would leave out the corner which reaches farthest.
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        let (face, normal) = self.face_toward(direction);
        let mut corners = [0; 4];
        if face.count_ones() <= 3 {
            feature.num_vertices =
                set_bits(face).zip(&mut corners).map(|(index, corner)| *corner = index).count();
        } else {
            let any = self.points[face.trailing_zeros() as usize];
            let start = self.extreme(face, |point| point.distance_squared(any));
            (corners, feature.num_vertices) = self.quadrilateral(face, normal, start);
            let top = self.extreme(face, |point| point.dot(direction));
            let falls_short =
                |&corner: &usize| (self.points[top] - self.points[corner]).dot(direction) > COPLANAR;
            if corners[..feature.num_vertices].iter().all(falls_short) {
                (corners, feature.num_vertices) = self.quadrilateral(face, normal, top);
            }
        }
        for index in 0..feature.num_vertices {
            let [corner, next] =
                [index, (index + 1) % feature.num_vertices].map(|index| corners[index] as u32);
            feature.vertices[index] = self.points[corner as usize];
            feature.vids[index] = PackedFeatureId::vertex(corner);
            feature.eids[index] = PackedFeatureId::edge(corner.min(next) << 5 | corner.max(next));
        }
        feature.fid = PackedFeatureId::face(0);
    }
}

impl Shape for Polytope {
    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        let rows = glam::Mat3::from_quat(pose.rotation).transpose();
        let spans = [rows.x_axis, rows.y_axis, rows.z_axis].map(|row| {
            let (low, high) = self
                .heights(row)
                .fold((HIGHEST, LOWEST), |(low, high), h| (low.fast_min(h), high.fast_max(h)));
            [least(low), greatest(high)]
        });
        let [mins, maxs] = [0, 1].map(|end| Vec3::from(spans.map(|span| span[end])) + pose.translation);
        Aabb::new(mins, maxs).loosened(ROUNDING)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.compute_aabb(&Pose::IDENTITY)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        Some(Box::new(Self::new(self.points.iter().map(|point| point * scale).collect())))
    }

    /// A body's mass comes from its voxels.
    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        ROUNDING
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_4
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, ROUNDING))
    }
}

impl RayCast for Polytope {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: f32, solid: bool) -> Option<RayIntersection> {
        local_ray_intersection_with_support_map_with_params(
            self,
            &mut VoronoiSimplex::new(),
            ray,
            reach,
            solid,
        )
    }
}

impl PointQuery for Polytope {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        local_point_projection_on_support_map(self, &mut VoronoiSimplex::new(), point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Entry, Material, Model, Region};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::shard::{Pattern, Shards};

    #[test]
    fn a_hull_follows_its_voxels_and_a_face_lies_on_its_surface() {
        let (mut random, mut model) = (Xoshiro256PlusPlus::seed_from_u64(1), Model::default());
        let id = model.palette.add(Entry::new([0; 3], Material::Brick)).unwrap();
        for _ in 0..12 {
            let corner = [0; 3].map(|_| random.random_range(10..40));
            model.tree.fill(&Ball::new(corner, random.random_range(0..9)), id);
            model.tree.fill(&Region::between(corner, corner.map(|c| c + random.random_range(0..20))), id);
        }
        let shards = Shards::of(&model, model.tree.bounding_box().unwrap(), Pattern::at_least(12));
        assert!(shards.all().len() > 30);
        for shard in shards.all() {
            let hull = Polytope::of(shard, IVec3::ZERO);
            let voxels = shard.bounds.points().filter(|&voxel| shard.voxels.contains(voxel));
            let centres: Vec<_> = voxels.map(|voxel| IVec3::from(voxel).as_vec3() + 0.5).collect();
            for _ in 0..50 {
                let direction = Vec3::from([0; 3].map(|_| random.random_range(-1.0..1.0))).normalize();
                let reach = |points: &[Vec3], along: Vec3| {
                    points.iter().map(|p| p.dot(along)).fold(f32::MIN, f32::max)
                };
                let support = hull.local_support_point(direction).dot(direction);
                assert!((support - reach(hull.points(), direction)).abs() < 1e-4);
                let shortfall = reach(&centres, direction) - support;
                assert!((-0.61..1.3).contains(&shortfall), "{shortfall}");

                let mut feature = PolygonalFeature::default();
                hull.local_support_feature(direction, &mut feature);
                assert!(
                    support - reach(&feature.vertices[..feature.num_vertices], direction) <= COPLANAR + 1e-4
                );

                let (face, normal) = hull.face_toward(direction);
                let lowest =
                    set_bits(face).map(|index| hull.points[index].dot(normal)).fold(f32::MAX, f32::min);
                assert!(
                    face != 0 && normal.dot(direction) > 0.0 && reach(hull.points(), normal) - lowest < 0.5
                );
            }
        }
    }
}
