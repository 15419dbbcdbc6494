//! A rectangle of faces, in eight bytes.

use std::fmt;

use ejecta_octree::{Direction, Id};

/// A rectangle of faces that point one way, within one mesh.
//
// byte  0  1  2   3           4  5  6   7
//       min       direction   size      ID
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Quad(pub(crate) [u32; 2]);

impl Quad {
    /// The way that it faces.
    #[inline]
    pub fn direction(self) -> Direction {
        Direction::ALL[(self.0[0] >> 24) as usize]
    }

    /// The ID of its voxels. In [`Mode::Textured`](crate::Mode::Textured) it means nothing.
    #[inline]
    pub fn id(self) -> Id {
        Id::new((self.0[1] >> 24) as u8)
    }

    /// The lowest of the voxels whose faces it covers, within the mesh.
    #[inline]
    pub fn min(self) -> [u8; 3] {
        let [x, y, z, _] = self.0[0].to_le_bytes();
        [x, y, z]
    }

    /// The size of the box of those voxels, which is 1 along the normal.
    #[inline]
    pub fn size(self) -> [u8; 3] {
        let [x, y, z, _] = self.0[1].to_le_bytes();
        [x, y, z]
    }

    /// The same faces for another box of voxels.
    pub(crate) fn with_box(self, [x, y, z]: [u8; 3], [width, height, depth]: [u8; 3]) -> Self {
        let [direction, id] = self.0.map(|word| (word >> 24) as u8);
        Self([[x, y, z, direction], [width, height, depth, id]].map(u32::from_le_bytes))
    }

    /// How many faces it covers.
    #[inline]
    pub fn area(self) -> u32 {
        let [x, y, z] = self.size().map(u16::from);
        u32::from(x.wrapping_mul(y).wrapping_mul(z))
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
