//! The event loop: feeds the window's events to the app, and draws it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ejecta_hud::Hud;
use ejecta_session::app::{App, Request};
use ejecta_session::controls::Action;
use ejecta_session::engine::Graphics;
use ejecta_session::keyboard::Keyboard;
use signal_hook::consts::{SIGINT, SIGTERM};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, WindowId};

use super::overlay::Overlay;
use super::screen::Screen;
use super::{cursor, input};
use crate::window::Output;

/// The time between frames while the window is in the background or cannot be drawn to.
const IDLE_FRAME: Duration = Duration::from_millis(40);

/// A frame that was asked for this long ago is not coming, and the app goes on without it.
const OVERDUE: Duration = Duration::from_secs(1);

/// Runs the app in a window until it quits, and then keeps its work. Xlib ends the program at once if it loses its
/// server, so for that, as for a kill, there is only the rolling recovery save.
pub(in crate::window) fn run(event_loop: EventLoop<()>, app: App, vsync: bool, output: Output) -> Result<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends the program at once.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    // A terminal that is closed may hang up twice, so a second one is no reason to give up the work.
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no handler. The call tells whether `nohup` has had it ignored already.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        signal_hook::flag::register(libc::SIGHUP, Arc::clone(&interrupted))?;
    }
    let mut shell =
        Shell { app, vsync, output, display: None, interrupted, is_shut_down: false, outcome: Ok(()) };
    // wgpu may panic when its device is lost, and that must not cost the player their work.
    let ran = panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut shell)));
    shell.fail_on(match ran {
        Ok(ran) => ran.context("the connection to the display broke"),
        Err(_) => Err(anyhow!("the window had to close, for the reason above")),
    });
    shell.shut_down();
    shell.outcome
}

struct Shell {
    app: App,
    vsync: bool,
    output: Output,
    display: Option<Display>,
    /// Set by a signal, such as that of Ctrl+C in the terminal.
    interrupted: Arc<AtomicBool>,
    is_shut_down: bool,
    outcome: Result<()>,
}

/// All that exists only once there is a window.
struct Display {
    screen: Screen,
    overlay: Overlay,
    hud: Hud,
    keyboard: Keyboard,
    motion: input::Motion,
    title: String,
    holds_cursor: bool,
    last_frame: Instant,
    frame_ended: Instant,
    was_drawn: bool,
}

impl Shell {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let engine = &mut self.app.game.engine;
        let mut screen = Screen::open(event_loop, engine.options(), self.vsync)?;
        let [width, height] = engine.options().size;
        if screen.window.scale_factor() >= 2.0 && [width, height] == crate::host::options().size {
            // In the pixels of a dense display, the usual size would be a quarter of a usable window.
            if let Some(size) = screen.window.request_inner_size(LogicalSize::new(width, height)) {
                screen.resize(size);
            }
        }
        let mut graphics = Graphics::new(screen.gpu.clone(), engine.options());
        graphics.compile_pipelines(screen.format());
        engine.attach(graphics)?;
        let adapter = screen.gpu.adapter.get_info();
        self.display = Some(Display {
            overlay: Overlay::new(&screen.window, &screen.gpu.device, screen.format()),
            hud: Hud::new(format!("{}, {:?}", adapter.name, adapter.backend)),
            screen,
            keyboard: Keyboard::default(),
            motion: input::Motion::default(),
            title: String::new(),
            holds_cursor: false,
            last_frame: Instant::now(),
            frame_ended: Instant::now(),
            was_drawn: true,
        });
        Ok(())
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop, draws: bool) {
        let result = self.display.as_mut().map_or(Ok(()), |display| display.frame(&mut self.app, draws));
        let result = result.and(self.output.print(&mut self.app));
        if result.is_err() || self.app.wants_to_quit {
            self.fail_on(result);
            event_loop.exit();
        }
    }

    fn fail_on(&mut self, result: Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = result;
        }
    }

    fn shut_down(&mut self) {
        // A run that failed before anything was done must not replace an old recording.
        let has_work = self.outcome.is_ok() || self.app.game.revision() > 0;
        if !std::mem::replace(&mut self.is_shut_down, true) && has_work {
            let result = self.output.finish(&mut self.app);
            self.fail_on(result);
        }
        let printed = self.output.print(&mut self.app);
        self.fail_on(printed);
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.display.is_none() {
            self.outcome = self.open(event_loop).inspect_err(|_| event_loop.exit());
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if event_loop.exiting() => {}
            WindowEvent::RedrawRequested => self.frame(event_loop, true),
            WindowEvent::CloseRequested => {
                self.app.perform(Action::Quit);
                if self.app.wants_to_quit {
                    event_loop.exit();
                }
            }
            WindowEvent::Destroyed => event_loop.exit(),
            event => self.display.iter_mut().for_each(|display| display.handle(&mut self.app, &event)),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, Some(display)) = (event, &mut self.display) {
            self.app.controls.mouse_moved(display.motion.of(delta));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.interrupted.load(Ordering::Relaxed) {
            event_loop.exit();
        }
        let Some(display) = self.display.as_ref().filter(|_| !event_loop.exiting()) else { return };
        let busy = display.was_drawn && (display.screen.window.has_focus() || !self.vsync);
        let due = display.last_frame + IDLE_FRAME;
        if !busy && Instant::now() < due {
            event_loop.set_control_flow(ControlFlow::WaitUntil(due));
        } else if display.was_drawn {
            display.screen.window.request_redraw();
            // Wayland holds the redraw back while the window is hidden, and the recovery save must not wait for it.
            event_loop.set_control_flow(ControlFlow::wait_duration(IDLE_FRAME));
            if display.frame_ended.elapsed() > OVERDUE {
                self.frame(event_loop, false);
            }
        } else {
            // A minimised window may not be asked to redraw, but its saves and its world go on.
            self.frame(event_loop, true);
            event_loop.set_control_flow(ControlFlow::Poll);
        }
    }

    /// A system may end the program with no other warning than this call, as macOS does on Cmd+Q.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shut_down();
        self.display = None;
    }
}

