//! Frames for the screen, which never wait for meshes, and pictures, which do.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use ejecta_octree::Region;
use ejecta_render::wgpu::TextureView;
use ejecta_render::{Bar, Camera, Offscreen, Transform, View};
use ejecta_scenes::CaveCode;
use ejecta_sim::TICKS_PER_SECOND;
use glam::DVec3;

use super::governor::SCREEN_PERIOD;
use super::{Engine, Graphics, effects, outlines, rigging};
use crate::picture::Picture;

const NO_GRAPHICS: &str = "there is no graphics adapter to draw with";
/// What is framed when the world is empty: a patch of ground.
const EMPTY_STAGE: Region = Region { min: [-32, 0, -32], max: [32, 16, 32] };

/// What to draw, and from where.
#[derive(Clone, Copy)]
pub struct FrameParams {
    pub size: [u32; 2],
    pub camera: Camera,
    pub view: View,
    /// The share of `size` at which it is drawn, to be stretched.
    pub render_scale: f32,
    /// Where bodies are drawn between the tick before (0) and the last one (1).
    pub tick_fraction: f32,
    /// Time since the last frame, by which particles move on.
    pub seconds: f32,
    /// Where the player's lamp is.
    pub lamp: Option<[f64; 3]>,
    /// The height from which the world is cut away.
    pub cutaway: Option<i32>,
    /// Where a figure marks the player's feet.
    pub marker: Option<[f64; 3]>,
    /// The table that the world stands on.
    pub table: Option<Region>,
    /// Whether blasts shake the camera.
    pub shake: bool,
    /// Whether clouds and ripples stand still.
    pub calm: bool,
}

impl FrameParams {
    /// The world as it is at its last tick.
    pub fn new(size: [u32; 2], camera: Camera, view: View) -> Self {
        Self {
            size,
            camera,
            view,
            render_scale: 1.0,
            tick_fraction: 1.0,
            seconds: 0.0,
            lamp: None,
            cutaway: None,
            marker: None,
            table: None,
            shake: false,
            calm: false,
        }
    }
}

/// What a frame is drawn for: one camera with its picture, or the two of a headset.
#[derive(Clone, Copy)]
pub struct Eyes<'a> {
    pub pictures: &'a [(Camera, &'a TextureView)],
    /// What the viewer sees of themselves.
    pub hands: &'a [Bar],
    /// The time that their display allows a frame.
    pub period: Duration,
}

impl<'a> Eyes<'a> {
    pub fn of_screen(picture: &'a [(Camera, &'a TextureView); 1]) -> Self {
        Self { pictures: picture, hands: &[], period: SCREEN_PERIOD }
    }
}

impl Engine {
    /// The last `camera` line, or else the view that the scene opens with.
    pub fn camera(&self) -> Camera {
        let saved = || self.scene.player.as_ref().map(|player| Camera::new(player.eye, player.target));
        let composed = || {
            self.scene
                .viewpoint
                .as_ref()
                .map(|view| Camera::new(view.eye.map(f64::from), view.target.map(f64::from)))
        };
        self.direction
            .camera()
            .or_else(saved)
            .or_else(composed)
            .unwrap_or_else(|| Camera::framing(self.extent(), self.options.size))
    }

    /// The box around the standing world.
    pub fn extent(&self) -> Region {
        self.simulation.world().model().tree.bounding_box().unwrap_or(EMPTY_STAGE)
    }

    /// The frame of a script's pictures: from its last `camera` line, or else with the whole scene in it.
    pub fn still_frame(&mut self) -> FrameParams {
        let (size, view) = (self.options.size, self.options.view);
        if let Some(camera) = self.direction.camera() {
            return FrameParams {
                lamp: self.is_underground(camera.eye).then_some(camera.eye),
                ..FrameParams::new(size, camera, view)
            };
        }
        let standing = self.simulation.world().model().tree.bounding_box();
        // A body's tree spans where it stood, so a building that has fallen is still framed.
        let fallen = self.simulation.world().bodies().map(|body| body.model().tree.bounds());
        self.framed = self.framed.into_iter().chain(standing).chain(fallen).reduce(|a, b| a.union(b));
        let camera = self.direction.with_lens(Camera::framing(self.framed.unwrap_or(EMPTY_STAGE), size));
        // From outside, a cave is a plain block until its roof is taken off. The exact view is left exact.
        let cutaway = (self.scene.cave.is_some() && view != View::Normals).then_some(CaveCode::CUT_HEIGHT);
        FrameParams { cutaway, ..FrameParams::new(size, camera, view) }
    }

