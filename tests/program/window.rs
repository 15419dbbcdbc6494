//! The real window on a virtual display, worked by real key presses and clicks.
//!
//! Nothing here waits for a fixed time: events reach the program in order, and its title tells its state.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Run, Sandbox, number};

const PATIENCE: Duration = Duration::from_secs(180);

/// A process that does not outlive its test.
struct Process(Option<Child>);

impl Process {
    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn finish(mut self) -> Run {
        wait_for("the program to end", || self.child().try_wait().unwrap());
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn wait_for<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

struct Desktop {
    sandbox: Sandbox,
    display: String,
    _server: Process,
}

impl Desktop {
    fn new() -> Self {
        let mut command = Command::new("Xvfb");
        // Without `-noreset` the server restarts whenever its last client leaves, and refuses the next.
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "480x320x24"]);
        // No key repeats, however long a busy machine takes to release it.
        command.arg("-r");
        let child =
            command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb must be installed");
        let mut server = Process(Some(child));
        let mut number = String::new();
        BufReader::new(server.child().stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { sandbox: Sandbox::new(), display: format!(":{}", number.trim()), _server: server }
    }

    /// Starts the program with a small window.
    fn start(&self, arguments: &str) -> Process {
        let mut command = self.sandbox.command();
        command.args(arguments.split_whitespace()).args(["--size", "320x200", "--json"]);
        command.env("DISPLAY", &self.display).env("EJECTA_HOME", self.sandbox.path("home"));
        Process(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    /// What xdotool prints, if it succeeds.
    fn try_xdotool<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool must be installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn xdotool(&self, line: &str) {
        assert!(self.try_xdotool(line.split_whitespace()).is_some(), "xdotool {line}");
    }

    /// Waits until the window's title matches a regular expression, and returns the window's ID.
    fn wait_for_title(&self, program: &mut Process, title: &str) -> String {
        wait_for(title, || {
            if program.child().try_wait().unwrap().is_some() {
                panic!("the program ended: {}", Process(program.0.take()).finish().stderr);
            }
            self.try_xdotool(["search", "--onlyvisible", "--name", title])
        })
    }

    /// There is no window manager to give the window the keyboard.
    fn focus(&self, window: &str) {
        self.xdotool(&format!("windowfocus --sync {window} mousemove --window {window} 160 60"));
    }
}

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
        let mut program = desktop.start("sphere:32 --record take.txt");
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
