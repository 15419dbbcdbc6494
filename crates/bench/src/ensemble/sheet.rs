//! The contact sheet: a strip of frames for each demolition.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};
use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_octree::{Model, Region};
use ejecta_render::{Camera, Frame, Gpu, Offscreen, Quality, Renderer, Transform};
use ejecta_sim::{Pose, World};

const FRAME_SIZE: [u32; 2] = [320, 240];
/// A strip shows the moments by which these shares of all the falling had happened.
const PROGRESS: [f64; 6] = [0.0, 0.15, 0.4, 0.65, 0.9, 1.0];

/// Every model of a world, with its pose. Trees share their cells, so it is small.
struct Moment {
    models: Vec<(Model, Pose)>,
    /// How far all the mass has moved by then, in kg · voxels, roughly.
    travel: f64,
}

pub(super) struct Film {
    scene: Region,
    moments: Vec<Moment>,
}

impl Default for Film {
    fn default() -> Self {
        Self { scene: Region::WORLD, moments: Vec::new() }
    }
}

impl Film {
    pub(super) fn of(scene: Region, world: &World) -> Self {
        let mut film = Self { scene, moments: Vec::new() };
        film.add(world);
        film
    }

    pub(super) fn add(&mut self, world: &World) {
        let bodies = world.bodies().map(|body| (body.model().clone(), body.pose()));
        let momenta =
            world.bodies().map(|body| body.mass() * f64::from(glam::Vec3::from(body.velocity()).length()));
        let travel = self.moments.last().map_or(0.0, |last| last.travel) + momenta.sum::<f64>();
        self.moments.push(Moment {
            models: bodies.chain([(world.model().clone(), Pose::IDENTITY)]).collect(),
            travel,
        });
    }

    fn at(&self, progress: f64) -> Option<&Moment> {
        let last = self.moments.last()?;
        self.moments
            .iter()
            .find(|moment| progress < 1.0 && moment.travel >= progress * last.travel)
            .or(Some(last))
    }
}

pub(super) struct Sheet {
    gpu: Gpu,
    /// Rows of RGBA pixels.
    pixels: Vec<u8>,
}

impl Sheet {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { gpu: Gpu::open(None)?, pixels: Vec::new() })
    }

    pub(super) fn add(&mut self, film: &Film) -> Result<()> {
        let moments = PROGRESS.iter().filter_map(|&progress| film.at(progress));
        let frames = moments.map(|moment| self.draw(moment, film.scene)).collect::<Result<Vec<_>>>()?;
        let row_bytes = 4 * FRAME_SIZE[0] as usize;
        for row in 0..FRAME_SIZE[1] as usize {
            frames.iter().for_each(|frame| self.pixels.extend(&frame[row * row_bytes..][..row_bytes]));
        }
        Ok(())
    }

    fn draw(&self, moment: &Moment, scene: Region) -> Result<Vec<u8>> {
        let (mut hull, mut renderer) =
            (Hull::new(0, Mode::Greedy), Renderer::new(&self.gpu.device, &self.gpu.queue));
        let volumes = || (0..).map(VolumeId).zip(moment.models.iter().rev());
        volumes().for_each(|(volume, (model, _))| hull.add_volume(volume, model));
        hull.finish()?.iter().try_for_each(|batch| renderer.apply(batch))?;
        for (volume, (_, pose)) in volumes().skip(1) {
            renderer.set_transform(volume, Transform::rigid(pose.rotation, pose.translation()));
        }
        let mut frame = Frame::new(Camera::orbiting(scene, FRAME_SIZE, 0.9, 0.3), FRAME_SIZE);
        (frame.quality, frame.lod) = (Quality::Medium, false);
        let picture = Offscreen::new(&self.gpu, FRAME_SIZE)?;
        renderer.render(&frame, picture.view());
        Ok(picture.read()?)
    }

    pub(super) fn write(&self, path: &Path) -> Result<()> {
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let width = FRAME_SIZE[0] * PROGRESS.len() as u32;
        let mut encoder =
            png::Encoder::new(BufWriter::new(file), width, self.pixels.len() as u32 / 4 / width);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.pixels)?;
        Ok(writer.finish()?)
    }
}
