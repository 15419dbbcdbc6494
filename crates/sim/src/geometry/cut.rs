//! A set of solid voxels of one tree, chosen before they are taken out of it.

use ejecta_octree::{
    Block, Brick, Edit, Id, IdSet, Mask, Material, Model, NodeKey, Octree, Overlap, Palette, Region, Shape,
};

use super::bits::BRICK_LEVEL;
use crate::Tally;

/// Solid voxels of a tree: what a weapon takes, or a piece that came loose.
#[derive(Clone, Default)]
pub(crate) struct Cut {
    /// Bricks with the voxels chosen in them, and larger leaves chosen whole. No voxel is chosen twice.
    blocks: Vec<(NodeKey, Mask)>,
    census: Vec<(Id, u64)>,
    bounds: Option<Region>,
}

impl Cut {
    /// The solid voxels within a shape, but for those with a spared ID.
    pub(crate) fn of_shape(tree: &Octree, shape: &impl Shape, spared: &IdSet) -> Self {
        Self::of_shapes(tree, shape, |id| (!spared.contains(id)).then_some(shape))
    }

    /// The solid voxels that lie within the shape of their own ID. `outer` holds all those shapes.
    pub(crate) fn of_shapes<'a, S: Shape + 'a>(
        tree: &Octree,
        outer: &S,
        shape_of: impl Fn(Id) -> Option<&'a S>,
    ) -> Self {
        let mut cut = Self { blocks: Vec::with_capacity(32), ..Self::default() };
        tree.blocks(outer.bounds(), |block| match block {
            Block::Leaf(key, id) => {
                if let Some(shape) = shape_of(id) {
                    cut.add_leaf_within(key, id, shape);
                }
            }
            Block::Brick(key, brick) => {
                if outer.overlap(key.region()) != Overlap::Outside {
                    cut.add_brick_within(key, brick, &shape_of);
                }
            }
        });
        cut.bounds = cut.bounds.map(|bounds| bounds.intersection(outer.bounds()));
        cut
    }

    /// The solid voxels of some masks, each given with its brick's lowest corner, no brick twice.
    pub(crate) fn from_bricks(tree: &Octree, bricks: impl IntoIterator<Item = ([i32; 3], Mask)>) -> Self {
        let mut cut = Self::default();
        for (min, mask) in bricks {
            cut.add_brick(NodeKey::containing(min, BRICK_LEVEL), tree.brick(min), mask);
        }
        cut
    }

