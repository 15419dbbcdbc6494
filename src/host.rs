//! What the desktop lends to a session: its clock, its threads and its files.

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use ejecta_formats::file;
use ejecta_session::engine::Options;
use ejecta_session::host::Host;

pub(crate) struct Desktop;

/// The default options, with this machine as the host.
pub(crate) fn options() -> Options {
    Options::new(Arc::new(Desktop), cores())
}

/// How many threads the machine runs at once.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

impl Host for Desktop {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) -> bool {
        thread::Builder::new().name(name.to_owned()).spawn(work).is_ok()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        Ok(file::read(path)?)
    }

    fn write(&self, path: &Path, contents: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
        Ok(file::write(path, contents)?)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        let in_canonical_folder =
            || Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_canonical_folder).unwrap_or_else(|| path.to_owned())
    }
}
