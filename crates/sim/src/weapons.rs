//! Shots and bombs.

use ejecta_octree::{Ball, Material, Model};
use glam::DVec3;

use crate::cut::Cut;
use crate::damage::Cause;
use crate::pose::{Aabb, voxel_centre};
use crate::tick::TICK;
use crate::{Hit, TICKS_PER_SECOND, Tool, World};

const BOMB_RADIUS: u32 = 20;
/// A bomb that has met nothing by then goes off where it is.
const FUSE_TICKS: u32 = 20 * TICKS_PER_SECOND;

/// A bomb in flight. It is a point, and explodes with a radius of 20 on whatever it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bomb {
    /// Where it is.
    pub position: [f64; 3],
    /// In voxels a second.
    pub velocity: [f64; 3],
    /// The ticks since it was thrown.
    pub age: u32,
}

impl Bomb {
    /// One that has just been thrown.
    pub fn new(position: [f64; 3], velocity: [f64; 3]) -> Self {
        Self { position, velocity, age: 0 }
    }
}

impl World {
    pub(crate) fn shoot(&mut self, tool: Tool, origin: [f64; 3], direction: [f64; 3], radius: u32) {
        self.outcome.hit = self.cast_ray(origin, direction, f64::INFINITY);
        let Some(hit) = self.outcome.hit else { return };
        match tool {
            Tool::Drill => self.drill(self.centre_of(&hit), radius),
            Tool::Rifle | Tool::Rocket => self.blast(self.centre_of(&hit), radius),
        }
    }

    /// The middle of the voxel that was hit, in the world.
    fn centre_of(&self, hit: &Hit) -> DVec3 {
        match hit.body.and_then(|id| self.bodies.get(id)) {
            Some(body) => body.pose().to_world(voxel_centre(hit.voxel)),
            None => voxel_centre(hit.voxel),
        }
    }

    fn drill(&mut self, centre: DVec3, radius: u32) {
        self.cut_bodies(centre, radius, |model, centre| bore(model, centre, radius));
        self.cut_world(&bore(&self.model, centre, radius), Cause::Edit);
    }

    /// Cuts every body within `radius`. `choose` gets its model, and `centre` in that model.
    pub(crate) fn cut_bodies(&mut self, centre: DVec3, radius: u32, choose: impl Fn(&Model, DVec3) -> Cut) {
        let near = self.bodies.near(Aabb::around(centre, f64::from(radius) + 1.0));
        let cuts: Vec<_> =
            near.map(|body| (body.id, choose(body.model(), body.pose().to_model(centre)))).collect();
        for (id, cut) in cuts {
            self.cut_body(id, &cut, Cause::Edit);
        }
    }

    /// Moves the bombs on by a tick, and sets off those that meet something.
    pub(crate) fn fly_bombs(&mut self) {
        let (tick, gravity) = (f64::from(TICK), DVec3::NEG_Y * f64::from(self.settings.gravity_in_voxels()));
        for bomb in std::mem::take(&mut self.ledger.bombs) {
            let (from, velocity) = (DVec3::from(bomb.position), DVec3::from(bomb.velocity));
            let path = (velocity + gravity * tick / 2.0) * tick;
            let to = from + path;
            if let Some(hit) = self.cast_ray(bomb.position, path.into(), path.length()) {
                self.blast(self.centre_of(&hit), BOMB_RADIUS);
            } else if to.y <= 0.0 {
                let share = if from.y > 0.0 { from.y / (from.y - to.y) } else { 0.0 };
                self.blast((from + path * share).with_y(0.0), BOMB_RADIUS);
            } else if bomb.age >= FUSE_TICKS {
                self.blast(to, BOMB_RADIUS);
            } else {
                let velocity = (velocity + gravity * tick).into();
                self.ledger.bombs.push(Bomb { position: to.into(), velocity, age: bomb.age + 1 });
            }
        }
    }
}

/// A clean ball around the voxel at `centre`, but for bedrock.
fn bore(model: &Model, centre: DVec3, radius: u32) -> Cut {
    let ball = Ball::new(centre.floor().as_ivec3().into(), radius);
    Cut::of_shapes(&model.tree, &ball, |id| {
        (model.palette.get(id)?.material != Material::Bedrock).then_some(&ball)
    })
}
