//! What the dynamics see, for a debugging view.

use super::World;
use crate::geometry::Aabb;
use crate::shard::{Collider, Condition};
use crate::{Body, Settings};

/// A shard's collider, in its body's model.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ShardOutline<'a> {
    /// The edges of its hull.
    pub edges: &'a [[[f32; 3]; 2]],
    /// Whether it is bonded to others, and at the crush front.
    pub is_crushed: bool,
}

impl Body {
    /// Its shards.
    #[doc(hidden)]
    pub fn outlines<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = ShardOutline<'a>> {
        let shards = self.solid.shards().all();
        shards.iter().map(move |shard| {
            let middle = Aabb::from(shard.bounds).centre().floor().as_ivec3().into();
            let is_crushed = shards.len() > 1 && self.solid.cracks.at(middle) == Condition::Crushed;
            ShardOutline { edges: Collider::of_shard(shard, settings).edges(), is_crushed }
        })
    }

    /// Whether it is awake, but has been still for a while.
    #[doc(hidden)]
    pub fn is_drowsy(&self) -> bool {
        self.is_awake() && self.rest.still_windows > 0
    }
}

impl World {
    /// Where things pushed on each other in the last tick.
    #[doc(hidden)]
    pub fn contact_points(&self) -> &[[f64; 3]] {
        &self.caches.contact_points
    }
}
