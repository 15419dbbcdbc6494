//! `--vr` on Monado, whose remote driver moves the head and the hands. The pictures are those of its compositor.

use std::io::Write;
use std::process::{Command, Stdio};

use glam::{Quat, Vec2, Vec3};

use crate::desktop::{Desktop, Process, wait_for};
use crate::harness::{Picture, Run, Sandbox, number};

/// The compositor's window has the left eye and the right side by side.
const EYE_SIZE: [u32; 2] = [480, 540];
/// Those of the remote driver's headset: the metres between its eyes, and its field of view across.
const EYE_DISTANCE: f32 = 0.063;
const FIELD_OF_VIEW: f32 = 85.0;

/// In the `normals` view, the face of the pole that looks at the player. It is at the origin, and they face −Z.
const POLE: &str = "box -1 0 -11 0 60 -11 bedrock";
const POLE_DISTANCE: f32 = 1.0;
const BLUE: [u8; 3] = [0, 0, 255];
/// To their right, in voxels, as are the places below.
const WALL: &str = "box 60 0 -40 69 50 40 stone";
const HAND: Vec3 = Vec3::new(3.0, 12.0, -2.0);
const AIMED_AT: Vec3 = Vec3::new(60.0, 30.5, 20.5);

struct Monado {
    desktop: Desktop,
    service: Process,
}

impl Monado {
    fn start() -> Self {
        let desktop = Desktop::of_size("1400x540");
        let mut command = script(&desktop.sandbox);
        command.arg("serve").env("DISPLAY", &desktop.display).stdin(Stdio::piped());
        let service = Process(Some(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()));
        let mut monado = Self { desktop, service };
        monado.pose(0.0, 0.0, 0.0);
        wait_for("Monado", || {
            assert!(
                monado.service.child().try_wait().unwrap().is_none(),
                "Monado ended; run `scripts/monado install`"
            );
            monado.desktop.sandbox.path("monado_comp_ipc").exists().then_some(())
        });
        monado
    }

    /// Sends a packet of the remote driver: the head leans right by `roll` degrees, `back` metres behind where it began, and the right hand points at the wall.
    fn pose(&mut self, roll: f32, back: f32, trigger: f32) {
        let mut packet = [0; 376];
        let mut put = |at: usize, values: &[f32]| {
            packet[at..]
                .chunks_mut(4)
                .zip(values)
                .for_each(|(bytes, value)| bytes.copy_from_slice(&value.to_le_bytes()))
        };
        put(104, &Quat::from_rotation_z(-roll.to_radians()).to_array());
        put(120, &[0.0, 1.6, back]);
        put(256, &Quat::from_rotation_arc(Vec3::NEG_Z, (AIMED_AT - HAND).normalize()).to_array());
        put(272, &(HAND / 10.0).to_array());
        put(328, &[trigger]);
        packet[..8].copy_from_slice(b"mndrmt3\0");
        // The right hand is active.
        packet[361] = 1;
        self.service.child().stdin.as_mut().unwrap().write_all(&packet).unwrap();
    }

    fn picture(&self) -> Picture {
        let (Desktop { sandbox, display, .. }, [width, height]) = (&self.desktop, EYE_SIZE);
        let grab = format!(
            "-y -f x11grab -draw_mouse 0 -video_size {}x{height} -i {display} -frames:v 1 eyes.png",
            2 * width
        );
        Run::of(sandbox.command_of("ffmpeg").args(grab.split(' '))).succeeded();
        sandbox.picture("eyes.png")
    }

    /// For each eye, the middle of the pole where it crosses a row above the picture's middle and a row below it.
    fn pole(&self) -> Option<[[Vec2; 2]; 2]> {
        let (picture, [width, height]) = (self.picture(), EYE_SIZE);
        let crossing = |eye: u32, y: u32| {
            let row = &picture.pixels[((2 * y + eye) * width) as usize..][..width as usize];
            let (first, last) =
                (row.iter().position(|&it| it == BLUE)?, row.iter().rposition(|&it| it == BLUE)?);
            Some(Vec2::new((first + last + 1) as f32 / 2.0, y as f32))
        };
        let eye = |eye| Some([crossing(eye, height / 4)?, crossing(eye, 2 * height / 3)?]);
        Some([eye(0)?, eye(1)?])
    }
}

