//! The window and the surface that frames are drawn to.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use ejecta_render::Gpu;
use ejecta_render::wgpu::{self, CurrentSurfaceTexture};
use ejecta_session::engine::Options;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Icon, Window};

/// A surface that has failed so often in a row, which takes some seconds, will not come back.
const MOST_FAILURES: u32 = 100;

/// The rest is left to the title bar and the desktop's own panels.
const MOST_OF_MONITOR: f64 = 0.9;

pub(crate) struct Screen {
    pub(crate) window: Arc<Window>,
    pub(crate) gpu: Gpu,
    instance: wgpu::Instance,
    /// Missing after it was lost, until it can be made again.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    size: Option<[u32; 2]>,
    /// Attempts in a row at which the surface gave an error.
    failures: u32,
}

/// A picture to draw in and then hand to [`Screen::present`].
pub(crate) struct Canvas {
    texture: wgpu::SurfaceTexture,
    pub(crate) view: wgpu::TextureView,
    pub(crate) size: [u32; 2],
}

/// What to mend after asking a surface for a picture.
#[derive(Debug, PartialEq, Eq)]
enum Repair {
    Nothing,
    Configuration,
    Surface,
}

impl Screen {
    /// Opens a window, on the `given` graphics or else on an adapter that can draw to it.
    pub(crate) fn open(
        event_loop: &ActiveEventLoop,
        options: &Options,
        size: Size,
        vsync: bool,
        given: Option<(wgpu::Instance, Gpu)>,
    ) -> Result<Self> {
        let [width, height] = options.size;
        let (side, pixels) = ejecta_hud::window_icon();
        let attributes = Window::default_attributes()
            .with_title("Ejecta")
            .with_window_icon(Icon::from_rgba(pixels, side, side).ok())
            .with_inner_size(size);
        // It is Wayland's app id and X11's class, by which a desktop groups windows and finds their icon.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "ejecta", "ejecta");
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let (instance, gpu) = given.unzip();
        let instance = instance.unwrap_or_else(|| {
            let display = Box::new(event_loop.owned_display_handle());
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display))
        });
        // Without a driver there is no surface either, and the search for an adapter has the better advice.
        let surface = instance.create_surface(window.clone());
        let gpu = gpu
            .map_or_else(|| Gpu::open_on(&instance, surface.as_ref().ok(), options.adapter.as_deref()), Ok)?;
        let surface = surface.context("cannot draw to the window")?;

        let Some(mut configuration) = surface.get_default_config(&gpu.adapter, width, height) else {
            bail!(
                "{} cannot draw to this window; choose another from `--adapter list`",
                gpu.adapter.get_info().name
            );
        };
        // egui blends in gamma space, and the renderer encodes for either kind.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        configuration.format =
            plain.into_iter().find(|format| formats.contains(format)).unwrap_or(configuration.format);
        configuration.present_mode =
            if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        let size = drawable_size(window.inner_size(), gpu.device.limits().max_texture_dimension_2d);
        Ok(Self {
            window,
            gpu,
            instance,
            surface: Some(surface),
            configuration,
            is_configured: false,
            size,
            failures: 0,
        })
    }

    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Takes the size from the window's events. On X11, asking the window is slow, and panics once it is destroyed.
    pub(crate) fn resize(&mut self, size: PhysicalSize<u32>) {
        self.size = drawable_size(size, self.gpu.device.limits().max_texture_dimension_2d);
    }

    /// The size of the next picture, unless there is nothing to draw on.
    pub(crate) fn size(&self) -> Option<[u32; 2]> {
        self.size
    }

    /// The next picture. There is none while the window is minimised or hidden, or its surface is being mended.
    pub(crate) fn acquire(&mut self) -> Result<Option<Canvas>> {
        let Some(size) = self.size else { return Ok(None) };
        let (texture, repair) = match self.next_texture(size) {
            Ok(answer) => {
                self.failures = 0;
                triage(answer)
            }
            Err(error) if self.failures == MOST_FAILURES => {
                return Err(error.context("cannot draw to the window"));
            }
            Err(_) => {
                self.failures += 1;
                (None, Repair::Surface)
            }
        };
        self.is_configured = repair == Repair::Nothing;
        if repair == Repair::Surface {
            self.surface = None;
        }
        Ok(texture.map(|texture| Canvas {
            view: texture.texture.create_view(&Default::default()),
            texture,
            size,
        }))
    }

    fn next_texture(&mut self, size: [u32; 2]) -> Result<CurrentSurfaceTexture> {
        let surface = match &self.surface {
            Some(surface) => surface,
            None => self.surface.insert(self.instance.create_surface(self.window.clone())?),
        };
        let device = &self.gpu.device;
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            checked(device, || surface.configure(device, &self.configuration))?;
        }
        checked(device, || surface.get_current_texture())
    }

    pub(crate) fn present(&mut self, canvas: Canvas) {
        // The notice makes Wayland pace the frames to the display.
        if self.configuration.present_mode == wgpu::PresentMode::AutoVsync {
            self.window.pre_present_notify();
        }
        self.is_configured &= checked(&self.gpu.device, || self.gpu.queue.present(canvas.texture)).is_ok();
    }
}

