//! Greedy merging of a slab's faces into quads.
//!
//! Within a row, faces of one ID that touch make a run. A run continues the quad of the row before if that row has a
//! run with the same ends and ID. All of this is found for whole words at once; only then are quads visited.

use ejecta_octree::Mask;

use super::corners::Corners;
use super::rows::EightRows;
use super::{MeshSettings, Mode};

/// One bit for each voxel of a slab: word `8·row + lane`, between spare zeros that stand for rows −8 to −1
/// and for row 32. Eight rows, the height of a brick, make a band.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct BitPlane([u32; 64 + 256 + 8]);

impl BitPlane {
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

    /// For each row of a band, the row after it.
    #[inline(always)]
    fn rows_after(&self, band: usize) -> &EightRows {
        self.0[72 + 64 * band..].first_chunk().expect("a slab has four bands")
    }

    /// The word `rows` (at most 8) before word `index`.
    #[inline(always)]
    pub(super) fn word(&self, index: u8, rows: usize) -> u32 {
        self.0[64 + usize::from(index) - 8 * rows]
    }
}

/// A slab laid out in rows. Only the bands that have faces are up to date.
pub(super) struct Slab {
    /// Scratch space for face masks before they are transposed into rows.
    pub(super) staged: [[Mask; 4]; 2],
    /// The sheets: for each of up to two layers, the faces that point along the axis and those that point against it.
    pub(super) faces: [BitPlane; 4],
    /// For each sheet, one bit for each band with a face.
    pub(super) bands: [u8; 4],
    /// One plane for each bit in which the IDs vary.
    pub(super) ids: [BitPlane; 8],
    pub(super) id_bits: [u32; 8],
    pub(super) plane_count: usize,
    /// The bits that are set in all of the IDs.
    pub(super) common_id: u8,
    /// Where a face cannot join the one before it in its row, and the one in the row before.
    run_borders: BitPlane,
    row_borders: BitPlane,
    /// The first and the last face of each run.
    pub(super) starts: BitPlane,
    ends: BitPlane,
    /// The ends of the runs that continue a quad.
    pub(super) continued: BitPlane,
    pub(super) corners: Corners,
}

impl Slab {
    pub(super) fn new() -> Box<Self> {
        let none = BitPlane([0; 64 + 256 + 8]);
        Box::new(Self {
            staged: [[Mask::EMPTY; 4]; 2],
            faces: [none; 4],
            bands: [0; 4],
            ids: [none; 8],
            id_bits: [0; 8],
            plane_count: 0,
            common_id: 0,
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
        (self.common_id, self.plane_count) = (common, 0);
        while varying != 0 {
            self.id_bits[self.plane_count] = varying.trailing_zeros();
            self.plane_count += 1;
            varying &= varying - 1;
        }
    }

    /// Marks where faces may not merge in a band whose IDs, and those of the band before, are laid out.
    #[inline(always)]
    pub(super) fn find_borders(&mut self, band: usize, settings: &MeshSettings) {
        let unmerged = if matches!(settings.mode, Mode::Naive | Mode::Culled) { u32::MAX } else { 0 };
        let mut in_rows = [unmerged | u32::from(settings.in_halves) << 16; 64];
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
        if settings.in_halves && band == 2 {
            self.row_borders.band_mut(band)[..8].fill(u32::MAX);
        }
    }

    /// Finds the corners of the quads of one sheet.
    #[inline(always)]
    pub(super) fn merge(&mut self, sheet: usize) {
        let bands = self.bands[sheet];
        for band in 0..4 {
            if bands >> band & 1 != 0 {
                self.find_runs(sheet, band);
            } else {
                self.ends.band_mut(band)[56..].fill(0);
                self.continued.band_mut(band)[..8].fill(0);
            }
        }
        self.corners.clear();
        for band in 0..4 {
            if bands >> band & 1 != 0 {
                self.find_corners(band);
            }
        }
        self.corners.list_faces();
    }

    #[inline(always)]
    fn find_runs(&mut self, sheet: usize, band: usize) {
        let (faces, borders) = (self.faces[sheet].band(band), self.run_borders.band(band));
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
        for (word, continued) in last.iter_mut().zip(self.continued.rows_after(band)) {
            *word &= !continued;
        }
        self.corners.push(last, band);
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
