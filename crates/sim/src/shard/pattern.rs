//! Where things break: a power diagram over a model's own coordinates.
//!
//! Each cell of a cubic lattice has one site, jittered within it and given a random weight. A voxel belongs to the
//! site with the least *power*, which is the squared distance less the weight. That is a Voronoi diagram whose regions
//! are still convex but differ in size, so rubble has slabs, lumps and chips. Sites come from a hash and powers are
//! whole numbers, so nothing is stored and every machine draws the same borders.

use ejecta_octree::layout::set_bits;
use ejecta_octree::{Block, Mask, NodeKey, Octree, Region};
use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::geometry::bits::BRICK_LEVEL;
use crate::geometry::scramble;

/// How many regions of its pattern lie over a structure. About as many bodies come of it, which a tick can move.
pub(crate) const REGION_BUDGET: usize = 720;
/// How far a site strays from the middle of its cell along each axis, in hundredths of the spacing.
const JITTER: i32 = 40;
/// The greatest weight, in hundredths of the spacing squared. Below 190, no region reaches past `REACH`.
const MAX_WEIGHT: i32 = 120;
/// A voxel's site is at most this many cells from the voxel's own along each axis.
const REACH: i32 = 2;
/// From this spacing up the regions are the lattice's cubes, which are whole nodes of the octree. Slanted borders
/// through so much solid would cost more than all else.
const CUBE_SPACING: u16 = 64;
const WIDEST_SPACING: u16 = 1 << 15;
/// The most voxels, in bricks that hold any, that are worth slanted borders.
const MAX_SLANTED_VOLUME: u64 = 1 << 24;

/// Names a region by its cell of the lattice.
pub(crate) type Site = [i32; 3];

/// The diagram with one spacing of its lattice, in voxels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern(u16);

#[derive(Clone, Copy)]
struct Generator {
    site: Site,
    place: IVec3,
    weight: i32,
}

impl Generator {
    fn power(&self, voxel: IVec3) -> i32 {
        voxel.distance_squared(self.place) - self.weight
    }

    /// Whether it has less power than `other` in all of a node. The difference of two powers is linear, so the corner
    /// that lies farthest toward `other` decides.
    fn beats(&self, other: &Self, key: NodeKey) -> bool {
        let low = IVec3::from(key.origin());
        let corner = IVec3::select(other.place.cmpgt(self.place), low + key.size() - 1, low);
        self.power(corner) < other.power(corner)
    }
}

impl Pattern {
    /// Smaller shards would be too few voxels across to look like anything.
    pub(crate) const FINEST: Self = Self(9);

    /// `None` unless [`spacing`](Self::spacing) could have given this number.
    pub(crate) fn with_spacing(spacing: u16) -> Option<Self> {
        let is_valid = spacing >= Self::FINEST.0 && (spacing < CUBE_SPACING || spacing.is_power_of_two());
        is_valid.then_some(Self(spacing))
    }

    /// The finest pattern with this spacing or more.
    pub(crate) fn at_least(spacing: i32) -> Self {
        let spacing = spacing.clamp(Self::FINEST.spacing(), WIDEST_SPACING.into()) as u16;
        Self(if spacing < CUBE_SPACING { spacing } else { spacing.next_power_of_two() })
    }

    /// The finest pattern that lays no more than `regions` over these blocks.
    pub(crate) fn fitting(blocks: &[(NodeKey, Mask)], regions: usize) -> Self {
        let volume: u64 = blocks.iter().map(|(key, _)| key.region().volume()).sum();
        let mut pattern = if volume > MAX_SLANTED_VOLUME { Self(CUBE_SPACING) } else { Self::FINEST };
        while pattern.0 < WIDEST_SPACING {
            let count = pattern.count_cells(blocks.iter().map(|(key, _)| *key));
            if count <= regions {
                break;
            }
            // The count falls at most with the cube of the spacing, so this does not pass the answer.
            let wider = f32::from(pattern.0) * libm::cbrtf(count as f32 / regions as f32);
            pattern = Self::at_least((wider as i32).max(pattern.spacing() + 1));
        }
        pattern
    }

    /// About how many cells of the lattice the blocks reach into.
    fn count_cells(self, blocks: impl Iterator<Item = NodeKey>) -> usize {
        let (mut cells, mut within_large_blocks) = (FxHashSet::default(), 0);
        for key in blocks {
            if key.size() > self.spacing() {
                within_large_blocks += (key.region().volume() / (self.spacing() as u64).pow(3)) as usize;
            } else {
                cells.insert(self.cell_of(key.origin().map(|c| c + key.size() / 2)));
            }
        }
        cells.len() + within_large_blocks
    }

    pub(crate) fn spacing(self) -> i32 {
        self.0.into()
    }

