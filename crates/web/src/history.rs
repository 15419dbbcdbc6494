//! Links to what has been done in a scene, which go on across reloads.
//!
//! A reload opens a recovery save, and with that the recording starts anew. So each save is kept with the link that
//! leads to it, and `resync` joins the two recordings exactly.

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_session::engine::{Engine, fingerprint};
use ejecta_session::link::{self, Link};
use ejecta_sim::Command;

use crate::host;

/// It changes whenever debris comes to fall differently.
pub(crate) fn version() -> String {
    format!(
        "{}-{:08x}",
        env!("CARGO_PKG_VERSION"),
        fingerprint(include_bytes!("../../lockstep/hashes.txt")) as u32
    )
}

/// What led to `scene`, if that is a recovery save of a built-in one.
pub(crate) fn before(scene: &str) -> Option<Link> {
    link::decode(&host::link_to(scene)?, &version())?.ok()
}

/// The fragment of a link to the engine's world.
pub(crate) fn link(engine: &Engine) -> Result<String> {
    let (scene, recorded) = (&engine.scene().name, engine.recording().lines());
    match before(scene).filter(|earlier| !earlier.is_foreign) {
        Some(Link { scene, lines, .. }) => link::encode(
            &scene,
            &version(),
            &[&lines, &[Line::Command(Command::Resync)][..], recorded].concat(),
        ),
        None => link::encode(scene, &version(), recorded),
    }
}
