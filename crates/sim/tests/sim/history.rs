//! Undo, redo and rewind.

use ejecta_octree::{Material, Model};
use ejecta_sim::{Command, State, Tool, Warning, World};
use rand::RngExt;

use crate::yard::{Act, Random, damage, empty_world, entry, jumble, place, seeded, settings};

fn any_edit(random: &mut Random) -> Command {
    match random.random_range(0..10) {
        0 => Command::Throw { origin: place(random).map(f64::from), velocity: [20.0, 5.0, 0.0] },
        1 | 2 => {
            let fill = Some(entry(Material::ALL[random.random_range(0..7)]));
            Command::Ball { centre: place(random), radius: random.random_range(0..9), fill }
        }
        _ => damage(random),
    }
}

#[test]
fn two_hundred_undos_give_the_first_hash_and_as_many_redos_the_last() {
    let mut random = seeded(1);
    let mut world = jumble(&mut random, ejecta_sim::Settings::default());
    let mut hashes = Vec::new();
    for _ in 0..200 {
        hashes.push(world.content_hash());
        world.run(any_edit(&mut random));
        world.run(Command::Step(random.random_range(0..8)));
    }
    let last = world.state();
    assert!(last.tick > 600 && last.bodies.len() > 10);
    for hash in hashes.iter().rev() {
        assert_eq!(world.run(Command::Undo).warning, None);
        assert_eq!(world.content_hash(), *hash);
    }
    assert_eq!(world.run(Command::Undo).warning, Some(Warning::NothingToUndo));
    (0..200).for_each(|_| assert_eq!(world.run(Command::Redo).warning, None));
    assert!(world.state() == last);
    assert_eq!(world.run(Command::Redo).warning, Some(Warning::NothingToRedo));
}

/// The state before each edit (`true`) and each tick.
type Moments = Vec<(bool, State)>;

/// A history that keeps every state whole.
#[derive(Default)]
struct Snapshots {
    past: Moments,
    /// For each undo: how long `past` was after it, what it took from there, and the state it left.
    redos: Vec<(usize, Moments, State)>,
}

impl Snapshots {
    /// Takes back the last edit or tick and all after it.
    fn back_to(&mut self, is_edit: bool) -> Option<Moments> {
        let index = self.past.iter().rposition(|(kind, _)| *kind == is_edit)?;
        Some(self.past.split_off(index))
    }

    /// The state that a command must lead to, if it goes back or forth.
    fn follow(&mut self, command: &Command, now: State) -> Option<State> {
        match command {
            Command::Undo => Some(self.back_to(true).map_or(now.clone(), |taken| {
                let earlier = taken[0].1.clone();
                self.redos.push((self.past.len(), taken, now));
                earlier
            })),
            Command::Redo => Some(self.redos.pop().map_or(now, |(length, taken, later)| {
                self.past.truncate(length);
                self.past.extend(taken);
                later
            })),
            Command::Rewind(_) => {
                let earlier = self.back_to(false).map_or(now, |taken| taken[0].1.clone());
                if self.redos.last().is_some_and(|redo| redo.0 > self.past.len()) {
                    self.redos.clear();
                }
                Some(earlier)
            }
            _ => {
                self.redos.retain(|_| !command.is_edit());
                self.past.push((command.is_edit(), now));
                None
            }
        }
    }
}

#[test]
fn any_mix_of_undo_redo_and_rewind_gives_the_exact_earlier_state() {
    for seed in 0..4 {
        let mut random = seeded(seed);
        let (mut world, mut snapshots) =
            (jumble(&mut random, ejecta_sim::Settings::default()), Snapshots::default());
        for _ in 0..300 {
            let command = match random.random_range(0..12) {
                0 | 1 => any_edit(&mut random),
                2 | 3 => Command::Undo,
                4..=6 => Command::Redo,
                7 => Command::Rewind(1),
                _ => Command::Step(1),
            };
            let expected = snapshots.follow(&command, world.state());
            world.run(command.clone());
            assert!(expected.is_none_or(|state| state == world.state()), "seed {seed}: {command:?}");
            assert_eq!(world.can_redo(), !snapshots.redos.is_empty());
        }
    }
}

#[test]
fn rewinding_stands_a_fallen_tower_up_again() {
    let mut world = empty_world();
    world.build([0, 0, 0], [7, 59, 7], Material::Brick);
    world.run(Command::Step(10));
    let standing = world.content_hash();
    world.run(Command::Blast { centre: [6, 5, 4], radius: 14 });
    let struck = world.state();
    world.run(Command::Step(300));
    assert!(world.bodies().len() > struck.bodies.len());

    world.run(Command::Rewind(300));
    assert!(world.state() == struck);
    assert_eq!(world.run(Command::Rewind(30)).warning, Some(Warning::ShortRewind { asked: 30, done: 10 }));
    assert_eq!((world.content_hash(), world.tick(), world.edit_count()), (standing, 0, 1));
}

#[test]
fn a_rewound_body_is_drawn_from_the_pose_that_it_has_just_left() {
    let mut world = empty_world();
    world.drop_box([0, 90, 0], [3, 93, 3], Material::Wood);
    world.run(Command::Step(20));
    let later = world.only_body().pose();
    world.run(Command::Rewind(1));
    assert_eq!(world.only_body().previous_pose(), later);
}

