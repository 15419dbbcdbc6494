//! `ejecta render`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use ejecta_formats::script::{self, Line};
use ejecta_session::engine::{Engine, Graphics};

use super::load_scene;
use crate::flags::{self, CommonFlags, PictureFlags, SCENE_HELP};
use crate::{BadUsage, output, paths};

const EXAMPLES: &str = "\
Examples:
  ejecta render castle castle.png
  ejecta render terrain quads.png --view wireframe --camera 300,200,300,128,80,128 --size 1920x1080";

/// Draw one picture of a scene
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Render {
    #[arg(help = SCENE_HELP)]
    scene: String,
    /// The picture to write
    #[arg(value_name = "OUT.png")]
    out: PathBuf,
    /// The eye and its target [default: the whole scene in frame]
    #[arg(long, value_name = "EX,EY,EZ,TX,TY,TZ", allow_hyphen_values = true, value_parser = parse_camera)]
    camera: Option<Line>,
    #[command(flatten)]
    pub common: CommonFlags,
    #[command(flatten)]
    pub picture: PictureFlags,
}

impl Render {
    pub(super) fn run(self) -> Result<()> {
        let options = self.picture.options(&self.common);
        flags::check_drawable(&options)?;
        if !paths::has_extension(&self.out, "png") {
            bail!(BadUsage::new(format!(
                "cannot write {}: pictures are PNG, so end its name with .png",
                self.out.display()
            )));
        }
        paths::check_destination(&self.out)?;

        let mut engine = Engine::new(load_scene(&self.scene, &options)?, options);
        let _spinner = output::spinner(format!("drawing {}", self.scene));
        engine.attach(Graphics::for_stills(engine.options())?)?;
        for line in self.camera.iter().chain([&Line::Screenshot(self.out)]) {
            engine.apply(line)?;
        }
        if self.common.json { output::print_report(&engine.report()?, true) } else { Ok(()) }
    }
}

/// The flag takes what the script line takes.
fn parse_camera(text: &str) -> Result<Line> {
    let numbers: Vec<_> = text.split(',').map(str::trim).collect();
    if numbers.len() != 6 || numbers.iter().any(|number| number.parse::<f64>().is_err()) {
        bail!("give six numbers with commas between them: the eye, then its target");
    }
    format!("camera {}", numbers.join(" "))
        .parse()
        .map_err(|error: script::Error| anyhow!("{}", error.message()))
}
