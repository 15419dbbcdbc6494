//! The renderer's public API, and the order of a frame's passes.

use std::fmt;
use std::time::Duration;

use ejecta_hull::{Batch, MeshKey, VolumeId};
use rustc_hash::FxHashSet;
use wgpu::{Color, CommandEncoder, Device, LoadOp, Queue, RenderPass, TextureFormat, TextureView};

use crate::device::GpuTimer;
use crate::draw::{
    Casters, Context, Counts, DEPTH_FORMAT, HDR_FORMAT, Passes, PostProcess, RenderTexture, ScenePass,
    ShadowFrustum, Shadows, Sources, WHOLE_MAP, size_of_view,
};
use crate::projection::Projection;
use crate::store::{Caps, Overlay, Store};
use crate::visibility::Viewer;
use crate::{Camera, DrawPath, Frame, Quality, RenderError, Style, Target, Transform, View};

/// Pictures up to this size are supersampled. Larger ones have pixels small enough for one sample each.
const MOST_PIXELS_SUPERSAMPLED: u64 = 2560 * 1440;

/// Keeps meshes on the GPU, and draws them.
pub struct Renderer {
    context: Context,
    store: Store,
    caps: Caps,
    overlay: Overlay,
    shadows: Shadows,
    scene: ScenePass,
    mirrored: ScenePass,
    post_process: PostProcess,
    light: RenderTexture,
    depth: RenderTexture,
    /// The finished picture, if it is smaller than the caller's.
    small: RenderTexture,
    reflection: RenderTexture,
    reflection_depth: RenderTexture,
    timer: Option<GpuTimer>,
}

/// Counts of memory and of work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bytes of quads that have been sent to the GPU so far.
    pub uploaded_bytes: u64,
    /// Bytes of quads that are on the GPU now.
    pub gpu_bytes: u64,
    /// Bytes of the buffers that hold those quads.
    pub reserved_bytes: u64,
    /// Quads that the last frame drew for the camera. One of which a single triangle was drawn counts as half.
    pub quads_drawn: u64,
    /// Whether the GPU has yet to say how much of the last frame it culled. Until it has finished that frame,
    /// `quads_drawn` and `shadow_quads` are those of an earlier one.
    pub counts_are_stale: bool,
    /// Draw calls that the last frame made for the camera.
    pub draws: u64,
    /// Quads that the last frame would have drawn with frustum culling alone.
    pub quads_in_frustum: u64,
    /// Quads that the last frame drew into shadow maps: none, if nothing had changed.
    pub shadow_quads: u64,
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Renderer").field("stats", &self.stats()).finish_non_exhaustive()
    }
}

impl Renderer {
    /// An empty renderer. Pipelines and textures are made when a frame first needs them, but see
    /// [`Self::compile_pipelines`].
    pub fn new(device: &Device, queue: &Queue) -> Self {
        Self::with_draw_path(device, queue, DrawPath::for_adapter(&device.adapter_info()))
    }

    /// An empty renderer that takes this path whatever the adapter, so that one driver can test what another gets.
    pub fn with_draw_path(device: &Device, queue: &Queue, path: DrawPath) -> Self {
        let context = Context::new(device, queue, path);
        Renderer {
            store: Store::new(),
            caps: Caps::new(),
            overlay: Overlay::default(),
            shadows: Shadows::default(),
            scene: ScenePass::new(&context),
            mirrored: ScenePass::new(&context),
            post_process: PostProcess::new(),
            light: RenderTexture::new("light", HDR_FORMAT),
            depth: RenderTexture::new("depth", DEPTH_FORMAT),
            small: RenderTexture::new("small picture", TextureFormat::Rgba8Unorm),
            reflection: RenderTexture::new("reflection", HDR_FORMAT),
            reflection_depth: RenderTexture::new("reflection's depth", DEPTH_FORMAT),
            timer: GpuTimer::new(device, queue),
            context,
        }
    }

    /// Makes every pipeline that [`Self::render`] can need for pictures of this format, in any view and quality. Call it
    /// while loading, so that no frame has to wait for one.
    #[doc(alias("warm_up", "precompile"))]
    pub fn compile_pipelines(&mut self, picture: TextureFormat) {
        self.context.compile_pipelines(picture);
    }

    /// Uploads a batch's meshes, and frees those that it replaces or removes. Not between [`Self::prepare`] and the
    /// submission of what it prepared.
    ///
    /// # Errors
    /// [`RenderError::OutOfMemory`] if the device is full, or if the quads would pass 2 GiB. The meshes that did not
    /// fit are missing; the rest of the batch has been applied.
    #[doc(alias = "upload")]
    pub fn apply(&mut self, batch: &Batch) -> Result<(), RenderError> {
        self.store.apply(&mut self.context.pool, batch)
    }

    /// Places a volume, before or after its meshes arrive, until a batch removes it. The world cannot be moved.
    pub fn set_transform(&mut self, volume: VolumeId, transform: Transform) {
        if volume != VolumeId::WORLD {
            self.store.pose(volume, |volume| volume.transform = transform);
        }
    }

