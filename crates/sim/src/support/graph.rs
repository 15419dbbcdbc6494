//! A tree seen as parts that touch, discovered as a search reaches them.

use std::collections::hash_map::Entry;

use ejecta_octree::{Block, Cursor, IdSet, Mask, NodeKey, Octree, Place, Region, Shape};
use rustc_hash::FxHashMap;

use crate::bits::{BRICK_LEVEL, add, flood, layer, lowest_voxel, spill, widen};
use crate::cut::Cut;

pub(super) type PartIndex = usize;

/// Voxels that are all joined: a piece of a brick, or a wholly solid node with a full mask.
pub(super) struct Part {
    pub key: NodeKey,
    pub mask: Mask,
    /// The part of the same brick that was found before this one.
    earlier: Option<u32>,
}

/// What is known of one brick.
#[derive(Clone, Copy)]
struct Cell {
    /// The solid voxels that no part has yet, as an index into `Graph::unclaimed`.
    unclaimed: Option<u32>,
    latest: Option<u32>,
}

pub(super) struct Graph<'a> {
    tree: &'a Octree,
    cursor: Cursor<'a>,
    parts: Vec<Part>,
    cells: FxHashMap<[i32; 3], Cell>,
    unclaimed: Vec<Mask>,
    solids: FxHashMap<NodeKey, u32>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(tree: &'a Octree) -> Self {
        Self {
            tree,
            cursor: tree.cursor(),
            parts: Vec::with_capacity(12),
            cells: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            unclaimed: Vec::new(),
            solids: FxHashMap::default(),
        }
    }

    /// How many parts have been found.
    pub(super) fn len(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn part(&self, index: PartIndex) -> &Part {
        &self.parts[index]
    }

    /// The parts that touch a cut, each once. Those that touch it only outside the voxels that
    /// `wanted` gives for a brick may be left out.
    pub(super) fn beside(&mut self, cut: &Cut, wanted: impl Fn([i32; 3]) -> Mask) -> Vec<PartIndex> {
        let mut found = Vec::new();
        for (key, mask) in cut.blocks() {
            if key.level() > BRICK_LEVEL {
                self.within(key.region().grown(1), &mut found);
                continue;
            }
            spill(mask, |offset, touching| {
                let brick = add(key.origin(), offset);
                let probe = *touching & wanted(brick);
                if !probe.is_empty() {
                    self.meeting(brick, &probe, &mut found);
                }
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Finds the parts that touch this one in one brick straight below it.
    pub(super) fn below(&mut self, index: PartIndex, found: &mut Vec<PartIndex>) {
        let Part { key, mask, .. } = self.parts[index];
        if mask.0[0] != 0 {
            self.meeting(add(key.origin(), [0, -8, 0]), &layer(7, widen(mask.0[0])), found);
        }
    }

    /// Finds all parts that touch this one. Some may come twice, and so may the part itself.
    pub(super) fn around(&mut self, index: PartIndex, found: &mut Vec<PartIndex>) {
        let Part { key, mask, .. } = self.parts[index];
        if key.level() > BRICK_LEVEL {
            return self.within(key.region().grown(1), found);
        }
        spill(&mask, |offset, touching| {
            if offset != [0; 3] {
                self.meeting(add(key.origin(), offset), touching, found);
            }
        });
    }

    /// Whether a part has a voxel with one of these IDs.
    pub(super) fn contains(&self, index: PartIndex, ids: &IdSet) -> bool {
        let part = &self.parts[index];
        let mut any = false;
        self.tree.blocks(part.key.region(), |block| {
            any |= match block {
                Block::Leaf(_, id) => ids.contains(id),
                Block::Brick(_, brick) => !(brick.select(ids) & part.mask).is_empty(),
            };
        });
        any
    }

    /// The voxels of some parts.
    pub(super) fn cut_of(&self, mut members: Vec<PartIndex>) -> Cut {
        members.sort_unstable_by_key(|&index| self.parts[index].key);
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

    /// Finds the parts with a voxel in a region.
    fn within(&mut self, region: Region, found: &mut Vec<PartIndex>) {
        self.tree.walk(|node| {
            if !node.key.region().intersects(region) {
                return false;
            }
            if node.solid {
                found.push(solid_part(&mut self.solids, &mut self.parts, node.key) as usize);
            } else if node.key.level() == BRICK_LEVEL {
                self.meeting(node.key.origin(), &region.mask(node.key.origin()), found);
            }
            !node.solid && node.key.level() > BRICK_LEVEL
        });
    }

    /// Finds the parts of one brick that have a voxel in `probe`.
    fn meeting(&mut self, brick_min: [i32; 3], probe: &Mask, found: &mut Vec<PartIndex>) {
        let cell = match self.cells.entry(brick_min) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match self.cursor.locate(brick_min) {
                Place::Empty => Cell { unclaimed: None, latest: None },
                Place::Solid(key) => {
                    Cell { unclaimed: None, latest: Some(solid_part(&mut self.solids, &mut self.parts, key)) }
                }
                Place::Mixed(solid) => {
                    self.unclaimed.push(solid);
                    Cell { unclaimed: Some(self.unclaimed.len() as u32 - 1), latest: None }
                }
            }),
        };
        let mut next = cell.latest;
        while let Some(index) = next {
            let part = &self.parts[index as usize];
            if !(part.mask & *probe).is_empty() {
                found.push(index as usize);
            }
            next = part.earlier;
        }
        let Some(slot) = cell.unclaimed else { return };
        let unclaimed = &mut self.unclaimed[slot as usize];
        while !(*unclaimed & *probe).is_empty() {
            let mask = flood(lowest_voxel(&(*unclaimed & *probe)), unclaimed);
            *unclaimed ^= mask;
            found.push(self.parts.len());
            let earlier = cell.latest.replace(self.parts.len() as u32);
            self.parts.push(Part { key: NodeKey::containing(brick_min, BRICK_LEVEL), mask, earlier });
        }
        if unclaimed.is_empty() {
            cell.unclaimed = None;
        }
    }
}

fn solid_part(solids: &mut FxHashMap<NodeKey, u32>, parts: &mut Vec<Part>, key: NodeKey) -> u32 {
    *solids.entry(key).or_insert_with(|| {
        parts.push(Part { key, mask: Mask::FULL, earlier: None });
        parts.len() as u32 - 1
    })
}