    /// The voxels of some [`blocks`](Self::blocks), all of which `tree` holds.
    pub(crate) fn from_blocks<'a>(
        tree: &Octree,
        blocks: impl IntoIterator<Item = &'a (NodeKey, Mask)>,
    ) -> Self {
        let mut cut = Self::default();
        for &(key, mask) in blocks {
            if key.level() == BRICK_LEVEL {
                cut.add_brick(key, tree.brick(key.origin()), mask);
            } else {
                cut.add_leaf(key, tree.get(key.origin()), mask);
            }
        }
        cut
    }

    /// All the solid voxels of a tree.
    pub(crate) fn of_all(tree: &Octree) -> Self {
        let mut cut = Self::default();
        cut.add_node(tree, tree.root().key);
        cut
    }

    /// The voxels of several cuts of one tree, which have none in common.
    pub(crate) fn union<'a>(cuts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for cut in cuts {
            all.blocks.extend(&cut.blocks);
            cut.census.iter().for_each(|&(id, voxels)| all.count(id, voxels));
            all.bounds = all.bounds.into_iter().chain(cut.bounds).reduce(Region::union);
        }
        all
    }

    /// The same voxels, with each brick listed once.
    pub(crate) fn merged(mut self) -> Self {
        self.blocks.sort_unstable_by_key(|(key, _)| *key);
        self.blocks.dedup_by(|(key, voxels), (kept_key, kept)| {
            if key == kept_key {
                *kept |= *voxels;
            }
            key == kept_key
        });
        self
    }

    /// Adds all that is solid under a node.
    pub(crate) fn add_node(&mut self, tree: &Octree, node: NodeKey) {
        tree.blocks(node.region(), |block| match block {
            Block::Leaf(key, id) => self.add_leaf(key, id, Mask::FULL),
            Block::Brick(key, brick) => self.add_brick(key, brick, Mask::FULL),
        });
    }

    fn add_leaf_within(&mut self, key: NodeKey, id: Id, shape: &impl Shape) {
        match shape.overlap(key.region()) {
            Overlap::Outside => {}
            Overlap::Inside => self.add_leaf(key, id, Mask::FULL),
            Overlap::Crossing if key.level() == BRICK_LEVEL => {
                self.add_leaf(key, id, shape.mask(key.origin()))
            }
            Overlap::Crossing => {
                for child in key.children() {
                    self.add_leaf_within(child, id, shape);
                }
            }
        }
    }

    fn add_leaf(&mut self, key: NodeKey, id: Id, mask: Mask) {
        if !mask.is_empty() {
            self.count(id, u64::from(mask.count()) << (3 * (key.level() - BRICK_LEVEL)));
            self.push(key, mask, key.region());
        }
    }

    fn add_brick_within<'a, S: Shape + 'a>(
        &mut self,
        key: NodeKey,
        brick: Brick<'_>,
        shape_of: &impl Fn(Id) -> Option<&'a S>,
    ) {
        let mut taken = Mask::EMPTY;
        let mut last: Option<(&S, Mask)> = None;
        brick.for_each_id(|id, voxels| {
            let Some(shape) = shape_of(id) else { return };
            let within = match last {
                Some((same, within)) if std::ptr::eq(same, shape) => within,
                _ => last.insert((shape, shape.mask(key.origin()))).1,
            };
            self.count(id, (voxels & within).count().into());
            taken |= voxels & within;
        });
        if !taken.is_empty() {
            self.push(key, taken, key.region());
        }
    }

    fn add_brick(&mut self, key: NodeKey, brick: Brick<'_>, mask: Mask) {
        let mask = mask & brick.occupancy();
        if let Some(local) = mask.bounding_box() {
            brick.for_each_id(|id, voxels| self.count(id, (voxels & mask).count().into()));
            self.push(key, mask, local.translated(key.origin()));
        }
    }

    fn push(&mut self, key: NodeKey, mask: Mask, bounds: Region) {
        self.blocks.push((key, mask));
        self.bounds = Some(self.bounds.map_or(bounds, |old| old.union(bounds)));
    }

    fn count(&mut self, id: Id, voxels: u64) {
        match self.census.iter_mut().find(|(known, _)| *known == id) {
            Some((_, count)) => *count += voxels,
            None if voxels > 0 => self.census.push((id, voxels)),
            None => {}
        }
    }

    /// Bricks with their chosen voxels, and larger leaves with a full mask.
    pub(crate) fn blocks(&self) -> &[(NodeKey, Mask)] {
        &self.blocks
    }

    /// A box around the voxels, at most a brick too large. `None` if there are none.
    pub(crate) fn bounds(&self) -> Option<Region> {
        self.bounds
    }

    /// How many voxels there are of each ID.
    pub(crate) fn census(&self) -> &[(Id, u64)] {
        &self.census
    }

    /// The material that has the most voxels, if there are any.
    pub(crate) fn main_material(&self, palette: &Palette) -> Option<Material> {
        let mut tally = Tally::default();
        for &(id, voxels) in &self.census {
            tally.add(palette.get(id)?.material, voxels);
        }
        tally.commonest()
    }

    pub(crate) fn contains(&self, voxel: [i32; 3]) -> bool {
        self.blocks.iter().any(|(key, mask)| key.region().contains(voxel) && mask.get(voxel))
    }

    /// Whether `tree` still holds all of the voxels.
    pub(crate) fn is_within(&self, tree: &Octree) -> bool {
        self.blocks.iter().all(|&(key, mask)| match key.level() {
            BRICK_LEVEL => (mask & !tree.brick(key.origin()).occupancy()).is_empty(),
            _ => tree.node(key).is_some_and(|node| node.solid),
        })
    }

    pub(crate) fn voxel_count(&self) -> u64 {
        self.census.iter().map(|(_, count)| count).sum()
    }

    /// Takes the voxels out of the tree that they were chosen in.
    pub(crate) fn carve(&self, edit: &mut Edit<'_>) {
        let is_brick = |(key, _): &&(NodeKey, Mask)| key.level() == BRICK_LEVEL;
        edit.carve_bricks(self.blocks.iter().filter(is_brick).map(|(key, mask)| (key.origin(), mask)));
        for (key, _) in self.blocks.iter().filter(|block| !is_brick(block)) {
            edit.fill(&key.region(), Id::EMPTY);
        }
    }

    /// Visits the voxels by block and ID. `tree` must still hold them.
    pub(crate) fn for_each_id(&self, tree: &Octree, mut visit: impl FnMut(NodeKey, Id, &Mask)) {
        for &(key, mask) in &self.blocks {
            tree.brick(key.origin()).for_each_id(|id, voxels| {
                if !(voxels & mask).is_empty() {
                    visit(key, id, &(voxels & mask));
                }
            });
        }
    }

    /// A model of these voxels alone, in the same coordinates. `source` must still hold them.
    pub(crate) fn extract(&self, source: &Model) -> Model {
        let mut tree = Octree::new(self.bounds.unwrap_or(Region::WORLD));
        let mut edit = tree.edit();
        self.for_each_id(&source.tree, |key, id, mask| fill_block(&mut edit, key, mask, id));
        edit.finish();
        Model::new(tree, source.palette.clone())
    }
}

fn fill_block(edit: &mut Edit<'_>, key: NodeKey, mask: &Mask, id: Id) {
    if key.level() == BRICK_LEVEL {
        edit.fill_mask(key.origin(), mask, id);
    } else {
        edit.fill(&key.region(), id);
    }
}
