//! Workers on the host's own threads, and budgets that count jobs.

use std::thread;
use std::time::{Duration, Instant};

use ejecta_hull::{Hull, Mode, VolumeId};
use ejecta_octree::{Ball, Id, Model, Region};

use crate::plain::blank;

const WORLD: VolumeId = VolumeId::WORLD;

/// A floor of 4 × 4 meshes.
fn floor() -> Model {
    let mut model = blank();
    model.tree.fill(&Region::new([0; 3], [128, 8, 128]), Id::new(3));
    model
}

/// Carves the corner at which four of the floor's meshes meet.
fn shoot(hull: &mut Hull, model: &mut Model) {
    let changes = model.tree.fill(&Ball::new([64, 7, 64], 4), Id::EMPTY);
    hull.submit(WORLD, model, &changes);
}

fn assert_same_as_with_own_workers(hull: &Hull, model: &Model) {
    let mut own = Hull::new(2, Mode::Greedy);
    own.add_volume(WORLD, model);
    own.finish().unwrap();
    assert!(own.has_workers() && hull.is_idle() && hull.meshes(WORLD).eq(own.meshes(WORLD)));
}

#[test]
fn workers_on_the_hosts_threads_build_the_same_meshes_and_stop_with_the_hull() {
    let (mut model, mut hull) = (floor(), Hull::new(0, Mode::Greedy));
    let threads = [hull.add_worker(), hull.add_worker()].map(|worker| thread::spawn(|| worker.run()));
    hull.stream_volume(WORLD, &model, [0.0; 3]);
    shoot(&mut hull, &mut model);
    let start = Instant::now();
    while !hull.is_idle() {
        assert!(start.elapsed() < Duration::from_secs(60), "the workers built nothing");
        hull.poll_jobs(0).unwrap();
        thread::yield_now();
    }
    assert_same_as_with_own_workers(&hull, &model);
    drop(hull);
    threads.into_iter().for_each(|thread| thread.join().unwrap());
}

#[test]
fn when_its_last_worker_is_dropped_the_hull_builds_background_meshes_itself() {
    let (model, mut hull) = (floor(), Hull::new(0, Mode::Greedy));
    assert!(!hull.has_workers());
    let (first, last) = (hull.add_worker(), hull.add_worker());
    hull.stream_volume(WORLD, &model, [0.0; 3]);
    drop(first);
    hull.poll_jobs(usize::MAX).unwrap();
    assert!(hull.has_workers() && hull.backlog() == 16);

    drop(last);
    hull.poll(Duration::ZERO).unwrap();
    assert!(!hull.has_workers() && hull.backlog() == 15);
    hull.poll_jobs(usize::MAX).unwrap();
    assert_same_as_with_own_workers(&hull, &model);
}

#[test]
fn a_worker_that_is_never_run_holds_up_neither_finish_nor_drop() {
    let (model, mut hull) = (floor(), Hull::new(0, Mode::Greedy));
    let late = hull.add_worker();
    hull.stream_volume(WORLD, &model, [0.0; 3]);
    hull.finish().unwrap();
    assert_same_as_with_own_workers(&hull, &model);
    drop(hull);
    late.run();
}

#[test]
fn a_job_budget_is_spent_exactly_and_on_edits_first() {
    let (mut model, mut hull) = (floor(), Hull::new(0, Mode::Greedy));
    hull.stream_volume(WORLD, &model, [0.0; 3]);
    hull.poll_jobs(0).unwrap();
    assert_eq!(hull.backlog(), 16);

    shoot(&mut hull, &mut model);
    assert!(hull.poll_jobs(3).unwrap().is_empty());
    assert_eq!(hull.backlog(), 16);
    let batches = hull.poll_jobs(3).unwrap();
    assert!(batches[0].is_edit && batches[0].updates.len() == 4);
    assert_eq!(hull.backlog(), 14);

    for left in [9, 4, 0] {
        hull.poll_jobs(5).unwrap();
        assert_eq!(hull.backlog(), left);
    }
    assert_same_as_with_own_workers(&hull, &model);
}
