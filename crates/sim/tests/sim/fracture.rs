//! What breaks on an impact or under a weight, and what does not.

use ejecta_octree::{Material, Model};
use ejecta_sim::{Command, Event, Tool};

use crate::yard::{Act, empty_world, world_of};

#[test]
fn a_stone_block_a_crate_and_a_metal_frame_stay_whole_when_dropped() {
    let things = [
        (30, "box 0 30 0 39 69 39 stone"),
        (10, "box 0 10 0 11 21 11 wood\nbox 1 11 1 10 20 10 air"),
        (
            60,
            "box 0 60 0 59 119 59 metal\nbox 0 63 3 59 116 56 air\nbox 3 60 3 56 119 56 air\nbox 3 63 0 56 116 59 air",
        ),
    ];
    for (height, thing) in things {
        let mut world = world_of(Model::default());
        world.play(&format!("set physics off\n{thing}\nset physics on"));
        let whole = world.standing();
        world.build([0, height - 1, 0], [0, height - 1, 0], Material::Wood);
        world.clear([0, height - 1, 0], [0, height - 1, 0]);
        world.settle(10);
        assert!(world.largest() >= whole * 95 / 100, "{} of {whole} from {height}", world.largest());
    }
}

#[test]
fn steel_snaps_rods_of_glass_but_rests_on_rods_of_steel() {
    for (side, rod, material, snaps) in
        [(40, 0, "glass", true), (60, 0, "glass", true), (24, 3, "metal", false)]
    {
        let (mut world, far) = (world_of(Model::default()), side - 1);
        for (x, z) in [(0, 0), (far, 0), (0, far), (far, far)] {
            world.play(&format!("box {x} 0 {z} {} 29 {} {material}", x + rod, z + rod));
        }
        world.play(&format!("box -2 31 -2 {0} {1} {0} metal", side + 1, side + 30));
        world.play("box 10 0 10 13 30 13 concrete\nbox 10 0 10 13 30 13 air");
        world.settle(20);
        let steel = world.bodies().max_by_key(|body| body.voxel_count()).unwrap();
        assert_eq!(steel.bounds()[0][1] < 10.0, snaps, "{side} on {material}");
    }
}

#[test]
fn a_pane_shatters_whether_it_is_shot_or_struck() {
    for (width, height, is_shot) in [(60, 30, true), (12, 16, true), (100, 70, true), (40, 30, false)] {
        let mut world = empty_world();
        world.build([0; 3], [width - 1, height - 1, 0], Material::Glass);
        let ([x, y], before) = ([width * 2 / 3, height * 2 / 3], world.standing());
        if is_shot {
            world.shoot(
                Tool::Rifle,
                [x.into(), y.into(), 50.0],
                [0.0, 0.0, -1.0],
                Tool::Rifle.default_radius(),
            );
        } else {
            world.drop_box([x, y, 4], [x + 3, y + 3, 7], Material::Metal);
            let lump = world.only_body();
            let impulse = [0.0, 0.0, -150.0 * lump.mass()];
            world.run(Command::Push { body: lump.id(), point: lump.centre_of_mass(), impulse });
        }
        world.settle(20);
        assert!(world.standing() < before / 2, "{} of {before} stand", world.standing());
        assert!(world.counters().removed_voxels < before / 2, "{:?}", world.counters());
        assert!(world.largest() < before / 3, "a piece of {} from {before}", world.largest());
    }
}

#[test]
fn a_large_body_keeps_its_room_which_can_be_walked_and_shot_in() {
    let mut world = empty_world();
    world.play("box 0 0 0 99 49 99 brick\nbox 4 5 4 95 45 95 air\nbox 0 0 0 99 0 99 air");
    world.settle(5);
    let room = world.only_body().id();
    let walk = world.sweep([20.0, 4.5, 48.0], [25.0, 22.0, 53.0], [200.0, 0.0, 0.0]);
    assert!((70.0..72.0).contains(&walk.motion[0]), "{walk:?}");

    let before = world.largest();
    world.drop_box([48, 20, 48], [51, 23, 51], Material::Metal);
    world.settle(5);
    assert!((world.bodies().last().unwrap().bounds()[0][1] - 4.0).abs() < 0.5);
    let shot = world.shoot(Tool::Drill, [50.0, 30.0, 50.0], [1.0, 0.0, 0.0], 6);
    assert!(shot.hit.unwrap().body == Some(room) && (before - 600..before - 100).contains(&world.largest()));
}

#[test]
fn debris_lies_on_the_floor_of_a_huge_loose_hall() {
    let mut world = empty_world();
    world.play("box 0 1 0 400 200 400 concrete\nbox 4 5 4 396 200 396 air\nbox 0 200 0 0 200 0 air");
    world.settle(5);
    for [x, z] in [[50, 50], [6, 45], [6, 6], [200, 20]] {
        world.drop_box([x, 8, z], [x + 2, 10, z + 2], Material::Wood);
        world.settle(5);
        let cube = world.bodies().last().unwrap();
        assert!(cube.voxel_count() == 27 && (cube.bounds()[0][1] - 4.0).abs() < 0.5, "{:?}", cube.bounds());
    }
}

#[test]
fn a_wall_breaks_into_pieces_of_many_sizes_and_says_where() {
    let mut world = empty_world();
    world.drop_box([0, 40, 0], [149, 119, 3], Material::Brick);
    world.settle(20);
    let mut sizes: Vec<_> = world.bodies().map(|body| body.voxel_count()).collect();
    sizes.sort_unstable();
    assert!(sizes.len() > 50 && world.largest() > 10 * sizes[sizes.len() / 10], "{sizes:?}");
    assert!(
        world
            .take_events()
            .iter()
            .any(|event| matches!(event, Event::Fracture { point, .. } if point[1] < 2.0))
    );
}

#[test]
fn steel_goes_through_a_hedge_however_thick_it_is() {
    for half in [10, 30] {
        let mut world = world_of(Model::default());
        world.build([-half, 0, -half], [half - 1, 29, half - 1], Material::Foliage);
        world.drop_box([-20, 60, -20], [19, 99, 19], Material::Metal);
        let steel = world.only_body().id();
        world.run(Command::Step(300));
        assert!(world.body(steel).unwrap().bounds()[0][1] < 10.0, "{half}");
    }
}
