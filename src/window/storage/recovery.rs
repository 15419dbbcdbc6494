//! The rolling recovery save of one scene, for when the program is ended with no warning.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use ejecta_session::engine::Export;
use ejecta_session::game::Game;
use ejecta_session::host::Job;

use super::folders::Folders;
use crate::host::Desktop;

/// A write begins this long after the first change that the last one lacks. That leaves it as long again to finish,
/// and still be under a minute behind.
const DELAY: Duration = Duration::from_secs(20);

pub(super) struct Recovery {
    folders: Folders,
    /// Where the recording goes, which is kept up to date too.
    record: Option<PathBuf>,
    /// The one file that this scene's unsaved work goes to.
    path: Option<PathBuf>,
    /// The game's revision when the last write began.
    revision: u64,
    /// How long the files have been out of date.
    behind: Option<Duration>,
    /// It gives the recovery save if it wrote one, and how the recording went.
    job: Option<Job<(Option<PathBuf>, Result<()>)>>,
}

impl Recovery {
    pub(super) fn new(folders: Folders, record: Option<PathBuf>) -> Self {
        Self { folders, record, path: None, revision: 0, behind: None, job: None }
    }

    /// Writes in the background whenever that is due. After a failure it tries again as if something had changed.
    pub(super) fn update(&mut self, game: &Game, is_unsaved: bool, elapsed: Duration) -> Result<()> {
        let is_moving = game.revision() > 0 && !game.engine.world().is_settled();
        if self.behind.is_some() || is_moving || game.revision_shown() != self.revision {
            *self.behind.get_or_insert_default() += elapsed;
        }
        if self.job.is_none() && self.behind.take_if(|behind| *behind >= DELAY).is_some() {
            self.start(game, is_unsaved);
        }
        let written = self.job.as_ref().and_then(Job::poll);
        self.note(written).inspect_err(|_| _ = self.behind.get_or_insert_default())
    }

    fn start(&mut self, game: &Game, is_unsaved: bool) {
        self.revision = game.revision_shown();
        let (folders, path, scene) =
            (self.folders.clone(), self.path.clone(), game.engine.scene().name.clone());
        let export = is_unsaved.then(|| game.export());
        let recording = self.record.clone().map(|path| (path, game.engine.recording().clone()));
        self.job = Some(Job::start(&Desktop, "recovery", move || {
            let recorded = recording.map_or(Ok(()), |(path, recording)| recording.write(&path, &Desktop));
            Ok((export.map(|export| write(&folders, path, &scene, export)).transpose()?, recorded))
        }));
    }

    fn note(&mut self, written: Option<Result<(Option<PathBuf>, Result<()>)>>) -> Result<()> {
        let Some(written) = written else { return Ok(()) };
        self.job = None;
        let (path, recorded) = written.context("the recovery save could not be written")?;
        self.path = path.or(self.path.take());
        recorded
    }

    /// Brings the recovery save up to date and returns it, or deletes it if all the work has been saved.
    pub(super) fn finish(&mut self, game: &Game, is_unsaved: bool) -> Result<Option<PathBuf>> {
        // Whatever failed is tried again from here.
        _ = self.note(self.job.as_ref().map(Job::wait));
        if !is_unsaved {
            // One that cannot be deleted does no harm.
            self.path.take().inspect(|path| _ = fs::remove_file(path));
            return Ok(None);
        }
        let scene = &game.engine.scene().name;
        let path = write(&self.folders, self.path.clone(), scene, game.export()).or_else(|_| {
            let path = self.folders.new_file(scene, "ejecta");
            game.export().write(&path).map(|_| path).context("the unsaved work could not be kept")
        })?;
        Ok(Some(self.path.insert(path).clone()))
    }
}

/// Writes over the scene's recovery save, or makes it.
fn write(folders: &Folders, path: Option<PathBuf>, scene: &str, export: Export) -> Result<PathBuf> {
    let write = |path: &Path| export.write(path).map(drop);
    match path.filter(|path| path.exists()) {
        Some(path) => write(&path).map(|()| path),
        None => folders.add_recovery_save(scene, write),
    }
}
