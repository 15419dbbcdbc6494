//! A plain array of voxels, as the reference for the tree, and random edits to apply to both.

use std::array::from_fn;
use std::collections::BTreeSet;

use ejecta_octree::{Ball, Edit, Id, Mask, NodeKey, Octree, Orientation, Region};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Across the origin and several cells, and cut off in the middle of bricks.
pub(crate) const BOUNDS: Region = Region::new([-32, 0, -11], [37, 64, 32]);

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Dense(Vec<Id>);

impl Dense {
    pub(crate) fn new() -> Self {
        Self(vec![Id::EMPTY; BOUNDS.volume() as usize])
    }

    fn index(voxel: [i32; 3]) -> Option<usize> {
        let ([x, y, z], size) = (from_fn(|i| voxel[i] - BOUNDS.min[i]), BOUNDS.size());
        BOUNDS.contains(voxel).then(|| ((y * size[2] + z) * size[0] + x) as usize)
    }

    pub(crate) fn get(&self, voxel: [i32; 3]) -> Id {
        Self::index(voxel).map_or(Id::EMPTY, |index| self.0[index])
    }

    fn set(&mut self, voxel: [i32; 3], id: Id) {
        if let Some(index) = Self::index(voxel) {
            self.0[index] = id;
        }
    }

    /// The ID of a node of the fully merged tree. The nodes at and below it that have children go into `inner`.
    pub(crate) fn merge(&self, key: NodeKey, inner: &mut BTreeSet<NodeKey>) -> Id {
        if key.level() == 0 || !key.region().intersects(BOUNDS) {
            return self.get(key.origin());
        }
        let ids = key.children().map(|child| self.merge(child, inner));
        if ids[0].is_leaf() && ids == [ids[0]; 8] {
            return ids[0];
        }
        inner.insert(key);
        Id::HAS_CHILDREN
    }

    pub(crate) fn inner_nodes(&self) -> BTreeSet<NodeKey> {
        let mut inner = BTreeSet::new();
        self.merge(NodeKey::containing([0; 3], NodeKey::MAX_LEVEL), &mut inner);
        inner
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Ball(Ball, Id),
    Box(Region, Id),
    Voxel([i32; 3], Id),
    Mask([i32; 3], Mask, Id),
    Overlay([i32; 3], Vec<Id>),
    Brick([i32; 3], Vec<Id>),
    /// Copies the tree into itself.
    Paste([i32; 3], Orientation),
}

fn recoloured(id: Id) -> Id {
    Id::new(id.get().max(4) - 1)
}

impl Op {
    pub(crate) fn apply(&self, edit: &mut Edit<'_>) {
        match self {
            Self::Ball(ball, id) => edit.fill(ball, *id),
            Self::Box(region, id) => edit.fill(region, *id),
            Self::Voxel(voxel, id) => edit.set(*voxel, *id),
            Self::Mask(brick, mask, id) => edit.fill_mask(*brick, mask, *id),
            Self::Overlay(brick, ids) => edit.overlay_brick(*brick, &from_fn(|i| ids[i])),
            Self::Brick(brick, ids) => edit.set_brick(*brick, &from_fn(|i| ids[i])),
            Self::Paste(offset, orientation) => {
                let source = Octree::clone(edit);
                edit.paste(&source, *offset, *orientation, &from_fn(|i| recoloured(Id::new(i as u8))));
            }
        }
    }

    pub(crate) fn apply_plainly(&self, dense: &mut Dense) {
        let brick = |voxel: &[i32; 3]| NodeKey::containing(*voxel, 3).region().points();
        let squared = |a: [i32; 3], b: [i32; 3]| (0..3).map(|i| i64::from(a[i] - b[i]).pow(2)).sum::<i64>();
        let writes: Vec<([i32; 3], Id)> = match self {
            Self::Ball(ball, id) => {
                let within = |&v: &[i32; 3]| squared(v, ball.centre) <= i64::from(ball.radius).pow(2);
                BOUNDS.points().filter(within).map(|v| (v, *id)).collect()
            }
            Self::Box(region, id) => region.intersection(BOUNDS).points().map(|v| (v, *id)).collect(),
            Self::Voxel(voxel, id) => vec![(*voxel, *id)],
            Self::Mask(at, mask, id) => brick(at).filter(|&v| mask.get(v)).map(|v| (v, *id)).collect(),
            Self::Overlay(at, ids) => {
                brick(at).zip(ids.iter().copied()).filter(|(_, id)| id.is_solid()).collect()
            }
            Self::Brick(at, ids) => brick(at).zip(ids.iter().copied()).collect(),
            Self::Paste(offset, orientation) => {
                let moved = |v| from_fn(|i| orientation.apply(v)[i] + offset[i]);
                BOUNDS
                    .points()
                    .filter(|&v| dense.get(v).is_solid())
                    .map(|v| (moved(v), recoloured(dense.get(v))))
                    .collect()
            }
        };
        writes.into_iter().for_each(|(voxel, id)| dense.set(voxel, id));
    }
}

pub(crate) fn voxel() -> impl Strategy<Value = [i32; 3]> + Clone {
    [-40..45, -5..70, -20..40]
}

fn id() -> impl Strategy<Value = Id> + Clone {
    prop_oneof![3 => Just(2), 3 => 3..6_u8, 1 => 3..=255_u8].prop_map(Id::new)
}

pub(crate) fn op() -> impl Strategy<Value = Op> {
    let ids = || proptest::collection::vec(id(), 512);
    // Far enough away that its surface still passes through the bounds.
    let distant =
        (voxel(), 1000..1060_u32).prop_map(|([x, y, z], r)| Ball::new([x + 600, y - 600, z + 560], r));
    prop_oneof![
        4 => (voxel(), 0..40_u32, id()).prop_map(|(centre, r, id)| Op::Ball(Ball::new(centre, r), id)),
        1 => (distant, id()).prop_map(|(ball, id)| Op::Ball(ball, id)),
        3 => (voxel(), voxel(), id()).prop_map(|(a, b, id)| Op::Box(Region::between(a, b), id)),
        3 => (voxel(), 1..8_u8, id()).prop_map(|(v, level, id)| Op::Box(NodeKey::containing(v, level).region(), id)),
        1 => (voxel(), id()).prop_map(|(v, id)| Op::Voxel(v, id)),
        1 => (voxel(), any::<[u64; 8]>(), id()).prop_map(|(v, words, id)| Op::Mask(v, Mask(words), id)),
        1 => (voxel(), ids()).prop_map(|(v, ids)| Op::Overlay(v, ids)),
        1 => (voxel(), ids()).prop_map(|(v, ids)| Op::Brick(v, ids)),
        1 => ([-20..20, -20..20, -20..20], 0..4_u8, any::<bool>())
            .prop_map(|(offset, turns, mirror)| Op::Paste(offset, Orientation { turns, mirror })),
    ]
}

/// A tree and an array after the same edits.
pub(crate) fn build(ops: &[Op]) -> (Octree, Dense) {
    let (mut tree, mut dense) = (Octree::new(BOUNDS), Dense::new());
    for op in ops {
        op.apply(&mut tree.edit());
        op.apply_plainly(&mut dense);
    }
    (tree, dense)
}
