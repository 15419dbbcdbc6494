//! What sound costs while the castle falls.

use anyhow::{Result, ensure};
use ejecta_sim::{Command, Settings, TICKS_PER_SECOND, World};
use ejecta_sound::{Listener, Offline, SAMPLE_RATE, Soundscape};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::timed;

const SECONDS: u32 = 12;

pub(crate) fn run(_: &Bench) -> Result<Vec<Row>> {
    let mut world = World::new(ejecta_scenes::castle().model, Settings::default())?;
    let (mut sound, mut manager) = Soundscape::start::<Offline>()?;
    let listener = Listener { eye: [-60.0, 17.0, -60.0], target: [150.0, 40.0, 150.0] };
    let mut samples = vec![0.0; (2 * SAMPLE_RATE / TICKS_PER_SECOND) as usize];
    world.apply(&Command::Box { corners: [[0, 6, 0], [400, 36, 400]], fill: None })?;
    let (mut worst, mut peak) = ([0.0_f64; 2], 0.0_f32);
    for _ in 0..SECONDS {
        let [mut choosing, mut mixing] = [0.0; 2];
        for _ in 0..TICKS_PER_SECOND {
            world.apply(&Command::Step(1))?;
            let events = world.take_events();
            choosing += timed(|| sound.hear(listener, &world, &Command::Step(1), &events)).0;
            mixing += timed(|| manager.backend_mut().render(&mut samples)).0;
            peak = samples.iter().fold(peak, |peak, sample| peak.max(sample.abs()));
        }
        worst = [worst[0].max(choosing), worst[1].max(mixing)];
    }
    ensure!(peak > 0.5, "the fall was not heard");
    Ok(vec![
        Row::new("mixing the castle's fall, its worst second", Unit::Seconds, worst[1])
            .target(Target::Under(0.05)),
        Row::new("choosing its sounds, in the worst second", Unit::Seconds, worst[0]),
    ])
}
