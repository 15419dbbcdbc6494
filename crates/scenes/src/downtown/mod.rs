//! A few city blocks that are waiting to be pulled down, on both sides of a deep canal.

mod canal;
mod tenement;
mod tower_block;
mod yard;

use ejecta_octree::Material;

use crate::Scene;
use crate::canvas::{Canvas, Span, compose_rigged};
use crate::paint::{DRESSED_STONE, GRANITE, GRASS, LEAVES, Paint, RED_BRICK, RUBBLE, SOIL};
use crate::parts::masonry::courses;
use crate::parts::props;

/// The height of the streets.
const STREET: i32 = 48;
/// The height of the water, between two layers of voxels so that no face lies in it.
const WATER: f32 = 36.5;
const WIDTH: i32 = 720;
/// The canal runs along x.
const CANAL: Span = 330..420;
/// The street that crosses it.
const AVENUE: Span = 266..314;

const CONCRETE: Paint = Paint::new(0xb4b2ab, Material::Concrete);
const PAVEMENT: Paint = Paint::new(0x9d9a94, Material::Stone);
const ASPHALT: Paint = Paint::new(0x45474d, Material::Stone);
const ROAD_PAINT: Paint = Paint::new(0xe6e2d2, Material::Stone);

/// A concrete-framed tower block, a brick tenement, a steel bridge over a canal with a barge, and a crane whose
/// wrecking ball is drawn back.
pub fn downtown() -> Scene {
    let scene = compose_rigged(|c| {
        bank(c, 0..CANAL.start);
        bank(c, CANAL.end..520);
        canal::barge_at_its_moorings(c);
        c.at([0, STREET, 0], 0, |c| {
            streets(c);
            c.at([AVENUE.start, 0, CANAL.start], 0, canal::bridge);
            c.at([90, 0, 100], 0, tower_block::draw);
            c.at([350, 0, 130], 0, tenement::draw);
            c.at([530, 0, 150], 0, yard::draw);
        });
    });
    Scene { water_level: Some(WATER), ..scene.seen_from([330.0, 170.0, 650.0], [370.0, 140.0, 190.0]) }
}

/// Earth behind walls of brick.
fn bank(c: &mut Canvas, z: Span) {
    let depth = z.len() as i32;
    c.at([0, 0, z.start], 0, |c| {
        c.block(0..WIDTH, 0..STREET - 2, 0..depth, RUBBLE);
        c.block(8..WIDTH - 8, 0..STREET - 6, 8..depth - 8, SOIL);
        c.block(0..WIDTH, STREET - 2..STREET, 0..depth, PAVEMENT);
        courses(c, [0..WIDTH, STREET - 1..STREET, 0..depth], PAVEMENT, [12, 1]);
        c.each_wall(WIDTH, depth, |c, _, length| {
            c.block(0..length, 0..STREET - 2, 0..3, GRANITE);
            c.block(0..length, 38..STREET - 2, 0..1, RED_BRICK);
            courses(c, [0..length, 38..STREET - 2, 0..1], RED_BRICK, [6, 2]);
            c.block(0..length, STREET - 2..STREET, 0..6, DRESSED_STONE);
        });
    });
}

fn streets(c: &mut Canvas) {
    let quayside = 250..296;
    c.block(6..WIDTH - 6, -1..0, quayside.clone(), ASPHALT);
    for z in [6..CANAL.start, CANAL.end..514] {
        c.block(AVENUE, -1..0, z, ASPHALT);
    }
    for x in (14..WIDTH - 24).step_by(28).filter(|x| !(AVENUE.start - 14..AVENUE.end).contains(x)) {
        c.block(x..x + 14, -1..0, 272..274, ROAD_PAINT);
    }
    for z in (14..230).step_by(28).chain((436..500).step_by(28)) {
        c.block(289..291, -1..0, z..z + 14, ROAD_PAINT);
    }
    for x in (AVENUE.start + 2..AVENUE.end).step_by(8) {
        c.block(x..x + 4, -1..0, 232..246, ROAD_PAINT);
    }
    for x in [40, 140, 240, 340, 460, 580, 680] {
        c.at([x, 0, 304], 0, props::street_lamp);
    }
    for (x, z) in [(250, 60), (330, 90), (250, 450), (330, 470)] {
        c.at([x, 0, z], 0, props::street_lamp);
    }
    for (x, z, height) in [(30, 220, 64), (410, 60, 78), (110, 470, 58), (560, 474, 62)] {
        c.at([x, 0, z], 0, |c| {
            c.cylinder(0..1, 12.0, GRASS);
            props::tree(c, height, LEAVES);
        });
    }
    for place in [[412, 0, 308], [424, 0, 310], [478, 0, 200], [214, 0, 312]] {
        c.at(place, 0, |c| props::packing_case(c, 9));
    }
    for place in [[444, 0, 314], [482, 0, 218], [196, 0, 316]] {
        c.at(place, 0, props::barrel);
    }
}
