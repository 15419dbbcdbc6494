//! A block of flats: slabs on a frame of concrete columns, which stand bare in the ground storey.

use ejecta_octree::Material;

use super::CONCRETE;
use crate::canvas::Canvas;
use crate::paint::{AIR, IRON, LAMPLIGHT, PANE, Paint, WHITEWASH};
use crate::parts::masonry::stairs;

const BAY: i32 = 32;
const BAYS: [i32; 2] = [3, 2];
const COLUMN: i32 = 4;
const STOREY: i32 = 28;
const STOREYS: i32 = 9;

const PANELS: [Paint; 2] = [Paint::new(0xd9d3c3, Material::Brick), Paint::new(0x5f8fa8, Material::Brick)];
const WARNING_LIGHT: Paint = Paint::new(0xff3b30, Material::Glass).glowing(255);

pub(super) fn draw(c: &mut Canvas) {
    let [width, depth] = BAYS.map(|bays| bays * BAY + COLUMN);
    for storey in 0..STOREYS {
        c.at([0, storey * STOREY, 0], 0, |c| {
            if storey > 0 {
                c.each_wall(width, depth, |c, _, length| facade(c, length));
                c.block(BAY + 1..BAY + 3, 0..STOREY, 24..depth - COLUMN, WHITEWASH);
                c.block(BAY + 1..BAY + 3, 0..21, 40..50, AIR);
            }
            frame(c, width, depth);
            if (1..STOREYS - 1).contains(&storey) {
                c.block(46..82, STOREY - 5..STOREY, 8..18, AIR);
                stairs(c, 40, 0..STOREY, 8..18, 3, CONCRETE);
            }
        });
    }
    c.at([0, STOREYS * STOREY, 0], 0, |c| {
        c.each_wall(width, depth, |c, _, length| c.block(0..length, 0..5, 0..2, CONCRETE));
        c.block(38..66, 0..16, 20..44, PANELS[0]);
        c.block(40..64, 0..14, 22..42, AIR);
        c.block(44..45, 16..50, 30..31, IRON);
        c.block(43..46, 50..53, 29..32, WARNING_LIGHT);
    });
}

/// The columns of one storey, and the beams and the slab on them.
fn frame(c: &mut Canvas, width: i32, depth: i32) {
    for x in (0..=BAYS[0]).map(|bay| bay * BAY) {
        c.block(x..x + COLUMN, STOREY - 5..STOREY, 0..depth, CONCRETE);
        for z in (0..=BAYS[1]).map(|bay| bay * BAY) {
            c.block(x..x + COLUMN, 0..STOREY, z..z + COLUMN, CONCRETE);
        }
    }
    c.block(0..width, STOREY - 2..STOREY, 0..depth, CONCRETE);
}

/// A panel and a ribbon of windows in each bay. Behind a few, a lamp is lit.
fn facade(c: &mut Canvas, length: i32) {
    for x in (COLUMN..length).step_by(BAY as usize) {
        let bay = x..x + BAY - COLUMN;
        c.block(bay.clone(), 0..9, 1..3, PANELS[usize::from(c.pick([x, 0, 0], 4) == 0)]);
        c.block(bay.clone(), 9..STOREY - 2, 2..3, PANE);
        c.block(bay, STOREY - 5..STOREY - 2, 1..3, PANELS[0]);
        for mullion in [x + 9, x + 18] {
            c.block(mullion..mullion + 1, 9..STOREY - 5, 1..3, PANELS[0]);
        }
        if c.pick([x, 1, 0], 5) == 0 {
            c.block(x + 12..x + 16, STOREY - 8..STOREY - 2, 4..7, LAMPLIGHT);
        }
    }
}
