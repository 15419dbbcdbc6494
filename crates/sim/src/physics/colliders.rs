//! The colliders of one tree: one for each 32³ cell or larger solid node, so that damage rebuilds
//! only those that it touches.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ejecta_octree::{Id, NodeKey, Octree, Region};
use glam::IVec3;
use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle, SharedShape};
use rustc_hash::FxHashMap;

use super::cuboids::{MAX_EDGE, cuboids};
use crate::BodyId;
use crate::cut::Cut;
use crate::pose::Aabb;

const FRICTION: f32 = 0.7;

/// Rough ground is mostly cuboids with edges up to this long, and allocating each is a large part of its cost.
const SHARED_EDGE: i32 = 8;

fn cuboid(size: [i32; 3]) -> SharedShape {
    fn new(size: [i32; 3]) -> SharedShape {
        let [x, y, z] = size.map(|edge| edge as f32 / 2.0);
        SharedShape::cuboid(x, y, z)
    }
    static SHARED: LazyLock<FxHashMap<[i32; 3], SharedShape>> = LazyLock::new(|| {
        Region::between([1; 3], [SHARED_EDGE; 3]).points().map(|size| (size, new(size))).collect()
    });
    SHARED.get(&size).cloned().unwrap_or_else(|| new(size))
}

/// The body that colliders belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub id: BodyId,
    pub handle: RigidBodyHandle,
    pub pivot: [i32; 3],
}

#[derive(Default)]
pub(super) struct Colliders {
    /// `None` for the standing world and the ground.
    owner: Option<Owner>,
    nodes: BTreeMap<NodeKey, ColliderHandle>,
}

impl Colliders {
    pub(super) fn of(owner: Owner) -> Self {
        Self { owner: Some(owner), nodes: BTreeMap::new() }
    }

    pub(super) fn handles(&self) -> impl Iterator<Item = ColliderHandle> {
        self.nodes.values().copied()
    }

    /// Moves the colliders to another rigid body with the same pose.
    pub(super) fn hand_over(&mut self, engine: &mut PhysicsWorld, heir: RigidBodyHandle) {
        self.owner = self.owner.map(|owner| Owner { handle: heir, ..owner });
        for collider in self.handles() {
            engine.colliders.set_parent(collider, Some(heir), &mut engine.bodies);
        }
    }

    /// Adds what is missing for a whole body. A small one gets a single collider, wherever the
    /// borders of cells run through it.
    pub(super) fn complete(&mut self, engine: &mut PhysicsWorld, tree: &Octree, bounds: Region) {
        if bounds.size().iter().any(|&length| length > MAX_EDGE) {
            return self.cover(engine, tree, bounds);
        }
        self.retain(engine, |_| false);
        self.add(engine, NodeKey::containing(bounds.min, NodeKey::MAX_LEVEL), &cuboids(tree, bounds));
    }

    /// Adds what is missing within a region.
    pub(super) fn cover(&mut self, engine: &mut PhysicsWorld, tree: &Octree, region: Region) {
        tree.walk(|node| {
            let bounds = node.key.region();
            if node.id == Id::EMPTY || !bounds.intersects(region) || self.nodes.contains_key(&node.key) {
                return false;
            }
            if node.solid {
                self.add(engine, node.key, &[bounds]);
            } else if node.key.level() == NodeKey::CELL_LEVEL {
                self.add(engine, node.key, &cuboids(tree, bounds));
            }
            !node.solid && node.key.level() > NodeKey::CELL_LEVEL
        });
    }

    /// Adds a collider of boxes, of which there is at least one, unless `key` has one.
    pub(super) fn add(&mut self, engine: &mut PhysicsWorld, key: NodeKey, boxes: &[Region]) {
        let owner = self.owner;
        self.nodes.entry(key).or_insert_with(|| {
            let origin = Aabb::from(boxes[0]).centre();
            let part = |&region: &Region| {
                let centre = Aabb::from(region).centre() - origin;
                (Pose::from_translation(centre.as_vec3()), cuboid(region.size()))
            };
            let shape = match boxes {
                [only] => part(only).1,
                _ => SharedShape::compound(boxes.iter().map(part).collect()),
            };
            let pivot = IVec3::from(owner.map_or([0; 3], |owner| owner.pivot)).as_dvec3();
            let collider = ColliderBuilder::new(shape)
                .translation((origin - pivot).as_vec3())
                .density(0.0)
                .friction(FRICTION)
                .user_data(owner.map_or(0, |owner| owner.id.0).into());
            engine.insert_collider(collider, owner.map(|owner| owner.handle))
        });
    }

    /// Removes the colliders that hold a voxel of `cut`, and reports their nodes.
    pub(super) fn remove_cut(
        &mut self,
        engine: &mut PhysicsWorld,
        cut: &Cut,
        mut removed: impl FnMut(NodeKey),
    ) {
        let mut last = None;
        for (block, _) in cut.blocks() {
            let cell = NodeKey::containing(block.origin(), NodeKey::CELL_LEVEL);
            if self.nodes.is_empty() || last.replace(cell) == Some(cell) {
                continue;
            }
            for key in (NodeKey::CELL_LEVEL..=NodeKey::MAX_LEVEL)
                .map(|level| NodeKey::containing(block.origin(), level))
            {
                if let Some(handle) = self.nodes.remove(&key) {
                    engine.remove_collider(handle);
                    removed(key);
                    break;
                }
            }
        }
    }

    pub(super) fn retain(&mut self, engine: &mut PhysicsWorld, keep: impl Fn(Region) -> bool) {
        self.nodes.retain(|key, handle| keep(key.region()) || engine.remove_collider(*handle).is_none());
    }
}
