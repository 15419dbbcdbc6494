//! The formats of builds, and the shapes of blocks.

use std::io::Write;

use ejecta_import::{Imported, Warning};
use ejecta_octree::{Material, Region};
use fastnbt::{ByteArray, LongArray, Value, nbt};

use crate::{at, read, refusal, size};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn file(value: &Value) -> Vec<u8> {
    gzip(&fastnbt::to_bytes(value).unwrap())
}

fn bytes(data: impl IntoIterator<Item = u8>) -> ByteArray {
    ByteArray::new(data.into_iter().map(u8::cast_signed).collect())
}

/// A Sponge schematic of one row along x, in layers.
fn sponge(states: &[&str], height: usize) -> Vec<u8> {
    let names: Vec<_> = states.iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let palette: std::collections::HashMap<_, _> =
        names.iter().zip(0..).map(|(name, index)| (name.to_string(), Value::Int(index))).collect();
    let data = bytes(states.iter().map(|state| names.binary_search(&state).unwrap() as u8));
    file(
        &nbt!({"Version": 2, "Width": (states.len() / height) as i16, "Height": height as i16, "Length": 1_i16, "Palette": palette, "BlockData": data}),
    )
}

#[test]
fn all_five_formats_give_the_same_build() {
    let (names, ids) = (["air", "stone", "oak_planks", "glass", "water"], [0, 1, 5, 20, 9]);
    let cells: Vec<usize> = (0..3 * 4 * 5).map(|cell| cell * cell / 7 % 5).collect();
    let named: Vec<_> = names.iter().map(|name| nbt!({"Name": format!("minecraft:{name}")})).collect();
    let palette: std::collections::HashMap<_, _> =
        names.iter().zip(200..).map(|(name, index)| (name.to_string(), Value::Int(index))).collect();
    let varints = bytes(cells.iter().flat_map(|&cell| [200 + cell as u8, 1]));
    let bit = |index: usize| cells.get(index / 3).map_or(0, |cell| (cell >> (index % 3) & 1) as i64);
    let longs = LongArray::new(
        (0..3).map(|long| (0..64).fold(0, |sum, place| sum | bit(64 * long + place) << place)).collect(),
    );
    let list: Vec<_> = (0..)
        .zip(&cells)
        .map(|(index, &cell)| nbt!({"pos": [index % 3, index / 15, index / 3 % 5], "state": cell as i32}))
        .collect();
    let region = nbt!({"Position": {"x": 9, "y": 0, "z": -3}, "Size": {"x": -3, "y": 4, "z": -5}, "BlockStatePalette": named.clone(), "BlockStates": longs});
    let files = [
        nbt!({"Version": 2, "Width": 3_i16, "Height": 4_i16, "Length": 5_i16, "Palette": palette.clone(), "BlockData": varints.clone()}),
        nbt!({"Schematic": {"Version": 3, "Width": 3_i16, "Height": 4_i16, "Length": 5_i16, "Blocks": {"Palette": palette, "Data": varints}}}),
        nbt!({"Width": 3_i16, "Height": 4_i16, "Length": 5_i16, "Blocks": bytes(cells.iter().map(|&cell| ids[cell])), "Data": bytes([0; 60])}),
        nbt!({"MinecraftDataVersion": 3000, "Regions": {"a": region}}),
        nbt!({"DataVersion": 3000, "palette": named, "blocks": list}),
    ];
    for value in files {
        let imported = read(file(&value), |it| it.block = Some(1));
        for (index, &cell) in (0..).zip(&cells) {
            let wanted =
                [None, Some(Material::Stone), Some(Material::Wood), Some(Material::Glass), None][cell];
            assert_eq!(
                at(&imported, [index % 3, index / 15, index / 3 % 5]).map(|it| it.material),
                wanted,
                "{value:?}"
            );
        }
        let (whole, eight) = (fastnbt::to_bytes(&value).unwrap(), read(file(&value), |_| {}));
        assert_eq!((size(&eight), eight.voxel_size), ([24, 32, 40], 0.125));
        assert!((2..whole.len()).all(|length| refusal(gzip(&whole[..length])).contains("cut short")));
    }
}

