//! `info`, and what `ball`, `box` and the drill do to the reports.

use serde_json::json;

use crate::dense::Dense;
use crate::harness::{Sandbox, number, without_bytes};

#[test]
fn the_sphere_has_its_known_voxels_and_faces_in_under_3_7_mb() {
    let report = Sandbox::new().json("info sphere:256");
    assert_eq!((number(&report, "voxels"), number(&report, "faces")), (8_782_779, 308_574));
    assert_eq!((&report["min"], &report["size"]), (&json!([1, 1, 1]), &json!([255, 255, 255])));
    assert!(number(&report, "tree_bytes") + number(&report, "mesh_bytes") < 3_700_000, "{report}");
}

#[test]
fn an_empty_scene_reports_zeros() {
    let report = Sandbox::new().json("info empty");
    assert_eq!((&report["min"], &report["size"]), (&json!([0, 0, 0]), &json!([0, 0, 0])));
    for key in "voxels colours faces quads meshes bodies awake_bodies body_voxels removed_voxels".split(' ') {
        assert_eq!(number(&report, key), 0, "{key}");
    }
}

#[test]
fn people_get_a_table_with_the_palette_on_request() {
    let sandbox = Sandbox::new();
    sandbox.run("empty", "box 0 0 0 19 9 9 wood 8b5a2b\nbox 0 10 0 0 10 2 metal 8b5a2b\nsave two.ejecta");
    let table = sandbox.shell("info two.ejecta --palette").succeeded().stdout.clone();
    let has_row = |words: &[&str]| table.lines().any(|line| words.iter().all(|word| line.contains(word)));
    assert!(has_row(&["voxels", "2,003"]) && has_row(&["8b5a2b", "wood", "2,000"]), "{table}");

    let report = sandbox.json("info two.ejecta --palette");
    assert_eq!((&report["colours"], &report["materials"]), (&json!(1), &json!({"wood": 2000, "metal": 3})));
    assert_eq!(
        report["palette"][1],
        json!({"colour": "8b5a2b", "material": "metal", "glow": 0, "voxels": 3})
    );
}

#[test]
fn the_live_hull_follows_a_dense_array_with_any_number_of_workers() {
    let (mut dense, mut script, mut expected) = (Dense::default(), String::new(), Vec::new());
    for seed in 0..6 {
        script += &(dense.random_edits(seed, 15) + "report\n");
        expected.push((dense.voxels(), dense.faces()));
    }
    let sandbox = Sandbox::new();
    let [one, two, eight] = [1, 2, 8].map(|workers| {
        let reports = sandbox.run(&format!("empty --no-physics --workers {workers}"), &script);
        reports.iter().map(without_bytes).collect::<Vec<_>>()
    });
    let found: Vec<_> =
        one.iter().map(|report| (number(report, "voxels"), number(report, "faces"))).collect();
    assert_eq!(found, expected);
    assert_eq!(one, two);
    assert_eq!(one, eight);
}

#[test]
fn filling_a_region_and_clearing_it_restores_nodes_and_hash() {
    let script = "report\nball -40 50 -7 33 metal 123456\nreport\nbox -1 0 -50 -80 90 50 air\nreport";
    let reports = Sandbox::new().run("terrain:64", script);
    for key in ["nodes", "hash", "quads"] {
        assert_ne!(reports[0][key], reports[1][key], "{key}");
        assert_eq!(reports[0][key], reports[2][key], "{key}");
    }
}

#[test]
fn a_solid_aligned_box_of_a_billion_voxels_holds_under_64_kb_of_tree() {
    let report = &Sandbox::new().run("empty", "box 0 0 0 1023 1023 1023 stone\nreport")[0];
    assert_eq!((number(report, "voxels"), number(report, "faces")), (1 << 30, 6 << 20));
    assert!(number(report, "tree_bytes") < 64_000, "{report}");
}

#[test]
fn shapes_are_cut_off_at_the_edge_of_the_world() {
    let report = &Sandbox::new().run("empty", "box 32766 -5 -32770 32770 2 -32768 stone\nreport")[0];
    assert_eq!((&report["min"], &report["size"]), (&json!([32766, 0, -32768]), &json!([2, 3, 1])));
}

#[test]
fn a_miss_does_nothing_and_the_drill_spares_bedrock() {
    let script = "box 0 0 0 8 0 8 bedrock\nbox 4 1 4 4 1 4 dirt\nreport
        shoot drill 4.5 20 4.5 0 1 0\nreport\nshoot drill 4.5 20 4.5 0 -1 0\nreport";
    let reports = Sandbox::new().run("empty", script);
    assert_eq!(reports[0]["hash"], reports[1]["hash"]);
    assert_eq!(
        (&reports[2]["materials"], &reports[2]["removed_voxels"]),
        (&json!({"bedrock": 81}), &json!(1))
    );
}

#[test]
fn a_full_palette_merges_colours_with_a_warning_and_keeps_materials() {
    let line = |n: u32| {
        format!("ball {n} 0 0 0 {} {:06x}\n", if n.is_multiple_of(3) { "wood" } else { "stone" }, n * 55_001)
    };
    let run = Sandbox::new().play("empty", &((0..300).map(line).collect::<String>() + "report"));
    let report = run.object();
    assert_eq!(
        (&report["colours"], &report["materials"]),
        (&json!(253), &json!({"wood": 100, "stone": 200}))
    );
    assert!(run.stderr.contains("warning") && run.stderr.contains("merged"), "{}", run.stderr);
}

#[test]
fn a_full_palette_is_reported_once() {
    let boxes = (0..300).map(|i| format!("box {i} 0 0 {i} 0 0 brick {:06x}\n", i * 55_001));
    let run = Sandbox::new().play("empty", &boxes.collect::<String>());
    assert_eq!(run.succeeded().stderr.matches("the palette is full").count(), 1, "{}", run.stderr);
}
