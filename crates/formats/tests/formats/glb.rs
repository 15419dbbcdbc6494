//! Writing `.glb` files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use ejecta_formats::{Placement, glb};
use ejecta_hull::{Mode, Options};
use ejecta_octree::{Builder, Entry, Material, Model, Region};
use glam::{DQuat, DVec3, IVec3, Vec2, Vec3};
use rand::RngExt;
use serde_json::{Value, json};

use crate::glb_reader::{Glb, Triangle};
use crate::models::{Face, add, faces, random_model, rng};
use crate::vox_samples::sample;

fn written(models: &[(&Model, Placement)], mode: Mode) -> Vec<u8> {
    let hulls: Vec<_> =
        models.iter().map(|(model, _)| ejecta_hull::build(model, Options::new(mode), 1)).collect();
    let parts = models.iter().zip(&hulls).enumerate().map(|(number, (&(model, placement), hull))| {
        let meshes = hull.iter().map(|(cell, mesh)| (*cell, mesh)).collect();
        glb::Part::new(format!("part \"{number}\""), model, placement, meshes)
    });
    let mut bytes = Vec::new();
    glb::write(&mut bytes, &parts.collect::<Vec<_>>(), mode, 0.1).unwrap();
    bytes
}

fn exported(model: &Model, mode: Mode) -> Glb {
    Glb::parse(&written(&[(model, Placement::IDENTITY)], mode))
}

fn tilted() -> Placement {
    let rotation = DQuat::from_axis_angle(DVec3::new(3.0, 1.0, 2.0).normalize(), 1.0).to_array();
    Placement { rotation, translation: [100.0, 200.5, -30.0] }
}

/// A wall whose every voxel has a colour of its own choosing.
fn mosaic(side: i32) -> Model {
    let (mut model, mut builder, mut rng) = (Model::default(), Builder::new(), rng(3));
    let ids: Vec<_> =
        (0..9).map(|red| model.palette.add(Entry::new([red, 9, 9], Material::Stone)).unwrap()).collect();
    Region::new([0; 3], [side, side, 2])
        .points()
        .for_each(|voxel| builder.set(voxel, ids[rng.random_range(0..9)]));
    Model::new(builder.finish(), model.palette)
}

fn to_srgb(factor: &Value) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        let linear = factor[channel].as_f64().unwrap();
        (255.0 * if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 })
            .round() as u8
    })
}

/// Where a point of a triangle's plane lies in it, as the weights of its corners.
fn weights([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let whole = (b - a).cross(c - a);
    let part = |p: Vec3, q: Vec3| (p - point).cross(q - point).dot(whole) / whole.length_squared();
    Vec3::new(part(b, c), part(c, a), part(a, b))
}

/// The colour of each unit face of the first node, and whether it is see-through. Faces go by the winding.
fn painted_faces(glb: &Glb) -> BTreeMap<Face, ([u8; 3], bool)> {
    let materials = glb.json["materials"].as_array().unwrap();
    let pictures: Vec<_> =
        materials.iter().map(|m| glb.picture(&m["pbrMetallicRoughness"]["baseColorTexture"])).collect();
    let mut painted = BTreeMap::new();
    for Triangle { positions, normal, coordinates, material } in glb.triangles(0) {
        let corners @ [a, b, c] = positions.map(|metres| (metres * 10.0).round());
        assert_eq!((b - a).cross(c - a).normalize().round(), normal);
        let (low, high) = (a.min(b).min(c) + normal.min(Vec3::ZERO).abs() - normal.abs(), a.max(b).max(c));
        let behind = Region::new(low.as_ivec3().into(), (high + (-normal).max(Vec3::ZERO)).as_ivec3().into());
        for voxel in behind.points() {
            // Off centre by odd amounts, so that no diagonal passes through the point.
            let point = IVec3::from(voxel).as_vec3()
                + 0.5
                + normal / 2.0
                + Vec3::new(0.113, 0.271, 0.379) * (1.0 - normal.abs());
            if weights(corners, point).min_element() < 0.0 {
                continue;
            }
            let colour = match (&pictures[material], coordinates) {
                (Some(picture), Some(at)) => {
                    let sample = |point| {
                        let weights = weights(corners, point);
                        picture.sample(
                            at.into_iter()
                                .zip(weights.to_array())
                                .map(|(at, weight)| at * weight)
                                .sum::<Vec2>(),
                        )
                    };
                    // Where this face is at its quad's edge, a sample a little past that edge must not change.
                    for stray in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
                        if stray.dot(normal) == 0.0
                            && !behind.contains((IVec3::from(voxel) + stray.as_ivec3()).into())
                        {
                            assert_eq!(sample(point + stray), sample(point));
                        }
                    }
                    sample(point)
                }
                _ => to_srgb(&materials[material]["pbrMetallicRoughness"]["baseColorFactor"]),
            };
            let paint = (colour, materials[material]["alphaMode"] == "BLEND");
            assert!(painted.insert((voxel, normal.as_ivec3().into()), paint).is_none());
        }
    }
    painted
}

fn assert_shows(glb: &Glb, model: &Model) {
    let expected = faces(model)
        .into_iter()
        .map(|(face, entry)| (face, (entry.colour, entry.material == Material::Glass)));
    assert!(painted_faces(glb) == expected.collect());
}

#[test]
fn every_face_is_there_once_facing_outward_in_metres_and_in_its_colour() {
    for mode in [Mode::Culled, Mode::Greedy, Mode::Textured] {
        for (seed, entries) in [(1, 1), (2, 12), (3, 120)] {
            let model = random_model(seed, entries, 40);
            assert_shows(&exported(&model, mode), &model);
        }
    }
}

