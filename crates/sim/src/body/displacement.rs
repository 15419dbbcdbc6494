//! What a body displaces: its voxels, and the air of its compartments, each lumped into a few hundred patches.
//!
//! Air is *inside* if solid voxels enclose it in two ways out of three: on both sides along x, on both sides along z,
//! and from below. A hole takes away only one of those from the air behind it, so a holed hull keeps its inside and
//! gains an *opening*: faces between that air and the rest. The open top of a boat is an opening like any other.
//!
//! ```text
//!     # o o o o o #        # solid     . inside     o inside, with an opening
//!     # . . . . . #
//!     o . . . . . #
//!     # # # # # # #
//! ```

use ejecta_octree::{Block, Octree, Region};
use glam::{DVec3, IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::geometry::bits::add;

/// A larger body is surveyed in cells of several voxels, and a gap narrower than one of those holds water back.
const MOST_CELLS: u64 = 1 << 18;
/// A body is cut into at most this many patches along each axis, of at least so many cells.
const MOST_SLICES: i32 = 8;
const LEAST_SLICE: i32 = 2;
/// Only the largest compartments count, and none with less air than this many voxels.
const MOST_COMPARTMENTS: usize = 16;
const LEAST_COMPARTMENT: f32 = 8.0;

/// Voxels or faces that lie close together. Places are from [`Displacement::origin`].
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// How many there are.
    pub amount: f32,
    pub centroid: Vec3,
    pub min: Vec3,
    pub max: Vec3,
}

/// Connected air inside a body.
pub(crate) struct Compartment {
    pub volume: f32,
    pub air: Vec<Patch>,
    pub openings: Vec<Patch>,
}

pub(crate) struct Displacement {
    /// A point of the model.
    pub origin: DVec3,
    pub solid: Vec<Patch>,
    /// The largest first.
    pub compartments: Vec<Compartment>,
}

/// Water that a body has taken in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Flood {
    /// A voxel of the compartment that holds it, by which that is found again after the body has changed.
    pub voxel: [i32; 3],
    /// In voxels.
    pub volume: f32,
}

impl Displacement {
    pub(super) fn of(tree: &Octree, bounds: Region) -> Self {
        let grid = Grid::of(tree, bounds);
        let mut solid = Patches::new(&grid);
        for (cell, &voxels) in grid.cells().zip(&grid.voxels).filter(|(_, voxels)| **voxels > 0) {
            solid.add(cell, voxels as f32, cell.as_vec3(), cell.as_vec3() + 1.0);
        }
        let mut states = grid.classify();
        let mut compartments = Vec::new();
        for (index, cell) in grid.cells().enumerate() {
            if states[index] == State::Inside {
                compartments.push(grid.flood(cell, &mut states));
            }
        }
        compartments.retain(|compartment| compartment.volume >= LEAST_COMPARTMENT);
        compartments.sort_by(|a, b| b.volume.total_cmp(&a.volume));
        compartments.truncate(MOST_COMPARTMENTS);
        Self { origin: grid.origin.as_dvec3(), solid: solid.finish(), compartments }
    }

    /// A voxel that [`compartment_at`](Self::compartment_at) takes back to this compartment.
    pub(crate) fn voxel_of(&self, compartment: usize) -> [i32; 3] {
        let patches = self.compartments[compartment].air.iter();
        let fullest = patches.max_by(|a, b| a.amount.total_cmp(&b.amount)).expect("a compartment has air");
        (self.origin + fullest.centroid.as_dvec3()).floor().as_ivec3().into()
    }

