//! The page of all keys.

use egui::{Align2, Context, Grid, RichText, Vec2};

use crate::theme::{self, FAINT, PANEL};

/// The name of the key that shortcuts are held with.
const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

/// The help's groups of (keys, what they do). `Ctrl` stands for Cmd on macOS.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Move",
        &[
            ("Mouse", "look"),
            ("W A S D", "move"),
            ("Space", "up, or jump"),
            ("Shift", "down, or run"),
            ("F", "walk or fly"),
            ("Tab", "view from above"),
            ("Home", "back to the start"),
        ],
    ),
    (
        "Break and build",
        &[
            ("Click", "use the tool; hold for more"),
            ("1 to 9, 0", "tool"),
            ("Wheel, [ ]", "its size, or a charge's delay"),
            ("Right button", "hold to carry; click throws"),
            ("E or Enter", "set off the charges"),
            ("B", "blueprints and materials"),
            ("O", "your model's size and materials"),
            ("T, X", "turn, mirror the blueprint"),
        ],
    ),
    (
        "Time",
        &[
            ("P", "pause"),
            ("G", "slow motion"),
            ("R", "hold to rewind"),
            (", and .", "scrub back and forth"),
            ("Ctrl+Z, Ctrl+Y", "undo, redo"),
            ("Ctrl+R", "reset the scene"),
            ("Ctrl+S", "save"),
            ("Ctrl+Q", "quit"),
        ],
    ),
    (
        "Screen",
        &[
            ("Esc", "menu"),
            ("V, M", "next view, meshing mode"),
            ("H", "hide all this"),
            ("F1 or K", "keys"),
            ("F3 or I", "statistics"),
            ("F11 or L", "full screen"),
            ("F12 or C", "screenshot"),
        ],
    ),
];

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
