//! Finds the OpenXR runtime, and opens wgpu on the Vulkan device that it chooses.

use std::ffi::CStr;
use std::mem::transmute;

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::{self, Handle};
use ejecta_render::{Gpu, wgpu};
use openxr as xr;
use wgpu::hal::api::Vulkan;

const NO_RUNTIME: &str = "--vr needs an OpenXR runtime. Install and start SteamVR, Meta Quest Link, WiVRn or Monado, \
    and make it the active one";
const NO_LOADER: &str = if cfg!(windows) {
    "put Khronos's openxr_loader.dll beside ejecta.exe"
} else {
    "install your system's package of it, such as libopenxr-loader1"
};

/// The newest that wgpu is written for.
const VULKAN_VERSION: u32 = vk::API_VERSION_1_3;

/// A runtime that has a headset, and the graphics that can draw for it.
pub(crate) struct Runtime {
    pub(super) instance: xr::Instance,
    pub(super) system: xr::SystemId,
    pub(super) binding: xr::vulkan::SessionCreateInfo,
    pub(super) graphics: (wgpu::Instance, Gpu),
}

impl Runtime {
    pub(crate) fn find() -> Result<Self> {
        // SAFETY: a library of the loader's name is taken to be the loader.
        let entry = unsafe { xr::Entry::load(&()) }
            .map_err(|_| anyhow!("{NO_RUNTIME}. The OpenXR loader is missing too: {NO_LOADER}"))?;
        let absent = |error| anyhow!("{NO_RUNTIME} ({error})");
        let (offered, mut wanted) =
            (entry.enumerate_extensions().map_err(absent)?, xr::ExtensionSet::default());
        ensure!(offered.khr_vulkan_enable2, "the OpenXR runtime cannot take pictures from Vulkan; update it");
        (wanted.khr_vulkan_enable2, wanted.ext_user_presence) = (true, offered.ext_user_presence);
        let application = xr::ApplicationInfo {
            application_name: "Ejecta",
            engine_name: "Ejecta",
            api_version: xr::Version::new(1, 0, 0),
            ..Default::default()
        };
        let instance = entry.create_instance(&application, &wanted, &[], &()).map_err(absent)?;
        let system = instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).map_err(|error| {
            anyhow!("the OpenXR runtime has no headset; connect one and switch it on ({error})")
        })?;
        // The specification demands this call before a session is made.
        instance.graphics_requirements::<xr::Vulkan>(system)?;
        let (binding, graphics) = open_vulkan(&instance, system).context("cannot open the headset's GPU")?;
        Ok(Self { instance, system, binding, graphics })
    }

    /// What the window has to draw with too.
    pub(crate) fn graphics(&self) -> (wgpu::Instance, Gpu) {
        self.graphics.clone()
    }
}

fn pointers(names: &[&CStr]) -> Vec<*const std::ffi::c_char> {
    names.iter().map(|name| name.as_ptr()).collect()
}

/// The runtime makes the instance and the device, as wgpu describes them, and adds what it needs itself.
fn open_vulkan(
    runtime: &xr::Instance,
    system: xr::SystemId,
) -> Result<(xr::vulkan::SessionCreateInfo, (wgpu::Instance, Gpu))> {
    // SAFETY: each handle comes from the call before, with the extensions and features that wgpu is then told of, and
    // wgpu alone destroys them. The two types of `vkGetInstanceProcAddr` differ only in which crate names the handles.
    unsafe {
        let entry = ash::Entry::load()?;
        let look_up = transmute::<vk::PFN_vkGetInstanceProcAddr, xr::sys::platform::VkGetInstanceProcAddr>(
            entry.static_fn().get_instance_proc_addr,
        );
        let (version, flags) =
            (entry.try_enumerate_instance_version()?.unwrap_or(0), wgpu::InstanceFlags::empty());
        let extensions = wgpu::hal::vulkan::Instance::desired_extensions(&entry, version, flags)?;
        let (application, names) =
            (vk::ApplicationInfo::default().api_version(VULKAN_VERSION), pointers(&extensions));
        let info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&names);
        let raw_instance = runtime
            .create_vulkan_instance(system, look_up, (&raw const info).cast())?
            .map_err(vk::Result::from_raw)?;
        let vulkan = ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(raw_instance as u64));
        let instance = wgpu::hal::vulkan::Instance::from_raw(
            entry,
            vulkan.clone(),
            version,
            0,
            None,
            extensions,
            flags,
            Default::default(),
            false,
            None,
        )?;

        let physical_device = runtime.vulkan_graphics_device(system, raw_instance)?;
        let physical = vk::PhysicalDevice::from_raw(physical_device as u64);
        let exposed = instance.expose_adapter(physical).context("wgpu cannot use it")?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: exposed.features & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: exposed.capabilities.limits.clone(),
            ..Default::default()
        };
        let families = vulkan.get_physical_device_queue_family_properties(physical);
        let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family =
            families.iter().position(|it| it.queue_flags.contains(needed)).context("it cannot draw")? as u32;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let extensions = exposed.adapter.required_device_extensions(descriptor.required_features);
        let mut features =
            exposed.adapter.physical_device_features(&extensions, descriptor.required_features);
        let names = pointers(&extensions);
        let info = features.add_to_device_create(
            vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names),
        );
        let raw_device = runtime
            .create_vulkan_device(system, look_up, physical_device, (&raw const info).cast())?
            .map_err(vk::Result::from_raw)?;
        let device = exposed.adapter.device_from_raw(
            ash::Device::load(vulkan.fp_v1_0(), vk::Device::from_raw(raw_device as u64)),
            None,
            &extensions,
            descriptor.required_features,
            &descriptor.required_limits,
            &descriptor.memory_hints,
            family,
            0,
        )?;

        let instance = wgpu::Instance::from_hal::<Vulkan>(instance);
        let adapter = instance.create_adapter_from_hal(exposed);
        let (device, queue) = adapter.create_device_from_hal(device, &descriptor)?;
        let binding = xr::vulkan::SessionCreateInfo {
            instance: raw_instance,
            physical_device,
            device: raw_device,
            queue_family_index: family,
            queue_index: 0,
        };
        Ok((binding, (instance, Gpu { adapter, device, queue })))
    }
}
