//! Ray casts, compared with testing the ray against every voxel.

use ejecta_octree::{Direction, Id, Octree, Region};
use proptest::collection::vec;
use proptest::prelude::*;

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
