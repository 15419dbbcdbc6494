//! What an edit reports: the meshes that it made stale, and how it reshaped the tree.

use crate::mask::{LOW_X, set_bits};
use crate::{Direction, Mask, NodeKey, Region};

/// A 32³ cell whose mesh an edit may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChangedMesh {
    /// The cell's lowest voxel, divided by 32.
    pub cell: [i32; 3],
    /// Four bits for each axis.
    slabs: u16,
}

impl ChangedMesh {
    const ALL_SLABS: u16 = 0xFFF;

    /// Where the faces that point along `axis` may have changed: bit `i` stands for the voxels `8i..8i + 8` of the
    /// cell along that axis.
    #[doc(hidden)]
    #[inline]
    pub fn slabs(&self, axis: usize) -> u8 {
        (self.slabs >> (4 * axis) & 0xF) as u8
    }
}

/// How an edit reshaped the tree, counted down to single voxels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Nodes that were given children.
    pub splits: u64,
    /// Nodes that lost theirs.
    pub merges: u64,
}

/// What an edit did.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    meshes: Vec<ChangedMesh>,
    pub(crate) counts: Option<Counts>,
}

impl Changes {
    /// The cells in which a voxel changed, and those that such a voxel touches, each once.
    pub fn meshes(&self) -> &[ChangedMesh] {
        &self.meshes
    }

    /// Whether no voxel changed.
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty()
    }

    /// The splits and merges, if the edit was [counted](crate::Octree::counted_edit).
    pub fn counts(&self) -> Option<Counts> {
        self.counts
    }

    /// Adds what a later edit did.
    pub fn merge(&mut self, later: Self) {
        let add = |a: Counts, b: Counts| Counts { splits: a.splits + b.splits, merges: a.merges + b.merges };
        self.counts = self.counts.into_iter().chain(later.counts).reduce(add);
        if self.meshes.is_empty() {
            self.meshes = later.meshes;
        } else if !later.meshes.is_empty() {
            self.meshes.extend(later.meshes);
            self.tidy();
        }
    }

    /// Joining before the list grows keeps a long edit from holding an entry for each of its steps.
    #[cold]
    fn make_room(&mut self, may_repeat: bool) {
        if may_repeat {
            self.tidy();
        }
        self.meshes.reserve(self.meshes.len().max(32));
    }

    /// Sorts the cells, and joins the entries of each.
    fn tidy(&mut self) {
        self.meshes.sort_by_key(|mesh| mesh.cell);
        self.meshes.dedup_by(|next, kept| {
            let same = next.cell == kept.cell;
            if same {
                kept.slabs |= next.slabs;
            }
            same
        });
    }
}

/// The changes of an edit in progress.
pub(crate) struct Marks {
    pub(crate) changes: Changes,
    /// One more than the place in the list of the last cell with these three low bits of each coordinate. An edit
    /// of up to 255 cells, at most eight across, always finds its earlier entry here, and needs no sorting.
    recent: [u8; 512],
    may_repeat: bool,
}

