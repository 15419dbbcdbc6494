use ejecta_render::Camera;
use ejecta_scenes::{CaveCode, SceneName};
use ejecta_sim::Command;

use super::*;

/// A sandbox in which a script has built something, with the player where it left the camera.
fn built(script: &str) -> Rig {
    let mut rig = Rig::in_folder(
        TempDir::new().unwrap(),
        Launch { play: Some(lines(script.as_bytes())), ..launch("empty") },
    );
    rig.frames(2);
    assert!(rig.app.playback.is_none());
    rig
}

/// A block on a thin pillar, with the crosshair on the pillar.
const PILLAR: &str = "box -1 0 -1 1 39 1 wood\nbox -8 40 -8 8 50 8 metal\ncamera 0.5 20 80 0.5 20 0";

#[test]
fn every_scene_of_the_menu_opens_with_the_drill_in_hand_and_the_crosshair_on_it() {
    for scene in SceneName::examples().into_iter().filter(|scene| *scene != SceneName::Empty) {
        let mut rig = Rig::new(&scene.to_string());
        rig.frames(1);
        assert_eq!(rig.app.game.toolbox.tool, Tool::Drill);
        assert!(rig.app.game.aim.target.is_some_and(|target| target.entry.is_some()), "{scene}");
    }
}

#[test]
fn a_large_scene_comes_with_a_larger_rocket_and_a_reset_keeps_the_players_own() {
    let [small, mut large] = ["sphere:64", "sphere:512"].map(|scene| {
        let mut rig = Rig::new(scene);
        rig.perform(Action::Select(Tool::Rocket));
        rig
    });
    assert_eq!((small.app.game.toolbox.size(), large.app.game.toolbox.size()), (16, 32));
    large.perform(Action::Resize(1));
    large.perform(Action::Reset);
    assert_eq!(large.app.game.toolbox.size(), 48);
}

#[test]
fn the_crosshair_finds_a_model_whose_middle_is_empty() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("posts.vox");
    replay(
        "empty",
        format!("box 0 0 0 2 30 2 wood\nbox 200 0 0 202 30 2 wood\nsave \"{}\"", path.display()).as_bytes(),
    );
    let mut rig = Rig::in_folder(folder, launch(path.to_str().unwrap()));
    rig.frames(1);
    assert!(rig.app.game.aim.target.is_some_and(|target| target.entry.is_some()));
}

#[test]
fn a_recording_of_every_tool_and_every_way_through_time_replays_to_the_same_hash() {
    let mut rig = Rig::new("tower");
    for tool in Tool::ALL {
        let edits = rig.world().edit_count();
        rig.app.game.go_home();
        rig.app.controls.mouse_moved((1.0, f64::from(tool as u8)));
        rig.fire(tool, 20);
        assert!(rig.world().edit_count() > edits, "{tool:?} did nothing");
        rig.hold("KeyD", "d", 2);
    }
    for action in [Action::Undo, Action::Undo, Action::Redo, Action::SlowMotion, Action::Walk] {
        rig.perform(action);
        rig.frames(5);
    }
    rig.hold("KeyR", "r", 10);
    rig.app.set_switches(true, false).unwrap();
    rig.perform(Action::SlowMotion);
    rig.frames(20);

    let replayed = replay("tower", &rig.recording());
    assert_eq!(replayed.world().content_hash(), rig.world().content_hash());
    assert_eq!(replayed.camera().eye, rig.app.game.player.camera().eye);
}

#[test]
fn a_held_button_fires_as_often_and_the_world_ages_as_fast_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        let mut rig = Rig::new("terrain:32");
        rig.app.controls.button_down();
        rig.app.update(Duration::ZERO).unwrap();
        (0..2 * rate)
            .for_each(|_| rig.app.update(Duration::from_secs(1) / rate + Duration::from_nanos(1)).unwrap());
        assert_eq!((rig.world().edit_count(), rig.world().tick()), (27, 120), "{rate}");
    }
}

#[test]
fn keys_and_clicks_within_one_slow_frame_keep_their_order() {
    let mut rig = Rig::new("terrain:32");
    for (digit, typed) in [("Digit2", "2"), ("Digit3", "3")] {
        rig.app.controls.button_down();
        rig.app.controls.button_up();
        rig.hold(digit, typed, 0);
    }
    rig.app.update(Duration::from_secs(2)).unwrap();
    let weapon =
        |line| if let Line::Command(Command::Shoot { tool, .. }) = line { Some(tool.name()) } else { None };
    assert_eq!(
        lines(&rig.recording()).into_iter().filter_map(weapon).collect::<Vec<_>>(),
        ["drill", "rifle"]
    );
}

