//! Choosing an adapter.

use wgpu::{Adapter, AdapterInfo, Backend, DeviceType, DownlevelFlags, Instance, Surface};

use crate::RenderError;

/// An open device, for a caller that has none of its own.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter that was chosen.
    pub adapter: Adapter,
    /// The adapter's device, with timestamp queries if the adapter has them.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter that works, for drawing offscreen. `name` is a part of its name, its back end (such as
    /// `dx12`), or the one and then the other, in any letter case.
    pub fn open(name: Option<&str>) -> Result<Self, RenderError> {
        // Looking for OpenGL is slow and noisy where there is no display, so it is the last resort.
        Self::open_on(&headless_instance(wgpu::Backends::PRIMARY), None, name)
            .or_else(|_| Self::open_on(&headless_instance(wgpu::Backends::all()), None, name))
    }

    /// As [`Self::open`], among the adapters of `instance` that can present to `surface`.
    pub fn open_on(
        instance: &Instance,
        surface: Option<&Surface>,
        name: Option<&str>,
    ) -> Result<Self, RenderError> {
        let mut adapters = usable_adapters(instance);
        adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        if adapters.is_empty() {
            return Err(RenderError::NoAdapter);
        }
        let wanted = name.unwrap_or_default();
        let available = adapters.iter().map(|adapter| full_name(&adapter.get_info())).collect();
        adapters.retain(|adapter| {
            let info = adapter.get_info();
            is_named(&info.name, info.backend, wanted)
        });
        // A broken driver can list an adapter and then fail to open it.
        let mut first_failure = None;
        for adapter in adapters {
            match pollster::block_on(Self::open_adapter(adapter)) {
                Ok(gpu) => return Ok(gpu),
                Err(error) => _ = first_failure.get_or_insert(error),
            }
        }
        Err(first_failure.unwrap_or(RenderError::UnknownAdapter { wanted: wanted.to_owned(), available }))
    }

    /// Opens an adapter that the caller has chosen. This is the way in a browser, where nothing may block.
    pub async fn open_adapter(adapter: Adapter) -> Result<Self, RenderError> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("ejecta"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| RenderError::Driver(error.to_string()))?;
        Ok(Gpu { adapter, device, queue })
    }

    /// The adapters that can draw, fastest first.
    pub fn list() -> Vec<AdapterInfo> {
        usable_adapters(&headless_instance(wgpu::Backends::all())).iter().map(Adapter::get_info).collect()
    }

    /// Blocks until all that has been submitted has finished.
    pub fn wait(&self) -> Result<(), RenderError> {
        match self.device.poll(wgpu::PollType::wait_indefinitely()) {
            Ok(_) => Ok(()),
            Err(error) => Err(RenderError::Driver(error.to_string())),
        }
    }
}

fn full_name(adapter: &AdapterInfo) -> String {
    format!("{} {}", adapter.name, adapter.backend)
}

/// One card may be listed under several back ends, with the same name in each.
fn is_named(name: &str, backend: Backend, wanted: &str) -> bool {
    let (name, wanted) = (name.to_lowercase(), wanted.to_lowercase());
    let before_backend =
        wanted.strip_suffix(backend.to_str()).filter(|rest| rest.is_empty() || rest.ends_with(' '));
    name.contains(&wanted) || before_backend.is_some_and(|rest| name.contains(rest.trim_end()))
}

/// wgpu's environment variables, such as `WGPU_BACKEND`, override `backends`.
fn headless_instance(backends: wgpu::Backends) -> Instance {
    Instance::new(
        wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() }
            .with_env(),
    )
}

fn usable_adapters(instance: &Instance) -> Vec<Adapter> {
    let needed = DownlevelFlags::VERTEX_STORAGE
        | DownlevelFlags::BASE_VERTEX
        | DownlevelFlags::COMPARISON_SAMPLERS
        | DownlevelFlags::COMPUTE_SHADERS
        | DownlevelFlags::INDIRECT_EXECUTION;
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        let slowness = match info.device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        };
        (slowness, info.backend == Backend::Gl)
    });
    adapters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_back_end_tells_apart_two_adapters_of_one_name() {
        let chosen = |wanted| {
            [Backend::Vulkan, Backend::Dx12].map(|it| is_named("NVIDIA GeForce RTX 4070", it, wanted))
        };
        assert_eq!([chosen(""), chosen("geforce rtx")], [[true; 2]; 2]);
        assert_eq!([chosen("DX12"), chosen("GeForce dx12")], [[false, true]; 2]);
        assert_eq!([chosen("radeon dx12"), chosen("4070dx12")], [[false; 2]; 2]);
    }
}
