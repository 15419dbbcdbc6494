//! The event loop: feeds the window's events to the app, and draws it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use ejecta_session::app::App;
use ejecta_session::controls::Action;
use signal_hook::consts::{SIGINT, SIGTERM};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::display::{Display, Wishes};
use crate::window::Output;
use crate::window::headset::Runtime;

/// The time between frames while the window is in the background or cannot be drawn to.
const IDLE_FRAME: Duration = Duration::from_millis(40);

/// A frame that was asked for this long ago is not coming, and the app goes on without it.
const OVERDUE: Duration = Duration::from_secs(1);

/// Runs the app in a window until it quits, and then keeps its work. Xlib ends the program at once if it loses its
/// server, so for that, as for a kill, there is only the rolling recovery save.
pub(in crate::window) fn run(
    event_loop: EventLoop<()>,
    app: App,
    runtime: Option<Runtime>,
    wishes: Wishes,
    output: Output,
) -> Result<()> {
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
    #[cfg(windows)]
    super::console::watch(Arc::clone(&interrupted));
    let mut shell = Shell {
        app,
        runtime,
        wishes,
        output,
        display: None,
        interrupted,
        is_shut_down: false,
        outcome: Ok(()),
    };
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
    /// The headset's, until the window opens.
    runtime: Option<Runtime>,
    wishes: Wishes,
    output: Output,
    display: Option<Display>,
    /// Set by a signal, such as that of Ctrl+C in the terminal.
    interrupted: Arc<AtomicBool>,
    is_shut_down: bool,
    outcome: Result<()>,
}

impl Shell {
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
            let opened = Display::open(event_loop, &mut self.app, self.wishes, self.runtime.take());
            self.outcome =
                opened.map(|display| self.display = Some(display)).inspect_err(|_| event_loop.exit());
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
        if display.is_paced_by_headset() {
            self.frame(event_loop, true);
            return event_loop.set_control_flow(ControlFlow::Poll);
        }
        let busy = display.was_drawn
            && display.headset.is_none()
            && (display.screen.window.has_focus() || !self.wishes.vsync);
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
