//! Thin glass, through which a crack runs from edge to edge.

use std::collections::BTreeMap;

use ejecta_octree::{Mask, Material, Model};
use glam::DVec3;

use super::{Ejecta, MIN_BODY_VOXELS, chunks, excavate};
use crate::BodyId;
use crate::geometry::Cut;
use crate::geometry::bits::{BRICK, add, flood, spill};
use crate::matter::Matter;
use crate::shard::{Condition, Pattern, Shards, thickness};

/// Thicker glass, in voxels, is a block, which is only chipped.
const MAX_THICKNESS: f32 = 3.0;
/// A crack runs through this many bricks at most, the nearest first: about 100 by 100 voxels.
const MAX_BRICKS: usize = 160;
/// The most shards that fall as bodies. The rest of the pane is splinters, and counts as removed.
const MAX_SHARDS: usize = 128;
/// How fast they fly apart, in m/s.
const SCATTER: f32 = 1.5;

/// Shatters the panes that `cut` has just been taken out of.
pub(crate) fn shatter_panes(matter: &mut Matter, body: Option<BodyId>, cut: &Cut) {
    let Some((model, motion)) = matter.volume(body).filter(|_| matter.settings.physics) else { return };
    let glass = model.palette.ids_of(Material::Glass);
    if !cut.census().iter().any(|&(id, _)| glass.contains(id)) {
        return;
    }
    let pane = glass_beside(model, cut);
    let Some(bounds) = pane.bounds() else { return };
    let alone = pane.extract(model);
    if thickness(&alone.tree, bounds) > MAX_THICKNESS {
        return;
    }
    let shards = Shards::of(&alone, bounds, Pattern::FINEST);
    let mut pieces: Vec<_> = shards.all().iter().map(|shard| shard.voxels.clone()).collect();
    pieces.retain(|piece| piece.voxel_count() >= MIN_BODY_VOXELS);
    let stride = pieces.len().div_ceil(MAX_SHARDS).max(1);
    let pieces: Vec<_> = pieces.into_iter().step_by(stride).take(chunks::room(matter)).collect();
    let ejecta = Ejecta { pieces: &pieces, pattern: Pattern::FINEST };
    let shards = excavate(matter, body, &pane, ejecta, Condition::Sound);
    let velocity: DVec3 = motion.velocity.as_dvec3();
    chunks::throw(matter, &shards, velocity, (SCATTER / matter.settings.voxel_size).into());
}

/// The glass that a chain of glass joins to the cut: a flood fill, brick by brick.
fn glass_beside(model: &Model, cut: &Cut) -> Cut {
    let glass = model.palette.ids_of(Material::Glass);
    let mut reached = BTreeMap::<[i32; 3], Mask>::new();
    let edges = cut.blocks().iter().filter(|(key, _)| key.size() == BRICK);
    let mut queue: std::collections::VecDeque<_> = edges.map(|(key, mask)| (key.origin(), *mask)).collect();
    while let Some((from, voxels)) = queue.pop_front().filter(|_| reached.len() < MAX_BRICKS) {
        spill(&voxels, |offset, touching| {
            let brick = add(from, offset);
            let known = reached.get(&brick).copied().unwrap_or_default();
            let fresh = flood(*touching, &(model.tree.brick(brick).select(&glass) & !known));
            if !fresh.is_empty() {
                reached.insert(brick, known | fresh);
                queue.push_back((brick, fresh));
            }
        });
    }
    Cut::from_bricks(&model.tree, reached)
}
