//! Which pattern each standing structure breaks along.

use std::sync::Mutex;

use ejecta_octree::{Mask, NodeKey, Octree};
use rustc_hash::FxHashMap;

use crate::shard::{Pattern, REGION_BUDGET};
use crate::support;

/// A structure with more parts than this is a landscape, and gets [`LANDSCAPE_SPACING`].
const LARGEST_STRUCTURE: usize = 20_000;
const LANDSCAPE_SPACING: i32 = 24;

/// The pattern of each structure of one tree, found when first asked for. A structure is what is connected above the
/// land. It has one pattern, so it makes as many shards whether it falls at once or piece by piece.
#[derive(Default)]
pub(crate) struct Structures(Mutex<FxHashMap<NodeKey, Vec<(Mask, Pattern)>>>);

impl Structures {
    /// The pattern of the structure that holds a voxel.
    pub(crate) fn pattern_at(&self, tree: &Octree, voxel: [i32; 3]) -> Pattern {
        let mut known = self.0.lock().expect("nothing panics with the lock");
        let nodes =
            (NodeKey::BRICK_LEVEL..=NodeKey::MAX_LEVEL).map(|level| NodeKey::containing(voxel, level));
        if let Some((_, pattern)) =
            nodes.filter_map(|key| known.get(&key)).flatten().find(|(mask, _)| mask.get(voxel))
        {
            return *pattern;
        }
        let parts = support::structure_at(tree, voxel, LARGEST_STRUCTURE);
        let pattern = match parts.len() > LARGEST_STRUCTURE {
            true => Pattern::at_least(LANDSCAPE_SPACING),
            false => Pattern::fitting(&parts, REGION_BUDGET),
        };
        parts.into_iter().for_each(|(key, mask)| known.entry(key).or_default().push((mask, pattern)));
        pattern
    }
}
