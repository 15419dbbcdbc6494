//! Merging: eight equal leaves become their parent, and so on upward.

use ejecta_octree::{Ball, Changes, Id, NodeKey, Octree, Region};

const RED: Id = Id::new(3);
const BLUE: Id = Id::new(4);

/// A tree whose root is the 128³ node at the origin, all of one ID.
fn tree_of(id: Id) -> Octree {
    let mut tree = Octree::new(Region::new([0; 3], [128; 3]));
    tree.fill(&tree.bounds(), id);
    tree
}

fn splits_and_merges(changes: &Changes) -> (u64, u64) {
    let counts = changes.counts().unwrap();
    (counts.splits, counts.merges)
}

#[test]
fn one_voxel_splits_every_level_above_it() {
    let mut tree = tree_of(Id::EMPTY);
    assert_eq!(splits_and_merges(&tree.set([5, 6, 7], RED)), (7, 0));
    assert_eq!(tree.node_count(), 1 + 7 * 8);
}

#[test]
fn the_eighth_equal_sibling_merges_one_level() {
    for level in 1..=6 {
        let (mut tree, parent) = (tree_of(Id::EMPTY), NodeKey::containing([0; 3], level));
        let [first_seven @ .., last] = parent.children();
        for child in first_seven {
            tree.fill(&child.region(), RED);
            assert_eq!(tree.node(parent).unwrap().id, Id::HAS_CHILDREN);
        }
        assert_eq!(splits_and_merges(&tree.fill(&last.region(), RED)), (0, 1));
        assert_eq!(tree.node(last), tree.node(parent));
        assert_eq!(tree.node(parent).unwrap().id, RED);
        tree.validate().unwrap();
    }
}

#[test]
fn empty_children_merge_upward_to_the_root() {
    let mut tree = Octree::world();
    tree.set([-1, 0, -1], RED);
    assert_eq!(splits_and_merges(&tree.set([-1, 0, -1], Id::EMPTY)), (0, 16));
    assert_eq!((tree.node_count(), tree.root().id), (1, Id::EMPTY));
    tree.validate().unwrap();
}

#[test]
fn solid_children_merge_upward_to_the_root() {
    let mut tree = tree_of(RED);
    tree.set([100, 6, 7], Id::EMPTY);
    assert_eq!(splits_and_merges(&tree.set([100, 6, 7], RED)), (0, 7));
    assert_eq!((tree.node_count(), tree.root().id), (1, RED));
}

#[test]
fn merging_stops_below_the_first_node_that_differs() {
    let mut tree = tree_of(RED);
    tree.set([0; 3], Id::EMPTY);
    tree.set([15; 3], Id::EMPTY);
    assert_eq!(splits_and_merges(&tree.set([0; 3], RED)), (0, 3));
    assert_eq!(tree.node(NodeKey::containing([0; 3], 0)).unwrap().key.level(), 3);
}

#[test]
fn solid_children_of_two_colours_do_not_merge_but_are_known_to_be_solid() {
    let mut tree = tree_of(RED);
    tree.set([9; 3], BLUE);
    assert_eq!((tree.root().id, tree.root().solid), (Id::HAS_CHILDREN, true));
    tree.set([9; 3], Id::EMPTY);
    assert!(!tree.root().solid);
}

#[test]
fn a_merge_through_a_mesh_root_reports_that_mesh() {
    let mut tree = tree_of(Id::EMPTY);
    tree.set([40, 40, 40], RED);
    let changes = tree.set([40, 40, 40], Id::EMPTY);
    assert_eq!(changes.meshes().iter().map(|mesh| mesh.cell).collect::<Vec<_>>(), [[1, 1, 1]]);
    assert!(tree.is_empty());
}

#[test]
fn merge_steps_go_upward_one_level_at_a_time() {
    let mut tree = tree_of(RED);
    tree.set([3; 3], BLUE);
    let mut edit = tree.edit();
    edit.set_node(NodeKey::containing([3; 3], 0), RED);
    for level in 1..=7 {
        let key = NodeKey::containing([3; 3], level);
        assert_eq!(edit.node(key).unwrap().id, Id::HAS_CHILDREN);
        assert_eq!(edit.merge_step(), Some(key));
        assert_eq!(edit.node(key).unwrap().id, RED);
    }
    assert_eq!(edit.merge_step(), None);
}

#[test]
fn a_leaf_that_was_merged_can_be_shot_again() {
    let (mut tree, hole) = (tree_of(RED), Ball::new([64; 3], 9));
    let first_shot = tree.fill(&hole, Id::EMPTY);
    let holed = tree.clone();
    tree.fill(&hole, RED);
    assert_eq!(tree.node_count(), 1);

    let second_shot = tree.fill(&hole, Id::EMPTY);
    assert_eq!(tree, holed);
    assert_eq!((second_shot.meshes(), second_shot.counts()), (first_shot.meshes(), first_shot.counts()));
    tree.validate().unwrap();
}

#[test]
fn an_edit_that_changes_nothing_reports_nothing() {
    let mut tree = tree_of(RED);
    tree.fill(&Ball::new([64; 3], 9), Id::EMPTY);
    for changes in [tree.fill(&Ball::new([64; 3], 7), Id::EMPTY), tree.fill(&Ball::new([20; 3], 7), RED)] {
        assert!(changes.is_empty());
        assert_eq!(splits_and_merges(&changes), (0, 0));
    }
}
