//! What is too much for one tick or one edit.

use ejecta_octree::Model;
use ejecta_sim::{Command, Event, Warning};

use crate::yard::{Act, world_of};

#[test]
fn a_huge_box_that_is_cut_loose_goes_on_standing_with_a_warning() {
    let mut world = world_of(Model::default());
    world.play("box 1 0 1 4096 4095 4096 stone");
    let outcome = world.clear([1, 0, 1], [4096, 9, 4096]);
    assert!(matches!(outcome.warning, Some(Warning::TooLargeToFall)), "{outcome:?}");
    world.run(Command::Step(28));
    assert_eq!((world.bodies().len(), world.standing()), (0, 4096 * 4086 * 4096));
}

#[test]
fn bombs_that_land_together_go_off_a_few_in_a_tick_and_none_is_lost() {
    let mut world = world_of(Model::default());
    for index in 0..100 {
        world.run(Command::Throw { origin: [f64::from(index), 5.0, 0.0], velocity: [0.0; 3] });
    }
    let blasts: Vec<_> = std::iter::repeat_with(|| {
        world.run(Command::Step(1));
        world.take_events().iter().filter(|event| matches!(event, Event::Explosion { .. })).count()
    })
    .take(600)
    .collect();
    assert_eq!((blasts.iter().sum::<usize>(), blasts.iter().max()), (100, Some(&8)));
}
