//! glTF's nodes, colours and faults.

use base64::Engine;
use ejecta_import::Warning;
use ejecta_octree::Material;
use serde_json::{Value, json};

use crate::{Folder, at, quarters, read, read_in, refusal, size};

fn data(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// A square of 4 m in the plane z = 0, as a fan of quantised vertices that are half as bright in red.
fn square(change: impl FnOnce(&mut Value)) -> String {
    let vertices =
        [[0_u8, 0], [4, 0], [4, 4], [0, 4]].map(|[x, y]| [x, y, 0, x / 4, 1 - y / 4, 128, 255, 255]);
    let accessor = |offset, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5121, "count": 4, "type": kind, "normalized": offset == 5});
    let mut file = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data(vertices.as_flattened()), "byteLength": 32}],
        "bufferViews": [{"buffer": 0, "byteLength": 32, "byteStride": 8}],
        "accessors": [accessor(0, "VEC3"), accessor(3, "VEC2"), accessor(5, "VEC3")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2}, "mode": 6, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "textures": [{"source": 0}],
        "images": [{"uri": data(&quarters())}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    });
    change(&mut file);
    file.to_string()
}

#[test]
fn a_colour_is_the_product_of_factor_vertex_and_moved_texture_in_linear_light() {
    let imported = read(
        square(|file| {
            let texture =
                json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.0]}}});
            file["materials"][0]["pbrMetallicRoughness"] =
                json!({"baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": texture});
        }),
        |_| {},
    );
    assert_eq!([9, 30].map(|x| at(&imported, [x, 30, 0]).unwrap().colour), [[0, 255, 0], [137, 0, 0]]);
    assert_eq!(at(&imported, [0; 3]).unwrap().material, Material::Metal, "glTF's default is metallic");
}

#[test]
fn nodes_are_composed_and_a_mesh_is_placed_as_often_as_it_is_used() {
    let imported = read(
        square(|file| {
            let turned = json!({"mesh": 0, "rotation": [0, 0.5_f32.sqrt(), 0, 0.5_f32.sqrt()], "translation": [-1, 0, 0]});
            file["nodes"] = json!([{"mesh": 0, "children": [1], "matrix": [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 7, 7, 7, 1]}, turned]);
        }),
        |_| {},
    );
    assert!(matches!(size(&imported), [50..=52, 80, 40..=42]), "{:?}", size(&imported));
}

#[test]
fn a_missing_texture_is_a_warning_and_no_address_is_followed() {
    let folder = Folder::default();
    let file = square(|file| {
        file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
        file["images"][0]["uri"] = json!("https://example.invalid/a%20b.png");
    });
    let warnings = read_in(&folder, file, |_| {}).unwrap().warnings;
    assert_eq!(warnings, [Warning::MissingFiles(vec!["https://example.invalid/a b.png".into()])]);
    assert!(
        folder.1.lock().unwrap().iter().all(|asked| asked.ends_with("a b.png") && !asked.contains("example"))
    );
}

#[test]
fn a_damaged_or_compressed_one_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/nodes/0", json!({"children": [0]}), "within itself"),
        ("/accessors/0/count", json!(5), "beyond its buffer view"),
        ("/accessors/1/count", json!(3), "fewer colours"),
        ("/accessors/0/count", json!(4_000_000_000_u64), "limit"),
        ("/bufferViews/0/byteLength", json!(99), "beyond its buffer"),
        ("/buffers/0/uri", json!("scene.bin"), "scene.bin"),
        ("/buffers/0/byteLength", json!(40), "cut short"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("/meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "indices": 0}), "index 4"),
    ] {
        let refusal = refusal(square(|file| *file.pointer_mut(pointer).unwrap() = value));
        assert!(refusal.contains(cause), "{pointer}: {refusal}");
    }
    for (extension, name) in [("KHR_draco_mesh_compression", "Draco"), ("EXT_meshopt_compression", "meshopt")]
    {
        let refusal = refusal(square(|file| file["extensionsRequired"] = json!([extension])));
        assert!(refusal.contains(name) && refusal.contains("without"), "{refusal}");
    }
    let whole = square(|_| {});
    assert!((30..whole.len()).all(|length| refusal(&whole[..length]).contains("cut short")));
}

#[test]
fn a_primitive_takes_only_its_own_corners_from_a_shared_list_of_vertices() {
    let file = square(|file| {
        file["buffers"].as_array_mut().unwrap().push(json!({"uri": data(&[0, 2, 3]), "byteLength": 3}));
        file["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 1, "byteLength": 3}));
        let indices = json!({"bufferView": 1, "componentType": 5121, "count": 3, "type": "SCALAR"});
        file["accessors"].as_array_mut().unwrap().push(indices);
        file["meshes"][0]["primitives"][0]["indices"] = json!(3);
    });
    let imported = read(file, |_| {});
    assert!(at(&imported, [5, 35, 0]).is_some() && at(&imported, [35, 5, 0]).is_none());
}

#[test]
fn copies_that_pass_the_limit_of_the_surface_are_refused_before_any_is_made() {
    struct Unreached;
    impl ejecta_import::Host for Unreached {
        fn progress(&self, _: f32) -> bool {
            false
        }
    }
    let file = square(|file| {
        file["nodes"] = json!(vec![json!({"mesh": 0, "scale": [50, 50, 50]}); 200]);
        file["scenes"][0]["nodes"] = json!(Vec::from_iter(0..200));
    });
    let read =
        ejecta_import::read(file.as_ref(), ejecta_import::Format::Gltf, &Default::default(), &Unreached);
    assert!(matches!(read, Err(ejecta_import::Error::TooLarge(ejecta_import::Limit::Surface))), "{read:?}");
}
