//! Keeps contacts from making energy.
//!
//! An iterative solver cannot hold a chip still under a thousand times its weight. It then fires the chip out, and
//! the next tick may pass that speed on to the whole heap.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::physics::{Contact, Move};
use crate::tick::TICK;
use crate::{Body, World};

/// What a body may gain in a tick beyond what gravity and its neighbours can give it, in voxels a second.
const SLACK: f32 = 5.0;

impl Body {
    /// The speed at which its mass, not turning, would have the energy of this motion.
    fn mean_speed(&self, velocity: Vec3, spin: Vec3) -> f32 {
        let (mass, spin) = (&self.solid.mass, self.motion.pose.turn().inverse() * spin.as_dvec3());
        (velocity.length_squared() + (spin.dot(mass.inertia * spin) / mass.total) as f32).sqrt()
    }
}

impl World {
    /// Slows each move that is faster than all that the body touched could have made it. The bodies must still be
    /// as they were before the tick.
    pub(crate) fn restrain(&self, moves: &mut [Move], contacts: &[Contact]) {
        let mut fastest_neighbours = BTreeMap::new();
        for contact in contacts {
            for (ours, theirs) in [(Some(contact.body), contact.other), (contact.other, Some(contact.body))] {
                let speed = theirs.and_then(|id| self.bodies.get(id)).map_or(0.0, Body::top_speed);
                let fastest = fastest_neighbours.entry(ours).or_insert(0.0);
                *fastest = speed.max(*fastest);
            }
        }
        let gain = self.settings.gravity_in_voxels() * TICK + SLACK;
        for moved in moves {
            let Some(pushed) = fastest_neighbours.get(&Some(moved.body)) else { continue };
            let Some(body) = self.bodies.get(moved.body) else { continue };
            let limit = body.mean_speed(body.motion.velocity, body.motion.spin) + pushed + gain;
            let speed = body.mean_speed(moved.velocity, moved.spin);
            if speed > limit {
                moved.velocity *= limit / speed;
                moved.spin *= limit / speed;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Entry, Material, Model, Region};

    use super::*;
    use crate::{BodyId, BodyState, Pose, Settings, State};

    /// The speed that is left to a resting cube which the solver fires out at 500, beside one with this speed.
    fn speed_beside(neighbour: Option<f32>) -> f32 {
        let (mut state, mut cube) = (State::new(Model::default(), Settings::default()), Model::default());
        let stone = cube.palette.add(Entry::new([9; 3], Material::Stone)).unwrap();
        cube.tree.fill(&Region::new([0; 3], [4; 3]), stone);
        state.bodies = [1, 2].map(|id| BodyState::new(BodyId(id), cube.clone(), Pose::IDENTITY)).into();
        (state.bodies[0].velocity[0], state.next_body) = (neighbour.unwrap_or(0.0), 3);
        let contacts = neighbour.map(|_| Contact::new(BodyId(1), Some(BodyId(2)), Default::default()));
        let mut moves =
            [Move { body: BodyId(2), pose: Pose::IDENTITY, velocity: Vec3::X * 500.0, spin: Vec3::ZERO }];
        World::from_state(state).unwrap().restrain(&mut moves, contacts.as_slice());
        moves[0].velocity.x
    }

    #[test]
    fn a_contact_gives_a_body_little_more_than_the_speed_of_what_it_touched() {
        assert!((5.0..8.0).contains(&speed_beside(Some(0.0))));
        assert!((105.0..108.0).contains(&speed_beside(Some(100.0))));
        assert_eq!([speed_beside(Some(550.0)), speed_beside(None)], [500.0; 2]);
    }
}
