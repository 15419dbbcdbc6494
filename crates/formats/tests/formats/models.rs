//! Models to test with, and a plain view of any model.

use std::collections::BTreeMap;

use ejecta_octree::{Ball, Block, Direction, Entry, Id, Material, Model, Region};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(crate) type Voxels = BTreeMap<[i32; 3], Entry>;

/// A voxel, and the way that one of its sides faces.
pub(crate) type Face = ([i32; 3], [i32; 3]);

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub(crate) fn for_each_voxel(model: &Model, mut visit: impl FnMut([i32; 3], Entry)) {
    model.tree.blocks(Region::WORLD, |block| {
        let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
        for voxel in key.region().points() {
            let id = match block {
                Block::Leaf(_, id) => id,
                Block::Brick(_, brick) => brick.get(voxel),
            };
            if id.is_solid() {
                visit(voxel, model.palette.get(id).unwrap());
            }
        }
    });
}

pub(crate) fn voxels(model: &Model) -> Voxels {
    let mut voxels = Voxels::new();
    for_each_voxel(model, |voxel, entry| _ = voxels.insert(voxel, entry));
    voxels
}

/// A sum over places and colours that, unlike the engine's hash, is the same in every build.
pub(crate) fn checksum(model: &Model) -> u32 {
    let mut sum = 0_u32;
    for_each_voxel(model, |voxel, Entry { colour: [r, g, b], .. }| {
        let [x, y, z] = voxel.map(i64::from);
        let place = (x + 1000 * y + 1_000_000 * z + 1) as u32;
        sum = sum.wrapping_add(place.wrapping_mul(u32::from_be_bytes([0, r, g, b]) + 1));
    });
    sum
}

/// Voxels moved so that their bounding box starts at the origin.
pub(crate) fn at_origin<T>(voxels: BTreeMap<[i32; 3], T>) -> BTreeMap<[i32; 3], T> {
    let min = [0, 1, 2].map(|axis| voxels.keys().map(|voxel| voxel[axis]).min().unwrap_or(0));
    voxels.into_iter().map(|(voxel, value)| ([0, 1, 2].map(|axis| voxel[axis] - min[axis]), value)).collect()
}

/// Every solid-to-empty face, with the entry of the voxel behind it.
pub(crate) fn faces(model: &Model) -> BTreeMap<Face, Entry> {
    let mut faces = BTreeMap::new();
    for_each_voxel(model, |voxel, entry| {
        let open = Direction::ALL.into_iter().filter(|way| !model.tree.get(way.step(voxel, 1)).is_solid());
        faces.extend(open.map(|way| ((voxel, way.offset()), entry)));
    });
    faces
}

pub(crate) fn add(model: &mut Model, region: Region, entry: Entry) {
    let id = model.palette.add(entry).unwrap();
    model.tree.fill(&region, id);
}

/// Balls, holes and specks of `entries` colours, with every material and some glow, around a place that depends on
/// the seed.
pub(crate) fn random_model(seed: u64, entries: usize, spread: i32) -> Model {
    let mut rng = rng(seed);
    let mut model = Model::default();
    let centre = [rng.random_range(-40..40), rng.random_range(0..40), rng.random_range(-40..40)];
    for number in 0..entries {
        let glow = if rng.random_bool(0.3) { rng.random() } else { 0 };
        let material = Material::ALL[rng.random_range(0..Material::ALL.len())];
        let id = model
            .palette
            .add(Entry::new([number as u8, rng.random(), rng.random()], material).with_glow(glow));
        let mut place = || centre.map(|c| c + rng.random_range(0..spread));
        let (ball, hole) = (place(), place());
        model.tree.fill(&Ball::new(ball, rng.random_range(0..9)), id.unwrap());
        model.tree.fill(&Ball::new(hole, rng.random_range(0..4)), Id::EMPTY);
        // Out of the way of the rest, so that every entry stays in use.
        model.tree.set(
            [centre[0] + number as i32 % 16, centre[1] + number as i32 / 16, centre[2] - 10],
            id.unwrap(),
        );
    }
    model
}
