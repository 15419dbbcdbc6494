//! A steel portal crane with a lattice jib that reaches along +x.

use ejecta_octree::Material;

use crate::canvas::Canvas;
use crate::paint::{AIR, IRON, PANE, Paint};

pub(crate) const STEEL: Paint = Paint::new(0xe0a526, Material::Metal);
const BALLAST: Paint = Paint::new(0x8f8d88, Material::Concrete);
pub(crate) const PORTAL: i32 = 78;
/// The voxel at the end of the jib that a rope hangs from.
pub(crate) const TIP: [i32; 3] = [112, 175, 0];

pub(crate) fn draw(c: &mut Canvas) {
    for side in 0..4 {
        c.at([0; 3], side, |c| {
            // How far a leg is from the axis at each height.
            let out = |y: i32| 20 - y * 9 / PORTAL;
            c.block(-23..-15, 0..4, -23..-15, BALLAST);
            c.bar([-out(0), 4, -out(0)], [-out(PORTAL), PORTAL - 3, -out(PORTAL)], 3, STEEL);
            for (low, high) in [(26, 52), (52, PORTAL - 2)] {
                c.bar([-out(low), low, -out(low)], [out(low) - 2, low, -out(low)], 2, STEEL);
                c.bar([-out(low), low, -out(low)], [out(high) - 1, high, -out(high)], 1, STEEL);
                c.bar([out(low) - 1, low, -out(low)], [-out(high), high, -out(high)], 1, STEEL);
            }
        });
    }
    c.at([0, PORTAL, 0], 0, |c| {
        c.block(-13..13, 0..2, -13..13, STEEL);
        c.cylinder(2..5, 9.0, IRON);
        c.at([0, 5, 0], 0, cab_and_jib);
    });
}

fn cab_and_jib(c: &mut Canvas) {
    c.block(-24..12, 0..22, -10..10, STEEL);
    c.shape(-4..12, 9..19, -10..10, PANE, |x, _, z| x != 3 && !(x == 11 && (z == -10 || z == 9)));
    c.block(-23..11, 1..21, -9..9, AIR);
    c.block(-25..13, 22..23, -11..11, IRON);
    c.block(-36..-24, 0..16, -9..9, BALLAST);

    let (tip, mast) = ([TIP[0], TIP[1] - PORTAL - 5], [-8, 58]);
    let chord = |i: i32, is_upper: bool, side: i32| {
        let depth = if is_upper { 2 * i.min(8 - i).min(3) + 2 } else { 0 };
        [12 + (tip[0] - 12) * i / 8 - depth, 1 + tip[1] * i / 8 + depth, side * (7 - i * 5 / 8) - 1]
    };
    for side in [-1, 1] {
        for i in 0..8 {
            for is_upper in [false, true] {
                c.bar(chord(i, is_upper, side), chord(i + 1, is_upper, side), 2, STEEL);
                c.bar(chord(i, is_upper, side), chord(i + 1, !is_upper, side), 1, STEEL);
                c.bar(chord(i + 1, is_upper, side), chord(i + 1, is_upper, -side), 1, STEEL);
            }
        }
        for foot in [-22, 6] {
            c.bar([foot, 23, side * 8 - 1], [mast[0], mast[1], -1], 2, STEEL);
        }
    }
    c.bar([mast[0], mast[1], 0], [tip[0] - 2, tip[1] + 3, 0], 1, IRON);
    c.bar([mast[0], mast[1], 0], [-34, 16, 0], 1, IRON);
    c.block(tip[0] - 2..tip[0] + 3, tip[1]..tip[1] + 5, -2..2, IRON);
}
