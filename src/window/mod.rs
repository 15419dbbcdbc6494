//! The sandbox in a window.
//!
//! ```text
//! desktop -> input -> app -> game -> script lines -> engine
//!    '-----> hud ----'  '--> files
//! ```
//!
//! Only `desktop` touches a window. The rest is given its input and
//! its time, so tests drive it without a display. All that changes the world goes to the engine as a script
//! line, which is why a recording replays exactly.

mod app;
mod desktop;
mod files;
mod game;
mod hud;
mod input;
mod job;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use ejecta_formats::script::Line;
use winit::event_loop::EventLoop;

pub(crate) use self::desktop::presenter::Presenter;
use self::desktop::shell;
use self::files::folders::Folders;
use crate::engine::Options;

/// How long the first scene may load before the window opens. A file that is refused at once opens none.
const HEAD_START: Duration = Duration::from_millis(150);

/// What the command line asks of the window.
pub(crate) struct Launch {
    pub(crate) scene: String,
    pub(crate) options: Options,
    pub(crate) vsync: bool,
    /// Whether to print a report on exit.
    pub(crate) json: bool,
    /// Where to write the recording on exit.
    pub(crate) record: Option<PathBuf>,
    /// A script to show, already checked.
    pub(crate) play: Option<Vec<Line>>,
    /// A folder whose scene files the picker offers.
    pub(crate) blueprints: Option<PathBuf>,
}

/// Why the window did not run to its end.
pub(crate) enum Error {
    /// There is no display, for this reason. Nothing was done.
    NoDisplay(String),
    Failed(anyhow::Error),
}

/// Runs the sandbox until the player quits.
pub(crate) fn open(launch: Launch) -> Result<(), Error> {
    run(connect().map_err(Error::NoDisplay)?, launch).map_err(Error::Failed)
}

fn run(event_loop: EventLoop<()>, launch: Launch) -> anyhow::Result<()> {
    let vsync = launch.vsync;
    let mut app = app::App::new(launch, Folders::of_user())?;
    app.finish_opening(HEAD_START)?;
    shell::run(event_loop, app, vsync)
}

/// Connects to the display, or says why there is none.
fn connect() -> Result<EventLoop<()>, String> {
    EventLoop::new().map_err(|error| {
        // winit puts a place in its own source before the cause.
        let text = error.to_string();
        let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
        cause.map_or(text.as_str(), |(_, cause)| cause).trim_end_matches('.').to_owned()
    })
}