#[test]
fn rewind_reaches_600_ticks_back_and_undo_further() {
    let mut world = empty_world();
    world.build([0, 0, 0], [7, 59, 7], Material::Brick);
    let standing = world.state();
    world.clear([0, 0, 0], [7, 30, 7]);
    world.run(Command::Step(2000));
    let fallen = world.state();
    assert_eq!(world.rewindable_ticks(), 600);

    world.run(Command::Undo);
    assert!(world.state() == standing);
    world.run(Command::Step(700));
    world.run(Command::Redo);
    assert!(world.state() == fallen);
    assert_eq!(world.run(Command::Rewind(600)).warning, None);
    assert_eq!((world.tick(), world.rewindable_ticks()), (1400, 0));
}

#[test]
fn the_longest_step_ends_once_all_is_at_rest_and_can_be_rewound() {
    let mut world = empty_world();
    world.drop_box([0, 9, 0], [3, 12, 3], Material::Wood);
    world.run(Command::Step(u32::MAX));
    assert_eq!(world.tick(), u64::from(u32::MAX));
    world.run(Command::Rewind(600));
    assert_eq!(world.tick(), u64::from(u32::MAX) - 600);
}

#[test]
fn what_follows_an_undo_is_repeatable() {
    let mut random = seeded(5);
    let mut world = jumble(&mut random, settings());
    world.clear([-50, 0, -50], [50, 6, 50]);
    world.run(Command::Step(30));
    let blast = Command::Blast { centre: [10, 10, 10], radius: 12 };
    let hashes = [0; 3].map(|_| {
        world.run(blast.clone());
        world.run(Command::Step(40));
        let hash = world.content_hash();
        world.run(Command::Undo);
        hash
    });
    assert_eq!(hashes[1], hashes[2]);
}

fn rough_ground(width: i32, history_budget: u64) -> World {
    let mut limited = settings();
    limited.history_budget = history_budget;
    let mut world = World::new(Model::default(), settings()).unwrap();
    world.build([0, 0, 0], [width, 20, width], Material::Dirt);
    World::new(world.model().clone(), limited).unwrap()
}

fn dig(world: &mut World, hole: i32) {
    world.shoot(Tool::Drill, [f64::from(hole % 10 * 9), 99.0, f64::from(hole / 10 * 9)], [0.0, -1.0, 0.0], 4);
}

#[test]
fn the_history_of_an_edit_follows_the_change_and_not_the_world() {
    let [small, large] = [100, 1000].map(|width| {
        let mut world = rough_ground(width, u64::MAX);
        (0..30).for_each(|hole| dig(&mut world, hole));
        world.history_bytes()
    });
    assert!(small > 0 && large <= small + small / 10, "{small} and {large} bytes");
}

#[test]
fn past_its_budget_the_history_forgets_the_oldest_edits() {
    let mut world = rough_ground(100, 100_000);
    let mut hashes = Vec::new();
    for hole in 0..100 {
        hashes.push(world.content_hash());
        dig(&mut world, hole);
        world.run(Command::Step(1));
        assert!(world.history_bytes() <= 100_000);
    }
    while world.can_undo() {
        world.run(Command::Undo);
        assert_eq!(Some(world.content_hash()), hashes.pop());
    }
    assert!((1..98).contains(&hashes.len()), "{} edits were forgotten", hashes.len());
}

#[test]
fn the_last_edit_can_be_undone_whatever_the_budget() {
    let mut world = rough_ground(100, 0);
    dig(&mut world, 11);
    let hash = world.content_hash();
    dig(&mut world, 12);
    world.run(Command::Step(5));
    world.run(Command::Undo);
    assert!(world.content_hash() == hash && !world.can_undo());
    world.run(Command::Step(5));
    world.run(Command::Redo);
    assert_eq!(world.content_hash(), hash, "the redo is over the budget too");
}

#[test]
fn seeking_finds_every_moment_of_the_timeline_again_until_something_new_happens() {
    let mut world = World::new(Default::default(), Default::default()).unwrap();
    let mut hashes = Vec::new();
    world.apply(&Command::SetTimeline(900)).unwrap();
    let fill = Some(ejecta_octree::Entry::new([9; 3], ejecta_octree::Material::Brick));
    for tick in 0..1000 {
        if tick % 300 == 120 {
            world.apply(&Command::Box { corners: [[tick / 9, 0, 0], [tick / 9 + 7, 90, 7]], fill }).unwrap();
            world.apply(&Command::Blast { centre: [tick / 9 + 4, 20, 4], radius: 12 }).unwrap();
        }
        hashes.push((world.content_hash(), world.scorches().len(), world.edit_count()));
        world.apply(&Command::Step(1)).unwrap();
    }
    for goal in [999, 100, 450, 130, 740, 421, 999] {
        let outcome = world.apply(&Command::Seek(goal - world.tick() as i32)).unwrap();
        assert_eq!((outcome.warning, world.replayable_ticks()), (None, 1000 - goal as u32));
        assert_eq!((world.content_hash(), world.scorches().len(), world.edit_count()), hashes[goal as usize]);
        world.apply(&Command::Shove { point: [48.0, 40.0, 4.0], velocity: [30.0, 0.0, 0.0] }).unwrap();
    }
    assert_eq!(
        world.apply(&Command::Seek(5)).unwrap().warning,
        Some(Warning::ShortSeek { asked: 5, done: 1 })
    );
    for command in [Command::Step(1), Command::Undo, Command::Detonate] {
        world.apply(&Command::Seek(-20)).unwrap();
        world.apply(&command).unwrap();
        assert_eq!(world.replayable_ticks(), 0);
    }
}
