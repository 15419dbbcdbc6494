//! Draws egui's shapes over a finished frame.

use ejecta_render::{Gpu, wgpu};

/// egui's renderer.
pub struct Painter {
    renderer: egui_wgpu::Renderer,
}

impl Painter {
    /// `format` is that of the views that it will draw into.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self { renderer: egui_wgpu::Renderer::new(device, format, egui_wgpu::RendererOptions::default()) }
    }

    /// Lets egui draw a picture, whose format is `Rgba8Unorm`.
    pub fn register(&mut self, device: &wgpu::Device, view: &wgpu::TextureView) -> egui::TextureId {
        self.renderer.register_native_texture(device, view, wgpu::FilterMode::Linear)
    }

    /// Draws what a pass of `context` has made, and submits it.
    pub fn paint(
        &mut self,
        Gpu { device, queue, .. }: &Gpu,
        context: &egui::Context,
        mut output: egui::FullOutput,
        view: &wgpu::TextureView,
    ) {
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [view.texture().width(), view.texture().height()],
            pixels_per_point: output.pixels_per_point,
        };

        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
        let mut encoder =
            device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("overlay") });
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("overlay"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.renderer.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}

/// How far the interface shrinks in fewer points than the `least` that it is laid out for. It goes in steps, as each size of text has its glyphs drawn anew.
pub fn zoom_for(room: egui::Vec2, least: egui::Vec2) -> f32 {
    ((room / least).min_elem() * 8.0).floor().clamp(4.0, 8.0) / 8.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_shrinks_to_fit_a_small_window_but_to_no_less_than_half() {
        let zooms = [[1280.0, 720.0], [640.0, 360.0], [1280.0, 300.0], [1.0, 1.0]]
            .map(|room| zoom_for(room.into(), egui::vec2(640.0, 360.0)));
        assert_eq!(zooms, [1.0, 1.0, 0.75, 0.5]);
    }
}
