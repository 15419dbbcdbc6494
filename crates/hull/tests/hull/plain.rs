//! A mesher that looks at one voxel at a time, and random scenes to give it.

use std::array::from_fn;
use std::collections::BTreeMap;

use ejecta_hull::{Layer, Mesh};
use ejecta_octree::{Ball, Changes, Direction, Entry, Id, Mask, Material, Model, NodeKey, Region};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A voxel, the direction of one of its faces, the layer's number and the voxel's ID.
pub(crate) type Face = ([i32; 3], Direction, usize, Id);

/// The faces of a model, sorted. `sees` says whether a voxel's neighbour counts, or is taken as air.
pub(crate) fn faces(model: &Model, sees: impl Fn([i32; 3], [i32; 3]) -> bool) -> Vec<Face> {
    let glass = model.palette.ids_of(Material::Glass);
    let mut faces = Vec::new();
    for voxel in model.tree.bounding_box().into_iter().flat_map(Region::points) {
        let id = model.tree.get(voxel);
        for direction in Direction::ALL.into_iter().filter(|_| id.is_solid()) {
            let beside = direction.step(voxel, 1);
            let other = if sees(voxel, beside) { model.tree.get(beside) } else { Id::EMPTY };
            if other == Id::EMPTY {
                faces.push((voxel, direction, usize::from(glass.contains(id)), id));
            } else if glass.contains(other) && !glass.contains(id) {
                faces.push((voxel, direction, 2, id));
            }
        }
    }
    faces.sort();
    faces
}

/// The faces that meshes cover, sorted, each as often as it is covered.
pub(crate) fn covered<'a>(meshes: impl IntoIterator<Item = ([i32; 3], &'a Mesh)>) -> Vec<Face> {
    let mut faces = Vec::new();
    for (cell, mesh) in meshes {
        let start = faces.len();
        for (number, &layer) in Layer::ALL.iter().enumerate() {
            if layer == Layer::BehindGlass {
                assert_eq!(mesh.face_count(), (faces.len() - start) as u64);
            }
            for (direction, quad) in
                Direction::ALL.into_iter().flat_map(|d| mesh.quads(layer, d).iter().map(move |&q| (d, q)))
            {
                assert_eq!(quad.direction(), direction);
                let voxels = Region::new([0; 3], quad.size().map(i32::from));
                let voxels = voxels.translated(from_fn(|i| 32 * cell[i] + i32::from(quad.min()[i])));
                faces.extend(voxels.points().map(|voxel| (voxel, direction, number, quad.id())));
            }
        }
    }
    faces.sort();
    faces
}

/// How many quads cover the surface when faces join into runs, and runs into rectangles, within each cell.
pub(crate) fn merged_quad_count(faces: &[Face]) -> usize {
    // Runs by their first voxel, with their lengths.
    let mut runs: BTreeMap<Face, i32> = BTreeMap::new();
    let axes = |direction: Direction| [(2, 1), (2, 0), (1, 0)][direction.axis()];
    let before = |(voxel, direction, layer, id): Face, axis: usize| {
        (voxel[axis] % 32 != 0).then(|| (Direction::along(axis, false).step(voxel, 1), direction, layer, id))
    };
    for &face in faces.iter().filter(|face| face.2 != 2) {
        let mut first = face;
        while let Some(earlier) =
            before(first, axes(face.1).1).filter(|earlier| faces.binary_search(earlier).is_ok())
        {
            first = earlier;
        }
        *runs.entry(first).or_default() += 1;
    }
    runs.iter()
        .filter(|&(&run, length)| before(run, axes(run.1).0).and_then(|row| runs.get(&row)) != Some(length))
        .count()
}

/// An empty model in which every ID has an entry. Every tenth is glass.
pub(crate) fn blank() -> Model {
    let mut model = Model::default();
    for number in 3..=255 {
        model
            .palette
            .add(Entry::new([number; 3], if number % 10 == 5 { Material::Glass } else { Material::Stone }));
    }
    model
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Ball(Ball, Id),
    Box(Region, Id),
    Noise([i32; 3], Mask, Id),
}

impl Op {
    pub(crate) fn apply(&self, model: &mut Model) -> Changes {
        let mut edit = model.tree.edit();
        match self {
            Self::Ball(ball, id) => edit.fill(ball, *id),
            Self::Box(region, id) => edit.fill(region, *id),
            Self::Noise(brick, mask, id) => edit.fill_mask(*brick, mask, *id),
        }
        edit.finish()
    }
}

/// An edit near the corner where eight cells meet, at the origin.
pub(crate) fn op() -> impl Strategy<Value = Op> {
    let voxel = || [-20..20, 12..52, -20..20];
    let id = || prop_oneof![3 => Just(2), 4 => 3..7_u8, 1 => 3..=255_u8].prop_map(Id::new);
    prop_oneof![
        4 => (voxel(), 0..20_u32, id()).prop_map(|(centre, r, id)| Op::Ball(Ball::new(centre, r), id)),
        3 => (voxel(), voxel(), id()).prop_map(|(a, b, id)| Op::Box(Region::between(a, b), id)),
        2 => (voxel(), 2..7_u8, id()).prop_map(|(v, level, id)| Op::Box(NodeKey::containing(v, level).region(), id)),
        2 => (voxel(), any::<[u64; 8]>(), id()).prop_map(|(v, words, id)| Op::Noise(v, Mask(words), id)),
    ]
}

pub(crate) fn model_of(ops: &[Op]) -> Model {
    let mut model = blank();
    ops.iter().for_each(|op| _ = op.apply(&mut model));
    model
}
