//! Making a tree from voxels given one at a time.

use rustc_hash::FxHashMap;

use crate::{Id, Octree, Region};

/// Makes a tree, with the world's bounds, from many single voxels. It is fastest when they come close together.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    tree: Octree,
    /// Bricks being written, one byte a voxel, with their lowest voxels.
    open: Vec<([i32; 3], [Id; 512])>,
    places: FxHashMap<[i32; 3], usize>,
    latest: usize,
}

/// How many bricks are kept unpacked: 19 MB, and all of a 256³ model wherever it stands.
const MAX_OPEN: usize = 33 * 33 * 33;

#[inline]
fn index_in_brick([x, y, z]: [i32; 3]) -> usize {
    ((y & 7) << 6 | (z & 7) << 3 | (x & 7)) as usize
}

impl Builder {
    /// A builder with no voxels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a voxel. Outside [`Region::WORLD`] this does nothing.
    ///
    /// # Panics
    /// If `id` is neither empty nor solid.
    #[inline]
    pub fn set(&mut self, voxel: [i32; 3], id: Id) {
        assert!(id.is_leaf(), "a voxel cannot be `{id:?}`");
        let brick = voxel.map(|c| c & !7);
        if self.open.get(self.latest).is_none_or(|(latest, _)| *latest != brick) {
            if !Region::WORLD.contains(voxel) {
                return;
            }
            self.latest = self.places.get(&brick).copied().unwrap_or_else(|| self.unpack(brick));
        }
        self.open[self.latest].1[index_in_brick(voxel)] = id;
    }

    /// The ID that a voxel has so far.
    pub fn get(&self, voxel: [i32; 3]) -> Id {
        match self.places.get(&voxel.map(|c| c & !7)) {
            Some(&place) => self.open[place].1[index_in_brick(voxel)],
            None => self.tree.get(voxel),
        }
    }

    /// The tree.
    pub fn finish(mut self) -> Octree {
        self.pack();
        self.tree
    }

    fn unpack(&mut self, brick: [i32; 3]) -> usize {
        if self.open.len() == MAX_OPEN {
            self.pack();
        }
        self.places.insert(brick, self.open.len());
        self.open.push((brick, self.tree.brick(brick).ids()));
        self.open.len() - 1
    }

    fn pack(&mut self) {
        let mut edit = self.tree.edit();
        self.open.iter().for_each(|(brick, ids)| edit.set_brick(*brick, ids));
        self.open.clear();
        self.places.clear();
    }
}
