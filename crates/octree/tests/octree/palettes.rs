//! Palettes, full ones above all, and the hash of a model.

use ejecta_octree::{Entry, Id, Interned, Material, Model, Region};

fn intern(model: &mut Model, entries: &[Entry]) -> Interned {
    model.tree.edit().intern(&mut model.palette, entries)
}

/// A row of voxels along x, one for each entry.
fn row_of(entries: &[Entry]) -> Model {
    let mut model = Model::default();
    for (x, id) in (0..).zip(intern(&mut model, entries).ids) {
        model.tree.edit().set([x, 0, 0], id);
    }
    model
}

fn entries_of(model: &Model, count: i32) -> Vec<Entry> {
    (0..count).map(|x| model.palette.get(model.tree.get([x, 0, 0])).unwrap()).collect()
}

/// 253 colours, 16 or more apart.
fn full_palette() -> Vec<Entry> {
    (0..253).map(|i| Entry::new([i % 16 * 16, i / 16 * 16, 0], Material::Brick)).collect()
}

#[test]
fn equal_entries_share_one_id() {
    let red = Entry::new([255, 0, 0], Material::Wood);
    let ids =
        intern(&mut Model::default(), &[red, red.with_glow(9), red, Entry::new(red.colour, Material::Metal)])
            .ids;
    assert_eq!(ids, [3, 4, 3, 5].map(Id::new));
}

#[test]
fn a_full_palette_first_drops_unused_entries() {
    let mut model = row_of(&full_palette());
    let freed = model.tree.get([252, 0, 0]);
    model.tree.set([252, 0, 0], Id::EMPTY);
    let interned = intern(&mut model, &[Entry::new([1, 2, 3], Material::Glass)]);
    assert_eq!((interned.ids, interned.merged), (vec![freed], 0));
    assert_eq!(entries_of(&model, 252), full_palette()[..252]);
    assert!(
        model.palette.ids_of(Material::Glass).contains(freed)
            && !model.palette.ids_of(Material::Brick).contains(freed)
    );
}

#[test]
fn then_the_two_nearest_colours_of_one_material_merge() {
    let mut entries = full_palette();
    entries[1] = Entry::new([0, 0, 2], Material::Brick);
    entries[2] = Entry::new([0, 0, 0], Material::Metal);
    let mut model = row_of(&entries);
    let glass = Entry::new([0, 0, 0], Material::Glass);
    let interned = intern(&mut model, &[glass]);
    assert_eq!((model.palette.get(interned.ids[0]), interned.merged), (Some(glass), 1));
    entries[1] = entries[0];
    assert_eq!(entries_of(&model, 253), entries);
    model.tree.validate().unwrap();
}

#[test]
fn a_new_colour_that_is_the_nearest_takes_the_id_of_its_twin() {
    let mut model = row_of(&full_palette());
    let before = model.clone();
    let interned = intern(&mut model, &[Entry::new([17, 0, 0], Material::Brick)]);
    assert_eq!((interned.ids, interned.merged), (vec![before.tree.get([1, 0, 0])], 1));
    assert_eq!(model, before);
}

#[test]
fn many_new_entries_keep_their_materials_and_those_of_the_voxels() {
    let mut model = row_of(&full_palette());
    let new: Vec<Entry> =
        (0..60).map(|i| Entry::new([i * 4, 9, 200], Material::ALL[usize::from(i) % 8])).collect();
    for (id, entry) in intern(&mut model, &new).ids.into_iter().zip(new) {
        assert_eq!(model.palette.get(id).unwrap().material, entry.material);
    }
    assert!(entries_of(&model, 253).iter().all(|entry| entry.material == Material::Brick));
}

#[test]
fn the_hash_follows_the_voxels_and_not_their_ids() {
    let (red, blue) = (Entry::new([255, 0, 0], Material::Brick), Entry::new([0, 0, 255], Material::Brick));
    let model = row_of(&[red, blue]);
    let mut renumbered = Model::default();
    let ids = intern(&mut renumbered, &[blue, red]).ids;
    renumbered.tree.fill(&Region::new([0; 3], [40; 3]), ids[0]);
    renumbered.tree.fill(&Region::new([0; 3], [40; 3]), Id::EMPTY);
    renumbered.tree.set([1, 0, 0], ids[0]);
    renumbered.tree.set([0, 0, 0], ids[1]);
    assert_eq!(renumbered.content_hash(), model.content_hash());
    for other in [[blue, red], [red, blue.with_glow(1)], [red, Entry::new(blue.colour, Material::Wood)]] {
        assert_ne!(row_of(&other).content_hash(), model.content_hash());
    }
}
