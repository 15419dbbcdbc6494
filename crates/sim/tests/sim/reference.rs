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
    let total = world.all_voxels();
    world.run(command.clone());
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

#[track_caller]
pub(crate) fn assert_above_ground(world: &World) {
    for body in world.bodies() {
        assert!(lowest_point(body) > -0.15, "{:?} reaches down to {}", body.id(), lowest_point(body));
    }
}
