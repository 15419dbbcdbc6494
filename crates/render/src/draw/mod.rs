//! Turning what is visible into passes and draw calls.

mod batches;
mod cascades;
mod dynamic_buffer;
mod instances;
#[cfg(test)]
mod layout_check;
mod layouts;
mod light_lists;
mod list;
mod pass;
mod pipelines;
mod post_process;
mod pyramid;
mod scene;
mod shadows;
mod sprites;
mod uniforms;

pub(crate) use cascades::{ShadowFrustum, WHOLE_MAP};
pub(crate) use pass::{Passes, RenderTexture, size_of_view};
pub(crate) use post_process::PostProcess;
pub(crate) use scene::{Counts, ScenePass, Sources};
pub(crate) use shadows::{Casters, Shadows};
use uniforms::FrameUniforms;

use ejecta_shaders::Stage;
use wgpu::util::DeviceExt;
use wgpu::{Buffer, Device, Queue, TextureFormat};

use layouts::Layouts;
use pipelines::{Output, Pipelines, Program};

use crate::store::Pool;
use crate::{DrawPath, Target};

/// The format of linear HDR colour, before tone mapping.
pub(crate) const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// A draw has as many quads as 16-bit indices reach, less one: some back ends take the last index for primitive
/// restart.
const QUADS_PER_DRAW: u32 = (1 << 14) - 1;

/// The device, layouts, pipeline cache, pool of quads and index buffer that all passes share.
pub(crate) struct Context {
    pub(crate) device: Device,
    pub(crate) queue: Queue,
    pub(crate) path: DrawPath,
    pub(crate) pool: Pool,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    /// The index buffer with two triangles for each of [`QUADS_PER_DRAW`] quads.
    quad_indices: Buffer,
}

impl Context {
    pub(crate) fn new(device: &Device, queue: &Queue, path: DrawPath) -> Self {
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
            path,
            pool: Pool::new(device, queue, &layouts.quads, path),
            pipelines: Pipelines::new(device, &layouts),
            layouts,
            quad_indices,
        }
    }

    /// Makes every pipeline that a whole frame can need, in a picture of this format.
    pub(crate) fn compile_pipelines(&mut self, picture: TextureFormat) {
        let (plain, detailed) = (Target::new(picture, DEPTH_FORMAT), Target::new(HDR_FORMAT, DEPTH_FORMAT));
        let passes = [
            (Program::OF_PLAIN_SCENES, Output::scene(&plain, false)),
            (Program::OF_ALL_SCENES, Output::scene(&plain, false)),
            (Program::OF_DETAILED_SCENES, Output::scene(&detailed, true)),
            (Program::OF_ALL_SCENES, Output::scene(&detailed, true)),
            (&[Program::SHADOW, Program::ERASE_SHADOW], Output::SHADOW),
        ];
        for (programs, output) in passes {
            programs.iter().for_each(|&program| drop(self.pipelines.get(program, output)));
        }
        PostProcess::compile_pipelines(&mut self.pipelines, picture);
        if self.path == DrawPath::Gpu {
            self.pipelines.get(Program::SHADOW, Output::occluders(&plain));
            [Stage::Reduce, Stage::Batch].into_iter().for_each(|stage| drop(self.pipelines.kernel(stage)));
        }
    }
}
