//! Neighbour lookup: each of its cases, in each direction, at every kind of border.
//!
//! Every test builds the same small scene: a red node, and whatever the case needs beside it.

use ejecta_octree::{Cell, Direction, Id, Neighbour, NodeKey, Octree, Region};

const RED: Id = Id::new(3);
const BLUE: Id = Id::new(4);

/// A node of `level` and its neighbour in `direction`, whose lowest common ancestor has the level `ancestor`.
fn pair(level: u8, ancestor: u8, direction: Direction) -> (NodeKey, NodeKey) {
    // The middle of a node is where its children's borders meet.
    let middle = NodeKey::containing([4096; 3], ancestor).origin().map(|c| c + (1 << (ancestor - 1)));
    let high = NodeKey::containing(middle, level);
    let low = NodeKey::containing(Direction::along(direction.axis(), false).step(middle, 1), level);
    if direction.is_positive() { (low, high) } else { (high, low) }
}

fn tree_with(nodes: &[(NodeKey, Id)]) -> Octree {
    let mut tree = Octree::world();
    for (key, id) in nodes {
        tree.fill(&key.region(), *id);
    }
    tree
}

/// The name of the case, and the node found.
fn case(neighbour: Neighbour) -> (&'static str, NodeKey, Id) {
    match neighbour {
        Neighbour::Sibling(node) => ("sibling", node.key, node.id),
        Neighbour::Cousin(node) => ("cousin", node.key, node.id),
        Neighbour::LargerLeaf(node) => ("larger leaf", node.key, node.id),
        Neighbour::Subdivided(node) => ("subdivided", node.key, node.id),
        Neighbour::Edge => panic!("the world ends here"),
    }
}

/// Pairs of a level and a higher one, two or more apart: within a brick (3), across bricks (4 and 5), across the
/// cells that meshes cover (6), and through many levels of parents.
fn cousin_levels() -> impl Iterator<Item = (u8, u8)> {
    [0, 1, 2, 3, 4, 5, 6].into_iter().flat_map(|level| (level + 2..=9).map(move |ancestor| (level, ancestor)))
}

fn a_sibling_is_found_under_the_same_parent(direction: Direction) {
    for level in 0..=7 {
        let (node, sibling) = pair(level, level + 1, direction);
        let tree = tree_with(&[(node, RED), (sibling, BLUE)]);
        assert_eq!(case(tree.neighbour(node, direction)), ("sibling", sibling, BLUE));
    }
}

fn a_cousin_is_found_by_going_up_and_mirroring_the_path(direction: Direction) {
    for (level, ancestor) in cousin_levels() {
        let (node, cousin) = pair(level, ancestor, direction);
        let tree = tree_with(&[(node, RED), (cousin, BLUE)]);
        assert_eq!(case(tree.neighbour(node, direction)), ("cousin", cousin, BLUE));
    }
}

fn a_larger_leaf_is_found_where_the_mirrored_path_ends_early(direction: Direction) {
    for (level, ancestor) in cousin_levels() {
        let (node, beside) = pair(level, ancestor, direction);
        let large = NodeKey::containing(beside.origin(), ancestor - 1);
        for id in [BLUE, Id::EMPTY] {
            let tree = tree_with(&[(node, RED), (large, id)]);
            assert_eq!(case(tree.neighbour(node, direction)), ("larger leaf", large, id));
        }
    }
}

fn forcing_splits_a_larger_leaf_until_the_edit_ends(direction: Direction) {
    for (level, ancestor) in cousin_levels() {
        let (node, beside) = pair(level, ancestor, direction);
        let large = NodeKey::containing(beside.origin(), ancestor - 1);
        let mut tree = tree_with(&[(node, RED), (large, BLUE)]);
        let before = tree.clone();

        let mut edit = tree.counted_edit();
        assert_eq!(case(edit.force_neighbour(node, direction)), ("cousin", beside, BLUE));
        assert_eq!(edit.node(large).unwrap().id, Id::HAS_CHILDREN);
        assert!(edit.validate().is_err());
        let changes = edit.finish();

        let (counts, levels) = (changes.counts().unwrap(), u64::from(large.level() - level));
        assert_eq!((counts.splits, counts.merges), (levels, levels));
        assert!(changes.is_empty());
        assert_eq!(tree, before);
        tree.validate().unwrap();
    }
}

fn a_forced_neighbour_that_is_changed_stays(direction: Direction) {
    let (node, beside) = pair(1, 7, direction);
    let mut tree = tree_with(&[(node, RED)]);
    let mut edit = tree.edit();
    let forced = edit.force_neighbour(node, direction).node().unwrap();
    edit.set_node(forced.key, BLUE);
    edit.finish();
    assert_eq!(case(tree.neighbour(node, direction)), ("cousin", beside, BLUE));
    tree.validate().unwrap();
}

