//! The east quay: a brick mill with its chimney, a warehouse on pillars, and cargo.

use ejecta_octree::Material;

use crate::canvas::Canvas;
use crate::paint::{
    AIR, CLAY_TILE, DRESSED_STONE, FLAME, GRANITE, GRASS, GREEN_WOOD, IRON, LEAVES, OAK, PANE, PINE, Paint,
    RED_BRICK, SLATE, WHITE_WOOD, WHITEWASH,
};
use crate::parts::masonry::{archway, courses, ring_courses, stairs, timber_floor};
use crate::parts::{openings, props, roofs};

const CONCRETE: Paint = Paint::new(0xb4b2ab, Material::Concrete);
const SOOT: Paint = Paint::new(0x3a302c, Material::Brick);
const RED_BOARDS: Paint = Paint::new(0x8f3b2e, Material::Wood);

pub(super) fn draw(c: &mut Canvas) {
    c.at([600, 0, 30], 0, mill);
    c.at([556, 0, 120], 0, chimney);
    c.at([630, 0, 270], 0, warehouse);
    for (place, side) in [
        ([576, 0, 262], 14),
        ([592, 0, 260], 12),
        ([579, 14, 264], 10),
        ([580, 0, 372], 12),
        ([660, 0, 300], 14),
        ([700, 0, 330], 12),
        ([750, 0, 376], 14),
    ] {
        c.at(place, 0, |c| props::packing_case(c, side));
    }
    for (x, z) in [(566, 284), (575, 287), (640, 378), (649, 381), (658, 378), (680, 334)] {
        c.at([x, 0, z], 0, props::barrel);
    }
    for (x, z, height) in [(660, 196, 76), (750, 190, 88)] {
        c.at([x, 0, z], 0, |c| {
            c.cylinder(0..1, 16.0, GRASS);
            props::tree(c, height, LEAVES);
        });
    }
}

fn mill(c: &mut Canvas) {
    let (width, depth, storey) = (170, 90, 36);
    let height = 3 * storey;
    let wall = [RED_BRICK, RED_BRICK, RED_BRICK, RED_BRICK, WHITEWASH];
    for (inset, paint) in (0..).zip(wall.into_iter().chain([AIR])) {
        c.block(inset..width - inset, 0..height, inset..depth - inset, paint);
    }
    c.at([0, height, 0], 0, |c| roofs::gable(c, width, depth, SLATE, &wall));
    for floor in (1..=3).map(|i| i * storey) {
        timber_floor(c, 5..width - 5, floor, 5..depth - 5);
        c.block(3..width - 3, floor - 7..floor - 4, depth / 2 - 1..depth / 2 + 1, IRON);
        if floor < height {
            c.block(40..74, floor - 4..floor, 5..15, AIR);
            stairs(c, 20, floor - storey..floor, 5..15, 3, PINE);
        }
    }
    for x in (28..width - 20).step_by(28) {
        c.block(x..x + 2, 0..height - 4, depth / 2 - 1..depth / 2 + 1, IRON);
    }
    c.block(100..140, 0..18, 56..76, IRON);
    c.block(106..134, 3..10, 60..76, FLAME);
    c.each_wall(width, depth, |c, wall, length| {
        let bays = length / 28;
        c.block(-1..length + 1, 0..6, -1..0, GRANITE);
        for bay in 0..bays {
            let (pier, middle) = (bay * (length - 4) / bays, (2 * bay + 1) * (length - 4) / (2 * bays) + 2);
            c.block(pier..pier + 4, 0..height - 4, -2..0, RED_BRICK);
            for floor in (0..3).map(|i| i * storey) {
                if floor == 0 && wall == 2 && bay == 3 {
                    archway(c, middle - 9..middle + 9, 0..28, -1..5, 2);
                } else {
                    openings::lancet(c, middle - 6..middle + 7, floor + 9..floor + 30, 5, PANE);
                }
            }
        }
        c.block(length - 4..length, 0..height - 4, -2..0, RED_BRICK);
        c.block(-2..length + 2, height - 5..height - 3, -2..0, DRESSED_STONE);
        if wall % 2 == 1 {
            openings::lancet(c, length / 2 - 5..length / 2 + 6, height + 5..height + 21, 5, PANE);
        }
    });
    courses(c, [-2..width + 2, 0..height + 40, -2..depth + 2], RED_BRICK, [5, 2]);
}

