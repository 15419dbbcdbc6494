//! Level of detail: conservative downsampling of a large cube of the tree to 32³, for meshes seen from afar.
//!
//! A coarse voxel is solid if any voxel in it is, so thin walls stay, and it takes the ID of its topmost one. A face
//! on the mesh's border is dropped only where the bricks that it touches are wholly solid. They are then solid at
//! every level, so no crack opens whichever level the neighbour is drawn at.

use std::array::from_fn;

use ejecta_octree::layout::{brick_offset, slab_bricks};
use ejecta_octree::{Brick, Cell, Direction, Id, IdSet, Mask, Neighbourhood, Octree, Region, Shape};

use crate::MeshKey;

/// The cells that a coarse mesh depends on, by their place from its lowest cell.
pub(crate) struct CoarseSource {
    level: u8,
    /// The cells within the mesh, lowest layer first.
    inside: Vec<([i32; 3], Cell)>,
    /// For each side, the wholly solid bricks of the cells that touch it.
    beside: [Vec<([i32; 3], u64)>; 6],
}

/// The cell of the scratch tree that is meshed. Its six neighbours hold the border.
const CENTRE: [i32; 3] = [1; 3];

impl CoarseSource {
    pub(crate) fn gather(tree: &Octree, key: MeshKey) -> Self {
        let cells = Region::new([0; 3], [1 << key.level; 3]);
        let cell_at = |place: [i32; 3]| tree.cell(from_fn(|i| (key.cell[i] << key.level) + place[i]));
        let inside = cells
            .points()
            .map(|place| (place, cell_at(place)))
            .filter(|(_, cell)| cell.occupied_bricks() != 0);
        let beside = Direction::ALL.map(|direction| {
            let touching = cells.side(direction).translated(direction.offset());
            touching.points().map(|place| (place, cell_at(place).solid_bricks())).collect()
        });
        Self { level: key.level, inside: inside.collect(), beside }
    }

    pub(crate) fn resample(&self, glass: &IdSet) -> Neighbourhood {
        let mut grid = Grid(vec![[Id::EMPTY; 512]; 64]);
        for (place, cell) in &self.inside {
            for index in (0..64).filter(|index| cell.occupied_bricks() >> index & 1 != 0) {
                self.shrink(cell.brick(index), brick_offset(place.map(|c| 32 * c), index), &mut grid);
            }
        }
        let mut tree = Octree::new(Region::new([0; 3], [96; 3]));
        let mut edit = tree.edit();
        for (index, ids) in grid.0.iter().enumerate().filter(|(_, ids)| **ids != [Id::EMPTY; 512]) {
            edit.set_brick(brick_offset([32; 3], index), ids);
        }
        let filler = (3..=u8::MAX).map(Id::new).find(|&id| !glass.contains(id)).unwrap_or(Id::new(3));
        for direction in Direction::ALL {
            let layer = Region::new([32; 3], [64; 3]).side(direction).translated(direction.offset());
            edit.fill(&layer, filler);
            for (brick, open) in self.open_border(direction) {
                edit.fill_mask(brick, &open, Id::EMPTY);
            }
        }
        drop(edit);
        tree.neighbourhood(CENTRE)
    }

    /// Writes a brick, whose lowest voxel is `origin` from the mesh's, over what lower ones left in `grid`.
    fn shrink(&self, brick: Brick<'_>, origin: [i32; 3], grid: &mut Grid) {
        let (occupancy, step) = (brick.occupancy(), 1 << self.level.min(3));
        let first_column = Region::new([0; 3], [step; 3]).mask([0; 3]).0[0];
        for [x, y, z] in Region::new([0; 3], [8 / step; 3]).points().map(|place| place.map(|c| c * step)) {
            let column = first_column << (8 * z + x);
            if let Some(top) = (y..y + step).rev().find(|&y| occupancy.0[y as usize] & column != 0) {
                let bit = (occupancy.0[top as usize] & column).trailing_zeros() as i32;
                grid.set(
                    from_fn(|i| (origin[i] + [x, y, z][i]) >> self.level),
                    brick.get([bit % 8, top, bit / 8]),
                );
            }
        }
    }

    /// The coarse voxels past one side that cover a brick which is not wholly solid, as masks in the scratch tree.
    fn open_border(&self, direction: Direction) -> Vec<([i32; 3], Mask)> {
        let touching = slab_bricks(direction.axis(), if direction.is_positive() { 0 } else { 3 });
        let mut open: Vec<([i32; 3], Mask)> = Vec::new();
        for &(place, solid) in &self.beside[direction.index()] {
            for index in (0..64).filter(|&index| (touching & !solid) >> index & 1 != 0) {
                let low: [i32; 3] = brick_offset(place.map(|c| 32 * c), index);
                let coarse = Region::between(
                    low.map(|c| 32 + (c >> self.level)),
                    low.map(|c| 32 + ((c + 7) >> self.level)),
                );
                let brick = coarse.min.map(|c| c & !7);
                match open.iter_mut().rev().find(|(known, _)| *known == brick) {
                    Some((_, mask)) => *mask |= coarse.mask(brick),
                    None => open.push((brick, coarse.mask(brick))),
                }
            }
        }
        open
    }
}

/// 32³ IDs, brick by brick.
struct Grid(Vec<[Id; 512]>);

impl Grid {
    fn set(&mut self, [x, y, z]: [i32; 3], id: Id) {
        self.0[(16 * (y / 8) + 4 * (z / 8) + x / 8) as usize]
            [(64 * (y % 8) + 8 * (z % 8) + x % 8) as usize] = id;
    }
}
