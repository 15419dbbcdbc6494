//! What the way to the ear does to a sound: it delays, weakens, muffles and pans it, and a room makes it ring.

use ejecta_sim::World;
use glam::{DVec3, Vec2};

/// In metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// A sound has half its amplitude this many metres away.
const HALVING_DISTANCE: f32 = 9.0;
/// Air takes 63% of the amplitude when distance times frequency is this, in metres times Hz.
const AIR_ABSORPTION: f32 = 5e5;
/// A wall lets through this share of low tones, and half of that at so many Hz.
const WALL_GAIN: f32 = 0.6;
const WALL_CUTOFF: f32 = 350.0;
/// What lies within this many metres of a sound is its source, and no wall.
const SOURCE_RADIUS: f64 = 0.8;
/// Walls that are farther away than this many metres make no room.
const LARGEST_ROOM: f64 = 30.0;

/// Where the ears are, in voxels.
#[derive(Clone, Copy, Debug)]
pub struct Listener {
    /// Between them.
    pub eye: [f64; 3],
    /// A point that they face.
    pub target: [f64; 3],
}

pub(crate) struct Path {
    metres: f32,
    is_blocked: bool,
    /// The gains of the left and the right channel.
    pub(crate) pan: Vec2,
}

impl Path {
    pub(crate) fn delay(&self) -> f32 {
        self.metres / SPEED_OF_SOUND
    }

    pub(crate) fn gain(&self, frequency: f32) -> f32 {
        let wall = if self.is_blocked { WALL_GAIN / (1.0 + (frequency / WALL_CUTOFF).powi(2)) } else { 1.0 };
        wall * spreading(self.metres) * (-self.metres * frequency / AIR_ABSORPTION).exp()
    }
}

fn spreading(metres: f32) -> f32 {
    1.0 / (1.0 + metres / HALVING_DISTANCE)
}

impl Listener {
    /// The share of a sound's amplitude that distance alone leaves.
    pub(crate) fn nearness(&self, place: DVec3, world: &World) -> f32 {
        spreading(place.distance(self.eye.into()) as f32 * world.settings().voxel_size)
    }

    /// Sound bends round a small thing, so it is blocked only if the ways to its source and over it both are.
    pub(crate) fn path_from(&self, place: DVec3, size: f32, world: &World) -> Path {
        let (eye, voxel) = (DVec3::from(self.eye), f64::from(world.settings().voxel_size));
        let source = (SOURCE_RADIUS + f64::from(size)) / voxel;
        let is_hidden = |point: DVec3| {
            let reach = point.distance(eye) - source;
            reach > 0.0 && world.model().tree.cast_ray(self.eye, (point - eye).into(), reach).is_some()
        };
        let right = (DVec3::from(self.target) - eye).cross(DVec3::Y).normalize_or(DVec3::X);
        let side = 0.85 * ((place - eye).dot(right) / place.distance(eye).max(source)) as f32;
        Path {
            metres: (place.distance(eye) * voxel) as f32,
            is_blocked: is_hidden(place) && is_hidden(place + DVec3::Y * source),
            pan: Vec2::new(((1.0 - side) / 2.0).sqrt(), ((1.0 + side) / 2.0).sqrt()),
        }
    }

    /// The share of the directions around and above in which there is a wall.
    pub(crate) fn enclosure(&self, world: &World) -> f32 {
        let reach = LARGEST_ROOM / f64::from(world.settings().voxel_size);
        let directions =
            (0..18).map(|index| [index % 3 - 1, index / 9, index / 3 % 3 - 1]).filter(|way| *way != [0; 3]);
        let walls =
            directions.filter_map(|way| world.model().tree.cast_ray(self.eye, way.map(f64::from), reach));
        walls.count() as f32 / 17.0
    }
}
