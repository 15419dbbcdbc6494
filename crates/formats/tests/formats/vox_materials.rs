//! The colours, materials and glow of a `.vox` file's voxels.

use ejecta_formats::Warning;
use ejecta_formats::vox::{self, MaterialRule};
use ejecta_octree::Entry;
use ejecta_octree::Material::{self, *};

use crate::models::voxels;
use crate::vox_file::{VoxFile, ints};

/// A model with these indices along x.
fn row(indices: &[u8]) -> VoxFile {
    let list: Vec<_> = indices.iter().enumerate().map(|(x, &index)| [x as u8, 0, 0, index]).collect();
    VoxFile::new().model([256, 1, 1], &list)
}

fn entries(file: &VoxFile, rules: &[&str]) -> (Vec<Entry>, Vec<Warning>) {
    let rules: Vec<_> = rules.iter().map(|rule| rule.parse().unwrap()).collect();
    let scene = vox::read(&file.bytes(), &rules).unwrap();
    (voxels(&scene.model).into_values().collect(), scene.warnings)
}

fn materials(file: &VoxFile, rules: &[&str]) -> Vec<Material> {
    entries(file, rules).0.iter().map(|entry| entry.material).collect()
}

#[test]
fn colours_that_the_file_does_not_give_come_from_the_default_palette() {
    let file = row(&[1, 2, 7, 37, 215, 216, 226, 245, 246, 255]).chunk("RGBA", &[1, 2, 3, 255]);
    let colours = entries(&file, &[])
        .0
        .into_iter()
        .map(|Entry { colour: [r, g, b], .. }| u32::from_be_bytes([0, r, g, b]));
    let expected =
        [0x010203, 0xffffcc, 0xffccff, 0xccffff, 0x000033, 0xee0000, 0x00ee00, 0x000011, 0xeeeeee, 0x111111];
    assert_eq!(colours.collect::<Vec<_>>(), expected);
}

#[test]
fn a_rule_beats_a_label_which_beats_a_render_material_which_beats_brick() {
    let glass: &[_] = &[("_type", "_glass")];
    let file = (row(&[1, 2, 9, 10, 11]).labels(&[(0, "wood"), (1, "my colours")]))
        .material(1, glass)
        .material(2, glass)
        .material(9, glass)
        .material(10, &[("_type", "_metal")]);
    assert_eq!(materials(&file, &["1=bedrock"]), [Bedrock, Wood, Glass, Metal, Brick]);
}

#[test]
fn a_label_names_a_material_by_any_of_its_words() {
    let labels = [
        ("Rock", Stone),
        ("grass", Dirt),
        ("plaster", Brick),
        ("hard masonry", Brick),
        ("PLASTIC", Wood),
        ("weak metal", Metal),
        ("bedrock", Bedrock),
        ("stones_2", Stone),
        ("rocket", Glass),
    ];
    for (label, material) in labels {
        let file = row(&[255]).labels(&[(31, label)]).material(255, &[("_type", "_glass")]);
        assert_eq!(materials(&file, &[]), [material], "{label}");
    }
}

#[test]
fn the_editors_order_decides_labels_and_shown_indices_but_no_colour() {
    let reversed: Vec<u8> = (1..=255).rev().chain([0]).collect();
    let file = row(&[255, 247, 1]).red_palette().chunk("IMAP", &reversed).labels(&[(0, "wood")]);
    let expected =
        [(255, Wood), (247, Metal), (1, Brick)].map(|(red, material)| Entry::new([red, 0, 0], material));
    assert_eq!(entries(&file, &["9-16=metal"]).0, expected);
}

#[test]
fn the_last_rule_counts_and_one_that_matches_nothing_gets_a_warning() {
    let file = row(&[1, 2, 3]).red_palette();
    let rules = ["1-2=wood", "020000=stone", "abcdef=metal"];
    assert_eq!(materials(&file, &rules), [Wood, Stone, Brick]);
    assert_eq!(entries(&file, &rules).1, [Warning::UnusedRule(rules[2].parse().unwrap())]);
}

#[test]
fn rules_are_read_as_people_type_them_and_wrong_ones_name_the_fault() {
    for (typed, clean) in
        [("#8B5A2B = Wood", "8b5a2b=wood"), ("72-57=GLASS", "57-72=glass"), ("057=dirt", "57=dirt")]
    {
        assert_eq!(typed.parse::<MaterialRule>().unwrap().to_string(), clean);
    }
    for (typed, named) in [
        ("wood", "wood"),
        ("0=wood", "0"),
        ("9-256=wood", "9-256"),
        ("00012=wood", "00012"),
        ("1=air", "air"),
    ] {
        let error = typed.parse::<MaterialRule>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("\"{named}\"")), "{error}");
    }
}

#[test]
fn emissive_materials_of_every_age_glow() {
    let old = |index, kind| [ints(&[index, kind]), 0.6_f32.to_le_bytes().to_vec(), ints(&[2, 0])].concat();
    let file = (row(&[1, 2, 3, 4, 5, 6, 7]))
        .material(1, &[("_type", "_emit"), ("_emit", "0.2")])
        .material(2, &[("_type", "_emit"), ("_weight", "0.2"), ("_flux", "1")])
        .material(3, &[("_type", "_diffuse"), ("_emit", "1")])
        .material(4, &[("_type", "_blend"), ("_emit", "0,4")])
        .chunk("MATT", &old(5, 3))
        .chunk("MATT", &old(6, 2))
        .chunk("MATT", &old(7, 1));
    let found: Vec<_> = entries(&file, &[]).0.iter().map(|entry| (entry.material, entry.glow)).collect();
    assert_eq!(
        found,
        [(Brick, 51), (Brick, 102), (Brick, 0), (Brick, 102), (Brick, 153), (Glass, 0), (Metal, 0)]
    );
}

#[test]
fn more_than_253_colours_merge_with_a_warning_and_keep_their_materials() {
    let file = row(&Vec::from_iter(1..=255)).red_palette().material(2, &[("_type", "_glass")]);
    let (entries, warnings) = entries(&file, &[]);
    assert_eq!(warnings, [Warning::MergedColours(2)]);
    for (index, entry) in (1..=255_u8).zip(entries) {
        assert!(entry.colour[0].abs_diff(index) <= 2);
        assert_eq!(entry.material, if index == 2 { Glass } else { Brick });
    }
}

#[test]
fn colours_that_overlaps_hide_make_room_before_any_merge() {
    let cover = [[99, 0, 0, 1], [199, 0, 0, 1]];
    let file =
        row(&Vec::from_iter(1..=255)).model([256, 1, 1], &cover).group(0, &[1, 2]).shape(1, 0).shape(2, 1);
    let expected = (1..=255).map(|index| if index % 100 == 0 { 1 } else { index });
    assert!(file.indices().into_values().eq(expected));
}
