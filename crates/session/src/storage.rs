//! Where a front end keeps the player's work and settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use ejecta_render::View;

use crate::game::Game;
use crate::notices::Notices;
use crate::settings::Settings;

pub trait Storage {
    /// With none stored, these are the defaults.
    fn read_settings(&mut self) -> Result<Settings>;

    fn write_settings(&self, settings: &Settings) -> Result<()>;

    /// Starts to save the whole state.
    fn save(&mut self, game: &Game);

    /// Starts to write the scene to a new file with this extension.
    fn export(&mut self, game: &Game, extension: &str);

    /// Writes all that has happened in this scene as a script.
    fn save_recording(&self, game: &Game, notices: &mut Notices) -> Result<()>;

    /// The kinds of film that it can make, by their extensions.
    fn film_formats(&self) -> &'static [&'static str];

    /// Starts to film the last half minute of what the player saw, at `size` and in one view.
    fn film(&mut self, game: &Game, size: [u32; 2], view: View, extension: &str) -> Result<()>;

    /// How much of the film that is being made is done, from 0 to 1.
    fn film_progress(&self) -> Option<f32>;

    fn cancel_film(&mut self);

    /// Is called every frame, and must not wait. It reports on finished files, and keeps a recovery save up to date.
    fn update(&mut self, game: &Game, notices: &mut Notices, elapsed: Duration);

    /// Puts the scene's work in safety, before another takes its place. If that fails, the scene stays.
    fn leave_scene(&mut self, game: &Game, notices: &mut Notices) -> Result<()>;

    /// Writes all that must outlive the session.
    fn close(&mut self, game: &Game, notices: &mut Notices) -> Result<()>;

    fn has_unsaved_work(&self, game: &Game) -> bool;

    /// Whether a file that the player asked for is being written.
    fn is_writing(&self) -> bool;

    /// A path that is not taken, for a file about `scene`.
    fn new_file(&self, scene: &str, extension: &str) -> PathBuf;

    /// What Reset opens in the place of `scene`.
    fn origin(&self, scene: &str) -> String {
        scene.to_owned()
    }

    /// The folder in which the file list starts.
    fn first_listing(&self) -> Listing;

    /// The recovery saves, newest first.
    fn recovery_listing(&self) -> Listing;

    /// What a path stands for that was typed or clicked in the listing of `folder`.
    fn choose(&self, folder: &Path, name: &Path) -> Choice;
}

/// One page of the file list.
pub struct Listing {
    pub folder: PathBuf,
    /// Its folders and its scene files, or why they cannot be listed.
    pub entries: Result<(Vec<PathBuf>, Vec<PathBuf>)>,
}

pub enum Choice {
    Folder(Listing),
    Scene(String),
}

/// Whether a file's name says that it holds a scene.
pub fn is_scene_file(path: &Path) -> bool {
    let mut known = ["vox", "ejecta"].iter().chain(ejecta_import::Format::EXTENSIONS);
    path.extension().is_some_and(|extension| known.any(|known| extension.eq_ignore_ascii_case(known)))
}

/// A scene's name without its folder, short enough for a title or a button.
pub fn title(scene: &str) -> String {
    const LONGEST: usize = 40;
    let name = Path::new(scene).file_name().map_or(scene.into(), |name| name.to_string_lossy());
    if name.chars().count() <= LONGEST {
        name.into()
    } else {
        name.chars().take(LONGEST - 1).chain(['…']).collect()
    }
}
