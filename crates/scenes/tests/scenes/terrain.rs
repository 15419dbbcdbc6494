use ejecta_octree::{Octree, Region};
use ejecta_scenes::terrain;

fn tree(size: u32) -> Octree {
    terrain(size).unwrap().model.tree
}

/// The top of the highest voxel of a column.
fn height(tree: &Octree, x: i32, z: i32) -> i32 {
    let origin = [f64::from(x) + 0.5, 300.0, f64::from(z) + 0.5];
    tree.cast_ray(origin, [0.0, -1.0, 0.0], 300.0).map_or(0, |hit| hit.voxel[1] + 1)
}

#[test]
fn a_small_terrain_is_exactly_a_corner_of_a_large_one() {
    let (small, large) = (tree(45), tree(96));
    let bounds = small.bounding_box().unwrap();
    assert_eq!((bounds.min, bounds.max[0], bounds.max[2]), ([0; 3], 45, 45));
    for p in Region::new([0; 3], [45, 256, 45]).points() {
        assert_eq!(small.get(p), large.get(p), "{p:?}");
    }
    small.validate().unwrap();
}

#[test]
fn every_size_is_80_to_100_high_on_average_and_at_most_256() {
    let tree = tree(768);
    assert!(tree.bounding_box().unwrap().max[1] <= 256);
    let mut total = 0;
    for edge in 0..768 {
        total += (0..edge).map(|i| height(&tree, i, edge) + height(&tree, edge, i)).sum::<i32>();
        total += height(&tree, edge, edge);
        let mean = f64::from(total) / f64::from(edge + 1).powi(2);
        assert!(edge < 31 || (80.0..=100.0).contains(&mean), "terrain:{} is {mean} high", edge + 1);
    }
}

#[test]
fn terrain_has_five_layers_and_overhangs() {
    let scene = terrain(256).unwrap();
    let (tree, census) = (&scene.model.tree, scene.model.tree.census());
    assert_eq!(scene.model.palette.iter().filter(|(id, _)| census[id.index()] > 50_000).count(), 5);
    let has_air_beneath =
        |&[x, _, z]: &[i32; 3]| (40..height(tree, x, z)).any(|y| !tree.get([x, y, z]).is_solid());
    let overhanging = Region::new([0; 3], [256, 1, 256]).points().filter(has_air_beneath).count();
    assert!(overhanging > 1000, "{overhanging} columns overhang");
}

/// Every published figure rests on these voxels: a change to them makes old and new figures incomparable.
#[test]
fn the_voxels_of_the_yardstick_are_pinned() {
    let model = terrain(256).unwrap().model;
    let mut checksum = 0u64;
    crate::for_each_voxel(&model.tree, |[x, y, z], id| {
        let [r, g, b] = model.palette.get(id).unwrap().colour;
        let place = (x + 1_000 * y + 1_000_000 * z + 1) as u64;
        checksum =
            checksum.wrapping_add((place * place).wrapping_mul(u32::from_be_bytes([1, r, g, b]).into()));
    });
    assert_eq!((model.tree.voxel_count(), checksum), (6035472, 2918603919343238991));
}
