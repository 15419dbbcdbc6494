//! Connects egui to the window's events and draws its shapes over a finished frame.

use std::time::Instant;

use ejecta_render::wgpu;
use winit::event::WindowEvent;
use winit::window::Window;

use super::screen::{Canvas, Screen};

/// The interface is laid out for at least so many points. In a smaller window it shrinks.
const LEAST_ROOM: egui::Vec2 = egui::vec2(640.0, 360.0);

/// egui with its winit and wgpu back ends.
pub(crate) struct Overlay {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    /// Where the pointer is, in points.
    pointer: Option<egui::Pos2>,
    start: Instant,
}

impl Overlay {
    /// `format` is that of the views that it will draw into.
    pub(crate) fn new(window: &Window, device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        ejecta_hud::install_theme(&context);
        let scale = Some(window.scale_factor() as f32);
        let largest = Some(device.limits().max_texture_dimension_2d as usize);
        Self {
            state: egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, largest),
            renderer: egui_wgpu::Renderer::new(device, format, egui_wgpu::RendererOptions::default()),
            pointer: None,
            start: Instant::now(),
        }
    }

    pub(crate) fn context(&self) -> &egui::Context {
        self.state.egui_ctx()
    }

    pub(crate) fn handle(&mut self, window: &Window, event: &WindowEvent) {
        if let WindowEvent::CursorMoved { position, .. } = event {
            let scale = egui_winit::pixels_per_point(self.context(), window);
            self.pointer = Some(egui::pos2(position.x as f32, position.y as f32) / scale);
        }
        // Every frame is drawn anyway, and the shell asks the context itself what egui wants.
        let _ = self.state.on_window_event(window, event);
    }

    /// Makes egui forget where the pointer is, so that nothing looks hovered while the mouse steers.
    pub(crate) fn hide_pointer(&mut self) {
        self.pointer = None;
        self.state.egui_input_mut().events.push(egui::Event::PointerGone);
    }

    /// Whether a click now would land on a panel. egui's own answer is a frame old, and a click can come sooner.
    pub(crate) fn is_under_pointer(&self) -> bool {
        let layer = self.pointer.and_then(|pointer| self.context().layer_id_at(pointer));
        layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    /// As `State::take_egui_input`, for the size of the picture, which may not be the window's any more.
    fn take_input(&mut self, window: &Window, [width, height]: [u32; 2]) -> egui::RawInput {
        let pixels = egui::vec2(width as f32, height as f32);
        let size = pixels / egui_winit::pixels_per_point(self.context(), window);
        self.context().set_zoom_factor(zoom_for(pixels / window.scale_factor() as f32));
        let input = self.state.egui_input_mut();
        input.time = Some(self.start.elapsed().as_secs_f64());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(window.scale_factor() as f32);
        input.take()
    }

    /// Runs `interface` and draws it over the canvas.
    pub(crate) fn draw(&mut self, screen: &Screen, canvas: &Canvas, interface: impl FnMut(&egui::Context)) {
        let (window, device, queue) = (&screen.window, &screen.gpu.device, &screen.gpu.queue);
        let input = self.take_input(window, canvas.size);
        let mut output = self.context().run_pass(input, interface);
        self.state.handle_platform_output(window, output.platform_output);
        let shapes = self.context().tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: canvas.size,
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
                view: &canvas.view,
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

/// It goes in steps, as each size of text has its glyphs drawn anew.
fn zoom_for(room: egui::Vec2) -> f32 {
    ((room / LEAST_ROOM).min_elem() * 8.0).floor().clamp(4.0, 8.0) / 8.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_shrinks_to_fit_a_small_window_but_to_no_less_than_half() {
        let zooms =
            [[1280.0, 720.0], [640.0, 360.0], [1280.0, 300.0], [1.0, 1.0]].map(|room| zoom_for(room.into()));
        assert_eq!(zooms, [1.0, 1.0, 0.75, 0.5]);
    }
}
