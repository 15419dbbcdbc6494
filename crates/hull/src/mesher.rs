//! Turns a cell into quads, with bit operations on eight planes at once.
//!
//! For each axis a cell is four slabs, each one brick thick. A slab is meshed in three steps:
//! 1. `faces` finds the faces of its sixteen bricks by shifting their occupancy;
//! 2. `rows` lays those faces, and the bits of the voxels' IDs, out as 32 rows of eight planes;
//! 3. `merge` joins the faces of a row into runs, and equal runs of successive rows into quads.
//!
//! Slabs do not depend on one another, so an edit rebuilds only those that it touched.

mod bricks;
mod faces;
mod found;
mod merge;
mod rows;

use ejecta_octree::{ChangedMesh, Direction, IdSet, Neighbourhood};

use crate::mesh::segment;
use crate::{Layer, Mesh, Quad};
use bricks::{Bricks, Glazing};
use faces::load;
use found::Found;
use merge::Slab;

/// Which faces become quads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// All six faces of every voxel, seen or not.
    Naive,
    /// One quad for each face between solid and air.
    Culled,
    /// The same faces, merged where their ID is the same.
    #[default]
    Greedy,
    /// The same faces, merged whatever their colours, which are then for a texture to hold.
    Textured,
}

impl Mode {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Naive, Self::Culled, Self::Greedy, Self::Textured];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        ["naive", "culled", "greedy", "textured"][self as usize]
    }

    /// The mode with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }
}

/// The slabs to build: four bits for each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slabs([u8; 3]);

impl Slabs {
    pub(crate) const ALL: Self = Self([0xF; 3]);

    pub(crate) fn of(changed: &ChangedMesh) -> Self {
        Self([0, 1, 2].map(|axis| changed.slabs(axis)))
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] | other.0[axis]))
    }

    /// One bit for each segment of a mesh that lies in them.
    #[inline]
    fn segments(self) -> u128 {
        let layer = u128::from(u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 0]) * 0x11);
        layer | layer << 24 | layer << 48
    }
}

/// How to mesh, apart from the voxels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub(crate) mode: Mode,
    pub(crate) glass: IdSet,
    /// Whether each 16³ block is meshed as if it stood alone.
    pub(crate) in_halves: bool,
}

impl Recipe {
    pub(crate) fn new(mode: Mode, palette: &ejecta_octree::Palette) -> Self {
        Self { mode, glass: palette.ids_of(ejecta_octree::Material::Glass), in_halves: false }
    }

    /// False if the cell is empty or buried, and so has no quad.
    #[inline]
    pub(crate) fn may_find_faces(&self, around: &Neighbourhood) -> bool {
        let covers =
            |cell: &ejecta_octree::Cell| cell.solid_bricks() == u64::MAX && !cell.may_hold(&self.glass);
        let shows_inside = self.mode == Mode::Naive || self.in_halves;
        around.centre.occupied_bricks() != 0
            && (shows_inside || !covers(&around.centre) || !around.beside.iter().all(covers))
    }
}

/// The buffers that one thread reuses from mesh to mesh.
pub(crate) struct Mesher {
    slab: Box<Slab>,
    glazing: Box<Glazing>,
    found: Found,
}

impl Mesher {
    pub(crate) fn new() -> Self {
        Self { slab: Slab::new(), glazing: Glazing::new(), found: Found::new() }
    }

    /// The mesh of a cell.
    pub(crate) fn build(&mut self, around: &Neighbourhood, recipe: &Recipe) -> Mesh {
        self.find(around, recipe, Slabs::ALL);
        self.found.assemble(&Mesh::default(), Slabs::ALL)
    }

    /// The mesh of a cell that had the mesh `old` before `slabs` changed. `None` if it is still the same.
    pub(crate) fn rebuild(
        &mut self,
        around: &Neighbourhood,
        recipe: &Recipe,
        old: &Mesh,
        slabs: Slabs,
    ) -> Option<Mesh> {
        // Reading one quad of each cache line now makes their delays overlap, instead of holding up each copy later.
        old.quads.iter().step_by(8).for_each(|&quad| _ = std::hint::black_box(quad));
        self.find(around, recipe, slabs);
        (!self.found.is_as_in(old, slabs)).then(|| self.found.assemble(old, slabs))
    }

