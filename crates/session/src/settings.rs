//! What the menu remembers from one run to the next.

use std::ops::RangeInclusive;

use ejecta_render::Quality;
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

pub const MOUSE_SPEEDS: RangeInclusive<f32> = 0.1..=5.0;

/// How far one count of the mouse turns the camera, at a mouse speed of 1.
const RADIANS_PER_COUNT: f64 = 0.0022;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A quality's name. Without one, it follows the frame rate.
    quality: Option<String>,
    pub mouse_speed: f32,
    pub invert_mouse: bool,
    pub camera_shake: bool,
    pub physics: bool,
    pub collapse: bool,
    pub statistics: bool,
    /// From 0 to 1.
    pub volume: f32,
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
            volume: 0.8,
        }
    }
}

impl Settings {
    /// A missing key gives the default.
    pub fn from_json(bytes: &[u8]) -> serde_json::Result<Self> {
        let mut settings: Self = serde_json::from_str(&ejecta_formats::script::decode_text(bytes))?;
        settings.mouse_speed = settings.mouse_speed.clamp(*MOUSE_SPEEDS.start(), *MOUSE_SPEEDS.end());
        settings.volume = settings.volume.clamp(0.0, 1.0);
        Ok(settings)
    }

    pub fn quality(&self) -> Option<Quality> {
        Quality::from_name(self.quality.as_deref()?)
    }

    pub fn set_quality(&mut self, quality: Option<Quality>) {
        self.quality = quality.map(|quality| quality.name().to_owned());
    }

    /// How far right and up a motion of the mouse turns the camera, in radians.
    pub fn turn(&self, counts: Vec2) -> DVec2 {
        let up = if self.invert_mouse { 1.0 } else { -1.0 };
        counts.as_dvec2() * DVec2::new(1.0, up) * RADIANS_PER_COUNT * f64::from(self.mouse_speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> serde_json::Result<Settings> {
        Settings::from_json(text.as_bytes())
    }

    #[test]
    fn a_file_edited_by_hand_may_lack_keys_have_others_and_pass_the_limits() {
        let settings =
            read("\u{feff}{\r\n\"mouse_speed\": 1e9, \"volume\": 3, \"colour\": 3, \"quality\": \"ultra\"}")
                .unwrap();
        assert_eq!((settings.mouse_speed, settings.quality(), settings.physics), (5.0, None, true));
        assert_eq!(settings.volume, 1.0);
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
