//! Every operation, compared with a dense array.

use std::collections::{BTreeMap, BTreeSet};

use ejecta_octree::{Block, Builder, Direction, Id, IdSet, Mask, Neighbour, NodeKey, Octree, Region};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::dense::{BOUNDS, Dense, build, op, seeded, voxel};

fn assert_same(tree: &Octree, dense: &Dense) {
    tree.validate().unwrap();
    assert_eq!(BOUNDS.grown(1).points().find(|&voxel| tree.get(voxel) != dense.get(voxel)), None);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_edit_changes_the_same_voxels_and_reports_what_it_did(ops in vec(op(), 1..8)) {
        let (mut tree, mut dense) = (Octree::new(BOUNDS), Dense::new());
        let mut inner = dense.inner_nodes();
        for op in ops {
            let before = dense.clone();
            let mut edit = tree.counted_edit();
            op.apply(&mut edit);
            let changes = edit.finish();
            op.apply_plainly(&mut dense);
            assert_same(&tree, &dense);

            prop_assert_eq!(tree.voxel_count(), tree.census().iter().sum::<u64>());
            let inner_before = std::mem::replace(&mut inner, dense.inner_nodes());
            let counts = changes.counts().unwrap();
            prop_assert_eq!(tree.node_count(), 1 + 8 * inner.len() as u64);
            prop_assert_eq!(inner_before.len() as u64 + counts.splits - counts.merges, inner.len() as u64);
            prop_assert!(counts.splits >= inner.difference(&inner_before).count() as u64);

            let reported: BTreeMap<_, _> = changes.meshes().iter().map(|mesh| (mesh.cell, mesh)).collect();
            prop_assert_eq!(reported.len(), changes.meshes().len());
            for voxel in BOUNDS.points().filter(|&voxel| before.get(voxel) != dense.get(voxel)) {
                for (direction, steps) in Direction::ALL.into_iter().flat_map(|d| [(d, 0), (d, 1)]) {
                    let (at, axis) = (direction.step(voxel, steps), direction.axis());
                    let slabs = reported.get(&at.map(|c| c >> 5)).map_or(0, |mesh| mesh.slabs(axis));
                    assert!(!BOUNDS.contains(at) || slabs >> (at[axis] >> 3 & 3) & 1 == 1, "{at:?} is not reported");
                }
            }
        }
    }

    #[test]
    fn walks_blocks_and_measures_agree_with_the_array(ops in vec(op(), 1..8), a in voxel(), b in voxel()) {
        let (tree, dense) = build(&ops);
        let solid: Vec<_> = BOUNDS.points().filter(|&voxel| dense.get(voxel).is_solid()).collect();
        let mut census = [0; 256];
        solid.iter().for_each(|&voxel| census[dense.get(voxel).index()] += 1);
        prop_assert_eq!(tree.census(), census);
        prop_assert_eq!(tree.voxel_count(), solid.len() as u64);
        prop_assert_eq!(tree.bounding_box(), solid.iter().map(|&v| Region::between(v, v)).reduce(Region::union));

        let mut inner = BTreeSet::new();
        tree.walk(|node| {
            assert_eq!(node.solid, node.key.region().points().all(|voxel| dense.get(voxel).is_solid()));
            assert!(!node.id.is_leaf() || node.id == dense.get(node.key.origin()));
            node.id == Id::HAS_CHILDREN && inner.insert(node.key)
        });
        prop_assert_eq!(inner, dense.inner_nodes());

        let (region, odd) = (Region::between(a, b), (3..=255).step_by(2).map(Id::new).collect::<IdSet>());
        let mut seen = 0;
        tree.blocks(region, |block| {
            let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
            assert!(key.region().intersects(region));
            seen += key.region().intersection(region).points().filter(|&v| dense.get(v).is_solid()).count();
            if let Block::Brick(_, brick) = block {
                assert!(key.region().points().map(|v| dense.get(v)).eq(brick.ids()));
                for ids in [odd, [3, 4].map(Id::new).into_iter().collect()] {
let selected = brick.select(&ids);
assert!(key.region().points().all(|v| selected.get(v) == ids.contains(dense.get(v))));}
            }
        });
        prop_assert_eq!(seen, solid.iter().filter(|&&voxel| region.contains(voxel)).count());
    }

    #[test]
    fn equal_voxels_make_equal_trees_whatever_the_history(ops in vec(op(), 1..8)) {
        let (edited, dense) = build(&ops);
        let mut builder = Builder::new();
        BOUNDS.points().for_each(|voxel| builder.set(voxel, dense.get(voxel)));
        let built = builder.finish();
        assert_same(&built, &dense);
        prop_assert!(built.dump() == edited.dump());
    }

    #[test]
    fn a_patch_undoes_an_edit_and_its_own_patch_redoes_it(first in vec(op(), 0..5), second in vec(op(), 1..5)) {
        let (mut tree, dense) = build(&first);
        let before = tree.clone();
        let mut edit = tree.recorded_edit();
        second.iter().for_each(|op| op.apply(&mut edit));
        let (_, undo) = edit.finish_with_patch();
        let after = tree.clone();
        assert_same(&before, &dense);

        let mut edit = tree.recorded_edit();
        edit.restore(&undo);
        let (_, redo) = edit.finish_with_patch();
        assert_same(&tree, &dense);
        prop_assert_eq!(&tree, &before);
        tree.edit().restore(&redo);
        tree.validate().unwrap();
        prop_assert_eq!(&tree, &after);
        prop_assert_eq!(before == after, BOUNDS.points().all(|voxel| after.get(voxel) == dense.get(voxel)));
    }

    #[test]
    fn neighbours_are_the_nodes_that_the_array_gives(ops in vec(op(), 1..8), keys in vec((voxel(), 0..7_u8), 40)) {
        let (mut tree, dense) = build(&ops);
        let (inner, before) = (dense.inner_nodes(), tree.clone());
        for (voxel, level) in keys.into_iter().filter(|&(voxel, _)| BOUNDS.contains(voxel)) {
            let key = NodeKey::containing(voxel, level);
            for direction in Direction::ALL {
                let beside = NodeKey::containing(direction.step(key.origin(), key.size()), level);
                let mut holder = beside;
                while holder.level() < 16 && !inner.contains(&holder.parent()) {
                    holder = holder.parent();
                }
                let found = tree.neighbour(key, direction);
                let case_is_right = match found {
                    Neighbour::Edge => !beside.region().intersects(BOUNDS),
                    Neighbour::Subdivided(_) => inner.contains(&beside),
                    Neighbour::LargerLeaf(_) => holder != beside,
                    Neighbour::Sibling(_) => holder == beside && beside.parent() == key.parent(),
                    Neighbour::Cousin(_) => holder == beside && beside.parent() != key.parent(),
                };
                prop_assert!(case_is_right, "{key:?} {direction:?} gave {found:?}");
                if let Some(node) = found.node() {
                    let id = if inner.contains(&beside) { Id::HAS_CHILDREN } else { dense.get(beside.origin()) };
                    prop_assert_eq!((node.key, node.id), (holder, id));
                    let forced = tree.edit().force_neighbour(key, direction).node().unwrap();
                    prop_assert_eq!((forced.key, forced.id), (beside, id));
                    prop_assert_eq!(&tree, &before);
                }
            }
        }
        tree.validate().unwrap();
    }

    #[test]
    fn edits_among_held_nodes_end_fully_merged(ops in vec((op(), voxel(), 0..7_u8), 1..6)) {
        let (mut tree, mut dense) = (Octree::new(BOUNDS), Dense::new());
        let mut edit = tree.counted_edit();
        for (op, voxel, level) in &ops {
            edit.force_neighbour(NodeKey::containing(*voxel, *level), Direction::PosY);
            op.apply(&mut edit);
            op.apply_plainly(&mut dense);
        }
        let counts = edit.finish().counts().unwrap();
        assert_same(&tree, &dense);
        prop_assert_eq!(tree.node_count(), 1 + 8 * (counts.splits - counts.merges));
    }

    #[test]
    fn masks_shift_and_measure_as_their_points_do(words in any::<[[u64; 8]; 3]>(), by in [-9..9, -9..9, -9..9]) {
        let mask = Mask(words[0]) & Mask(words[1]) & Mask(words[2]);
        let moved = mask.points().map(|p| [p[0] + by[0], p[1] + by[1], p[2] + by[2]]);
        let kept: Vec<_> = moved.filter(|&p| Region::new([0; 3], [8; 3]).contains(p)).collect();
        prop_assert_eq!(&mask.shifted(by).points().collect::<Vec<_>>(), &kept);
        prop_assert_eq!(mask.shifted(by).bounding_box(), kept.iter().map(|&p| Region::between(p, p)).reduce(Region::union));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn carving_many_bricks_at_once_is_carving_each(ops in vec(op(), 1..6), bricks in vec((voxel(), any::<[u64; 8]>()), 0..200)) {
        let (mut together, _) = build(&ops);
        let mut in_turn = together.clone();
        let mut bricks: Vec<_> = bricks.into_iter().map(|(brick, words)| (brick, Mask(words))).collect();
        bricks.sort_by_key(|(brick, _)| brick.map(|c| c >> 5));
        together.edit().carve_bricks(bricks.iter().map(|(brick, mask)| (*brick, mask)));
        bricks.iter().for_each(|(brick, mask)| in_turn.edit().fill_mask(*brick, mask, Id::EMPTY));
        together.validate().unwrap();
        prop_assert!(together == in_turn);
    }
}
