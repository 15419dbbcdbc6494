//! A world and its hull, as a game keeps them.

use std::hint::black_box;

use anyhow::Result;
use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_octree::{Ball, Model};
use ejecta_sim::{Command, Settings, Tool, World};

use crate::timing::timed;

pub(crate) struct Game {
    pub(crate) world: World,
    hull: Hull,
}

impl Game {
    pub(crate) fn new(model: Model) -> Result<Self> {
        let (world, mut hull) = (World::new(model, Settings::default())?, Hull::new(0, Mode::Greedy));
        hull.add_volume(VolumeId::WORLD, world.model());
        hull.finish()?;
        Ok(Self { world, hull })
    }

    /// The seconds from a command to its finished meshes.
    pub(crate) fn time(&mut self, command: &Command) -> Result<f64> {
        let Self { world, hull } = self;
        let (seconds, result) = timed(|| -> Result<()> {
            black_box((world.apply(command)?, world.take_events()));
            hull.submit_all(world.take_changes().volumes(world));
            black_box(hull.finish()?);
            Ok(())
        });
        result.map(|()| seconds)
    }
}

/// The shot from the height `sky` that makes this hole.
pub(crate) fn drill_from_above(hole: &Ball, sky: i32) -> Command {
    let origin = [f64::from(hole.centre[0]) + 0.5, f64::from(sky), f64::from(hole.centre[2]) + 0.5];
    Command::Shoot { tool: Tool::Drill, origin, direction: [0.0, -1.0, 0.0], radius: hole.radius }
}
