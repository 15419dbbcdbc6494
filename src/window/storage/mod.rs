//! Keeps the player's work on the disk: saves, exports, recordings and settings.

mod filming;
pub(crate) mod folders;
mod recovery;
mod settings;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use ejecta_render::View;
use ejecta_session::engine::{Export, fingerprint};
use ejecta_session::game::Game;
use ejecta_session::host::{Host, Job};
use ejecta_session::notices::Notices;
use ejecta_session::settings::Settings;
use ejecta_session::storage::{Choice, Listing, Storage};

use self::filming::Filming;
use self::folders::Folders;
use self::recovery::Recovery;
use self::settings::SettingsFile;
use crate::host::Desktop;

pub(crate) struct DiskStorage {
    folders: Folders,
    settings: SettingsFile,
    /// Where the recording goes.
    record: Option<PathBuf>,
    /// Where this scene has been saved.
    saved_to: Option<KnownFile>,
    saved_revision: u64,
    recovery: Recovery,
    writing: Vec<Writing>,
    filming: Option<Filming>,
    /// The revision that the player has asked to save. That waits until the sim has reached it, and until an earlier
    /// save is written, so that the older never lands last.
    save_due: Option<u64>,
}

/// A file, as this window last read or wrote it.
#[derive(Clone)]
struct KnownFile {
    path: PathBuf,
    /// `None` if there was no such file.
    fingerprint: Option<u64>,
}

/// A file that is being written in the background.
struct Writing {
    path: PathBuf,
    /// The game's revision that it holds, unless it is an export, which does not hold all.
    revision: Option<u64>,
    job: Job<(KnownFile, Vec<String>)>,
}

impl KnownFile {
    fn read(path: PathBuf) -> Self {
        Self { fingerprint: Desktop.read(&path).ok().map(|bytes| fingerprint(&bytes)), path }
    }

    /// Writes over it, or beside it if something else has written to it meanwhile. Returns the file and warnings.
    fn replace(self, export: Export) -> Result<(Self, Vec<String>)> {
        let Self { mut path, fingerprint: now } = Self::read(self.path);
        let mut warnings = Vec::new();
        if now.is_some() && now != self.fingerprint {
            warnings.push(format!(
                "{} has been changed by something else, so it is left as it is",
                path.display()
            ));
            path = folders::beside(&path);
        }
        warnings.extend(export.write(&path)?);
        Ok((Self::read(path), warnings))
    }
}

impl DiskStorage {
    pub(crate) fn new(folders: Folders, record: Option<PathBuf>) -> Self {
        Self {
            settings: SettingsFile::new(folders.settings()),
            recovery: Recovery::new(folders.clone(), record.clone()),
            folders,
            record,
            saved_to: None,
            saved_revision: 0,
            writing: Vec::new(),
            filming: None,
            save_due: None,
        }
    }

    /// The file that was opened, if it is the player's own save. It is spared while a recording starts from it.
    fn opened_save(&self, game: &Game) -> Option<KnownFile> {
        let scene = game.engine.scene();
        let path = scene.path.as_ref().filter(|_| !scene.is_model() && self.record.is_none())?;
        let is_save = path.extension()?.eq_ignore_ascii_case("ejecta");
        let recovery = self.folders.recovery().canonicalize().ok();
        let is_recovery =
            recovery.is_some_and(|folder| path.canonicalize().is_ok_and(|path| path.starts_with(folder)));
        (is_save && !is_recovery).then(|| KnownFile { path: path.clone(), fingerprint: scene.fingerprint })
    }

    fn fresh_file(&self, game: &Game, extension: &str) -> KnownFile {
        KnownFile { path: self.new_file(&game.engine.scene().name, extension), fingerprint: None }
    }

    fn start(&mut self, game: &Game, file: KnownFile, revision: Option<u64>) {
        let (export, path) = (game.export(), file.path.clone());
        self.writing.push(Writing {
            path,
            revision,
            job: Job::start(&Desktop, "save", || file.replace(export)),
        });
    }

    /// Reports on the files that are finished. With `waits`, that is all that were begun.
    fn collect(&mut self, game: &Game, notices: &mut Notices, waits: bool) {
        for writing in std::mem::take(&mut self.writing) {
            match if waits { Some(writing.job.wait()) } else { writing.job.poll() } {
                None => self.writing.push(writing),
                Some(Err(error)) => notices.error(&error),
                Some(Ok((file, warnings))) => {
                    warnings.into_iter().for_each(|warning| notices.warning(warning));
                    notices.info(format!("Saved {}", file.path.display()));
                    if let Some(revision) = writing.revision {
                        (self.saved_revision, self.saved_to) = (revision, Some(file));
                    }
                }
            }
        }
        self.start_due_save(game, waits);
    }

    /// With `is_last_chance`, it saves what the world shows, since a sim that has stopped will show no more.
    fn start_due_save(&mut self, game: &Game, is_last_chance: bool) {
        let is_free = self.writing.iter().all(|writing| writing.revision.is_none());
        if self.save_due.take_if(|due| is_free && (is_last_chance || game.revision_shown() >= *due)).is_some()
        {
            let file = self.saved_to.clone().or_else(|| self.opened_save(game));
            self.start(
                game,
                file.unwrap_or_else(|| self.fresh_file(game, "ejecta")),
                Some(game.revision_shown()),
            );
        }
    }

