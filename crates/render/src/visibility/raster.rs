//! A conservative scanline rasteriser, which finds the open pixel centres that one quad falls on.
//!
//! The GPU draws a quad a little larger than it is, and rounds. So a centre that is near an edge counts as touched,
//! but not as covered for good: see [`EDGE_TOLERANCE`] and [`GUARANTEED_GROWTH`].

use glam::{Vec2, Vec3A};
use wide::{f32x4, u32x4};

use super::GROWTH_PIXELS;
use super::coverage::{CoverageBuffer, Patch, PendingCoverage, ROWS_AT_ONCE, Rectangle, Strip};

/// The GPU snaps vertices to 1/256 of a pixel, and neither it nor this module computes exactly.
pub(super) const ROUNDING: f32 = 0.008;
/// The GPU may draw a centre this many pixels outside a quad, and none of the quad's neighbours draws one this far
/// inside.
const EDGE_TOLERANCE: f32 = GROWTH_PIXELS + ROUNDING;
/// The GPU is sure to draw a centre this many pixels outside a quad, if the quad has grown fully.
const GUARANTEED_GROWTH: f32 = GROWTH_PIXELS - ROUNDING;

/// Bit 0 stands for the triangle that holds a quad's first corner, and bit 1 for the other.
pub(super) const BOTH_TRIANGLES: u8 = 0b11;

const INFINITY: f32x4 = f32x4::from_array([f32::INFINITY; 4]);

pub(super) struct Rasteriser<'a> {
    pub(super) coverage: &'a CoverageBuffer,
    /// Receives the pixels that the quad covers.
    pub(super) pending: &'a mut PendingCoverage,
    /// Receives the open pixels that are sure to be drawn, but lie within a neighbour's reach.
    pub(super) edges: &'a mut Vec<Strip>,
}

impl Rasteriser<'_> {
    /// The fast path, for a quad in front of the eye that has grown fully and is no wider than a strip. Its corners run
    /// counter-clockwise from the first, in pixels from the first centre of `area`; growth moves none by more than
    /// `reach`. Returns the triangles to draw.
    ///
    /// Nearly all quads come this way, so it works on four rows at once and hardly branches.
    #[inline(always)]
    pub(super) fn small_quad(&mut self, x: f32x4, y: f32x4, reach: f32, area: &Rectangle) -> u8 {
        let width = area.columns.end - area.columns.start;
        let whole = |row: u32| Strip { x: area.columns.start, y: row, pixels: (1 << width) - 1 };
        let (mut open, mut first) = (0, area.rows.start);
        while first < area.rows.end {
            for row in 0..ROWS_AT_ONCE {
                open |= self.coverage.open(whole(first + row));
            }
            first += ROWS_AT_ONCE;
        }
        if open == 0 {
            return 0;
        }

        let sides = Lines::between([x, y], [x, y].map(|it| shuffle(it, [1, 2, 3, 0])));
        let (drawn, inside) = (sides.moved_out(EDGE_TOLERANCE), sides.moved_out(-EDGE_TOLERANCE));
        let diagonal =
            Lines::between([x, y].map(|it| shuffle(it, [1; 4])), [x, y].map(|it| shuffle(it, [3; 4])));
        let diagonal_tolerance = diagonal.stretch * reach;
        let limit = f32x4::splat(width as i32 as f32 - 0.5);
        let (mut left, mut right) = (0, 0);
        let mut heights = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
        for first in area.rows.clone().step_by(ROWS_AT_ONCE as usize) {
            let (may_draw, covers) = (drawn.spans(heights, limit), inside.spans(heights, limit));
            let across = diagonal.slope * heights + diagonal.offset;
            let before = pixels_before(across + diagonal_tolerance, limit);
            let well_before = pixels_before(across - diagonal_tolerance, limit);
            for row in 0..ROWS_AT_ONCE as usize {
                let strip = whole(first + row as u32);
                let touched = self.coverage.open(strip) & may_draw[row];
                left |= touched & before[row];
                right |= touched & !well_before[row];
                if touched & !covers[row] != 0 {
                    // `stretch` is up to √2 times too large. That is safe for a tolerance but not for a guarantee, so
                    // this margin is scaled down.
                    let sure = sides.moved_out(0.7 * GUARANTEED_GROWTH).spans(heights, limit)[row];
                    self.edges.push(Strip { pixels: touched & sure, ..strip });
                }
            }
            self.pending.patches.push(Patch { x: area.columns.start, y: first, rows: covers });
            heights += f32x4::splat(ROWS_AT_ONCE as f32);
        }
        let (first, second) =
            if diagonal.rising.to_bitmask() & 1 != 0 { (left, right) } else { (right, left) };
        u8::from(first != 0) | u8::from(second != 0) << 1
    }

    /// Homogeneous rasterisation of any quad, given as a corner and two sides. Each is (x, y, 1) in pixels from
    /// `middle`, times the depth. An edge function is then a cross product, and needs no clipping even where the quad
    /// passes behind the eye. `winding` is 1 if the width turns counter-clockwise into the height, or else −1.
    pub(super) fn general_quad(
        &mut self,
        [corner, width, height]: [Vec3A; 3],
        winding: f32,
        grown: bool,
        middle: Vec2,
        area: &Rectangle,
    ) -> u8 {
        let (left, bottom, whole) = (height.cross(corner), corner.cross(width), width.cross(height));
        let lines = [left, whole - left, bottom, whole - bottom].map(|line| line * winding);
        // In each lane a * x + b * y + c is positive inside an edge, and `length` times the distance from it.
        let [a, b, c] = [0, 1, 2].map(|axis| f32x4::from_array(lines.map(|line| line[axis])));
        let length = (a * a + b * b).sqrt();
        // An edge along a row crosses it infinitely far away, on the side that keeps all of it or none.
        let a = a.simd_eq(f32x4::ZERO).select(f32x4::splat(1e-20), a);
        let span = |y: u32, margin: f32| {
            let crossings = -(b * (y as f32 - middle.y) + c + length * margin) / a;
            let first = a
                .simd_gt(f32x4::ZERO)
                .select(crossings, -INFINITY)
                .to_array()
                .into_iter()
                .fold(f32::NEG_INFINITY, f32::max);
            let last = a
                .simd_gt(f32x4::ZERO)
                .select(INFINITY, crossings)
                .to_array()
                .into_iter()
                .fold(f32::INFINITY, f32::min);
            let column = |x: f32| ((x + middle.x + 1.0) as u32).clamp(area.columns.start, area.columns.end);
            column(first)..column(last)
        };

        let mut triangles = 0;
        for y in area.rows.clone() {
            let drawn = span(y, EDGE_TOLERANCE);
            if Strip::across(drawn.clone(), y).any(|strip| self.coverage.open(strip) != 0) {
                triangles = BOTH_TRIANGLES;
                let inside = span(y, -EDGE_TOLERANCE);
                if inside != drawn {
                    self.edges
                        .extend(Strip::across(span(y, if grown { GUARANTEED_GROWTH } else { -ROUNDING }), y));
                }
                self.pending.spans.push((inside, y));
            }
        }
        triangles
    }
}

