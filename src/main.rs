//! The `ejecta` program: the sandbox in a window, and the commands that work without one.
//!
//! It is the desktop's front end to `ejecta-session`: the command line, files, signals and the window.

#![cfg_attr(feature = "no-console", windows_subsystem = "windows")]

mod commands;
mod film;
mod flags;
mod host;
mod output;
mod paths;
mod script;
mod soundtrack;
mod take;
mod window;

use std::process::ExitCode;
use std::{env, panic};

use ejecta_session::BadUsage;

/// It asks for memory in huge pages, where most of the time to mesh a large scene would otherwise go to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // On a server, Mesa's layer that orders the adapters looks for Wayland and prints errors that mean nothing.
        // SAFETY: no other thread has been started yet, so none can be reading the environment.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    // With a handler, a write past `ulimit -f` fails as on a full disk, and does not kill the program.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let command_line = commands::CommandLine::read();
    if env::var_os("RUST_BACKTRACE").is_none() {
        panic::set_hook(Box::new(|fault| {
            let (what, place) = (fault.payload_as_str().unwrap_or("no details"), fault.location());
            let place = place.map_or(String::new(), |place| format!(" at {place}"));
            // Not through `output`, which the faulty thread may have locked.
            let message = match ejecta_session::engine::graphics_fault() {
                Some(cause) => format!("error: {cause}\n"),
                None => format!(
                    "error: a bug in Ejecta{place}: {what}\nPlease report it, with the command that you ran.\n"
                ),
            };
            let _ = std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes());
            output::alert(&message);
        }));
    }
    match panic::catch_unwind(|| command_line.run()) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            output::note(format_args!("error: {error:#}"));
            output::alert(&format!("{error:#}"));
            ExitCode::from(if error.is::<BadUsage>() { 2 } else { 1 })
        }
        Err(_) => ExitCode::FAILURE,
    }
}
