//! Static fatigue: cracked masonry bears far more for a moment than for good.
//!
//! A building that weapons let down a little at a time meets no hard blow, and would end whole on three stumps. So
//! when it comes to rest, the cracked shards that bear more than their crumbling stress give way, and start a crush
//! front. A tower that is still leaning over has not come to rest, and keeps its toe.

use glam::Vec3;

use super::{Break, Condition, Loads, ShardLoad, strength};
use crate::dynamics::sleep;
use crate::geometry::Aabb;
use crate::matter::Matter;

/// After the last step of a tick: the shards that give way under bodies which have stalled.
pub(crate) fn creep(loads: &Loads, matter: &Matter, tick: u64) -> Vec<Break> {
    let give_way = |&ShardLoad { body, corner, capacity, .. }: &ShardLoad| {
        let body =
            matter.bodies().get(body?).filter(|body| sleep::has_stalled(body, tick, &matter.settings))?;
        let shard = body.solid.shards().all().iter().find(|shard| shard.bounds.min == corner)?;
        let (weight, pattern) = (body.mass() as f32 * matter.settings.gravity, body.solid.pattern);
        (weight > strength::front_weight(shard, capacity, pattern)).then(|| Break {
            body: Some(body.id),
            shard: shard.clone(),
            pattern,
            point: body.pose().to_world(Aabb::from(shard.bounds).centre()),
            aftermath: Condition::Crushed,
            stopped: [Vec3::ZERO; 2],
        })
    };
    // A sound shard takes a load only from a hard blow, and never keeps more than its capacity.
    loads.iter().filter(|shard| shard.load > shard.capacity).filter_map(give_way).collect()
}
