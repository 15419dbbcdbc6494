//! A banded lighthouse on a round footing among boulders.

use ejecta_octree::Material;

use super::QUAY;
use crate::canvas::{Canvas, bearing_at, radius_at, scatter};
use crate::paint::{AIR, DRESSED_STONE, GRANITE, IRON, PANE, PINE, Paint, RED_BRICK, RED_WOOD, WHITEWASH};
use crate::parts::masonry::ring_courses;
use crate::parts::openings;

const RED_PLASTER: Paint = Paint::new(0xc23b30, Material::Brick);
const RED_STEEL: Paint = Paint::new(0xa82e26, Material::Metal);
const BEACON: Paint = Paint::new(0xfff0b8, Material::Glass).glowing(255);
const HEIGHT: i32 = 150;
const BAND: i32 = 30;

pub(super) fn draw(c: &mut Canvas) {
    for (index, [x, z]) in (0..).zip([
        [-36, -6],
        [-30, 20],
        [-12, 34],
        [12, 36],
        [32, 20],
        [38, -6],
        [-28, -28],
        [-44, 14],
        [0, 48],
    ]) {
        let radius = 9 + c.pick([index, 0, 0], 6);
        c.at([x, 4, z], 0, |c| {
            c.shape(-radius..radius, -4..radius, -radius..radius, GRANITE.shaded(88), |x, y, z| {
                let chip = (scatter([x >> 2, y >> 2, index + (z >> 2)]) % 4) as i32;
                x * x + y * y + z * z < (radius - 1) * (radius - chip)
            });
        });
    }
    c.cone(0..QUAY - 2, 36.0, 32.0, GRANITE);
    ring_courses(c, 0..QUAY, 36, GRANITE, [22, 4]);
    c.cylinder(QUAY - 2..QUAY, 33.0, DRESSED_STONE);
    c.at([0, QUAY, 0], 0, shaft);
    c.at([0, QUAY + HEIGHT, 0], 0, lantern_room);
}

fn shaft(c: &mut Canvas) {
    let radius = |y: i32| 21.0 - 8.0 * y as f32 / HEIGHT as f32;
    for (band, y) in (0..HEIGHT).step_by(BAND as usize).enumerate() {
        let coat = [WHITEWASH, RED_PLASTER][band % 2];
        for (inset, paint) in [(0.0, coat), (1.5, RED_BRICK), (4.0, WHITEWASH), (5.0, AIR)] {
            c.cone(y..y + BAND, radius(y) - inset, radius(y + BAND) - inset, paint);
        }
        let face = -radius(y + 10).round() as i32;
        for side in [band as u8 % 2, band as u8 % 2 + 2] {
            c.at([0; 3], side, |c| {
                c.at([0, 0, face], 0, |c| match (y, side) {
                    (0, 0) => openings::door(c, -5..5, 0..21, 7, RED_WOOD),
                    _ => openings::casement(c, -3..4, y + 10..y + 20, 7),
                });
            });
        }
    }
    c.cylinder(0..HEIGHT, 2.0, PINE);
    c.coat([-17..17, 0..HEIGHT, -17..17], AIR, PINE, |x, y, z| {
        radius_at(x, z) < radius(y) - 4.5 && (bearing_at(x, z) * 15.0) as i32 * 2 + 1 == y % BAND
    });
}

fn lantern_room(c: &mut Canvas) {
    let is_post = |x, z, count: f32, share: f32| (bearing_at(x, z) * count).fract() < share;
    c.cone(0..5, 13.0, 19.0, DRESSED_STONE);
    c.cylinder(5..7, 19.0, IRON);
    c.shape(-19..19, 7..16, -19..19, IRON, |x, y, z| {
        (17.6..19.0).contains(&radius_at(x, z)) && (y == 15 || is_post(x, z, 16.0, 0.16))
    });
    c.cylinder(7..13, 11.0, RED_STEEL);
    c.cylinder(13..29, 11.0, PANE);
    c.coat([-11..11, 13..29, -11..11], PANE, IRON, |x, _, z| is_post(x, z, 8.0, 0.14));
    c.cylinder(7..29, 9.8, AIR);
    c.cylinder(7..15, 2.0, IRON);
    c.cylinder(15..26, 5.0, BEACON);
    c.cone(29..34, 13.5, 9.0, RED_STEEL);
    c.cone(34..40, 9.0, 1.5, RED_STEEL);
    c.cone(29..37, 10.0, 1.0, AIR);
    c.block(-1..1, 39..47, -1..1, IRON);
}
