//! Bombs in flight.

use glam::DVec3;

use super::blast;
use super::shots::centre_of;
use crate::TICKS_PER_SECOND;
use crate::matter::Matter;
use crate::query::cast_ray;
use crate::settings::TICK;

/// The most bombs that go off in one tick. The others that have struck wait their turn where they are.
const MAX_BLASTS: usize = 8;
const BOMB_RADIUS: u32 = 20;
/// A bomb that has met nothing by then goes off where it is.
const FUSE_TICKS: u32 = 20 * TICKS_PER_SECOND;

/// A bomb in flight. It is a point, and explodes with a radius of 20 on whatever it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bomb {
    /// Where it is.
    pub position: [f64; 3],
    /// Its velocity, in voxels a second.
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

/// Moves the bombs on by a tick, and sets off those that meet something.
pub(crate) fn fly_bombs(matter: &mut Matter, bombs: &mut Vec<Bomb>) {
    let (tick, gravity) = (f64::from(TICK), DVec3::NEG_Y * f64::from(matter.settings.gravity_in_voxels()));
    let mut blasts = 0;
    bombs.retain_mut(|bomb| {
        let (from, velocity) = (DVec3::from(bomb.position), DVec3::from(bomb.velocity));
        let path = (velocity + gravity * tick / 2.0) * tick;
        let to = from + path;
        let centre = if let Some(hit) =
            cast_ray(matter, bomb.position, path.into(), path.length(), &mut |_| true)
        {
            centre_of(matter, &hit)
        } else if to.y <= 0.0 {
            let share = if from.y > 0.0 { from.y / (from.y - to.y) } else { 0.0 };
            (from + path * share).with_y(0.0)
        } else if bomb.age >= FUSE_TICKS {
            to
        } else {
            *bomb =
                Bomb { position: to.into(), velocity: (velocity + gravity * tick).into(), age: bomb.age + 1 };
            return true;
        };
        blasts += 1;
        if blasts <= MAX_BLASTS {
            blast(matter, centre, BOMB_RADIUS);
        }
        blasts > MAX_BLASTS
    });
}
