//! Writing `.vox` files.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

use dot_vox::SceneNode;
use ejecta_formats::vox::{self, Limit, WriteError};
use ejecta_formats::{Placement, Warning};
use ejecta_octree::{Direction, Edit, Entry, Id, Material, Model, Region};
use glam::{DQuat, DVec3};

use crate::models::{Voxels, add, at_origin, random_model, voxels};

const WOOD: Entry = Entry::new([200, 100, 0], Material::Wood);
const METAL: Entry = Entry::new([1, 2, 3], Material::Metal);

fn written(world: &Model, bodies: &[(&Model, Placement)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    assert_eq!(vox::write(&mut bytes, world, bodies).unwrap(), []);
    bytes
}

fn read_back(bytes: &[u8]) -> Voxels {
    let scene = vox::read(bytes, &[]).unwrap();
    assert_eq!(scene.warnings, []);
    voxels(&scene.model)
}

fn boxed(min: [i32; 3], max: [i32; 3], entry: Entry) -> Model {
    let mut model = Model::default();
    add(&mut model, Region::new(min, max), entry);
    model
}

/// Each voxel's colour as `dot_vox` reads it, in the file's own coordinates.
fn read_by_dot_vox(bytes: &[u8]) -> BTreeMap<[i32; 3], [u8; 3]> {
    let file = dot_vox::load_bytes(bytes).unwrap();
    let mut colours = BTreeMap::new();
    for node in &file.scenes {
        let SceneNode::Transform { frames, child, .. } = node else { continue };
        let SceneNode::Shape { models, .. } = &file.scenes[*child as usize] else { continue };
        let (model, t) = (&file.models[models[0].model_id as usize], frames[0].position().unwrap());
        let size = [model.size.x, model.size.y, model.size.z].map(|side| side as i32);
        assert!(size.iter().all(|side| (1..=256).contains(side)));
        for voxel in &model.voxels {
            let (local, colour) =
                ([voxel.x, voxel.y, voxel.z].map(i32::from), file.palette[usize::from(voxel.i)]);
            let place = [0, 1, 2].map(|axis| local[axis] - size[axis] / 2 + [t.x, t.y, t.z][axis]);
            assert!(colours.insert(place, [colour.r, colour.g, colour.b]).is_none());
        }
    }
    colours
}

#[test]
fn a_scene_reads_back_with_the_same_voxels_colours_materials_and_glow() {
    // A full palette leaves no room to give each material rows of its own.
    for (seed, entries, spread) in
        [(0, 0, 1), (1, 1, 1), (2, 9, 30), (3, 40, 700), (4, 240, 60), (5, 253, 60), (6, 253, 300)]
    {
        let model = random_model(seed, entries, spread);
        assert!(read_back(&written(&model, &[])) == at_origin(voxels(&model)), "seed {seed}");
    }
}

#[test]
fn large_leaves_are_cut_at_the_borders_of_models() {
    let mut model = boxed([-64, 0, 0], [256, 32, 32], WOOD);
    add(&mut model, Region::new([-67, 0, -5], [-66, 1, -4]), METAL);
    assert!(read_back(&written(&model, &[])) == at_origin(voxels(&model)));
}

#[test]
fn dot_vox_reads_the_same_voxels_centred_and_standing_on_the_ground() {
    let model = random_model(7, 30, 600);
    let theirs = read_by_dot_vox(&written(&model, &[]));
    let range =
        |axis: usize| theirs.keys().fold((0, -1), |(low, high), v| (v[axis].min(low), v[axis].max(high)));
    assert!([0, 1].map(range).iter().all(|(low, high)| (low + high).abs() <= 1));
    assert_eq!(theirs.keys().map(|voxel| voxel[2]).min(), Some(0));

    let y_up = theirs.into_iter().map(|([x, y, z], colour)| ([x, z, -y], colour)).collect();
    let ours = voxels(&model).into_iter().map(|(voxel, entry)| (voxel, entry.colour)).collect();
    assert!(at_origin(y_up) == at_origin(ours));
}

#[test]
fn dot_vox_sees_glass_metal_and_glow() {
    let mut model = boxed([0; 3], [1; 3], METAL);
    add(&mut model, Region::new([1; 3], [2; 3]), Entry::new([9; 3], Material::Glass));
    add(&mut model, Region::new([2; 3], [3; 3]), WOOD.with_glow(255));
    let file = dot_vox::load_bytes(&written(&model, &[])).unwrap();
    let kinds =
        file.materials.iter().map(|m| (file.palette[m.id as usize - 1].r, m.material_type().unwrap()));
    assert_eq!(kinds.collect::<Vec<_>>(), [(9, "_glass"), (200, "_emit"), (1, "_metal")]);
}

#[test]
fn a_scene_of_2000_a_side_fits_the_editor_and_a_larger_one_gets_a_warning() {
    let mut model = boxed([5000, 0, 0], [5001, 1, 1], WOOD);
    add(&mut model, Region::between([6999, 1999, 1999], [6999, 1999, 1999]), WOOD);
    assert!(read_by_dot_vox(&written(&model, &[])).keys().flatten().all(|c| (-1000..1000).contains(c)));
    add(&mut model, Region::between([7000, 0, 0], [7000, 0, 0]), WOOD);
    assert_eq!(vox::write(&mut Vec::new(), &model, &[]).unwrap(), [Warning::TooLargeToEdit(2001)]);
}

#[test]
fn a_scene_that_could_not_be_read_back_is_refused_before_anything_is_written() {
    let wide = boxed([-20_000, 0, 0], [20_000, 1, 1], WOOD);
    for (model, limit) in [(wide, Limit::Side), (boxed([0; 3], [1024; 3], WOOD), Limit::Bytes)] {
        let mut bytes = Vec::new();
        assert!(
            matches!(vox::write(&mut bytes, &model, &[]), Err(WriteError::TooLarge(passed)) if passed == limit)
        );
        assert!(bytes.is_empty());
    }
}

/// A world that fills `count` models. `draw` is given the lowest voxel of each, which is off the grid of bricks.
fn tiled(count: i32, draw: impl Fn(&mut Edit<'_>, [i32; 3], Id)) -> Model {
    let mut model = Model::default();
    let (wood, mut edit) = (model.palette.add(WOOD).unwrap(), model.tree.edit());
    for tile in 0..count {
        draw(&mut edit, [tile % 50, 0, tile / 50].map(|c| 256 * c + 4), wood);
    }
    edit.finish();
    model
}

fn refusal(model: &Model) -> String {
    let mut bytes = Vec::new();
    let error = vox::write(&mut bytes, model, &[]).unwrap_err();
    assert!(bytes.is_empty());
    error.to_string()
}

#[test]
fn a_sparse_scene_is_written_only_if_the_reader_allows_its_large_blocks() {
    // Each model reaches into 512 blocks.
    let edges = |edit: &mut Edit<'_>, corner: [i32; 3], id: Id| {
        for size in [[256, 1, 1], [1, 256, 1], [1, 1, 256]] {
            edit.fill(&Region::new([0; 3], size).translated(corner), id);
        }
    };
    let (most, mut bytes) = (tiled(1953, edges), Vec::new());
    vox::write(&mut bytes, &most, &[]).unwrap();
    assert_eq!(vox::read(&bytes, &[]).unwrap().model.tree.voxel_count(), most.tree.voxel_count());
    assert!(refusal(&tiled(1954, edges)).contains("1000000 occupied blocks of 32 x 32 x 32"));
}

#[test]
fn a_sparse_scene_with_too_many_small_blocks_is_refused() {
    // Each speck lies in one brick of the tree, but in eight blocks of its model.
    let specks = |edit: &mut Edit<'_>, corner: [i32; 3], id: Id| {
        edit.set(corner, id);
        edit.set(corner.map(|c| c + 255), id);
        for place in Region::new([0; 3], [16; 3]).points() {
            edit.fill(&Region::new([7; 3], [9; 3]).translated(place.map(|c| 16 * c)).translated(corner), id);
        }
    };
    assert!(refusal(&tiled(245, specks)).contains("8000000 occupied blocks of 8 x 8 x 8"));
}

