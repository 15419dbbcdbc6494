//! The colliders of the standing world: a compound of cuboids for each 32³ cell or larger solid node, made only near
//! awake bodies.

use std::collections::BTreeMap;

use ejecta_octree::{Id, NodeKey, Octree, Region};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld};

use crate::geometry::lattices::keys_within;
use crate::shard::{Collider, cuboids};

/// A cell that takes more cuboids than this is noise, and collides as if its voxels were twice as large.
const MOST_CUBOIDS: usize = 1024;

/// By the level and the origin of each node.
#[derive(Default)]
pub(super) struct StandingColliders(BTreeMap<(u8, [i32; 3]), ColliderHandle>);

impl StandingColliders {
    /// Adds what is missing within a region.
    pub(super) fn cover(&mut self, engine: &mut PhysicsWorld, tree: &Octree, region: Region) {
        tree.walk(|node| {
            let (bounds, key) = (node.key.region(), (node.key.level(), node.key.origin()));
            if node.id == Id::EMPTY || !bounds.intersects(region) || self.0.contains_key(&key) {
                return false;
            }
            if !node.solid && node.key.level() > NodeKey::CELL_LEVEL {
                return true;
            }
            let mut boxes = if node.solid { vec![bounds] } else { cuboids::of_tree(tree, bounds) };
            for edge in [2, 4] {
                if boxes.len() > MOST_CUBOIDS {
                    boxes = cuboids::of_coarse_cell(tree, bounds, edge);
                }
            }
            self.0.insert(key, engine.insert_collider(Collider::of_boxes(&boxes).builder([0; 3]), None));
            false
        });
    }

    /// Removes the colliders of the nodes that are not kept.
    pub(super) fn retain(&mut self, engine: &mut PhysicsWorld, mut keep: impl FnMut(Region) -> bool) {
        self.0.retain(|&(level, origin), handle| {
            keep(NodeKey::containing(origin, level).region()) || engine.remove_collider(*handle).is_none()
        });
    }

    /// Removes the colliders of the nodes that reach into `changed`. Returns the box around it and them.
    pub(super) fn remove(&mut self, engine: &mut PhysicsWorld, changed: Region) -> Region {
        let origins = |level| Region::new(NodeKey::containing(changed.min, level).origin(), changed.max);
        keys_within(&self.0, origins).into_iter().fold(changed, |stale, key @ (level, origin)| {
            engine.remove_collider(self.0.remove(&key).expect("it was just found"));
            stale.union(NodeKey::containing(origin, level).region())
        })
    }
}
