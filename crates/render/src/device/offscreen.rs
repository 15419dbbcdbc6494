//! A picture that no window shows.

use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::{Gpu, create_buffer, create_texture, try_allocate};
use crate::RenderError;

/// The longest side of a picture, in pixels. At this size the passes of a frame already hold 2 GB.
const MAX_SIDE: u32 = 8192;

/// A texture to draw into and read back.
#[doc(alias("headless", "readback"))]
#[derive(Debug)]
pub struct Offscreen {
    gpu: Gpu,
    view: TextureView,
}

impl Offscreen {
    /// Refuses a `size` with a side of 0, or of more than 8,192 pixels or the device's limit.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, RenderError> {
        let limit = gpu.device.limits().max_texture_dimension_2d.min(MAX_SIDE);
        if size.iter().any(|side| !(1..=limit).contains(side)) {
            return Err(RenderError::PictureSize { size, limit });
        }
        let texture = try_allocate(&gpu.device, || {
            let extent = [size[0], size[1], 1];
            create_texture(
                &gpu.device,
                "picture",
                extent,
                TextureFormat::Rgba8Unorm,
                TextureUsages::COPY_SRC | TextureUsages::RENDER_ATTACHMENT,
            )
        })?;
        Ok(Offscreen { gpu: gpu.clone(), view: texture.create_view(&Default::default()) })
    }

    /// What to draw into. Its format is `Rgba8Unorm`.
    pub fn view(&self) -> &TextureView {
        &self.view
    }

    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }

    /// Waits for what has been drawn, and returns it as sRGB red, green, blue and alpha bytes, top row first.
    pub fn read(&self) -> Result<Vec<u8>, RenderError> {
        let Gpu { device, queue, .. } = &self.gpu;
        let texture = self.view.texture();
        let row = texture.width() * 4;
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(stride) * u64::from(texture.height());
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        let buffer = try_allocate(device, || create_buffer(device, "read-back", size, usage))?;

        let mut encoder = device.create_command_encoder(&Default::default());
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        queue.submit([encoder.finish()]);

        // Another thread that polls the same device may be the one to run the callback.
        let (sender, receiver) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |mapped| _ = sender.send(mapped));
        self.gpu.wait()?;
        let failed = |error: &dyn std::error::Error| RenderError::Driver(error.to_string());
        receiver.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let padded = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        Ok(padded.chunks(stride as usize).map(|padded| &padded[..row as usize]).collect::<Vec<_>>().concat())
    }
}
