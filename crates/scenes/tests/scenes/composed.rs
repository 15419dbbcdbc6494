use ejecta_octree::{Material, Region};
use ejecta_scenes::{Scene, SceneName, castle, harbour, house};

use crate::{Grid, for_each_voxel};

fn voxels_of(scene: &Scene, material: Material) -> u64 {
    let census = scene.model.tree.census();
    scene.model.palette.ids_of(material).iter().map(|id| census[id.index()]).sum()
}

#[test]
fn nothing_hangs_in_the_air() {
    for name in
        [SceneName::Harbour, SceneName::Castle, SceneName::Terrain(256)].iter().chain(SceneName::BLUEPRINTS)
    {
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
fn the_harbour_has_several_million_voxels_and_water_below_its_quays() {
    let scene = SceneName::default().build().unwrap();
    assert!((3_000_000..10_000_000).contains(&scene.model.tree.voxel_count()));
    let quay = scene.model.tree.cast_ray([100.5, 100.0, 230.5], [0.0, -1.0, 0.0], 100.0).unwrap();
    assert!(scene.water_level.unwrap() < quay.voxel[1] as f32);
}

#[test]
fn a_hole_in_a_house_shows_brick_behind_the_plaster() {
    let model = house().model;
    let hit = model.tree.cast_ray([-10.0, 9.5, 11.5], [1.0, 0.0, 0.0], 100.0).unwrap();
    let colour =
        |depth| model.palette.get(model.tree.get([hit.voxel[0] + depth, 9, 11])).map(|entry| entry.colour);
    assert!(colour(1).is_some() && colour(0) != colour(1) && colour(2) != colour(3) && colour(4).is_none());
}

#[test]
fn the_harbour_and_the_castle_are_of_many_materials_and_some_glow() {
    for scene in [harbour(), castle()] {
        for material in [Material::Stone, Material::Brick, Material::Wood, Material::Glass, Material::Metal] {
            assert!(voxels_of(&scene, material) > 500, "{material:?}");
        }
        assert!(scene.model.palette.iter().any(|(_, entry)| entry.glow > 0));
    }
}

#[test]
fn the_harbour_opens_with_its_towers_in_a_wide_window_and_near_enough_to_see_a_shot() {
    let Scene { model, viewpoint, .. } = harbour();
    let view = viewpoint.unwrap();
    let bearing = |x: f32, z: f32| (x - view.eye[0]).atan2(view.eye[2] - z);
    let ahead = bearing(view.target[0], view.target[2]);
    // Half of the width of a 16:9 picture that is 60° high.
    let limit = (16.0 / 9.0 * 30_f32.to_radians().tan()).atan();
    for_each_voxel(&model.tree, |[x, y, z], _| {
        assert!(y < 210 || (bearing(x as f32, z as f32) - ahead).abs() < limit, "({x}, {y}, {z}) is cut off");
    });
    let direction = [0, 1, 2].map(|axis| f64::from(view.target[axis] - view.eye[axis]));
    assert!(model.tree.cast_ray(view.eye.map(f64::from), direction, 600.0).is_some());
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
