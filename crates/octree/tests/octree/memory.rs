//! Memory follows the content, not the history.

use ejecta_octree::{Ball, Id, Octree, Region};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const STONE: Id = Id::new(3);

#[test]
fn a_solid_aligned_box_is_one_leaf() {
    let mut tree = Octree::world();
    tree.fill(&Region::new([0; 3], [1024; 3]), STONE);
    assert_eq!((tree.voxel_count(), tree.node_count()), (1 << 30, 1 + 6 * 8));
    assert!(tree.heap_bytes() < 1024);
}

#[test]
fn ten_thousand_rounds_of_carving_and_refilling_return_nodes_and_memory() {
    let mut tree = Octree::world();
    tree.fill(&Region::new([0; 3], [128; 3]), STONE);
    let (start, bytes) = (tree.clone(), tree.heap_bytes());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..10_000 {
        let hole = Ball::new([(); 3].map(|()| rng.random_range(12..116)), rng.random_range(0..12));
        tree.edit().fill(&hole, Id::EMPTY);
        tree.edit().fill(&hole, STONE);
    }
    assert_eq!((tree.node_count(), &tree), (start.node_count(), &start));
    assert!(tree.heap_bytes() <= bytes);
    tree.validate().unwrap();
}

#[test]
fn freed_nodes_are_used_again_in_a_large_tree() {
    let mut tree = Octree::world();
    tree.edit().fill(&Ball::new([0, 100, 0], 90), STONE);
    let mut bytes_after_a_round_at = |x: i32| {
        tree.set([x, 9000, 9000], STONE);
        tree.set([x, 9000, 9000], Id::EMPTY);
        tree.heap_bytes()
    };
    let first = bytes_after_a_round_at(0);
    assert!((1..500).all(|round| bytes_after_a_round_at(16 * round) == first));
}

#[test]
fn repainting_a_brick_leaves_no_old_planes_behind() {
    let mut tree = Octree::world();
    tree.fill(&Region::new([0; 3], [20; 3]), STONE);
    let bytes = tree.heap_bytes();
    for round in 0..2000_u32 {
        tree.edit().set([1; 3], Id::new(4 + (round % 250) as u8));
    }
    assert!(tree.heap_bytes() < bytes + 2500);
}
