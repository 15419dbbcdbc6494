//! Where the window keeps its files, and what it names them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use directories::ProjectDirs;

/// Older recovery saves than the newest so many are deleted.
const RECOVERY_SAVES_KEPT: usize = 50;

const RECOVERY_PREFIX: &str = "recovery-";

#[derive(Clone, Debug)]
pub(crate) struct Folders {
    /// Holds the settings and the recovery saves.
    pub(crate) home: PathBuf,
    /// Takes saves, scripts and screenshots.
    pub(crate) output: PathBuf,
}

impl Folders {
    /// `EJECTA_HOME` or the system's folder for application data, and the current folder.
    pub(crate) fn of_user() -> Self {
        let current = std::env::current_dir().unwrap_or_default();
        let home = std::env::var_os("EJECTA_HOME")
            .filter(|folder| !folder.is_empty())
            .map(|folder| current.join(folder))
            .or_else(|| Some(ProjectDirs::from("", "", "Ejecta")?.data_dir().to_owned()))
            .unwrap_or_else(|| current.join(".ejecta"));
        Self { home, output: current }
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.home.join("settings.json")
    }

    /// A path that is not taken, for a file about `scene`. A program that was started from a desktop may
    /// have a current folder that it cannot write in, and then uses its own.
    pub(crate) fn new_file(&self, scene: &str, extension: &str) -> PathBuf {
        let usable = tempfile::tempfile_in(&self.output).is_ok() || fs::create_dir_all(&self.home).is_err();
        let folder = if usable { &self.output } else { &self.home };
        unused(&folder.join(format!("{}.{extension}", stem(scene))))
    }

    pub(crate) fn recovery(&self) -> PathBuf {
        self.home.join("recovery")
    }

    /// The recovery saves with their serial numbers, newest first.
    pub(crate) fn recovery_saves(&self) -> Vec<(u64, PathBuf)> {
        let serial = |path: &Path| {
            path.file_name()?.to_str()?.strip_prefix(RECOVERY_PREFIX)?.split('-').next()?.parse().ok()
        };
        let entries = fs::read_dir(self.recovery()).into_iter().flatten().flatten();
        let mut saves: Vec<_> =
            entries.filter_map(|entry| Some((serial(&entry.path())?, entry.path()))).collect();
        saves.sort_by(|first, second| second.cmp(first));
        saves
    }

    /// Has `write` make the next recovery save, and only then deletes the oldest.
    pub(crate) fn add_recovery_save(
        &self,
        scene: &str,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let folder = self.recovery();
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let older = self.recovery_saves();
        let serial = older.first().map_or(1, |(newest, _)| newest.saturating_add(1));
        let path = unused(&folder.join(format!("{RECOVERY_PREFIX}{serial}-{}.ejecta", stem(scene))));
        write(&path)?;
        for (_, old) in older.iter().skip(RECOVERY_SAVES_KEPT - 1) {
            // One that stays is tried again the next time.
            let _ = fs::remove_file(old);
        }
        Ok(path)
    }
}

/// A scene's name as a file's name, on any system.
fn stem(scene: &str) -> String {
    let name = Path::new(scene).file_stem().map_or("scene".into(), |stem| stem.to_string_lossy());
    let name = match name.strip_prefix(RECOVERY_PREFIX).and_then(|rest| rest.split_once('-')) {
        Some((_, original)) => original,
        None => &name,
    };
    name.chars()
        .take(40)
        .map(|letter| if letter.is_alphanumeric() || " _".contains(letter) { letter } else { '-' })
        .collect()
}

/// `path`, or if that is taken, one beside it.
pub(super) fn unused(path: &Path) -> PathBuf {
    if path.symlink_metadata().is_ok() { beside(path) } else { path.to_owned() }
}

/// The first of `name-2`, `name-3` and so on that is not taken.
pub(crate) fn beside(path: &Path) -> PathBuf {
    let mut candidate = path.to_owned();
    let mut number = 1;
    while number == 1 || candidate.symlink_metadata().is_ok() {
        number += 1;
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        candidate.set_file_name(name);
        candidate.add_extension(path.extension().unwrap_or_default());
    }
    candidate
}

/// The folders and then the scene files in `folder`, each by name. Hidden ones are left out.
pub(crate) fn list(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot list the folder {}", folder.display()))?;
    let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    let (folders, mut files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
    files.retain(|file| ejecta_session::storage::is_scene_file(file));
    Ok((folders, files))
}

/// Reads a leading `~` as a shell does.
pub(super) fn expand_home(typed: &Path) -> PathBuf {
    match (typed.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

#[cfg(test)]
impl Folders {
    pub(crate) fn within(root: &Path) -> Self {
        Self { home: root.join("home"), output: root.to_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilde_is_the_home_folder_only_where_it_stands_alone() {
        assert_eq!(
            expand_home(Path::new("~/art/ship.vox")),
            std::env::home_dir().unwrap().join("art/ship.vox")
        );
        assert_eq!(expand_home(Path::new("~ship.vox")), Path::new("~ship.vox"));
    }

    #[test]
    fn a_new_file_never_takes_the_name_of_an_old_one() {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders::within(root.path());
        for expected in ["terrain-512.png", "terrain-512-2.png", "terrain-512-3.png"] {
            let path = folders.new_file("terrain:512", "png");
            assert_eq!(path, root.path().join(expected));
            fs::write(path, "").unwrap();
        }
    }

    #[test]
    fn files_go_to_the_home_folder_when_the_current_one_cannot_take_them() {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders { output: root.path().join("gone"), ..Folders::within(root.path()) };
        assert_eq!(folders.new_file("art/Schloß.vox", "ejecta"), folders.home.join("Schloß.ejecta"));
    }

    #[test]
    fn only_the_newest_recovery_saves_are_kept_and_a_failed_one_deletes_none() {
        let root = tempfile::tempdir().unwrap();
        let folders = Folders::within(root.path());
        for _ in 0..RECOVERY_SAVES_KEPT + 3 {
            folders.add_recovery_save("recovery-2-castle.ejecta", |path| Ok(fs::write(path, "")?)).unwrap();
        }
        assert!(folders.add_recovery_save("castle", |_| anyhow::bail!("the disk is full")).is_err());
        let saves = folders.recovery_saves();
        assert_eq!(saves.len(), RECOVERY_SAVES_KEPT);
        assert!(saves[0].1.ends_with("recovery-53-castle.ejecta"));
    }

    #[test]
    fn a_listing_has_folders_and_scene_files_in_any_letter_case() {
        let root = tempfile::tempdir().unwrap();
        for name in ["b.VOX", "a.ejecta", "notes.txt", "._b.vox"] {
            fs::write(root.path().join(name), "").unwrap();
        }
        fs::create_dir(root.path().join("more")).unwrap();
        let at = |name| root.path().join(name);
        assert_eq!(list(root.path()).unwrap(), (vec![at("more")], vec![at("a.ejecta"), at("b.VOX")]));
    }
}