    fn is_underground(&self, eye: [f64; 3]) -> bool {
        let under_a_roof = || {
            self.simulation.world().model().tree.cast_ray(eye, [0.0, 1.0, 0.0], f64::from(i16::MAX)).is_some()
        };
        self.scene.cave.is_some() && under_a_roof()
    }

    /// Moves particles and water on.
    pub fn animate(&mut self, seconds: f32) {
        if let Some(graphics) = &mut self.graphics {
            graphics.time += f64::from(seconds);
            graphics.effects.advance(seconds, &self.simulation.world().model().tree);
        }
    }

    /// Whether time can pass without anything moving, particles included.
    pub fn is_still(&self) -> bool {
        self.simulation.world().is_settled()
            && self.graphics.as_ref().is_none_or(|graphics| graphics.effects.is_still())
    }

    /// Whether the `load` view is waiting for its colours, or for newer ones.
    pub fn is_surveying_loads(&self) -> bool {
        self.loads.is_surveying()
    }

    /// Draws the meshes that [`Self::pump`] has brought by now, and submits the frame to the GPU.
    pub fn draw(&mut self, target: &TextureView, frame: &FrameParams) -> Result<()> {
        self.draw_for(Eyes::of_screen(&[(frame.camera, target)]), frame)
    }

    fn draw_for(&mut self, eyes: Eyes, frame: &FrameParams) -> Result<()> {
        self.animate(frame.seconds);
        self.place_volumes(frame.tick_fraction);
        for &(camera, _) in eyes.pictures {
            self.request_distant_meshes(&FrameParams { camera, ..*frame })?;
        }
        if let (View::Load, Some(graphics)) = (frame.view, &mut self.graphics) {
            self.loads.poll(
                self.simulation.world(),
                frame.camera.eye,
                &mut graphics.renderer,
                &*self.options.host,
            )?;
        }
        self.render(eyes, frame)
    }

    /// As [`Self::draw`], at the render scale of automatic quality. That learns from `interval`, the time since the last
    /// frame, which is `None` while frames are held back on purpose.
    pub fn draw_adaptively(
        &mut self,
        eyes: Eyes,
        frame: &FrameParams,
        interval: Option<Duration>,
    ) -> Result<()> {
        let graphics = self.graphics.as_mut().context(NO_GRAPHICS)?;
        // Frames of another view, or of a scene that is still loading, say nothing about the shaded picture.
        if let Some(interval) =
            interval.filter(|_| frame.view == View::Shaded && self.meshes.hull.backlog() == 0)
        {
            graphics.adapt(interval, eyes.period);
        }
        let render_scale = if frame.view == View::Shaded { graphics.render_scale() } else { 1.0 };
        self.draw_for(eyes, &FrameParams { render_scale, ..*frame })
    }

    /// Waits until the GPU has every mesh that a frame needs, at the level of detail that it needs it.
    pub fn prepare(&mut self, frame: &FrameParams) -> Result<()> {
        self.finish()?;
        self.place_volumes(frame.tick_fraction);
        self.request_distant_meshes(frame)?;
        if let (View::Load, Some(graphics)) = (frame.view, &mut self.graphics) {
            self.loads.finish(
                self.simulation.world(),
                frame.camera.eye,
                &mut graphics.renderer,
                &*self.options.host,
            )?;
        }
        self.finish()
    }

    /// Draws a frame offscreen, with every mesh up to date.
    pub fn picture(&mut self, frame: &FrameParams) -> Result<Picture> {
        let target = Offscreen::new(self.graphics.as_ref().context(NO_GRAPHICS)?.gpu(), frame.size)?;
        self.prepare(frame)?;
        self.render(Eyes::of_screen(&[(frame.camera, target.view())]), frame)?;
        Ok(Picture { size: frame.size, rgba: target.read()? })
    }

    pub fn screenshot(&mut self, path: &Path, frame: &FrameParams) -> Result<()> {
        self.picture(frame)?.write_png(path, &*self.options.host)
    }

    fn place_volumes(&mut self, tick_fraction: f32) {
        let Some(graphics) = &mut self.graphics else { return };
        // Both lists are sorted by body, and most bodies lie where they did.
        let mut placed = self.meshes.placed.iter().peekable();
        for now @ (body, [previous, pose]) in &self.meshes.shown.poses {
            while placed.next_if(|(other, _)| other < body).is_some() {}
            if previous != pose || placed.peek() != Some(&now) {
                let pose = previous.interpolate(pose, tick_fraction);
                graphics.renderer.set_transform(*body, Transform::rigid(pose.rotation, pose.translation()));
            }
        }
        self.meshes.placed.clone_from(&self.meshes.shown.poses);
        self.blueprints.place(&mut graphics.renderer);
    }

