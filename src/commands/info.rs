//! `ejecta info`.

use std::fmt;

use anyhow::Result;
use clap::Args;
use ejecta_formats::MaterialSource;
use ejecta_formats::text::colour_text;
use ejecta_octree::Entry;
use ejecta_session::engine::{Engine, Report, SceneInfo, entries_in_use};
use ejecta_session::table::{Table, count};
use serde::Serialize;

use super::load_scene;
use crate::flags::{CommonFlags, SCENE_HELP};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  ejecta info sphere:256 --json
  ejecta info model.vox --palette --material 8b5a2b=wood
  ejecta info cave:7";

/// Print a report on a scene
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Info {
    #[arg(help = SCENE_HELP)]
    scene: String,
    /// Also list the palette's entries, with their materials and counts
    #[arg(long)]
    palette: bool,
    #[command(flatten)]
    common: CommonFlags,
}

impl Info {
    pub(super) fn run(self) -> Result<()> {
        let options = self.common.options();
        let mut engine = Engine::new(load_scene(&self.scene, &options)?, options);
        let _spinner = output::spinner(format!("meshing {}", self.scene));
        let description = Description {
            report: engine.report()?,
            palette: self.palette.then(|| {
                let row = |counted| PaletteRow::new(counted, engine.scene());
                entries_in_use(engine.world().model()).into_iter().map(row).collect()
            }),
            map: engine.scene().cave.map(|code| code.map()),
        };
        output::print_report(&description, self.common.json)
    }
}

#[derive(Serialize)]
struct Description {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    palette: Option<Vec<PaletteRow>>,
    #[serde(skip)]
    map: Option<String>,
}

#[derive(Serialize)]
struct PaletteRow {
    colour: String,
    material: &'static str,
    glow: u8,
    voxels: u64,
    /// Where in a user's file its material came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'static str>,
}

impl PaletteRow {
    fn new((entry, voxels): (Entry, u64), scene: &SceneInfo) -> Self {
        let Entry { colour, material, glow, .. } = entry;
        let source = scene.source_of(entry).map(MaterialSource::name);
        Self { colour: colour_text(colour), material: material.name(), glow, voxels, source }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.report.fmt(f)?;
        if let Some(map) = &self.map {
            write!(f, "\n\n{}", map.trim_end())?;
        }
        if let Some(palette) = &self.palette {
            let mut table = Table::numeric();
            table.row("colour", ["material", "glow", "voxels", "from"].map(str::to_owned));
            for row in palette {
                table.row(
                    &row.colour,
                    [
                        row.material.to_owned(),
                        row.glow.to_string(),
                        count(row.voxels),
                        row.source.unwrap_or("the scene").to_owned(),
                    ],
                );
            }
            write!(f, "\n\n{table}")?;
        }
        Ok(())
    }
}
