//! Finds the bonds that some damage has overloaded.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ejecta_octree::{Id, Model, NodeKey, Octree, Region};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bond::Bond;
use super::budget::Budget;
use super::coarsening::Coarsening;
use super::graph::{Extent, Graph, Piece};
use super::necks::Neck;
use super::springs::SpringModel;
use crate::Burden;
use crate::Settings;
use crate::geometry::bits::{BRICK, BRICK_LEVEL};
use crate::matter::Matter;
use crate::support::Land;

/// A bond bears this many times its load as built, however weak its material.
const MARGIN: f32 = 3.0;
/// The most bricks beside damage that are analysed together.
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

/// A bond creaks from this share of its rating.
const CREAKING: f32 = 0.6;

/// What an analysis has found of a bond, by its seam.
pub(super) enum Finding {
    Failed(Region),
    /// With its load over its rating.
    NearLimit(Region, f32),
}

/// The standing world at one moment, and as it was built.
#[derive(Clone)]
pub(super) struct LoadCase {
    pub(super) model: Model,
    pub(super) as_built: Arc<Model>,
    pub(super) burdens: Vec<Burden>,
    pub(super) settings: Settings,
}

impl LoadCase {
    /// The world as built must be up to date.
    pub(super) fn of(matter: &Matter) -> Self {
        let burdens =
            matter.bodies().iter().flat_map(|body| body.burdens.as_deref()).flatten().copied().collect();
        let as_built = matter.as_built().model.clone().unwrap_or_default();
        Self { model: matter.standing().clone(), as_built, burdens, settings: matter.settings.clone() }
    }

    /// Sends each bond that the damage or the debris within `sites` has overloaded, or that fails in its turn, and
    /// those that only just hold.
    /// Returns the sites of the structures that it has cracked.
    pub(super) async fn analyse(
        self,
        sites: Vec<Region>,
        findings: Sender<Finding>,
        mut budget: Budget,
    ) -> Vec<Region> {
        let budget = &mut budget;
        let (seeds, mut cracked) = (self.seeds(&sites, budget).await, Vec::new());
        let land = &mut Land::new(&self.model.tree);
        for seeds in seeds.chunks(MOST_SEEDS) {
            let (mut model, mut coarsening) = self.springs(seeds, seeds, MOST_NODES, land, budget).await;
            model.solve(budget).await;
            let strained = model.bricks_in_strained_structures(seeds);
            budget.spend(seeds.len() / 2 + model.springs.len() / 8).await;
            if strained.is_empty() {
                near_limit(&model, |_| 1.0).for_each(|finding| _ = findings.send(finding));
                continue;
            }
            // Up to nine more solves follow, so it pays to leave out the structures that are at ease.
            if 2 * strained.len() < seeds.len() {
                (model, coarsening) = self.springs(&strained, &strained, MOST_NODES, land, budget).await;
                model.solve(budget).await;
            }
            cracked.extend(strained);
            let ratings = self.ratings(&model, coarsening, land, budget).await;
            for (round, share) in ROUNDS.into_iter().enumerate() {
                if round > 0 {
                    model.solve(budget).await;
                }
                let seams = crack(&mut model, &ratings, share);
                budget.spend(model.springs.len() / 4).await;
                if seams.is_empty() {
                    near_limit(&model, |spring| ratings[spring])
                        .for_each(|finding| _ = findings.send(finding));
                    break;
                }
                seams.into_iter().for_each(|seam| _ = findings.send(Finding::Failed(seam)));
            }
        }
        let mut cracked_sites = Vec::new();
        for site in sites {
            let bricks = Region::new(site.min.map(|c| c - BRICK), site.max.map(|c| c + 1));
            cracked_sites.extend(cracked.iter().any(|&brick| bricks.contains(brick)).then_some(site));
            budget.spend(cracked.len() / 64).await;
        }
        cracked_sites
    }

    /// The structures that hold the seeds, modelled most finely near `focus` and wherever they are damaged.
    pub(super) async fn springs(
        &self,
        seeds: &[[i32; 3]],
        focus: &[[i32; 3]],
        most_nodes: usize,
        land: &mut Land<'_>,
        budget: &mut Budget,
    ) -> (SpringModel, Coarsening) {
        let extent = Extent { seeds, limit: MOST_PIECES, admits: None, neck: &|brick| self.neck(brick) };
        let graph = Graph::gather(&self.model, &self.settings, land, extent, budget).await;
        let mut damage = focus.to_vec();
        for (_, piece) in graph.free_pieces() {
            damage.extend(self.is_damaged(piece.brick).then_some(piece.brick));
            budget.spend(2).await;
        }
        let mut coarsening = Coarsening::default();
        coarsening.extend(&graph, &damage, most_nodes, budget).await;
        let mut model = SpringModel::new(graph, &coarsening, budget).await;
        let face = f64::from(self.settings.voxel_size * self.settings.voxel_size);
        for burden in &self.burdens {
            model.add_burden(burden.voxel, Vec3::from(burden.force).as_dvec3() / face);
        }
        budget.spend(self.burdens.len() / 4).await;
        (model, coarsening)
    }

