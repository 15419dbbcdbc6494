//! The page of all keys.

use egui::{Align2, Context, Grid, RichText, Vec2};
use ejecta_session::keyboard::HELP;

use crate::theme::{self, FAINT, PANEL};

/// The name of the key that shortcuts are held with.
const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

pub(crate) fn show(context: &Context) {
    theme::layer("help", Align2::CENTER_CENTER, Vec2::ZERO).order(egui::Order::Foreground).show(
        context,
        |ui| {
            theme::card(PANEL).inner_margin(14).show(ui, |ui| {
                ui.spacing_mut().interact_size.y = 0.0;
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 24.0;
                    for column in HELP.chunks(2) {
                        ui.vertical(|ui| column.iter().for_each(|(title, rows)| group(ui, title, rows)));
                    }
                });
            });
        },
    );
}

fn group(ui: &mut egui::Ui, title: &str, rows: &[(&str, &str)]) {
    theme::caption(ui, title);
    Grid::new(title).min_col_width(92.0).spacing([10.0, 2.0]).show(ui, |ui| {
        for (keys, effect) in rows {
            ui.label(keys.replace("Ctrl", COMMAND_KEY));
            ui.label(RichText::new(*effect).color(FAINT));
            ui.end_row();
        }
    });
}
