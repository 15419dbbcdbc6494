//! Culling draws less, and never changes the picture.

use ejecta_hull::{Mode, VolumeId};
use ejecta_octree::{Ball, Direction, Entry, Material, Region};
use ejecta_render::{DrawPath, Frame, Quality, Style, Transform, View};
use rand::RngExt;

use crate::stage::*;

/// Returns the quads drawn with culling, and without.
fn assert_same_without_culling(stage: &mut Stage, frame: &Frame) -> [u64; 2] {
    let [(culled, few), (whole, all)] = [true, false].map(|culling| {
        (stage.draw(&with(frame, |frame| frame.culling = culling)), stage.renderer.stats().quads_drawn)
    });
    assert_eq!(culled.differences(&whole, 0), 0, "{:?} from {:?}", frame.view, frame.camera);
    [few, all]
}

#[test]
fn culling_never_changes_the_picture() {
    let mut stage = Stage::new(ruin(6, [-48, 0, -48]));
    stage.add(VolumeId(1), &ruin(7, [0; 3]));
    stage.renderer.set_transform(VolumeId(1), Transform::rigid([0.2, 0.4, 0.4, 0.8], [10.0, 5.0, -30.0]));
    stage.add(VolumeId(2), &boxes(&[([-60, 3, 0], [-20, 30, 9], STONE)]));
    stage.renderer.set_style(VolumeId(2), Style::Preview);
    let mut random = random(1);
    let (mut few, mut all) = (0, 0);
    for round in 0..60 {
        let reach = [40.0, 90.0, 300.0][round % 3];
        let mut point = |reach: f64| [-reach, 0.0, -reach].map(|low| random.random_range(low..reach));
        let (mut eye, mut target) = (point(reach), point(40.0));
        // Whole numbers put pixel centres exactly on edges, and the eye exactly in the planes of faces.
        if round % 4 == 3 {
            eye = eye.map(|along| (along / 8.0).round() * 8.0);
            target = [0.0, eye[1], eye[2]];
        }
        let view = [View::Normals, View::Shaded, View::Meshes, View::Normals, View::Shaded][round % 5];
        let frame = with(&frame(view, eye, target), |frame| frame.lod = round % 2 == 0);
        let drawn = assert_same_without_culling(&mut stage, &frame);
        (few, all) = (few + drawn[0], all + drawn[1]);
    }
    // A GPU culls whole meshes, and not single triangles.
    let saving = if crate::DRAW_PATH == DrawPath::Software { 4 } else { 2 };
    assert!(few * saving < all, "{few} of {all}");
}

#[test]
fn a_face_that_is_nearly_edge_on_is_not_culled_where_it_has_grown_over_its_neighbour() {
    // A voxel stands at the far edge of a floor. The middle pixel lies in the plane of its side, just before it, and
    // a beam covers the pixels above.
    let mut stage = Stage::new(boxes(&[
        ([0, 0, 16], [32, 4, 32], STONE),
        ([15, 4, 15], [16, 5, 16], STONE),
        ([0, 12, 28], [32, 20, 29], STONE),
    ]));
    let frame =
        with(&frame(View::Normals, [18.0, 80.0, 150.0], [16.0, 4.05, 16.3]), |frame| frame.size = [91; 2]);
    assert_eq!(stage.draw(&with(&frame, |frame| frame.culling = false)).middle(), [255, 0, 0]);
    assert_same_without_culling(&mut stage, &frame);
}

#[test]
fn culling_changes_neither_shadows_nor_reflections() {
    let mut stage = Stage::new(ruin(8, [0; 3]));
    let mut frame = frame(View::Shaded, [120.0, 30.0, 70.0], [50.0, 5.0, 90.0]);
    (frame.quality, frame.environment.water_level) = (Quality::Medium, Some(4.5));
    assert_same_without_culling(&mut stage, &frame);
}

#[test]
fn what_only_the_water_shows_has_coarse_meshes_that_follow_damage() {
    let mut stage = Stage::new(ruin(3, [-48, 190, -450]));
    // Small worlds are not resampled at this quality.
    stage.edit(&Ball::new([1200, 0, 0], 0), Some(STONE));
    let mut frame = frame(View::Shaded, [0.0, 100.0, 0.0], [0.0, 0.0, -120.0]);
    (frame.quality, frame.lod, frame.environment.water_level) = (Quality::Medium, true, Some(4.5));
    assert_same_without_culling(&mut stage, &frame);
    let before = stage.draw(&frame);
    assert_eq!(stage.renderer.stats().quads_drawn, 0, "the camera itself sees none of it");
    stage.edit(&Region::new([-50, 0, -460], [20, 300, -300]), None);
    assert!(stage.draw(&frame).differences(&before, 0) > 0);
    assert_same_without_culling(&mut stage, &frame);
}

