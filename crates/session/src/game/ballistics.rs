//! Throws that land where they are aimed: the lobbed bomb and the meteors of a storm.

use std::f64::consts::TAU;

use ejecta_sim::Command;
use glam::{DVec3, Vec3Swizzles};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::aim::Aim;

/// Voxels a second along the line of sight, which sets a bomb's time of flight.
const THROWING_SPEED: f64 = 220.0;

/// The bombs of a cluster land this many voxels around the first.
const CLUSTER_RADIUS: f64 = 22.0;

const METEORS_IN_A_STORM: u32 = 18;
const TICKS_BETWEEN_METEORS: u32 = 11;

/// Meteors start this far above their mark, and this far to the side of it, and arrive in `METEOR_FLIGHT` seconds.
const METEOR_HEIGHT: f64 = 520.0;
const METEOR_SLANT: f64 = 300.0;
const METEOR_FLIGHT: f64 = 1.0;

/// `count` bombs: one at the crosshair, and the others in a ring around it.
pub(crate) fn lob(aim: &Aim, count: u32, gravity: f64) -> Vec<Command> {
    let mark = aim.target.map_or(aim.origin + aim.direction * THROWING_SPEED, |target| target.point);
    let distance = mark.distance(aim.origin);
    let seconds = (distance / THROWING_SPEED).clamp(0.1, 1.6);
    // From in front of the face, or the bomb would fill the screen.
    let origin = aim.origin + aim.direction * (distance / 2.0).min(8.0);
    let spot = |index| match index {
        0 => mark,
        _ => mark + level(TAU * f64::from(index) / f64::from(count - 1)) * CLUSTER_RADIUS,
    };
    (0..count).map(|index| throw(origin, spot(index), seconds, gravity)).collect()
}

fn throw(origin: DVec3, mark: DVec3, seconds: f64, gravity: f64) -> Command {
    let velocity = (mark - origin) / seconds + DVec3::Y * gravity * seconds / 2.0;
    Command::Throw { origin: origin.into(), velocity: velocity.into() }
}

fn level(angle: f64) -> DVec3 {
    DVec3::new(angle.cos(), 0.0, angle.sin())
}

/// Meteors that rain on a disc. It goes by the world's ticks, so it pauses and slows with the world.
#[derive(Debug)]
pub(crate) struct Storm {
    centre: DVec3,
    radius: f64,
    /// The offset from a meteor's mark to its start.
    approach: DVec3,
    ticks: u32,
    random: Xoshiro256PlusPlus,
}

impl Storm {
    /// A storm around the crosshair, if that is on something. Storms of different seeds fall differently.
    pub(crate) fn new(aim: &Aim, radius: f64, seed: u64) -> Option<Self> {
        // From the side, so that the player sees them cross the sky.
        let heading = aim.direction.xz().to_angle();
        let approach = level(heading - 1.1) * METEOR_SLANT + DVec3::Y * METEOR_HEIGHT;
        Some(Self {
            centre: aim.target?.point,
            radius,
            approach,
            ticks: 0,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        })
    }

    pub(crate) fn is_over(&self) -> bool {
        self.ticks >= METEORS_IN_A_STORM * TICKS_BETWEEN_METEORS
    }

    /// The meteor that starts in this tick, if one does. The first strikes the centre.
    pub(crate) fn tick(&mut self, gravity: f64) -> Option<Command> {
        let due = self.ticks.is_multiple_of(TICKS_BETWEEN_METEORS) && !self.is_over();
        let radius = if self.ticks == 0 { 0.0 } else { self.radius };
        self.ticks += 1;
        due.then(|| {
            // The root spreads them evenly over the disc's area.
            let mark = self.centre
                + level(self.random.random::<f64>() * TAU) * radius * self.random.random::<f64>().sqrt();
            throw(mark + self.approach, mark, METEOR_FLIGHT, gravity)
        })
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::Model;
    use ejecta_sim::{Event, Settings, World};
    use glam::Vec3;

    use super::*;

    const GRAVITY: f64 = 98.1;

    fn empty_world() -> World {
        World::new(Model::default(), Settings::default()).unwrap()
    }

    fn aim_at(mark: DVec3) -> Aim {
        let origin = DVec3::new(0.0, 60.0, 0.0);
        Aim::cast(&empty_world(), origin, (mark - origin).normalize())
    }

    fn explosions(throws: &[Command]) -> Vec<DVec3> {
        let mut world = empty_world();
        for command in throws.iter().chain([&Command::Step(150)]) {
            world.apply(command).unwrap();
        }
        let centre = |event| match event {
            Event::Explosion { centre, .. } => Some(Vec3::from(centre).as_dvec3()),
            _ => None,
        };
        world.take_events().into_iter().filter_map(centre).collect()
    }

    #[test]
    fn a_bomb_lands_at_the_crosshair_near_and_far() {
        for mark in [DVec3::new(10.0, 0.0, 5.0), DVec3::new(-150.0, 0.0, 40.0), DVec3::new(0.0, 0.0, -700.0)]
        {
            let landed = explosions(&lob(&aim_at(mark), 1, GRAVITY));
            assert_eq!(landed.len(), 1);
            assert!(landed[0].distance(mark) < 8.0, "{mark} {landed:?}");
        }
    }

    #[test]
    fn a_storm_rains_all_its_meteors_on_its_disc_and_ends() {
        let centre = DVec3::new(200.0, 0.0, 0.0);
        let mut storm = Storm::new(&aim_at(centre), 50.0, 7).unwrap();
        let meteors: Vec<Command> = (0..1000).filter_map(|_| storm.tick(GRAVITY)).collect();
        assert!(storm.is_over());
        let distances: Vec<f64> = explosions(&meteors).iter().map(|point| point.distance(centre)).collect();
        assert_eq!(distances.len(), METEORS_IN_A_STORM as usize);
        assert!(
            distances.iter().all(|&distance| distance < 55.0)
                && distances.iter().any(|&distance| distance > 25.0)
        );
    }
}