    fn request_distant_meshes(&mut self, frame: &FrameParams) -> Result<()> {
        let description = self.describe(frame)?;
        let wanted = self.graphics.as_mut().context(NO_GRAPHICS)?.renderer.wanted_coarse(&description);
        self.meshes.hull.request_coarse(self.simulation.world().model(), &wanted);
        Ok(())
    }

    fn render(&mut self, eyes: Eyes, frame: &FrameParams) -> Result<()> {
        let mut description = self.describe(frame)?;
        let graphics = self.graphics.as_mut().context(NO_GRAPHICS)?;
        let pictures: Vec<_> = eyes
            .pictures
            .iter()
            .map(|&(camera, picture)| (shaken(camera, frame, graphics), picture))
            .collect();
        let seconds_ago = f64::from(1.0 - frame.tick_fraction) / f64::from(TICKS_PER_SECOND);
        let projectiles: Vec<_> = self
            .simulation
            .world()
            .bombs()
            .iter()
            .map(|bomb| effects::projectile(bomb, seconds_ago))
            .collect();
        graphics.effects.set_scorches(
            self.simulation.world().scorches().iter().map(|scorch| (scorch.centre, scorch.radius)),
        );
        let bodies = self.simulation.world().bodies();
        graphics.effects.set_body_scorches(bodies.flat_map(|body| {
            body.scorches().iter().map(|scorch| (body.id().into(), scorch.centre, scorch.radius))
        }));
        if frame.view == View::Load && !self.loads.has_loads {
            // Blue would say that all is at ease. With no tree to show, this view is grey.
            description.view = View::Nodes;
        } else {
            description.world = Some(&self.simulation.world().model().tree);
        }
        if graphics.needs_warm_up && graphics.renderer.stats().gpu_bytes > 0 {
            graphics.needs_warm_up = false;
            let (effects, mut warm_up) =
                (ejecta_render::Effects::rehearsal(&frame.camera), description.clone());
            warm_up.effects = Some(&effects);
            graphics.renderer.render_eyes(&warm_up, &pictures);
        }
        description.effects = Some(&graphics.effects);
        description.projectiles = &projectiles;
        let mut bars = rigging::bars(&self.meshes.shown, self.simulation.world(), frame.tick_fraction);
        bars.extend(eyes.hands);
        description.bars = &bars;
        let is_outlined = frame.view == View::Physics;
        let strokes = is_outlined
            .then(|| outlines::strokes(self.simulation.world(), frame.camera.eye, frame.tick_fraction));
        description.strokes = strokes.as_deref().unwrap_or_default();
        graphics.renderer.render_eyes(&description, &pictures);
        graphics.faults.check()
    }

    /// A frame as the renderer takes it, less the parts that it borrows.
    fn describe<'a>(&self, frame: &FrameParams) -> Result<ejecta_render::Frame<'a>> {
        let graphics = self.graphics.as_ref().context(NO_GRAPHICS)?;
        graphics.faults.check()?;
        let mut description = ejecta_render::Frame::new(shaken(frame.camera, frame, graphics), frame.size);
        description.view = frame.view;
        description.quality = graphics.quality();
        description.render_scale = frame.render_scale;
        description.culling = self.options.cull;
        description.lod = self.options.lod;
        description.time = if frame.calm && frame.view == View::Shaded { 0.0 } else { graphics.time };
        description.environment.hour = self.direction.hour;
        description.environment.water_level = self.world().settings().water_level;
        description.environment.underground =
            frame.cutaway.is_none() && self.is_underground(frame.camera.eye);
        description.environment.table = frame.table;
        description.lamp = frame.lamp;
        description.cutaway = frame.cutaway;
        description.marker = frame.marker;
        Ok(description)
    }
}

/// A camera as the blasts have moved it, if the frame lets them.
fn shaken(mut camera: Camera, frame: &FrameParams, graphics: &Graphics) -> Camera {
    if frame.shake {
        let moved = |point| (DVec3::from(point) + DVec3::from(graphics.effects.shake())).to_array();
        (camera.eye, camera.target) = (moved(camera.eye), moved(camera.target));
    }
    camera
}
