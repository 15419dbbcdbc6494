//! Dense chunks: 32³ bytes each, with empty ones left out.

use ejecta_octree::{Ball, Id, NodeKey, Octree, Overlap, Region, Shape};

use super::{Grid, for_each_voxel, half_chord};
use crate::workload::Workload;

#[derive(Clone)]
pub(crate) struct DenseChunks {
    size: [i32; 3],
    grid: Grid<Box<[u8; 32 * 32 * 32]>>,
}

#[inline]
fn index_in_chunk([x, y, z]: [i32; 3]) -> usize {
    ((y & 31) << 10 | (z & 31) << 5 | (x & 31)) as usize
}

impl DenseChunks {
    pub(crate) fn new(workload: &Workload) -> Self {
        let size = workload.size();
        let grid = Grid::new(size, 32, |place| {
            let mut chunk = None;
            for_each_voxel(&workload.model.tree, NodeKey::of_cell(place).region(), |voxel, id| {
                chunk.get_or_insert_with(|| Box::new([0; 32 * 32 * 32]))[index_in_chunk(voxel)] = id;
            });
            chunk
        });
        Self { size, grid }
    }

    #[inline]
    fn get(&self, voxel: [i32; 3]) -> u8 {
        self.grid.chunks[self.grid.index(voxel.map(|c| c >> 5))]
            .as_ref()
            .map_or(0, |chunk| chunk[index_in_chunk(voxel)])
    }

    pub(crate) fn holds_the_same_as(&self, tree: &Octree) -> bool {
        Region::new([0; 3], self.size)
            .points()
            .all(|voxel| tree.get(voxel) == Id::new(self.get(voxel)).max(Id::EMPTY))
    }

    /// Drops the chunks that are wholly inside, and clears one span of each row in the rest.
    pub(crate) fn carve(&mut self, ball: &Ball) {
        for place in self.grid.covering(ball.bounds(), 32).points() {
            let (index, cube) = (self.grid.index(place), NodeKey::of_cell(place).region());
            match (ball.overlap(cube), &mut self.grid.chunks[index]) {
                (Overlap::Inside, chunk) => *chunk = None,
                (Overlap::Crossing, Some(chunk)) => {
                    let (Region { min, max }, [cx, cy, cz]) = (cube.intersection(ball.bounds()), ball.centre);
                    for y in min[1]..max[1] {
                        for z in min[2]..max[2] {
                            let Some(half) = half_chord(ball, y - cy, z - cz) else { continue };
                            let (from, to) = ((cx - half).max(min[0]), (cx + half + 1).min(max[0]));
                            if from < to {
                                chunk[index_in_chunk([from, y, z])..][..(to - from) as usize].fill(0);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Walks the grid of chunks from where the ray enters the scene's box, and the voxels of each chunk that is there.
    pub(crate) fn cast_ray(&self, origin: [f64; 3], direction: [f64; 3]) -> Option<[i32; 3]> {
        let ray = Ray { origin, direction, inverse: direction.map(f64::recip) };
        let (mut enter, mut exit) = (0.0_f64, f64::INFINITY);
        for (i, size) in self.size.into_iter().enumerate() {
            let [a, b] = [0, size].map(|side| (f64::from(side) - origin[i]) * ray.inverse[i]);
            (enter, exit) = (enter.max(a.min(b)), exit.min(a.max(b)));
        }
        if enter > exit {
            return None;
        }
        ray.walk::<32>(self.grid.extent, enter, |place, enter| {
            let chunk = self.grid.chunks[self.grid.index(place)].as_ref()?;
            let voxels = NodeKey::of_cell(place).region();
            ray.walk::<1>(voxels, enter, |voxel, _| (chunk[index_in_chunk(voxel)] != 0).then_some(voxel))
        })
    }
}

struct Ray {
    origin: [f64; 3],
    direction: [f64; 3],
    inverse: [f64; 3],
}

impl Ray {
    /// Visits `cubes`, each `SIDE` voxels wide, in the order in which the ray enters them from `along` on (Amanatides
    /// and Woo, 1987), until one has a hit.
    #[inline(always)]
    fn walk<const SIDE: i32>(
        &self,
        cubes: Region,
        mut along: f64,
        mut visit: impl FnMut([i32; 3], f64) -> Option<[i32; 3]>,
    ) -> Option<[i32; 3]> {
        let (mut cube, mut next, mut stride, mut step, mut end) =
            ([0; 3], [0.0; 3], [0.0; 3], [0; 3], [0; 3]);
        for i in 0..3 {
            let is_rising = self.direction[i] > 0.0;
            cube[i] = ((self.origin[i] + along * self.direction[i]) as i32 / SIDE)
                .max(cubes.min[i])
                .min(cubes.max[i] - 1);
            next[i] = (f64::from((cube[i] + i32::from(is_rising)) * SIDE) - self.origin[i]) * self.inverse[i];
            stride[i] = f64::from(SIDE) * self.inverse[i].abs();
            (step[i], end[i]) = if is_rising { (1, cubes.max[i]) } else { (-1, cubes.min[i] - 1) };
        }
        loop {
            if let Some(hit) = visit(cube, along) {
                return Some(hit);
            }
            let mut advance = |axis: usize, next: &mut [f64; 3]| {
                (cube[axis], along) = (cube[axis] + step[axis], next[axis]);
                next[axis] += stride[axis];
                cube[axis] != end[axis]
            };
            let inside = if next[0] <= next[1] && next[0] <= next[2] {
                advance(0, &mut next)
            } else if next[1] <= next[2] {
                advance(1, &mut next)
            } else {
                advance(2, &mut next)
            };
            if !inside {
                return None;
            }
        }
    }
}