    pub(crate) fn compartment_at(&self, voxel: [i32; 3]) -> Option<usize> {
        let point = (IVec3::from(voxel).as_dvec3() + 0.5 - self.origin).as_vec3();
        let holds = |patch: &Patch| point.clamp(patch.min, patch.max) == point;
        let named = (0..self.compartments.len()).find(|&index| self.voxel_of(index) == voxel);
        named.or_else(|| self.compartments.iter().position(|compartment| compartment.air.iter().any(holds)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Wall,
    Outside,
    Inside,
    /// Inside, and already in a compartment.
    Taken,
}

/// The solid voxels in each cell of a box: x fastest, then y, then z.
struct Grid {
    origin: IVec3,
    /// Of a cell, in voxels.
    edge: i32,
    size: IVec3,
    voxels: Vec<u32>,
}

impl Grid {
    fn of(tree: &Octree, bounds: Region) -> Self {
        let cells_of = |region: Region, level: i32| {
            Region::between(region.min.map(|c| c >> level), region.max.map(|c| (c - 1) >> level))
        };
        let level = (0..)
            .find(|&level| cells_of(bounds, level).volume() <= MOST_CELLS)
            .expect("cells only get fewer");
        let cells = cells_of(bounds, level);
        let (first, voxels) = (IVec3::from(cells.min), vec![0; cells.volume() as usize]);
        let mut grid = Self { origin: first << level, edge: 1 << level, size: cells.size().into(), voxels };
        let mut count = |cell: [i32; 3], voxels: u64| {
            let index = grid.index(IVec3::from(cell) - first);
            grid.voxels[index] = grid.voxels[index].saturating_add(voxels as u32);
        };
        tree.blocks(bounds, |block| match block {
            Block::Leaf(key, _) => {
                let each = 1 << (3 * level.min(key.level().into()));
                cells_of(key.region(), level).points().for_each(|cell| count(cell, each));
            }
            Block::Brick(key, brick) if key.size() <= 1 << level => {
                count(key.origin().map(|c| c >> level), brick.occupancy().count().into());
            }
            Block::Brick(key, brick) => {
                brick
                    .occupancy()
                    .points()
                    .for_each(|voxel| count(add(key.origin(), voxel).map(|c| c >> level), 1));
            }
        });
        grid
    }

    fn index(&self, cell: IVec3) -> usize {
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }

    /// In the order of their indices.
    fn cells(&self) -> impl Iterator<Item = IVec3> + use<> {
        let IVec3 { x, y, z } = self.size;
        (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| IVec3::new(i, j, k))))
    }

    fn classify(&self) -> Vec<State> {
        let mut enclosures = vec![0_u8; self.voxels.len()];
        for axis in 0..3 {
            let (stride, length) = (self.index(IVec3::AXES[axis]), self.size[axis] as usize);
            let mut side = self.size;
            side[axis] = 1;
            for start in Region::new([0; 3], side.into()).points().map(|cell| self.index(cell.into())) {
                let is_wall = |&along: &usize| self.voxels[start + along * stride] > 0;
                let Some(first) = (0..length).find(is_wall) else { continue };
                let last = if axis == 1 { length } else { (0..length).rfind(is_wall).unwrap_or(first) };
                (first..last).for_each(|along| enclosures[start + along * stride] += 1);
            }
        }
        let state = |(&voxels, enclosures)| match (voxels, enclosures) {
            (1.., _) => State::Wall,
            (_, 2..) => State::Inside,
            _ => State::Outside,
        };
        self.voxels.iter().zip(enclosures).map(state).collect()
    }

    /// Takes the inside cells that are connected to `seed`.
    fn flood(&self, seed: IVec3, states: &mut [State]) -> Compartment {
        let (mut air, mut openings) = (Patches::new(self), Patches::new(self));
        let (face, mut stack) = (self.edge as f32 * self.edge as f32, vec![seed]);
        states[self.index(seed)] = State::Taken;
        while let Some(cell) = stack.pop() {
            air.add(cell, face * self.edge as f32, cell.as_vec3(), cell.as_vec3() + 1.0);
            for next in IVec3::AXES.into_iter().flat_map(|axis| [cell - axis, cell + axis]) {
                let is_within = next.cmpge(IVec3::ZERO).all() && next.cmplt(self.size).all();
                match if is_within { states[self.index(next)] } else { State::Outside } {
                    State::Inside => {
                        states[self.index(next)] = State::Taken;
                        stack.push(next);
                    }
                    State::Outside => {
                        openings.add(cell, face, cell.max(next).as_vec3(), cell.min(next).as_vec3() + 1.0);
                    }
                    State::Wall | State::Taken => {}
                }
            }
        }
        let air = air.finish();
        Compartment { volume: air.iter().map(|patch| patch.amount).sum(), air, openings: openings.finish() }
    }
}

/// Patches being gathered, in units of cells. Each centroid is still a sum.
struct Patches {
    slice: IVec3,
    edge: f32,
    indices: FxHashMap<IVec3, usize>,
    /// The last one that was added to, which is nearly always the next too.
    last: Option<(IVec3, usize)>,
    all: Vec<Patch>,
}

impl Patches {
    fn new(grid: &Grid) -> Self {
        let slice = ((grid.size + MOST_SLICES - 1) / MOST_SLICES).max(IVec3::splat(LEAST_SLICE));
        Self { slice, edge: grid.edge as f32, indices: FxHashMap::default(), last: None, all: Vec::new() }
    }

