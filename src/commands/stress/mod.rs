//! `ejecta stress`: the frame rate before, during and after heavy damage.

mod aim;
mod baseline;
mod chart;
mod page;
mod results;
mod run;
mod summary;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use ejecta_render::{Gpu, Offscreen};
use ejecta_scenes::SceneName;
use ejecta_session::engine::{Engine, Graphics};
use ejecta_sim::{MAX_RADIUS, Tool};
use serde_json::{Map, Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use self::results::Results;
use self::run::{Screen, StressRun};
use super::load_scene;
use crate::flags::{self, CommonFlags, PictureFlags, SCENE_HELP, one_of};
use crate::host::cores;
use crate::window::Presenter;
use crate::{BadUsage, output, paths};

const EXAMPLES: &str = "\
Examples:
  ejecta stress terrain:256 --report stress.html
  ejecta stress terrain:128 --shots 500 --mode naive --no-cull --json > naive.json
  ejecta stress terrain:128 --shots 500 --baseline naive.json
  ejecta stress castle --demolish --frames 600
  ejecta stress castle --tool rocket --shots 200 --window";

/// Measure the frame rate before, during and after heavy damage
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Stress {
    #[arg(help = SCENE_HELP, default_value_t = SceneName::default().to_string())]
    scene: String,
    #[command(flatten)]
    workload: Workload,
    /// Do the whole run N times, and give the spread
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    repeat: u32,
    /// Show the frames in a window
    #[arg(long)]
    window: bool,
    /// Write a page with charts and pictures
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the run as a script
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Compare with what an earlier run printed with --json
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,
    /// Changes nothing: a stress run never waits for vsync
    #[arg(long, hide = true)]
    no_vsync: bool,
    #[command(flatten)]
    pub common: CommonFlags,
    #[command(flatten)]
    pub picture: PictureFlags,
}

#[derive(Args)]
struct Workload {
    /// How many shots to fire
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(..=10_000_000))]
    shots: u32,
    /// Their radius, in voxels
    #[arg(long, value_name = "R", default_value_t = 8, value_parser = value_parser!(u32).range(..=i64::from(MAX_RADIUS)))]
    radius: u32,
    /// The weapon
    #[arg(long, default_value = "drill", ignore_case = true, value_parser = one_of(Tool::ALL, Tool::name))]
    tool: Tool,
    /// Chooses the shots
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// In place of the shots, clear y = 6 to 36 under the whole scene
    #[arg(long)]
    demolish: bool,
    /// Frames in each of the three phases
    #[arg(long, value_name = "F", default_value_t = 120, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
}

impl Workload {
    fn shots(&self) -> u32 {
        if self.demolish { 0 } else { self.shots }
    }
}

impl Stress {
    pub(crate) fn run(self) -> Result<()> {
        flags::check_drawable(&self.picture.options(&self.common))?;
        self.check_destinations()?;
        let baseline = self.baseline.as_deref().map(baseline::read).transpose()?;

        let (runs, engine, pictures) = self.measure()?;
        let mut results = Results::typical(runs);
        if results.hits < results.shots {
            let (hits, shots) = (results.hits, results.shots);
            output::warn(format_args!(
                "nothing was left after {hits} of the {shots} shots; lower --shots or --radius"
            ));
        }
        results.baseline = baseline.map(|old| baseline::compare(&results, &old));
        for difference in results.baseline.iter().flat_map(|baseline| &baseline.differences) {
            output::warn(format_args!("unlike the baseline: {difference}"));
        }
        // A run may have taken minutes, so one output that fails does not cost the others.
        let printed = output::print_report(&results, self.common.json);
        let recorded =
            self.record.iter().try_for_each(|path| engine.recording().write(path, &crate::host::Desktop));
        let reported = self
            .report
            .iter()
            .try_for_each(|path| paths::write(path, page::page(&results, &pictures).as_bytes()));
        recorded.and(reported).and(printed)
    }

    /// Someone who takes `--report` or `--record` for a switch names their scene next, and must not lose it.
    fn check_destinations(&self) -> Result<()> {
        let is_one_of =
            |path, extensions: &[&str]| extensions.iter().any(|it| paths::has_extension(path, it));
        if let Some(path) = &self.report {
            let name = path.display();
            let message = format!("--report {name}: name the page to write, ending in .html");
            ensure!(is_one_of(path, &["html", "htm"]), BadUsage::new(message));
        }
        self.record.as_deref().map(paths::check_recording).transpose()?;
        self.report.iter().try_for_each(|path| paths::check_destination(path))
    }

