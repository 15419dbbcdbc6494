//! One stress run: three flights along one path, with every frame timed.

use std::collections::VecDeque;
use std::f64::consts::{FRAC_PI_4, TAU};
use std::time::{Duration, Instant};

use anyhow::Result;
use ejecta_formats::script::Line;
use ejecta_render::wgpu::TextureView;
use ejecta_render::{Camera, Gpu, Offscreen};
use ejecta_session::engine::{Engine, FrameParams};
use ejecta_session::percentiles::{Percentiles, millis};
use ejecta_sim::{Command, MAX_BOX_SIDE, TICKS_PER_SECOND};
use indicatif::ProgressBar;

use super::Workload;
use super::aim::Aim;
use super::results::{Phase, Phases, Results, Sample};
use crate::output;
use crate::window::Presenter;

/// How steeply the path looks down, in radians.
const ELEVATION: f64 = 0.55;
const TICK_SECONDS: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// This is simulated time, and far more than any collapse has needed.
const MAX_SETTLING_SECONDS: u32 = 600;
/// The lowest and the highest voxel that `--demolish` clears.
const GROUND_FLOOR: [i32; 2] = [6, 36];
const MAX_WARM_UP: Duration = Duration::from_secs(1);
/// A short path is warm long before the time is up.
const MAX_WARM_UP_LAPS: usize = 8;

/// Where frames go.
pub(super) enum Screen {
    Offscreen(Offscreen),
    Window(Box<Presenter>),
}

impl Screen {
    pub(super) fn size(&self) -> [u32; 2] {
        match self {
            Self::Offscreen(target) => target.size(),
            Self::Window(presenter) => presenter.size(),
        }
    }

    fn frame(&mut self, mut draw: impl FnMut(&TextureView) -> Result<()>) -> Result<()> {
        match self {
            Self::Offscreen(target) => draw(target.view()),
            Self::Window(presenter) => presenter.frame(draw),
        }
    }
}

/// A shot whose meshes have not arrived yet.
struct Waiting {
    /// The engine's count of edits, this one included.
    edit: u64,
    frame: usize,
    /// On the clock of [`StressRun::now`].
    fired: Instant,
}

pub(super) struct StressRun<'a> {
    engine: &'a mut Engine,
    gpu: &'a Gpu,
    screen: &'a mut Screen,
    workload: &'a Workload,
    bar: &'a ProgressBar,
    path: Vec<Camera>,
    aim: Aim,
    /// The time spent on choosing shots, which is the test's own work and not the engine's.
    aiming: Duration,
    waiting: VecDeque<Waiting>,
    hits: u32,
    latencies_frames: Vec<f64>,
    latencies_ms: Vec<f64>,
}

impl<'a> StressRun<'a> {
    pub(super) fn new(
        engine: &'a mut Engine,
        gpu: &'a Gpu,
        screen: &'a mut Screen,
        workload: &'a Workload,
        bar: &'a ProgressBar,
    ) -> Self {
        let bounds = engine.extent();
        let azimuth = |frame: u32| FRAC_PI_4 + TAU * f64::from(frame) / f64::from(workload.frames);
        let path = (0..workload.frames)
            .map(|frame| Camera::orbiting(bounds, screen.size(), azimuth(frame), ELEVATION))
            .collect();
        Self {
            engine,
            gpu,
            screen,
            workload,
            bar,
            path,
            aim: Aim::new(workload.seed, bounds),
            aiming: Duration::ZERO,
            waiting: VecDeque::new(),
            hits: 0,
            latencies_frames: Vec::new(),
            latencies_ms: Vec::new(),
        }
    }

    /// Flies the three phases. With `pictures`, adds a PNG from before the damage and one from after it.
    pub(super) fn fly(mut self, mut pictures: Option<&mut Vec<Vec<u8>>>) -> Result<Results> {
        self.get_ready(pictures.as_deref_mut())?;
        let intact = self.phase("intact", false)?;
        let firing = self.phase("firing", true)?;
        self.get_ready(pictures)?;
        let after = self.phase("after", false)?;
        Ok(Results {
            shots: self.workload.shots(),
            hits: self.hits,
            hash: self.engine.content_hash(),
            edit_to_visible_frames: Percentiles::of(self.latencies_frames),
            edit_to_mesh_ms: Percentiles::of(self.latencies_ms),
            phases: Phases { intact, firing, after },
            ..Results::default()
        })
    }

    /// Lets bodies and dust settle, uploads every mesh that the path needs, and warms the GPU up.
    fn get_ready(&mut self, pictures: Option<&mut Vec<Vec<u8>>>) -> Result<()> {
        self.bar.set_message("settling");
        for _ in 0..MAX_SETTLING_SECONDS * TICKS_PER_SECOND {
            if self.engine.is_still() {
                break;
            }
            self.engine.apply(&Line::Command(Command::Step(1)))?;
            self.engine.animate(TICK_SECONDS);
        }
        if !self.engine.world().is_settled() {
            output::warn(format_args!(
                "some bodies are still moving after {MAX_SETTLING_SECONDS} seconds of simulated time"
            ));
        }
        self.bar.set_message("meshing");
        for index in 0..self.path.len() {
            self.engine.prepare(&self.frame(index))?;
        }
        if let Some(pictures) = pictures {
            pictures.push(self.engine.picture(&self.frame(0))?.to_png()?);
        }
        self.bar.set_message("warming up");
        let start = Instant::now();
        for index in (0..MAX_WARM_UP_LAPS * self.path.len()).take_while(|_| start.elapsed() < MAX_WARM_UP) {
            self.draw(index)?;
        }
        Ok(())
    }

