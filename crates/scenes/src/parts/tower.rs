//! A round stone tower.

use super::masonry::{archway, ring_courses};
use super::{openings, props, roofs};
use crate::canvas::{Canvas, bearing_at, radius_at};
use crate::paint::{AIR, DRESSED_STONE, GRANITE, IRON, LIMESTONE, PANE, PINE, Paint, RED_WOOD, RUBBLE};

const WALL: i32 = 5;
pub(crate) const STOREY: i32 = 30;

/// A hollow tower round the origin: faced stone on a rubble core, with a floor and windows for each storey.
pub(crate) struct Tower {
    pub(crate) radius: i32,
    pub(crate) storeys: i32,
    /// The tiles of its spire. Without one it has battlements.
    pub(crate) roof: Option<Paint>,
}

impl Tower {
    pub(crate) fn draw(&self, c: &mut Canvas) {
        let (radius, height) = (self.radius as f32, self.storeys * STOREY);
        let inside = radius - WALL as f32;
        c.cylinder(0..height, radius, LIMESTONE);
        c.cone(0..12, radius + 3.5, radius + 0.5, GRANITE);
        c.cylinder(0..height, radius - 1.6, RUBBLE);
        c.cylinder(0..height, inside + 1.0, LIMESTONE);
        for floor in (0..height).step_by(STOREY as usize) {
            if floor > 0 && floor % (2 * STOREY) == 0 {
                c.cylinder(floor - 2..floor, radius + 1.0, DRESSED_STONE);
            }
            c.cylinder(floor - 2..floor, inside, PINE);
            c.cylinder(floor.max(1)..floor + STOREY, inside, AIR);
        }
        for storey in 1..self.storeys {
            for side in (0..4).filter(|side| storey == self.storeys - 1 || (side + storey) % 2 == 0) {
                self.on_side(c, side as u8, |c| {
                    openings::lancet(c, -2..2, storey * STOREY + 8..storey * STOREY + 21, WALL + 1, PANE);
                });
            }
        }
        c.at([0, height, 0], 0, |c| self.crown(c));
        ring_courses(c, 0..12, self.radius + 4, GRANITE, [self.radius * 3 / 4, 4]);
        ring_courses(c, 12..height + 16, self.radius + 4, LIMESTONE, [self.radius, 3]);
    }

    /// The tower with a doorway that faces +z.
    pub(crate) fn draw_with_door(&self, c: &mut Canvas) {
        self.draw(c);
        self.on_side(c, 2, |c| archway(c, -5..5, 1..22, -3..WALL + 2, 2));
    }

    /// Draws as on a wall that touches the tower's outside at x = 0.
    pub(crate) fn on_side(&self, c: &mut Canvas, side: u8, draw: impl FnOnce(&mut Canvas)) {
        c.at([0; 3], side, |c| c.at([0, 0, -self.radius], 0, draw));
    }

    fn crown(&self, c: &mut Canvas) {
        let (rim, reach) = (self.radius as f32 + 3.0, self.radius + 3);
        let in_sector =
            |x, z, count: i32, share: f32| (bearing_at(x, z) * count as f32 + share / 2.0).fract() < share;
        c.shape(-reach..reach, -6..0, -reach..reach, DRESSED_STONE, |x, y, z| {
            (rim - 4.0..rim + y as f32 / 2.0 + 0.5).contains(&radius_at(x, z))
                && in_sector(x, z, reach / 4 * 4, 0.5)
        });
        c.cylinder(0..2, rim, DRESSED_STONE);
        let top = 14;
        let gaps = if self.roof.is_some() { 7..11 } else { 8..top };
        c.shape(-reach..reach, 2..top, -reach..reach, LIMESTONE, |x, y, z| {
            (rim - 3.0..rim).contains(&radius_at(x, z)) && !(gaps.contains(&y) && in_sector(x, z, 12, 0.36))
        });
        match self.roof {
            Some(tiles) => c.at([0, top, 0], 0, |c| {
                let tip = roofs::spire(c, reach, tiles);
                c.at([0, tip, 0], 0, |c| c.unturned(|c| props::flag(c, RED_WOOD)));
            }),
            None => c.unturned(|c| {
                c.block(0..1, 2..14, 0..1, IRON);
                c.at([0, 14, 0], 0, |c| props::flag(c, RED_WOOD));
            }),
        }
    }
}
