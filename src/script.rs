//! A script that has been checked as a whole, and playing it without a window.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ejecta_formats::file;
use ejecta_formats::script::{self, Line, Statement};
use ejecta_session::engine::{Direction, Engine, Source};
use ejecta_session::host::Host;
use ejecta_sim::{Command, TICKS_PER_SECOND};

use crate::host::Desktop;
use crate::take::{Take, progress_of};
use crate::{output, paths};

/// The progress bar takes a line to be as long as a tick.
const LINE_PROGRESS: u64 = 1_000_000 / TICKS_PER_SECOND as u64;

pub(crate) struct Script {
    /// What messages call it.
    name: String,
    /// Each with its number.
    statements: Vec<(usize, Line)>,
}

impl Script {
    /// Reads a file, or standard input for `-`, and checks all that can be checked without running it.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = if path == Path::new("-") {
            let name = Path::new("standard input");
            (name, file::read_from(io::stdin().lock(), name)?)
        } else {
            (path, file::read(path)?)
        };
        let name = name.display().to_string();
        let parsed = script::parse(&bytes).context(name.clone())?;
        let (mut script, mut saved) =
            (Self { statements: Vec::with_capacity(parsed.len()), name }, HashSet::new());
        for Statement { number, line, warning, .. } in parsed {
            check_files(&line, &mut saved).map_err(|error| script.failure(number, &error))?;
            if let Some(warning) = warning {
                output::warn(format_args!("{}: {warning}", script.place(number)));
            }
            script.statements.push((number, line));
        }
        Ok(script)
    }

    /// A script that the program has made itself.
    pub(crate) fn of_lines(name: &str, lines: impl IntoIterator<Item = Line>) -> Self {
        Self { name: name.to_owned(), statements: (1..).zip(lines).collect() }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.statements.iter().map(|(_, line)| line)
    }

    /// How long its film is.
    pub(crate) fn seconds(&self) -> f64 {
        let (mut direction, mut seconds) = (Direction::default(), 0.0);
        for line in self.lines() {
            match *line {
                Line::Command(Command::Step(ticks)) => seconds += direction.seconds_of(ticks),
                Line::Hold(held) => seconds += held,
                Line::Speed(speed) => direction.speed = speed,
                _ => {}
            }
        }
        seconds
    }

    pub(crate) fn needs_graphics(&self) -> bool {
        self.lines().any(|line| matches!(line, Line::Screenshot(_) | Line::Preview(Some(_))))
    }

    pub(crate) fn prints(&self) -> bool {
        self.lines().any(|line| matches!(line, Line::Report | Line::Pieces))
    }

    pub(crate) fn reads_files(&self) -> bool {
        self.lines()
            .filter_map(Line::scene)
            .any(|scene| matches!(Source::of(scene, &Desktop), Ok(Source::File(_))))
    }

    fn place(&self, number: usize) -> String {
        format!("{}: line {number}", self.name)
    }

    /// Only the text is kept: a mistake that would be bad usage on the command line is a failure in a script.
    fn failure(&self, number: usize, error: &anyhow::Error) -> anyhow::Error {
        anyhow::anyhow!("{}: {error:#}", self.place(number))
    }

    /// Runs every line, printing reports and warnings as they come.
    pub(crate) fn play(&self, engine: &mut Engine, take: &mut Take, json: bool) -> Result<()> {
        let length = self.statements.len() as u64 * LINE_PROGRESS + progress_of(self.seconds());
        let bar = output::progress_bar(length).with_message(self.name.clone());
        let mut reports = 0;
        for (number, line) in &self.statements {
            let played = match line {
                Line::Command(Command::Step(ticks)) => take.step(engine, *ticks, &bar).map(|()| None),
                Line::Hold(seconds) => take.pass(engine, *seconds, 0, &bar).map(|()| None),
                _ => engine.apply(line).map(|applied| applied.printout),
            };
            let report = played.map_err(|error| self.failure(*number, &error))?;
            for warning in engine.take_warnings() {
                output::warn(format_args!("{}: {warning}", self.place(*number)));
            }
            if let Some(report) = report {
                if reports > 0 && !json {
                    output::say("")?;
                }
                output::print_report(&report, json)?;
                reports += 1;
            }
            bar.inc(LINE_PROGRESS);
        }
        Ok(())
    }
}

/// Checks the file that a line reads or writes. `saved` gathers those that earlier lines write.
fn check_files(line: &Line, saved: &mut HashSet<PathBuf>) -> Result<()> {
    match line {
        _ if let Some(name) = line.scene() => {
            let source = Source::of(name, &Desktop)?;
            if let Source::File(path) = &source {
                let will_exist = path.is_file() || saved.contains(path);
                ensure!(
                    will_exist,
                    "there is no file {name}, and no earlier line saves it; paths start from the current folder"
                );
            }
        }
        Line::Screenshot(path) => paths::check_destination(path)?,
        Line::Save(path) => {
            paths::check_destination(path)?;
            saved.insert(Desktop.canonical(path));
        }
        _ => {}
    }
    Ok(())
}
