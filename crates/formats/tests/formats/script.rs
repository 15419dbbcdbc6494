//! Reading and writing scripts.

use ejecta_formats::script::{self, Blueprint, Line};
use ejecta_octree::{Entry, Material, Orientation};
use ejecta_sim::{Command, Tool};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "\
ball 1 -2 3 4 wood 8b5a2b
box 5 6 7 -1 0 2 air
blast 0 1 2 1024
shoot drill 0.5 1 2 -1 0 0.25 4
stamp \"Mon Café/Tour #1.vox\" 1 2 3 3 mirror
preview Tower 0 0 0
preview off
throw 1 2 3 4.5 -6 7
step 60
rewind 600
set physics off
set collapse on
undo
redo
camera 1 2 3 0 0 0
screenshot Out\\Vue.PNG
save Été.ejecta
report
";

fn lines(bytes: &[u8]) -> Vec<Line> {
    script::parse(bytes).unwrap().into_iter().map(|statement| statement.line).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_line_means_what_it_says() {
    let blueprint = |scene: &str, at, turns, mirror| Blueprint {
        scene: scene.into(),
        at,
        orientation: Orientation { turns, mirror },
    };
    let wood = Some(Entry::new([0x8b, 0x5a, 0x2b], Material::Wood));
    let shot = Command::Shoot {
        tool: Tool::Drill,
        origin: [0.5, 1.0, 2.0],
        direction: [-1.0, 0.0, 0.25],
        radius: 4,
    };
    let expected = [
        Line::Command(Command::Ball { centre: [1, -2, 3], radius: 4, fill: wood }),
        Line::Command(Command::Box { corners: [[5, 6, 7], [-1, 0, 2]], fill: None }),
        Line::Command(Command::Blast { centre: [0, 1, 2], radius: 1024 }),
        Line::Command(shot),
        Line::Stamp(blueprint("Mon Café/Tour #1.vox", [1, 2, 3], 3, true)),
        Line::Preview(Some(blueprint("Tower", [0; 3], 0, false))),
        Line::Preview(None),
        Line::Command(Command::Throw { origin: [1.0, 2.0, 3.0], velocity: [4.5, -6.0, 7.0] }),
        Line::Command(Command::Step(60)),
        Line::Command(Command::Rewind(600)),
        Line::Command(Command::SetPhysics(false)),
        Line::Command(Command::SetCollapse(true)),
        Line::Command(Command::Undo),
        Line::Command(Command::Redo),
        Line::Camera { eye: [1.0, 2.0, 3.0], target: [0.0; 3] },
        Line::Screenshot("Out\\Vue.PNG".into()),
        Line::Save("Été.ejecta".into()),
        Line::Report,
    ];
    assert_eq!(lines(CLEAN.as_bytes()), expected);
    assert_eq!(expected.map(|line| format!("{line}\n")).concat(), CLEAN);
}

#[test]
fn a_script_means_the_same_however_it_was_saved() {
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let saved = [
        ("CRLF", windows.clone().into_bytes()),
        ("CR", CLEAN.replace('\n', "\r").into_bytes()),
        ("no last line ending", CLEAN.trim_end().into()),
        ("UTF-8 with a mark", marked.clone().into_bytes()),
        ("UTF-16 from PowerShell", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16, big-endian", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 without a mark", utf16(CLEAN, u16::to_le_bytes)),
        ("UTF-16, big-endian, without a mark", utf16(CLEAN, u16::to_be_bytes)),
        ("UTF-32", marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("Windows-1252", windows.chars().map(|c| c as u8).collect()),
        ("two marked files joined", marked.replace("undo", "\u{feff}undo").into_bytes()),
        ("the end mark of DOS", format!("{windows}\x1a").into_bytes()),
    ];
    for (how, bytes) in saved {
        assert_eq!(script::parse(&bytes), script::parse(CLEAN.as_bytes()), "{how}");
    }
}

#[test]
fn a_line_means_the_same_however_it_was_typed() {
    let typed = [
        ("\t BALL\t+1  \u{2212}2\u{a0}03 4 Wood 8B5A2B#note", "ball 1 -2 3 4 wood 8b5a2b"),
        ("ball 0 0 0 0 glass ffffff GLOW 9", "ball 0 0 0 0 glass ffffff glow 9"),
        ("box 0 0 0 4095 0 0 AIR ffffff", "box 0 0 0 4095 0 0 air"),
        ("Shoot DRILL .5 1. 2e1 0 -1 0", "shoot drill 0.5 1 20 0 -1 0 4"),
        ("stamp “a b.vox” 0 0 0 MIRROR", "stamp \"a b.vox\" 0 0 0 mirror"),
        ("stamp \"C:\\new\\\" 0 0 0 -1", "stamp C:\\new\\ 0 0 0 3"),
        ("PREVIEW OFF # done", "preview off"),
        ("preview off 1 2 3 4", "preview off 1 2 3"),
        ("Set Physics ON", "set physics on"),
    ];
    for (typed, clean) in typed {
        assert_eq!(typed.parse::<Line>().unwrap().to_string(), clean);
    }
}

#[test]
fn a_comment_may_hold_any_bytes() {
    let any: Vec<u8> = (0..=255).filter(|&byte| byte != b'\n').collect();
    let bytes = [b"#", &any[..], "\n\nsave é.vox #".as_bytes(), &any, b"\nreport"].concat();
    let statements = script::parse(&bytes).unwrap();
    let found: Vec<_> = statements.into_iter().map(|statement| (statement.number, statement.line)).collect();
    assert_eq!(found, [(3, Line::Save("é.vox".into())), (4, Line::Report)]);
}

#[test]
fn a_wrong_line_is_reported_with_its_number_value_and_cause() {
    let wrong = [
        ("explode 1", "\"explode\" is not a command"),
        ("ball 1 2 3", "R is missing; write: ball X Y Z R MATERIAL"),
        ("ball 1.5 2 3 4 wood", "X is \"1.5\", but must be a whole number"),
        ("ball 1 99999999999 3 4 wood", "Y is \"99999999999\""),
        ("ball 1 2 3 1025 wood", "R is \"1025\", but must be a whole number from 0 to 1024"),
        ("stamp tower 0 0 2000000000", "Z is \"2000000000\", but must be a whole number from -1000000000"),
        ("blast 1 2 3 -1", "R is \"-1\""),
        ("ball 1 2 3 4 cheese", "\"cheese\" is not a material; use air or one of glass, dirt"),
        ("ball 1 2 3 4 wood +12345", "RRGGBB is \"+12345\""),
        ("box 0 0 0 4096 0 0 air", "4097"),
        ("shoot laser 0 0 0 1 0 0", "\"laser\" is not a tool"),
        ("shoot drill 0 0 0 0 0 -0", "direction"),
        ("shoot drill nan 0 0 1 0 0", "OX is \"nan\", but must be a finite number"),
        ("throw 0 0 0 1e999 0 0", "VX is \"1e999\""),
        ("throw 0 0 0 1,5 0 0", "with no comma"),
        ("rewind 601", "from 0 to 600"),
        ("set gravity off", "must be physics or collapse"),
        ("camera 1 2 3 1 2 3", "the same point"),
        ("camera 1e300 2 3 1 2 3", "1e300 is too far"),
        ("screenshot a.jpg", "end it in .png"),
        ("save my world.vox", "goes in double quotes"),
        ("stamp my house.vox 0 0 0", "goes in double quotes"),
        ("save hut#2.vox", "# starts a comment, so the path ends at \"hut\""),
        ("screenshot 'my hut.png'", "single quote"),
        ("save 'hut.vox'", "single quote"),
        ("save \"a.vox", "never closed"),
        ("save \"\"", "FILE is \"\""),
        ("undo 3", "\"3\" is one word too many"),
        ("\x1b[2Jreport", "\"\\u{1b}[2Jreport\""),
    ];
    for (text, cause) in wrong {
        let error = script::parse(format!("report\r\n\r\n{text}\r\nreport").as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with("line 3: ") && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_colour_that_is_typed_as_a_comment_gets_a_warning() {
    let warning = |text: &str| script::parse(text.as_bytes()).unwrap().remove(0).warning;
    for text in ["ball 0 0 0 1 wood #FF0080", "box 0 0 0 1 1 1 metal #ff0080 # pink\r\n"] {
        assert_eq!(warning(text), Some(ejecta_formats::Warning::ColourInComment([255, 0, 128])), "{text}");
    }
    for text in ["wood # facade", "wood #red", "wood 102030 #ff0080", "air #ff0080"] {
        assert_eq!(warning(&format!("ball 0 0 0 1 {text}")), None, "{text}");
    }
}

#[test]
fn a_scene_or_an_endless_script_is_refused_briefly() {
    assert!(script::parse(b"VOX \x96\0\0\0MAIN").unwrap_err().to_string().contains("not a script"));
    assert!(script::parse(&[b'x'; 100_000]).unwrap_err().to_string().len() < 400);
    let endless = "\n".repeat(script::MAX_LINES) + "report";
    assert_eq!(script::parse(endless.as_bytes()).unwrap_err().line(), script::MAX_LINES + 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn decimals_read_back_bit_for_bit(bits: [u64; 3]) {
        let direction = bits.map(f64::from_bits);
        prop_assume!(direction.iter().all(|c| c.is_finite()));
        let line = Line::Command(Command::Shoot { tool: Tool::Rifle, origin: [0.1; 3], direction, radius: 0 });
        prop_assert_eq!(line.to_string().parse(), Ok(line));
    }

    #[test]
    fn any_path_reads_back_and_stays_on_its_line(scene in "[a-c$\"“”„\\\\nr#\n\r\t é\u{feff}]{1,8}") {
        let heading = script::comment(&scene);
        let line = Line::Stamp(Blueprint { scene, at: [1, 2, 3], orientation: Orientation { turns: 1, mirror: true } });
        prop_assert_eq!(lines(format!("{heading}\n{line}\n").as_bytes()), [line]);
    }
}

#[test]
fn the_lines_of_bodies_joints_hands_and_water_read_back_as_they_were_written() {
    let script = "loosen 1 2 3 -4 5 6\nspawn \"my boat.vox\" 1 2 3 0.5 0 -9\nhinge 1 2 3 4 5 6 0 1 0.25
hinge 1 2 3 4 5 6 0 1 0 -90 7.038531 strength 5000\nswivel 1 2 3 4 5 6 strength 0.1\nrope 1 2 3 4 5 6\nrope 1 2 3 4 5 6 30.5
grab 1 2 3 0 0 -1\ncarry 1.5 2 3\nrelease\nrelease 1 2 3\nshove 1 2 3 4 5 6\ncharge 1 2 3 16 0\ndelay 1 2 3 60\ndetonate
set water 13.5\nset water off";
    for text in script.lines() {
        assert_eq!(text.parse::<Line>().unwrap().to_string(), text);
    }
    assert_eq!("CHARGE 1 2 3 16".parse::<Line>().unwrap().to_string(), "charge 1 2 3 16 0");
    for (text, words) in [
        ("hinge 1 2 3 4 5 6 0 0 0", "axis is zero"),
        ("hinge 1 2 3 4 5 6 0 1 0 10 90", "lower limit is 10"),
        ("rope 1 2 3 4 5 6 -1", "length is -1"),
        ("release 1 2", "VZ is missing"),
        ("spawn house 1 2 3 1e9 0 0", "velocity"),
        ("set water on", "LEVEL"),
        ("set water 1e99", "level is inf"),
        ("charge 1 2 3 4 0.5", "DELAY"),
    ] {
        let error = text.parse::<Line>().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_lines_of_a_film_are_written_as_they_are_read_and_have_their_ranges() {
    let text = "camera 1 2 3 0 0 0 over 2.5\nfov 42.5\nspeed 0.02\nhold 0\nsun 18.5\n";
    let glide = Line::Glide { eye: [1.0, 2.0, 3.0], target: [0.0; 3], seconds: 2.5 };
    let expected = [glide, Line::Fov(42.5), Line::Speed(0.02), Line::Hold(0.0), Line::Sun(18.5)];
    assert_eq!(lines(text.to_uppercase().as_bytes()), expected);
    assert_eq!(expected.map(|line| format!("{line}\n")).concat(), text);
    for (line, range) in [
        ("fov 9", "10 to 120"),
        ("speed 0", "0.02 to 8"),
        ("hold -1", "0 to 3600"),
        ("camera 1 2 3 0 0 0 over 1e9", "0 to 3600"),
    ] {
        let error = line.parse::<Line>().unwrap_err().to_string();
        assert!(error.contains(range), "{error}");
    }
}
