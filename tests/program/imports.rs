//! Meshes and Minecraft builds as scenes. The real ones are by other people, and are not part of the repository.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::harness::{Sandbox, number};

fn samples() -> impl Iterator<Item = (String, Value)> {
    let folder = PathBuf::from(std::env::var_os("EJECTA_IMPORT_DIR").expect("EJECTA_IMPORT_DIR is not set"));
    let expected: Map<String, Value> =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(expected.len() > 20);
    expected.into_iter().map(move |(name, figures)| (folder.join(name).to_str().unwrap().to_owned(), figures))
}

fn three(value: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap())
}

#[test]
#[ignore = "needs the sample files in EJECTA_IMPORT_DIR"]
fn every_real_build_has_its_size_and_its_blocks_and_all_of_them_are_known() {
    for (path, expected) in samples().filter(|(_, expected)| expected.get("blocks").is_some()) {
        let run = Sandbox::new().ejecta(&["info", &path, "--block", "1", "--json"]);
        assert_eq!((&run.object()["size"], run.stderr.as_str()), (&expected["dry_size"], ""), "{path}");
        assert_eq!(
            number(&run.object(), "voxels"),
            number(&expected, "blocks") - number(&expected, "liquids"),
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_IMPORT_DIR"]
fn every_real_mesh_has_its_size_and_about_its_colour_or_is_refused_by_name() {
    for (path, expected) in samples().filter(|(_, expected)| expected.get("extents").is_some()) {
        let extents = three(&expected["extents"]);
        let scale = 200.0 / extents.into_iter().fold(0.0, f64::max);
        let run = Sandbox::new().ejecta(&[
            "info",
            &path,
            "--height",
            &(extents[1] * scale / 10.0).to_string(),
            "--palette",
            "--json",
        ]);
        if let Some(compression) = ["draco", "meshopt"].into_iter().find(|name| path.contains(name)) {
            run.refused(1, &[&format!("{compression}_"), "compression"]);
            continue;
        }
        let (report, mut sum) = (run.object(), [0.0; 3]);
        assert!(
            (0..3).all(|axis| (three(&report["size"])[axis] - extents[axis] * scale).abs() <= 3.0),
            "{path}: {}",
            report["size"]
        );
        for row in report["palette"].as_array().unwrap() {
            let [_, colour @ ..] =
                u32::from_str_radix(row["colour"].as_str().unwrap(), 16).unwrap().to_be_bytes();
            (0..3).for_each(|channel| {
                sum[channel] += f64::from(colour[channel]) * number(row, "voxels") as f64
            });
        }
        let mean = sum.map(|sum| sum / number(&report, "voxels") as f64);
        let is_near = |wanted: [f64; 3]| (0..3).all(|channel| (mean[channel] - wanted[channel]).abs() < 25.0);
        assert!(
            expected["mean_colour"].is_null() || is_near(three(&expected["mean_colour"])),
            "{path}: {mean:?}"
        );
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_IMPORT_DIR"]
fn a_real_building_stands_untouched_and_comes_down_without_its_ground_floor() {
    let buildings = ["kenney_flats", "small_house", "windmill"];
    for (path, _) in samples().filter(|(path, _)| buildings.iter().any(|name| path.contains(name))) {
        let sandbox = Sandbox::new();
        sandbox.write("fall.txt", "report\nstep 300\nreport\nbox 0 6 0 999 36 999 air\nstep 780\npieces");
        let reports = sandbox.ejecta(&["run", &path, "fall.txt", "--json"]).objects();
        assert_eq!(reports[0]["hash"], reports[1]["hash"], "{path}");
        let pieces = reports[2]["pieces"].as_array().unwrap();
        let sum = |of: &dyn Fn(&Value) -> f64| {
            pieces.iter().map(|piece| of(piece) * number(piece, "voxels") as f64).sum::<f64>()
        };
        let height = sum(&|piece| three(&piece["centre"])[1]) / sum(&|_| 1.0);
        assert!(
            pieces.len() > 20 && height < 0.3 * three(&reports[0]["size"])[1],
            "{path}: {} pieces at {height}",
            pieces.len()
        );
    }
}

#[test]
fn a_mesh_serves_wherever_a_scene_does_and_its_flags_reach_the_save() {
    let sandbox = Sandbox::new();
    sandbox.write("wall.obj", "usemtl My wall\nv 0 0 0\nv 4 0 0\nv 4 0 3\nv 0 0 3\nf 1 2 3 4");
    let flags = ["--up", "z", "--height", "6", "--voxel-size", "0.2", "--material", "my wall=wood"];
    sandbox.ejecta(&[&["convert", "wall.obj", "wall.ejecta"][..], &flags].concat()).succeeded();
    let pieces = &sandbox.run("wall.ejecta", "loosen 0 0 0 99 99 99\npieces")[0]["pieces"];
    assert_eq!((number(&pieces[0], "voxels"), pieces[0]["mass"].as_f64().unwrap().round()), (2400, 11_520.0));
    assert_eq!(
        sandbox.run("empty --up z", "stamp wall.obj 0 0 0\nreport")[0]["size"],
        serde_json::json!([40, 30, 2])
    );
    assert_eq!(sandbox.json("info wall.obj --palette")["palette"][0]["source"], "default");
    assert!(sandbox.shell("info tower --solid").succeeded().stderr.contains("--solid does not change"));
    sandbox.shell("info wall.obj --height 3m").refused(2, &["metres"]);
    sandbox.write("house.fbx", "Kaydara FBX Binary  \0");
    sandbox.shell("info house.fbx").refused(1, &["FBX", ".glb"]);
}