/// Returns the error of a call on a surface, which can go at any moment, where wgpu would panic.
fn checked<T>(device: &wgpu::Device, call: impl FnOnce() -> T) -> Result<T> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let value = call();
    pollster::block_on(scope.pop()).map_or(Ok(value), |error| Err(anyhow!("{error}")))
}

/// The size to open the sandbox with. One that was asked for is in pixels. The usual one is in points, so that it is as
/// large on a dense display as on another, and it fits the monitor.
pub(crate) fn opening_size(
    event_loop: &ActiveEventLoop,
    [width, height]: [u32; 2],
    was_asked_for: bool,
) -> Size {
    if was_asked_for {
        return PhysicalSize::new(width, height).into();
    }
    // Wayland names no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    fitted(LogicalSize::new(width, height).cast(), monitor.map(|it| it.size().to_logical(it.scale_factor())))
        .into()
}

fn fitted(wanted: LogicalSize<f64>, monitor: Option<LogicalSize<f64>>) -> LogicalSize<f64> {
    let room = monitor
        .map(|monitor| MOST_OF_MONITOR * (monitor.width / wanted.width).min(monitor.height / wanted.height));
    let share = room.filter(|&share| share > 0.0 && share < 1.0).unwrap_or(1.0);
    LogicalSize::new((wanted.width * share).round(), (wanted.height * share).round())
}

fn drawable_size(window: PhysicalSize<u32>, largest: u32) -> Option<[u32; 2]> {
    (window.width > 0 && window.height > 0).then(|| [window.width.min(largest), window.height.min(largest)])
}

fn triage(answer: CurrentSurfaceTexture) -> (Option<wgpu::SurfaceTexture>, Repair) {
    match answer {
        CurrentSurfaceTexture::Success(texture) => (Some(texture), Repair::Nothing),
        CurrentSurfaceTexture::Suboptimal(texture) => (Some(texture), Repair::Configuration),
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, Repair::Nothing),
        CurrentSurfaceTexture::Outdated => (None, Repair::Configuration),
        CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => (None, Repair::Surface),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minimised_window_has_nothing_to_draw_on_and_a_huge_one_is_capped() {
        assert_eq!(drawable_size(PhysicalSize::new(0, 0), 8192), None);
        assert_eq!(drawable_size(PhysicalSize::new(640, 0), 8192), None);
        assert_eq!(drawable_size(PhysicalSize::new(11_520, 2160), 8192), Some([8192, 2160]));
    }

    #[test]
    fn the_usual_window_shrinks_to_fit_a_small_monitor_and_keeps_its_shape() {
        let on = |monitor: Option<(f64, f64)>| {
            fitted(LogicalSize::new(1280.0, 720.0), monitor.map(Into::into)).into()
        };
        let sizes: [(f64, f64); 4] =
            [Some((1280.0, 720.0)), Some((2560.0, 1440.0)), Some((0.0, 0.0)), None].map(on);
        assert_eq!(sizes, [(1152.0, 648.0), (1280.0, 720.0), (1280.0, 720.0), (1280.0, 720.0)]);
    }

    #[test]
    fn a_lost_surface_is_made_again_an_outdated_one_configured_and_a_hidden_one_left() {
        assert_eq!(triage(CurrentSurfaceTexture::Lost), (None, Repair::Surface));
        assert_eq!(triage(CurrentSurfaceTexture::Outdated), (None, Repair::Configuration));
        assert_eq!(triage(CurrentSurfaceTexture::Occluded), (None, Repair::Nothing));
    }
}
