//! Runs the program in a folder of its own, and reads what it leaves there.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The names in a folder of the sandbox, sorted.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, in this folder and without a display.
    pub(crate) fn command(&self) -> Command {
        self.command_of(env!("CARGO_BIN_EXE_ejecta"))
    }

    /// Any program, in the same folder and with no display.
    pub(crate) fn command_of(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The program on a machine where no graphics driver can be found, if that is Linux.
    pub(crate) fn command_without_driver(&self) -> Command {
        let mut command = self.command();
        for variable in ["VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"] {
            command.env(variable, self.path("no-such-driver.json"));
        }
        command
    }

    pub(crate) fn ejecta(&self, arguments: &[&str]) -> Run {
        Run::of(self.command().args(arguments))
    }

    /// Runs a command line whose arguments hold no spaces.
    pub(crate) fn shell(&self, line: &str) -> Run {
        Run::of(self.command().args(line.split_whitespace()))
    }

    /// The one object that a successful command prints with `--json`.
    pub(crate) fn json(&self, line: &str) -> Value {
        self.shell(&format!("{line} --json")).object()
    }

    /// Plays a script from standard input. `scene` may be followed by flags.
    pub(crate) fn play(&self, scene: &str, script: &str) -> Run {
        let mut command = self.command();
        command.arg("run").args(scene.split_whitespace()).args(["-", "--json"]);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A program that refuses its arguments does not read its input.
        let _ = child.stdin.take().unwrap().write_all(script.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// The reports of a script that succeeds.
    pub(crate) fn run(&self, scene: &str, script: &str) -> Vec<Value> {
        self.play(scene, script).objects()
    }

    pub(crate) fn picture(&self, name: &str) -> Picture {
        let file = File::open(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels =
            bytes.chunks(info.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        Picture { size: [info.width, info.height], pixels }
    }
}

pub(crate) struct Run {
    /// `None` if a signal ended the program.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn succeeded(&self) -> &Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn objects(&self) -> Vec<Value> {
        self.succeeded().stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    #[track_caller]
    pub(crate) fn object(&self) -> Value {
        let [object] = self.objects().try_into().expect("one line of JSON");
        object
    }

    /// Checks that the program printed no result and one error, which holds each of `words`.
    #[track_caller]
    pub(crate) fn refused(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        assert_eq!(self.stdout, "");
        assert_eq!(
            self.stderr.lines().filter(|line| line.starts_with("error:")).count(),
            1,
            "{}",
            self.stderr
        );
        assert!(!self.stderr.contains("a bug in Ejecta"), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {:?}", self.stderr);
        }
    }
}

#[derive(PartialEq)]
pub(crate) struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The number of pixels that are not black.
    pub(crate) fn covered(&self) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel != [0; 3]).count()
    }

    /// The number of pixels in which two pictures differ.
    pub(crate) fn differences(&self, other: &Self) -> usize {
        assert_eq!(self.size, other.size);
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| a != b).count()
    }
}

#[track_caller]
pub(crate) fn number(report: &Value, key: &str) -> u64 {
    report[key].as_u64().unwrap_or_else(|| panic!("no {key} in {report}"))
}

/// All the voxels that there ever were.
pub(crate) fn accounted_for(report: &Value) -> u64 {
    ["voxels", "body_voxels", "removed_voxels"].iter().map(|key| number(report, key)).sum()
}

/// A report less its byte counts, which may differ from run to run.
pub(crate) fn without_bytes(report: &Value) -> Value {
    let mut report = report.clone();
    report.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_bytes"));
    report
}

/// A script of the repository's `demos` folder.
pub(crate) fn demo_script(name: &str) -> String {
    fs::read_to_string(format!("{}/demos/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
