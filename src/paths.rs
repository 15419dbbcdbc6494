//! The files that the program is asked to write.

use std::path::Path;

use anyhow::{Result, ensure};

/// Whether a file's name ends in `extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Catches the usual reasons why a file cannot be written, before long work is spent on its content.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder; give the name of a file");
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        ensure!(
            folder.is_dir(),
            "cannot write {name}: there is no folder {}; create it first",
            folder.display()
        );
    }
    Ok(())
}

/// Writes a file whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(ejecta_formats::file::write(path, |out| out.write_all(bytes))?)
}
