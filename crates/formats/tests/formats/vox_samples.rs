//! Real files from other editors. `expected.json` lies beside them and describes each.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use ejecta_formats::{Warning, vox};
use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_octree::{Ball, Direction, Id, Material, Model};
use serde_json::{Map, Value, json};

use crate::models::{checksum, for_each_voxel};

fn folder() -> PathBuf {
    std::env::var_os("EJECTA_VOX_DIR").expect("EJECTA_VOX_DIR names the folder of sample files").into()
}

pub(crate) fn sample(name: &str) -> vox::Scene {
    vox::read(&fs::read(folder().join(name)).unwrap(), &[]).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn expected() -> Map<String, Value> {
    let all: Map<_, _> = serde_json::from_slice(&fs::read(folder().join("expected.json")).unwrap()).unwrap();
    assert!(!all.is_empty());
    all
}

fn describe(model: &Model) -> Value {
    let (mut colours, mut faces) = (BTreeSet::new(), 0);
    for_each_voxel(model, |voxel, entry| {
        faces += Direction::ALL.iter().filter(|way| !model.tree.get(way.step(voxel, 1)).is_solid()).count();
        colours.insert(entry.colour);
    });
    let size = model.tree.bounding_box().map_or([0; 3], |bounds| bounds.max);
    json!({"voxels": model.tree.voxel_count(), "size": size, "colours": colours.len(), "faces": faces, "checksum": checksum(model)})
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn every_sample_has_its_expected_voxels_size_colours_faces_and_checksum() {
    for (name, mut expected) in expected() {
        let scene = sample(&name);
        let found = describe(&scene.model);
        let excess = expected["colours"].as_u64().unwrap().saturating_sub(253) as usize;
        assert_eq!(
            scene.warnings,
            Vec::from_iter((excess > 0).then_some(Warning::MergedColours(excess))),
            "{name}"
        );
        if excess > 0 {
            (expected["colours"], expected["checksum"]) = (253.into(), found["checksum"].clone());
        }
        expected.as_object_mut().unwrap().remove("pieces");
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn every_sample_survives_being_written_and_read_again() {
    for name in expected().keys() {
        let (model, mut bytes) = (sample(name).model, Vec::new());
        vox::write(&mut bytes, &model, &[]).unwrap();
        assert_eq!(vox::read(&bytes, &[]).unwrap().model.content_hash(), model.content_hash(), "{name}");
    }
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_teardown_sample_has_278_voxels_of_glass() {
    let model = sample("teardown.vox").model;
    let census = model.tree.census();
    assert_eq!(model.palette.ids_of(Material::Glass).iter().map(|id| census[id.index()]).sum::<u64>(), 278);
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn the_voxlap_sample_is_refused_by_name() {
    let error = vox::read(&fs::read(folder().join("reject/voxlap.vox")).unwrap(), &[]).unwrap_err();
    assert!(error.to_string().contains("Voxlap"), "{error}");
}

#[test]
#[ignore = "needs the sample files in EJECTA_VOX_DIR"]
fn a_drill_shot_at_the_mansion_rebuilds_at_most_eight_meshes() {
    let mut model = sample("mansion.vox").model;
    let mut hull = Hull::new(0, Mode::Greedy);
    let world = VolumeId::WORLD;
    hull.add_volume(world, &model);
    hull.finish().unwrap();
    let mut hits = 0;
    for (x, y) in (0..260).step_by(7).flat_map(|x| (0..130).step_by(9).map(move |y| (x, y))) {
        let origin = [f64::from(x) + 0.5, f64::from(y) + 0.5, 1000.0];
        let Some(hit) = model.tree.cast_ray(origin, [0.0, 0.0, -1.0], f64::INFINITY) else { continue };
        let changes = model.tree.fill(&Ball::new(hit.voxel, 4), Id::EMPTY);
        hull.submit(world, &model, &changes);
        let rebuilt: usize = hull.finish().unwrap().iter().map(|batch| batch.updates.len()).sum();
        assert!((1..=8).contains(&rebuilt), "{rebuilt} meshes at {:?}", hit.voxel);
        hits += 1;
    }
    assert!(hits > 100, "{hits}");
}
