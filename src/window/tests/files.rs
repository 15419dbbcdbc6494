use std::path::Path;

use super::*;

fn hash_of(path: &Path) -> u64 {
    replay(path.to_str().unwrap(), b"").world().content_hash()
}

fn save_as(path: &Path, script: &str) {
    replay("empty", format!("{script}\nsave \"{}\"", path.display()).as_bytes());
}

/// A sandbox that has opened a block from the file `name` in its folder.
fn with_file(name: &str) -> Rig {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    save_as(&path, "box 0 0 0 39 39 39 stone");
    Rig::in_folder(folder, launch(path.to_str().unwrap()))
}

impl Rig {
    fn recovery_saves(&self) -> Vec<PathBuf> {
        Folders::within(self.folder.path()).recovery_saves().into_iter().map(|(_, path)| path).collect()
    }

    fn open(&mut self, scene: &str) {
        self.app.open(scene.to_owned());
        self.finish_work();
    }
}

#[test]
fn saving_spares_the_opened_vox_and_an_older_save_and_then_keeps_to_one_file() {
    let mut rig = with_file("block.vox");
    fs::write(rig.path("block.ejecta"), "older work").unwrap();
    let original = fs::read(rig.path("block.vox")).unwrap();
    for _ in 0..2 {
        rig.fire(Tool::Drill, 0);
        assert_eq!(rig.app.title(), "block.vox* - Ejecta");
        rig.perform(Action::Save);
        assert_eq!(rig.app.title(), "block.vox - Ejecta");
        assert_eq!(hash_of(&rig.path("block-2.ejecta")), rig.world().content_hash());
    }
    assert_eq!(fs::read(rig.path("block.vox")).unwrap(), original);
    assert_eq!(fs::read(rig.path("block.ejecta")).unwrap(), b"older work");
    rig.app.quit().unwrap();
    assert!(rig.recovery_saves().is_empty());
}

#[test]
fn an_opened_save_is_saved_in_place_with_the_player() {
    let mut rig = with_file("ruin.ejecta");
    rig.fire(Tool::Drill, 0);
    rig.perform(Action::Walk);
    rig.hold("KeyA", "a", 20);
    rig.perform(Action::Save);

    let again = Rig::new(rig.path("ruin.ejecta").to_str().unwrap());
    assert_eq!(again.world().content_hash(), rig.world().content_hash());
    let (before, after) = (&rig.app.game.player, &again.app.game.player);
    assert!(after.is_walking() && after.eye().distance(before.eye()) < 1e-6);
    assert!(after.direction().distance(before.direction()) < 1e-9 && after.velocity() == before.velocity());
}

#[test]
fn a_shot_and_a_second_save_during_the_first_are_not_lost() {
    let mut rig = Rig::new("sphere:64");
    for _ in 0..2 {
        rig.app.perform(Action::Fire);
        rig.app.perform(Action::Save);
    }
    rig.app.quit().unwrap();
    assert_eq!(hash_of(&rig.path("sphere-64.ejecta")), rig.world().content_hash());
}

#[test]
fn a_save_holds_the_shot_that_the_sims_thread_had_not_come_to() {
    let mut launch = launch("sphere:64");
    launch.options.sim_thread = true;
    let mut rig = Rig::in_folder(TempDir::new().unwrap(), launch);
    let whole = rig.world().content_hash();
    rig.app.perform(Action::Fire);
    rig.perform(Action::Save);
    assert_ne!(hash_of(&rig.path("sphere-64.ejecta")), whole);
    assert_eq!(rig.app.title(), "sphere:64 - Ejecta");
}

#[test]
fn quitting_that_fails_on_the_recording_keeps_to_one_recovery_save() {
    let folder = TempDir::new().unwrap();
    let launch = Launch { record: Some(folder.path().join("gone/take.txt")), ..launch("sphere:32") };
    let mut rig = Rig::in_folder(folder, launch);
    rig.fire(Tool::Drill, 0);
    assert!(rig.app.quit().is_err() && rig.app.quit().is_err() && rig.recovery_saves().len() == 1);
}

