//! The engine and the game under hosts that the desktop is not: one with no threads, and one whose sim is slow.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use crossbeam_channel::{Receiver, Sender, unbounded};
use ejecta_formats::script::Line;
use ejecta_hull::VolumeId;
use glam::DVec2;

use crate::engine::{self, Engine, Options};
use crate::game::blueprints::Blueprints;
use crate::game::{Game, Intent};
use crate::host::{Host, Job};

const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(Default)]
struct TestHost {
    has_threads: bool,
    /// The sim's thread needs one of these for each reading of the clock, until their sender is dropped.
    permits: Option<Receiver<()>>,
    readings: AtomicU32,
}

impl Host for TestHost {
    /// Each reading is 5 ms after the last, so a frame has time for hardly any meshes.
    fn now(&self) -> Duration {
        if let Some(permits) = self.permits.as_ref().filter(|_| thread::current().name() == Some("sim")) {
            let waited = permits.recv_timeout(Duration::from_secs(120));
            assert!(!waited.is_err_and(|error| error.is_timeout()), "a frame is waiting for the sim");
        }
        Duration::from_millis(5) * self.readings.fetch_add(1, Ordering::Relaxed)
    }

    #[expect(clippy::disallowed_types, reason = "this is the host")]
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) -> bool {
        self.has_threads && thread::Builder::new().name(name.to_owned()).spawn(work).is_ok()
    }

    fn read(&self, _: &Path) -> Result<Vec<u8>> {
        bail!("there are no files")
    }

    fn write(&self, _: &Path, _: &mut dyn FnMut(&mut dyn Write) -> Result<()>) -> Result<()> {
        bail!("there are no files")
    }

    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

/// The options of a host with no threads.
pub(crate) fn options() -> Options {
    Options::new(Arc::new(TestHost::default()), 1)
}

fn game(scene: &str, host: TestHost) -> Game {
    let options = Options { sim_thread: true, ..Options::new(Arc::new(host), 1) };
    let mut engine = Engine::new(engine::load(scene, &options).unwrap(), options);
    engine.finish().unwrap();
    Game::new(engine, Blueprints::new(Vec::new()))
}

fn slow_game(scene: &str) -> (Game, Sender<()>) {
    let (sender, permits) = unbounded();
    (game(scene, TestHost { has_threads: true, permits: Some(permits), ..TestHost::default() }), sender)
}

fn frame(game: &mut Game, intent: &Intent) {
    game.engine.receive().unwrap();
    game.move_player(intent, DVec2::new(1e-4, 0.0), FRAME);
    game.play(intent, FRAME).unwrap();
    game.pump().unwrap();
}

fn assert_replays(scene: &str, game: &mut Game) {
    game.engine.catch_up().unwrap();
    let mut replay = Engine::new(engine::load(scene, &options()).unwrap(), options());
    game.engine.recording().lines().iter().for_each(|line| _ = replay.apply(line).unwrap());
    assert_eq!(replay.world().checksum(), game.engine.world().checksum());
}

#[test]
fn when_a_tick_takes_200_ms_the_world_slows_and_every_frame_goes_on() {
    let (mut game, permits) = slow_game("tower");
    let firing = Intent { button_down: true, ..Intent::default() };
    game.press().unwrap();
    for index in 0..600 {
        // A tick reads the clock at least five times, so it takes 200 ms of frames or more.
        if index % 12 == 11 {
            (0..5).for_each(|_| permits.send(()).unwrap());
            while permits.len() > 5 && !game.engine.has_caught_up() {
                game.engine.receive().unwrap();
                thread::yield_now();
            }
        }
        let before = game.player.direction();
        frame(&mut game, &firing);
        assert_ne!(game.player.direction(), before);
    }
    let ticks = game.engine.world().tick();
    assert!((10..=50).contains(&ticks) && game.engine.world().edit_count() > 1, "{ticks}");

    drop(permits);
    assert_replays("tower", &mut game);
    assert!(game.engine.world().tick() <= ticks + 3, "no work piles up");
}

