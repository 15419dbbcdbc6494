//! All that is drawn over the scene. It reads the app and calls its methods, and keeps only its own looks.

mod browser;
mod help;
mod icons;
mod menu;
mod picker;
mod sights;
mod statistics;
mod status;
mod theme;
mod toolbar;

use ejecta_render::View;

use self::browser::Browser;
pub(crate) use self::icons::window_icon;
use self::menu::Menu;
pub(crate) use self::theme::install as install_theme;
use crate::window::app::{App, Panel};

pub(crate) struct Hud {
    adapter: String,
    menu: Menu,
    /// The picker's file list, while it is open.
    blueprint_browser: Option<Browser>,
}

impl Hud {
    /// `adapter` is the name that the statistics show.
    pub(crate) fn new(adapter: String) -> Self {
        Self { adapter, menu: Menu::default(), blueprint_browser: None }
    }

    pub(crate) fn show(&mut self, context: &egui::Context, app: &mut App) {
        // The `normals` view is an exact picture.
        let shows_hud = app.shows_hud && app.view != View::Normals && app.has_scene();
        if shows_hud {
            if app.playback.is_none() && app.panel.is_none() && !app.shows_help {
                sights::show(context, &app.game);
                toolbar::show(context, app);
            }
            statistics::show(context, app, &self.adapter);
        }
        match app.panel {
            // Clicks pass through the page of keys, and must not land on buttons that it hides.
            Some(_) if app.shows_help => {}
            Some(Panel::Menu) => self.menu.show(context, app),
            Some(Panel::Picker) => picker::show(context, app, &mut self.blueprint_browser),
            None => (self.menu, self.blueprint_browser) = Default::default(),
        }
        status::show_loading(context, app);
        status::show(context, app, shows_hud);
        if app.shows_help {
            help::show(context);
        }
    }
}
