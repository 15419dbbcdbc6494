//! Frames on the fastest adapter, at 1280x720: a moving preview, and the inside of a cave.

use std::array::from_fn;
use std::f64::consts::TAU;

use anyhow::{Context, Result, ensure};
use ejecta_hull::{Hull, Mode, Options, VolumeId};
use ejecta_octree::{Builder, Model, Orientation, Region};
use ejecta_render::{Camera, Frame, Gpu, Offscreen, Renderer, Style, Transform, View};
use ejecta_scenes::CaveCode;

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;

const SIZE: [u32; 2] = [1280, 720];
const BLUEPRINT: VolumeId = VolumeId(1);

/// A renderer, and a hull that meshes on the calling thread.
struct Stage<'a> {
    gpu: &'a Gpu,
    picture: Offscreen,
    hull: Hull,
    renderer: Renderer,
}

impl<'a> Stage<'a> {
    fn new(gpu: &'a Gpu, mode: Mode, volume: VolumeId, model: &Model) -> Result<Self> {
        let (picture, renderer) = (Offscreen::new(gpu, SIZE)?, Renderer::new(&gpu.device, &gpu.queue));
        let mut stage = Stage { gpu, picture, hull: Hull::new(0, mode), renderer };
        stage.mesh_and_upload(volume, model)?;
        Ok(stage)
    }

    fn mesh_and_upload(&mut self, volume: VolumeId, model: &Model) -> Result<()> {
        self.hull.add_volume(volume, model);
        Ok(self.hull.finish()?.iter().try_for_each(|batch| self.renderer.apply(batch))?)
    }

    /// Seconds until the GPU has finished.
    fn whole_frame(&mut self, frame: &Frame) -> Result<f64> {
        let (seconds, finished) = timed(|| {
            self.renderer.render(frame, self.picture.view());
            self.gpu.wait()
        });
        Ok(finished.map(|()| seconds)?)
    }
}

/// The main thread's part of a frame in which a preview moves and turns, beside sending a cube for each of its
/// voxels every frame.
pub(crate) fn preview(bench: &Bench) -> Result<Vec<Row>> {
    let castle = Workload::scene("castle")?;
    let Workload { name, model } = bench.files.first().unwrap_or(&castle);
    let bounds = model.tree.bounding_box().with_context(|| format!("{name} is empty"))?;
    let reach = bounds.size()[0].max(bounds.size()[2]) + 16;
    let frame = Frame::new(
        Camera::framing(Region::new([-reach, 0, -reach], [reach, bounds.max[1], reach]), SIZE),
        SIZE,
    );

    let gpu = Gpu::open(None)?;
    let mut kept = Stage::new(&gpu, Mode::Greedy, BLUEPRINT, model)?;
    let mut rebuilt = Stage::new(&gpu, Mode::Naive, BLUEPRINT, model)?;
    let uploaded = kept.renderer.stats().uploaded_bytes;
    // The mean of all eight orientations, as some take fewer draw calls than others.
    let turn_around = |stage: &mut Stage, rebuild: bool| -> Result<f64> {
        let seconds = (0..8).map(|step| {
            let placed =
                Transform::oriented(Orientation { turns: step % 4, mirror: step >= 4 }, [step.into(), 0, 0]);
            let (seconds, meshed) = timed(|| {
                let meshed = if rebuild { stage.mesh_and_upload(BLUEPRINT, model) } else { Ok(()) };
                stage.renderer.set_style(BLUEPRINT, Style::Preview);
                stage.renderer.set_transform(BLUEPRINT, placed);
                stage.renderer.render(&frame, stage.picture.view());
                meshed
            });
            gpu.wait()?;
            meshed.map(|()| seconds)
        });
        Ok(seconds.sum::<Result<f64>>()? / 8.0)
    };
    let [ours] = race(bench.rounds, [&mut || turn_around(&mut kept, false)])?;
    // A software driver takes seconds to draw each frame of the cubes.
    let theirs = turn_around(&mut rebuilt, true)?;
    ensure!(kept.renderer.stats().uploaded_bytes == uploaded, "moving the preview uploaded meshes");
    ensure_alike(&kept, &rebuilt)?;
    let row = Row::new(format!("main thread, frame with a preview: {name}"), Unit::Seconds, ours);
    Ok(vec![row.beside("a cube a voxel each frame", theirs).target(Target::TimesBetter(100.0))])
}