    fn phase(&mut self, name: &'static str, does_damage: bool) -> Result<Phase> {
        self.bar.set_message(name);
        self.engine.stopwatch.start_log();
        let shots = if does_damage { self.workload.shots() } else { 0 };
        let demolishes = |frame: usize| does_damage && self.workload.demolish && frame == 0;
        let uploaded_before = self.engine.stats().uploaded_bytes;
        let frames = self.path.len();
        let due = |frame: usize| u64::from(shots) * frame as u64 / frames as u64;
        let samples = (0..frames)
            .map(|index| self.timed_frame(index, due(index + 1) - due(index), demolishes(index)))
            .collect::<Result<_>>()?;
        // The last shots may not have shown yet. They are followed, untimed, for as many frames as they take.
        for frame in frames.. {
            if self.waiting.is_empty() {
                break;
            }
            self.draw(frame)?;
        }
        self.engine.finish()?;
        let (stats, timing) = (self.engine.stats(), self.engine.stopwatch.end_log());
        Ok(Phase {
            tick_ms: timing.tick_ms,
            peak_awake_bodies: timing.peak_awake_bodies,
            voxels: stats.voxels,
            quads: stats.quads,
            uploaded_bytes: stats.uploaded_bytes - uploaded_before,
            tree_bytes: self.tree_bytes(),
            gpu_bytes: stats.gpu_bytes,
            ..Phase::timed(samples)
        })
    }

    fn timed_frame(&mut self, index: usize, shots: u64, demolishes: bool) -> Result<Sample> {
        let start = self.now();
        let Camera { eye, target, .. } = self.path[index];
        self.engine.apply(&Line::Camera { eye, target })?;
        if demolishes {
            self.demolish(index)?;
        }
        for _ in 0..shots {
            self.shoot(index)?;
        }
        self.engine.apply(&Line::Command(Command::Step(1)))?;
        let waited = self.draw(index)?;
        let whole = self.now() - start;

        self.bar.inc(1);
        let stats = self.engine.stats();
        Ok(Sample {
            frame_ms: millis(whole),
            cpu_ms: millis(whole - waited),
            gpu_ms: self.engine.graphics().and_then(|graphics| graphics.gpu_time()).map(millis),
            quads: stats.quads,
            quads_drawn: stats.quads_drawn,
            draws: stats.draws,
            tree_bytes: self.tree_bytes(),
            gpu_bytes: stats.gpu_bytes,
        })
    }

    fn demolish(&mut self, frame: usize) -> Result<()> {
        let (bounds, fired, side) = (self.engine.extent(), self.now(), MAX_BOX_SIDE as i32);
        let spans = |axis: usize| {
            let starts = (bounds.min[axis]..bounds.max[axis]).step_by(side as usize);
            starts.map(move |start| [start, bounds.max[axis].min(start + side) - 1])
        };
        for (x, z) in spans(0).flat_map(|x| spans(2).map(move |z| (x, z))) {
            let corners = [0, 1].map(|end| [x[end], GROUND_FLOOR[end], z[end]]);
            self.engine.apply(&Line::Command(Command::Box { corners, fill: None }))?;
        }
        self.waiting.push_back(Waiting { edit: self.engine.edits_given(), frame, fired });
        Ok(())
    }

    fn shoot(&mut self, frame: usize) -> Result<()> {
        let start = Instant::now();
        let (origin, direction) = self.aim.next(self.engine.world());
        self.aiming += start.elapsed();

        let fired = self.now();
        let shot =
            Command::Shoot { tool: self.workload.tool, origin, direction, radius: self.workload.radius };
        let outcome = self.engine.apply(&Line::Command(shot))?.outcome;
        if outcome.is_some_and(|outcome| outcome.hit.is_some()) {
            self.hits += 1;
            self.waiting.push_back(Waiting { edit: self.engine.edits_given(), frame, fired });
        }
        Ok(())
    }

    /// Draws a frame and waits until the GPU has finished it. Returns the time spent waiting for the GPU.
    fn draw(&mut self, index: usize) -> Result<Duration> {
        self.engine.pump()?;
        let (now, shown) = (self.now(), self.engine.edits_shown());
        while let Some(shot) = self.waiting.pop_front_if(|shot| shot.edit <= shown) {
            self.latencies_frames.push((index - shot.frame) as f64);
            self.latencies_ms.push(millis(now - shot.fired));
        }

        let frame = FrameParams { seconds: TICK_SECONDS, ..self.frame(index) };
        let (start, mut working) = (Instant::now(), Duration::ZERO);
        self.screen.frame(|target| {
            let start = Instant::now();
            self.engine.draw(target, &frame)?;
            working = start.elapsed();
            Ok(())
        })?;
        self.gpu.wait()?;
        Ok(start.elapsed() - working)
    }

    fn frame(&self, index: usize) -> FrameParams {
        FrameParams::new(self.screen.size(), self.path[index % self.path.len()], self.engine.options().view)
    }

    fn tree_bytes(&self) -> u64 {
        self.engine.world().model().tree.heap_bytes() as u64
    }

    /// A clock that stands still while shots are chosen.
    fn now(&self) -> Instant {
        Instant::now() - self.aiming
    }
}
