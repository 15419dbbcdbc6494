//! Things fall, and buildings give way.

use serde_json::{Value, json};

use crate::harness::{Sandbox, accounted_for, demo_script, number, without_bytes};

const BRIDGE: &str = "box 0 0 0 5 19 7 concrete\nbox 54 0 0 59 19 7 concrete\nbox 0 20 0 59 22 7 metal\n";
const CUTS: [&str; 2] = ["box 8 20 0 9 22 7 air\n", "box 50 20 0 51 22 7 air\n"];

fn bodies(report: &Value) -> [u64; 3] {
    ["bodies", "awake_bodies", "body_voxels"].map(|key| number(report, key))
}

#[test]
fn a_bridge_falls_only_after_the_second_cut_and_comes_to_rest() {
    let [first, second] = CUTS;
    let reports =
        Sandbox::new().run("empty", &format!("{BRIDGE}{first}report\n{second}report\nstep 600\nreport"));
    let span = 40 * 3 * 8;
    assert_eq!(reports.iter().map(bodies).collect::<Vec<_>>(), [[0, 0, 0], [1, 1, span], [1, 0, span]]);
}

#[test]
fn nothing_falls_with_physics_off() {
    let cuts = CUTS.concat();
    let sandbox = Sandbox::new();
    for (scene, first_line) in
        [("empty --no-physics", ""), ("empty", "set physics off\n"), ("random:8:0", "")]
    {
        let reports = sandbox.run(scene, &format!("{first_line}{BRIDGE}{cuts}report\nstep 30\nreport"));
        assert_eq!((bodies(&reports[1]), &reports[1]["hash"]), ([0; 3], &reports[0]["hash"]), "{scene}");
    }
}

#[test]
fn a_blast_takes_more_of_softer_materials_and_no_bedrock() {
    let removed = ["glass", "brick", "metal", "bedrock"].map(|material| {
        let script = format!("box -20 0 -20 20 30 20 {material}\nblast 0 30 0 12\nreport");
        number(&Sandbox::new().run("empty", &script)[0], "removed_voxels")
    });
    assert!(removed.is_sorted_by(|a, b| a > b) && removed[3] == 0, "{removed:?}");
}

#[test]
fn every_weapon_conserves_voxels_and_replays_with_any_number_of_workers() {
    let script =
        "report\nshoot rifle -40 20 12 1 0 0\nshoot rocket -40 8 12 1 0 0\nreport\nstep 20\nblast 16 6 4 14
        throw 10 20 -30 0 10 60\nreport\nstep 200\nshoot drill 12 300 12 0 -1 0 9\nstep 20\nreport";
    let [one, two, eight] = [1, 2, 8].map(|workers| {
        Sandbox::new()
            .run(&format!("tower --workers {workers}"), script)
            .iter()
            .map(without_bytes)
            .collect::<Vec<_>>()
    });
    assert!(
        one.windows(2).all(|pair| number(&pair[0], "removed_voxels") < number(&pair[1], "removed_voxels"))
    );
    assert!(one.iter().all(|report| accounted_for(report) == accounted_for(&one[0])));
    assert_eq!(one, two);
    assert_eq!(one, eight);
}

#[test]
fn a_block_on_one_pillar_falls_unless_collapse_is_off() {
    let corners = [(0, 0), (36, 0), (0, 36), (36, 36)];
    let pillar = |(x, z): (i32, i32), from, to, material| {
        format!("box {x} {from} {z} {} {to} {} {material}\n", x + 3, z + 3)
    };
    let standing = |scene: &str, first_line: &str, cuts: usize| {
        let pillars = corners.map(|corner| pillar(corner, 0, 19, "stone")).concat();
        let cuts: String = corners[..cuts].iter().map(|&corner| pillar(corner, 5, 14, "air")).collect();
        let script = format!("{first_line}{pillars}box 0 20 0 39 59 39 stone\n{cuts}step 600\nreport");
        number(&Sandbox::new().run(scene, &script)[0], "voxels") > 64_000
    };
    assert!(standing("empty", "", 1));
    assert!(!standing("empty", "", 3));
    assert!(standing("empty --no-collapse", "", 3));
    assert!(standing("empty", "set collapse off\n", 3));
}

#[test]
fn the_harbour_script_brings_down_both_towers_in_pieces() {
    // A drill across the place where the chimney was must miss, as it might also stand there as loose pieces.
    let script = demo_script("harbour.txt") + "shoot drill 500 230 120 1 0 0 9\nreport\n";
    let reports = Sandbox::new().run("harbour", &script);
    let report = &reports[0];
    assert_eq!(reports[1]["hash"], report["hash"]);
    // Each is over 290 high. The crane and the lighthouse, which stay, are not.
    assert!(report["size"][1].as_u64().unwrap() < 290 && number(report, "bodies") > 80, "{report}");
}