#[test]
fn faces_that_point_away_and_meshes_out_of_view_are_skipped() {
    let mut stage = Stage::new(boxes(&[([0; 3], [8; 3], STONE), ([0, 0, 200], [8, 8, 208], STONE)]));
    let frame = frame(View::Normals, [20.0, 20.0, 30.0], [4.0; 3]);
    assert_eq!(assert_same_without_culling(&mut stage, &frame), [3, 12]);
}

#[test]
fn a_closed_room_draws_under_a_fifth_of_what_the_frustum_holds() {
    let mut stage = Stage::new(ruin(1, [-48, 0, -48]));
    let mut random = random(2);
    for _ in 0..400 {
        let centre =
            [random.random_range(-200..200), random.random_range(0..60), random.random_range(-200..200)];
        stage.edit(&Ball::new(centre, 6), Some(STONE));
    }
    // Thin walls across the borders of meshes, of many small quads.
    for course in 0..30 {
        let entry = Entry::new([course as u8 % 2 * 90, 80, 80], Material::Brick);
        stage.edit(&Region::new([-25, course + 10, -20], [25, course + 11, 20]), Some(entry));
    }
    stage.edit(&Region::new([-24, 11, -19], [24, 39, 19]), None);
    for target in [[30.0, 20.0, 11.0], [-9.0, 25.0, 40.0], [-30.0, 18.0, -30.0]] {
        let frame = frame(View::Normals, [3.3, 26.0, -4.1], target);
        assert_same_without_culling(&mut stage, &frame);
        assert_matches_rays(&stage.draw(&frame), &stage.model.tree, &frame);
        let stats = stage.renderer.stats();
        assert!(stats.quads_drawn * 5 <= stats.quads_in_frustum, "{stats:?}");
    }
}

#[test]
fn the_far_wall_of_a_great_hall_hides_what_is_outside() {
    let mut stage = Stage::new(ruin(1, [-48, 0, -600]));
    stage.edit(&Region::new([-150, 0, -400], [150, 150, 20]), Some(STONE));
    stage.edit(&Region::new([-149, 1, -399], [149, 149, 19]), None);
    let [culled, _] =
        assert_same_without_culling(&mut stage, &frame(View::Normals, [0.3, 26.0, 0.1], [0.0, 20.0, -500.0]));
    let mut hall = Stage::new(boxes(&[([-150, 0, -400], [150, 150, 20], STONE)]));
    hall.edit(&Region::new([-149, 1, -399], [149, 149, 19]), None);
    let [alone, _] =
        assert_same_without_culling(&mut hall, &frame(View::Normals, [0.3, 26.0, 0.1], [0.0, 20.0, -500.0]));
    assert_eq!(culled, alone);
}

#[test]
fn a_mesh_s_near_wall_hides_the_rest_of_that_mesh_from_every_side() {
    let mut stage = Stage::new(boxes(&[([0, 32, 0], [32, 64, 32], STONE)]));
    stage.edit(&Ball::new([16, 48, 16], 13), None);
    for side in Direction::ALL {
        let eye = [0, 1, 2].map(|axis| [17.3, 47.1, 18.9][axis] + 40.0 * f64::from(side.offset()[axis]));
        let [few, all] =
            assert_same_without_culling(&mut stage, &frame(View::Normals, eye, [16.0, 48.0, 16.0]));
        // A GPU culls whole meshes, and the directions that face away.
        let most = if crate::DRAW_PATH == DrawPath::Software { 20 } else { all };
        assert!(few < most && all > 1000, "{side:?}: {few} of {all}");
    }
}

#[test]
fn a_hole_of_one_voxel_in_a_wall_shows_what_is_behind_it() {
    let mut stage =
        Stage::new(boxes(&[([-90, 0, 0], [90, 90, 1], STONE), ([-20, 0, -200], [20, 41, -60], STONE)]));
    let frame = frame(View::Normals, [0.5, 50.5, 20.0], [0.5, 48.5, 0.5]);
    assert_eq!(stage.draw(&frame).count(|pixel| pixel != [0, 0, 255]), 0);
    stage.edit(&Ball::new([0, 48, 0], 0), None);
    assert_eq!(stage.draw(&frame).middle(), [0, 255, 0]);
    assert_same_without_culling(&mut stage, &frame);
}

#[test]
fn the_naive_mode_without_culling_draws_six_quads_a_voxel() {
    let mut stage = Stage::meshed_by(Mode::Naive, boxes(&[([0; 3], [32; 3], STONE)]));
    let frame = frame(View::Normals, [60.0, 50.0, 70.0], [16.0; 3]);
    assert_eq!(assert_same_without_culling(&mut stage, &frame)[1], 6 * 32 * 32 * 32);
}
