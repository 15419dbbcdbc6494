//! The two ways of culling and drawing.

use wgpu::{AdapterInfo, DeviceType};

/// Which kind of driver a renderer's work is divided for. Either runs on any driver, and both draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawPath {
    /// The CPU lists the meshes in view. The GPU culls those that are hidden, and draws the rest in a few calls.
    Gpu,
    /// A triangle costs more to draw than to cull, so the CPU culls each one, and each mesh has its own calls.
    Software,
}

impl DrawPath {
    /// Every path.
    pub const ALL: &[Self] = &[Self::Gpu, Self::Software];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gpu => "gpu",
            Self::Software => "software",
        }
    }

    /// The faster one on this kind of adapter.
    pub fn for_adapter(adapter: &AdapterInfo) -> Self {
        if adapter.device_type == DeviceType::Cpu { Self::Software } else { Self::Gpu }
    }
}
