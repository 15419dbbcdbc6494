//! Finds the bonds that some damage has overloaded.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ejecta_octree::{Id, Model, NodeKey, Octree, Region};
use rustc_hash::{FxHashMap, FxHashSet};

use super::footing::Footing;
use super::frame::Frame;
use super::grain::Grain;
use super::graph::{Extent, Graph};
use super::meter::Meter;
use super::record::Record;
use crate::Settings;
use crate::bits::{BRICK, BRICK_LEVEL};

/// A bond bears this many times its load as built, however weak its material.
const MARGIN: f32 = 3.0;
/// The most bricks beside damage that are studied together.
const MOST_SEEDS: usize = 4096;
/// The most pieces in a graph. Those farther from the damage are taken as fixed.
pub(super) const MOST_PIECES: usize = 24_000;
/// The most nodes in one structure.
const MOST_NODES: usize = 600;
/// In each round of cracking, overloaded bonds crack if they bear this share of the worst overload in their
/// structure. The worst go first, since that often relieves the others; then the failure is hurried along.
const ROUNDS: [f32; 8] = [0.9, 0.7, 0.5, 0.4, 0.3, 0.3, 0.2, 0.2];
/// A joint that loses this share of its stiffness tears through.
const TEARING: f64 = 0.3;

/// The world at one moment, and as it was built.
pub(super) struct Subject {
    model: Model,
    as_built: Arc<Model>,
    settings: Settings,
}

impl Subject {
    pub(super) fn new(model: &Model, record: &Record, settings: &Settings) -> Self {
        Self { model: model.clone(), as_built: record.as_built(), settings: settings.clone() }
    }

    /// Sends the seam of each bond that the damage within `sites` has overloaded, or that fails in its turn.
    pub(super) async fn study(self, sites: Vec<Region>, cracks: Sender<Region>, mut meter: Meter) {
        let meter = &mut meter;
        let seeds = self.beside_damage(&sites, meter).await;
        let footing = &mut Footing::new(&self.model.tree);
        for seeds in seeds.chunks(MOST_SEEDS) {
            let (mut frame, grain) = self.frame(seeds, seeds, MOST_NODES, footing, meter).await;
            frame.solve(meter).await;
            if frame.springs.iter().all(|spring| spring.usage <= 1.0) {
                continue;
            }
            let ratings = self.ratings(&frame, grain, footing, meter).await;
            for (round, share) in ROUNDS.into_iter().enumerate() {
                if round > 0 {
                    frame.solve(meter).await;
                }
                let seams = crack(&mut frame, &ratings, share);
                meter.spend(frame.springs.len() / 4).await;
                if seams.is_empty() || seams.into_iter().try_for_each(|seam| cracks.send(seam)).is_err() {
                    break;
                }
            }
        }
    }

    /// The structures that hold the seeds, modelled most finely near `focus` and wherever they are damaged.
    pub(super) async fn frame(
        &self,
        seeds: &[[i32; 3]],
        focus: &[[i32; 3]],
        most_nodes: usize,
        footing: &mut Footing<'_>,
        meter: &mut Meter,
    ) -> (Frame, Grain) {
        let extent = Extent { seeds, limit: MOST_PIECES, admits: None };
        let graph = Graph::gather(&self.model, &self.settings, footing, extent, meter).await;
        let mut damage = focus.to_vec();
        for (_, piece) in graph.free_pieces() {
            damage.extend(self.is_damaged(piece.brick).then_some(piece.brick));
            meter.spend(2).await;
        }
        let mut grain = Grain::default();
        grain.extend(&graph, &damage, most_nodes, meter).await;
        (Frame::new(graph, &grain, meter).await, grain)
    }

