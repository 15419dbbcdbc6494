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

#[derive(Clone, Copy)]
pub(super) struct Container {
    pub extension: &'static str,
    /// The arguments of each encoder.
    video: &'static str,
    audio: &'static str,
}

pub(super) const CONTAINERS: [Container; 2] = [
    Container {
        extension: "mp4",
        video: "-c:v libx264 -crf 18",
        audio: "-c:a aac -b:a 192k -movflags +faststart",
    },
    Container {
        extension: "webm",
        video: "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1",
        audio: "-c:a libopus -b:a 160k",
    },
];
/// What every player shows with the right colours. Its sides must be even.
const PICTURE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const LOG: &str = "log";

pub(super) struct VideoWriter {
    container: Container,
    ffmpeg: Child,
    folder: TempDir,
}

/// Starts ffmpeg in a folder, where it leaves its messages.
fn start(folder: &TempDir, arguments: &str, input: Stdio) -> Result<Child> {
    let started = Command::new("ffmpeg")
        .args(["-loglevel", "error"])
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(File::create(folder.path().join(LOG))?)
        .spawn();
    match started {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            bail!("a video needs ffmpeg, which is not on the PATH; install it, or film to a .gif file")
        }
        started => started.context("cannot start ffmpeg"),
    }
}

impl VideoWriter {
    pub(super) fn new(container: Container, [width, height]: [u32; 2], rate: u32) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder for the video")?;
        let Container { extension, video, .. } = container;
        let arguments = format!(
            "-f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {rate} -i - {PICTURE} {video} \
             -f {extension} pictures"
        );
        Ok(Self { container, ffmpeg: start(&folder, &arguments, Stdio::piped())?, folder })
    }

    pub(super) fn add(&mut self, rgba: &[u8]) -> Result<()> {
        let input = self.ffmpeg.stdin.as_mut().context("ffmpeg has ended")?;
        input
            .write_all(rgba)
            .or_else(|error| self.wait().and(Err(anyhow!(error).context("ffmpeg ended early"))))
    }

    /// Joins the pictures to the sound of a WAV file.
    pub(super) fn finish(mut self, sound: File, path: &Path) -> Result<()> {
        self.wait()?;
        let Container { extension, audio, .. } = self.container;
        let arguments = format!("-i pictures -f wav -i - -c:v copy {audio} -f {extension} video");
        self.ffmpeg = start(&self.folder, &arguments, sound.into())?;
        self.wait()?;
        let mut video = File::open(self.folder.path().join("video")).context("ffmpeg wrote no video")?;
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
