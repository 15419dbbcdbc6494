//! How each kind of effect moves and looks. Each `advance` says whether the effect lives on.

use ejecta_octree::Octree;
use glam::{DVec3, Quat, Vec3};

use super::{Billboard, BoxInstance, PointLight};
use crate::projection::Projection;

/// The acceleration of gravity, in voxels a second squared.
const GRAVITY: f32 = 98.1;
/// The longest step, in seconds, by which a chip moves at once.
const CHIP_STEP: f32 = 1.0 / 50.0;
const FLASH_SECONDS: f32 = 0.28;
const TRACER_SECONDS: f32 = 0.09;

#[derive(Clone, Debug)]
pub(super) struct Chip {
    pub(super) position: DVec3,
    pub(super) velocity: Vec3,
    /// The orientation as a rotation vector (axis times angle). `spin` is its rate of change.
    pub(super) turn: Vec3,
    pub(super) spin: Vec3,
    pub(super) half_size: f32,
    pub(super) colour: [u8; 3],
    pub(super) glow: f32,
    pub(super) seconds_left: f32,
}

impl Chip {
    pub(super) fn advance(&mut self, seconds: f32, world: &Octree) -> bool {
        self.seconds_left -= seconds;
        let steps = (seconds / CHIP_STEP).ceil();
        self.seconds_left > 0.0 && (0..steps as u32).all(|_| self.step(seconds / steps, world))
    }

    fn step(&mut self, seconds: f32, world: &Octree) -> bool {
        let underside = DVec3::NEG_Y * f64::from(self.half_size);
        let is_blocked =
            |point: DVec3| point.y < 0.0 || world.get(point.floor().as_ivec3().into()).is_solid();
        self.velocity.y -= GRAVITY * seconds;
        self.turn += self.spin * seconds;
        let travel = (self.velocity * seconds).as_dvec3();
        if !is_blocked(self.position + travel + underside) {
            self.position += travel;
            return true;
        }
        for axis in 0..3 {
            let moved = self.position + DVec3::AXES[axis] * travel[axis];
            if is_blocked(moved + underside) {
                self.velocity[axis] *= -0.5;
            } else {
                self.position = moved;
            }
        }
        self.velocity *= 0.65;
        self.spin *= 0.5;
        // A chip that began inside a wall, or has been built over, is removed.
        !is_blocked(self.position - underside)
    }

    pub(super) fn instance(&self, projection: &Projection) -> BoxInstance {
        let half_size = self.half_size * (self.seconds_left / 0.35).min(1.0);
        BoxInstance::new(
            projection.relative(self.position),
            Vec3::splat(half_size),
            Quat::from_scaled_axis(self.turn),
            self.colour,
            self.glow,
        )
    }
}

/// A short-lived part of a fireball or of spray.
#[derive(Clone, Debug)]
pub(super) struct Cloud {
    pub(super) position: DVec3,
    pub(super) velocity: Vec3,
    /// The upward drift, in voxels a second, that is left once drag has slowed the cloud.
    pub(super) rise: f32,
    pub(super) radius: f32,
    pub(super) colour: [u8; 3],
    pub(super) opacity: f32,
    pub(super) seed: f32,
    /// The cloud's age, its lifetime, and the time for which it is flame are all in seconds.
    pub(super) age: f32,
    pub(super) life: f32,
    pub(super) burn: f32,
    /// How many of its burst came before it.
    pub(super) rank: u8,
}

impl Cloud {
    pub(super) const STILL: Cloud = Cloud {
        position: DVec3::ZERO,
        velocity: Vec3::ZERO,
        rise: 1.5,
        radius: 1.0,
        colour: [128; 3],
        opacity: 1.0,
        seed: 0.0,
        age: 0.0,
        life: 1.0,
        burn: 0.0,
        rank: 0,
    };

    pub(super) fn is_spent(&self) -> bool {
        self.age > self.life / 2.0
    }

    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        const DRAG: f32 = 4.0;
        let left = (-DRAG * seconds).exp();
        let drift = Vec3::new(2.0, self.rise, -1.0);
        self.position += (self.velocity * (1.0 - left) / DRAG + drift * seconds).as_dvec3();
        self.velocity *= left;
        self.age += seconds;
        self.age < self.life
    }

    pub(super) fn billboard(&self, projection: &Projection) -> Billboard {
        let spent = self.age / self.life;
        let heat = if self.age < self.burn { 1.0 - self.age / self.burn } else { 0.0 };
        let radius = self.radius * (0.7 + 1.1 * spent.sqrt());
        // Spray takes a moment to rise.
        let risen = if self.burn > 0.0 { 1.0 } else { (0.1 + self.age / 0.2).min(1.0) };
        let opacity = self.opacity * risen * (1.0 - spent).powf(1.5);
        Billboard::new(projection.relative(self.position), radius, self.colour, opacity, heat, self.seed)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Flash {
    pub(super) position: DVec3,
    pub(super) radius: f32,
    pub(super) age: f32,
}

impl Flash {
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        self.age += seconds;
        self.age < FLASH_SECONDS
    }

    pub(super) fn light(&self, projection: &Projection) -> PointLight {
        let strength = (1.0 - self.age / FLASH_SECONDS).powi(2);
        let colour = (Vec3::new(22.0, 11.0, 3.5) * strength).extend(0.0);
        PointLight { position: projection.relative(self.position), reach: 6.0 * self.radius, colour }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tracer {
    pub(super) from: DVec3,
    pub(super) to: DVec3,
    pub(super) age: f32,
}

impl Tracer {
    pub(super) fn advance(&mut self, seconds: f32) -> bool {
        self.age += seconds;
        self.age < TRACER_SECONDS
    }

    pub(super) fn instance(&self, projection: &Projection) -> BoxInstance {
        let tail =
            projection.relative(self.from.lerp(self.to, 0.05 + 0.9 * f64::from(self.age / TRACER_SECONDS)));
        let head = projection.relative(self.to);
        let rotation = Quat::from_rotation_arc(Vec3::Z, (head - tail).normalize_or(Vec3::Z));
        let thickness = 0.03 + 0.0015 * tail.length();
        let half_size = Vec3::new(thickness, thickness, head.distance(tail) / 2.0);
        BoxInstance::new(head.midpoint(tail), half_size, rotation, [255, 205, 120], 4.0)
    }
}
