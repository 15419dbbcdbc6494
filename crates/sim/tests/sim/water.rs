//! Floating and sinking.

use ejecta_octree::{Material, Model};
use ejecta_sim::{Command, Event, Settings, World};

use crate::yard::{Act, played};

/// An open steel hull of 80 × 30 × 50 voxels, in water 70 deep.
const HULL: &str =
    "set water 70\nbox 0 50 0 79 79 49 metal\nbox 1 51 1 78 79 48 air\nloosen 0 50 0 79 79 49\n";

fn heights(world: &World) -> [f64; 2] {
    world.only_body().bounds().map(|corner| corner[1])
}

#[test]
fn a_slab_floats_as_deep_as_its_density_says_or_sinks() {
    for (material, [width, height], under) in
        [("wood", [30, 5], 0.6), ("wood", [90, 20], 0.6), ("wood", [12, 1], 0.6), ("foliage", [40, 10], 0.08)]
    {
        let slab = format!("0 45 0 {0} {1} {0}", width - 1, 44 + height);
        let mut world = played(&format!("set water 40\nbox {slab} {material}\nloosen {slab}"));
        world.settle(30);
        let found = (40.0 - heights(&world)[0]) / f64::from(height);
        assert!((found - under).abs() < 0.03, "{material} {width}: {found}");
    }
    let mut world = played("set water 40\nbox 0 45 0 29 49 29 stone\nloosen 0 45 0 29 49 29\nstep 45");
    assert!(heights(&world)[0] > 45.0 - 98.1 * 0.75 * 0.75 / 2.0 + 5.0, "water slows it");
    world.settle(30);
    assert!(heights(&world)[0] < 0.1);
}

#[test]
fn floating_is_the_same_with_any_size_of_voxel() {
    for size in [0.02, 1.0] {
        let mut settings = Settings::default();
        (settings.voxel_size, settings.water_level) = (size, Some(40.0));
        let mut world = World::new(Model::default(), settings).unwrap();
        world.drop_box([0, 40, 0], [29, 44, 29], Material::Wood);
        world.settle(60);
        assert!((heights(&world)[0] - 37.0).abs() < 0.2, "{size}: {:?}", heights(&world));
    }
}

#[test]
fn a_steel_hull_floats_on_its_air_and_a_hole_above_the_water_does_no_harm() {
    let mut world = played(HULL);
    world.settle(30);
    let draught = world.only_body().mass() / (80.0 * 50.0);
    assert!((70.0 - heights(&world)[0] - draught).abs() < 0.3, "{:?} for {draught}", heights(&world));
    world.play("shoot drill 40 75 -9 0 0 1 1");
    world.settle(30);
    assert!(heights(&world)[1] > 75.0 && world.only_body().water_aboard() == 0.0);
}

#[test]
fn a_holed_hull_fills_lists_and_sinks_and_sooner_through_a_larger_hole() {
    let [slow, fast] = [2, 5].map(|radius| {
        let mut world = played(&format!("{HULL}step 600\nshoot drill 10 56 -9 0 0 1 {radius}"));
        let (mut ticks, mut steepest) = (0, 0.0_f32);
        while heights(&world)[1] > 70.0 {
            world.run(Command::Step(1));
            let [x, _, z, _] = world.only_body().pose().rotation;
            (ticks, steepest) = (ticks + 1, steepest.max(2.0 * x.hypot(z)));
            assert!(ticks < 3000, "it floats on");
        }
        assert!(steepest > 0.05, "{steepest}");
        world.settle(30);
        assert!(heights(&world)[0] < 0.5);
        ticks
    });
    assert!(fast > 30 && slow > 2 * fast, "{slow} and {fast}");
}

#[test]
fn a_bulkhead_keeps_the_rest_of_a_hull_dry() {
    let hull = "set water 70\nset physics off\nbox 0 60 0 79 79 39 wood\nbox 1 61 1 18 78 38 air\nbox 20 61 1 78 78 38 air\nloosen 0 60 0 79 79 39";
    let mut world = played(&format!("{hull}\nset physics on\nstep 600\nshoot drill 8 1 20 0 1 0 4"));
    world.settle(60);
    let (pose, water) = (world.only_body().pose(), world.only_body().water_aboard());
    let [holed_end, dry_end] = [0.0, 80.0].map(|x| pose.apply([x, 60.0, 20.0])[1]);
    assert!(
        holed_end < dry_end - 2.0 && (500.0..18.0 * 18.0 * 38.0).contains(&water),
        "{holed_end} {dry_end} {water}"
    );
}

#[test]
fn cargo_goes_down_with_its_hull() {
    let mut world = played(&format!("{HULL}box 60 52 20 65 57 25 stone\nloosen 60 52 20 65 57 25"));
    world.settle(40);
    world.play("shoot drill 10 56 -9 0 0 1 3");
    world.settle(90);
    assert!(world.bodies().all(|body| body.centre_of_mass()[1] < 45.0));
}

#[test]
fn sleepers_follow_the_level_even_through_an_undo() {
    let mut world = played("box 0 0 0 19 3 19 wood\nloosen 0 0 0 19 3 19\nstep 200");
    for (lines, bottom) in
        [("set water 30", 27.6), ("box 90 0 0 90 0 0 stone\nset water off", 0.0), ("undo", 0.0)]
    {
        world.play(lines);
        world.settle(30);
        assert!((heights(&world)[0] - bottom).abs() < 0.3, "{lines}: {:?}", heights(&world));
    }
}

#[test]
fn a_plunge_and_a_blast_splash_and_a_floating_thing_does_not() {
    let splashes = |world: &mut World| {
        let on_the_surface = |event: &Event| matches!(event, Event::Splash { point: [_, 40.0, _], .. });
        world.take_events().into_iter().filter(on_the_surface).count()
    };
    let mut world = played("set water 40\nbox 0 70 0 19 73 19 wood\nloosen 0 70 0 19 73 19\nstep 240");
    assert!(splashes(&mut world) > 0);
    world.play("step 240\nblast 200 70 0 16");
    assert_eq!(splashes(&mut world), 0);
    world.play("blast 200 45 0 16");
    assert_eq!(splashes(&mut world), 1);
}