    /// The usage at which each spring cracks. It comes from the same cells as they were built, with all that
    /// they have lost since, so that the errors of the model cancel where nothing has changed.
    pub(super) async fn ratings(
        &self,
        model: &SpringModel,
        mut coarsening: Coarsening,
        land: &mut Land<'_>,
        budget: &mut Budget,
    ) -> Vec<f32> {
        let seeds: Vec<_> = model.graph.free_pieces().map(|(_, piece)| piece.brick).collect();
        // What the land has lost stays a support, or the model would spread over every crater that touches another.
        let mut old_land = Land::new(&self.as_built.tree);
        let mut admits = |piece: &Piece| {
            coarsening.covers(piece.brick)
                || (self.is_damaged(piece.brick) && !piece.is_seated(&mut old_land))
        };
        let extent = Extent {
            seeds: &seeds,
            limit: 2 * MOST_PIECES,
            admits: Some(&mut admits),
            neck: &|brick| self.neck(brick),
        };
        let graph = Graph::gather(&self.as_built, &self.settings, land, extent, budget).await;
        coarsening.extend(&graph, &seeds, MOST_NODES / 2, budget).await;
        let mut built = SpringModel::new(graph, &coarsening, budget).await;
        built.solve(budget).await;

        let mut ratings = FxHashMap::default();
        for spring in built.springs.iter().filter(|spring| MARGIN * spring.usage > 1.0) {
            let rating = ratings.entry(built.graph.face(&spring.bond)).or_insert(1.0);
            *rating = f32::max(*rating, MARGIN * spring.usage);
        }
        budget.spend((built.springs.len() + model.springs.len()) / 4).await;
        model
            .springs
            .iter()
            .map(|spring| ratings.get(&model.graph.face(&spring.bond)).copied().unwrap_or(1.0))
            .collect()
    }

    fn is_damaged(&self, brick: [i32; 3]) -> bool {
        !(self.as_built.tree.brick(brick).occupancy() & !self.model.tree.brick(brick).occupancy()).is_empty()
    }

    fn neck(&self, brick: [i32; 3]) -> Option<Neck> {
        Neck::of(&self.model.tree.brick(brick).occupancy(), &self.as_built.tree.brick(brick).occupancy())
    }

    /// The bricks of the sites that bear debris, or touch what has been lost since they were built, neighbours together.
    async fn seeds(&self, sites: &[Region], budget: &mut Budget) -> Vec<[i32; 3]> {
        let (tree, built) = (&self.model.tree, &self.as_built.tree);
        let (mut seeds, mut seen) = (Vec::new(), FxHashSet::default());
        for &site in sites {
            let burdened = self.burdens.iter().filter(|burden| site.contains(burden.voxel));
            let burdened = burdened.map(|burden| NodeKey::containing(burden.voxel, BRICK_LEVEL));
            seeds.extend(burdened.filter(|&key| seen.insert(key)).map(NodeKey::origin));
            budget.spend(self.burdens.len() / 16).await;
            let mut keys = vec![tree.root().key];
            while let Some(key) = keys.pop() {
                budget.spend(2).await;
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
                    budget.spend(4).await;
                } else if self.is_damaged(key.origin()) {
                    let near = around(key).filter(|key| key.region().intersects(site.grown(1)));
                    seeds.extend(
                        near.filter(|&key| seen.insert(key) && !is_empty(tree, key)).map(NodeKey::origin),
                    );
                    budget.spend(BRICK as usize).await;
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

/// The bond that is loaded most in each structure, if it creaks.
fn near_limit(model: &SpringModel, rating: impl Fn(usize) -> f32) -> impl Iterator<Item = Finding> {
    let mut worst = vec![(CREAKING, None); model.node_count()];
    for joint in &model.joints {
        for index in joint.springs.clone().filter(|&index| !model.springs[index].is_broken) {
            let load = model.springs[index].usage / rating(index);
            if load > worst[joint.structure].0 {
                worst[joint.structure] = (load, Some(&model.springs[index].bond));
            }
        }
    }
    worst
        .into_iter()
        .filter_map(|(load, bond)| Some(Finding::NearLimit(seam_of(bond?, &model.graph), load.min(1.0))))
}

fn seam_of(bond: &Bond, graph: &Graph) -> Region {
    bond.seam(!graph.pieces[bond.pieces[1]].is_free())
}

/// Breaks the overloaded springs that bear at least `share` of their structure's worst overload.
fn crack(model: &mut SpringModel, ratings: &[f32], share: f32) -> Vec<Region> {
    let mut worst = vec![0.0f32; model.node_count()];
    for joint in &model.joints {
        let ratios = joint.springs.clone().map(|index| model.springs[index].usage / ratings[index]);
        worst[joint.structure] = ratios.fold(worst[joint.structure], f32::max);
    }
    let mut seams = Vec::new();
    for joint in &model.joints {
        let limit = (share * worst[joint.structure]).max(1.0);
        let springs = &mut model.springs[joint.springs.clone()];
        let ratings = &ratings[joint.springs.clone()];
        let (mut rate, mut failing) = (0.0, 0.0);
        for (spring, rating) in springs.iter().zip(ratings).filter(|(spring, _)| !spring.is_broken) {
            rate += spring.rate();
            failing += if spring.usage > limit * rating { spring.rate() } else { 0.0 };
        }
        for (spring, rating) in springs.iter_mut().zip(ratings).filter(|(spring, _)| !spring.is_broken) {
            if spring.usage > limit * rating || failing > TEARING * rate {
                spring.is_broken = true;
                seams.push(seam_of(&spring.bond, &model.graph));
            }
        }
    }
    seams
}
