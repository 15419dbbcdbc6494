//! The land: stone quays on a fill of earth, a mole and a wooden pier.

use super::QUAY;
use crate::canvas::{Canvas, Span};
use crate::paint::{AIR, DRESSED_STONE, GRANITE, LIMESTONE, OAK, PINE, Paint, RUBBLE, SOIL};
use crate::parts::masonry::{courses, stairs};
use crate::parts::props;

const WEED: Paint = Paint::new(0x4d5a45, ejecta_octree::Material::Stone);
const PAVING: Paint = Paint::new(0xa39c90, ejecta_octree::Material::Stone);

pub(super) fn land(c: &mut Canvas) {
    quay(c, 584..616, 400..490);
    quay(c, 0..432, 0..240);
    quay(c, 512..800, 0..408);
    c.at([190, 0, 240], 0, pier);
    c.at([330, 0, 240], 0, |c| stairs(c, 0, 0..QUAY, 0..10, QUAY, GRANITE));
    c.block(366..378, 0..QUAY, 240..250, GRANITE);

    for x in (24..420).step_by(48) {
        c.at([x, QUAY, 235], 0, props::bollard);
    }
    for z in (260..400).step_by(44) {
        c.at([517, QUAY, z], 0, props::bollard);
    }
    for (x, z) in [(50, 226), (170, 226), (290, 226), (400, 230), (540, 236), (610, 440), (700, 396)] {
        c.at([x, QUAY, z], 0, props::street_lamp);
    }
}

fn quay(c: &mut Canvas, x: Span, z: Span) {
    c.at([x.start, 0, z.start], 0, |c| {
        let (width, depth) = (x.len() as i32, z.len() as i32);
        c.block(0..width, 0..QUAY - 2, 0..depth, RUBBLE);
        c.block(8..width - 8, 0..QUAY - 6, 8..depth - 8, SOIL);
        c.block(0..width, QUAY - 2..QUAY, 0..depth, PAVING);
        courses(c, [0..width, QUAY - 1..QUAY, 0..depth], PAVING, [8, 1]);
        c.each_wall(width, depth, |c, _, length| {
            c.block(0..length, 0..QUAY - 2, 0..3, GRANITE);
            c.block(0..length, 0..14, 0..1, WEED);
            courses(c, [0..length, 14..QUAY - 2, 0..1], GRANITE, [10, 4]);
            c.block(-1..length + 1, QUAY - 2..QUAY, -1..0, LIMESTONE);
            c.block(0..length, QUAY - 2..QUAY, 0..7, DRESSED_STONE);
            for fender in (20..length - 10).step_by(48) {
                c.block(fender..fender + 3, 0..QUAY - 2, -2..0, OAK);
            }
        });
    });
}

/// Planks on braced piles, along +z.
fn pier(c: &mut Canvas) {
    let (width, length) = (24, 150);
    for z in (20..length).step_by(25) {
        for x in [-1, width - 2] {
            c.block(x..x + 3, 0..QUAY + 4, z..z + 3, OAK);
        }
        c.block(0..width, QUAY - 6..QUAY - 3, z..z + 3, OAK);
        c.bar([2, 6, z + 1], [width - 3, QUAY - 7, z + 1], 1, OAK);
        c.bar([width - 3, 6, z + 1], [2, QUAY - 7, z + 1], 1, OAK);
    }
    for x in [3, width - 5] {
        c.block(x..x + 2, QUAY - 3..QUAY - 1, 0..length, OAK);
    }
    for z in (1..length).step_by(4) {
        c.block(
            1..width - 1,
            QUAY - 1..QUAY,
            z..z + 4,
            PINE.shaded([88, 100, 108][c.pick([0, 0, z], 3) as usize]),
        );
    }
    c.block(1..width - 1, QUAY - 1..QUAY, length..length + 4, AIR);
    c.at([width - 1, QUAY + 4, 146], 0, props::lantern);
    c.at([16, QUAY, 110], 0, props::barrel);
    c.at([12, QUAY, 118], 0, |c| props::packing_case(c, 8));
}