    /// Returns every run, the engine as the last one left it, and the pictures for the page if one is wanted.
    fn measure(&self) -> Result<(Vec<Results>, Engine, Vec<Vec<u8>>)> {
        let options = self.picture.options(&self.common);
        let mut engine = Engine::new(load_scene(&self.scene, &options)?, options.clone());
        ensure!(
            !engine.world().model().tree.is_empty(),
            "there is nothing to shoot at in {}; choose another scene",
            self.scene
        );
        let (mut screen, graphics) = if self.window {
            let (presenter, graphics) = Presenter::open(&options)?;
            (Screen::Window(Box::new(presenter)), graphics)
        } else {
            let gpu = Gpu::open(options.adapter.as_deref())?;
            (Screen::Offscreen(Offscreen::new(&gpu, options.size)?), Graphics::steady(gpu, &options))
        };
        let (gpu, settings) = (graphics.gpu().clone(), self.settings(&engine, &graphics, screen.size()));
        let (adapter, cpu) = (gpu.adapter.get_info(), processor());
        let draw_path = graphics.draw_path();
        engine.attach(graphics)?;

        let bar = output::progress_bar(u64::from(self.repeat) * 3 * u64::from(self.workload.frames));
        let (mut runs, mut pictures) = (Vec::new(), Vec::new());
        for run in 0..self.repeat {
            if run > 0 {
                engine.open(ejecta_session::engine::load(&self.scene, &options)?)?;
            }
            let wanted = (run == 0 && self.report.is_some()).then_some(&mut pictures);
            runs.push(Results {
                version: env!("CARGO_PKG_VERSION").to_owned(),
                cpu: cpu.clone(),
                adapter: adapter.name.clone(),
                backend: adapter.backend.to_string(),
                draw_path: draw_path.name().to_owned(),
                driver: format!("{} {}", adapter.driver, adapter.driver_info).trim().to_owned(),
                settings: settings.clone(),
                ..StressRun::new(&mut engine, &gpu, &mut screen, &self.workload, &bar).fly(wanted)?
            });
        }
        Ok((runs, engine, pictures))
    }

    /// All that has a bearing on the figures, besides the machine.
    fn settings(
        &self,
        engine: &Engine,
        graphics: &Graphics,
        [width, height]: [u32; 2],
    ) -> Map<String, Value> {
        let (options, world) = (engine.options(), engine.world().settings());
        let Workload { radius, tool, seed, frames, demolish, .. } = self.workload;
        let settings = [
            ("scene", json!(self.scene)),
            ("shots", json!(self.workload.shots())),
            ("radius", json!(radius)),
            ("tool", json!(tool.name())),
            ("seed", json!(seed)),
            ("frames", json!(frames)),
            ("size", json!(format!("{width}x{height}"))),
            ("mode", json!(options.mode.name())),
            ("view", json!(options.view.name())),
            ("quality", json!(graphics.quality().name())),
            ("lod", json!(options.lod)),
            ("cull", json!(options.cull)),
            ("physics", json!(world.physics)),
            ("collapse", json!(world.collapse)),
            ("workers", json!(options.workers)),
            ("window", json!(self.window)),
            ("build", json!(if cfg!(debug_assertions) { "debug" } else { "release" })),
        ];
        // These are left out unless they were asked for, so that a baseline without them does not seem to differ.
        let demolish = demolish.then(|| ("demolish", json!(true)));
        let draw_path = options.draw_path.map(|path| ("draw_path", json!(path.name())));
        settings
            .into_iter()
            .chain(demolish)
            .chain(draw_path)
            .map(|(name, value)| (name.to_owned(), value))
            .collect()
    }
}

fn processor() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system
        .iter()
        .flat_map(System::cpus)
        .next()
        .map(|cpu| cpu.brand().trim())
        .filter(|brand| !brand.is_empty());
    format!("{}, {} threads", brand.unwrap_or(std::env::consts::ARCH), cores())
}
