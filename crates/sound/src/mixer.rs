//! The audio thread's part. It never waits and never allocates.

use std::convert::Infallible;

use crossbeam_channel::Receiver;
use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use crate::layer::Voice;

/// A new voice past this many takes the place of the quietest.
pub(crate) const MOST_VOICES: usize = 112;
/// The slowest that sound plays. It fades out while the world stands still, and waits.
const LEAST_SPEED: f32 = 0.02;
/// The seconds in which a fade gets 63% of the way.
const FADE: f32 = 0.03;
/// No sample is larger than this: −1 dB.
const CEILING: f32 = 0.89;
/// The seconds in which the limiter lets go by 63%.
const RELEASE: f32 = 0.35;

pub(crate) enum Message {
    Play(Voice),
    /// The world's speed, and the volume.
    Set(f32, f32),
    Silence,
}

pub(crate) struct Mixer {
    messages: Receiver<Message>,
    /// Each with whether it began while the world stood still. Such a one, a shot in a pause, does not wait.
    voices: Vec<(Voice, bool)>,
    speed: f32,
    volume: f32,
    /// The volume of the voices that go with the world, which follows `volume` or fades out.
    faded: f32,
}

impl Mixer {
    pub(crate) fn new(messages: Receiver<Message>) -> Self {
        Self { messages, voices: Vec::with_capacity(MOST_VOICES), speed: 1.0, volume: 1.0, faded: 1.0 }
    }

    fn play(&mut self, voice: Voice) {
        if self.voices.len() < MOST_VOICES {
            return self.voices.push((voice, self.speed == 0.0));
        }
        let quietest = self.voices.iter_mut().min_by(|a, b| a.0.level().total_cmp(&b.0.level()));
        if let Some(quietest) = quietest.filter(|quietest| quietest.0.level() < voice.level()) {
            *quietest = (voice, self.speed == 0.0);
        }
    }
}

impl SoundData for Mixer {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for Mixer {
    fn on_start_processing(&mut self) {
        while let Ok(message) = self.messages.try_recv() {
            match message {
                Message::Play(voice) => self.play(voice),
                Message::Set(speed, volume) => (self.speed, self.volume) = (speed, volume),
                Message::Silence => self.voices.clear(),
            }
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let (dt, is_still) = (dt as f32, self.speed == 0.0);
        if !is_still || self.faded > 1e-4 {
            for (voice, _) in self.voices.iter_mut().filter(|(_, is_free)| !is_free) {
                voice.add_to(out, dt, self.speed.max(LEAST_SPEED), 1.0);
            }
            for frame in &mut *out {
                self.faded += (if is_still { 0.0 } else { self.volume } - self.faded) * dt / FADE;
                *frame *= self.faded;
            }
        }
        for (voice, _) in self.voices.iter_mut().filter(|(_, is_free)| *is_free) {
            voice.add_to(out, dt, if is_still { 1.0 } else { self.speed }, self.volume);
        }
        self.voices.retain(|(voice, _)| !voice.is_over());
    }

    fn finished(&self) -> bool {
        false
    }
}

/// Turns the mix down at once when a sample would clip, and slowly up again.
pub(crate) struct Limiter {
    peak: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { peak: CEILING }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let kept = 1.0 - dt as f32 / RELEASE;
        for frame in frames {
            self.peak = (self.peak * kept).max(CEILING).max(frame.left.abs()).max(frame.right.abs());
            *frame *= CEILING / self.peak;
        }
    }
}
