//! The views that show structure, and the cut-away.

use std::collections::HashSet;

use ejecta_octree::{Ball, Entry, Material, Region};
use ejecta_render::{Quality, View};

use crate::stage::*;

fn wall() -> Stage {
    Stage::new(boxes(&[([0; 3], [64, 32, 32], STONE)]))
}

/// The wall fills it, and the border between its two meshes runs down the middle.
fn facing_the_wall<'a>(view: View) -> ejecta_render::Frame<'a> {
    frame(view, [32.0, 16.0, 56.0], [32.0, 16.0, 0.0])
}

const LEFT: [u32; 2] = [SIZE[0] / 4 - 9, SIZE[1] / 2 - 9];
const RIGHT: [u32; 2] = [SIZE[0] * 3 / 4 + 9, SIZE[1] / 2 - 9];

#[test]
fn names_read_back_in_any_case() {
    for &view in View::ALL {
        assert_eq!(View::from_name(&view.name().to_uppercase()), Some(view));
    }
    for &quality in Quality::ALL {
        assert_eq!(Quality::from_name(quality.name()), Some(quality));
    }
    assert_eq!(View::from_name("x-ray"), None);
}

#[test]
fn the_wireframe_outlines_quads() {
    let picture = wall().draw(&facing_the_wall(View::Wireframe));
    assert!(brightness(picture.middle()) + 30 < brightness(picture.at(LEFT)));
    assert_eq!(picture.at(LEFT), picture.at(RIGHT));
}

#[test]
fn each_mesh_has_a_colour_and_flashes_when_it_is_rebuilt() {
    let mut stage = wall();
    let frame = facing_the_wall(View::Meshes);
    let before = stage.draw(&frame);
    assert_eq!(before.pixels.iter().collect::<HashSet<_>>().len(), 2);
    stage.edit(&Ball::new([10, 10, 0], 3), None);
    let flashing = stage.draw(&frame);
    assert_eq!((flashing.at(LEFT), flashing.at(RIGHT)), ([255; 3], before.at(RIGHT)));
    assert!(stage.draw(&with(&frame, |frame| frame.time = 1.0)) == before);
}

#[test]
fn the_nodes_view_follows_leaves_as_they_split_and_merge() {
    let mut stage = wall();
    let frame = facing_the_wall(View::Nodes);
    let whole = stage.draw(&frame);
    assert_eq!(whole.at(LEFT), whole.at(RIGHT));
    // It changes no face, but the leaf on the left splits.
    let buried = Ball::new([10, 20, 22], 0);
    stage.edit(&buried, Some(Entry::new([1, 2, 3], Material::Wood)));
    let split = stage.draw(&frame);
    assert!(split.at(LEFT) != whole.at(LEFT) && split.at(RIGHT) == whole.at(RIGHT));
    stage.edit(&buried, Some(STONE));
    assert!(stage.draw(&frame) == whole);
}

#[test]
fn the_load_view_runs_from_blue_to_red_and_its_meshes_go_when_it_does() {
    let mut stage = wall();
    let plain = stage.renderer.stats().gpu_bytes;
    stage.renderer.set_loads(Region::new([0; 3], [32; 3]).points().map(|voxel| (voxel, 1.0)));
    let picture = stage.draw(&facing_the_wall(View::Load));
    let ([hot_red, _, hot_blue], [cold_red, _, cold_blue]) = (picture.at(LEFT), picture.at(RIGHT));
    assert!(hot_red / 2 > hot_blue && cold_blue / 2 > cold_red);
    stage.renderer.set_loads([]);
    assert_eq!(stage.draw(&facing_the_wall(View::Load)).at(LEFT), picture.at(RIGHT));
    stage.draw(&facing_the_wall(View::Shaded));
    assert_eq!(stage.renderer.stats().gpu_bytes, plain);
}

#[test]
fn a_cutaway_looks_like_the_world_with_its_top_removed() {
    let mut stage = Stage::new(ruin(2, [-48, 0, -48]));
    stage.edit(&Region::new([0, 0, -128], [128, 128, 0]), Some(STONE));
    for (height, hole) in [(21, [40, 20, -30]), (32, [80, 33, -70]), (32, [-10, 31, 5])] {
        stage.edit(&Ball::new(hole, 9), None);
        let frame = with(&frame(View::Normals, [-30.2, 120.0, 70.3], [20.0, 10.0, -20.0]), |frame| {
            frame.cutaway = Some(height)
        });
        let mut cut = stage.model.tree.clone();
        cut.fill(&Region::new([-200, height, -200], [200; 3]), ejecta_octree::Id::EMPTY);
        assert_matches_rays(&stage.draw(&frame), &cut, &frame);
    }
}

#[test]
fn in_a_cutaway_rock_before_the_player_hides_them_and_rock_behind_does_not() {
    let mut stage = Stage::new(boxes(&[([-100, 0, -100], [100, 90, 100], STONE)]));
    stage.edit(&Region::new([-40, 4, -40], [40, 60, 40]), None);
    let overhead =
        with(&frame(View::Shaded, [0.0, 110.0, 120.0], [0.0; 3]), |frame| frame.cutaway = Some(40));
    let empty = stage.draw(&overhead);
    let mut seen = |z: f64| {
        stage.draw(&with(&overhead, |frame| frame.marker = Some([0.0, 4.0, z]))).differences(&empty, 0)
    };
    assert!(seen(-37.0) > 20);
    assert_eq!(seen(37.0), 0);
}

#[test]
fn nodes_and_loads_show_even_in_a_picture_too_small_for_single_voxels() {
    let mut stage = wall();
    for view in [View::Nodes, View::Load] {
        let frame = with(&frame(view, [32.0, 16.0, 300.0], [32.0, 16.0, 0.0]), |frame| frame.size = [64, 36]);
        assert!(stage.draw(&with(&frame, |frame| frame.lod = true)) == stage.draw(&frame));
    }
}
