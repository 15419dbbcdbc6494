//! Coarse meshes in the distance.

use ejecta_octree::{Ball, Id, Model, Region};
use ejecta_render::{Frame, View};
use rand::RngExt;

use crate::stage::*;

/// A slab of 512 × 512 voxels, pitted all over, with a wall one voxel thick on it.
fn pitted_plain() -> Model {
    let mut model = boxes(&[([0; 3], [512, 24, 512], STONE), ([100, 24, 301], [400, 120, 302], STONE)]);
    let mut random = random(3);
    for _ in 0..1500 {
        model
            .tree
            .fill(&Ball::new([random.random_range(0..512), 25, random.random_range(0..512)], 9), Id::EMPTY);
    }
    model
}

fn with_lod<'a>(eye: [f64; 3]) -> Frame<'a> {
    with(&frame(View::Normals, eye, [256.0, 20.0, 256.0]), |frame| frame.lod = true)
}

#[test]
fn coarse_meshes_draw_less_and_leave_no_cracks_and_no_gaps_in_thin_walls() {
    let mut stage = Stage::new(pitted_plain());
    for eye in [[256.0, 60.0, 530.0], [-60.0, 200.0, -40.0], [700.0, 400.0, 900.0]] {
        let frame = with(&with_lod(eye), |frame| frame.culling = false);
        let (coarse, few) = (stage.draw(&frame), stage.renderer.stats().quads_drawn);
        let (fine, all) =
            (stage.draw(&with(&frame, |frame| frame.lod = false)), stage.renderer.stats().quads_drawn);
        let lost = fine
            .pixels
            .iter()
            .zip(&coarse.pixels)
            .filter(|&(&fine, &coarse)| fine != BLACK && coarse == BLACK);
        assert_eq!(lost.count(), 0, "from {eye:?}");
        assert!(few < all && (eye[0] < 512.0 || few * 5 < all), "{few} of {all} from {eye:?}");
    }
}

#[test]
fn resampling_starts_only_where_a_voxel_is_smaller_than_a_pixel() {
    let stage = Stage::new(pitted_plain());
    let frame = with_lod([10.0, 50.0, 10.0]);
    let wanted = stage.renderer.wanted_coarse(&frame);
    assert!(!wanted.is_empty());
    let pixels_at_one_voxel = f64::from(SIZE[1]) / 2.0 / 30_f64.to_radians().tan();
    for key in wanted {
        let (region, eye) = (key.region(), frame.camera.eye);
        let gap = |axis: usize| eye[axis].clamp(region.min[axis].into(), region.max[axis].into()) - eye[axis];
        let distance = gap(0).hypot(gap(1)).hypot(gap(2));
        assert!(f64::from(1 << (key.level - 1)) * pixels_at_one_voxel < distance, "{key:?}");
    }
    assert!(stage.renderer.wanted_coarse(&with(&frame, |frame| frame.lod = false)).is_empty());
}

#[test]
fn distant_damage_shows_in_coarse_meshes() {
    let mut stage = Stage::new(pitted_plain());
    let frame = with_lod([700.0, 400.0, 900.0]);
    let before = stage.draw(&frame);
    stage.edit(&Region::new([130, 0, 130], [380, 200, 380]), None);
    let after = stage.draw(&frame);
    assert!(after.differences(&before, 0) > 100);
    assert_eq!(after.differences(&Stage::new(stage.model.clone()).draw(&frame), 0), 0);
}
