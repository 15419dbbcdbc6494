//! Connects egui to the window's events and draws its shapes over a finished frame.

use std::time::Instant;

use ejecta_hud::{Painter, zoom_for};
use ejecta_render::wgpu;
use winit::event::WindowEvent;
use winit::window::Window;

use super::screen::{Canvas, Screen};

/// The interface is laid out for at least so many points. In a smaller window it shrinks.
const LEAST_ROOM: egui::Vec2 = egui::vec2(640.0, 360.0);

/// egui with its winit and wgpu back ends.
pub(crate) struct Overlay {
    state: egui_winit::State,
    pub(super) painter: Painter,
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
            painter: Painter::new(device, format),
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
        self.context().set_zoom_factor(zoom_for(pixels / window.scale_factor() as f32, LEAST_ROOM));
        let input = self.state.egui_input_mut();
        input.time = Some(self.start.elapsed().as_secs_f64());
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(window.scale_factor() as f32);
        input.take()
    }

    /// Runs `interface` and draws it over the canvas.
    pub(crate) fn draw(&mut self, screen: &Screen, canvas: &Canvas, interface: impl FnMut(&egui::Context)) {
        let window = &screen.window;
        let input = self.take_input(window, canvas.size);
        let mut output = self.context().run_pass(input, interface);
        self.state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.painter.paint(&screen.gpu, self.state.egui_ctx(), output, &canvas.view);
    }
}
