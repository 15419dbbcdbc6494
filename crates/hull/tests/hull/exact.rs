//! A whole hull covers every face once, and no other.

use ejecta_hull::{Mesh, MeshKey, Mode, Options, VolumeId, build, vertices};
use ejecta_octree::{Id, Mask, Model, Region};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::plain::{Face, blank, covered, faces, merged_quad_count, model_of, op, seeded};

fn hull_of(model: &Model, mode: Mode, isolate: Option<u32>) -> (Vec<Face>, usize) {
    let meshes = build(model, Options::new(mode).isolating(isolate), 1);
    (
        covered(meshes.iter().map(|(cell, mesh)| (*cell, mesh))),
        meshes.iter().map(|(_, mesh)| mesh.quad_count()).sum(),
    )
}

fn without_ids(faces: &[Face]) -> Vec<Face> {
    faces.iter().map(|&(voxel, direction, layer, _)| (voxel, direction, layer, Id::EMPTY)).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_mode_covers_the_faces_that_the_plain_mesher_finds(ops in vec(op(), 1..14)) {
        let model = model_of(&ops);
        let expected = faces(&model, |_, _| true);
        let surface = expected.iter().filter(|face| face.2 != 2).count();
        prop_assert!(hull_of(&model, Mode::Culled, None) == (expected.clone(), surface));
        prop_assert!(hull_of(&model, Mode::Greedy, None) == (expected.clone(), merged_quad_count(&expected)));

        let (textured, quads) = hull_of(&model, Mode::Textured, None);
        prop_assert!(without_ids(&textured) == without_ids(&expected));
        prop_assert_eq!(quads, merged_quad_count(&without_ids(&expected)));
        prop_assert!(build(&model, Options::default(), 3) == build(&model, Options::default(), 1));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn naive_meshing_gives_six_faces_a_voxel(ops in vec(op(), 1..6)) {
        let model = model_of(&ops);
        prop_assert!(hull_of(&model, Mode::Naive, None) == (faces(&model, |_, _| false), 6 * model.tree.voxel_count() as usize));
    }

    #[test]
    fn isolated_blocks_take_all_outside_them_as_air(ops in vec(op(), 4..12)) {
        let model = model_of(&ops);
        for shift in [4, 5, 6] {
            let expected = faces(&model, |a, b| a.map(|c| c >> shift) == b.map(|c| c >> shift));
            prop_assert!(hull_of(&model, Mode::Greedy, Some(1 << shift)).0 == expected);
        }
    }
}

fn cube(side: i32) -> Model {
    let mut model = blank();
    model.tree.fill(&Region::new([0; 3], [side; 3]), Id::new(3));
    model
}

#[test]
fn no_quad_spans_two_isolated_blocks() {
    assert_eq!(hull_of(&cube(32), Mode::Greedy, Some(16)).1, 8 * 6);
}

#[test]
fn a_large_solid_leaf_has_only_an_outer_hull() {
    let meshes = build(&cube(1024), Options::default(), 1);
    assert_eq!(meshes.len(), 32_usize.pow(3) - 30_usize.pow(3));
    assert_eq!(meshes.iter().map(|(_, mesh)| mesh.face_count()).sum::<u64>(), 6 * 1024 * 1024);
}

#[test]
fn rock_that_is_buried_in_glass_is_seen_through_it() {
    let mut model = blank();
    model.tree.fill(&Region::new([0; 3], [192; 3]), Id::new(5));
    model.tree.fill(&Region::new([64; 3], [128; 3]), Id::new(3));
    assert_eq!(hull_of(&model, Mode::Greedy, None).0.iter().filter(|face| face.2 == 2).count(), 6 * 64 * 64);
}

#[test]
fn a_checkerboard_has_the_most_quads_that_a_mesh_can() {
    let mut model = blank();
    let board = Mask(std::array::from_fn(|y| 0x55AA_55AA_55AA_55AA_u64.rotate_left(8 * y as u32)));
    for brick in Region::new([0; 3], [4; 3]).points() {
        model.tree.edit().fill_mask(brick.map(|c| 8 * c), &board, Id::new(3));
    }
    assert!(hull_of(&model, Mode::Greedy, None) == (faces(&model, |_, _| true), 6 * 32 * 32 * 32 / 2));
}

#[test]
fn voxels_at_the_edge_of_the_world_show_their_outer_faces() {
    for corner in [Region::WORLD.min, Region::WORLD.max.map(|c| c - 1)] {
        let mut model = blank();
        model.tree.set(corner, Id::new(3));
        assert_eq!(hull_of(&model, Mode::Greedy, None).1, 6);
    }
}

#[test]
fn triangles_wind_outward_and_enclose_the_voxels() {
    let mut model = blank();
    model.tree.fill(&Region::new([33, 2, 3], [36, 7, 10]), Id::new(4));
    let (cell, mesh): ([i32; 3], Mesh) = build(&model, Options::default(), 1).remove(0);
    let vertices = vertices(&mesh, MeshKey { volume: VolumeId::WORLD, level: 0, cell }, &model.palette);
    let mut volume = 0.0;
    for triangle in vertices.chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|i| triangle[i].position);
        let cross = [1, 2, 0].map(|j| {
            (b[j] - a[j]) * (c[(j + 1) % 3] - a[(j + 1) % 3])
                - (b[(j + 1) % 3] - a[(j + 1) % 3]) * (c[j] - a[j])
        });
        assert!((0..3).map(|i| cross[i] * triangle[0].normal[i]).sum::<f32>() > 0.0);
        assert!(a[0] >= 33.0 && triangle[0].entry.colour == [4; 3]);
        volume += (0..3).map(|i| cross[i] * a[i]).sum::<f32>();
    }
    assert_eq!(volume / 6.0, 3.0 * 5.0 * 7.0);
}
