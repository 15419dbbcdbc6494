//! The bricks that a job reads, looked up once.

use ejecta_octree::layout::slab_bricks;
use ejecta_octree::{Brick, Cell, Direction, IdSet, Mask, Neighbourhood};

use super::{Slabs, set_bits};
use crate::Layer;

/// How far apart, along each axis, the indices of a cell's bricks are.
pub(super) const STRIDE: [usize; 3] = [1, 16, 4];

/// The bricks of the neighbour in a direction that touch the cell.
#[inline(always)]
const fn touching(direction: Direction) -> u64 {
    slab_bricks(direction.axis(), if direction.is_positive() { 0 } else { 3 })
}

/// The bricks that are in a set or next to one along `axis`, given the set in this cell and in the six beside it.
#[inline(always)]
fn at_or_beside(axis: usize, here: u64, beside: &[u64; 6]) -> u64 {
    let (step, first, last) = (STRIDE[axis], slab_bricks(axis, 0), slab_bricks(axis, 3));
    let across = (beside[2 * axis] & first) << (3 * step) | (beside[2 * axis + 1] & last) >> (3 * step);
    here | (here >> step & !last) | (here << step & !first) | across
}

/// The occupancy masks that define one layer's faces. A face is where a source voxel is next to one that is not closed.
#[derive(Clone)]
pub(super) struct LayerMasks<'a> {
    pub(super) layer: Layer,
    pub(super) sources: [&'a Mask; 64],
    pub(super) closed: [&'a Mask; 64],
    /// The closed masks of the neighbouring cells. For each axis they share one cell's worth of indices: the slab after
    /// the cell is slab 0, and the one before is slab 3.
    pub(super) closed_beside: [[&'a Mask; 64]; 3],
    /// For each axis, the bricks that may have a face.
    pub(super) candidates: [u64; 3],
    centre: &'a Cell,
}

impl<'a> LayerMasks<'a> {
    /// Every solid voxel is a source, and nothing is closed.
    #[inline(always)]
    pub(super) fn new(centre: &'a Cell) -> Self {
        let mut bricks = Self {
            layer: Layer::Opaque,
            sources: [&Mask::EMPTY; 64],
            closed: [&Mask::EMPTY; 64],
            closed_beside: [[&Mask::EMPTY; 64]; 3],
            candidates: [centre.occupied_bricks(); 3],
            centre,
        };
        look_up(centre, u64::MAX, &mut bricks.sources);
        bricks
    }

    /// Solid voxels close the faces that they touch. Only what `slabs` need is looked up.
    #[inline(always)]
    pub(super) fn close_solid(&mut self, around: &'a Neighbourhood, slabs: Slabs, in_halves: bool) {
        self.closed = self.sources;
        let mut open = [0; 6];
        for (direction, cell) in Direction::ALL.into_iter().zip(&around.beside) {
            if slabs.0[direction.axis()] & if direction.is_positive() { 0b1000 } else { 0b0001 } != 0 {
                look_up(cell, touching(direction), &mut self.closed_beside[direction.axis()]);
                open[direction.index()] = !cell.solid_bricks();
            }
        }
        for axis in (0..3).filter(|_| !in_halves) {
            self.candidates[axis] &= at_or_beside(axis, !self.centre.solid_bricks(), &open);
        }
    }

    /// Restricts the layer to the faces of glass voxels.
    pub(super) fn only_glass(&self, glass_masks: &'a GlassMasks) -> Self {
        let mut bricks = Self { layer: Layer::Glass, sources: [&Mask::EMPTY; 64], ..*self };
        set_bits(glass_masks.bricks).for_each(|index| bricks.sources[index] = &glass_masks.glass[index]);
        bricks
    }

    /// Restricts the layer to the faces of voxels that are not glass.
    #[inline(always)]
    pub(super) fn without_glass(&self, glass_masks: &'a GlassMasks) -> Self {
        let mut bricks = self.clone();
        set_bits(glass_masks.bricks).for_each(|index| bricks.sources[index] = &glass_masks.opaque[index]);
        bricks
    }

    /// The faces of the same cell's opaque voxels that glass touches.
    #[inline(always)]
    pub(super) fn behind(&self, glass_masks: &'a GlassMasks) -> Self {
        let mut bricks = self.without_glass(glass_masks);
        bricks.layer = Layer::BehindGlass;
        (bricks.closed, bricks.closed_beside) = ([&Mask::FULL; 64], [[&Mask::FULL; 64]; 3]);
        set_bits(glass_masks.bricks).for_each(|index| bricks.closed[index] = &glass_masks.not_glass[index]);
        for axis in 0..3 {
            for index in set_bits(glass_masks.beside[2 * axis] | glass_masks.beside[2 * axis + 1]) {
                bricks.closed_beside[axis][index] = &glass_masks.not_glass_beside[axis][index];
            }
            bricks.candidates[axis] =
                self.centre.occupied_bricks() & at_or_beside(axis, glass_masks.bricks, &glass_masks.beside);
        }
        bricks
    }
}

/// The bricks in which any of `layers` may have a face along `axis`.
#[inline(always)]
pub(super) fn candidates_of(layers: &[&LayerMasks<'_>], axis: usize) -> u64 {
    layers.iter().fold(0, |all, layer| all | layer.candidates[axis])
}

/// A cell's bricks, for their IDs. Those that can have no face are left empty.
pub(super) struct Ids<'a>(pub(super) [Brick<'a>; 64]);

impl<'a> Ids<'a> {
    /// Looks up the candidates of `layers` in `slabs`.
    #[inline(always)]
    pub(super) fn look_up(&mut self, centre: &'a Cell, layers: &[&LayerMasks<'_>], slabs: Slabs) {
        let mut wanted = 0;
        for axis in 0..3 {
            let candidates = candidates_of(layers, axis);
            for slab in 0..4 {
                wanted |= candidates & (slab_bricks(axis, slab) * u64::from(slabs.0[axis] >> slab & 1));
            }
        }
        centre.for_each_brick(wanted, |index, brick| self.0[index] = brick);
    }
}

/// Points the entries of `among` that are not empty at their solid voxels.
#[inline(always)]
fn look_up<'a>(cell: &'a Cell, among: u64, masks: &mut [&'a Mask; 64]) {
    set_bits(among & cell.solid_bricks()).for_each(|index| masks[index % 64] = &Mask::FULL);
    cell.for_each_partial_brick(among, |index, mask| masks[index] = mask);
}

/// Masks of the glass in and next to a cell. Only those of the bricks that hold glass are up to date.
pub(super) struct GlassMasks {
    bricks: u64,
    glass: [Mask; 64],
    opaque: [Mask; 64],
    not_glass: [Mask; 64],
    /// For each neighbour, the bricks that touch this cell and hold glass.
    beside: [u64; 6],
    not_glass_beside: [[Mask; 64]; 3],
}

impl GlassMasks {
    pub(super) fn new() -> Box<Self> {
        let masks = [Mask::EMPTY; 64];
        Box::new(Self {
            bricks: 0,
            glass: masks,
            opaque: masks,
            not_glass: masks,
            beside: [0; 6],
            not_glass_beside: [masks; 3],
        })
    }

    /// Finds the glass, and returns whether there is any.
    #[inline(always)]
    pub(super) fn find_glass(&mut self, around: &Neighbourhood, glass: &IdSet) -> bool {
        if glass.is_empty() {
            return false;
        }
        (self.bricks, self.beside) = (0, [0; 6]);
        if around.centre.may_hold(glass) {
            around.centre.for_each_brick(
                around.centre.occupied_bricks(),
                #[inline(always)]
                |index, brick| {
                    let voxels = brick.select(glass);
                    self.bricks |= u64::from(!voxels.is_empty()) << index;
                    (self.glass[index], self.opaque[index], self.not_glass[index]) =
                        (voxels, brick.occupancy() ^ voxels, !voxels);
                },
            );
        }
        for (direction, cell) in
            Direction::ALL.into_iter().zip(&around.beside).filter(|(_, cell)| cell.may_hold(glass))
        {
            cell.for_each_brick(
                touching(direction) & cell.occupied_bricks(),
                #[inline(always)]
                |index, brick| {
                    let voxels = brick.select(glass);
                    self.beside[direction.index()] |= u64::from(!voxels.is_empty()) << index;
                    self.not_glass_beside[direction.axis()][index] = !voxels;
                },
            );
        }
        self.bricks != 0 || self.beside != [0; 6]
    }
}
