//! Finding the faces of a slab, brick by brick.

use ejecta_octree::Mask;
use ejecta_octree::layout::{LOW_X, slab_bricks};

use super::bricks::{Ids, LayerMasks, STRIDE};
use super::merge::Slab;
use super::rows::lay_out;
use super::{MeshSettings, Mode};
use crate::Layer;
use crate::quad::ROWS_AND_RUNS;

/// Fills `out` with the faces and IDs of a slab. Returns a bit for each sheet that has a face.
#[inline(always)]
pub(super) fn load<const AXIS: usize>(
    layers: &[&LayerMasks<'_>],
    ids: &Ids<'_>,
    settings: &MeshSettings,
    slab: usize,
    out: &mut Slab,
) -> u8 {
    let mut seen = IdBits::default();
    out.bands = [0; 4];
    for (number, bricks) in layers.iter().enumerate().take(2) {
        load_faces::<AXIS>(bricks, ids, settings, slab, 2 * number, &mut seen, out);
    }
    let varying = if settings.mode == Mode::Textured { 0 } else { seen.set & seen.clear };
    out.choose_id_bits(seen.set & !varying, varying);
    let bands = out.bands.iter().fold(0, |all, bands| all | bands);
    for band in 0..4 {
        if bands >> band & 1 == 0 {
            continue;
        }
        let brick = |i: usize| &ids.0[index_of::<AXIS>(slab, band, i)];
        let bricks = [brick(0), brick(1), brick(2), brick(3)];
        let bases = u32::from_le_bytes(bricks.map(|brick| brick.id_bits().0));
        for plane in 0..out.plane_count {
            let (bit, rows) = (out.id_bits[plane], out.ids[plane].band_mut(band));
            // Each brick has one byte of a lane, which is inverted if its base has the bit.
            let set_in_base = (bases >> bit & 0x0101_0101) * 0xFF;
            let flipped = |i: usize| bricks[i].flipped(bit);
            lay_out::<AXIS>([flipped(0), flipped(1), flipped(2), flipped(3)], set_in_base, rows);
        }
        out.find_borders(band, settings);
    }
    (0..4).fold(0, |sheets, sheet| sheets | u8::from(out.bands[sheet] != 0) << sheet)
}

/// The ID bits that are set in some brick with a face, and those that are clear in some.
#[derive(Default)]
struct IdBits {
    set: u8,
    clear: u8,
}

/// The index of a brick, by its slab, its band, and its place along the rows.
#[inline(always)]
fn index_of<const AXIS: usize>(slab: usize, band: usize, i: usize) -> usize {
    let (rows, runs) = ROWS_AND_RUNS[AXIS];
    (slab % 4) * STRIDE[AXIS] + band * STRIDE[rows] + i * STRIDE[runs]
}

/// Lays the faces of one layer out in the two sheets from `first_sheet` on.
#[inline(always)]
fn load_faces<const AXIS: usize>(
    bricks: &LayerMasks<'_>,
    ids: &Ids<'_>,
    settings: &MeshSettings,
    slab: usize,
    first_sheet: usize,
    seen: &mut IdBits,
    out: &mut Slab,
) {
    let candidates = bricks.candidates[AXIS] & slab_bricks(AXIS, slab);
    let cut = if bricks.layer == Layer::BehindGlass { &[&Mask::FULL; 64] } else { &[&Mask::EMPTY; 64] };
    let closed_past = |last_of_half: usize, last: usize| match slab {
        _ if slab == last => &bricks.closed_beside[AXIS],
        _ if slab == last_of_half && settings.in_halves => cut,
        _ => &bricks.closed,
    };
    let (closed_after, closed_before) = (closed_past(1, 3), closed_past(2, 0));
    for band in 0..4 {
        if candidates & slab_bricks(ROWS_AND_RUNS[AXIS].0, band) == 0 {
            continue;
        }
        let mut any = [0; 2];
        for i in 0..4 {
            let index = |slab: usize| index_of::<AXIS>(slab, band, i);
            let (sources, closed) = (*bricks.sources[index(slab)], bricks.closed[index(slab)]);
            let along = sources & !next_along::<AXIS>(closed, closed_after[index(slab + 1)]);
            let against = sources & !previous_along::<AXIS>(closed, closed_before[index(slab + 3)]);
            (out.staged[0][i], out.staged[1][i]) = (along, against);
            let buffers = [u8::from(!along.is_empty()), u8::from(!against.is_empty())];
            let ((base, varying), counts) =
                (ids.0[index(slab)].id_bits(), (buffers[0] | buffers[1]).wrapping_neg());
            seen.set |= (base | varying) & counts;
            seen.clear |= (!base | varying) & counts;
            any = [any[0] | buffers[0], any[1] | buffers[1]];
        }
        for (side, any) in any.into_iter().enumerate() {
            if any != 0 {
                let [a, b, c, d] = &out.staged[side];
                out.bands[first_sheet + side] |= 1 << band;
                lay_out::<AXIS>([a, b, c, d], 0, out.faces[first_sheet + side].band_mut(band));
            }
        }
    }
}

/// For each voxel, the bit of the next one along the axis, which for the last layer is in the brick `after`.
#[inline(always)]
fn next_along<const AXIS: usize>(here: &Mask, after: &Mask) -> Mask {
    let mut next = Mask::EMPTY;
    for y in 0..8 {
        next.0[y] = match AXIS {
            0 => (here.0[y] & !LOW_X) >> 1 | (after.0[y] & LOW_X) << 7,
            1 if y == 7 => after.0[0],
            1 => here.0[y + 1],
            _ => here.0[y] >> 8 | after.0[y] << 56,
        };
    }
    next
}

/// For each voxel, the bit of the previous one along the axis, which for the first layer is in the brick `before`.
#[inline(always)]
fn previous_along<const AXIS: usize>(here: &Mask, before: &Mask) -> Mask {
    let mut previous = Mask::EMPTY;
    for y in 0..8 {
        previous.0[y] = match AXIS {
            0 => (here.0[y] << 1 & !LOW_X) | (before.0[y] >> 7 & LOW_X),
            1 if y == 0 => before.0[7],
            1 => here.0[y - 1],
            _ => here.0[y] << 8 | before.0[y] >> 56,
        };
    }
    previous
}
