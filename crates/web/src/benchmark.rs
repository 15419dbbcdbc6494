//! What `tools/bench.mjs` times under Node, to set beside `ejecta mesh` and `ejecta run --timing`.

use anyhow::Result;
use ejecta_formats::script;
use ejecta_session::engine::{self, Engine};
use ejecta_session::host::Host;
use wasm_bindgen::prelude::*;

use crate::host::{self, Page};
use crate::thrown;

/// The time to mesh all of a scene once.
#[wasm_bindgen(js_name = meshingMilliseconds)]
pub fn meshing_milliseconds(scene: &str) -> Result<f64, JsError> {
    let (loaded, start) = (engine::load(scene, &host::options()).map_err(thrown)?, Page.now());
    let _meshes = std::hint::black_box(ejecta_hull::build(loaded.world.model(), Default::default(), 1));
    Ok((Page.now() - start).as_secs_f64() * 1e3)
}

/// The object that `run --timing` ends with, as JSON.
#[wasm_bindgen(js_name = tickMilliseconds)]
pub fn tick_milliseconds(scene: &str, text: &str) -> Result<String, JsError> {
    let play = || -> Result<String> {
        let mut engine = Engine::new(engine::load(scene, &host::options())?, host::options());
        engine.stopwatch.start_log();
        script::parse(text.as_bytes())?
            .iter()
            .try_for_each(|statement| engine.apply(&statement.line).map(drop))?;
        Ok(serde_json::to_string(&engine.stopwatch.end_log())?)
    };
    play().map_err(thrown)
}
