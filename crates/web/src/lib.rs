//! The sandbox in a browser: the session and its interface on WebGPU, for the scripts in `page/`.
//!
//! ```text
//! page/input.js, touch.js -> Sandbox -> the session's app -> Page, BrowserStorage -> page/host.js
//!                                             '-> page/worker.js -> `load`, in a second copy of this module
//! ```
//!
//! Everything that is played runs on the page's one thread, within a budget for each frame. Only loading is done by a
//! worker, which shares no memory, so the page needs no special headers.

#![cfg(target_family = "wasm")]
#![expect(missing_docs, reason = "an internal crate documents what is not plain from a name")]

mod benchmark;
mod history;
mod host;
mod input;
mod run;
mod sandbox;
mod storage;

pub use benchmark::{meshing_milliseconds, tick_milliseconds};
use ejecta_session::host::Progress;
pub use sandbox::Sandbox;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|fault| {
        let cause = ejecta_session::engine::graphics_fault();
        host::note_panic(&cause.map_or_else(|| format!("a bug in Ejecta: {fault}"), str::to_owned));
    }));
}

/// The worker's part: loads a scene, and packs it for the page.
#[wasm_bindgen]
pub fn load(request: &str) -> Result<Vec<u8>, JsError> {
    ejecta_session::engine::serve(request, host::options(), &Progress::watched(host::report_progress))
        .map_err(thrown)
}

fn thrown(error: anyhow::Error) -> JsError {
    JsError::new(&format!("{error:#}"))
}
