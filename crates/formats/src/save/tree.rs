//! A tree as three streams of bytes, each of one kind, which compress better apart than mixed.
//!
//! `nodes` has a byte for each node, depth first, down to bricks: its ID, or [`SAME`]. For each brick that has
//! children, `ids` has the number of its solid IDs and then those IDs, and `masks` has its solid voxels and then a
//! mask for each bit of a voxel's place in that list.

use std::borrow::Cow;

use ejecta_octree::{Brick, Direction, Edit, Id, Mask, NodeKey, Octree, Palette, Region};
use serde::{Deserialize, Serialize, Serializer};

/// A cell that is as it is in the tree that this one was written against. No live node has this ID.
const SAME: Id = Id::DETACHED;

/// When it is read, its streams stay in the bytes of their section.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedTree<'a> {
    bounds: [[i32; 3]; 2],
    root_level: u8,
    #[serde(borrow, serialize_with = "in_one_piece")]
    nodes: Cow<'a, [u8]>,
    #[serde(borrow, serialize_with = "in_one_piece")]
    ids: Cow<'a, [u8]>,
    #[serde(borrow, serialize_with = "in_one_piece")]
    masks: Cow<'a, [u8]>,
}

/// Serde would write a stream a byte at a time.
fn in_one_piece<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl PackedTree<'_> {
    /// Packs `tree`, leaving out the cells that it has in common with `base`.
    pub(super) fn new(tree: &Octree, base: Option<&Octree>) -> Self {
        let (bounds, root_level) = (tree.bounds(), tree.root().key.level());
        let base = base.filter(|base| base.bounds() == bounds);
        let mut packed = Self {
            bounds: [bounds.min, bounds.max],
            root_level,
            nodes: Cow::default(),
            ids: Cow::default(),
            masks: Cow::default(),
        };
        tree.walk(|node| {
            let (key, is_split) = (node.key, node.id == Id::HAS_CHILDREN);
            let is_cell = key.level() == NodeKey::CELL_LEVEL;
            if is_split && is_cell && base.is_some_and(|base| base.cell(key.cell()) == tree.cell(key.cell()))
            {
                packed.nodes.to_mut().push(SAME.get());
                return false;
            }
            packed.nodes.to_mut().push(node.id.get());
            if is_split && key.level() == NodeKey::BRICK_LEVEL {
                packed.push_brick(tree.brick(key.origin()));
            }
            key.level() > NodeKey::BRICK_LEVEL
        });
        packed
    }

    fn push_brick(&mut self, brick: Brick<'_>) {
        let mut parts = Vec::new();
        brick.for_each_id(|id, voxels| parts.push((id.get(), voxels)));
        parts.sort_unstable_by_key(|&(id, _)| id);
        self.ids.to_mut().push(parts.len() as u8);
        self.ids.to_mut().extend(parts.iter().map(|&(id, _)| id));
        self.push_mask(brick.occupancy());
        for bit in 0..bits_for(parts.len()) {
            let with_bit = parts.iter().enumerate().filter(|(place, _)| place >> bit & 1 == 1);
            self.push_mask(with_bit.fold(Mask::EMPTY, |mask, (_, &(_, voxels))| mask | voxels));
        }
    }

    fn push_mask(&mut self, mask: Mask) {
        self.masks.to_mut().extend_from_slice(to_changes(mask).0.map(u64::to_le_bytes).as_flattened());
    }

    /// How many 32³ cells with children unpacking would make. A stream that is no tree counts as far as it is one.
    pub(super) fn split_cells(&self) -> u64 {
        fn count(nodes: &mut &[u8], level: u8) -> u64 {
            let is_split = nodes.split_off_first() == Some(&Id::HAS_CHILDREN.get());
            if !is_split || level <= NodeKey::BRICK_LEVEL {
                return 0;
            }
            u64::from(level == NodeKey::CELL_LEVEL) + (0..8).map(|_| count(nodes, level - 1)).sum::<u64>()
        }
        count(&mut &self.nodes[..], self.root_level.min(NodeKey::MAX_LEVEL))
    }

    /// The tree, which shares with `base` the cells that were left out. `None` if the streams are not a tree whose
    /// IDs are all in `palette`.
    pub(super) fn unpack(&self, palette: &Palette, base: Option<&Octree>) -> Option<Octree> {
        let bounds = Region::new(self.bounds[0], self.bounds[1]);
        if bounds.is_empty() || !Region::WORLD.encloses(bounds) {
            return None;
        }
        let base = base.filter(|base| base.bounds() == bounds);
        let mut tree = base.cloned().unwrap_or_else(|| Octree::new(bounds));
        let root = Some(tree.root().key).filter(|root| root.level() == self.root_level)?;
        let (nodes, ids, masks) = (&self.nodes[..], &self.ids[..], &self.masks[..]);
        let mut reader = Reader { edit: tree.edit(), palette, has_base: base.is_some(), nodes, ids, masks };
        reader.node(root)?;
        let is_whole = reader.nodes.is_empty() && reader.ids.is_empty() && reader.masks.is_empty();
        drop(reader);
        is_whole.then_some(tree)
    }
}

