//! A quick proof of support: most of what borders a crater stands on what is straight below it.

use ejecta_octree::{Cursor, Mask, NodeKey, Octree, Place, Region};

use crate::geometry::bits::{BRICK, flood, widen};

/// The survey visits every brick of its window, so it pays only for small cuts.
const MAX_BRICKS: usize = 512;

/// The bricks around a cut, with the voxels that are held from within their own column of bricks.
#[derive(Default)]
pub(super) struct Columns {
    /// The lowest corner of the window, in bricks.
    origin: [i32; 3],
    /// The size of the window in bricks, or zero if it was too large.
    size: [usize; 3],
    /// Held voxels, then the other solid ones. Y runs fastest, then x.
    bricks: Vec<(Mask, Option<Mask>)>,
    /// Round the solid voxels of the window that are not known to be held.
    doubt: Option<Region>,
}

impl Columns {
    pub(super) fn survey(tree: &Octree, window: Region) -> Self {
        let window = window.intersection(Region::WORLD);
        let origin = window.min.map(|min| min >> 3);
        let size: [usize; 3] = std::array::from_fn(|a| (((window.max[a] - 1) >> 3) - origin[a] + 1) as usize);
        let count = size.iter().product();
        if count > MAX_BRICKS {
            return Self { doubt: Some(window), ..Self::default() };
        }
        let mut columns = Self { origin, size, bricks: Vec::with_capacity(count), doubt: None };
        let (mut cursor, mut stack) = (tree.cursor(), Vec::with_capacity(8));
        let mut grounded = None;
        for z in 0..size[2] as i32 {
            for x in 0..size[0] as i32 {
                let foot = [origin[0] + x, origin[1], origin[2] + z].map(|brick| brick * BRICK);
                let under = footing(&mut cursor, foot, &mut stack, &mut grounded);
                columns.climb(&mut cursor, foot, under, window);
            }
        }
        columns
    }

    /// Surveys one column. `under` is the held voxels of the layer below `foot`.
    fn climb(&mut self, cursor: &mut Cursor<'_>, foot: [i32; 3], mut under: u64, window: Region) {
        for y in 0..self.size[1] as i32 {
            let (solid, held) = match cursor.locate([foot[0], foot[1] + y * BRICK, foot[2]]) {
                Place::Empty => (Mask::EMPTY, Mask::EMPTY),
                Place::Solid(_) => (Mask::FULL, if under == 0 { Mask::EMPTY } else { Mask::FULL }),
                Place::Mixed(solid) => (solid, held_by(under, &solid)),
            };
            under = held.0[7];
            let doubtful = Some(solid ^ held).filter(|doubtful| !doubtful.is_empty());
            if let Some(bounds) = doubtful.and_then(|doubtful| doubtful.bounding_box()) {
                let bounds = bounds.translated([foot[0], foot[1] + y * BRICK, foot[2]]);
                let near = Some(bounds.intersection(window)).filter(|near| !near.is_empty());
                self.doubt = near.into_iter().chain(self.doubt).reduce(Region::union);
            }
            self.bricks.push((held, doubtful));
        }
    }

    /// Where in the window a solid voxel may not be held, if anywhere.
    pub(super) fn doubt(&self) -> Option<Region> {
        self.doubt
    }

    /// Whether any of these voxels is known to be held.
    pub(super) fn holds(&self, brick_min: [i32; 3], voxels: &Mask) -> bool {
        self.get(brick_min).is_some_and(|(held, _)| !(*held & *voxels).is_empty())
    }

    /// The voxels of a brick that may be solid and not held.
    #[inline]
    pub(super) fn doubtful(&self, brick_min: [i32; 3]) -> Option<Mask> {
        self.get(brick_min).map_or(Some(Mask::FULL), |(_, doubtful)| *doubtful)
    }

    #[inline]
    fn get(&self, brick_min: [i32; 3]) -> Option<&(Mask, Option<Mask>)> {
        let [x, y, z]: [usize; 3] = std::array::from_fn(|a| ((brick_min[a] >> 3) - self.origin[a]) as usize);
        let is_inside = x < self.size[0] && y < self.size[1] && z < self.size[2];
        is_inside.then(|| &self.bricks[(z * self.size[0] + x) * self.size[1] + y])
    }
}

/// The voxels of the layer under `foot` that their column of bricks joins to the ground. `grounded` is a solid
/// node that an earlier column found to stand on solid nodes all the way down, where a neighbour can stop.
fn footing(
    cursor: &mut Cursor<'_>,
    foot: [i32; 3],
    stack: &mut Vec<Mask>,
    grounded: &mut Option<NodeKey>,
) -> u64 {
    stack.clear();
    let (mut y, mut largest) = (foot[1], None);
    while y > 0 {
        match cursor.locate([foot[0], y - 1, foot[2]]) {
            Place::Empty => return 0,
            Place::Solid(node) => {
                largest = largest.filter(|largest: &NodeKey| largest.level() >= node.level()).or(Some(node));
                if !stack.last().is_some_and(Mask::is_full) {
                    stack.push(Mask::FULL);
                }
                y = if *grounded == Some(node) { 0 } else { node.origin()[1] };
            }
            Place::Mixed(solid) => {
                stack.push(solid);
                largest = None;
                y -= BRICK;
            }
        }
    }
    *grounded = largest.or(*grounded);
    stack.iter().rev().fold(u64::MAX, |under, solid| held_by(under, solid).0[7])
}

/// The voxels of a brick that are joined to the held voxels of the layer under it.
fn held_by(under: u64, solid: &Mask) -> Mask {
    // Most voxels have another right beneath them, which takes one operation a layer to see.
    let mut carried = widen(under);
    let standing = Mask(solid.0.map(|layer| {
        carried &= layer;
        carried
    }));
    if (standing ^ *solid).is_empty() { standing } else { flood(standing, solid) }
}
