//! What the sandbox does when there is no display: it shoots at the scene, and leaves two pictures.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ejecta_formats::script::Line;
use ejecta_octree::Material;
use ejecta_render::Camera;
use ejecta_sim::{Command, TICKS_PER_SECOND, Tool};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::load_scene;
use crate::engine::{Engine, Graphics, Options};
use crate::output;
use crate::script::Script;

const FOLDER: &str = "ejecta-demo";
const SHOTS: usize = 24;
const TICKS_BETWEEN_SHOTS: u32 = 5;
/// How many rays may look for something to shoot at. A scene may fill little of the picture, or none.
const MAX_RAYS: usize = 20_000;

/// Plays `script`, or else a volley at what the opening view shows. Returns the engine as that left it.
pub(super) fn play(
    scene: &str,
    options: Options,
    script: Option<Script>,
    reason: &str,
    json: bool,
) -> Result<Engine> {
    let mut engine = Engine::new(load_scene(scene, &options)?, options);
    output::note(format_args!("There is no display ({reason}), so the demo of {scene} plays offscreen."));
    engine.attach(Graphics::for_stills(engine.options())?)?;
    let folder = picture_folder()?;
    let [before, after] = ["before.png", "after.png"].map(|name| folder.join(name));

    let camera = engine.camera();
    engine.apply(&Line::Camera { eye: camera.eye, target: camera.target })?;
    engine.apply(&Line::Screenshot(before.clone()))?;
    let script = script.unwrap_or_else(|| Script::of_lines("the demo", volley(&engine, camera)));
    script.play(&mut engine, None, json)?;
    engine.apply(&Line::Screenshot(after.clone()))?;
    output::note(format_args!("The pictures are in\n  {}\n  {}", before.display(), after.display()));
    Ok(engine)
}

/// In the current folder if that can be written to, and else among the temporary files.
fn picture_folder() -> Result<PathBuf> {
    let here = std::path::absolute(FOLDER).and_then(|folder| {
        fs::create_dir_all(&folder)?;
        tempfile::tempfile_in(&folder).map(|_| folder)
    });
    here.or_else(|_| tempfile::Builder::new().prefix(FOLDER).tempdir().map(tempfile::TempDir::keep))
        .context("cannot make a folder for the pictures; run this in a folder that you can write to")
}

/// Rockets and drill holes, spread over the middle of the picture, and then time for the dust to settle.
fn volley(engine: &Engine, camera: Camera) -> Vec<Line> {
    let size = engine.options().size;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let rays = std::iter::repeat_with(|| {
        camera.ray(size.map(|side| random.random_range(side / 6..=side * 5 / 6)), size)
    });
    let hits = rays.take(MAX_RAYS).filter_map(|direction| {
        let hit = engine.world().cast_ray(camera.eye, direction, f64::from(u16::MAX))?;
        (hit.entry.material != Material::Bedrock).then_some((direction, hit.distance))
    });

    let mut commands = Vec::new();
    for (index, (direction, distance)) in hits.take(SHOTS).enumerate() {
        // Holes grow with their distance, so that they show in a scene of any size.
        let (tool, share) = if index % 3 == 0 { (Tool::Drill, 0.025) } else { (Tool::Rocket, 0.05) };
        let radius = ((distance * share) as u32).clamp(1, 100);
        commands.extend([
            Command::Shoot { tool, origin: camera.eye, direction, radius },
            Command::Step(TICKS_BETWEEN_SHOTS),
        ]);
    }
    commands.push(Command::Step(5 * TICKS_PER_SECOND));
    commands.into_iter().map(Line::Command).collect()
}
