//! Damaged, foreign and oversized `.vox` files.

use ejecta_formats::Warning;
use ejecta_formats::vox::{self, Limit, ReadError};
use rand::RngExt;

use crate::models::rng;
use crate::vox_file::{VoxFile, ints, unfinished_zlib};

/// A file with every chunk that is read.
fn sample() -> VoxFile {
    (VoxFile::new().chunk("PACK", &ints(&[2])).model([3, 2, 2], &[[0, 0, 0, 1], [2, 1, 1, 9]]))
        .compressed_model([2, 2, 1], &unfinished_zlib(&[1, 0, 2, 3]))
        .transform(0, 1, &[])
        .group(1, &[2, 4])
        .full_transform([2, 3, 0], &[("_name", "a")], &[&[("_r", "33"), ("_t", "5 6 7")]])
        .shape(3, 0)
        .shape(4, 1)
        .layer(0, &[])
        .red_palette()
        .chunk("IMAP", &Vec::from_iter((1..=255).chain([0])))
        .material(1, &[("_type", "_glass")])
        .chunk("MATT", &ints(&[2, 1, 0, 1, 0]))
        .labels(&[(1, "wood")])
}

/// Groups that each hold the next twice, over a shape of model 0.
fn doubled(file: VoxFile, times: i32) -> VoxFile {
    (0..times).fold(file, |file, id| file.group(id, &[id + 1; 2])).shape(times, 0)
}

fn nested(levels: i32) -> VoxFile {
    let level = |file: VoxFile, level| {
        file.transform(2 * level, 2 * level + 1, &[]).group(2 * level + 1, &[2 * level + 2])
    };
    (0..levels)
        .fold(VoxFile::new().speck(1), level)
        .transform(2 * levels, 2 * levels + 1, &[])
        .shape(2 * levels + 1, 0)
}

fn refusal(file: VoxFile) -> ReadError {
    file.read().unwrap_err()
}

#[test]
fn a_file_cut_at_any_length_is_refused_or_between_chunks_gets_a_warning() {
    let file = sample();
    let bytes = file.bytes();
    let borders: Vec<_> =
        (0..file.chunks.len()).map(|count| 20 + file.chunks[..count].concat().len()).collect();
    assert_eq!(file.read().unwrap().warnings, []);
    for length in 0..bytes.len() {
        if let Ok(scene) = vox::read(&bytes[..length], &[]) {
            assert!(borders.contains(&length) && !scene.warnings.is_empty(), "cut at {length}");
        }
    }
}

#[test]
fn a_wrong_length_in_any_chunk_is_refused() {
    let file = sample();
    for chunk in 0..file.chunks.len() {
        let next = file.chunks.get(chunk + 1).map_or(12, Vec::len) as i32;
        for (field, error) in
            [4, 8].into_iter().flat_map(|f| [-12, -4, -1, 1, 4, 12, next, 1 << 30].map(|e| (f, e)))
        {
            let mut damaged = file.clone();
            let length = &mut damaged.chunks[chunk][field..field + 4];
            length
                .copy_from_slice(&(i32::from_le_bytes((&*length).try_into().unwrap()) + error).to_le_bytes());
            assert!(damaged.read().is_err(), "chunk {chunk}, field {field}, off by {error}");
        }
    }
}

#[test]
fn a_wrong_count_of_voxels_is_refused() {
    for count in [-1, 0, 1, 3, i32::MAX] {
        let file =
            VoxFile::new().chunk("SIZE", &ints(&[2; 3])).chunk("XYZI", &ints(&[count, 1 << 24, 2 << 24]));
        assert!(refusal(file).to_string().starts_with("its XYZI chunk at byte 44 is damaged"));
    }
}

#[test]
fn a_compressed_model_with_too_few_or_too_many_cells_is_refused() {
    for cells in [0, 7, 9] {
        let file = VoxFile::new().compressed_model([2; 3], &unfinished_zlib(&vec![1; cells]));
        assert!(refusal(file).to_string().contains("TDCZ"));
    }
}

#[test]
fn a_compressed_model_that_swallows_the_palette_is_refused() {
    let stream = [unfinished_zlib(&[1; 8]), VoxFile::new().red_palette().chunks.concat()].concat();
    assert!(refusal(VoxFile::new().compressed_model([2; 3], &stream)).to_string().contains("TDCZ"));
}

#[test]
fn random_damage_never_panics_and_leaves_a_valid_tree() {
    let (bytes, mut rng) = (sample().bytes(), rng(1));
    for _ in 0..5000 {
        let mut damaged = bytes.clone();
        for _ in 0..rng.random_range(1..4) {
            damaged[rng.random_range(0..480)] = [0, 1, 127, 255, rng.random()][rng.random_range(0..5)];
        }
        if let Ok(scene) = vox::read(&damaged, &[]) {
            scene.model.tree.validate().unwrap();
            assert!(scene.model.tree.bounding_box().is_none_or(|bounds| bounds.min == [0; 3]));
        }
    }
}

