//! Keeps the player's work: saves off the frame, recovery saves and recordings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::folders::{self, Folders};
use crate::engine::Snapshot;
use crate::window::app::notices::Notices;
use crate::window::game::Game;
use crate::window::job::Job;

/// A file that is being written in the background.
struct Writing {
    path: PathBuf,
    /// The game's revision that it holds, unless it is an export, which does not hold all.
    revision: Option<u64>,
    job: Job<Vec<String>>,
}

pub(crate) struct Keeper {
    pub(crate) folders: Folders,
    /// Where the recording goes on exit.
    record: Option<PathBuf>,
    /// Where this scene has been saved.
    save_path: Option<PathBuf>,
    saved_revision: u64,
    writing: Vec<Writing>,
    /// Whether to save again after the save that is being written, so that the older never lands last.
    save_again: bool,
}

impl Keeper {
    pub(crate) fn new(folders: Folders, record: Option<PathBuf>) -> Self {
        Self { folders, record, save_path: None, saved_revision: 0, writing: Vec::new(), save_again: false }
    }

    pub(crate) fn has_unsaved_work(&self, game: &Game) -> bool {
        game.revision() != self.saved_revision
    }

    /// Whether a recording is written on exit.
    pub(crate) fn records(&self) -> bool {
        self.record.is_some()
    }

    pub(crate) fn is_writing(&self) -> bool {
        !self.writing.is_empty()
    }

    /// Starts to save the whole state.
    pub(crate) fn save(&mut self, game: &Game) {
        if self.writing.iter().any(|writing| writing.revision.is_some()) {
            self.save_again = true;
            return;
        }
        let path = self.save_path.clone().or_else(|| self.opened_save(game));
        let path = path.unwrap_or_else(|| self.folders.new_file(&game.engine.scene().name, "ejecta"));
        self.start(game, path, Some(game.revision()));
    }

    /// The file that was opened, if it is the player's own save. It is spared while a recording starts from it.
    fn opened_save(&self, game: &Game) -> Option<PathBuf> {
        let scene = game.engine.scene();
        let path = scene.path.as_ref().filter(|_| !scene.is_vox && self.record.is_none())?;
        let is_save = path.extension()?.eq_ignore_ascii_case("ejecta");
        let recovery = self.folders.recovery().canonicalize().ok();
        let is_recovery =
            recovery.is_some_and(|folder| path.canonicalize().is_ok_and(|path| path.starts_with(folder)));
        (is_save && !is_recovery).then(|| path.clone())
    }

    /// Starts to write the scene to a new file with this extension.
    pub(crate) fn export(&mut self, game: &Game, extension: &str) {
        let path = self.folders.new_file(&game.engine.scene().name, extension);
        if self.writing.iter().all(|writing| writing.path != path) {
            self.start(game, path, None);
        }
    }

    fn start(&mut self, game: &Game, path: PathBuf, revision: Option<u64>) {
        let (snapshot, target) = (snapshot(game), path.clone());
        self.writing.push(Writing { path, revision, job: Job::start(move || snapshot.write(&target)) });
    }

    /// Reports on the files that are finished within `patience`.
    pub(crate) fn poll(&mut self, game: &Game, notices: &mut Notices, patience: Duration) {
        for writing in std::mem::take(&mut self.writing) {
            match writing.job.poll(patience) {
                None => self.writing.push(writing),
                Some(Err(error)) => notices.error(&error),
                Some(Ok(warnings)) => {
                    warnings.into_iter().for_each(|warning| notices.warning(warning));
                    notices.info(format!("Saved {}", writing.path.display()));
                    if let Some(revision) = writing.revision {
                        (self.saved_revision, self.save_path) = (revision, Some(writing.path));
                    }
                }
            }
        }
        if std::mem::take(&mut self.save_again) {
            self.save(game);
        }
    }

    /// Writes all that has happened in this scene as a script.
    pub(crate) fn save_recording(&self, game: &Game, notices: &mut Notices) -> Result<()> {
        let scene = game.engine.scene();
        let path = self.folders.new_file(&scene.name, "txt");
        game.engine.recording().write(&path)?;
        notices.info(format!("Saved the script {}", path.display()));
        if self.save_path.is_some() && self.save_path == scene.path {
            notices
                .warning(format!("the script starts from {} as it was before it was saved over", scene.name));
        }
        Ok(())
    }

    /// Puts the scene's work in safety, before another takes its place. If that fails, the scene must stay.
    pub(crate) fn leave_scene(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        self.rescue(game, notices)?;
        if let Some(record) = self.record.as_ref().filter(|_| game.revision() > 0) {
            // The named file is for the last scene, so this one goes beside it.
            let path = folders::beside(record);
            game.engine.recording().write(&path)?;
            notices.info(format!("The recording so far is in {}", path.display()));
        }
        (self.save_path, self.saved_revision) = (None, 0);
        Ok(())
    }

    /// Writes the recording and the recovery save. Neither's failure keeps the other from being tried.
    pub(crate) fn quit(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        let recorded = self.record.as_ref().map_or(Ok(()), |path| game.engine.recording().write(path));
        self.rescue(game, notices).and(recorded)
    }

    /// Waits for what is being written, and keeps what is still unsaved in a recovery save.
    fn rescue(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        while self.is_writing() {
            self.poll(game, notices, Duration::MAX);
        }
        if !self.has_unsaved_work(game) {
            return Ok(());
        }
        let scene = &game.engine.scene().name;
        let write = |path: &Path| snapshot(game).write(path).map(drop);
        let path = self.folders.add_recovery_save(scene, write).or_else(|_| {
            let path = self.folders.new_file(scene, "ejecta");
            write(&path).map(|()| path).context("the unsaved work could not be kept")
        })?;
        notices.info(format!("Unsaved work is kept in {}", path.display()));
        Ok(())
    }
}

fn snapshot(game: &Game) -> Snapshot {
    let mut snapshot = game.engine.snapshot();
    snapshot.player = Some(game.saved_player());
    snapshot
}
