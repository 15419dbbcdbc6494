//! The sound of a world, synthesised as it happens. It has no assets and opens no device. Internal: its API may change
//! with any version.
//!
//! ```text
//! events -> cues -> the way to the ear -> layers | -> mixer -> reverb -> limiter -> a device, or Offline
//!                              the caller's thread | the audio thread
//! ```
//!
//! Every sound is a few *layers*, and each layer is one resonator that is struck, or fed with noise or grains.

mod acoustics;
mod cues;
mod layer;
mod mixer;
mod offline;
mod soundscape;
mod timbres;

pub use acoustics::Listener;
pub use offline::{Offline, SAMPLE_RATE};
pub use soundscape::Soundscape;