    /// Whether a box would fit in a cell of the lattice.
    pub(crate) fn is_wider_than(self, bounds: Region) -> bool {
        bounds.size().iter().all(|&side| side <= self.spacing())
    }

    fn cell_of(self, voxel: [i32; 3]) -> Site {
        voxel.map(|c| c.div_euclid(self.spacing()))
    }

    fn generator(self, site: Site) -> Generator {
        let bits = site.into_iter().fold(u32::from(self.0), |bits, c| scramble(bits, c as u32));
        let [x, y, z, weight] = bits.to_le_bytes().map(i32::from);
        let hundredths = 50 - JITTER + IVec3::new(x, y, z) * (2 * JITTER) / 255;
        let place = IVec3::from(site) * self.spacing() + hundredths * self.spacing() / 100;
        // Cubed, so that a few regions are large and most are not.
        let weight = (weight.pow(3) >> 16) * MAX_WEIGHT * self.spacing().pow(2) / (100 << 8);
        Generator { site, place, weight }
    }

    /// All the sites that could own a voxel of `region`.
    pub(crate) fn sites_near(self, region: Region) -> Region {
        Region::between(self.cell_of(region.min), self.cell_of(region.max.map(|c| c - 1))).grown(REACH)
    }

    /// Their generators, always in the same order, which breaks ties.
    fn generators_near(self, region: Region) -> impl Iterator<Item = Generator> {
        self.sites_near(region).points().map(move |site| self.generator(site))
    }

    pub(crate) fn site_of(self, voxel: [i32; 3]) -> Site {
        if self.0 >= CUBE_SPACING {
            return self.cell_of(voxel);
        }
        let near = self.generators_near(Region::between(voxel, voxel));
        near.min_by_key(|generator| generator.power(voxel.into())).map_or([0; 3], |nearest| nearest.site)
    }

    /// A box around the region of a site.
    pub(crate) fn bounds_of(self, site: Site) -> Region {
        if self.0 >= CUBE_SPACING {
            return Region::new(site.map(|c| c * self.spacing()), site.map(|c| (c + 1) * self.spacing()));
        }
        // No voxel has a greater power than that to the site of its own cell, across the cell's diagonal.
        let Generator { place, weight, .. } = self.generator(site);
        let side = self.spacing() * (50 + JITTER) / 100 + 1;
        Region::between(place.into(), place.into()).grown((3 * side * side + weight).isqrt())
    }

    /// Sorts the voxels of the blocks that reach into `region` by their sites, or picks those of the site `only`.
    /// It visits bricks with some of their voxels, and larger leaves whole.
    pub(crate) fn partition(
        self,
        tree: &Octree,
        region: Region,
        only: Option<Site>,
        mut visit: impl FnMut(Site, NodeKey, Mask),
    ) {
        // Most of the box around a region is lost to the sites right beside it, which is quick to see.
        let own = only.filter(|_| self.0 < CUBE_SPACING).map(|site| self.generator(site));
        let beside = own.iter().flat_map(|own| Region::between(own.site, own.site).grown(1).points());
        let rivals: Vec<_> = beside.map(|site| self.generator(site)).collect();
        let is_lost = |key: NodeKey| {
            key.level() <= NodeKey::CELL_LEVEL
                && own.is_some_and(|own| rivals.iter().any(|rival| rival.beats(&own, key)))
        };
        let mut sorter =
            Sorter { pattern: self, only, cell: None, generators: Vec::new(), visit: &mut visit };
        tree.blocks(region, |block| match block {
            Block::Leaf(key, _) | Block::Brick(key, _) if is_lost(key) => {}
            Block::Leaf(key, _) => sorter.sort(key, Mask::FULL, region),
            Block::Brick(key, brick) => sorter.sort(key, brick.occupancy(), region),
        });
    }
}

/// Walks down the octree, and at each node drops the generators that own none of it.
struct Sorter<'a> {
    pattern: Pattern,
    only: Option<Site>,
    /// The 32³ cell that `generators` starts with the survivors of.
    cell: Option<NodeKey>,
    /// A stack, with the survivors of each node above those of its parent.
    generators: Vec<Generator>,
    visit: &'a mut dyn FnMut(Site, NodeKey, Mask),
}