/// Thirty metres of thin brickwork, with nothing else to lean on. It is slim enough for two rockets to fell.
fn chimney(c: &mut Canvas) {
    let (height, foot, top) = (300, 11.0, 7.0);
    let radius = |y: i32| foot + (top - foot) * y as f32 / height as f32;
    c.cone(0..height, foot, top, RED_BRICK);
    c.cylinder(0..8, foot + 2.0, GRANITE);
    for y in [44, height - 52, height - 40] {
        c.cylinder(y..y + 5, radius(y) + 0.6, WHITEWASH);
    }
    for y in [100, 150, 200] {
        c.cylinder(y..y + 1, radius(y) + 0.9, SOOT);
    }
    c.cone(height - 16..height - 8, top, top + 3.5, RED_BRICK);
    c.cylinder(height - 8..height - 5, top + 3.5, DRESSED_STONE);
    c.cylinder(height - 5..height, top + 0.5, SOOT);
    c.cone(0..height, foot - 2.0, top - 2.0, SOOT);
    c.cone(0..height, foot - 3.0, top - 3.0, AIR);
    c.cylinder(0..3, 6.0, FLAME);
    c.at([0; 3], 2, |c| archway(c, -4..4, 0..14, -14..-7, 1));
    ring_courses(c, 0..height, 12, RED_BRICK, [16, 2]);
}

/// Two storeys of boards on a concrete deck, which stands on eight pillars.
fn warehouse(c: &mut Canvas) {
    let (width, depth, deck, height) = (140, 84, 38, 56);
    for x in (0..4).map(|i| 2 + i * (width - 10) / 3) {
        for z in [2, depth - 8] {
            c.block(x..x + 6, 0..deck, z..z + 6, CONCRETE);
            c.block(x - 1..x + 7, 0..3, z - 1..z + 7, CONCRETE);
        }
        c.block(x..x + 6, deck - 8..deck, 0..depth, CONCRETE);
    }
    c.block(-2..width + 2, deck - 3..deck, -2..depth + 2, CONCRETE);
    c.at([0, deck, 0], 0, |c| {
        let wall = [RED_BOARDS, PINE];
        for (inset, paint) in (0..).zip(wall.into_iter().chain([AIR])) {
            c.block(inset..width - inset, 0..height, inset..depth - inset, paint);
        }
        c.at([0, height, 0], 0, |c| roofs::gable(c, width, depth, CLAY_TILE, &wall));
        timber_floor(c, 2..width - 2, height / 2, 2..depth - 2);
        c.each_wall(width, depth, |c, wall, length| {
            let bays = length / 27;
            c.block(-1..2, 0..height - 2, -1..2, WHITE_WOOD);
            c.block(0..length, height / 2 - 1..height / 2 + 1, -1..0, WHITE_WOOD);
            for bay in 0..bays {
                let (post, middle) = (bay * length / bays, (2 * bay + 1) * length / (2 * bays));
                c.block(post..post + 3, 0..height, 2..5, OAK);
                for floor in [0, height / 2] {
                    if wall == 1 && bay == bays / 2 {
                        c.block(middle - 9..middle + 9, floor + 1..floor + 24, -1..0, WHITE_WOOD);
                        c.block(
                            middle - 8..middle + 8,
                            floor + 2..floor + 23,
                            -1..2,
                            if floor == 0 { AIR } else { GREEN_WOOD },
                        );
                    } else {
                        openings::casement(c, middle - 5..middle + 6, floor + 9..floor + 21, 2);
                    }
                }
            }
            if wall == 1 {
                c.block(length / 2 - 1..length / 2 + 2, height + 18..height + 21, -16..8, OAK);
                c.rope([length / 2, height + 18, -13], [length / 2, 29, -13], 0.0);
                c.at([length / 2, 20, -12], 0, props::barrel);
            }
        });
        let block = [0..width, 0..height + 36, 0..depth];
        c.coat(block, RED_BOARDS, RED_BOARDS.shaded(88), |_, y, _| y % 4 == 0);
        for (x, y, z) in
            [(14, 0, 36), (40, 0, 14), (90, 0, 56), (110, 0, 20), (30, height / 2, 50), (96, height / 2, 30)]
        {
            c.at([x, y, z], 0, |c| props::packing_case(c, 14));
        }
    });
}