    /// The usage at which each spring cracks. It comes from the same cells as they were built, with all that
    /// they have lost since, so that the errors of the model cancel where nothing has changed.
    pub(super) async fn ratings(
        &self,
        frame: &Frame,
        mut grain: Grain,
        footing: &mut Footing<'_>,
        meter: &mut Meter,
    ) -> Vec<f32> {
        let seeds: Vec<_> = frame.graph.free_pieces().map(|(_, piece)| piece.brick).collect();
        let admits = |brick| grain.covers(brick) || self.is_damaged(brick);
        let extent = Extent { seeds: &seeds, limit: 2 * MOST_PIECES, admits: Some(&admits) };
        let graph = Graph::gather(&self.as_built, &self.settings, footing, extent, meter).await;
        grain.extend(&graph, &seeds, MOST_NODES / 2, meter).await;
        let mut built = Frame::new(graph, &grain, meter).await;
        built.solve(meter).await;

        let mut ratings = FxHashMap::default();
        for spring in built.springs.iter().filter(|spring| MARGIN * spring.usage > 1.0) {
            let rating = ratings.entry(built.graph.face(&spring.bond)).or_insert(1.0);
            *rating = f32::max(*rating, MARGIN * spring.usage);
        }
        meter.spend((built.springs.len() + frame.springs.len()) / 4).await;
        frame
            .springs
            .iter()
            .map(|spring| ratings.get(&frame.graph.face(&spring.bond)).copied().unwrap_or(1.0))
            .collect()
    }

    fn is_damaged(&self, brick: [i32; 3]) -> bool {
        !(self.as_built.tree.brick(brick).occupancy() & !self.model.tree.brick(brick).occupancy()).is_empty()
    }

    /// The bricks that touch what the sites have lost since they were built, neighbours together.
    async fn beside_damage(&self, sites: &[Region], meter: &mut Meter) -> Vec<[i32; 3]> {
        let (tree, built) = (&self.model.tree, &self.as_built.tree);
        let (mut seeds, mut seen) = (Vec::new(), FxHashSet::default());
        for &site in sites {
            let mut keys = vec![tree.root().key];
            while let Some(key) = keys.pop() {
                meter.spend(2).await;
                if is_empty(built, key) || tree.node(key).is_some_and(|node| node.solid) {
                    continue;
                }
                if key.level() > BRICK_LEVEL {
                    let is_unchanged =
                        key.level() == NodeKey::CELL_LEVEL && tree.cell(key.cell()) == built.cell(key.cell());
                    if !is_unchanged && !around(key).all(|key| is_empty(tree, key)) {
                        keys.extend(
                            key.children().into_iter().filter(|child| child.region().intersects(site)),
                        );
                    }
                    meter.spend(4).await;
                } else if self.is_damaged(key.origin()) {
                    let near = around(key).filter(|key| key.region().intersects(site.grown(1)));
                    seeds.extend(
                        near.filter(|&key| seen.insert(key) && !is_empty(tree, key)).map(NodeKey::origin),
                    );
                    meter.spend(BRICK as usize).await;
                }
            }
        }
        seeds
    }
}

fn is_empty(tree: &Octree, key: NodeKey) -> bool {
    tree.node(key).is_none_or(|node| node.id == Id::EMPTY)
}

/// A node and those of its size that touch it.
fn around(key: NodeKey) -> impl Iterator<Item = NodeKey> {
    let corners = Region::between([-1; 3], [1; 3]).points().map(move |step| {
        let origin = key.origin();
        [0, 1, 2].map(|axis| origin[axis] + step[axis] * key.size())
    });
    corners
        .filter(|&corner| Region::WORLD.contains(corner))
        .map(move |corner| NodeKey::containing(corner, key.level()))
}

/// Breaks the overloaded springs that bear at least `share` of their structure's worst overload.
fn crack(frame: &mut Frame, ratings: &[f32], share: f32) -> Vec<Region> {
    let mut worst = vec![0.0f32; frame.node_count()];
    for joint in &frame.joints {
        let ratios = joint.springs.clone().map(|index| frame.springs[index].usage / ratings[index]);
        worst[joint.structure] = ratios.fold(worst[joint.structure], f32::max);
    }
    let mut seams = Vec::new();
    for joint in &frame.joints {
        let limit = (share * worst[joint.structure]).max(1.0);
        let springs = &mut frame.springs[joint.springs.clone()];
        let ratings = &ratings[joint.springs.clone()];
        let (mut rate, mut failing) = (0.0, 0.0);
        for (spring, rating) in springs.iter().zip(ratings).filter(|(spring, _)| !spring.is_broken) {
            rate += spring.rate();
            failing += if spring.usage > limit * rating { spring.rate() } else { 0.0 };
        }
        for (spring, rating) in springs.iter_mut().zip(ratings).filter(|(spring, _)| !spring.is_broken) {
            if spring.usage > limit * rating || failing > TEARING * rate {
                spring.is_broken = true;
                seams.push(spring.bond.seam(!frame.graph.pieces[spring.bond.pieces[1]].is_free()));
            }
        }
    }
    seams
}
