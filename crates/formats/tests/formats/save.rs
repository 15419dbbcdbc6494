//! Writing and reading saves.

use std::io::{Read, Write};

use ejecta_formats::save::{self, Player, ReadError, Save, Scenery};
use ejecta_octree::{Entry, Material, Model, Region};
use ejecta_sim::{Command, Settings, State, World};
use rand::RngExt;

use crate::models::{add, checksum, random_model, rng};

/// Made once from [`collapsing_world`], and never to be made again: every later version must read it.
const VERSION_1: &[u8] = include_bytes!("../version-1.ejecta");

/// A yard in mid-collapse that has every section, and likewise never to be made again.
const EVERY_SECTION: &[u8] = include_bytes!("../every-section.ejecta");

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
    settings.materials[Material::Metal].density = 5000.0;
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
    Save::new(world.state())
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
        assert_eq!((again.model(), again.content_hash()), (world.model(), world.content_hash()));
    }
}

#[test]
fn a_save_in_mid_fall_has_every_body_and_the_fall_goes_on_bit_for_bit() {
    let mut world = falling_world();
    let mut again = reopened(&world);
    assert_eq!(again.state(), world.state());
    for _ in 0..60 {
        let before = world.content_hash();
        world.apply(&Command::Step(1)).unwrap();
        again.apply(&Command::Step(1)).unwrap();
        assert!(again.content_hash() == world.content_hash() && world.content_hash() != before);
    }
}

/// Beside the falling beams, a bridge that was cut at one end and has just begun to crack at the other.
fn collapsing_world() -> World {
    let mut world = falling_world();
    let script = "
        box 0 0 40 15 39 47 concrete
        box 16 36 40 135 39 47 stone
        box 136 0 40 151 39 47 concrete
        box 200 0 200 240 3 240 dirt
        ball 220 6 220 4 glass
        step 1
        box 132 36 40 135 39 47 air";
    play(&mut world, script);
    while world.state().load.cracks.is_empty() {
        assert!(world.tick() < 120, "the bridge should crack");
        play(&mut world, "step 1");
    }
    play(&mut world, "ball 210 4 210 3 air \n box 60 0 60 63 3 63 wood");
    world
}

#[test]
fn a_save_in_mid_collapse_keeps_the_world_as_built_and_its_cracks() {
    let world = collapsing_world();
    assert_ne!(world.state().load.as_built.as_ref(), Some(world.model()));
    assert_eq!(reopened(&world).state(), world.state());
}

#[test]
fn switches_player_and_scenery_come_back() {
    let mut world = falling_world();
    play(&mut world, "set physics off \n set collapse off");
    let mut player = Player::new([0.1, 2.0, 3.0], [4.0; 3]);
    (player.velocity, player.walking) = ([0.0, -7.5, 1.0], true);
    let player = Some(player);
    let mut scenery = Scenery::default();
    (scenery.water_level, scenery.origin) = (Some(12.5), Some([-1, 1 << 40, 3]));
    scenery.cave_code = Some("0a".repeat(50));
    let mut save = saved(&world);
    (save.player, save.scenery) = (player, scenery.clone());
    let again = save::read(&bytes(&save)).unwrap();
    assert_eq!((&again.state.settings, again.player, again.scenery), (world.settings(), player, scenery));
}

#[test]
fn a_version_1_file_still_means_what_it_meant() {
    let Save { state, player, scenery, .. } = save::read(VERSION_1).unwrap();
    let ([beam, other], as_built) = (&state.bodies[..], state.load.as_built.as_ref().unwrap()) else {
        panic!("two bodies")
    };
    let models = [&state.model, as_built, &beam.model, &other.model];
    assert_eq!(models.map(|model| model.tree.voxel_count()), [31_752, 32_355, 222, 222]);
    assert_eq!(models.map(checksum), [1_523_998_880, 1_319_475_513, 1_788_343_960, 3_177_190_522]);
    let metal = Entry::new([0x10, 0x20, 0x30], Material::Metal).with_glow(7);
    assert_eq!(beam.model.palette.get(beam.model.tree.get([45, 300, 3])), Some(metal));

    assert_eq!((state.tick, state.removed_voxels, state.next_body), (22, 223, 3));
    assert_eq!((beam.pose.pivot, beam.pose.position), ([27, 299, 3], [30.269_989, 295.123_14, 2.915_211_4]));
    assert_eq!((beam.velocity[1], beam.angular_velocity[0]), (-19.620_138, 0.143_093_32));
    assert_eq!((beam.rest.asleep, beam.rest.anchor.position[0]), (false, 30.121_359));
    assert_eq!((state.bombs[0].velocity[0], state.bombs[0].age, state.scorches[0].radius), (5.0, 22, 6.0));
    assert_eq!((state.load.rebuilt[0].min, state.load.unchecked[0].min), ([59, 0, 59], [208, 1, 208]));
    assert_eq!((state.load.cracks[0].seam.max, state.load.cracks[0].due), ([16, 41, 49], 34));
    let (settings, row) = (&state.settings, state.settings.materials[Material::Metal]);
    assert_eq!((settings.gravity, settings.body_budget, row.density, row.hardness), (5.0, 77, 5000.0, 0.75));
    assert_eq!((player.unwrap().eye, scenery.water_level), ([0.1, 16.0, 90.0], Some(2.5)));

    let mut world = World::from_state(state).unwrap();
    play(&mut world, "step 20");
    assert!(world.counters().bodies > 2, "the crack opens and the bridge falls");
}

