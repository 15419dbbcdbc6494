//! Tells the mass of the land, which is taken as a fixed support, from what stands on it.

use ejecta_octree::{Direction, IdSet, Mask, NodeKey, Octree};
use rustc_hash::FxHashMap;

use crate::geometry::bits::{BRICK, BRICK_LEVEL, across, flood};

/// How far above buried rock a brick still counts as the land's skin.
const SKIN: i32 = 3 * BRICK;
/// So many bricks from buried rock, by contacts of half a brick's side or more, a brick is still bedded in it.
const BEDDING_STEPS: u8 = 4;
const BROAD: u32 = 32;
/// A layer of a brick is land if this many of its 64 voxels are solid. A wall has fewer.
const NEARLY_SOLID: u32 = 56;

/// Answers for the bricks of one tree, each named by its lowest corner.
pub(crate) struct Land<'a> {
    tree: &'a Octree,
    /// The height of solid land, by a brick's x and z.
    solid_heights: FxHashMap<[i32; 2], i32>,
    buried_heights: FxHashMap<[i32; 2], i32>,
    /// The last answer of [`Self::is_bedded`] for each brick and number of steps, and the voxels that it was for.
    bedded: FxHashMap<([i32; 3], u8), (Mask, bool)>,
}

impl<'a> Land<'a> {
    pub(crate) fn new(tree: &'a Octree) -> Self {
        let (solid_heights, buried_heights, bedded) = Default::default();
        Self { tree, solid_heights, buried_heights, bedded }
    }

    /// Whether the brick and the four beside it are solid all the way down to the ground. The core of a block
    /// that stands on pillars is not.
    pub(crate) fn is_buried(&mut self, [x, y, z]: [i32; 3]) -> bool {
        y < self.buried_height([x, z])
    }

    /// Whether the brick is so near the ground or buried rock that it passes no load sideways.
    pub(crate) fn is_seated(&mut self, [x, y, z]: [i32; 3]) -> bool {
        y == 0 || (1..).contains(&self.buried_height([x, z])) && y < self.buried_height([x, z]) + SKIN
    }

    /// Whether some of these voxels of a brick stand on an unbroken column, which is no longer than the land's skin
    /// is thick, and ends on the ground or on buried rock.
    pub(crate) fn rests_on_land(&mut self, [x, y, z]: [i32; 3], voxels: &Mask) -> bool {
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

    /// How many bricks lie between these voxels of a brick and buried rock, if they are bedded in it as all of a cliff
    /// or a crater's rim is: by a short chain of broad contacts, down or sideways.
    pub(crate) fn bedding(&mut self, brick: [i32; 3], voxels: &Mask) -> Option<u8> {
        (0..=BEDDING_STEPS).find(|&steps| self.meets_bedded_rock(brick, voxels, 1, steps))
    }

    /// Whether these voxels have `faces` or more in common with some, below or beside, that are bedded within `steps`.
    fn meets_bedded_rock(&mut self, brick: [i32; 3], voxels: &Mask, faces: u32, steps: u8) -> bool {
        [Direction::NegY, Direction::PosX, Direction::NegX, Direction::PosZ, Direction::NegZ].into_iter().any(
            |side| {
                let next = side.step(brick, BRICK);
                let solid = self.tree.brick(next).occupancy();
                let met = across(voxels, side) & solid;
                met.count() >= faces
                    && (self.is_buried(next) || steps > 0 && self.is_bedded(next, met, &solid, steps))
            },
        )
    }

    /// Whether what is joined to `met`, among the `solid` voxels of a brick, is bedded within `steps`.
    fn is_bedded(&mut self, brick: [i32; 3], met: Mask, solid: &Mask, steps: u8) -> bool {
        let known = self.bedded.get(&(brick, steps));
        if let Some((_, found)) = known.filter(|(joined, _)| (met & !*joined).is_empty()) {
            return *found;
        }
        let joined = if solid.is_full() { *solid } else { flood(met, solid) };
        let found = self.meets_bedded_rock(brick, &joined, BROAD, steps - 1);
        self.bedded.insert((brick, steps), (joined, found));
        found
    }

    /// The voxels of a brick that are terrain, which no impact breaks: what is buried, the layers of the skin that are
    /// nearly solid, the lowest brick's height of what stands squarely on those, and soil.
    pub(crate) fn terrain(&mut self, [x, y, z]: [i32; 3], soil: &IdSet) -> Mask {
        let base = self.buried_height([x, z]);
        if y < base || y > base + SKIN {
            return if y < base { Mask::FULL } else { Mask::EMPTY };
        }
        let (mut terrain, mut columns, mut stub) = (self.tree.brick([x, y, z]).select(soil), u64::MAX, 0);
        let layers =
            (base..=y).step_by(BRICK as usize).flat_map(|y| self.tree.brick([x, y, z]).occupancy().0);
        for (height, layer) in (base..).zip(layers) {
            stub += i32::from(stub > 0 || layer.count_ones() < NEARLY_SOLID);
            columns = if stub > 0 { columns & layer } else { layer };
            if height >= y && stub <= BRICK {
                terrain.0[(height - y) as usize] |= columns;
            }
        }
        terrain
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
