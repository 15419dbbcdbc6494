//! Windows and doors, cut into a wall that is `thickness` thick.

use super::masonry::{arch, archway};
use crate::canvas::{Canvas, Span};
use crate::paint::{AIR, DRESSED_STONE, IRON, LEAVES, OAK, PANE, Paint, RED_WOOD, WHITE_WOOD, YELLOW_WOOD};
use crate::rigging::Fastening;

/// A glazed wooden window with a cross bar and a stone sill.
pub(crate) fn casement(c: &mut Canvas, x: Span, y: Span, thickness: i32) {
    c.block(x.clone(), y.clone(), 0..thickness, AIR);
    c.block(x.clone(), y.clone(), 1..2, WHITE_WOOD);
    let (mullion, transom) = ((x.start + x.end) / 2, y.start + y.len() as i32 * 3 / 5);
    c.shape(x.start + 1..x.end - 1, y.start + 1..y.end - 1, 1..2, PANE, |x, y, _| {
        x != mullion && y != transom
    });
    c.block(x.start - 1..x.end + 1, y.start - 1..y.start, -1..2, DRESSED_STONE);
}

/// Open shutters on both sides of a window, and at some windows a box of flowers.
pub(crate) fn shutters(c: &mut Canvas, x: Span, y: Span, paint: Paint) {
    for leaf in [x.start - 3..x.start, x.end..x.end + 3] {
        c.block(leaf, y.clone(), -1..0, paint);
    }
    let lot = c.pick([x.start, y.start, 0], 5);
    if lot < 2 {
        c.block(x.clone(), y.start - 3..y.start - 1, -3..0, OAK);
        c.block(x.clone(), y.start - 1..y.start, -3..-1, LEAVES);
        let bloom = if lot == 0 { RED_WOOD } else { YELLOW_WOOD };
        c.shape(x, y.start..y.start + 1, -3..-1, bloom, |x, _, z| (x + z) % 2 == 0);
    }
}

/// A tall, round-headed window of leaded `glass` in a stone surround.
pub(crate) fn lancet(c: &mut Canvas, x: Span, y: Span, thickness: i32, glass: Paint) {
    let rise = x.len() as i32 / 2;
    c.block(x.start - 1..x.end + 1, y.start - 1..y.start, -1..thickness, DRESSED_STONE);
    archway(c, x.clone(), y.clone(), 0..thickness, 1);
    arch(c, x.clone(), y.clone(), 2..3, rise, glass);
    let (mullion, sill, is_wide) = ((x.start + x.end) / 2, y.start, x.len() > 6);
    c.coat([x, y, 2..3], glass, IRON, |x, y, _| is_wide && x == mullion || (y - sill) % 7 == 6);
}

/// A shut door of planks on two hinges in a stone frame, with a step.
pub(crate) fn door(c: &mut Canvas, x: Span, y: Span, thickness: i32, paint: Paint) {
    c.block(x.start - 1..x.end + 1, y.start..y.end + 2, -1..2, DRESSED_STONE);
    c.block(x.clone(), y.clone(), -1..thickness, AIR);
    c.loose(|c| {
        c.block(x.clone(), y.clone(), 1..2, paint);
        c.block(x.start + 3..x.end - 3, y.end - 7..y.end - 3, 1..2, PANE);
        c.block(x.start + 1..x.start + 2, y.start + 9..y.start + 11, 0..1, IRON);
    });
    for height in [y.start + 3, y.end - 3] {
        c.fasten([[x.end, height, 1], [x.end - 1, height, 1]], Fastening::Hinge);
    }
    c.block(x.start - 2..x.end + 2, 0..y.start, -4..0, DRESSED_STONE);
}
