//! `ejecta` with no command: the sandbox.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, CommandFactory};
use ejecta_scenes::SceneName;

use super::{CommandLine, demo};
use crate::flags::{self, CommonFlags, PictureFlags};
use crate::script::Script;
use crate::window::{self, Launch};
use crate::{BadUsage, output, paths};

#[derive(Args)]
pub(super) struct Play {
    /// A file, or one of the scenes below
    #[arg(default_value_t = SceneName::default().to_string())]
    scene: String,
    /// Taken so that a mistyped command gets a better message than an unexpected argument would.
    #[arg(hide = true)]
    surplus: Vec<String>,
    /// Write what was done as a script, on exit
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Show a script or a recording in the window
    #[arg(long, value_name = "SCRIPT")]
    play: Option<PathBuf>,
    /// Offer the files in this folder as blueprints
    #[arg(long, value_name = "DIR")]
    blueprints: Option<PathBuf>,
    /// Draw as many frames as the machine can
    #[arg(long)]
    no_vsync: bool,
    /// Play no sound
    #[arg(long)]
    mute: bool,
    /// Play in an OpenXR headset, with the window as a mirror
    #[arg(long, conflicts_with = "adapter")]
    vr: bool,
    #[command(flatten)]
    pub common: CommonFlags,
    #[command(flatten)]
    pub picture: PictureFlags,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        self.check_that_no_command_was_meant()?;
        let options = self.picture.options(&self.common);
        flags::check_drawable(&options)?;
        self.record.as_deref().map(paths::check_recording).transpose()?;
        let script = self.play.as_deref().map(Script::read).transpose()?;
        let launch = Launch {
            scene: self.scene.clone(),
            options: options.clone(),
            has_size: self.picture.size.is_some(),
            vsync: !self.no_vsync,
            mute: self.mute,
            vr: self.vr,
            json: self.common.json,
            record: self.record.clone(),
            play: script.as_ref().map(|script| script.lines().cloned().collect()),
            blueprints: self.blueprints,
        };
        match window::open(launch) {
            Ok(()) => Ok(()),
            Err(window::Error::Failed(error)) => Err(error),
            Err(window::Error::NoDisplay(reason)) => {
                let mut engine = demo::play(&self.scene, options, script, &reason, self.common.json)?;
                self.record.map(|path| engine.recording().write(&path, &crate::host::Desktop)).transpose()?;
                if self.common.json { output::print_report(&engine.report()?, true) } else { Ok(()) }
            }
        }
    }

    fn check_that_no_command_was_meant(&self) -> Result<()> {
        let (first, command_line) = (&self.scene, CommandLine::command());
        let commands: Vec<_> = command_line.get_subcommands().map(clap::Command::get_name).collect();
        if commands.contains(&first.as_str()) {
            bail!(BadUsage::new(format!("flags come after the command: start with `ejecta {first}`")));
        }
        if let Some(second) = self.surplus.first() {
            let commands = commands.join(", ");
            bail!(BadUsage::new(format!(
                "`{first}` is not a command ({commands}), so `{second}` cannot follow it; if they are one path, put it in quotes"
            )));
        }
        Ok(())
    }
}
