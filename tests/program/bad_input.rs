//! Each mistake gets one clear message and its exit status, and loses nothing.

#[cfg(target_os = "linux")]
use crate::harness::Run;
use crate::harness::Sandbox;

#[test]
fn bad_usage_exits_with_2_and_names_the_value() {
    let sandbox = Sandbox::new();
    for (line, words) in [
        ("info nowhere", &["nowhere", "terrain"][..]),
        ("nowhere", &["nowhere", "terrain"]),
        ("inf castle", &["`inf` is not a command", "info"]),
        ("--json info castle", &["flags come after the command"]),
        ("info terrain:5000", &["5000"]),
        ("info sphere:15", &["15", "even"]),
        ("info random:8:101", &["101"]),
        ("info", &["SCENE"]),
        ("info empty --workers 0", &["--workers"]),
        ("info empty --material 8b5a2=wood", &["8b5a2"]),
        ("info empty --material 8b5a2b=cheese", &["cheese"]),
        ("mesh empty --isolate 48", &["48", "power of two"]),
        ("mesh empty --mode fast", &["fast", "greedy"]),
        ("render empty out.png --size 0x10", &["0x10"]),
        ("render empty out.png --size 100000x100000", &["100000"]),
        ("render empty out.png --camera 1,2,3", &["1,2,3", "six"]),
        ("render empty out.png --camera 1,2,NaN,0,0,0", &["NaN"]),
        ("render empty out.png --camera 1,2,3,1,2,3", &["1,2,3,1,2,3", "': the eye"]),
        ("render empty out.png --mode textured", &["textured"]),
        ("render empty out.jpg", &["out.jpg", ".png"]),
        ("convert empty out.obj", &["out.obj", ".glb"]),
        ("stress empty --frames 0", &["--frames"]),
        ("stress empty --radius 1025", &["1025"]),
        ("stress empty --tool spoon", &["spoon", "drill"]),
    ] {
        sandbox.shell(line).refused(2, words);
    }
    assert!(sandbox.list("").is_empty());
}

#[test]
fn a_missing_or_damaged_file_exits_with_1_and_is_named() {
    let sandbox = Sandbox::new();
    sandbox.shell("info missing.vox").refused(1, &["missing.vox"]);
    sandbox.shell("missing.vox").refused(1, &["missing.vox"]);
    sandbox.shell("run empty missing.txt").refused(1, &["missing.txt"]);
    std::fs::create_dir(sandbox.path("folder.vox")).unwrap();
    sandbox.shell("info folder.vox").refused(1, &["folder.vox"]);
    for name in ["whole.vox", "whole.ejecta"] {
        sandbox.shell(&format!("convert sphere:16 {name}")).succeeded();
        let whole = sandbox.read(name);
        for damaged in [&whole[..whole.len() / 2], b"", b"hello, world\n"] {
            sandbox.write("damaged.vox", damaged);
            sandbox.shell("info damaged.vox").refused(1, &["damaged.vox"]);
        }
    }
}

#[test]
fn a_wrong_line_is_named_before_any_of_the_script_runs() {
    let sandbox = Sandbox::new();
    for (line, word) in [
        ("explode 1 2 3", "explode"),
        ("ball 1 2 3", "ball"),
        ("ball 1 2 3 4 cheese", "cheese"),
        ("ball 1 2 3 1025 stone", "1025"),
        ("ball 1.5 2 3 4 stone", "1.5"),
        ("box 0 0 0 5000 1 1 stone", "side"),
        ("shoot drill 0 0 0 0 0 0", "direction"),
        ("shoot drill 0 0 inf 1 0 0", "inf"),
        ("camera 0 0 0 nan 0 0", "nan"),
        ("step -1", "-1"),
        ("rewind 601", "601"),
        ("stamp missing.vox 0 0 0", "missing.vox"),
        ("preview nowhere 0 0 0", "nowhere"),
        ("stamp later.vox 0 0 0\nsave later.vox", "later.vox"),
        ("stamp tower 0 2000000000 0", "2000000000"),
        ("stamp out.glb 0 0 0", "no file out.glb"),
        ("save out.obj", "out.obj"),
        ("save nowhere/out.vox", "nowhere"),
        ("screenshot out.jpg", "out.jpg"),
    ] {
        sandbox.write("script.txt", format!("report\nsave first.vox\n\n{line}\n"));
        sandbox.shell("run empty script.txt").refused(1, &["script.txt", "line 4", word]);
    }
    assert_eq!(sandbox.list(""), ["script.txt"]);
}