#[test]
fn a_save_of_version_1_loses_nothing_when_it_is_written_again() {
    let old = save::read(VERSION_1).unwrap();
    let written = bytes(&old);
    assert!(written[..12] == VERSION_1[..12] && save::read(&written).unwrap().state == old.state);
    // The settings have a row for foliage now, a body has two numbers that are written as zero, and joints are new.
    let is_as_it_was = |(tag, _): &Section| ![b"SETT", b"BODY", b"FRAC", b"RIGS"].contains(&tag);
    assert!(
        sections(&written)
            .into_iter()
            .filter(is_as_it_was)
            .eq(sections(VERSION_1).into_iter().filter(is_as_it_was))
    );
}

#[test]
fn a_file_with_every_section_still_means_what_it_meant() {
    use ejecta_sim::{Attachment, BodyId, JointKind, Protection};
    let tags = |file| sections(file).into_iter().flat_map(|(tag, _)| tag).map(char::from).collect::<String>();
    assert_eq!(tags(EVERY_SECTION), "WRLDSETTCLCKBODYBOMBLOADFRACRIGSburnsootplayscengamevpal");
    let save @ Save { state, game_data, layout, scenery, .. } = &save::read(EVERY_SECTION).unwrap();
    assert_eq!((checksum(&state.model), state.tick, state.bodies.len()), (3_740_356_479, 64, 34));
    assert_eq!(
        (&game_data[..], state.settings.water_level, scenery.origin),
        (&b"score 12"[..], Some(6.0), Some([20, 0, 20]))
    );

    let [
        (_, Attachment::Hand(hand)),
        (1, Attachment::Joint(rope)),
        (2, Attachment::Joint(hinge)),
        _,
        (4, Attachment::Charge(charge)),
    ] = &state.attachments[..]
    else {
        panic!("{:?}", state.attachments)
    };
    assert_eq!((hand.anchor.body, hand.target), (Some(BodyId(1)), [25.0, 25.0, 9.0]));
    assert_eq!((rope.kind, rope.anchors[0].voxel), (JointKind::Rope { length: Some(16.0) }, [19, 38, 3]));
    assert_eq!(
        (hinge.kind, hinge.strength),
        (JointKind::Hinge { axis: [0.0, 1.0, 0.0], limits: Some([-90.0, 45.0]) }, 9e4)
    );
    assert_eq!((charge.anchor.body, charge.radius, charge.delay, charge.due), (Some(BodyId(4)), 4, 3, None));

    let (door, boat, block) = (&state.bodies[1], &state.bodies[2], &state.bodies[3]);
    assert_eq!(
        (door.burdens.len(), door.spacing, boat.floods.as_ref().unwrap()[0].volume),
        (1, Some(9), 1539.598)
    );
    assert_eq!((block.protection, block.drive.unwrap().target.pivot), (Protection::BUDGET, [90, 10, 10]));
    assert_eq!((block.load, block.scorches[0].centre), (40_405.4, [80.5, 18.5, 18.5]));
    assert_eq!((state.cracks.len(), state.bodies.iter().map(|body| body.cracks.len()).sum()), (2, 58));
    assert_eq!(
        (state.shard_loads.len(), state.shard_loads[0].corner, state.shard_loads[0].load),
        (8, [140, 31, 11], 1841.1455)
    );

    let again = save::read(&bytes(save)).unwrap();
    assert!(layout.is_some() && again.state == *state);
    assert!(sections(&bytes(&again)).last() == sections(EVERY_SECTION).last(), "the palette is kept");
    let mut world = World::from_state(again.state).unwrap();
    play(&mut world, "step 20");
    assert_eq!(world.joints().count(), 2);
}

#[test]
fn a_changed_byte_anywhere_is_noticed() {
    let mut file = VERSION_1.to_vec();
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
    for length in 1..VERSION_1.len() {
        assert!(save::read(&VERSION_1[..length]).unwrap_err().to_string().contains("cut short"), "{length}");
    }
}

