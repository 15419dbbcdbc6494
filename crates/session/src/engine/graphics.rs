//! The part of an engine that exists only when there is something to draw.

use std::time::Duration;

use anyhow::Result;
use ejecta_hull::{Batch, Update, VolumeId};
use ejecta_render::wgpu::TextureFormat;
use ejecta_render::{DrawPath, Effects, Gpu, Quality, Renderer};

use super::Options;
use super::faults::Faults;
use super::governor::{Governor, SCREEN_PERIOD};

pub struct Graphics {
    gpu: Gpu,
    path: DrawPath,
    pub(super) renderer: Renderer,
    pub(super) faults: Faults,
    /// The quality that was chosen. Without one, the governor chooses.
    pub(super) chosen: Option<Quality>,
    governor: Governor,
    pub(super) effects: Effects,
    /// Seconds of animation so far.
    pub(super) time: f64,
    /// Whether the shaders of effects are yet to be compiled, ahead of the first shot.
    pub(super) needs_warm_up: bool,
}

impl Graphics {
    /// For frames in real time: unless the options say otherwise, at the quality that proves to hold the frame rate.
    pub fn new(gpu: Gpu, options: &Options) -> Self {
        let path = options.draw_path.unwrap_or_else(|| DrawPath::for_adapter(&gpu.adapter.get_info()));
        Self {
            faults: Faults::watch(&gpu.device),
            renderer: Renderer::with_draw_path(&gpu.device, &gpu.queue, path),
            chosen: options.quality,
            governor: Governor::new(Quality::for_adapter(&gpu.adapter.get_info())),
            effects: Effects::default(),
            time: 0.0,
            needs_warm_up: true,
            gpu,
            path,
        }
    }

    /// For frames that are to be compared: at one quality throughout, the usual one for the adapter unless chosen.
    pub fn steady(gpu: Gpu, options: &Options) -> Self {
        let quality = options.quality.unwrap_or_else(|| Quality::for_adapter(&gpu.adapter.get_info()));
        Self { chosen: Some(quality), ..Self::new(gpu, options) }
    }

    /// For pictures and films, where looks matter more than speed.
    pub fn for_stills(options: &Options) -> Result<Self> {
        let gpu = Gpu::open(options.adapter.as_deref())?;
        let quality = options.quality.unwrap_or_else(|| Quality::for_stills(&gpu.adapter.get_info()));
        Ok(Self { chosen: Some(quality), needs_warm_up: false, ..Self::new(gpu, options) })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn draw_path(&self) -> DrawPath {
        self.path
    }

    pub fn quality(&self) -> Quality {
        self.chosen.unwrap_or(self.governor.choice().0)
    }

    /// The share of the screen's width and height at which frames are drawn.
    pub fn render_scale(&self) -> f32 {
        if self.chosen.is_some() { 1.0 } else { self.governor.choice().1 }
    }

    /// Compiles all that frames of this format can need, so that none has to wait.
    pub fn compile_pipelines(&mut self, format: TextureFormat) {
        self.renderer.compile_pipelines(format);
    }

    /// Lets automatic quality take note of a frame that came `interval` after the last, where `period` is allowed.
    pub(super) fn adapt(&mut self, interval: Duration, period: Duration) {
        if self.chosen.is_none() {
            let scaled = |time: Duration| {
                time.mul_f64(SCREEN_PERIOD.div_duration_f64(period.max(Duration::from_millis(1))))
            };
            self.governor.observe(interval, self.renderer.gpu_time().map(scaled));
        }
    }

    /// What the last finished frame took on the GPU, if the adapter can tell.
    pub fn gpu_time(&self) -> Option<Duration> {
        self.renderer.gpu_time()
    }

    /// Returns the bytes that were sent.
    pub(super) fn upload(&mut self, batch: &Batch) -> Result<u64> {
        let before = self.renderer.stats().uploaded_bytes;
        self.faults.check()?;
        self.renderer.apply(batch)?;
        Ok(self.renderer.stats().uploaded_bytes - before)
    }

    pub(super) fn remove(&mut self, volumes: impl Iterator<Item = VolumeId>) -> Result<()> {
        Ok(self.renderer.apply(&Batch::new(volumes.map(Update::RemoveVolume).collect()))?)
    }
}
