//! The unit of breaking, as plain data: what a model's shards are, how strong, and what shape they collide as.
//!
//! A [`Pattern`] of convex regions lies over each model. A [`Shard`] is a connected part of the voxels in one region,
//! and [`Shards`] is the graph of those that touch. The pass that breaks them is [`fracture`](crate::fracture).

mod collider;
mod cracks;
pub(crate) mod cuboids;
mod pattern;
mod polytope;
pub(crate) mod strength;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ejecta_octree::{Block, Mask, Material, Model, NodeKey, Region};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::collider::{Collider, with_surface};
pub(crate) use self::cracks::{Condition, CrackJournal, Cracks};
pub(crate) use self::pattern::{Pattern, REGION_BUDGET, Site};
pub(crate) use self::strength::{LOAD_SECONDS, is_ductile, thickness};
use crate::geometry::bits::{BRICK_LEVEL, add, components, spill};
use crate::geometry::{Cut, DisjointSets};
use crate::parallel;

/// How many parts one thread looks for the neighbours of at a time.
const RUN: usize = 1024;

/// The unit of breaking: voxels of one region of a [`Pattern`] that touch by face, edge or corner.
pub(crate) struct Shard {
    pub site: Site,
    pub voxels: Cut,
    pub bounds: Region,
    /// The material of most of its voxels.
    pub material: Material,
    /// A cache, which the dynamics fill when the shard first takes part in a step.
    pub collider: OnceLock<Collider>,
}

/// Shards are shared, so that a body keeps those which damage has not touched, with their colliders.
#[derive(Clone, Default)]
pub(crate) struct Shards {
    all: Vec<Arc<Shard>>,
    /// Pairs of indices into `all`.
    bonds: Vec<[u32; 2]>,
}

/// Voxels of one brick that are connected within it, or a larger leaf.
#[derive(Clone, Copy)]
struct Part {
    key: NodeKey,
    mask: Mask,
    owner: Owner,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// A shard that is yet to be made.
    New(Site),
    /// The shard with this index.
    Kept(u32),
}

impl Shard {
    /// `None` if there are no voxels.
    fn new(site: Site, voxels: Cut, model: &Model) -> Option<Arc<Self>> {
        let (bounds, material) = (voxels.bounds()?, voxels.main_material(&model.palette)?);
        Some(Arc::new(Self { site, voxels, bounds, material, collider: OnceLock::new() }))
    }
}

impl Shards {
    /// A connected model as one shard.
    pub(crate) fn single(model: &Model) -> Self {
        Self {
            all: Shard::new([0; 3], Cut::of_all(&model.tree), model).into_iter().collect(),
            bonds: Vec::new(),
        }
    }

    /// The shards of a model that lies within `bounds`.
    pub(crate) fn of(model: &Model, bounds: Region, pattern: Pattern) -> Self {
        // No node that a partition visits is wider than a slab, so each lies in one.
        let width = (pattern.spacing() as u32).next_power_of_two().max(1 << NodeKey::CELL_LEVEL) as i32;
        let slabs: Vec<_> = (bounds.min[0] & -width..bounds.max[0]).step_by(width as usize).collect();
        let parts = parallel::map(&slabs, 2, |&x| {
            let (mut slab, mut parts) = (bounds, Vec::new());
            (slab.min[0], slab.max[0]) = (x, x + width);
            pattern
                .partition(&model.tree, slab, None, |site, key, mask| add_parts(&mut parts, site, key, mask));
            parts
        });
        Self::default().with_parts(parts.concat(), model)
    }

    /// Those of one region, among the voxels that `keep` leaves of each block.
    pub(crate) fn of_site(
        model: &Model,
        pattern: Pattern,
        site: Site,
        mut keep: impl FnMut(NodeKey, Mask) -> Mask,
    ) -> Self {
        let mut parts = Vec::new();
        pattern.partition(&model.tree, pattern.bounds_of(site), Some(site), |site, key, mask| {
            add_parts(&mut parts, site, key, keep(key, mask));
        });
        Self::default().with_parts(parts, model)
    }

    pub(crate) fn all(&self) -> &[Arc<Shard>] {
        &self.all
    }

