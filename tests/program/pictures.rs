//! `render`, `screenshot`, `--film` and the demo that plays when there is no display.

use glam::{DVec3, IVec3};

use crate::dense::Dense;
use crate::harness::{Picture, Sandbox, number};

const SIZE: [u32; 2] = [160, 100];
const EYE: DVec3 = DVec3::new(41.3, 52.7, 60.1);
const TARGET: DVec3 = DVec3::new(0.4, 14.2, -0.3);

/// The colour that the `normals` view has at a point of the picture, in pixels from its top left.
fn traced(dense: &Dense, x: f64, y: f64) -> [u8; 3] {
    let forward = (TARGET - EYE).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let [width, height] = SIZE.map(f64::from);
    let offset = (right * (x - width / 2.0) + right.cross(forward) * (height / 2.0 - y)) / (height / 2.0);
    let Some((_, normal)) = dense.cast(EYE, forward + offset * 30f64.to_radians().tan()) else {
        return [0; 3];
    };
    let colour = if normal.element_sum() > 0 { normal } else { IVec3::ONE + normal };
    (colour * 255).as_u8vec3().to_array()
}

fn assert_matches_ray_cast(picture: &Picture, dense: &Dense) {
    assert!(picture.covered() > 1000);
    for (at, &pixel) in picture.pixels.iter().enumerate() {
        let (x, y) = (f64::from(at as u32 % SIZE[0]) + 0.5, f64::from(at as u32 / SIZE[0]) + 0.5);
        // An edge within a thirtieth of a pixel of the centre may fall on either side of it.
        let near = |dx: f64| [0.0, -0.03, 0.03].iter().any(|dy| traced(dense, x + dx, y + dy) == pixel);
        assert!([0.0, -0.03, 0.03].into_iter().any(near), "{pixel:?} at ({x}, {y})");
    }
}

#[test]
fn normals_pictures_agree_with_a_ray_cast_before_and_after_damage() {
    let (mut before, mut after) = (Dense::default(), Dense::default());
    let built = before.random_edits(1, 40);
    after.random_edits(1, 40);
    let damage = after.random_edits(2, 40);
    let camera = format!("camera {} {} {} {} {} {}", EYE.x, EYE.y, EYE.z, TARGET.x, TARGET.y, TARGET.z);
    let sandbox = Sandbox::new();
    let script = format!("{camera}\n{built}screenshot before.png\n{damage}screenshot after.png");
    sandbox.run("empty --no-physics --view normals --size 160x100", &script);
    assert_matches_ray_cast(&sandbox.picture("before.png"), &before);
    assert_matches_ray_cast(&sandbox.picture("after.png"), &after);
}

#[test]
fn render_has_the_whole_scene_in_frame_whatever_the_shape_of_the_picture() {
    let sandbox = Sandbox::new();
    for [width, height] in [[161, 60], [50, 131]] {
        sandbox
            .shell(&format!("render terrain:64 out.png --view normals --size {width}x{height}"))
            .succeeded();
        let picture = sandbox.picture("out.png");
        assert_eq!(picture.size, [width, height]);
        assert!(picture.covered() > 500);
        let on_border =
            |at: u32| [0, width - 1].contains(&(at % width)) || [0, height - 1].contains(&(at / width));
        assert!(
            (0..width * height).filter(|&at| on_border(at)).all(|at| picture.pixels[at as usize] == [0; 3])
        );
    }
}

#[test]
fn culling_does_not_change_the_picture() {
    let sandbox = Sandbox::new();
    for (file, flag) in [("culled.png", ""), ("all.png", "--no-cull")] {
        let camera = "--camera -20,120,-10.5,64,80,64";
        sandbox
            .shell(&format!("render terrain:128 {file} --view normals --size 160x90 {camera} {flag}"))
            .succeeded();
    }
    assert!(sandbox.picture("all.png").covered() > 2000);
    assert_eq!(sandbox.picture("culled.png").differences(&sandbox.picture("all.png")), 0);
}

#[test]
fn each_view_gives_a_picture_of_its_own() {
    let sandbox = Sandbox::new();
    let mut pictures = Vec::new();
    for view in ["shaded", "wireframe", "meshes", "nodes", "load", "normals"] {
        sandbox.shell(&format!("render tower out.png --size 96x64 --quality low --view {view}")).succeeded();
        let picture = sandbox.picture("out.png");
        assert!(!pictures.contains(&picture), "{view}");
        pictures.push(picture);
    }
}

