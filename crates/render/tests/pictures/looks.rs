//! The shaded view.

use ejecta_hull::VolumeId;
use ejecta_octree::{Ball, Entry, Material, Model, Region};
use ejecta_render::{Frame, Quality, Transform, View};

use crate::stage::*;

fn shaded<'a>(quality: Quality, eye: [f64; 3], target: [f64; 3]) -> Frame<'a> {
    with(&frame(View::Shaded, eye, target), |frame| frame.quality = quality)
}

#[test]
fn every_quality_shows_sky_ground_and_the_colour_of_a_voxel() {
    let mut stage = Stage::new(boxes(&[([0; 3], [10; 3], Entry::new([30, 200, 40], Material::Wood))]));
    for &quality in Quality::ALL {
        let picture = stage.draw(&shaded(quality, [5.0, 5.0, 40.0], [5.0; 3]));
        let ([red, green, blue], sky, ground) =
            (picture.middle(), picture.at([20, 0]), picture.at([20, SIZE[1] - 1]));
        assert!(green / 2 > red && green / 2 > blue, "{quality:?}");
        assert!(sky[2] > sky[0] && ground[1] > ground[2] && brightness(ground) > 60, "{quality:?}");
    }
}

#[test]
fn shadows_follow_damage_and_bodies_and_only_what_changed_is_drawn_again() {
    let mut model = ruin(3, [100, 0, 100]);
    let id = model.palette.add(STONE).unwrap();
    let roof = Region::new([-20, 30, -20], [20, 32, 20]);
    model.tree.fill(&roof, id);
    let mut stage = Stage::new(model);
    let mut frame = shaded(Quality::Medium, [0.0, 15.0, 40.0], [0.0; 3]);
    frame.environment.sun = [0.0, 1.0, 0.0];
    let shade = brightness(stage.draw(&frame).middle());
    let whole = stage.renderer.stats().shadow_quads;
    stage.draw(&frame);
    assert_eq!(stage.renderer.stats().shadow_quads, 0);

    stage.edit(&Ball::new([0, 30, 0], 8), None);
    let holed = stage.draw(&frame);
    assert!(brightness(holed.middle()) > shade + 50);
    assert!((1..whole / 10).contains(&stage.renderer.stats().shadow_quads));
    assert_eq!(holed.differences(&Stage::new(stage.model.clone()).draw(&frame), 0), 0);

    stage.add(VolumeId(1), &boxes(&[([-9, 40, -9], [9, 41, 9], STONE)]));
    assert!(brightness(stage.draw(&frame).middle()) < shade + 10);
    stage.renderer.set_transform(VolumeId(1), Transform::rigid([0.0, 0.0, 0.0, 1.0], [60.0, 0.0, 60.0]));
    assert_eq!(stage.draw(&frame).middle(), holed.middle());
}

#[test]
fn corners_are_darker_than_open_walls() {
    let mut stage = Stage::new(boxes(&[([-60, 0, -1], [60, 90, 0], STONE), ([0; 3], [1, 90, 60], STONE)]));
    for quality in [Quality::Medium, Quality::High] {
        let mut frame = shaded(quality, [30.0, 70.0, 30.0], [1.0, 70.0, 0.0]);
        frame.environment.sun = [-1.0, 0.3, -1.0];
        let picture = stage.draw(&frame);
        let at = |x| (60..84).map(|y| brightness(picture.at([x, y]))).sum::<i32>() / 24;
        assert!(at(SIZE[0] / 2 - 2) + 10 < at(SIZE[0] / 2 - 60), "{quality:?}");
    }
}

#[test]
fn glass_shows_what_touches_it_from_behind() {
    let glass = Entry::new([200, 220, 230], Material::Glass);
    for quality in [Quality::Low, Quality::Medium] {
        let [red, blue] = [[230, 20, 20], [20, 20, 230]].map(|colour| {
            let model = boxes(&[
                ([0; 3], [10, 10, 1], Entry::new(colour, Material::Brick)),
                ([0, 0, 1], [10, 10, 2], glass),
            ]);
            Stage::new(model).draw(&shaded(quality, [5.0, 5.0, 30.0], [5.0; 3])).middle()
        });
        assert!(red[0] > blue[0] + 40 && red[1] > 50, "{quality:?}: {red:?} {blue:?}");
    }
}

