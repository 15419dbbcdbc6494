//! Chooses a scene file from a folder, or any scene by its typed name.

use std::path::{Path, PathBuf};

use egui::{Align, Key, Layout, RichText, TextEdit, Ui};
use ejecta_session::storage::{self, Choice, Listing, Storage};

use crate::theme::{DANGER, FAINT};

/// A longer listing is cut short, and the rest can be typed.
const MOST_ROWS: usize = 500;

pub(crate) struct Browser {
    listing: Listing,
    typed: String,
}

impl Browser {
    pub(crate) fn new(listing: Listing) -> Self {
        Self { listing, typed: String::new() }
    }

    /// Returns the scene that was chosen.
    pub(crate) fn show(&mut self, ui: &mut Ui, storage: &dyn Storage) -> Option<String> {
        let field = TextEdit::singleline(&mut self.typed).hint_text("A path, or a name such as cave:7");
        let field = ui.add(field.desired_width(f32::INFINITY));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // Or the letters of a path would be taken for shortcuts.
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.label(RichText::new(self.listing.folder.to_string_lossy()).small().color(FAINT));
        let clicked = ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| self.rows(ui)).inner;

        // Paths that are copied from a file manager often come in quotes.
        let typed = self.typed.trim().trim_matches('"');
        let name = clicked.or_else(|| (entered && !typed.is_empty()).then(|| typed.into()))?;
        match storage.choose(&self.listing.folder, &name) {
            Choice::Scene(scene) => return Some(scene),
            Choice::Folder(listing) => *self = Self::new(listing),
        }
        None
    }

    fn rows(&self, ui: &mut Ui) -> Option<PathBuf> {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut clicked = self
            .listing
            .folder
            .parent()
            .filter(|_| ui.selectable_label(false, "../").clicked())
            .map(Path::to_owned);
        let (folders, files) = match &self.listing.entries {
            Ok(listing) => listing,
            Err(error) => {
                ui.colored_label(DANGER, format!("{error:#}"));
                return clicked;
            }
        };
        let name = |path: &Path| storage::title(&path.to_string_lossy());
        for file in files.iter().take(MOST_ROWS) {
            if ui.button(name(file)).clicked() {
                clicked = Some(file.clone());
            }
        }
        for folder in folders.iter().take(MOST_ROWS) {
            if ui.selectable_label(false, name(folder) + "/").clicked() {
                clicked = Some(folder.clone());
            }
        }
        if files.is_empty() {
            ui.colored_label(FAINT, "No model, build or save is here");
        } else if files.len().max(folders.len()) > MOST_ROWS {
            ui.colored_label(FAINT, "There are more: type a name above");
        }
        clicked
    }
}
