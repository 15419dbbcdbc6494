//! A castle: curtain walls with towers and a gatehouse round a keep.

use ejecta_octree::Material;

use crate::Scene;
use crate::canvas::{Canvas, compose, radius_at};
use crate::paint::{
    AIR, CLAY_TILE, DRESSED_STONE, GRANITE, GRASS, IRON, LEAVES, LIMESTONE, OAK, PANE, PINE, Paint, RED_WOOD,
    RUBBLE, SANDSTONE, SLATE, YELLOW_WOOD,
};
use crate::parts::house::House;
use crate::parts::masonry::{arch, archway, battlements, courses, stairs, timber_floor};
use crate::parts::tower::{STOREY, Tower};
use crate::parts::{openings, props, roofs};

/// The outer faces of the curtain walls.
const WIDTH: i32 = 264;
const DEPTH: i32 = 224;
const CURTAIN_HEIGHT: i32 = 2 * STOREY - 8;
const CURTAIN_THICKNESS: i32 = 11;
const KEEP_WIDTH: i32 = 112;
const KEEP_DEPTH: i32 = 76;
const KEEP_WALL: i32 = 6;
const KEEP_STOREY: i32 = 36;
const STAINED_GLASS: Paint = Paint::new(0xf2a541, Material::Glass).glowing(90);

/// A walled castle with seven towers, a keep with timber floors, and a house in its yard. The gate faces +Z.
pub fn castle() -> Scene {
    let model = compose(|c| {
        c.at([28, 0, 28], 0, |c| {
            yard(c);
            c.each_wall(WIDTH, DEPTH, curtain);
            c.each_wall(WIDTH, DEPTH, |c, wall, _| corner_tower(c, wall));
            c.at([WIDTH / 2, 0, DEPTH], 2, gatehouse);
            c.at([100, 0, 30], 0, keep);
            c.at([100, 0, 30 + KEEP_DEPTH], 0, |c| {
                Tower { radius: 18, storeys: 6, roof: Some(SLATE) }.draw_with_door(c)
            });
            c.at([190, 0, 196], 1, |c| House { width: 68, depth: 50, front: 0, ..House::COTTAGE }.draw(c));
        });
    });
    Scene::new(model).seen_from([40.0, 150.0, 480.0], [160.0, 92.0, 134.0])
}

fn curtain(c: &mut Canvas, wall: u8, length: i32) {
    c.block(0..length, 0..CURTAIN_HEIGHT, 0..CURTAIN_THICKNESS, LIMESTONE);
    c.block(0..length, 0..CURTAIN_HEIGHT - 2, 2..CURTAIN_THICKNESS - 2, RUBBLE);
    c.shape(0..length, 0..12, -3..0, GRANITE, |_, y, z| y < 16 + 4 * z);
    battlements(c, 20..length - 20, CURTAIN_HEIGHT, LIMESTONE);
    for x in (1..=5).map(|i| i * length / 6) {
        c.block(x - 1..x + 1, 26..38, 0..CURTAIN_THICKNESS, AIR);
        c.block(x - 3..x + 3, 32..34, 0..2, AIR);
    }
    if wall == 1 {
        stairs(c, 40, 0..CURTAIN_HEIGHT, CURTAIN_THICKNESS..CURTAIN_THICKNESS + 9, CURTAIN_HEIGHT, GRANITE);
    }
    courses(c, [0..length, 0..CURTAIN_HEIGHT + 12, -2..CURTAIN_THICKNESS], LIMESTONE, [7, 3]);
    courses(c, [0..length, 0..12, -3..0], GRANITE, [9, 4]);
}

/// The tower at the start of a curtain wall, with its door toward the yard.
fn corner_tower(c: &mut Canvas, wall: u8) {
    let (storeys, roof) =
        [(4, Some(SLATE)), (3, Some(SLATE)), (3, None), (4, Some(SLATE))][usize::from(wall)];
    let tower = Tower { radius: 22, storeys, roof };
    c.at([2, 0, 2], 0, |c| tower.draw(c));
    c.shape(6..28, 1..22, 6..28, AIR, |x, y, z| (x - z).abs() < 7.min(24 - y));
}

/// Centred on the origin, as on a wall.
fn gatehouse(c: &mut Canvas) {
    let height = CURTAIN_HEIGHT + 14;
    c.block(-30..30, 0..height, -6..22, LIMESTONE);
    c.block(-28..28, 0..height - 2, -4..20, RUBBLE);
    c.block(-20..20, 46..height - 3, -2..18, AIR);
    c.at([0, 0, -6], 0, |c| {
        archway(c, -13..13, 1..38, -1..29, 3);
        c.shape(-13..13, 22..40, 3..4, IRON, |x, y, _| x.rem_euclid(4) == 1 || y % 5 == 4);
        arch(c, -13..13, 1..38, 22..24, 13, OAK);
        c.block(-6..6, 1..22, 22..24, AIR);
        battlements(c, -24..24, height, LIMESTONE);
        for x in [-10, 6] {
            openings::lancet(c, x..x + 4, 47..58, 4, STAINED_GLASS);
        }
        c.block(-13..13, 0..1, -34..0, PINE);
        for x in [-13, 12] {
            c.block(x..x + 1, 1..2, -34..-1, OAK);
            c.bar([x, 2, -32], [x, 42, -1], 1, IRON);
        }
    });
    courses(c, [-30..30, 0..height + 12, -8..22], LIMESTONE, [7, 3]);
    let tower = Tower { radius: 15, storeys: 3, roof: Some(CLAY_TILE) };
    for x in [-34, 34] {
        c.at([x, 0, 2], 0, |c| {
            tower.draw_with_door(c);
            tower.on_side(c, 0, |c| {
                c.at([0, 56, 0], 0, |c| props::banner(c, 26, RED_WOOD, YELLOW_WOOD));
                c.at([0, 18, 0], 0, props::torch);
            });
        });
    }
}

