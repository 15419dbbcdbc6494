//! What each built-in scene promises.

mod caves;
mod composed;
mod names;
mod terrain;
mod test_bodies;

use ejecta_octree::{Block, Id, Octree, Region};

/// Calls `visit` for every solid voxel.
fn for_each_voxel(tree: &Octree, mut visit: impl FnMut([i32; 3], Id)) {
    tree.blocks(Region::WORLD, |block| match block {
        Block::Leaf(key, id) => key.region().points().for_each(|p| visit(p, id)),
        Block::Brick(key, brick) => {
            let voxels = key.region().points().map(|p| (p, brick.get(p.map(|c| c & 7))));
            voxels.filter(|(_, id)| id.is_solid()).for_each(|(p, id)| visit(p, id));
        }
    });
}

/// One flag for each voxel of a region, for flood fills.
struct Grid {
    region: Region,
    flags: Vec<bool>,
}

impl Grid {
    fn new(region: Region, flag: bool) -> Self {
        Self { region, flags: vec![flag; region.volume() as usize] }
    }

    fn flag(&mut self, p: [i32; 3]) -> Option<&mut bool> {
        let (min, size) = (self.region.min, self.region.size());
        let index = ((p[1] - min[1]) * size[2] + p[2] - min[2]) * size[0] + p[0] - min[0];
        self.region.contains(p).then(|| &mut self.flags[index as usize])
    }

    /// Clears the flags that are joined to `start` by faces, edges or corners, and gives their places.
    fn take_piece(&mut self, start: [i32; 3]) -> Vec<[i32; 3]> {
        let around: Vec<_> = Region::between([-1; 3], [1; 3]).points().collect();
        let mut piece = Vec::from_iter(self.flag(start).is_some_and(std::mem::take).then_some(start));
        let mut next = 0;
        while let Some(&[x, y, z]) = piece.get(next) {
            next += 1;
            for [dx, dy, dz] in &around {
                let p = [x + dx, y + dy, z + dz];
                if self.flag(p).is_some_and(std::mem::take) {
                    piece.push(p);
                }
            }
        }
        piece
    }
}