    /// The graph after `cut` was taken out, which left `model`. Only the shards that it touched are made again.
    pub(crate) fn after_cut(&self, cut: &Cut, model: &Model) -> Self {
        let Some(bounds) = cut.bounds() else { return self.subgraph(|_| true) };
        let is_touched =
            |shard: &Arc<Shard>| shard.bounds.intersects(bounds) && !shard.voxels.is_within(&model.tree);
        let touched: Vec<_> = self.all.iter().map(is_touched).collect();

        let mut parts = Vec::new();
        for (shard, _) in self.all.iter().zip(&touched).filter(|(_, is_touched)| **is_touched) {
            for &(old, mask) in shard.voxels.blocks() {
                model.tree.blocks(old.region(), |block| match block {
                    Block::Leaf(key, _) if key.level() > old.level() => {
                        add_parts(&mut parts, shard.site, old, mask)
                    }
                    Block::Leaf(key, _) => add_parts(&mut parts, shard.site, key, mask),
                    Block::Brick(key, brick) => {
                        add_parts(&mut parts, shard.site, key, mask & brick.occupancy())
                    }
                });
            }
        }
        let mut is_neighbour = vec![false; self.all.len()];
        for [a, b] in self.bonds.iter().map(|bond| bond.map(|end| end as usize)) {
            is_neighbour[a] |= touched[b];
            is_neighbour[b] |= touched[a];
        }
        let kept = (0..self.all.len()).filter(|&old| !touched[old]);
        for (index, old) in (0..).zip(kept).filter(|&(_, old)| is_neighbour[old]) {
            let blocks = self.all[old].voxels.blocks().iter();
            parts.extend(blocks.map(|&(key, mask)| Part { key, mask, owner: Owner::Kept(index) }));
        }
        self.subgraph(|index| !touched[index]).with_parts(parts, model)
    }

    /// The shards with the chosen indices, in the same order, and the bonds among them.
    fn subgraph(&self, is_chosen: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self::default();
        let mut renumber = |(index, shard): (usize, &Arc<Shard>)| {
            is_chosen(index).then(|| {
                graph.all.push(shard.clone());
                graph.all.len() as u32 - 1
            })
        };
        let indices: Vec<_> = self.all.iter().enumerate().map(&mut renumber).collect();
        let bonds =
            self.bonds.iter().filter_map(|&[a, b]| Some([indices[a as usize]?, indices[b as usize]?]));
        Self { bonds: bonds.collect(), ..graph }
    }

    /// The connected components that are left when the broken shards lose their bonds.
    pub(crate) fn split(&self, is_broken: impl Fn(&Arc<Shard>) -> bool) -> Vec<Self> {
        let is_broken: Vec<_> = self.all.iter().map(is_broken).collect();
        let bonds = || self.bonds.iter().filter(|bond| !bond.iter().any(|&end| is_broken[end as usize]));
        let mut sets = DisjointSets::new(self.all.len());
        bonds().for_each(|&[a, b]| sets.join(a as usize, b as usize));

        // For each shard, its component and its index there.
        let (mut pieces, mut places) =
            (Vec::<Self>::new(), Vec::<(usize, u32)>::with_capacity(self.all.len()));
        for (index, shard) in self.all.iter().enumerate() {
            let piece = places.get(sets.find(index)).map_or(pieces.len(), |&(piece, _)| piece);
            pieces.resize_with(pieces.len().max(piece + 1), Self::default);
            places.push((piece, pieces[piece].all.len() as u32));
            pieces[piece].all.push(shard.clone());
        }
        for bond in bonds() {
            pieces[places[bond[0] as usize].0].bonds.push(bond.map(|end| places[end as usize].1));
        }
        pieces
    }

    pub(crate) fn voxel_count(&self) -> u64 {
        self.all.iter().map(|shard| shard.voxels.voxel_count()).sum()
    }

    pub(crate) fn bounds(&self) -> Option<Region> {
        self.all.iter().map(|shard| shard.bounds).reduce(Region::union)
    }

    /// The voxels of all the shards.
    pub(crate) fn voxels(&self) -> Cut {
        Cut::union(self.all.iter().map(|shard| &shard.voxels))
    }

    /// Joins the new parts into shards, and bonds those to each other and to the kept ones.
    fn with_parts(mut self, mut parts: Vec<Part>, model: &Model) -> Self {
        parts.sort_by_cached_key(|part| {
            (NodeKey::containing(part.key.origin(), NodeKey::CELL_LEVEL), part.key)
        });
        let (mut sets, mut touching) = (DisjointSets::new(parts.len()), Vec::new());
        for [a, b] in touching_parts(&parts) {
            match (parts[a].owner, parts[b].owner) {
                (Owner::New(ours), Owner::New(theirs)) if ours == theirs => sets.join(a, b),
                _ => touching.push([a, b]),
            }
        }

        let (mut blocks, mut shard_of) = (Vec::<(Site, Vec<_>)>::new(), Vec::with_capacity(parts.len()));
        for (index, part) in parts.iter().enumerate() {
            shard_of.push(match part.owner {
                Owner::Kept(shard) => shard,
                Owner::New(site) => {
                    let shard = shard_of.get(sets.find(index)).copied().unwrap_or_else(|| {
                        blocks.push((site, Vec::new()));
                        (self.all.len() + blocks.len() - 1) as u32
                    });
                    blocks[shard as usize - self.all.len()].1.push((part.key, part.mask));
                    shard
                }
            });
        }
        self.all.extend(parallel::map(&blocks, 32, |(site, blocks)| {
            Shard::new(*site, Cut::from_blocks(&model.tree, blocks), model).expect("a part has voxels")
        }));

        let mut known = FxHashSet::default();
        let bonds = touching.into_iter().map(|pair| pair.map(|part| shard_of[part]));
        self.bonds.extend(bonds.filter(|&[a, b]| known.insert([a.min(b), a.max(b)])));
        self
    }
}

