//! Knocks loose the small floating parts of a model that something far larger runs into.
//!
//! A model may have lamps and ornaments that touch nothing. They stand until they are hit, and would otherwise hold up the
//! whole house that falls around them.

use rustc_hash::FxHashSet;

use super::make_bodies;
use crate::dynamics::Step;
use crate::geometry::bits::BRICK;
use crate::geometry::{Cut, solid_voxel_near};
use crate::matter::Matter;
use crate::support;

/// A piece of more parts than this is a floating island, which only a weapon brings down.
const MOST_PARTS: usize = 100;
/// What knocks a piece loose has at least this many times its voxels.
const LEAST_RATIO: u64 = 10;

/// The bricks that have been touched, and are held or part of something large.
#[derive(Default)]
pub(crate) struct FirmBricks(FxHashSet<[i32; 3]>);

/// Finds those that a step has met, and gives the bodies back the speed that they lost to them.
pub(crate) fn floaters_met(step: &mut Step, firm: &mut FirmBricks, matter: &Matter) -> Vec<Cut> {
    let mut found: Vec<Cut> = Vec::new();
    for contact in &step.contacts {
        let (side, body) = match contact.sides {
            [None, Some(body)] => (0, &mut step.bodies[body.body]),
            [Some(body), None] => (1, &mut step.bodies[body.body]),
            _ => continue,
        };
        let point = contact.point_within(side);
        let brick = (point.floor().as_ivec3() & !(BRICK - 1)).into();
        if point.y < 1.0 || firm.0.contains(&brick) {
            continue;
        }
        let Some(voxel) = solid_voxel_near(&matter.standing().tree, point) else { continue };
        match support::floating_piece_at(matter.standing(), voxel, MOST_PARTS) {
            None => _ = firm.0.insert(brick),
            Some(piece) if LEAST_RATIO * piece.voxel_count() <= body.solid.moments.voxel_count() => {
                (body.velocity, body.spin) = (body.before.velocity, body.before.spin);
                if found.iter().all(|known| known.bounds() != piece.bounds()) {
                    found.push(piece);
                }
            }
            Some(_) => {}
        }
    }
    found
}

pub(crate) fn knock_loose(matter: &mut Matter, floaters: &[Cut]) {
    make_bodies(matter, floaters);
    matter.loosen_standing(floaters);
}
