//! Cameras that roll and look off centre, and pairs of them.

use ejecta_octree::Region;
use ejecta_render::{Camera, Frustum, Offscreen, Quality, View};
use glam::{DQuat, DVec3, EulerRot};
use rand::RngExt;

use crate::stage::*;

const LOPSIDED: Frustum = Frustum { left: -1.1, right: 0.4, down: -0.7, up: 0.35 };

#[test]
fn with_roll_and_a_lopsided_frustum_pictures_agree_with_rays() {
    let (mut random, mut stage) = (random(8), Stage::new(ruin(2, [-48, 0, -48])));
    for _ in 0..6 {
        let angle: f64 = random.random_range(0.0..6.3);
        let eye = [80.0 * angle.sin(), random.random_range(1.0..70.0), 80.0 * angle.cos()];
        let mut frame = frame(View::Normals, eye, [0.3, 25.0, 0.1]);
        let mut edge = || random.random_range(0.1..1.3);
        frame.camera.frustum = Some(Frustum { left: -edge(), right: edge(), down: -edge(), up: edge() });
        frame.camera.roll = random.random_range(-180.0..180.0);
        assert_matches_rays(&stage.draw(&frame), &stage.model.tree, &frame);
    }
}

#[test]
fn a_posed_camera_has_the_rays_of_its_rotation_even_looking_straight_down() {
    for [yaw, pitch, roll] in [[0.4, -0.3, 0.5], [2.0, 1.0, -3.0], [1.0, -std::f64::consts::FRAC_PI_2, 0.0]] {
        let rotation = DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let mut camera = Camera::posed([900.0, 20.0, -7.0], rotation.into());
        camera.frustum = Some(LOPSIDED);
        let top_left = rotation * DVec3::new(-1.1, 0.35, -1.0).normalize();
        assert!(DVec3::from(camera.ray([0, 0], [1 << 20; 2])).distance(top_left) < 1e-5, "{camera:?}");
    }
}

#[test]
fn the_horizon_of_a_rolled_camera_is_where_its_rays_are_level() {
    let mut stage = Stage::new(boxes(&[([0, 0, 90], [1, 1, 91], STONE)]));
    for (quality, roll) in [(Quality::Low, 35.0), (Quality::Low, -120.0), (Quality::Medium, 35.0)] {
        let mut frame = frame(View::Shaded, [0.0, 16.0, 0.0], [0.0, 19.0, -20.0]);
        (frame.quality, frame.camera.roll, frame.camera.frustum) = (quality, roll, Some(LOPSIDED));
        let picture = stage.draw(&frame);
        for pixel in pixels(SIZE) {
            let ([_, rise, _], [_, green, blue]) = (frame.camera.ray(pixel, SIZE), picture.at(pixel));
            assert!(
                green > 40 && (rise.abs() < 0.12 || (rise < 0.0) == (green > blue + 10)),
                "{quality:?} {pixel:?}"
            );
        }
    }
}

#[test]
fn two_eyes_drawn_together_each_see_what_they_would_alone() {
    let mut stage = Stage::new(ruin(3, [-48, 0, -48]));
    let mut head = frame(View::Shaded, [10.0, 40.0, 95.0], [0.0, 20.0, 0.0]);
    (head.quality, head.environment.water_level) = (Quality::Medium, Some(4.0));
    let eyes = [-2.0, 2.0].map(|aside| {
        with(&head, |eye| (eye.camera.eye[0], eye.camera.frustum) = (10.0 + aside, Some(LOPSIDED)))
    });
    let targets = [(); 2].map(|()| Offscreen::new(&GPU, SIZE).unwrap());
    stage.renderer.render_eyes(&head, &[0, 1].map(|side| (eyes[side].camera, targets[side].view())));
    let together = targets.each_ref().map(Picture::read);
    assert!(together[0].differences(&together[1], 8) > 1000);
    assert_eq!([0, 1].map(|side| stage.draw(&eyes[side]).differences(&together[side], 2)), [0; 2]);
}

#[test]
fn on_a_table_the_water_ends_at_the_rim() {
    let mut stage = Stage::new(boxes(&[([0; 3], [4, 9, 4], STONE)]));
    for quality in [Quality::Low, Quality::Medium] {
        let mut frame = frame(View::Shaded, [0.0, 150.0, 1.0], [0.0; 3]);
        (frame.quality, frame.environment.water_level) = (quality, Some(8.0));
        frame.environment.table = Some(Region::new([-50, -100, -50], [50, 0, 50]));
        let picture = stage.draw(&frame);
        let [water, rim, grass] = [150, 174, 230].map(|x| picture.at([x, 72]));
        assert!(
            water[2] > water[0] && rim[0] > rim[1] && grass[1] > grass[2] + 10,
            "{water:?} {rim:?} {grass:?}"
        );
    }
}
