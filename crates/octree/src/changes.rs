//! What an edit reports: the meshes that it made stale, and how it reshaped the tree.

use crate::mask::LOW_X;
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
    /// The cells in which a voxel changed, and those that such a voxel touches: each once, sorted.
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

    /// Sorts the cells, and joins the entries of each.
    pub(crate) fn tidy(&mut self) {
        self.meshes
            .sort_by_key(|mesh| mesh.cell.iter().fold(0_u64, |key, &c| key << 16 | (c + 0x8000) as u64));
        self.meshes.dedup_by(|next, kept| {
            let same = next.cell == kept.cell;
            if same {
                kept.slabs |= next.slabs;
            }
            same
        });
    }

    #[inline]
    fn push(&mut self, cell: [i32; 3], slabs: u16) {
        // Joining before the list grows keeps an edit of many small steps from holding an entry for each.
        if self.meshes.len() == self.meshes.capacity() {
            self.tidy();
            self.meshes.reserve(self.meshes.len().max(32));
        }
        self.meshes.push(ChangedMesh { cell, slabs });
    }

    /// Marks the slab of the next cell that faces `cell`.
    #[inline]
    fn push_beside(&mut self, cell: [i32; 3], direction: Direction, bounds: Region) {
        let beside = direction.step(cell, 1);
        if bounds.intersects(NodeKey::of_cell(beside).region()) {
            self.push(
                beside,
                (if direction.is_positive() { 0b0001 } else { 0b1000 }) << (4 * direction.axis()),
            );
        }
    }

    /// Marks what changing some voxels of a cell makes stale.
    #[inline]
    pub(crate) fn mark_cell(&mut self, cell: [i32; 3], touched: &Touched, bounds: Region) {
        let mut slabs = 0;
        for (axis, reach) in touched.reach().into_iter().enumerate() {
            slabs |= ((reach.any | reach.low >> 1 | reach.high << 1) & 0xF) << (4 * axis);
            if reach.low & 0b0001 != 0 {
                self.push_beside(cell, Direction::along(axis, false), bounds);
            }
            if reach.high & 0b1000 != 0 {
                self.push_beside(cell, Direction::along(axis, true), bounds);
            }
        }
        self.push(cell, slabs);
    }

    /// Marks what replacing a cell, or a larger leaf with another, makes stale: only its outer cells can have faces.
    pub(crate) fn mark_node(&mut self, key: NodeKey, bounds: Region) {
        let cells = Region::new([0; 3], [key.size() >> NodeKey::CELL_LEVEL; 3]).translated(key.cell());
        for direction in Direction::ALL {
            let (axis, mut side) = (direction.axis(), cells);
            if direction.is_positive() {
                side.min[axis] = side.max[axis] - 1;
            } else {
                side.max[axis] = side.min[axis] + 1;
            }
            for cell in side.points() {
                self.push(cell, ChangedMesh::ALL_SLABS);
                self.push_beside(cell, direction, bounds);
            }
        }
    }
}

/// Where in one cell voxels changed, as seen along each axis.
#[derive(Default)]
pub(crate) struct Touched {
    /// The footprints of the changes, for each slab along x and along z.
    along_x: [u64; 4],
    along_z: [u64; 4],
    along_y: Reach,
}

/// One bit for each slab of bricks along an axis.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// A voxel in it changed.
    any: u16,
    /// One in its lowest layer did, which the slab below touches.
    low: u16,
    /// One in its highest layer did.
    high: u16,
}

impl Touched {
    #[inline]
    pub(crate) fn of(brick: usize, changed: &Mask) -> Self {
        let mut touched = Self::default();
        touched.add(brick, changed);
        touched
    }

    #[inline]
    pub(crate) fn add(&mut self, brick: usize, changed: &Mask) {
        let footprint = changed.footprint();
        self.along_x[brick & 3] |= footprint;
        self.along_z[brick >> 2 & 3] |= footprint;
        self.along_y.any |= u16::from(footprint != 0) << (brick >> 4);
        self.along_y.low |= u16::from(changed.0[0] != 0) << (brick >> 4);
        self.along_y.high |= u16::from(changed.0[7] != 0) << (brick >> 4);
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.along_y.any == 0
    }

    #[inline]
    fn reach(&self) -> [Reach; 3] {
        let slabs = |footprints: &[u64; 4], part: u64| {
            (0..4).fold(0, |bits, i| bits | u16::from(footprints[i] & part != 0) << i)
        };
        let reach = |footprints: &[u64; 4], low: u64, high: u64| Reach {
            any: slabs(footprints, u64::MAX),
            low: slabs(footprints, low),
            high: slabs(footprints, high),
        };
        [reach(&self.along_x, LOW_X, LOW_X << 7), self.along_y, reach(&self.along_z, 0xFF, 0xFF << 56)]
    }
}
