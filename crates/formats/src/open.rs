//! Opening a scene file of either kind.

use std::path::Path;

use crate::file::{self, Error};
use crate::vox;
#[cfg(feature = "sim")]
use crate::{Format, save};

/// What a scene file held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Opened {
    /// A model.
    Vox(Box<vox::Scene>),
    /// A whole world, as it was saved.
    #[cfg(feature = "sim")]
    Save(Box<save::Save>),
}

/// Reads a `.vox` file or a save, told apart by content. `rules` apply only to a `.vox` file.
pub fn open(path: &Path, rules: &[vox::MaterialRule]) -> Result<Opened, Error> {
    open_bytes(&file::read(path)?, path, rules)
}

/// As [`open`], for a file that is already in memory. `path` only names it in errors.
pub fn open_bytes(bytes: &[u8], path: &Path, rules: &[vox::MaterialRule]) -> Result<Opened, Error> {
    #[cfg(feature = "sim")]
    if Format::detect(bytes) == Ok(Format::Ejecta) {
        let save = save::read(bytes).map_err(|error| Error::reading(path, error))?;
        return Ok(Opened::Save(Box::new(save)));
    }
    let scene = vox::read(bytes, rules).map_err(|error| Error::reading(path, error))?;
    Ok(Opened::Vox(Box::new(scene)))
}
