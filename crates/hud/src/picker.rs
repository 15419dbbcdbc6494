//! Chooses the blueprint, and what the brushes build with.

use egui::{Color32, Context, Sense, Stroke, StrokeKind, Ui, Vec2};
use ejecta_octree::{Entry, Material};
use ejecta_session::app::App;
use ejecta_session::game::tools::Tool;
use ejecta_session::storage;

use crate::browser::Browser;
use crate::theme::{self, TEXT};

/// Offered beside each material's own colour.
const COLOURS: [[u8; 3]; 8] = [
    [238, 232, 220],
    [48, 50, 56],
    [196, 62, 50],
    [236, 150, 48],
    [240, 208, 84],
    [92, 150, 70],
    [62, 120, 190],
    [140, 92, 168],
];

const GLOW: u8 = 200;

pub(crate) fn show(context: &Context, app: &mut App, browser: &mut Option<Browser>) {
    theme::side_panel(context, |ui| {
        let chosen = match browser {
            Some(files) => {
                let back = ui.button("Back").clicked();
                let chosen = files.show(ui, &*app.storage);
                browser.take_if(|_| back);
                chosen
            }
            None => {
                ui.heading("Build");
                brush(ui, app);
                let chosen = blueprints(ui, app);
                if ui.button("Another scene or file…").clicked() {
                    *browser = Some(Browser::new(app.storage.first_listing()));
                }
                chosen
            }
        };
        if let Some(scene) = chosen {
            app.game.blueprints.choose(&scene);
            app.game.select(Tool::Blueprint);
            app.show(None);
        }
    });
}

fn blueprints(ui: &mut Ui, app: &App) -> Option<String> {
    theme::caption(ui, "Blueprints");
    let blueprints = &app.game.blueprints;
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for scene in blueprints.offered() {
            if theme::choice(ui, scene == blueprints.chosen(), &storage::title(scene)) {
                chosen = Some(scene.clone());
            }
        }
    });
    chosen
}

fn brush(ui: &mut Ui, app: &mut App) {
    let mut paint = app.game.toolbox.paint;
    let mut touched = false;
    theme::caption(ui, "Brush");
    ui.horizontal_wrapped(|ui| {
        for &material in Material::ALL {
            if theme::choice(ui, paint.material == material, material.name()) {
                (paint, touched) =
                    (Entry::new(material.default_colour(), material).with_glow(paint.glow), true);
            }
        }
    });
    ui.horizontal(|ui| {
        for colour in [paint.material.default_colour()].into_iter().chain(COLOURS) {
            if swatch(ui, colour, paint.colour == colour) {
                (paint.colour, touched) = (colour, true);
            }
        }
    });
    let mut glows = paint.glow > 0;
    touched |= ui.checkbox(&mut glows, "Glowing").changed();
    app.game.toolbox.paint = paint.with_glow(if glows { GLOW } else { 0 });
    if touched && app.game.toolbox.tool != Tool::BallBrush {
        app.game.select(Tool::BoxBrush);
    }
}

/// Returns whether it was clicked.
fn swatch(ui: &mut Ui, [red, green, blue]: [u8; 3], chosen: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(24.0), Sense::click());
    let border = if chosen { Stroke::new(2.0, TEXT) } else { Stroke::NONE };
    ui.painter().rect(rect, 4, Color32::from_rgb(red, green, blue), border, StrokeKind::Outside);
    response.clicked()
}
