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

use ejecta_octree::{IdSet, Mask, Octree};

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

/// Each part is visited twice, so that a way straight down is followed with one lookup a step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Below,
    Around,
}

/// The pieces that touched `cut` and are no longer held. The cut is already out of `tree`.
pub(crate) fn loose_pieces(tree: &Octree, bedrock: &IdSet, cut: &Cut) -> Vec<Cut> {
    let Some(bounds) = cut.bounds() else { return Vec::new() };
    let columns = Columns::survey(tree, bounds.grown(1));
    if columns.all_held() {
        return Vec::new();
    }
    let mut search = Search {
        graph: Graph::new(tree),
        columns: &columns,
        bedrock,
        status: Vec::new(),
        queue: BinaryHeap::new(),
    };
    let mut seeds = search.graph.beside(cut, |brick| columns.doubtful(brick));
    seeds.sort_by_key(|&seed| search.graph.part(seed).key.origin()[1]);
    seeds.into_iter().filter_map(|seed| search.loose_piece(seed)).collect()
}

struct Search<'a> {
    graph: Graph<'a>,
    columns: &'a Columns,
    bedrock: &'a IdSet,
    status: Vec<Status>,
    /// Lowest first.
    queue: BinaryHeap<Reverse<(i32, Look, PartIndex)>>,
}

impl Search<'_> {
    /// The piece around `seed`, unless it is held or was returned before.
    fn loose_piece(&mut self, seed: PartIndex) -> Option<Cut> {
        self.status.resize(self.graph.len(), Status::Unknown);
        if self.status[seed] != Status::Unknown {
            return None;
        }
        let mut reached = Vec::new();
        if self.finds_support(seed, &mut reached) {
            reached.iter().for_each(|&part| self.status[part] = Status::Held);
            return None;
        }
        Some(self.graph.cut_of(reached))
    }

    fn finds_support(&mut self, seed: PartIndex, reached: &mut Vec<PartIndex>) -> bool {
        self.queue.clear();
        let mut found = vec![seed];
        loop {
            self.status.resize(self.graph.len(), Status::Unknown);
            for index in found.drain(..) {
                match self.status[index] {
                    Status::Held => return true,
                    Status::Reached => continue,
                    Status::Unknown => self.status[index] = Status::Reached,
                }
                reached.push(index);
                let part = self.graph.part(index);
                let min = part.key.origin();
                let is_grounded = min[1] == 0 && part.mask.0[0] != 0;
                if is_grounded || self.columns.holds(min, &part.mask) {
                    return true;
                }
                self.queue.push(Reverse((min[1], Look::Below, index)));
            }
            match self.queue.pop() {
                None => return false,
                Some(Reverse((y, Look::Below, index))) => {
                    self.graph.below(index, &mut found);
                    self.queue.push(Reverse((y, Look::Around, index)));
                }
                Some(Reverse((_, Look::Around, index))) => {
                    if !self.bedrock.is_empty() && self.graph.contains(index, self.bedrock) {
                        return true;
                    }
                    self.graph.around(index, &mut found);
                }
            }
        }
    }
}

/// For [`Graph::beside`]: leaves no voxel out.
fn everything(_: [i32; 3]) -> Mask {
    Mask::FULL
}
