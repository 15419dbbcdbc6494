//! Where a `.vox` file's voxels land.

use std::collections::BTreeMap;

use ejecta_formats::{Warning, vox};
use glam::{DAffine3, DMat3, DVec3};
use rand::RngExt;

use crate::models::{at_origin, rng, voxels};
use crate::vox_file::{VoxFile, ints, unfinished_zlib};

fn rotation(byte: u8) -> Option<DMat3> {
    let (first, second) = (usize::from(byte & 3), usize::from(byte >> 2 & 3));
    let third = (0..3).find(|&column| column != first && column != second)?;
    if byte >= 128 || first == 3 || second == 3 || first == second {
        return None;
    }
    let mut rows = [[0.0; 3]; 3];
    for (row, column) in [first, second, third].into_iter().enumerate() {
        rows[row][column] = if byte >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 };
    }
    Some(DMat3::from_cols_array_2d(&rows).transpose())
}

/// The placement rule, in floating point.
fn reference(transform: DAffine3, size: [i32; 3], [x, y, z, _]: [u8; 4]) -> [i32; 3] {
    let centre =
        DVec3::new(x.into(), y.into(), z.into()) + 0.5 - DVec3::from_array(size.map(|s| f64::from(s / 2)));
    let placed = transform.transform_point3(centre);
    DVec3::new(placed.x, placed.z, -placed.y).floor().as_ivec3().to_array()
}

fn numbered_voxels([width, depth, height]: [i32; 3]) -> Vec<[u8; 4]> {
    let voxel = |i: i32| [i % width, i / width % depth, i / width / depth, i + 1].map(|c| c as u8);
    (0..width * depth * height).map(voxel).collect()
}

#[test]
fn the_file_is_turned_from_z_up_without_mirroring() {
    let axes = VoxFile::new().model([2; 3], &[[0, 0, 0, 1], [1, 0, 0, 2], [0, 1, 0, 3], [0, 0, 1, 4]]);
    assert_eq!(axes.read().unwrap().origin, [1, 1, 1]);
    assert_eq!(axes.indices(), [([0, 0, 1], 1), ([1, 0, 1], 2), ([0, 0, 0], 3), ([0, 1, 1], 4)].into());
}

#[test]
fn all_48_orientations_land_exactly_on_even_and_odd_sizes() {
    let rotations: Vec<_> = (0..=255).filter_map(|byte| Some((byte, rotation(byte)?))).collect();
    assert_eq!(rotations.len(), 48);
    for size in [[2, 4, 6], [3, 5, 1], [2, 3, 4], [5, 2, 3]] {
        for &(byte, matrix) in &rotations {
            let list = numbered_voxels(size);
            let frame = [("_r", &*byte.to_string()), ("_t", "7 -11 13")];
            let scene =
                VoxFile::new().model(size, &list).transform(0, 1, &frame).shape(1, 0).red_palette().read();
            let scene = scene.unwrap();
            let unmoved = |voxel: [i32; 3]| [0, 1, 2].map(|axis| voxel[axis] - scene.origin[axis] as i32);
            let found: BTreeMap<_, _> =
                voxels(&scene.model).iter().map(|(&v, e)| (unmoved(v), e.colour[0])).collect();
            let transform = DAffine3::from_mat3_translation(matrix, DVec3::new(7.0, -11.0, 13.0));
            let expected = list.iter().map(|&voxel| (reference(transform, size, voxel), voxel[3])).collect();
            assert_eq!(found, expected, "rotation {byte}, size {size:?}");
        }
    }
}

#[test]
fn every_other_rotation_is_refused() {
    let bytes = (0..=255).filter(|&byte| rotation(byte).is_none()).map(|byte| byte.to_string());
    for text in bytes.chain(["260", "-4", "", "four"].map(String::from)) {
        let error = VoxFile::new().speck(1).transform(0, 1, &[("_r", &text)]).shape(1, 0).read().unwrap_err();
        assert!(error.to_string().contains(&format!("\"{text}\" is not a valid rotation")), "{error}");
    }
}

