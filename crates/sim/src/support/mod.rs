//! What a cut leaves hanging.
//!
//! A voxel of the standing world is held if a chain of voxels, touching by face, edge or corner,
//! leads from it to y = 0 or to bedrock. Only pieces that touch the cut are tested. [`columns`]
//! clears most shots into the ground at a glance; what it cannot clear is searched on a [`graph`]
//! of brick pieces and solid nodes. A body has no support, and is [`split`] on the same graph.

mod columns;
mod graph;
mod split;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ejecta_octree::{Material, Model, Palette, Region};

use crate::World;
use crate::cut::Cut;
use columns::Columns;
use graph::{Graph, PartIndex};
pub(crate) use split::split_off;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unknown,
    /// Reached by the current search, or by an earlier one that found no support.
    Reached,
    Held,
}

/// The pieces that touched `cut` and are no longer held. The cut is already out of `model`.
pub(crate) fn loose_pieces(model: &Model, cut: &Cut) -> Vec<Cut> {
    let Some(bounds) = cut.bounds() else { return Vec::new() };
    let columns = Columns::survey(&model.tree, bounds.grown(1));
    let Some(doubt) = columns.doubt() else { return Vec::new() };
    let mut graph = Graph::new(&model.tree);
    let seeds = graph.beside(cut, doubt, |brick| columns.doubtful(brick));
    let pieces = search(&mut graph, &columns, &model.palette, seeds);
    pieces.into_iter().map(|parts| graph.cut_of(parts)).collect()
}

impl World {
    /// The voxels of all standing pieces that reach into `region` and have no support: floating
    /// parts of the model, and what was cut off while physics was off. They fall when next hit.
    pub fn unsupported_voxels(&self, region: Region) -> u64 {
        let (mut graph, mut seeds) = (Graph::new(&self.model.tree), Vec::new());
        graph.within(region.intersection(Region::WORLD), &mut |part| seeds.push(part));
        let pieces = search(&mut graph, &Columns::default(), &self.model.palette, seeds);
        pieces.iter().map(|parts| graph.voxel_count(parts)).sum()
    }
}

/// The parts of each piece that holds a seed and has no support.
fn search(
    graph: &mut Graph<'_>,
    columns: &Columns,
    palette: &Palette,
    mut seeds: Vec<PartIndex>,
) -> Vec<Vec<PartIndex>> {
    if seeds.is_empty() {
        return Vec::new();
    }
    seeds.sort_by_key(|&seed| graph.part(seed).key.origin()[1]);
    let bedrock = palette.ids_of(Material::Bedrock);
    let (mut frontier, mut queue, mut pieces) = (Frontier::default(), BinaryHeap::new(), Vec::new());
    for seed in seeds {
        frontier.add(seed);
        let mut queued = 0;
        while !frontier.is_held {
            if let Some(&index) = frontier.reached.get(queued) {
                queued += 1;
                let (origin, mask) = (graph.part(index).key.origin(), &graph.part(index).mask);
                frontier.is_held = origin[1] == 0 && mask.0[0] != 0 || columns.holds(origin, mask);
                queue.push(Reverse((origin[1], index as u32)));
                // A way straight down is followed at once, with one lookup a step.
                graph.below(index, &mut |part| frontier.add(part));
            } else if let Some(Reverse((_, lowest))) = queue.pop() {
                frontier.is_held = !bedrock.is_empty() && graph.contains(lowest as usize, &bedrock);
                graph.around(lowest as usize, &mut |part| frontier.add(part));
            } else {
                break;
            }
        }
        queue.clear();
        pieces.extend(frontier.finish());
    }
    pieces
}

/// What the searches have reached.
#[derive(Default)]
struct Frontier {
    status: Vec<Status>,
    /// By the current search.
    reached: Vec<PartIndex>,
    /// Whether the current search has found support.
    is_held: bool,
}

impl Frontier {
    #[inline(always)]
    fn add(&mut self, part: PartIndex) {
        match self.status.get(part) {
            Some(Status::Reached) => {}
            Some(Status::Held) => self.is_held = true,
            Some(Status::Unknown) | None => self.reach(part),
        }
    }

    fn reach(&mut self, part: PartIndex) {
        self.status.resize(self.status.len().max(part + 1), Status::Unknown);
        self.status[part] = Status::Reached;
        self.reached.push(part);
    }

    /// Ends the current search, and returns what it reached if that is loose.
    fn finish(&mut self) -> Option<Vec<PartIndex>> {
        if std::mem::take(&mut self.is_held) {
            self.reached.drain(..).for_each(|part| self.status[part] = Status::Held);
        }
        (!self.reached.is_empty()).then(|| std::mem::take(&mut self.reached))
    }
}
