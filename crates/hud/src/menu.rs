//! The menu: scenes, files and settings.

use egui::{Align, Context, Layout, Slider, Ui};
use ejecta_formats::script::Line;
use ejecta_render::{Quality, View};
use ejecta_scenes::SceneName;
use ejecta_session::app::{App, Platform, Request};
use ejecta_session::controls::Action;
use ejecta_session::settings::MOUSE_SPEEDS;
use ejecta_session::storage;

use crate::browser::Browser;
use crate::theme;

#[derive(Default)]
pub(crate) struct Menu {
    /// The file list, which takes the menu's place while it is open.
    browser: Option<Browser>,
}

impl Menu {
    pub(crate) fn show(&mut self, context: &Context, app: &mut App) {
        theme::side_panel(context, |ui| {
            let chosen = match &mut self.browser {
                Some(browser) => {
                    let back = ui.button("Back").clicked();
                    let chosen = browser.show(ui, &*app.storage);
                    self.browser.take_if(|_| back);
                    chosen
                }
                None => self.front_page(ui, app),
            };
            if let Some(scene) = chosen {
                self.browser = None;
                app.open(scene);
                app.show(None);
            }
        });
    }

    /// Returns the scene that was chosen.
    fn front_page(&mut self, ui: &mut Ui, app: &mut App) -> Option<String> {
        ui.horizontal(|ui| {
            ui.heading("Ejecta");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                match app.platform {
                    Platform::Desktop => action(ui, app, "Quit", Action::Quit),
                    _ => action(ui, app, "Full", Action::FullScreen),
                }
                if app.platform != Platform::Touch {
                    action(ui, app, "Keys", Action::Help);
                }
                if theme::choice(ui, true, "Play") {
                    app.perform(Action::Play);
                }
            });
        });
        if !app.has_scene() {
            return None;
        }
        let chosen = self.scenes(ui, app);
        files(ui, app);
        switches(ui, app);
        picture(ui, app);
        mouse(ui, app);
        chosen
    }

    fn scenes(&mut self, ui: &mut Ui, app: &mut App) -> Option<String> {
        theme::caption(ui, "Scenes");
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            let open = app.game.engine.scene().name.parse::<SceneName>().ok();
            for scene in SceneName::examples() {
                if theme::choice(
                    ui,
                    open.as_ref().is_some_and(|open| open.kind() == scene.kind()),
                    scene.kind(),
                ) {
                    chosen = Some(scene.kind().to_owned());
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Open…").clicked() {
                match app.platform {
                    Platform::Desktop => self.browser = Some(Browser::new(app.storage.first_listing())),
                    _ => app.requests.push(Request::PickFile),
                }
            }
            if ui.button("Recover…").on_hover_text("Work that was left unsaved").clicked() {
                self.browser = Some(Browser::new(app.storage.recovery_listing()));
            }
        });
        chosen
    }
}

fn action(ui: &mut Ui, app: &mut App, text: &str, action: Action) {
    if ui.button(text).clicked() {
        app.perform(action);
    }
}

fn files(ui: &mut Ui, app: &mut App) {
    theme::caption(ui, &storage::title(&app.game.engine.scene().name));
    ui.horizontal_wrapped(|ui| {
        if app.game.engine.scene().is_model() {
            action(ui, app, "Size and materials…", Action::Model);
        }
        action(ui, app, "Reset", Action::Reset);
        action(ui, app, "Save", Action::Save);
        if ui.button("Save as a script").on_hover_text("All that happened here, to play again").clicked() {
            let result = app.storage.save_recording(&app.game, &mut app.notices);
            app.report(result);
        }
        if app.platform != Platform::Desktop {
            app.requests.extend(theme::choice(ui, false, "Share as a link").then_some(Request::Share));
            app.requests.extend(theme::choice(ui, false, "Screenshot").then_some(Request::Screenshot));
        }
        for extension in ["vox", "glb"] {
            if theme::choice(ui, false, &format!("Export .{extension}")) {
                app.storage.export(&app.game, extension);
            }
        }
        if app.storage.film_progress().is_some() {
            return if theme::choice(ui, true, "Stop filming") {
                app.storage.cancel_film()
            };
        }
        for extension in app.storage.film_formats() {
            let button =
                egui::Button::new(format!("Film .{extension}")).wrap_mode(egui::TextWrapMode::Extend);
            if ui.add(button).on_hover_text("The last half minute, as you saw it").clicked() {
                let started = app.storage.film(&app.game, app.size, app.view, extension);
                app.report(started);
            }
        }
    });
}

fn switches(ui: &mut Ui, app: &mut App) {
    theme::caption(ui, "Physics");
    let settings = app.game.engine.world().settings();
    let (mut physics, mut collapse) = (settings.physics, settings.collapse);
    ui.checkbox(&mut physics, "Loose pieces fall");
    ui.add_enabled(physics, egui::Checkbox::new(&mut collapse, "Buildings break under their weight"));
    let result = app.set_switches(physics, collapse);
    app.report(result);
}

fn picture(ui: &mut Ui, app: &mut App) {
    let automatic = app.game.engine.graphics().filter(|_| app.quality().is_none());
    let in_use = automatic.map(|graphics| match graphics.render_scale() {
        1.0 => format!(": {}", graphics.quality().name()),
        scale => format!(": {}, at {}% of the size", graphics.quality().name(), 100.0 * scale),
    });
    theme::caption(ui, &format!("Quality{}", in_use.unwrap_or_default()));
    ui.horizontal(|ui| {
        for quality in [None].into_iter().chain(Quality::ALL.iter().copied().map(Some)) {
            if theme::choice(ui, app.quality() == quality, quality.map_or("auto", Quality::name)) {
                app.set_quality(quality);
            }
        }
    });
    theme::caption(ui, "View");
    ui.horizontal_wrapped(|ui| {
        for &view in View::ALL {
            if theme::choice(ui, app.view == view, view.name()) {
                app.view = view;
            }
        }
    });
    // Without an hour, the light is that of a morning.
    let (mut hour, mut fov) = (app.game.engine.direction.hour.unwrap_or(9.0), app.game.camera().fov_y);
    let lines = [
        ui.add(Slider::new(&mut hour, 0.0..=24.0).max_decimals(1).text("Hour"))
            .changed()
            .then_some(Line::Sun(hour)),
        ui.add(Slider::new(&mut fov, 10.0..=120.0).max_decimals(0).text("Field of view"))
            .changed()
            .then_some(Line::Fov(fov)),
    ];
    if app.game.engine.sound.is_some() {
        ui.add(Slider::new(&mut app.settings.volume, 0.0..=1.0).max_decimals(2).text("Volume"));
    }
    for line in lines.into_iter().flatten() {
        let result = app.game.engine.apply(&line).map(drop);
        app.report(result);
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut app.settings.camera_shake, "Camera shake");
        ui.checkbox(&mut app.settings.statistics, "Statistics");
    });
}

fn mouse(ui: &mut Ui, app: &mut App) {
    theme::caption(ui, "Mouse");
    ui.add(
        Slider::new(&mut app.settings.mouse_speed, MOUSE_SPEEDS)
            .logarithmic(true)
            .max_decimals(2)
            .text("Speed"),
    );
    ui.checkbox(&mut app.settings.invert_mouse, "Invert up and down");
}
