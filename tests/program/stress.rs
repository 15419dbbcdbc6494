//! `stress`. These tests check what it reports, and never how fast the machine is.

use serde_json::{Value, json};

use crate::harness::{Sandbox, number};

const SMALL: &str = "--shots 30 --frames 4 --size 64x36 --view normals";

#[test]
fn a_run_reports_every_figure_and_its_recording_replays() {
    let sandbox = Sandbox::new();
    let results =
        sandbox.json(&format!("stress terrain:64 {SMALL} --radius 6 --tool rocket --record run.txt"));
    for key in ["version", "cpu", "adapter", "backend", "driver", "hash"] {
        assert!(!results[key].as_str().expect(key).is_empty(), "{key}");
    }
    assert_eq!(
        (&results["shots"], &results["hits"], &results["settings"]["radius"]),
        (&json!(30), &json!(30), &json!(6))
    );
    let ordered =
        |times: &Value| ["p50", "p99", "max"].map(|key| times[key].as_f64().expect(key)).is_sorted();
    assert!(ordered(&results["edit_to_visible_frames"]) && ordered(&results["edit_to_mesh_ms"]));
    let [intact, firing, after] = ["intact", "firing", "after"].map(|name| &results[name]);
    for phase in [intact, firing, after] {
        assert!(ordered(&phase["frame_ms"]) && ordered(&phase["cpu_ms"]));
        assert!(phase["cpu_ms"]["p50"].as_f64() <= phase["frame_ms"]["p50"].as_f64());
        assert!(phase["gpu_ms"].is_null() || ordered(&phase["gpu_ms"]));
        for key in ["fps", "voxels", "quads", "quads_drawn", "draws", "tree_bytes", "gpu_bytes"] {
            assert!(phase[key].as_f64().expect(key) > 0.0, "{key}");
        }
    }
    assert_eq!(
        [intact, firing, after].map(|phase| number(phase, "uploaded_bytes") > 0),
        [false, true, false]
    );
    assert!(number(after, "voxels") < number(intact, "voxels"));

    let recording = String::from_utf8(sandbox.read("run.txt")).unwrap();
    assert_eq!(recording.lines().filter(|line| line.starts_with("shoot rocket")).count(), 30);
    let (_, replay) =
        recording.lines().next().unwrap().split_once("ejecta ").expect("the command to replay it");
    let replayed = sandbox.json(replay);
    assert_eq!((&replayed["hash"], &replayed["quads"]), (&results["hash"], &after["quads"]));
}

#[test]
fn shots_depend_on_the_seed_but_not_on_how_the_world_is_drawn() {
    let hash = |flags| {
        Sandbox::new().json(&format!("stress sphere:48 --shots 20 --view normals {flags}"))["hash"].clone()
    };
    let plain = hash("--frames 2 --size 64x36");
    assert_eq!(hash("--frames 3 --size 20x50 --mode culled --no-cull --workers 3"), plain);
    assert_ne!(hash("--frames 2 --size 64x36 --seed 2"), plain);
}

#[test]
fn every_shot_strikes_even_a_sparse_scene_until_nothing_is_left() {
    let sandbox = Sandbox::new();
    let specks: String =
        (0..10).map(|n| format!("ball {} {} {} 0 stone\n", n * 90, n * n, 500 - n * 70)).collect();
    sandbox.run("empty", &(specks + "save specks.ejecta"));
    let run = sandbox.shell(&format!("stress specks.ejecta {SMALL} --json"));
    assert_eq!((&run.object()["hits"], &run.object()["after"]["voxels"]), (&json!(10), &json!(0)));
    assert!(run.stderr.contains("warning"), "{}", run.stderr);
    sandbox.shell("stress empty").refused(1, &["empty", "nothing to shoot"]);
}

