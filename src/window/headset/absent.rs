//! What stands for the headset on macOS, which has neither Vulkan nor an OpenXR runtime.

use std::time::Duration;

use anyhow::{Error, Result, bail};
use ejecta_render::{Gpu, wgpu};
use ejecta_session::app::App;

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) enum Runtime {}

impl Runtime {
    pub(crate) fn find() -> Result<Self> {
        bail!("--vr needs an OpenXR runtime, and so Windows or Linux. Install SteamVR or Monado there")
    }

    pub(crate) fn graphics(&self) -> (wgpu::Instance, Gpu) {
        match *self {}
    }
}

pub(crate) enum Headset {}

impl Headset {
    pub(crate) fn open(runtime: Runtime) -> Result<Self> {
        match runtime {}
    }

    pub(crate) fn is_running(&self) -> bool {
        match *self {}
    }

    pub(crate) fn mirror(&self) -> &wgpu::TextureView {
        match *self {}
    }

    pub(crate) fn frame(&mut self, _: &mut App, _: Duration) -> Result<()> {
        match *self {}
    }

    pub(crate) fn close(self, _: &mut App) {
        match self {}
    }
}

pub(crate) fn is_lost(_: &Error) -> bool {
    false
}