#[test]
fn a_newer_save_is_read_only_if_nothing_essential_is_unknown() {
    let known = sections(VERSION_1);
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

/// A save whose world is one tree, given as its stream of nodes.
fn with_nodes(side: i32, nodes: &[u8]) -> Result<Save, ReadError> {
    let palette = vec![(3_u8, [9_u8; 3], "stone", 0_u8)];
    let tree = ([[0; 3], [side; 3]], side.ilog2() as u8, nodes, &[0_u8; 0][..], &[0_u8; 0][..]);
    let mut known = sections(&bytes(&saved(&World::new(Model::default(), Settings::default()).unwrap())));
    known[0] = (*b"WRLD", postcard::to_stdvec(&(palette, tree)).unwrap());
    save::read(&framed(1, known.iter().map(packed)))
}

#[test]
fn a_tiny_save_that_needs_millions_of_meshes_is_refused() {
    assert_eq!(with_nodes(16_384, &[3]).unwrap().state.model.tree.voxel_count(), 1 << 42);
    assert_eq!(with_nodes(32_768, &[3]).unwrap_err(), ReadError::TooManyMeshes);

    // Every cell of a cube has one solid octant.
    let cells = |levels| {
        let cell = vec![0, 3, 2, 2, 2, 2, 2, 2, 2];
        with_nodes(32 << levels, &(0..levels).fold(cell, |child, _| [vec![0], child.repeat(8)].concat()))
    };
    assert_eq!(cells(2).unwrap().state.model.tree.voxel_count(), 64 * 4096);
    assert_eq!(cells(7).unwrap_err(), ReadError::TooManyMeshes);
}

#[test]
fn the_largest_box_is_saved_wherever_it_stands_and_a_world_that_could_not_be_read_is_not() {
    let write = |region: Region| {
        let mut model = Model::default();
        let stone = model.palette.add(Entry::new([9; 3], Material::Stone)).unwrap();
        model.tree.fill(&region, stone);
        let mut file = Vec::new();
        let written = save::write(&mut file, &Save::new(State::new(model, Settings::default())));
        (written.is_ok(), file.is_empty())
    };
    assert_eq!(write(Region::new([32; 3], [4096 + 32; 3])), (true, false));
    assert_eq!(write(Region::new([0; 3], [32_768; 3])), (false, true));
}

#[test]
fn a_save_with_too_many_bodies_is_neither_written_nor_read() {
    let mut save = saved(&falling_world());
    save.state.bodies.truncate(1);
    save.state.bodies[0].model = Model::default();
    let mut known = sections(&bytes(&save));
    let (_, bodies) = known.iter_mut().find(|(tag, _)| tag == b"BODY").unwrap();
    *bodies =
        [postcard::to_stdvec(&(save::MAX_BODIES + 1)).unwrap(), bodies[1..].repeat(save::MAX_BODIES + 1)]
            .concat();
    assert_eq!(
        save::read(&framed(1, known.iter().map(packed))).unwrap_err(),
        ReadError::Invalid("its BODY section".into())
    );

    save.state.bodies = vec![save.state.bodies[0].clone(); save::MAX_BODIES + 1];
    assert!(save::write(&mut Vec::new(), &save).unwrap_err().to_string().contains("100000 bodies"));
}

#[test]
fn nonsense_under_a_right_checksum_never_panics() {
    let (files, mut rng) = ([VERSION_1, EVERY_SECTION].map(sections), rng(2));
    for known in files.iter().cycle().take(1200) {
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

#[test]
fn a_games_own_bytes_its_drives_and_its_surfaces_are_kept() {
    use ejecta_sim::{BodyId, Command, Drive, Pose, Protection, Settings, World};
    let mut settings = Settings::default();
    settings.materials[ejecta_octree::Material::Glass].friction = 0.125;
    let mut world = World::new(ejecta_scenes::house().model, settings).unwrap();
    for command in [
        Command::Loosen { corners: [[0; 3], [200; 3]] },
        Command::Drive { body: BodyId(1), drive: Some(Drive::kinematic(Pose::IDENTITY)) },
        Command::Protect { body: BodyId(1), protection: Protection::BUDGET },
    ] {
        world.apply(&command).unwrap();
    }
    let (mut saved, mut bytes) = (Save::new(world.state()), Vec::new());
    saved.game_data = (0..=255).collect();
    save::write(&mut bytes, &saved).unwrap();
    let read = save::read(&bytes).unwrap();
    assert_eq!((&read.game_data, &read.state.settings), (&saved.game_data, &saved.state.settings));
    let reopened = World::from_state(read.state).unwrap();
    let body = reopened.body(BodyId(1)).unwrap();
    assert_eq!(
        (body.drive(), body.protection()),
        (Some(Drive::kinematic(Pose::IDENTITY)), Protection::BUDGET)
    );
}
