//! Binary greedy meshing: turns a cell into quads, with bit operations on 256 voxels at once.
//!
//! 1. `voxels` lays the cell's bricks out as bit planes, in which a row of 32 voxels along x is one word;
//! 2. `faces` finds the faces that point one way, by comparing a plane with itself one step on;
//! 3. `merge` joins faces into runs, and equal runs side by side into quads, and marks one corner of each quad;
//! 4. `corners` turns those marks into a list;
//! 5. `emit` reads the size and the ID of the quad at each corner;
//! 6. `segments` puts the quads of all directions together as a mesh.
//!
//! For each axis a cell is four slabs, each one brick thick. A quad lies in one slab along its normal, so an edit
//! rebuilds only the slabs that it touched.

mod bricks;
mod corners;
mod emit;
mod faces;
mod merge;
mod plane;
mod segments;
mod voxels;

use bytemuck::zeroed_box;
use ejecta_octree::layout::{prefetch, slab_bricks};
use ejecta_octree::{ChangedMesh, Direction, IdSet, Neighbourhood, simd};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::{Layer, Mesh};
use corners::Corners;
use faces::FaceRule;
use merge::Sheet;
use segments::Segments;
use voxels::Voxels;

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
    /// Every mode.
    pub const ALL: &[Self] = &[Self::Naive, Self::Culled, Self::Greedy, Self::Textured];

    /// The mode's name, in lower case.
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

    /// The bricks of these slabs along one axis.
    #[inline(always)]
    fn bricks(self, axis: usize) -> u64 {
        (0..4)
            .fold(0, |bricks, slab| bricks | (slab_bricks(axis, slab) * u64::from(self.0[axis] >> slab & 1)))
    }

    /// One bit for each segment of a layer that lies in these slabs.
    #[inline]
    fn segments(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], 0]) * 0x11
    }
}

/// The mesher's inputs other than the voxels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshSettings {
    pub(crate) mode: Mode,
    pub(crate) glass: IdSet,
}

impl MeshSettings {
    pub(crate) fn new(mode: Mode, palette: &ejecta_octree::Palette) -> Self {
        Self { mode, glass: palette.ids_of(ejecta_octree::Material::Glass) }
    }

    /// False if the cell is empty or buried, and so has no quad.
    #[inline]
    pub(crate) fn may_find_faces(&self, around: &Neighbourhood) -> bool {
        let covers =
            |cell: &ejecta_octree::Cell| cell.solid_bricks() == u64::MAX && !cell.may_hold(&self.glass);
        around.centre.occupied_bricks() != 0
            && (self.mode == Mode::Naive || !covers(&around.centre) || !around.beside.iter().all(covers))
    }
}

/// The buffers that one thread reuses from mesh to mesh.
pub(crate) struct Mesher {
    level: Level,
    voxels: Box<Voxels>,
    sheet: Box<Sheet>,
    corners: Box<Corners>,
    segments: Segments,
}

impl Mesher {
    pub(crate) fn new() -> Self {
        let (voxels, sheet, corners) = (zeroed_box(), zeroed_box(), zeroed_box());
        Self { level: simd::level(), voxels, sheet, corners, segments: Segments::new() }
    }

    /// The mesh of a cell.
    pub(crate) fn build(&mut self, around: &Neighbourhood, settings: &MeshSettings) -> Mesh {
        dispatch!(self.level, simd => {
            self.find_quads(simd, around, settings, Slabs::ALL);
            self.segments.assemble(simd, &Mesh::default(), Slabs::ALL)
        })
    }

    /// The mesh of a cell that had the mesh `old` before `slabs` changed. `None` if it is still the same.
    pub(crate) fn rebuild(
        &mut self,
        around: &Neighbourhood,
        settings: &MeshSettings,
        old: &Mesh,
        slabs: Slabs,
    ) -> Option<Mesh> {
        // The old quads are prefetched while the new ones are found.
        old.quads.first().inspect(|first| prefetch(*first, size_of_val(&*old.quads)));
        dispatch!(self.level, simd => {
            self.find_quads(simd, around, settings, slabs);
            (!self.segments.matches(old, slabs)).then(|| self.segments.assemble(simd, old, slabs))
        })
    }

    #[simd]
    fn find_quads<S: Simd>(
        &mut self,
        simd: S,
        around: &Neighbourhood,
        settings: &MeshSettings,
        slabs: Slabs,
    ) {
        self.segments.clear();
        let candidates = self.voxels.lay_out(simd, around, settings, slabs);
        for (&layer, candidates) in Layer::ALL.iter().zip(candidates) {
            for (direction, bricks) in Direction::ALL.into_iter().zip(candidates) {
                match direction.axis() {
                    _ if bricks == 0 => {}
                    0 => self.mesh_sheet::<S, 0>(simd, settings.mode, layer, direction, bricks),
                    1 => self.mesh_sheet::<S, 1>(simd, settings.mode, layer, direction, bricks),
                    _ => self.mesh_sheet::<S, 2>(simd, settings.mode, layer, direction, bricks),
                }
            }
        }
    }

    /// Finds the quads of one layer that point one way along the axis `NORMAL`. Only `bricks` may have any.
    #[inline(always)]
    fn mesh_sheet<S: Simd, const NORMAL: usize>(
        &mut self,
        simd: S,
        mode: Mode,
        layer: Layer,
        direction: Direction,
        bricks: u64,
    ) {
        let Self { voxels, sheet, corners, segments, .. } = self;
        let rule = FaceRule::of(voxels, mode, layer);
        let tiles = rule.find_faces::<S, NORMAL>(simd, direction, bricks, &mut sheet.faces);
        if tiles != 0 {
            sheet.merge::<S, NORMAL>(simd, tiles, voxels.borders(mode), corners);
            let counts = corners.list::<S, NORMAL>(simd);
            let quads = segments.append(layer, direction, counts);
            emit::emit::<S, NORMAL>(simd, corners.batches(), direction, sheet, &voxels.ids, quads);
        }
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Entry, Id, Material, Model, Shape};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_baseline_instructions_find_the_same_quads_as_the_best_that_this_processor_has() {
        let mut model = Model::default();
        let [mut baseline, mut best] =
            [Level::baseline(), Level::new()].map(|level| Mesher { level, ..Mesher::new() });
        let entries = (0..=250).map(|i| Entry::new([i; 3], Material::ALL[usize::from(i) % 5]));
        let ids: Vec<Id> = entries.map(|entry| model.palette.add(entry).unwrap()).collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for &mode in Mode::ALL.iter().cycle().take(400) {
            let settings = MeshSettings::new(mode, &model.palette);
            let ball = Ball::new([(); 3].map(|()| rng.random_range(28..68)), rng.random_range(2..14));
            let id = if rng.random_bool(0.4) { Id::EMPTY } else { ids[rng.random_range(0..ids.len())] };
            // The sides of a box make quads that are many rows high.
            let shape: &dyn Shape = if rng.random_bool(0.3) { &ball.bounds() } else { &ball };
            model.tree.edit().fill(shape, id);
            let around = model.tree.neighbourhood([1; 3]);
            assert_eq!(baseline.build(&around, &settings), best.build(&around, &settings));
        }
    }
}
