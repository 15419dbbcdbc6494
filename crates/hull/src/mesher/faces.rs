//! Finding the faces of a slab, brick by brick.

use ejecta_octree::{Cell, Direction, IdSet, Mask, Neighbourhood};

use super::merge::Slab;
use super::rows::lay_out;
use super::{Mode, Recipe};
use crate::Layer;
use crate::quad::ROWS_AND_RUNS;

/// How far apart, along each axis, the indices of a cell's bricks are.
const STRIDE: [usize; 3] = [1, 16, 4];
/// The bricks of the first slab along each axis.
const FIRST_SLAB: [u64; 3] = [0x1111_1111_1111_1111, 0xFFFF, 0x000F_000F_000F_000F];

/// Where a cell has glass.
pub(super) struct Glazing {
    /// One bit for each brick that has some.
    bricks: u64,
    /// Only those of `bricks` are up to date.
    voxels: [Mask; 64],
    /// For each neighbour, its bricks on the shared side that have some.
    beside: [u64; 6],
}

impl Glazing {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { bricks: 0, voxels: [Mask::EMPTY; 64], beside: [0; 6] })
    }

    /// Finds the glass in and against a cell, and returns whether there is any.
    #[inline]
    pub(super) fn survey(&mut self, around: &Neighbourhood, glass: &IdSet) -> bool {
        (self.bricks, self.beside) = (0, [0; 6]);
        if glass.is_empty() {
            return false;
        }
        self.bricks =
            glazed_bricks(&around.centre, u64::MAX, glass, |index, voxels| self.voxels[index] = voxels);
        for direction in Direction::ALL {
            let slab = if direction.is_positive() { 0 } else { 3 };
            let side = FIRST_SLAB[direction.axis()] << (slab * STRIDE[direction.axis()]);
            self.beside[direction.index()] =
                glazed_bricks(&around.beside[direction.index()], side, glass, |_, _| {});
        }
        self.bricks != 0 || self.beside != [0; 6]
    }

    #[inline(always)]
    fn of(&self, index: usize) -> &Mask {
        if self.bricks >> index & 1 != 0 { &self.voxels[index] } else { &Mask::EMPTY }
    }
}

fn glazed_bricks(cell: &Cell, among: u64, glass: &IdSet, mut found: impl FnMut(usize, Mask)) -> u64 {
    let mut glazed = 0;
    let mut left = if cell.may_hold(glass) { among & cell.occupied_bricks() } else { 0 };
    while left != 0 {
        let index = left.trailing_zeros() as usize;
        left &= left - 1;
        let voxels = cell.brick(index).select(glass);
        glazed |= u64::from(!voxels.is_empty()) << index;
        found(index, voxels);
    }
    glazed
}

/// The search for one layer's faces along one axis.
pub(super) struct Pass<'a, const AXIS: usize> {
    around: &'a Neighbourhood,
    recipe: &'a Recipe,
    glazing: &'a Glazing,
    layer: Layer,
    /// The bricks that may have such faces.
    candidates: u64,
}

impl<'a, const AXIS: usize> Pass<'a, AXIS> {
    const ROW_STRIDE: usize = STRIDE[ROWS_AND_RUNS[AXIS].0];
    const RUN_STRIDE: usize = STRIDE[ROWS_AND_RUNS[AXIS].1];

    #[inline(always)]
    pub(super) fn new(
        around: &'a Neighbourhood,
        recipe: &'a Recipe,
        glazing: &'a Glazing,
        layer: Layer,
    ) -> Self {
        let (centre, beside) = (&around.centre, &around.beside[2 * AXIS..]);
        let exposed = if recipe.mode == Mode::Naive || recipe.in_halves {
            u64::MAX
        } else {
            Self::at_or_beside(!centre.solid_bricks(), !beside[0].solid_bricks(), !beside[1].solid_bricks())
        };
        let candidates = match layer {
            Layer::Opaque => exposed,
            Layer::Glass => exposed & glazing.bricks,
            Layer::BehindGlass if recipe.mode == Mode::Naive => 0,
            Layer::BehindGlass => {
                Self::at_or_beside(glazing.bricks, glazing.beside[2 * AXIS], glazing.beside[2 * AXIS + 1])
            }
        };
        Self { around, recipe, glazing, layer, candidates: candidates & centre.occupied_bricks() }
    }

    /// The bricks that are in a set or next to one that is, given the set in this cell and in those after and before.
    #[inline(always)]
    fn at_or_beside(here: u64, after: u64, before: u64) -> u64 {
        let (step, first) = (STRIDE[AXIS], FIRST_SLAB[AXIS]);
        let last = first << (3 * step);
        here | (here >> step & !last)
            | (here << step & !first)
            | (after & first) << (3 * step)
            | (before & last) >> (3 * step)
    }

