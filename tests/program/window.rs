//! The real window on a virtual display, worked by real key presses and clicks.
//!
//! Nothing here waits for a fixed time: events reach the program in order, and its title tells its state.

use std::process::{Command, Stdio};

use crate::desktop::{Desktop, Process, wait_for};
use crate::harness::{Run, Sandbox, number};

fn lines_starting(script: &[u8], start: &str) -> usize {
    String::from_utf8_lossy(script).lines().filter(|line| line.starts_with(start)).count()
}

#[test]
fn real_clicks_drill_holes_and_their_recording_replays_to_the_same_hash() {
    let desktop = Desktop::new();
    let mut program = desktop.start("tower --record take.txt");
    let window = desktop.wait_for_title(&mut program, "^tower - Ejecta$");
    desktop.focus(&window);
    desktop.xdotool("click 1 click 1");
    desktop.wait_for_title(&mut program, r"^tower\* - Ejecta$");
    desktop.xdotool(
        "keydown w mousemove_relative 2 3 key 3 click 1 keyup w key 4 click 1 key ctrl+z key ctrl+q",
    );
    let run = program.finish();
    let report = run.object();

    let sandbox = &desktop.sandbox;
    let recording = sandbox.read("take.txt");
    assert!(recording.starts_with(b"#"));
    for start in ["shoot drill", "shoot rocket", "throw", "undo", "camera", "step"] {
        assert!(lines_starting(&recording, start) > 0, "no {start}");
    }
    assert!(number(&report, "removed_voxels") > 0);
    assert_eq!(sandbox.json("run tower take.txt")["hash"], report["hash"]);

    // Ctrl+Q asks no window to close, so these were written as the event loop exited.
    assert!(run.stderr.contains("recovery-1-tower.ejecta"), "{}", run.stderr);
    assert_eq!(sandbox.json("info home/recovery/recovery-1-tower.ejecta")["hash"], report["hash"]);
}

#[test]
fn the_window_outlives_being_shrunk_and_hidden_and_the_click_that_takes_the_mouse_back_does_not_fire() {
    let desktop = Desktop::new();
    let mut program = desktop.start("sphere:32 --record take.txt");
    let window = desktop.wait_for_title(&mut program, "^sphere:32 - Ejecta$");
    desktop.focus(&window);
    desktop.xdotool("click 1 key 3 click 1");
    desktop.wait_for_title(&mut program, r"^sphere:32\* - Ejecta$");

    desktop.xdotool(&format!("windowsize --sync {window} 1 1 key ctrl+s"));
    desktop.wait_for_title(&mut program, "^sphere:32 - Ejecta$");
    desktop.xdotool(&format!(
        "windowunmap --sync {window} windowsize {window} 300 180 windowmap --sync {window}"
    ));
    desktop.focus(&window);
    desktop.xdotool("key 2 click 1");
    // A screenshot has the size of the last frame that reached the window.
    wait_for("a frame of the new size", || {
        let path = desktop.sandbox.path("sphere-32.png");
        desktop.xdotool("key F12");
        wait_for("the screenshot", || path.exists().then_some(()));
        let size = desktop.sandbox.picture("sphere-32.png").size;
        std::fs::remove_file(path).unwrap();
        (size == [300, 180]).then_some(())
    });
    desktop.xdotool("key ctrl+q");
    program.finish().succeeded();

    let recording = desktop.sandbox.read("take.txt");
    assert!(lines_starting(&recording, "shoot rocket") > 0);
    assert_eq!(lines_starting(&recording, "shoot rifle"), 0);
}

