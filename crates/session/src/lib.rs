//! The sandbox without its front end. The window, `run` and `stress` are hosts of it.
//!
//! ```text
//! controls -> app -> game -> script lines -> engine -> simulation -> snapshots -> hull -> renderer
//! ```
//!
//! Each layer uses only those to its right, and a front end enters at the one that it needs:
//! - [`engine`] carries out script lines and draws the world. `run` and `stress` need no more.
//! - [`game`] is one scene being played: the player, the tools and the clock. It turns them into script lines, which
//!   is why a recording replays exactly.
//! - [`app`] goes from scene to scene, and answers keys and the menu.
//! - [`vr`] plays the app with a tracked head and hands.
//!
//! Nothing here opens a file, reads a clock or prints. A [`Host`](host::Host) gives time, bytes and threads, and a
//! [`Storage`](storage::Storage) keeps the player's work. A host may have no threads at all: only if it says that it has
//! several [cores](engine::Options::cores) do the libraries start their own, to generate a scene or mesh a file.
//!
//! This crate serves Ejecta's own front ends, and its API may change with any version.

#![expect(missing_docs, reason = "an internal crate documents what is not plain from a name")]

pub mod app;
pub mod controls;
pub mod engine;
pub mod game;
pub mod host;
pub mod keyboard;
pub mod link;
pub mod notices;
pub mod percentiles;
pub mod picture;
pub mod settings;
pub mod storage;
pub mod table;
#[cfg(test)]
mod tests;
pub mod vr;

/// A mistake in what the user asked for, as opposed to a failure of the work.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUsage(String);

impl BadUsage {
    pub fn new(message: impl std::fmt::Display) -> Self {
        Self(message.to_string())
    }
}
