//! Undo, redo and rewind.

use crate::dense::Dense;
use crate::harness::{Sandbox, number};

#[test]
fn two_hundred_edits_with_physics_are_undone_and_redone_exactly() {
    let edits = Dense::default().random_edits(5, 200).replace('\n', "\nstep 1\n");
    let script =
        format!("report\n{edits}report\n{}report\n{}report", "undo\n".repeat(200), "redo\n".repeat(200));
    let reports = Sandbox::new().run("terrain:32", &script);
    assert!(number(&reports[1], "bodies") > 0);
    for key in ["hash", "faces", "quads", "bodies", "removed_voxels"] {
        assert_eq!(reports[2][key], reports[0][key], "{key}");
        assert_eq!(reports[3][key], reports[1][key], "{key}");
    }
}

#[test]
fn rewind_returns_to_an_earlier_tick() {
    let script =
        "box 0 0 0 5 80 5 metal\nbox 0 1 0 5 60 5 air\nstep 10\nreport\nstep 25\nreport\nrewind 25\nreport";
    let reports = Sandbox::new().run("empty", script);
    assert_ne!(reports[1]["hash"], reports[0]["hash"]);
    assert_eq!(reports[2]["hash"], reports[0]["hash"]);
}

#[test]
fn undo_with_nothing_to_undo_is_a_warning_that_names_the_line() {
    let run = Sandbox::new().play("sphere:8", "report\nundo\nreport");
    let reports = run.objects();
    assert_eq!(reports[0]["hash"], reports[1]["hash"]);
    assert!(["warning", "line 2", "undo"].iter().all(|word| run.stderr.contains(word)), "{}", run.stderr);
}

#[test]
fn an_edit_that_changed_nothing_is_still_a_step_of_undo() {
    let script = "ball 0 9 0 2 stone\nshoot drill 50 5 0 0 1 0\nundo\nreport\nundo\nreport";
    let reports = Sandbox::new().run("empty", script);
    assert_eq!([0, 1].map(|at| number(&reports[at], "voxels")), [33, 0]);
}