#[test]
fn undo_and_redo_go_by_the_press_however_many_shots_it_fired() {
    let mut rig = Rig::new("sphere:64");
    let mut hashes = vec![rig.world().content_hash()];
    for frames in [30, 0, 25] {
        rig.fire(Tool::Drill, frames);
        hashes.push(rig.world().content_hash());
    }
    assert!(rig.world().edit_count() > 8);
    for (action, moments) in [(Action::Undo, [2, 1, 0, 0]), (Action::Redo, [1, 2, 3, 3])] {
        for moment in moments {
            rig.perform(action);
            assert_eq!(rig.world().content_hash(), hashes[moment]);
        }
        assert!(rig.notices().contains("Nothing to"));
    }
}

#[test]
fn one_undo_calls_off_a_whole_storm() {
    let mut rig = Rig::new("terrain:32");
    let before = rig.world().content_hash();
    rig.fire(Tool::Meteors, 0);
    rig.frames(80);
    assert_ne!(rig.world().content_hash(), before);
    rig.perform(Action::Undo);
    rig.frames(80);
    assert_eq!((rig.world().content_hash(), rig.world().edit_count()), (before, 0));
}

#[test]
fn holding_r_stands_the_fallen_up_again() {
    let mut rig = built(PILLAR);
    rig.frames(70);
    let standing = rig.world().content_hash();
    rig.fire(Tool::Drill, 0);
    rig.frames(40);
    assert!(rig.world().counters().bodies > 0);
    rig.hold("KeyR", "r", 20);
    assert!(rig.world().counters().bodies > 0, "rewinding takes its time");
    rig.hold("KeyR", "r", 30);
    assert_eq!(rig.world().content_hash(), standing);
}

#[test]
fn a_pause_holds_the_world_but_not_the_camera() {
    let mut rig = built(PILLAR);
    rig.fire(Tool::Drill, 5);
    rig.perform(Action::Pause);
    let (hash, eye) = (rig.world().content_hash(), rig.app.game.player.eye());
    rig.hold("KeyA", "a", 30);
    assert_eq!(rig.world().content_hash(), hash);
    assert!(rig.app.game.player.eye().distance(eye) > 5.0);
    rig.perform(Action::Pause);
    rig.frames(2);
    assert_ne!(rig.world().content_hash(), hash);
}

#[test]
fn a_frame_waits_neither_for_a_scene_nor_for_a_huge_edit_to_be_meshed() {
    // With no workers, only the frames themselves build meshes, so nothing can finish behind their back.
    let mut launch = launch("sphere:512");
    launch.options.workers = 0;
    let mut rig = Rig::in_folder(TempDir::new().unwrap(), launch);
    rig.app.game.engine.pump().unwrap();
    assert!(rig.app.game.engine.stats().backlog > 0);

    rig.app.game.engine.finish().unwrap();
    let shown = rig.app.game.engine.stats().quads;
    rig.app.game.engine.apply(&"ball 0 500 900 500 stone".parse().unwrap()).unwrap();
    rig.frames(1);
    rig.app.game.engine.pump().unwrap();
    assert_eq!(rig.app.game.engine.stats().quads, shown);
    rig.app.game.engine.finish().unwrap();
    assert!(rig.app.game.engine.stats().quads > shown);
}

#[test]
fn bodies_are_drawn_between_ticks() {
    let mut rig = built(PILLAR);
    let moments = (0..20).map(|_| {
        rig.app.update(FRAME / 4).unwrap();
        rig.app.game.engine.finish().unwrap();
        rig.world().tick() as f32 + rig.app.frame(FRAME).tick_fraction
    });
    let moments: Vec<_> = moments.skip(8).collect();
    assert!(moments.windows(2).all(|pair| (pair[1] - pair[0] - 0.25).abs() < 1e-3), "{moments:?}");
}

#[test]
fn a_script_is_shown_in_real_time_and_ends_as_it_does_without_a_window() {
    let script = format!("{PILLAR}\nstep 30\nshoot drill 0.5 20 80 0 0 -1\nstep 50\nrewind 10\nstep 20");
    let launch = Launch { play: Some(lines(script.as_bytes())), ..launch("empty") };
    let mut rig = Rig::in_folder(TempDir::new().unwrap(), launch);
    rig.frames(25);
    assert_eq!((rig.world().tick(), rig.world().counters().bodies), (25, 0));
    assert_eq!(rig.app.game.player.camera().eye, [0.5, 20.0, 80.0]);
    assert_eq!(rig.app.playback.as_ref().unwrap().progress(), 25.0 / 110.0);
    while !rig.app.playback.as_ref().unwrap().is_over() {
        rig.frames(1);
    }
    assert_eq!(rig.world().content_hash(), replay("empty", script.as_bytes()).world().content_hash());
}