struct Reader<'a> {
    edit: Edit<'a>,
    palette: &'a Palette,
    has_base: bool,
    nodes: &'a [u8],
    ids: &'a [u8],
    masks: &'a [u8],
}

impl Reader<'_> {
    fn node(&mut self, key: NodeKey) -> Option<()> {
        match Id::new(*self.nodes.split_off_first()?) {
            Id::HAS_CHILDREN if key.level() == NodeKey::BRICK_LEVEL => self.brick(key)?,
            Id::HAS_CHILDREN => key.children().into_iter().try_for_each(|child| self.node(child))?,
            SAME if self.has_base => {}
            Id::EMPTY if !self.has_base => {}
            Id::EMPTY => self.edit.fill(&key.region(), Id::EMPTY),
            // A leaf that the bounds cut would cost its whole surface, for one byte.
            id if self.palette.get(id).is_some() && self.edit.bounds().encloses(key.region()) => {
                self.edit.fill(&key.region(), id);
            }
            _ => return None,
        }
        Some(())
    }

    fn brick(&mut self, key: NodeKey) -> Option<()> {
        let count = usize::from(*self.ids.split_off_first()?);
        let ids = self.ids.split_off(..count)?;
        let mut unclaimed = self.mask()?;
        let mut planes = [Mask::EMPTY; 8];
        let planes = &mut planes[..bits_for(count)];
        for plane in planes.iter_mut() {
            *plane = self.mask()?;
        }
        let mut voxels = [Id::EMPTY; 512];
        for (place, id) in ids.iter().map(|&id| Id::new(id)).enumerate() {
            self.palette.get(id)?;
            let matching = |(bit, &plane): (usize, &Mask)| if place >> bit & 1 == 1 { plane } else { !plane };
            let own = planes.iter().enumerate().map(matching).fold(unclaimed, |own, plane| own & plane);
            own.points().for_each(|[x, y, z]| voxels[(64 * y + 8 * z + x) as usize] = id);
            unclaimed ^= own;
        }
        self.edit.set_brick(key.origin(), &voxels);
        unclaimed.is_empty().then_some(())
    }

    fn mask(&mut self) -> Option<Mask> {
        let (words, _) = self.masks.split_off(..size_of::<Mask>())?.as_chunks();
        Some(from_changes(Mask(std::array::from_fn(|y| u64::from_le_bytes(words[y])))))
    }
}

/// About how many meshes a tree needs: one for each cell with children, and for each open side of a solid cell.
///
/// One byte of a file can be a leaf with millions of those.
pub(crate) fn meshes(tree: &Octree) -> u64 {
    let mut meshes = 0;
    tree.walk(|node| {
        let levels_above_cells = node.key.level() - NodeKey::CELL_LEVEL;
        if node.id.is_solid() {
            let is_open =
                |&way: &Direction| tree.neighbour(node.key, way).node().is_none_or(|node| !node.solid);
            meshes += (Direction::ALL.into_iter().filter(is_open).count() as u64) << (2 * levels_above_cells);
        }
        meshes += u64::from(node.id == Id::HAS_CHILDREN && levels_above_cells == 0);
        levels_above_cells > 0
    });
    meshes
}

/// How many bits tell `count` things apart.
fn bits_for(count: usize) -> usize {
    count.next_power_of_two().ilog2() as usize
}

/// Keeps only where each layer differs from the one below. Ground and walls then leave mostly zeros.
fn to_changes(Mask(layers): Mask) -> Mask {
    Mask(std::array::from_fn(|y| if y == 0 { layers[0] } else { layers[y] ^ layers[y - 1] }))
}

fn from_changes(Mask(mut layers): Mask) -> Mask {
    (1..8).for_each(|y| layers[y] ^= layers[y - 1]);
    Mask(layers)
}
