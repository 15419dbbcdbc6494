//! `convert` and `save`.

use serde_json::{Value, json};

use crate::harness::{Run, Sandbox, number};

/// A metal block in free fall above a stump.
const MID_FALL: &str = "box 0 0 0 5 300 5 metal\nbox 0 2 0 5 280 5 air\nblast 8 285 8 6\nstep 10\n";

/// The JSON chunk of a binary glTF file.
fn gltf(bytes: &[u8]) -> Value {
    assert_eq!((&bytes[..4], &bytes[16..20]), (&b"glTF"[..], &b"JSON"[..]));
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

fn triangles(gltf: &Value) -> u64 {
    let primitives =
        gltf["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap());
    primitives
        .map(|primitive| number(&gltf["accessors"][number(primitive, "indices") as usize], "count") / 3)
        .sum()
}

#[test]
fn a_scene_survives_a_vox_file() {
    let sandbox = Sandbox::new();
    sandbox.shell("convert castle castle.VOX").succeeded();
    let (before, after) = (sandbox.json("info castle"), sandbox.json("info castle.VOX"));
    for key in ["voxels", "size", "colours", "faces", "materials"] {
        assert_eq!(before[key], after[key], "{key}");
    }
    assert_eq!(after["min"], json!([0, 0, 0]));
    assert!(after["origin"].is_array() && before["origin"].is_null());
}

#[test]
fn files_are_told_apart_by_content() {
    let sandbox = Sandbox::new();
    for (written, renamed) in [("a.vox", "b.ejecta"), ("a.ejecta", "no-extension")] {
        sandbox.shell(&format!("convert sphere:16 {written}")).succeeded();
        sandbox.write(renamed, sandbox.read(written));
        assert_eq!(sandbox.json(&format!("info {renamed}"))["voxels"], 2103);
    }
}

#[test]
fn the_material_flag_overrides_a_vox_file() {
    let sandbox = Sandbox::new();
    sandbox.run("empty", "box 0 0 0 1 1 1 stone 8b5a2b\nbox 2 0 0 2 0 2 stone 102030\nsave a.vox");
    assert_eq!(
        sandbox.json("info a.vox --material 8B5A2B=wood")["materials"],
        json!({"wood": 8, "stone": 3})
    );
    assert_eq!(sandbox.json("info a.vox --material 1-255=metal")["materials"], json!({"metal": 11}));
}

#[test]
fn a_save_in_mid_fall_goes_on_bit_for_bit() {
    let sandbox = Sandbox::new();
    let unbroken = sandbox.run("empty", &format!("{MID_FALL}save fall.ejecta\nreport\nstep 15\nreport"));
    let resumed = sandbox.run("fall.ejecta", "report\nstep 15\nreport");
    assert!(number(&unbroken[0], "awake_bodies") > 0 && unbroken[0]["hash"] != unbroken[1]["hash"]);
    for key in ["hash", "bodies", "awake_bodies", "removed_voxels"] {
        assert_eq!((&resumed[0][key], &resumed[1][key]), (&unbroken[0][key], &unbroken[1][key]), "{key}");
    }
}

#[test]
fn a_save_keeps_its_switches_and_its_cave_code() {
    let sandbox = Sandbox::new();
    sandbox.shell("convert cave:3 cave.ejecta --no-physics").succeeded();
    let report = &sandbox.run("cave.ejecta", "box -9 0 0 -5 40 4 stone\nbox -9 5 0 -5 6 4 air\nreport")[0];
    assert_eq!((&report["bodies"], &report["code"]), (&json!(0), &sandbox.json("info cave:3")["code"]));
}

#[test]
fn a_save_of_a_terrain_is_at_most_half_of_its_tree() {
    let sandbox = Sandbox::new();
    let report = &sandbox.run("terrain:512", "save terrain.ejecta\nreport")[0];
    assert!(sandbox.read("terrain.ejecta").len() as u64 * 2 <= number(report, "tree_bytes"));
}

#[test]
fn a_changed_byte_in_a_save_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.run("empty", &format!("{MID_FALL}save good.ejecta"));
    let good = sandbox.read("good.ejecta");
    for at in (0..good.len()).step_by(good.len() / 12).chain([good.len() - 1]) {
        let mut bad = good.clone();
        bad[at] ^= 0x10;
        sandbox.write("bad.ejecta", bad);
        sandbox.shell("info bad.ejecta").refused(1, &["bad.ejecta"]);
    }
}

/// The shell's limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_space_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    let names = ["old.ejecta", "old.glb", "old.vox"];
    for name in names {
        sandbox.write(name, "precious");
        let line = format!("ulimit -f 2; exec \"$0\" convert terrain:64 {name}");
        let mut shell = sandbox.command_of("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_ejecta")]);
        Run::of(&mut shell).refused(1, &[name]);
        assert_eq!(sandbox.read(name), b"precious");
    }
    assert_eq!(sandbox.list(""), names);
}

#[test]
fn a_write_that_is_killed_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old.ejecta", "precious");
    let mut writer = sandbox.command().args(["convert", "random:256", "old.ejecta"]).spawn().unwrap();
    while sandbox.list("").len() == 1 && writer.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    writer.kill().unwrap();
    writer.wait().unwrap();
    // The writer may have been quicker than the kill, but then its file is whole.
    if sandbox.read("old.ejecta") != b"precious" {
        sandbox.shell("convert old.ejecta copy.ejecta").succeeded();
    }
}

#[test]
fn a_glb_holds_the_live_meshes_with_a_node_for_each_body() {
    let sandbox = Sandbox::new();
    let script = "box 0 0 0 3 20 3 stone\nball 40 9 0 7 wood\nsave whole.glb\nreport\nbox 0 4 0 3 9 3 air\nsave cut.glb";
    let report = &sandbox.run("empty", script)[0];
    let [whole, cut] = ["whole.glb", "cut.glb"].map(|name| gltf(&sandbox.read(name)));
    assert_eq!(triangles(&whole), 2 * number(report, "quads"));
    assert_eq!(triangles(&cut), triangles(&whole) + 12);
    let nodes = |gltf: &Value| gltf["nodes"].as_array().unwrap().len();
    assert_eq!(nodes(&cut), nodes(&whole) + 1);
}

#[test]
#[ignore = "needs `npm ci --prefix crates/formats/tests/validator`"]
fn a_glb_of_a_ruin_in_mid_fall_passes_the_khronos_validator() {
    let sandbox = Sandbox::new();
    for mode in ["greedy", "textured"] {
        let script = format!("shoot rocket -40 20 24 1 0 0 30\nstep 30\nsave {mode}.glb\nreport");
        assert!(number(&sandbox.run(&format!("house --mode {mode}"), &script)[0], "bodies") > 0);
    }
    sandbox.shell("convert empty empty.glb").succeeded();
    let validator = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/formats/tests/validator/validate.mjs");
    let run =
        Run::of(sandbox.command_of("node").args([validator, "greedy.glb", "textured.glb", "empty.glb"]));
    assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_glb_has_the_triangles_of_its_mode() {
    let sandbox = Sandbox::new();
    for flags in ["--mode naive", "--mode culled --isolate 16", "--mode greedy", "--mode textured"] {
        sandbox.shell(&format!("convert terrain:32 out.glb {flags}")).succeeded();
        let expected = number(&sandbox.json(&format!("mesh terrain:32 {flags}")), "triangles");
        assert_eq!(triangles(&gltf(&sandbox.read("out.glb"))), expected, "{flags}");
    }
}
