//! Caves and their codes.

use crate::harness::{Sandbox, number};

#[test]
fn a_seed_and_its_code_give_the_same_cave() {
    let sandbox = Sandbox::new();
    let seeded = sandbox.json("info cave:7");
    let code = seeded["code"].as_str().unwrap();
    assert_eq!(code.len(), 100);
    assert_eq!(sandbox.json(&format!("info cave:{}", code.to_uppercase()))["hash"], seeded["hash"]);

    let table = sandbox.shell("info cave:7").succeeded().stdout.clone();
    let (_, map) = table.split_once(code).expect("the code");
    assert!(map.lines().count() >= 20, "{table}");
}

#[test]
fn a_code_whose_neighbours_disagree_is_refused_with_the_block_named() {
    let code = format!("{}2{}", "0".repeat(34), "0".repeat(65));
    Sandbox::new().shell(&format!("info cave:{code}")).refused(2, &["block", "4", "3"]);
}

#[test]
fn no_weapon_harms_bedrock_or_uploads_anything_by_hitting_it() {
    let script = "screenshot a.png\nreport\nshoot drill 100 200 100 0 -1 0 9\nshoot rifle 90 200 100 0 -1 0
        shoot rocket 200 200 100 0 -1 0\nblast 300 90 300 20\nthrow 300 120 200 0 -50 0\nstep 240\nreport";
    let reports =
        Sandbox::new().run(&format!("cave:{} --size 16x16 --view normals --no-lod", "0".repeat(100)), script);
    assert!(number(&reports[0], "uploaded_bytes") > 0);
    for key in ["materials", "uploaded_bytes"] {
        assert_eq!(reports[1][key], reports[0][key], "{key}");
    }
}