/// Each cube's hidden sides can show on the hundredth of a pixel that quads grow.
fn ensure_alike(hull: &Stage, cubes: &Stage) -> Result<()> {
    let (ours, theirs) = (hull.picture.read()?, cubes.picture.read()?);
    let differ = |(ours, theirs): &(&[u8], &[u8])| ours.iter().zip(*theirs).any(|(a, b)| a.abs_diff(*b) > 1);
    let different = ours.chunks(4).zip(theirs.chunks(4)).filter(differ).count();
    ensure!(different * 100 < ours.len() / 4, "the cubes and the hull differ in {different} pixels");
    Ok(())
}

/// A look around from where the player starts, by lamplight.
pub(crate) fn cave(bench: &Bench) -> Result<Vec<Row>> {
    const HEADINGS: u32 = 4;
    let scene = ejecta_scenes::cave(&CaveCode::from_seed(1));
    let eye = scene.viewpoint.context("a cave has a place to start")?.eye.map(f64::from);
    let gpu = Gpu::open(None)?;
    let mut hull = Stage::new(&gpu, Mode::Greedy, VolumeId::WORLD, &scene.model)?;
    let mut cubes = Stage::new(&gpu, Mode::Naive, VolumeId::WORLD, &exposed_voxels(&scene.model))?;

    let look_around = |stage: &mut Stage, view: View, culling: bool| -> Result<f64> {
        let seconds = (0..HEADINGS).map(|heading| {
            let (sin, cos) = (0.3 + TAU * f64::from(heading) / f64::from(HEADINGS)).sin_cos();
            let mut frame = Frame::new(Camera::new(eye, [eye[0] + sin, eye[1], eye[2] + cos]), SIZE);
            (frame.view, frame.culling, frame.lamp, frame.environment.underground) =
                (view, culling, Some(eye), true);
            stage.whole_frame(&frame)
        });
        Ok(seconds.sum::<Result<f64>>()? / f64::from(HEADINGS))
    };
    look_around(&mut hull, View::Normals, true)?;
    look_around(&mut cubes, View::Normals, true)?;
    ensure_alike(&hull, &cubes)?;

    let [ours, theirs] = race(
        bench.rounds.min(3),
        [&mut || look_around(&mut hull, View::Shaded, true), &mut || {
            look_around(&mut cubes, View::Shaded, false)
        }],
    )?;
    let row = Row::new("frame inside a cave", Unit::Seconds, ours);
    Ok(vec![row.beside("a cube an exposed voxel", theirs).target(Target::TimesBetter(20.0))])
}

/// The voxels that have a face toward air inside the model's box. The cave's outer skin is left out, as no player
/// sees it.
fn exposed_voxels(model: &Model) -> Model {
    let mut exposed = Builder::new();
    let bounds = model.tree.bounding_box().unwrap_or(Region::WORLD);
    for (cell, mesh) in ejecta_hull::build(model, Options::default(), 1) {
        for quad in mesh.surface() {
            let min = from_fn(|axis| 32 * cell[axis] + i32::from(quad.min()[axis]));
            let voxels = Region::new(min, from_fn(|axis| min[axis] + i32::from(quad.size()[axis])));
            if voxels.translated(quad.direction().offset()).intersects(bounds) {
                voxels.points().for_each(|voxel| exposed.set(voxel, quad.id()));
            }
        }
    }
    Model::new(exposed.finish(), model.palette.clone())
}