#[test]
fn a_click_stops_a_script_without_firing() {
    let launch = Launch { play: Some(lines(b"step 600\nbox 0 0 0 9 9 9 wood")), ..launch("empty") };
    let mut rig = Rig::in_folder(TempDir::new().unwrap(), launch);
    rig.fire(Tool::Drill, 700);
    assert_eq!(rig.world().edit_count(), 0);
}

#[test]
fn a_blueprint_from_the_folder_is_meshed_once_and_stamped_turned_at_the_crosshair() {
    let folder = TempDir::new().unwrap();
    let beam = folder.path().join("my beam.vox");
    replay("empty", format!("box 0 0 0 20 1 2 wood\nsave \"{}\"", beam.display()).as_bytes());
    let launch = Launch { blueprints: Some(folder.path().to_owned()), ..launch("empty") };
    let mut rig = Rig::in_folder(folder, launch);
    let offered = rig.app.game.blueprints.offered().last().unwrap().clone();
    rig.app.game.blueprints.choose(&offered);
    rig.app.game.player.place(Camera::new([0.5, 50.0, 50.5], [0.5, 0.0, 0.5]));
    rig.perform(Action::Select(Tool::Blueprint));
    rig.hold("KeyD", "d", 10);
    rig.perform(Action::Turn);
    rig.app.game.player.place(Camera::new([0.5, 50.0, 50.5], [0.5, 0.0, 0.5]));
    assert_eq!(rig.voxels(), 0);

    rig.fire(Tool::Blueprint, 30);
    let bounds = rig.world().model().tree.bounding_box().unwrap();
    assert_eq!((bounds.min, bounds.size()), ([-1, 0, -10], [3, 2, 21]));
    let report = serde_json::to_value(rig.app.game.engine.report().unwrap()).unwrap();
    assert_eq!(report["blueprint_builds"], 1);
    assert_eq!(replay("empty", &rig.recording()).world().content_hash(), rig.world().content_hash());
}

#[test]
fn a_blueprint_that_cannot_be_read_is_an_error_on_the_screen_and_places_nothing() {
    let mut rig = Rig::new("terrain:32");
    rig.app.game.blueprints.choose("missing.vox");
    rig.fire(Tool::Blueprint, 0);
    assert!(rig.notices().contains("missing.vox"));
    assert_eq!(rig.world().edit_count(), 0);
}

#[test]
fn a_cave_starts_on_foot_with_a_lamp_and_tab_cuts_its_roof_away() {
    let mut rig = Rig::new("cave:1");
    let start = rig.app.game.player.eye();
    rig.frames(60);
    assert!(rig.app.game.player.is_walking() && rig.app.game.player.eye().distance(start) < 3.0);
    let frame = rig.app.frame(FRAME);
    assert!(frame.lamp.is_some() && frame.cutaway.is_none() && frame.marker.is_none());

    rig.perform(Action::Overhead);
    let frame = rig.app.frame(FRAME);
    assert_eq!(frame.cutaway, Some(CaveCode::CUT_HEIGHT));
    assert!(frame.marker.is_some() && frame.camera.eye[1] > 96.0);
}

#[test]
fn the_meshing_key_goes_through_culled_and_naive_back_to_greedy() {
    let mut rig = Rig::new("sphere:16");
    let quads = [(); 3].map(|()| {
        rig.perform(Action::NextMode);
        rig.app.game.engine.finish().unwrap();
        (rig.app.game.engine.options().mode.name(), rig.app.game.engine.stats().quads)
    });
    assert_eq!(quads[..2], [("culled", 2316 / 2), ("naive", 25_236 / 2)]);
    assert!(quads[2].0 == "greedy" && quads[2].1 < 2316 / 2);
}

#[test]
fn a_newcomer_who_follows_the_hints_without_aiming_fells_the_harbours_chimney() {
    let mut rig = Rig::new("harbour");
    let stands = |rig: &Rig| rig.world().model().tree.get([562, 300, 120]).is_solid();
    assert!(stands(&rig));
    // Long enough to drill right through it, and then for three rockets.
    rig.fire(Tool::Drill, 25);
    rig.fire(Tool::Rocket, 60);
    let mut tenths = (0..50).map(|_| {
        rig.frames(6);
        stands(&rig)
    });
    assert!(tenths.any(|stands| !stands));
}

