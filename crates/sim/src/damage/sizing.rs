//! How coarsely things break. A larger structure, or a busier world, gets larger shards, so that a fall is about the
//! same work whatever falls, and nothing ever has to stop breaking.

use ejecta_octree::{Mask, NodeKey};

use crate::body::{Bodies, Solid};
use crate::geometry::Cut;
use crate::geometry::bits::add;
use crate::matter::Matter;
use crate::shard::{Pattern, REGION_BUDGET};
use crate::support::Land;

/// The spacings of holes beyond the finest. They are few, so that things of about one size load the same shards.
const HOLE_SPACINGS: [i32; 3] = [14, 20, 28];
/// No crowd makes shards coarser than this.
const CROWDED_SPACING: i32 = 48;

/// How much coarser new shards are made because of all that is falling already: the factor on their spacing, times two.
#[derive(Clone, Copy)]
pub(crate) struct Crowding(i32);

impl Crowding {
    pub(crate) fn of(bodies: &Bodies) -> Self {
        let shards: usize = bodies.awake().map(|body| body.solid.shards().all().len()).sum();
        Self((2 * shards).div_ceil(REGION_BUDGET).clamp(2, 16) as i32)
    }

    pub(crate) fn coarsen(self, pattern: Pattern) -> Pattern {
        pattern.max(Pattern::at_least((pattern.spacing() * self.0 / 2).min(CROWDED_SPACING)))
    }
}

/// The pattern along which the standing world breaks at `voxel`. A hole is no coarser than what makes it: if a stone
/// could knock out a shard far heavier than itself, that would knock out more, and start an avalanche.
pub(crate) fn pattern_under(striker: &Solid, voxel: [i32; 3], matter: &Matter) -> Pattern {
    let voxels = striker.moments.voxel_count();
    match HOLE_SPACINGS.into_iter().rfind(|&spacing| voxels >= (spacing as u64).pow(3)) {
        Some(spacing) => Pattern::at_least(spacing).min(matter.as_built().pattern_at(voxel)),
        None => Pattern::FINEST,
    }
}

/// The pattern for voxels that belong to no structure.
pub(crate) fn pattern_of(blocks: &[(NodeKey, Mask)]) -> Pattern {
    Pattern::fitting(blocks, REGION_BUDGET)
}

/// The pattern for each of the standing pieces that are about to come loose together.
pub(crate) fn patterns_for(pieces: &[Cut], matter: &Matter) -> Vec<Pattern> {
    let is_small = |piece: &Cut| piece.bounds().is_none_or(|bounds| Pattern::FINEST.is_wider_than(bounds));
    if pieces.iter().all(is_small) {
        return vec![Pattern::FINEST; pieces.len()];
    }
    let together = pattern_of(Cut::union(pieces.iter().filter(|piece| !is_small(piece))).blocks());
    let (crowding, mut land) = (Crowding::of(matter.bodies()), Land::new(&matter.standing().tree));
    let mut of_structure = |piece: &Cut| {
        let (key, mask) = piece.blocks().iter().rev().find(|(key, _)| !land.is_seated(key.origin()))?;
        Some(matter.as_built().pattern_at(add(key.origin(), mask.points().next()?)))
    };
    let pattern = |piece: &Cut| match is_small(piece) {
        true => Pattern::FINEST,
        false => crowding.coarsen(of_structure(piece).map_or(together, |own| own.max(together))),
    };
    pieces.iter().map(pattern).collect()
}
