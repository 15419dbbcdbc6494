//! Building a whole hull at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use ejecta_octree::layout::{OCTANTS, octant_bricks};
use ejecta_octree::{Cell, Direction, Id, Model, Neighbourhood};

use crate::cells::cells_to_mesh;
use crate::mesher::{MeshSettings, Mesher};
use crate::{Mesh, Mode};

/// How [`build`] meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which faces become quads.
    pub mode: Mode,
    /// If given, each aligned block of this side is meshed as if all outside it were empty, as an engine whose chunks
    /// do not know their neighbours would. A power of two, 16 or more.
    pub isolate: Option<u32>,
}

impl Options {
    /// Meshing in this mode, with each cell aware of its neighbours.
    pub const fn new(mode: Mode) -> Self {
        Self { mode, isolate: None }
    }

    /// These options with another [`isolate`](Self::isolate).
    pub const fn isolating(self, isolate: Option<u32>) -> Self {
        Self { isolate, ..self }
    }
}

/// How many cells a thread takes at a time.
const SHARE: usize = 8;

/// The meshes of a model that hold a quad, sorted by cell. It uses `threads` threads, the caller's among them.
///
/// # Panics
/// If [`Options::isolate`] is not a power of two, or is under 16.
pub fn build(model: &Model, options: Options, threads: usize) -> Vec<([i32; 3], Mesh)> {
    assert!(
        options.isolate.is_none_or(|side| side.is_power_of_two() && side >= 16),
        "cannot isolate {options:?}"
    );
    let settings = MeshSettings::new(options.mode, &model.palette);
    let cells =
        cells_to_mesh(&model.tree, &settings.glass, options.mode == Mode::Naive || options.isolate.is_some());
    let taken = AtomicUsize::new(0);
    let work = || {
        let (mut mesher, mut meshes) = (Mesher::new(), Vec::with_capacity(cells.len() / threads.max(1)));
        let mut arounds = Vec::with_capacity(SHARE);
        while let Some(share) = cells.chunks(SHARE).nth(taken.fetch_add(1, Ordering::Relaxed)) {
            arounds.extend(share.iter().map(|&cell| model.tree.neighbourhood(cell)));
            arounds.iter().for_each(|around| around.centre.prefetch());
            for (&cell, mut around) in share.iter().zip(arounds.drain(..)) {
                if let Some(side) = options.isolate {
                    isolate(&mut around, cell, side);
                }
                let mesh = match options.isolate {
                    Some(16) => Some(build_by_octants(&mut mesher, &around, &settings)),
                    _ => settings.may_find_faces(&around).then(|| mesher.build(&around, &settings)),
                };
                meshes.extend(mesh.filter(|mesh| !mesh.is_empty()).map(|mesh| (cell, mesh)));
            }
        }
        meshes
    };
    let mut meshes = thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let helpers: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut meshes = work();
        for helper in helpers {
            meshes.append(&mut helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        meshes
    });
    meshes.sort_by_cached_key(|&(cell, _)| cell);
    meshes
}

/// Empties the neighbours that are in another block.
fn isolate(around: &mut Neighbourhood, cell: [i32; 3], side: u32) {
    let block = |cell: [i32; 3]| cell.map(|c| c >> side.ilog2().saturating_sub(5));
    for direction in Direction::ALL {
        if block(direction.step(cell, 1)) != block(cell) {
            around.beside[direction.index()] = Cell::Leaf(Id::EMPTY);
        }
    }
}

/// Meshes each 16³ block of a cell as if it stood alone. The cell's neighbours must be empty.
fn build_by_octants(mesher: &mut Mesher, around: &Neighbourhood, settings: &MeshSettings) -> Mesh {
    Mesh::union(&OCTANTS.map(|first| {
        let centre = around.centre.keeping(octant_bricks(first));
        mesher.build(&Neighbourhood { centre, beside: around.beside.clone() }, settings)
    }))
}
