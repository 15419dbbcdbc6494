//! A demolition yard: a crane whose wrecking ball is tied back, and the last wall of a house in its way.

use crate::canvas::Canvas;
use crate::paint::{AIR, IRON, RED_BRICK, WHITEWASH};
use crate::parts::crane;
use crate::parts::masonry::courses;

const BALL_RADIUS: i32 = 7;
/// The middle of the ball, drawn back toward the crane.
const BALL: [i32; 3] = [36, 56, 0];

pub(super) fn draw(c: &mut Canvas) {
    crane::draw(c);
    c.at(BALL, 0, |c| {
        let side = -BALL_RADIUS..BALL_RADIUS + 1;
        let is_within = |x: i32, y: i32, z: i32| x * x + y * y + z * z <= BALL_RADIUS * BALL_RADIUS + 2;
        c.loose(|c| c.shape(side.clone(), side.clone(), side, IRON, is_within));
    });
    // Both ropes run to its middle, so that it hangs as it is drawn.
    c.rope(crane::TIP, BALL, 0.0);
    c.rope([12, crane::PORTAL, 0], BALL, 0.0);
    c.at([crane::TIP[0] + 14, 0, -40], 0, ruin);
}

/// A gable wall along z, with the stumps of two others.
fn ruin(c: &mut Canvas) {
    let top = |z: i32| 96 - (z - 40).abs() * 3 / 5;
    c.shape(0..3, 0..96, 0..80, RED_BRICK, |_, y, z| y < top(z));
    c.shape(3..4, 0..70, 3..77, WHITEWASH, |_, y, _| y % 28 < 25);
    for z in [0..3, 77..80] {
        c.shape(3..40, 0..72, z, RED_BRICK, |x, y, _| y < 72 - (x / 4) * 7);
    }
    for (y, z) in [(10, 12), (10, 57), (64, 35)] {
        c.block(0..4, y..y + 14, z..z + 11, AIR);
    }
    courses(c, [0..40, 0..96, 0..80], RED_BRICK, [5, 2]);
}