#[test]
fn random_graphs_with_shared_nodes_match_a_plain_walk_in_both_versions() {
    enum Node {
        Transform(DAffine3, usize),
        Group(Vec<usize>),
        Shape([i32; 3]),
    }
    fn walk(nodes: &[Node], id: usize, above: DAffine3, instances: &mut Vec<(DAffine3, [i32; 3])>) {
        match &nodes[id] {
            Node::Transform(own, child) => walk(nodes, *child, above * *own, instances),
            Node::Group(children) => children.iter().for_each(|&child| walk(nodes, child, above, instances)),
            Node::Shape(size) => instances.push((above, *size)),
        }
    }
    for seed in 0..200 {
        let mut rng = rng(seed);
        let mut file = VoxFile { version: [150, 200][seed as usize % 2], ..VoxFile::new() };
        let mut nodes = Vec::new();
        for id in 0..9 {
            if rng.random_bool(0.4) {
                let children: Vec<_> =
                    (0..rng.random_range(1..4)).map(|_| rng.random_range(id + 1..12)).collect();
                file = file.group(id, &children);
                nodes.push(Node::Group(children.iter().map(|&child| child as usize).collect()));
            } else {
                let (byte, matrix) =
                    (0..).find_map(|_| Some(rng.random()).and_then(|b| Some((b, rotation(b)?)))).unwrap();
                let [x, y, z, child] = [-4..4, -4..4, -4..4, id + 1..12].map(|range| rng.random_range(range));
                file =
                    file.transform(id, child, &[("_t", &format!("{x} {y} {z}")), ("_r", &byte.to_string())]);
                let transform =
                    DAffine3::from_mat3_translation(matrix, DVec3::new(x.into(), y.into(), z.into()));
                nodes.push(Node::Transform(transform, child as usize));
            }
        }
        file.chunks.reverse();
        for model in 0..3 {
            let size = [(); 3].map(|()| rng.random_range(1..6));
            file = file.shape(9 + model, model).model(size, &numbered_voxels(size));
            nodes.push(Node::Shape(size));
        }

        let mut instances = Vec::new();
        walk(&nodes, 0, DAffine3::IDENTITY, &mut instances);
        if file.version == 200 {
            instances.reverse();
        }
        let mut expected = BTreeMap::new();
        for (transform, size) in instances {
            expected.extend(numbered_voxels(size).into_iter().map(|v| (reference(transform, size, v), v[3])));
        }
        assert_eq!(file.indices(), at_origin(expected), "seed {seed}");
    }
}

#[test]
fn node_ids_may_have_gaps() {
    let file =
        VoxFile::new().speck(1).shape(2_000_000_000, 0).group(0, &[2]).transform(2, 2_000_000_000, &[]);
    assert_eq!(file.indices(), [([0; 3], 1)].into());
}

#[test]
fn a_file_without_nodes_shows_only_its_first_model() {
    assert_eq!(VoxFile::new().chunk("PACK", &ints(&[2])).speck(1).speck(2).indices(), [([0; 3], 1)].into());
}

#[test]
fn hidden_nodes_and_layers_hide_all_below_them_and_do_not_move_the_scene() {
    let file = (VoxFile::new().speck(1).speck(2).group(0, &[1, 2, 3]))
        .full_transform([1, 4, 0], &[("_hidden", "1")], &[&[("_t", "-9 0 0")]])
        .full_transform([2, 4, 7], &[], &[&[("_t", "0 0 -9")]])
        .full_transform([3, 6, 0], &[("_hidden", "0")], &[&[]])
        .group(4, &[5])
        .shape(5, 0)
        .shape(6, 1)
        .layer(0, &[("_hidden", "0")])
        .layer(7, &[("_name", "sketch"), ("_hidden", "1")]);
    assert_eq!(file.indices(), [([0; 3], 2)].into());
}

#[test]
fn the_keyframe_with_the_lowest_number_counts() {
    let file = (VoxFile::new().speck(1).speck(2).speck(3).group(0, &[1, 3]).shape(3, 2))
        .full_transform(
            [1, 2, 0],
            &[],
            &[&[("_f", "10"), ("_t", "9 0 0")], &[("_f", "9"), ("_t", "4.0 0 0")]],
        )
        .keyframed_shape(2, &[(0, &[("_f", "12")]), (1, &[("_f", "3")])]);
    assert_eq!(file.indices(), [([0; 3], 3), ([4, 0, 0], 2)].into());
}

