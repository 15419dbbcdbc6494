//! Chooses how coarsely to model a structure: brick by brick near damage, and in larger cells far from it.

use ejecta_octree::NodeKey;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bond::Bond;
use super::budget::Budget;
use super::graph::Graph;
use crate::geometry::DisjointSets;
use crate::geometry::bits::BRICK_LEVEL;

/// The levels of the cells nearest to damage and farthest from it, from the finest choice to the coarsest.
const CHOICES: [(u8, u8); 8] = [(3, 3), (3, 4), (3, 5), (4, 5), (4, 6), (5, 6), (6, 7), (8, 8)];
const COARSEST: u8 = CHOICES[CHOICES.len() - 1].1;

/// The level of the cell that each brick, by its lowest corner, belongs to. What is connected within a cell
/// moves as one rigid node.
#[derive(Default)]
pub(super) struct Coarsening(FxHashMap<[i32; 3], u8>);

impl Coarsening {
    pub(super) fn covers(&self, brick: [i32; 3]) -> bool {
        self.0.contains_key(&brick)
    }

    /// Gives a level to each brick of the graph that has none: for each structure the finest that adds no more
    /// than `most_nodes`.
    pub(super) async fn extend(
        &mut self,
        graph: &Graph,
        damage: &[[i32; 3]],
        most_nodes: usize,
        budget: &mut Budget,
    ) {
        let mut damaged = FxHashSet::default();
        for &brick in damage {
            let mut cells = (BRICK_LEVEL + 1..=COARSEST).map(|level| NodeKey::containing(brick, level));
            cells.find(|&cell| !damaged.insert(cell));
            budget.spend(1).await;
        }
        let mut structures = clusters(graph, |_| true, budget).await;
        let mut open = Vec::new();
        for (index, piece) in graph.free_pieces() {
            if !self.covers(piece.brick) {
                let is_near = |level: &u8| damaged.contains(&NodeKey::containing(piece.brick, level + 1));
                open.push((
                    index,
                    structures.find(index),
                    (BRICK_LEVEL..COARSEST).find(is_near).unwrap_or(COARSEST),
                ));
            }
            budget.spend(1).await;
        }

        let mut levels = vec![0; graph.pieces.len()];
        for (near, far) in CHOICES {
            if open.is_empty() {
                break;
            }
            open.iter().for_each(|&(index, _, distance)| levels[index] = distance.clamp(near, far));
            let mut nodes = nodes(graph, &levels, budget).await;
            let mut counts = vec![0; graph.pieces.len()];
            open.iter().for_each(|&(index, structure, _)| {
                counts[structure] += usize::from(nodes.find(index) == index)
            });
            for (index, ..) in
                open.extract_if(.., |(_, structure, _)| counts[*structure] <= most_nodes || far == COARSEST)
            {
                self.0.insert(graph.pieces[index].brick, levels[index]);
            }
            budget.spend(graph.pieces.len() / 2).await;
        }
    }

    /// The pieces of the graph, joined into nodes.
    pub(super) async fn nodes(&self, graph: &Graph, budget: &mut Budget) -> DisjointSets {
        let levels: Vec<_> =
            graph.pieces.iter().map(|piece| self.0.get(&piece.brick).copied().unwrap_or(0)).collect();
        budget.spend(levels.len() / 3).await;
        nodes(graph, &levels, budget).await
    }
}

async fn nodes(graph: &Graph, levels: &[u8], budget: &mut Budget) -> DisjointSets {
    let cell = |index: usize| (levels[index], graph.pieces[index].brick.map(|c| c >> levels[index]));
    clusters(graph, |bond| !bond.is_neck && cell(bond.pieces[0]) == cell(bond.pieces[1]), budget).await
}

/// The free pieces, joined by those of their bonds that `is_rigid`.
async fn clusters(graph: &Graph, is_rigid: impl Fn(&Bond) -> bool, budget: &mut Budget) -> DisjointSets {
    let mut sets = DisjointSets::new(graph.pieces.len());
    for bonds in graph.bonds.chunks(256) {
        for bond in bonds {
            let [a, b] = bond.pieces;
            if graph.pieces[b].is_free() && is_rigid(bond) {
                sets.join(a, b);
            }
        }
        budget.spend(bonds.len() / 4).await;
    }
    sets
}
