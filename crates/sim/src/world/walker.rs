//! A person on foot.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::damage::{MAX_PUSH_SPEED, blast_strength};
use crate::dynamics::ARM_STRENGTH;
use crate::geometry::{Aabb, voxel_centre};
use crate::{Body, BodyId, Command, Obstacle, Sweep, World, query};

const HALF_WIDTH: f64 = 2.5;
const HEIGHT: f64 = 17.5;
/// A step, which is rounded up to whole voxels. A ledge that is narrower than the next is none.
const STEP_HEIGHT: f64 = 4.0;
const LEAST_TREAD: f64 = 0.9;
const JUMP_HEIGHT: f64 = 11.0;
/// The terminal velocity, in voxels a second.
const MAX_FALL_SPEED: f64 = 500.0;
/// How fast a walker who is inside something leaves it, in voxels a second, and how far they look for room.
const ESCAPE_SPEED: f64 = 80.0;
const ESCAPE_REACH: u32 = 96;
/// A swimmer floats with the soles this far under the surface, and climbs out onto what is this far above them.
const SWIMMING_DEPTH: f64 = 11.0;
const CLIMBING_HEIGHT: f64 = 24.0;
/// The seconds in which a swimmer's depth, and the speed that a blast gave, lose 63% of their excess.
const WATER_EASING: f64 = 0.15;
const SKID_EASING: f64 = 0.12;
/// A longer time is split up, so that a slow frame takes corners and stairs as fast ones do.
const MAX_SLICE: f64 = 1.0 / 60.0;

/// An upright box, 5 voxels wide and 17.5 high, that walks, falls, jumps, climbs steps, swims, and rides on bodies.
///
/// It is not part of the world, and runs on the caller's clock. To let it push things, apply its
/// [`shove`](Self::shove) before each tick. It passes through what the [hand](World::hand) holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The middle of the soles.
    pub position: [f64; 3],
    /// Its velocity, in voxels a second.
    pub velocity: [f64; 3],
    /// Whether it stands on something.
    pub on_ground: bool,
    /// The velocity along x and z that is not its own doing.
    drift: [f64; 2],
    /// The body that it stands on.
    floor: Option<BodyId>,
    /// Where it last walked into a body, and at what velocity.
    leaning: Option<[[f64; 3]; 2]>,
    /// What all of its lengths are multiplied by.
    scale: f64,
}

impl Walker {
    /// The height of the eyes above the soles.
    pub const EYE_HEIGHT: f64 = 16.0;

    /// A walker at rest, with the middle of the soles at `position`.
    pub fn new(position: [f64; 3]) -> Self {
        Self {
            position,
            velocity: [0.0; 3],
            on_ground: false,
            drift: [0.0; 2],
            floor: None,
            leaning: None,
            scale: 1.0,
        }
    }

