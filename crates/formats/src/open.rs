//! Opening a scene file of either kind.

use std::path::Path;

use crate::file::{self, Error};
use crate::{Format, save, vox};

/// What a scene file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Opened {
    /// A model.
    Vox(Box<vox::Scene>),
    /// A whole world, as it was saved.
    Save(Box<save::Save>),
}

/// Reads a `.vox` file or a save, told apart by content. `rules` apply only to a `.vox` file.
pub fn open(path: &Path, rules: &[vox::MaterialRule]) -> Result<Opened, Error> {
    open_bytes(&file::read(path)?, path, rules)
}

/// As [`open`], for a file that is already in memory. `path` only names it in errors.
pub fn open_bytes(bytes: &[u8], path: &Path, rules: &[vox::MaterialRule]) -> Result<Opened, Error> {
    if Format::detect(bytes) == Ok(Format::Ejecta) {
        save::read(bytes)
            .map(|save| Opened::Save(Box::new(save)))
            .map_err(|error| Error::reading(path, error))
    } else {
        vox::read(bytes, rules)
            .map(|scene| Opened::Vox(Box::new(scene)))
            .map_err(|error| Error::reading(path, error))
    }
}
