//! How near each brick is to breaking, for display.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_octree::{Id, Model, NodeKey};
use glam::{DVec3, IVec3};

use super::footing::Footing;
use super::meter;
use super::record::Record;
use super::study::{MOST_PIECES, Subject};
use crate::bits::BRICK_LEVEL;
use crate::{Settings, World};

/// More than a study takes for one structure, as nothing waits on a survey.
const MOST_NODES: usize = 2500;

/// A world at one moment, whose loads can be worked out on any thread.
#[derive(Clone)]
pub struct LoadSurvey {
    model: Model,
    record: Arc<Record>,
    settings: Settings,
}

impl World {
    /// The standing world as it is now. It shares the trees, so it is quick.
    pub fn load_survey(&self) -> LoadSurvey {
        LoadSurvey {
            model: self.model.clone(),
            record: self.ledger.load.clone(),
            settings: self.settings.clone(),
        }
    }
}

impl LoadSurvey {
    /// The lowest corner of each 8³ brick that bears a load, with that load over its rating: at 1 it cracks.
    /// Nothing undamaged is above a third.
    ///
    /// It covers up to 24,000 bricks round `near`, and takes up to about a second.
    pub fn loads(&self, near: [f64; 3]) -> Vec<([i32; 3], f32)> {
        let mut record = Record::clone(&self.record);
        record.catch_up(&self.model);
        let subject = Subject::new(&self.model, &record, &self.settings);
        let footing = &mut Footing::new(&self.model.tree);
        let seeds = self.nearest_bricks(near.into(), footing);
        let (frame, ratings) = meter::finish(async |meter| {
            let (mut frame, grain) = subject.frame(&seeds, &[], MOST_NODES, footing, meter).await;
            frame.solve(meter).await;
            let ratings = subject.ratings(&frame, grain, footing, meter).await;
            (frame, ratings)
        });

        // A brick within a rigid node shows the worst of that node's bonds.
        let mut worst = vec![0.0f32; frame.node_count()];
        for (spring, rating) in frame.springs.iter().zip(ratings) {
            for node in spring.bond.pieces.map(|piece| frame.node_of[piece]) {
                worst[node] = worst[node].max(spring.usage / rating);
            }
        }
        let mut loads = BTreeMap::new();
        for (index, piece) in frame.graph.free_pieces() {
            let load = loads.entry(piece.brick).or_insert(0.0);
            *load = worst[frame.node_of[index]].max(*load);
        }
        loads.into_iter().collect()
    }

    /// Those above the skin of the land, from the nearest outward.
    fn nearest_bricks(&self, near: DVec3, footing: &mut Footing<'_>) -> Vec<[i32; 3]> {
        let tree = &self.model.tree;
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
            } else if !footing.is_buried(key.origin()) && !footing.is_seated(key.origin()) {
                bricks.push(key.origin());
            }
        }
        bricks
    }
}
