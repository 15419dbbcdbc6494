//! Draws a maze from a seed.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Block, CaveCode, Side};

/// Of the 100 blocks; the others stay solid.
const CHAMBERS: usize = 88;
/// Passages beyond those that join all chambers. Each closes a loop.
const LOOPS: usize = 9;

pub(super) fn generate(seed: u64) -> CaveCode {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    // The generator's raw output is fixed by its algorithm, while rand's ranges may change between versions.
    let mut pick = |count: usize| (rng.next_u64() % count as u64) as usize;
    let mut code = CaveCode::SOLID;

    // The growing-tree method: digging on from the newest chamber winds, and from an older one branches.
    let first: Block = [pick(CaveCode::BLOCKS), pick(CaveCode::BLOCKS)];
    let (mut dug, mut active) = (vec![first], vec![first]);
    while dug.len() < CHAMBERS {
        let index = if pick(4) == 0 { pick(active.len()) } else { active.len() - 1 };
        let from = active[index];
        let ways: Vec<_> = neighbours(from).filter(|(_, next)| !dug.contains(next)).collect();
        if ways.is_empty() {
            active.remove(index);
            continue;
        }
        let (side, next) = ways[pick(ways.len())];
        code.open(from, side);
        dug.push(next);
        active.push(next);
    }

    // Dead ends are left as they are.
    let is_thoroughfare = |block: Block| code.open_sides(block).count() > 1;
    let mut walls: Vec<(Block, Side)> = CaveCode::blocks()
        .filter(|&block| is_thoroughfare(block))
        .flat_map(|block| neighbours(block).map(move |(side, next)| (block, side, next)))
        .filter(|&(block, side, next)| block < next && is_thoroughfare(next) && !code.is_open(block, side))
        .map(|(block, side, _)| (block, side))
        .collect();
    for _ in 0..LOOPS.min(walls.len()) {
        let (block, side) = walls.swap_remove(pick(walls.len()));
        code.open(block, side);
    }
    code
}

fn neighbours(block: Block) -> impl Iterator<Item = (Side, Block)> {
    Side::ALL.into_iter().filter_map(move |side| Some((side, side.of(block)?)))
}
