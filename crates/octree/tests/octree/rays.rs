//! Ray casts, compared with testing the ray against every voxel.

use ejecta_octree::{Direction, Id, Octree, Region};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::dense::{BOUNDS, build, op, seeded};

/// How far along a ray of unit direction it enters a voxel.
fn entry(voxel: [i32; 3], origin: [f64; 3], direction: [f64; 3]) -> Option<f64> {
    let (mut near, mut far) = (0.0_f64, f64::INFINITY);
    for i in 0..3 {
        let [a, b] = [0, 1].map(|side| (f64::from(voxel[i] + side) - origin[i]) / direction[i]);
        (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
    }
    (near < far).then_some(near)
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_ray_strikes_the_nearest_solid_voxel(
        ops in vec(op(), 1..6),
        rays in vec(([-70.0..70.0, -30.0..100.0, -50.0..70.0], [-32.0..37.0, 0.0..64.0, -11.0..32.0], 0..8_usize), 40),
    ) {
        let (tree, dense) = build(&ops);
        let solid: Vec<_> = BOUNDS.points().filter(|&voxel| dense.get(voxel).is_solid()).collect();
        for (origin, target, flat_axis) in rays {
            let direction: [f64; 3] = std::array::from_fn(|i| if i == flat_axis { -0.0 } else { target[i] - origin[i] });
            let length = direction.iter().map(|d| d * d).sum::<f64>().sqrt();
            let entries = solid.iter().filter_map(|&v| Some((entry(v, origin, direction.map(|d| d / length))?, v)));
            let nearest = entries.min_by(|a, b| a.0.total_cmp(&b.0));
            let hit = tree.cast_ray(origin, direction, f64::INFINITY);
            prop_assert_eq!(hit.map(|hit| (hit.voxel, hit.id)), nearest.map(|(_, voxel)| (voxel, dense.get(voxel))));
            if let (Some(hit), Some((distance, _))) = (hit, nearest) {
                prop_assert!((hit.distance - distance).abs() < 1e-6);
                prop_assert_eq!(hit.face.is_none(), distance == 0.0);
                prop_assert!(hit.face.is_none_or(|face| dense.get(face.step(hit.voxel, 1)) == Id::EMPTY));
                prop_assert_eq!(tree.cast_ray(origin, direction, distance - 1e-3), None);
            }
        }
    }
}

/// Walks voxel by voxel in exact arithmetic, from an origin in half voxels. At an edge x goes first, then y.
fn walk_exactly(
    tree: &Octree,
    halves: [i32; 3],
    direction: [i32; 3],
) -> Option<([i32; 3], Option<Direction>)> {
    let (mut voxel, mut face) = (halves.map(|c| c.div_euclid(2)), None);
    while BOUNDS.contains(voxel) {
        if tree.get(voxel).is_solid() {
            return Some((voxel, face));
        }
        let exit = |i: usize| (2 * (voxel[i] + i32::from(direction[i] > 0)) - halves[i]) * 4 / direction[i];
        let axis = (0..3).filter(|&i| direction[i] != 0).min_by_key(|&i| exit(i))?;
        voxel[axis] += direction[axis].signum();
        face = Some(Direction::along(axis, direction[axis] < 0));
    }
    None
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_ray_through_edges_and_corners_steps_along_x_then_y_then_z(
        ops in vec(op(), 1..6),
        rays in vec(([-64..74, 0..128, -22..64], prop::array::uniform3(select(&[-4, -2, -1, 0, 1, 2, 4]))), 400),
    ) {
        let (mut tree, _) = build(&ops);
        // A ray from outside the smallest node around the voxels is rounded onto it, so that node must hold them all.
        for corner in [BOUNDS.min, BOUNDS.max.map(|c| c - 1)] {
            tree.set(corner, Id::new(3));
        }
        for (halves, direction) in rays.into_iter().filter(|(_, direction)| *direction != [0; 3]) {
            let hit = tree.cast_ray(halves.map(|c| f64::from(c) / 2.0), direction.map(f64::from), f64::INFINITY);
            prop_assert_eq!(hit.map(|hit| (hit.voxel, hit.face)), walk_exactly(&tree, halves, direction));
        }
    }
}

#[test]
fn a_ray_across_the_whole_world_strikes_the_voxel_that_it_is_aimed_at() {
    let (mut tree, origin) = (Octree::world(), [-32_760.3, 32_700.1, 32_000.7]);
    tree.set([-32_768, 0, 0], Id::new(3));
    for target in [[32_767, 0, -32_768], [32_000, 32_699, 32_001], [-32_761, 5, 31_999]] {
        tree.set(target, Id::new(3));
        let direction = [0, 1, 2].map(|i| f64::from(target[i]) + [0.002, 0.998, 0.002][i] - origin[i]);
        let hit = tree.cast_ray(origin, direction, f64::INFINITY).unwrap();
        assert_eq!(hit.voxel, target);
        let length = direction.iter().map(|d| d * d).sum::<f64>().sqrt();
        assert!((hit.distance - entry(target, origin, direction.map(|d| d / length)).unwrap()).abs() < 1e-6);
    }
}

fn cube() -> Octree {
    let mut tree = Octree::world();
    tree.fill(&Region::new([0; 3], [10; 3]), Id::new(3));
    tree
}

#[test]
fn whole_numbers_name_the_voxel_whose_lowest_corner_they_are() {
    let strike = |x: f64| cube().cast_ray([x, 50.0, 0.0], [0.0, -1.0, 0.0], f64::INFINITY);
    let hit = strike(0.0).unwrap();
    assert_eq!((hit.voxel, hit.face, hit.distance), ([0, 9, 0], Some(Direction::PosY), 40.0));
    assert_eq!(strike(10.0), None);
}

#[test]
fn a_ray_may_start_far_outside_the_world_and_have_any_length() {
    for length in [1e-300, 1.0, 1e300] {
        let hit = cube().cast_ray([5.5, -1e9, 5.5], [0.0, length, 0.0], f64::INFINITY).unwrap();
        assert_eq!((hit.voxel, hit.face), ([5, 0, 5], Some(Direction::NegY)));
    }
}

#[test]
fn a_ray_that_is_zero_or_not_finite_hits_nothing() {
    for direction in [[0.0; 3], [f64::NAN, 1.0, 0.0], [f64::INFINITY, 0.0, 0.0]] {
        assert_eq!(cube().cast_ray([5.0; 3], direction, f64::INFINITY), None);
    }
    assert_eq!(cube().cast_ray([f64::NAN; 3], [1.0; 3], f64::INFINITY), None);
}
