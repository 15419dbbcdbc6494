//! Chooses how coarsely to model a structure: brick by brick near damage, and in larger cells far from it.

use ejecta_octree::NodeKey;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::meter::Meter;
use super::sets::Sets;
use crate::bits::BRICK_LEVEL;

/// The levels of the cells nearest to damage and farthest from it, from the finest choice to the coarsest.
const CHOICES: [(u8, u8); 8] = [(3, 3), (3, 4), (3, 5), (4, 5), (4, 6), (5, 6), (6, 7), (8, 8)];
const COARSEST: u8 = CHOICES[CHOICES.len() - 1].1;

/// The level of the cell that each brick, by its lowest corner, belongs to. What is connected within a cell
/// moves as one rigid node.
#[derive(Default)]
pub(super) struct Grain(FxHashMap<[i32; 3], u8>);

impl Grain {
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
        meter: &mut Meter,
    ) {
        let mut damaged = FxHashSet::default();
        for &brick in damage {
            let mut cells = (BRICK_LEVEL + 1..=COARSEST).map(|level| NodeKey::containing(brick, level));
            cells.find(|&cell| !damaged.insert(cell));
            meter.spend(1).await;
        }
        let mut structures = clusters(graph, |_, _| true, meter).await;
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
            meter.spend(1).await;
        }

        let mut levels = vec![0; graph.pieces.len()];
        for (near, far) in CHOICES {
            if open.is_empty() {
                break;
            }
            open.iter().for_each(|&(index, _, distance)| levels[index] = distance.clamp(near, far));
            let mut nodes = nodes(graph, &levels, meter).await;
            let mut counts = vec![0; graph.pieces.len()];
            open.iter().for_each(|&(index, structure, _)| {
                counts[structure] += usize::from(nodes.find(index) == index)
            });
            for (index, ..) in
                open.extract_if(.., |(_, structure, _)| counts[*structure] <= most_nodes || far == COARSEST)
            {
                self.0.insert(graph.pieces[index].brick, levels[index]);
            }
            meter.spend(graph.pieces.len() / 2).await;
        }
    }

    /// The pieces of the graph, joined into nodes.
    pub(super) async fn nodes(&self, graph: &Graph, meter: &mut Meter) -> Sets {
        let levels: Vec<_> =
            graph.pieces.iter().map(|piece| self.0.get(&piece.brick).copied().unwrap_or(0)).collect();
        meter.spend(levels.len() / 3).await;
        nodes(graph, &levels, meter).await
    }
}

async fn nodes(graph: &Graph, levels: &[u8], meter: &mut Meter) -> Sets {
    let cell = |index: usize| (levels[index], graph.pieces[index].brick.map(|c| c >> levels[index]));
    clusters(graph, |a, b| cell(a) == cell(b), meter).await
}

/// The free pieces, joined by those of their bonds that `is_rigid`.
async fn clusters(graph: &Graph, is_rigid: impl Fn(usize, usize) -> bool, meter: &mut Meter) -> Sets {
    let mut sets = Sets::new(graph.pieces.len());
    for bonds in graph.bonds.chunks(256) {
        for [a, b] in bonds.iter().map(|bond| bond.pieces) {
            if graph.pieces[b].is_free() && is_rigid(a, b) {
                sets.join(a, b);
            }
        }
        meter.spend(bonds.len() / 4).await;
    }
    sets
}
