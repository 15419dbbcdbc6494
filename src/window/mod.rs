//! The sandbox in a window.
//!
//! ```text
//! desktop -> the session's keyboard and app -> storage
//!    |-----> ejecta-hud -----------------|
//!    '-----> headset --------------------'
//! ```
//!
//! Only `desktop` touches a window. The rest is given its input and its time, so tests drive it without a display.

mod desktop;
#[cfg_attr(target_os = "macos", path = "headset/absent.rs")]
mod headset;
mod storage;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ejecta_formats::script::Line;
use ejecta_session::app::{App, Start};
use ejecta_session::engine::Options;
use winit::event_loop::EventLoop;

use self::desktop::display::Wishes;
pub(crate) use self::desktop::presenter::Presenter;
use self::desktop::shell;
use self::headset::Runtime;
use self::storage::DiskStorage;
use self::storage::folders::{self, Folders};
use crate::output;

/// How long the first scene may load before the window opens. A file that is refused at once opens none.
const HEAD_START: Duration = Duration::from_millis(150);

/// What the command line asks of the window.
pub(crate) struct Launch {
    pub(crate) scene: String,
    pub(crate) options: Options,
    /// Whether the size of the options was asked for.
    pub(crate) has_size: bool,
    pub(crate) vsync: bool,
    pub(crate) mute: bool,
    pub(crate) vr: bool,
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
    let runtime = launch.vr.then(Runtime::find).transpose().map_err(Error::Failed)?;
    let event_loop = connect().map_err(|reason| match runtime {
        Some(_) => Error::Failed(anyhow::anyhow!("--vr needs a display for its window ({reason})")),
        None => Error::NoDisplay(reason),
    })?;
    run(event_loop, launch, runtime).map_err(Error::Failed)
}

fn run(event_loop: EventLoop<()>, mut launch: Launch, runtime: Option<Runtime>) -> anyhow::Result<()> {
    launch.options.sim_thread = true;
    let wishes = Wishes { vsync: launch.vsync && !launch.vr, has_size: launch.has_size };
    let (json, records) = (launch.json, launch.record.is_some());
    let mute = launch.mute;
    let (mut app, began) = (start(launch, Folders::of_user())?, Instant::now());
    let _speakers = if mute { None } else { open_speakers(&mut app) };
    while !app.has_scene() && began.elapsed() < HEAD_START {
        std::thread::sleep(Duration::from_millis(1));
        app.poll_opening()?;
    }
    shell::run(event_loop, app, runtime, wishes, Output { json, records })
}

/// Sound plays for as long as the result is kept.
fn open_speakers(app: &mut App) -> Option<kira::AudioManager> {
    // ALSA would explain a missing device in eight lines of its own.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let (sound, speakers) = ejecta_sound::Soundscape::start()
        .inspect_err(|error| app.notices.warning(format!("there is no sound: {error}")))
        .ok()?;
    app.game.engine.sound = Some(sound);
    Some(speakers)
}

fn start(launch: Launch, folders: Folders) -> anyhow::Result<App> {
    let Launch { scene, options, record, play, blueprints, .. } = launch;
    let (_, files) = blueprints.as_deref().map(folders::list).transpose()?.unwrap_or_default();
    let blueprints = files.iter().map(|file| file.to_string_lossy().into_owned()).collect();
    App::new(Start { scene, options, script: play, blueprints }, Box::new(DiskStorage::new(folders, record)))
}

/// What the window owes to its command line.
#[derive(Clone, Copy)]
struct Output {
    json: bool,
    records: bool,
}

impl Output {
    /// Prints what the app has to say.
    fn print(self, app: &mut App) -> anyhow::Result<()> {
        app.notices.take_unprinted().into_iter().for_each(output::note);
        app.printouts.drain(..).try_for_each(|printout| output::print_report(&printout, self.json))
    }

    /// Keeps the app's work, and prints the report if one was asked for.
    fn finish(self, app: &mut App) -> anyhow::Result<()> {
        if !app.has_scene() && (self.json || self.records) {
            app.finish_opening()?;
        }
        let kept = app.quit();
        if self.json {
            output::print_report(&app.game.engine.report()?, true)?;
        }
        kept
    }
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
