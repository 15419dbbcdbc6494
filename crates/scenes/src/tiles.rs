//! Builds a wide landscape tile by tile, on several threads.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use ejecta_octree::{Edit, Id, Mask, Octree, Region};

/// The side of a tile, in voxels: that of a mesh root, so that uniform rock is written as whole nodes.
pub(crate) const TILE: usize = 32;
/// Bricks along a tile's side.
const BRICKS: usize = TILE / 8;

/// One layer of a tile, one voxel thick: word `4 * (z / 8) + x / 8` holds bit `8 * (z % 8) + x % 8`, so that
/// each word is a layer of a brick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slice([u64; BRICKS * BRICKS]);

impl Slice {
    pub(crate) const EMPTY: Slice = Slice([0; BRICKS * BRICKS]);
    pub(crate) const FULL: Slice = Slice([!0; BRICKS * BRICKS]);

    /// The columns (x, z) of the tile for which `is_set` holds.
    pub(crate) fn from_fn(is_set: impl Fn(usize, usize) -> bool) -> Self {
        Slice(std::array::from_fn(|word| {
            let (x, z) = (word % BRICKS * 8, word / BRICKS * 8);
            let row = |dz| (0..8).fold(0u8, |row, dx| row | u8::from(is_set(x + dx, z + dz)) << dx);
            u64::from_le_bytes(std::array::from_fn(row))
        }))
    }

    pub(crate) fn and(&self, other: &Slice) -> Slice {
        Slice(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }

    pub(crate) fn or(&self, other: &Slice) -> Slice {
        Slice(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    pub(crate) fn without(&self, other: &Slice) -> Slice {
        Slice(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }
}

/// A height for each column of a tile, by z and then x.
pub(crate) type Heights = [[f32; TILE]; TILE];

/// The lowest and the highest of some numbers.
pub(crate) fn extremes(values: &[f32]) -> (f32, f32) {
    values.iter().fold((f32::MAX, f32::MIN), |(low, high), &v| {
        (if v < low { v } else { low }, if v > high { v } else { high })
    })
}

/// The voxels of a tile, from the ground upward.
pub(crate) struct Stack(pub(crate) Vec<Slice>);

impl Stack {
    /// All that is lower than `heights`, in a stack of `height` slices.
    pub(crate) fn below(heights: &Heights, height: usize) -> Self {
        let (low, high) = extremes(heights.as_flattened());
        let slice = |y: f32| match y {
            y if y < low => Slice::FULL,
            y if y >= high => Slice::EMPTY,
            y => Slice::from_fn(|x, z| y < heights[z][x]),
        };
        Stack((0..height).map(|y| slice(y as f32)).collect())
    }

    /// Moves the voxels that are also in `part(y)` into a stack of their own.
    pub(crate) fn split_off(&mut self, part: impl Fn(usize) -> Slice) -> Stack {
        let take = |(y, slice): (usize, &mut Slice)| {
            let taken = slice.and(&part(y));
            *slice = slice.without(&taken);
            taken
        };
        Stack(self.0.iter_mut().enumerate().map(take).collect())
    }
}

/// What to write for a tile.
pub(crate) struct Tile {
    /// The lowest x and z.
    pub(crate) corner: [i32; 2],
    cubes: Vec<(Region, Id)>,
    bricks: Vec<([i32; 3], Mask, Id)>,
}

impl Tile {
    /// Fills the voxels of `stack`, whose height is a multiple of the tile's side.
    pub(crate) fn fill(&mut self, stack: &Stack, id: Id) {
        let [x, z] = self.corner;
        for (cube, y) in stack.0.chunks_exact(TILE).zip((0..).step_by(TILE)) {
            if cube.iter().all(|slice| *slice == Slice::FULL) {
                self.cubes.push((Region::new([x, y, z], [x, y, z].map(|c| c + TILE as i32)), id));
                continue;
            }
            for (slices, y) in cube.chunks_exact(8).zip((y..).step_by(8)) {
                for word in 0..BRICKS * BRICKS {
                    let mask = Mask(std::array::from_fn(|layer| slices[layer].0[word]));
                    if !mask.is_empty() {
                        let min = [x + (word % BRICKS * 8) as i32, y, z + (word / BRICKS * 8) as i32];
                        self.bricks.push((min, mask, id));
                    }
                }
            }
        }
    }

    fn write(&self, edit: &mut Edit) {
        for (cube, id) in &self.cubes {
            edit.fill(cube, *id);
        }
        for (min, mask, id) in &self.bricks {
            edit.fill_mask(*min, mask, *id);
        }
    }
}

/// The tree of the tiles that cover `0..side` in x and z. They may be made in any order, as equal content
/// gives an equal tree.
pub(crate) fn build(side: usize, threads: usize, make: impl Fn(&mut Tile) + Sync) -> Octree {
    let across = side.div_ceil(TILE);
    let next = AtomicUsize::new(0);
    let make_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        (index < across * across).then(|| {
            let corner = [index % across, index / across].map(|c| (c * TILE) as i32);
            let mut tile = Tile { corner, cubes: Vec::new(), bricks: Vec::new() };
            make(&mut tile);
            tile
        })
    };
    let mut tree = Octree::world();
    let mut edit = tree.edit();
    thread::scope(|scope| {
        let (sender, made) = mpsc::sync_channel(64);
        for _ in 1..threads.min(across) {
            let (sender, make_next) = (sender.clone(), &make_next);
            // Where no thread can be had, this one makes the tiles itself.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, move || std::iter::from_fn(make_next).try_for_each(|t| sender.send(t)));
        }
        drop(sender);
        while let Some(tile) = made.try_recv().ok().or_else(make_next).or_else(|| made.recv().ok()) {
            tile.write(&mut edit);
        }
    });
    edit.finish();
    tree
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_one_thread_the_caller_makes_every_tile() {
        let (caller, made) = (thread::current().id(), AtomicUsize::new(0));
        build(64 * TILE, 1, |_| {
            _ = made.fetch_add(usize::from(thread::current().id() == caller), Ordering::Relaxed)
        });
        assert_eq!(made.into_inner(), 64 * 64);
    }
}
