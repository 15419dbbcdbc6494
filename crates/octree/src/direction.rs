//! The six directions along the axes.

/// One of the six ways that a face can point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// +X, east.
    PosX,
    /// −X, west.
    NegX,
    /// +Y, up.
    PosY,
    /// −Y, down.
    NegY,
    /// +Z, south.
    PosZ,
    /// −Z, north.
    NegZ,
}

impl Direction {
    /// All six, in the order of [`index`](Self::index).
    pub const ALL: [Self; 6] = [Self::PosX, Self::NegX, Self::PosY, Self::NegY, Self::PosZ, Self::NegZ];

    /// The direction along `axis` (0 is X, 1 is Y, 2 is Z).
    #[inline]
    pub const fn along(axis: usize, positive: bool) -> Self {
        Self::ALL[2 * axis + !positive as usize]
    }

    /// Its place in [`ALL`](Self::ALL).
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 0 for X, 1 for Y, 2 for Z.
    #[inline]
    pub const fn axis(self) -> usize {
        self as usize / 2
    }

    /// Whether coordinates rise in this direction.
    #[inline]
    pub const fn is_positive(self) -> bool {
        self as usize & 1 == 0
    }

    /// One step in this direction.
    #[inline]
    pub const fn offset(self) -> [i32; 3] {
        const OFFSETS: &[[i32; 3]; 6] =
            &[[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
        OFFSETS[self as usize]
    }

    /// The point `distance` steps from `point` in this direction.
    #[inline]
    pub const fn step(self, [x, y, z]: [i32; 3], distance: i32) -> [i32; 3] {
        let [dx, dy, dz] = self.offset();
        [x + dx * distance, y + dy * distance, z + dz * distance]
    }

    /// The other way along the same axis.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}
