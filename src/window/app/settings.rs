//! What the menu remembers from one run to the next.

use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use ejecta_formats::file;
use ejecta_render::Quality;
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) const MOUSE_SPEEDS: RangeInclusive<f32> = 0.1..=5.0;

/// At a mouse speed of 1.
const RADIANS_PER_COUNT: f64 = 0.0022;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// A quality's name. Without one, the adapter decides.
    quality: Option<String>,
    pub(crate) mouse_speed: f32,
    pub(crate) invert_mouse: bool,
    pub(crate) camera_shake: bool,
    pub(crate) physics: bool,
    pub(crate) collapse: bool,
    pub(crate) statistics: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            quality: None,
            mouse_speed: 1.0,
            invert_mouse: false,
            camera_shake: true,
            physics: true,
            collapse: true,
            statistics: false,
        }
    }
}

impl Settings {
    /// Reads the file. A missing one, or a missing key, gives the default.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = match fs::read(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(Self::default());
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let mut settings: Self = serde_json::from_slice(text).with_context(|| {
            format!("the settings in {} are ignored; mend or delete the file", path.display())
        })?;
        settings.mouse_speed = settings.mouse_speed.clamp(*MOUSE_SPEEDS.start(), *MOUSE_SPEEDS.end());
        Ok(settings)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        Ok(file::write(path, |out| serde_json::to_writer_pretty(out, self))?)
    }

    pub(crate) fn quality(&self) -> Option<Quality> {
        Quality::from_name(self.quality.as_deref()?)
    }

    pub(crate) fn set_quality(&mut self, quality: Option<Quality>) {
        self.quality = quality.map(|quality| quality.name().to_owned());
    }

    /// How far right and up a motion of the mouse turns the camera, in radians.
    pub(crate) fn turn(&self, counts: Vec2) -> DVec2 {
        let up = if self.invert_mouse { 1.0 } else { -1.0 };
        counts.as_dvec2() * DVec2::new(1.0, up) * RADIANS_PER_COUNT * f64::from(self.mouse_speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Settings> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        Settings::read(file.path())
    }

    #[test]
    fn settings_read_back_as_they_were_written() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("new/settings.json");
        let mut settings = Settings::read(&path).unwrap();
        assert_eq!(settings, Settings::default());
        settings.set_quality(Some(Quality::High));
        settings.invert_mouse = true;
        settings.write(&path).unwrap();
        assert_eq!(Settings::read(&path).unwrap(), settings);
    }

    #[test]
    fn a_file_edited_by_hand_may_lack_keys_have_others_and_pass_the_limits() {
        let settings =
            read("\u{feff}{\r\n\"mouse_speed\": 1e9, \"volume\": 3, \"quality\": \"ultra\"}").unwrap();
        assert_eq!((settings.mouse_speed, settings.quality(), settings.physics), (5.0, None, true));
    }

    #[test]
    fn a_damaged_file_is_named_with_the_line() {
        let message = format!("{:#}", read("{\n\"physics\": maybe").unwrap_err());
        assert!(message.contains("mend or delete") && message.contains("line 2"), "{message}");
    }

    #[test]
    fn pushing_the_mouse_forward_looks_up_unless_inverted() {
        let usual = Settings::default().turn(Vec2::new(10.0, -10.0));
        let other = Settings { invert_mouse: true, mouse_speed: 2.0, ..Settings::default() }
            .turn(Vec2::new(10.0, -10.0));
        assert!(usual.x > 0.0 && usual.y > 0.0);
        assert_eq!(other, usual * DVec2::new(2.0, -2.0));
    }
}
