//! Where a model has been weakened, brick by brick.

use std::collections::BTreeMap;

use ejecta_octree::layout::brick_index;
use ejecta_octree::{NodeKey, Region, Shape};

use crate::geometry::Cut;
use crate::geometry::bits::BRICK_LEVEL;

/// What the loss of some voxels does to those beside them. [`strength`](super::strength) has the consequences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Condition {
    /// They have lost nothing, or only to a `box` or a `ball` of air.
    Sound,
    /// A weapon or the load solver did it, or a shard broke away with no great weight behind the blow.
    Cracked,
    /// A great weight broke a shard away, so they are at the crush front.
    Crushed,
}

/// The bricks of one 32³ cell that are at least cracked, and those that are crushed: a bit for each.
pub(crate) type CellCracks = [u64; 2];

/// The condition of every brick of a model. It does not depend on the pattern, so a piece takes it along.
#[derive(Clone, Default)]
pub(crate) struct Cracks(BTreeMap<[i32; 3], CellCracks>);

/// The cells that a change replaced, oldest first.
pub(crate) type CrackJournal = Vec<([i32; 3], CellCracks)>;

impl FromIterator<([i32; 3], CellCracks)> for Cracks {
    fn from_iter<I: IntoIterator<Item = ([i32; 3], CellCracks)>>(cells: I) -> Self {
        Self(cells.into_iter().collect())
    }
}

impl Cracks {
    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = ([i32; 3], CellCracks)> {
        self.0.iter().map(|(&cell, &bricks)| (cell, bricks))
    }

    /// Makes the bricks that touch `cut` no better than `condition`.
    pub(crate) fn weaken_beside(&mut self, cut: &Cut, condition: Condition, journal: &mut CrackJournal) {
        if condition == Condition::Sound {
            return;
        }
        let mut touched = Vec::<([i32; 3], u64)>::new();
        for (key, mask) in cut.blocks() {
            let tight = mask.bounding_box().filter(|_| key.level() == BRICK_LEVEL);
            let around = tight.map_or(key.region(), |tight| tight.translated(key.origin())).grown(1);
            for (cell, bricks) in cells_of(around) {
                match touched.iter_mut().rev().take(8).find(|(known, _)| *known == cell) {
                    Some((_, known)) => *known |= bricks,
                    None => touched.push((cell, bricks)),
                }
            }
        }
        for (cell, bricks) in touched {
            let [cracked, crushed] = self.get(cell);
            let crushed = if condition == Condition::Crushed { crushed | bricks } else { crushed };
            self.set(cell, [cracked | bricks, crushed], journal);
        }
    }

    /// Makes the bricks that reach into `region` sound.
    pub(crate) fn mend(&mut self, region: Region, journal: &mut CrackJournal) {
        for (cell, old) in self.within(region).0 {
            self.set(cell, old.map(|old| old & !bricks_within(cell, region)), journal);
        }
    }

    pub(crate) fn set(&mut self, cell: [i32; 3], bricks: CellCracks, journal: &mut CrackJournal) {
        let old = if bricks == [0; 2] { self.0.remove(&cell) } else { self.0.insert(cell, bricks) };
        journal.extend(Some((cell, old.unwrap_or_default())).filter(|(_, old)| *old != bricks));
    }

    fn get(&self, cell: [i32; 3]) -> CellCracks {
        self.0.get(&cell).copied().unwrap_or_default()
    }

    /// The cells that reach into `region`.
    pub(crate) fn within(&self, region: Region) -> Self {
        let cells = cell_range(region);
        let slab = self.0.range([cells.min[0], i32::MIN, i32::MIN]..[cells.max[0], i32::MIN, i32::MIN]);
        slab.filter(|(cell, _)| cells.contains(**cell)).map(|(&cell, &bricks)| (cell, bricks)).collect()
    }

    pub(crate) fn at(&self, voxel: [i32; 3]) -> Condition {
        match self.get(voxel.map(|c| c >> NodeKey::CELL_LEVEL)).map(|weak| weak >> brick_index(voxel) & 1) {
            [_, 1] => Condition::Crushed,
            [1, _] => Condition::Cracked,
            _ => Condition::Sound,
        }
    }
}

fn cell_range(region: Region) -> Region {
    let cell = |c: i32| c >> NodeKey::CELL_LEVEL;
    Region::between(region.min.map(cell), region.max.map(|c| cell(c - 1)))
}

/// The cells that reach into `region`, each with those of its bricks that do.
fn cells_of(region: Region) -> impl Iterator<Item = ([i32; 3], u64)> {
    cell_range(region).points().map(move |cell| (cell, bricks_within(cell, region)))
}

fn bricks_within(cell: [i32; 3], region: Region) -> u64 {
    let (inside, crossing) = region.classify_bricks(NodeKey::of_cell(cell).origin());
    inside | crossing
}
