//! Hinges, ball joints and ropes.

use std::f64::consts::TAU;

use ejecta_sim::{Command, Error, Event, JointId, JointKind, Warning, World};

use crate::yard::{Act, played, reopened};

/// A steel beam at y = 120, on a post that is out of the way.
const GALLOWS: &str = "box -2 0 -40 2 122 -36 metal\nbox -2 120 -40 2 122 2 metal\n";

/// A door of 10 × 20 voxels in a wall, with its hinges at x = 0.
const DOOR: &str =
    "box -20 0 0 29 29 3 brick\nbox 0 0 0 10 20 3 air\nbox 0 1 1 9 20 1 wood\nloosen 0 1 1 9 20 1
    hinge -1 4 1 0 4 1 0 1 0 -100 100\nhinge -1 17 1 0 17 1 0 1 0 -100 100\n";

fn centre(world: &World) -> [f64; 3] {
    world.only_body().centre_of_mass()
}

/// The mean time between passes through x = 0.5 in one direction.
fn period(world: &mut World) -> f64 {
    let mut passes = Vec::new();
    for tick in 0..900 {
        let before = centre(world)[0];
        world.run(Command::Step(1));
        passes.extend((before > 0.5 && centre(world)[0] <= 0.5).then_some(f64::from(tick) / 60.0));
    }
    assert!(passes.len() >= 2, "it has stopped");
    (passes[passes.len() - 1] - passes[0]) / (passes.len() - 1) as f64
}

#[test]
fn a_pendulum_on_a_rope_has_the_period_of_theory_however_small_its_swing() {
    for (aside, down) in [(3, 100), (8, 40), (20, 80)] {
        let (x, y) = (aside, 120 - down);
        let bob = format!("{} {} -1 {} {} 1", x - 1, y - 1, x + 1, y + 1);
        let mut world = played(&format!("{GALLOWS}box {bob} metal\nloosen {bob}\nrope 0 120 0 {x} {y} 0"));
        let theory = TAU * (f64::from(aside).hypot(down.into()) / 98.1).sqrt();
        let found = period(&mut world);
        assert!((found / theory - 1.0).abs() < 0.02, "{found} for {theory}");
        world.settle(90);
        assert!((centre(&world)[0] - 0.5).abs() < 1.5, "{:?}", centre(&world));
    }
}

#[test]
fn a_rod_on_a_hinge_or_a_ball_joint_has_the_period_of_theory() {
    for joint in ["hinge 0 120 0 0 119 0 0 0 1", "swivel 0 120 0 0 119 0"] {
        let mut world = played(&format!("{GALLOWS}box 0 60 0 0 119 0 metal\nloosen 0 60 0 0 119 0\n{joint}"));
        let rod = world.only_body();
        world.run(Command::Push {
            body: rod.id(),
            point: [0.5, 80.0, 0.5],
            impulse: [15.0 * rod.mass(), 0.0, 0.0],
        });
        let (found, theory) = (period(&mut world), TAU * (40.0_f64 / 98.1).sqrt());
        assert!((found / theory - 1.0).abs() < 0.03, "{joint}: {found} for {theory}");
    }
}

#[test]
fn a_door_opens_either_way_when_it_is_pushed_and_stops_at_its_limit() {
    for way in [1.0, -1.0] {
        let mut world = played(DOOR);
        world.settle(3);
        assert!((centre(&world)[2] - 1.5).abs() < 0.1);
        let edits = world.edit_count();
        for _ in 0..20 {
            let point = world.only_body().pose().apply([8.5, 10.5, 1.5]);
            world.run(Command::Shove { point, velocity: [0.0, 0.0, 30.0 * way] });
            world.run(Command::Step(1));
        }
        world.settle(20);
        let [x, y, z] = centre(&world);
        assert!((z - 1.5) * way > 4.0 && x > -1.2 && (y - 11.0).abs() < 0.1, "{x} {y} {z}");
        assert_eq!((world.joints().count(), world.edit_count()), (2, edits));
    }
}

#[test]
fn a_door_hangs_from_one_hinge_when_the_other_is_shot_and_falls_when_both_are() {
    let mut world = played(&format!("{DOOR}shoot drill 0.5 4.5 -9 0 0 1 2\nstep 200"));
    assert_eq!(world.joints().count(), 1);
    assert!(
        world.take_events().iter().any(|event| matches!(event, Event::JointBroke { joint: JointId(1), .. }))
    );
    assert!((centre(&world)[1] - 11.0).abs() < 0.7);
    world.play("shoot drill 0.5 17.5 -9 0 0 1 2\nshove 5 18 1.5 0 0 -30\nstep 300");
    assert!(world.joints().count() == 0 && centre(&world)[1] < 3.0, "{:?}", centre(&world));
}

