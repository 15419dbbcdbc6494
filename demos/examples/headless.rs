//! The whole loop of a game, with no window and no GPU: load, shoot, step, and receive triangles,
//! poses and events.
//!
//!     cargo run --release -p ejecta-demos --example headless [FILE.vox]

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use ejecta_formats::{file, vox};
use ejecta_hull::{Hull, MeshKey, Mode, Update, Vertex, VolumeId, vertices};
use ejecta_octree::Palette;
use ejecta_sim::{Command, Event, Settings, Snapshot, Tool, World};

/// Stands in for your renderer.
#[derive(Default)]
struct Stage {
    palettes: HashMap<VolumeId, Palette>,
    meshes: HashMap<MeshKey, Vec<Vertex>>,
    transforms: HashMap<VolumeId, [[f64; 4]; 4]>,
    /// The moment whose meshes the hull is building.
    building: Option<Snapshot>,
    /// The tick that the meshes and transforms show.
    shown_tick: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let model = match std::env::args_os().nth(1) {
        Some(path) => vox::read(&file::read(path.as_ref())?, &[])?.model,
        None => ejecta_scenes::tower().model,
    };
    let bounds = model.tree.bounding_box().ok_or("the model has no voxels")?;
    let mut world = World::new(model, Settings::default())?;
    let (mut hull, mut stage) = (Hull::new(2, Mode::Greedy), Stage::default());
    hull.add_volume(VolumeId::WORLD, world.model());

    // Rake the foot of the model with rockets, one a frame, and go on until all lies still.
    let mut lanes = (bounds.min[0]..bounds.max[0]).step_by(3);
    let (mut broken_off, mut hardest, mut last_change) = (0, 0.0_f32, 0);
    while lanes.len() > 0 || !world.is_settled() || stage.shown_tick < last_change {
        if let Some(x) = lanes.next() {
            let origin = [x, bounds.min[1] + 16, bounds.max[2] + 50].map(f64::from);
            let shot = Command::Shoot { tool: Tool::Rocket, origin, direction: [0.0, 0.0, -1.0], radius: 24 };
            for (material, voxels) in world.apply(&shot)?.removed.iter() {
                println!("the shot at x = {x} took {voxels} voxels of {material}");
            }
        }
        last_change = if world.is_settled() { last_change } else { world.tick() + 1 };
        world.apply(&Command::Step(1))?;
        for event in world.take_events() {
            match event {
                Event::BodyMade { .. } | Event::BodySplit { .. } => broken_off += 1,
                Event::Impact { energy, .. } => hardest = hardest.max(energy),
                _ => {}
            }
        }
        show(&mut world, &mut hull, &mut stage)?;
    }

    let triangles = stage.meshes.values().map(Vec::len).sum::<usize>() / 3;
    println!("{broken_off} pieces broke off, and the hardest impact had {:.0} kJ", hardest / 1000.0);
    println!("after {} ticks: {triangles} triangles, {} bodies", world.tick(), stage.transforms.len());
    Ok(())
}

/// Brings the stage up to date. Each body is a volume, named after its ID.
fn show(world: &mut World, hull: &mut Hull, stage: &mut Stage) -> Result<(), Box<dyn Error>> {
    // Changes gather in the world while the hull is busy, so that what it delivers is always of one known moment.
    if stage.building.is_none() {
        hull.submit_all(world.take_changes().volumes(world));
        stage.building = Some(world.snapshot());
    }
    for update in hull.poll(Duration::from_millis(2))?.into_iter().flat_map(|batch| batch.updates) {
        match update {
            Update::Volume(volume, palette) => drop(stage.palettes.insert(volume, palette)),
            Update::Mesh(key, mesh) => {
                stage.meshes.insert(key, vertices(&mesh, key, &stage.palettes[&key.volume]));
            }
            Update::RemoveMesh(key) => drop(stage.meshes.remove(&key)),
            Update::Cleared(volume) => stage.meshes.retain(|key, _| key.volume != volume),
            Update::RemoveVolume(volume) => {
                stage.meshes.retain(|key, _| key.volume != volume);
                stage.palettes.remove(&volume);
            }
            _ => {}
        }
    }
    if let Some(built) = stage.building.take_if(|_| !hull.has_pending_edits()) {
        stage.shown_tick = built.tick();
        stage.transforms = built.bodies().map(|body| (body.id().into(), body.pose().matrix())).collect();
    }
    // Every body that is placed has its meshes, and every mesh but the standing world's has its place.
    assert!(stage.transforms.keys().all(|volume| stage.palettes.contains_key(volume)));
    assert!(
        stage
            .meshes
            .keys()
            .all(|key| key.volume == VolumeId::WORLD || stage.transforms.contains_key(&key.volume))
    );
    Ok(())
}
