//! One tick of the simulation.

use glam::Vec3;

use crate::history::Kind;
use crate::physics::Physics;
use crate::{MAX_REWIND, World};

/// The rate of [`Command::Step`](crate::Command::Step).
pub const TICKS_PER_SECOND: u32 = 60;
/// In seconds.
pub(crate) const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// A body that strays this far from the origin along an axis is retired.
pub(crate) const MAX_DISTANCE: f64 = 131_072.0;

impl World {
    /// Whether a tick would move nothing.
    pub fn is_settled(&self) -> bool {
        let bodies_move = self.settings.physics && self.bodies.awake().len() > 0;
        !bodies_move && self.ledger.bombs.is_empty() && !self.is_bearing_loads()
    }

    pub(crate) fn run_ticks(&mut self, mut ticks: u32) {
        while ticks > 0 {
            // Idle ticks too early to be rewound to need not be run one by one.
            let skipped = if self.is_settled() { ticks.saturating_sub(MAX_REWIND + 1) } else { 0 };
            self.record(Kind::Tick, |world| {
                world.step();
                world.ledger.tick += u64::from(skipped);
            });
            ticks -= skipped + 1;
        }
    }

    fn step(&mut self) {
        self.ledger.tick += 1;
        self.fly_bombs();
        self.bear_loads();
        if self.settings.physics {
            self.move_bodies();
        } else {
            self.note_upset();
            self.hold_bodies();
        }
        self.keep_body_budget();
    }

    fn move_bodies(&mut self) {
        if self.bodies.awake().len() == 0 {
            return;
        }
        self.wake_those_in_the_way();
        let physics = self.physics.get_or_insert_with(|| Box::new(Physics::new(&self.settings)));
        let (mut moves, contacts) = physics.step(&self.bodies, &self.model.tree, self.ledger.tick);
        self.restrain(&mut moves, &contacts);
        let impacts = self.impacts_among(&contacts);

        for moved in moves {
            let position = Vec3::from(moved.pose.position);
            if !(position.is_finite() && f64::from(position.abs().max_element()) < MAX_DISTANCE) {
                self.retire(moved.body);
                continue;
            }
            self.bodies.update(moved.body, |body| {
                body.motion.previous_pose = body.motion.pose;
                (body.motion.velocity, body.motion.spin) = (moved.velocity, moved.spin);
                body.place(moved.pose);
            });
        }
        self.rest_bodies(&contacts);
        self.break_on(impacts);
        self.grind(&contacts);
    }

    /// With physics off, bodies must not be drawn between two poses.
    fn hold_bodies(&mut self) {
        let moved = self.bodies.awake().filter(|body| body.motion.previous_pose != body.motion.pose);
        for id in moved.map(|body| body.id).collect::<Vec<_>>() {
            self.bodies.update(id, |body| body.motion.previous_pose = body.motion.pose);
        }
    }
}
