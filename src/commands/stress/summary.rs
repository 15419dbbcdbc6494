//! A run's results as tables, for the terminal and for the page.

use std::fmt;

use ejecta_session::table::{Table, bytes, count};

use super::results::{PHASE_NAMES, Phase, Results};

const ABSENT: &str = "-";

impl Results {
    /// What was run, on what, and how soon its edits showed.
    pub(super) fn facts(&self) -> Table {
        let mut table = Table::default();
        let [mode, size, quality, tool] = ["mode", "size", "quality", "tool"].map(|name| self.setting(name));
        table.pair("scene", self.setting("scene"));
        table.pair("picture", format!("{size}, {mode} meshes, {quality} quality"));
        if self.setting("build") == "debug" {
            table.pair("build", "debug: add --release for times that mean something");
        }
        table.pair("processor", &self.cpu);
        table.pair("adapter", format!("{} ({}, {})", self.adapter, self.backend, self.driver));
        table.pair("draw path", &self.draw_path);
        if self.is_demolition() {
            table.pair("damage", "the ground floor is cleared");
        } else {
            let [shots, hits] = [self.shots, self.hits].map(|number| count(number.into()));
            table.pair("shots", format!("{shots} with the {tool}, {hits} hit"));
        }
        let edit = if self.is_demolition() { "cut" } else { "shot" };
        table.pair(&format!("{edit} to mesh"), format!("{} ms", self.edit_to_mesh_ms.describe(2)));
        table.pair(
            &format!("{edit} to screen"),
            format!("frames late: {}", self.edit_to_visible_frames.describe(0)),
        );
        table.pair("hash", &self.hash);
        table
    }

    /// A column for each phase, under a row of their names.
    pub(super) fn figures(&self) -> Table {
        let mut table = Table::numeric();
        table.row("", PHASE_NAMES.map(str::to_owned));
        let mut row = |label, cell: fn(&Phase) -> String| table.row(label, self.phases.each().map(cell));
        row("frames a second", |phase| format!("{:.1}", phase.fps));
        row("frame, median ms", |phase| format!("{:.2}", phase.frame_ms.p50));
        row("frame, p99 ms", |phase| format!("{:.2}", phase.frame_ms.p99));
        row("main thread, median ms", |phase| format!("{:.2}", phase.cpu_ms.p50));
        row("GPU, median ms", |phase| {
            phase.gpu_ms.map_or(ABSENT.to_owned(), |times| format!("{:.2}", times.p50))
        });
        row("tick, median ms", |phase| format!("{:.2}", phase.tick_ms.p50));
        row("tick, p99 ms", |phase| format!("{:.2}", phase.tick_ms.p99));
        row("most bodies awake", |phase| count(phase.peak_awake_bodies as u64));
        row("voxels", |phase| count(phase.voxels));
        row("quads", |phase| count(phase.quads));
        row("quads drawn", |phase| count(phase.quads_drawn.round() as u64));
        row("draws", |phase| count(phase.draws.round() as u64));
        row("uploaded", |phase| bytes(phase.uploaded_bytes));
        row("tree", |phase| bytes(phase.tree_bytes));
        row("meshes on the GPU", |phase| bytes(phase.gpu_bytes));
        if let Some(spread) = &self.spread {
            let ranges = spread.frame_ms.each().map(|range| format!("{:.2} to {:.2}", range.min, range.max));
            table.row(&format!("frame, spread of {} runs", spread.runs), ranges);
        }
        if let Some(baseline) = &self.baseline {
            let times = |ratio: Option<f64>| ratio.map_or(ABSENT.to_owned(), |ratio| format!("{ratio:.3}x"));
            let ratios = baseline.ratios.each();
            table.row("frame / baseline", ratios.map(|ratios| times(ratios.frame_ms)));
            table.row("main thread / baseline", ratios.map(|ratios| times(ratios.cpu_ms)));
            table.row("quads drawn / baseline", ratios.map(|ratios| times(ratios.quads_drawn)));
        }
        table
    }

    pub(super) fn verdict(&self) -> String {
        let (hits, plural) = (count(self.hits.into()), if self.hits == 1 { "" } else { "s" });
        let damage =
            if self.is_demolition() { "the demolition".to_owned() } else { format!("{hits} hit{plural}") };
        format!("After {damage}, a frame takes {:.2} times as long as before.", self.slowdown())
    }

    fn is_demolition(&self) -> bool {
        self.settings.contains_key("demolish")
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n\n{}\n\n{}", self.facts(), self.figures(), self.verdict())
    }
}
