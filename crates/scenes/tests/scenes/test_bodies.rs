use ejecta_octree::Region;
use ejecta_scenes::{empty, random, sphere};

#[test]
fn a_sphere_holds_the_voxels_strictly_within_its_radius() {
    for diameter in [2, 10, 16, 70] {
        let tree = sphere(diameter).unwrap().model.tree;
        let radius = diameter as i32 / 2;
        for p in Region::new([0; 3], [2 * radius + 2; 3]).points() {
            let is_inside = p.iter().map(|c| (c - radius).pow(2)).sum::<i32>() < radius * radius;
            assert_eq!(tree.get(p).is_solid(), is_inside, "{p:?} of sphere:{diameter}");
        }
    }
    assert_eq!(sphere(256).unwrap().model.tree.voxel_count(), 8_782_779);
}

#[test]
fn noise_fills_its_share_of_the_cube_and_nothing_outside() {
    for percent in [1.0, 25.0, 50.0, 99.0] {
        let tree = random(61, percent).unwrap().model.tree;
        let share = 100.0 * tree.voxel_count() as f32 / 61f32.powi(3);
        assert!((share - percent).abs() < 0.4, "{share} for {percent}");
        assert_eq!(tree.bounding_box(), Some(Region::new([0; 3], [61; 3])));
    }
    assert_eq!(random(13, 100.0).unwrap().model.tree.voxel_count(), 13 * 13 * 13);
    assert!(random(13, 0.0).unwrap().model.tree.is_empty());
}

#[test]
fn noise_is_the_same_every_time() {
    assert!(random(40, 50.0).unwrap().model.tree == random(40, 50.0).unwrap().model.tree);
}

#[test]
fn the_test_bodies_have_one_colour_and_no_physics() {
    for scene in [sphere(16).unwrap(), random(16, 50.0).unwrap()] {
        assert_eq!(scene.model.palette.iter().count(), 1);
        assert!(!scene.physics);
    }
    assert!(empty().physics && empty().model.tree.is_empty());
}
