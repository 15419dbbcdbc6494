//! A sparse voxel octree with fast shape edits, neighbour lookup and ray casts.
//!
//! # Space
//! Coordinates are right-handed with +Y up, and voxel `[x, y, z]` is the unit cube whose lowest corner is that
//! point. All trees share one grid, [`Region::WORLD`]. A node is named by its place and level ([`NodeKey`]): level 0
//! is a voxel, level 3 a [`Brick`], and level 5 a cell, the 32³ subtree that one mesh covers.
//!
//! # Invariants
//! Outside an [`Edit`] a tree is fully merged: no node has eight equal leaves as its children. So equal voxels make
//! equal trees, whatever their history. [`Octree::validate`] checks this and the rest of the bookkeeping.
//!
//! # Costs
//! A lookup follows the depth, at most 11 steps and one bit test. A shape edit follows the shape's surface. A clone
//! shares every 32³ subtree with the original until one of them changes it. The crate uses no threads or files.
//!
//! Items that are hidden from these pages serve Ejecta's other crates, and may change with any version.
//!
//! ```
//! use ejecta_octree::{Ball, Direction, Id, Neighbour, NodeKey, Octree, Region};
//!
//! let stone = Id::new(3);
//! let mut tree = Octree::world();
//! tree.fill(&Region::new([0, 0, 0], [64, 64, 64]), stone);
//! let intact = tree.node_count();
//!
//! let hit = tree.cast_ray([10.5, 100.0, 10.5], [0.0, -1.0, 0.0], f64::INFINITY).unwrap();
//! let changes = tree.fill(&Ball::new(hit.voxel, 4), Id::EMPTY);
//! assert!(changes.meshes().iter().any(|mesh| mesh.cell == [0, 1, 0]));
//!
//! let shot = NodeKey::containing(hit.voxel, 5);
//! assert!(matches!(tree.neighbour(shot, Direction::PosX), Neighbour::Sibling(node) if node.id == stone));
//!
//! tree.fill(&Region::new([0, 0, 0], [64, 64, 64]), stone);
//! assert_eq!(tree.node_count(), intact);
//! ```

mod arena;
mod ball;
mod brick;
mod builder;
mod changes;
mod cursor;
mod direction;
mod edit;
mod hash;
mod id;
mod mask;
mod measure;
mod model;
mod neighbour;
mod node;
mod orientation;
mod palette;
mod prefetch;
mod ray;
mod region;
mod shape;
#[doc(hidden)]
pub mod simd;
mod subtree;
mod tree;
mod validate;
mod volume;
mod walk;

pub use ball::Ball;
pub use brick::Brick;
pub use builder::Builder;
pub use changes::{ChangedMesh, Changes, Counts};
pub use cursor::{Cursor, Place};
pub use direction::Direction;
pub use edit::{Edit, Interned, Patch};
pub use id::{Id, IdSet};
pub use mask::Mask;
pub use model::Model;
pub use neighbour::{Neighbour, Neighbourhood};
pub use node::{Node, NodeKey};
pub use orientation::Orientation;
pub use palette::{Entry, Material, Palette};
pub use ray::Hit;
pub use region::Region;
pub use shape::{Overlap, Shape};
pub use subtree::{Cell, Subtree};
pub use tree::Octree;
pub use validate::InvalidTree;
pub use volume::{VolumeChange, VolumeId};
pub use walk::Block;

/// Bit layouts and cache hints that Ejecta's other crates share with this one.
#[doc(hidden)]
pub mod layout {
    pub use crate::hash::hash_words;
    pub use crate::mask::{BrickMasks, LOW_X, set_bits};
    pub use crate::prefetch::prefetch;
    pub use crate::subtree::{OCTANTS, brick_index, brick_offset, octant_bricks, slab_bricks};
}
