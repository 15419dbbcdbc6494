//! Beginning render passes, and the textures between them.

use wgpu::{
    Color, CommandEncoder, Device, LoadOp, Operations, RenderPass, StoreOp, TextureFormat, TextureUsages,
    TextureView,
};

use crate::device::{GpuTimer, create_texture};

/// An encoder whose passes may be timed together.
pub(crate) struct Passes<'a> {
    pub(crate) encoder: &'a mut CommandEncoder,
    pub(crate) timer: Option<&'a mut GpuTimer>,
}

impl Passes<'_> {
    /// A pass of one dispatch, of so many workgroups across and down.
    pub(super) fn compute(
        &mut self,
        kernel: &wgpu::ComputePipeline,
        [frame, own]: [&wgpu::BindGroup; 2],
        [x, y]: [u32; 2],
    ) {
        let writes = self.timer.as_mut().and_then(|timer| timer.writes(false));
        let timestamp_writes = writes.map(|writes| wgpu::ComputePassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: None,
        });
        let mut pass =
            self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_pipeline(kernel);
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(1, own, &[]);
        pass.dispatch_workgroups(x, y, 1);
    }

    /// `is_last` ends the timed part of the frame.
    pub(crate) fn begin(
        &mut self,
        label: &str,
        colour: Option<(&TextureView, Color)>,
        depth: Option<(&TextureView, LoadOp<f32>)>,
        is_last: bool,
    ) -> RenderPass<'_> {
        let colour = colour.map(|(view, clear)| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: LoadOp::Clear(clear), store: StoreOp::Store },
        });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: if colour.is_some() { std::slice::from_ref(&colour) } else { &[] },
            depth_stencil_attachment: depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations { load, store: StoreOp::Store }),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.writes(is_last)),
            ..Default::default()
        })
    }
}

/// A texture that one pass draws into and another may read. It is made again when its size changes.
pub(crate) struct RenderTexture {
    label: &'static str,
    format: TextureFormat,
    usage: TextureUsages,
    view: Option<TextureView>,
}

impl RenderTexture {
    pub(crate) fn new(label: &'static str, format: TextureFormat) -> Self {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        RenderTexture { label, format, usage, view: None }
    }

    /// The same, for a compute shader to write and not for a pass: OpenGL cannot draw into all such formats.
    pub(super) fn for_storage(self) -> Self {
        RenderTexture { usage: TextureUsages::TEXTURE_BINDING | TextureUsages::STORAGE_BINDING, ..self }
    }

    /// The same texture in another format.
    pub(crate) fn in_format(&mut self, format: TextureFormat) -> &mut Self {
        self.view.take_if(|_| self.format != format);
        self.format = format;
        self
    }

    pub(crate) fn sized(&mut self, device: &Device, size: [u32; 2]) -> TextureView {
        self.view.take_if(|view| size_of_view(view) != size);
        let create = || {
            create_texture(device, self.label, [size[0], size[1], 1], self.format, self.usage)
                .create_view(&Default::default())
        };
        self.view.get_or_insert_with(create).clone()
    }
}

pub(crate) fn size_of_view(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
