//! Drawing inside a pass that the host owns.

use ejecta_render::wgpu::{self, TextureFormat, TextureView};
use ejecta_render::{Frame, Offscreen, Quality, Target, View};
use glam::{DVec3, Mat4, Vec3};

use crate::stage::*;

fn attachment(format: TextureFormat, sample_count: u32) -> TextureView {
    let texture = GPU.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: match sample_count {
            1 => wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            _ => wgpu::TextureUsages::RENDER_ATTACHMENT,
        },
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// A pass that clears to black, resolved or finished as `target` needs.
fn host_draws(stage: &mut Stage, frame: &Frame, target: Target) -> Picture {
    let picture = Offscreen::new(&GPU, SIZE).unwrap();
    let is_light = target.colour == TextureFormat::Rgba16Float;
    let colour = if is_light || target.samples > 1 {
        attachment(target.colour, target.samples)
    } else {
        picture.view().clone()
    };
    let depth = attachment(target.depth, target.samples);
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    stage.renderer.prepare(&mut encoder, frame, target);
    let farthest = wgpu::LoadOp::Clear(if target.reversed_depth { 0.0 } else { 1.0 });
    stage.renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &colour,
            depth_slice: None,
            resolve_target: (target.samples > 1).then(|| picture.view()),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(wgpu::Operations { load: farthest, store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    if is_light {
        stage.renderer.finish(&mut encoder, &colour, &depth, picture.view());
    }
    GPU.queue.submit([encoder.finish()]);
    Picture::read(&picture)
}

fn conventional_depth(colour: TextureFormat) -> Target {
    let mut target = Target::new(colour, TextureFormat::Depth32Float);
    (target.reversed_depth, target.near, target.far) = (false, 2.0, Some(1000.0));
    target
}

#[test]
fn either_depth_direction_and_several_samples_give_the_same_picture() {
    let mut stage = Stage::new(ruin(5, [0; 3]));
    let frame = frame(View::Shaded, [130.0, 60.0, 120.0], [48.0, 20.0, 48.0]);
    let own = stage.draw(&frame);
    let mut target = conventional_depth(TextureFormat::Rgba8Unorm);
    target.depth = TextureFormat::Depth24Plus;
    assert!(host_draws(&mut stage, &frame, target).differences(&own, 1) < 100);
    target.samples = 4;
    let smoothed = host_draws(&mut stage, &frame, target).differences(&own, 12);
    assert!((100..own.pixels.len() / 8).contains(&smoothed), "{smoothed}");
}

#[test]
fn a_host_can_keep_its_own_background() {
    let mut stage = Stage::new(boxes(&[([0; 3], [10; 3], STONE)]));
    let frame =
        with(&frame(View::Shaded, [5.0, 5.0, 40.0], [5.0; 3]), |frame| frame.environment.backdrop = false);
    let picture = host_draws(&mut stage, &frame, conventional_depth(TextureFormat::Rgba8Unorm));
    assert!(picture.at([0, 0]) == BLACK && picture.middle() != BLACK);
}

#[test]
fn finishing_a_hosts_pass_gives_the_renderers_own_picture() {
    let mut stage = Stage::new(ruin(5, [0; 3]));
    let frame = with(&frame(View::Shaded, [130.0, 60.0, 120.0], [48.0, 20.0, 48.0]), |frame| {
        frame.quality = Quality::Medium
    });
    let own = stage.draw(&frame);
    let hosted = host_draws(&mut stage, &frame, conventional_depth(TextureFormat::Rgba16Float));
    assert!(hosted.differences(&own, 6) < 300, "{}", hosted.differences(&own, 6));
}

#[test]
fn the_hosts_matrix_puts_a_ray_on_its_pixel_and_the_planes_at_their_depths() {
    let (frame, pixel) = (frame(View::Shaded, [30_000.0, 60.0, -9.0], [29_950.0, 20.0, 48.0]), [31, 107]);
    let mut target = conventional_depth(TextureFormat::Rgba8Unorm);
    let forward = (DVec3::from(frame.camera.target) - DVec3::from(frame.camera.eye)).normalize();
    let ray = DVec3::from(frame.camera.ray(pixel, SIZE));
    let [x, y] = [0, 1].map(|axis| (2 * pixel[axis] + 1) as f32 / SIZE[axis] as f32 - 1.0);
    for (reversed, distance, depth) in
        [(false, 2.0, 0.0), (false, 1e3, 1.0), (true, 2.0, 1.0), (true, 1e3, 0.0)]
    {
        target.reversed_depth = reversed;
        let place = (ray * distance / ray.dot(forward)).as_vec3();
        let clip = Mat4::from_cols_array_2d(&target.view_projection(&frame)).project_point3(place);
        assert!(clip.abs_diff_eq(Vec3::new(x, -y, depth), 1e-5), "{clip}");
    }
}

#[test]
fn a_frame_whose_size_is_out_of_date_or_zero_does_no_harm() {
    let mut stage = Stage::new(ruin(5, [0; 3]));
    let mut frame = frame(View::Shaded, [130.0, 60.0, 120.0], [48.0, 20.0, 48.0]);
    let (right, picture) = (stage.draw(&frame), Offscreen::new(&GPU, SIZE).unwrap());
    for size in [[100, 300], [0, 0]] {
        frame.size = size;
        stage.renderer.render(&frame, picture.view());
        assert!(Picture::read(&picture) == right);
    }
    (frame.quality, frame.environment.water_level) = (Quality::Medium, Some(4.5));
    host_draws(&mut stage, &frame, conventional_depth(TextureFormat::Rgba16Float));
}
