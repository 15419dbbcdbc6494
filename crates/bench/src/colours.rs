//! Building with more colours than a palette holds.

use anyhow::Result;
use ejecta_octree::{Entry, Material, Model};
use ejecta_sim::Command;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Bench;
use crate::game::Game;
use crate::row::{Row, Target, Unit};
use crate::timing::race;

const BOXES: i32 = 3000;

pub(crate) fn run(bench: &Bench) -> Result<Vec<Row>> {
    let build = |is_colourful: bool| -> Result<f64> {
        let (mut game, mut rng) = (Game::new(Model::default())?, Xoshiro256PlusPlus::seed_from_u64(1));
        let seconds = (0..BOXES).map(|number| {
            let (min, colour) = ([number % 60 * 5, 0, number / 60 * 5], rng.random::<[u8; 3]>());
            let fill = Some(Entry::new(if is_colourful { colour } else { [128; 3] }, Material::Brick));
            game.time(&Command::Box { corners: [min, min.map(|c| c + 3)], fill })
        });
        seconds.sum()
    };
    let [many, one] = race(bench.rounds, [&mut || build(true), &mut || build(false)])?;
    let row = Row::new(format!("{BOXES} boxes of distinct colours, with their meshes"), Unit::Seconds, many);
    Ok(vec![row.beside("in one colour", one).target(Target::AtMostTimes(3.0))])
}
