//! The bridge and the barge.

use ejecta_octree::Material;

use super::{ASPHALT, AVENUE, CANAL, STREET};
use crate::canvas::{Canvas, scatter};
use crate::paint::{AIR, GRANITE, OAK, PANE, PINE, Paint, RED_WOOD, WHITE_WOOD};
use crate::parts::props;

const GIRDER: Paint = Paint::new(0x3f7d78, Material::Metal);
const TAR: Paint = Paint::new(0x2c2a2c, Material::Wood);
const DECKING: Paint = Paint::new(0x45474d, Material::Concrete);

/// A Warren truss along z, from the origin on one bank. It rests on a pad at each corner.
pub(super) fn bridge(c: &mut Canvas) {
    let (width, span, height, panels) = (AVENUE.len() as i32, CANAL.len() as i32, 34, 4);
    let node = |half_panels: i32| -6 + (span + 10) * half_panels / (2 * panels);
    // The deck is clear of the banks, so that the pads are all that hold it.
    c.block(0..width, -2..0, 1..span - 1, DECKING);
    for x in [-2, width] {
        for z in [node(0), node(2 * panels)] {
            c.block(x - 1..x + 3, 0..1, z - 1..z + 3, ASPHALT);
        }
        c.bar([x, 1, node(0)], [x, 1, node(2 * panels)], 2, GIRDER);
        c.bar([x, height, node(1)], [x, height, node(2 * panels - 1)], 2, GIRDER);
        for half in 0..2 * panels {
            let [from, to] =
                [half, half + 1].map(|half| [x, if half % 2 == 0 { 1 } else { height }, node(half)]);
            c.bar(from, to, 2, GIRDER);
        }
    }
    for z in (0..=6).map(|beam| 2 + beam * (span - 6) / 6) {
        c.block(-2..width + 2, -4..-2, z..z + 2, GIRDER);
        [-2, width].into_iter().for_each(|x| c.block(x..x + 2, -2..1, z..z + 2, GIRDER));
    }
    for half in (1..2 * panels).step_by(2) {
        c.bar([-2, height, node(half)], [width, height, node(half)], 2, GIRDER);
        if half + 2 < 2 * panels {
            c.bar([0, height, node(half)], [width - 1, height, node(half + 2)], 1, GIRDER);
        }
    }
}

/// It lies at the height at which it floats.
pub(super) fn barge_at_its_moorings(c: &mut Canvas) {
    let [x, y, z] = [390, 25, CANAL.start + 10];
    c.at([x, y, z], 0, |c| c.loose(barge));
    for (bollard, cleat) in [(x - 14, x + 8), (x + 134, x + 111)] {
        c.at([bollard, STREET, CANAL.start - 4], 0, props::bollard);
        c.rope([bollard, STREET + 3, CANAL.start - 4], [cleat, y + 19, z], 14.0);
    }
}

/// An open timber barge along x, with more stone aboard than its planks could float. A floor of loose boards lies
/// above the waterline.
fn barge(c: &mut Canvas) {
    let (length, beam, depth) = (120, 40, 20);
    // How far within the hull a voxel is. Both ends are raked.
    let within = move |x: i32, y: i32, z: i32| {
        let rake = x.min(length - 1 - x) - (10 - y).max(0);
        rake.min(y).min(z).min(beam - 1 - z)
    };
    c.shape(0..length, 0..depth, 0..beam, TAR, |x, y, z| within(x, y, z) >= 0);
    c.block(0..length, depth - 2..depth, 0..beam, RED_WOOD);
    c.shape(0..length, 0..depth, 0..beam, AIR, |x, y, z| within(x, y, z) >= 2);
    for x in [2..24, length - 24..length - 2] {
        c.block(x, depth - 2..depth - 1, 2..beam - 2, PINE);
    }
    c.block(22..length - 22, 2..4, 4..beam - 4, GRANITE);
    c.shape(2..length - 2, 12..13, 2..beam - 2, PINE.shaded(88), |x, _, z| {
        x % 6 != 0 || (4..beam - 4).contains(&z)
    });
    for (lot, paint) in (0..).zip([GRANITE, GRANITE.shaded(88), GRANITE.shaded(108)]) {
        c.shape(28..length - 28, 13..22, 5..beam - 5, paint, |x, y, z| {
            let ridge = (x - 28).min(length - 29 - x).min((z - 5).min(beam - 6 - z)) / 2;
            y < 14 + ridge && scatter([x >> 1, y >> 1, z >> 1]) % 3 == lot
        });
    }
    c.at([4, depth - 1, 12], 0, |c| {
        c.block(0..16, 0..18, 0..16, WHITE_WOOD);
        c.shape(0..16, 10..15, 0..16, PANE, |x, _, z| (3..13).contains(&x) || (3..13).contains(&z));
        c.block(1..15, 0..17, 1..15, AIR);
        c.block(-1..17, 18..19, -1..17, OAK);
    });
    c.at([length - 8, depth - 1, beam / 2], 0, props::bollard);
}
