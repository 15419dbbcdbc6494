//! Words about the moment: the state of time, messages, and the progress of loading.

use egui::{Align2, Context, Id, LayerId, Order, RichText, Spinner, Vec2};
use ejecta_render::View;
use ejecta_session::app::App;
use ejecta_session::engine::Stats;
use ejecta_session::notices::Level;
use ejecta_session::storage;
use ejecta_session::table::count;

use crate::statistics;
use crate::theme::{self, ACCENT, DANGER, MARGIN, PANEL, PANEL_WIDTH, TEXT};

/// A backlog of fewer meshes is gone before a word about it could be read.
const NOTABLE_BACKLOG: u64 = 100;

/// A column in the corner: a label for each thing that is not as usual if `with_state` is set, then the messages.
pub(crate) fn show(context: &Context, app: &App, mut with_state: bool) {
    let mut room = context.content_rect();
    if app.panel.is_some() {
        let fits_beside = room.width() > 1.5 * PANEL_WIDTH;
        room.min.x += if fits_beside { PANEL_WIDTH } else { 0.0 };
        // Messages may lie over a panel, since they fade.
        with_state &= fits_beside;
    }
    if with_state {
        room.max.x = (room.max.x - statistics::width(app)).max(room.min.x + PANEL_WIDTH).min(room.max.x);
    }
    let mut painter =
        context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("status"))).with_clip_rect(room);
    let mut corner = room.min + Vec2::splat(MARGIN);
    let mut add = |text: &str, colour, opacity| {
        painter.set_opacity(opacity);
        let pill = theme::pill(&painter, corner, Align2::LEFT_TOP, text, colour);
        corner.y = pill.bottom() + 4.0;
        pill
    };
    let mut bar = None;
    if with_state {
        let stats = app.game.engine.stats();
        state(app, stats.quads).for_each(|label| _ = add(&label, ACCENT, 1.0));
        bar = meshing_progress(&stats).map(|done| {
            (add(&format!("Building the picture: {:.0}%", (100.0 * done).floor()), ACCENT, 1.0), done)
        });
    }
    for notice in app.notices.iter() {
        let colour = match notice.level {
            Level::Status | Level::Info => TEXT,
            Level::Warning => ACCENT,
            Level::Error => DANGER,
        };
        add(&notice.text, colour, notice.opacity());
    }
    if let Some((pill, done)) = bar {
        painter.set_opacity(1.0);
        theme::progress_bar(&painter, pill, done);
    }
}

/// The share of the meshes that are done, while many are being built.
fn meshing_progress(&Stats { backlog, streamed, .. }: &Stats) -> Option<f32> {
    let total = streamed + backlog;
    (backlog > 0 && total >= NOTABLE_BACKLOG).then(|| streamed as f32 / total as f32)
}

fn state(app: &App, quads: u64) -> impl Iterator<Item = String> {
    let legend = match app.view {
        View::Meshes => ", a rebuilt one flashes",
        View::Nodes => ", a colour for each size of leaf",
        View::Load => ", from blue at ease to red at breaking",
        View::Physics => ", green moving, yellow still, blue asleep, red crushing, pink contacts",
        _ => "",
    };
    let game = &app.game;
    let mode = game.engine.options().mode.name();
    let labels = [
        app.playback
            .as_ref()
            .map(|script| format!("Playing {:.0}%. A shot stops it", script.progress() * 100.0)),
        game.clock.paused.then(|| "Paused (P)".to_owned()),
        game.clock.slow.then(|| "Slow motion (G)".to_owned()),
        game.player.overhead.then(|| "From above (Tab)".to_owned()),
        (app.view != View::Shaded).then(|| format!("View (V): {}{legend}", app.view.name())),
        (app.view == View::Load && game.engine.is_surveying_loads())
            .then(|| "Working out the loads…".to_owned()),
        app.shows_counts
            .then(|| format!("Meshing (M): {mode}, {} quads, {} triangles", count(quads), count(2 * quads))),
        app.storage.is_writing().then(|| "Saving".to_owned()),
        app.storage.film_progress().map(|done| format!("Filming: {:.0}%", (100.0 * done).floor())),
    ];
    labels.into_iter().flatten()
}

pub(crate) fn show_loading(context: &Context, app: &mut App) {
    let Some(scene) = app.opening() else { return };
    let done = match app.opening_progress() {
        0.0 => String::new(),
        share => format!(": {:.0}%", (100.0 * share).floor()),
    };
    let text = RichText::new(format!("Loading {}{done}", storage::title(scene))).size(18.0);
    theme::layer("loading", Align2::CENTER_CENTER, Vec2::ZERO).interactable(true).show(context, |ui| {
        theme::card(PANEL).inner_margin(16).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.add(Spinner::new().size(20.0).color(ACCENT));
                ui.add(egui::Label::new(text).extend());
                if theme::choice(ui, false, if app.panel.is_none() { "Cancel (Esc)" } else { "Cancel" }) {
                    app.cancel_opening();
                }
            });
        });
    });
}