#[test]
fn a_broken_graph_is_refused_with_the_cause() {
    let file = || VoxFile::new().speck(1);
    assert_eq!(refusal(file().transform(0, 0, &[])), ReadError::Cycle(0));
    assert_eq!(refusal(file().transform(0, 1, &[]).group(1, &[2]).transform(2, 1, &[])), ReadError::Cycle(1));
    assert_eq!(refusal(file().group(0, &[5])), ReadError::MissingNode(5));
    assert_eq!(refusal(file().shape(1, 0)), ReadError::MissingNode(0));
    assert_eq!(refusal(file().shape(0, 1)), ReadError::MissingModel(1));
    assert_eq!(refusal(file().shape(0, -1)), ReadError::MissingModel(-1));
    assert_eq!(refusal(file().shape(0, 0).shape(0, 0)), ReadError::RepeatedNode(0));
    for text in ["1 2", "1 2 3 4", "1.5 0 0", "nan 0 0", "3000000000 0 0"] {
        let error = refusal(file().transform(0, 1, &[("_t", text)]).shape(1, 0)).to_string();
        assert!(error.contains(&format!("\"{text}\" is not a valid translation")), "{error}");
    }
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    assert_eq!(nested(256).indices().len(), 1);
    assert_eq!(refusal(nested(257)), ReadError::TooLarge(Limit::Nesting));
    assert_eq!(refusal(nested(50_000)), ReadError::TooLarge(Limit::Nesting));
}

#[test]
fn a_tiny_file_that_multiplies_to_a_huge_scene_is_refused() {
    let speck = || VoxFile::new().speck(1);
    assert_eq!(refusal(doubled(speck(), 20)), ReadError::TooLarge(Limit::Instances));
    assert_eq!(refusal(doubled(speck(), 250)), ReadError::TooLarge(Limit::Instances));
    let cube = VoxFile::new().compressed_model([64; 3], &unfinished_zlib(&vec![1; 64 * 64 * 64]));
    assert_eq!(refusal(doubled(cube, 12)), ReadError::TooLarge(Limit::Voxels));
    let dust: Vec<_> = (0..32).map(|i| [8 * i, 0, 0, 1]).collect();
    assert_eq!(
        refusal(doubled(VoxFile::new().model([256; 3], &dust), 18)),
        ReadError::TooLarge(Limit::Bricks)
    );
    let claim = |size| refusal(VoxFile::new().compressed_model(size, &[]));
    assert_eq!(claim([2000; 3]), ReadError::TooLarge(Limit::CompressedCells));
    assert_eq!(claim([i32::MAX; 3]), ReadError::TooLarge(Limit::Side));
}

/// `count`³ instances of the first model, `pitch` apart.
fn lattice(mut file: VoxFile, count: i32, pitch: i32) -> VoxFile {
    for axis in 0..3 {
        let (group, next) = (axis * (count + 1), (axis + 1) * (count + 1));
        file = file.group(group, &Vec::from_iter(group + 1..next));
        for step in 0..count {
            let place = [0, 1, 2].map(|along| if along == axis { step * pitch } else { 0 }.to_string());
            file = file.transform(group + 1 + step, next, &[("_t", &place.join(" "))]);
        }
    }
    file.shape(3 * (count + 1), 0)
}

#[test]
fn a_tiny_file_that_scatters_voxels_over_millions_of_meshes_is_refused() {
    let corners: Vec<_> = (0..8).map(|i| [(i & 1) * 64, (i >> 1 & 1) * 64, (i >> 2) * 64, 1]).collect();
    let scattered = |count, pitch| lattice(VoxFile::new().model([65; 3], &corners), count, pitch);
    assert_eq!(refusal(scattered(60, 128)), ReadError::TooLarge(Limit::Meshes));
    assert_eq!(scattered(3, 10_000).indices().len(), 8 * 27);
    // As many instances in a small space share their meshes.
    assert_eq!(scattered(60, 1).read().unwrap().model.tree.voxel_count(), 120 * 120 * 120);
}

/// If each instance went through the dropped voxels, this would take 10¹² steps.
#[test]
fn dropped_voxels_cost_nothing_for_each_instance() {
    let mut voxels = [[0, 0, 0, 0], [9, 0, 0, 1]].repeat(500_000);
    voxels.push([0, 0, 0, 1]);
    let scene = lattice(VoxFile::new().model([1; 3], &voxels), 100, 1).read().unwrap();
    assert_eq!(scene.model.tree.voxel_count(), 1_000_000);
}

#[test]
fn a_file_that_shows_none_of_its_voxels_gets_a_warning() {
    let hidden = VoxFile::new().speck(1).full_transform([0, 1, -1], &[("_hidden", "1")], &[&[]]).shape(1, 0);
    assert_eq!(hidden.read().unwrap().warnings, [Warning::NothingVisible]);
    assert_eq!(VoxFile::new().model([1; 3], &[]).read().unwrap().warnings, []);
}

#[test]
fn countless_instances_of_nothing_cost_nothing() {
    assert_eq!(doubled(VoxFile::new().model([1; 3], &[]), 250).indices(), [].into());
}

#[test]
fn a_scene_is_read_up_to_the_bounds_of_the_world() {
    let pair = |t: &str| VoxFile::new().speck(1).group(0, &[1, 2]).transform(1, 2, &[("_t", t)]).shape(2, 0);
    assert_eq!(pair("32767 -32767 32767").indices().len(), 2);
    for t in ["32768 0 0", "0 -32768 0", "0 0 2147483647"] {
        assert_eq!(refusal(pair(t)), ReadError::TooLarge(Limit::Side));
    }
}

#[test]
fn another_format_is_named_as_such() {
    let voxlap = [ints(&[2, 3, 4]), vec![255; 24 + 768]].concat();
    let files: [(&[u8], &str); 7] = [
        (&voxlap, "Voxlap"),
        (b"", "empty"),
        (b"\x89PNG\r\n", "PNG"),
        (b"glTF\x02\0\0\0", "glTF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\n<!DOCTYPE html>", "web page"),
        (b"hello", "neither"),
    ];
    for (bytes, named) in files {
        let error = vox::read(bytes, &[]).unwrap_err();
        assert!(matches!(error, ReadError::NotVox(_)) && error.to_string().contains(named), "{error}");
    }
}
