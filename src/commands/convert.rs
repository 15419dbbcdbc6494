//! `ejecta convert`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use ejecta_formats::Format;
use ejecta_session::engine::{Export, format_of};
use ejecta_session::table;
use serde_json::json;

use super::load_scene;
use crate::flags::{CommonFlags, IsolateFlag, SCENE_HELP};
use crate::{output, paths};

const EXAMPLES: &str = "\
Examples:
  ejecta convert castle castle.vox
  ejecta convert ruin.ejecta ruin.glb --mode textured";

/// Write a scene as .vox, .glb or .ejecta
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Convert {
    #[arg(help = SCENE_HELP)]
    scene: String,
    /// The file to write; its extension chooses the format
    out: PathBuf,
    #[command(flatten)]
    blocks: IsolateFlag,
    #[command(flatten)]
    common: CommonFlags,
}

impl Convert {
    pub(super) fn run(self) -> Result<()> {
        let options = self.common.options();
        let meshing = ejecta_hull::Options::new(options.mode).isolating(self.blocks.isolate);
        if format_of(&self.out)? != Format::Glb && meshing != ejecta_hull::Options::default() {
            output::warn(format_args!(
                "--mode and --isolate do not change {}: only a .glb holds meshes",
                self.out.display()
            ));
        }
        paths::check_destination(&self.out)?;

        let loaded = load_scene(&self.scene, &options)?;
        let _spinner = output::spinner(format!("writing {}", self.out.display()));
        let mut export = Export::new(&loaded.world, &loaded.scene, &options);
        export.meshing = meshing;
        export.threads = self.common.workers.unwrap_or(export.threads);
        export.write(&self.out)?.into_iter().for_each(output::warn);
        let (file, bytes) = (self.out.to_string_lossy(), self.out.metadata()?.len());
        if self.common.json {
            output::say(json!({"file": file, "bytes": bytes}))
        } else {
            output::say(format_args!("{file}  {}", table::bytes(bytes)))
        }
    }
}
