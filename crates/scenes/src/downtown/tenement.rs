//! A brick tenement with timber floors, a fire escape, a neon sign, and a water tank on its roof.

use ejecta_octree::Material;

use crate::canvas::Canvas;
use crate::paint::{
    AIR, DRESSED_STONE, GRANITE, GREEN_WOOD, IRON, OAK, PINE, Paint, RED_BRICK, SLATE, WHITEWASH,
};
use crate::parts::masonry::{courses, stairs, timber_floor};
use crate::parts::openings;

const WIDTH: i32 = 116;
const DEPTH: i32 = 64;
const WALL: i32 = 4;
const STOREY: i32 = 28;
const STOREYS: i32 = 5;
/// The wall that faces the canal.
const FRONT: u8 = 2;

const NEON: Paint = Paint::new(0xff4f9a, Material::Glass).glowing(255);
/// The letters of the sign from the top, each in rows of three voxels.
const SIGN: [[u8; 5]; 3] = [[6, 5, 6, 5, 6], [2, 5, 7, 5, 5], [6, 5, 6, 5, 5]];

pub(super) fn draw(c: &mut Canvas) {
    let height = STOREYS * STOREY;
    for (inset, paint) in [(0, RED_BRICK), (WALL - 1, WHITEWASH), (WALL, AIR)] {
        c.block(inset..WIDTH - inset, 0..height + 6, inset..DEPTH - inset, paint);
    }
    for floor in (1..=STOREYS).map(|storey| storey * STOREY) {
        timber_floor(c, WALL..WIDTH - WALL, floor, WALL..DEPTH - WALL);
        if floor < height {
            c.block(24..56, floor - 4..floor, WALL..WALL + 9, AIR);
            stairs(c, 14, floor - STOREY..floor, WALL..WALL + 9, 3, PINE);
        }
    }
    c.block(WALL..WIDTH - WALL, height..height + 1, WALL..DEPTH - WALL, SLATE);
    c.each_wall(WIDTH, DEPTH, |c, wall, length| {
        facade(c, wall, length);
        if wall == FRONT {
            fire_escape(c, 48..90);
            c.at([4, 44, 0], 0, sign);
        }
    });
    courses(c, [0..WIDTH, 0..height + 6, 0..DEPTH], RED_BRICK, [5, 2]);
    c.at([84, height + 1, 30], 0, water_tank);
}

fn facade(c: &mut Canvas, wall: u8, length: i32) {
    let (bays, height) = (length / 22, STOREYS * STOREY);
    c.block(0..length, 0..6, 0..1, GRANITE);
    c.block(-1..length + 1, STOREY - 1..STOREY + 1, -1..0, DRESSED_STONE);
    c.block(-2..length + 2, height + 2..height + 6, -2..1, DRESSED_STONE);
    for (storey, bay) in (0..STOREYS).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
        let (middle, floor) = ((2 * bay + 1) * length / (2 * bays), storey * STOREY);
        if (wall, storey, bay) == (FRONT, 0, 1) {
            openings::door(c, middle - 5..middle + 5, 0..21, WALL, GREEN_WOOD);
        } else {
            openings::casement(c, middle - 5..middle + 6, floor + 8..floor + 22, WALL);
            c.block(middle - 6..middle + 7, floor + 22..floor + 24, 0..1, DRESSED_STONE);
        }
    }
}

fn fire_escape(c: &mut Canvas, x: std::ops::Range<i32>) {
    for floor in (1..STOREYS).map(|storey| storey * STOREY + 2) {
        c.shape(x.clone(), floor..floor + 1, -8..0, IRON, |x, _, z| x % 3 == 0 || z == -8 || z == -1);
        c.shape(x.clone(), floor..floor + 9, -8..-7, IRON, |x, y, _| x % 6 == 0 || y == floor + 8);
        if floor > STOREY + 2 {
            for z in [-7, -3] {
                c.bar([x.start + 9, floor - STOREY, z], [x.end - 9, floor, z], 1, IRON);
            }
        }
    }
}

/// A board that stands out from the wall, lettered on both sides.
fn sign(c: &mut Canvas) {
    c.block(0..1, 0..40, -12..0, SLATE);
    for (letter, rows) in (0..).zip(SIGN) {
        for (side, flip) in [(-1, 0), (1, 2)] {
            c.shape(side..side + 1, 28 - 12 * letter..38 - 12 * letter, -9..-3, NEON, |_, y, z| {
                rows[((37 - 12 * letter - y) / 2) as usize] >> (flip - (z + 9) / 2).abs() & 1 == 1
            });
        }
    }
}

fn water_tank(c: &mut Canvas) {
    for (x, z) in [(-7, -7), (-7, 5), (5, -7), (5, 5)] {
        c.block(x..x + 2, 0..10, z..z + 2, OAK);
    }
    c.cylinder(10..28, 10.0, PINE.shaded(88));
    c.cylinder(11..28, 8.8, AIR);
    c.cone(28..35, 11.5, 1.0, OAK);
}