#[test]
fn work_whose_save_failed_is_still_unsaved_and_is_recovered_on_quitting() {
    let mut rig = with_file("ruin.ejecta");
    rig.fire(Tool::Drill, 0);
    fs::remove_file(rig.path("ruin.ejecta")).unwrap();
    fs::create_dir(rig.path("ruin.ejecta")).unwrap();
    rig.perform(Action::Save);
    assert!(rig.notices().contains("ruin.ejecta") && rig.app.title().contains('*'));
    rig.app.quit().unwrap();
    assert_eq!(hash_of(&rig.recovery_saves()[0]), rig.world().content_hash());
}

#[test]
fn opening_another_scene_keeps_unsaved_work_and_says_where() {
    let mut rig = Rig::new("sphere:16");
    rig.open("sphere:32");
    assert!(rig.recovery_saves().is_empty());
    rig.fire(Tool::Drill, 0);
    let damaged = rig.world().content_hash();
    rig.open("empty");
    assert_eq!((rig.voxels(), rig.app.title().as_str()), (0, "empty - Ejecta"));
    let [save] = rig.recovery_saves().try_into().unwrap();
    assert!(rig.notices().contains(save.to_str().unwrap()));
    assert_eq!(hash_of(&save), damaged);
}

/// A sandbox with unsaved work, whose folders are both taken by a file.
fn with_nowhere_to_write() -> Rig {
    let mut rig = Rig::new("sphere:32");
    fs::write(rig.path("file"), "").unwrap();
    rig.app.storage = Box::new(crate::window::DiskStorage::new(Folders::within(&rig.path("file")), None));
    rig.fire(Tool::Drill, 0);
    rig
}

#[test]
fn a_scene_whose_work_can_be_kept_nowhere_stays_open() {
    let mut rig = with_nowhere_to_write();
    rig.open("empty");
    assert!(rig.voxels() > 0 && rig.notices().contains("could not be kept"));
    assert!(rig.app.quit().is_err());
}

#[test]
fn quitting_with_work_that_can_be_kept_nowhere_stays_and_says_why_until_it_is_asked_for_again() {
    let mut rig = with_nowhere_to_write();
    for (fires, waits) in [(false, 0), (true, 0), (false, 30)] {
        if fires {
            rig.fire(Tool::Drill, 0);
        }
        rig.app.update(Duration::from_secs(waits)).unwrap();
        rig.perform(Action::Quit);
        assert!(!rig.app.wants_to_quit && rig.notices().contains("could not be kept"));
    }
    rig.perform(Action::Quit);
    assert!(rig.app.wants_to_quit);
}

#[test]
fn a_sandbox_that_is_killed_leaves_a_recovery_save_and_a_recording_under_a_minute_old() {
    let folder = TempDir::new().unwrap();
    let launch = Launch { record: Some(folder.path().join("take.txt")), ..launch("sphere:32") };
    let mut rig = Rig::in_folder(folder, launch);
    for _ in 0..2 {
        rig.fire(Tool::Drill, 0);
        let hash = rig.world().content_hash();
        (0..30).for_each(|_| rig.app.update(Duration::from_secs(1)).unwrap());
        rig.frames_until(|rig| rig.recovery_saves().first().is_some_and(|save| hash_of(save) == hash));
        assert_eq!(
            replay("sphere:32", &fs::read(rig.path("take.txt")).unwrap()).world().content_hash(),
            hash
        );
        assert_eq!(rig.recovery_saves().len(), 1);
    }
    rig.perform(Action::Save);
    rig.app.quit().unwrap();
    assert!(rig.recovery_saves().is_empty());
}

#[test]
fn of_two_windows_on_one_save_the_later_writes_beside_the_others_work() {
    let mut first = with_file("ruin.ejecta");
    let mut second = Rig::new(first.path("ruin.ejecta").to_str().unwrap());
    for _ in 0..2 {
        for (rig, tool) in [(&mut first, Tool::Drill), (&mut second, Tool::Rifle)] {
            rig.fire(tool, 0);
            rig.perform(Action::Save);
        }
        assert_eq!(hash_of(&first.path("ruin.ejecta")), first.world().content_hash());
        assert_eq!(hash_of(&first.path("ruin-2.ejecta")), second.world().content_hash());
    }
    assert!(second.notices().contains("changed by something else") && !first.notices().contains("changed"));
}

