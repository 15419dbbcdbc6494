//! Compares the meshing modes: prints the tables of `docs/meshing.md`, and draws its pictures into a folder.
//!
//! ```sh
//! cargo run --release -p ejecta-demos --example meshing_lab -- docs/images
//! ```

mod picture;

use std::error::Error;
use std::path::PathBuf;

use ejecta_hull::{Mode, Options, build};
use ejecta_octree::{Ball, Entry, Id, Material, Model, Region};
use ejecta_scenes::SceneName;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MODES: [Mode; 4] = [Mode::Naive, Mode::Culled, Mode::Greedy, Mode::Textured];

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder for the pictures")?);
    std::fs::create_dir_all(&folder)?;
    let model = ruin();
    for mode in [Mode::Culled, Mode::Greedy, Mode::Textured] {
        picture::draw(&model, mode, &folder.join(format!("meshing-{}.png", mode.name())))?;
    }

    heading("Scene", MODES.map(|mode| format!("`{}`", mode.name())));
    row("the ruin above", MODES.map(|mode| triangles(&model, mode, None)));
    for name in ["sphere:16", "sphere:256", "terrain:256", "random:128"] {
        let model = scene(name)?;
        row(&format!("`{name}`"), MODES.map(|mode| triangles(&model, mode, None)));
    }

    let (blocks, sphere) = ([16, 64, 128, 256], scene("sphere:256")?);
    heading("`--isolate`", blocks.map(|block| block.to_string()));
    row("`sphere:256`", blocks.map(|block| triangles(&sphere, Mode::Culled, Some(block))));

    heading("`random:128` at", ["Triangles".into()]);
    for percent in [1, 10, 25, 50, 75, 90, 99, 100] {
        let model = scene(&format!("random:128:{percent}"))?;
        row(&format!("{percent}%"), [triangles(&model, Mode::Culled, Some(64))]);
    }
    Ok(())
}

/// A brick hut on a slab, with a crater: one plain surface, one patterned and one ragged.
fn ruin() -> Model {
    let mut model = Model::default();
    let [slab, bricks @ ..] = [[170, 170, 160], [176, 84, 60], [200, 124, 88], [140, 62, 50]]
        .map(|colour| model.palette.add(Entry::new(colour, Material::Brick)).expect("the palette has room"));
    model.tree.fill(&Region::new([0; 3], [24, 2, 24]), slab);
    for [x, y, z] in Region::new([3, 2, 3], [21, 16, 21]).points() {
        let course = y / 2;
        model.tree.set([x, y, z], bricks[((x + z + 2 * (course % 2)) / 4 + course) as usize % bricks.len()]);
    }
    model.tree.fill(&Region::new([7, 2, 15], [12, 10, 21]), Id::EMPTY);
    model.tree.fill(&Ball::new([20, 16, 20], 7), Id::EMPTY);
    model
}

fn scene(name: &str) -> Result<Model> {
    Ok(name.parse::<SceneName>()?.build()?.model)
}

/// The count, with its digits in groups of three.
fn triangles(model: &Model, mode: Mode, isolate: Option<u32>) -> String {
    let quads: usize = build(model, Options::new(mode).isolating(isolate), 1)
        .iter()
        .map(|(_, mesh)| mesh.quad_count())
        .sum();
    let digits = (2 * quads).to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

fn heading<const N: usize>(first: &str, rest: [String; N]) {
    println!();
    row(first, rest);
    println!("|---|{}", "--:|".repeat(N));
}

fn row<const N: usize>(first: &str, rest: [String; N]) {
    println!("| {first} | {} |", rest.join(" | "));
}
