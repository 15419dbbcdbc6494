//! `mesh`, its modes, and the published triangle counts.

use crate::harness::{Sandbox, number};

const MANUAL: &str = include_str!("../../docs/meshing.md");

fn triangles(arguments: &str) -> u64 {
    number(&Sandbox::new().json(&format!("mesh {arguments}")), "triangles")
}

#[test]
fn mesh_agrees_with_the_live_hull_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let live = sandbox.json("info terrain:96");
    for flags in ["--workers 1", "--workers 3 --repeat 2"] {
        let built = sandbox.json(&format!("mesh terrain:96 {flags}"));
        for key in ["voxels", "faces", "quads", "meshes"] {
            assert_eq!(number(&built, key), number(&live, key), "{key}");
        }
        assert_eq!(number(&built, "triangles"), 2 * number(&built, "quads"));
        assert!(built["millis"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn spheres_have_the_published_triangle_counts() {
    assert_eq!(triangles("sphere:16 --mode naive"), 25_236);
    assert_eq!(triangles("sphere:16 --mode culled"), 2_316);
    assert_eq!(triangles("sphere:256 --mode naive"), 105_393_348);
    for (block, expected) in [(16, 7_143_264), (64, 2_155_488), (128, 1_234_296), (256, 617_148)] {
        assert_eq!(triangles(&format!("sphere:256 --mode culled --isolate {block}")), expected);
    }
}

#[test]
fn random_fills_have_the_expected_triangle_counts() {
    let count = |percent| triangles(&format!("random:128:{percent} --mode culled --isolate 64"));
    for (percent, millions) in
        [(1, 0.25), (10, 2.27), (25, 4.74), (50, 6.39), (75, 4.95), (90, 2.58), (99, 0.64)]
    {
        let found = count(percent);
        assert!((found as f64 / 1e6 - millions).abs() < 0.02, "{found} at {percent}%");
        let row = format!("|{percent}%|{found}|");
        assert!(MANUAL.replace([' ', ','], "").contains(&row), "the manual has no {row}");
    }
    assert_eq!(count(100), 393_216);
}

#[test]
fn a_naive_hull_that_would_exhaust_the_memory_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.shell("mesh sphere:600 --mode naive").refused(1, &["naive", "100,000,000"]);
    sandbox.play("empty --mode naive", "box 0 0 0 1023 1023 1023 stone\nreport").refused(1, &["naive"]);
}

#[test]
fn each_mode_needs_fewer_quads_than_the_one_before() {
    let counts =
        ["naive", "culled", "greedy", "textured"].map(|mode| triangles(&format!("terrain:64 --mode {mode}")));
    assert!(counts.is_sorted_by(|a, b| a > b), "{counts:?}");
}