fn a_node_with_children_is_neither_solid_nor_empty(direction: Direction) {
    for level in 1..=7 {
        for ancestor in [level + 1, level + 3] {
            let (node, beside) = pair(level, ancestor, direction);
            let mut tree = tree_with(&[(node, RED), (beside, BLUE)]);
            // A second colour gives it children, though it still covers the whole face. A hole does not.
            for (id, solid) in [(RED, true), (Id::EMPTY, false)] {
                tree.set(beside.origin(), id);
                assert_eq!(case(tree.neighbour(node, direction)), ("subdivided", beside, Id::HAS_CHILDREN));
                assert_eq!(tree.neighbour(node, direction).node().unwrap().solid, solid);
            }
        }
    }
}

fn the_world_ends_in_an_edge(direction: Direction) {
    let outermost =
        if direction.is_positive() { Region::WORLD.max.map(|c| c - 1) } else { Region::WORLD.min };
    for level in [0, 3, 5, 7] {
        let node = NodeKey::containing(outermost, level);
        let mut tree = tree_with(&[(node, RED)]);
        assert_eq!(tree.neighbour(node, direction), Neighbour::Edge);
        assert_eq!(tree.edit().force_neighbour(node, direction), Neighbour::Edge);
        assert_ne!(tree.neighbour(node, direction.opposite()), Neighbour::Edge);
        assert_eq!(tree.neighbour(tree.root().key, direction), Neighbour::Edge);
    }
}

fn a_neighbourhood_holds_the_cell_beside(direction: Direction) {
    let (node, beside) = pair(5, 9, direction);
    let around = tree_with(&[(node, RED), (beside, BLUE)]).neighbourhood(node.cell());
    assert!(matches!(around.centre, Cell::Leaf(RED)));
    assert!(matches!(around.beside[direction.index()], Cell::Leaf(BLUE)));
    assert!(matches!(around.beside[direction.opposite().index()], Cell::Leaf(Id::EMPTY)));
}

macro_rules! in_each_direction {
    ($($behaviour:ident),* $(,)?) => {$(
        mod $behaviour {
            use ejecta_octree::Direction;
            #[test] fn east() { super::$behaviour(Direction::PosX) }
            #[test] fn west() { super::$behaviour(Direction::NegX) }
            #[test] fn up() { super::$behaviour(Direction::PosY) }
            #[test] fn down() { super::$behaviour(Direction::NegY) }
            #[test] fn south() { super::$behaviour(Direction::PosZ) }
            #[test] fn north() { super::$behaviour(Direction::NegZ) }
        }
    )*};
}

in_each_direction!(
    a_sibling_is_found_under_the_same_parent,
    a_cousin_is_found_by_going_up_and_mirroring_the_path,
    a_larger_leaf_is_found_where_the_mirrored_path_ends_early,
    forcing_splits_a_larger_leaf_until_the_edit_ends,
    a_forced_neighbour_that_is_changed_stays,
    a_node_with_children_is_neither_solid_nor_empty,
    the_world_ends_in_an_edge,
    a_neighbourhood_holds_the_cell_beside,
);

#[test]
fn across_the_origin_the_path_goes_through_the_root() {
    for toward in [Direction::PosX, Direction::PosZ] {
        let (below, above) =
            (NodeKey::containing(toward.step([0; 3], -1), 0), NodeKey::containing([0; 3], 0));
        let tree = tree_with(&[(below, RED), (above, BLUE)]);
        assert_eq!(case(tree.neighbour(below, toward)), ("cousin", above, BLUE));
        assert_eq!(case(tree.neighbour(above, toward.opposite())), ("cousin", below, RED));

        let half_the_world = NodeKey::containing([0; 3], NodeKey::MAX_LEVEL - 1);
        assert_eq!(
            case(tree_with(&[(below, RED)]).neighbour(below, toward)),
            ("larger leaf", half_the_world, Id::EMPTY)
        );
    }
}

#[test]
fn a_small_tree_ends_at_its_own_bounds() {
    let tree = Octree::new(Region::new([0; 3], [20; 3]));
    assert_eq!(tree.neighbour(NodeKey::containing([19, 5, 5], 0), Direction::PosX), Neighbour::Edge);
    assert_eq!(case(tree.neighbour(NodeKey::containing([18, 5, 5], 0), Direction::PosX)).0, "larger leaf");
}
