//! Merging a slab's faces into quads.
//!
//! Within a row, faces of one ID that touch make a run. A run continues the quad of the row before if that row has a
//! run with the same ends and ID. All of this is found for whole words at once; only then are quads visited one by one.

use std::hint::select_unpredictable;

use ejecta_octree::Mask;

use super::rows::EightRows;
use super::{Mode, Recipe};
use crate::Quad;

/// The most quads that one side of a slab can have: one for each of its voxels.
pub(super) const MAX_QUADS: usize = 32 * 32 * 8;

/// One bit for each voxel of a slab: word `8·row + lane`, after a spare band of zeros that stands for the rows before 0.
/// Eight rows, the height of a brick, make a band.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Bits([u32; 64 + 256]);

impl Bits {
    #[inline(always)]
    fn band(&self, band: usize) -> &EightRows {
        self.0[64 + 64 * band..].first_chunk().expect("a slab has four bands")
    }

    #[inline(always)]
    pub(super) fn band_mut(&mut self, band: usize) -> &mut EightRows {
        self.0[64 + 64 * band..].first_chunk_mut().expect("a slab has four bands")
    }

    /// For each row of a band, the row before it.
    #[inline(always)]
    fn rows_before(&self, band: usize) -> &EightRows {
        self.0[56 + 64 * band..].first_chunk().expect("a slab has four bands")
    }

    /// The word `rows` (at most 8) before word `index`.
    #[inline(always)]
    fn word(&self, index: u8, rows: usize) -> u32 {
        self.0[64 + usize::from(index) - 8 * rows]
    }
}

/// A slab laid out in rows. Only the bands that have faces are up to date.
pub(super) struct Slab {
    /// Bricks on their way into rows.
    pub(super) staged: [[Mask; 4]; 2],
    /// Those that point along the axis, and those that point against it.
    pub(super) faces: [Bits; 2],
    /// For each of the two sides, one bit for each band with a face.
    pub(super) bands: [u8; 2],
    /// One plane for each bit in which the IDs vary.
    pub(super) ids: [Bits; 8],
    pub(super) id_bits: [u32; 8],
    pub(super) plane_count: usize,
    /// The ID for each combination of the planes' bits, the first plane's being the lowest.
    id_table: [u8; 256],
    /// Where a face cannot join the one before it in its row, and the one in the row before.
    run_borders: Bits,
    row_borders: Bits,
    /// The first and the last face of each run.
    starts: Bits,
    ends: Bits,
    /// The ends of the runs that continue a quad.
    continued: Bits,
    corners: Corners,
}

impl Slab {
    pub(super) fn new() -> Box<Self> {
        let none = Bits([0; 64 + 256]);
        Box::new(Self {
            staged: [[Mask::EMPTY; 4]; 2],
            faces: [none; 2],
            bands: [0; 2],
            ids: [none; 8],
            id_bits: [0; 8],
            plane_count: 0,
            id_table: [0; 256],
            run_borders: none,
            row_borders: none,
            starts: none,
            ends: none,
            continued: none,
            corners: Corners::new(),
        })
    }

    #[inline(always)]
    pub(super) fn choose_id_bits(&mut self, common: u8, mut varying: u8) {
        // Each of these is the next larger number made of the varying bits alone.
        let mut bits = 0_u8;
        for id in &mut self.id_table[..1 << varying.count_ones()] {
            *id = common | bits;
            bits = bits.wrapping_sub(varying) & varying;
        }
        self.plane_count = 0;
        while varying != 0 {
            self.id_bits[self.plane_count] = varying.trailing_zeros();
            self.plane_count += 1;
            varying &= varying - 1;
        }
    }

    /// Marks where faces may not merge in a band whose IDs, and those of the band before, are laid out.
    #[inline(always)]
    pub(super) fn find_borders(&mut self, band: usize, recipe: &Recipe) {
        let unmerged = if matches!(recipe.mode, Mode::Naive | Mode::Culled) { u32::MAX } else { 0 };
        let mut in_rows = [unmerged | u32::from(recipe.in_halves) << 16; 64];
        let mut between_rows = [unmerged; 64];
        for plane in &self.ids[..self.plane_count] {
            let (here, before) = (plane.band(band), plane.rows_before(band));
            for i in 0..64 {
                in_rows[i] |= here[i] ^ here[i] << 1;
                between_rows[i] |= here[i] ^ before[i];
            }
        }
        *self.run_borders.band_mut(band) = in_rows;
        *self.row_borders.band_mut(band) = between_rows;
        if recipe.in_halves && band == 2 {
            self.row_borders.band_mut(band)[..8].fill(u32::MAX);
        }
    }

    /// Writes the quads of one side to `out`, and returns their number and area.
    #[inline(always)]
    pub(super) fn merge(&mut self, side: usize, template: Quad, out: &mut [Quad; MAX_QUADS]) -> (usize, u32) {
        let bands = self.bands[side];
        for band in 0..4 {
            if bands >> band & 1 != 0 {
                self.find_runs(side, band);
            } else {
                self.ends.band_mut(band)[56..].fill(0);
                self.continued.band_mut(band)[..8].fill(0);
            }
        }
        self.corners.len = 0;
        for band in 0..4 {
            if bands >> band & 1 != 0 {
                self.find_corners(band);
            }
        }
        match self.plane_count {
            0 => self.emit::<0>(template, out),
            1 => self.emit::<1>(template, out),
            2 => self.emit::<2>(template, out),
            3 => self.emit::<3>(template, out),
            4 => self.emit::<4>(template, out),
            5 => self.emit::<5>(template, out),
            _ => self.emit::<8>(template, out),
        }
    }

