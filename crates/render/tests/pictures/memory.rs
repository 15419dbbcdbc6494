//! What is uploaded, and what stays on the GPU.

use ejecta_hull::VolumeId;
use ejecta_octree::{Ball, Mask, Model, Region};
use ejecta_render::View;
use rand::RngExt;

use crate::stage::*;

#[test]
fn only_changed_meshes_are_uploaded_at_eight_bytes_a_quad() {
    let mut stage = Stage::new(boxes(&[([0; 3], [320, 20, 320], STONE)]));
    let loaded = stage.renderer.stats();
    assert_eq!(loaded.uploaded_bytes, 8 * stage.hull.totals(VolumeId::WORLD).quads);

    stage.edit(&Ball::new([48, 19, 48], 4), None);
    let (_, changed) = stage.hull.meshes(VolumeId::WORLD).find(|(cell, _)| *cell == [1, 0, 1]).unwrap();
    let shot = stage.renderer.stats();
    assert_eq!(shot.uploaded_bytes - loaded.uploaded_bytes, 8 * changed.quad_count() as u64);
    assert_eq!(shot.gpu_bytes, 8 * stage.hull.totals(VolumeId::WORLD).quads);

    stage.draw(&frame(View::Shaded, [0.0, 90.0, 0.0], [48.0; 3]));
    assert_eq!(stage.renderer.stats().uploaded_bytes, shot.uploaded_bytes);
}

#[test]
fn memory_levels_off_under_endless_edits() {
    let mut stage = Stage::new(boxes(&[([0; 3], [128, 64, 128], STONE)]));
    let mut random = random(4);
    let mut reserved = Vec::new();
    for edit in 0..3000 {
        let centre = [128, 64, 128].map(|side| random.random_range(0..side));
        stage.edit(&Ball::new(centre, random.random_range(2..12)), (edit % 2 == 0).then_some(STONE));
        reserved.push(stage.renderer.stats().reserved_bytes);
        GPU.queue.submit([]);
    }
    let stats = stage.renderer.stats();
    assert!(stats.uploaded_bytes > 20 * stats.reserved_bytes, "{stats:?}");
    assert!(reserved[1500..].iter().max() <= reserved[..1500].iter().max());
    stage.edit(&Region::new([-20; 3], [200; 3]), None);
    assert_eq!(stage.renderer.stats().gpu_bytes, 0);
}

#[test]
fn a_checkerboard_of_256_voxels_a_side_draws() {
    let mut model = Model::default();
    let id = model.palette.add(STONE).unwrap();
    let mask =
        Mask(std::array::from_fn(|y| if y % 2 == 0 { 0xaa55_aa55_aa55_aa55 } else { 0x55aa_55aa_55aa_55aa }));
    let mut edit = model.tree.edit();
    for brick in Region::new([0; 3], [32; 3]).points() {
        edit.fill_mask(brick.map(|along| 8 * along), &mask, id);
    }
    edit.finish();
    let mut stage = Stage::new(model);
    assert_eq!(stage.renderer.stats().gpu_bytes, 8 * 3 * 256 * 256 * 256);
    for (eye, target) in
        [([-9.3, 20.1, -7.6], [9.0, 18.0, 9.0]), ([265.3, 250.1, 263.6], [250.0, 245.0, 250.0])]
    {
        let frame = frame(View::Normals, eye, target);
        let (picture, rays) = (stage.draw(&frame), ray_cast(&stage.model.tree, &frame));
        // Here every edge touches a closed cavity, whose faces can show on the hundredth of a pixel that they grow.
        let covered = rays.count(|pixel| pixel != BLACK);
        let different = picture.differences(&rays, 0);
        assert!(covered > 10_000 && different * 25 < covered, "{different} of {covered}");
    }
}
