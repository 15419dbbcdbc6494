//! `ejecta mesh`.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use clap::{Args, value_parser};
use ejecta_session::engine::Options;
use ejecta_session::table::{Table, count};
use serde::Serialize;

use super::load_scene;
use crate::flags::{CommonFlags, IsolateFlag, SCENE_HELP};
use crate::host::cores;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  ejecta mesh terrain:256 --workers 1 --repeat 20
  ejecta mesh sphere:256 --mode culled --isolate 64 --json";

/// Build the whole hull of a scene, and time that
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Mesh {
    #[arg(help = SCENE_HELP)]
    scene: String,
    /// Build it N times, and give the best time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    repeat: u32,
    #[command(flatten)]
    blocks: IsolateFlag,
    #[command(flatten)]
    common: CommonFlags,
}

#[derive(Default, Serialize)]
struct Figures {
    voxels: u64,
    faces: u64,
    quads: u64,
    triangles: u64,
    meshes: u64,
    millis: f64,
}

impl Mesh {
    pub(super) fn run(self) -> Result<()> {
        let threads = self.common.workers.unwrap_or_else(cores);
        let options = Options { cores: threads, ..self.common.options() };
        let loaded = load_scene(&self.scene, &options)?;
        let model = loaded.world.model();
        let meshing = ejecta_hull::Options::new(options.mode).isolating(self.blocks.isolate);

        let mut figures =
            Figures { voxels: model.tree.voxel_count(), millis: f64::INFINITY, ..Figures::default() };
        let bar = output::progress_bar(self.repeat.into()).with_message(format!("meshing {}", self.scene));
        for _ in 0..self.repeat {
            let start = Instant::now();
            let meshes = ejecta_hull::build(model, meshing, threads);
            figures.millis = figures.millis.min(start.elapsed().as_secs_f64() * 1e3);
            figures.faces = meshes.iter().map(|(_, mesh)| mesh.face_count()).sum();
            figures.quads = meshes.iter().map(|(_, mesh)| mesh.quad_count() as u64).sum();
            figures.triangles = 2 * figures.quads;
            figures.meshes = meshes.iter().filter(|(_, mesh)| mesh.quad_count() > 0).count() as u64;
            bar.inc(1);
        }
        output::print_report(&figures, self.common.json)
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut table = Table::numeric();
        table.pair("voxels", count(self.voxels));
        table.pair("faces", count(self.faces));
        table.pair("quads", count(self.quads));
        table.pair("triangles", count(self.triangles));
        table.pair("meshes", count(self.meshes));
        table.pair("time", format!("{:.3} ms", self.millis));
        table.fmt(f)
    }
}