#[test]
fn underground_only_the_lamp_and_glowing_voxels_give_light() {
    let mut stage = Stage::new(boxes(&[([0; 3], [96; 3], STONE)]));
    stage.edit(&Region::new([10; 3], [80; 3]), None);
    for quality in [Quality::Low, Quality::Medium] {
        let mut dark = shaded(quality, [40.0, 40.0, 50.0], [40.0, 40.0, 0.0]);
        dark.environment.underground = true;
        let patch = Region::new([35, 35, 9], [45, 45, 10]);
        stage.edit(&patch, Some(STONE));
        let unlit = brightness(stage.draw(&dark).middle());
        let lamplit =
            brightness(stage.draw(&with(&dark, |frame| frame.lamp = Some(frame.camera.eye))).middle());
        stage.edit(&patch, Some(STONE.with_glow(200)));
        let glowing = brightness(stage.draw(&dark).middle());
        assert!(unlit < 40 && lamplit > 100 && glowing > 180, "{quality:?}: {unlit} {lamplit} {glowing}");
    }
}

#[test]
fn a_glowing_body_lights_the_wall_beside_it_in_its_own_colour_until_it_leaves() {
    let mut stage = Stage::new(boxes(&[([0; 3], [160, 96, 96], STONE)]));
    stage.edit(&Region::new([10; 3], [150, 80, 80]), None);
    let mut frame = shaded(Quality::Medium, [60.0, 40.0, 30.0], [60.0, 40.0, 0.0]);
    frame.environment.underground = true;
    let dark = stage.draw(&frame).middle();

    // It is out of the picture, so no bloom helps.
    let lantern = VolumeId(1);
    stage.add(lantern, &boxes(&[([0; 3], [4; 3], Entry::new([40, 255, 40], Material::Wood).with_glow(255))]));
    let mut seen_with_it_at = |place| {
        stage.renderer.set_transform(lantern, Transform::rigid([0.0, 0.0, 0.0, 1.0], place));
        stage.draw(&frame).middle()
    };
    let [red, green, _] = seen_with_it_at([58.0, 54.0, 20.0]);
    assert!(green > dark[1] + 40 && green / 2 > red, "{red} {green} {dark:?}");
    assert_eq!(seen_with_it_at([140.0, 54.0, 20.0]), dark);
    assert_eq!(seen_with_it_at([58.0, 54.0, 2.0]), dark, "it is behind the wall's face");
}

#[test]
fn glowing_voxels_that_are_shot_away_take_their_light_with_them() {
    let mut stage = Stage::new(boxes(&[([0; 3], [96, 64, 4], STONE)]));
    let frame = shaded(Quality::Medium, [30.0, 30.0, 60.0], [30.0, 30.0, 0.0]);
    let lantern = Region::new([36, 28, 8], [40, 32, 12]);
    let before = stage.draw(&frame);
    stage.edit(&lantern, Some(STONE.with_glow(255)));
    assert!(brightness(stage.draw(&frame).middle()) > brightness(before.middle()) + 5);
    stage.edit(&lantern, None);
    assert!(stage.draw(&frame) == before);
}

#[test]
fn a_glowing_voxel_has_a_wide_halo_and_a_white_one_in_the_sun_has_none() {
    let mut frame = shaded(Quality::Medium, [4.0, 44.0, 50.0], [4.0, 44.0, 4.0]);
    (frame.environment.backdrop, frame.environment.sun) = (false, [0.0, 0.1, 1.0]);
    let [white, glowing] = [0, 255].map(|glow| {
        let entry = Entry::new([255; 3], Material::Stone).with_glow(glow);
        let picture = Stage::new(boxes(&[([0, 40, 0], [8, 48, 8], entry)])).draw(&frame);
        // The cube ends 12 pixels from the middle.
        [16, 40].map(|pixels| brightness(picture.at([SIZE[0] / 2 + pixels, SIZE[1] / 2])))
    });
    assert!(white == [0; 2] && glowing[0] > 100 && glowing[1] > 20, "{white:?} {glowing:?}");
}

