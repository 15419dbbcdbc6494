//! Other ways to do the same work, each set up to be at its best.

pub(crate) mod dense;
pub(crate) mod greedy;
pub(crate) mod parry;
pub(crate) mod shared_tree;

use ejecta_octree::{Ball, Block, Octree, Region};

/// Calls `visit` with each solid voxel in `region`, and its ID's number.
fn for_each_voxel(tree: &Octree, region: Region, mut visit: impl FnMut([i32; 3], u8)) {
    tree.blocks(region, |block| match block {
        Block::Leaf(key, id) => {
            key.region().intersection(region).points().for_each(|voxel| visit(voxel, id.get()))
        }
        Block::Brick(key, brick) => {
            let voxels = key.region().points().zip(brick.ids());
            voxels
                .filter(|&(voxel, id)| id.is_solid() && region.contains(voxel))
                .for_each(|(voxel, id)| visit(voxel, id.get()));
        }
    });
}

/// How far a ball reaches along the row that is `a` and `b` from its centre on the other two axes, if it does.
#[inline]
fn half_chord(ball: &Ball, a: i32, b: i32) -> Option<i32> {
    let squared = (ball.radius * ball.radius) as i32 - a * a - b * b;
    (squared >= 0).then(|| (squared as f32).sqrt() as i32)
}

/// The chunks of a grid that starts at the origin, some of which are absent.
#[derive(Clone)]
struct Grid<T> {
    extent: Region,
    chunks: Vec<Option<T>>,
}

impl<T> Grid<T> {
    /// `make` is given the place of each chunk, of `side` voxels, that a scene of `size` needs.
    fn new(size: [i32; 3], side: i32, make: impl FnMut([i32; 3]) -> Option<T>) -> Self {
        let extent = Region::new([0; 3], size.map(|c| (c + side - 1) / side));
        Self { extent, chunks: extent.points().map(make).collect() }
    }

    #[inline]
    fn index(&self, [x, y, z]: [i32; 3]) -> usize {
        ((y * self.extent.max[2] + z) * self.extent.max[0] + x) as usize
    }

    /// The places of the chunks that hold a part of `voxels`.
    #[inline]
    fn covering(&self, voxels: Region, side: i32) -> Region {
        Region::new(voxels.min.map(|c| c.div_euclid(side)), voxels.max.map(|c| (c - 1).div_euclid(side) + 1))
            .intersection(self.extent)
    }
}
