//! Making a quad of each corner of a sheet.

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2;

use std::hint::select_unpredictable;

use ejecta_octree::IdSet;

use super::merge::Slab;
use crate::Quad;

/// How many quads past the last one a [`List`] must have room for, so that they can be written eight at a time.
pub(super) const SLACK: usize = 8;

/// The quads of a segment that is being written.
pub(super) struct List<'a> {
    pub(super) room: &'a mut [Quad],
    pub(super) count: usize,
    pub(super) area: u32,
}

/// Where the quads of a sheet go. The lists start empty.
pub(super) struct Lists<'a> {
    /// The direction and slab bits that all of the sheet's quads share.
    pub(super) template: Quad,
    pub(super) main: List<'a>,
    /// If this is given, quads with these IDs go to this list instead of `main`.
    pub(super) glass: Option<(&'a IdSet, List<'a>)>,
}

/// An implementation of [`emit`]: the portable one, or the one for AVX2.
pub(super) trait Emit: Fn(&Slab, &mut Lists<'_>) {}

impl<F: Fn(&Slab, &mut Lists<'_>)> Emit for F {}

/// Writes the quads of the sheet that was last merged to `out`.
pub(super) fn emit(slab: &Slab, Lists { template, main, glass }: &mut Lists<'_>) {
    match slab.plane_count {
        0 => emit_all::<0>(slab, *template, main),
        1 => emit_all::<1>(slab, *template, main),
        2 => emit_all::<2>(slab, *template, main),
        3 => emit_all::<3>(slab, *template, main),
        4 => emit_all::<4>(slab, *template, main),
        _ => emit_all::<8>(slab, *template, main),
    }
    if let Some((ids, glass)) = glass {
        separate(ids, main, glass);
    }
}

/// `PLANES` is the number of ID planes, or 8 for any number.
fn emit_all<const PLANES: usize>(slab: &Slab, template: Quad, out: &mut List<'_>) {
    let (faces, mut area) = (slab.corners.faces(), 0);
    let planes = if PLANES < 8 { PLANES } else { slab.plane_count };
    for (face, quad) in faces.iter().map(|&face| u32::from(face)).zip(&mut *out.room) {
        let (index, u) = ((face / 32) as u8, face % 32);
        let width = (slab.starts.word(index, 0) << (31 - u)).leading_zeros();
        let (mut height, going) = count_continued::<3>(slab, index, 1 << u);
        if going {
            height += rows_continued(slab, index - 3 * 8, 1 << u);
        }
        let mut id = u32::from(slab.common_id);
        for (plane, bit) in slab.ids[..planes].iter().zip(&slab.id_bits) {
            id |= select_unpredictable(plane.word(index, 0) & 1 << u != 0, 1 << bit, 0);
        }
        *quad = template.placed(face, width, height, id);
        area += (width + 1) * (height + 1);
    }
    (out.count, out.area) = (faces.len(), area);
}

/// Moves the quads with these IDs to an empty list.
fn separate(ids: &IdSet, from: &mut List<'_>, to: &mut List<'_>) {
    let (quads, mut moved) = (&mut from.room[..from.count], 0);
    for i in 0..quads.len() {
        // A branch on the ID would be mispredicted, so each quad is written to both lists.
        let quad = quads[i];
        (quads[i - moved], to.room[moved]) = (quad, quad);
        moved += usize::from(ids.contains(quad.id()));
    }
    (to.count, to.area) = (moved, to.room[..moved].iter().map(|quad| quad.area()).sum());
    (from.count, from.area) = (from.count - to.count, from.area - to.area);
}

/// How many rows before this one the run that ends at `bit` of a word is continued from.
#[inline(always)]
fn rows_continued(slab: &Slab, index: u8, bit: u32) -> u32 {
    let mut rows = 0;
    loop {
        let (more, going) = count_continued::<8>(slab, index - 8 * rows as u8, bit);
        rows += more;
        if !going {
            return rows;
        }
    }
}

/// A branchless [`rows_continued`] that counts at most `ROWS`. It also says whether there are that many.
#[inline(always)]
fn count_continued<const ROWS: usize>(slab: &Slab, index: u8, mut bit: u32) -> (u32, bool) {
    let (place, mut sum) = (bit.trailing_zeros(), 0_u64);
    for rows in 0..ROWS {
        bit &= slab.continued.word(index, rows);
        sum += u64::from(bit);
    }
    ((sum >> place) as u32, bit != 0)
}
