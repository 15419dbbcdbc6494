//! A file's indices, labels and render materials through a round trip.

use ejecta_formats::save::{self, Save};
use ejecta_formats::vox::{self, Scene};
use ejecta_octree::{Entry, Material};
use ejecta_sim::{Settings, State};

fn chunk(name: &str, content: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(content.len() as u32).to_le_bytes(), &[0; 4], content].concat()
}

fn strings(count: usize, texts: &[&str]) -> Vec<u8> {
    let each = texts.iter().flat_map(|text| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat());
    (count as u32).to_le_bytes().into_iter().chain(each).collect()
}

/// A row of voxels with these indices, all grey but for 9. Rows 7, 15 and 16 have labels, and 1 and 2 are blends.
fn file(indices: &[u8]) -> Vec<u8> {
    let voxels: Vec<_> = (indices.len() as u32)
        .to_le_bytes()
        .into_iter()
        .chain((0..).zip(indices).flat_map(|(x, &index)| [x, 0, 0, index]))
        .collect();
    let (mut colours, mut labels) = ([[99, 99, 99, 255]; 256], [""; 32]);
    (colours[8], labels[31 - 7], labels[31 - 15], labels[31 - 16]) =
        ([1, 2, 3, 255], "timber", "heavymetal", "Steel beams");
    let blend = |index: u8, key| {
        chunk("MATL", &[vec![index, 0, 0, 0], strings(2, &["_type", "_blend", key, "0.9"])].concat())
    };
    let size = chunk("SIZE", [indices.len() as u32, 1, 1].map(u32::to_le_bytes).as_flattened());
    let chunks = [
        size,
        chunk("XYZI", &voxels),
        chunk("RGBA", colours.as_flattened()),
        chunk("NOTE", &strings(32, &labels)),
        blend(1, "_trans"),
        blend(2, "_metal"),
    ]
    .concat();
    [&b"VOX \x96\0\0\0MAIN\0\0\0\0"[..], &(chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

fn written(scene: &Scene) -> Vec<u8> {
    let mut bytes = Vec::new();
    vox::write_like(&mut bytes, &scene.model, &[], Some(&scene.layout)).unwrap();
    assert_eq!(vox::read(&bytes, &[]).unwrap().model.content_hash(), scene.model.content_hash());
    bytes
}

fn indices(bytes: &[u8]) -> Vec<u8> {
    let mut voxels = dot_vox::load_bytes(bytes).unwrap().models.remove(0).voxels;
    voxels.sort_by_key(|voxel| voxel.x);
    voxels.iter().map(|voxel| voxel.i + 1).collect()
}

const INDICES: [u8; 7] = [57, 121, 129, 1, 2, 9, 200];

#[test]
fn blends_and_the_usual_words_give_materials_and_say_so() {
    let scene = vox::read(&file(&INDICES), &["TIMBER=dirt".parse().unwrap()]).unwrap();
    let sources: Vec<_> =
        scene.sources.iter().map(|(entry, source)| format!("{} {}", entry.material, source.name())).collect();
    assert_eq!(
        sources.join(", "),
        "glass render material, metal render material, brick default, dirt rule, metal label, metal label, brick default"
    );
}

#[test]
fn indices_and_labels_are_kept_even_those_of_equal_entries_and_through_a_save() {
    let mut scene = vox::read(&file(&INDICES), &[]).unwrap();
    let (bytes, mut saved) = (written(&scene), Vec::new());
    assert_eq!(indices(&bytes), INDICES);
    assert!(bytes.windows(11).any(|text| text == b"Steel beams"));
    let mut save = Save::new(State::new(scene.model.clone(), Settings::default()));
    save.layout = Some(scene.layout);
    save::write(&mut saved, &save).unwrap();
    scene.layout = save::read(&saved).unwrap().layout.unwrap();
    assert_eq!(written(&scene), bytes);
}

#[test]
fn a_changed_material_keeps_its_index_and_a_new_entry_joins_its_row() {
    let mut scene = vox::read(&file(&INDICES), &["121=stone".parse().unwrap()]).unwrap();
    for (x, entry) in
        [(7, Entry::new([7; 3], Material::Wood)), (8, Entry::new([8; 3], Material::Glass).with_glow(99))]
    {
        let id = scene.model.palette.add(entry).unwrap();
        scene.model.tree.set([x, 0, 0], id);
    }
    let bytes = written(&scene);
    assert_eq!(indices(&bytes), [&INDICES[..], &[58, 17]].concat());
    assert_eq!(
        dot_vox::load_bytes(&bytes).unwrap().materials.iter().find(|it| it.id == 17).unwrap().material_type(),
        Some("_blend")
    );
}
