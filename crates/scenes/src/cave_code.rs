//! A cave's code: which exits of which blocks are open.

mod maze;

use std::fmt;
use std::str::FromStr;

use crate::SceneError;
use crate::error::Rule;

const BLOCKS: usize = CaveCode::BLOCKS;
const CODE: Rule = Rule {
    scene: "cave",
    expected: "give a seed (a whole number below 2^64), as in cave:7, or a code of exactly 100 hex digits",
};

/// A block's column and row.
pub(crate) type Block = [usize; 2];

/// A side of a block. Its value is its bit in the block's digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    North = 1,
    East = 2,
    South = 4,
    West = 8,
}

impl Side {
    pub(crate) const ALL: [Side; 4] = [Side::North, Side::East, Side::South, Side::West];

    /// The step in x and z.
    pub(crate) fn step(self) -> [i32; 2] {
        match self {
            Side::North => [0, -1],
            Side::East => [1, 0],
            Side::South => [0, 1],
            Side::West => [-1, 0],
        }
    }

    /// The block on this side of `block`, unless that is the cave's edge.
    pub(crate) fn of(self, block: Block) -> Option<Block> {
        let step = self.step();
        let along = |axis: usize| block[axis].checked_add_signed(step[axis] as isize).filter(|&c| c < BLOCKS);
        Some([along(0)?, along(1)?])
    }

    fn opposite(self) -> Side {
        match self {
            Side::North => Side::South,
            Side::East => Side::West,
            Side::South => Side::North,
            Side::West => Side::East,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Side::North => "north",
            Side::East => "east",
            Side::South => "south",
            Side::West => "west",
        }
    }
}

/// The plan of a cave, which decides every voxel of it.
///
/// As text it is one hex digit for each of the 10 × 10 blocks, row by row: the sum of the block's open exits,
/// north (−Z) 1, east (+X) 2, south (+Z) 4 and west (−X) 8. Every exit leads to an exit of the next block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CaveCode([u8; BLOCKS * BLOCKS / 2]);

impl CaveCode {
    /// Blocks along each side of a cave.
    pub const BLOCKS: usize = 10;
    /// Voxels along each side of a block.
    pub(crate) const BLOCK_SIZE: i32 = 64;
    /// A height that is above a player's head and below every passage's roof: an overhead view shows the
    /// whole maze if it leaves out all from here upward.
    pub const CUT_HEIGHT: i32 = 28;

    pub(crate) const SOLID: CaveCode = CaveCode([0; 50]);

    /// A connected maze with loops, dead ends and some solid blocks.
    pub fn from_seed(seed: u64) -> Self {
        maze::generate(seed)
    }

    /// Reads two digits from each byte, the high half first.
    ///
    /// # Errors
    /// If an exit leads off the edge, or to a block whose side is closed.
    fn from_bytes(bytes: [u8; 50]) -> Result<Self, SceneError> {
        let code = CaveCode(bytes);
        for block @ [column, row] in Self::blocks() {
            for side in code.open_sides(block) {
                let fault = match side.of(block) {
                    Some(next) if code.is_open(next, side.opposite()) => continue,
                    Some([c, r]) => format!(
                        "but block ({c}, {r}) has none to the {}; open or close both",
                        side.opposite().name()
                    ),
                    None => format!("off the edge of the cave; take {} from its digit", side as u8),
                };
                return Err(SceneError::CaveExit { column, row, side: side.name(), fault });
            }
        }
        Ok(code)
    }

    /// A block's digit; 0, as for solid rock, outside the cave.
    pub fn exits(&self, column: usize, row: usize) -> u8 {
        if column.max(row) >= BLOCKS {
            return 0;
        }
        let (byte, shift) = place([column, row]);
        self.0[byte] >> shift & 15
    }

    /// The maze in lines of text, north at the top: `#` is rock, `.` dirt and `@` the start.
    pub fn map(&self) -> String {
        let mut cells = [["##"; 2 * BLOCKS + 1]; 2 * BLOCKS + 1];
        for block in Self::blocks() {
            let [x, z] = block.map(|c| 2 * c as i32 + 1);
            for side in self.open_sides(block) {
                let [dx, dz] = side.step();
                cells[z as usize][x as usize] = if self.start() == Some(block) { "@ " } else { "  " };
                cells[(z + dz) as usize][(x + dx) as usize] =
                    if self.is_plugged(block, side) { ".." } else { "  " };
            }
        }
        cells.map(|row| row.concat() + "\n").concat()
    }

    pub(crate) fn blocks() -> impl Iterator<Item = Block> {
        (0..BLOCKS * BLOCKS).map(|i| [i % BLOCKS, i / BLOCKS])
    }

    pub(crate) fn is_open(&self, [column, row]: Block, side: Side) -> bool {
        self.exits(column, row) & side as u8 != 0
    }

    pub(crate) fn open_sides(&self, block: Block) -> impl Iterator<Item = Side> {
        Side::ALL.into_iter().filter(move |&side| self.is_open(block, side))
    }

    /// Opens both ends of a passage, unless it would lead off the edge.
    pub(crate) fn open(&mut self, block: Block, side: Side) {
        let Some(next) = side.of(block) else { return };
        for (block, side) in [(block, side), (next, side.opposite())] {
            let (byte, shift) = place(block);
            self.0[byte] |= (side as u8) << shift;
        }
    }

    /// The chamber in which the player starts: of those with most exits, the nearest to the middle.
    pub(crate) fn start(&self) -> Option<Block> {
        let rank = |block: &Block| {
            (
                4 - self.open_sides(*block).count(),
                block.iter().map(|&c| (2 * c).abs_diff(BLOCKS - 1)).sum::<usize>(),
            )
        };
        Self::blocks().filter(|&block| self.open_sides(block).next().is_some()).min_by_key(rank)
    }

    /// Whether dirt fills the passage on this side of a block, as it does in about one of five.
    pub(crate) fn is_plugged(&self, block: Block, side: Side) -> bool {
        let [dx, dz] = side.step();
        let passage = [2 * block[0] as i32 + dx, self.seed(), 2 * block[1] as i32 + dz];
        self.is_open(block, side) && crate::canvas::scatter(passage).is_multiple_of(5)
    }

    /// What all of the cave's chance is drawn from.
    pub(crate) fn seed(&self) -> i32 {
        self.0.iter().fold(0, |seed, &byte| crate::canvas::scatter([seed, byte.into(), 1]) as i32)
    }
}

/// The byte and the shift of a block's digit.
fn place([column, row]: Block) -> (usize, usize) {
    let index = row * BLOCKS + column;
    (index / 2, 4 - index % 2 * 4)
}

impl FromStr for CaveCode {
    type Err = SceneError;

    /// Reads 100 hex digits, in either case. White space is skipped, as a pasted code may have been wrapped.
    fn from_str(text: &str) -> Result<Self, SceneError> {
        let digits: Option<Vec<u32>> =
            text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16)).collect();
        match digits {
            Some(digits) if digits.len() == BLOCKS * BLOCKS => {
                Self::from_bytes(std::array::from_fn(|i| (digits[2 * i] << 4 | digits[2 * i + 1]) as u8))
            }
            _ => Err(CODE.broken_by(text)),
        }
    }
}

impl fmt::Display for CaveCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for CaveCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CaveCode({self})")
    }
}
