//! The same physics for any size of voxel and any gravity.

use ejecta_octree::{Material, Model};
use ejecta_sim::{Command, Event, Settings, World};

use crate::reference::assert_above_ground;
use crate::yard::Act;

fn world_with(voxel_size: f32, gravity: f32) -> World {
    let mut settings = Settings::default();
    (settings.voxel_size, settings.gravity) = (voxel_size, gravity);
    World::new(Model::default(), settings).unwrap()
}

#[test]
fn a_body_sleeps_on_the_ground_and_never_in_free_fall() {
    let scales =
        [(0.1, 0.01), (0.1, 1.62), (0.1, 1000.0), (0.001, 9.81), (0.001, 1000.0), (1.0, 0.1), (100.0, 9.81)];
    for (voxel_size, gravity) in scales {
        let mut world = world_with(voxel_size, gravity);
        world.drop_box([0, 12, 0], [5, 17, 5], Material::Metal);
        world.settle(200);
        let bottom = world.only_body().bounds()[0][1];
        assert!(bottom.abs() < 0.3, "at {bottom} with {voxel_size} m and {gravity} m/s²");
    }
}

#[test]
fn without_gravity_a_body_drifts_on_if_it_was_pushed_and_sleeps_if_not() {
    for speed in [0.0, 0.05] {
        let mut world = world_with(0.1, 0.0);
        world.drop_box([0, 12, 0], [5, 17, 5], Material::Metal);
        let body = world.only_body();
        let impulse = [speed * body.mass(), 0.0, 0.0];
        world.run(Command::Push { body: body.id(), point: body.centre_of_mass(), impulse });
        world.run(Command::Step(60 * 60));
        assert_eq!(world.is_settled(), speed == 0.0);
        assert!((world.only_body().centre_of_mass()[0] - 3.0 - 60.0 * speed).abs() < 0.1);
    }
}

#[test]
fn a_brick_wall_breaks_at_the_same_speed_in_metres_a_second_at_any_scale() {
    for (voxel_size, gravity) in
        [(0.001, 9.81), (0.01, 9.81), (0.1, 9.81), (0.1, 1.62), (0.1, 30.0), (0.3, 9.81)]
    {
        let [gentle, hard] = [2.0, 12.0].map(|speed: f32| {
            let mut world = world_with(voxel_size, gravity);
            let height = (speed * speed / (2.0 * gravity) / voxel_size).ceil() as i32;
            world.drop_box([0, height, 0], [39, height + 39, 5], Material::Brick);
            world.run(Command::Step((60.0 * (speed / gravity + 0.5)) as u32));
            assert!(world.take_events().iter().any(|event| matches!(event, Event::Impact { .. })));
            assert_above_ground(&world);
            world.largest()
        });
        assert!(gentle == 9600 && hard < 8000, "{gentle} and {hard} with {voxel_size} m and {gravity} m/s²");
    }
}