#[test]
fn a_shot_uploads_only_the_meshes_that_it_touched() {
    let script =
        "screenshot a.png\nreport\nshoot drill 100.5 400 100.5 0 -1 0\nreport\nscreenshot b.png\nreport";
    let reports = Sandbox::new().run("terrain:256 --view normals --size 64x36 --no-lod", script);
    let [scene, shot, drawn] = [0, 1, 2].map(|at| number(&reports[at], "uploaded_bytes"));
    assert!(shot > scene && (shot - scene) * 20 < scene, "{scene}, then {shot}");
    assert_eq!(drawn, shot);
}

const FALL: &str =
    "box 0 0 0 1 20 1 stone\nbox -4 21 -4 5 28 5 metal\ncamera 30 25 40 0 15 0\nbox 0 1 0 1 20 1 air\n";

#[test]
fn a_film_has_thirty_frames_for_each_second_of_steps_and_changes_no_result() {
    let sandbox = Sandbox::new();
    let script = format!("{FALL}step 7\nstep 1\nstep 12\nreport");
    let filmed = sandbox.run("empty --film frames --view normals --size 64x48", &script);
    assert_eq!(filmed[0]["hash"], sandbox.run("empty", &script)[0]["hash"]);
    let names = sandbox.list("frames");
    assert_eq!(names.len(), 10, "{names:?}");
    let [first, last] = [0, 9].map(|at| sandbox.picture(&format!("frames/{}", names[at])));
    assert!(first.differences(&last) > 20);

    // A shorter film in the same folder leaves no frames of the longer one behind, and nothing else is touched.
    sandbox.write("frames/notes.txt", "mine");
    sandbox.run("empty --film frames --view normals --size 64x48", &format!("{FALL}step 4"));
    assert_eq!(sandbox.list("frames"), [&names[0], &names[1], "notes.txt"]);
}

#[test]
fn a_film_can_be_a_gif() {
    let sandbox = Sandbox::new();
    sandbox.run("empty --film clip.GIF --size 64x48 --quality low", &format!("{FALL}step 12"));
    let bytes = sandbox.read("clip.GIF");
    let decoder = gif::Decoder::new(bytes.as_slice()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (64, 48));
    assert_eq!(decoder.into_iter().map(Result::unwrap).count(), 6);
}

