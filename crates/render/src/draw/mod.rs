//! Turning what is visible into passes and draw calls.

mod instances;
mod layouts;
mod light_lists;
mod list;
mod pass;
mod pipelines;
mod post_process;
mod scene;
mod shadows;
mod sprites;
mod uniforms;

pub(crate) use pass::{Passes, RenderTexture, size_of_view};
pub(crate) use post_process::PostProcess;
pub(crate) use scene::{Counts, ScenePass, Sources};
pub(crate) use shadows::{Casters, Shadows};
pub(crate) use uniforms::FrameUniforms;

use wgpu::util::DeviceExt;
use wgpu::{Buffer, Device, Queue, TextureFormat};

use layouts::Layouts;
use pipelines::Pipelines;

/// The format of linear HDR colour, before tone mapping.
pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A draw has as many quads as 16-bit indices reach, less one: some back ends take the last index for primitive
/// restart.
const QUADS_PER_DRAW: u32 = (1 << 14) - 1;

/// The device, layouts, pipeline cache and index buffer that all passes share.
pub(crate) struct Context {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    /// The index buffer with two triangles for each of [`QUADS_PER_DRAW`] quads.
    quad_indices: Buffer,
}

impl Context {
    pub(crate) fn new(device: &Device, queue: &Queue) -> Self {
        let indices: Vec<u16> = (0..QUADS_PER_DRAW as u16)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        let quad_indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quad indices"),
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        let layouts = Layouts::new(device);
        Context {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(device, &layouts),
            layouts,
            quad_indices,
        }
    }
}
