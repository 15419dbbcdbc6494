//! Dozens of seeded demolitions, as distributions and as a contact sheet.
//!
//! A collapse is chaotic, so one run says little. Judge a change to the physics by these.

mod catalogue;
mod figures;
mod sheet;
mod trial;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use ejecta_sim::World;
use serde_json::json;

use self::figures::{COLUMNS, Figures};
use self::sheet::Sheet;
use self::trial::Trial;
use crate::timing::{percentile, typical};
use crate::workload::Workload;

/// Bring buildings down in many ways and places, and print how the heaps turn out
#[derive(Args)]
pub(crate) struct Ensemble {
    /// MagicaVoxel buildings to demolish, beside the castle, the tower and the house
    #[arg(value_name = "FILE.vox")]
    files: Vec<PathBuf>,
    /// Run only the demolitions whose names contain one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    only: Vec<String>,
    /// How many placements of each to run
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    placements: u16,
    /// How many times each placement runs; the run with the median p99 counts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Write a picture with a strip of frames for each demolition's first placement, in the order of the table
    #[arg(long, value_name = "FILE.png")]
    sheet: Option<PathBuf>,
    /// Print one JSON object for each run instead of a table
    #[arg(long)]
    json: bool,
}

impl Ensemble {
    pub(crate) fn run(&self, out: &mut impl Write) -> Result<()> {
        let files = self.files.iter().map(|path| Workload::read(path)).collect::<Result<_>>()?;
        let mut demolitions = catalogue::all(files)?;
        demolitions.retain(|it| self.only.is_empty() || self.only.iter().any(|text| it.name.contains(text)));
        ensure!(!demolitions.is_empty(), "no demolition has such a name; try --only cut, castle or harbour");
        let mut sheet = self.sheet.as_ref().map(|_| Sheet::new()).transpose()?;
        if !self.json {
            let headings = COLUMNS.map(|column| format!("{:>17}", column.heading)).concat();
            writeln!(
                out,
                "Each figure is the median (least-greatest) of the placements.\n{:24}{headings}",
                ""
            )?;
        }
        for demolition in demolitions {
            let mut runs = Vec::new();
            for seed in 0..u64::from(self.placements) {
                let run = |is_filmed| {
                    let mut trial = Trial::new(seed, is_filmed);
                    let played = (demolition.play)(&mut trial).and_then(|()| trial.finish());
                    played.with_context(|| format!("`{}` failed", demolition.name))
                };
                let (first, film) = run(sheet.is_some() && seed == 0)?;
                let others = (1..self.rounds).map(|_| Ok(run(false)?.0));
                let figures =
                    typical(others.chain([Ok(first)]).collect::<Result<_>>()?, |it: &Figures| &it.ticks);
                sheet.iter_mut().zip(film).try_for_each(|(sheet, film)| sheet.add(&film))?;
                if self.json {
                    writeln!(out, "{}", to_json(&demolition.name, seed, &figures))?;
                }
                runs.push(figures);
            }
            if !self.json {
                writeln!(out, "{:24}{}", demolition.name, distributions(&runs))?;
            }
        }
        sheet.iter().zip(&self.sheet).try_for_each(|(sheet, path)| sheet.write(path))
    }
}

/// A building, so many ticks after its ground floor was cleared.
pub(crate) fn falling(building: &Workload, ticks: u32) -> Result<World> {
    let mut trial = Trial::new(0, false);
    catalogue::cut(&mut trial, building)?;
    trial.wait(ticks)?;
    Ok(trial.into_world())
}

fn to_json(name: &str, seed: u64, figures: &Figures) -> serde_json::Value {
    let mut object = json!({ "demolition": name, "seed": seed });
    COLUMNS.iter().for_each(|column| object[column.key] = json!((column.value)(figures)));
    object
}

fn distributions(runs: &[Figures]) -> String {
    let cells = COLUMNS.map(|column| {
        let (values, digits): (Vec<_>, _) = (runs.iter().map(column.value).collect(), column.digits);
        let [least, greatest] = [0, 100].map(|percent| percentile(&values, percent));
        let median = median(&values);
        format!("{:>17}", format!("{median:.digits$} ({least:.digits$}-{greatest:.digits$})"))
    });
    cells.concat()
}

fn median(values: &[f64]) -> f64 {
    let negated: Vec<_> = values.iter().map(|value| -value).collect();
    percentile(values, 50).midpoint(-percentile(&negated, 50))
}
