//! Keeps the player's work in a browser. Files go out as downloads, and a recovery save into the browser's own store.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use ejecta_render::View;
use ejecta_session::engine::SceneKind;
use ejecta_session::game::Game;
use ejecta_session::notices::Notices;
use ejecta_session::settings::Settings;
use ejecta_session::storage::{self, Choice, Listing, Storage};

use crate::history;
use crate::host::{self, Page};

/// `page/host.js` stores what is written to this folder, and downloads all else.
const RECOVERY: &str = "recovery";
/// A recovery save costs a long frame. It is made this long after a change if all is at rest by then, and else after the
/// second figure.
const PATIENCE: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(20)];

/// The game's revision, and the world's tick unless it has come to rest.
type Stamp = (u64, Option<u64>);

#[derive(Default)]
pub(crate) struct BrowserStorage {
    /// Where this scene is kept, and as it was when.
    kept: Option<(PathBuf, Stamp)>,
    waited: Duration,
    saved_revision: u64,
    /// Whether the page's address is still that of an earlier scene.
    has_moved: bool,
    /// The downloads that the player has yet to be told of, each with its warnings.
    written: Vec<Result<Vec<String>>>,
}

fn stamp(game: &Game) -> Stamp {
    let world = game.engine.world();
    (game.revision(), (!world.is_settled()).then(|| world.tick()))
}

fn stem(scene: &str) -> String {
    let title = storage::title(scene);
    Path::new(&title).file_stem().unwrap_or_default().to_string_lossy().replace(':', "-")
}

impl BrowserStorage {
    /// A link that is only watched is no work, but a file that was dropped would have to be dropped again.
    fn is_behind(&self, game: &Game) -> bool {
        let scene = game.engine.scene();
        let was_dropped = scene.kind != SceneKind::BuiltIn && !Path::new(&scene.name).starts_with(RECOVERY);
        self.kept.as_ref().map_or(game.revision() > 0 || was_dropped, |(_, kept)| *kept != stamp(game))
    }

    fn keep(&mut self, game: &Game) -> Result<()> {
        if self.is_behind(game) {
            let title = stem(&game.engine.scene().name);
            let path = match self.kept.take() {
                // An untouched file takes one place among the saves, however often it is opened.
                _ if game.revision() == 0 => format!("{RECOVERY}/{title}.ejecta").into(),
                Some((path, (1.., _))) => path,
                _ => host::new_recovery_path(&title).into(),
            };
            self.waited = Duration::ZERO;
            let (path, _) = self.kept.insert((path, stamp(game)));
            host::set_link_to(&path.to_string_lossy(), history::link(&game.engine).ok());
            game.export().write(path)?;
        }
        Ok(())
    }

    fn listing(folder: &str) -> Listing {
        let files = host::list_files()
            .into_iter()
            .rev()
            .map(PathBuf::from)
            .filter(|path| path.parent() == Some(folder.as_ref()));
        Listing { folder: PathBuf::new(), entries: Ok((Vec::new(), files.collect())) }
    }
}

impl Storage for BrowserStorage {
    fn read_settings(&mut self) -> Result<Settings> {
        Ok(host::read_settings()
            .map(|json| Settings::from_json(json.as_bytes()))
            .transpose()?
            .unwrap_or_default())
    }

    fn write_settings(&self, settings: &Settings) -> Result<()> {
        host::write_settings(&serde_json::to_string(settings)?)
            .map_err(|_| anyhow!("cannot keep the settings: the browser's storage is full or switched off"))
    }

    fn save(&mut self, game: &Game) {
        self.saved_revision = game.revision();
        self.export(game, "ejecta");
    }

    fn export(&mut self, game: &Game, extension: &str) {
        self.written.push(game.export().write(&self.new_file(&game.engine.scene().name, extension)));
    }

    fn save_recording(&self, game: &Game, notices: &mut Notices) -> Result<()> {
        game.engine.recording().write(&self.new_file(&game.engine.scene().name, "txt"), &Page)?;
        notices.status("The script is among your downloads");
        Ok(())
    }

    fn film_formats(&self) -> &'static [&'static str] {
        &[]
    }

    fn film(&mut self, _: &Game, _: [u32; 2], _: View, _: &str) -> Result<()> {
        bail!("a browser makes no films; save a script, and film that with `ejecta run`")
    }

    fn film_progress(&self) -> Option<f32> {
        None
    }

    fn cancel_film(&mut self) {}

    fn update(&mut self, game: &Game, notices: &mut Notices, elapsed: Duration) {
        if std::mem::take(&mut self.has_moved) {
            let scene = game.engine.scene();
            host::show_in_address((scene.kind == SceneKind::BuiltIn).then_some(&scene.name));
        }
        for written in self.written.drain(..) {
            match written {
                Ok(warnings) if warnings.is_empty() => notices.status("The file is among your downloads"),
                Ok(warnings) => warnings.into_iter().for_each(|warning| notices.warning(warning)),
                Err(error) => notices.error(&error),
            }
        }
        self.waited = if self.is_behind(game) { self.waited + elapsed } else { Duration::ZERO };
        if self.waited > PATIENCE[usize::from(!game.engine.world().is_settled())] {
            self.keep(game).unwrap_or_else(|error| notices.error(&error));
        }
    }

    fn leave_scene(&mut self, game: &Game, _: &mut Notices) -> Result<()> {
        self.keep(game)?;
        *self = Self { has_moved: true, ..Self::default() };
        host::leave_work();
        Ok(())
    }

    /// A page may be closed at any moment after it is hidden, so this is called each time.
    fn close(&mut self, game: &Game, _: &mut Notices) -> Result<()> {
        self.keep(game)
    }

    fn has_unsaved_work(&self, game: &Game) -> bool {
        game.revision() != self.saved_revision
    }

    fn is_writing(&self) -> bool {
        false
    }

    /// The browser numbers a download whose name is taken.
    fn new_file(&self, scene: &str, extension: &str) -> PathBuf {
        format!("{}.{extension}", stem(scene)).into()
    }

    fn origin(&self, scene: &str) -> String {
        history::before(scene).map_or_else(|| scene.to_owned(), |link| link.scene)
    }

    fn first_listing(&self) -> Listing {
        Self::listing("")
    }

    fn recovery_listing(&self) -> Listing {
        Self::listing(RECOVERY)
    }

    fn choose(&self, _: &Path, name: &Path) -> Choice {
        Choice::Scene(name.to_string_lossy().into_owned())
    }
}
