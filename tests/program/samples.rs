//! Real `.vox` files by other people, which are not part of the repository.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::harness::{Sandbox, accounted_for, number};

fn sample(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("EJECTA_VOX_DIR").expect("EJECTA_VOX_DIR is not set")).join(name)
}

fn sandbox_with(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::copy(sample(name), sandbox.path(name)).expect(name);
    sandbox
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn every_sample_has_its_expected_figures_and_stands_as_loaded() {
    let expected: Map<String, Value> =
        serde_json::from_slice(&std::fs::read(sample("expected.json")).unwrap()).unwrap();
    assert!(expected.len() > 20);
    for (name, expected) in expected {
        let reports = sandbox_with(&name).run(&name, "report\nstep 600\nreport");
        for key in ["voxels", "size", "faces"] {
            assert_eq!(reports[0][key], expected[key], "{key} of {name}");
        }
        assert_eq!(number(&reports[0], "colours"), number(&expected, "colours").min(253), "{name}");
        assert_eq!(reports[1]["hash"], reports[0]["hash"], "{name}");
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn another_format_under_the_same_extension_is_named() {
    Sandbox::new()
        .ejecta(&["info", sample("reject/voxlap.vox").to_str().unwrap()])
        .refused(1, &["voxlap.vox", "Voxlap"]);
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_teardown_sample_has_its_glass() {
    assert_eq!(sandbox_with("teardown.vox").json("info teardown.vox")["materials"]["glass"], 278);
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn one_shot_at_the_mansion_uploads_under_a_twentieth_of_it() {
    let script = "screenshot a.png\nreport\nshoot drill 131.5 60.5 400 0 0 -1 4\nscreenshot b.png\nreport";
    let reports = sandbox_with("mansion.vox").run("mansion.vox --size 64x36 --view normals --no-lod", script);
    let [scene, both] = [0, 1].map(|at| number(&reports[at], "uploaded_bytes"));
    assert!(both > scene && (both - scene) * 20 < scene, "{scene}, then {both}");
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_mansion_cut_through_falls_breaks_and_sleeps() {
    let reports = sandbox_with("mansion.vox")
        .run("mansion.vox", "box -9 60 -9 300 75 300 air\nreport\nstep 1800\nreport");
    assert!(number(&reports[0], "body_voxels") > 100_000);
    assert!(number(&reports[1], "bodies") > number(&reports[0], "bodies"));
    assert_eq!((number(&reports[1], "awake_bodies"), accounted_for(&reports[1])), (0, 633_134));
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn textures_save_three_tenths_of_the_monument_s_quads() {
    let sandbox = sandbox_with("monu10.vox");
    let [greedy, textured] = ["greedy", "textured"]
        .map(|mode| number(&sandbox.json(&format!("mesh monu10.vox --mode {mode}")), "quads"));
    assert!(textured * 10 <= greedy * 7, "{textured} of {greedy}");
}
