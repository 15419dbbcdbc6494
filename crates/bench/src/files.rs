//! How loading and saving grow with the scene: ten copies side by side against one. The disk is left out.

use std::array::from_fn;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use ejecta_formats::save::{self, Save};
use ejecta_formats::vox;
use ejecta_octree::{Id, Model, Octree, Orientation};
use ejecta_sim::{Settings, State};

use crate::Bench;
use crate::heap::peak_bytes;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;

const COPIES: i32 = 10;

struct Format {
    name: &'static str,
    write: fn(&mut dyn Write, &Save) -> Result<()>,
    read: fn(&[u8]) -> Result<Model>,
}

const FORMATS: [Format; 2] = [
    Format {
        name: ".vox",
        write: |out, save| Ok(vox::write(out, &save.state.model, &[]).map(drop)?),
        read: |bytes| Ok(vox::read(bytes, &[])?.model),
    },
    Format {
        name: ".ejecta",
        write: |out, save| Ok(save::write(out, save)?),
        read: |bytes| Ok(save::read(bytes)?.state.model),
    },
];

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for workload in [&Workload::scene("terrain:256")?].into_iter().chain(bench.files.first()) {
        let scenes = [1, COPIES].map(|copies| repeated(workload, copies));
        for format in &FORMATS {
            let mut files = [Vec::new(), Vec::new()];
            for (file, scene) in files.iter_mut().zip(&scenes) {
                (format.write)(file, scene)?;
                let is_same = (format.read)(file)?.content_hash() == scene.state.model.content_hash();
                ensure!(is_same, "{} did not read back from {}", workload.name, format.name);
            }
            let work = |verb| format!("{verb} {}: 10 x {}", format.name, workload.name);
            rows.extend(growth(&work("save"), bench, &scenes, |scene| {
                (format.write)(&mut io::sink(), scene)
            })?);
            rows.extend(growth(&work("load"), bench, &files, |file| (format.read)(file))?);
        }
    }
    Ok(rows)
}

/// Copies in a row. They start on cell borders, so that each is the same work.
fn repeated(workload: &Workload, copies: i32) -> Save {
    let (mut tree, pitch) = (Octree::world(), (workload.size()[0] + 31) / 32 * 32);
    for copy in 0..copies {
        let ids = from_fn(|id| Id::new(id as u8));
        tree.edit().paste(&workload.model.tree, [copy * pitch, 0, 0], Orientation::default(), &ids);
    }
    let state = State::new(Model::new(tree, workload.model.palette.clone()), Settings::default());
    Save::new(state)
}

/// A row for the time of `job`, and one for its memory.
pub(crate) fn growth<I, T>(
    work: &str,
    bench: &Bench,
    [one, ten]: &[I; 2],
    job: impl Fn(&I) -> Result<T>,
) -> Result<[Row; 2]> {
    let figure = |(figure, result): (f64, Result<T>)| result.map(|_| figure);
    let seconds =
        race(bench.rounds, [&mut || figure(timed(|| job(one))), &mut || figure(timed(|| job(ten)))])?;
    let bytes = [figure(peak_bytes(|| job(one)))?, figure(peak_bytes(|| job(ten)))?];
    let row = |what, unit, [one, ten]: [f64; 2]| {
        Row::new(format!("{work}, {what}"), unit, ten)
            .beside("one copy", one)
            .target(Target::AtMostTimes(12.0))
    };
    Ok([row("time", Unit::Seconds, seconds), row("memory", Unit::Bytes, bytes)])
}