    fn add(&mut self, cell: IVec3, amount: f32, min: Vec3, max: Vec3) {
        let place = cell / self.slice;
        let index = match self.last {
            Some((last, index)) if last == place => index,
            _ => *self.indices.entry(place).or_insert_with(|| {
                self.all.push(Patch { amount: 0.0, centroid: Vec3::ZERO, min, max });
                self.all.len() - 1
            }),
        };
        self.last = Some((place, index));
        let patch = &mut self.all[index];
        patch.amount += amount;
        patch.centroid += min.midpoint(max) * amount;
        (patch.min, patch.max) = (patch.min.min(min), patch.max.max(max));
    }

    fn finish(mut self) -> Vec<Patch> {
        for patch in &mut self.all {
            patch.centroid *= self.edge / patch.amount;
            (patch.min, patch.max) = (patch.min * self.edge, patch.max * self.edge);
        }
        self.all
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Id};

    use super::*;

    fn total(patches: &[Patch]) -> f32 {
        patches.iter().map(|patch| patch.amount).sum()
    }

    #[test]
    fn a_hole_opens_only_the_compartment_behind_it() {
        let (mut tree, bounds) = (Octree::world(), Region::new([-7, 3, 5], [33, 15, 25]));
        tree.fill(&bounds, Id::new(3));
        tree.fill(&Region::new([-6, 4, 6], [10, 14, 24]), Id::EMPTY);
        tree.fill(&Region::new([11, 4, 6], [32, 14, 24]), Id::EMPTY);
        tree.fill(&Region::new([0, 3, 10], [2, 4, 13]), Id::EMPTY);
        let displacement = Displacement::of(&tree, bounds);
        let found: Vec<_> =
            displacement.compartments.iter().map(|it| (it.volume, total(&it.openings))).collect();
        assert_eq!(found, [(21.0 * 10.0 * 18.0, 0.0), (16.0 * 10.0 * 18.0 + 6.0, 6.0)]);
        assert_eq!(
            [0, 1].map(|index| displacement.compartment_at(displacement.voxel_of(index))),
            [Some(0), Some(1)]
        );
    }

    #[test]
    fn the_patches_hold_every_voxel_at_any_size() {
        for radius in [1, 9, 40, 90, 300] {
            let mut tree = Octree::world();
            tree.fill(&Ball::new([-5, 400, 77], radius), Id::new(3));
            let displacement = Displacement::of(&tree, tree.bounding_box().unwrap());
            assert!((total(&displacement.solid) / tree.voxel_count() as f32 - 1.0).abs() < 1e-4, "{radius}");
            assert!(displacement.compartments.is_empty());
        }
    }
}