#[test]
fn a_baseline_adds_ratios_and_warns_where_the_runs_are_not_alike() {
    let sandbox = Sandbox::new();
    let old = sandbox.json(&format!("stress sphere:48 {SMALL}"));
    // As PowerShell's `>` saves it.
    sandbox.write(
        "old.json",
        format!("\u{feff}{old}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let alike = sandbox.shell(&format!("stress sphere:48 {SMALL} --baseline old.json --repeat 2 --json"));
    assert!(!alike.stderr.contains("warning"), "{}", alike.stderr);
    assert_eq!(alike.object()["baseline"]["ratios"]["after"]["quads_drawn"], 1.0);
    assert_eq!(alike.object()["spread"]["runs"], 2);

    let unlike = sandbox.shell(&format!("stress sphere:48 {SMALL} --baseline old.json --mode culled"));
    assert!(unlike.succeeded().stderr.contains("mode is culled, but was greedy"), "{}", unlike.stderr);
    assert!(unlike.stdout.contains("frame / baseline"), "{}", unlike.stdout);

    sandbox.write("old.json", "{\"voxels\": 3}");
    sandbox.shell("stress sphere:48 --baseline old.json").refused(1, &["old.json", "stress --json"]);
    sandbox.shell("stress sphere:48 --report nowhere/page.html").refused(1, &["nowhere"]);
}

/// Windows allows no such file name.
#[cfg(unix)]
#[test]
fn a_file_name_stays_text_in_the_self_contained_page_and_in_the_recording() {
    let sandbox = Sandbox::new();
    let name = "<script>it's &amp;\nball 0 0 0 9 stone.vox";
    sandbox.ejecta(&["convert", "sphere:48", name]).succeeded();
    let flags = SMALL.split(' ').chain(["--report", "page.html", "--record", "run.txt", "--json"]);
    let results = sandbox.ejecta(&["stress", name].into_iter().chain(flags).collect::<Vec<_>>()).object();
    let page = String::from_utf8(sandbox.read("page.html")).unwrap();
    assert!(page.contains("&lt;script&gt;it's &amp;amp;") && !page.contains("<script"));
    assert_eq!((page.matches("src=").count(), page.matches("src=\"data:image/png").count()), (2, 2));
    assert_eq!(
        (page.matches("<svg").count(), page.matches("href").count(), page.matches("NaN,").count()),
        (3, 0, 0)
    );
    assert_eq!(sandbox.ejecta(&["run", name, "run.txt", "--json"]).object()["hash"], results["hash"]);
}

#[test]
fn a_scene_named_after_report_or_record_is_not_written_over() {
    let sandbox = Sandbox::new();
    sandbox.shell("convert sphere:16 mine.vox").succeeded();
    let scene = sandbox.read("mine.vox");
    for flag in ["--report", "--record"] {
        sandbox.shell(&format!("stress {SMALL} {flag} mine.vox")).refused(2, &[flag, "mine.vox"]);
    }
    sandbox.shell(&format!("stress {SMALL} --report a.html --record a.html")).refused(2, &["--record"]);
    assert_eq!(sandbox.read("mine.vox"), scene);
}

#[test]
fn firing_ends_with_the_quads_of_its_last_shot_however_late_they_come() {
    let results =
        Sandbox::new().json("stress sphere:256 --shots 600 --frames 1 --size 64x36 --view normals --no-lod");
    for key in ["voxels", "quads", "gpu_bytes"] {
        assert_eq!(results["firing"][key], results["after"][key], "{key}");
    }
}

#[test]
fn the_whole_of_a_large_world_draws_at_most_a_fifth_of_its_quads() {
    let results = Sandbox::new().json("stress terrain:2048 --shots 0 --frames 1 --view normals");
    let (drawn, quads) =
        (results["intact"]["quads_drawn"].as_f64().unwrap(), number(&results["intact"], "quads"));
    assert!(drawn > 0.0 && 5.0 * drawn <= quads as f64, "{drawn} of {quads}");
}

#[test]
fn a_demolition_takes_the_place_of_the_shots_and_replays() {
    let sandbox = Sandbox::new();
    let results =
        sandbox.json("stress tower --demolish --frames 70 --size 64x36 --view normals --record run.txt");
    let peaks = ["intact", "firing", "after"].map(|phase| number(&results[phase], "peak_awake_bodies"));
    assert!(peaks[0] == 0 && peaks[1] > 20 && peaks[2] == 0, "{peaks:?}");
    assert!(results["firing"]["tick_ms"]["p50"].as_f64().unwrap() > 0.0 && results["shots"] == 0);
    assert_eq!(sandbox.json("run tower run.txt")["hash"], results["hash"]);
}