#[test]
fn a_door_falls_with_its_wall() {
    let raised =
        "box -20 0 0 29 59 3 metal\nbox 0 30 0 9 51 3 air\nbox 0 31 1 9 50 1 wood\nloosen 0 31 1 9 50 1
        hinge -1 34 1 0 34 1 0 1 0\nhinge -1 47 1 0 47 1 0 1 0\nstep 100\nbox -20 0 0 29 9 3 air\nstep 120";
    let world = played(raised);
    assert_eq!(world.joints().count(), 2);
    for joint in world.joints() {
        let [on_wall, on_door] = joint.anchors.map(|anchor| world.locate(&anchor));
        assert!(joint.anchors.iter().all(|anchor| anchor.body.is_some()) && on_door[1] < 39.0);
        assert!((0..3).all(|axis| (on_wall[axis] - on_door[axis]).abs() < 0.2), "{on_wall:?} {on_door:?}");
    }
}

#[test]
fn a_joint_follows_the_piece_that_holds_its_voxel_whichever_is_larger() {
    for end in [-30, 30] {
        let bar = "-30 60 0 30 61 1";
        let mut world = played(&format!("{GALLOWS}box {bar} metal\nrope 0 120 0 {end} 60 0\nloosen {bar}"));
        world.play("shoot drill -20.5 61 -9 0 0 1 3\nstep 240");
        let holder = world.joints().next().unwrap().anchors[1].body;
        assert_eq!(world.bodies().len(), 2);
        assert!(world.bodies().all(|body| (body.centre_of_mass()[1] > 10.0) == (Some(body.id()) == holder)));
    }
}

#[test]
fn a_rope_knows_its_tension_and_breaks_under_too_great_a_weight() {
    let hung = |side: i32, strength: &str| {
        let block = format!("{0} {1} {0} {2} 99 {2}", -side / 2, 100 - side, side / 2 - 1);
        played(&format!(
            "set collapse off\n{GALLOWS}box {block} metal\nloosen {block}\nrope 0 120 0 0 99 0 {strength}\nstep 120"
        ))
    };
    let light = hung(10, "");
    let tension = f64::from(light.joints().next().unwrap().force) / (light.only_body().mass() * 9.81);
    assert!((tension - 1.0).abs() < 0.1, "{tension}");
    for broken in [hung(40, ""), hung(10, "strength 50000")] {
        assert!(broken.joints().count() == 0 && broken.only_body().bounds()[0][1] < 1.0);
    }
}

#[test]
fn what_hangs_from_a_thin_beam_breaks_it() {
    let load = "-6 60 -6 5 71 5";
    let beam = "box -4 0 -64 4 122 -56 stone\nbox -1 120 -56 1 122 2 stone";
    let mut world = played(&format!("{beam}\nbox {load} metal\nloosen {load}\nrope 0 120 0 0 71 0"));
    world.settle(60);
    assert!(world.bodies().next().unwrap().centre_of_mass()[1] < 20.0);
}

#[test]
fn a_shot_or_a_blast_cuts_a_rope_and_a_miss_does_not() {
    let weight = "-2 50 -2 2 54 2";
    for (line, is_cut) in [
        ("shoot rifle 0 90 50 0 0 -1", true),
        ("shoot rocket 3 90 50 0 0 -1", false),
        ("box -9 0 20 9 99 21 metal\nshoot rifle 0 90 50 0 0 -1", false),
        ("blast 3 90 0 8", true),
        ("blast 9 90 0 8", false),
    ] {
        let world = played(&format!(
            "{GALLOWS}box {weight} metal\nloosen {weight}\nrope 0 120 0 0 54 0\nstep 99\n{line}\nstep 99"
        ));
        assert_eq!((world.joints().count() == 0, centre(&world)[1] < 5.0), (is_cut, is_cut), "{line}");
    }
}

