//! The caller's part: chooses what is heard, and sends it to the mixer.

use crossbeam_channel::Sender;
use ejecta_octree::Material;
use ejecta_sim::{Command, Event, World};
use glam::DVec3;
use kira::backend::Backend;
use kira::effect::filter::{FilterBuilder, FilterMode};
use kira::effect::reverb::{ReverbBuilder, ReverbHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Mix, Tween};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use crate::Listener;
use crate::cues::Cue;
use crate::layer::{Layer, Voice};
use crate::mixer::{Limiter, MOST_VOICES, Message, Mixer};
use crate::timbres::Timbre;

/// Of one edit or tick, only so many of the loudest sounds are played. The others join the rumble.
const MOST_CUES: usize = 4;
/// The rumble, the joints and the room are heard anew every so many ticks.
const BEAT: u64 = 6;
/// In Hz. What is deeper would only work the limiter.
const LOWEST_TONE: f64 = 30.0;
/// The reverb's feedback and its share of the mix, in the open and in a closed room.
const OPEN_AIR: [f32; 2] = [0.72, 0.004];
const CLOSED_ROOM: [f32; 2] = [0.9, 0.07];

/// All that a listener hears of a world.
pub struct Soundscape {
    mixer: Sender<Message>,
    reverb: ReverbHandle,
    random: Xoshiro256PlusPlus,
    /// The power of what has joined the rumble since the last beat, and the sum of its places, weighted by that.
    rumble: (f32, DVec3),
    /// The speed and the volume that the mixer has.
    settings: [f32; 2],
}

impl Soundscape {
    /// Starts a mixer on a back end. It plays for as long as the manager is kept.
    ///
    /// # Errors
    /// If the back end does not start.
    pub fn start<B: Backend<Settings: Default>>() -> Result<(Self, AudioManager<B>), B::Error> {
        let mut track = MainTrackBuilder::new();
        track.add_effect(FilterBuilder::new().mode(FilterMode::HighPass).cutoff(LOWEST_TONE));
        let reverb = track.add_effect(
            ReverbBuilder::new().damping(0.5).feedback(f64::from(OPEN_AIR[0])).mix(Mix(OPEN_AIR[1])),
        );
        track.add_built_effect(Box::new(Limiter::default()));
        let mut manager =
            AudioManager::new(AudioManagerSettings { main_track_builder: track, ..Default::default() })?;
        let (mixer, messages) = crossbeam_channel::bounded(16 * MOST_VOICES);
        manager.play(Mixer::new(messages)).expect("a new track has room for one sound");
        let random = Xoshiro256PlusPlus::seed_from_u64(1);
        Ok((Self { mixer, reverb, random, rumble: Default::default(), settings: [1.0; 2] }, manager))
    }

    /// Sets the world's speed, which is 0 while it stands still, and the volume from 0 to 1.
    pub fn set(&mut self, speed: f32, volume: f32) {
        if self.settings != [speed, volume] && self.mixer.try_send(Message::Set(speed, volume)).is_ok() {
            self.settings = [speed, volume];
        }
    }

    /// Ends every sound.
    pub fn silence(&mut self) {
        self.rumble = Default::default();
        self.send(Message::Silence);
    }

    /// Plays a command that `world` has carried out, and its events.
    pub fn hear(&mut self, listener: Listener, world: &World, command: &Command, events: &[Event]) {
        match command {
            Command::Undo | Command::Redo | Command::Rewind(_) | Command::Seek(_) => return self.silence(),
            // A script builds its stage with these, unheard.
            Command::Ball { .. } | Command::Box { .. } | Command::Stamp { .. } | Command::Loosen { .. } => {
                return;
            }
            _ => {}
        }
        let is_beat = matches!(command, Command::Step(_)) && world.tick().is_multiple_of(BEAT);
        let mut cues: Vec<_> = events.iter().filter_map(|event| Cue::of_event(event, world)).collect();
        if is_beat && !world.is_settled() {
            cues.extend(world.joints().filter_map(|joint| Cue::of_joint(joint, world)));
        }
        let heard = |cue: &Cue| cue.loudness * listener.nearness(cue.place, world);
        cues.sort_by(|a, b| heard(b).total_cmp(&heard(a)));
        for cue in cues.drain(MOST_CUES.min(cues.len())..) {
            let power = cue.loudness * cue.loudness;
            self.rumble = (self.rumble.0 + power, self.rumble.1 + cue.place * f64::from(power));
        }
        if is_beat && self.rumble.0 > 0.0 {
            let (power, places) = std::mem::take(&mut self.rumble);
            cues.push(Cue::usual(Timbre::Rumble, places / f64::from(power), 0.9 * power.sqrt()));
        }
        cues.extend(Cue::of_command(command));
        if !cues.is_empty() && (is_beat || command.is_edit()) {
            self.measure_room(listener, world);
        }
        cues.into_iter().for_each(|cue| self.play(cue, listener, world));
    }

    /// Plays the listener's own step.
    pub fn footstep(&mut self, listener: Listener, world: &World, ground: Material) {
        self.measure_room(listener, world);
        self.play(Cue::usual(Timbre::Footstep(ground), listener.eye, 0.07), listener, world);
    }

    /// Plays the click of a tool that builds.
    pub fn click(&mut self, listener: Listener, world: &World) {
        self.play(
            Cue { size: 0.1, ..Cue::usual(Timbre::Hit(Material::Wood), listener.eye, 0.12) },
            listener,
            world,
        );
    }

    fn measure_room(&mut self, listener: Listener, world: &World) {
        let closed = listener.enclosure(world).powi(3);
        let [feedback, mix] =
            [0, 1].map(|index| OPEN_AIR[index] + (CLOSED_ROOM[index] - OPEN_AIR[index]) * closed);
        self.reverb.set_feedback(f64::from(feedback), Tween::default());
        self.reverb.set_mix(Mix(mix), Tween::default());
    }

    fn play(&mut self, cue: Cue, listener: Listener, world: &World) {
        let path = listener.path_from(cue.place, cue.size, world);
        // No two pieces are alike, and the impacts of a tick do not all come at its start.
        let (size, delay) =
            (cue.size * self.random.random_range(0.8..1.25), self.random.random_range(0.0..0.012));
        for layer in cue.timbre.layers(size) {
            let layer = Layer { gain: layer.gain * cue.loudness * path.gain(layer.frequency), ..layer };
            let voice = Voice::new(layer, path.pan, path.delay() + delay, self.random.next_u64());
            self.send(Message::Play(voice));
        }
    }

    /// A mixer that has stalled loses sounds, and never holds up a frame.
    fn send(&self, message: Message) {
        _ = self.mixer.try_send(message);
    }
}
