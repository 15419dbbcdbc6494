//! The world's meshes as an octree of cells, so that a large world is culled from the top down.

use ejecta_hull::{MAX_COARSE_LEVEL, MeshKey, VolumeId};
use glam::IVec3;
use rustc_hash::FxHashMap;

const NO_MESH: u32 = u32::MAX;

/// For each level, its cells in groups of eight siblings, by their parent's cell.
#[derive(Default)]
pub(crate) struct CellTree {
    levels: [FxHashMap<IVec3, Siblings>; MAX_COARSE_LEVEL as usize + 1],
}

#[derive(Clone, Copy, PartialEq)]
struct Siblings {
    /// A bit for each that is, or holds, a full-detail mesh.
    occupied: u8,
    meshes: [u32; 8],
}

/// A cell that is, or holds, a full-detail mesh.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) cell: IVec3,
    pub(crate) level: u8,
    /// Where the store has the cell's own mesh.
    pub(crate) mesh: Option<u32>,
}

impl Siblings {
    const NONE: Self = Self { occupied: 0, meshes: [NO_MESH; 8] };

    fn nodes(&self, parent: IVec3, level: u8) -> impl Iterator<Item = Node> {
        (0..8).filter(move |i| self.occupied >> i & 1 != 0).map(move |i| Node {
            cell: parent * 2 + IVec3::new(i & 1, i >> 1 & 1, i >> 2),
            level,
            mesh: Some(self.meshes[i as usize]).filter(|&mesh| mesh != NO_MESH),
        })
    }
}

impl Node {
    pub(crate) fn key(&self) -> MeshKey {
        MeshKey { volume: VolumeId::WORLD, level: self.level, cell: self.cell.into() }
    }
}

impl CellTree {
    /// Notes where the store has a mesh of the world, or that it has none.
    pub(super) fn set(&mut self, key: MeshKey, mesh: Option<usize>) {
        let mut cell = IVec3::from(key.cell);
        let mesh = mesh.map_or(NO_MESH, |index| index as u32);
        self.edit(key.level, cell, |siblings, place| siblings.meshes[place] = mesh);
        let mut is_occupied = mesh != NO_MESH;
        for level in (0..=MAX_COARSE_LEVEL).filter(|_| key.level == 0) {
            self.edit(level, cell, |siblings, place| {
                siblings.occupied = siblings.occupied & !(1 << place) | u8::from(is_occupied) << place;
                is_occupied = siblings.occupied != 0;
            });
            cell >>= 1;
        }
    }

    /// `change` is given the cell's group, and its place in that.
    fn edit(&mut self, level: u8, cell: IVec3, change: impl FnOnce(&mut Siblings, usize)) {
        let Some(groups) = self.levels.get_mut(usize::from(level)) else { return };
        let siblings = groups.entry(cell >> 1).or_insert(Siblings::NONE);
        change(siblings, ((cell.x & 1) | (cell.y & 1) << 1 | (cell.z & 1) << 2) as usize);
        if *siblings == Siblings::NONE {
            groups.remove(&(cell >> 1));
        }
    }

    /// The cells of the coarsest level.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Node> {
        let groups = self.levels[usize::from(MAX_COARSE_LEVEL)].iter();
        groups.flat_map(|(&parent, siblings)| siblings.nodes(parent, MAX_COARSE_LEVEL))
    }

    /// The cells one level below a coarse one.
    pub(crate) fn children(&self, Node { cell, level, .. }: Node) -> impl Iterator<Item = Node> {
        self.levels[usize::from(level) - 1].get(&cell).unwrap_or(&Siblings::NONE).nodes(cell, level - 1)
    }
}
