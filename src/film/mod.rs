//! A clip of a script's steps: an animated GIF, or a folder of numbered PNG files.

mod gif;
mod palette;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ejecta_session::engine::{Engine, FrameParams};
use ejecta_sim::TICKS_PER_SECOND;

use self::gif::GifWriter;
use crate::{BadUsage, paths};

const FRAMES_PER_SECOND: u64 = 30;
/// Names that ask for a kind of file, and would surprise as the name of a folder.
const OTHER_FORMATS: [&str; 10] = ["apng", "avi", "jpeg", "jpg", "mkv", "mov", "mp4", "png", "webm", "webp"];

pub(crate) struct Film {
    path: PathBuf,
    /// `None` for a folder.
    gif: Option<GifWriter<Vec<u8>>>,
    ticks: u64,
    frames: u64,
}

impl Film {
    /// Writes nothing yet.
    pub(crate) fn new(path: &Path, size: [u32; 2]) -> Result<Self> {
        let name = path.display();
        let mut gif = None;
        if paths::has_extension(path, "gif") {
            paths::check_destination(path)?;
            gif = Some(GifWriter::new(Vec::new(), size)?);
        } else if !path.is_dir()
            && OTHER_FORMATS.iter().any(|extension| paths::has_extension(path, extension))
        {
            bail!(BadUsage::new(format!(
                "cannot film to {name}: give a .gif file, or a folder for PNG frames"
            )));
        } else if path.is_file() {
            bail!("cannot film to {name}: it is a file; give a .gif file, or a folder for PNG frames");
        }
        Ok(Self { path: path.to_owned(), gif, ticks: 0, frames: 0 })
    }

    /// To be called after every tick. Draws a frame when one is due.
    pub(crate) fn tick(&mut self, engine: &mut Engine) -> Result<()> {
        self.ticks += 1;
        if self.frames * u64::from(TICKS_PER_SECOND) >= self.ticks * FRAMES_PER_SECOND {
            return Ok(());
        }
        self.frames += 1;
        // Moving sky and water would have a GIF store most of every frame.
        let frame = FrameParams { calm: self.gif.is_some(), ..engine.still_frame() };
        let picture = engine.picture(&frame)?;
        if let Some(gif) = &mut self.gif {
            return gif.add(&picture.rgba);
        }
        fs::create_dir_all(&self.path)
            .with_context(|| format!("cannot create the folder {}", self.path.display()))?;
        picture.write_png(&frame_path(&self.path, self.frames), &crate::host::Desktop)
    }

    /// Returns the number of frames.
    pub(crate) fn finish(self) -> Result<u64> {
        if let Some(gif) = self.gif {
            paths::write(&self.path, &gif.finish()?)?;
            return Ok(self.frames);
        }
        // The end of an earlier, longer film would pass for the end of this one.
        let later_frames = (self.frames + 1..).map(|number| frame_path(&self.path, number));
        for stale in later_frames.take_while(|path| path.is_file()) {
            fs::remove_file(&stale)
                .with_context(|| format!("cannot remove the old frame {}", stale.display()))?;
        }
        Ok(self.frames)
    }
}

fn frame_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("frame-{number:05}.png"))
}
