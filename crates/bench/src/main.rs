//! Benchmarks of Ejecta beside its peers. Each ratio is taken side by side, in one run, on the same voxels.

mod carve;
mod child;
mod collapse;
mod colliders;
mod colours;
mod debris;
mod endurance;
mod ensemble;
mod files;
mod frames;
mod game;
mod heap;
mod hull;
mod import;
mod joints;
mod lockstep;
mod memory;
mod peers;
mod rays;
mod row;
mod shots;
mod sound;
mod support;
mod surface;
mod threads;
mod timing;
mod workload;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand};

use row::Row;
use workload::Workload;

/// Whether Ejecta and its peers are built with vectors of 256 bits or more. Most targets assume so.
pub(crate) const HAS_WIDE_VECTORS: bool = cfg!(target_feature = "avx2");

/// What every suite is given.
pub(crate) struct Bench {
    /// The `.vox` files from the command line. The first stands for "a real building" in rows that need one.
    pub(crate) files: Vec<Workload>,
    /// How many times each side of a comparison runs.
    pub(crate) rounds: usize,
}

type Suite = fn(&Bench) -> Result<Vec<Row>>;

const SUITES: &[(&str, Suite)] = &[
    ("hull", hull::whole),
    ("first", hull::first),
    ("threads", threads::run),
    ("shots", shots::beside_the_peer),
    ("scale", shots::in_a_large_world),
    ("endurance", endurance::run),
    ("carve", carve::run),
    ("rays", rays::run),
    ("colours", colours::run),
    ("memory", memory::run),
    ("files", files::run),
    ("import", import::run),
    ("collapse", collapse::run),
    ("support", support::run),
    ("debris", debris::run),
    ("colliders", colliders::run),
    ("joints", joints::run),
    ("lockstep", lockstep::run),
    ("sound", sound::run),
    ("preview", frames::preview),
    ("cave", frames::cave),
];

/// Measures Ejecta beside its peers. scripts/bench builds it, and them, for this processor.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Example:\n  scripts/bench building.vox --only hull,shots"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// MagicaVoxel files to use as workloads, beside the built-in scenes
    #[arg(value_name = "FILE.vox")]
    files: Vec<PathBuf>,
    /// Run only these suites
    #[arg(long, value_name = "SUITE", value_delimiter = ',', value_parser = PossibleValuesParser::new(SUITES.iter().map(|suite| suite.0)))]
    only: Vec<String>,
    /// How many times each side runs; the best time counts
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Print one JSON object a line instead of a table
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Ensemble(ensemble::Ensemble),
    #[command(hide = true, subcommand)]
    Child(child::Task),
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    if let Some(Command::Child(task)) = &arguments.command {
        return task.run_here();
    }
    let files = arguments.files.iter().map(|path| Workload::read(path)).collect::<Result<_>>()?;
    let bench = Bench { files, rounds: arguments.rounds.into() };
    if cfg!(debug_assertions) {
        eprintln!("warning: this is not a release build, so its times say little; add --release");
    }
    let (mut out, cpu) = (io::stdout().lock(), cpu_name());
    if let Some(Command::Ensemble(ensemble)) = &arguments.command {
        return ensemble.run(&mut out);
    }
    // The peers have no choice of instructions at run time, so Ejecta gets none either.
    ejecta_octree::simd::keep_to_baseline();
    let cpu = format!("{cpu}, {}", instructions());
    if !arguments.json {
        writeln!(out, "{cpu}\n\n{}", Row::heading())?;
    }
    for (name, suite) in SUITES
        .iter()
        .filter(|(name, _)| arguments.only.is_empty() || arguments.only.iter().any(|only| only == name))
    {
        for row in suite(&bench).with_context(|| format!("the suite `{name}` failed"))? {
            if arguments.json {
                writeln!(out, "{}", row.to_json(name, &cpu))?;
            } else {
                writeln!(out, "{row}")?;
            }
        }
    }
    Ok(())
}

fn cpu_name() -> String {
    let Ok(mut system) = sysinfo::System::new() else { return "unknown processor".to_owned() };
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand = system.cpus().first().map_or("unknown processor", |cpu| cpu.brand().trim());
    format!("{brand}, {} cores", system.cpus().len())
}

/// What this build was compiled for.
fn instructions() -> &'static str {
    match std::env::consts::ARCH {
        _ if cfg!(target_feature = "avx512vbmi2") => "with AVX-512",
        _ if cfg!(target_feature = "avx2") => "with AVX2",
        "x86_64" => "without AVX2",
        other => other,
    }
}