#[test]
fn a_slack_rope_sags_by_its_length_and_is_cut_where_it_hangs() {
    let mut world = played("box 0 0 0 0 60 0 metal\nbox 80 0 0 80 60 0 metal\nrope 0 60 0 80 60 0 100");
    let path = world.rope_path([[0.5, 60.5, 0.5], [80.5, 60.5, 0.5]], 100.0);
    let length: f64 =
        path.windows(2).map(|ends| (ends[0][0] - ends[1][0]).hypot(ends[0][1] - ends[1][1])).sum();
    assert!((length - 100.0).abs() < 3.0, "{length}");
    assert!(world.rope_path([[0.5, 9.0, 9.0], [20.0, 9.0, 9.0]], 500.0).iter().all(|point| point[1] > 0.0));
    world.play("shoot rifle 40 60 9 0 0 -1");
    assert_eq!(world.rope_on_ray([40.0, path[8][1], 9.0], [0.0, 0.0, -1.0]), Some(JointId(1)));
    world.play(&format!("shoot rifle 40 {} 9 0 0 -1", path[8][1]));
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn a_rope_that_is_too_short_pulls_gently_and_one_that_is_long_never_pushes() {
    for (length, height) in [(0, 117.0), (60, 58.5), (500, 2.25)] {
        let mut world = played(&format!(
            "{GALLOWS}box -2 0 -2 2 4 2 wood\nloosen -2 0 -2 2 4 2\nrope 0 120 0 0 4 0 {length}"
        ));
        for _ in 0..1500 {
            world.run(Command::Step(1));
            assert!(world.only_body().velocity().iter().all(|speed| speed.abs() < 25.0), "{length}");
        }
        assert!((centre(&world)[1] - height).abs() < 1.0, "{length}: {:?}", centre(&world));
    }
}

#[test]
fn a_joint_to_nothing_or_about_nothing_is_refused_and_changes_nothing() {
    let mut world = played(GALLOWS);
    let join = |kind| Command::Join { voxels: [[0, 120, 0], [0, 50, 0]], kind, strength: None };
    let outcome = world.run(join(JointKind::Rope { length: None }));
    assert_eq!((outcome.warning, outcome.joint), (Some(Warning::NothingToJoin([0, 50, 0])), None));
    assert_eq!(world.apply(&join(JointKind::Hinge { axis: [0.0; 3], limits: None })), Err(Error::ZeroAxis));
    assert_eq!(world.apply(&Command::Unjoin(JointId(1))), Err(Error::NoSuchJoint(JointId(1))));
    assert_eq!(world.joints().count(), 0);
}

#[test]
fn joined_bodies_wake_and_sleep_together() {
    let mut script = GALLOWS.to_owned();
    for link in 0..6 {
        let (top, bottom) = (118 - 8 * link, 112 - 8 * link);
        script += &format!(
            "box -1 {bottom} -1 1 {top} 1 wood\nloosen -1 {bottom} -1 1 {top} 1\nrope 0 {} 0 0 {top} 0\n",
            top + 2
        );
    }
    let mut world = played(&script);
    world.settle(10);
    world.play("shove 0.5 73 0.5 30 0 0\nstep 1");
    assert_eq!(world.counters().awake_bodies, 6);
    world.settle(90);
    assert_eq!(world.joints().count(), 6);
}

#[test]
fn a_light_link_holds_a_heavy_load_without_being_drawn_out() {
    let (link, load) = ("-1 98 -1 1 100 1", "-4 70 -4 4 78 4");
    let chain = "rope 0 120 0 0 100 0\nrope 0 98 0 0 78 0";
    let mut world =
        played(&format!("{GALLOWS}box {link} wood\nloosen {link}\nbox {load} metal\nloosen {load}\n{chain}"));
    world.settle(30);
    let load = world.bodies().last().unwrap();
    assert!((load.centre_of_mass()[1] - 74.5).abs() < 1.0, "{:?}", load.centre_of_mass());
}

#[test]
fn undo_rewind_and_saves_keep_joints_charges_the_hand_and_the_water_aboard() {
    let hull = "box 40 12 -10 69 23 9 wood\nbox 41 13 -9 68 23 8 air\nloosen 40 12 -10 69 23 9\nrope 29 29 1 40 23 0 30\n";
    let mut world = played(&format!(
        "{DOOR}{hull}set water 15\nstep 30\ncharge 69 20 0 4 50\ngrab 8 10 -9 0 0 1\ncarry 5 10 9"
    ));
    world.play("shoot drill 55 0.5 0 0 1 0 1\ndetonate\nstep 20");
    let state = world.state();
    assert!(
        world.charges().count() == 1
            && world.hand().is_some()
            && world.bodies().any(|body| body.water_aboard() > 9.0)
    );
    for there_and_back in
        ["step 1\nrelease\nstep 89\nrewind 90", "blast 0 10 0 30\ncarry 9 9 9\nstep 700\nundo", "undo\nredo"]
    {
        world.play(there_and_back);
        assert!(world.state() == state, "{there_and_back}");
    }
    let mut other = reopened(&world);
    world.play("resync\nstep 120");
    other.play("step 120");
    assert_eq!((world.checksum(), world.charges().count()), (other.checksum(), 0));
}

#[test]
fn a_short_rope_draws_two_crates_all_the_way_together_before_they_sleep() {
    let mut world = crate::yard::world_of(Default::default());
    world.play("box 0 0 0 7 7 7 wood\nloosen 0 0 0 7 7 7\nbox 60 0 0 67 7 7 wood\nloosen 60 0 0 67 7 7\nrope 7 4 4 60 4 4 10");
    world.settle(60);
    let [a, b] = world.joints().next().unwrap().anchors.map(|anchor| world.locate(&anchor));
    assert!((a[0] - b[0]).abs() < 11.5, "{a:?} {b:?}");
}
