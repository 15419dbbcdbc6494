//! What a cut leaves hanging.
//!
//! A voxel of the standing world is held if a chain of voxels, touching by face, edge or corner,
//! leads from it to y = 0 or to bedrock. Only pieces that touch the cut are tested. [`columns`]
//! clears most shots into the ground at a glance; what it cannot clear is searched on a [`graph`]
//! of brick pieces and solid nodes.

mod columns;
mod graph;
mod land;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ejecta_octree::{Mask, Material, Model, NodeKey, Octree, Palette, Region};

use crate::geometry::Cut;
use columns::Columns;
use graph::{Graph, Part, PartIndex};
pub(crate) use land::Land;

/// The most parts (pieces of bricks, and solid nodes) that one cut frees, and that one search visits. The work of
/// a fall follows their number, and this keeps it to a fraction of a second.
pub(crate) const MAX_FALLING_BLOCKS: usize = 50_000;

/// What a cut has left without support.
#[derive(Default)]
pub(crate) struct Loose {
    pub pieces: Vec<Cut>,
    /// Whether the search stopped at [`MAX_FALLING_BLOCKS`], so that more may be loose.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unknown,
    /// Reached by the current search, or by an earlier one that found no support.
    Reached,
    Held,
}

/// The pieces that touched `cut` and are no longer held. The cut is already out of `model`.
pub(crate) fn loose_pieces(model: &Model, cut: &Cut) -> Loose {
    let Some(bounds) = cut.bounds() else { return Loose::default() };
    let columns = Columns::survey(&model.tree, bounds.grown(1));
    let Some(doubt) = columns.doubt() else { return Loose::default() };
    let mut graph = Graph::new(&model.tree);
    let seeds = graph.beside(cut, doubt, |brick| columns.doubtful(brick));
    let (pieces, is_cut_short) = search(&mut graph, &columns, &model.palette, seeds, MAX_FALLING_BLOCKS);
    Loose { pieces: pieces.into_iter().map(|parts| graph.cut_of(parts)).collect(), is_cut_short }
}

/// The voxels of all pieces that reach into `region` and have no support.
pub(crate) fn unsupported_voxels(model: &Model, region: Region) -> u64 {
    let (mut graph, mut seeds) = (Graph::new(&model.tree), Vec::new());
    graph.within(region.intersection(Region::WORLD), &mut |part| seeds.push(part));
    let (pieces, _) = search(&mut graph, &Columns::default(), &model.palette, seeds, usize::MAX);
    pieces.iter().map(|parts| graph.voxel_count(parts)).sum()
}

/// The piece that holds a voxel, if it has no support and no more than `limit` parts.
pub(crate) fn floating_piece_at(model: &Model, voxel: [i32; 3], limit: usize) -> Option<Cut> {
    let (mut graph, mut seeds) = (Graph::new(&model.tree), Vec::new());
    graph.within(Region::between(voxel, voxel), &mut |part| seeds.push(part));
    search(&mut graph, &Columns::default(), &model.palette, seeds, limit)
        .0
        .pop()
        .map(|parts| graph.cut_of(parts))
}

/// The blocks that are connected to a voxel above the land's skin. The search stops once it has more than `limit`.
pub(crate) fn structure_at(tree: &Octree, voxel: [i32; 3], limit: usize) -> Vec<(NodeKey, Mask)> {
    let (mut graph, mut land, mut frontier) = (Graph::new(tree), Land::new(tree), Frontier::default());
    graph.within(Region::between(voxel, voxel), &mut |part| frontier.add(part));
    let (mut blocks, mut next) = (Vec::new(), 0);
    while let Some(&index) = frontier.reached.get(next).filter(|_| blocks.len() <= limit) {
        next += 1;
        let Part { key, mask, .. } = *graph.part(index);
        if !land.is_seated(key.origin()) {
            blocks.push((key, mask));
            graph.around(index, &mut |part| frontier.add(part));
        }
    }
    blocks
}

/// The connected pieces of a tree, whether they are held or not.
pub(crate) fn connected_pieces(tree: &Octree) -> Vec<Cut> {
    let (mut graph, mut seeds, mut frontier) = (Graph::new(tree), Vec::new(), Frontier::default());
    graph.within(tree.bounds(), &mut |part| seeds.push(part));
    let piece_at = |seed: PartIndex| {
        frontier.add(seed);
        let mut next = 0;
        while let Some(&index) = frontier.reached.get(next) {
            next += 1;
            graph.around(index, &mut |part| frontier.add(part));
        }
        frontier.finish().map(|parts| graph.cut_of(parts))
    };
    seeds.into_iter().filter_map(piece_at).collect()
}

/// The parts of each piece that holds a seed and has no support, and whether they would have been over `limit`.
fn search(
    graph: &mut Graph<'_>,
    columns: &Columns,
    palette: &Palette,
    mut seeds: Vec<PartIndex>,
    mut limit: usize,
) -> (Vec<Vec<PartIndex>>, bool) {
    if seeds.is_empty() {
        return (Vec::new(), false);
    }
    seeds.sort_by_key(|&seed| graph.part(seed).key.origin()[1]);
    let bedrock = palette.ids_of(Material::Bedrock);
    let (mut frontier, mut queue, mut pieces) = (Frontier::default(), BinaryHeap::new(), Vec::new());
    for seed in seeds {
        frontier.add(seed);
        let mut queued = 0;
        while !frontier.is_held {
            if frontier.reached.len() > limit {
                return (pieces, true);
            } else if let Some(&index) = frontier.reached.get(queued) {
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
        if let Some(piece) = frontier.finish() {
            limit -= piece.len();
            pieces.push(piece);
        }
    }
    (pieces, false)
}

/// What the searches have reached.
#[derive(Default)]
struct Frontier {
    status: Vec<Status>,
    /// The parts that the current search has reached.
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
