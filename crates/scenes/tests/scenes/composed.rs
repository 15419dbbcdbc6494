use ejecta_octree::{Material, Region};
use ejecta_scenes::{Scene, SceneName, castle};

use crate::{Grid, for_each_voxel};

fn voxels_of(scene: &Scene, material: Material) -> u64 {
    let census = scene.model.tree.census();
    scene.model.palette.ids_of(material).iter().map(|id| census[id.index()]).sum()
}

#[test]
fn nothing_hangs_in_the_air() {
    for name in [SceneName::Castle, SceneName::Terrain(256)].iter().chain(&SceneName::BLUEPRINTS) {
        let tree = name.build().unwrap().model.tree;
        tree.validate().unwrap();
        let bounds = tree.bounding_box().unwrap();
        let mut loose = Grid::new(bounds, false);
        for_each_voxel(&tree, |p, _| *loose.flag(p).unwrap() = true);
        for p in Region::new(bounds.min, [bounds.max[0], 1, bounds.max[2]]).points() {
            if *loose.flag(p).unwrap() {
                loose.take_piece(p);
            }
        }
        let mut hanging = Vec::new();
        for_each_voxel(&tree, |p, _| hanging.extend(loose.flag(p).unwrap().then_some(p)));
        assert!(
            hanging.is_empty(),
            "{name}: {} voxels hang: {:?}",
            hanging.len(),
            &hanging[..hanging.len().min(40)]
        );
    }
}

#[test]
fn the_castle_is_of_many_materials_and_some_glow() {
    let scene = castle();
    for material in [Material::Stone, Material::Brick, Material::Wood, Material::Glass, Material::Metal] {
        assert!(voxels_of(&scene, material) > 500, "{material:?}");
    }
    assert!(scene.model.palette.iter().any(|(_, entry)| entry.glow > 0));
}

#[test]
fn every_viewpoint_is_in_the_air_and_looks_at_the_scene() {
    let small_terrains = [32, 100].map(SceneName::Terrain);
    for name in SceneName::examples().into_iter().chain(small_terrains) {
        let scene = name.build().unwrap();
        let Some(view) = scene.viewpoint else { continue };
        let direction = [0, 1, 2].map(|axis| f64::from(view.target[axis] - view.eye[axis]));
        let hit = scene.model.tree.cast_ray(view.eye.map(f64::from), direction, 2000.0);
        assert!(hit.is_some_and(|hit| hit.distance > 5.0), "{name}");
    }
}