impl Display {
    fn handle(&mut self, app: &mut App, event: &WindowEvent) {
        let window = &self.screen.window;
        let is_key = matches!(event, WindowEvent::KeyboardInput { .. });
        let is_mouse = matches!(
            event,
            WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. }
        );
        let is_release = matches!(event, WindowEvent::MouseInput { state: ElementState::Released, .. });
        // egui would move its focus on Tab, and then click a button on Space.
        let withheld =
            (is_key && app.panel.is_none()) || (is_mouse && app.controls.has_mouse() && !is_release);
        if !withheld {
            self.overlay.handle(window, event);
        }
        let on_interface = !app.controls.has_mouse() && self.overlay.is_under_pointer();
        match event {
            // Keys that are down when the window gains focus were pressed for another.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.keyboard.typing = app.panel.is_some() && self.overlay.context().text_edit_focused();
                input::key(&mut self.keyboard, &mut app.controls, event);
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                input::set_modifiers(&mut self.keyboard, modifiers.state())
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if is_release => {
                app.controls.button_up()
            }
            WindowEvent::MouseInput { button: MouseButton::Left, .. } if !on_interface => {
                app.controls.button_down()
            }
            WindowEvent::MouseInput { button: MouseButton::Right, state, .. } => {
                app.controls.set_grabbing(state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } if !on_interface => {
                self.keyboard.scroll(&mut app.controls, input::notches(*delta, window.scale_factor()))
            }
            WindowEvent::Resized(size) => self.screen.resize(*size),
            WindowEvent::Focused(false) => self.keyboard.lose_focus(&mut app.controls),
            WindowEvent::DroppedFile(path) => match path.to_str() {
                Some(path) => app.open(path.to_owned()),
                None => app
                    .notices
                    .error(&anyhow!("{}: the name is not Unicode; rename the file", path.display())),
            },
            _ => {}
        }
        self.follow_mouse(app);
    }

    fn follow_mouse(&mut self, app: &App) {
        if self.holds_cursor != app.controls.has_mouse() {
            self.holds_cursor = app.controls.has_mouse();
            cursor::hold(&self.screen, self.holds_cursor);
            self.overlay.hide_pointer();
        }
    }

    fn frame(&mut self, app: &mut App, draws: bool) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        app.update(elapsed)?;
        if draws {
            self.was_drawn = self.draw(app, elapsed)?;
        }
        self.frame_ended = Instant::now();
        self.follow_mouse(app);

        let window = &self.screen.window;
        if app.requests.drain(..).any(|request| request == Request::FullScreen) {
            window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
        }
        let title = app.title();
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    /// Returns whether there was anything to draw on.
    fn draw(&mut self, app: &mut App, elapsed: Duration) -> Result<bool> {
        let Some(canvas) = self.screen.acquire()? else { return Ok(false) };
        app.size = canvas.size;
        let frame = app.frame(elapsed);
        app.game.engine.draw_adaptively(
            &canvas.view,
            &frame,
            self.screen.window.has_focus().then_some(elapsed),
        )?;
        self.overlay.draw(&self.screen, &canvas, |context| self.hud.show(context, app));
        self.screen.present(canvas);
        Ok(true)
    }
}
