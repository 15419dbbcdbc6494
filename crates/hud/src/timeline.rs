//! The bar of the last half minute, which shows while time stands still and can be dragged while the pointer is free.

use egui::{Align2, Context, RichText, Sense, Vec2, lerp, pos2, remap_clamp, vec2};
use ejecta_session::app::{App, Platform};
use ejecta_sim::TICKS_PER_SECOND;

use crate::theme::{self, ACCENT, FAINT, MARGIN, PANEL_WIDTH, RAISED, TEXT, VEIL};

/// What the labels in the two upper corners take, in points.
const CORNERS: f32 = 260.0;

pub(crate) fn show(context: &Context, app: &mut App) {
    let beside_panel = if app.panel.is_some() { PANEL_WIDTH } else { 0.0 };
    let room = context.content_rect().width()
        - beside_panel
        - if app.panel.is_some() { 6.0 * MARGIN } else { CORNERS };
    let is_still = app.game.clock.paused || app.game.is_scrubbing || app.panel.is_some();
    let (back, ahead) = app.game.timeline().into_inner();
    if !is_still || back == ahead || room < 100.0 {
        return;
    }
    // The tools have the foot of the screen, unless a panel is open.
    let anchor = if app.panel.is_some() { Align2::CENTER_BOTTOM } else { Align2::CENTER_TOP };
    let area = theme::layer("timeline", anchor, Vec2::ZERO);
    area.anchor(anchor, vec2(beside_panel / 2.0, -anchor.y().to_sign() * MARGIN)).interactable(true).show(
        context,
        |ui| {
            theme::card(VEIL).show(ui, |ui| {
                let (rect, response) = ui.allocate_exact_size(vec2(room.min(560.0), 16.0), Sense::drag());
                let (track, ticks) = (rect.shrink2(vec2(8.0, 5.0)), back as f32..=ahead as f32);
                let knob = pos2(lerp(track.x_range(), back as f32 / (back - ahead) as f32), track.center().y);
                ui.painter().rect_filled(track, 3, RAISED);
                ui.painter().rect_filled(track.with_max_x(knob.x), 3, ACCENT);
                ui.painter().circle_filled(knob, 7.0, TEXT);
                let [now, length] = [-back, ahead - back].map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
                let how = if app.controls.has_mouse() { "Hold , or . to scrub" } else { "Drag to scrub" };
                let key = if app.platform == Platform::Touch { "Pause" } else { "P" };
                ui.label(
                    RichText::new(format!(
                        "{now:.1} of {length:.1} s  ·  {how}  ·  {key} plays on from here"
                    ))
                    .small()
                    .color(FAINT),
                );
                if let Some(pointer) = response.interact_pointer_pos() {
                    app.game.clock.paused = true;
                    let sought = app.game.seek(remap_clamp(pointer.x, track.x_range(), ticks).round() as i32);
                    app.report(sought);
                }
            });
        },
    );
}
