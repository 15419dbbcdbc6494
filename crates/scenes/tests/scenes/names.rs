use ejecta_scenes::{CaveCode, SceneError, SceneName};
use proptest::prelude::*;

fn parse(text: &str) -> Result<SceneName, SceneError> {
    text.parse()
}

#[test]
fn parameters_that_are_left_out_take_their_defaults() {
    assert_eq!(parse("terrain"), Ok(SceneName::Terrain(256)));
    assert_eq!(parse("sphere"), Ok(SceneName::Sphere(256)));
    assert_eq!(parse("random"), Ok(SceneName::Random { size: 128, percent: 50.0 }));
    assert_eq!(parse("random:64"), Ok(SceneName::Random { size: 64, percent: 50.0 }));
    assert_eq!(parse("cave"), Ok(SceneName::Cave(CaveCode::from_seed(1))));
}

#[test]
fn letter_case_makes_no_difference() {
    assert_eq!(parse("Terrain:64"), Ok(SceneName::Terrain(64)));
    let cave = SceneName::Cave(CaveCode::from_seed(5));
    assert_eq!(parse(&cave.to_string().to_uppercase()), Ok(cave));
}

#[test]
fn every_name_reads_back_as_it_is_written() {
    for name in SceneName::examples().into_iter().chain([SceneName::Random { size: 9, percent: 0.1 }]) {
        assert_eq!(parse(&name.to_string()), Ok(name));
    }
}

#[test]
fn the_ends_of_each_range_are_accepted() {
    for text in
        ["terrain:32", "terrain:4096", "sphere:2", "sphere:2048", "random:1:0", "random:512:100", "cave:0"]
    {
        assert!(parse(text).is_ok(), "{text}");
    }
    assert_eq!(parse("cave:18446744073709551615"), Ok(SceneName::Cave(CaveCode::from_seed(u64::MAX))));
}

#[test]
fn a_bad_parameter_is_named_with_what_to_give() {
    for (text, value, remedy) in [
        ("terrain:31", "31", "32 to 4096"),
        ("terrain:4097", "4097", "32 to 4096"),
        ("terrain:-5", "-5", "32 to 4096"),
        ("terrain:", "", "32 to 4096"),
        ("terrain:64:2", "64:2", "32 to 4096"),
        ("sphere:15", "15", "even"),
        ("sphere:0", "0", "2 to 2048"),
        ("sphere:99999999999", "99999999999", "2 to 2048"),
        ("random:513", "513", "1 to 512"),
        ("random:8:101", "101", "0 to 100"),
        ("random:8:NaN", "NaN", "0 to 100"),
        ("castle:2", "2", "no parameters"),
        ("cave:abc", "abc", "100 hex digits"),
        ("cave:18446744073709551616", "18446744073709551616", "seed"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(&format!("`{value}`")) && message.contains(remedy), "{text}: {message}");
    }
}

#[test]
fn a_name_made_by_hand_is_checked_when_it_is_built() {
    for name in
        [SceneName::Terrain(0), SceneName::Sphere(u32::MAX), SceneName::Random { size: 8, percent: -1.0 }]
    {
        assert!(matches!(name.build(), Err(SceneError::Parameter { .. })), "{name}");
    }
}

#[test]
fn other_text_is_unknown_and_the_message_lists_every_scene() {
    for text in ["", "castel", "castle.vox", "C:\\art\\castle.vox", "./terrain:64"] {
        assert_eq!(parse(text), Err(SceneError::Unknown(text.to_owned())));
    }
    let message = parse("castel").unwrap_err().to_string();
    assert!(SceneName::examples().iter().all(|name| message.contains(name.kind())), "{message}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_parses_reads_back(text in "(terrain|sphere|random|cave|empty|é)(:[-+ 0-9.eé]{0,4}){0,3}") {
        if let Ok(name) = parse(&text) {
            prop_assert_eq!(parse(&name.to_string()), Ok(name));
        }
    }
}

#[test]
fn the_number_of_threads_makes_no_difference() {
    let [alone, shared] = [1, 3].map(|threads| SceneName::Terrain(128).build_on(threads).unwrap().model);
    assert_eq!(alone.content_hash(), shared.content_hash());
}
