//! A virtual display, and programs that run on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Run, Sandbox};

const PATIENCE: Duration = Duration::from_secs(180);

/// A process that does not outlive its test.
pub(crate) struct Process(pub(crate) Option<Child>);

impl Process {
    pub(crate) fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    pub(crate) fn finish(mut self) -> Run {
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

pub(crate) fn wait_for<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub(crate) struct Desktop {
    pub(crate) sandbox: Sandbox,
    pub(crate) display: String,
    _server: Process,
}

impl Desktop {
    pub(crate) fn new() -> Self {
        Self::of_size("480x320")
    }

    pub(crate) fn of_size(size: &str) -> Self {
        let mut command = Command::new("Xvfb");
        // Without `-noreset` the server restarts whenever its last client leaves, and refuses the next.
        command.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{size}x24"),
        ]);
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
    pub(crate) fn start(&self, arguments: &str) -> Process {
        self.start_by(self.sandbox.command(), arguments)
    }

    /// The same through a command that is ready for the program's arguments.
    pub(crate) fn start_by(&self, mut command: Command, arguments: &str) -> Process {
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

    pub(crate) fn xdotool(&self, line: &str) {
        assert!(self.try_xdotool(line.split_whitespace()).is_some(), "xdotool {line}");
    }

    /// Waits until the window's title matches a regular expression, and returns the window's ID.
    pub(crate) fn wait_for_title(&self, program: &mut Process, title: &str) -> String {
        wait_for(title, || {
            if program.child().try_wait().unwrap().is_some() {
                panic!("the program ended: {}", Process(program.0.take()).finish().stderr);
            }
            self.try_xdotool(["search", "--onlyvisible", "--name", title])
        })
    }

    /// There is no window manager to give the window the keyboard.
    pub(crate) fn focus(&self, window: &str) {
        self.xdotool(&format!("windowfocus --sync {window} mousemove --window {window} 160 60"));
    }
}
