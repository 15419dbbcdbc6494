//! `stamp` and `preview`.

use serde_json::json;

use crate::harness::{Sandbox, number};

/// Saves a shape with no symmetry, `width` by 6 by `depth`, that does not start at the origin.
fn save_blueprint(sandbox: &Sandbox, name: &str, width: i32, depth: i32) {
    let (x, z) = (10 + width - 1, depth - 1);
    let script =
        format!("box 10 3 0 {x} 3 1 wood\nbox 10 3 0 11 4 {z} stone\nbox {x} 3 0 {x} 8 0 glass\nsave {name}");
    sandbox.run("empty", &script);
}

#[test]
fn a_stamp_lands_on_its_anchor_mirrored_and_then_turned() {
    let sandbox = Sandbox::new();
    // Its offsets from the anchor run from -4 to 3 in x, and from -3 to 2 in z.
    save_blueprint(&sandbox, "part.ejecta", 8, 6);
    for (orientation, min, size) in [
        ("", [96, 5, 197], [8, 6, 6]),
        ("mirror", [97, 5, 197], [8, 6, 6]),
        ("1", [97, 5, 197], [6, 6, 8]),
        ("1 mirror", [97, 5, 196], [6, 6, 8]),
        ("2", [97, 5, 198], [8, 6, 6]),
    ] {
        let report = &sandbox.run("empty", &format!("stamp part.ejecta 100 5 200 {orientation}\nreport"))[0];
        assert_eq!((&report["min"], &report["size"]), (&json!(min), &json!(size)), "{orientation}");
    }
}

#[test]
fn a_preview_covers_the_pixels_of_its_stamp_in_all_eight_orientations() {
    let sandbox = Sandbox::new();
    save_blueprint(&sandbox, "even.ejecta", 8, 6);
    save_blueprint(&sandbox, "odd.ejecta", 9, 5);
    let orientations = (0..8).map(|n| format!("{} {}", n % 4, if n < 4 { "" } else { "mirror" }));
    let cases: Vec<_> = orientations
        .flat_map(|how| ["even", "odd"].map(|name| format!("{name}.ejecta 31 2 -1 {how}")))
        .collect();
    let mut script = "camera 38.3 13.1 11.7 31 4 -1\n".to_owned();
    for (n, case) in cases.iter().enumerate() {
        script += &format!(
            "preview {case}\nscreenshot p{n}.png\npreview off\nstamp {case}\nscreenshot s{n}.png\nundo\n"
        );
    }
    sandbox.run("empty --view normals --size 96x64", &(script + "screenshot nothing.png"));
    for (n, case) in cases.iter().enumerate() {
        let (preview, stamp) = (sandbox.picture(&format!("p{n}.png")), sandbox.picture(&format!("s{n}.png")));
        assert!(stamp.covered() > 150, "{case}");
        assert_eq!(preview.differences(&stamp), 0, "{case}");
    }
    assert_eq!(sandbox.picture("nothing.png").covered(), 0);
}

#[test]
fn moving_a_preview_uploads_nothing_and_changes_nothing() {
    let script = "report\npreview house 0 0 0\nreport\npreview house 9 3 -40 3 mirror\npreview off\npreview house 1 1 1\nreport";
    let reports = Sandbox::new().run("sphere:16", script);
    assert!(number(&reports[1], "uploaded_bytes") > number(&reports[0], "uploaded_bytes"));
    assert_eq!(reports[1], reports[2]);
    assert_eq!((&reports[2]["hash"], &reports[2]["blueprint_builds"]), (&reports[0]["hash"], &json!(1)));
}

#[test]
fn the_fifty_most_recently_used_blueprints_stay_on_the_gpu() {
    let saves: String =
        (0..60).map(|n| format!("box 0 0 0 {} 1 {} stone\nsave {n}.vox\nundo\n", n % 8, n / 8)).collect();
    let show = |numbers: &[u32]| {
        numbers.iter().map(|n| format!("preview {n}.vox 0 0 0\n")).collect::<String>() + "report\n"
    };
    let first: Vec<_> = (0..50).collect();
    // Using the oldest again spares it, so that 1 to 10 are the ones to go.
    let steps = [&first[..], &[0, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59], &[0, 11], &[10]];
    let reports = Sandbox::new().run("empty", &(saves + &steps.map(show).concat()));
    let counts: Vec<_> = reports
        .iter()
        .map(|report| ["blueprints", "blueprint_builds"].map(|key| number(report, key)))
        .collect();
    assert_eq!(counts, [[50, 50], [50, 60], [50, 60], [50, 61]]);
    assert_eq!(reports[3]["gpu_bytes"], reports[0]["gpu_bytes"], "every one of them is six quads");
}
