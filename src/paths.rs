//! The files that the program is asked to write.

use std::path::Path;

use anyhow::{Result, bail};
use ejecta_formats::{Format, file};

use crate::BadUsage;

/// Whether a file's name ends in `extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Catches the usual reasons why a file cannot be written, before long work is spent on its content.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    Ok(file::check_writable(path)?)
}

/// Checks the file of `--record`. Someone who takes that for a switch names their scene next, and must not lose it.
pub(crate) fn check_recording(path: &Path) -> Result<()> {
    let is_report = ["json", "html", "htm"].iter().any(|extension| has_extension(path, extension));
    if is_report || Format::from_extension(path).is_some() {
        bail!(BadUsage::new(format!(
            "--record {}: name the script to write, such as run.txt",
            path.display()
        )));
    }
    check_destination(path)
}

/// Writes a file whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(file::write(path, |out| out.write_all(bytes))?)
}