#[test]
fn water_covers_what_is_deep_and_mirrors_what_stands_in_it() {
    let red = Entry::new([240, 30, 30], Material::Brick);
    let mut stage = Stage::new(boxes(&[([-20, 0, -10], [20, 90, 0], red)]));
    let mut open_sea = Stage::new(Model::default());
    for quality in [Quality::Low, Quality::Medium] {
        let mut frame = shaded(quality, [0.0, 50.0, 80.0], [0.0, 40.0, 40.0]);
        frame.environment.water_level = Some(40.0);
        let (near_wall, open) = (stage.draw(&frame).middle(), open_sea.draw(&frame).middle());
        assert!(open[2] > open[0], "{quality:?}: {open:?}");
        assert!(
            near_wall[0] > if quality == Quality::Low { open[0] + 20 } else { near_wall[2] },
            "{near_wall:?}"
        );
        let deep = Stage::new(boxes(&[([-90, 0, -200], [90, 4, 0], red)])).draw(&frame).middle();
        assert!(deep[0].abs_diff(open[0]) < 3, "{quality:?}: {deep:?} {open:?}");
    }
}

#[test]
fn a_body_that_flies_out_of_the_scene_casts_a_shadow_and_redraws_only_the_tiles_under_it() {
    let mut stage = Stage::new(ruin(3, [0; 3]));
    stage.add(VolumeId(1), &boxes(&[([-9, 20, -9], [9, 21, 9], STONE)]));
    let mut frame = shaded(Quality::Medium, [-150.0, 15.0, 40.0], [-150.0, 0.0, 0.0]);
    frame.environment.sun = [0.0, 1.0, 0.0];
    let mut fly_to = |x: f64| {
        stage
            .renderer
            .set_transform(VolumeId(1), ejecta_render::Transform::rigid([0.0, 0.0, 0.0, 1.0], [x, 0.0, 0.0]));
        (brightness(stage.draw(&frame).middle()), stage.renderer.stats().shadow_quads)
    };
    let ((lit, whole), (shade, few)) = (fly_to(-80.0), fly_to(-150.0));
    assert!(shade + 40 < lit && few < 20 && whole > 1000, "{shade} and {lit}; {few} and {whole}");
}

#[test]
fn a_tower_keeps_its_shadow_when_it_comes_loose() {
    let mut stage = Stage::new(boxes(&[([0; 3], [32, 900, 32], STONE)]));
    let mut frame = shaded(Quality::Medium, [-800.0, 60.0, 60.0], [-800.0, 0.0, 16.0]);
    frame.environment.sun = [1.0, 1.0, 0.0];
    let standing = stage.draw(&frame).middle();
    stage.edit(&Region::new([0, 32, 0], [32, 900, 32]), None);
    assert!(brightness(stage.draw(&frame).middle()) > brightness(standing) + 40);
    stage.add(VolumeId(1), &boxes(&[([0, 32, 0], [32, 900, 32], STONE)]));
    assert_eq!(stage.draw(&frame).middle(), standing);
}

#[test]
fn the_shadows_of_a_wide_world_come_from_coarse_meshes_and_look_the_same() {
    let mut stage = Stage::new(ruin(3, [0; 3]));
    stage.edit(&Ball::new([4000, 0, 4000], 0), Some(STONE));
    let frame = shaded(Quality::Medium, [-30.0, 70.0, -20.0], [40.0, 0.0, 40.0]);
    let [(fine, all), (coarse, few)] = [false, true]
        .map(|lod| (stage.draw(&with(&frame, |frame| frame.lod = lod)), stage.renderer.stats().shadow_quads));
    assert!(few < all * 3 / 4, "{few} of {all}");
    assert!(coarse.differences(&fine, 24) * 20 < fine.pixels.len(), "{}", coarse.differences(&fine, 24));
}

#[test]
fn a_render_scale_draws_fewer_pixels_and_stretches_them_over_the_picture() {
    let mut stage = Stage::new(ruin(3, [0; 3]));
    for quality in [Quality::Low, Quality::Medium] {
        let frame = shaded(quality, [-30.0, 70.0, -20.0], [40.0, 0.0, 40.0]);
        let [whole, half, nonsense] =
            [1.0, 0.5, f32::NAN].map(|scale| stage.draw(&with(&frame, |frame| frame.render_scale = scale)));
        assert!(half.differences(&whole, 8) > 100 && half.differences(&whole, 40) * 20 < whole.pixels.len());
        assert!(nonsense == whole);
    }
}
