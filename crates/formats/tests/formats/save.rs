//! Writing and reading saves.

use std::io::{Read, Write};

use ejecta_formats::save::{self, Player, ReadError, Save, Scenery};
use ejecta_octree::{Entry, Material, Model, Region};
use ejecta_sim::{Command, Settings, World};
use rand::RngExt;

use crate::models::{add, random_model, rng};

fn play(world: &mut World, script: &str) {
    for statement in ejecta_formats::script::parse(script.as_bytes()).unwrap() {
        let ejecta_formats::script::Line::Command(command) = statement.line else { panic!("not a command") };
        world.apply(&command).unwrap();
    }
}

/// Two beams tumbling from the top of a scorched mast, and a bomb in flight.
fn falling_world() -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.body_budget) = (5.0, 77);
    settings.materials[Material::Metal.index()].density = 5000.0;
    let mut world = World::new(Model::default(), settings).unwrap();
    let script = "
        box 0 0 0 5 300 5 stone
        box -40 298 2 45 300 3 metal 102030 glow 7
        box 6 298 2 8 300 3 air
        box -3 298 2 -1 300 3 air
        blast 3 302 3 6
        throw 100 400 0 5 50 0
        step 20";
    play(&mut world, script);
    assert_eq!((world.counters().awake_bodies, world.bombs().len(), world.scorches().len()), (2, 1, 1));
    world
}

fn saved(world: &World) -> Save {
    Save { state: world.state(), player: None, scenery: Scenery::default() }
}

fn bytes(save: &Save) -> Vec<u8> {
    let mut bytes = Vec::new();
    save::write(&mut bytes, save).unwrap();
    bytes
}

fn reopened(world: &World) -> World {
    World::from_state(save::read(&bytes(&saved(world))).unwrap().state).unwrap()
}

/// A tag, and the bytes that the section unpacks to.
type Section = ([u8; 4], Vec<u8>);

/// Takes a file apart as the manual describes it.
fn sections(file: &[u8]) -> Vec<Section> {
    let (mut rest, mut sections) = (&file[20..file.len() - 4], Vec::new());
    while !rest.is_empty() {
        let (packed, after) =
            rest[20..].split_at(u64::from_le_bytes(rest[12..20].try_into().unwrap()) as usize);
        let mut content = Vec::new();
        flate2::read::DeflateDecoder::new(packed).read_to_end(&mut content).unwrap();
        sections.push((rest[..4].try_into().unwrap(), content));
        rest = after;
    }
    sections
}

fn packed((tag, content): &Section) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(content).unwrap();
    let packed = encoder.finish().unwrap();
    [&tag[..], &(content.len() as u64).to_le_bytes(), &(packed.len() as u64).to_le_bytes(), &packed].concat()
}

/// A file with a right length and checksum, whatever it holds.
fn framed(version: u32, sections: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let body: Vec<u8> = sections.into_iter().flatten().collect();
    let file = [&b"\x89EJECTA\n"[..], &version.to_le_bytes(), &(body.len() as u64 + 24).to_le_bytes(), &body]
        .concat();
    [&file[..], &crc32fast::hash(&file).to_le_bytes()].concat()
}

#[test]
fn any_model_comes_back_with_the_same_tree_and_palette() {
    let mut edges = Model::default();
    add(
        &mut edges,
        Region::new([-32_768, 0, -32_768], [-31_744, 1024, -31_744]),
        Entry::new([1; 3], Material::Dirt),
    );
    add(&mut edges, Region::new([32_765; 3], [32_768; 3]), Entry::new([2; 3], Material::Glass));
    let random = [(0, 1), (1, 1), (2, 5), (3, 9), (17, 12), (253, 8), (253, 500)];
    let random = (0..).zip(random).map(|(seed, (entries, spread))| random_model(seed, entries, spread));
    for model in random.chain([edges]) {
        let world = World::new(model, Settings::default()).unwrap();
        let again = reopened(&world);
        again.model().tree.validate().unwrap();
        assert_eq!((again.model(), again.hash()), (world.model(), world.hash()));
    }
}

#[test]
fn a_save_in_mid_fall_has_every_body_and_the_fall_goes_on_bit_for_bit() {
    let mut world = falling_world();
    let mut again = reopened(&world);
    assert_eq!(again.state(), world.state());
    for _ in 0..60 {
        let before = world.hash();
        world.apply(&Command::Step(1)).unwrap();
        again.apply(&Command::Step(1)).unwrap();
        assert!(again.hash() == world.hash() && world.hash() != before);
    }
}

