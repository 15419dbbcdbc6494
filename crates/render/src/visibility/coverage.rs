//! One bit for each pixel of the picture: whether something opaque is known to cover its centre.

use std::ops::Range;

/// Rows are read this many at a time, so there are always some more above the picture, all covered.
pub(super) const ROWS_AT_ONCE: u32 = 4;

/// Pixels, with rows counted from the bottom.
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
    /// What is left of a word that was read from a whole byte.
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

#[derive(Default)]
pub(super) struct Coverage {
    /// Each row is padded, so that eight bytes can be read from any of its pixels.
    settled: Vec<u8>,
    /// The same, plus what the current mesh covers. Its quads come in no order, so they must not hide each other.
    pending: Vec<u8>,
    stride: usize,
}

impl Coverage {
    /// Opens the pixels of `columns`, rounded outward to whole bytes, and covers the rest.
    pub(super) fn reset(&mut self, [width, height]: [u32; 2], columns: Range<u32>) {
        self.stride = width as usize / 8 + 8;
        self.settled.clear();
        self.settled.resize(self.stride * (height + ROWS_AT_ONCE) as usize, u8::MAX);
        for row in self.settled.chunks_mut(self.stride).take(height as usize) {
            row[columns.start as usize / 8..columns.end.div_ceil(8) as usize].fill(0);
        }
        self.pending.clone_from(&self.settled);
    }

    #[inline(always)]
    fn bytes(&self, strip: Strip) -> Range<usize> {
        let start = strip.y as usize * self.stride + strip.x as usize / 8;
        start..start + 8
    }

    /// Those of the strip's pixels that are not covered.
    #[inline(always)]
    pub(super) fn open(&self, strip: Strip) -> u64 {
        strip.pixels & !(word(&self.settled[self.bytes(strip)]) >> (strip.x % 8))
    }

    #[inline]
    pub(super) fn any_open(&self, area: &Rectangle) -> bool {
        area.rows.clone().any(|y| Strip::across(area.columns.clone(), y).any(|strip| self.open(strip) != 0))
    }

    pub(super) fn cover_now(&mut self, strip: Strip) {
        let bytes = self.bytes(strip);
        add(&mut self.settled[bytes], strip);
        self.cover_later(strip);
    }

    /// Takes effect at [`Self::settle`].
    #[inline(always)]
    pub(super) fn cover_later(&mut self, strip: Strip) {
        let bytes = self.bytes(strip);
        add(&mut self.pending[bytes], strip);
    }

    /// Keeps or forgets what is pending, all of which lies in `area`.
    pub(super) fn settle(&mut self, area: &Rectangle, keep: bool) {
        let (from, to) =
            if keep { (&self.pending, &mut self.settled) } else { (&self.settled, &mut self.pending) };
        for row in area.rows.clone().map(|y| y as usize * self.stride) {
            let bytes = row + area.columns.start as usize / 8..row + area.columns.end.div_ceil(8) as usize;
            to[bytes.clone()].copy_from_slice(&from[bytes]);
        }
    }
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
}

#[inline(always)]
fn add(bytes: &mut [u8], strip: Strip) {
    let sum = word(bytes) | strip.pixels << (strip.x % 8);
    bytes.copy_from_slice(&sum.to_le_bytes());
}