#[test]
fn a_body_is_written_where_it_lies_to_the_nearest_voxel() {
    let (mut world, beam) = (boxed([0; 3], [1; 3], WOOD), boxed([100, 50, 0], [120, 52, 3], METAL));
    let rotation = DQuat::from_rotation_z(FRAC_PI_2).to_array();
    let bytes = written(&world, &[(&beam, Placement { rotation, translation: [60.3, -99.8, 4.7] })]);
    add(&mut world, Region::new([8, 0, 5], [10, 20, 8]), METAL);
    assert_eq!(read_back(&bytes), voxels(&world));
}

#[test]
fn a_tilted_body_keeps_its_volume_and_has_no_holes() {
    let rotation = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.9).to_array();
    let placement = Placement { rotation, translation: [0.0, 50.0, 0.0] };
    let found = read_back(&written(&Model::default(), &[(&boxed([0; 3], [20; 3], METAL), placement)]));
    assert!(found.len().abs_diff(8000) < 80, "{}", found.len());
    let skips_a_cell = |&v: &[i32; 3], way: Direction| {
        found.contains_key(&way.step(v, 2)) && !found.contains_key(&way.step(v, 1))
    };
    assert!(!found.keys().any(|voxel| Direction::ALL.into_iter().any(|way| skips_a_cell(voxel, way))));
}

#[test]
fn a_body_beyond_the_edge_of_the_world_is_left_out_with_a_warning() {
    let mut body = Model::default();
    let wood = body.palette.add(Entry::new([9; 3], Material::Wood)).unwrap();
    body.tree.fill(&Region::new([0; 3], [4; 3]), wood);
    for (position, is_cut) in
        [([32_764.0, -0.6, 0.0], false), ([32_766.0, 0.0, 0.0], true), ([0.0, 9.0, -9e4], true)]
    {
        let pose = ejecta_sim::Pose { position, ..ejecta_sim::Pose::IDENTITY };
        let warnings = vox::write(&mut Vec::new(), &Model::default(), &[(&body, pose.into())]).unwrap();
        assert_eq!(
            warnings,
            Vec::from_iter(is_cut.then_some(Warning::BodiesBeyondTheWorld(1))),
            "{position:?}"
        );
    }
}