fn keep(c: &mut Canvas) {
    let height = 3 * KEEP_STOREY;
    for (inset, paint) in [(0, SANDSTONE), (2, RUBBLE), (KEEP_WALL - 1, SANDSTONE), (KEEP_WALL, AIR)] {
        c.block(inset..KEEP_WIDTH - inset, 1..height, inset..KEEP_DEPTH - inset, paint);
    }
    c.block(0..KEEP_WIDTH, 0..1, 0..KEEP_DEPTH, GRANITE);
    for storey in 0..3 {
        c.at([0, storey * KEEP_STOREY, 0], 0, |c| hall(c, storey));
    }
    c.each_wall(KEEP_WIDTH, KEEP_DEPTH, |c, wall, length| {
        let bays = length / 22;
        c.block(-1..length + 1, 0..10, -1..0, GRANITE);
        for bay in 0..bays {
            let middle = (2 * bay + 1) * length / (2 * bays);
            for (storey, glass) in (0..).zip([PANE, STAINED_GLASS, PANE]) {
                let sill = storey * KEEP_STOREY + 10;
                if storey == 0 && wall == 2 && bay == bays / 2 {
                    archway(c, middle - 8..middle + 8, 1..28, -2..KEEP_WALL, 2);
                    for x in [middle - 14, middle + 13] {
                        c.at([x, 17, 0], 0, props::torch);
                    }
                } else {
                    openings::lancet(c, middle - 3..middle + 4, sill + 2..sill + 19, KEEP_WALL, glass);
                }
            }
        }
        for floor in [KEEP_STOREY, 2 * KEEP_STOREY] {
            c.block(-1..length + 1, floor..floor + 2, -1..0, DRESSED_STONE);
        }
        c.block(-2..5, 0..height, -2..5, DRESSED_STONE);
        c.block(0..length, height - 2..height, 0..12, SANDSTONE);
        battlements(c, -2..length + 2, height, SANDSTONE);
    });
    c.at([9, height, 9], 0, |c| {
        let (width, depth) = (KEEP_WIDTH - 18, KEEP_DEPTH - 18);
        c.each_wall(width, depth, |c, _, length| c.block(0..length, 0..14, 0..3, SANDSTONE));
        c.at([0, 14, 0], 0, |c| roofs::gable(c, width, depth, SLATE, &[SANDSTONE; 3]));
    });
    courses(c, [-2..KEEP_WIDTH + 2, 0..height + 40, -2..KEEP_DEPTH + 2], SANDSTONE, [7, 3]);
}

/// One storey of the keep: pillars that carry a beam and the floor above, stairs and tables.
fn hall(c: &mut Canvas, storey: i32) {
    let (x, z) = (KEEP_WALL..KEEP_WIDTH - KEEP_WALL, KEEP_WALL..KEEP_DEPTH - KEEP_WALL);
    let (middle, floor) = (KEEP_DEPTH / 2, i32::from(storey == 0));
    timber_floor(c, x.clone(), KEEP_STOREY, z.clone());
    c.block(x.clone(), KEEP_STOREY - 8..KEEP_STOREY - 4, middle - 2..middle + 2, OAK);
    for pillar in [KEEP_WIDTH / 3, KEEP_WIDTH * 2 / 3] {
        c.at([pillar, floor, middle], 0, |c| {
            c.block(-3..3, 0..KEEP_STOREY - floor, -3..3, DRESSED_STONE);
            c.at([0, 0, 18], 0, |c| props::table(c, 22));
        });
    }
    c.block(x.start + 34..x.start + 70, KEEP_STOREY - 4..KEEP_STOREY, z.start..z.start + 10, AIR);
    stairs(c, x.start + 16, 0..KEEP_STOREY, z.start..z.start + 10, 4, DRESSED_STONE);
}

fn yard(c: &mut Canvas) {
    c.block(0..WIDTH, 0..1, 0..DEPTH, GRASS);
    for (x, z) in [(WIDTH / 2 - 13..WIDTH / 2 + 13, 130..DEPTH + 6), (84..186, 100..150)] {
        c.block(x.clone(), 0..1, z.clone(), GRANITE);
        courses(c, [x, 0..1, z], GRANITE, [4, 1]);
    }
    for (x, z, height) in [(56, 168, 64), (52, 62, 74)] {
        c.at([x, 1, z], 0, |c| props::tree(c, height, LEAVES));
    }
    for (x, z) in [(180, 112), (189, 114), (100, 194)] {
        c.at([x, 1, z], 0, props::barrel);
    }
    for place in [[226, 1, 60], [228, 1, 74], [227, 11, 62]] {
        c.at(place, 0, |c| props::packing_case(c, 10));
    }
    c.at([96, 1, 156], 0, well);
}

fn well(c: &mut Canvas) {
    c.shape(-8..8, 0..8, -8..8, GRANITE, |x, _, z| (5.0..8.0).contains(&radius_at(x, z)));
    for x in [-8, 6] {
        c.block(x..x + 2, 8..25, -1..1, OAK);
    }
    c.block(-6..6, 17..19, -1..1, PINE);
    c.at([-8, 22, -5], 0, |c| roofs::gable(c, 16, 10, CLAY_TILE, &[OAK]));
}
