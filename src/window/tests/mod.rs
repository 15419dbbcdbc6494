//! The whole sandbox but its window, driven by keys, clicks and a fake clock.

mod files;
mod hands;
mod interface;
mod playing;
mod vr;

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use ejecta_formats::script::{self, Line};
use ejecta_render::Gpu;
use ejecta_session::app::App;
use ejecta_session::controls::Action;
use ejecta_session::engine::{self, Engine, Graphics, Options};
use ejecta_session::game::tools::Tool;
use ejecta_session::keyboard::Keyboard;
use ejecta_sim::World;
use tempfile::TempDir;

use super::storage::folders::Folders;
use super::{Launch, start};

const FRAME: Duration = Duration::from_nanos(16_666_667);

struct Rig {
    app: App,
    keyboard: Keyboard,
    folder: TempDir,
}

fn launch(scene: &str) -> Launch {
    let options = Options { workers: 1, size: [96, 64], ..crate::host::options() };
    Launch {
        scene: scene.to_owned(),
        options,
        has_size: true,
        vsync: true,
        mute: true,
        vr: false,
        json: false,
        record: None,
        play: None,
        blueprints: None,
    }
}

fn lines(script: &[u8]) -> Vec<Line> {
    script::parse(script).unwrap().into_iter().map(|statement| statement.line).collect()
}

/// An engine that has played a script.
fn replay(scene: &str, script: &[u8]) -> Engine {
    let options = launch(scene).options;
    let mut engine = Engine::new(engine::load(scene, &options).unwrap(), options);
    for line in lines(script) {
        engine.apply(&line).unwrap();
    }
    engine
}

impl Rig {
    /// In `scene`, with the mouse taken.
    fn new(scene: &str) -> Self {
        Self::in_folder(TempDir::new().unwrap(), launch(scene))
    }

    fn in_folder(folder: TempDir, launch: Launch) -> Self {
        let mut app = start(launch, Folders::within(folder.path())).unwrap();
        app.finish_opening().unwrap();
        app.controls.take_mouse();
        Self { app, keyboard: Keyboard::default(), folder }
    }

    fn attach_graphics(&mut self) {
        let engine = &mut self.app.game.engine;
        engine.attach(Graphics::new(Gpu::open(None).unwrap(), engine.options())).unwrap();
    }

    fn world(&self) -> &World {
        self.app.game.engine.world()
    }

    fn voxels(&self) -> u64 {
        self.world().model().tree.voxel_count()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update(FRAME).unwrap());
    }

    /// Runs frames in which no time passes, until something holds.
    fn frames_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            self.app.update(Duration::ZERO).unwrap();
            if holds(self) {
                return;
            }
            assert!(Instant::now() < deadline, "the background work never ended");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn finish_work(&mut self) {
        self.frames_until(|Self { app, .. }| {
            app.opening().is_none() && !app.storage.is_writing() && !app.game.blueprints.is_loading()
        });
    }

    fn perform(&mut self, action: Action) {
        self.app.perform(action);
        self.finish_work();
    }

    /// Takes `tool`, and keeps the button down for so many frames after the one of the press.
    fn fire(&mut self, tool: Tool, frames: u32) {
        self.perform(Action::Select(tool));
        self.app.controls.button_down();
        self.frames(1 + frames);
        self.app.controls.button_up();
    }

    fn hold(&mut self, position: &str, typed: &str, frames: u32) {
        self.keyboard.key_down(&mut self.app.controls, position, typed, false);
        self.frames(frames);
        self.keyboard.key_up(&mut self.app.controls, position);
    }

    fn recording(&self) -> Vec<u8> {
        let path = self.path("recording of the test.txt");
        self.app.game.engine.recording().write(&path, &crate::host::Desktop).unwrap();
        fs::read(path).unwrap()
    }

    fn notices(&self) -> String {
        self.app.notices.iter().map(|notice| format!("{}\n", notice.text)).collect()
    }
}
