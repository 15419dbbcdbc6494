//! A video, encoded by the `ffmpeg` on the PATH.
//!
//! ffmpeg encodes to a file with no name, of which nothing is left if the run is interrupted, and then adds the sound
//! in a folder of its own. Only a finished video is copied to where it was asked for, so ffmpeg never sees that name.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ejecta_formats::file;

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
const PICTURE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
const COLOURS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const NO_ROOM: &str = "cannot keep the video in the temporary folder";

/// One run of ffmpeg.
struct Ffmpeg {
    process: Child,
    log: File,
}

impl Ffmpeg {
    fn start(folder: &Path, arguments: &str, input: Stdio, output: Stdio) -> Result<Self> {
        let log = tempfile::tempfile().context(NO_ROOM)?;
        let mut command = Command::new("ffmpeg");
        // CREATE_NO_WINDOW: where Ejecta has no console, Windows would open one for ffmpeg.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        let started = command
            .args(["-loglevel", "error"])
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .stdin(input)
            .stdout(output)
            .stderr(log.try_clone()?)
            .spawn();
        match started {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("a video needs ffmpeg, which is not on the PATH; install it, or film to a .gif file")
            }
            started => Ok(Self { process: started.context("cannot start ffmpeg")?, log }),
        }
    }

    /// Ends its input, and fails with its own words if it has failed.
    fn wait(&mut self) -> Result<()> {
        let (status, mut log) = (self.process.wait()?, Vec::new());
        self.log.rewind().and_then(|()| self.log.read_to_end(&mut log))?;
        ensure!(status.success(), "ffmpeg failed ({status}): {}", String::from_utf8_lossy(&log).trim());
        Ok(())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It has ended already, unless the film was given up.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub(super) struct VideoWriter {
    container: Container,
    ffmpeg: Ffmpeg,
    pictures: File,
}

impl VideoWriter {
    pub(super) fn new(container: Container, [width, height]: [u32; 2], rate: u32) -> Result<Self> {
        let (pictures, video) = (tempfile::tempfile().context(NO_ROOM)?, container.video);
        let arguments = format!(
            "-f rawvideo -pixel_format rgba -video_size {width}x{height} -framerate {rate} -i - {PICTURE} {COLOURS} \
             {video} -f nut -"
        );
        let ffmpeg =
            Ffmpeg::start(&std::env::temp_dir(), &arguments, Stdio::piped(), pictures.try_clone()?.into())?;
        Ok(Self { container, ffmpeg, pictures })
    }

    pub(super) fn add(&mut self, rgba: &[u8]) -> Result<()> {
        let input = self.ffmpeg.process.stdin.as_mut().context("ffmpeg has ended")?;
        input
            .write_all(rgba)
            .or_else(|error| self.ffmpeg.wait().and(Err(anyhow!(error).context("ffmpeg ended early"))))
    }

    /// Joins the pictures to the sound of a WAV file.
    pub(super) fn finish(mut self, sound: File, path: &Path) -> Result<()> {
        self.ffmpeg.wait()?;
        let folder = tempfile::tempdir().context(NO_ROOM)?;
        self.pictures.rewind()?;
        io::copy(&mut self.pictures, &mut File::create(folder.path().join("pictures"))?).context(NO_ROOM)?;
        let Container { extension, audio, .. } = self.container;
        let arguments = format!("-i pictures -f wav -i - -c:v copy {COLOURS} {audio} -f {extension} video");
        Ffmpeg::start(folder.path(), &arguments, sound.into(), Stdio::null())?.wait()?;
        let mut video = File::open(folder.path().join("video")).context("ffmpeg wrote no video")?;
        Ok(file::write(path, |out| io::copy(&mut video, out).map(drop))?)
    }
}