    fn find(&mut self, around: &Neighbourhood, recipe: &Recipe, slabs: Slabs) {
        #[cfg(target_arch = "x86_64")]
        if has_avx2() {
            // SAFETY: the processor has every feature that the function is compiled for.
            return unsafe { self.find_with_avx2(around, recipe, slabs) };
        }
        self.find_portably(around, recipe, slabs);
    }

    /// The same code, compiled so that a row of eight planes is one register.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn find_with_avx2(&mut self, around: &Neighbourhood, recipe: &Recipe, slabs: Slabs) {
        self.find_portably(around, recipe, slabs);
    }

    #[inline(always)]
    fn find_portably(&mut self, around: &Neighbourhood, recipe: &Recipe, slabs: Slabs) {
        let Self { slab, glazing, found } = self;
        found.clear();
        let mut bricks = Bricks::new(&around.centre);
        if recipe.mode != Mode::Naive {
            bricks.close_solid(around, slabs, recipe.in_halves);
        }
        let has_glass = glazing.survey(around, &recipe.glass);
        // Glass and the rest are meshed together and told apart by their IDs, unless those are ignored.
        let apart = has_glass && recipe.mode == Mode::Textured;
        let layers: &[Layer] = match (has_glass && recipe.mode != Mode::Naive, apart) {
            (false, _) => &[Layer::Opaque],
            (true, false) => &[Layer::Opaque, Layer::BehindGlass],
            (true, true) => &Layer::ALL,
        };
        for &layer in layers {
            if apart || layer == Layer::BehindGlass {
                bricks.restrict(glazing, layer);
            }
            bricks.look_up_ids(slabs);
            find_along::<0>(&bricks, recipe, layer, slabs, slab, found);
            find_along::<1>(&bricks, recipe, layer, slabs, slab, found);
            find_along::<2>(&bricks, recipe, layer, slabs, slab, found);
        }
        if has_glass && !apart {
            found.separate_glass(&recipe.glass);
        }
    }
}

#[inline(always)]
fn find_along<const AXIS: usize>(
    bricks: &Bricks<'_>,
    recipe: &Recipe,
    layer: Layer,
    slabs: Slabs,
    slab: &mut Slab,
    found: &mut Found,
) {
    for number in 0..4 {
        if slabs.0[AXIS] >> number & 1 == 0 || !load::<AXIS>(bricks, recipe, layer, number, slab) {
            continue;
        }
        for side in 0..2 {
            if slab.bands[side] != 0 {
                let direction = Direction::along(AXIS, side == 0);
                let (count, area) = slab.merge(side, Quad::template(direction, number), found.room());
                found.close(segment(layer, direction, number), count, area);
            }
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
fn set_bits(bits: impl Into<u128>) -> impl Iterator<Item = usize> {
    let mut left = bits.into();
    std::iter::from_fn(move || {
        let bit = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        bit
    })
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Entry, Id, Material, Model};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_portable_build_finds_the_same_quads_as_the_one_chosen_for_this_processor() {
        let (mut model, mut mesher) = (Model::default(), Mesher::new());
        let mut ids: Vec<Id> =
            Material::ALL.map(|material| model.palette.add(Entry::new([0; 3], material)).unwrap()).into();
        ids.extend([Id::EMPTY; 6]);
        let recipe = Recipe::new(Mode::Greedy, &model.palette);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..200 {
            let ball = Ball::new([(); 3].map(|()| rng.random_range(28..68)), rng.random_range(2..14));
            model.tree.edit().fill(&ball, ids[rng.random_range(0..ids.len())]);
            let around = model.tree.neighbourhood([1; 3]);
            mesher.find_portably(&around, &recipe, Slabs::ALL);
            assert_eq!(mesher.found.assemble(&Mesh::default(), Slabs::ALL), mesher.build(&around, &recipe));
        }
    }
}
