//! A town house with rooms, stairs, a hearth and a tiled roof.

use super::masonry::{courses, stairs, timber_floor};
use super::{openings, props, roofs};
use crate::canvas::{Canvas, Span};
use crate::paint::{AIR, CLAY_TILE, DRESSED_STONE, FLAME, GRANITE, OAK, PINE, Paint, RED_BRICK, WHITEWASH};

const WALL: i32 = 4;
const STOREY: i32 = 28;
/// The height of the ground floor.
const PLINTH: i32 = 2;

/// A house on `0..width` × `0..depth` with its ridge along x. Its walls are brick between two coats of plaster.
#[derive(Clone, Copy)]
pub(crate) struct House {
    /// At least 64, for the stairs.
    pub(crate) width: i32,
    pub(crate) depth: i32,
    pub(crate) storeys: i32,
    pub(crate) plaster: Paint,
    pub(crate) tiles: Paint,
    /// Of the door and the shutters.
    pub(crate) trim: Paint,
    /// Whether the upper storeys show a timber frame.
    pub(crate) is_timbered: bool,
    /// The wall that has the door, as numbered by [`Canvas::each_wall`].
    pub(crate) front: u8,
}

impl House {
    pub(crate) const COTTAGE: House = House {
        width: 76,
        depth: 56,
        storeys: 2,
        plaster: WHITEWASH,
        tiles: CLAY_TILE,
        trim: crate::paint::GREEN_WOOD,
        is_timbered: true,
        front: 2,
    };

    pub(crate) fn draw(&self, c: &mut Canvas) {
        let House { width, depth, .. } = *self;
        let top = PLINTH + self.storeys * STOREY;
        let layers = [self.plaster, RED_BRICK, RED_BRICK, WHITEWASH];
        for (inset, paint) in (0..).zip(layers.into_iter().chain([AIR])) {
            c.block(inset..width - inset, PLINTH..top, inset..depth - inset, paint);
        }
        c.block(0..width, 0..PLINTH, 0..depth, GRANITE);
        c.at([0, top, 0], 0, |c| roofs::gable(c, width, depth, self.tiles, &layers));
        for storey in 0..self.storeys {
            c.at([0, PLINTH + storey * STOREY, 0], 0, |c| self.rooms(c, storey));
        }
        c.each_wall(width, depth, |c, wall, length| self.facade(c, wall, length));
        self.chimney(c, top + roofs::gable_height(depth, depth / 2) + 10);
    }

    fn rooms(&self, c: &mut Canvas, storey: i32) {
        let (x, z) = (WALL..self.width - WALL, WALL..self.depth - WALL);
        let partition = self.width * 2 / 5;
        c.block(partition..partition + 2, 0..STOREY - 1, z.start + 10..z.end, WHITEWASH);
        c.block(partition..partition + 2, 0..20, z.start + 14..z.start + 24, AIR);
        timber_floor(c, x.clone(), STOREY, z.clone());
        if storey + 1 < self.storeys {
            c.block(x.start + 20..x.start + 52, STOREY - 4..STOREY, z.start..z.start + 9, AIR);
            stairs(c, x.start + 10, 0..STOREY, z.start..z.start + 9, 3, PINE);
        }
        c.at([(partition + x.end) / 2 - 2, 0, z.end - 20], 0, |c| props::table(c, 14));
        c.at([x.start + 2, 0, z.end - 20], 0, |c| props::packing_case(c, 8));
    }

    fn facade(&self, c: &mut Canvas, wall: u8, length: i32) {
        let bays = length / 23;
        let bay = |i: i32| i * (length - 2) / bays;
        c.block(0..length, 0..7, 0..1, GRANITE);
        courses(c, [0..length, 0..7, 0..1], GRANITE, [6, 3]);
        for storey in 0..self.storeys {
            let floor = PLINTH + storey * STOREY;
            let is_framed = self.is_timbered && storey > 0;
            if is_framed {
                c.block(-1..length + 1, floor - 2..floor + 1, -1..2, OAK);
                c.block(0..length, floor + 7..floor + 8, 0..2, OAK);
                c.block(0..length, floor + STOREY - 2..floor + STOREY, 0..2, OAK);
            } else {
                quoins(c, length, floor.max(7)..floor + STOREY);
                c.block(-1..length + 1, floor + STOREY - 2..floor + STOREY - 1, -1..1, DRESSED_STONE);
            }
            for i in 0..bays {
                let (middle, y) = ((bay(i) + bay(i + 1)) / 2 + 1, floor + 9..floor + 22);
                if storey == 0 && wall == self.front && i == 0 {
                    openings::door(c, middle - 5..middle + 5, floor..floor + 21, WALL, self.trim);
                    c.block(middle + 8..middle + 10, floor + 15..floor + 16, -2..0, OAK);
                    c.at([middle + 9, floor + 16, -3], 0, props::lantern);
                    continue;
                }
                openings::casement(c, middle - 4..middle + 5, y.clone(), WALL);
                if is_framed {
                    frame_bay(c, bay(i)..bay(i + 1), floor);
                } else {
                    openings::shutters(c, middle - 4..middle + 5, y, self.trim);
                }
            }
        }
        if wall % 2 == 1 {
            let attic = PLINTH + self.storeys * STOREY;
            openings::casement(c, length / 2 - 3..length / 2 + 4, attic + 4..attic + 13, WALL);
        }
    }

    /// A brick stack from a hearth on the ground floor up to `top`.
    fn chimney(&self, c: &mut Canvas, top: i32) {
        c.at([self.width * 2 / 5 - 8, 0, self.depth / 2 + 3], 0, |c| {
            c.block(0..8, 0..top, 0..10, RED_BRICK);
            c.block(-1..9, top - 3..top - 1, -1..11, DRESSED_STONE);
            c.block(2..6, PLINTH..top, 2..8, AIR);
            c.block(0..2, PLINTH..PLINTH + 8, 2..8, AIR);
            c.block(3..6, PLINTH..PLINTH + 3, 3..7, FLAME);
            courses(c, [0..8, top - 24..top, 0..10], RED_BRICK, [4, 2]);
        });
    }
}

/// Corner stones, long and short by turns, at both ends of a wall.
fn quoins(c: &mut Canvas, length: i32, y: Span) {
    for x in [0..4, length - 4..length] {
        c.shape(x, y.clone(), 0..1, DRESSED_STONE, |x, y, _| x.min(length - 1 - x) < 2 + y / 3 % 2 * 2);
    }
}

/// Posts on both sides of a bay, and braces below its window.
fn frame_bay(c: &mut Canvas, x: Span, floor: i32) {
    for post in [x.start, x.end] {
        c.block(post..post + 2, floor..floor + STOREY, 0..2, OAK);
    }
    c.shape(x.clone(), floor + 1..floor + 7, 0..2, OAK, |at, y, _| {
        (0..2).contains(&((at - x.start - 2).min(x.end - 1 - at) - (floor + 6 - y)))
    });
}
