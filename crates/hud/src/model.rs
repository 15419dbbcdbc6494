//! Sets the size, the upward axis and the materials of the user's model. Each change reads its file again.

use std::collections::BTreeMap;

use egui::{Align2, Color32, Context, CursorIcon, RichText, Sense, Slider, Ui, Vec2, vec2};
use ejecta_formats::vox::MaterialRule;
use ejecta_import::{Options, Up};
use ejecta_octree::{Entry, Material};
use ejecta_session::app::App;
use ejecta_session::controls::Action;
use ejecta_session::engine::SceneKind;
use ejecta_session::game::guess;
use ejecta_session::storage;

use crate::theme::{self, FAINT, PANEL_WIDTH, TEXT};

#[derive(Default)]
pub(crate) struct ModelPanel {
    /// The material that a click on the model gives.
    brush: Option<Material>,
    /// The value of the size's slider while it is being dragged.
    dragged: Option<f32>,
}

impl ModelPanel {
    pub(crate) fn show(&mut self, context: &Context, app: &mut App) {
        let mut import = app.game.engine.options().import.clone();
        theme::side_panel(context, |ui| {
            ui.horizontal(|ui| {
                ui.heading("Model");
                if theme::choice(ui, true, "Play") {
                    app.perform(Action::Play);
                }
            });
            ui.label(RichText::new(storage::title(&app.game.engine.scene().name)).color(FAINT));
            ui.add_enabled_ui(app.opening().is_none(), |ui| {
                self.size(ui, app, &mut import);
                self.materials(ui, app, &mut import);
            });
            ui.label(RichText::new("A change starts the scene again.").small().color(FAINT));
        });
        import.rules.extend(self.paint(context, app));
        if import != app.game.engine.options().import {
            app.remake(import);
        }
    }

    fn size(&mut self, ui: &mut Ui, app: &App, import: &mut Options) {
        theme::caption(ui, "Size");
        let (engine, kind) = (&app.game.engine, app.game.engine.scene().kind);
        if let SceneKind::Build(block) = kind {
            ui.label("Voxels along a block");
            let chosen = ui.horizontal(|ui| {
                [1, 2, 4, 8, 16]
                    .map(|side| theme::choice(ui, side == block, &side.to_string()).then_some(side))
            });
            import.block = chosen.inner.into_iter().flatten().next().or(import.block);
            return;
        }
        let voxels = engine.extent().size()[1] as f32;
        let now = import
            .height
            .filter(|_| kind == SceneKind::Mesh)
            .unwrap_or(voxels * engine.world().settings().voxel_size);
        let mut height = self.dragged.unwrap_or(now);
        let slider = Slider::new(&mut height, 1.0..=200.0)
            .logarithmic(true)
            .max_decimals(1)
            .suffix(" m")
            .text("Height");
        let slider = ui.add(slider.clamping(egui::SliderClamping::Edits).update_while_editing(false));
        self.dragged = slider.dragged().then_some(height);
        if (slider.drag_stopped() || slider.changed() && !slider.dragged()) && height != now {
            match kind {
                SceneKind::Mesh => import.height = Some(height),
                _ => import.voxel_size = Some(height / voxels),
            }
        }
        if kind == SceneKind::Mesh {
            ui.horizontal(|ui| {
                for (up, name) in [(Up::Y, "Y is up"), (Up::Z, "Z is up")] {
                    import.up = if theme::choice(ui, import.up == up, name) { up } else { import.up };
                }
                ui.checkbox(&mut import.solid, "Solid");
            });
        }
    }

    fn materials(&mut self, ui: &mut Ui, app: &App, import: &mut Options) {
        theme::caption(ui, "Materials");
        ui.label("Choose one, then click the model. With Shift, only that shade changes.");
        ui.horizontal_wrapped(|ui| {
            for &material in Material::ALL {
                if theme::choice(ui, self.brush == Some(material), material.name()) {
                    self.brush = Some(material).filter(|_| self.brush != Some(material));
                }
            }
        });
        let guesses = guess::materials(app.game.engine.scene());
        if !guesses.is_empty() {
            theme::caption(ui, "A guess, where the file says nothing");
            let mut colours = BTreeMap::<_, Vec<_>>::new();
            guesses.iter().for_each(|&(colour, material)| colours.entry(material).or_default().push(colour));
            colours.into_iter().for_each(|(material, colours)| swatches(ui, material, &colours));
            if ui.button("Accept the guess").clicked() {
                import.rules.extend(
                    guesses.into_iter().map(|(colour, material)| MaterialRule::for_colour(colour, material)),
                );
            }
        }
        if !import.rules.is_empty() && ui.button("Back to the file's own materials").clicked() {
            import.rules.clear();
        }
    }

    /// Names what is under the pointer, and returns the rule that a click on it makes.
    fn paint(&self, context: &Context, app: &App) -> Option<MaterialRule> {
        let (screen, brush) = (context.content_rect(), self.brush?);
        let area = theme::layer("model", Align2::RIGHT_TOP, Vec2::ZERO)
            .interactable(true)
            .order(egui::Order::Middle);
        let room = vec2((screen.width() - PANEL_WIDTH).max(0.0), screen.height());
        let response = area.show(context, |ui| ui.allocate_response(room, Sense::click())).inner;
        let pointer = response.hover_pos()?;
        let pixel = [0, 1].map(|axis| (pointer[axis] / screen.size()[axis] * app.size[axis] as f32) as u32);
        let camera = app.game.camera();
        let entry @ Entry { colour, material, .. } =
            app.game.engine.world().cast_ray(camera.eye, camera.ray(pixel, app.size), 1e5)?.entry;
        // A name covers all the shades of a texture. One that would be read as a colour or an index will not do.
        let named =
            app.game.engine.scene().names.iter().find(|(it, _)| *it == entry).and_then(|(_, name)| {
                let rule = format!("{name}={brush}").parse::<MaterialRule>().ok()?;
                (rule.material_for_name(name).is_some() && !context.input(|input| input.modifiers.shift))
                    .then_some((name, rule))
            });
        let what = named.as_ref().map_or(material.to_string(), |(name, _)| format!("{name}, {material}"));
        let painter = context.layer_painter(response.layer_id);
        theme::pill(
            &painter,
            pointer + vec2(14.0, 14.0),
            Align2::LEFT_TOP,
            &format!("{what}: click for {brush}"),
            TEXT,
        );
        let is_clicked = response.on_hover_cursor(CursorIcon::Crosshair).clicked() && app.opening().is_none();
        // A rule by colour counts over one by name, so a shade that has one needs another.
        let has_own_rule =
            app.game.engine.options().import.rules.iter().any(|it| it.material_for(colour, None).is_some());
        let rule =
            named.filter(|_| !has_own_rule).map_or(MaterialRule::for_colour(colour, brush), |(_, rule)| rule);
        (is_clicked && material != brush).then_some(rule)
    }
}

fn swatches(ui: &mut Ui, material: Material, colours: &[[u8; 3]]) {
    const MOST: usize = 12;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &[red, green, blue] in colours.iter().step_by(colours.len().div_ceil(MOST)) {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(13.0), Sense::hover());
            ui.painter().rect_filled(rect, 2, Color32::from_rgb(red, green, blue));
        }
        ui.label(format!("  {material}"));
    });
}
