//! A small game with no window: throw a crate onto a cart, and drive the cart through a door.
//!
//!     cargo run --release -p ejecta-demos --example courier

use std::error::Error;

use ejecta_formats::save::{self, Save};
use ejecta_octree::{Entry, Material, Model};
use ejecta_sim::{BodyId, Command, Drive, Event, JointKind, Pose, Protection, Settings, World};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let mut settings = Settings::default();
    // The cart is a sledge, on runners of slippery metal.
    settings.materials[Material::Metal].friction = 0.1;
    let mut world = World::new(Model::default(), settings)?;

    // A wall across x = 80, with a door that turns on its left post.
    build(&mut world, [[80, 0, -40], [83, 39, 39]], Some(Material::Brick))?;
    build(&mut world, [[80, 0, -14], [83, 29, 13]], None)?;
    let door = make_body(&mut world, [[81, 1, -14], [81, 28, 12]], Material::Wood)?;
    for y in [4, 25] {
        let kind = JointKind::Hinge { axis: [0.0, 1.0, 0.0], limits: Some([-110.0, 110.0]) };
        world.apply(&Command::Join { voxels: [[81, y, -15], [81, y, -14]], kind, strength: None })?;
    }
    // The cart is an open box, which nothing may harm.
    build(&mut world, [[20, 0, -9], [43, 7, 8]], Some(Material::Metal))?;
    build(&mut world, [[21, 1, -8], [42, 7, 7]], None)?;
    let cart = world.apply(&Command::Loosen { corners: [[20, 0, -9], [43, 7, 8]] })?.bodies[0];
    world.apply(&Command::Protect { body: cart, protection: Protection::ALL })?;
    let parcel = make_body(&mut world, [[-23, 0, -3], [-18, 5, 2]], Material::Wood)?;
    let edits = world.edit_count();

    // Pick the parcel up, and lob it.
    world.apply(&Command::Grab { origin: [-20.0, 30.0, 0.0], direction: [0.0, -1.0, 0.0] })?;
    world.apply(&Command::Carry([-20.0, 20.0, 0.0]))?;
    world.apply(&Command::Step(60))?;
    world.apply(&Command::Release(Some([50.0, 35.0, 0.0])))?;
    world.apply(&Command::Step(120))?;
    report_impacts(&mut world, parcel, "parcel");

    // Each tick, ask the cart to be a little farther on. With no force along y, it stays on the ground.
    let start = world.body(cart).ok_or("the cart is gone")?.pose();
    for tick in 1..=300 {
        let [x, y, z] = start.position;
        let target = Pose { position: [x + 0.4 * tick as f32, y, z], ..start };
        world.apply(&Command::Drive {
            body: cart,
            drive: Some(Drive::bounded(target, [4e4, 0.0, 4e4], [0.0, 1e5, 0.0])),
        })?;
        world.apply(&Command::Step(1))?;
    }
    report_impacts(&mut world, door, "door");

    let is_delivered =
        world.bodies_in([100.0, 0.0, -40.0], [200.0, 40.0, 40.0]).any(|body| body.id() == parcel);
    assert!(is_delivered, "the parcel is not in the yard");
    assert_eq!(world.edit_count(), edits, "carrying and driving leave nothing to undo");

    // The score goes into the save with the world.
    let (mut game, mut bytes) = (Save::new(world.state()), Vec::new());
    game.game_data = b"parcels delivered: 1".to_vec();
    save::write(&mut bytes, &game)?;
    println!("{}", String::from_utf8(save::read(&bytes)?.game_data)?);
    Ok(())
}

fn build(world: &mut World, corners: [[i32; 3]; 2], material: Option<Material>) -> Outcome<()> {
    let fill = material.map(|material| Entry::new(material.default_colour(), material));
    Ok(world.apply(&Command::Box { corners, fill }).map(drop)?)
}

fn make_body(world: &mut World, corners: [[i32; 3]; 2], material: Material) -> Outcome<BodyId> {
    build(world, corners, Some(material))?;
    Ok(world.apply(&Command::Loosen { corners })?.bodies[0])
}

/// Where a game would play a sound.
fn report_impacts(world: &mut World, of: BodyId, name: &str) {
    for event in world.take_events() {
        if let Event::Impact { body, other, materials: [first, second], speed, .. } = event
            && (body == of || other == Some(of))
        {
            println!("the {name} bangs: {first} on {second}, at {:.1} m/s", speed / 10.0);
        }
    }
}

#[test]
fn the_parcel_is_delivered() {
    main().unwrap();
}