#[test]
fn switches_player_and_scenery_come_back() {
    let mut world = falling_world();
    play(&mut world, "set physics off \n set collapse off");
    let player =
        Some(Player { eye: [0.1, 2.0, 3.0], target: [4.0; 3], velocity: [0.0, -7.5, 1.0], walking: true });
    let scenery =
        Scenery { water_level: Some(12.5), cave_code: Some("0a".repeat(50)), origin: Some([-1, 1 << 40, 3]) };
    let again = save::read(&bytes(&Save { player, scenery: scenery.clone(), ..saved(&world) })).unwrap();
    assert_eq!((&again.state.settings, again.player, again.scenery), (world.settings(), player, scenery));
}

#[test]
fn a_changed_byte_anywhere_is_noticed() {
    let mut file = bytes(&saved(&falling_world()));
    for (place, flip) in (0..file.len()).flat_map(|place| [1, 0x80, 0xff].map(|flip| (place, flip))) {
        file[place] ^= flip;
        let error = save::read(&file).unwrap_err();
        assert!(
            matches!(error, ReadError::Damaged | ReadError::CutShort | ReadError::NotASave(_)),
            "{place}: {error}"
        );
        file[place] ^= flip;
    }
    file.push(0);
    assert_eq!(save::read(&file).unwrap_err(), ReadError::Damaged);
}

#[test]
fn a_save_cut_at_any_length_is_refused_as_such() {
    let file = bytes(&saved(&falling_world()));
    for length in 1..file.len() {
        assert!(save::read(&file[..length]).unwrap_err().to_string().contains("cut short"), "{length}");
    }
}

#[test]
fn a_newer_save_is_read_only_if_nothing_essential_is_unknown() {
    let known = sections(&bytes(&saved(&falling_world())));
    let with = |version, tag: &[u8; 4]| {
        save::read(&framed(version, known.iter().chain([&(*tag, vec![1])]).map(packed)))
    };
    assert_eq!(with(1, b"wind").unwrap().state.bodies.len(), 2);
    assert_eq!(with(1, b"FIRE").unwrap_err(), ReadError::TooNew("a FIRE section".into()));
    assert_eq!(with(2, b"wind").unwrap_err(), ReadError::TooNew("version 2".into()));
    assert_eq!(with(1, b"WRLD").unwrap_err(), ReadError::Invalid("a second WRLD section".into()));
    let headless = save::read(&framed(1, known[1..].iter().map(packed)));
    assert_eq!(headless.unwrap_err(), ReadError::Invalid("a missing WRLD section".into()));
}

#[test]
fn a_tiny_save_that_claims_a_huge_size_is_refused() {
    let claiming = |length: u64| {
        let mut section = packed(&(*b"WRLD", vec![0; 100]));
        section[4..12].copy_from_slice(&length.to_le_bytes());
        save::read(&framed(1, [section])).unwrap_err()
    };
    assert_eq!(
        [u64::MAX, save::MAX_UNPACKED_BYTES + 1].map(claiming),
        [ReadError::TooLarge, ReadError::TooLarge]
    );
    assert!(
        [0, 99, save::MAX_UNPACKED_BYTES]
            .map(claiming)
            .iter()
            .all(|error| matches!(error, ReadError::Invalid(_)))
    );
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let (known, mut rng) = (sections(&bytes(&saved(&falling_world()))), rng(2));
    for _ in 0..1500 {
        let mut damaged = known.clone();
        let (_, content) = &mut damaged[rng.random_range(0..known.len())];
        let place = rng.random_range(0..content.len());
        content[place] = [0, 1, 2, 127, 255, rng.random()][rng.random_range(0..6)];
        if let Ok(save) = save::read(&framed(1, damaged.iter().map(packed))) {
            save.state.model.tree.validate().unwrap();
            if let Ok(mut world) = World::from_state(save.state) {
                world.apply(&Command::Step(1)).unwrap();
            }
        }
    }
}

#[test]
fn a_save_of_terrain_512_is_at_most_half_of_its_tree_bytes() {
    let mut world = World::new(ejecta_scenes::terrain(512).unwrap().model, Settings::default()).unwrap();
    for script in ["", "shoot drill 99 300 99 0 -1 0 \n step 1"] {
        play(&mut world, script);
        let (file, tree) = (bytes(&saved(&world)).len(), world.model().tree.heap_bytes());
        assert!(2 * file <= tree, "{file} bytes for a tree of {tree}");
    }
}