#[test]
fn slow_motion_draws_between_ticks_and_a_hold_moves_only_the_camera() {
    let sandbox = Sandbox::new();
    let script = format!(
        "{FALL}step 20\nspeed 0.02\nstep 1\nhold 0.5\ncamera 0 25 50 0 15 0 over 0.5\nhold 1\nreport\nscreenshot end.png"
    );
    let filmed = sandbox.run("empty --film frames --fps 6 --view normals --size 640x480", &script);
    assert_eq!(filmed[0]["hash"], sandbox.run("empty", &format!("{FALL}step 21\nreport"))[0]["hash"]);
    let frames: Vec<_> =
        sandbox.list("frames").iter().map(|name| sandbox.picture(&format!("frames/{name}"))).collect();
    let moves = frames.windows(2).map(|pair| if pair[0].differences(&pair[1]) > 0 { '#' } else { '.' });
    // Two frames at full speed, five of one tick, three frozen, three of the glide and three after it.
    assert_eq!(moves.collect::<String>(), "#######..####..");

    let cut =
        format!("{FALL}step 21\ncamera 0 25 50 0 15 0\nscreenshot cut.png\nfov 30\nscreenshot zoom.png");
    sandbox.run("empty --view normals --size 640x480", &cut);
    let [end, cut, zoom] = ["end.png", "cut.png", "zoom.png"].map(|name| sandbox.picture(name));
    assert_eq!([end.differences(&cut), frames[15].differences(&cut)], [0, 0]);
    assert!(zoom.covered() > 3 * cut.covered());
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_its_frames_whatever_its_size_and_name() {
    let sandbox = Sandbox::new();
    for name in ["-y.mp4", "pipe%d.WEBM"] {
        sandbox.run(
            &format!("empty --film={name} --fps 24 --size 65x49 --quality low"),
            &format!("{FALL}step 30"),
        );
        let entries = "-v error -select_streams v -count_frames -of csv=p=0 -show_entries stream=width,height,r_frame_rate,nb_read_frames";
        let probe =
            std::process::Command::new("ffprobe").args(entries.split(' ')).arg(sandbox.path(name)).output();
        assert_eq!(String::from_utf8(probe.unwrap().stdout).unwrap().trim(), "66,50,24/1,12");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_ffmpeg_is_named_and_leaves_the_old_video_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("clip.mp4", "old");
    sandbox.write("fall.txt", format!("{FALL}step 4"));
    let film = || {
        let arguments = "run empty fall.txt --film clip.mp4 --size 64x48 --quality low".split(' ');
        crate::harness::Run::of(sandbox.command().env("PATH", sandbox.path("")).args(arguments))
    };
    film().refused(1, &["ffmpeg", "PATH"]);
    // A shell fails on ffmpeg's arguments, and says so.
    std::os::unix::fs::symlink("/bin/sh", sandbox.path("ffmpeg")).unwrap();
    film().refused(1, &["ffmpeg failed"]);
    assert_eq!(sandbox.read("clip.mp4"), b"old");
}

/// Other systems always have a display.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_demo_plays_offscreen_and_its_recording_replays() {
    let sandbox = Sandbox::new();
    let run = sandbox.shell("tower --size 128x72 --quality low --json --record demo.txt");
    let report = run.object();
    assert!(number(&report, "removed_voxels") > 0);
    for words in ["no display", "before.png", "after.png"] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    let [before, after] = ["before", "after"].map(|when| sandbox.picture(&format!("ejecta-demo/{when}.png")));
    assert!(before.differences(&after) > 50);
    assert_eq!(sandbox.json("run tower demo.txt")["hash"], report["hash"]);
}

#[test]
fn every_draw_path_gives_the_same_picture_and_the_gpus_culls_less() {
    let sandbox = Sandbox::new();
    let [auto, gpu, software] = ["auto", "gpu", "software"].map(|path| {
        sandbox
            .json(&format!("render terrain:64 {path}.png --view normals --size 160x100 --draw-path {path}"));
        std::fs::read(sandbox.path(&format!("{path}.png"))).unwrap()
    });
    assert!(auto == gpu && gpu == software);
    let [gpu, software] = ["gpu", "software"].map(|path| {
        let results = sandbox
            .json(&format!("stress terrain:64 --shots 0 --frames 2 --size 160x100 --draw-path {path}"));
        assert_eq!(results["settings"]["draw_path"], path);
        results["intact"]["quads_drawn"].as_f64().unwrap()
    });
    assert!(gpu > software, "{gpu} and {software}");
}

/// The mean colour of the middle of a picture.
fn middle_of(sandbox: &Sandbox, name: &str) -> [u32; 3] {
    let file = std::io::BufReader::new(std::fs::File::open(sandbox.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    let at = |x: u32, y: u32| {
        (info.height / 2 + y) as usize * info.line_size
            + (info.width / 2 + x) as usize * info.color_type.samples()
    };
    [0, 1, 2].map(|channel| {
        (0..16).map(|index| u32::from(pixels[at(index % 4, index / 4) + channel])).sum::<u32>() / 16
    })
}

#[test]
fn soot_stays_on_a_piece_that_comes_loose_moves_with_it_and_is_saved() {
    let sandbox = Sandbox::new();
    let script = "camera 10 140 60 10 140 10\nbox 0 0 0 19 179 19 stone\nscreenshot clean.png\nblast 10 140 22 20\nstep 1500
        screenshot standing.png\nbox 0 0 0 19 99 19 air\nstep 60\nsave a.ejecta\npieces";
    let pieces = sandbox.run("empty --size 64x64 --no-collapse", script).remove(0);
    let pillar =
        pieces["pieces"].as_array().unwrap().iter().max_by_key(|piece| piece["voxels"].as_u64()).unwrap();
    let height = pillar["min"][1].as_f64().unwrap() + 40.0;
    assert!(height < 100.0);
    sandbox.run(
        "a.ejecta --size 64x64",
        &format!("camera 10 {height} 60 10 {height} 10\nscreenshot fallen.png"),
    );
    let [clean, standing, fallen] =
        ["clean.png", "standing.png", "fallen.png"].map(|name| middle_of(&sandbox, name)[1]);
    assert!(2 * standing < clean && standing.abs_diff(fallen) < 15, "{clean} {standing} {fallen}");
}

#[test]
fn water_is_seen_into_and_from_below_at_every_quality() {
    for quality in ["low", "medium"] {
        let sandbox = Sandbox::new();
        let script = "set water 40\ncamera 0 70 9 0 0 0\nscreenshot empty.png\nbox -20 0 -20 20 36 20 stone ffffff
            screenshot sunk.png\ncamera 50 20 0 50 90 1\nscreenshot up.png\ncamera 50 20 0 900 25 0\nscreenshot along.png";
        sandbox.run(&format!("empty --size 64x64 --quality {quality}"), script);
        let [empty, sunk, up, along] =
            ["empty", "sunk", "up", "along"].map(|it| middle_of(&sandbox, &format!("{it}.png")));
        assert!(sunk[1] > empty[1] + 30, "{quality}: {empty:?} {sunk:?}");
        assert!(along[2] > 2 * along[0] && up[1] > along[1] + 30, "{quality}: {up:?} {along:?}");
    }
}
