//! Telling whether two meshers gave the same faces.

use std::array::from_fn;
use std::hash::{DefaultHasher, Hash, Hasher};

use ejecta_hull::Mesh;
use ejecta_octree::{Direction, Region};

/// A set of faces with their IDs, as a count and a sum of hashes, however they were merged.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Surface {
    faces: u64,
    sum: u64,
}

impl Surface {
    pub(crate) fn of<'a>(meshes: impl IntoIterator<Item = ([i32; 3], &'a Mesh)>) -> Self {
        let mut surface = Self::default();
        for (cell, quad) in
            meshes.into_iter().flat_map(|(cell, mesh)| mesh.surface().map(move |quad| (cell, quad)))
        {
            let min = from_fn(|i| 32 * cell[i] + i32::from(quad.min()[i]));
            surface.add(min, quad.size().map(i32::from), quad.direction(), quad.id().get());
        }
        surface
    }

    /// Adds one face of each voxel of a box.
    pub(crate) fn add(&mut self, min: [i32; 3], size: [i32; 3], direction: Direction, id: u8) {
        for voxel in Region::new([0; 3], size).translated(min).points() {
            let mut hasher = DefaultHasher::new();
            (voxel, direction, id).hash(&mut hasher);
            (self.faces, self.sum) = (self.faces + 1, self.sum.wrapping_add(hasher.finish()));
        }
    }
}
