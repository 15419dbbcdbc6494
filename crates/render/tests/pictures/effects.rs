//! Chips, blasts, scorch marks and projectiles.

use ejecta_render::{Effects, Projectile, View};

use crate::stage::*;

fn floor() -> Stage {
    Stage::new(boxes(&[([-64, 0, -64], [64, 10, 64], STONE)]))
}

fn from_above<'a>(view: View, effects: &'a Effects) -> ejecta_render::Frame<'a> {
    with(&frame(view, [0.0, 40.0, 40.0], [0.0, 10.0, 0.0]), |frame| frame.effects = Some(effects))
}

#[test]
fn chips_take_the_colours_that_they_are_given_and_land_on_the_world() {
    let (mut stage, mut effects) = (floor(), Effects::default());
    effects.chips([0.0, 14.0, 0.0], 3.0, &[[255, 0, 0]], 100, 20.0);
    // Long enough to fall out of sight, were the floor not there.
    effects.advance(1.0, &stage.model.tree);
    let picture = stage.draw(&from_above(View::Shaded, &effects));
    assert!(picture.count(|[red, green, _]| red / 3 > green) > 50);
}

#[test]
fn a_blast_flashes_and_shakes_and_its_smoke_clears() {
    let (mut stage, mut effects) = (floor(), Effects::default());
    let [calm, normals] = [View::Shaded, View::Normals].map(|view| stage.draw(&from_above(view, &effects)));
    effects.blast([0.0, 12.0, 0.0], 10.0);
    effects.dust([5.0, 12.0, 0.0], 5.0, [100; 3]);
    effects.tracer([30.0, 30.0, 0.0], [0.0, 12.0, 0.0]);
    effects.advance(1.0 / 60.0, &stage.model.tree);
    let flash = stage.draw(&from_above(View::Shaded, &effects));
    let ([red, _, blue], [calm_red, ..]) = (flash.middle(), calm.middle());
    assert!(red > calm_red + 40 && red > blue, "{:?} after {:?}", flash.middle(), calm.middle());
    assert!(stage.draw(&from_above(View::Normals, &effects)) == normals);
    assert!(effects.shake().iter().all(|offset| (1e-3..1.0).contains(&offset.abs())));

    effects.advance(20.0, &stage.model.tree);
    assert!(effects.is_still() && effects.shake() == [0.0; 3]);
    assert!(stage.draw(&from_above(View::Shaded, &effects)) == calm);
}

#[test]
fn a_scorch_mark_darkens_its_surroundings_alone_however_many_came_before() {
    let (mut stage, mut effects) = (floor(), Effects::default());
    let clean = stage.draw(&from_above(View::Shaded, &effects));
    effects.set_scorches(std::iter::repeat_n(([900.0; 3], 5.0), 1000).chain([([0.0, 10.0, 0.0], 5.0)]));
    let burnt = stage.draw(&from_above(View::Shaded, &effects));
    assert!(brightness(burnt.middle()) * 2 < brightness(clean.middle()));
    // Marked meshes are lit at each pixel and the rest at each vertex. The two must look alike.
    assert!((200..1500).contains(&burnt.differences(&clean, 4)), "{}", burnt.differences(&clean, 4));
}

#[test]
fn a_bomb_is_dark_and_a_meteor_bright() {
    let (mut stage, effects) = (floor(), Effects::default());
    let [bomb, meteor] = [false, true].map(|burning| {
        let mut projectiles = [Projectile::new([0.0, 25.0, 20.0], [90.0, 0.0, 0.0], 2.0)];
        projectiles[0].burning = burning;
        stage
            .draw(&with(&from_above(View::Shaded, &effects), |frame| frame.projectiles = &projectiles))
            .middle()
    });
    assert!(bomb[0] < 90 && meteor[0] > 200, "{bomb:?} {meteor:?}");
}

#[test]
fn every_one_of_a_hundred_blasts_has_its_fireball() {
    let mut stage = floor();
    let seen = [0, 50, 99, 100].map(|in_view| {
        let mut effects = Effects::default();
        (0..100).for_each(|index| effects.blast([500.0 * f64::from(index - in_view), 14.0, 0.0], 12.0));
        effects.advance(0.1, &stage.model.tree);
        stage.draw(&from_above(View::Shaded, &effects)).count(|[red, _, blue]| red > 230 && blue < 170)
    });
    assert!(seen[..3].iter().all(|&pixels| pixels > 40) && seen[3] == 0, "{seen:?}");
}
