//! A person on foot.

use glam::DVec3;

use crate::World;
use crate::geometry::Aabb;
use crate::query::is_blocked;

const HALF_WIDTH: f64 = 2.5;
const HEIGHT: f64 = 17.5;
/// A ledge up to this high is climbed without a jump, and a drop this deep is followed down.
const STEP_HEIGHT: f64 = 4.2;
const JUMP_HEIGHT: f64 = 11.0;
/// The terminal velocity, in voxels a second.
const MAX_FALL_SPEED: f64 = 500.0;
/// How fast a walker who is inside something rises out of it, in voxels a second.
const ESCAPE_SPEED: f64 = 80.0;
/// A longer time is split up, so that a slow frame takes corners and stairs as fast ones do.
const MAX_SLICE: f64 = 1.0 / 60.0;

/// An upright box, 5 voxels wide and 17.5 high, that walks, falls, jumps and climbs steps.
///
/// It is not part of the world: it pushes nothing, and runs on the caller's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The middle of the soles.
    pub position: [f64; 3],
    /// Its velocity, in voxels a second.
    pub velocity: [f64; 3],
    /// Whether it stands on something.
    pub on_ground: bool,
}

impl Walker {
    /// The height of the eyes above the soles.
    pub const EYE_HEIGHT: f64 = 16.0;

    /// A walker at rest, with the middle of the soles at `position`.
    pub fn new(position: [f64; 3]) -> Self {
        Self { position, velocity: [0.0; 3], on_ground: false }
    }

    /// Where to put the camera.
    pub fn eye(&self) -> [f64; 3] {
        (DVec3::from(self.position) + DVec3::Y * Self::EYE_HEIGHT).into()
    }

    /// Moves on by up to one second, at the velocity `run` along x and z. `jump` works only on the
    /// ground. A walker who is inside something rises until free.
    pub fn advance(&mut self, world: &World, run: [f64; 2], jump: bool, seconds: f64) {
        let seconds = seconds.clamp(0.0, 1.0);
        let slices = (seconds / MAX_SLICE).ceil();
        for _ in 0..slices as u32 {
            if is_blocked(world.matter(), self.aabb()) {
                self.position[1] = (self.position[1] + ESCAPE_SPEED * seconds / slices).max(0.0);
                (self.velocity, self.on_ground) = ([0.0; 3], false);
            } else {
                self.stride(world, run, seconds / slices);
                self.fall(world, jump, seconds / slices);
            }
        }
    }

    fn stride(&mut self, world: &World, [x, z]: [f64; 2], seconds: f64) {
        let (start, stride) = (*self, [x * seconds, 0.0, z * seconds]);
        if self.slide(world, stride).contains(&true) && start.on_ground {
            let mut climber = start;
            climber.slide(world, [0.0, STEP_HEIGHT, 0.0]);
            climber.slide(world, stride);
            climber.slide(world, [0.0, start.position[1] - climber.position[1], 0.0]);
            let progress = |walker: &Self| {
                (DVec3::from(walker.position) - DVec3::from(start.position)).dot(stride.into())
            };
            if progress(&climber) > progress(self) * 1.01 {
                *self = climber;
            }
        }
        let mut descender = *self;
        if start.on_ground && descender.slide(world, [0.0, -STEP_HEIGHT, 0.0])[1] {
            *self = descender;
        }
        for axis in [0, 2] {
            self.velocity[axis] = (self.position[axis] - start.position[axis]) / seconds;
        }
    }

    fn fall(&mut self, world: &World, jump: bool, seconds: f64) {
        let gravity = f64::from(world.settings().gravity_in_voxels());
        let before =
            if jump && self.on_ground { (2.0 * gravity * JUMP_HEIGHT).sqrt() } else { self.velocity[1] };
        let after = (before - gravity * seconds).max(-MAX_FALL_SPEED);
        // The mean of the two speeds gives the same arc at any frame rate.
        let rise = before.midpoint(after) * seconds;
        let is_stopped = self.slide(world, [0.0, rise, 0.0])[1];
        self.on_ground = rise <= 0.0 && is_blocked(world.matter(), self.aabb().swept(DVec3::NEG_Y * 0.01));
        self.velocity[1] = if is_stopped || self.on_ground { 0.0 } else { after };
    }

    /// Moves as far as is free, and returns the axes along which it was stopped.
    fn slide(&mut self, world: &World, motion: [f64; 3]) -> [bool; 3] {
        let aabb = self.aabb();
        let sweep = world.sweep(aabb.min.into(), aabb.max.into(), motion);
        self.position = (DVec3::from(self.position) + DVec3::from(sweep.motion)).into();
        sweep.blocked
    }

    fn aabb(&self) -> Aabb {
        let soles = DVec3::from(self.position);
        Aabb {
            min: soles - DVec3::new(HALF_WIDTH, 0.0, HALF_WIDTH),
            max: soles + DVec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH),
        }
    }
}
