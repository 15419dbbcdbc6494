//! The one instrument: a two-pole resonator, and what excites it.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use kira::Frame;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A layer that is quieter than this is over.
const INAUDIBLE: f32 = 3e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Excitation {
    /// One blow, after which it rings: a mode of a solid.
    Strike,
    Noise,
    /// So many random clicks a second: grit, splinters and drops.
    Grains(f32),
    /// So many regular clicks a second: the stick and slip of a creak.
    Pulses(f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub(crate) excitation: Excitation,
    /// In Hz.
    pub(crate) frequency: f32,
    /// The frequency over the bandwidth. A strike takes its own from its decay.
    pub(crate) quality: f32,
    /// The time constants of its envelope, in seconds.
    pub(crate) attack: f32,
    pub(crate) decay: f32,
    pub(crate) gain: f32,
}

/// A layer that is playing, or on its way to the ear.
pub(crate) struct Voice {
    layer: Layer,
    /// The gains of the left and the right channel.
    pan: Vec2,
    /// In seconds of the world. It is negative until the sound arrives.
    age: f32,
    /// The resonator's state, as a complex number.
    phasor: Vec2,
    /// The share of a period that is left until the next pulse.
    until_pulse: f32,
    random: Xoshiro256PlusPlus,
}

impl Voice {
    pub(crate) fn new(layer: Layer, pan: Vec2, delay: f32, seed: u64) -> Self {
        let phasor = if matches!(layer.excitation, Excitation::Strike) { Vec2::X } else { Vec2::ZERO };
        Self {
            layer,
            pan,
            age: -delay,
            phasor,
            until_pulse: 0.0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// The most that it will yet be.
    pub(crate) fn level(&self) -> f32 {
        self.layer.gain * (-self.age.max(0.0) / self.layer.decay).exp()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.level() < INAUDIBLE
    }

    /// Adds itself to a block of samples that are `dt` seconds apart, while the world runs at `speed`. In slow motion it
    /// lasts as much longer as the world does, but falls only half as many octaves, so that it is still heard.
    pub(crate) fn add_to(&mut self, block: &mut [Frame], dt: f32, speed: f32, volume: f32) {
        let Layer { excitation, frequency, quality, attack, decay, gain } = self.layer;
        let step = dt * speed;
        let waiting = ((-self.age / step).max(0.0) as usize).min(block.len());
        let start = (self.age + waiting as f32 * step).max(0.0);
        self.age += block.len() as f32 * step;
        let block = &mut block[waiting..];

        let cycles = (frequency * speed.sqrt() * dt).min(0.4);
        let loss =
            if matches!(excitation, Excitation::Strike) { step / decay } else { PI * cycles / quality };
        let turn = Vec2::from_angle(TAU * cycles) * (-loss).exp();
        // So that any excitation and any bandwidth give about the same power.
        let envelope =
            |age: f32| (2.0 * loss).sqrt().min(1.0) * (1.0 - (-age / attack).exp()) * (-age / decay).exp();
        let (mut drive, pan) = (envelope(start), self.pan * gain * volume);
        let slope = (envelope(start + block.len() as f32 * step) - drive) / block.len() as f32;
        for frame in block {
            drive += slope;
            self.phasor = turn.rotate(self.phasor);
            self.phasor.x += drive * self.excite(step);
            *frame += Frame::new(pan.x, pan.y) * self.phasor.y;
        }
    }

    fn excite(&mut self, step: f32) -> f32 {
        match self.layer.excitation {
            Excitation::Strike => 0.0,
            Excitation::Noise => 2.0 * self.random.random::<f32>() - 1.0,
            Excitation::Grains(rate) | Excitation::Pulses(rate) => {
                self.until_pulse -= rate * step;
                if self.until_pulse > 0.0 {
                    return 0.0;
                }
                let [gap, size] = [(); 2].map(|()| self.random.random::<f32>());
                let is_regular = matches!(self.layer.excitation, Excitation::Pulses(_));
                self.until_pulse = if is_regular { 0.85 + 0.3 * gap } else { -(1.0 - gap).ln() };
                let size = if is_regular { 0.5 } else { size * size };
                size / (rate * step).sqrt().max(0.1)
            }
        }
    }
}
