//! Shapes for a host's own physics engine.

use ejecta_octree::Region;

use super::World;
use crate::BodyId;
use crate::shard::{Collider, cuboids};

impl World {
    /// Boxes that fill exactly the standing voxels within a region, and do not overlap. Ask for one 32³ cell at a time,
    /// and again for those that [`WorldChanges::world`](crate::WorldChanges::world) lists.
    pub fn standing_colliders(&self, region: Region) -> Vec<Region> {
        let (tree, mut boxes) = (&self.model().tree, Vec::new());
        cuboids::for_each_tile(tree, region, |node, is_solid| {
            let part = node.region().intersection(region);
            boxes.extend(if is_solid { vec![part] } else { cuboids::of_tree(tree, part) });
        });
        boxes
    }

    /// The convex parts that a body collides as, each as the points whose hull it is, in the body's model. They lie up
    /// to a quarter of a voxel within its surface. There are none for a body that does not exist.
    pub fn body_colliders(&self, body: BodyId) -> Vec<Vec<[f32; 3]>> {
        let shards = self.body(body).into_iter().flat_map(|body| body.solid.shards().all());
        let parts = shards.flat_map(|shard| Collider::of_shard(shard, self.settings()).convex_parts());
        parts.map(|points| points.into_iter().map(Into::into).collect()).collect()
    }
}
