//! The list of bodies that the line `pieces` prints.

use std::fmt;

use ejecta_sim::{Body, World};
use serde::Serialize;

use crate::table::{Table, count};

#[derive(Clone, Debug, Serialize)]
pub struct Pieces {
    pieces: Vec<Piece>,
}

/// The manual gives the meaning of each key.
#[derive(Clone, Debug, Serialize)]
struct Piece {
    id: u64,
    voxels: u64,
    mass: f64,
    centre: [f64; 3],
    min: [f64; 3],
    max: [f64; 3],
    velocity: [f32; 3],
    awake: bool,
}

impl Pieces {
    pub(super) fn of(world: &World) -> Self {
        Self { pieces: world.bodies().map(Piece::of).collect() }
    }
}

impl Piece {
    fn of(body: &Body) -> Self {
        let [min, max] = body.bounds();
        Self {
            id: body.id().0,
            voxels: body.voxel_count(),
            mass: body.mass(),
            centre: body.centre_of_mass(),
            min,
            max,
            velocity: body.velocity(),
            awake: body.is_awake(),
        }
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.pieces.is_empty() {
            return f.write_str("There are no loose pieces.");
        }
        let mut table = Table::numeric();
        table.row("piece", ["voxels", "kg", "centre", "min", "max", "velocity", "awake"].map(str::to_owned));
        for piece in &self.pieces {
            let vectors = [piece.centre, piece.min, piece.max, piece.velocity.map(f64::from)];
            let vectors = vectors.map(|vector| {
                // Adding zero turns -0 into 0.
                let [x, y, z] = vector.map(|c| (c * 10.0).round() / 10.0 + 0.0);
                format!("({x:.1}, {y:.1}, {z:.1})")
            });
            let awake = if piece.awake { "yes" } else { "no" }.to_owned();
            let cells = [count(piece.voxels), format!("{:.1}", piece.mass)].into_iter().chain(vectors);
            table.row(&piece.id.to_string(), cells.chain([awake]));
        }
        table.fmt(f)
    }
}
