//! A rectangle of faces, in eight bytes.

use std::fmt;

use ejecta_octree::{Direction, Id};

/// For the faces along each axis: which axis their rows follow one another along, and which one a row runs along.
pub(crate) const ROWS_AND_RUNS: [(usize, usize); 3] = [(1, 2), (2, 0), (1, 0)];

/// A rectangle of faces that point one way, within one mesh.
//
// It is kept as the mesher finds it, by its last face:
// bit  0..5   5..8   8..13   16..21      24..29       32..40   40..42   48..51
//      u      lane   row     width - 1   height - 1   ID       slab     direction
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quad(u64);

impl Quad {
    pub(crate) const WIDTH_SHIFT: i32 = 16;
    pub(crate) const HEIGHT_SHIFT: i32 = 24;

    /// What all quads of one slab and direction share.
    #[inline(always)]
    pub(crate) fn template(direction: Direction, slab: usize) -> Self {
        Self((direction.index() as u64) << 48 | (slab as u64) << 40)
    }

    /// `last_face` is `256·row + 32·lane + u`, and the quad reaches back from it by `left` faces and `up` rows.
    #[inline(always)]
    pub(crate) fn placed(self, last_face: u32, left: u32, up: u32, id: u32) -> Self {
        Self(
            self.0
                | u64::from(last_face | left << Self::WIDTH_SHIFT | up << Self::HEIGHT_SHIFT)
                | u64::from(id) << 32,
        )
    }

    /// The bits from the ID up.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn high_half(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    fn field(self, shift: u32, bits: u32) -> u8 {
        (self.0 >> shift & ((1 << bits) - 1)) as u8
    }

    /// Puts a length along the normal, the rows and the runs in x, y, z order.
    #[inline]
    fn in_space(self, normal: u8, rows: u8, runs: u8) -> [u8; 3] {
        match self.direction().axis() {
            0 => [normal, rows, runs],
            1 => [runs, normal, rows],
            _ => [runs, rows, normal],
        }
    }

    /// The way that it faces.
    #[inline]
    pub fn direction(self) -> Direction {
        Direction::ALL[usize::from(self.field(48, 3))]
    }

    /// The ID of its voxels. In [`Mode::Textured`](crate::Mode::Textured) it means nothing.
    #[inline]
    pub fn id(self) -> Id {
        Id::new(self.field(32, 8))
    }

    /// The lowest of the voxels whose faces it covers, within the mesh.
    #[inline]
    pub fn min(self) -> [u8; 3] {
        let plane = 8 * self.field(40, 2) + self.field(5, 3);
        self.in_space(plane, self.field(8, 5) - self.field(24, 5), self.field(0, 5) - self.field(16, 5))
    }

    /// The size of the box of those voxels, which is 1 along the normal.
    #[inline]
    pub fn size(self) -> [u8; 3] {
        self.in_space(1, self.field(24, 5) + 1, self.field(16, 5) + 1)
    }

    /// How many faces it covers.
    #[inline]
    pub fn area(self) -> u32 {
        u32::from(self.field(16, 5) + 1) * u32::from(self.field(24, 5) + 1)
    }

    /// Its corners within the mesh, counter-clockwise as seen from outside.
    pub fn corners(self) -> [[u8; 3]; 4] {
        let (direction, size, mut first) = (self.direction(), self.size(), self.min());
        let axis = direction.axis();
        first[axis] += u8::from(direction.is_positive());
        let (next, after) = ((axis + 1) % 3, (axis + 2) % 3);
        let (along, across) = if direction.is_positive() { (next, after) } else { (after, next) };
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(a, b)| {
            let mut corner = first;
            corner[along] += a * size[along];
            corner[across] += b * size[across];
            corner
        })
    }
}

impl fmt::Debug for Quad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?} at {:?}, {:?}", self.direction(), self.size(), self.min(), self.id())
    }
}
