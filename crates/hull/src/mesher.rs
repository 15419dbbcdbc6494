//! Turns a cell into quads, with bit operations on eight planes at once.
//!
//! For each axis a cell is four slabs, each one brick thick. A slab is meshed in three steps:
//! 1. `faces` finds the faces of its sixteen bricks by shifting their occupancy;
//! 2. `rows` lays those faces, and the bits of the voxels' IDs, out as 32 rows of eight planes;
//! 3. `merge` joins the faces of a row into runs, and equal runs of successive rows into quads.
//!
//! Slabs do not depend on one another, so an edit rebuilds only those that it touched.

mod faces;
mod merge;
mod rows;

use ejecta_octree::{ChangedMesh, Direction, IdSet, Neighbourhood};

use crate::mesh::{SEGMENTS, segment};
use crate::{Layer, Mesh, Quad};
use faces::{Glazing, Pass};
use merge::{MAX_QUADS, Slab};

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

    #[inline]
    fn hold_segment(self, segment: usize) -> bool {
        self.0[segment / 8 % 3] >> (segment % 4) & 1 != 0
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

/// Where a segment's quads are in the mesher's buffer.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    count: u16,
    area: u16,
}

/// The buffers that one thread reuses from mesh to mesh.
pub(crate) struct Mesher {
    slab: Box<Slab>,
    glazing: Box<Glazing>,
    /// The first `used` are the quads found so far.
    quads: Vec<Quad>,
    used: usize,
    spans: [Span; SEGMENTS],
}

impl Mesher {
    pub(crate) fn new() -> Self {
        Self {
            slab: Slab::new(),
            glazing: Glazing::new(),
            quads: Vec::new(),
            used: 0,
            spans: [Span::default(); SEGMENTS],
        }
    }

    /// The mesh of a cell.
    pub(crate) fn build(&mut self, around: &Neighbourhood, recipe: &Recipe) -> Mesh {
        self.find(around, recipe, Slabs::ALL);
        self.assemble(&Mesh::default(), Slabs::ALL)
    }

    /// The mesh of a cell that had the mesh `old` before `slabs` changed. `None` if it is still the same.
    pub(crate) fn rebuild(
        &mut self,
        around: &Neighbourhood,
        recipe: &Recipe,
        old: &Mesh,
        slabs: Slabs,
    ) -> Option<Mesh> {
        self.find(around, recipe, slabs);
        let same = (0..SEGMENTS).all(|i| !slabs.hold_segment(i) || self.found(i) == old.segments(i, 1));
        (!same).then(|| self.assemble(old, slabs))
    }

    #[inline]
    fn found(&self, segment: usize) -> &[Quad] {
        &self.quads[self.spans[segment].start as usize..][..usize::from(self.spans[segment].count)]
    }

    /// Takes `slabs` from what was just found, and the rest from `old`.
    fn assemble(&self, old: &Mesh, slabs: Slabs) -> Mesh {
        let part = |i: usize| {
            if slabs.hold_segment(i) {
                (self.found(i), self.spans[i].area)
            } else {
                (old.segments(i, 1), old.areas[i])
            }
        };
        let mut mesh = Mesh::default();
        let mut quads = Vec::with_capacity((0..SEGMENTS).map(|i| part(i).0.len()).sum());
        for i in 0..SEGMENTS {
            let (found, area) = part(i);
            if !found.is_empty() {
                quads.extend_from_slice(found);
            }
            (mesh.starts[i + 1], mesh.areas[i]) = (quads.len() as u32, area);
        }
        mesh.quads = quads.into_boxed_slice();
        mesh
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
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
    fn find_with_avx2(&mut self, around: &Neighbourhood, recipe: &Recipe, slabs: Slabs) {
        self.find_portably(around, recipe, slabs);
    }

    #[inline(always)]
    fn find_portably(&mut self, around: &Neighbourhood, recipe: &Recipe, slabs: Slabs) {
        (self.used, self.spans) = (0, [Span::default(); SEGMENTS]);
        let glazed = self.glazing.survey(around, &recipe.glass);
        for &layer in if glazed { &Layer::ALL[..] } else { &[Layer::Opaque] } {
            self.find_along::<0>(around, recipe, layer, slabs.0[0]);
            self.find_along::<1>(around, recipe, layer, slabs.0[1]);
            self.find_along::<2>(around, recipe, layer, slabs.0[2]);
        }
    }

    #[inline(always)]
    fn find_along<const AXIS: usize>(
        &mut self,
        around: &Neighbourhood,
        recipe: &Recipe,
        layer: Layer,
        slabs: u8,
    ) {
        let pass = Pass::<AXIS>::new(around, recipe, &self.glazing, layer);
        for slab in 0..4 {
            if slabs >> slab & 1 == 0 || !pass.load(slab, &mut self.slab) {
                continue;
            }
            for side in 0..2 {
                if self.quads.len() < self.used + MAX_QUADS {
                    self.quads.resize(self.used + 2 * MAX_QUADS, Quad::template(Direction::PosX, 0));
                }
                let direction = Direction::along(AXIS, side == 0);
                let room = self.quads[self.used..].first_chunk_mut().expect("it was just made long enough");
                let (count, area) = self.slab.merge(side, Quad::template(direction, slab), room);
                self.spans[segment(layer, direction, slab)] =
                    Span { start: self.used as u32, count: count as u16, area: area as u16 };
                self.used += count;
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt")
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
            assert_eq!(mesher.assemble(&Mesh::default(), Slabs::ALL), mesher.build(&around, &recipe));
        }
    }
}
