//! Stonework: courses, arches, battlements, stairs and floors.

use crate::canvas::{Canvas, Span, bearing_at, scatter};
use crate::paint::{AIR, DRESSED_STONE, OAK, PINE, Paint};

/// Makes some of the units that `paint` is laid in darker or lighter. `unit` names the one that a voxel is in.
pub(crate) fn mottle(
    c: &mut Canvas,
    block: [Span; 3],
    paint: Paint,
    unit: impl Fn(i32, i32, i32) -> [i32; 3],
) {
    for (lot, percent) in [(0, 88), (1, 108)] {
        c.coat(block.clone(), paint, paint.shaded(percent), |x, y, z| scatter(unit(x, y, z)) % 6 == lot);
    }
}

/// Lays `paint` in a running bond of stones that are `length` long and `height` high.
pub(crate) fn courses(c: &mut Canvas, block: [Span; 3], paint: Paint, [length, height]: [i32; 2]) {
    mottle(c, block, paint, |x, y, z| {
        let course = y.div_euclid(height);
        let shift = course % 2 * length / 2;
        [(x + shift).div_euclid(length), course, (z + shift).div_euclid(length)]
    });
}

/// Lays `paint` in rings round the Y axis, out to `radius`, of `count` stones that are `height` high.
pub(crate) fn ring_courses(c: &mut Canvas, y: Span, radius: i32, paint: Paint, [count, height]: [i32; 2]) {
    mottle(c, [-radius..radius, y, -radius..radius], paint, |x, y, z| {
        let course = y.div_euclid(height);
        [(bearing_at(x, z) * count as f32 + (course % 2) as f32 / 2.0) as i32 % count, course, radius]
    });
}

/// A block whose top is a half ellipse `rise` high, seen along z.
pub(crate) fn arch(c: &mut Canvas, x: Span, y: Span, z: Span, rise: i32, paint: Paint) {
    let (twice_middle, width, spring) = (x.start + x.end, x.len() as f32, y.end - rise);
    c.shape(x, y, z, paint, |x, y, _| {
        let across = (2 * x + 1 - twice_middle) as f32 / width;
        let up = (((y - spring) as f32 + 0.5) / rise as f32).max(0.0);
        across * across + up * up < 1.0
    });
}

/// A round-headed way through a wall, lined with dressed stone.
pub(crate) fn archway(c: &mut Canvas, x: Span, y: Span, z: Span, lining: i32) {
    let rise = x.len() as i32 / 2;
    arch(
        c,
        x.start - lining..x.end + lining,
        y.start..y.end + lining,
        z.clone(),
        rise + lining,
        DRESSED_STONE,
    );
    arch(c, x, y, z, rise, AIR);
}

/// A parapet with merlons along a wall's top at `y`, carried out from its face on corbels.
pub(crate) fn battlements(c: &mut Canvas, x: Span, y: i32, paint: Paint) {
    c.shape(x.clone(), y - 5..y - 2, -2..0, DRESSED_STONE, |x, level, z| {
        x.rem_euclid(6) < 2 && level - y + 5 + z >= -1
    });
    c.block(x.clone(), y - 2..y, -2..0, DRESSED_STONE);
    let (start, length) = (x.start, x.len() as i32 - 7);
    let count = (length / 12).max(1);
    c.block(x, y..y + 6, -2..1, paint);
    for merlon in (0..=count).map(|i| start + i * length / count) {
        c.block(merlon..merlon + 7, y + 6..y + 11, -2..1, paint);
        c.block(merlon..merlon + 7, y + 11..y + 12, -2..1, DRESSED_STONE);
    }
}

/// Steps that climb along +x from `x`, each 2 high and 3 deep. They are `thickness` deep below the treads.
pub(crate) fn stairs(c: &mut Canvas, x: i32, y: Span, z: Span, thickness: i32, paint: Paint) {
    for (step, top) in (0..).zip((y.start + 2..=y.end).step_by(2)) {
        c.block(x + 3 * step..x + 3 * step + 3, (top - thickness).max(y.start)..top, z.clone(), paint);
    }
}

/// Boards on joists that run along z. Its top is at `y`.
pub(crate) fn timber_floor(c: &mut Canvas, x: Span, y: i32, z: Span) {
    for joist in x.clone().skip(3).step_by(12).filter(|joist| joist + 2 <= x.end) {
        c.block(joist..joist + 2, y - 4..y - 1, z.start - 1..z.end + 1, OAK);
    }
    c.block(x.clone(), y - 1..y, z.clone(), PINE);
    for board in z.step_by(6) {
        c.block(x.clone(), y - 1..y, board..board + 1, PINE.shaded(88));
    }
}
