//! Finding the faces of a slab, brick by brick.

use ejecta_octree::Mask;
use ejecta_octree::layout::{LOW_X, slab_bricks};

use super::bricks::{Bricks, STRIDE};
use super::merge::Slab;
use super::rows::lay_out;
use super::{Mode, Recipe};
use crate::Layer;
use crate::quad::ROWS_AND_RUNS;

/// Fills `out` with the faces and IDs of a slab. Returns false if it has no face.
#[inline(always)]
pub(super) fn load<const AXIS: usize>(
    bricks: &Bricks<'_>,
    recipe: &Recipe,
    layer: Layer,
    slab: usize,
    out: &mut Slab,
) -> bool {
    let (rows, runs) = ROWS_AND_RUNS[AXIS];
    let candidates = bricks.candidates[AXIS] & slab_bricks(AXIS, slab);
    if candidates == 0 {
        return false;
    }
    let index_of = |slab: usize, band: usize, i: usize| {
        (slab % 4) * STRIDE[AXIS] + band * STRIDE[rows] + i * STRIDE[runs]
    };
    let cut = if layer == Layer::BehindGlass { &[&Mask::FULL; 64] } else { &[&Mask::EMPTY; 64] };
    let closed_past = |last_of_half: usize, last: usize| match slab {
        _ if slab == last => &bricks.closed_beside[AXIS],
        _ if slab == last_of_half && recipe.in_halves => cut,
        _ => &bricks.closed,
    };
    let (closed_after, closed_before) = (closed_past(1, 3), closed_past(2, 0));
    // The ID bits that are set in some brick with a face, and those that are clear in some.
    let (mut set, mut clear) = (0, 0);
    out.bands = [0; 2];
    for band in 0..4 {
        if candidates & slab_bricks(rows, band) == 0 {
            continue;
        }
        let mut any = [0; 2];
        for i in 0..4 {
            let index = index_of(slab, band, i);
            let (sources, closed) = (*bricks.sources[index], bricks.closed[index]);
            let along = sources & !next_along::<AXIS>(closed, closed_after[index_of(slab + 1, band, i)]);
            let against =
                sources & !previous_along::<AXIS>(closed, closed_before[index_of(slab + 3, band, i)]);
            (out.staged[0][i], out.staged[1][i]) = (along, against);
            let found = [u8::from(!along.is_empty()), u8::from(!against.is_empty())];
            let ((base, varying), counts) =
                (bricks.ids[index].id_bits(), (found[0] | found[1]).wrapping_neg());
            set |= (base | varying) & counts;
            clear |= (!base | varying) & counts;
            any = [any[0] | found[0], any[1] | found[1]];
        }
        for (side, any) in any.into_iter().enumerate() {
            if any != 0 {
                out.bands[side] |= 1 << band;
                lay_out::<AXIS>(&mut out.staged[side], out.faces[side].band_mut(band));
            }
        }
    }
    let bands = out.bands[0] | out.bands[1];
    let varying = if recipe.mode == Mode::Textured { 0 } else { set & clear };
    out.choose_id_bits(set & !varying, varying);
    for band in 0..4 {
        if bands >> band & 1 == 0 {
            continue;
        }
        for plane in 0..out.plane_count {
            for i in 0..4 {
                out.staged[0][i] = bricks.ids[index_of(slab, band, i)].id_plane(out.id_bits[plane]);
            }
            lay_out::<AXIS>(&mut out.staged[0], out.ids[plane].band_mut(band));
        }
        out.find_borders(band, recipe);
    }
    bands != 0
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