impl Marks {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { changes: Changes::default(), recent: [0; 512], may_repeat: false }
    }

    #[inline]
    pub(crate) fn take(&mut self) -> Changes {
        if self.may_repeat {
            self.changes.tidy();
        }
        std::mem::take(&mut self.changes)
    }

    /// Whether a cell is new cannot be guessed, so it is added in any case and dropped again if it was there.
    #[inline(always)]
    fn push(&mut self, cell: [i32; 3], slabs: u16) {
        if self.changes.meshes.len() == self.changes.meshes.capacity() {
            self.changes.make_room(self.may_repeat);
        }
        let recent = &mut self.recent[((cell[0] & 7) | (cell[1] & 7) << 3 | (cell[2] & 7) << 6) as usize];
        let (end, meshes) = (self.changes.meshes.len(), &mut self.changes.meshes);
        meshes.push(ChangedMesh { cell, slabs });
        let mut place = usize::from(*recent).wrapping_sub(1).min(end);
        if (0..3).any(|axis| meshes[place].cell[axis] != cell[axis]) {
            (place, self.may_repeat) = (end, true);
        }
        meshes[place].slabs |= slabs;
        meshes.truncate(end + usize::from(place == end));
        *recent = (place + 1).min(usize::from(u8::MAX)) as u8;
    }

    /// Marks the slab of the next cell that faces `cell`.
    #[inline(always)]
    fn push_beside(&mut self, cell: [i32; 3], direction: Direction, bounds: Region) {
        let (axis, beside) = (direction.axis(), direction.step(cell, 1));
        if (bounds.min[axis] >> NodeKey::CELL_LEVEL..=(bounds.max[axis] - 1) >> NodeKey::CELL_LEVEL)
            .contains(&beside[axis])
        {
            self.push(beside, (if direction.is_positive() { 0b0001 } else { 0b1000 }) << (4 * axis));
        }
    }

    /// Marks what changing some voxels of a cell makes stale.
    #[inline]
    pub(crate) fn mark_cell(&mut self, cell: [i32; 3], touched: &Touched, bounds: Region) {
        let (mut slabs, mut sides) = (0, 0);
        for axis in 0..3 {
            let reach = touched.reach(axis);
            slabs |= ((reach.any | reach.low >> 1 | reach.high << 1) & 0xF) << (4 * axis);
            sides |= (reach.high >> 3 | (reach.low & 1) << 1) << (2 * axis);
        }
        for side in set_bits(sides) {
            self.push_beside(cell, Direction::ALL[side], bounds);
        }
        self.push(cell, slabs);
    }

    /// Marks what replacing a cell, or a larger leaf with another, makes stale: only its outer cells can have faces.
    pub(crate) fn mark_node(&mut self, key: NodeKey, bounds: Region) {
        let cells = Region::new([0; 3], [key.size() >> NodeKey::CELL_LEVEL; 3]).translated(key.cell());
        for direction in Direction::ALL {
            for cell in cells.side(direction).points() {
                self.push(cell, ChangedMesh::ALL_SLABS);
                self.push_beside(cell, direction, bounds);
            }
        }
    }
}

/// Where in one cell voxels changed.
#[derive(Default)]
pub(crate) struct Touched {
    bricks: u64,
    /// The union of the changed voxels' layers, for each slab of bricks along x and along z.
    along_x: [u64; 4],
    along_z: [u64; 4],
    /// The union of their lowest and of their highest layers, for each slab along y.
    along_y: [[u64; 2]; 4],
    /// Bricks that count as changed throughout.
    whole: u64,
}

/// One bit for each slab of bricks along an axis that changed at all, in its lowest layer, and in its highest.
struct Reach {
    any: u16,
    low: u16,
    high: u16,
}

impl Touched {
    #[inline]
    pub(crate) fn of(brick: usize, changed: &Mask) -> Self {
        let mut touched = Self::default();
        touched.add(brick, changed);
        touched
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, brick: usize, changed: &Mask) {
        let footprint = changed.footprint();
        self.bricks |= u64::from(footprint != 0) << brick;
        self.along_x[brick & 3] |= footprint;
        self.along_z[brick >> 2 & 3] |= footprint;
        self.along_y[brick >> 4 & 3][0] |= changed.0[0];
        self.along_y[brick >> 4 & 3][1] |= changed.0[7];
    }

    /// Takes these bricks as changed throughout.
    #[inline]
    pub(crate) fn add_whole(&mut self, bricks: u64) {
        self.bricks |= bricks;
        self.whole |= bricks;
    }

    /// One bit for each brick that changed.
    #[inline]
    pub(crate) fn bricks(&self) -> u64 {
        self.bricks
    }

    #[inline(always)]
    fn reach(&self, axis: usize) -> Reach {
        // Folding the other two axes away leaves one bit for each slab, and a product gathers those that lie apart.
        let slabs = |bricks: u64| {
            let fold = |bits: u64, near: u32| (bits | bits >> near) | (bits | bits >> near) >> (2 * near);
            let gathered = match axis {
                0 => fold(fold(bricks, 16), 4),
                1 => {
                    (fold(fold(bricks, 4), 1) & 0x0001_0001_0001_0001).wrapping_mul(0x0001_0002_0004_0008)
                        >> 48
                }
                _ => ((fold(fold(bricks, 16), 1) & 0x1111) * 0x1248) >> 12,
            };
            gathered as u16 & 0xF
        };
        let whole = slabs(self.whole);
        let mut reach = Reach { any: slabs(self.bricks), low: whole, high: whole };
        for slab in 0..4 {
            let [low, high] = match axis {
                0 => [self.along_x[slab] & LOW_X, self.along_x[slab] & LOW_X << 7],
                1 => self.along_y[slab],
                _ => [self.along_z[slab] & 0xFF, self.along_z[slab] >> 56],
            };
            reach.low |= u16::from(low != 0) << slab;
            reach.high |= u16::from(high != 0) << slab;
        }
        reach
    }
}
