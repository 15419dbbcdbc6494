//! How nodes are named and described.

use std::array::from_fn;

use crate::{Direction, Id, Region};

/// A node's place and level. It names a cube of the grid, whether or not a tree is split that far.
///
/// Keys sort by level, lowest first, and then by place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeKey {
    level: u8,
    min: [i32; 3],
}

impl NodeKey {
    /// The level of an 8³ brick.
    pub const BRICK_LEVEL: u8 = 3;
    /// The level of a 32³ cell, which one mesh covers.
    pub const CELL_LEVEL: u8 = 5;
    /// The level of the one cube that holds all of [`Region::WORLD`].
    pub const MAX_LEVEL: u8 = 16;

    /// The node of `level` that holds `voxel`.
    ///
    /// # Panics
    /// If `level` is above [`MAX_LEVEL`](Self::MAX_LEVEL).
    #[inline]
    pub fn containing(voxel: [i32; 3], level: u8) -> Self {
        assert!(level <= Self::MAX_LEVEL, "no node has level {level}");
        let grid = on_grid(voxel);
        Self { level, min: from_fn(|i| (grid[i] >> level << level).wrapping_add(Region::WORLD.min[i])) }
    }

    /// The node of the 32³ cell with these coordinates, which are its lowest voxel's divided by 32.
    #[inline]
    pub fn of_cell(cell: [i32; 3]) -> Self {
        Self { level: Self::CELL_LEVEL, min: cell.map(|c| c << Self::CELL_LEVEL) }
    }

    /// The smallest node of `level` or above that holds all of `region`, which lies in the world.
    #[inline]
    pub(crate) fn enclosing(region: Region, level: u8) -> Self {
        Self::containing(region.min, common_level(region.min, region.max.map(|c| c - 1)).max(level))
    }

    /// Its lowest voxel.
    #[inline]
    pub const fn origin(self) -> [i32; 3] {
        self.min
    }

    /// 0 for a voxel, and one more for each doubling of the side.
    #[inline]
    pub const fn level(self) -> u8 {
        self.level
    }

    /// Its side, in voxels.
    #[inline]
    pub const fn size(self) -> i32 {
        1 << self.level
    }

    /// Its voxels.
    #[inline]
    pub fn region(self) -> Region {
        Region::new(self.min, self.min.map(|c| c.saturating_add(self.size())))
    }

    /// The coordinates of the 32³ cell that holds its lowest voxel.
    #[inline]
    pub fn cell(self) -> [i32; 3] {
        self.min.map(|c| c >> Self::CELL_LEVEL)
    }

    /// The node one level up.
    ///
    /// # Panics
    /// At [`MAX_LEVEL`](Self::MAX_LEVEL).
    #[inline]
    pub fn parent(self) -> Self {
        Self::containing(self.min, self.level + 1)
    }

    /// The eight nodes one level down: x fastest, then z, then y.
    ///
    /// # Panics
    /// At level 0.
    #[inline]
    pub fn children(self) -> [Self; 8] {
        assert!(self.level > 0, "a voxel has no children");
        from_fn(|index| self.child(index))
    }

    /// The node of the same size that lies next to it.
    #[inline]
    pub fn beside(self, direction: Direction) -> Self {
        Self { min: direction.step(self.min, self.size()), ..self }
    }

    /// One bit for each child that has a part in `region`, which the node itself has.
    #[inline]
    pub(crate) fn children_within(self, region: Region) -> u8 {
        let halves = |axis: usize, low: u8| {
            let middle = self.min[axis] + self.size() / 2;
            (if region.min[axis] < middle { low } else { 0 })
                | (if region.max[axis] > middle { !low } else { 0 })
        };
        halves(0, 0b0101_0101) & halves(1, 0b0000_1111) & halves(2, 0b0011_0011)
    }

    #[inline]
    pub(crate) fn child(self, index: usize) -> Self {
        let (level, index, [x, y, z]) = (self.level - 1, index as i32, self.min);
        Self {
            level,
            min: [x + ((index & 1) << level), y + ((index >> 2) << level), z + ((index >> 1 & 1) << level)],
        }
    }
}

/// A voxel's coordinates from the grid's corner. Read from the top, their bits are the path down to it.
#[inline]
pub(crate) fn on_grid(voxel: [i32; 3]) -> [i32; 3] {
    from_fn(|i| voxel[i].wrapping_sub(Region::WORLD.min[i]))
}

/// Which of its siblings the node of `level` that holds the grid point is.
#[inline]
pub(crate) fn child_index([x, y, z]: [i32; 3], level: u8) -> usize {
    ((x >> level & 1) | (z >> level & 1) << 1 | (y >> level & 1) << 2) as usize
}

/// The level of the smallest node that holds both voxels.
#[inline]
pub(crate) fn common_level(a: [i32; 3], b: [i32; 3]) -> u8 {
    let (a, b) = (on_grid(a), on_grid(b));
    32 - ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])).leading_zeros() as u8
}

/// A node of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// Its place and level.
    pub key: NodeKey,
    /// [`Id::HAS_CHILDREN`], [`Id::EMPTY`] or a palette entry.
    pub id: Id,
    /// Whether every voxel in it is solid, whatever their colours.
    pub solid: bool,
}

impl Node {
    #[inline]
    pub(crate) fn leaf(key: NodeKey, id: Id) -> Self {
        Self { key, id, solid: id.is_solid() }
    }

    #[inline]
    pub(crate) fn inner(key: NodeKey, solid: bool) -> Self {
        Self { key, id: Id::HAS_CHILDREN, solid }
    }
}
