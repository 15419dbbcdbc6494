//! The part of an engine that exists only when there is something to draw.

use anyhow::Result;
use ejecta_hull::{Batch, Update, VolumeId};
use ejecta_render::{DrawPath, Effects, Gpu, Quality, Renderer};

use super::Options;

pub struct Graphics {
    gpu: Gpu,
    pub(super) renderer: Renderer,
    pub(super) quality: Quality,
    pub(super) effects: Effects,
    /// Seconds of animation so far.
    pub(super) time: f64,
    /// Whether the shaders of effects are yet to be compiled, ahead of the first shot.
    pub(super) needs_warm_up: bool,
}

impl Graphics {
    /// For frames in real time: unless the options say otherwise, at the quality that the adapter can keep up.
    pub fn new(gpu: Gpu, options: &Options) -> Self {
        let path = options.draw_path.unwrap_or_else(|| DrawPath::for_adapter(&gpu.adapter.get_info()));
        Self {
            renderer: Renderer::with_draw_path(&gpu.device, &gpu.queue, path),
            quality: options.quality.unwrap_or_else(|| Quality::for_adapter(&gpu.adapter.get_info())),
            effects: Effects::default(),
            time: 0.0,
            needs_warm_up: true,
            gpu,
        }
    }

    /// For pictures and films, where looks matter more than speed.
    pub fn for_stills(options: &Options) -> Result<Self> {
        let gpu = Gpu::open(options.adapter.as_deref())?;
        let quality = options.quality.unwrap_or_else(|| Quality::for_stills(&gpu.adapter.get_info()));
        Ok(Self { quality, needs_warm_up: false, ..Self::new(gpu, options) })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// The quality that the adapter can keep up.
    pub(super) fn automatic_quality(&self) -> Quality {
        Quality::for_adapter(&self.gpu.adapter.get_info())
    }

    /// What the last finished frame took on the GPU, if the adapter can tell.
    pub fn gpu_time(&self) -> Option<std::time::Duration> {
        self.renderer.gpu_time()
    }

    /// Returns the bytes that were sent.
    pub(super) fn upload(&mut self, batch: &Batch) -> Result<u64> {
        let before = self.renderer.stats().uploaded_bytes;
        self.renderer.apply(batch)?;
        Ok(self.renderer.stats().uploaded_bytes - before)
    }

    pub(super) fn remove(&mut self, volumes: impl Iterator<Item = VolumeId>) -> Result<()> {
        Ok(self.renderer.apply(&Batch::new(volumes.map(Update::RemoveVolume).collect()))?)
    }
}
