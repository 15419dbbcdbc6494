//! Shots, blasts and bombs.

use ejecta_octree::{Direction, Material};
use ejecta_sim::{Command, Event, MAX_SCORCHES, Tool, World};

use crate::reference::voxels_of;
use crate::yard::{Act, empty_world, entry};

const DOWN: [f64; 3] = [0.0, -1.0, 0.0];

fn block_of(material: Material) -> World {
    let mut world = empty_world();
    world.build([-24, 0, -24], [24, 40, 24], material);
    world
}

#[test]
fn a_drill_leaves_a_clean_ball_around_the_voxel_that_it_strikes() {
    let (mut drilled, mut carved) = (block_of(Material::Metal), block_of(Material::Metal));
    let outcome = drilled.shoot(Tool::Drill, [3.5, 60.0, -2.5], [0.0, -1e-300, 0.0], 4);
    carved.run(Command::Ball { centre: [3, 40, -3], radius: 4, fill: None });
    assert_eq!(drilled.content_hash(), carved.content_hash());

    let hit = outcome.hit.unwrap();
    assert_eq!((hit.body, hit.voxel, hit.entry), (None, [3, 40, -3], entry(Material::Metal)));
    assert_eq!((hit.face, hit.distance, hit.point), (Some(Direction::PosY), 19.0, [3.5, 41.0, -2.5]));
    assert_eq!(outcome.removed.iter().collect::<Vec<_>>(), [(Material::Metal, 153)]);
}

#[test]
fn a_miss_does_nothing_but_is_an_edit() {
    let mut world = block_of(Material::Wood);
    world.take_changes();
    assert_eq!(world.shoot(Tool::Rocket, [30.0, 60.0, 0.0], DOWN, 16).hit, None);
    assert!(world.take_changes().is_empty() && world.take_events().is_empty());
    assert_eq!(world.edit_count(), 2);
}

#[test]
fn no_weapon_harms_bedrock_or_remeshes_it() {
    let mut world = block_of(Material::Bedrock);
    let hash = world.content_hash();
    world.take_changes();
    for &tool in Tool::ALL {
        assert!(world.shoot(tool, [0.0, 60.0, 0.0], DOWN, 12).hit.is_some());
    }
    world.run(Command::Blast { centre: [0, 20, 0], radius: 100 });
    world.run(Command::Throw { origin: [0.0, 60.0, 0.0], velocity: [0.0; 3] });
    world.settle(2);
    assert!(world.content_hash() == hash && world.take_changes().is_empty() && world.scorches().is_empty());
}

#[test]
fn a_blast_takes_more_of_soft_materials_and_nothing_beyond_its_radius() {
    use Material::{Bedrock, Brick, Concrete, Dirt, Glass, Metal, Stone, Wood};
    let taken = [Glass, Dirt, Wood, Brick, Stone, Concrete, Metal, Bedrock].map(|material| {
        let mut world = block_of(material);
        let mut gone = voxels_of(world.model());
        world.run(Command::Blast { centre: [0, 20, 0], radius: 14 });
        gone.retain(|&voxel, _| world.voxel(voxel).is_none());
        assert!(gone.keys().all(|[x, y, z]| x * x + (y - 20) * (y - 20) + z * z <= 14 * 14));
        gone.len()
    });
    assert!(taken.is_sorted_by(|softer, harder| softer > harder), "{taken:?}");
    assert!(taken[Material::Metal.index()] * 20 < taken[Material::Wood.index()], "{taken:?}");
}

#[test]
fn a_crater_is_ragged() {
    let mut world = block_of(Material::Dirt);
    let before = voxels_of(world.model());
    world.run(Command::Blast { centre: [0, 20, 0], radius: 16 });
    let distances = |solid: bool| {
        let voxels = before.keys().filter(|&&voxel| world.voxel(voxel).is_some() == solid);
        voxels.map(|[x, y, z]| f64::from(x * x + (y - 20) * (y - 20) + z * z).sqrt()).collect::<Vec<_>>()
    };
    let nearest_left = distances(true).into_iter().fold(f64::MAX, f64::min);
    let farthest_taken = distances(false).into_iter().fold(0.0, f64::max);
    assert!(farthest_taken > nearest_left + 2.0, "{nearest_left} to {farthest_taken}");
}

