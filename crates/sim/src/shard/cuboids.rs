//! Voxels as few cuboids.

use ejecta_octree::{Block, Id, Mask, NodeKey, Octree, Region, Shape};

use crate::geometry::Cut;
use crate::geometry::bits::{BRICK, BRICK_LEVEL, bricks_of};

/// The longest edge of a region that is merged as one.
pub(crate) const MAX_EDGE: i32 = 32;

/// A region's voxels, indexed by y and z, with a bit for each x.
type Rows = [[u32; MAX_EDGE as usize]; MAX_EDGE as usize];

/// Visits the 32³ cells with voxels and the larger solid nodes that reach into a region, and says which are solid.
pub(crate) fn for_each_tile(tree: &Octree, region: Region, mut visit: impl FnMut(NodeKey, bool)) {
    tree.walk(|node| {
        let is_wanted = node.id != Id::EMPTY && node.key.region().intersects(region);
        let is_tile = node.solid || node.key.level() <= NodeKey::CELL_LEVEL;
        if is_wanted && is_tile {
            visit(node.key, node.solid);
        }
        is_wanted && !is_tile
    });
}

/// Boxes that cover the solid voxels of a region exactly.
pub(crate) fn of_tree(tree: &Octree, region: Region) -> Vec<Region> {
    let mut rows = Rows::default();
    tree.blocks(region, |block| match block {
        Block::Leaf(key, _) => add_block(&mut rows, region, key, &Mask::FULL),
        Block::Brick(key, brick) => add_block(&mut rows, region, key, &brick.occupancy()),
    });
    merge(rows, region)
}

/// Boxes that cover the voxels of a cut exactly, in a region of any size.
pub(crate) fn of_cut(cut: &Cut, region: Region) -> Vec<Region> {
    let tiles = Region::new([0; 3], region.size().map(|side| (side + MAX_EDGE - 1) / MAX_EDGE)).points();
    let of_tile = |tile: [i32; 3]| {
        let cube = Region::new([0; 3], [MAX_EDGE; 3]).translated(tile.map(|c| c * MAX_EDGE));
        let (tile, mut rows) = (cube.translated(region.min).intersection(region), Rows::default());
        let blocks = cut.blocks().iter().filter(|(key, _)| key.region().intersects(tile));
        blocks.for_each(|(key, voxels)| add_block(&mut rows, tile, *key, voxels));
        merge(rows, tile)
    };
    tiles.flat_map(of_tile).collect()
}

/// Boxes that cover a 32³ cell's cubes of `edge` voxels, of which each counts as solid if any of its voxels is.
pub(crate) fn of_coarse_cell(tree: &Octree, cell: Region, edge: i32) -> Vec<Region> {
    let mut rows = Rows::default();
    for brick in bricks_of(cell) {
        let solid = tree.brick(brick).occupancy();
        let cubes = Region::new([0; 3], [BRICK / edge; 3]).points().map(|cube| cube.map(|c| c * edge));
        let cubes = cubes.map(|min| Region::new([0; 3], [edge; 3]).translated(min).mask([0; 3]));
        let coarse =
            cubes.filter(|&cube| !(cube & solid).is_empty()).fold(Mask::EMPTY, |all, cube| all | cube);
        add_block(&mut rows, cell, NodeKey::containing(brick, BRICK_LEVEL), &coarse);
    }
    merge(rows, cell)
}

/// Grows each box greedily along x, z and y.
fn merge(mut rows: Rows, region: Region) -> Vec<Region> {
    let [_, height, depth] = region.size().map(|length| length as usize);
    let mut boxes = Vec::new();
    for y in 0..height {
        for z in 0..depth {
            while rows[y][z] != 0 {
                let x = rows[y][z].trailing_zeros();
                let width = (rows[y][z] >> x).trailing_ones();
                let run = run_of(x, width);
                let has_run = |row: &u32| row & run == run;
                let z_end = z + rows[y][z..].iter().take_while(|row| has_run(row)).count();
                let y_end =
                    y + rows[y..].iter().take_while(|layer| layer[z..z_end].iter().all(has_run)).count();
                for layer in &mut rows[y..y_end] {
                    layer[z..z_end].iter_mut().for_each(|row| *row &= !run);
                }
                let (min, max) =
                    ([x as i32, y as i32, z as i32], [(x + width) as i32, y_end as i32, z_end as i32]);
                boxes.push(Region::new(min, max).translated(region.min));
            }
        }
    }
    boxes
}

/// `width` bits, of which there is at least one, from bit `x` up.
fn run_of(x: u32, width: u32) -> u32 {
    u32::MAX >> (32 - width) << x
}

fn add_block(rows: &mut Rows, region: Region, key: NodeKey, voxels: &Mask) {
    let part = key.region().intersection(region);
    let run = run_of((part.min[0] - region.min[0]) as u32, part.size()[0] as u32);
    // Up to 7 bits of a brick's row lie before the region, so the row is placed 8 bits high.
    let shift = key.origin()[0] - region.min[0] + 8;
    for y in part.min[1]..part.max[1] {
        for z in part.min[2]..part.max[2] {
            let row = match key.level() {
                BRICK_LEVEL => ((voxels.0[y as usize & 7] >> (8 * (z & 7)) & 0xff) << shift >> 8) as u32,
                _ => u32::MAX,
            };
            rows[(y - region.min[1]) as usize][(z - region.min[2]) as usize] |= row & run;
        }
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Id};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn cuboids_cover_each_solid_voxel_once_and_nothing_else() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut tree = Octree::world();
        for round in 0..40 {
            let ball = Ball::new([0; 3].map(|_| random.random_range(-10..30)), random.random_range(1..25));
            tree.fill(&ball, Id::new(2 + round % 3));
            let size = [0; 3].map(|_| random.random_range(20..=MAX_EDGE));
            let region = Region::new([0; 3], size).translated([0; 3].map(|_| random.random_range(-9..9)));
            let mut covered: Vec<_> = of_tree(&tree, region).into_iter().flat_map(Region::points).collect();
            let mut solid: Vec<_> = region.points().filter(|&voxel| tree.get(voxel).is_solid()).collect();
            covered.sort_unstable();
            solid.sort_unstable();
            assert_eq!(covered, solid);
        }
    }
}
