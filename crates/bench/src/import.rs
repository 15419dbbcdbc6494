//! Voxelising beside its plain reference, on one thread and two, and how importing grows with a file.

use std::f32::consts::PI;
use std::fmt::Write;

use anyhow::{Result, ensure};
use ejecta_formats::{Placement, glb};
use ejecta_hull::Mode;
use ejecta_import::{Format, Imported, Options, Scan, Triangles};
use glam::{DQuat, DVec3, Vec3};

use crate::Bench;
use crate::files::growth;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let meshes = [
        ("a dome of 60 m, 256 triangles", dome(30.0, 8).into_bytes(), Format::Obj),
        (
            "the castle's export, askew",
            castle(DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.2)))?,
            Format::Gltf,
        ),
        ("the castle's export, square", castle(DQuat::IDENTITY)?, Format::Gltf),
    ];
    for (name, bytes, format) in meshes {
        let voxelise = |scan: Scan, threads: usize| -> Result<(f64, u64)> {
            let (triangles, mut options) =
                (Triangles::read(&bytes, format, &Options::default(), &())?.0, Options::default());
            options.threads = threads;
            let (seconds, imported) = timed(|| triangles.voxelise(&options, scan, &()));
            Ok((seconds, imported?.model.content_hash()))
        };
        ensure!(
            voxelise(Scan::Columns, 2)?.1 == voxelise(Scan::WholeBox, 1)?.1,
            "{name} differs from the reference"
        );
        let time = |scan, threads| voxelise(scan, threads).map(|(seconds, _)| seconds);
        let [two, one, plain] = race(
            bench.rounds,
            [&mut || time(Scan::Columns, 2), &mut || time(Scan::Columns, 1), &mut || time(Scan::WholeBox, 1)],
        )?;
        rows.push(
            Row::new(format!("voxelise {name}"), Unit::Seconds, two)
                .beside("every voxel of each box", plain)
                .target(Target::TimesBetter(10.0)),
        );
        rows.push(
            Row::new("  the same", Unit::Seconds, two)
                .beside("on one thread", one)
                .target(Target::TimesBetter(1.5)),
        );
    }
    let mut eight = Options::default();
    eight.block = Some(8);
    let eight = &eight;
    let import = |format| {
        move |bytes: &Vec<u8>| -> Result<Imported> { Ok(ejecta_import::read(bytes, format, eight, &())?) }
    };
    let domes = [100, 316].map(|rings| dome(10.0, rings).into_bytes());
    rows.extend(growth("import 10 x 40,000 triangles", bench, &domes, import(Format::Obj))?);
    rows.extend(growth(
        "import 10 x 14,000 blocks",
        bench,
        &[street(32), street(320)],
        import(Format::Minecraft),
    )?);
    Ok(rows)
}

/// A sphere of `4 * rings²` triangles, as an OBJ file.
fn dome(radius: f32, rings: u32) -> String {
    let (mut text, steps) = (String::new(), 2 * rings);
    for (ring, step) in (0..=rings).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
        let [down, round] = [ring, step].map(|count| PI * count as f32 / rings as f32);
        let Vec3 { x, y, z } =
            Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos()) * radius;
        _ = writeln!(text, "v {x} {y} {z}");
    }
    for (ring, step) in (0..rings).flat_map(|ring| (0..steps).map(move |step| (ring, step))) {
        let [a, b] = [step, (step + 1) % steps].map(|step| 1 + ring * steps + step);
        _ = writeln!(text, "f {a} {} {} {b}", a + steps, b + steps);
    }
    text
}

fn castle(turn: DQuat) -> Result<Vec<u8>> {
    let (model, mut bytes) = (ejecta_scenes::castle().model, Vec::new());
    let meshes = ejecta_hull::build(&model, ejecta_hull::Options::new(Mode::Textured), 1);
    let placement = Placement { rotation: turn.to_array(), translation: [0.0; 3] };
    let part = glb::Part::new(
        "castle".into(),
        &model,
        placement,
        meshes.iter().map(|(cell, mesh)| (*cell, mesh)).collect(),
    );
    glb::write(&mut bytes, &[part], Mode::Textured, 0.1)?;
    Ok(bytes)
}

/// An MCEdit schematic, not compressed, of rooms 32 blocks high and wide: stone floors and wooden walls.
fn street(length: u16) -> Vec<u8> {
    let tag =
        |kind: u8, name: &str, value: &[u8]| [&[kind, 0, name.len() as u8], name.as_bytes(), value].concat();
    let cells = (0..32).flat_map(|y| (0..length).flat_map(move |z| (0..32).map(move |x| (x, y, z))));
    let blocks: Vec<u8> =
        cells.map(|(x, y, z)| if y % 4 == 0 { 98 } else { 5 * u8::from(x % 8 == 0 || z % 8 == 0) }).collect();
    let sides = [("Width", 32), ("Height", 32), ("Length", length)]
        .map(|(name, side): (_, u16)| tag(2, name, &side.to_be_bytes()));
    let blocks = tag(7, "Blocks", &[&(blocks.len() as u32).to_be_bytes(), &blocks[..]].concat());
    tag(10, "", &[sides.concat(), blocks, vec![0]].concat())
}