    /// Fills `out` with the faces and IDs of a slab. Returns false if it has no face.
    #[inline(always)]
    pub(super) fn load(&self, slab: usize, out: &mut Slab) -> bool {
        if self.candidates & FIRST_SLAB[AXIS] << (slab * STRIDE[AXIS]) == 0 {
            return false;
        }
        let centre = &self.around.centre;
        let index_of =
            |band: usize, i: usize| slab * STRIDE[AXIS] + band * Self::ROW_STRIDE + i * Self::RUN_STRIDE;
        let band_bricks: u64 =
            1 | 1 << Self::RUN_STRIDE | 1 << (2 * Self::RUN_STRIDE) | 1 << (3 * Self::RUN_STRIDE);
        // The ID bits that are set in some voxel with a face, and those that are clear in some.
        let (mut set, mut clear) = (0, 0);
        out.bands = [0; 2];
        for band in 0..4 {
            if self.candidates & band_bricks << index_of(band, 0) == 0 {
                continue;
            }
            let (mut along, mut against) = ([Mask::EMPTY; 4], [Mask::EMPTY; 4]);
            let mut any = [false; 2];
            for i in 0..4 {
                let index = index_of(band, i);
                [along[i], against[i]] = self.faces(slab, index);
                let found = [!along[i].is_empty(), !against[i].is_empty()];
                let (base, varying) = centre.brick(index).id_bits();
                let counts = u8::from(found[0] | found[1]).wrapping_neg();
                set |= (base | varying) & counts;
                clear |= (!base | varying) & counts;
                any = [any[0] | found[0], any[1] | found[1]];
            }
            for (side, faces) in [&along, &against].into_iter().enumerate() {
                if any[side] {
                    out.bands[side] |= 1 << band;
                    lay_out::<AXIS>(faces, out.faces(side, band));
                }
            }
        }
        let bands = out.bands[0] | out.bands[1];
        if bands == 0 {
            return false;
        }
        let varying = if self.recipe.mode == Mode::Textured { 0 } else { set & clear };
        out.choose_id_bits(set & !varying, varying);
        for band in 0..4 {
            if bands >> band & 1 == 0 {
                continue;
            }
            let brick = |i: usize| centre.brick(index_of(band, i));
            if varying != 0 {
                let bricks = [brick(0), brick(1), brick(2), brick(3)];
                for plane in 0..out.plane_count() {
                    let bit = out.id_bit(plane);
                    let planes = [
                        bricks[0].id_plane(bit),
                        bricks[1].id_plane(bit),
                        bricks[2].id_plane(bit),
                        bricks[3].id_plane(bit),
                    ];
                    lay_out::<AXIS>(&planes, out.ids(plane, band));
                }
            }
            out.find_borders(band, self.recipe);
        }
        true
    }

    /// The faces of a brick that point along the axis, and those that point against it.
    #[inline(always)]
    fn faces(&self, slab: usize, index: usize) -> [Mask; 2] {
        let (centre, step) = (&self.around.centre, STRIDE[AXIS]);
        let after = if slab == 3 {
            (&self.around.beside[2 * AXIS], index - 3 * step)
        } else {
            (centre, index + step)
        };
        let before = if slab == 0 {
            (&self.around.beside[2 * AXIS + 1], index + 3 * step)
        } else {
            (centre, index - step)
        };
        let (solid, glass) = (centre.brick(index).occupancy(), *self.glazing.of(index));
        let sources = if self.layer == Layer::Glass { glass } else { solid & !glass };
        if self.recipe.mode == Mode::Naive {
            return [sources; 2];
        }
        let mut open = if self.layer == Layer::BehindGlass {
            [glass, self.glass_in(after, slab == 3, 2 * AXIS), self.glass_in(before, slab == 0, 2 * AXIS + 1)]
        } else {
            [!solid, !after.0.brick(after.1).occupancy(), !before.0.brick(before.1).occupancy()]
        };
        if self.recipe.in_halves && (slab == 1 || slab == 2) {
            open[slab] = if self.layer == Layer::BehindGlass { Mask::EMPTY } else { Mask::FULL };
        }
        [
            sources & next_along::<AXIS>(&open[0], &open[1]),
            sources & previous_along::<AXIS>(&open[0], &open[2]),
        ]
    }

    fn glass_in(&self, (cell, index): (&Cell, usize), outside: bool, side: usize) -> Mask {
        if !outside {
            *self.glazing.of(index)
        } else if self.glazing.beside[side] >> index & 1 != 0 {
            cell.brick(index).select(&self.recipe.glass)
        } else {
            Mask::EMPTY
        }
    }
}

/// The voxels with x = 0 in a word of a mask.
const LOW_X: u64 = 0x0101_0101_0101_0101;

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