    /// Waits for what is being written, and keeps what is still unsaved in a recovery save.
    fn rescue(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        while self.is_writing() {
            self.collect(game, notices, true);
        }
        if let Some(path) = self.recovery.finish(game, self.has_unsaved_work(game))? {
            notices.info(format!("Unsaved work is kept in {}", path.display()));
        }
        Ok(())
    }
}

impl Storage for DiskStorage {
    fn read_settings(&mut self) -> Result<Settings> {
        self.settings.read()
    }

    fn write_settings(&self, settings: &Settings) -> Result<()> {
        self.settings.write(settings)
    }

    fn save(&mut self, game: &Game) {
        self.save_due = Some(game.revision());
        self.start_due_save(game, false);
    }

    fn export(&mut self, game: &Game, extension: &str) {
        let file = self.fresh_file(game, extension);
        if self.writing.iter().all(|writing| writing.path != file.path) {
            self.start(game, file, None);
        }
    }

    fn save_recording(&self, game: &Game, notices: &mut Notices) -> Result<()> {
        let scene = game.engine.scene();
        let path = self.new_file(&scene.name, "txt");
        game.engine.recording().write(&path, &Desktop)?;
        notices.info(format!("Saved the script {}", path.display()));
        if self.saved_to.as_ref().is_some_and(|file| Some(&file.path) == scene.path.as_ref()) {
            notices
                .warning(format!("the script starts from {} as it was before it was saved over", scene.name));
        }
        Ok(())
    }

    fn film_formats(&self) -> &'static [&'static str] {
        &["mp4", "gif"]
    }

    fn film(&mut self, game: &Game, size: [u32; 2], view: View, extension: &str) -> Result<()> {
        self.filming =
            Some(Filming::start(game, size, view, self.new_file(&game.engine.scene().name, extension))?);
        Ok(())
    }

    fn film_progress(&self) -> Option<f32> {
        self.filming.as_ref().map(|filming| filming.progress.share())
    }

    fn cancel_film(&mut self) {
        self.filming = None;
    }

    fn update(&mut self, game: &Game, notices: &mut Notices, elapsed: Duration) {
        if let Some(filmed) = self.filming.as_ref().and_then(|filming| filming.job.poll()) {
            self.filming = None;
            match filmed {
                Ok(path) => notices.info(format!("Saved the film {}", path.display())),
                Err(error) => notices.error(&error),
            }
        }
        self.collect(game, notices, false);
        if let Err(error) = self.recovery.update(game, self.has_unsaved_work(game), elapsed) {
            notices.error(&error);
        }
    }

    fn leave_scene(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        self.rescue(game, notices)?;
        if let Some(record) = self.record.as_ref().filter(|_| game.revision() > 0) {
            // The named file is for the last scene, so this one goes beside it.
            let path = folders::beside(record);
            game.engine.recording().write(&path, &Desktop)?;
            notices.info(format!("The recording so far is in {}", path.display()));
        }
        (self.saved_to, self.saved_revision) = (None, 0);
        self.recovery = Recovery::new(self.folders.clone(), self.record.clone());
        Ok(())
    }

    /// The failure of the recovery save does not keep the recording from being tried.
    fn close(&mut self, game: &Game, notices: &mut Notices) -> Result<()> {
        if let Some(filming) = self.filming.take() {
            // Its thread must have let go of the GPU before the program ends.
            filming.progress.cancel();
            match filming.job.wait() {
                Ok(path) => notices.info(format!("Saved the film {}", path.display())),
                Err(_) => notices.warning("the film was not finished".to_owned()),
            }
        }
        let rescued = self.rescue(game, notices);
        rescued.and(self.record.iter().try_for_each(|path| game.engine.recording().write(path, &Desktop)))
    }

    fn has_unsaved_work(&self, game: &Game) -> bool {
        game.revision() != self.saved_revision
    }

    fn is_writing(&self) -> bool {
        !self.writing.is_empty() || self.save_due.is_some()
    }

    fn new_file(&self, scene: &str, extension: &str) -> PathBuf {
        self.folders.new_file(scene, extension)
    }

    fn first_listing(&self) -> Listing {
        listing(self.folders.output.clone())
    }

    fn recovery_listing(&self) -> Listing {
        let saves = self.folders.recovery_saves().into_iter().map(|(_, path)| path).collect();
        Listing { folder: self.folders.recovery(), entries: Ok((Vec::new(), saves)) }
    }

    fn choose(&self, folder: &Path, name: &Path) -> Choice {
        match folder.join(folders::expand_home(name)) {
            path if path.is_dir() => Choice::Folder(listing(path)),
            path if path.exists() => Choice::Scene(path.to_string_lossy().into_owned()),
            _ => Choice::Scene(name.to_string_lossy().into_owned()),
        }
    }
}

fn listing(folder: PathBuf) -> Listing {
    let mut entries = folders::list(&folder);
    // A drive of Windows has no parent that would lead to the others.
    if let (true, None, Ok((folders, _))) = (cfg!(windows), folder.parent(), &mut entries) {
        let drives = ('A'..='Z').map(|letter| PathBuf::from(format!("{letter}:\\")));
        folders.splice(..0, drives.filter(|drive| *drive != folder && drive.is_dir()));
    }
    Listing { entries, folder }
}
