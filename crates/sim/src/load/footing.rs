//! Tells the mass of the land, which is taken as a fixed support, from what stands on it.

use ejecta_octree::{Mask, NodeKey, Octree};
use rustc_hash::FxHashMap;

use crate::bits::{BRICK, BRICK_LEVEL};

/// How far above buried rock a brick still counts as the land's skin.
const SKIN: i32 = 3 * BRICK;

/// Answers for the bricks of one tree, each named by its lowest corner.
pub(super) struct Footing<'a> {
    tree: &'a Octree,
    /// By a brick's x and z.
    solid_heights: FxHashMap<[i32; 2], i32>,
    buried_heights: FxHashMap<[i32; 2], i32>,
}

impl<'a> Footing<'a> {
    pub(super) fn new(tree: &'a Octree) -> Self {
        Self { tree, solid_heights: FxHashMap::default(), buried_heights: FxHashMap::default() }
    }

    /// Whether the brick and the four beside it are solid all the way down to the ground. The core of a block
    /// that stands on pillars is not.
    pub(super) fn is_buried(&mut self, [x, y, z]: [i32; 3]) -> bool {
        y < self.buried_height([x, z])
    }

    /// Whether the brick is so near the ground or buried rock that it passes no load sideways.
    pub(super) fn is_seated(&mut self, [x, y, z]: [i32; 3]) -> bool {
        y == 0 || (1..).contains(&self.buried_height([x, z])) && y < self.buried_height([x, z]) + SKIN
    }

    /// Whether some of these voxels of a brick stand on an unbroken column, which is no longer than the land's skin
    /// is thick, and ends on the ground or on buried rock.
    pub(super) fn rests_on_land(&mut self, [x, y, z]: [i32; 3], voxels: &Mask) -> bool {
        let base = self.buried_height([x, z]);
        let unbroken = |columns: u64, y| {
            self.tree
                .brick([x, y, z])
                .occupancy()
                .0
                .into_iter()
                .fold(columns, |columns, layer| columns & layer)
        };
        y <= base + SKIN && (base..y).step_by(BRICK as usize).fold(voxels.0[0], unbroken) != 0
    }

    fn buried_height(&mut self, [x, z]: [i32; 2]) -> i32 {
        if let Some(&height) = self.buried_heights.get(&[x, z]) {
            return height;
        }
        let columns = [[x, z], [x - BRICK, z], [x + BRICK, z], [x, z - BRICK], [x, z + BRICK]];
        let lower = |height: i32, column| if height == 0 { 0 } else { height.min(self.solid_height(column)) };
        let height = columns.into_iter().fold(i32::MAX, lower);
        self.buried_heights.insert([x, z], height);
        height
    }

    /// How high a column of wholly solid bricks stands on the ground.
    fn solid_height(&mut self, [x, z]: [i32; 2]) -> i32 {
        *self.solid_heights.entry([x, z]).or_insert_with(|| {
            let mut height = 0;
            for level in [NodeKey::CELL_LEVEL, BRICK_LEVEL] {
                let solid_at =
                    |y| self.tree.node(NodeKey::containing([x, y, z], level)).filter(|node| node.solid);
                while let Some(node) =
                    (height < self.tree.bounds().max[1]).then(|| solid_at(height)).flatten()
                {
                    height = node.key.region().max[1];
                }
            }
            height
        })
    }
}
