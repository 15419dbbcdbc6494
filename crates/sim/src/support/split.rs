//! The pieces that a cut parts from a body.

use std::collections::{BTreeMap, VecDeque};

use ejecta_octree::{Mask, Octree, Region};

use super::graph::{Graph, PartIndex};
use crate::cut::Cut;

/// All the pieces that `cut` has left of one connected body, but for one, which is about the
/// largest. The cut is already out of `tree`.
///
/// A search spreads from each side of the cut at the same pace, and searches that meet are joined.
/// When only one is still going it has the rest, so a chip off a house costs what the chip costs.
pub(crate) fn split_off(tree: &Octree, cut: &Cut) -> Vec<Cut> {
    let mut graph = Graph::new(tree);
    let seeds = graph.beside(cut, Region::WORLD, |_| Some(Mask::FULL));
    let mut searches = Searches::new(seeds.len());
    let mut owners: Vec<Option<usize>> = vec![None; graph.len()];
    for (search, &seed) in seeds.iter().enumerate() {
        owners[seed] = Some(search);
    }

    let mut queue: VecDeque<(PartIndex, usize)> = seeds.into_iter().zip(0..).collect();
    let mut found = Vec::new();
    while searches.going > 1
        && let Some((part, search)) = queue.pop_front()
    {
        graph.around(part, &mut |next| found.push(next));
        owners.resize(graph.len(), None);
        let search = searches.root(search);
        for next in found.drain(..) {
            match owners[next] {
                Some(other) => searches.absorb(search, other),
                None => {
                    owners[next] = Some(search);
                    searches.queued[search] += 1;
                    queue.push_back((next, search));
                }
            }
        }
        searches.queued[search] -= 1;
        searches.going -= usize::from(searches.queued[search] == 0);
    }

    let mut finished: BTreeMap<usize, Vec<PartIndex>> = BTreeMap::new();
    for (part, owner) in owners.into_iter().enumerate() {
        if let Some(search) = owner.map(|owner| searches.root(owner))
            && searches.queued[search] == 0
        {
            finished.entry(search).or_default().push(part);
        }
    }
    let mut pieces: Vec<_> = finished.into_values().collect();
    if searches.going == 0 {
        pieces.sort_by_key(Vec::len);
        pieces.pop();
    }
    pieces.into_iter().map(|parts| graph.cut_of(parts)).collect()
}

/// Disjoint sets of searches.
struct Searches {
    parent: Vec<usize>,
    /// For a root: how many of its parts are still to be looked around.
    queued: Vec<usize>,
    /// How many roots have any.
    going: usize,
}

impl Searches {
    fn new(count: usize) -> Self {
        Self { parent: (0..count).collect(), queued: vec![1; count], going: count }
    }

    fn root(&mut self, mut search: usize) -> usize {
        while self.parent[search] != search {
            self.parent[search] = self.parent[self.parent[search]];
            search = self.parent[search];
        }
        search
    }

    /// Both are still going: a search that had ended would already have met the other.
    fn absorb(&mut self, root: usize, other: usize) {
        let other = self.root(other);
        if other != root {
            self.parent[other] = root;
            self.queued[root] += self.queued[other];
            self.going -= 1;
        }
    }
}