#[test]
fn a_scene_that_takes_the_place_of_the_recording_is_not_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("art.vox", "precious");
    sandbox.shell("--record art.vox").refused(2, &["--record", "art.vox"]);
    assert_eq!(sandbox.read("art.vox"), b"precious");
}

#[test]
fn a_read_only_file_is_refused_before_the_work_that_would_be_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("script.txt", "report\nsave kept.vox");
    for (name, line) in [("kept.vox", "run empty script.txt"), ("kept.txt", "empty --json --record kept.txt")]
    {
        sandbox.write(name, "precious");
        let mut permissions = sandbox.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(sandbox.path(name), permissions).unwrap();
        sandbox.shell(line).refused(1, &[name, "read-only"]);
    }
    assert_eq!(sandbox.list(""), ["kept.txt", "kept.vox", "script.txt"]);
}

#[test]
fn flags_that_a_wrapper_adds_to_every_command_are_taken_even_twice() {
    let sandbox = Sandbox::new();
    for command in ["info empty", "mesh empty", "convert empty a.vox"] {
        sandbox.json(&format!("{command} --no-lod --no-physics --workers 1 --workers 2 --json"));
    }
}

/// Only on Linux can the drivers be hidden.
#[cfg(target_os = "linux")]
#[test]
fn only_pictures_need_a_graphics_driver() {
    let sandbox = Sandbox::new();
    let without_driver = |line: &str| Run::of(sandbox.command_without_driver().args(line.split(' ')));
    sandbox.write("plain.txt", "blast 8 8 8 4\ncamera 0 0 0 1 1 1\nstep 2\npreview off\nsave a.glb\nreport");
    for line in ["run sphere:16 plain.txt", "info sphere:16", "mesh sphere:16", "convert sphere:16 b.vox"] {
        assert_eq!(without_driver(line).succeeded().stderr.matches("warning").count(), 0);
    }
    sandbox.write("picture.txt", "report\nscreenshot out.png");
    for line in ["render sphere:16 out.png", "run sphere:16 picture.txt", "stress sphere:16", "sphere:16"] {
        without_driver(line).refused(1, &["driver"]);
    }
}

#[test]
fn an_adapter_is_chosen_by_part_of_a_listed_name() {
    let sandbox = Sandbox::new();
    let listed = sandbox.shell("--adapter list --json").objects();
    assert_eq!(sandbox.shell("render --adapter list --json").objects(), listed);
    let name = listed[0]["name"].as_str().unwrap();
    sandbox
        .ejecta(&["render", "empty", "out.png", "--size", "8x8", "--adapter", &name[..4].to_uppercase()])
        .succeeded();
    sandbox.shell("render empty out.png --adapter abacus").refused(1, &["abacus"]);
}

#[test]
fn a_reader_that_has_gone_stops_neither_the_script_nor_the_help() {
    let sandbox = Sandbox::new();
    sandbox.write("script.txt", "report\nundo\nreport\nsave end.ejecta");
    for (line, status) in [("run empty script.txt", 0), ("--help", 0), ("info missing.vox", 1), ("info", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command();
        command.args(line.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
    assert!(sandbox.path("end.ejecta").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_written_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(Sandbox::new().command().args(["info", "empty"]).stdout(full)).refused(1, &["standard output"]);
}

#[test]
fn the_help_of_every_command_has_examples() {
    for command in ["", "run", "stress", "render", "info", "mesh", "convert"] {
        let run = Sandbox::new().shell(&format!("{command} --help"));
        let (_, examples) = run.succeeded().stdout.split_once("Examples:").expect(command);
        assert!(examples.contains(&format!("ejecta {command}")), "{examples}");
    }
}
