//! Putting bodies on the world's grid, since a `.vox` file has only quarter turns.

use ejecta_octree::{Block, Builder, Entry, Id, Model, Octree, Orientation, Region};
use glam::{DAffine3, DVec3, IVec3};

use crate::{Placement, Warning};

/// The world with the bodies in it, and what that lost. Where a body and the world claim
/// one cell, the world keeps it.
pub(super) fn flatten(world: &Model, bodies: &[(&Model, Placement)]) -> (Model, Vec<Warning>) {
    let mut flat = world.clone();
    let (mut merged, mut beyond) = (0, 0);
    let mut edit = flat.tree.edit();
    for &(body, placement) in bodies {
        let resampled = resample(&body.tree, placement.affine(), &world.tree);
        beyond += usize::from(reaches_beyond(&body.tree, placement.affine(), world.tree.bounds()));
        let census = resampled.census();
        let (used, entries): (Vec<Id>, Vec<Entry>) =
            body.palette.iter().filter(|(id, _)| census[id.index()] > 0).unzip();
        let interned = edit.intern(&mut flat.palette, &entries);
        merged += interned.merged;
        let mut ids = [Id::EMPTY; 256];
        used.into_iter().zip(interned.ids).for_each(|(old, new)| ids[old.index()] = new);
        edit.paste(&resampled, [0; 3], Orientation { turns: 0, mirror: false }, &ids);
    }
    edit.finish();
    let merged = (merged > 0).then_some(Warning::MergedColours(merged));
    (flat, merged.into_iter().chain((beyond > 0).then_some(Warning::BodiesBeyondTheWorld(beyond))).collect())
}

/// Whether a body has a voxel beyond the sides or the top of `world`. A corner that dips into the ground is no loss.
fn reaches_beyond(body: &Octree, to_world: DAffine3, mut world: Region) -> bool {
    world.min[1] = i32::MIN;
    let mut is_beyond = false;
    body.blocks(body.bounds(), |block| {
        let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
        if !is_beyond && !world.encloses(reach(key.region(), to_world)) {
            let place = |voxel| to_world.transform_point3(IVec3::from_array(voxel).as_dvec3() + 0.5);
            let mut solid = key.region().points().filter(|&voxel| body.get(voxel).is_solid());
            is_beyond = solid.any(|voxel| !world.contains(place(voxel).floor().as_ivec3().into()));
        }
    });
    is_beyond
}

/// Gives each free cell the voxel of `body` that its centre lies in. Sending each voxel to its nearest cell instead
/// would leave holes in a turned wall.
fn resample(body: &Octree, to_world: DAffine3, taken: &Octree) -> Octree {
    let to_body = to_world.inverse();
    let mut builder = Builder::new();
    body.blocks(body.bounds(), |block| {
        let (Block::Leaf(key, _) | Block::Brick(key, _)) = block;
        let region = key.region();
        for cell in reach(region, to_world).intersection(taken.bounds()).points() {
            let centre = IVec3::from_array(cell).as_dvec3() + 0.5;
            let voxel = to_body.transform_point3(centre).floor().as_ivec3().to_array();
            if !region.contains(voxel) {
                continue;
            }
            let id = match block {
                Block::Leaf(_, id) => id,
                Block::Brick(_, brick) => brick.get(voxel.map(|c| (c & 7) as _)),
            };
            if id.is_solid() && !taken.get(cell).is_solid() {
                builder.set(cell, id);
            }
        }
    });
    builder.finish()
}

/// The cells that a transformed region may touch.
fn reach(region: Region, transform: DAffine3) -> Region {
    let half = IVec3::from_array(region.size()).as_dvec3() / 2.0;
    let centre = transform.transform_point3(IVec3::from_array(region.min).as_dvec3() + half);
    let extent: DVec3 = transform.matrix3.abs() * half;
    Region::new(
        (centre - extent).floor().as_ivec3().to_array(),
        (centre + extent).ceil().as_ivec3().to_array(),
    )
}
