//! A tree seen as parts that touch, discovered as a search reaches them.

use ejecta_octree::{Block, Cursor, IdSet, Mask, NodeKey, Octree, Place, Region, Shape};
use rustc_hash::FxHashMap;

use crate::geometry::Cut;
use crate::geometry::bits::{
    BRICK, BRICK_LEVEL, add, flood, layer, lowest_voxel, spill, spill_to_solids, widen,
};

pub(super) type PartIndex = usize;

/// Ends a list of parts, or stands for no mask.
const NONE: u32 = u32::MAX;
/// Around a larger node, walking the tree is quicker than asking for each brick.
const MAX_PROBED_LEVEL: u8 = 5;

/// Voxels that are all joined: a piece of a brick, or a wholly solid node with a full mask.
pub(super) struct Part {
    pub key: NodeKey,
    pub mask: Mask,
    /// The part of the same brick that was found before this one.
    earlier: u32,
}

/// What is known of one brick.
#[derive(Clone, Copy)]
enum Known {
    Nothing,
    Empty,
    /// It lies in this part.
    Solid(u32),
    Mixed {
        /// The solid voxels that no part has yet, as an index into `Graph::unclaimed`.
        unclaimed: u32,
        /// The part found last.
        latest: u32,
    },
}

pub(super) struct Graph<'a> {
    tree: &'a Octree,
    cursor: Cursor<'a>,
    parts: Vec<Part>,
    /// 64 for each 32³ cell that has been looked at, from the index that `cells` gives.
    bricks: Vec<Known>,
    cells: FxHashMap<u64, usize>,
    /// The entry of `cells` that was used last, which is nearly always the next one wanted.
    last_cell: (u64, usize),
    unclaimed: Vec<Mask>,
    solids: FxHashMap<NodeKey, u32>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(tree: &'a Octree) -> Self {
        Self {
            tree,
            cursor: tree.cursor(),
            parts: Vec::with_capacity(12),
            bricks: Vec::new(),
            cells: FxHashMap::default(),
            last_cell: (u64::MAX, 0),
            unclaimed: Vec::with_capacity(12),
            solids: FxHashMap::default(),
        }
    }

    pub(super) fn part(&self, index: PartIndex) -> &Part {
        &self.parts[index]
    }

    /// The parts that touch a cut, each once. Those not `within` a region may be left out, and `wanted` may narrow
    /// that to some voxels of a brick, or to none.
    pub(super) fn beside(
        &mut self,
        cut: &Cut,
        within: Region,
        wanted: impl Fn([i32; 3]) -> Option<Mask>,
    ) -> Vec<PartIndex> {
        let mut found = Vec::new();
        let near = within.grown(1);
        for (key, mask) in cut.blocks().iter().filter(|(key, _)| key.region().intersects(near)) {
            if key.level() > BRICK_LEVEL {
                self.within(key.region().grown(1), &mut |part| found.push(part));
                continue;
            }
            spill(mask, |offset, touching| {
                let brick = add(key.origin(), offset);
                if let Some(probe) = wanted(brick).map(|wanted| wanted & *touching).filter(|p| !p.is_empty())
                {
                    self.meeting(brick, &probe, &mut |part| found.push(part));
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Finds the parts that touch this one in one brick straight below it.
    pub(super) fn below(&mut self, index: PartIndex, found: &mut impl FnMut(PartIndex)) {
        let Part { key, mask, .. } = self.parts[index];
        if mask.0[0] != 0 {
            self.meeting(add(key.origin(), [0, -BRICK, 0]), &layer(7, widen(mask.0[0])), found);
        }
    }

    /// Finds all parts that touch this one. Some may come twice, and so may the part itself.
    pub(super) fn around(&mut self, index: PartIndex, found: &mut impl FnMut(PartIndex)) {
        let Part { key, mask, .. } = self.parts[index];
        let reach = key.region().grown(1);
        if key.level() > MAX_PROBED_LEVEL {
            self.within(reach, found);
        } else if key.level() > BRICK_LEVEL {
            let bricks = Region::new([-1; 3], [key.size() / BRICK + 1; 3]).points();
            for brick in bricks.map(|brick| add(key.origin(), brick.map(|c| c * BRICK))) {
                if !key.region().contains(brick) {
                    self.meeting(brick, &reach.mask(brick), found);
                }
            }
        } else {
            spill_to_solids(&mask, |offset, touching| {
                offset != [0; 3] && self.meeting(add(key.origin(), offset), touching, found)
            });
        }
    }

    /// Finds the parts with a voxel in a region.
    pub(super) fn within(&mut self, region: Region, found: &mut impl FnMut(PartIndex)) {
        self.tree.walk(|node| {
            if !node.key.region().intersects(region) {
                return false;
            }
            if node.key.level() == BRICK_LEVEL {
                self.meeting(node.key.origin(), &region.mask(node.key.origin()), found);
            } else if node.solid {
                found(self.solid_part(node.key) as usize);
            }
            !node.solid && node.key.level() > BRICK_LEVEL
        });
    }

    /// Whether a part has a voxel with one of these IDs.
    pub(super) fn contains(&self, index: PartIndex, ids: &IdSet) -> bool {
        let part = &self.parts[index];
        if part.key.level() <= NodeKey::CELL_LEVEL && !self.tree.cell(part.key.cell()).may_hold(ids) {
            return false;
        }
        let mut any = false;
        self.tree.blocks(part.key.region(), |block| {
            any |= match block {
                Block::Leaf(_, id) => ids.contains(id),
                Block::Brick(_, brick) => !(brick.select(ids) & part.mask).is_empty(),
            };
        });
        any
    }

    pub(super) fn voxel_count(&self, members: &[PartIndex]) -> u64 {
        let count = |part: &Part| u64::from(part.mask.count()) << (3 * (part.key.level() - BRICK_LEVEL));
        members.iter().map(|&index| count(&self.parts[index])).sum()
    }

    /// The voxels of some parts.
    pub(super) fn cut_of(&self, mut members: Vec<PartIndex>) -> Cut {
        // Going cell by cell makes everything that is done with the cut quicker.
        members.sort_by_cached_key(|&index| slot_of(self.parts[index].key.origin()));
        let mut nodes = Vec::new();
        let same_brick = members.chunk_by(|&a, &b| self.parts[a].key == self.parts[b].key);
        let bricks = same_brick.filter_map(|parts| {
            let key = self.parts[parts[0]].key;
            if key.level() > BRICK_LEVEL {
                nodes.push(key);
                return None;
            }
            Some((key.origin(), parts.iter().fold(Mask::EMPTY, |all, &index| all | self.parts[index].mask)))
        });
        let mut cut = Cut::from_bricks(self.tree, bricks);
        nodes.into_iter().for_each(|key| cut.add_node(self.tree, key));
        cut
    }

    /// Finds the parts of one brick that have a voxel in `probe`, which is not empty. Returns
    /// whether the brick is wholly solid.
    #[inline(always)]
    fn meeting(&mut self, brick_min: [i32; 3], probe: &Mask, found: &mut impl FnMut(PartIndex)) -> bool {
        let (cell, brick) = slot_of(brick_min);
        if self.last_cell.0 != cell {
            self.enter(cell);
        }
        let slot = self.last_cell.1 + brick;
        if let Known::Nothing = self.bricks[slot] {
            self.bricks[slot] = self.look_up(brick_min);
        }
        match self.bricks[slot] {
            Known::Nothing | Known::Empty => {}
            Known::Solid(part) => found(part as usize),
            Known::Mixed { unclaimed, latest } => {
                let mut next = if unclaimed == NONE { latest } else { self.claim(slot, brick_min, probe) };
                while let Some(part) = self.parts.get(next as usize) {
                    if !(part.mask & *probe).is_empty() {
                        found(next as usize);
                    }
                    next = part.earlier;
                }
            }
        }
        matches!(self.bricks[slot], Known::Solid(_))
    }

    fn enter(&mut self, cell: u64) {
        let first = *self.cells.entry(cell).or_insert_with(|| {
            self.bricks.extend([Known::Nothing; 64]);
            self.bricks.len() - 64
        });
        self.last_cell = (cell, first);
    }

    fn look_up(&mut self, brick_min: [i32; 3]) -> Known {
        match self.cursor.locate(brick_min) {
            Place::Empty => Known::Empty,
            Place::Solid(key) => Known::Solid(self.solid_part(key)),
            Place::Mixed(solid) => {
                self.unclaimed.push(solid);
                Known::Mixed { unclaimed: self.unclaimed.len() as u32 - 1, latest: NONE }
            }
        }
    }

    /// Makes parts of a brick's unclaimed voxels that `probe` meets, and returns its latest part.
    fn claim(&mut self, slot: usize, brick_min: [i32; 3], probe: &Mask) -> u32 {
        let Known::Mixed { unclaimed, latest } = &mut self.bricks[slot] else { return NONE };
        let rest = &mut self.unclaimed[*unclaimed as usize];
        while !(*rest & *probe).is_empty() {
            let mask = flood(lowest_voxel(&(*rest & *probe)), rest);
            *rest ^= mask;
            let earlier = std::mem::replace(latest, self.parts.len() as u32);
            self.parts.push(Part { key: NodeKey::containing(brick_min, BRICK_LEVEL), mask, earlier });
        }
        if rest.is_empty() {
            *unclaimed = NONE;
        }
        *latest
    }

    fn solid_part(&mut self, key: NodeKey) -> u32 {
        let mut add = || {
            self.parts.push(Part { key, mask: Mask::FULL, earlier: NONE });
            self.parts.len() as u32 - 1
        };
        // Only a node of several bricks can be looked up twice.
        if key.level() == BRICK_LEVEL { add() } else { *self.solids.entry(key).or_insert_with(add) }
    }
}

/// A brick's cell as one number, and its index within that cell.
#[inline(always)]
fn slot_of([x, y, z]: [i32; 3]) -> (u64, usize) {
    let field = |c: i32| u64::from((c >> 5) as u16);
    (
        field(x) | field(z) << 16 | field(y) << 32,
        (x >> 3 & 3 | (z >> 3 & 3) << 2 | (y >> 3 & 3) << 4) as usize,
    )
}
