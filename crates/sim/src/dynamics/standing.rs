//! The colliders of the standing world: a compound of cuboids for each 32³ cell or larger solid node, made only near
//! awake bodies.

use std::collections::BTreeMap;

use ejecta_octree::{Material, NodeKey, Region};
use rapier3d::prelude::{ActiveHooks, ColliderHandle, PhysicsWorld};

use super::GROUND;
use crate::geometry::lattices::keys_within;
use crate::matter::Matter;
use crate::shard::{Collider, cuboids};

/// A cell that takes more cuboids than this is noise, and collides as if its voxels were twice as large.
const MOST_CUBOIDS: usize = 1024;

/// By the level and the origin of each node.
#[derive(Default)]
pub(super) struct StandingColliders(BTreeMap<(u8, [i32; 3]), ColliderHandle>);

impl StandingColliders {
    /// Adds what is missing within a region.
    pub(super) fn cover(&mut self, engine: &mut PhysicsWorld, matter: &Matter, region: Region) {
        let (tree, materials) = (&matter.standing().tree, &matter.settings.materials);
        let surface_of = |material: Material| (materials[material].friction, materials[material].bounce);
        // A cell is one collider whatever it is made of, so unlike surfaces are looked up contact by contact.
        let is_uniform = Material::ALL.iter().all(|&material| surface_of(material) == surface_of(GROUND));
        let hooks = if is_uniform { ActiveHooks::empty() } else { ActiveHooks::MODIFY_SOLVER_CONTACTS };
        cuboids::for_each_tile(tree, region, |node, is_solid| {
            self.0.entry((node.level(), node.origin())).or_insert_with(|| {
                let bounds = node.region();
                let mut boxes = if is_solid { vec![bounds] } else { cuboids::of_tree(tree, bounds) };
                for edge in [2, 4] {
                    if boxes.len() > MOST_CUBOIDS {
                        boxes = cuboids::of_coarse_cell(tree, bounds, edge);
                    }
                }
                let collider = Collider::of_boxes(&boxes).builder([0; 3], &materials[GROUND]);
                engine.insert_collider(collider.active_hooks(hooks), None)
            });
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