#[test]
fn a_signal_or_a_destroyed_window_still_leaves_the_recording_and_the_recovery_save() {
    for signal in [Some("TERM"), Some("HUP"), None] {
        let desktop = Desktop::new();
        // Under `nohup` the program would inherit that hangups are ignored, and rightly play on.
        let mut command = desktop.sandbox.command_of("env");
        command.args(["--default-signal=HUP", env!("CARGO_BIN_EXE_ejecta")]);
        let mut program = desktop.start_by(command, "sphere:32 --record take.txt");
        let window = desktop.wait_for_title(&mut program, "^sphere:32 - Ejecta$");
        desktop.focus(&window);
        desktop.xdotool("click 1 click 1");
        desktop.wait_for_title(&mut program, r"^sphere:32\* - Ejecta$");
        if let Some(signal) = signal {
            let kill = format!("kill -{signal} {}", program.child().id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        } else {
            desktop.xdotool(&format!("windowclose {window}"));
        }
        let report = program.finish().object();
        for command in ["run sphere:32 take.txt", "info home/recovery/recovery-1-sphere-32.ejecta"] {
            assert_eq!(desktop.sandbox.json(command)["hash"], report["hash"]);
        }
    }
}

#[test]
fn a_script_plays_in_the_window_to_the_hash_that_run_gives() {
    let desktop = Desktop::new();
    let script = "box 0 0 0 3 30 3 wood\ncamera 40 20 40 0 15 0\nstep 4\nshoot drill 1 9 50 0 0 -1 6\nstep 8\nreport\nsave end.ejecta";
    desktop.sandbox.write("fall.txt", script);
    let mut program = desktop.start("empty --play fall.txt");
    let window = desktop.wait_for_title(&mut program, "^empty.* - Ejecta$");
    wait_for("the script's save", || desktop.sandbox.path("end.ejecta").exists().then_some(()));
    desktop.focus(&window);
    desktop.xdotool("key ctrl+q");
    let reports = program.finish().objects();
    assert!(number(&reports[0], "bodies") > 0);
    assert_eq!(reports[0]["hash"], desktop.sandbox.run("empty", script)[0]["hash"]);
}

#[test]
fn stress_in_a_window_does_the_same_damage_as_offscreen() {
    let desktop = Desktop::new();
    let stress = "stress terrain:32 --shots 10 --frames 3";
    let shown = desktop.start(&format!("{stress} --window")).finish().object();
    assert_eq!(shown["hash"], desktop.sandbox.json(&format!("{stress} --size 320x200"))["hash"]);
}

#[test]
fn a_missing_scene_or_adapter_is_one_error_and_leaves_an_old_recording_alone() {
    let desktop = Desktop::new();
    desktop.sandbox.write("take.txt", "step 1");
    desktop.start("missing.vox --record take.txt").finish().refused(1, &["missing.vox"]);
    let run = desktop.start("empty --adapter no-such-card --record take.txt").finish();
    assert!(run.status != Some(0) && run.stderr.contains("no-such-card"), "{}", run.stderr);
    assert_eq!(desktop.sandbox.read("take.txt"), b"step 1");
}

#[test]
#[ignore = "needs weston"]
fn under_wayland_the_window_has_its_app_id_and_title_and_plays_a_script() {
    let (sandbox, script) = (Sandbox::new(), "shoot rocket 9 9 90 0 0 -1\nstep 20\nreport\nsave end.ejecta");
    sandbox.write("shot.txt", script);
    let mut weston = Command::new("weston");
    weston.args([
        "--backend=headless-backend.so",
        "--use-pixman",
        "--socket=wayland",
        "--shell=kiosk-shell.so",
        "--no-config",
    ]);
    let _compositor =
        Process(Some(weston.env("XDG_RUNTIME_DIR", sandbox.path("")).stderr(Stdio::null()).spawn().unwrap()));
    wait_for("weston", || sandbox.path("wayland").exists().then_some(()));

    let mut command = sandbox.command();
    command.args(["sphere:32", "--play", "shot.txt", "--json"]).env("EJECTA_HOME", sandbox.path("home"));
    command
        .envs([("WAYLAND_DISPLAY", "wayland"), ("WAYLAND_DEBUG", "client")])
        .env("XDG_RUNTIME_DIR", sandbox.path(""));
    command.stdout(Stdio::piped()).stderr(std::fs::File::create(sandbox.path("protocol")).unwrap());
    let mut program = Process(Some(command.spawn().unwrap()));
    wait_for("the script's save", || sandbox.path("end.ejecta").exists().then_some(()));
    Run::of(Command::new("sh").args(["-c", &format!("kill {}", program.child().id())])).succeeded();
    assert_eq!(program.finish().objects()[0]["hash"], sandbox.run("sphere:32", script)[0]["hash"]);
    let protocol = String::from_utf8(sandbox.read("protocol")).unwrap();
    for request in [r#"set_app_id("ejecta")"#, r#"set_title("sphere:32"#, ".attach(wl_buffer"] {
        assert!(protocol.contains(request), "no {request}");
    }
}