#[test]
fn presses_and_undos_that_the_sim_has_not_come_to_keep_their_order() {
    let (mut game, permits) = slow_game("sphere:32");
    let whole = game.engine.world().content_hash();
    (0..2).for_each(|_| game.press().unwrap());
    assert!(game.undo().unwrap() && game.undo().unwrap() && game.redo().unwrap());
    assert_eq!((game.engine.world().content_hash(), game.revision_shown()), (whole, 0));

    drop(permits);
    assert_replays("sphere:32", &mut game);
    assert_eq!((game.engine.world().edit_count(), game.revision_shown()), (1, game.revision()));
}

#[test]
fn a_camera_keeps_its_place_in_the_recording_while_the_sim_is_busy() {
    let (mut game, permits) = slow_game("empty");
    let script =
        ["camera 5 5 5 0 0 0", "step 1", "camera 6 6 6 0 0 0", "ball 0 9 0 3 wood", "camera 7 7 7 0 0 0"];
    let lines: Vec<Line> = script.iter().map(|line| line.parse().unwrap()).collect();
    for line in &lines {
        match line {
            Line::Camera { .. } => drop(game.engine.apply(line).unwrap()),
            _ => game.engine.send(line, false).unwrap(),
        }
    }
    drop(permits);
    game.engine.catch_up().unwrap();
    assert_eq!(game.engine.recording().lines(), lines);
}

#[test]
fn the_bodies_that_are_drawn_are_those_that_have_meshes_with_threads_or_without() {
    for has_threads in [false, true] {
        let mut game = game("house", TestHost { has_threads, ..TestHost::default() });
        game.engine.send(&"box -400 6 -400 400 36 400 air".parse().unwrap(), true).unwrap();
        let (mut lagged, mut most_bodies) = (false, 0);
        while game.engine.world().tick() < 100 {
            frame(&mut game, &Intent::default());
            let [drawn, meshed]: [BTreeSet<VolumeId>; 2] = game.engine.bodies_drawn_and_meshed();
            assert_eq!(drawn, meshed);
            lagged |= game.engine.tick_shown() < game.engine.world().tick();
            most_bodies = most_bodies.max(drawn.len());
        }
        assert!(most_bodies > 50 && (lagged || has_threads));
        assert_replays("house", &mut game);
    }
}

#[test]
fn a_script_plays_at_its_speed_and_holds_the_world_while_the_camera_glides() {
    let mut game = game("empty", TestHost::default());
    let script =
        "camera 0 9 9 0 0 0\nspeed 0.25\nstep 15\ncamera 40 9 9 0 0 0 over 1\nfov 30\nhold 1\nstep 15";
    let mut playback =
        crate::game::playback::Playback::new(script.lines().map(|line| line.parse().unwrap()).collect());
    let mut seen = Vec::new();
    while !playback.is_over() {
        playback.advance(&mut game, Duration::from_millis(10), &mut Vec::new()).unwrap();
        game.engine.finish().unwrap();
        seen.push((game.engine.world().tick(), game.camera().eye[0]));
    }
    assert!(seen.len().abs_diff(300) < 5 && game.camera().fov_y == 30.0, "{}", seen.len());
    let [slow, held, after] = [52, 146, 252].map(|frame| seen[frame]);
    assert_eq!([slow, after], [(8, 0.0), (23, 40.0)]);
    assert!(held.0 == 15 && (held.1 - 20.0).abs() < 2.0, "{held:?}");
}

#[test]
fn the_recording_keeps_slow_motion() {
    let mut game = game("empty", TestHost::default());
    for slow in [false, true, true, false] {
        game.clock.slow = slow;
        frame(&mut game, &Intent::default());
    }
    game.engine.finish().unwrap();
    let speeds = game.engine.recording().lines().iter().filter(|line| matches!(line, Line::Speed(_)));
    assert!(speeds.eq(&[Line::Speed(0.15), Line::Speed(1.0)]));
}

#[test]
fn a_job_runs_on_a_thread_if_the_host_has_one_and_else_at_once() {
    let ((go, gate), host) = (unbounded(), TestHost { has_threads: true, ..TestHost::default() });
    let job = Job::start(&host, "test", move || Ok(gate.recv()?));
    assert!(job.poll().is_none());
    go.send(7).unwrap();
    assert_eq!(job.wait().unwrap(), 7);
    assert!(Job::<()>::start(&host, "test", || panic!("on purpose")).wait().is_err());
    assert_eq!(Job::start(&TestHost::default(), "test", || Ok(7)).poll().unwrap().unwrap(), 7);
}
