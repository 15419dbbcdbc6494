//! What the page lends to a session: its clock, the files that were dropped on it, downloads, and a worker.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use ejecta_session::engine::Options;
use ejecta_session::host::{Delivery, Host, Progress};
use wasm_bindgen::prelude::*;

/// The ticks of one frame take no longer than this, unless a single one does.
const TICK_BUDGET: Duration = Duration::from_millis(10);

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = now)]
    fn milliseconds() -> f64;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = writeFile)]
    fn write_file(path: &str, bytes: Vec<u8>);
    #[wasm_bindgen(js_name = listFiles)]
    pub(crate) fn list_files() -> Vec<String>;
    #[wasm_bindgen(js_name = loadInWorker)]
    fn load_in_worker(request: &str, advance: JsValue, done: JsValue);
    #[wasm_bindgen(js_name = reportProgress)]
    pub(crate) fn report_progress(share: f32);
    #[wasm_bindgen(js_name = notePanic)]
    pub(crate) fn note_panic(message: &str);
    #[wasm_bindgen(js_name = readSettings)]
    pub(crate) fn read_settings() -> Option<String>;
    #[wasm_bindgen(js_name = writeSettings, catch)]
    pub(crate) fn write_settings(json: &str) -> Result<(), JsValue>;
    /// A path for the recovery saves of a scene. From then on, a reload opens that in place of the last one.
    #[wasm_bindgen(js_name = newRecoveryPath)]
    pub(crate) fn new_recovery_path(title: &str) -> String;
    #[wasm_bindgen(js_name = leaveWork)]
    pub(crate) fn leave_work();
    /// The link that leads to a recovery save, if there is one. It is set before the save is written.
    #[wasm_bindgen(js_name = linkTo)]
    pub(crate) fn link_to(path: &str) -> Option<String>;
    #[wasm_bindgen(js_name = setLinkTo)]
    pub(crate) fn set_link_to(path: &str, fragment: Option<String>);
    /// Has the page's address name this built-in scene, or none.
    #[wasm_bindgen(js_name = showInAddress)]
    pub(crate) fn show_in_address(scene: Option<&str>);
}

pub(crate) struct Page;

pub(crate) fn options() -> Options {
    Options { workers: 0, tick_budget: Some(TICK_BUDGET), ..Options::new(Arc::new(Page), 1) }
}

impl Host for Page {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(milliseconds() / 1e3)
    }

    fn spawn(&self, _: &str, _: Box<dyn FnOnce() + Send>) -> bool {
        false
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        read_file(&path.to_string_lossy())
            .with_context(|| format!("cannot read {}: drop it on the page first", path.display()))
    }

    fn write(&self, path: &Path, contents: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut bytes = Vec::new();
        contents(&mut bytes).with_context(|| format!("cannot write {}", path.display()))?;
        write_file(&path.to_string_lossy(), bytes);
        Ok(())
    }

    fn is_file(&self, path: &Path) -> bool {
        list_files().iter().any(|name| Path::new(name) == path)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn load_elsewhere(&self, request: &str, progress: Arc<Progress>, done: Delivery) -> Result<(), Delivery> {
        let advance = Closure::<dyn Fn(f32) -> bool>::new(move |share| progress.advance(share));
        let done = Closure::once_into_js(move |bytes: Option<Vec<u8>>, failure: String| {
            done(bytes.ok_or_else(|| anyhow!(failure)))
        });
        load_in_worker(request, advance.into_js_value(), done);
        Ok(())
    }
}