    /// The same walker at this many times the size, from 0.05 to 20. One of 1.75 m has 0.1 over the voxel size.
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale: scale.clamp(0.05, 20.0), ..self }
    }

    /// A ledge up to this high is climbed without a jump, and a drop this deep is followed down.
    fn step_height(&self) -> f64 {
        (STEP_HEIGHT * self.scale).ceil() + 0.2
    }

    /// Where to put the camera.
    pub fn eye(&self) -> [f64; 3] {
        (DVec3::from(self.position) + DVec3::Y * Self::EYE_HEIGHT * self.scale).into()
    }

    /// The push that it gives a body which it is walking into.
    pub fn shove(&self) -> Option<Command> {
        self.leaning.map(|[point, velocity]| Command::Shove { point, velocity })
    }

    /// Is thrown by an [`Event::Explosion`](crate::Event::Explosion), if that is near.
    pub fn feel_blast(&mut self, world: &World, centre: [f32; 3], radius: f32) {
        let (centre, aabb) = (Vec3::from(centre).as_dvec3(), self.aabb());
        let metres = f64::from(world.settings().voxel_size);
        let strength = blast_strength(centre, radius.into(), aabb.nearest(centre));
        // A blast that is smaller than the walker catches only a part of them.
        let speed = strength * MAX_PUSH_SPEED / metres * (f64::from(radius) / HEIGHT / self.scale).min(1.0);
        if speed > 0.0 {
            let kick = ((aabb.centre() - centre).normalize_or_zero() + DVec3::Y / 2.0).normalize_or(DVec3::Y)
                * speed;
            self.drift = (DVec2::from(self.drift) + kick.xz()).clamp_length_max(MAX_FALL_SPEED).into();
            (self.velocity[1], self.on_ground) = ((self.velocity[1] + kick.y).min(MAX_FALL_SPEED), false);
        }
    }

    /// Moves on by up to one second, at the velocity `run` along x and z. `jump` works only on the ground or in the
    /// water. A walker who is inside something moves to the nearest room.
    pub fn advance(&mut self, world: &World, run: [f64; 2], jump: bool, seconds: f64) {
        let seconds = seconds.clamp(0.0, 1.0);
        let slices = (seconds / MAX_SLICE).ceil();
        for _ in 0..slices as u32 {
            let is_free = obstacle(world, self.aabb()).is_none();
            if !is_free {
                let way = self.way_out(world).clamp_length_max(ESCAPE_SPEED * seconds / slices);
                self.position = (DVec3::from(self.position) + way).max(DVec3::MIN.with_y(0.0)).into();
                (self.velocity, self.leaning) = ([0.0; 3], None);
            }
            if is_free || obstacle(world, self.aabb()).is_none() {
                self.stride(world, run.into(), seconds / slices);
                self.fall(world, jump, seconds / slices);
            }
        }
    }

    /// The shortest way up or aside to where there is room. If the eyes are free it must be in their sight, so that it
    /// leads through no wall or roof.
    fn way_out(&self, world: &World) -> DVec3 {
        let (aabb, eye) = (self.aabb(), self.eye());
        let compass = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
        let aside = compass.map(|[x, z]: [i32; 2]| DVec3::new(x.into(), 0.0, z.into()).normalize());
        let ways = (1..=2 * ESCAPE_REACH).map(|halves| f64::from(halves) / 2.0).flat_map(|length| {
            let aside = aside.into_iter().flat_map(move |way| {
                [0.0, self.step_height()].map(|rise| way * length + DVec3::Y * rise.min(length))
            });
            std::iter::once(DVec3::Y * length).chain(aside)
        });
        let is_in_sight = |way: &DVec3| {
            let hit = world.cast_ray_filtered(eye, (*way).into(), way.length(), |hit| hit.body.is_none());
            hit.is_none_or(|hit| hit.face.is_none())
        };
        let has_room =
            |way: &DVec3| obstacle(world, Aabb { min: aabb.min + way, max: aabb.max + way }).is_none();
        ways.filter(has_room).find(is_in_sight).unwrap_or(DVec3::Y * f64::from(ESCAPE_REACH))
    }

    /// How far below a swimmer's depth the soles are, if they are about there or deeper.
    fn sinking(&self, world: &World) -> Option<f64> {
        let sinking =
            f64::from(world.settings().water_level?) - SWIMMING_DEPTH * self.scale - self.position[1];
        (sinking > -0.5).then_some(sinking)
    }

    fn stride(&mut self, world: &World, run: DVec2, seconds: f64) {
        let floor = self.floor.and_then(|id| world.body(id));
        let carried =
            floor.map_or(DVec3::ZERO, |body| Vec3::from(body.velocity_at(self.position)).as_dvec3());
        let pace = run + DVec2::from(self.drift) + carried.xz();
        let (start, stride) = (*self, [pace.x * seconds, 0.0, pace.y * seconds]);
        let (sweep, is_swimming) = (self.slide(world, stride), start.sinking(world).is_some());
        self.leaning = sweep.obstacles.into_iter().find_map(|obstacle| {
            let (body, voxel) = body_of(world, obstacle)?;
            // It pushes straight ahead if it can, and not at a corner, which would only turn the body.
            let (touched, velocity) = (body.pose().apply(voxel_centre(voxel).into()), [run.x, 0.0, run.y]);
            let middle = [self.position[0], touched[1], self.position[2]];
            let ahead = world.cast_ray_filtered(middle, velocity, 2.0 * HALF_WIDTH * self.scale, |hit| {
                hit.body == Some(body.id)
            });
            Some([ahead.map_or(touched, |hit| hit.point), velocity])
        });
        if sweep.blocked.contains(&true) && (start.on_ground || is_swimming) {
            let mut climber = Self { leaning: None, ..start };
            climber.slide(
                world,
                [0.0, if is_swimming { CLIMBING_HEIGHT * self.scale } else { self.step_height() }, 0.0],
            );
            // The side of a body that leans a little is no flight of stairs.
            let tread = [0, 1, 2].map(|axis| {
                if sweep.blocked[axis] { (LEAST_TREAD * self.scale).copysign(stride[axis]) } else { 0.0 }
            });
            let has_tread = { climber }.slide(world, tread).blocked != sweep.blocked;
            climber.slide(world, stride);
            climber.slide(world, [0.0, start.position[1] - climber.position[1], 0.0]);
            let progress = |walker: &Self| {
                (DVec3::from(walker.position) - DVec3::from(start.position)).dot(stride.into())
            };
            if has_tread && progress(&climber) > progress(self) * 1.01 {
                *self = climber;
            }
        }
        let mut descender = *self;
        if start.on_ground
            && !is_swimming
            && descender.slide(world, [0.0, -self.step_height(), 0.0]).blocked[1]
        {
            *self = descender;
        }
        let skid = if start.on_ground || is_swimming { libm::exp(-seconds / SKID_EASING) } else { 1.0 };
        for (index, axis) in [0, 2].into_iter().enumerate() {
            self.velocity[axis] = (self.position[axis] - start.position[axis]) / seconds;
            self.drift[index] *= if sweep.blocked[axis] { 0.0 } else { skid };
        }
    }

    fn fall(&mut self, world: &World, jump: bool, seconds: f64) {
        let (gravity, sinking) = (f64::from(world.settings().gravity_in_voxels()), self.sinking(world));
        let can_jump = self.on_ground || sinking.is_some_and(|sinking| sinking < 1.0);
        let before = if jump && can_jump {
            (2.0 * gravity * JUMP_HEIGHT * self.scale).sqrt()
        } else {
            self.velocity[1]
        };
        let after = match sinking.filter(|_| !(jump && can_jump)) {
            Some(sinking) => {
                let rising = (sinking / (4.0 * WATER_EASING)).min(ESCAPE_SPEED);
                rising + (before - rising) * libm::exp(-seconds / WATER_EASING)
            }
            None => (before - gravity * seconds).max(-MAX_FALL_SPEED),
        };
        // The mean of the two speeds gives the same arc at any frame rate.
        let rise = before.midpoint(after) * seconds;
        let is_stopped = self.slide(world, [0.0, rise, 0.0]).blocked[1];
        let below = (rise <= 0.0).then(|| obstacle(world, self.aabb().swept(DVec3::NEG_Y * 0.01))).flatten();
        (self.on_ground, self.floor) = (below.is_some(), body_of(world, below).map(|(body, _)| body.id));
        self.velocity[1] = if is_stopped || self.on_ground { 0.0 } else { after };
    }

    /// Moves as far as is free.
    fn slide(&mut self, world: &World, motion: [f64; 3]) -> Sweep {
        let aabb = self.aabb();
        let sweep = query::sweep(world.matter(), [aabb.min.into(), aabb.max.into()], motion, held(world));
        self.position = (DVec3::from(self.position) + DVec3::from(sweep.motion)).into();
        sweep
    }

    fn aabb(&self) -> Aabb {
        let soles = DVec3::from(self.position);
        Aabb {
            min: soles - DVec3::new(HALF_WIDTH, 0.0, HALF_WIDTH) * self.scale,
            max: soles + DVec3::new(HALF_WIDTH, HEIGHT, HALF_WIDTH) * self.scale,
        }
    }
}

/// What is carried is in nobody's way, and is nothing to stand on. What is too heavy to lift stays solid.
fn held(world: &World) -> Option<BodyId> {
    let body = world.body(world.hand()?.anchor.body?)?;
    (body.mass() <= f64::from(ARM_STRENGTH) * world.settings().water_voxel_mass()).then_some(body.id)
}

fn obstacle(world: &World, aabb: Aabb) -> Option<Obstacle> {
    query::obstacle(world.matter(), aabb, held(world))
}

fn body_of(world: &World, obstacle: Option<Obstacle>) -> Option<(&Body, [i32; 3])> {
    let Obstacle::Voxel { body, voxel, .. } = obstacle? else { return None };
    Some((world.body(body?)?, voxel))
}
