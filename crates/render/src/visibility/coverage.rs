//! The coverage buffer of occlusion culling. It has one bit for each pixel, which is set once something opaque is known
//! to cover the pixel's centre. Until then the pixel is open.

use std::ops::Range;

/// Rows are read this many at a time, so there are always some more above the picture, all covered.
pub(super) const ROWS_AT_ONCE: u32 = 4;

/// A rectangle of pixels, with rows counted from the bottom.
#[derive(Clone, Default)]
pub(super) struct Rectangle {
    pub(super) columns: Range<u32>,
    pub(super) rows: Range<u32>,
}

/// Up to [`Strip::WIDTH`] pixels of one row.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub(super) x: u32,
    pub(super) y: u32,
    /// Bit i stands for pixel x + i.
    pub(super) pixels: u64,
}

impl Strip {
    /// A 64-bit load starts at a whole byte, so up to seven of its bits lie before the strip.
    pub(super) const WIDTH: u32 = 56;

    /// The strips that make up `columns` of row `y`.
    #[inline]
    pub(super) fn across(columns: Range<u32>, y: u32) -> impl Iterator<Item = Strip> {
        let end = columns.end;
        columns.step_by(Self::WIDTH as usize).map(move |x| Strip {
            x,
            y,
            pixels: (1 << (end - x).min(Self::WIDTH)) - 1,
        })
    }
}

/// A strip of each of several rows, from `y` up.
pub(super) struct Patch {
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) rows: [u64; ROWS_AT_ONCE as usize],
}

/// Pixels that are covered, but by quads that are not yet known to be in front.
#[derive(Default)]
pub(super) struct PendingCoverage {
    pub(super) patches: Vec<Patch>,
    /// Each span is a range of columns, and its row.
    pub(super) spans: Vec<(Range<u32>, u32)>,
}

impl PendingCoverage {
    pub(super) fn clear(&mut self) {
        self.patches.clear();
        self.spans.clear();
    }
}

#[derive(Default)]
pub(super) struct CoverageBuffer {
    /// Each row is padded, so that eight bytes can be read from any of its pixels.
    bits: Vec<u8>,
    stride: usize,
}

impl CoverageBuffer {
    /// Opens the pixels of `columns`, rounded outward to whole bytes, and covers the rest.
    pub(super) fn reset(&mut self, [width, height]: [u32; 2], columns: Range<u32>) {
        self.stride = width as usize / 8 + 8;
        self.bits.clear();
        self.bits.resize(self.stride * (height + ROWS_AT_ONCE) as usize, u8::MAX);
        for row in self.bits.chunks_mut(self.stride).take(height as usize) {
            row[columns.start as usize / 8..columns.end.div_ceil(8) as usize].fill(0);
        }
    }

    #[inline(always)]
    fn bytes(&self, strip: Strip) -> Range<usize> {
        let start = strip.y as usize * self.stride + strip.x as usize / 8;
        start..start + 8
    }

    /// The pixels of the strip that are not covered.
    #[inline(always)]
    pub(super) fn open(&self, strip: Strip) -> u64 {
        strip.pixels & !(word(&self.bits[self.bytes(strip)]) >> (strip.x % 8))
    }

    #[inline]
    pub(super) fn any_open(&self, area: &Rectangle) -> bool {
        area.rows.clone().any(|y| Strip::across(area.columns.clone(), y).any(|strip| self.open(strip) != 0))
    }

    #[inline(always)]
    pub(super) fn cover(&mut self, strip: Strip) {
        let bytes = self.bytes(strip);
        let bytes = &mut self.bits[bytes];
        let sum = word(bytes) | strip.pixels << (strip.x % 8);
        bytes.copy_from_slice(&sum.to_le_bytes());
    }

    /// Sets the pending pixels in the buffer, and empties `pending`.
    #[inline]
    pub(super) fn commit(&mut self, pending: &mut PendingCoverage) {
        for Patch { x, y, rows } in pending.patches.drain(..) {
            (y..).zip(rows).for_each(|(y, pixels)| self.cover(Strip { x, y, pixels }));
        }
        for (columns, y) in pending.spans.drain(..) {
            Strip::across(columns, y).for_each(|strip| self.cover(strip));
        }
    }
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
}
