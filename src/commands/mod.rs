//! The command line, with a module for each command.

mod adapters;
mod convert;
mod demo;
mod info;
mod mesh;
mod play;
mod render;
mod run;
mod stress;

use std::env;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use ejecta_import::Up;
use ejecta_session::engine::{self, Loaded, Options, SceneKind};

use crate::output;
use crate::script::Script;

const SCENES_AND_EXAMPLES: &str = "\
Scenes:
  FILE                  .vox, .ejecta; .glb, .gltf, .obj; .schem, .schematic, .litematic, .nbt
  harbour, castle       composed scenes
  downtown              a few blocks, made for demolition
  tower, house, bridge  small buildings, which are also the built-in blueprints
  terrain[:N]           hills, N x N voxels wide (256)
  cave[:SEED]           a maze of caves; cave:CODE rebuilds one from its code
  sphere[:N]            a ball, N voxels across (256), for meshing tests
  random[:N[:PERCENT]]  a cube of noise (128, 50), for meshing tests
  empty                 nothing

Examples:
  ejecta                                 open the sandbox
  ejecta model.vox --record play.txt     shoot at your own model, and keep a script of it
  ejecta run model.vox play.txt          replay that without a window
  ejecta stress terrain:256              measure the frame rate under heavy damage
  ejecta run --help                      the lines of a script";

/// A voxel destruction sandbox. With no command, it opens SCENE in a window.
#[derive(Parser)]
#[command(name = "ejecta", version, after_help = SCENES_AND_EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Stress(stress::Stress),
    Render(render::Render),
    Info(info::Info),
    Mesh(mesh::Mesh),
    Convert(convert::Convert),
}

impl CommandLine {
    /// Parses the program's arguments. After bad usage, or after printing help, it exits.
    pub(crate) fn read() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            // `render --adapter list` needs none of the arguments that `render` does.
            let without_command = env::args_os().take(1).chain(env::args_os().skip(2));
            match Self::try_parse_from(without_command) {
                Ok(line)
                    if error.kind() == ErrorKind::MissingRequiredArgument
                        && line.play.picture.asks_for_adapters() =>
                {
                    line
                }
                _ => {
                    output::alert(&error.to_string());
                    error.exit()
                }
            }
        })
    }

    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            None if self.play.picture.asks_for_adapters() => adapters::list(self.play.common.json),
            Some(
                Command::Run(run::Run { picture, common, .. })
                | Command::Stress(stress::Stress { picture, common, .. })
                | Command::Render(render::Render { picture, common, .. }),
            ) if picture.asks_for_adapters() => adapters::list(common.json),
            None => self.play.run(),
            Some(Command::Run(command)) => command.run(),
            Some(Command::Stress(command)) => command.run(),
            Some(Command::Render(command)) => command.run(),
            Some(Command::Info(command)) => command.run(),
            Some(Command::Mesh(command)) => command.run(),
            Some(Command::Convert(command)) => command.run(),
        }
    }
}

/// Loads a scene with its progress and its warnings shown on the terminal.
pub(crate) fn load_scene(name: &str, options: &Options) -> Result<Loaded> {
    load_scene_for(None, name, options)
}

/// The same for the scene of a script, whose blueprints may be what `--material` is meant for.
fn load_scene_for(script: Option<&Script>, name: &str, options: &Options) -> Result<Loaded> {
    let _spinner = output::spinner(format!("loading {name}"));
    let mut loaded = engine::load(name, options)?;
    loaded.warnings.drain(..).for_each(output::warn);
    let (import, kind) = (&options.import, loaded.scene.kind);
    let flags = [
        (
            "--material",
            !import.rules.is_empty(),
            loaded.scene.is_model(),
            ".vox files, meshes and Minecraft builds",
        ),
        (
            "--height",
            import.height.is_some(),
            kind == SceneKind::Mesh,
            "meshes; --voxel-size scales any scene",
        ),
        ("--up", import.up != Up::Y, kind == SceneKind::Mesh, "meshes"),
        ("--solid", import.solid, kind == SceneKind::Mesh, "meshes"),
        ("--block", import.block.is_some(), matches!(kind, SceneKind::Build(_)), "Minecraft builds"),
    ];
    for (flag, is_given, applies, what) in flags {
        if is_given && !applies && !script.is_some_and(Script::reads_files) {
            output::warn(format_args!("{flag} does not change {name}: it applies only to {what}"));
        }
    }
    Ok(loaded)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use ejecta_scenes::SceneName;

    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        CommandLine::command().debug_assert();
    }

    #[test]
    fn the_help_names_every_built_in_scene() {
        for scene in SceneName::examples().iter().chain(SceneName::BLUEPRINTS).map(ToString::to_string) {
            assert!(SCENES_AND_EXAMPLES.contains(scene.split(':').next().unwrap()), "{scene}");
        }
    }
}
