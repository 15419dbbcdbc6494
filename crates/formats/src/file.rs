//! Reading a file within a size limit, and writing one whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The largest file that is read, in bytes.
pub const MAX_BYTES: u64 = 1 << 30;

/// As many links as Linux follows before it gives up.
const MAX_LINKS: usize = 40;

/// The pauses between so many add up to two seconds.
const RENAME_ATTEMPTS: u32 = 11;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A file that could not be read, understood or written. Its text names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}{}", path.display(), advice(cause))]
pub struct Error {
    verb: &'static str,
    path: PathBuf,
    cause: Cause,
}

impl Error {
    pub(crate) fn reading(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { verb: "read", path: path.to_owned(), cause: cause.into() }
    }
}

/// The system's errors, unlike this crate's, do not say what to do.
fn advice(cause: &Cause) -> &'static str {
    use io::ErrorKind::*;
    match cause.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(NotFound | NotADirectory) => "; check the path, which is relative to the current folder",
        Some(PermissionDenied | ReadOnlyFilesystem) => "; check its permissions or choose another place",
        Some(StorageFull | QuotaExceeded | FileTooLarge) => "; free some space or choose another disk",
        _ => "",
    }
}

/// Reads a whole file. One larger than [`MAX_BYTES`] is refused without being read.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(|error| Error::reading(path, error))?;
    if metadata.is_dir() {
        return Err(Error::reading(path, "it is a folder; name a file in it"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large(path));
    }
    let file = File::open(path).map_err(|error| Error::reading(path, error))?;
    read_into(Vec::with_capacity(metadata.len() as usize), file, path)
}

/// Reads a stream to its end, or to [`MAX_BYTES`]. `name` stands for it in errors.
pub fn read_from(source: impl Read, name: &Path) -> Result<Vec<u8>, Error> {
    read_into(Vec::new(), source, name)
}

fn read_into(mut bytes: Vec<u8>, source: impl Read, name: &Path) -> Result<Vec<u8>, Error> {
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Error::reading(name, error))?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large(name)) } else { Ok(bytes) }
}

fn too_large(path: &Path) -> Error {
    Error::reading(path, "it is larger than the limit of 1 GiB; split it into smaller files")
}

/// Writes a file whole or not at all, and returns what `contents` returns.
///
/// The bytes go to a temporary file beside `path`, which is flushed to the disk and then renamed. If `contents`
/// fails, the disk fills or the process dies, a file that was at `path` stays as it was. That file's permissions
/// are kept, and a symbolic link is written through. A device or a pipe cannot be replaced, so it is written directly.
pub fn write<T, E>(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<T, E>) -> Result<T, Error>
where
    E: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    replace(path, |file| {
        let mut out = Watched { inner: BufWriter::with_capacity(1 << 16, file), failure: None };
        let result = contents(&mut out);
        if let Some(failure) = out.failure {
            return Err(failure.into());
        }
        let value = result.map_err(Into::into)?;
        out.inner.flush()?;
        Ok(value)
    })
    .map_err(|cause| Error { verb: "write", path: path.to_owned(), cause })
}

/// Finds the usual reasons why [`write`](fn@write) would fail, before long work is spent on a file's contents.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let check = || -> Result<(), Cause> {
        if let Destination::File { folder, .. } = Destination::of(path)? {
            tempfile::tempfile_in(folder).map_err(|error| io::Error::from(error.kind()))?;
        }
        Ok(())
    };
    check().map_err(|cause| Error { verb: "write", path: path.to_owned(), cause })
}

enum Destination {
    /// A device or a pipe.
    Stream,
    File {
        target: PathBuf,
        folder: PathBuf,
        permissions: Option<fs::Permissions>,
    },
}

impl Destination {
    fn of(path: &Path) -> Result<Self, Cause> {
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if old.is_dir() => return Err("it is a folder; name a file in it".into()),
            Some(old) if !old.is_file() => return Ok(Self::Stream),
            // A rename asks only the folder, so it would replace a file that its owner has protected.
            Some(old) if old.permissions().readonly() => {
                return Err("it is read-only; make it writable or choose another name".into());
            }
            _ => {}
        }
        let target = follow_links(path)?;
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(format!("there is no folder {}; create it first", folder.display()).into());
        }
        Ok(Self::File { folder: folder.to_owned(), permissions: old.map(|old| old.permissions()), target })
    }
}

fn replace<T>(path: &Path, fill: impl FnOnce(&File) -> Result<T, Cause>) -> Result<T, Cause> {
    let Destination::File { target, folder, permissions } = Destination::of(path)? else {
        return fill(&File::options().write(true).open(path)?);
    };
    // Created like any other file: tempfile's own would be readable by its owner alone.
    let temporary = tempfile::Builder::new()
        .prefix(".ejecta-")
        .suffix(".tmp")
        .make_in(folder, |p| File::create_new(p))?;
    let value = fill(temporary.as_file())?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to set, which is no reason to lose the work.
        let _ = temporary.as_file().set_permissions(permissions);
    }
    unless_unsupported(temporary.as_file().sync_all())?;
    let mut temporary = temporary.into_temp_path();
    patiently(if cfg!(windows) { RENAME_ATTEMPTS } else { 1 }, || fs::rename(&temporary, &target))?;
    temporary.disable_cleanup(true);
    Ok(value)
}

/// Passes over the refusal of a file system that cannot flush to the disk, as macOS's SMB client cannot. A full
/// disk or a failed write is still an error.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    // ENOTTY, and macOS's ENOTSUP, for which Rust has no kinds.
    const REFUSALS: &[i32] = if cfg!(target_os = "macos") { &[25, 45] } else { &[] };
    match &synced {
        Err(error) if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) => {
            Ok(())
        }
        Err(error) if error.raw_os_error().is_some_and(|code| REFUSALS.contains(&code)) => Ok(()),
        _ => synced,
    }
}

/// Tries again after a pause, which doubles, since on Windows a virus scanner can hold a file for a moment.
fn patiently(attempts: u32, mut action: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for attempt in 1..attempts {
        if action().is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(1 << attempt));
    }
    action()
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf, Cause> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(next) => path = path.parent().unwrap_or(Path::new("")).join(next),
            Err(_) => return Ok(path),
        }
    }
    Err("its symbolic links form a loop; choose another name".into())
}

/// Remembers a failed write, because encoders that finish in `Drop` swallow the error.
struct Watched<W> {
    inner: W,
    failure: Option<io::Error>,
}

impl<W> Watched<W> {
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.failure.get_or_insert_with(|| io::Error::new(error.kind(), error.to_string()));
            }
        })
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.inner.write(bytes);
        self.watch(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.inner.flush();
        self.watch(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_flush_takes_the_file_but_a_full_disk_does_not() {
        assert!(unless_unsupported(Err(io::ErrorKind::Unsupported.into())).is_ok());
        assert!(unless_unsupported(Err(io::ErrorKind::StorageFull.into())).is_err());
    }

    #[test]
    fn a_file_that_is_held_for_a_moment_is_replaced_and_one_that_stays_held_is_an_error() {
        for (held_for, is_replaced) in [(0, true), (3, true), (4, false)] {
            let mut tries = 0..held_for;
            let rename = || tries.next().map_or(Ok(()), |_| Err(io::ErrorKind::PermissionDenied.into()));
            assert_eq!(patiently(4, rename).is_ok(), is_replaced);
        }
    }
}
