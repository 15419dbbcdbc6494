//! The frame rate in the corner, and the panel of figures that it opens into.

use std::collections::VecDeque;
use std::time::Duration;

use egui::{Align, Align2, Color32, Context, LayerId, Layout, Rect, RichText, Sense, Ui, Vec2, pos2, vec2};
use ejecta_session::app::{App, FRAMES_KEPT};
use ejecta_session::table::{bytes, count};

use crate::theme::{self, ACCENT, FAINT, MARGIN, TEXT, VEIL};

const WIDTH: f32 = 240.0;

/// The frame rate is the mean over about this time, so that it can be read.
const AVERAGED: Duration = Duration::from_millis(500);

/// The room that it takes from the right edge, in points.
pub(crate) fn width(app: &App) -> f32 {
    if app.settings.statistics { WIDTH + 3.0 * MARGIN } else { 80.0 }
}

pub(crate) fn show(context: &Context, app: &App, adapter: &str) {
    let seconds = mean_seconds(&app.frame_times);
    if !app.settings.statistics {
        let corner = context.content_rect().right_top() + vec2(-MARGIN, MARGIN);
        let text = format!("{:.0} fps", seconds.recip());
        theme::pill(&context.layer_painter(LayerId::background()), corner, Align2::RIGHT_TOP, &text, TEXT);
        return;
    }
    theme::layer("statistics", Align2::RIGHT_TOP, Vec2::splat(MARGIN)).show(context, |ui| {
        theme::card(VEIL).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 0.0;
            ui.label(
                RichText::new(format!("{:.0} fps  ·  {:.1} ms", seconds.recip(), seconds * 1000.0))
                    .size(16.0),
            );
            graph(ui, &app.frame_times);
            ui.add(egui::Label::new(RichText::new(adapter).small().color(FAINT)).truncate());
            ui.separator();
            for (name, value) in rows(app) {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(name).small().color(FAINT));
                    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                        ui.label(RichText::new(value).small())
                    });
                });
            }
        });
    });
}

fn rows(app: &App) -> Vec<(String, String)> {
    let passes = || app.game.engine.stopwatch.passes();
    let stats = app.game.engine.stats();
    let target = app.game.aim.target.and_then(|target| Some((target.voxel, target.entry?)));
    let aimed_at = target.map_or("nothing".to_owned(), |(voxel, entry)| {
        let [red, green, blue] = entry.colour;
        format!(
            "{} {} {}, {} {red:02x}{green:02x}{blue:02x}",
            voxel.x,
            voxel.y,
            voxel.z,
            entry.material.name()
        )
    });
    let rows = [
        ("Aim", aimed_at),
        ("Voxels", count(stats.voxels)),
        ("Faces", count(stats.faces)),
        ("Quads", format!("{}, {}", app.game.engine.options().mode.name(), count(stats.quads))),
        ("Drawn", format!("{} in {} draws", count(stats.quads_drawn), count(stats.draws))),
        ("Meshes", format!("{}, {}", count(stats.meshes), bytes(stats.gpu_bytes))),
        (
            "Last edit",
            format!("{} rebuilt, {} sent", count(stats.last_edit_meshes), bytes(stats.last_edit_bytes)),
        ),
        ("Loose pieces", format!("{}, {} awake", stats.bodies, stats.awake_bodies)),
        ("Tick", format!("{:.2} ms", passes().map(|(_, ms)| ms).sum::<f64>())),
    ];
    let passes = passes().map(|(pass, ms)| (format!("    {}", pass.name()), format!("{ms:.2} ms")));
    rows.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(passes).collect()
}

/// `times` has the newest frame first.
fn mean_seconds(times: &VecDeque<Duration>) -> f32 {
    let (mut total, mut frames) = (Duration::ZERO, 0.0);
    for &time in times {
        (total, frames) = (total + time, frames + 1.0);
        if total >= AVERAGED {
            break;
        }
    }
    (total.as_secs_f32() / f32::max(frames, 1.0)).max(1e-5)
}

/// A bar for each frame, the newest on the right, and a line at 60 frames a second.
fn graph(ui: &mut Ui, times: &VecDeque<Duration>) {
    const SMOOTH: f32 = 1.0 / 60.0;
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 36.0), Sense::hover());
    let tallest = times
        .iter()
        .map(Duration::as_secs_f32)
        .fold(2.0 * SMOOTH, f32::max)
        .min(4.0 * mean_seconds(times).max(SMOOTH));
    let top = |seconds: f32| rect.bottom() - rect.height() * (seconds / tallest).min(1.0);
    let step = WIDTH / FRAMES_KEPT as f32;
    let mut bars = egui::Mesh::default();
    for (age, time) in times.iter().enumerate() {
        let right = rect.right() - age as f32 * step;
        let colour =
            if time.as_secs_f32() > 1.2 * SMOOTH { ACCENT } else { Color32::from_rgb(120, 210, 150) };
        bars.add_colored_rect(
            Rect::from_min_max(pos2(right - step, top(time.as_secs_f32())), pos2(right, rect.bottom())),
            colour,
        );
    }
    ui.painter().rect_filled(rect, 2, Color32::from_black_alpha(90));
    ui.painter().add(bars);
    ui.painter().hline(rect.x_range(), top(SMOOTH), (1.0, Color32::from_white_alpha(110)));
}
