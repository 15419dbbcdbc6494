//! A clip of a script: a video, an animated GIF, or a folder of numbered PNG files.

mod gif;
mod palette;
mod video;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ejecta_session::engine::{Engine, FrameParams};

use self::gif::GifWriter;
use self::video::{CONTAINERS, VideoWriter};
use crate::{BadUsage, paths};

/// Names that ask for a kind of file, and would surprise as the name of a folder.
const OTHER_FORMATS: [&str; 11] =
    ["apng", "avi", "jpeg", "jpg", "m4v", "mpg", "wmv", "mkv", "mov", "png", "webp"];
const FORMATS: &str = "give an .mp4, .webm or .gif file, or a folder for PNG frames";
/// Rounding must not move a frame that falls on a tick into the next one. In seconds.
const SLACK: f64 = 1e-7;

enum Encoder {
    Folder,
    Gif(GifWriter<Vec<u8>>),
    Video(VideoWriter),
}

pub(crate) struct Film {
    path: PathBuf,
    encoder: Encoder,
    /// Frames a second.
    rate: u32,
    /// How long it has run.
    seconds: f64,
    frames: u64,
}

impl Film {
    /// Writes nothing yet.
    pub(crate) fn new(path: &Path, size: [u32; 2], rate: u32) -> Result<Self> {
        let (name, is) = (path.display(), |extension: &str| paths::has_extension(path, extension));
        let encoder = if is("gif") {
            if rate > gif::MOST_RATE {
                bail!(BadUsage::new(format!(
                    "--fps {rate}: a GIF has at most {} frames a second",
                    gif::MOST_RATE
                )));
            }
            paths::check_destination(path)?;
            Encoder::Gif(GifWriter::new(Vec::new(), size, rate)?)
        } else if path.is_dir() {
            Encoder::Folder
        } else if let Some(container) = CONTAINERS.into_iter().find(|container| is(container.extension)) {
            paths::check_destination(path)?;
            Encoder::Video(VideoWriter::new(container, size, rate)?)
        } else if OTHER_FORMATS.into_iter().any(is) {
            bail!(BadUsage::new(format!("cannot film to {name}: {FORMATS}")));
        } else if path.is_file() {
            bail!("cannot film to {name}: it is a file; {FORMATS}");
        } else {
            Encoder::Folder
        };
        Ok(Self { path: path.to_owned(), encoder, rate, seconds: 0.0, frames: 0 })
    }

    /// The seconds until the next frame is due, if that is within so many. A frame shows the middle of its time.
    pub(crate) fn next_frame_within(&self, seconds: f64) -> Option<f64> {
        let wait = (self.frames as f64 + 0.5) / f64::from(self.rate) - self.seconds;
        (wait <= seconds + SLACK).then(|| wait.clamp(0.0, seconds))
    }

    pub(crate) fn pass(&mut self, seconds: f64) {
        self.seconds += seconds;
    }

    /// Draws the next frame, with the bodies that far from the tick before to the last one.
    pub(crate) fn shoot(&mut self, engine: &mut Engine, tick_fraction: f32) -> Result<()> {
        self.frames += 1;
        // Moving sky and water would have a GIF store most of every frame.
        let calm = matches!(self.encoder, Encoder::Gif(_));
        let frame = FrameParams { calm, tick_fraction, ..engine.still_frame() };
        let picture = engine.picture(&frame)?;
        match &mut self.encoder {
            Encoder::Gif(gif) => gif.add(&picture.rgba),
            Encoder::Video(video) => video.add(&picture.rgba),
            Encoder::Folder => {
                fs::create_dir_all(&self.path)
                    .with_context(|| format!("cannot create the folder {}", self.path.display()))?;
                picture.write_png(&frame_path(&self.path, self.frames), &crate::host::Desktop)
            }
        }
    }

    pub(crate) fn has_sound(&self) -> bool {
        matches!(self.encoder, Encoder::Video(_))
    }

    /// Returns the number of frames. `sound` is a WAV file, which a video needs.
    pub(crate) fn finish(self, sound: Option<fs::File>) -> Result<u64> {
        match self.encoder {
            Encoder::Gif(gif) => paths::write(&self.path, &gif.finish()?)?,
            Encoder::Video(video) => video.finish(sound.context("the video has no sound")?, &self.path)?,
            Encoder::Folder => self.remove_later_frames()?,
        }
        Ok(self.frames)
    }

    /// The end of an earlier, longer film would pass for the end of this one.
    fn remove_later_frames(&self) -> Result<()> {
        let later_frames = (self.frames + 1..).map(|number| frame_path(&self.path, number));
        for stale in later_frames.take_while(|path| path.is_file()) {
            fs::remove_file(&stale)
                .with_context(|| format!("cannot remove the old frame {}", stale.display()))?;
        }
        Ok(())
    }
}

fn frame_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("frame-{number:05}.png"))
}
