//! The report page: one HTML file, with no scripts and nothing to fetch.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::chart::figure;
use super::results::Results;
use ejecta_session::table::Table;

/// The page for a run, given its pictures from before and after the damage as PNG files.
pub(super) fn page(results: &Results, pictures: &[Vec<u8>]) -> String {
    let (style, scene) = (include_str!("page.css"), escape(&results.setting("scene")));
    let (version, verdict) = (escape(&results.version), results.verdict());
    let phases = &results.phases;
    let tiles = [
        (format!("{:.1}", phases.intact.fps), "frames a second, intact"),
        (format!("{:.1}", phases.firing.fps), "while firing"),
        (format!("{:.1}", phases.after.fps), "after the damage"),
        (format!("{:.2} ms", results.edit_to_mesh_ms.p50), "from shot to mesh, median"),
    ]
    .map(|(value, label)| format!(r#"<div class="card tile"><b>{value}</b>{label}</div>"#))
    .concat();
    let pictures: String = std::iter::zip(["Before", "After"], pictures)
        .map(|(when, png)| {
            let data = BASE64_STANDARD.encode(png);
            let image = format!(r#"<img alt="{when} the damage" src="data:image/png;base64,{data}">"#);
            format!(r#"<figure class="picture">{image}<figcaption>{when}</figcaption></figure>"#)
        })
        .collect();
    let charts = [
        figure("Frame time, ms", &[("whole frame", |s| s.frame_ms), ("main thread", |s| s.cpu_ms)], phases),
        figure(
            "Quads, thousands",
            &[("in the hull", |s| s.quads as f64 / 1e3), ("drawn", |s| s.quads_drawn as f64 / 1e3)],
            phases,
        ),
        figure(
            "Memory, MB",
            &[("meshes on the GPU", |s| s.gpu_bytes as f64 / 1e6), ("tree", |s| s.tree_bytes as f64 / 1e6)],
            phases,
        ),
    ]
    .concat();
    let differences = results.baseline.iter().flat_map(|baseline| &baseline.differences);
    let warnings: String = differences
        .map(|text| format!(r#"<p class="warning">Unlike the baseline: {}</p>"#, escape(text)))
        .collect();
    let mut settings = Table::default();
    results.settings.keys().for_each(|name| settings.pair(name, results.setting(name)));
    let [figures, facts, settings] = [results.figures(), results.facts(), settings].map(|table| rows(&table));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ejecta stress test: {scene}</title>
<style>{style}</style>
<header><p>Ejecta {version} stress test</p><h1>{scene}</h1><p class="verdict">{verdict}</p>{warnings}</header>
<section class="row">{tiles}</section>
<section class="row wide">{pictures}</section>
{charts}<section class="row wide">
<div class="card"><table class="figures">{figures}</table></div>
<div class="card"><table>{facts}</table><details><summary>All settings</summary><table>{settings}</table></details></div>
</section>
</html>
"#
    )
}

fn rows(table: &Table) -> String {
    let row = |cells: &Vec<String>| {
        let values: String = cells[1..].iter().map(|cell| format!("<td>{}</td>", escape(cell))).collect();
        format!("<tr><th>{}</th>{values}</tr>\n", escape(&cells[0]))
    };
    table.rows().iter().map(row).collect()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
