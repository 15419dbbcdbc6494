//! Chooses a scene file from a folder, or any scene by its typed name.

use std::path::{Path, PathBuf};

use egui::{Align, Key, Layout, RichText, TextEdit, Ui};

use super::theme::{DANGER, FAINT};
use crate::window::files::folders::{self, Folders};

/// A longer listing is cut short, and the rest can be typed.
const MOST_ROWS: usize = 500;

pub(super) struct Browser {
    folder: PathBuf,
    /// Its folders and its scene files, or why they cannot be listed.
    listing: Result<(Vec<PathBuf>, Vec<PathBuf>), String>,
    typed: String,
}

impl Browser {
    pub(super) fn new(folder: &Path) -> Self {
        let listing = folders::list(folder).map_err(|error| format!("{error:#}"));
        Self { folder: folder.to_owned(), listing, typed: String::new() }
    }

    /// Lists them newest first.
    pub(super) fn of_recovery_saves(folders: &Folders) -> Self {
        let saves = folders.recovery_saves().into_iter().map(|(_, path)| path).collect();
        Self { folder: folders.recovery(), listing: Ok((Vec::new(), saves)), typed: String::new() }
    }

    /// Returns the scene that was chosen.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<String> {
        let field = TextEdit::singleline(&mut self.typed).hint_text("A path, or a name such as cave:7");
        let field = ui.add(field.desired_width(f32::INFINITY));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        // Or the letters of a path would be taken for shortcuts.
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.label(RichText::new(self.folder.to_string_lossy()).small().color(FAINT));
        let clicked = ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| self.rows(ui)).inner;

        // Paths that are copied from a file manager often come in quotes.
        let typed = self.typed.trim().trim_matches('"');
        let path = clicked
            .or_else(|| (entered && !typed.is_empty()).then(|| self.folder.join(expand_home(typed))))?;
        if path.is_dir() {
            *self = Self::new(&path);
            return None;
        }
        Some(if entered && !path.exists() { typed.to_owned() } else { path.to_string_lossy().into_owned() })
    }

    fn rows(&self, ui: &mut Ui) -> Option<PathBuf> {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut clicked =
            self.folder.parent().filter(|_| ui.selectable_label(false, "../").clicked()).map(Path::to_owned);
        let (folders, files) = match &self.listing {
            Ok(listing) => listing,
            Err(error) => {
                ui.colored_label(DANGER, error);
                return clicked;
            }
        };
        let name = |path: &Path| folders::title(&path.to_string_lossy());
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
            ui.colored_label(FAINT, "No .vox or .ejecta file is here");
        } else if files.len().max(folders.len()) > MOST_ROWS {
            ui.colored_label(FAINT, "There are more: type a name above");
        }
        clicked
    }
}

/// Reads a leading `~` as a shell does.
fn expand_home(typed: &str) -> PathBuf {
    match (Path::new(typed).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilde_is_the_home_folder_only_where_it_stands_alone() {
        assert_eq!(expand_home("~/art/ship.vox"), std::env::home_dir().unwrap().join("art/ship.vox"));
        assert_eq!(expand_home("~ship.vox"), Path::new("~ship.vox"));
    }
}
