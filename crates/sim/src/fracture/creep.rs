//! Static fatigue: cracked masonry bears far more for a moment than for good.
//!
//! A building that weapons let down a little at a time meets no hard blow, and would end whole on three stumps. So
//! when it stalls with much of its weight on cracked shards that bear more than their crumbling stress, those give way
//! and start a crush front. A tower that is still leaning over has not stalled, and keeps its toe.

use glam::Vec3;

use super::{Break, Loads, ShardLoad};
use crate::Body;
use crate::dynamics::sleep;
use crate::geometry::Aabb;
use crate::matter::Matter;
use crate::shard::{Condition, strength};

/// Cracked shards creep only if they bear this share of their body's load. Less would pass to the sound ones, as it
/// does round a hole in the foot of a wall.
const CREEPING_SHARE: f32 = 1.0 / 3.0;

/// After the last step of a tick: the shards that give way under bodies which have stalled.
pub(crate) fn creep(loads: &Loads, matter: &Matter, tick: u64) -> Vec<Break> {
    let mut breaks = Vec::new();
    for loads in loads.chunk_by(|a, b| a.body == b.body) {
        let Some(body) = loads[0].body.and_then(|id| matter.bodies().get(id)) else { continue };
        // A sound shard takes a load only from a hard blow, and never keeps more than its capacity.
        let overloaded = || loads.iter().filter(|shard| shard.load > shard.capacity);
        if sleep::has_stalled(body, tick, &matter.settings)
            && overloaded().map(|shard| shard.load).sum::<f32>() > CREEPING_SHARE * body.load
        {
            breaks.extend(overloaded().filter_map(|shard| give_way(body, shard, matter.settings.gravity)));
        }
    }
    breaks
}

/// `None` if the body is too light to drive a crush front.
fn give_way(body: &Body, &ShardLoad { corner, capacity, .. }: &ShardLoad, gravity: f32) -> Option<Break> {
    let (shards, pattern) = (body.solid.shards().all(), body.solid.pattern);
    let shard = shards.iter().find(|shard| shard.bounds.min == corner)?;
    (body.mass() as f32 * gravity > strength::front_weight(shard, capacity, pattern)).then(|| Break {
        body: Some(body.id),
        shard: shard.clone(),
        pattern,
        point: body.pose().to_world(Aabb::from(shard.bounds).centre()),
        aftermath: Condition::Crushed,
        stopped: [Vec3::ZERO; 2],
    })
}