    #[inline(always)]
    fn find_runs(&mut self, side: usize, band: usize) {
        let (faces, borders) = (self.faces[side].band(band), self.run_borders.band(band));
        let (starts, ends) = (self.starts.band_mut(band), self.ends.band_mut(band));
        for i in 0..64 {
            let joins_previous = faces[i] & faces[i] << 1 & !borders[i];
            starts[i] = faces[i] & !joins_previous;
            ends[i] = faces[i] & !(joins_previous >> 1);
        }
        let (starts, starts_before) = (self.starts.band(band), self.starts.rows_before(band));
        let (ends, ends_before) = (self.ends.band(band), self.ends.rows_before(band));
        let (borders, continued) = (self.row_borders.band(band), self.continued.band_mut(band));
        for i in 0..64 {
            continued[i] = equal_runs(starts[i] & starts_before[i] & !borders[i], ends[i], ends_before[i]);
        }
    }

    /// Lists the last face of every quad that ends in a band: a run's end that the next row does not continue.
    #[inline(always)]
    fn find_corners(&mut self, band: usize) {
        let mut last = *self.ends.band(band);
        let rows_after = &self.continued.0[72 + 64 * band..];
        for (word, continued) in last.iter_mut().zip(rows_after) {
            *word &= !continued;
        }
        self.corners.push(bytemuck::cast(last), band);
    }

    /// Makes a quad of each corner. `PLANES` is at least the number of ID planes.
    #[inline(always)]
    fn emit<const PLANES: usize>(&self, template: Quad, out: &mut [Quad; MAX_QUADS]) -> (usize, u32) {
        let (corners, mut count, mut area) = (&self.corners, 0, 0);
        let (mut at, mut left) = (0, corners.bits[0]);
        while at < corners.len.min(Corners::ROOM) {
            let face = u32::from(corners.first_face[at]) + left.trailing_zeros();
            let (index, u) = ((face / 32) as u8, face % 32);
            let width = (self.starts.word(index, 0) << (31 - u)).leading_zeros();
            let height = self.rows_continued(index, 1 << u);
            let mut combination = 0;
            for plane in (0..PLANES).rev() {
                if PLANES < 8 || plane < self.plane_count {
                    combination = 2 * combination + (self.ids[plane].word(index, 0) >> u & 1);
                }
            }
            let id = u32::from(self.id_table[combination as usize % 256]);
            out[count % MAX_QUADS] = template.placed(face, width, height, id);
            count += 1;
            area += (width + 1) * (height + 1);
            // Most words hold one or two corners, so a branch here would often be guessed wrong.
            left &= left - 1;
            let next = corners.bits[at + 1];
            at += usize::from(left == 0);
            left = select_unpredictable(left == 0, next, left);
        }
        (count, area)
    }

    /// How many rows before this one the quad that ends at `bit` of a word reaches. Short quads take no branch.
    #[inline(always)]
    fn rows_continued(&self, index: u8, bit: u32) -> u32 {
        let (mut rows, mut going) = self.count_continued::<3>(index, bit);
        while going != 0 {
            let more;
            (more, going) = self.count_continued::<8>(index - 8 * rows as u8, going);
            rows += more;
        }
        rows
    }

    /// The same, but for at most `ROWS`. It also returns `bit` if the quad reaches that far, else 0.
    #[inline(always)]
    fn count_continued<const ROWS: usize>(&self, index: u8, mut bit: u32) -> (u32, u32) {
        let (place, mut sum) = (bit.trailing_zeros(), 0_u64);
        for rows in 0..ROWS {
            bit &= self.continued.word(index, rows);
            sum += u64::from(bit);
        }
        ((sum >> place) as u32, bit)
    }
}

/// The ends of the runs that begin at `shared_starts` and end at the same place in two rows.
///
/// Adding a start to a stretch of ones carries it to the first zero after it, which is the nearer of the two ends:
/// ```text
/// ends             . . . x . . . . x .     (low bits first)
/// ends before      . . . x . . x . . .
/// neither          1 1 1 0 1 1 0 1 0 1
/// shared starts    . x . . x . . . . .
/// carried to       . . . x . . x . . .
/// result           . . . x . . . . . .
/// ```
#[inline(always)]
fn equal_runs(shared_starts: u32, ends: u32, ends_before: u32) -> u32 {
    (!(ends | ends_before)).wrapping_add(shared_starts) & ends & ends_before
}

/// The words of a slab that hold the last face of a quad, two lanes to a word.
struct Corners {
    /// One spare word lets the loop over them read ahead.
    bits: [u64; Self::ROOM + 1],
    first_face: [u16; Self::ROOM],
    len: usize,
}

impl Corners {
    const ROOM: usize = 128;

    #[inline(always)]
    fn new() -> Self {
        Self { bits: [0; Self::ROOM + 1], first_face: [0; Self::ROOM], len: 0 }
    }

    /// Keeps the words of a band that are not zero, without a branch.
    #[inline(always)]
    fn push(&mut self, words: [u64; 32], band: usize) {
        let first = self.len.min(Self::ROOM - 32);
        let (bits, first_face) = (&mut self.bits[first..first + 32], &mut self.first_face[first..first + 32]);
        let mut kept = 0;
        for (i, word) in words.into_iter().enumerate() {
            (bits[kept], first_face[kept]) = (word, 64 * (32 * band + i) as u16);
            kept += usize::from(word != 0);
        }
        self.len = first + kept;
    }
}
