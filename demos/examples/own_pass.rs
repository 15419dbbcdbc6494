//! Ejecta in a program that has its own wgpu device and render pass, with its own background, multisampling and
//! depth convention. It blasts a tower, draws it as it falls, and writes the last frame to `own_pass.png`.
//!
//! `cargo run --release -p ejecta-demos --features gpu --example own_pass`

use std::error::Error;

use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_render::{Camera, Frame, Gpu, Offscreen, Quality, Renderer, Target, Transform, wgpu};
use ejecta_sim::{Command, Settings, World};

const SIZE: [u32; 2] = [640, 480];

pub(crate) fn main() -> Result<(), Box<dyn Error>> {
    // What a game has already. `Offscreen` stands in for its window.
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let screen = Offscreen::new(&Gpu { adapter, device: device.clone(), queue: queue.clone() }, SIZE)?;
    let mut target = Target::new(screen.view().texture().format(), wgpu::TextureFormat::Depth24Plus);
    (target.samples, target.reversed_depth, target.near, target.far) = (4, false, 1.0, Some(5000.0));
    let [colour, depth] =
        [target.colour, target.depth].map(|format| attachment(&device, format, target.samples));

    let mut world = World::new(ejecta_scenes::tower().model, Settings::default())?;
    let mut hull = Hull::new(2, Mode::Greedy);
    let mut renderer = Renderer::new(&device, &queue);
    hull.add_volume(VolumeId::WORLD, world.model());

    let tower = world.model().tree.bounding_box().ok_or("the tower is empty")?;
    let mut frame = Frame::new(Camera::framing(tower.grown(20), SIZE), SIZE);
    (frame.quality, frame.environment.backdrop, frame.lod) = (Quality::Medium, false, false);
    let middle = |axis: usize| tower.min[axis].midpoint(tower.max[axis]);
    world.apply(&Command::Blast { centre: [middle(0) - 6, 24, middle(2)], radius: 36 })?;

    for _ in 0..10 {
        world.apply(&Command::Step(15))?;
        hull.submit_all(world.take_changes().volumes(&world));
        for body in world.bodies() {
            let pose = body.pose();
            renderer.set_transform(body.id().into(), Transform::rigid(pose.rotation, pose.translation()));
        }
        // A game polls instead, as the example `headless` does, and never waits.
        hull.finish()?.iter().try_for_each(|batch| renderer.apply(batch))?;

        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.prepare(&mut encoder, &frame, target);
        let night = wgpu::LoadOp::Clear(wgpu::Color { r: 0.1, g: 0.1, b: 0.2, a: 1.0 });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &colour,
                depth_slice: None,
                resolve_target: Some(screen.view()),
                ops: wgpu::Operations { load: night, store: wgpu::StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        // The game's own opaque things go here, and its translucent ones after.
        renderer.draw(&mut pass);
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    let mut png = png::Encoder::new(std::fs::File::create("own_pass.png")?, SIZE[0], SIZE[1]);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&screen.read()?)?;
    println!(
        "drew {} quads and {} bodies into own_pass.png",
        renderer.stats().quads_drawn,
        world.bodies().len()
    );
    Ok(())
}

fn attachment(device: &wgpu::Device, format: wgpu::TextureFormat, sample_count: u32) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
