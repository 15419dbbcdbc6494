//! How many awake bodies a millisecond moves in a dense heap: convex hulls, beside the shapes that rapier offers.
//!
//! All three start from the same bodies, poses and velocities, with the same step, friction and solver iterations. Our
//! time is that of whole ticks, with fracture, sleep and history. The peers' is that of rapier's step alone.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use ejecta_octree::{Model, Region};
use ejecta_sim::{Command, State, TICKS_PER_SECOND, World};
use glam::{IVec3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};

use crate::row::{Row, Target, Unit};
use crate::timing::{race, timed};
use crate::workload::Workload;
use crate::{Bench, ensemble};

/// By this tick of its fall a building is a heap, and still all awake.
const HEAP_TICK: u32 = 4 * TICKS_PER_SECOND;
/// These make the colliders and their first contacts, and are not timed.
const WARM_UP_TICKS: usize = 3;
const TIMED_TICKS: usize = 30;

/// A shape for these voxels, about the origin.
type Shaper = fn(&BTreeSet<[i32; 3]>) -> SharedShape;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for building in [Workload::scene("castle")?].iter().chain(&bench.files) {
        let heap = ensemble::falling(building, HEAP_TICK)?;
        let (awake, state) = (heap.counters().awake_bodies, heap.state());
        let [hulls, cuboids, voxels] = race(
            bench.rounds.min(3),
            [&mut || ours(&state), &mut || Ok(peer(&heap, cuboids)), &mut || Ok(peer(&heap, voxels))],
        )?;
        let work = format!("tick per body, heap of {awake}: {}", building.name);
        let row = || Row::new(work.clone(), Unit::Seconds, hulls);
        rows.push(row().beside("cuboid compounds", cuboids).target(Target::TimesBetter(3.0)));
        rows.push(row().beside("rapier's Voxels", voxels).target(Target::TimesBetter(20.0)));
    }
    Ok(rows)
}

/// The seconds for each awake body and tick.
fn ours(heap: &State) -> Result<f64> {
    let (mut world, mut seconds, mut moved) = (World::from_state(heap.clone())?, 0.0, 0);
    world.apply(&Command::Step(WARM_UP_TICKS as u32))?;
    for _ in 0..TIMED_TICKS {
        moved += world.counters().awake_bodies;
        let (time, outcome) = timed(|| world.apply(&Command::Step(1)));
        seconds += outcome.map(|_| time)?;
    }
    ensure!(moved > 0, "nothing falls when the ground floor is cleared");
    Ok(seconds / moved as f64)
}

/// The same in plain rapier. What stands is cuboids, as it is for us.
fn peer(heap: &World, shape: Shaper) -> f64 {
    let mut engine = PhysicsWorld::new();
    engine.gravity = Vec3::NEG_Y * heap.settings().gravity / heap.settings().voxel_size;
    let parameters = &mut engine.integration_parameters;
    (parameters.length_unit, parameters.num_solver_iterations, parameters.max_ccd_substeps) = (10.0, 2, 0);
    let collider = |shape| ColliderBuilder::new(shape).friction(0.7);
    // Rapier's `Voxels` cannot meet a half-space.
    let ground = collider(SharedShape::cuboid(1000.0, 10.0, 1000.0)).translation(Vec3::NEG_Y * 10.0);
    engine.insert_collider(ground, None);
    for (pose, part) in boxes(&voxels_of(heap.model(), [0; 3])) {
        engine.insert_collider(collider(part).position(pose), None);
    }
    for body in heap.bodies() {
        let pose = body.pose();
        let rigid = if body.is_awake() { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() }
            .pose(Pose::from_parts(pose.position.into(), Quat::from_array(pose.rotation)))
            .linvel(body.velocity().into())
            .angvel(body.angular_velocity().into())
            .can_sleep(false);
        let handle = engine.insert_body(rigid);
        let shape = shape(&voxels_of(body.model(), pose.pivot));
        engine.insert_collider(collider(shape).mass(body.mass() as f32), Some(handle));
    }
    (0..WARM_UP_TICKS).for_each(|_| engine.step());
    let (seconds, ()) = timed(|| (0..TIMED_TICKS).for_each(|_| engine.step()));
    seconds / (TIMED_TICKS * heap.counters().awake_bodies) as f64
}

fn voxels_of(model: &Model, origin: [i32; 3]) -> BTreeSet<[i32; 3]> {
    let all = model.tree.bounding_box().into_iter().flat_map(Region::points);
    let solid = all.filter(|&voxel| model.tree.get(voxel).is_solid());
    solid.map(|voxel| (IVec3::from(voxel) - IVec3::from(origin)).into()).collect()
}

fn voxels(voxels: &BTreeSet<[i32; 3]>) -> SharedShape {
    SharedShape::voxels(Vec3::ONE, &voxels.iter().copied().map(IVec3::from).collect::<Vec<_>>())
}

fn cuboids(voxels: &BTreeSet<[i32; 3]>) -> SharedShape {
    SharedShape::compound(boxes(voxels))
}

/// Few boxes that cover the voxels: each grows along one axis after another, as far as it can.
fn boxes(voxels: &BTreeSet<[i32; 3]>) -> Vec<(Pose, SharedShape)> {
    let (mut left, mut boxes) = (voxels.clone(), Vec::new());
    while let Some(&first) = left.first() {
        let mut grown = Region::between(first, first);
        for axis in [2, 0, 1] {
            let beyond = |mut layer: Region| {
                (layer.min[axis], layer.max[axis]) = (layer.max[axis], layer.max[axis] + 1);
                layer.points()
            };
            while beyond(grown).all(|voxel| left.contains(&voxel)) {
                grown.max[axis] += 1;
            }
        }
        grown.points().for_each(|voxel| _ = left.remove(&voxel));
        let half = IVec3::from(grown.size()).as_vec3() / 2.0;
        let centre = IVec3::from(grown.min).as_vec3() + half;
        boxes.push((Pose::from_translation(centre), SharedShape::cuboid(half.x, half.y, half.z)));
    }
    boxes
}
