//! The row of tools, with the name of the one in hand and the hint above it.

use egui::{Align2, Color32, Context, FontId, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use ejecta_session::app::{App, Platform};
use ejecta_session::game::Game;
use ejecta_session::game::tools::Tool;
use ejecta_session::storage;

use crate::theme::{self, ACCENT, FAINT, MARGIN, ROUNDING, TEXT, VEIL};
use crate::{icons, sights};

const GAP: f32 = 4.0;

/// In a smaller slot, the number of its key would cover the picture.
const LEAST_NUMBERED_SLOT: f32 = 28.0;

/// The height of the line that names the tool, with the room around it.
const LABEL_HEIGHT: f32 = 32.0;

pub(crate) fn show(context: &Context, app: &mut App) {
    let screen = context.content_rect().size();
    let slot = (screen.y / 12.5).min(screen.x / 12.5).clamp(20.0, 56.0).round();
    let above = |height: f32| vec2(0.0, MARGIN + height);

    theme::layer("tools", Align2::CENTER_BOTTOM, above(0.0)).interactable(true).show(context, |ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.horizontal(|ui| {
            for (index, tool) in Tool::ALL.into_iter().enumerate() {
                if tool_slot(ui, &app.game, tool, Some((index + 1) % 10), slot) {
                    app.game.select(tool);
                }
            }
        });
    });

    let painter = context.layer_painter(egui::LayerId::background());
    let line = |height: f32| context.content_rect().center_bottom() - above(slot + GAP + height);
    theme::pill(&painter, line(0.0), Align2::CENTER_BOTTOM, &label(&app.game), ACCENT);

    let invitation = ("Click to play. F1 lists all keys", 1.0);
    let hint = if app.controls.has_mouse() { app.hints.current() } else { Some(invitation) };
    // The hints speak of keys.
    if let Some((text, opacity)) = hint.filter(|_| app.platform != Platform::Touch) {
        let mut painter = painter;
        painter.set_opacity(opacity);
        theme::pill(&painter, line(LABEL_HEIGHT), Align2::CENTER_BOTTOM, text, TEXT);
    }
}

/// Returns whether it was clicked.
pub(crate) fn tool_slot(ui: &mut Ui, game: &Game, tool: Tool, key: Option<usize>, size: f32) -> bool {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
    let in_hand = game.toolbox.tool == tool;
    let border = match (in_hand, response.hovered()) {
        (true, _) => Stroke::new(2.0, ACCENT),
        (false, true) => Stroke::new(1.0, TEXT),
        (false, false) => Stroke::new(1.0, Color32::from_white_alpha(24)),
    };
    let painter = ui.painter();
    painter.rect(rect, ROUNDING, VEIL, border, StrokeKind::Inside);
    let [red, green, blue] = game.toolbox.paint.colour;
    icons::paint(
        painter,
        tool,
        rect.center() + vec2(1.0, 1.0),
        size * 0.68,
        Color32::from_rgb(red, green, blue),
    );
    let colour = if in_hand { ACCENT } else { FAINT };
    if let Some(key) = key.filter(|_| size >= LEAST_NUMBERED_SLOT) {
        painter.text(rect.min + vec2(4.0, 2.0), Align2::LEFT_TOP, key, FontId::monospace(10.0), colour);
    }
    response.on_hover_text(tool.traits().name).clicked()
}

pub(crate) fn label(game: &Game) -> String {
    let toolbox = &game.toolbox;
    let traits = toolbox.tool.traits();
    let mut parts = vec![traits.name.to_owned()];
    match toolbox.tool {
        Tool::BallBrush | Tool::BoxBrush => parts.push(toolbox.paint.material.name().to_owned()),
        Tool::Blueprint => {
            parts.push(storage::title(game.blueprints.chosen()));
            parts.extend(game.blueprints.is_loading().then(|| "loading".to_owned()));
        }
        _ => {}
    }
    parts.extend(traits.size.map(|(measure, ..)| format!("{measure} {}", toolbox.size())));
    parts.extend((toolbox.tool == Tool::Charge).then(|| format!("delay {}", sights::seconds(toolbox.delay))));
    parts.join("  ·  ")
}
