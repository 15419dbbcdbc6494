//! What hinged and floating bodies cost, awake and at rest.

use anyhow::{Result, ensure};
use ejecta_octree::{Entry, Material, Model};
use ejecta_sim::{Command, JointKind, Settings, World};

use crate::Bench;
use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};

const DOORS: i32 = 200;
const TICKS: u32 = 30;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut resting = doors()?;
    resting.apply(&Command::Step(300))?;
    ensure!(
        resting.is_settled() && resting.joints().count() == 2 * DOORS as usize,
        "the doors do not rest on their hinges"
    );
    let [at_rest, swinging] =
        race(bench.rounds, [&mut || mean_tick(&mut resting), &mut || swing(&mut doors()?)])?;

    let (opening, downtown) =
        timed(|| ejecta_scenes::downtown().state(Settings::default()).and_then(World::from_state));
    let (mut downtown, mut bare) =
        (downtown?, World::new(ejecta_scenes::downtown().model, Settings::default())?);
    let [rigged, plain] =
        race(bench.rounds, [&mut || mean_tick(&mut downtown), &mut || mean_tick(&mut bare)])?;
    Ok(vec![
        Row::new(format!("tick of {DOORS} doors at rest"), Unit::Seconds, at_rest)
            .beside("all swinging", swinging)
            .target(Target::TimesBetter(20.0)),
        Row::new("making the world: downtown".to_owned(), Unit::Seconds, opening),
        Row::new("tick at rest: downtown".to_owned(), Unit::Seconds, rigged)
            .beside("with no bodies", plain)
            .target(Target::AtMostTimes(1.1)),
    ])
}

fn mean_tick(world: &mut World) -> Result<f64> {
    let (seconds, outcome) = timed(|| world.apply(&Command::Step(TICKS)));
    outcome?;
    Ok(seconds / f64::from(TICKS))
}

fn swing(world: &mut World) -> Result<f64> {
    for door in world.snapshot().bodies() {
        world.apply(&Command::Push {
            body: door.id(),
            point: door.centre_of_mass(),
            impulse: [0.0, 0.0, 10.0 * door.mass()],
        })?;
    }
    let seconds = mean_tick(world)?;
    ensure!(world.counters().awake_bodies == DOORS as usize, "some doors have stopped");
    Ok(seconds)
}

/// Each hangs from a post of its own by two hinges.
fn doors() -> Result<World> {
    let mut world = World::new(Model::default(), Settings::default())?;
    let fill = Some(Entry::new([150, 110, 70], Material::Wood));
    for [x, z] in (0..DOORS).map(|door| [door % 20 * 30, door / 20 * 30]) {
        let leaf = [[x + 2, 1, z], [x + 11, 20, z]];
        world.apply(&Command::Box { corners: [[x, 0, z], [x + 1, 20, z]], fill })?;
        world.apply(&Command::Box { corners: leaf, fill })?;
        world.apply(&Command::Loosen { corners: leaf })?;
        for y in [3, 18] {
            let kind = JointKind::Hinge { axis: [0.0, 1.0, 0.0], limits: None };
            world.apply(&Command::Join { voxels: [[x + 1, y, z], [x + 2, y, z]], kind, strength: None })?;
        }
    }
    Ok(world)
}
