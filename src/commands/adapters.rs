//! `--adapter list`.

use anyhow::Result;
use ejecta_render::Gpu;
use ejecta_session::table::Table;
use serde_json::json;

use crate::output;

pub(super) fn list(json: bool) -> Result<()> {
    let adapters = Gpu::list();
    if adapters.is_empty() {
        // Its error says what to install.
        Gpu::open(None)?;
    }
    let mut table = Table::default();
    for adapter in adapters {
        let (backend, kind) = (adapter.backend.to_string(), format!("{:?}", adapter.device_type));
        if json {
            output::say(json!({"name": adapter.name, "backend": backend, "kind": kind}))?;
        }
        table.row(&adapter.name, [backend, kind]);
    }
    if json { Ok(()) } else { output::say(table) }
}