fn script(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command_of(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/monado"));
    command.env("XDG_RUNTIME_DIR", sandbox.path(""));
    command
}

#[test]
#[ignore = "needs `scripts/monado install` and ffmpeg"]
fn the_eyes_have_parallax_and_roll_the_hand_shoots_and_the_work_outlives_the_runtime() {
    let mut monado = Monado::start();
    let sandbox = &monado.desktop.sandbox;
    // A save opens where its player was.
    sandbox.run("empty", &format!("{POLE}\n{WALL}\ncamera 0 16 0 0 16 -9\nsave range.ejecta"));
    let mut command = script(sandbox);
    command.args(["run", env!("CARGO_BIN_EXE_ejecta")]);
    let mut program =
        monado.desktop.start_by(command, "range.ejecta --vr --view normals --mute --record take.txt");
    let window = monado.desktop.wait_for_title(&mut program, "^range.ejecta - Ejecta$");
    monado.desktop.xdotool(&format!("windowmove --sync {window} 1000 0"));

    let [[left, left_foot], [right, _]] = wait_for("the pole in both eyes", || monado.pole());
    let focal = EYE_SIZE[0] as f32 / 2.0 / (FIELD_OF_VIEW / 2.0).to_radians().tan();
    let parallax = focal * EYE_DISTANCE / POLE_DISTANCE;
    assert!((left.x - right.x - parallax).abs() <= 1.0, "{left} and {right}, not {parallax} apart");
    assert!((left.x - left_foot.x).abs() <= 1.0);

    // The compositor can turn an old frame by itself, but not move it. So a step back tells the new frames from the old.
    monado.pose(25.0, POLE_DISTANCE, 0.0);
    let has_stepped_back =
        |[left, right]: &[[Vec2; 2]; 2]| (left[0].x - right[0].x - parallax / 2.0).abs() <= 1.5;
    for [top, foot] in wait_for("half of the parallax", || monado.pole().filter(has_stepped_back)) {
        let lean_to_the_left = (foot.x - top.x).atan2(foot.y - top.y).to_degrees();
        assert!((lean_to_the_left - 25.0).abs() < 1.0, "{lean_to_the_left}");
    }

    monado.pose(25.0, POLE_DISTANCE, 1.0);
    monado.desktop.wait_for_title(&mut program, r"^range.ejecta\* - Ejecta$");
    monado.service.child().kill().unwrap();
    monado.desktop.focus(&window);
    // Frames go on in the window.
    monado.desktop.xdotool("key ctrl+s");
    monado.desktop.wait_for_title(&mut program, "^range.ejecta - Ejecta$");
    monado.desktop.xdotool("key ctrl+q");
    let (run, sandbox) = (program.finish(), &monado.desktop.sandbox);
    assert!(run.stderr.contains("the headset is lost"), "{}", run.stderr);
    assert_eq!(sandbox.json("run range.ejecta take.txt")["hash"], run.object()["hash"]);

    let [x, y, z] = AIMED_AT.floor().to_array();
    let probe = format!(
        "report\nbox {x} {y} {z} {x} {y} {z} air\nreport\nbox {x} 0 -40 69 50 {} air\nreport",
        z - 8.0
    );
    let [whole, less_spot, less_rest] = sandbox.run("range-2.ejecta", &probe).try_into().unwrap();
    assert_eq!(whole["voxels"], less_spot["voxels"], "the voxel that the hand pointed at is gone");
    assert_eq!(
        number(&less_spot, "voxels") - number(&less_rest, "voxels"),
        10 * 51 * 53,
        "the rest of the wall is whole"
    );
}

#[test]
fn without_a_runtime_vr_says_what_to_install() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command();
    command.args(["tower", "--vr"]).env("XR_RUNTIME_JSON", sandbox.path("no-such-runtime.json"));
    Run::of(&mut command).refused(1, &["OpenXR runtime", "Install", "SteamVR"]);
}
