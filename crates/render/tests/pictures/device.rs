//! Adapters, pictures and cameras.

use ejecta_octree::Region;
use ejecta_render::{Camera, Frame, Gpu, Offscreen, Quality, RenderError, View, wgpu};

use crate::stage::*;

#[test]
fn an_adapter_is_chosen_by_part_of_its_name_and_a_wrong_name_lists_the_right_ones() {
    let name = GPU.adapter.get_info().name;
    assert_eq!(Gpu::open(Some(&name[1..].to_uppercase())).unwrap().adapter.get_info().name, name);
    let message = Gpu::open(Some("abacus")).unwrap_err().to_string();
    assert!(message.contains("abacus") && message.contains(&name), "{message}");
    assert!(Gpu::list().iter().any(|adapter| adapter.name == name));
}

#[test]
fn a_picture_with_no_pixels_or_too_many_is_refused() {
    for size in [[0, 10], [10, 0], [100_000, 10]] {
        assert!(matches!(Offscreen::new(&GPU, size), Err(RenderError::PictureSize { .. })));
    }
}

#[test]
fn pictures_of_any_shape_are_drawn_and_timed() {
    let mut stage = Stage::new(boxes(&[([0; 3], [10; 3], STONE)]));
    for (size, quality) in [([1, 1], Quality::High), ([3, 101], Quality::Medium), ([131, 2], Quality::Low)] {
        let mut frame = Frame::new(Camera::new([5.0, 5.0, 40.0], [5.0; 3]), size);
        frame.quality = quality;
        let picture = stage.draw(&frame);
        assert_eq!(picture.pixels.len() as u32, size[0] * size[1]);
        assert_ne!(picture.middle(), BLACK);
    }
    let offered = GPU.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    // Another test's thread may be the one that polls the device and delivers the time.
    let timed = (0..100).any(|_| GPU.wait().is_ok() && stage.renderer.gpu_time().is_some());
    assert_eq!(timed, offered);
}

#[test]
fn framing_and_orbiting_cameras_show_a_whole_box_and_show_it_large() {
    for max in [[200, 20, 120], [10, 150, 10], [1, 1, 1]] {
        let (mut stage, region) = (Stage::new(boxes(&[([0; 3], max, STONE)])), Region::new([0; 3], max));
        let orbit = (0..8).map(|step| Camera::orbiting(region, SIZE, f64::from(step) * 0.8, 0.5));
        for (index, camera) in [Camera::framing(region, SIZE)].into_iter().chain(orbit).enumerate() {
            let picture = stage.draw(&frame(View::Normals, camera.eye, camera.target));
            let covered = pixels(SIZE).filter(|&at| picture.at(at) != BLACK);
            let spans = [0, 1].map(|axis| {
                let (low, high) = covered
                    .clone()
                    .fold((u32::MAX, 0), |(low, high), at| (low.min(at[axis]), high.max(at[axis])));
                assert!(low > 0 && high < SIZE[axis] - 1, "{max:?} {camera:?}");
                f64::from(high - low) / f64::from(SIZE[axis])
            });
            assert!(spans[0].max(spans[1]) > if index == 0 { 0.9 } else { 0.45 }, "{max:?} {spans:?}");
        }
    }
}

#[test]
fn a_camera_that_looks_at_itself_or_is_absurdly_far_still_draws() {
    let mut stage = Stage::new(ruin(1, [0; 3]));
    for (eye, target) in
        [([50.0, 30.0, 150.0], [50.0, 30.0, 150.0]), ([1e30; 3], [0.0; 3]), ([-1e9, -1e9, 1e300], [0.0; 3])]
    {
        for quality in [Quality::Low, Quality::Medium] {
            let frame =
                with(&frame(View::Shaded, eye, target), |frame| (frame.quality, frame.lod) = (quality, true));
            stage.draw(&frame);
            assert_eq!(stage.renderer.stats().quads_drawn > 50, eye == target);
        }
    }
}
