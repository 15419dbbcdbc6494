//! The file that holds the settings.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ejecta_formats::file;
use ejecta_session::settings::Settings;

use super::folders;

pub(super) struct SettingsFile {
    path: PathBuf,
    /// Whether the file could be neither read nor set aside, and so must not be written over.
    is_spared: bool,
}

impl SettingsFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, is_spared: false }
    }

    /// A missing file gives the defaults. One that cannot be understood is set aside, for its owner to mend.
    pub(super) fn read(&mut self) -> Result<Settings> {
        let read = match fs::read(&self.path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Settings::default());
            }
            read => read.map_err(anyhow::Error::from).and_then(|bytes| Ok(Settings::from_json(&bytes)?)),
        };
        read.with_context(|| {
            let (name, aside) =
                (self.path.display(), folders::unused(&self.path.with_extension("damaged.json")));
            self.is_spared = fs::rename(&self.path, &aside).is_err();
            match self.is_spared {
                true => format!("the settings in {name} are ignored; mend or delete the file"),
                false => format!("the settings in {name} are ignored, and set aside as {}", aside.display()),
            }
        })
    }

    pub(super) fn write(&self, settings: &Settings) -> Result<()> {
        ensure!(
            !self.is_spared,
            "the settings are not stored until {} is mended or deleted",
            self.path.display()
        );
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        Ok(file::write(&self.path, |out| serde_json::to_writer_pretty(out, settings))?)
    }
}

#[cfg(test)]
mod tests {
    use ejecta_render::Quality;

    use super::*;

    #[test]
    fn settings_read_back_as_they_were_written() {
        let root = tempfile::tempdir().unwrap();
        let mut file = SettingsFile::new(root.path().join("new/settings.json"));
        let mut settings = file.read().unwrap();
        assert_eq!(settings, Settings::default());
        settings.set_quality(Some(Quality::High));
        settings.invert_mouse = true;
        file.write(&settings).unwrap();
        assert_eq!(file.read().unwrap(), settings);
    }

    #[test]
    fn each_damaged_file_is_named_with_its_line_and_set_aside() {
        let root = tempfile::tempdir().unwrap();
        let mut file = SettingsFile::new(root.path().join("settings.json"));
        let damaged =
            [("{\n\"physics\": maybe", "settings.damaged.json"), ("\n[7", "settings.damaged-2.json")];
        for (text, aside) in damaged {
            fs::write(&file.path, text).unwrap();
            let message = format!("{:#}", file.read().unwrap_err());
            assert!(message.contains(aside) && message.contains("line 2"), "{message}");
            file.write(&Settings::default()).unwrap();
        }
        for (text, aside) in damaged {
            assert_eq!(fs::read_to_string(root.path().join(aside)).unwrap(), text);
        }
    }
}