#[test]
fn textured_mode_merges_across_colours_with_no_bleeding() {
    let model = mosaic(32);
    let glb = exported(&model, Mode::Textured);
    assert!(glb.triangles(0).len() < exported(&model, Mode::Greedy).triangles(0).len() / 20);
    assert_shows(&glb, &model);
}

#[test]
fn colours_that_outgrow_one_atlas_go_on_in_another() {
    let glb = exported(&mosaic(1300), Mode::Textured);
    assert!(glb.json["images"].as_array().unwrap().len() > 1);
    let pictures = glb.json["materials"].as_array().unwrap().iter();
    let pictures: Vec<_> =
        pictures.map(|m| glb.picture(&m["pbrMetallicRoughness"]["baseColorTexture"]).unwrap()).collect();
    let model = mosaic(1300);
    for Triangle { positions: [a, b, c], normal, coordinates, material } in glb.triangles(0) {
        let [at_a, at_b, at_c] = coordinates.unwrap();
        let inside = (a + (b - a) * 0.01 + (c - a) * 0.01) * 10.0 - normal / 2.0;
        let entry = model.palette.get(model.tree.get(inside.floor().as_ivec3().into())).unwrap();
        assert_eq!(
            pictures[material].sample(at_a + (at_b - at_a) * 0.01 + (at_c - at_a) * 0.01),
            entry.colour
        );
    }
}

#[test]
fn what_glows_is_emissive_in_both_kinds_of_material() {
    let mut model = Model::default();
    add(&mut model, Region::new([0; 3], [2; 3]), Entry::new([200, 100, 0], Material::Wood).with_glow(255));
    assert_eq!(
        to_srgb(&exported(&model, Mode::Greedy).json["materials"][0]["emissiveFactor"]),
        [200, 100, 0]
    );
    let glb = exported(&model, Mode::Textured);
    let picture = glb.picture(&glb.json["materials"][0]["emissiveTexture"]).unwrap();
    assert_eq!(picture.sample(glb.triangles(0)[0].coordinates.unwrap()[0]), [200, 100, 0]);
}

#[test]
fn each_body_is_a_node_of_its_own_where_it_lies() {
    let (body, placement) = (random_model(4, 3, 10), tilted());
    let glb =
        Glb::parse(&written(&[(&Model::default(), Placement::IDENTITY), (&body, placement)], Mode::Greedy));
    assert_eq!(
        glb.json["nodes"],
        json!([{"name": "part \"0\""}, {"name": "part \"1\"", "mesh": 0}, {"name": "part \"1\" behind glass", "mesh": 1}])
    );
    assert_eq!(glb.json["scenes"][0]["nodes"], json!([0, 1, 2]));
    let (rotation, unmoved) =
        (DQuat::from_array(placement.rotation).as_quat(), exported(&body, Mode::Greedy).triangles(0));
    assert_eq!(glb.triangles(1).len(), unmoved.len());
    for (moved, unmoved) in glb.triangles(1).iter().zip(unmoved) {
        assert!(moved.normal.abs_diff_eq(rotation * unmoved.normal, 1e-5));
        assert!(
            moved.positions[0]
                .abs_diff_eq(rotation * unmoved.positions[0] + Vec3::new(10.0, 20.05, -3.0), 1e-4)
        );
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn textured_mode_needs_at_most_70_percent_of_greedys_quads_on_monu10() {
    let model = sample("monu10.vox").model;
    let [greedy, textured] = [Mode::Greedy, Mode::Textured].map(|mode| exported(&model, mode));
    assert!(textured.triangles(0).len() * 10 <= greedy.triangles(0).len() * 7);
    assert_shows(&textured, &model);
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in crates/formats/tests/validator"]
fn the_khronos_validator_finds_no_error_or_warning() {
    let (empty, world, body, large) =
        (Model::default(), random_model(5, 253, 50), random_model(6, 9, 9), mosaic(200));
    let mut far = Model::default();
    add(
        &mut far,
        Region::new([32_700; 3], [32_768; 3]),
        Entry::new([255; 3], Material::Metal).with_glow(255),
    );
    let standing = |model| (model, Placement::IDENTITY);
    let scenes = [
        vec![],
        vec![standing(&empty)],
        vec![standing(&far)],
        vec![standing(&large)],
        vec![standing(&empty), (&body, tilted())],
        vec![standing(&world), (&body, tilted()), standing(&body)],
    ];
    let folder = tempfile::tempdir().unwrap();
    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/validator/validate.mjs"));
    for (number, scene) in scenes.iter().enumerate() {
        let modes = [Mode::Culled, Mode::Greedy, Mode::Textured, Mode::Naive];
        for mode in &modes[..if number == 4 { 4 } else { 3 }] {
            let path = folder.path().join(format!("{number}-{mode:?}.glb"));
            fs::write(&path, written(scene, *mode)).unwrap();
            node.arg(path);
        }
    }
    let output = node.output().expect("Node.js is installed");
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && report.matches(": valid").count() == 19, "{report}");
}

#[test]
fn a_voxel_within_glass_has_its_six_faces_in_a_node_of_their_own() {
    let mut model = Model::default();
    for (material, low, high) in [(Material::Glass, 0, 3), (Material::Brick, 1, 2)] {
        let id = model.palette.add(Entry::new([255, 0, 0], material)).unwrap();
        model.tree.fill(&ejecta_octree::Region::new([low; 3], [high; 3]), id);
    }
    for mode in [Mode::Greedy, Mode::Culled, Mode::Textured] {
        let glb = exported(&model, mode);
        assert!(glb.json["nodes"][1]["name"].as_str().unwrap().ends_with("behind glass"));
        assert_eq!(glb.triangles(1).len(), 12);
    }
}