#[test]
fn voxels_with_index_zero_or_outside_the_size_are_dropped() {
    let file =
        VoxFile::new().model([2; 3], &[[1, 1, 1, 5], [0, 0, 0, 0], [2, 0, 0, 6], [0, 9, 0, 6], [0, 0, 2, 6]]);
    assert_eq!(file.indices(), [([0; 3], 5)].into());
}

#[test]
fn empty_models_shapes_without_one_and_unknown_chunks_are_normal() {
    let file = (VoxFile::new().chunk("META", b"abc").model([4; 3], &[]).speck(1).group(0, &[1, 2, 3, 4]))
        .shape(1, 0)
        .keyframed_shape(2, &[])
        .group(3, &[])
        .shape(4, 1);
    assert_eq!(file.indices(), [([0; 3], 1)].into());
    assert_eq!(VoxFile::new().indices(), [].into());
}

#[test]
fn a_compressed_model_equals_the_same_model_as_a_list() {
    let size = [19, 4, 3];
    let mut list = numbered_voxels(size);
    list.iter_mut().filter(|voxel| voxel[3] % 7 < 2 || voxel[0] == 0).for_each(|voxel| voxel[3] = 0);
    let cells: Vec<u8> = list.iter().map(|voxel| voxel[3]).collect();
    let compressed = VoxFile::new().compressed_model(size, &unfinished_zlib(&cells));
    assert_eq!(compressed.indices(), VoxFile::new().model(size, &list).indices());
}

#[test]
fn two_small_models_30000_apart_cost_what_two_small_models_cost() {
    let file =
        VoxFile::new().speck(1).group(0, &[1, 2]).transform(1, 2, &[("_t", "30000 30000 30000")]).shape(2, 0);
    let tree = file.read().unwrap().model.tree;
    assert_eq!((tree.voxel_count(), tree.bounding_box().unwrap().size()), (2, [30_001; 3]));
    assert!(tree.heap_bytes() < 8192, "{}", tree.heap_bytes());
}

#[test]
fn a_placeholder_for_the_length_of_main_gets_a_warning() {
    for (field, placeholder) in [(16, 0), (16, 1), (16, 24), (16, -1), (16, i32::MAX), (12, -1), (12, 8)] {
        let mut bytes = VoxFile::new().speck(1).bytes();
        bytes[field..field + 4].copy_from_slice(&placeholder.to_le_bytes());
        let scene = vox::read(&bytes, &[]).unwrap();
        assert_eq!(scene.model.tree.voxel_count(), 1);
        assert!(matches!(scene.warnings[..], [Warning::WrongLength { found: 44, .. }]));
        assert!(scene.warnings[0].to_string().contains("may be incomplete"));
    }
}

#[test]
fn padding_after_the_end_and_an_unknown_version_get_warnings() {
    let bytes = [VoxFile { version: 201, ..VoxFile::new() }.speck(1).bytes(), vec![0; 48]].concat();
    assert_eq!(
        vox::read(&bytes, &[]).unwrap().warnings,
        [Warning::TrailingBytes(48), Warning::UnknownVersion(201)]
    );
}

#[test]
fn objects_go_by_the_innermost_name_and_together_are_the_scene() {
    let named = |file: VoxFile, id, child, name, x: &str| {
        file.full_transform([id, child, 0], &[("_name", name)], &[&[("_t", x)]])
    };
    let mut file =
        VoxFile::new().speck(1).transform(0, 1, &[]).group(1, &[2, 3, 7, 8]).shape(9, 0).group(4, &[5, 6]);
    for (id, child, name, place) in [
        (2, 9, "door", "1 0 0"),
        (3, 4, "cart", "10 0 0"),
        (5, 9, "", "1 0 0"),
        (6, 9, "wheel", "2 0 0"),
        (7, 9, "", "0 0 0"),
        (8, 9, "door", "5 0 0"),
    ] {
        file = named(file, id, child, name, place);
    }
    let objects = ejecta_formats::vox::read_objects(&file.bytes(), &[]).unwrap();
    let found: Vec<_> =
        objects.iter().map(|it| (&*it.name, it.model.tree.bounding_box().unwrap().min[0])).collect();
    assert_eq!(found, [("", 0), ("door", 1), ("cart", 11), ("wheel", 12), ("door", 5)]);
    let together: crate::models::Voxels =
        objects.iter().flat_map(|object| crate::models::voxels(&object.model)).collect();
    assert_eq!(together, crate::models::voxels(&file.read().unwrap().model));
}