impl Sorter<'_> {
    fn sort(&mut self, key: NodeKey, voxels: Mask, region: Region) {
        let is_cubic = self.pattern.0 >= CUBE_SPACING;
        if key.size() > if is_cubic { self.pattern.spacing() } else { 1 << NodeKey::CELL_LEVEL } {
            let children = key.children().into_iter().filter(|child| child.region().intersects(region));
            return children.for_each(|child| self.sort(child, voxels, region));
        }
        if is_cubic {
            return self.emit(self.pattern.cell_of(key.origin()), key, voxels);
        }
        let cell = NodeKey::containing(key.origin(), NodeKey::CELL_LEVEL);
        if self.cell.replace(cell) != Some(cell) {
            self.generators.clear();
            self.generators.extend(self.pattern.generators_near(cell.region()));
            let all = self.generators.len();
            self.push_survivors(0, cell);
            self.generators.drain(..all);
        }
        self.descend(0, key, voxels);
    }

    /// Sorts a node among the generators from `first` on.
    fn descend(&mut self, first: usize, key: NodeKey, voxels: Mask) {
        let end = self.generators.len();
        self.push_survivors(first, key);
        match self.generators[end..] {
            ref survivors if self.only.is_some_and(|only| survivors.iter().all(|g| g.site != only)) => {}
            [sole] => self.emit(sole.site, key, voxels),
            _ if key.level() > BRICK_LEVEL => {
                key.children().into_iter().for_each(|child| self.descend(end, child, voxels));
            }
            ref survivors => {
                for (site, owned) in sort_brick(survivors, key.origin().into(), &voxels) {
                    self.emit(site, key, owned);
                }
            }
        }
        self.generators.truncate(end);
    }

    /// Copies those from `first` on that the best one for the node's middle does not beat in all of it.
    fn push_survivors(&mut self, first: usize, key: NodeKey) {
        let (middle, end) = (IVec3::from(key.origin()) + key.size() / 2, self.generators.len());
        let Some(&best) = self.generators[first..].iter().min_by_key(|g| g.power(middle)) else { return };
        for index in first..end {
            if !best.beats(&self.generators[index], key) {
                self.generators.push(self.generators[index]);
            }
        }
    }

    fn emit(&mut self, site: Site, key: NodeKey, voxels: Mask) {
        if self.only.is_none_or(|only| only == site) && !voxels.is_empty() {
            (self.visit)(site, key, voxels);
        }
    }
}

/// The voxels of a brick that each generator owns.
///
/// A score is a power, less the part that all generators share, with the generator's index in its low bits. Scores are
/// whole numbers below 2²⁴, so `f32` holds them exactly, and one minimum finds the owners of several voxels at once.
fn sort_brick(generators: &[Generator], origin: IVec3, voxels: &Mask) -> Vec<(Site, Mask)> {
    const INDICES: i32 = 128;
    let mut scores = [[f32::MAX; 64]; 8];
    for (index, generator) in (0..INDICES).zip(generators) {
        let slope = ((origin - generator.place) * 2 * INDICES).as_vec3();
        let base = (generator.power(origin) * INDICES + index) as f32;
        let floor: [f32; 64] =
            std::array::from_fn(|bit| base + slope.x * (bit % 8) as f32 + slope.z * (bit / 8) as f32);
        for (y, layer) in scores.iter_mut().enumerate().filter(|(y, _)| voxels.0[*y] != 0) {
            for (best, floor) in layer.iter_mut().zip(floor) {
                let score = floor + slope.y * y as f32;
                *best = if score < *best { score } else { *best };
            }
        }
    }
    let mut owned: Vec<_> = generators.iter().map(|generator| (generator.site, Mask::EMPTY)).collect();
    for (y, layer) in scores.iter().enumerate() {
        for bit in set_bits(voxels.0[y]) {
            owned[(layer[bit] as i32 & (INDICES - 1)) as usize].1.0[y] |= 1 << bit;
        }
    }
    owned
}

#[cfg(test)]
mod tests {
    use ejecta_octree::{Ball, Id};

    use super::*;
    use crate::geometry::bits::add;

    #[test]
    fn a_partition_gives_each_voxel_once_to_the_site_with_the_least_power() {
        for (spacing, centre) in
            [(9, [-3, 20, 30_000]), (14, [0, 40, 0]), (63, [-20_000, 64, 5]), (64, [60; 3])]
        {
            let (pattern, mut tree) = (Pattern(spacing), Octree::world());
            tree.fill(&Ball::new(centre, 19), Id::new(3));
            let mut seen = FxHashSet::default();
            pattern.partition(&tree, Region::WORLD, None, |site, key, mask| {
                let voxels = key.region().points().filter(|&voxel| mask.get(voxel));
                for voxel in voxels {
                    assert!(seen.insert(voxel) && pattern.bounds_of(site).contains(voxel));
                    assert_eq!(pattern.site_of(voxel), site);
                }
            });
            assert_eq!(seen.len() as u64, tree.voxel_count());
        }
    }

    #[test]
    fn no_site_beyond_the_reach_owns_a_voxel() {
        let pattern = Pattern::FINEST;
        for voxel in Region::new([0; 3], [12; 3]).points().map(|voxel| add(voxel.map(|c| 5 * c), [-30, 0, 7]))
        {
            let far = pattern.generators_near(Region::between(voxel, voxel).grown(2 * pattern.spacing()));
            assert_eq!(far.min_by_key(|g| g.power(voxel.into())).unwrap().site, pattern.site_of(voxel));
        }
    }
}
