//! Binary greedy meshing: turns a cell into quads, with bit operations on eight planes at once.
//!
//! For each axis a cell is four slabs, each one brick thick. The faces of one layer of a slab that point one way are a
//! sheet. A slab is meshed in five steps:
//! 1. `faces` finds the faces of its sixteen bricks by shifting their occupancy;
//! 2. `rows` lays each sheet, and the bits of the voxels' IDs, out as 32 rows of eight planes;
//! 3. `merge` joins the faces of a row into runs, and equal runs of successive rows into quads;
//! 4. `corners` lists the last face of each quad;
//! 5. `emit` reads the size and the ID of the quad there.
//!
//! Slabs do not depend on one another, so an edit rebuilds only those that it touched.

mod bricks;
mod corners;
mod emit;
mod faces;
mod merge;
mod quad_buffers;
mod rows;

use ejecta_octree::layout::{prefetch, set_bits, slab_bricks};
use ejecta_octree::{ChangedMesh, Direction, IdSet, Neighbourhood};

use crate::Mesh;
use bricks::{GlassMasks, Ids, LayerMasks, candidates_of};
use emit::Emit;
use faces::load;
use merge::Slab;
use quad_buffers::QuadBuffers;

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

    /// The slabs of this set in which a layer may have a face, as bit `4·axis + slab`.
    #[inline(always)]
    fn exposed(self, layers: &[&LayerMasks<'_>]) -> u16 {
        let mut exposed = 0;
        for axis in 0..3 {
            let candidates = candidates_of(layers, axis);
            for slab in 0..4 {
                exposed |= u16::from(candidates & slab_bricks(axis, slab) != 0) << (4 * axis + slab);
            }
        }
        exposed & (u16::from(self.0[0]) | u16::from(self.0[1]) << 4 | u16::from(self.0[2]) << 8)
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
    /// Whether each 16³ block is meshed as if it stood alone.
    pub(crate) in_halves: bool,
}

impl MeshSettings {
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
    glass_masks: Box<GlassMasks>,
    buffers: QuadBuffers,
}

impl Mesher {
    pub(crate) fn new() -> Self {
        Self { slab: Slab::new(), glass_masks: GlassMasks::new(), buffers: QuadBuffers::new() }
    }

    /// The mesh of a cell.
    pub(crate) fn build(&mut self, around: &Neighbourhood, settings: &MeshSettings) -> Mesh {
        self.find(around, settings, Slabs::ALL);
        self.buffers.assemble(&Mesh::default(), Slabs::ALL)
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
        self.find(around, settings, slabs);
        (!self.buffers.matches(old, slabs)).then(|| self.buffers.assemble(old, slabs))
    }

    fn find(&mut self, around: &Neighbourhood, settings: &MeshSettings, slabs: Slabs) {
        #[cfg(target_arch = "x86_64")]
        if has_avx2() {
            // SAFETY: the processor has every feature that the function is compiled for.
            return unsafe { self.find_with_avx2(around, settings, slabs) };
        }
        self.find_with(around, settings, slabs, emit::emit);
    }

    /// Meshing with AVX2. Only the last step has code of its own; the rest is the portable code, compiled so that a row
    /// of eight planes is one register.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn find_with_avx2(&mut self, around: &Neighbourhood, settings: &MeshSettings, slabs: Slabs) {
        self.find_with(around, settings, slabs, |slab, out| emit::avx2::emit(slab, out));
    }

    #[inline(always)]
    fn find_with(&mut self, around: &Neighbourhood, settings: &MeshSettings, slabs: Slabs, emit: impl Emit) {
        let Self { slab, glass_masks, buffers } = self;
        buffers.clear();
        let mut surface = LayerMasks::new(&around.centre);
        if settings.mode != Mode::Naive {
            surface.close_solid(around, slabs, settings.in_halves);
        }
        let has_glass = glass_masks.find_glass(around, &settings.glass);
        let (behind, opaque, glass);
        // The layers of one pass share the work on their IDs.
        let passes: &[&[&LayerMasks<'_>]] = if !has_glass || settings.mode == Mode::Naive {
            &[&[&surface]]
        } else if settings.mode == Mode::Textured {
            // With their IDs ignored, glass and the rest would merge.
            (behind, opaque, glass) = (
                surface.behind(glass_masks),
                surface.without_glass(glass_masks),
                surface.only_glass(glass_masks),
            );
            &[&[&opaque], &[&glass], &[&behind]]
        } else {
            behind = surface.behind(glass_masks);
            &[&[&surface, &behind]]
        };
        let glass = (has_glass && settings.mode != Mode::Textured).then_some(&settings.glass);
        let mut ids = Ids([Default::default(); 64]);
        for layers in passes {
            ids.look_up(&around.centre, layers, slabs);
            for (axis, number) in set_bits(slabs.exposed(layers)).map(|bit| (bit / 4, bit % 4)) {
                let sheets = match axis {
                    0 => load::<0>(layers, &ids, settings, number, slab),
                    1 => load::<1>(layers, &ids, settings, number, slab),
                    _ => load::<2>(layers, &ids, settings, number, slab),
                };
                for sheet in set_bits(sheets) {
                    let (layer, direction) =
                        (layers[sheet / 2].layer, Direction::along(axis, sheet % 2 == 0));
                    slab.merge(sheet);
                    buffers.take(slab, (layer, direction, number), glass, &emit);
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Entry, Id, Material, Model, Shape};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_portable_build_finds_the_same_quads_as_the_one_chosen_for_this_processor() {
        let (mut model, mut mesher) = (Model::default(), Mesher::new());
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
            mesher.find_with(&around, &settings, Slabs::ALL, emit::emit);
            assert_eq!(
                mesher.buffers.assemble(&Mesh::default(), Slabs::ALL),
                mesher.build(&around, &settings)
            );
        }
    }
}
