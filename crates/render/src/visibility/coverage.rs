//! One bit for each pixel of the picture: whether something opaque is known to cover its centre.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Coverage {
    /// Rows from the bottom up, each padded so that eight bytes can be read from any of its pixels.
    bytes: Vec<u8>,
    stride: usize,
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

impl Coverage {
    pub(super) fn reset(&mut self, [width, height]: [u32; 2]) {
        self.stride = width as usize / 8 + 8;
        self.bytes.clear();
        self.bytes.resize(self.stride * height as usize, 0);
    }

    #[inline]
    fn start(&self, strip: Strip) -> usize {
        strip.y as usize * self.stride + strip.x as usize / 8
    }

    #[inline]
    fn word(&self, start: usize) -> u64 {
        self.bytes[start..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    /// Those of the strip's pixels that are not covered.
    #[inline]
    pub(super) fn open(&self, strip: Strip) -> u64 {
        strip.pixels & !(self.word(self.start(strip)) >> (strip.x % 8))
    }

    #[inline]
    pub(super) fn cover(&mut self, strip: Strip) {
        let start = self.start(strip);
        let word = self.word(start) | strip.pixels << (strip.x % 8);
        self.bytes[start..start + 8].copy_from_slice(&word.to_le_bytes());
    }

    #[inline]
    pub(super) fn any_open(&self, columns: Range<u32>, mut rows: Range<u32>) -> bool {
        rows.any(|y| Strip::across(columns.clone(), y).any(|strip| self.open(strip) != 0))
    }
}
