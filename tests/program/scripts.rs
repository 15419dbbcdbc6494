//! Scripts as people save and type them.

use crate::harness::{Sandbox, without_bytes};

const CLEAN: &str =
    "box 0 0 0 9 9 9 wood 8b5a2b\nsave \"Mein Häuschen.vox\"\nstamp \"Mein Häuschen.vox\" 30 0 0 1 mirror
stamp sphere:8 0 20 0\nshoot drill 4.5 15 4.5 0 -1 0 3\nstep 2\nreport\n";

const UNTIDY: &str = "# größer\r\n\r\n\tBOX 0\t0 0  9 9 9 Wood 8B5A2B # a box\r\nSave \"Mein Häuschen.vox\"\r
STAMP \"Mein Häuschen.vox\" 30 0 0 1 MIRROR  \r\nstamp Sphere:8 0 20 0\r\nShoot DRILL 4.5 15 4.5 0 -1 0 3\r\nstep 2\r\nREPORT";

#[test]
fn the_way_that_a_script_was_saved_makes_no_difference() {
    let marked = format!("\u{feff}{UNTIDY}");
    let expected = without_bytes(&Sandbox::new().run("empty", CLEAN)[0]);
    for bytes in [
        UNTIDY.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"# Latin-1: gr\xf6\xdfer \"\n", CLEAN.as_bytes()].concat(),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("my script.txt", bytes);
        let report = sandbox.ejecta(&["run", "empty", "my script.txt", "--json"]).object();
        assert_eq!(without_bytes(&report), expected);
        assert_eq!(sandbox.list(""), ["Mein Häuschen.vox", "my script.txt"]);
    }
}

#[test]
fn paths_are_relative_to_the_current_folder_and_not_to_the_script() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("scripts")).unwrap();
    sandbox.write("scripts/a.txt", "ball 0 5 0 2 stone\nsave ./ball.vox\nstamp ball.vox 20 0 0\nreport");
    assert_eq!(sandbox.json("run empty scripts/a.txt")["voxels"], 2 * 33);
    assert!(sandbox.path("ball.vox").exists());
}

#[test]
fn a_file_that_is_saved_again_is_read_again() {
    let script = "box 0 0 0 0 0 0 stone\nsave part.vox\nstamp part.vox 10 0 0\nsave part.vox\nstamp part.vox 0 0 10\nreport";
    assert_eq!(Sandbox::new().run("empty", script)[0]["voxels"], 4);
}

#[test]
fn a_script_with_no_lines_does_nothing() {
    assert!(Sandbox::new().run("empty", "# nothing yet\n").is_empty());
}

#[test]
fn a_colour_that_is_typed_as_a_comment_gets_a_warning_that_names_the_line() {
    let run = Sandbox::new().play("empty", "\nball 0 5 0 2 wood #ff0000");
    assert!(run.succeeded().stderr.contains("line 2: #ff0000 is a comment"), "{}", run.stderr);
}

#[test]
fn the_material_flag_reaches_the_files_that_a_script_stamps() {
    let sandbox = Sandbox::new();
    sandbox.shell("convert sphere:16 ball.vox").succeeded();
    let run =
        sandbox.play("empty --material 1-255=wood --material 1-255=metal", "stamp ball.vox 0 0 0\nreport");
    assert_eq!((&run.object()["materials"]["metal"], &*run.stderr), (&2103.into(), ""));
    let idle = sandbox.play("empty --material 1-255=wood", "stamp tower 0 0 0");
    assert!(idle.succeeded().stderr.contains("--material does not change empty"));
}
