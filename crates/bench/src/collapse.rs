//! What the load solver adds to a tick.

use anyhow::{Result, ensure};
use ejecta_sim::{Command, Settings, Tool, World};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::{percentile, race, timed};
use crate::workload::Workload;

const IDLE_TICKS: u32 = 100_000;

/// Steady fire: so many shots, evenly spread over so many ticks.
struct Fire {
    name: &'static str,
    tool: Tool,
    radius: u32,
    shots: usize,
    ticks: usize,
}

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let castle = Workload::scene("castle")?;
    let row = |work: String, measure: &dyn Fn(World) -> Result<f64>| -> Result<Row> {
        let with = |collapse| {
            let mut settings = Settings::default();
            settings.collapse = collapse;
            measure(World::new(castle.model.clone(), settings)?)
        };
        let [on, off] = race(bench.rounds.min(3), [&mut || with(true), &mut || with(false)])?;
        Ok(Row::new(work, Unit::Seconds, on).beside("--no-collapse", off))
    };
    let mut rows = vec![row("tick: castle, undamaged".into(), &idle_tick)?.target(Target::AtMostTimes(1.1))];
    for fire in [
        Fire { name: "1,000 drills/s as in stress", tool: Tool::Drill, radius: 8, shots: 2000, ticks: 120 },
        Fire {
            name: "4 rockets/s",
            tool: Tool::Rocket,
            radius: Tool::Rocket.default_radius(),
            shots: 40,
            ticks: 600,
        },
        Fire { name: "15 drills/s", tool: Tool::Drill, radius: 8, shots: 150, ticks: 600 },
    ] {
        let work = format!("p99 tick: castle, {}", fire.name);
        rows.push(row(work, &|world| slow_tick_under(&fire, world, castle.size()))?);
    }
    Ok(rows)
}

fn idle_tick(mut world: World) -> Result<f64> {
    // One at a time, since a long step skips the idle ticks that could not be rewound to.
    let (seconds, outcome) =
        timed(|| (0..IDLE_TICKS).try_for_each(|_| world.apply(&Command::Step(1)).map(drop)));
    outcome?;
    Ok(seconds / f64::from(IDLE_TICKS))
}

/// The 99th percentile of a tick with its shots, each of which strikes something.
fn slow_tick_under(fire: &Fire, mut world: World, size: [i32; 3]) -> Result<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut aim = |world: &World| loop {
        let target = size.map(|side| rng.random_range(0.0..f64::from(side)));
        let direction = [-1.0..1.0, -0.5..0.0, -1.0..1.0].map(|range| rng.random_range(range));
        let origin = std::array::from_fn(|axis| target[axis] - 1000.0 * direction[axis]);
        if world.cast_ray(origin, direction, f64::INFINITY).is_some() {
            return Command::Shoot { tool: fire.tool, origin, direction, radius: fire.radius };
        }
    };
    let mut times = Vec::new();
    for tick in 0..fire.ticks {
        let due = (tick + 1) * fire.shots / fire.ticks - tick * fire.shots / fire.ticks;
        let mut total = 0.0;
        for index in 0..=due {
            ensure!(!world.model().tree.is_empty(), "nothing is left to shoot at");
            let command = if index < due { aim(&world) } else { Command::Step(1) };
            let (seconds, outcome) = timed(|| world.apply(&command));
            outcome?;
            total += seconds;
        }
        world.take_events();
        world.take_changes();
        times.push(total);
    }
    Ok(percentile(&times, 99))
}
