//! Orders of events that real workers produce only by chance. Here the test plays the workers.

use ejecta_octree::{Ball, Entry, Id, Material, Region};

use super::*;
use crate::pool::Queue;
use crate::{Options, build};

const WORLD: VolumeId = VolumeId::WORLD;

fn block(side: i32) -> Model {
    let mut model = Model::default();
    let stone = model.palette.add(Entry::new([9; 3], Material::Stone)).unwrap();
    model.tree.fill(&Region::new([0; 3], [side, 40, side]), stone);
    model
}

fn shoot(hull: &mut Hull, model: &mut Model, centre: [i32; 3]) {
    let changes = model.tree.fill(&Ball::new(centre, 6), Id::EMPTY);
    hull.submit(WORLD, model, &changes);
}

fn assert_fresh(hull: &Hull, model: &Model) {
    let live: Vec<_> = hull.meshes(WORLD).map(|(cell, mesh)| (cell, Mesh::clone(mesh))).collect();
    assert!(live == build(model, Options::default(), 1));
}

fn deliver(queue: &Queue, job: Job) {
    queue.result_sender.send(job.run(&mut Mesher::new())).ok().unwrap();
}

/// A hull without workers whose streamed world has been announced, with no mesh built yet.
fn loading(model: &Model, near: [f32; 3]) -> Hull {
    let mut hull = Hull::new(0, Mode::Greedy);
    hull.stream_volume(WORLD, model, near);
    hull.build_edits(&mut Budget::Unlimited, &mut Vec::new()).unwrap();
    hull
}

#[test]
fn while_one_worker_is_slow_nothing_of_the_edit_is_shown() {
    let (mut model, mut hull) = (block(64), Hull::new(0, Mode::Greedy));
    hull.add_volume(WORLD, &model);
    hull.finish().unwrap();
    let intact = model.clone();
    shoot(&mut hull, &mut model, [32, 36, 32]);
    hull.pending = hull.dispatch();
    let slow = hull.pool.edits.jobs.try_recv().ok().unwrap();
    let first_shot = model.clone();
    shoot(&mut hull, &mut model, [36, 32, 32]);
    for _ in 0..20 {
        assert!(hull.poll(Duration::ZERO).unwrap().is_empty());
    }
    assert_fresh(&hull, &intact);

    deliver(&hull.pool.edits, slow);
    assert_eq!(hull.poll(Duration::ZERO).unwrap()[0].updates.len(), 8);
    assert_fresh(&hull, &first_shot);
    hull.finish().unwrap();
    assert_fresh(&hull, &model);
}

#[test]
fn a_job_budget_does_not_wait_for_a_slow_worker() {
    let (model, mut hull) = (block(64), Hull::new(0, Mode::Greedy));
    hull.add_volume(WORLD, &model);
    assert!(hull.poll_jobs(0).unwrap().is_empty());
    let slow = hull.pool.edits.jobs.try_recv().ok().unwrap();
    assert!(hull.poll_jobs(usize::MAX).unwrap().is_empty());
    deliver(&hull.pool.edits, slow);
    assert_eq!(hull.poll_jobs(0).unwrap().len(), 1);
    assert_fresh(&hull, &model);
}

#[test]
fn a_result_that_arrives_after_a_newer_one_is_dropped() {
    let mut model = block(64);
    let mut hull = loading(&model, [0.0; 3]);
    let late: Vec<Job> = hull.pool.background.jobs.try_iter().collect();
    shoot(&mut hull, &mut model, [32, 36, 32]);
    hull.build_edits(&mut Budget::Unlimited, &mut Vec::new()).unwrap();
    late.into_iter().for_each(|job| deliver(&hull.pool.background, job));
    assert!(hull.finish().unwrap().is_empty());
    assert_fresh(&hull, &model);
}

#[test]
fn results_for_a_volume_that_has_been_replaced_are_dropped() {
    let mut hull = loading(&block(64), [0.0; 3]);
    hull.stream_volume(WORLD, &block(50), [0.0; 3]);
    hull.finish().unwrap();
    assert_fresh(&hull, &block(50));
}

#[test]
fn a_shot_into_a_world_that_is_still_loading_shows_first() {
    let mut model = block(512);
    let mut hull = loading(&model, [0.0; 3]);
    shoot(&mut hull, &mut model, [500, 39, 500]);
    let batches = hull.poll(Duration::ZERO).unwrap();
    assert!(
        batches[0].is_edit
            && matches!(batches[0].updates[..], [Update::Mesh(MeshKey { cell: [15, 1, 15], .. }, _)])
    );
    assert!(hull.backlog() > 500);
    hull.finish().unwrap();
    assert_fresh(&hull, &model);
}

#[test]
fn near_cells_are_loaded_first() {
    let hull = loading(&block(512), [300.0, 100.0, 10.0]);
    assert_eq!(hull.pool.background.jobs.try_recv().ok().unwrap().key.cell, [9, 1, 0]);
}

#[test]
fn a_worker_that_panics_gives_an_error_and_no_hang() {
    let mut hull = Hull::new(2, Mode::Greedy);
    let (key, settings) = (
        MeshKey { volume: WORLD, level: 0, cell: [1, 2, 3] },
        MeshSettings::new(Mode::Greedy, &block(1).palette),
    );
    hull.pool.background.push(Job { key, generation: 0, settings, work: Work::Panic });
    hull.backlog += 1;
    let built = hull.pool.background.results.recv().ok().unwrap();
    hull.pool.background.result_sender.send(built).ok().unwrap();
    assert_eq!(
        hull.finish().unwrap_err().to_string(),
        "building the mesh at [32, 64, 96] failed: on purpose"
    );
    assert!(hull.poll(Duration::ZERO).is_err());
}
