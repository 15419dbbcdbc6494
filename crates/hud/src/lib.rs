//! All that is drawn over the scene. It reads the app and calls its methods, and keeps only its own looks.
//!
//! It knows egui and the session, and no window or file. Its API may change with any version.

mod browser;
mod help;
mod icons;
mod menu;
mod model;
mod painter;
mod picker;
mod sights;
mod statistics;
mod status;
mod theme;
mod timeline;
mod toolbar;
mod wrist;

use ejecta_render::View;
use ejecta_session::app::{App, Panel};

use self::browser::Browser;
pub use self::icons::window_icon;
use self::menu::Menu;
use self::model::ModelPanel;
pub use self::painter::{Painter, zoom_for};
pub use self::theme::install as install_theme;
pub use self::wrist::Wrist;

/// The state of the panels.
pub struct Hud {
    adapter: String,
    menu: Menu,
    model: ModelPanel,
    /// The picker's file list, while it is open.
    blueprint_browser: Option<Browser>,
}

impl Hud {
    /// `adapter` is the name that the statistics show.
    pub fn new(adapter: String) -> Self {
        Self { adapter, menu: Menu::default(), model: ModelPanel::default(), blueprint_browser: None }
    }

    /// Lays out one frame, and carries out what was clicked.
    pub fn show(&mut self, context: &egui::Context, app: &mut App) {
        // The `normals` view is an exact picture.
        let shows_hud = app.shows_hud && app.view != View::Normals && app.has_scene();
        if shows_hud {
            if app.playback.is_none()
                && app.panel.is_none()
                && !app.shows_help
                && !app.game.player.is_tracked()
            {
                sights::show(context, &app.game);
                toolbar::show(context, app);
            }
            if app.playback.is_none() && matches!(app.panel, None | Some(Panel::Menu)) && !app.shows_help {
                timeline::show(context, app);
            }
            statistics::show(context, app, &self.adapter);
        }
        match app.panel {
            // Clicks pass through the page of keys, and must not land on buttons that it hides.
            Some(_) if app.shows_help => {}
            Some(Panel::Menu) => self.menu.show(context, app),
            Some(Panel::Picker) => picker::show(context, app, &mut self.blueprint_browser),
            Some(Panel::Model) => self.model.show(context, app),
            None => (self.menu, self.model, self.blueprint_browser) = Default::default(),
        }
        status::show_loading(context, app);
        status::show(context, app, shows_hud);
        if app.shows_help {
            help::show(context);
        }
    }
}
