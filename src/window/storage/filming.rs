//! Films the end of the recording in the background, by playing all of it again in an engine of its own.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use ejecta_render::View;
use ejecta_session::engine::{Engine, Graphics, Options};
use ejecta_session::game::{Game, TIMELINE_TICKS};
use ejecta_session::host::{Job, Progress};
use ejecta_sim::TICKS_PER_SECOND;

use crate::film::Film;
use crate::host::Desktop;
use crate::paths;
use crate::script::Script;
use crate::take::Take;

const RATE: u32 = 30;
/// A wider GIF would be too large to post, in pixels.
const GIF_WIDTH: u32 = 640;

/// Dropping it stops the film, which then leaves no file.
pub(super) struct Filming {
    pub(super) progress: Arc<Progress>,
    pub(super) job: Job<PathBuf>,
}

impl Filming {
    pub(super) fn start(game: &Game, [width, height]: [u32; 2], view: View, path: PathBuf) -> Result<Self> {
        let shown = if paths::has_extension(&path, "gif") { width.min(GIF_WIDTH) } else { width };
        let size = [shown, (height * shown / width.max(1)).max(1)];
        let options = Options { sim_thread: false, size, view, ..game.engine.options().clone() };
        let script = Script::of_lines("the recording", game.engine.recording().lines().to_vec());
        let start = (script.seconds() - f64::from(TIMELINE_TICKS / TICKS_PER_SECOND)).max(0.0);
        let film = Film::new(&path, size, RATE)?;
        ensure!(film.next_frame_within(script.seconds()).is_some(), "there is nothing to film yet");
        let (scene, progress) = (game.as_opened()?, Arc::<Progress>::default());
        let watched = progress.clone();
        let job = Job::start(&Desktop, "film", move || {
            let mut engine = Engine::new(scene, options);
            engine.attach(Graphics::for_stills(engine.options())?)?;
            let mut take = Take::new(&mut engine, Some(film), None, start..script.seconds())?;
            take.progress = Some(watched);
            script.play(&mut engine, &mut take, false)?;
            take.finish().map(|_| path)
        });
        Ok(Self { progress, job })
    }
}

impl Drop for Filming {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
