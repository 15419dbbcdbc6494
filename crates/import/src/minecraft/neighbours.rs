//! What old files leave to the game to work out: the arms of fences, the corners of stairs, and the halves of doors.

use glam::IVec3;

use super::build::{AIR, Build};
use super::look::{Look, Shape};
use super::state::COMPASS;
use crate::Error;

pub(super) fn connect(build: &mut Build) -> Result<(), Error> {
    let shapes: Vec<_> = build.states.iter().map(|state| Look::of(&state.name).shape).collect();
    let has_arms = |shape| matches!(shape, Shape::Fence | Shape::Wall | Shape::Pane);
    let is_unfinished: Vec<_> = (build.states.iter().zip(&shapes))
        .map(|(state, &shape)| match shape {
            Shape::Stairs | Shape::Door => state.old_name.is_some(),
            _ => has_arms(shape) && (state.old_name.is_some() || state.get("north").is_empty()),
        })
        .collect();
    let unfinished: Vec<_> = build.blocks().filter(|&(_, state)| is_unfinished[usize::from(state)]).collect();
    let mut finished = Vec::with_capacity(unfinished.len());
    for (place, index) in unfinished {
        let (mut state, shape) = (build.state_at(place).clone(), shapes[usize::from(index)]);
        let shape_at =
            |place: IVec3| Some(build.get(place)).filter(|&it| it != AIR).map(|it| shapes[usize::from(it)]);
        if shape == Shape::Stairs {
            let (facing, ahead) = (state.facing(), COMPASS[state.facing()].1);
            let turn = |(kind, place): (&str, IVec3)| {
                let other = build.state_at(place);
                let is_across = shape_at(place) == Some(shape)
                    && other.get("half") == state.get("half")
                    && (other.facing() + facing) % 2 == 1;
                is_across.then(|| {
                    format!("{kind}_{}", if other.facing() == (facing + 1) % 4 { "right" } else { "left" })
                })
            };
            let corner = [("outer", place + ahead), ("inner", place - ahead)].into_iter().find_map(turn);
            state.set("shape", corner.unwrap_or("straight".into()));
        } else if shape == Shape::Door {
            let (step, keys): (_, &[_]) =
                if state.get("half") == "upper" { (-1, &["facing", "open"]) } else { (1, &["hinge"]) };
            keys.iter().for_each(|key| state.set(key, build.state_at(place + IVec3::Y * step).get(key)));
        } else {
            for (side, step) in COMPASS {
                let joins = |other| other == shape || matches!(other, Shape::Cube | Shape::Gate);
                state.set(side, shape_at(place + step).is_some_and(joins));
            }
        }
        finished.push((place, build.intern(state)?));
    }
    finished.into_iter().try_for_each(|(place, state)| build.set(place, state))
}
