//! The old town: a row of gabled houses on the waterfront, and a clock tower on a terrace behind them.

use ejecta_octree::Material;

use crate::canvas::{Canvas, radius_at};
use crate::paint::{
    AIR, CLAY_TILE, DRESSED_STONE, GRANITE, GRASS, GREEN_WOOD, IRON, LEAVES, LIMESTONE, OAK, PANE, PINE,
    Paint, RED_WOOD, RUBBLE, SANDSTONE, SLATE, SOIL, WHITE_WOOD, WHITEWASH, YELLOW_WOOD,
};
use crate::parts::house::House;
use crate::parts::masonry::{archway, courses, stairs, timber_floor};
use crate::parts::{openings, props};

const TERRACE: i32 = 16;
const BLUE_WOOD: Paint = Paint::new(0x2d5586, Material::Wood);
const AUTUMN_LEAVES: Paint = Paint::new(0xd08a2c, Material::Foliage);
const COPPER: Paint = Paint::new(0x5aa890, Material::Brick);
const CLOCK_FACE: Paint = Paint::new(0xfff3d0, Material::Brick).glowing(60);

const fn plaster(rgb: u32) -> Paint {
    Paint::new(rgb, Material::Brick)
}

pub(super) fn draw(c: &mut Canvas) {
    waterfront(c);
    terrace(c);
    for (x, z, height, leaves) in
        [(22, 204, 66, LEAVES), (236, 150, 78, LEAVES), (408, 168, 62, AUTUMN_LEAVES)]
    {
        c.at([x, 0, z], 0, |c| {
            c.cylinder(0..2, 10.0, DRESSED_STONE);
            c.cylinder(0..2, 8.0, GRASS);
            props::tree(c, height, leaves);
        });
    }
    for (x, cloth) in [(104, RED_WOOD), (310, BLUE_WOOD)] {
        c.at([x, 0, 200], 0, |c| stall(c, cloth));
    }
    for (x, z) in [(140, 216), (149, 219), (262, 222), (345, 206)] {
        c.at([x, 0, z], 0, props::barrel);
    }
}

/// Gable ends toward the water, with an alley between neighbours so that each house falls by itself.
fn waterfront(c: &mut Canvas) {
    let row = [
        (14, 54, 2, plaster(0xe2b24f), CLAY_TILE, GREEN_WOOD, false),
        (78, 58, 3, plaster(0xb9493a), SLATE, WHITE_WOOD, false),
        (146, 56, 2, WHITEWASH, CLAY_TILE, RED_WOOD, true),
        (266, 56, 3, plaster(0x7fa6c4), CLAY_TILE, BLUE_WOOD, false),
        (332, 54, 2, plaster(0xe8c9a0), SLATE, GREEN_WOOD, true),
    ];
    for (x, depth, storeys, plaster, tiles, trim, is_timbered) in row {
        let house = House { width: 70, depth, storeys, plaster, tiles, trim, is_timbered, front: 1 };
        c.at([x, 0, 182 + c.pick([x, 0, 0], 7)], 1, |c| house.draw(c));
    }
}

fn terrace(c: &mut Canvas) {
    c.block(8..424, 0..TERRACE + 5, 8..100, LIMESTONE);
    c.block(11..421, 0..TERRACE, 11..97, SOIL);
    c.block(11..421, TERRACE - 1..TERRACE, 11..97, GRASS);
    c.block(11..421, TERRACE..TERRACE + 5, 11..97, AIR);
    c.block(222..246, TERRACE..TERRACE + 5, 97..100, AIR);
    courses(c, [8..424, 0..TERRACE + 5, 8..100], LIMESTONE, [7, 3]);
    c.at([222, 0, 124], 1, |c| stairs(c, 0, 0..TERRACE, 0..24, TERRACE, GRANITE));
    c.at([0, TERRACE, 0], 0, |c| {
        let manor =
            House { width: 96, storeys: 3, plaster: plaster(0xe6a58c), is_timbered: false, ..House::COTTAGE };
        c.at([70, 0, 24], 0, |c| manor.draw(c));
        let inn =
            House { width: 92, storeys: 3, plaster: plaster(0xc9d2ae), trim: RED_WOOD, ..House::COTTAGE };
        c.at([280, 0, 24], 0, |c| inn.draw(c));
        c.at([214, 0, 36], 0, clock_tower);
        c.at([36, 0, 56], 0, |c| props::tree(c, 84, AUTUMN_LEAVES));
        c.at([402, 0, 60], 0, |c| props::tree(c, 72, LEAVES));
    });
}

fn clock_tower(c: &mut Canvas) {
    let (side, belfry, top) = (40, 150, 182);
    for (inset, paint) in [(0, SANDSTONE), (2, RUBBLE), (4, SANDSTONE), (5, AIR)] {
        c.block(inset..side - inset, 0..top, inset..side - inset, paint);
    }
    for floor in [38, 76, 114, belfry, top] {
        timber_floor(c, 5..side - 5, floor, 5..side - 5);
    }
    c.each_wall(side, side, |c, wall, _| {
        c.block(-1..5, 0..top, -1..5, DRESSED_STONE);
        for band in [60, 116, belfry - 2, top - 2] {
            c.block(-2..side + 2, band..band + 2, -2..1, DRESSED_STONE);
        }
        for sill in [32, 80] {
            openings::lancet(c, 17..23, sill..sill + 20, 5, PANE);
        }
        for x in [8, 22] {
            archway(c, x..x + 10, belfry + 4..top - 6, 0..5, 1);
        }
        if wall == 2 {
            archway(c, 14..26, 0..24, -1..5, 2);
        }
        let is_within = |radius: f32| move |x, y, _| radius_at(x - side / 2, y - 133) < radius;
        c.shape(8..32, 120..146, -1..0, IRON, is_within(11.5));
        c.shape(8..32, 120..146, -1..0, CLOCK_FACE, is_within(10.0));
        c.block(19..21, 132..141, -2..-1, IRON);
        c.block(15..21, 132..134, -2..-1, IRON);
    });
    courses(c, [0..side, 0..top, 0..side], SANDSTONE, [7, 3]);
    c.at([side / 2, top, side / 2], 0, |c| {
        c.block(-1..1, -12..0, -1..1, IRON);
        c.cone(-22..-12, 6.5, 3.0, Paint::new(0xb08d3c, Material::Metal));
        for y in 0..62 {
            let half = 1 + (62 - y) * 16 / 62 + (6 - y).max(0);
            c.block(-half..half, y..y + 1, -half..half, COPPER);
            c.block(3 - half..half - 3, y.max(2)..y + 1, 3 - half..half - 3, AIR);
        }
        c.at([0, 62, 0], 0, |c| props::flag(c, YELLOW_WOOD));
    });
}

/// A market stall under a striped awning.
fn stall(c: &mut Canvas, cloth: Paint) {
    for x in [0, 23] {
        c.block(x..x + 1, 0..24, 0..1, OAK);
        c.block(x..x + 1, 0..20, 13..14, OAK);
    }
    for (stripe, x) in (-2..26).step_by(4).enumerate() {
        for z in -1..17 {
            let y = 24 - (z + 1) / 3;
            c.block(x..x + 4, y - i32::from(z == 16)..y + 1, z..z + 1, [cloth, WHITE_WOOD][stripe % 2]);
        }
    }
    c.block(1..23, 0..8, 8..14, PINE);
    for (x, fruit) in [(2, RED_WOOD), (9, YELLOW_WOOD), (16, LEAVES)] {
        c.block(x..x + 6, 8..9, 9..13, fruit);
        c.block(x + 1..x + 5, 9..10, 10..12, fruit);
    }
}
