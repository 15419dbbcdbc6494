//! How near each brick is to breaking, for display.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::{Id, NodeKey};
use glam::{DVec3, IVec3};

use super::analysis::{LoadCase, MOST_PIECES};
use super::budget;
use crate::geometry::bits::BRICK_LEVEL;
use crate::matter::{AsBuilt, Matter};
use crate::support::Land;

/// More than an analysis takes for one structure, as nothing waits on a survey.
const MOST_NODES: usize = 2500;

/// A world at one moment, whose loads can be worked out on any thread.
#[derive(Clone)]
pub struct LoadSurvey {
    case: LoadCase,
    as_built: Arc<AsBuilt>,
}

impl LoadSurvey {
    pub(crate) fn of(matter: &Matter) -> Self {
        Self { case: LoadCase::of(matter), as_built: matter.as_built().clone() }
    }

    /// The lowest corner of each 8³ brick that bears a load, with that load over its rating: at 1 it cracks.
    /// Nothing that is undamaged and bears no debris is above a third.
    ///
    /// It covers up to 24,000 bricks round `near`, and takes up to about a second.
    pub fn loads(&self, near: [f64; 3]) -> Vec<([i32; 3], f32)> {
        let mut as_built = AsBuilt::clone(&self.as_built);
        as_built.update(&self.case.model);
        let case = LoadCase { as_built: as_built.model.unwrap_or_default(), ..self.case.clone() };
        let land = &mut Land::new(&self.case.model.tree);
        let seeds = self.nearest_bricks(near.into(), land);
        let (model, ratings) = budget::finish(async |budget| {
            let (mut model, coarsening) = case.springs(&seeds, &[], MOST_NODES, land, budget).await;
            model.solve(budget).await;
            let ratings = case.ratings(&model, coarsening, land, budget).await;
            (model, ratings)
        });

        // A brick within a rigid node shows the worst of that node's bonds.
        let mut worst = vec![0.0f32; model.node_count()];
        for (spring, rating) in model.springs.iter().zip(ratings) {
            for node in spring.bond.pieces.map(|piece| model.node_of[piece]) {
                worst[node] = worst[node].max(spring.usage / rating);
            }
        }
        let mut loads = BTreeMap::new();
        for (index, piece) in model.graph.free_pieces() {
            let load = loads.entry(piece.brick).or_insert(0.0);
            *load = worst[model.node_of[index]].max(*load);
        }
        loads.into_iter().collect()
    }

    /// Those above the skin of the land, from the nearest outward.
    fn nearest_bricks(&self, near: DVec3, land: &mut Land<'_>) -> Vec<[i32; 3]> {
        let tree = &self.case.model.tree;
        let distance = |key: NodeKey| {
            let [min, max] =
                [key.region().min, key.region().max].map(|corner| IVec3::from(corner).as_dvec3());
            std::cmp::Reverse(near.distance(near.clamp(min, max)) as u64)
        };
        let mut queue = std::collections::BinaryHeap::from([(distance(tree.root().key), tree.root().key)]);
        let mut bricks = Vec::new();
        // Bounds the search through the inside of a mountain.
        for _ in 0..16 * MOST_PIECES {
            let Some((_, key)) = queue.pop().filter(|_| bricks.len() < MOST_PIECES) else { break };
            if key.level() > BRICK_LEVEL {
                let is_occupied =
                    |&child: &NodeKey| tree.node(child).is_some_and(|node| node.id != Id::EMPTY);
                queue.extend(
                    key.children().into_iter().filter(is_occupied).map(|child| (distance(child), child)),
                );
            } else if !land.is_buried(key.origin()) && !land.is_seated(key.origin()) {
                bricks.push(key.origin());
            }
        }
        bricks
    }
}