#[test]
fn a_rocket_throws_chunks_and_chips_and_leaves_a_scorch_mark() {
    let mut world = block_of(Material::Brick);
    let total = world.all_voxels();
    let removed = world.shoot(Tool::Rocket, [0.5, 60.0, 0.5], DOWN, 16).removed.total();
    assert_eq!(world.all_voxels(), total);
    assert!(world.bodies().len() >= 3 && world.bodies().all(|body| body.velocity()[1] > 0.0));
    assert_eq!(world.scorches()[0].centre, [0.5, 40.5, 0.5]);

    let events = world.take_events();
    assert!(
        matches!(events[0], Event::Explosion { centre: [0.5, 40.5, 0.5], radius: 16.0, .. }),
        "{events:?}"
    );
    let chips = events.iter().map(|event| if let Event::Chips { voxels, .. } = event { *voxels } else { 0 });
    assert_eq!(chips.sum::<u64>(), removed);
}

#[test]
fn only_the_latest_scorch_marks_are_kept() {
    let mut world = empty_world();
    world.build([0, 0, 0], [999, 3, 3], Material::Wood);
    for x in 0..100 {
        world.run(Command::Blast { centre: [10 * x, 3, 0], radius: 2 });
    }
    assert_eq!(world.scorches().len(), MAX_SCORCHES);
    assert_eq!(world.scorches()[MAX_SCORCHES - 1].centre[0], 990.5);
}

#[test]
fn a_blast_throws_light_bodies_faster_than_heavy_ones() {
    let mut world = empty_world();
    world.drop_box([20, 1, 0], [25, 6, 5], Material::Wood);
    world.drop_box([-25, 1, 0], [-20, 6, 5], Material::Metal);
    world.settle(2);
    world.run(Command::Blast { centre: [0, 1, 2], radius: 18 });
    let speeds: Vec<_> = world.bodies().map(|body| body.velocity()[0]).collect();
    assert!(speeds[1] < 0.0 && speeds[0] > -3.0 * speeds[1], "{speeds:?}");
}

#[test]
fn a_shot_strikes_a_body_where_it_lies_and_can_split_it() {
    let mut world = empty_world();
    world.drop_box([0, 30, 0], [59, 32, 2], Material::Metal);
    world.settle(4);
    let (id, middle) = (world.only_body().id(), world.only_body().centre_of_mass());
    world.take_changes();
    world.take_events();

    let hit = world.shoot(Tool::Drill, [middle[0], 50.0, middle[2]], DOWN, 4).hit.unwrap();
    assert!(hit.body == Some(id) && hit.voxel[1] >= 30 && (hit.point[1] - 3.0).abs() < 0.1, "{hit:?}");
    let changes = world.take_changes();
    assert_eq!((changes.changed[0].0, changes.added.len(), world.bodies().len()), (id, 1, 2));
    let is_the_split = |event| matches!(event, Event::BodySplit { body, piece, .. } if (body, piece) == (id, changes.added[0]));
    assert!(world.take_events().into_iter().any(is_the_split));
}

#[test]
fn a_bomb_flies_a_parabola_and_explodes_on_the_first_thing_that_it_meets() {
    let mut world = empty_world();
    world.build([100, 0, -30], [100, 80, 30], Material::Brick);
    world.run(Command::Throw { origin: [0.0, 20.0, 0.0], velocity: [100.0, 60.0, 0.0] });
    world.run(Command::Step(30));
    let [x, y, _] = world.bombs()[0].position;
    assert!((x - 50.0).abs() < 0.01 && (y - (20.0 + 30.0 - 98.1 / 8.0)).abs() < 0.01);
    assert!(world.run(Command::Step(32)).removed.get(Material::Brick) > 100);
    assert!(world.bombs().is_empty() && world.voxel([100, 31, 0]).is_none());
}

#[test]
fn a_bomb_explodes_on_the_ground_and_one_that_meets_nothing_runs_out() {
    let mut world = empty_world();
    world.run(Command::Throw { origin: [0.0, 5.0, 0.0], velocity: [0.0, -1e6, 0.0] });
    world.run(Command::Throw { origin: [0.0, 5.0, 0.0], velocity: [0.0, 1e6, 0.0] });
    world.run(Command::Step(1));
    assert!(matches!(
        world.take_events()[..],
        [Event::Explosion { centre: [0.0, 0.0, 0.0], radius: 20.0, .. }]
    ));
    world.settle(21);
}
