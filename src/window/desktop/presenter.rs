//! A bare window for a caller that runs its own loop of frames.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use ejecta_render::wgpu;
use ejecta_session::engine::{Graphics, Options};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::WindowId;

use super::screen::Screen;

/// How long to wait for events while the window cannot be drawn to.
const PAUSE: Duration = Duration::from_millis(20);

/// Shows frames as fast as they come, without waiting for vsync.
pub(crate) struct Presenter {
    // Before the event loop, which must outlive its window.
    screen: Screen,
    event_loop: EventLoop<()>,
    size: [u32; 2],
}

impl Presenter {
    /// Opens a window of `options.size`, and graphics that draw to it.
    pub(crate) fn open(options: &Options) -> Result<(Self, Graphics)> {
        let mut event_loop = crate::window::connect().map_err(|reason| {
            anyhow!("there is no display ({reason}); leave out --window to run offscreen")
        })?;
        let mut opener = Opener { options, screen: None };
        let mut screen = loop {
            event_loop.pump_app_events(Some(PAUSE), &mut opener);
            if let Some(screen) = opener.screen.take() {
                break screen?;
            }
        };
        screen.window.set_resizable(false);
        let graphics = Graphics::steady(screen.gpu.clone(), options);
        // A window manager may have its own idea of the size.
        event_loop.pump_app_events(Some(PAUSE), &mut Watcher { screen: &mut screen, closed: false });
        Ok((Self { size: screen.size().unwrap_or(options.size), screen, event_loop }, graphics))
    }

    /// The size of its pictures, in pixels.
    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Has `draw` fill the next picture and shows it. Waits while the window is minimised.
    pub(crate) fn frame(&mut self, draw: impl FnOnce(&wgpu::TextureView) -> Result<()>) -> Result<()> {
        let mut patience = Duration::ZERO;
        let canvas = loop {
            let mut watcher = Watcher { screen: &mut self.screen, closed: false };
            self.event_loop.pump_app_events(Some(patience), &mut watcher);
            if watcher.closed {
                bail!("the window was closed before the run was over");
            }
            match self.screen.acquire()? {
                Some(canvas) => break canvas,
                None => patience = PAUSE,
            }
        };
        ensure!(
            canvas.size == self.size,
            "the window was resized, so its frames cannot be compared; run it again"
        );
        draw(&canvas.view)?;
        self.screen.present(canvas);
        Ok(())
    }
}

struct Opener<'a> {
    options: &'a Options,
    screen: Option<Result<Screen>>,
}

impl ApplicationHandler for Opener<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let size = winit::dpi::PhysicalSize::<u32>::from(self.options.size);
        self.screen = Some(Screen::open(event_loop, self.options, size.into(), false, None));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

struct Watcher<'a> {
    screen: &'a mut Screen,
    closed: bool,
}

impl ApplicationHandler for Watcher<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.closed = true,
            WindowEvent::Resized(size) => self.screen.resize(size),
            _ => {}
        }
    }
}
