//! The crack along which a body breaks.

use ejecta_octree::{Mask, Overlap, Region, Shape};
use glam::DVec3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt};

use crate::crater::unit_noise;

/// The steepest that a seam leans from square.
const MAX_SLOPE: f64 = 0.45;

/// A leaning, stepped sheet across a body, just thick enough that nothing touches through it.
///
/// It is a height along `axis` for each square tile. Where two tiles meet, the lower one rises to
/// close the step:
/// ```text
///       #####
/// #######   #          large tiles keep the colliders of the two sides simple
///           ######
/// ```
pub(crate) struct Seam {
    /// The axis that it cuts across, then the other two.
    axes: [usize; 3],
    through: DVec3,
    slopes: [f64; 2],
    /// A tile's edge is two to this power.
    tile_level: u32,
    /// Tiles stray this far from the plane.
    roughness: f64,
    seed: u32,
    /// Of the body.
    within: Region,
}

impl Seam {
    /// A seam across the long side of `body`, off centre toward the point that was struck.
    pub(crate) fn across(
        body: Region,
        centre: DVec3,
        struck: DVec3,
        random: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let size = body.size().map(f64::from);
        let weights = size.map(|length| length * random.random_range(0.7..1.0));
        let axis = DVec3::from(weights).max_position();
        let axes = [axis, (axis + 1) % 3, (axis + 2) % 3];
        let (low, length) = (f64::from(body.min[axis]), size[axis]);
        let mut through = centre;
        through[axis] += (struck[axis] - centre[axis]) * random.random_range(0.0..0.4);
        through[axis] += length * random.random_range(-0.1..0.1);
        through[axis] = through[axis].clamp(low + 0.25 * length, low + 0.75 * length);
        let tile_level = ((size[axes[1]].max(size[axes[2]]) / 4.0) as u32).clamp(4, 16).ilog2();
        Self {
            axes,
            through,
            slopes: [0; 2].map(|_| random.random_range(-MAX_SLOPE..MAX_SLOPE)),
            tile_level,
            roughness: f64::from(1 << tile_level) * 0.3,
            seed: random.next_u32(),
            within: body,
        }
    }

    fn plane(&self, u: f64, v: f64) -> f64 {
        let [w_axis, u_axis, v_axis] = self.axes;
        self.through[w_axis]
            + self.slopes[0] * (u - self.through[u_axis])
            + self.slopes[1] * (v - self.through[v_axis])
    }

    /// The height of the tile that holds column (u, v).
    fn height(&self, u: i32, v: i32) -> i32 {
        let [u, v] = [u, v].map(|c| c >> self.tile_level << self.tile_level);
        let noise = f64::from(unit_noise(self.seed, (u as u32) << 16 ^ v as u32)) * 2.0 - 1.0;
        let half = f64::from(1 << self.tile_level) / 2.0;
        (self.plane(f64::from(u) + half, f64::from(v) + half) + noise * self.roughness).floor() as i32
    }

    /// The heights that the seam can have over a region, the last excluded.
    fn heights_over(&self, region: Region) -> [i32; 2] {
        let [_, u, v] = self.axes;
        let (size, tile) = (region.size().map(f64::from), f64::from(1 << self.tile_level));
        let middle =
            self.plane(f64::from(region.min[u]) + size[u] / 2.0, f64::from(region.min[v]) + size[v] / 2.0);
        let lean = (self.slopes[0].abs() * (size[u] + tile + 2.0)
            + self.slopes[1].abs() * (size[v] + tile + 2.0))
            / 2.0;
        let margin = lean + self.roughness + 1.0;
        [(middle - margin).floor() as i32, (middle + margin).ceil() as i32]
    }
}

impl Shape for Seam {
    fn bounds(&self) -> Region {
        let mut bounds = self.within;
        [bounds.min[self.axes[0]], bounds.max[self.axes[0]]] = self.heights_over(self.within);
        bounds
    }

    fn overlap(&self, node: Region) -> Overlap {
        let ([low, high], axis) = (self.heights_over(node), self.axes[0]);
        if node.max[axis] <= low || node.min[axis] >= high { Overlap::Outside } else { Overlap::Crossing }
    }

    fn mask(&self, brick_min: [i32; 3]) -> Mask {
        let [w, u, v] = self.axes;
        // Pairs of columns never straddle a tile, so six pairs cover the brick and its border.
        let heights: [[i32; 6]; 6] = std::array::from_fn(|i| {
            std::array::from_fn(|j| {
                self.height(brick_min[u] + 2 * i as i32 - 2, brick_min[v] + 2 * j as i32 - 2) - brick_min[w]
            })
        });
        let at = |i: i32, j: i32| heights[(i + 2) as usize / 2][(j + 2) as usize / 2];
        let mut mask = Mask::EMPTY;
        for (i, j) in (0..64).map(|column| (column / 8, column % 8)) {
            let top = at(i - 1, j - 1).max(at(i - 1, j + 1)).max(at(i + 1, j - 1)).max(at(i + 1, j + 1));
            for height in at(i, j).max(0)..=top.min(7) {
                let mut voxel = [0; 3];
                (voxel[w], voxel[u], voxel[v]) = (height, i, j);
                mask.set(voxel);
            }
        }
        mask
    }
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Id, IdSet, Octree};
    use rand::SeedableRng;

    use super::*;
    use crate::cut::Cut;
    use crate::pose::Aabb;
    use crate::support::split_off;

    #[test]
    fn a_seam_parts_a_block_in_two() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
        for _ in 0..40 {
            let size = [0; 3].map(|_| random.random_range(12..90));
            let block = Region::new([0; 3], size).translated([-37, 3, 1001]);
            let mut tree = Octree::world();
            tree.fill(&block, Id::new(3));
            let bounds = Aabb::from(block);
            let cut = Cut::of_shape(
                &tree,
                &Seam::across(block, bounds.centre(), bounds.min, &mut random),
                &IdSet::new(),
            );
            let mut edit = tree.edit();
            cut.carve(&mut edit);
            let largest = split_off(&edit, &cut).iter().map(Cut::voxel_count).max();
            assert!(largest.is_some_and(|voxels| voxels > block.volume() / 20), "{block:?}: {largest:?}");
        }
    }
}