    /// Sets how a volume is drawn, before or after its meshes arrive, until a batch removes it.
    pub fn set_style(&mut self, volume: VolumeId, style: Style) {
        self.store.pose(volume, |volume| volume.style = style);
    }

    /// Replaces what [`View::Load`](crate::View::Load) shows: for a voxel of each 8³ brick, load over rating. A
    /// brick that is named twice shows the greater load, and one that is not named shows none.
    pub fn set_loads(&mut self, loads: impl IntoIterator<Item = ([i32; 3], f32)>) {
        self.overlay.set_loads(loads.into_iter());
    }

    /// The coarse meshes of the world that `frame` would use, the most urgent first, for
    /// [`Hull::request_coarse`](ejecta_hull::Hull::request_coarse). Until one arrives, finer ones are drawn.
    #[doc(alias = "wanted_lods")]
    pub fn wanted_coarse(&self, frame: &Frame) -> Vec<MeshKey> {
        let frame = &frame.scaled(frame.size);
        let projection = Projection::new(&frame.camera, frame.size);
        let projections =
            [Some(projection), frame.mirror_height().map(|height| projection.reflected(height))];
        let cameras = projections
            .into_iter()
            .flatten()
            .map(|it| Viewer::for_camera(&it, frame, &self.store.world().cells));
        let frusta = ShadowFrustum::all_for(frame, &projection, &self.store, &self.context.device);
        let viewers = cameras.chain(frusta.iter().map(|frustum| frustum.viewer(WHOLE_MAP)));
        let mut wanted = Vec::new();
        for more in viewers.map(|viewer| viewer.wanted_coarse(&self.store)).filter(|more| !more.is_empty()) {
            let earlier: FxHashSet<_> = wanted.iter().copied().collect();
            wanted.extend(more.into_iter().filter(|key| !earlier.contains(key)));
        }
        wanted
    }

    /// Draws the whole of `frame` into `picture`, and submits the work. `picture` must be a render attachment with
    /// one sample a pixel, viewed whole and in its texture's own format. Where its size is not `frame.size`, as just
    /// after a window was resized, the picture's counts.
    pub fn render(&mut self, frame: &Frame, picture: &TextureView) {
        self.render_eyes(frame, &[(frame.camera, picture)]);
    }

    /// As [`Self::render`], from several cameras that are close together, each into a picture of its own. What they share,
    /// such as the shadow maps, is made once, for `frame.camera`, which belongs between them. Give the pictures one size.
    #[doc(alias("stereo", "vr", "multiview"))]
    pub fn render_eyes(&mut self, frame: &Frame, eyes: &[(Camera, &TextureView)]) {
        let (device, mut timer) = (self.context.device.clone(), self.timer.take());
        // The eyes use the same buffers, so each is submitted before the next is prepared.
        for (index, &(camera, picture)) in eyes.iter().enumerate() {
            let (mut encoder, is_last) =
                (device.create_command_encoder(&Default::default()), index + 1 == eyes.len());
            timer.iter_mut().for_each(|timer| timer.continues = !is_last);
            let passes = &mut Passes { encoder: &mut encoder, timer: timer.as_mut() };
            if index == 0 {
                self.prepare_shared(passes, &frame.scaled(size_of_view(picture)));
            }
            self.record(passes, &Frame { camera, ..frame.clone() }, picture);
            timer.iter().filter(|_| is_last).for_each(|timer| timer.read_later(&device, &mut encoder));
            self.context.queue.submit([encoder.finish()]);
        }
        self.timer = timer;
    }

    fn record(&mut self, passes: &mut Passes, frame: &Frame, picture: &TextureView) {
        let (frame, device) = (&frame.scaled(size_of_view(picture)), self.context.device.clone());
        let small = (frame.size != size_of_view(picture))
            .then(|| self.small.in_format(picture.texture().format()).sized(&device, frame.size));
        let finished = small.as_ref().unwrap_or(picture);

        let samples = self.samples_a_side(frame);
        let size = frame.size.map(|side| side * samples);
        let light = frame.is_detailed().then(|| self.light.sized(&device, size));
        let (colour, depth) = (light.as_ref().unwrap_or(finished), self.depth.sized(&device, size));
        let target = Target { is_blank: true, ..Target::new(colour.texture().format(), DEPTH_FORMAT) };
        self.prepare_eye(passes, frame, samples, &target);
        let attachments = (Some((colour, Color::BLACK)), Some((&depth, LoadOp::Clear(0.0))));
        self.scene.draw(&mut passes.begin(
            "scene",
            attachments.0,
            attachments.1,
            light.is_none() && small.is_none(),
        ));
        if let Some(light) = &light {
            self.post_process.run(
                &mut self.context,
                passes,
                self.scene.frame_group(),
                [light, &depth],
                finished,
                small.is_none(),
            );
        }
        if let Some(small) = &small {
            PostProcess::upscale(&mut self.context, passes, self.scene.frame_group(), [small, picture]);
        }
    }

