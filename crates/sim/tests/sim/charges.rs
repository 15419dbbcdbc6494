//! Charges.

use ejecta_sim::{Command, Event, Warning, World};

use crate::yard::{Act, played};

const BLOCK: &str = "box 0 0 0 59 29 29 stone\n";

fn explosions(world: &mut World) -> Vec<[f32; 3]> {
    let centre = |event| if let Event::Explosion { centre, .. } = event { Some(centre) } else { None };
    world.take_events().into_iter().filter_map(centre).collect()
}

#[test]
fn a_charge_blasts_as_a_blast_does_after_exactly_its_delay() {
    for delay in [0, 1, 30, 2000] {
        let mut charged = played(&format!("{BLOCK}charge 20 29 15 12 {delay}\nstep 50\ndetonate"));
        if delay > 0 {
            charged.run(Command::Step(delay - 1));
            assert!(
                charged.charges().count() == 1
                    && !charged.is_settled()
                    && explosions(&mut charged).is_empty()
            );
            charged.run(Command::Step(1));
        }
        assert_eq!((explosions(&mut charged), charged.charges().count()), (vec![[20.5, 29.5, 15.5]], 0));
        assert!(charged.model() == played(&format!("{BLOCK}blast 20 29 15 12")).model());
    }
}

#[test]
fn a_charge_goes_with_the_body_that_it_is_on_or_that_its_voxel_joins() {
    let piece = "0 50 0 9 59 9";
    for order in [format!("loosen {piece}\ncharge 5 60 5 3"), format!("charge 5 60 5 3\nloosen {piece}")] {
        let mut world = played(&format!("box {piece} metal\n{order}\nstep 150\ndetonate"));
        assert!((explosions(&mut world)[0][1] - 10.25).abs() < 0.5);
    }
}

#[test]
fn a_charge_that_loses_its_voxel_drops_unless_it_has_been_set_off() {
    let mut world = played(&format!("{BLOCK}charge 20 29 15 9\ncharge 21 29 15 2 5\ndetonate\nstep 5"));
    assert_eq!(explosions(&mut world), [[20.5, 29.5, 15.5], [21.5, 29.5, 15.5]]);
    let mut world =
        played(&format!("{BLOCK}charge 20 29 15 2\ncharge 20 90 15 2\nbox 10 20 0 30 99 29 air\ndetonate"));
    assert_eq!(explosions(&mut world), [[20.5, 19.5, 15.5], [20.5, 90.5, 15.5]]);
}

#[test]
fn a_delay_can_be_changed_and_one_undo_takes_back_the_whole_sequence() {
    let mut world = played(&format!("{BLOCK}charge 10 29 15 8\ncharge 50 29 15 8 10\ndelay 11 29 15 40"));
    assert_eq!(world.charges().map(|charge| charge.delay).collect::<Vec<_>>(), [40, 10]);
    let before = world.state();
    world.play("detonate\nstep 100");
    assert_eq!(explosions(&mut world).iter().map(|centre| centre[0]).collect::<Vec<_>>(), [50.5, 10.5]);
    assert_eq!(world.run(Command::SetDelay { at: [10, 29, 15], delay: 1 }).warning, Some(Warning::NoCharge));
    world.play("undo");
    assert!(world.state() == before);
}
