//! `binary-greedy-meshing` on stored, padded chunks.
//!
//! One mesher is reused and only its quads are cleared. It is called through `fast_mesh`, with masks that are kept
//! ready. Empty and buried chunks are skipped. Glass is opaque to it, which gives the same surface with less work.

use std::array::from_fn;

use binary_greedy_meshing::{Mesher, Quad};
use ejecta_octree::{Ball, Direction, Region, Shape};

use super::{Grid, for_each_voxel, half_chord};
use crate::surface::Surface;
use crate::workload::Workload;

#[derive(Clone)]
struct Chunk {
    /// With a border of one voxel: z fastest, then x, then y.
    voxels: Vec<u16>,
    /// One word for each row along z.
    opaque: Vec<u64>,
    buried: bool,
    /// As [`Chunks::keep_all`] or [`Chunks::shoot`] last left them.
    quads: [Vec<Quad>; 6],
}

pub(crate) struct Chunks<const SIDE: usize> {
    grid: Grid<Chunk>,
    mesher: Mesher<SIDE>,
    no_glass: Vec<u64>,
}

impl<const SIDE: usize> Clone for Chunks<SIDE> {
    fn clone(&self) -> Self {
        Self { grid: self.grid.clone(), mesher: Mesher::new(), no_glass: self.no_glass.clone() }
    }
}

fn mesh<const SIDE: usize>(mesher: &mut Mesher<SIDE>, chunk: &Chunk, no_glass: &[u64]) {
    mesher.quads.iter_mut().for_each(Vec::clear);
    mesher.fast_mesh(&chunk.voxels, &chunk.opaque, no_glass);
}

impl<const SIDE: usize> Chunks<SIDE> {
    const PADDED: usize = SIDE + 2;

    fn padded_region(place: [i32; 3]) -> Region {
        Region::new([0; 3], [SIDE as i32; 3]).translated(place.map(|c| c * SIDE as i32)).grown(1)
    }

    pub(crate) fn new(workload: &Workload) -> Self {
        let grid = Grid::new(workload.size(), SIDE as i32, |place| {
            let region = Self::padded_region(place);
            let (mut voxels, mut opaque) = (vec![0; Self::PADDED.pow(3)], vec![0; Self::PADDED.pow(2)]);
            let (mut count, mut has_own) = (0, false);
            for_each_voxel(&workload.model.tree, region, |voxel, id| {
                let [x, y, z] = from_fn(|i| (voxel[i] - region.min[i]) as usize);
                voxels[(y * Self::PADDED + x) * Self::PADDED + z] = u16::from(id);
                opaque[y * Self::PADDED + x] |= 1 << z;
                count += 1;
                has_own |= region.grown(-1).contains(voxel);
            });
            has_own.then(|| Chunk {
                voxels,
                opaque,
                buried: count == Self::PADDED.pow(3),
                quads: Default::default(),
            })
        });
        let mut chunks = Self { grid, mesher: Mesher::new(), no_glass: vec![0; Self::PADDED.pow(2)] };
        chunks.keep_all();
        chunks
    }

    pub(crate) fn name(&self) -> String {
        format!("binary-greedy-meshing {SIDE}³")
    }

    /// Meshes every chunk, and counts the quads. They are not even copied out of the mesher.
    pub(crate) fn mesh_all(&mut self) -> usize {
        let mut quads = 0;
        for chunk in self.grid.chunks.iter().flatten().filter(|chunk| !chunk.buried) {
            mesh(&mut self.mesher, chunk, &self.no_glass);
            quads += self.mesher.quads.iter().map(Vec::len).sum::<usize>();
        }
        quads
    }

    fn keep_all(&mut self) {
        for chunk in self.grid.chunks.iter_mut().flatten().filter(|chunk| !chunk.buried) {
            mesh(&mut self.mesher, chunk, &self.no_glass);
            chunk.quads.clone_from(&self.mesher.quads);
        }
    }

    /// Carves a ball out of every chunk that holds a part of it, and meshes those that changed.
    pub(crate) fn shoot(&mut self, ball: &Ball) {
        for place in self.grid.covering(ball.bounds().grown(1), SIDE as i32).points() {
            let (index, region) = (self.grid.index(place), Self::padded_region(place));
            let Some(chunk) = &mut self.grid.chunks[index] else { continue };
            let Region { min, max } = region.intersection(ball.bounds()).translated(region.min.map(|c| -c));
            let [cx, cy, cz] = from_fn(|i| ball.centre[i] - region.min[i]);
            let mut changed = false;
            for y in min[1]..max[1] {
                for x in min[0]..max[0] {
                    let Some(half) = half_chord(ball, y - cy, x - cx) else { continue };
                    let (from, to) = ((cz - half).max(min[2]), (cz + half + 1).min(max[2]));
                    let row = y as usize * Self::PADDED + x as usize;
                    let span = if from < to { u64::MAX >> (64 - (to - from)) << from } else { 0 };
                    if chunk.opaque[row] & span != 0 {
                        chunk.opaque[row] &= !span;
                        chunk.voxels[row * Self::PADDED..][from as usize..to as usize].fill(0);
                        changed = true;
                    }
                }
            }
            if changed {
                mesh(&mut self.mesher, chunk, &self.no_glass);
                std::mem::swap(&mut chunk.quads, &mut self.mesher.quads);
            }
        }
    }

    /// The faces that the kept quads cover.
    pub(crate) fn surface(&self) -> Surface {
        use Direction::{NegX, NegY, NegZ, PosX, PosY, PosZ};
        let mut surface = Surface::default();
        for (place, chunk) in self.grid.extent.points().zip(&self.grid.chunks) {
            for (direction, quads) in [PosY, NegY, PosX, NegX, PosZ, NegZ]
                .into_iter()
                .zip(chunk.iter().flat_map(|chunk| &chunk.quads))
            {
                for quad in quads {
                    // The peer gives the corner from which each direction's winding starts.
                    let ([x, y, z], w, h) =
                        (quad.xyz().map(|c| c as i32), quad.width() as i32, quad.height() as i32);
                    let (min, size) = match direction {
                        PosY => ([x, y - 1, z], [w, 1, h]),
                        NegY => ([x - w, y, z], [w, 1, h]),
                        PosX => ([x - 1, y - w, z], [1, w, h]),
                        NegX => ([x, y, z], [1, w, h]),
                        PosZ => ([x - w, y, z - 1], [w, h, 1]),
                        NegZ => ([x, y, z], [w, h, 1]),
                    };
                    surface.add(
                        from_fn(|i| place[i] * SIDE as i32 + min[i]),
                        size,
                        direction,
                        quad.voxel_id() as u8,
                    );
                }
            }
        }
        surface
    }
}
