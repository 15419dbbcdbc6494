//! A video, encoded by the `ffmpeg` on the PATH.
//!
//! ffmpeg writes to a folder of its own, and only a finished video is copied to where it was asked for. So a failure
//! leaves no broken file, and ffmpeg never sees the user's name for it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use ejecta_formats::file;
use tempfile::TempDir;

/// Each container's extension, and the arguments of its encoder.
pub(super) const CONTAINERS: [(&str, &str); 2] = [
    ("mp4", "-c:v libx264 -crf 18 -movflags +faststart"),
    ("webm", "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1"),
];
/// What every player shows with the right colours. Its sides must be even.
const PICTURE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const VIDEO: &str = "video";
const LOG: &str = "log";

pub(super) struct VideoWriter {
    ffmpeg: Child,
    folder: TempDir,
}

impl VideoWriter {
    pub(super) fn new(
        (container, encoder): (&str, &str),
        [width, height]: [u32; 2],
        rate: u32,
    ) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder for the video")?;
        let arguments = format!(
            "-loglevel error -f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {rate} -i - \
             {PICTURE} {encoder} -f {container}"
        );
        let started = Command::new("ffmpeg")
            .args(arguments.split_whitespace())
            .arg(std::path::absolute(folder.path().join(VIDEO))?)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.path().join(LOG))?)
            .spawn();
        match started {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("a video needs ffmpeg, which is not on the PATH; install it, or film to a .gif file")
            }
            started => Ok(Self { ffmpeg: started.context("cannot start ffmpeg")?, folder }),
        }
    }

    pub(super) fn add(&mut self, rgba: &[u8]) -> Result<()> {
        let input = self.ffmpeg.stdin.as_mut().context("ffmpeg has ended")?;
        input
            .write_all(rgba)
            .or_else(|error| self.wait().and(Err(anyhow!(error).context("ffmpeg ended early"))))
    }

    pub(super) fn finish(mut self, path: &Path) -> Result<()> {
        self.wait()?;
        let mut video = File::open(self.folder.path().join(VIDEO)).context("ffmpeg wrote no video")?;
        file::write(path, |out| io::copy(&mut video, out))?;
        Ok(())
    }

    /// Ends its input, and fails with its own words if it has failed.
    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait()?;
        if !status.success() {
            let log = fs::read(self.folder.path().join(LOG))?;
            bail!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&log).trim());
        }
        Ok(())
    }
}

impl Drop for VideoWriter {
    fn drop(&mut self) {
        // It has ended already, unless the film was given up.
        let _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}