fn count(imported: &Imported, min: [i32; 3], max: [i32; 3]) -> usize {
    Region::new(min, max).points().filter(|&voxel| at(imported, voxel).is_some()).count()
}

#[test]
fn stairs_slabs_panes_and_doors_have_their_shapes_and_facing() {
    let beside_stone = |state| read(sponge(&["stone", state], 1), |_| {});
    let stairs = beside_stone("oak_stairs[facing=east,half=bottom,shape=straight]");
    assert_eq!([count(&stairs, [8, 4, 0], [12, 8, 8]), count(&stairs, [12, 0, 0], [16, 8, 8])], [0, 256]);
    let corner = beside_stone("oak_stairs[facing=south,half=top,shape=outer_left]");
    assert_eq!([count(&corner, [8, 0, 0], [16, 4, 8]), count(&corner, [12, 0, 4], [16, 4, 8])], [64, 64]);
    assert_eq!(count(&beside_stone("stone_slab[type=top]"), [8, 4, 0], [16, 8, 8]), 256);
    // It has no properties, so it finds its neighbour.
    assert_eq!(count(&beside_stone("glass_pane"), [8, 0, 4], [16, 8, 5]), 40);

    let door = |half: &str| format!("oak_door[facing=north,half={half},hinge=left,open=false]");
    let doorway =
        read(sponge(&["stone", &door("lower"), "stone", "stone", &door("upper"), "stone"], 2), |_| {});
    assert_eq!(count(&doorway, [8, 0, 0], [16, 16, 8]), 128);
    assert_eq!(
        (doorway.doors[0].leaf, doorway.doors[0].hinges[0]),
        (Region::new([8, 0, 7], [16, 16, 8]), [[7, 4, 7], [8, 4, 7]])
    );
}

#[test]
fn unknown_blocks_get_one_warning_and_any_block_takes_a_rule() {
    let build = sponge(&["mod:steel_beam", "mod:odd", "minecraft:oak_log[axis=x]", "glowstone"], 1);
    let imported =
        read(build, |it| (it.block, it.rules) = (Some(1), vec!["minecraft:Oak_Log=dirt".parse().unwrap()]));
    assert_eq!(imported.warnings, [Warning::UnknownBlocks(vec!["mod:odd".into(), "mod:steel_beam".into()])]);
    assert_eq!(
        [0, 1, 2].map(|x| at(&imported, [x, 0, 0]).unwrap().material),
        [Material::Metal, Material::Stone, Material::Dirt]
    );
    assert!(at(&imported, [3, 0, 0]).unwrap().glow > 0);
}

#[test]
fn a_damaged_or_oversized_one_is_refused_with_its_cause() {
    let sponge = |side: i16, data: u8| {
        file(
            &nbt!({"Width": side, "Height": side, "Length": side, "Palette": {"stone": 0}, "BlockData": bytes([data])}),
        )
    };
    let far = nbt!({"palette": [{"Name": "stone"}], "blocks": [{"pos": [0, 0, 0], "state": 0}, {"pos": [0, 0, 99_999], "state": 0}]});
    for (bytes, cause) in [
        (sponge(1, 3), "index 3"),
        (sponge(2, 0), "fewer blocks"),
        (sponge(-1, 0), "cells"),
        (file(&far), "along a side"),
        (file(&nbt!({"Data": {"LevelName": "a"}})), "not a build"),
        (gzip(&b"\x0a\0\0".repeat(100_000)), "within tags"),
        (gzip(b"\x0a\0\0\x09\0\0\0\0\0\0\x05\0"), "unknown type"),
        ([gzip(b"\x0a\0\0"), gzip(&[0; 1 << 20]).repeat(200)].concat(), "unpacked"),
    ] {
        assert!(refusal(&bytes).contains(cause), "{cause}: {}", refusal(&bytes));
    }
}
