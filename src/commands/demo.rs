//! What the sandbox does when there is no display: it shoots at the scene, and leaves two pictures.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ejecta_formats::script::Line;
use ejecta_octree::Material;
use ejecta_render::Camera;
use ejecta_session::engine::{Engine, Graphics, Options};
use ejecta_sim::{Command, TICKS_PER_SECOND, Tool};
use glam::{DVec3, Vec3Swizzles};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::load_scene_for;
use crate::output;
use crate::script::Script;

const FOLDER: &str = "ejecta-demo";
/// How many rays look for something to shoot at. A scene may fill little of the picture.
const SURVEY_RAYS: usize = 20_000;
const PEAKS: usize = 2;
/// The shots at a peak, each with how far to its side it is aimed, in radii. Stone outlasts rockets alone.
const FELLING: [(Tool, f64); 6] = [
    (Tool::Rocket, -0.4),
    (Tool::Rocket, 0.4),
    (Tool::Drill, -0.4),
    (Tool::Drill, 0.4),
    (Tool::Drill, -0.3),
    (Tool::Rocket, 0.0),
];
const SCATTERED_SHOTS: usize = 15;
const TICKS_BETWEEN_SHOTS: u32 = 5;

/// Plays `script`, or else a volley at what the opening view shows. Returns the engine as that left it.
pub(super) fn play(
    scene: &str,
    options: Options,
    script: Option<Script>,
    reason: &str,
    json: bool,
) -> Result<Engine> {
    let mut engine = Engine::new(load_scene_for(script.as_ref(), scene, &options)?, options);
    output::note(format_args!("There is no display ({reason}), so the demo of {scene} plays offscreen."));
    engine.attach(Graphics::for_stills(engine.options())?)?;
    let folder = picture_folder()?;
    let [before, after] = ["before.png", "after.png"].map(|name| folder.join(name));

    let camera = engine.camera();
    engine.apply(&Line::Camera { eye: camera.eye, target: camera.target })?;
    engine.apply(&Line::Screenshot(before.clone()))?;
    let script = script.unwrap_or_else(|| Script::of_lines("the demo", volley(&engine, camera)));
    script.play(&mut engine, &mut Default::default(), json)?;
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

/// Bursts at the tallest things in view, shots all over the rest, and then time for the dust to settle.
fn volley(engine: &Engine, camera: Camera) -> Vec<Line> {
    let (eye, size) = (DVec3::from(camera.eye), engine.options().size);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let rays = (0..SURVEY_RAYS).map(|_| camera.ray(size.map(|side| random.random_range(0..side)), size));
    let hits =
        rays.filter_map(|direction| engine.world().cast_ray(camera.eye, direction, f64::from(u16::MAX)));
    let in_view: Vec<DVec3> =
        hits.filter(|hit| hit.entry.material != Material::Bedrock).map(|hit| hit.point.into()).collect();

    // Holes grow with their distance, so that they show in a scene of any size.
    let reach = |target: DVec3| (eye.distance(target) * 0.06).clamp(2.0, 100.0);
    let at_the_waist = |peak: DVec3| {
        let waist = peak.with_y(peak.y * 0.45);
        let sideways = (waist - eye).cross(DVec3::Y).normalize_or_zero() * reach(waist);
        FELLING.map(|(tool, share)| (tool, waist + sideways * share))
    };
    let scattered = std::iter::zip(
        [Tool::Drill, Tool::Rocket, Tool::Rocket].into_iter().cycle(),
        in_view.iter().copied(),
    );
    let shots = peaks(&in_view).into_iter().flat_map(at_the_waist).chain(scattered.take(SCATTERED_SHOTS));
    let commands = shots.filter(|&(_, target)| target != eye).flat_map(|(tool, target)| {
        let radius = (reach(target) * if tool == Tool::Drill { 0.7 } else { 1.0 }) as u32;
        [
            Command::Shoot { tool, origin: camera.eye, direction: (target - eye).into(), radius },
            Command::Step(TICKS_BETWEEN_SHOTS),
        ]
    });
    commands.chain([Command::Step(8 * TICKS_PER_SECOND)]).map(Line::Command).collect()
}

/// The highest few of `points` that stand well apart.
fn peaks(points: &[DVec3]) -> Vec<DVec3> {
    let mut peaks: Vec<DVec3> = Vec::new();
    for _ in 0..PEAKS {
        let apart = points
            .iter()
            .filter(|point| peaks.iter().all(|peak| peak.xz().distance(point.xz()) > peak.y / 2.0));
        let highest = apart.max_by(|a, b| a.y.total_cmp(&b.y));
        peaks.extend(highest);
    }
    peaks
}
