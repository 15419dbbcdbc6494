//! Opening a device, reading pictures back from it, and timing it.

mod gpu;
mod gpu_timer;
mod offscreen;
mod readback;

pub use gpu::Gpu;
pub(crate) use gpu_timer::GpuTimer;
pub use offscreen::Offscreen;
pub(crate) use readback::Readback;

use crate::RenderError;

/// Runs `create`, and returns the driver's complaint if memory ran out meanwhile. A browser cannot be waited for, and
/// reports that as an uncaptured error.
pub(crate) fn try_allocate<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Result<T, RenderError> {
    if cfg!(target_family = "wasm") {
        return Ok(create());
    }
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let created = create();
    match pollster::block_on(scope.pop()) {
        Some(error) => Err(RenderError::Driver(error.to_string())),
        None => Ok(created),
    }
}

/// A two-dimensional texture with one mip level and one sample a pixel.
pub(crate) fn create_texture(
    device: &wgpu::Device,
    label: &str,
    [width, height, layers]: [u32; 3],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub(crate) fn create_buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// The most bytes that a storage buffer may have.
pub(crate) fn largest_binding(device: &wgpu::Device) -> u64 {
    let limits = device.limits();
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !3
}
