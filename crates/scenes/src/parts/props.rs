//! Things that stand about: trees, lights, flags, cargo and furniture.

use super::masonry::mottle;
use crate::canvas::{Canvas, radius_at, scatter};
use crate::paint::{AIR, FLAME, IRON, LAMPLIGHT, OAK, PINE, Paint};

/// A broad-leaved tree about `height` high, with a clump of leaves on each bough.
pub(crate) fn tree(c: &mut Canvas, height: i32, leaves: Paint) {
    let (fork, spread) = (height * 2 / 5, height / 5);
    let mut clumps = vec![([0, height - spread - 2, 0], spread + 2)];
    for (bough, [x, z]) in (0..).zip([[10, 2], [2, 10], [-9, 5], [-7, -8], [5, -9]]) {
        let y = height * 11 / 20 + c.pick([bough, 0, 0], spread as u32);
        clumps.push(([x * spread / 10, y, z * spread / 10], spread - 1 + c.pick([bough, 1, 0], 3)));
    }
    for &(centre, radius) in &clumps {
        let [x, y, z] = centre.map(|c| c - radius - 1..c + radius + 2);
        c.shape(x, y, z, leaves, |x, y, z| {
            let tuft = (scatter([x >> 1, y >> 1, z >> 1]) % 8) as i32;
            let (dx, dy, dz) = (x - centre[0], y - centre[1], z - centre[2]);
            dx * dx + dy * dy * 3 / 2 + dz * dz < radius * radius + (tuft - 5) * radius / 2
        });
    }
    let reach = 2 * spread + 4;
    mottle(c, [-reach..reach, fork..height + 4, -reach..reach], leaves, |x, y, z| [x >> 2, y / 3, z >> 2]);
    c.cone(0..4, 4.5, 2.6, OAK);
    c.cylinder(4..fork + 2, 2.6, OAK);
    for (centre, _) in clumps {
        c.bar([-1, fork, -1], centre, 2, OAK);
    }
}

/// A glowing lantern, 4 wide and 7 high.
pub(crate) fn lantern(c: &mut Canvas) {
    c.block(-2..2, 0..6, -2..2, IRON);
    c.block(-2..2, 1..5, -2..2, LAMPLIGHT);
    c.block(-1..1, 1..4, -1..1, FLAME);
    c.block(-1..1, 6..7, -1..1, IRON);
}

pub(crate) fn street_lamp(c: &mut Canvas) {
    c.block(-2..2, 0..4, -2..2, IRON);
    c.block(-1..1, 4..28, -1..1, IRON);
    c.at([0, 28, 0], 0, lantern);
}

pub(crate) fn bollard(c: &mut Canvas) {
    c.cylinder(0..4, 1.8, IRON);
    c.cylinder(4..6, 2.6, IRON);
}

/// A burning torch in a bracket on a wall.
pub(crate) fn torch(c: &mut Canvas) {
    c.block(0..1, 0..1, -2..0, IRON);
    c.block(0..1, -1..4, -3..-2, OAK);
    c.block(-1..2, 4..5, -4..-1, IRON);
    c.block(-1..2, 5..7, -4..-1, FLAME);
    c.block(0..1, 7..9, -3..-2, FLAME);
}

/// A swallow-tailed flag that flies toward +x from a pole.
pub(crate) fn flag(c: &mut Canvas, cloth: Paint) {
    c.block(0..1, 0..18, 0..1, IRON);
    for x in 1..16 {
        let ripple = [0, 0, 1, 1, 1, 0, 0, -1, -1, -1][x as usize % 10];
        c.shape(x..x + 1, 10..17, ripple..ripple + 1, cloth, |_, y, _| x < 12 + (y - 13).abs());
    }
}

/// A banner, 10 wide, that hangs down a wall from y = 0.
pub(crate) fn banner(c: &mut Canvas, length: i32, cloth: Paint, device: Paint) {
    let from_middle = |x: i32| x.max(-1 - x);
    c.block(-6..6, 0..1, -2..0, OAK);
    c.shape(-5..5, -length..0, -1..0, cloth, |x, y, _| y + length >= from_middle(x));
    c.shape(-5..5, -length..0, -1..0, device, |x, y, _| {
        from_middle(x) + (y + length * 2 / 5).abs() * 2 / 3 < 3
    });
}

pub(crate) fn barrel(c: &mut Canvas) {
    c.loose(|c| {
        c.shape(-4..4, 0..10, -4..4, PINE.shaded(88), |x, y, z| {
            radius_at(x, z) < if (2..8).contains(&y) { 4.0 } else { 3.3 }
        });
        c.coat([-4..4, 0..10, -4..4], PINE.shaded(88), IRON, |x, y, z| {
            (y == 2 || y == 7) && radius_at(x, z) > 2.9
        });
    });
}

/// A hollow packing case on `0..side` in each axis.
pub(crate) fn packing_case(c: &mut Canvas, side: i32) {
    let is_rim = move |c: i32| i32::from(c == 0 || c == side - 1);
    c.loose(|c| {
        c.block(0..side, 0..side, 0..side, PINE);
        c.shape(0..side, 0..side, 0..side, OAK, |x, y, z| is_rim(x) + is_rim(y) + is_rim(z) > 1);
        c.block(1..side - 1, 1..side - 1, 1..side - 1, AIR);
    });
}

/// A table along x, with a lantern on it and a bench on each side.
pub(crate) fn table(c: &mut Canvas, length: i32) {
    let x = -length / 2..length / 2;
    for (z, height) in [(-4..4, 8), (-9..-6, 5), (6..9, 5)] {
        c.block(x.clone(), height - 1..height, z.clone(), OAK);
        for leg in [x.start + 1, x.end - 2] {
            c.block(leg..leg + 1, 0..height, z.clone(), OAK);
        }
    }
    c.at([0, 8, 0], 0, lantern);
}
