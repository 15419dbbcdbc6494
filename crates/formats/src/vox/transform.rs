//! The 48 orientations of a cube, with a translation, acting on whole cells.

use ejecta_octree::NodeKey;

/// Maps a point p to R·p + t, where row i of R holds `sign[i]` in column `column[i]`.
///
/// A translation is the sum of at most a few hundred `i32`s, so nothing here overflows.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    column: [u8; 3],
    sign: [i8; 3],
    translation: [i64; 3],
}

impl Transform {
    pub(super) const IDENTITY: Self = Self { column: [0, 1, 2], sign: [1; 3], translation: [0; 3] };

    /// From the file's axes to ours: (x, y, z) → (x, z, −y).
    pub(super) const Z_UP_TO_Y_UP: Self = Self { column: [0, 2, 1], sign: [1, 1, -1], translation: [0; 3] };

    /// Decodes a rotation byte, unless it is not one of the 48.
    ///
    /// ```text
    /// bit   7   6       5       4       3 2              1 0
    ///       0   −row 2  −row 1  −row 0  row 1's column   row 0's column
    /// ```
    pub(super) fn from_byte(byte: u8) -> Option<Self> {
        let (first, second) = (byte & 3, byte >> 2 & 3);
        (byte < 128 && first < 3 && second < 3 && first != second).then(|| Self {
            column: [first, second, 3 - first - second],
            sign: [4, 5, 6].map(|bit| if byte >> bit & 1 == 1 { -1 } else { 1 }),
            translation: [0; 3],
        })
    }

    /// This, followed by a move.
    pub(super) fn moved(self, offset: [i64; 3]) -> Self {
        Self { translation: [0, 1, 2].map(|i| self.translation[i] + offset[i]), ..self }
    }

    /// `child` first, then this.
    pub(super) fn after(self, child: Self) -> Self {
        Self {
            column: self.column.map(|j| child.column[usize::from(j)]),
            sign: [0, 1, 2].map(|i| self.sign[i] * child.sign[usize::from(self.column[i])]),
            translation: [0, 1, 2].map(|i| {
                self.translation[i] + i64::from(self.sign[i]) * child.translation[usize::from(self.column[i])]
            }),
        }
    }

    /// The cell that a cell's centre lands in. Along a negated axis, ⌊−(c + ½)⌋ is −c − 1, which is `!c`.
    #[inline]
    pub(super) fn cell(&self, cell: [i64; 3]) -> [i64; 3] {
        let row = |i: usize| {
            let c = cell[usize::from(self.column[i])];
            self.translation[i] + if self.sign[i] < 0 { !c } else { c }
        };
        [row(0), row(1), row(2)]
    }
}

/// The box around some cells, both corners included. It starts empty.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) min: [i64; 3],
    pub(super) max: [i64; 3],
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: [i64::MAX; 3], max: [i64::MIN; 3] }
    }
}

impl Bounds {
    #[inline]
    pub(super) fn include(&mut self, cell: [i64; 3]) {
        for (axis, c) in cell.into_iter().enumerate() {
            self.min[axis] = self.min[axis].min(c);
            self.max[axis] = self.max[axis].max(c);
        }
    }

    /// How many of the world's 32³ cells it reaches into. It is not empty, and lies within the world.
    pub(super) fn meshes(self) -> u64 {
        let cell = |c: i64| c >> NodeKey::CELL_LEVEL;
        (0..3).map(|axis| cell(self.max[axis]).abs_diff(cell(self.min[axis])) + 1).product()
    }

    /// Grows to hold `other`, which is not empty, once that is transformed.
    pub(super) fn include_transformed(&mut self, other: Self, transform: Transform) {
        self.include(transform.cell(other.min));
        self.include(transform.cell(other.max));
    }
}
