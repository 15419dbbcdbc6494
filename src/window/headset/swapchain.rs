//! A picture that is drawn with wgpu and shown by the runtime.

use ash::vk::{self, Handle};
use ejecta_render::{Gpu, wgpu};
use openxr as xr;
use wgpu::hal::api::Vulkan;
use wgpu::{TextureFormat, TextureUsages, TextureUses};

/// The renderer and egui both write sRGB themselves.
pub(crate) const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Draw into [`view`](Self::view), and then [`show`](Self::show) it. That is a copy, as a runtime wants its images to say
/// that they are sRGB, and as the window's mirror needs the picture after the runtime has it.
pub(super) struct Swapchain {
    pub(super) view: wgpu::TextureView,
    // Before `raw`, which owns them.
    images: Vec<wgpu::Texture>,
    raw: xr::Swapchain<xr::Vulkan>,
}

impl Swapchain {
    pub(super) fn new(
        session: &xr::Session<xr::Vulkan>,
        gpu: &Gpu,
        [width, height]: [u32; 2],
    ) -> xr::Result<Self> {
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT | xr::SwapchainUsageFlags::TRANSFER_DST,
            format: vk::Format::R8G8B8A8_SRGB.as_raw() as u32,
            sample_count: 1,
            width,
            height,
            face_count: 1,
            array_size: 1,
            mip_count: 1,
        })?;
        let theirs = wgpu::TextureDescriptor {
            label: Some("headset"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT.add_srgb_suffix(),
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let usage =
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::TEXTURE_BINDING;
        let ours = gpu.device.create_texture(&wgpu::TextureDescriptor { format: FORMAT, usage, ..theirs });
        let images =
            raw.enumerate_images()?.into_iter().map(|image| borrow(&gpu.device, image, &theirs)).collect();
        Ok(Self { view: ours.create_view(&Default::default()), images, raw })
    }

    pub(super) fn size(&self) -> [u32; 2] {
        [self.view.texture().width(), self.view.texture().height()]
    }

    /// Hands over what was drawn, for a layer of this frame.
    pub(super) fn show(&mut self, gpu: &Gpu) -> xr::Result<xr::SwapchainSubImage<'_, xr::Vulkan>> {
        let texture = &self.images[self.raw.acquire_image()? as usize];
        self.raw.wait_image(xr::Duration::INFINITE)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(
            self.view.texture().as_image_copy(),
            texture.as_image_copy(),
            texture.size(),
        );
        // OpenXR wants an image back in the layout of a colour attachment.
        let layout = wgpu::TextureTransition { texture, selector: None, state: TextureUses::COLOR_TARGET };
        encoder.transition_resources(std::iter::empty(), std::iter::once(layout));
        gpu.queue.submit([encoder.finish()]);
        self.raw.release_image()?;
        let extent = xr::Extent2Di { width: texture.width() as i32, height: texture.height() as i32 };
        Ok(xr::SwapchainSubImage::new()
            .swapchain(&self.raw)
            .image_rect(xr::Rect2Di { extent, ..Default::default() }))
    }
}

fn borrow(device: &wgpu::Device, image: u64, descriptor: &wgpu::TextureDescriptor) -> wgpu::Texture {
    let raw_descriptor = wgpu::hal::TextureDescriptor {
        label: descriptor.label,
        size: descriptor.size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: descriptor.dimension,
        format: descriptor.format,
        usage: TextureUses::COLOR_TARGET | TextureUses::COPY_DST,
        memory_flags: wgpu::hal::MemoryFlags::empty(),
        view_formats: Vec::new(),
    };
    // SAFETY: the runtime made the image on this device as described, and keeps it until its swapchain is dropped. With a
    // callback, wgpu does not destroy it.
    unsafe {
        let raw = device.as_hal::<Vulkan>().expect("the runtime's device is Vulkan's").texture_from_raw(
            vk::Image::from_raw(image),
            &raw_descriptor,
            Some(Box::new(|| {})),
            wgpu::hal::vulkan::TextureMemory::External,
        );
        device.create_texture_from_hal::<Vulkan>(raw, descriptor, TextureUses::UNINITIALIZED)
    }
}