    /// Gets `frame` ready for [`Self::draw`] in a pass that `target` describes. Uploads, culling, shadows and
    /// reflections go into `encoder`, which must be submitted before the next call.
    pub fn prepare(&mut self, encoder: &mut CommandEncoder, frame: &Frame, target: Target) {
        let passes = &mut Passes { encoder, timer: None };
        self.prepare_shared(passes, frame);
        self.prepare_eye(passes, frame, 1, &target);
    }

    /// Draws what was last prepared. It changes the pass's pipeline, its bind groups 0 and 1, its vertex buffer 0 and
    /// its index buffer. Draw opaque things of your own before it, and translucent ones after, with
    /// [`Target::view_projection`].
    pub fn draw(&self, pass: &mut RenderPass) {
        self.scene.draw(pass);
    }

    /// The optional last step for a host whose pass drew into `Rgba16Float` with one sample a pixel: adds ambient
    /// occlusion and bloom, maps tones and smooths edges, from that pass's `light` and `depth` into `picture`. The
    /// first two must be bindable as textures, and all three be of one size.
    #[doc(alias("post_process", "tone_map"))]
    pub fn finish(
        &mut self,
        encoder: &mut CommandEncoder,
        light: &TextureView,
        depth: &TextureView,
        picture: &TextureView,
    ) {
        let passes = &mut Passes { encoder, timer: None };
        self.post_process.run(
            &mut self.context,
            passes,
            self.scene.frame_group(),
            [light, depth],
            picture,
            true,
        );
    }

    /// Memory so far, and the work of the last frame.
    pub fn stats(&self) -> Stats {
        let usage = self.context.pool.usage();
        let Counts { triangles, is_final, draws, quads_in_frustum } = self.scene.counts();
        let (shadow_triangles, are_shadows_final) = self.shadows.triangles();
        Stats {
            uploaded_bytes: usage.uploaded,
            gpu_bytes: usage.resident,
            reserved_bytes: usage.reserved,
            quads_drawn: triangles.div_ceil(2),
            counts_are_stale: !(is_final && are_shadows_final),
            draws,
            quads_in_frustum,
            shadow_quads: shadow_triangles / 2,
        }
    }

    /// The GPU's time for the newest [`Self::render`] that is known to have finished. `None` before that, if its
    /// timestamps were bad, and on a device without [`wgpu::Features::TIMESTAMP_QUERY`].
    pub fn gpu_time(&self) -> Option<Duration> {
        self.timer.as_ref()?.latest()
    }

    fn samples_a_side(&self, frame: &Frame) -> u32 {
        let [width, height] = frame.size.map(u64::from);
        let fits = 2 * width.max(height) <= self.context.device.limits().max_texture_dimension_2d.into();
        let wanted = frame.is_detailed() && frame.quality == Quality::High;
        if wanted && fits && width * height <= MOST_PIXELS_SUPERSAMPLED { 2 } else { 1 }
    }

    fn prepare_shared(&mut self, passes: &mut Passes, frame: &Frame) {
        let projection = Projection::new(&frame.camera, frame.size);
        self.store.date_fresh_meshes(frame.time);
        self.store.cluster_previews(&self.context.pool);
        self.store.place_moved_volumes(&mut self.context.pool, frame.view == View::Normals);
        self.caps.update(&mut self.context.pool, frame.cutaway.zip(frame.world), &self.store);

        let dirty_bounds = &self.store.take_dirty_bounds();
        let frusta = ShadowFrustum::all_for(frame, &projection, &self.store, &self.context.device);
        let casters = Casters { store: &self.store, caps: &self.caps, dirty_bounds };
        self.shadows.update(&mut self.context, passes, &casters, frusta);
    }

    fn prepare_eye(&mut self, passes: &mut Passes, frame: &Frame, samples: u32, target: &Target) {
        let projection = Projection::new(&frame.camera, frame.size.map(|side| side * samples));
        let sources = Sources { frame, store: &self.store, caps: &self.caps, shadows: &self.shadows };
        let reflection = frame.mirror_height().map(|height| {
            let projection = projection.reflected(height);
            let [colour, depth] = [&mut self.reflection, &mut self.reflection_depth]
                .map(|it| it.sized(&self.context.device, projection.size));
            let target = Target::new(HDR_FORMAT, DEPTH_FORMAT);
            self.mirrored.prepare_reflection(&mut self.context, passes, sources, &projection, &target);
            let attachments = (Some((&colour, Color::TRANSPARENT)), Some((&depth, LoadOp::Clear(0.0))));
            self.mirrored.draw(&mut passes.begin("reflection", attachments.0, attachments.1, false));
            colour
        });
        self.scene.prepare(
            &mut self.context,
            passes,
            sources,
            &mut self.overlay,
            (&projection, target),
            reflection.as_ref(),
        );
    }
}

#[cfg(test)]
mod tests;
