//! `ejecta run`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use ejecta_session::engine::{Engine, Graphics};

use super::load_scene_for;
use crate::film::Film;
use crate::flags::{self, CommonFlags, PictureFlags, SCENE_HELP};
use crate::script::Script;
use crate::take::Take;
use crate::{BadUsage, output, paths};

const LINES_AND_EXAMPLES: &str = "\
Script lines (one a line; # starts a comment; +Y is up, and a voxel is 0.1 m):
  ball X Y Z R MATERIAL [RRGGBB]                   fill a ball; the material `air` carves
  box X0 Y0 Z0 X1 Y1 Z1 MATERIAL [RRGGBB]          fill a box, both corners included
  stamp SCENE X Y Z [TURNS] [mirror]               copy a scene in
  preview SCENE X Y Z [TURNS] [mirror]             show what stamp would place; `preview off`
  blast X Y Z R                                    an explosion
  shoot drill|rifle|rocket OX OY OZ DX DY DZ [R]   fire from O along D
  throw OX OY OZ VX VY VZ                          a bomb
  loosen X0 Y0 Z0 X1 Y1 Z1                         make bodies of what stands in a box
  spawn SCENE X Y Z [VX VY VZ]                     bring a scene in as one body
  hinge X0 Y0 Z0 X1 Y1 Z1 AX AY AZ [MIN MAX]       join two voxels, turning about the axis A
  swivel X0 Y0 Z0 X1 Y1 Z1                         a ball joint
  rope X0 Y0 Z0 X1 Y1 Z1 [LENGTH]                  a rope; `strength N` may end any of the three
  grab OX OY OZ DX DY DZ, carry X Y Z              take hold of a body, and pull it to a point
  release [VX VY VZ], shove X Y Z VX VY VZ         let go or throw; push for one tick
  charge X Y Z R [DELAY], delay X Y Z DELAY        place a charge; change its delay, in ticks
  detonate                                         set off every charge
  step N, rewind N                                 N sixtieths of a second forward, or back
  seek N, set timeline N                           scrub back (-N) and forth; keep N ticks for it
  undo, redo                                       take the last edit back, or make it again
  resync                                           go on exactly as a save made here would
  set physics|collapse on|off                      the two switches
  set water LEVEL|off                              still water below a height
  camera EX EY EZ TX TY TZ [over SECONDS]          eye and target, at once or in a glide
  fov DEGREES, sun HOUR                            the vertical field of view; the time of day
  speed S, hold SECONDS                            slow or quicken the film; freeze the world in it
  screenshot FILE.png, save FILE                   write a picture, or the world
  report, pieces                                   print the figures, or a list of the loose pieces
Materials: glass, dirt, wood, brick, stone, concrete, metal, bedrock, foliage.

Examples:
  ejecta run castle siege.txt --json
  ejecta run empty demos/topple.txt --film topple.gif --size 640x360
  echo report | ejecta run terrain -";

/// Play a script with no window
#[derive(Args)]
#[command(after_help = LINES_AND_EXAMPLES)]
pub(super) struct Run {
    #[arg(help = SCENE_HELP)]
    scene: String,
    /// A script file, or - for standard input
    script: PathBuf,
    /// Film every `step` and `hold`, to an .mp4, .webm or .gif file, or a folder of PNG files
    #[arg(long, value_name = "OUT")]
    film: Option<PathBuf>,
    /// The film's frames a second: at most 120, and 50 for a GIF
    #[arg(long, value_name = "N", default_value_t = 30, requires = "film")]
    #[arg(value_parser = parse_rate)]
    fps: u32,
    /// Begin the film and the sound this far into the script's time
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    from: f64,
    /// Write what the camera hears, for as long as the film would be
    #[arg(long, value_name = "OUT.wav")]
    sound: Option<PathBuf>,
    /// End with how long the ticks and edits took, without meshing or drawing
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    pub common: CommonFlags,
    #[command(flatten)]
    pub picture: PictureFlags,
}

impl Run {
    pub(super) fn run(self) -> Result<()> {
        let options = self.picture.options(&self.common);
        if let Some(path) = &self.sound {
            if !paths::has_extension(path, "wav") {
                bail!(BadUsage::new(format!("--sound {}: name a .wav file", path.display())));
            }
            paths::check_destination(path)?;
        }
        let film = self.film.as_ref().map(|path| Film::new(path, options.size, self.fps)).transpose()?;
        let script = Script::read(&self.script)?;
        let span = self.from..script.seconds();
        if self.from != 0.0 && !(0.0..span.end).contains(&self.from) {
            bail!(BadUsage::new(format!(
                "--from {}: the script lasts from 0 to {:.2} seconds",
                self.from, span.end
            )));
        }
        let seconds = span.end - span.start;
        ensure!(
            film.as_ref().is_none_or(|film| film.next_frame_within(seconds).is_some()),
            "there is nothing to film: add a `step` or a `hold` line that lasts a frame or more"
        );
        ensure!(
            self.sound.is_none() || seconds > 0.0,
            "there is nothing to hear: add a `step` line to the script"
        );
        let draws = film.is_some() || script.needs_graphics();
        if draws {
            flags::check_drawable(&options)?;
        }

        let mut engine = Engine::new(load_scene_for(Some(&script), &self.scene, &options)?, options);
        if draws {
            engine.attach(Graphics::for_stills(engine.options())?)?;
        }
        if self.timing {
            engine.stopwatch.start_log();
        }
        let mut take = Take::new(&mut engine, film, self.sound.clone(), span)?;
        script.play(&mut engine, &mut take, self.common.json)?;
        if self.timing {
            if script.prints() && !self.common.json {
                output::say("")?;
            }
            output::print_report(&engine.stopwatch.end_log(), self.common.json)?;
        }
        let frames = take.finish()?;
        self.sound.inspect(|path| {
            output::note(format_args!("Wrote {seconds:.1} seconds of sound to {}", path.display()))
        });
        self.film.inspect(|path| output::note(format_args!("Wrote {frames} frames to {}", path.display())));
        Ok(())
    }
}

fn parse_rate(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|rate| (1..=120).contains(rate)).ok_or("give a whole number from 1 to 120")
}