/// Four directed lines, one a lane: x = slope * y + offset. What is to the left of each is inside it.
struct Lines {
    slope: f32x4,
    offset: f32x4,
    /// All bits are set in the lanes whose lines run upward.
    rising: f32x4,
    /// An upper bound on how far a line moves along a row when it moves sideways by one pixel.
    stretch: f32x4,
}

/// The inside of four lines: each bounds a row from the left or from the right, and is infinite on the other side.
struct Outline {
    slope: f32x4,
    left: f32x4,
    right: f32x4,
}

impl Lines {
    #[inline(always)]
    fn between([x, y]: [f32x4; 2], [to_x, to_y]: [f32x4; 2]) -> Self {
        let (run, rise) = (to_x - x, to_y - y);
        let rising = rise.simd_ge(f32x4::ZERO);
        let steepness = rise.abs().fast_max(run.abs() * 1e-6 + 1e-20);
        let slope = run / rising.select(steepness, -steepness);
        Lines { slope, offset: x - slope * y, rising, stretch: slope.abs() + 1.0 }
    }

    #[inline(always)]
    fn moved_out(&self, pixels: f32) -> Outline {
        Outline {
            slope: self.slope,
            left: self.rising.select(-INFINITY, self.offset - self.stretch * pixels),
            right: self.rising.select(self.offset + self.stretch * pixels, INFINITY),
        }
    }
}

impl Outline {
    /// For each of four rows, a bit for each pixel inside.
    #[inline(always)]
    fn spans(&self, heights: f32x4, limit: f32x4) -> [u64; 4] {
        let (mut left, mut right) = (-INFINITY, INFINITY);
        for line in 0..4 {
            let along = heights * self.slope.as_array()[line];
            (left, right) = (
                left.fast_max(along + self.left.as_array()[line]),
                right.fast_min(along + self.right.as_array()[line]),
            );
        }
        let (left, right) = (pixels_before(left, limit), pixels_before(right, limit));
        [right[0] & !left[0], right[1] & !left[1], right[2] & !left[2], right[3] & !left[3]]
    }
}

/// For each lane, a bit for each pixel whose centre lies before `x`, and before `limit`.
#[inline(always)]
fn pixels_before(x: f32x4, limit: f32x4) -> [u64; 4] {
    let [a, b, c, d] = centres_before(x, limit);
    [(1 << (a & 63)) - 1, (1 << (b & 63)) - 1, (1 << (c & 63)) - 1, (1 << (d & 63)) - 1]
}

/// For each lane, how many of the whole numbers from 0 up lie before `x`, and before `limit`, which ends in a half.
#[inline(always)]
pub(super) fn centres_before(x: f32x4, limit: f32x4) -> [u32; 4] {
    // A float of this size has no bits for a fraction, so adding it rounds and leaves an integer in the low bits. The
    // baseline of x86-64 has no rounding instruction, and `as` would check each lane's range in turn.
    const SHIFT: f32 = (1 << 23) as f32;
    let bits: u32x4 = bytemuck::cast(x.fast_max(f32x4::splat(-0.5)).fast_min(limit) + 0.5 + SHIFT);
    (bits - u32x4::splat(SHIFT.to_bits())).to_array()
}

#[inline(always)]
pub(super) fn shuffle(vector: f32x4, lanes: [usize; 4]) -> f32x4 {
    f32x4::from_array(lanes.map(|lane| vector.as_array()[lane]))
}