#[test]
fn a_damaged_file_is_refused_on_the_screen_and_the_open_scene_stays() {
    let mut rig = with_file("block.vox");
    rig.fire(Tool::Drill, 0);
    let hash = rig.world().content_hash();
    let cut = rig.path("cut.vox");
    fs::write(&cut, &fs::read(rig.path("block.vox")).unwrap()[..100]).unwrap();
    rig.open(cut.to_str().unwrap());
    assert!(rig.notices().contains("cut.vox"));
    assert_eq!(rig.world().content_hash(), hash);
    rig.perform(Action::Undo);
    assert_eq!(rig.voxels(), 40 * 40 * 40);
}

#[test]
fn a_first_scene_that_cannot_be_opened_ends_the_program() {
    let folder = TempDir::new().unwrap();
    let mut app = start(launch("missing.vox"), Folders::within(folder.path())).unwrap();
    assert!(format!("{:#}", app.finish_opening().unwrap_err()).contains("missing.vox"));
}

#[test]
fn a_reset_reads_the_file_again_and_keeps_the_camera() {
    let mut rig = with_file("art.vox");
    rig.hold("KeyA", "a", 20);
    let eye = rig.app.game.player.eye();
    save_as(&rig.path("art.vox"), "box 0 0 0 9 9 9 wood");
    rig.perform(Action::Reset);
    assert_eq!((rig.voxels(), rig.app.game.player.eye()), (1000, eye));
}

#[test]
fn the_recording_of_an_earlier_scene_is_kept_beside_the_last() {
    let folder = TempDir::new().unwrap();
    let launch = Launch { record: Some(folder.path().join("take.txt")), ..launch("sphere:32") };
    let mut rig = Rig::in_folder(folder, launch);
    rig.fire(Tool::Drill, 0);
    let first = rig.world().content_hash();
    rig.open("terrain:32");
    rig.fire(Tool::Rifle, 0);
    rig.app.quit().unwrap();
    let replayed = |scene, name| replay(scene, &fs::read(rig.path(name)).unwrap()).world().content_hash();
    assert_eq!(replayed("sphere:32", "take-2.txt"), first);
    let earlier = fs::read_to_string(rig.path("take-2.txt")).unwrap();
    assert!(earlier.lines().next().unwrap().contains("take-2.txt"), "its command must replay this file");
    assert_eq!(replayed("terrain:32", "take.txt"), rig.world().content_hash());
}

#[test]
fn a_switch_is_remembered_and_shows_in_the_next_runs_recording() {
    let mut rig = Rig::new("terrain:32");
    rig.app.set_switches(false, true).unwrap();
    rig.app.quit().unwrap();
    let rig = Rig::in_folder(rig.folder, launch("tower"));
    assert!(!rig.world().settings().physics);
    assert!(!replay("tower", &rig.recording()).world().settings().physics);
}

#[test]
fn what_is_chosen_for_a_model_is_recorded_and_survives_a_reset_but_not_another_scene() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("wall.obj");
    fs::write(&path, "v 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nf 1 2 3 4").unwrap();
    let mut rig = Rig::in_folder(folder, launch(path.to_str().unwrap()));
    let mut import = rig.app.game.engine.options().import.clone();
    (import.height, import.rules) = (Some(6.0), vec!["ffffff=wood".parse().unwrap()]);
    rig.app.remake(import);
    rig.finish_work();
    rig.perform(Action::Reset);
    assert_eq!((rig.voxels(), rig.world().voxel([0; 3]).unwrap().material.name()), (9600, "wood"));
    assert!(String::from_utf8(rig.recording()).unwrap().contains("--material ffffff=wood --height 6"));
    rig.app.open("castle".to_owned());
    rig.perform(Action::Menu);
    assert_eq!((rig.voxels(), rig.app.panel), (9600, None));
    rig.app.open(path.to_str().unwrap().to_owned());
    rig.finish_work();
    assert_eq!(rig.voxels(), 2400);
}