#[test]
fn the_demo_script_topples_its_tower() {
    let reports = Sandbox::new().run("empty", &demo_script("topple.txt"));
    let (first, last) = (&reports[0], &reports[reports.len() - 1]);
    let height = |report: &Value| report["size"][1].as_u64().unwrap();
    // The blasts make under 20 pieces; the rest come of the landing.
    assert!(height(last) * 2 < height(first) && number(last, "bodies") > 30, "{last}");
    assert_eq!(accounted_for(last), accounted_for(first));
}

#[test]
fn the_implosion_script_brings_the_tower_block_down_and_leaves_its_neighbour() {
    let script = demo_script("implosion.txt");
    // What the first cut takes is the tower's, and what the second takes is the tenement's.
    let cuts = "set physics off\nreport\nbox 60 80 70 220 400 200 air\nreport\nbox 340 48 120 475 400 210 air\nreport\n";
    let [intact, fallen] = [cuts.to_owned(), script + cuts].map(|script| {
        let reports = Sandbox::new().run("downtown", &script);
        let [all, without_tower, without_both] =
            [3, 2, 1].map(|back| number(&reports[reports.len() - back], "voxels"));
        [all - without_tower, without_tower - without_both]
    });
    assert!(intact[0] > 200_000 && fallen[0] == 0 && intact[1] == fallen[1], "{intact:?} {fallen:?}");
}

#[test]
fn a_spawned_scene_is_one_body_and_reports_count_joints_and_charges() {
    let script = "spawn bridge 0 40 0 30 0 0\nrope 0 70 0 0 -1 0\nhinge 900 0 0 901 0 0 0 1 0\ncharge 0 66 0 3 9\nreport\nsave a.ejecta";
    let sandbox = Sandbox::new();
    let run = sandbox.play("empty", script);
    assert!(
        run.stderr.contains("line 3: no joint was made: there is no voxel at (900, 0, 0)"),
        "{}",
        run.stderr
    );
    for report in [run.object(), sandbox.json("info a.ejecta")] {
        assert_eq!(["voxels", "bodies", "joints", "charges"].map(|key| number(&report, key)), [0, 1, 1, 1]);
    }
}

#[test]
fn the_collapse_script_bears_its_first_cuts_and_falls_only_under_load() {
    let script = demo_script("collapse.txt");
    let sandbox = Sandbox::new();
    let reports = sandbox.run("empty", &script);
    assert_eq!(number(&reports[0], "bodies"), 0);
    // The last four columns and the floor between them may stay.
    assert!(number(&reports[1], "voxels") * 10 < number(&reports[0], "voxels"), "{}", reports[1]);
    assert_eq!(number(&sandbox.run("empty --no-collapse", &script)[1], "bodies"), 0);
}

#[test]
fn pieces_lists_each_body_and_timing_sums_the_run_up() {
    let sandbox = Sandbox::new();
    sandbox.write("fall.txt", format!("pieces\n{BRIDGE}{}pieces\nstep 600\npieces", CUTS.concat()));
    let objects = sandbox.shell("run empty fall.txt --timing --json").objects();
    let [none, cut, fallen, timing] = &objects[..] else { panic!("{objects:?}") };
    assert_eq!(none, &json!({ "pieces": [] }));
    let span = json!({
        "id": 1, "voxels": 960, "mass": 7488.0, "centre": [30.0, 21.5, 4.0], "min": [10.0, 20.0, 0.0],
        "max": [50.0, 23.0, 8.0], "velocity": [0.0, 0.0, 0.0], "awake": true,
    });
    let mut listed = cut["pieces"][0].clone();
    listed["mass"] = json!(listed["mass"].as_f64().unwrap().round());
    assert_eq!(listed, span);
    let fallen = &fallen["pieces"][0];
    assert!(fallen["awake"] == false && fallen["min"][1].as_f64().unwrap().abs() < 0.2, "{fallen}");

    assert!((40..300).contains(&number(timing, "ticks")), "{timing}");
    assert_eq!([number(timing, "peak_bodies"), number(timing, "peak_awake_bodies")], [1, 1]);
    for times in [&timing["tick_ms"], &timing["edit_ms"]] {
        let times = ["p50", "p99", "max"].map(|key| times[key].as_f64().unwrap());
        assert!(times.is_sorted() && times[0] > 0.0, "{timing}");
    }
}

#[test]
fn the_physics_view_outlines_a_body_in_green_and_then_in_blue() {
    let sandbox = Sandbox::new();
    let script = format!("{BRIDGE}{}screenshot a.png\nstep 600\nscreenshot b.png", CUTS.concat());
    sandbox.run("empty --view physics --size 320x180", &script);
    let outlines = ["a.png", "b.png"].map(|name| {
        let pixels = sandbox.picture(name).pixels;
        let stands_out = |pixel: &[u8; 3], channel: usize| {
            (0..3).all(|other| other == channel || i32::from(pixel[channel]) > i32::from(pixel[other]) + 80)
        };
        [1, 2].map(|channel| pixels.iter().filter(|pixel| stands_out(pixel, channel)).count() > 50)
    });
    assert_eq!(outlines, [[true, false], [false, true]]);
}
