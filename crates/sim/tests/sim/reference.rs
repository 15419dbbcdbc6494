//! Plain versions, voxel by voxel, that the fast code is compared with.

use ejecta_octree::{Block, Entry, Material, Model, Region};
use ejecta_sim::{Body, Command, World};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::yard::Act;

pub(crate) type Voxels = FxHashMap<[i32; 3], Entry>;

pub(crate) fn voxels_of(model: &Model) -> Voxels {
    let mut voxels = Voxels::default();
    model.tree.blocks(Region::WORLD, |block| {
        let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
        let brick = model.tree.brick(key.origin());
        voxels.extend(key.region().points().filter_map(|p| Some((p, model.palette.get(brick.get(p))?))));
    });
    voxels
}

fn around(voxel: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    Region::between(voxel, voxel).grown(1).points()
}

/// Takes the piece around `seed` out of `voxels`.
pub(crate) fn take_piece(voxels: &mut Voxels, seed: [i32; 3]) -> Vec<([i32; 3], Entry)> {
    let mut piece: Vec<_> = voxels.remove_entry(&seed).into_iter().collect();
    let mut next = 0;
    while let Some(&(voxel, _)) = piece.get(next) {
        piece.extend(around(voxel).filter_map(|neighbour| voxels.remove_entry(&neighbour)));
        next += 1;
    }
    piece
}

/// Applies a command that removes voxels, and checks that exactly the pieces that it touched and
/// left without support came loose. Returns how many did.
pub(crate) fn check_support(world: &mut World, command: &Command) -> usize {
    let before = voxels_of(world.model());
    world.run(Command::SetPhysics(false));
    world.run(command.clone());
    let mut expected = voxels_of(world.model());
    world.run(Command::Undo);
    world.run(Command::SetPhysics(true));
    let total = world.all_voxels();
    world.run(command.clone());
    // With physics on, the command also takes the panes that it shatters.
    expected.retain(|&voxel, entry| entry.material != Material::Glass || world.voxel(voxel).is_some());

    let touched: FxHashSet<_> =
        before.keys().filter(|p| !expected.contains_key(*p)).flat_map(|&p| around(p)).collect();
    let (mut unsearched, mut loose) = (expected.clone(), 0);
    for seed in touched {
        let piece = take_piece(&mut unsearched, seed);
        if !piece.is_empty()
            && !piece.iter().any(|(p, entry)| p[1] == 0 || entry.material == Material::Bedrock)
        {
            loose += 1;
            for (voxel, _) in piece {
                expected.remove(&voxel);
            }
        }
    }
    assert!(voxels_of(world.model()) == expected, "the wrong voxels stand after {command:?}");
    assert_eq!(world.all_voxels(), total, "after {command:?}");
    loose
}

/// The height of a body's lowest corner.
pub(crate) fn lowest_point(body: &Body) -> f64 {
    let [x, y, z, shift] = body.pose().matrix().map(|column| column[1]);
    let corner = shift + x.min(0.0) + y.min(0.0) + z.min(0.0);
    let heights = voxels_of(body.model())
        .into_keys()
        .map(|p| corner + x * f64::from(p[0]) + y * f64::from(p[1]) + z * f64::from(p[2]));
    heights.fold(f64::INFINITY, f64::min)
}

/// The share of the loose voxels whose centres lie within a standing voxel, or within one of another body.
pub(crate) fn share_swallowed(world: &World) -> f64 {
    let mut owners = FxHashMap::<[i32; 3], Vec<&Body>>::default();
    for body in world.bodies() {
        let [min, max] = body.bounds().map(|corner| corner.map(|c| c.floor() as i32 >> 3));
        Region::between(min, max).points().for_each(|brick| owners.entry(brick).or_default().push(body));
    }
    let floor = |point: [f64; 3]| point.map(|c| c.floor() as i32);
    let swallowed = world.bodies().flat_map(|body| {
        let centres =
            voxels_of(body.model()).into_keys().map(|p| body.pose().apply(p.map(|c| f64::from(c) + 0.5)));
        centres.filter(|&centre| {
            let mut others = owners[&floor(centre).map(|c| c >> 3)].iter().filter(|it| it.id() != body.id());
            world.voxel(floor(centre)).is_some()
                || others.any(|other| other.model().tree.get(floor(other.pose().unapply(centre))).is_solid())
        })
    });
    swallowed.count() as f64 / world.counters().body_voxels.max(1) as f64
}

/// The height below which 95% of the loose voxels lie.
pub(crate) fn heap_height(world: &World) -> f64 {
    let heights = world.bodies().flat_map(|body| {
        voxels_of(body.model()).into_keys().map(|voxel| body.pose().apply(voxel.map(f64::from))[1])
    });
    let mut heights: Vec<_> = heights.collect();
    let rank = heights.len() * 95 / 100;
    *heights.select_nth_unstable_by(rank, f64::total_cmp).1
}

/// A hull cuts across the steps of a rough face, by about a tenth of a shard, so a voxel may dip into the ground.
#[track_caller]
pub(crate) fn assert_above_ground(world: &World) {
    for body in world.bodies() {
        let size = body.model().tree.bounding_box().unwrap().size().into_iter().fold(0, i32::max);
        let allowed = 1.5 + f64::from(size.min(48)) / 16.0;
        assert!(lowest_point(body) > -allowed, "{:?} reaches down to {}", body.id(), lowest_point(body));
    }
}
