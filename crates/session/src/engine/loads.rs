//! Keeps the `load` view in step with the world. It costs nothing until that view is drawn.

use anyhow::{Context, Result};
use ejecta_render::Renderer;
use ejecta_sim::World;
use glam::DVec3;

use crate::host::{Host, Job};

/// A survey covers what is near the eye, so it is taken again after the eye has moved this many voxels.
const RANGE: f64 = 128.0;

type Loads = Vec<([i32; 3], f32)>;

#[derive(Default)]
pub(super) struct LoadView {
    /// Where the last survey was taken from, unless the world may have changed since.
    surveyed_from: Option<DVec3>,
    survey: Option<Job<Loads>>,
    /// Whether the renderer has had any loads of this scene.
    pub(super) has_loads: bool,
}

impl LoadView {
    pub(super) fn world_changed(&mut self) {
        self.surveyed_from = None;
    }

    /// Whether newer loads are on their way.
    pub(super) fn is_surveying(&self) -> bool {
        self.survey.is_some() || !self.has_loads
    }

    /// Shows a survey that has ended, and starts another if one is needed. It never waits.
    pub(super) fn poll(
        &mut self,
        world: &World,
        eye: [f64; 3],
        renderer: &mut Renderer,
        host: &dyn Host,
    ) -> Result<()> {
        self.show(self.survey.as_ref().and_then(Job::poll), renderer)?;
        let is_current = self.surveyed_from.is_some_and(|from| from.distance(eye.into()) < RANGE);
        if self.survey.is_none() && !is_current {
            let survey = world.load_survey();
            self.survey = Some(Job::start(host, "loads", move || Ok(survey.loads(eye))));
            self.surveyed_from = Some(eye.into());
        }
        Ok(())
    }

    /// Shows the loads of the world as it is now.
    pub(super) fn finish(
        &mut self,
        world: &World,
        eye: [f64; 3],
        renderer: &mut Renderer,
        host: &dyn Host,
    ) -> Result<()> {
        self.show(self.survey.as_ref().map(Job::wait), renderer)?;
        self.poll(world, eye, renderer, host)?;
        self.show(self.survey.as_ref().map(Job::wait), renderer)
    }

    fn show(&mut self, surveyed: Option<Result<Loads>>, renderer: &mut Renderer) -> Result<()> {
        if let Some(loads) = surveyed {
            self.survey = None;
            renderer.set_loads(loads.context("the survey of loads failed; choose another view")?);
            self.has_loads = true;
        }
        Ok(())
    }
}
