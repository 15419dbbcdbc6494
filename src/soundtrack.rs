//! What the camera of a script hears, as a WAV file.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ejecta_formats::file;
use ejecta_session::engine::Engine;
use ejecta_sound::{Offline, SAMPLE_RATE, Soundscape};
use hound::{SampleFormat, WavSpec, WavWriter};
use kira::AudioManager;

/// A WAV file ends at 4 GiB.
const MOST_HOURS: f64 = 6.0;
/// The pairs of samples that are rendered at once.
const CHUNK: i64 = 4096;
/// Sounds that begin more than this many seconds before the soundtrack are not heard in it, even after a hold.
const RUN_UP: f64 = 120.0;
const NO_ROOM: &str = "cannot keep the sound in the temporary folder";

pub(crate) struct Soundtrack {
    manager: AudioManager<Offline>,
    /// It has no name, so nothing is left of it if the run fails.
    file: File,
    writer: WavWriter<BufWriter<File>>,
    /// Since its start, and so negative before that.
    seconds: f64,
    /// The next pair of samples, counted in the same way.
    next: i64,
}

fn pairs_in(seconds: f64) -> i64 {
    (seconds * f64::from(SAMPLE_RATE)).round() as i64
}

impl Soundtrack {
    /// Gives the engine its sound, which is kept for a span of seconds.
    pub(crate) fn start(engine: &mut Engine, span: &Range<f64>) -> Result<Self> {
        ensure!(
            span.end - span.start <= MOST_HOURS * 3600.0,
            "the script is too long for sound, which lasts {MOST_HOURS} hours at most"
        );
        let (sound, manager) = Soundscape::start()?;
        engine.sound = Some(sound);
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let file = tempfile::tempfile().context(NO_ROOM)?;
        let writer = WavWriter::new(BufWriter::new(file.try_clone()?), spec).context(NO_ROOM)?;
        Ok(Self { manager, file, writer, seconds: -span.start, next: pairs_in(-span.start.min(RUN_UP)) })
    }

    /// Records seconds of film, in which the world runs at `speed`.
    pub(crate) fn record(&mut self, engine: &mut Engine, seconds: f64, speed: f64) -> Result<()> {
        engine.sound.iter_mut().for_each(|sound| sound.set(speed as f32, 1.0));
        self.seconds += seconds;
        if self.seconds < -RUN_UP {
            engine.sound.iter_mut().for_each(Soundscape::silence);
            self.manager.backend_mut().render(&mut []);
        }
        while let left @ 1.. = pairs_in(self.seconds) - self.next {
            let mut samples = vec![0.0; 2 * left.min(CHUNK) as usize];
            self.manager.backend_mut().render(&mut samples);
            for sample in samples.into_iter().skip(2 * (-self.next).max(0) as usize) {
                self.writer.write_sample((sample * f32::from(i16::MAX)).round() as i16).context(NO_ROOM)?;
            }
            self.next += left.min(CHUNK);
        }
        Ok(())
    }

    /// Writes it to a file if one is named, and returns it for reading from the start.
    pub(crate) fn finish(mut self, path: Option<&Path>) -> Result<File> {
        self.writer.finalize().context(NO_ROOM)?;
        if let Some(path) = path {
            self.file.rewind()?;
            file::write(path, |out| io::copy(&mut self.file, out))?;
        }
        self.file.rewind()?;
        Ok(self.file)
    }
}
