//! The window's picture while the player is in a headset.

use egui::{Color32, Context, LayerId, Rect, TextureId, Vec2, pos2, vec2};
use ejecta_render::wgpu;

use super::overlay::Overlay;

pub(super) struct Mirror {
    texture: TextureId,
    size: Vec2,
}

impl Mirror {
    pub(super) fn new(overlay: &mut Overlay, device: &wgpu::Device, eye: &wgpu::TextureView) -> Self {
        let size = vec2(eye.texture().width() as f32, eye.texture().height() as f32);
        Self { texture: overlay.painter.register(device, eye), size }
    }

    /// Fills the window with the middle of the eye's picture.
    pub(super) fn show(&self, context: &Context) {
        let (window, painter) = (context.content_rect(), context.layer_painter(LayerId::background()));
        let zoom = window.size() / self.size;
        // Before the first frame the picture is transparent.
        painter.rect_filled(window, 0, Color32::BLACK);
        painter.image(
            self.texture,
            window,
            Rect::from_center_size(pos2(0.5, 0.5), zoom / zoom.max_elem()),
            Color32::WHITE,
        );
    }
}