fn add_parts(parts: &mut Vec<Part>, site: Site, key: NodeKey, voxels: Mask) {
    parts.extend(components(voxels).map(|mask| Part { key, mask, owner: Owner::New(site) }));
}

/// The pairs of parts that touch, unless both are kept. Parts of one node must be together.
///
/// Each part looks for neighbours that are as large as itself or larger, which takes a lookup for each size.
fn touching_parts(parts: &[Part]) -> impl Iterator<Item = [usize; 2]> {
    let (mut nodes, mut levels) = (FxHashMap::<NodeKey, Range<usize>>::default(), 0_u32);
    for (index, part) in parts.iter().enumerate() {
        nodes.entry(part.key).or_insert(index..index).end += 1;
        levels |= 1 << part.key.level();
    }
    let add_pairs = |index: usize, pairs: &mut Vec<[usize; 2]>| {
        let part = &parts[index];
        let is_kept = matches!(part.owner, Owner::Kept(_));
        let mut probe = |offset: [i32; 3], voxels: &Mask| {
            let place = add(part.key.origin(), offset);
            if !Region::WORLD.contains(place) {
                return;
            }
            for level in ejecta_octree::layout::set_bits(levels >> part.key.level() << part.key.level()) {
                let is_same_size = level as u8 == part.key.level();
                for other in nodes.get(&NodeKey::containing(place, level as u8)).cloned().unwrap_or_default()
                {
                    let is_wanted = (!is_same_size || other > index)
                        && !(is_kept && matches!(parts[other].owner, Owner::Kept(_)));
                    if is_wanted && !(parts[other].mask & *voxels).is_empty() {
                        pairs.push([index, other]);
                    }
                }
            }
        };
        if part.key.level() == BRICK_LEVEL {
            spill(&part.mask, probe);
        } else {
            let steps = Region::between([-1; 3], [1; 3]).points();
            steps.for_each(|step| probe(step.map(|c| c * part.key.size()), &Mask::FULL));
        }
    };
    let runs: Vec<_> = (0..parts.len()).step_by(RUN).collect();
    let pairs = parallel::map(&runs, 1, |&first| {
        let mut pairs = Vec::new();
        (first..parts.len().min(first + RUN)).for_each(|index| add_pairs(index, &mut pairs));
        pairs
    });
    pairs.into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use ejecta_octree::{Ball, Entry, IdSet};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    type Voxel = [i32; 3];

    /// Compares with a flood fill of each region, voxel by voxel.
    fn check(shards: &Shards, model: &Model, sites: &BTreeMap<Voxel, Site>) {
        let mut owners = FxHashMap::default();
        for (index, shard) in (0_u32..).zip(shards.all()) {
            for (key, mask) in shard.voxels.blocks() {
                for voxel in key.region().points().filter(|&voxel| mask.get(voxel)) {
                    assert!(model.tree.get(voxel).is_solid() && sites[&voxel] == shard.site);
                    assert!(owners.insert(voxel, index).is_none());
                }
            }
        }
        assert_eq!(owners.len() as u64, model.tree.voxel_count());
        let (mut bonds, mut seen, mut fills) = (BTreeSet::new(), FxHashSet::default(), 0);
        for &seed in owners.keys() {
            let mut stack = Vec::from_iter(seen.insert(seed).then_some(seed));
            fills += stack.len();
            while let Some(voxel) = stack.pop() {
                for next in Region::between(voxel, voxel).grown(1).points() {
                    match (owners[&voxel], owners.get(&next)) {
                        (a, Some(&b)) if a == b => stack.extend(seen.insert(next).then_some(next)),
                        (a, Some(&b)) => {
                            assert_ne!(shards.all[a as usize].site, shards.all[b as usize].site);
                            bonds.insert([a.min(b), a.max(b)]);
                        }
                        _ => {}
                    }
                }
            }
        }
        assert_eq!(fills, shards.all().len());
        assert_eq!(bonds, shards.bonds.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect());
    }

    #[test]
    fn shards_and_bonds_are_those_of_a_flood_fill_before_and_after_cuts() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        for spacing in [9, 20, 64] {
            let (pattern, mut model) = (Pattern::with_spacing(spacing).unwrap(), Model::default());
            let stone = model.palette.add(Entry::new([9; 3], Material::Stone)).unwrap();
            let bounds = Region::new([-19, 48, -3], [50, 67, 17]);
            model.tree.fill(&bounds, stone);
            let sites = bounds.points().map(|voxel| (voxel, pattern.site_of(voxel))).collect();
            let mut shards = Shards::of(&model, bounds, pattern);
            for _ in 0..5 {
                check(&shards, &model, &sites);
                let centre = [0, 1, 2].map(|axis| random.random_range(bounds.min[axis]..bounds.max[axis]));
                let cut =
                    Cut::of_shape(&model.tree, &Ball::new(centre, random.random_range(3..14)), &IdSet::new());
                cut.carve(&mut model.tree.edit());
                shards = shards.after_cut(&cut, &model);
            }
        }
    }
}