#[test]
fn a_rocket_strikes_the_rim_of_a_hole_that_is_too_small_to_see_and_misses_a_wide_one() {
    for (radius, strikes) in [(4, true), (20, false)] {
        let wall = format!("box -40 0 0 40 80 1 brick\nball 0 40 0 {radius} air\ncamera 0 40 600 0 40 0");
        let mut rig = built(&wall);
        let before = rig.voxels();
        rig.fire(Tool::Rocket, 0);
        assert_eq!(rig.voxels() < before, strikes);
        assert_eq!(replay("empty", &rig.recording()).world().content_hash(), rig.world().content_hash());
    }
}

#[test]
fn a_click_that_does_nothing_says_why() {
    for (camera, tool, words) in [
        ("0 5 40 0 5 0", Tool::Drill, "bedrock"),
        ("0 5 8 0 5 0", Tool::BoxBrush, "Too near"),
        ("0 5 40 0 90 0", Tool::Meteors, "Aim at"),
        ("0 5 40 0 90 0", Tool::Blueprint, "Aim at"),
    ] {
        let mut rig = built(&format!("box -9 0 0 9 9 1 bedrock\ncamera {camera}"));
        let before = rig.voxels();
        rig.fire(tool, 0);
        assert!(rig.notices().contains(words) && rig.voxels() == before, "{tool:?}: {}", rig.notices());
    }
}

#[test]
fn a_scene_that_is_built_up_past_what_naive_meshing_takes_goes_back_to_greedy() {
    let mut rig = Rig::new("empty");
    (0..2).for_each(|_| rig.perform(Action::NextMode));
    assert_eq!(rig.app.game.engine.options().mode, ejecta_hull::Mode::Naive);
    rig.app.game.engine.apply(&lines(b"box 0 0 0 511 511 511 stone")[0]).unwrap();
    rig.frames(1);
    assert_eq!(rig.app.game.engine.options().mode, ejecta_hull::Mode::Greedy);
}

#[test]
fn the_timeline_goes_back_half_a_minute_and_forth_again_and_its_recording_keeps_what_was_seen() {
    let mut rig = built(PILLAR);
    rig.frames(30);
    let standing = rig.world().content_hash();
    rig.fire(Tool::Drill, 5);
    rig.frames(1700);
    let (fallen, tick) = (rig.world().content_hash(), rig.world().tick());
    rig.hold("Comma", ",", 1720);
    rig.hold("KeyA", "a", 60);
    assert!(rig.app.game.clock.paused && rig.world().counters().bodies == 0);
    rig.app.game.seek(30 - rig.world().tick() as i32).unwrap();
    assert_eq!(rig.world().content_hash(), standing);
    rig.hold("Period", ".", 1800);
    assert_eq!((rig.world().content_hash(), rig.world().tick()), (fallen, tick));
    assert_eq!(replay("empty", &rig.recording()).world().content_hash(), fallen);
    let seconds = crate::script::Script::of_lines("", lines(&rig.recording())).seconds();
    assert!((seconds - (1736.0 + 1720.0 + 60.0 + 1800.0) / 60.0).abs() < 2.0, "{seconds}");
}

#[test]
fn the_menu_films_what_the_player_saw_of_a_frozen_moment_and_of_slow_motion() {
    let mut rig = built(PILLAR);
    rig.fire(Tool::Rocket, 11);
    for action in [Action::SlowMotion, Action::Pause] {
        rig.perform(action);
        rig.hold("KeyA", "a", 60);
    }
    let recording = lines(&rig.recording());
    assert!(recording.iter().filter(|line| matches!(line, Line::Glide { .. })).count() > 5);
    rig.app.storage.film(&rig.app.game, [48, 32], rig.app.view, "gif").unwrap();
    rig.frames_until(|rig| rig.app.storage.film_progress().is_none());
    let mut film = gif::Decoder::new(fs::File::open(rig.path("empty.gif")).unwrap()).unwrap();
    let mut hundredths = 0;
    while let Some(frame) = film.read_next_frame().unwrap() {
        hundredths += frame.delay;
    }
    let seconds = crate::script::Script::of_lines("", recording).seconds();
    assert!(seconds > 2.0 && (f64::from(hundredths) / 100.0 - seconds).abs() < 0.1, "{hundredths} {seconds}");
}
