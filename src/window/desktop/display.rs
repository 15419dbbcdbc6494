//! The open window: turns its events into the app's input, and runs and draws a frame.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ejecta_hud::Hud;
use ejecta_session::app::{App, Request};
use ejecta_session::engine::{Eyes, Graphics};
use ejecta_session::keyboard::Keyboard;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::Fullscreen;

use super::mirror::Mirror;
use super::overlay::Overlay;
use super::screen::{self, Screen};
use super::{cursor, input};
use crate::window::headset::{self, Headset, Runtime};

/// The least time between two pictures of the mirror, which leaves the GPU to the headset.
const MIRROR_FRAME: Duration = Duration::from_millis(30);

/// What the command line asks of the window itself.
#[derive(Clone, Copy)]
pub(crate) struct Wishes {
    pub(crate) vsync: bool,
    /// Whether its size was given.
    pub(crate) has_size: bool,
}

pub(super) struct Display {
    pub(super) headset: Option<(Headset, Mirror)>,
    pub(super) screen: Screen,
    overlay: Overlay,
    hud: Hud,
    keyboard: Keyboard,
    pub(super) motion: input::Motion,
    title: String,
    holds_cursor: bool,
    pub(super) last_frame: Instant,
    last_drawn: Instant,
    pub(super) frame_ended: Instant,
    pub(super) was_drawn: bool,
}

impl Display {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        app: &mut App,
        Wishes { vsync, has_size }: Wishes,
        runtime: Option<Runtime>,
    ) -> Result<Self> {
        let engine = &mut app.game.engine;
        let (size, given) = (
            screen::opening_size(event_loop, engine.options().size, has_size),
            runtime.as_ref().map(Runtime::graphics),
        );
        let screen = Screen::open(event_loop, engine.options(), size, vsync, given)?;
        let mut graphics = Graphics::new(screen.gpu.clone(), engine.options());
        graphics.compile_pipelines(if runtime.is_some() { headset::FORMAT } else { screen.format() });
        engine.attach(graphics)?;
        let mut overlay = Overlay::new(&screen.window, &screen.gpu.device, screen.format());
        let headset = runtime.map(Headset::open).transpose().context("cannot start the headset")?;
        let mirror =
            headset.as_ref().map(|headset| Mirror::new(&mut overlay, &screen.gpu.device, headset.mirror()));
        let adapter = screen.gpu.adapter.get_info();
        Ok(Self {
            headset: headset.zip(mirror),
            screen,
            overlay,
            hud: Hud::new(format!("{}, {:?}", adapter.name, adapter.backend)),
            keyboard: Keyboard::default(),
            motion: input::Motion::default(),
            title: String::new(),
            holds_cursor: false,
            last_frame: Instant::now(),
            last_drawn: Instant::now(),
            frame_ended: Instant::now(),
            was_drawn: true,
        })
    }

    pub(super) fn handle(&mut self, app: &mut App, event: &WindowEvent) {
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
            WindowEvent::Resized(size) => {
                self.screen.resize(*size);
                // The middle of the window is elsewhere now.
                self.holds_cursor &= !app.controls.has_mouse();
            }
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

    pub(super) fn is_paced_by_headset(&self) -> bool {
        self.headset.as_ref().is_some_and(|(headset, _)| headset.is_running())
    }

    fn follow_mouse(&mut self, app: &App) {
        if self.holds_cursor != app.controls.has_mouse() {
            self.holds_cursor = app.controls.has_mouse();
            cursor::hold(&self.screen, self.holds_cursor);
            self.overlay.hide_pointer();
        }
    }

    pub(super) fn frame(&mut self, app: &mut App, draws: bool) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.update(app, elapsed)?;
        let is_paced = self.is_paced_by_headset();
        if is_paced && cfg!(windows) {
            // While the window is dragged, Windows runs a loop of its own, in which only redraws arrive.
            self.screen.window.request_redraw();
        }
        if draws && (!is_paced || self.last_drawn.elapsed() > MIRROR_FRAME) {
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

    fn update(&mut self, app: &mut App, elapsed: Duration) -> Result<()> {
        let Some((headset, _)) = &mut self.headset else { return app.update(elapsed) };
        match headset.frame(app, elapsed) {
            Err(error) if headset::is_lost(&error) => {
                self.headset.take().into_iter().for_each(|(headset, _)| headset.close(app));
                app.notices
                    .warning(format!("the headset is lost ({error}). Your work is here, paused; P plays on"));
                Ok(())
            }
            played => played,
        }
    }

    /// Returns whether there was anything to draw on.
    fn draw(&mut self, app: &mut App, elapsed: Duration) -> Result<bool> {
        let Some(canvas) = self.screen.acquire()? else { return Ok(false) };
        (app.size, self.last_drawn) = (canvas.size, Instant::now());
        if self.headset.is_none() {
            let (frame, interval) = (app.frame(elapsed), self.screen.window.has_focus().then_some(elapsed));
            app.game.engine.draw_adaptively(
                Eyes::of_screen(&[(frame.camera, &canvas.view)]),
                &frame,
                interval,
            )?;
        }
        self.overlay.draw(&self.screen, &canvas, |context| {
            self.headset.iter().for_each(|(_, mirror)| mirror.show(context));
            self.hud.show(context, app)
        });
        self.screen.present(canvas);
        Ok(true)
    }
}
