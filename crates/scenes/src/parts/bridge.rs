//! A humped stone bridge on arches.

use super::masonry::{arch, courses};
use super::props;
use crate::canvas::Canvas;
use crate::paint::{AIR, DRESSED_STONE, GRANITE, RUBBLE, SANDSTONE};

const PIER: i32 = 10;
const HUMP: i32 = 8;

/// A bridge that runs along x over `0..length` × `0..width`.
pub(crate) struct Bridge {
    pub(crate) length: i32,
    pub(crate) width: i32,
    /// The height of the road at both ends.
    pub(crate) height: i32,
    pub(crate) arches: i32,
}

impl Bridge {
    pub(crate) fn draw(&self, c: &mut Canvas) {
        let Bridge { length, width, arches, .. } = *self;
        for x in 0..length {
            let road = self.road(x);
            c.block(x..x + 1, 0..road + 7, 0..width, SANDSTONE);
            c.block(x..x + 1, 0..road - 1, 2..width - 2, RUBBLE);
            c.block(x..x + 1, road - 1..road, 3..width - 3, GRANITE);
            c.block(x..x + 1, road + 7..road + 8, -1..width + 1, DRESSED_STONE);
            c.block(x..x + 1, road..road + 8, 3..width - 3, AIR);
        }
        let pier = |i: i32| i * (length - PIER) / arches;
        for i in 0..arches {
            let x = pier(i) + PIER..pier(i + 1);
            let crown = self.road((x.start + x.end) / 2) - 7;
            let rise = (x.len() as i32 / 2).min(crown - 6);
            arch(c, x.start - 3..x.end + 3, 0..crown + 3, -1..width + 1, rise + 3, DRESSED_STONE);
            arch(c, x, 0..crown, -1..width + 1, rise, AIR);
        }
        for x in (0..=arches).map(|i| pier(i) + PIER / 2) {
            for z in [0, width] {
                c.at([x, 0, z], 0, |c| {
                    c.cylinder(0..self.height / 2, 5.0, GRANITE);
                    c.cone(self.height / 2..self.height / 2 + 5, 5.0, 2.0, GRANITE);
                    c.block(-3..3, 0..self.road(x) + 11, -3..3, DRESSED_STONE);
                    c.at([0, self.road(x) + 11, 0], 0, props::lantern);
                });
            }
        }
        for paint in [SANDSTONE, GRANITE] {
            courses(c, [0..length, 0..self.height + HUMP + 8, -5..width + 5], paint, [6, 3]);
        }
    }

    fn road(&self, x: i32) -> i32 {
        self.height + 4 * HUMP * x * (self.length - 1 - x) / (self.length * self.length)
    }
}
