//! Measurements that need a process of their own: one whose memory is untouched, or whose pool has so many threads.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;

#[derive(Clone, Copy, Subcommand)]
pub(crate) enum Task {
    FirstHull,
    Demolition,
}

impl Task {
    /// Does the task in a new process with this many threads. Returns its seconds, and a number that sums its result up.
    pub(crate) fn spawn(self, threads: usize) -> Result<(f64, u64)> {
        let name = match self {
            Self::FirstHull => "first-hull",
            Self::Demolition => "demolition",
        };
        let mut child = Command::new(std::env::current_exe()?);
        let output = child.args(["child", name]).env(THREADS, threads.to_string()).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).context("the child's answer cannot be read")
    }

    pub(crate) fn run_here(self) -> Result<()> {
        ejecta_octree::simd::keep_to_baseline();
        let answer = match self {
            Self::FirstHull => crate::hull::build_once(std::env::var(THREADS)?.parse()?)?,
            Self::Demolition => crate::threads::demolish()?,
        };
        Ok(serde_json::to_writer(std::io::stdout(), &answer)?)
    }
}

/// Rayon takes the size of its pool from this variable.
const THREADS: &str = "RAYON_NUM_THREADS";
